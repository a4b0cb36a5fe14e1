//! What the window makes of the samples: the picture, denoised or not, or one of its passes.

use glam::{Vec3, Vec4};

use crate::color::srgb_to_linear;
use crate::{Film, Pass};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Denoising {
    /// Less and less, so that the finished picture is the one that `render` gives.
    #[default]
    WhileSampling,
    Always,
    Never,
}

impl Denoising {
    pub const NAMES: &[(&str, Self)] =
        &[("while sampling", Self::WhileSampling), ("always", Self::Always), ("never", Self::Never)];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Preview {
    pub denoising: Denoising,
    /// Shown in the picture's place.
    pub pass: Option<Pass>,
}

impl Preview {
    pub fn needs_passes(self) -> bool {
        self.denoising != Denoising::Never || self.pass.is_some()
    }

    /// From 0 to 1, for a picture that has `samples` of those `wanted`.
    pub fn denoising_strength(self, samples: u32, wanted: u32) -> f32 {
        match self.denoising {
            Denoising::WhileSampling => 1.0 - (samples as f32 / wanted as f32).min(1.0).powi(2),
            Denoising::Always => 1.0,
            Denoising::Never => 0.0,
        }
    }
}

/// Linear colours from 0 to 1 that show a pass, to be drawn without exposure or tone map.
pub(super) fn pass_colors(film: &Film, pass: Pass) -> Vec<Vec4> {
    let values = film.pass(pass).unwrap_or_default();
    let greatest = values.iter().map(|value| value.x).fold(f32::MIN_POSITIVE, f32::max);
    let nearest = values.iter().map(|value| value.x).filter(|&depth| depth > 0.0).fold(f32::MAX, f32::min);
    let color = |(value, pixel): (Vec3, &Vec4)| match pass {
        Pass::Albedo => value,
        Pass::Normal => (value / 2.0 + 0.5).map(srgb_to_linear),
        Pass::Depth | Pass::Id if value.x == 0.0 => Vec3::ZERO,
        Pass::Depth => (nearest / value).powf(3.0),
        // Steps of irrational size give neighbouring numbers unlike colours.
        Pass::Id => (value * Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5)).fract().powf(2.0),
        // White is noise of a tenth of the brightness.
        Pass::Variance => 100.0 * value / (pixel.truncate().length_squared() / 3.0 + 0.01),
        Pass::Samples => value / greatest,
        Pass::Position | Pass::SurfaceNormal | Pass::Material => Vec3::ZERO,
    };
    values.iter().copied().zip(&film.pixels).map(|pixel| color(pixel).min(Vec3::ONE).extend(1.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Camera, Device, Object, SceneBuilder};

    #[test]
    fn the_live_denoiser_has_faded_when_the_render_is_finished() {
        let strengths = [1, 128, 256].map(|samples| Preview::default().denoising_strength(samples, 256));
        assert!(strengths[0] > 0.99 && strengths[1..] == [0.75, 0.0]);
    }

    #[test]
    fn passes_show_as_colours() {
        let mut builder = SceneBuilder::new();
        builder.add(Object::sphere([0.0; 3], 1.0)).camera(Camera::new([0.0, 0.0, 9.0], [0.0; 3]));
        (builder.settings.width, builder.settings.height, builder.settings.passes) = (31, 31, true);
        let film = crate::render(&builder.build().unwrap(), &Device::cpu()).unwrap();
        let shown = |pass, pixel: usize| pass_colors(&film, pass)[pixel].truncate();
        let middle = 31 * 31 / 2;
        assert!(shown(Pass::Albedo, middle).abs_diff_eq(Vec3::splat(0.8), 1e-4));
        assert!(shown(Pass::Normal, middle).abs_diff_eq(Vec3::new(0.214, 0.214, 1.0), 0.02));
        assert!(shown(Pass::Depth, middle).x > 0.99 && shown(Pass::Id, middle) != Vec3::ZERO);
        assert_eq!(
            [shown(Pass::Depth, 0), shown(Pass::Id, 0), shown(Pass::Samples, 0)],
            [Vec3::ZERO, Vec3::ZERO, Vec3::ONE]
        );
    }
}
