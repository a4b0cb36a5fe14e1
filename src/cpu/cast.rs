//! Single rays for questions about a scene. No shader needs these, so they have no twin.

use glam::{UVec2, Vec3};

use super::prelude::*;
use crate::cpu::geometry::contact::{find_contact, ray_through};
use crate::cpu::geometry::ray::{Hit, Ray, ray_past};
use crate::cpu::geometry::trace::trace;
use crate::cpu::integrator::state::start_path;
use crate::cpu::kernel::probe::{record_of, record_path};
use crate::cpu::light::distant::evaluate_sky;

/// The part of a ray from the distance `start` to the distance `end`.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub origin: Vec3,
    pub direction: Vec3,
    pub start: f32,
    pub end: f32,
}

impl Segment {
    fn ray(self) -> Ray {
        let Self { origin, direction, start, end } = self;
        Ray { origin, direction, start, end: end.min(FAR), skip: NONE, any_hit: false, under: 0 }
    }

    /// The nearest surface, described in full.
    pub fn first_surface(self, scene: &Packed) -> RayRecord {
        let (mut ray, mut contact) = (self.ray(), find_contact(scene, &self.ray(), 0));
        while is_unseen(scene, &contact.hit) {
            ray = ray_through(&ray, &contact);
            contact = find_contact(scene, &ray, 0);
        }
        record_of(scene, &self.ray(), &contact, 0, 0, false, 0.0)
    }

    /// The object and the distance of each surface, nearest first.
    pub fn hits(self, scene: &Packed) -> impl Iterator<Item = (u32, f32)> {
        let mut ray = self.ray();
        let hits = std::iter::from_fn(move || {
            let hit = trace(scene, &ray);
            ray = ray_past(&ray, &hit);
            (hit.primitive_index != NONE).then_some(hit)
        });
        hits.filter(|hit| !is_unseen(scene, hit)).map(|hit| (hit.object, hit.distance))
    }
}

/// What only bounds a medium is no surface to these rays.
fn is_unseen(scene: &Packed, hit: &Hit) -> bool {
    hit.primitive_index != NONE && scene.material(scene.object(hit.object).material).flags & UNSEEN != 0
}

fn pixels(scene: &Packed) -> impl Iterator<Item = UVec2> + use<> {
    let size = scene.uniforms.size;
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// For each pixel, the camera's ray from the last surface that it went through to the first that it stops at.
/// `RAY_PASSES` says whether it has gone through any.
pub(crate) fn first_sights(scene: &Packed) -> Vec<RayRecord> {
    let sight = |pixel: UVec2| {
        let records = record_path(scene, pixel, 0);
        let passed = records.iter().position(|record| record.flags & RAY_PASSES == 0)?;
        Some(RayRecord { flags: records[passed].flags | flag_if(passed > 0, RAY_PASSES), ..records[passed] })
    };
    pixels(scene).filter_map(sight).collect()
}

/// Whether the camera looks towards one of a studio's soft boxes, which it does not see.
pub(crate) fn hides_soft_box(scene: &Packed) -> bool {
    let small = scene.thumbnail(32);
    pixels(&small).any(|pixel| {
        let direction = start_path(&small, pixel, 0).ray.direction;
        evaluate_sky(&small, direction, true).value != evaluate_sky(&small, direction, false).value
    })
}

/// The index of the first object along a ray through `pixel` that `is_shown`, and where, in the scene's own coordinates.
#[cfg(feature = "viewer")]
pub(crate) fn pick(mut scene: Packed, pixel: UVec2, is_shown: impl Fn(usize) -> bool) -> Option<(usize, glam::DVec3)> {
    (scene.uniforms.aperture, scene.uniforms.box_filter) = (0.0, 1);
    let mut ray = start_path(&scene, pixel, 0).ray;
    let mut hit = find_contact(&scene, &ray, 0).hit;
    while is_unseen(&scene, &hit) || (hit.primitive_index != NONE && !is_shown(hit.object as usize)) {
        ray = ray_past(&ray, &hit);
        hit = trace(&scene, &ray);
    }
    let point = ray.origin.as_dvec3() + ray.direction.as_dvec3() * f64::from(hit.distance);
    let is_hit = hit.primitive_index != NONE;
    is_hit.then(|| (hit.object as usize, scene.geometry.space.undo().transform_point3(point)))
}
