//! A few thousand points that enclose a scene closely, for a camera to frame.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::object::{Object, Shape};
use crate::math::Bounds;

const CELLS_ACROSS: usize = 12;
const TRIANGLES_PER_TASK: usize = 1 << 16;
const RINGS: usize = 64;
const POINTS_PER_RING: u32 = 72;

/// The corners of boxes that together hold all that is within `whole`. `boxes` are the objects' own bounds.
pub(in crate::scene) fn outline(objects: &[Object], boxes: &[Option<Bounds>], whole: Bounds) -> Vec<DVec3> {
    // The box of a small object is close enough, which spares the vertices of a crowd of instances.
    let is_large = |bounds: &Bounds| bounds.size().length() * CELLS_ACROSS as f64 > whole.size().length();
    let add = |mut grid: Grid, (object, bounds): (&Object, &Option<Bounds>)| match (&object.shape, bounds) {
        (Shape::Mesh(mesh), Some(bounds)) if is_large(bounds) => {
            let part = |triangles: &[[u32; 3]]| {
                let mut part = Grid::new(whole);
                let corners = triangles.iter().flat_map(|&triangle| mesh.corners(triangle));
                corners.for_each(|corner| part.add(object.transform.transform_point3(corner)));
                part
            };
            mesh.triangles.par_chunks(TRIANGLES_PER_TASK).map(part).reduce(|| Grid::new(whole), Grid::union).union(grid)
        }
        (Shape::Particles(particles), Some(bounds)) if is_large(bounds) => {
            let reach = object.unit_sphere_reach();
            let parts = particles.capsules().fold(
                || Grid::new(whole),
                |mut part, capsule| {
                    part.add_around(object.transform.transform_point3(capsule.start), reach * capsule.radius);
                    part
                },
            );
            parts.reduce(|| Grid::new(whole), Grid::union).union(grid)
        }
        _ => {
            bounds.iter().flat_map(|bounds| corners(*bounds)).for_each(|corner| grid.add(corner));
            grid
        }
    };
    let grids = objects.par_iter().zip(boxes).fold(|| Grid::new(whole), add);
    grids.reduce_with(Grid::union).into_iter().flat_map(Grid::into_corners).collect()
}

/// One outline for the `points` of many, which lie within `whole`.
pub(in crate::scene) fn thinned(points: &[DVec3], whole: Bounds) -> Vec<DVec3> {
    let mut grid = Grid::new(whole);
    points.iter().for_each(|&point| grid.add(point));
    grid.into_corners().collect()
}

/// The outline of what `points` sweep as they turn about the vertical through the middle of `whole`.
pub(in crate::scene) fn revolved(points: &[DVec3], whole: Bounds) -> Vec<DVec3> {
    let axis = whole.center().xz();
    // Each holds radii in x and heights in y.
    let mut rings = [None; RINGS];
    for point in points {
        let ring = ((point.y - whole.min.y) / whole.size().y * RINGS as f64) as usize;
        let profile = DVec3::new(point.xz().distance(axis), point.y, 0.0);
        grow(&mut rings[ring.min(RINGS - 1)], Bounds::at(profile));
    }
    let around = |Bounds { min, max }: Bounds| {
        (0..POINTS_PER_RING).flat_map(move |step| {
            let across = axis + max.x * DVec2::from_angle(TAU * f64::from(step) / f64::from(POINTS_PER_RING));
            [min.y, max.y].map(|height| DVec3::new(across.x, height, across.y))
        })
    };
    rings.into_iter().flatten().flat_map(around).collect()
}

pub(in crate::scene) fn corners(Bounds { min, max }: Bounds) -> [DVec3; 8] {
    std::array::from_fn(|corner| DVec3::select([1, 2, 4].map(|bit| corner & bit == 0).into(), min, max))
}

/// The box around the points that fall in each cell.
struct Grid {
    /// Wider than the cells, so that rounding leaves out no point.
    reach: Bounds,
    origin: DVec3,
    cells_per_unit: DVec3,
    cells: Vec<Option<Bounds>>,
}

impl Grid {
    fn new(whole: Bounds) -> Self {
        let cells_per_unit = CELLS_ACROSS as f64 / whole.size();
        let reach = whole.grown(DVec3::splat(whole.size().length() / 2.0));
        Self { reach, origin: whole.min, cells_per_unit, cells: vec![None; CELLS_ACROSS.pow(3)] }
    }

    fn add(&mut self, point: DVec3) {
        self.add_around(point, DVec3::ZERO);
    }

    fn add_around(&mut self, point: DVec3, reach: DVec3) {
        if !self.reach.contains(Bounds::at(point)) {
            return;
        }
        let place = ((point - self.origin) * self.cells_per_unit).to_array();
        let index = place.iter().fold(0, |index, &along| index * CELLS_ACROSS + (along as usize).min(CELLS_ACROSS - 1));
        grow(&mut self.cells[index], Bounds { min: point - reach, max: point + reach });
    }

    fn into_corners(self) -> impl Iterator<Item = DVec3> {
        self.cells.into_iter().flatten().flat_map(corners)
    }

    fn union(mut self, other: Self) -> Self {
        for (cell, other) in self.cells.iter_mut().zip(other.cells) {
            other.into_iter().for_each(|other| grow(cell, other));
        }
        self
    }
}

fn grow(cell: &mut Option<Bounds>, bounds: Bounds) {
    *cell = Some(cell.map_or(bounds, |cell| cell.union(bounds)));
}
