//! Single rays for questions about a scene. No shader needs these, so they have no twin.

use glam::Vec3;

use super::probe::step_along;
use super::shapes::FAR;
use super::surface::ray_past;
use super::trace::{Ray, trace};
use crate::pack::Packed;
use crate::pack::records::NONE;
use crate::pack::steps::Step;

/// The part of a ray from the distance `start` to the distance `end`.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub origin: Vec3,
    pub direction: Vec3,
    pub start: f32,
    pub end: f32,
}

impl Stretch {
    fn ray(self) -> Ray {
        let Self { origin, direction, start, end } = self;
        Ray { origin, direction, start, end: end.min(FAR), skip: NONE, any_hit: false }
    }

    /// The nearest surface, described in full.
    pub fn first_surface(self, scene: &Packed) -> Step {
        step_along(scene, &self.ray(), &trace(scene, &self.ray()), 0, 0, false)
    }

    /// The object and the distance of each surface, nearest first.
    pub fn hits(self, scene: &Packed) -> impl Iterator<Item = (u32, f32)> {
        let mut ray = self.ray();
        std::iter::from_fn(move || {
            let hit = trace(scene, &ray);
            ray = ray_past(&ray, &hit);
            (hit.slot != NONE).then_some((hit.object, hit.distance))
        })
    }
}
