//! A film's channels in an EXR file. The names are those that Blender and Nuke group into layers.

use super::{DenoisingFeatures, FirstSurface};
use crate::Film;
use crate::image_io::openexr::Channel;

pub(super) const COLOR_NAMES: [&str; 4] = ["R", "G", "B", "A"];
pub(super) const COUNT_NAME: &str = "samples.X";
const RAW_NAMES: [&str; 4] = ["raw.R", "raw.G", "raw.B", "raw.A"];
const POSITION_NAMES: [&str; 3] = ["position.X", "position.Y", "position.Z"];
/// For each number in a [`FirstSurface`], in order.
pub(super) const SURFACE_NAMES: [&str; 6] =
    ["surface_normal.X", "surface_normal.Y", "surface_normal.Z", "depth.Z", "id.X", "material.X"];
const OBJECT: usize = std::mem::offset_of!(DenoisingFeatures, object) / size_of::<f32>();

/// For each number in a [`DenoisingFeatures`], in order. The layer `part` is kept only in parts and checkpoints.
pub(super) fn feature_names(has_ground_truth: bool) -> impl Iterator<Item = (usize, &'static str)> {
    let guides = ["albedo.R", "albedo.G", "albedo.B", "variance.X", "normal.X", "normal.Y", "normal.Z", "glow.X"];
    let sampled = if has_ground_truth { ["part.Z", "part.W"] } else { ["depth.Z", "id.X"] };
    guides.into_iter().chain(sampled).chain(["part.X", "part.Y"]).enumerate()
}

impl DenoisingFeatures {
    fn number(&self, index: usize) -> f32 {
        if index == OBJECT { self.object as f32 } else { bytemuck::cast_ref::<_, [f32; 12]>(self)[index] }
    }

    pub(super) fn set_number(&mut self, index: usize, number: f32) {
        match index {
            OBJECT => self.object = number as u32,
            _ => bytemuck::cast_mut::<_, [f32; 12]>(self)[index] = number,
        }
    }
}

impl FirstSurface {
    fn numbers(self) -> [f32; 6] {
        [self.normal.x, self.normal.y, self.normal.z, self.depth, self.object as f32, self.material as f32]
    }

    pub(super) fn set_number(&mut self, index: usize, number: f32) {
        let mut numbers = self.numbers();
        numbers[index] = number;
        let [x, y, z, depth, object, material] = numbers;
        *self = Self { normal: [x, y, z].into(), depth, object: object as u32, material: material as u32 };
    }
}

impl Film {
    pub(super) fn exr_channels(&self) -> Vec<Channel<'_>> {
        let (is_part, mut channels) = (self.manifest.is_some(), Vec::new());
        let colors = if self.is_opaque() && !self.is_transparent { 3 } else { 4 };
        for (names, pixels) in [(COLOR_NAMES, &self.pixels), (RAW_NAMES, &self.raw)] {
            let axes = 0..if pixels.is_empty() { 0 } else { colors };
            channels.extend(axes.map(|axis| Channel::new(names[axis], move |pixel| pixels[pixel][axis])));
        }
        if is_part || !self.features.is_empty() {
            channels.push(Channel::new(COUNT_NAME, |pixel| self.counts[pixel] as f32));
        }
        for (index, name) in feature_names(self.ground_truth.is_some()) {
            if !self.features.is_empty() && (is_part || !name.starts_with("part.")) {
                channels.push(Channel::new(name, move |pixel| self.features[pixel].number(index)));
            }
        }
        if let Some(truth) = &self.ground_truth {
            for (index, name) in SURFACE_NAMES.into_iter().enumerate() {
                channels.push(Channel::new(name, move |pixel| truth.surfaces[pixel].numbers()[index]));
            }
            for (axis, name) in POSITION_NAMES.into_iter().enumerate() {
                channels.push(Channel::new(name, move |pixel| truth.position(pixel, self.width)[axis]));
            }
        }
        channels
    }
}
