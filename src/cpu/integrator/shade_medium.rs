//! The stage for a ray that has been traced through participating media, or under a surface.
//!
//! Twin of `shaders/integrator/shade_medium.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::roulette::survive;
use super::state::{PathState, Scattering, ShadowState, add_light, importance_scale, is_walking};
use crate::cpu::caustics::map::gather_in_medium;
use crate::cpu::caustics::share::{has_photons, is_bright, share_after_bounce};
use crate::cpu::film::aov::{record_aov_color, record_aov_geometry};
use crate::cpu::geometry::ray::{Hit, Ray};
use crate::cpu::geometry::spawn::{SpawnedRay, ray_from};
use crate::cpu::light::sample::{LightSampleContext, shadow_ray};
use crate::cpu::light::segment::sample_segment;
use crate::cpu::light::selection::sample_light;
use crate::cpu::medium::connection::Connection;
use crate::cpu::medium::contents::{Coefficients, Contents, contents_of, decay, empty_contents, strided};
use crate::cpu::medium::flight::{Flight, Segment, sample_distance, sample_flight, segment_of, segment_transmittance};
use crate::cpu::medium::phase::{evaluate_phase, sample_phase};
use crate::cpu::prelude::*;
use crate::cpu::sampling::mis::mis_weight;
use crate::cpu::sampling::sampler::{Sampler, branch_sampler, sample_3d};

pub(super) struct MediumEvent {
    pub arrives: bool,
    pub shadow: Option<ShadowState>,
}

struct MediumPoint {
    distance: f32,
    throughput: Vec3,
    coefficients: Coefficients,
}

#[inline(always)]
pub(super) fn is_in_medium(scene: &Packed, path: &PathState) -> bool {
    (scene.features.media && path.media != 0) || is_walking(path)
}

fn contents_around(scene: &Packed, path: &PathState) -> Contents {
    if is_walking(path) {
        let contents = empty_contents(path.steps);
        return Contents { even: strided(path.walk.coefficients, contents.stride), ..contents };
    }
    contents_of(scene, path.media, path.steps)
}

fn is_step_free(scene: &Packed, path: &PathState) -> bool {
    is_walking(path) || (path.steps > 0 && scene.uniforms.max_bounces >= DEEP_BOUNCES)
}

fn point_along(segment: &Segment, distance: f32) -> Vec3 {
    let margin = (2.0 * ROUNDING * (segment.magnitude + distance)).min(segment.length / 2.0);
    segment.origin + distance.max(margin).min(segment.length - margin) * segment.direction
}

fn point_of_segment(
    scene: &Packed,
    path: &PathState,
    segment: &Segment,
    even: &Coefficients,
    random: Vec3,
) -> MediumPoint {
    let sampled = sample_segment(scene, segment, even, path.throughput, random);
    let weight = decay(even.absorption + even.scattering, sampled.distance) / sampled.pdf.max(1e-30);
    let throughput = if sampled.pdf > 0.0 { path.throughput * weight } else { Vec3::ZERO };
    MediumPoint { distance: sampled.distance, throughput, coefficients: *even }
}

fn sample_medium_light(
    scene: &Packed,
    path: &PathState,
    segment: &Segment,
    at: &MediumPoint,
    rng: Sampler,
    connects: bool,
) -> Option<ShadowState> {
    let point = point_along(segment, at.distance);
    let context = LightSampleContext { point, normal: segment.direction, is_two_sided: true };
    let light = sample_light(scene, &context, sample_3d(rng, LIGHT_DIMENSION, 0));
    if light.pdf <= 0.0 {
        return None;
    }
    let phase = evaluate_phase(at.coefficients.anisotropy, segment.direction.dot(light.direction));
    let weight = phase * mis_weight(light.pdf, light.is_delta, phase);
    let contribution = at.throughput * at.coefficients.scattering * light.radiance * (weight / light.pdf);
    let is_caustic = connects && is_bright(scene, light.radiance, light.is_delta);
    let (direction, gain) = (segment.direction, 1.0 / weight.max(1e-9));
    let connection = Connection { crosses_glass: is_caustic, is_within: is_caustic, direction, gain };
    let ray =
        shadow_ray(&SpawnedRay { origin: point, direction: light.direction, skip: NONE, media: path.media }, &light);
    let shadow = ShadowState { ray, media: path.media, contribution, is_for_alpha: false, connection };
    contribution.cmpgt(Vec3::ZERO).any().then_some(shadow)
}

fn add_medium_caustic(
    scene: &Packed,
    path: &mut PathState,
    segment: &Segment,
    at: &MediumPoint,
    widest_cell: f32,
    share: f32,
) {
    let sample = path.rng.reversed_index.reverse_bits();
    let bounces_left = scene.uniforms.max_bounces - path.bounces - u32::from(!is_step_free(scene, path));
    let is_coarse = path.caustic_share.received != Vec3::ZERO;
    let place = (segment.origin + at.distance * segment.direction, segment.direction);
    let anisotropy = at.coefficients.anisotropy;
    let scattered = gather_in_medium(scene, sample, place, anisotropy, bounces_left, is_coarse, widest_cell);
    let before = path.radiance;
    add_light(scene, path, at.throughput * scattered * share);
    path.caustic += path.radiance - before;
}

