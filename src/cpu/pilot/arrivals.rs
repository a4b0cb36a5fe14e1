//! Traces trial paths, and notes the light that arrives at each of their matte bounces.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec3;

use super::trial::{finite, start_trial_path};
use crate::cpu::geometry::contact::find_contact;
use crate::cpu::geometry::ray::Ray;
use crate::cpu::integrator::path::{advance_path, has_ended, has_shadow_ray, next_media, next_ray};
use crate::cpu::prelude::*;

/// Later bounces show too little in the picture to be worth their memory.
const MOST_ARRIVALS: usize = 8;
/// Roulette and glints can make one larger, and a chain of those would not settle.
const MOST_CARRY: f32 = 2.0;

/// What one bounced ray brought. Radiance is the mean of the three channels.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    pub point: Vec3,
    pub normal: Vec3,
    pub direction: Vec3,
    /// One over the distance to the hit.
    pub nearness: f32,
    /// The cosine's density over the one that the direction really had.
    pub weight: f32,
    /// All that it found up to the next matte bounce, with that one's light sample.
    pub radiance: f32,
    /// The share that it passes on of what the next arrival in the list brings, without that one's `weight`.
    pub carry: f32,
    /// At a path's first, what the light sample brought, on the same scale as `radiance`.
    pub direct: Option<f32>,
}

impl Arrival {
    /// All that it brought, if the next arrival brings `next`.
    pub fn brought(&self, next: f32) -> f32 {
        self.radiance + self.carry * next
    }
}

/// Those of the paths with these numbers, path by path.
pub(super) fn trace_arrivals(scene: &Packed, paths: Range<u32>) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    paths.for_each(|index| follow(scene, index, &mut arrivals));
    arrivals
}

fn follow(scene: &Packed, index: u32, arrivals: &mut Vec<Arrival>) {
    let (mut path, mut shadow) = (start_trial_path(scene, index), None);
    let (first, mut throughput) = (arrivals.len(), 0.0);
    while !has_ended(&path, &shadow) {
        let (ray, bounces) = (path.ray, path.bounces);
        let contact = find_contact(scene, &ray, path.media);
        path.radiance = Vec3::ZERO;
        shadow = advance_path(scene, &mut path, shadow, &ray, &contact);
        while has_shadow_ray(&shadow) {
            let ray = next_ray(&path, &shadow);
            let contact = find_contact(scene, &ray, next_media(&path, &shadow));
            shadow = advance_path(scene, &mut path, shadow, &ray, &contact);
        }
        if let Some(last) = arrivals[first..].last_mut() {
            last.radiance += finite(path.radiance.element_sum() / throughput);
            if last.nearness == 0.0 && contact.hit.primitive_index != NONE {
                last.nearness = finite(1.0 / contact.hit.distance);
            }
        }
        if path.is_active && path.bounces > bounces && path.last.is_guided {
            if arrivals.len() == first + MOST_ARRIVALS {
                return;
            }
            let (Ray { origin: point, direction, .. }, normal) = (path.ray, path.last.normal);
            let weight = finite(direction.dot(normal).max(0.0) / (PI * path.last.pdf));
            if let Some(last) = arrivals[first..].last_mut() {
                last.carry = finite(path.throughput.element_sum() / (throughput * weight)).min(MOST_CARRY);
            }
            throughput = path.throughput.element_sum();
            let direct = (arrivals.len() == first).then(|| finite(path.radiance.element_sum() * weight / throughput));
            arrivals.push(Arrival { point, normal, direction, weight, direct, ..Arrival::default() });
        }
    }
}
