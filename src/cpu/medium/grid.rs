//! Reads a sparse grid of densities.
//!
//! Twin of `shaders/medium/grid.wgsl`, which has the reasons and sources.

use glam::{UVec3, Vec3, Vec4};

use crate::cpu::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Stretch {
    pub bound: f32,
    pub end: f32,
}

#[inline(always)]
fn to_voxels(grid: &DensityGrid, vector: Vec4) -> Vec3 {
    Vec3::new(grid.x.dot(vector), grid.y.dot(vector), grid.z.dot(vector))
}

#[inline(always)]
fn voxel_near(grid: &DensityGrid, place: Vec3) -> UVec3 {
    place.max(grid.low).min(grid.high - 0.5).as_uvec3()
}

#[inline(always)]
fn place_in_block(voxel: UVec3, shift: u32) -> u32 {
    (voxel >> shift & 7).dot(UVec3::new(1, 8, 64))
}

#[inline(always)]
fn find_grid_cell<'a>(scene: &'a Packed, grid: &DensityGrid, voxel: UVec3) -> (&'a GridCell, u32) {
    let (mut cell, mut shift) = (scene.grid_cell(grid.root + place_in_block(voxel, grid.shift)), grid.shift);
    while shift > 3 && cell.child != NONE {
        shift -= 3;
        cell = scene.grid_cell(cell.child + place_in_block(voxel, shift));
    }
    (cell, shift)
}

#[inline]
pub(crate) fn grid_density(scene: &Packed, grid: &DensityGrid, point: Vec3, jitter: Vec3) -> f32 {
    let place = to_voxels(grid, point.extend(1.0));
    if place.cmplt(grid.low).any() || place.cmpgt(grid.high).any() {
        return 0.0;
    }
    let voxel = voxel_near(grid, place + jitter);
    let ((cell, _), mut share) = (find_grid_cell(scene, grid, voxel), 1.0);
    if cell.child != NONE {
        let index = place_in_block(voxel, 0);
        share = (scene.voxel_pair(cell.child + index / 2) >> (16 * (index % 2)) & 0xffff) as f32 / 65535.0;
    }
    (cell.most * share).min(grid.densest)
}

#[inline]
pub(crate) fn grid_stretch(scene: &Packed, grid: &DensityGrid, origin: Vec3, direction: Vec3, start: f32) -> Stretch {
    let (place, velocity) = (to_voxels(grid, origin.extend(1.0)), to_voxels(grid, direction.extend(0.0)));
    let is_rising = velocity.cmpge(Vec3::ZERO);
    let signs = Vec3::select(is_rising, Vec3::ONE, Vec3::NEG_ONE);
    let pace = signs / velocity.abs().max(Vec3::splat(1e-18));
    let near = ((Vec3::select(is_rising, grid.low, grid.high) - place) * pace).max_element();
    let far = ((Vec3::select(is_rising, grid.high, grid.low) - place) * pace).min_element();
    if start.max(near) >= far {
        return Stretch { bound: 0.0, end: FAR };
    }
    if start < near {
        return Stretch { bound: 0.0, end: near };
    }
    let voxel = voxel_near(grid, place + start * velocity + signs * (GRID_NUDGE + ROUNDING * place.abs()));
    let (cell, shift) = find_grid_cell(scene, grid, voxel);
    let face = ((voxel >> shift) + UVec3::from(is_rising)) << shift;
    let end = ((face.as_vec3() - place) * pace).min_element();
    Stretch { bound: cell.bound.min(grid.densest), end: end.max(start * (1.0 + ROUNDING) + 1e-12).min(far) }
}
