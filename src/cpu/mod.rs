//! The reference tracer. Each file but this one is the twin of the shader with its name: the same functions in the
//! same order, on the same tables and random numbers. The reasons and sources are given here, once.

mod accumulator;
mod albedo;
mod bsdf;
mod camera;
pub(crate) mod cast;
mod catcher;
mod emitters;
mod layers;
mod lights;
mod lobes;
mod mapping;
mod material;
mod media;
mod path;
pub(crate) mod probe;
mod sampler;
mod shapes;
mod sky;
mod surface;
#[cfg(feature = "internals")]
pub(crate) mod testing;
mod texture;
mod trace;
mod transform;
mod warp;
mod whitted;

use std::ops::Range;

use glam::{UVec2, Vec4};
use rayon::prelude::*;

use crate::film::{Film, Region};
use crate::pack::Packed;
use crate::pack::records::{Accumulator, BLOCK_SAMPLES};
use accumulator::{add_sample, close_block, mean_of};
use path::{advance_path, start_path};
use trace::{TALLY, Tally, trace};
use whitted::whitted_radiance;

/// A tile's sums take 64 bytes a pixel, so this is 2 GiB.
pub(crate) const MOST_TILE_PIXELS: usize = 1 << 25;

/// The running sums of a rectangle of pixels.
#[derive(Default)]
pub(crate) struct CpuTile {
    region: Region,
    first_sample: u32,
    sums: Vec<Accumulator>,
}

impl CpuTile {
    pub fn new(region: Region, first_sample: u32) -> Self {
        Self { region, first_sample, sums: bytemuck::zeroed_vec(region.area()) }
    }

    /// Goes on until each pixel in `rows` has `count` samples, on every core.
    pub fn advance(&mut self, scene: &Packed, rows: Range<u32>, count: u32) {
        let (Region { left, top, width, .. }, first_sample) = (self.region, self.first_sample);
        let pixels = &mut self.sums[(rows.start * width) as usize..(rows.end * width) as usize];
        pixels.par_iter_mut().enumerate().with_max_len(64).for_each(|(index, sums)| {
            let pixel = UVec2::new(left + index as u32 % width, top + rows.start + index as u32 / width);
            while sums.count < count {
                add_sample(sums, sample(scene, pixel, first_sample + sums.count));
                if (first_sample + sums.count).is_multiple_of(BLOCK_SAMPLES) {
                    close_block(sums);
                }
            }
        });
    }

    pub fn read(&self) -> Film {
        let pixels = self.sums.par_iter().map(mean_of).collect();
        let counts = self.sums.par_iter().map(|sums| sums.count).collect();
        let non_finite_samples = self.sums.par_iter().map(|sums| u64::from(sums.non_finite)).sum();
        Film {
            width: self.region.width,
            height: self.region.height,
            pixels,
            counts,
            non_finite_samples,
            ..Film::new(0, 0)
        }
    }
}

/// The index of the object that a ray through `pixel` meets first, and where, in the scene's own coordinates.
#[cfg(feature = "viewer")]
pub(crate) fn pick(mut scene: Packed, pixel: UVec2) -> Option<(usize, glam::DVec3)> {
    (scene.frame.aperture, scene.frame.box_filter) = (0.0, 1);
    let ray = start_path(&scene, pixel, 0).ray;
    let hit = trace(&scene, &ray);
    let point = ray.origin.as_dvec3() + ray.direction.as_dvec3() * f64::from(hit.distance);
    let is_hit = hit.slot != crate::pack::records::NONE;
    is_hit.then(|| (hit.object as usize, scene.geometry.space.undo().transform_point3(point)))
}

/// The work of the first `samples` of every pixel.
pub(crate) fn tally(scene: &Packed, samples: u32) -> Tally {
    let of_row = |y: u32| {
        TALLY.take();
        for x in 0..scene.frame.size.x {
            (0..samples).for_each(|index| _ = sample(scene, UVec2::new(x, y), index));
        }
        TALLY.take()
    };
    (0..scene.frame.size.y).into_par_iter().map(of_row).reduce(Tally::default, Tally::plus)
}

fn sample(scene: &Packed, pixel: UVec2, index: u32) -> Vec4 {
    if scene.features.whitted {
        return whitted_radiance(scene, pixel, index);
    }
    let mut path = start_path(scene, pixel, index);
    loop {
        let hit = trace(scene, &path.ray);
        if advance_path(scene, &mut path, &hit) {
            return path.radiance.extend(path.alpha);
        }
    }
}
