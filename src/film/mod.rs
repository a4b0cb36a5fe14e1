//! Finished pixels, and their way to a display.

mod tonemap;

use glam::Vec4;

pub use tonemap::ToneMap;
pub(crate) use tonemap::srgb_to_linear;

/// A rectangle of a picture's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Region {
    pub left: u32,
    pub top: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// A rendered picture: each pixel's mean linear radiance, and how many samples it is the mean of.
#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Premultiplied RGBA, row by row from the top left.
    pub(crate) pixels: Vec<Vec4>,
    pub(crate) counts: Vec<u32>,
    pub(crate) non_finite_samples: u64,
    /// How the film is shown in formats that hold display values.
    pub(crate) exposure: f32,
    pub(crate) tonemap: ToneMap,
}

impl Film {
    /// A black film with no samples.
    pub(crate) fn new(width: u32, height: u32) -> Self {
        let area = width as usize * height as usize;
        Self {
            width,
            height,
            pixels: bytemuck::zeroed_vec(area),
            counts: vec![0; area],
            non_finite_samples: 0,
            exposure: 0.0,
            tonemap: ToneMap::default(),
        }
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Linear Rec. 709 radiance and alpha, row by row from the top left.
    pub fn pixels(&self) -> &[Vec4] {
        &self.pixels
    }

    /// The fewest samples that any pixel has.
    pub fn samples(&self) -> u32 {
        self.counts.iter().copied().min().unwrap_or(0)
    }

    /// The samples of all pixels together.
    pub fn paths(&self) -> u64 {
        self.counts.iter().map(|&count| u64::from(count)).sum()
    }

    /// How many samples came out infinite or NaN, and were counted as black.
    pub fn non_finite_samples(&self) -> u64 {
        self.non_finite_samples
    }

    /// The mean radiance over all pixels and the three colour channels.
    pub fn mean(&self) -> f64 {
        let total: f64 = self.pixels.iter().map(|pixel| pixel.truncate().as_dvec3().element_sum()).sum();
        total / (3 * self.pixels.len()) as f64
    }

    /// Copies in `tile`, a film of the pixels in `region`.
    pub(crate) fn paste(&mut self, tile: &Self, region: Region) {
        let width = region.width as usize;
        for row in 0..region.height as usize {
            let start = (region.top as usize + row) * self.width as usize + region.left as usize;
            self.pixels[start..][..width].copy_from_slice(&tile.pixels[row * width..][..width]);
            self.counts[start..][..width].copy_from_slice(&tile.counts[row * width..][..width]);
        }
        self.non_finite_samples += tile.non_finite_samples;
    }
}
