//! Finds the glass meshes that are wound inside out, which exporters and mirrored copies often leave.

use std::collections::HashMap;
use std::sync::Arc;

use glam::I64Vec3;
use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::weld::{Grid, is_closed};
use crate::math::Bounds;
use crate::scene::mesh::Mesh;
use crate::scene::shapes::{Object, Shape};

/// Of the `solids`, which are objects' numbers with their refractive indices, the closed meshes whose fronts face
/// inwards. Within the box of another volume of its index, such a mesh is a cavity, and stays as it is.
pub(super) fn inside_out(
    objects: &[Object],
    solids: &[(usize, f32)],
    bounds: impl Fn(usize) -> Bounds + Sync,
) -> Vec<usize> {
    let mut known = HashMap::new();
    let (inward, outward): (Vec<_>, Vec<_>) = solids.iter().partition(|(number, _)| match &objects[*number].shape {
        Shape::Mesh(mesh) => *known.entry(Arc::as_ptr(mesh)).or_insert_with(|| volume(mesh) < 0 && is_closed(mesh)),
        _ => false,
    });
    let outward = Neighbours::new(outward.into_iter().map(|(number, index): (usize, f32)| (index, bounds(number))));
    let is_cavity = |index: f32, inner: Bounds| {
        outward.meeting(inner).any(|&(other, outer)| other == index && outer.contains(inner))
    };
    let filled = inward.into_par_iter().filter(|&(number, index)| !is_cavity(index, bounds(number)));
    filled.map(|(number, _)| number).collect()
}

/// Signed, and in whole numbers, so that a sheet with faces on both sides has exactly none.
pub(super) fn volume(mesh: &Mesh) -> i128 {
    let Some(grid) = Grid::of(mesh) else { return 0 };
    let on_grid = |triangle: &[u32; 3]| mesh.corners(*triangle).map(|corner| grid.step(corner).as_i64vec3());
    mesh.triangles.par_iter().map(on_grid).map(|[a, b, c]: [I64Vec3; 3]| i128::from(a.dot(b.cross(c)))).sum()
}
