//! A scene's legend, drawn over the display picture.

mod canvas;
mod layout;
mod ticks;

use glam::{I64Vec2, UVec2, Vec3, Vec4};

use super::Region;
use crate::scene::Legend;

/// A legend, and where a film lies in the whole picture, so that a region shows its own share of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Overlay {
    pub legend: Legend,
    pub picture: UVec2,
    pub region: Region,
}

impl Overlay {
    pub fn new(legend: Option<&Legend>, picture: [u32; 2], region: Region) -> Option<Self> {
        Some(Self { legend: legend?.clone(), picture: picture.into(), region })
    }

    /// `pixels` are the region's, in sRGB, with straight alpha if they have four channels.
    pub(super) fn draw<const CHANNELS: usize>(&self, pixels: &mut [[u8; CHANNELS]]) {
        let Region { left, top, width, height } = self.region;
        let card = layout::card(&self.legend, self.picture.as_vec2());
        let margin = (card.unit * 0.7) as i64;
        let spare = self.picture.as_i64vec2() - card.size.as_i64vec2();
        let corner = I64Vec2::new(spare.x - margin, spare.y / 2) - UVec2::new(left, top).as_i64vec2();
        for (place, over) in card.pixels().filter(|(_, over)| over.w > 0.0) {
            let place = (corner + place.as_i64vec2()).as_uvec2();
            if place.x < width && place.y < height {
                let pixel = &mut pixels[place.y as usize * width as usize + place.x as usize];
                let under = Vec4::from_array(std::array::from_fn(|at| {
                    pixel.get(at).map_or(1.0, |&byte| f32::from(byte) / 255.0)
                }));
                let sum = over + (1.0 - over.w) * under * Vec3::splat(under.w).extend(1.0);
                let straight = (sum.truncate() / sum.w).extend(sum.w);
                *pixel = std::array::from_fn(|at| (straight[at] * 255.0).round() as u8);
            }
        }
    }
}

#[cfg(test)]
mod tests;
