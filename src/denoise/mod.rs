//! Removes the noise from a film, guided by its passes.

mod atrous;
mod gpu;
#[cfg(feature = "viewer")]
mod live;
mod oidn;
pub(crate) mod records;

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use crate::film::passes::{DARK, brightness};
use crate::film::{crop, paste};
use crate::gpu::Gpu;
use crate::{Device, Error, Film, Region, Result};
use gpu::GpuDenoiser;
#[cfg(feature = "viewer")]
pub(crate) use live::LiveDenoiser;
use records::DENOISE_REACH;

/// Bounds the memory that a huge picture takes on the way.
const MOST_TILE_PIXELS: usize = 1 << 22;

/// A way to remove noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denoiser {
    /// A quick filter that is always there, on either tracer's device.
    Builtin,
    /// Intel Open Image Denoise 2, a neural network, if it is installed.
    Oidn,
}

impl Denoiser {
    /// Each denoiser with its name on the command line.
    pub const NAMES: &[(&str, Self)] = &[("builtin", Self::Builtin), ("oidn", Self::Oidn)];

    /// Open Image Denoise if it is installed, or else the built-in one.
    pub fn best() -> Self {
        if Self::Oidn.check().is_ok() { Self::Oidn } else { Self::Builtin }
    }

    /// Tells before a long render whether it is there, and if not, how to get it.
    pub fn check(self) -> Result<()> {
        if self == Self::Oidn { oidn::check() } else { Ok(()) }
    }
}

impl Film {
    /// Replaces the pixels by denoised ones. An EXR file of the film keeps the raw ones too.
    ///
    /// The render must have gathered [`passes`](crate::Settings::passes). On an error the film is unchanged.
    ///
    /// ```
    /// use raylume::{Denoiser, Device, Environment, Object, SceneBuilder};
    ///
    /// let mut builder = SceneBuilder::new();
    /// builder.add(Object::sphere([0.0; 3], 1.0)).environment(Environment::gradient([0.0; 3], [1.0; 3]));
    /// builder.settings().resize(Some(32), None);
    /// (builder.settings().samples, builder.settings().passes) = (4, true);
    /// let mut film = raylume::render(&builder.build()?, &Device::cpu())?;
    /// film.denoise(Denoiser::best(), &Device::cpu())?;
    /// # Ok::<(), raylume::Error>(())
    /// ```
    pub fn denoise(&mut self, denoiser: Denoiser, device: &Device) -> Result<()> {
        if self.features.is_empty() || self.manifest.is_some() || !self.raw.is_empty() {
            return Err(Error::Invalid("only a whole render with passes can be denoised, and only once".to_owned()));
        }
        let mut pixels = match denoiser {
            Denoiser::Oidn if self.pixels.iter().all(|pixel| pixel.w == 1.0) => self.pixels.clone(),
            // The network takes no alpha, and a floor's shadow lies there.
            // The twins agree, so a GPU that fails at the very end costs no picture.
            _ => builtin(self, device.gpu.as_ref()).or_else(|_| builtin(self, None))?,
        };
        if denoiser == Denoiser::Oidn {
            pixels.par_iter_mut().zip(oidn::denoise(self)?).enumerate().for_each(|(index, (pixel, color))| {
                *pixel = color.lerp(self.pixels[index].truncate(), trust_in_raw(self, index)).extend(pixel.w);
            });
        }
        if self.is_transparent || self.background.is_some() {
            self.keep_clear(&mut pixels);
        }
        self.raw = std::mem::replace(&mut self.pixels, pixels);
        Ok(())
    }

    /// Colour that has bled into a cut-out's clear pixel would be bright once it is divided by its alpha, and a shadow
    /// that has bled to the picture's edge would be cut off there.
    fn keep_clear(&self, denoised: &mut [Vec4]) {
        for (index, (pixel, raw)) in denoised.iter_mut().zip(&self.pixels).enumerate() {
            let has_no_surface = raw.w < 1.0 || self.features[index].albedo == Vec3::ZERO;
            if has_no_surface && raw.truncate() == Vec3::ZERO {
                *pixel = if self.is_at_edge(index) { *raw } else { Vec4::W * pixel.w };
            }
        }
    }
}

/// The network makes small errors of its own, so a pixel with many samples and little noise is better as it is.
fn trust_in_raw(film: &Film, index: usize) -> f32 {
    const HALF_TRUSTED_SAMPLES: f32 = 256.0;
    const HALF_TRUSTED_VARIANCE: f32 = 1e-3;

    let [x, y] = film.position_of(index).as_uvec2().to_array();
    let (left, top) = (x.saturating_sub(1), y.saturating_sub(1));
    let around = Region { left, top, width: (x + 2).min(film.width) - left, height: (y + 2).min(film.height) - top };
    // The least, since along an edge the variance is high and the noise is not.
    let variance =
        around.rows(film.width).flatten().map(|index| film.features[index].variance).fold(f32::MAX, f32::min);
    let relative =
        variance / (brightness(film.pixels[index]).powi(2) + (DARK / film.exposure.exp2()).powi(2)).max(1e-30);
    let squared = (film.counts[index] as f32 / HALF_TRUSTED_SAMPLES).powi(2);
    squared / (1.0 + squared) / (1.0 + relative / HALF_TRUSTED_VARIANCE)
}

/// Each tile is filtered with all the pixels that can affect it, so there are no seams.
fn builtin(film: &Film, gpu: Option<&Gpu>) -> Result<Vec<Vec4>> {
    let most_pixels = gpu.map_or(MOST_TILE_PIXELS, |gpu| GpuDenoiser::most_pixels(gpu).min(MOST_TILE_PIXELS));
    let side = (most_pixels.isqrt() as u32).saturating_sub(2 * DENOISE_REACH).max(1);
    let mut on_gpu = gpu.map(GpuDenoiser::new);
    let mut filter =
        |film: &Film| on_gpu.as_mut().map_or_else(|| Ok(atrous::denoise(film, 1.0)), |gpu| gpu.denoise(film));
    if film.pixels.len() <= most_pixels {
        return filter(film);
    }
    let mut pixels = bytemuck::zeroed_vec(film.pixels.len());
    for top in (0..film.height).step_by(side as usize) {
        for left in (0..film.width).step_by(side as usize) {
            let tile = Region { left, top, width: side.min(film.width - left), height: side.min(film.height - top) };
            let [before, above] = [left, top].map(|room| room.min(DENOISE_REACH));
            let width = before + (side + DENOISE_REACH).min(film.width - left);
            let height = above + (side + DENOISE_REACH).min(film.height - top);
            let filtered = filter(&film.crop(Region { left: left - before, top: top - above, width, height }))?;
            paste(&mut pixels, film.width, &crop(&filtered, width, Region { left: before, top: above, ..tile }), tile);
        }
    }
    Ok(pixels)
}
