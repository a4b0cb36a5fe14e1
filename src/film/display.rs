//! A film as a display shows it: exposed, tone mapped and in 8-bit sRGB.

use glam::{IVec2, Vec3, Vec4};
use rayon::prelude::*;

use super::{Film, highlights};
use crate::color::{Color, linear_to_srgb};

fn to_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

fn to_bytes(light: Vec3) -> [u8; 3] {
    light.to_array().map(|linear| to_byte(linear_to_srgb(linear)))
}

impl Film {
    /// The picture as a PNG holds it: exposed, tone mapped and encoded as sRGB, with straight alpha.
    pub fn to_srgb8(&self) -> Vec<[u8; 4]> {
        if !self.has_alpha() {
            return self.to_opaque_srgb8().into_iter().map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        }
        self.displayed(|light| match to_byte(light.w) {
            0 => [0; 4],
            alpha => {
                let [red, green, blue] = to_bytes(light.truncate() / light.w);
                [red, green, blue, alpha]
            }
        })
    }

    /// The same laid over the background, or over white, for formats without alpha.
    pub(crate) fn to_opaque_srgb8(&self) -> Vec<[u8; 3]> {
        let background = self.background_color().linear();
        self.displayed(|light| to_bytes(light.truncate() + (1.0 - light.w) * background))
    }

    pub(super) fn background_color(&self) -> Color {
        self.background.unwrap_or(Color::WHITE)
    }

    /// Whether a display picture of it has an alpha channel.
    pub(super) fn has_alpha(&self) -> bool {
        self.is_transparent || (self.background.is_none() && !self.is_opaque())
    }

    /// `encode` is given each pixel's display light, premultiplied.
    fn displayed<const CHANNELS: usize>(&self, encode: impl Fn(Vec4) -> [u8; CHANNELS] + Sync) -> Vec<[u8; CHANNELS]> {
        let alphas = if self.is_opaque() { Vec::new() } else { self.smoothed_alphas() };
        let gain = Vec3::splat(self.exposure.exp2()).extend(1.0);
        let light = |index: usize| {
            let pixel = self.position_of(index);
            let exposed = |offset: IVec2| self.pixels[self.index_near(pixel + offset)] * gain;
            let color = highlights::smoothed(exposed, |pixel| self.shown(pixel));
            encode(color.extend(alphas.get(index).map_or(1.0, |alpha| alpha.max(color.max_element()).min(1.0))))
        };
        let mut pixels: Vec<_> = (0..self.pixels.len()).into_par_iter().map(light).collect();
        self.overlay.iter().for_each(|overlay| overlay.draw(&mut pixels));
        pixels
    }

    /// What is too bright for its alpha to carry, such as a highlight on clear glass, spills into the clear share.
    fn shown(&self, exposed: Vec4) -> Vec3 {
        let (color, alpha) = (exposed.truncate(), exposed.w.max(0.0));
        if alpha >= 1.0 {
            return self.tonemap.apply(color);
        }
        alpha * self.tonemap.apply(color / alpha.max(1e-6)) + (1.0 - alpha) * self.tonemap.apply(color - alpha)
    }

    #[inline]
    pub(crate) fn position_of(&self, index: usize) -> IVec2 {
        IVec2::new((index % self.width as usize) as i32, (index / self.width as usize) as i32)
    }

    pub(crate) fn is_at_edge(&self, index: usize) -> bool {
        let pixel = self.position_of(index);
        pixel.min_element() == 0 || pixel.cmpeq(self.last_position()).any()
    }

    #[inline]
    fn last_position(&self) -> IVec2 {
        IVec2::new(self.width as i32, self.height as i32) - 1
    }

    /// Beyond the picture, the nearest pixel stands in.
    #[inline]
    pub(crate) fn index_near(&self, pixel: IVec2) -> usize {
        let inside = pixel.clamp(IVec2::ZERO, self.last_position());
        inside.y as usize * self.width as usize + inside.x as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::color::{ToneMap, srgb_to_linear};

    #[test]
    fn every_srgb_byte_survives_decoding_and_encoding() {
        assert!((srgb_to_linear(128.0 / 255.0) - 0.215_86).abs() < 1e-5);
        for byte in 0..=255 {
            assert_eq!(to_byte(linear_to_srgb(srgb_to_linear(f32::from(byte) / 255.0))), byte);
        }
    }

    #[test]
    fn exposure_is_in_stops_and_alpha_is_straight() {
        let mut film = Film { exposure: 1.0, tonemap: ToneMap::Clamp, ..Film::new(3, 1) };
        film.pixels = vec![Vec4::new(0.25, 0.5, 0.0, 1.0), Vec4::new(0.125, 0.25, 0.0, 0.5), Vec4::ZERO];
        assert_eq!(film.to_srgb8(), [[188, 255, 0, 255], [188, 255, 0, 128], [0; 4]]);
        assert_eq!(film.to_opaque_srgb8(), [[188, 255, 0], [225, 255, 188], [255; 3]]);
        film.background = Some(Color([0, 0, 7]));
        assert_eq!(film.to_srgb8(), [[188, 255, 0, 255], [137, 188, 4, 255], [0, 0, 7, 255]]);
    }
}
