//! Asks the scene's tree which primitives touch. The work is bounded: a large mesh is asked about at some of its
//! triangles only, and is otherwise found by what it touches.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::facet::Facet;
use crate::math::Bounds;
use crate::pack::bvh::{Aabb, search};
use crate::pack::geometry::{Geometry, shapes};
use crate::pack::records::{INSTANCE, MIRRORED, Primitive};
use crate::scene::{Scene, Shape};

/// Shared among the objects, each of which has a few however many there are.
const QUERIES: usize = 32_768;
const LEAST_QUERIES: usize = 2;
/// Of nodes, shared among the queries in the same way.
const VISITS: usize = 2_000_000;
const LEAST_VISITS: usize = 48;

/// Where one object touches another, or itself.
pub(super) struct Touch {
    pub other: usize,
    pub thickness: f64,
    pub bounds: Bounds,
    pub is_face_to_face: bool,
}

/// What the queries about one object found.
#[derive(Default)]
pub(crate) struct Survey {
    pub(super) touches: Vec<Touch>,
    /// Whether none can have been missed.
    pub is_complete: bool,
    /// An estimate, unless it is complete.
    pub area: f64,
}

/// One for each object.
pub(crate) fn survey(scene: &Scene, geometry: &Geometry) -> Vec<Survey> {
    // Particles overlap by design, and their bonds are never seen through.
    let count = |shape: &Shape| if let Shape::Particles(_) = shape { 0 } else { shapes::primitive_count(shape) };
    let counts: Vec<usize> = scene.objects.iter().map(|object| count(&object.shape)).collect();
    let total = |quota: usize| counts.iter().map(|&count| count.min(quota)).sum::<usize>();
    let quotas = std::iter::successors(Some(QUERIES), |&quota| (quota > LEAST_QUERIES).then_some(quota / 2));
    let quota = quotas.into_iter().find(|&quota| total(quota) <= QUERIES).unwrap_or(LEAST_QUERIES);
    let visits = (VISITS / total(quota).max(1)).max(LEAST_VISITS);

    let of_object = |(number, &count): (usize, &usize)| {
        let (object, record, asked) = (&scene.objects[number], &geometry.objects[number], count.min(quota));
        let to_space = geometry.space.after(&object.transform);
        let ask = |query: usize| {
            let part = query * count / asked;
            let facet = Facet::new(
                &shapes::primitive(&object.shape, &to_space, part),
                &DAffine3::IDENTITY,
                record.flags & MIRRORED != 0,
            );
            let mut query = Query { geometry, facet, id: record.first_id + part as u32, visits, touches: Vec::new() };
            query.run();
            Survey {
                is_complete: asked == count && query.visits > 0,
                touches: query.touches,
                area: facet.area * count as f64 / asked as f64,
            }
        };
        let mut whole = Survey { is_complete: asked > 0, ..Survey::default() };
        for found in (0..asked).into_par_iter().with_min_len(64).map(ask).collect::<Vec<_>>() {
            found.touches.into_iter().for_each(|touch| add(&mut whole.touches, touch));
            (whole.is_complete, whole.area) = (whole.is_complete && found.is_complete, whole.area + found.area);
        }
        whole
    };
    counts.par_iter().enumerate().map(of_object).collect()
}

/// A run of touches with the same object becomes one.
fn add(touches: &mut Vec<Touch>, touch: Touch) {
    match touches.last_mut().filter(|last| (last.other, last.is_face_to_face) == (touch.other, touch.is_face_to_face)) {
        Some(last) => {
            (last.thickness, last.bounds) = (last.thickness.max(touch.thickness), last.bounds.union(touch.bounds))
        }
        None => touches.push(touch),
    }
}

struct Query<'a> {
    geometry: &'a Geometry,
    facet: Facet,
    id: u32,
    visits: usize,
    touches: Vec<Touch>,
}

impl Query<'_> {
    fn run(&mut self) {
        let geometry = self.geometry;
        for index in (0..geometry.plane_count).chain(self.near(0, &DAffine3::IDENTITY)) {
            let outer = &geometry.primitives[index as usize];
            let object = outer.object() as usize;
            if outer.kind() != INSTANCE {
                self.compare(outer, outer.id, object, &DAffine3::IDENTITY);
                continue;
            }
            let to_world = geometry.transforms[geometry.objects[object].transform as usize].to_world().as_daffine3();
            for inner in self.near(outer.extra, &to_world).into_iter().map(|index| &geometry.primitives[index as usize])
            {
                self.compare(inner, outer.id + inner.id, object, &to_world);
            }
        }
    }

    fn near(&mut self, root: u32, to_world: &DAffine3) -> Vec<u32> {
        let stretch = to_world.matrix3.abs();
        let is_near = |Aabb { min, max }| {
            let (min, max) = (min.as_dvec3(), max.as_dvec3());
            self.facet.is_near(to_world.transform_point3(min.midpoint(max)), stretch * (max - min) / 2.0)
        };
        let mut found = search(&self.geometry.nodes, root, is_near, &mut self.visits);
        // A split triangle may be found in several leaves.
        let mut seen = HashSet::new();
        found.retain(|&index| seen.insert(self.geometry.primitives[index as usize].id));
        found
    }

    fn compare(&mut self, primitive: &Primitive, id: u32, other: usize, to_world: &DAffine3) {
        let facet = Facet::new(primitive, to_world, self.geometry.objects[other].flags & MIRRORED != 0);
        if let Some(thickness) = self.facet.thickness_with(&facet).filter(|_| id != self.id) {
            let (a, b) = (self.facet.bounds, facet.bounds);
            let bounds = Bounds { min: a.min.max(b.min), max: a.max.min(b.max) }.grown(DVec3::splat(thickness));
            let is_face_to_face = self.facet.normal.dot(facet.normal) < 0.0;
            add(&mut self.touches, Touch { other, thickness, bounds, is_face_to_face });
        }
    }
}