fn add_beams(scene: &Packed, path: &mut PathState, segment: &Segment, contents: &Contents, random: Vec3) {
    let count = if path.caustic_share.received == Vec3::ZERO { BEAM_LOOKUPS } else { 1 };
    for lookup in 0..count {
        let stratified = random.with_x(((lookup as f32 + random.x) / count as f32).min(BELOW_ONE));
        let at = point_of_segment(scene, path, segment, &contents.even, stratified);
        add_medium_caustic(scene, path, segment, &at, contents.widest_cell, 1.0 / count as f32);
    }
}

fn record_aov_medium(scene: &Packed, path: &mut PathState, segment: &Segment, hit: &Hit, flight: &Flight) {
    if hit.primitive_index != NONE {
        let is_unseen = scene.material(scene.object(hit.object).material).flags & UNSEEN != 0;
        let point = segment.origin + if is_unseen { flight.distance } else { segment.length } * segment.direction;
        record_aov_geometry(scene, &mut path.aov, hit, point, -segment.direction);
    }
    let Coefficients { absorption, scattering, .. } = flight.coefficients;
    let albedo = scattering / (absorption + scattering).max(Vec3::splat(f32::MIN_POSITIVE));
    record_aov_color(&mut path.aov, path.throughput * path.eta_scale, albedo);
    path.aov.is_final = 1;
}

fn scatter_in_medium(scene: &Packed, path: &mut PathState, segment: &Segment, flight: &Flight, rng: Sampler) {
    let anisotropy = flight.coefficients.anisotropy;
    let direction = sample_phase(anisotropy, segment.direction, sample_3d(rng, BSDF_DIMENSION, 0).truncate());
    let origin = point_along(segment, flight.distance);
    path.ray = ray_from(&SpawnedRay { origin, direction, skip: NONE, media: path.media });
    let pdf = evaluate_phase(anisotropy, segment.direction.dot(direction));
    path.last = Scattering { normal: direction, is_two_sided: true, pdf, is_delta: is_walking(path), is_guided: false };
    (path.is_spread, path.is_see_through) = (true, false);
    if has_photons(scene) {
        path.caustic_share = share_after_bounce(path.caustic_share, Vec3::ZERO);
    }
    if path.bounces + path.steps >= ROULETTE_START {
        survive(path, path.throughput.max_element() * importance_scale(path));
    }
    path.bounces += u32::from(!is_step_free(scene, path));
    path.steps += 1;
    path.is_active = path.throughput != Vec3::ZERO;
}

fn shorten_ray(scene: &Packed, path: &mut PathState) {
    if is_walking(path) || path.steps >= SEGMENT_STEPS {
        let rate = contents_around(scene, path).even.scattering;
        let random = sample_3d(branch_sampler(path.rng, MEDIUM_BRANCH), FLIGHT_DIMENSION, 0);
        let distance = sample_distance(rate, path.throughput, random.truncate());
        path.ray.end = (distance * 1.01 + 4.0 * ROUNDING * path.ray.origin.abs().max_element()).min(FAR);
    }
}

#[inline(never)]
pub(super) fn shade_medium(scene: &Packed, path: &mut PathState, ray: &Ray, hit: &Hit) -> MediumEvent {
    let (segment, contents, features) = (segment_of(ray, hit), contents_around(scene, path), &scene.features);
    let rng = branch_sampler(path.rng, MEDIUM_BRANCH);
    path.rng = branch_sampler(path.rng, ONWARD_BRANCH);
    if path.bounces == scene.uniforms.max_bounces && !is_step_free(scene, path) {
        path.throughput *= segment_transmittance(scene, &contents, &segment, rng);
        return MediumEvent { arrives: true, shadow: None };
    }
    let (flight, mut shadow) = (sample_flight(scene, &contents, &segment, path.throughput, rng, 0.0), None);
    if (features.light_tree || features.sky_image || features.suns) && !is_walking(path) {
        let random = (path.steps < SEGMENT_STEPS && contents.grids == 0).then(|| sample_3d(rng, SEGMENT_DIMENSION, 0));
        let Flight { distance, coefficients, .. } = flight;
        let at = match random {
            Some(random) => point_of_segment(scene, path, &segment, &contents.even, random),
            None => MediumPoint { distance, throughput: path.throughput * flight.weight, coefficients },
        };
        if (random.is_some() || flight.scatters) && at.throughput.cmpgt(Vec3::ZERO).any() {
            let gathers = has_photons(scene) && contents.widest_cell > 0.0;
            shadow = sample_medium_light(scene, path, &segment, &at, rng, has_photons(scene) && !gathers);
            match random {
                _ if !gathers => {}
                Some(random) => add_beams(scene, path, &segment, &contents, random),
                None => add_medium_caustic(scene, path, &segment, &at, contents.widest_cell, 1.0),
            }
        }
    }
    if features.passes && flight.scatters && path.aov.is_final == 0 {
        record_aov_medium(scene, path, &segment, hit, &flight);
    }
    path.throughput *= flight.weight * if flight.scatters { flight.coefficients.scattering } else { Vec3::ONE };
    if flight.scatters {
        scatter_in_medium(scene, path, &segment, &flight, rng);
        shorten_ray(scene, path);
    }
    MediumEvent { arrives: !flight.scatters, shadow }
}
