//! How far light flies through media before it scatters, and how much of it gets through.
//!
//! Twin of `shaders/medium/flight.wgsl`, which has the reasons and sources.

use glam::{UVec3, Vec2, Vec3};

use super::contents::{Coefficients, Contents, coefficients_of, contents_of, decay, mixed};
use super::grid::{Stretch, grid_density, grid_stretch};
use super::stack::{Media, transmittance, without_latest};
use crate::cpu::geometry::ray::{Hit, Ray};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{Sampler, branch_sampler, hash, sample_3d};

#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub origin: Vec3,
    pub direction: Vec3,
    pub length: f32,
    pub magnitude: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Flight {
    pub scatters: bool,
    pub distance: f32,
    pub weight: Vec3,
    pub coefficients: Coefficients,
}

#[inline]
pub(crate) fn segment_of(ray: &Ray, hit: &Hit) -> Segment {
    let (origin, magnitude) = (ray.origin + ray.start * ray.direction, ray.origin.abs().max_element() + ray.start);
    Segment { origin, direction: ray.direction, length: hit.distance - ray.start, magnitude }
}

#[inline]
pub(crate) fn pick_channel(values: Vec3, weights: Vec3, random: f32) -> f32 {
    let drawn = random * weights.element_sum();
    if drawn < weights.x || weights.y + weights.z == 0.0 {
        return values.x;
    }
    if drawn < weights.x + weights.y || weights.z == 0.0 { values.y } else { values.z }
}

#[inline]
pub(crate) fn sample_distance(rate: Vec3, throughput: Vec3, random: Vec2) -> f32 {
    let chosen = pick_channel(rate, throughput, random.y);
    if chosen > 0.0 { -(1.0 - random.x).ln() / chosen.max(1e-18) } else { FAR }
}

#[inline]
fn next_random(state: &mut u32) -> f32 {
    *state = hash(state.wrapping_add(0x9e37_79b9));
    (*state >> 8) as f32 * (1.0 / 16_777_216.0)
}

#[inline]
fn bound_of_grids(scene: &Packed, contents: &Contents, segment: &Segment, start: f32) -> Stretch {
    let (mut sum, mut rest) = (Stretch { bound: 0.0, end: segment.length }, contents.grids);
    while rest != 0 {
        let medium = scene.medium(rest as u32 & 0xffff);
        let own = coefficients_of(medium, contents.stride);
        let stretch = grid_stretch(scene, scene.density_grid(medium.grid), segment.origin, segment.direction, start);
        sum.bound += stretch.bound * (own.absorption + own.scattering).max_element();
        (sum.end, rest) = (sum.end.min(stretch.end), without_latest(rest));
    }
    sum
}

#[inline]
fn coefficients_of_grids(scene: &Packed, contents: &Contents, point: Vec3, bits: u32) -> Coefficients {
    let jitter = ((UVec3::new(bits, bits >> 10, bits >> 20) & 1023).as_vec3() - 511.5) / 1024.0;
    let (mut sum, mut rest) = (Coefficients::default(), contents.grids);
    while rest != 0 {
        let medium = scene.medium(rest as u32 & 0xffff);
        let density = grid_density(scene, scene.density_grid(medium.grid), point, jitter);
        (sum, rest) = (mixed(sum, coefficients_of(medium, contents.stride), density), without_latest(rest));
    }
    sum
}

fn track_grids(
    scene: &Packed,
    contents: &Contents,
    segment: &Segment,
    throughput: Vec3,
    first: f32,
    seed: u32,
) -> Flight {
    let mut flight = Flight { weight: Vec3::ONE, ..Flight::default() };
    let (mut state, mut depth, mut stretch) = (seed, -(1.0 - first).ln(), Stretch::default());
    while flight.distance < segment.length {
        if flight.distance >= stretch.end {
            stretch = bound_of_grids(scene, contents, segment, flight.distance);
        }
        let room = stretch.bound * (stretch.end - flight.distance);
        if depth >= room {
            (depth, flight.distance) = (depth - room, stretch.end);
            continue;
        }
        flight.distance = (flight.distance + depth / stretch.bound).min(stretch.end);
        let point = segment.origin + flight.distance * segment.direction;
        let met = coefficients_of_grids(scene, contents, point, hash(state));
        let unreal = (stretch.bound - met.absorption - met.scattering).max(Vec3::ZERO);
        let carried = throughput * flight.weight;
        let probability = carried.dot(met.scattering) / carried.dot(met.scattering + unreal).max(f32::MIN_POSITIVE);
        if next_random(&mut state) < probability {
            let weight = flight.weight / (stretch.bound * probability);
            return Flight { scatters: true, distance: flight.distance, weight, coefficients: met };
        }
        flight.weight *= unreal / (stretch.bound * (1.0 - probability).max(1e-7));
        let survival = flight.weight.max_element() / FAINT_FLIGHT;
        if survival < 1.0 {
            if next_random(&mut state) >= survival {
                return Flight { distance: segment.length, ..Flight::default() };
            }
            flight.weight /= survival;
        }
        depth = -(1.0 - next_random(&mut state)).ln();
    }
    flight
}

