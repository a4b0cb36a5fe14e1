//! The reference tracer. Most files are the twin of the shader with their name: the same functions in the same
//! order, on the same tables and random numbers. The reasons and sources are given here, once.

mod accumulator;
mod adaptive;
mod albedo;
mod bsdf;
mod camera;
pub(crate) mod cast;
mod catcher;
mod denoise;
mod emitters;
mod glimpse;
mod layers;
mod lights;
mod lobes;
mod mapping;
mod material;
mod media;
mod path;
mod prefetch;
pub(crate) mod probe;
mod sampler;
mod shapes;
mod sky;
mod surface;
#[cfg(feature = "internals")]
pub(crate) mod testing;
mod texture;
mod tile;
mod trace;
mod transform;
mod warp;
mod whitted;

use glam::{UVec2, Vec4};
use rayon::prelude::*;

use crate::pack::Packed;
use crate::pack::records::Glimpse;
pub(crate) use denoise::denoise;
use path::{advance_path, start_path};
pub(crate) use tile::CpuTile;
use trace::{TALLY, Tally, trace};
use whitted::whitted_radiance;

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

fn sample(scene: &Packed, pixel: UVec2, index: u32) -> (Vec4, Glimpse) {
    let mut path = start_path(scene, pixel, index);
    // Whitted's branches have no order, so its passes come from the start of a path.
    while !scene.features.whitted || (scene.features.passes && path.glimpse.is_final == 0) {
        let hit = trace(scene, &path.ray);
        if advance_path(scene, &mut path, &hit) {
            break;
        }
    }
    let value =
        if scene.features.whitted { whitted_radiance(scene, pixel, index) } else { path.radiance.extend(path.alpha) };
    (value, path.glimpse)
}
