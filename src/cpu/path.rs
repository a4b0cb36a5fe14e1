//! The path tracer, as a state that each traced ray advances.

use glam::{UVec2, Vec3};

use super::bsdf::{Bsdf, bsdf_at, evaluate_bsdf, lit_side, sample_bsdf, takes_light_samples};
use super::camera::camera_ray;
use super::lights::{Receiver, light_pdf, sample_light, shadow_ray, tree_chance};
use super::media::{Crossing, Media, cross_boundary};
use super::sampler::{LIGHT_DRAW, ROULETTE_DRAW, SCATTER_DRAW, Sampler, draw, start_sampler};
use super::sky::{evaluate_sky, evaluate_sun};
use super::surface::{Departure, Surface, depart, ray_from, ray_past, surface_at};
use super::trace::{Hit, Ray};
use crate::math::product;
use crate::pack::Packed;
use crate::pack::records::{Material, NONE, Object};

/// Russian roulette starts after this many bounces.
const SURE_BOUNCES: u32 = 4;

#[derive(Default)]
pub(super) struct Path {
    source: Sampler,
    /// The ray to trace now, and the volumes that it is in.
    pub ray: Ray,
    media: Media,
    pub radiance: Vec3,
    throughput: Vec3,
    /// The squared index ratios so far. They will cancel on the way out, so roulette discounts them.
    compression: f32,
    bounces: u32,
    /// Of the last bounce, to weigh what it finds against the light sample: its pdf, zero if smooth, and its normal.
    pdf: f32,
    lit_side: Vec3,
    /// Whether `ray` is a shadow ray. If it gets through it adds `pending_light`; either way `next` follows.
    is_shadow: bool,
    pending_light: Vec3,
    next: Departure,
}

#[inline]
pub(super) fn start_path(scene: &Packed, pixel: UVec2, index: u32) -> Path {
    let source = start_sampler(pixel, index, scene.frame.seed);
    let departure = camera_ray(scene, pixel, source);
    let (ray, media) = (ray_from(&departure), departure.media);
    Path { source, ray, media, throughput: Vec3::ONE, compression: 1.0, ..Path::default() }
}

/// Veach's power heuristic. A pdf of zero stands for a smooth bounce, which has no rival.
#[inline]
fn mis_weight(pdf: f32, other_pdf: f32) -> f32 {
    if pdf == 0.0 {
        return 1.0;
    }
    let ratio = (other_pdf / pdf).min(1e18);
    1.0 / (1.0 + ratio * ratio)
}

#[inline]
fn gather_distant(scene: &Packed, path: &mut Path) {
    let chance = 1.0 - tree_chance(scene, &Receiver { point: path.ray.origin, normal: path.lit_side });
    let sky = evaluate_sky(scene, path.ray.direction);
    let mut radiance = sky.value * mis_weight(path.pdf, chance * sky.pdf);
    for index in 0..scene.frame.sun_count {
        let sun = evaluate_sun(scene.sun(index), path.ray.direction);
        radiance += sun.value * mis_weight(path.pdf, chance * sun.pdf);
    }
    path.radiance += product(path.throughput, radiance);
}

#[inline]
fn gather_emission(
    scene: &Packed,
    path: &mut Path,
    hit: &Hit,
    object: &Object,
    surface: &Surface,
    material: &Material,
) {
    if material.emission == Vec3::ZERO || !surface.is_front {
        return;
    }
    let mut weight = 1.0;
    if path.pdf > 0.0 {
        let receiver = Receiver { point: path.ray.origin, normal: path.lit_side };
        weight = mis_weight(path.pdf, light_pdf(scene, &receiver, hit, object, surface));
    }
    path.radiance += product(path.throughput, material.emission) * weight;
}

#[inline]
fn aim_at_light(scene: &Packed, path: &mut Path, surface: &Surface, bsdf: &Bsdf, crossing: &Crossing) {
    let receiver = Receiver { point: surface.point, normal: lit_side(bsdf) };
    let light = sample_light(scene, &receiver, draw(path.source, LIGHT_DRAW, path.bounces));
    if light.pdf <= 0.0 {
        return;
    }
    let incoming = bsdf.basis.transpose_mul_vec3(light.direction);
    let response = evaluate_bsdf(bsdf, incoming);
    let weight = if light.is_point { 1.0 } else { mis_weight(light.pdf, response.pdf) };
    path.pending_light = product(path.throughput, response.value) * light.radiance * (weight / light.pdf);
    if path.pending_light != Vec3::ZERO {
        let transmitted = incoming.z < 0.0;
        path.media = if transmitted { crossing.beyond } else { path.media };
        path.ray = shadow_ray(scene, &depart(surface, light.direction, transmitted, path.media), &light);
        path.is_shadow = true;
    }
}

#[inline]
fn play_roulette(path: &mut Path) {
    let survival = (path.throughput.max_element() * path.compression).min(0.95);
    let survives = draw(path.source, ROULETTE_DRAW, path.bounces).x < survival;
    path.throughput = if survives { path.throughput / survival } else { Vec3::ZERO };
}

#[inline]
fn scatter(scene: &Packed, path: &mut Path, surface: &Surface, material: &Material, crossing: &Crossing) {
    let bsdf = bsdf_at(scene, surface, material, -path.ray.direction, crossing.eta);
    let (media, features) = (path.media, &scene.features);
    if (features.light_tree || features.sky_image || features.suns) && takes_light_samples(&bsdf) {
        aim_at_light(scene, path, surface, &bsdf, crossing);
    }
    let bounce = sample_bsdf(&bsdf, draw(path.source, SCATTER_DRAW, path.bounces));
    let transmitted = bounce.transmitted;
    path.next = depart(surface, bounce.direction, transmitted, if transmitted { crossing.beyond } else { media });
    path.throughput = product(path.throughput, bounce.weight);
    path.compression *= if transmitted { crossing.eta * crossing.eta } else { 1.0 };
    (path.pdf, path.lit_side) = (bounce.pdf, lit_side(&bsdf));
    if path.bounces >= SURE_BOUNCES {
        play_roulette(path);
    }
    path.bounces += 1;
}

/// Takes in what `path.ray` hit and sets the next ray. Returns whether the path has ended instead.
#[inline]
pub(super) fn advance_path(scene: &Packed, path: &mut Path, hit: &Hit) -> bool {
    let was_shadow = path.is_shadow;
    if hit.slot == NONE {
        if !was_shadow {
            gather_distant(scene, path);
            return true;
        }
        path.radiance += path.pending_light;
    } else if !path.ray.any_hit {
        let object = scene.object(hit.object);
        let material = scene.material(object.material);
        let surface = surface_at(scene, &path.ray, hit, object);
        let crossing = cross_boundary(scene, path.media, material.medium, surface.is_front);
        if !was_shadow {
            gather_emission(scene, path, hit, object, &surface, material);
        }
        if crossing.is_invisible {
            (path.ray, path.media) = (ray_past(&path.ray, hit), crossing.beyond);
            return false;
        }
        if !was_shadow {
            if path.bounces == scene.frame.max_bounces {
                return true;
            }
            scatter(scene, path, &surface, material, &crossing);
            if path.is_shadow {
                return false;
            }
        }
    }
    (path.is_shadow, path.ray, path.media) = (false, ray_from(&path.next), path.next.media);
    path.throughput == Vec3::ZERO
}