pub(crate) fn sample_flight(
    scene: &Packed,
    contents: &Contents,
    segment: &Segment,
    throughput: Vec3,
    rng: Sampler,
    least_depth: f32,
) -> Flight {
    let (random, even) = (sample_3d(rng, FLIGHT_DIMENSION, 0), contents.even);
    let least_rate = if even.scattering != Vec3::ZERO { least_depth / segment.length.max(1e-9) } else { 0.0 };
    let rate = even.scattering.max(Vec3::splat(least_rate));
    let distance = sample_distance(rate, throughput, random.truncate());
    let (scatters, distance) = (distance < segment.length, distance.min(segment.length));
    let mut flight = Flight { scatters, distance, weight: Vec3::ONE, coefficients: even };
    let mut density = if scatters { rate } else { Vec3::ONE };
    if contents.grids != 0 {
        let (before, seed) = (Segment { length: distance, ..*segment }, rng.key.wrapping_add(hash(rng.reversed_index)));
        let tracked = track_grids(scene, contents, &before, throughput, random.z, seed);
        flight.weight = tracked.weight;
        if tracked.scatters {
            (flight, density) = (tracked, Vec3::ONE);
        }
    }
    let pdf = throughput.dot(density * decay(rate, flight.distance)) / throughput.element_sum().max(f32::MIN_POSITIVE);
    flight.weight *= decay(even.absorption + even.scattering, flight.distance) / pdf.max(1e-30);
    flight
}

fn march_grids(scene: &Packed, contents: &Contents, segment: &Segment) -> Vec3 {
    let (mut depth, mut start) = (Vec3::ZERO, 0.0);
    while start < segment.length {
        let stretch = bound_of_grids(scene, contents, segment, start);
        let step = (stretch.end - start) / MARCHING_STEPS as f32;
        for index in (0..MARCHING_STEPS).filter(|_| stretch.bound > 0.0) {
            let point = segment.origin + (start + (index as f32 + 0.5) * step) * segment.direction;
            let met = coefficients_of_grids(scene, contents, point, NO_JITTER);
            depth += (met.absorption + met.scattering) * step;
        }
        start = stretch.end;
    }
    depth
}

pub(crate) fn segment_transmittance(scene: &Packed, contents: &Contents, segment: &Segment, rng: Sampler) -> Vec3 {
    let mut share = decay(contents.even.absorption + contents.even.scattering, segment.length);
    if scene.features.whitted {
        share *= decay(march_grids(scene, contents, segment), 1.0);
    } else if contents.grids != 0 {
        let (first, seed) = (sample_3d(rng, FLIGHT_DIMENSION, 0).x, rng.key.wrapping_add(hash(rng.reversed_index)));
        share *= track_grids(scene, contents, segment, Vec3::ZERO, first, seed).weight;
    }
    share
}

#[inline]
pub(crate) fn ray_transmittance(scene: &Packed, media: Media, ray: &Ray, hit: &Hit, steps: u32, rng: Sampler) -> Vec3 {
    if !scene.features.media || media == 0 {
        return transmittance(scene, media, hit.distance - ray.start);
    }
    let own = branch_sampler(rng, SHADOW_BRANCH.wrapping_add(hash(hash(ray.skip).wrapping_add(media as u32))));
    segment_transmittance(scene, &contents_of(scene, media, steps), &segment_of(ray, hit), own)
}
