//! Traces one photon, from a light over sharp lobes to the first broad one, or to where a medium scatters it.
//!
//! Twin of `shaders/integrator/photon.wgsl`, which has the reasons and sources.

use glam::{BVec4A, UVec2, Vec3, Vec4};

use super::path::{next_media, next_ray};
use super::roulette::russian_roulette;
use super::shade_shadow::shade_shadow;
use super::shade_surface::{disperse, has_crossed, passes_through};
use super::state::{PathState, ShadowState, start_shadow};
use crate::cpu::bsdf::layers::{Bsdf, bsdf_at};
use crate::cpu::bsdf::mixture::sample_bsdf;
use crate::cpu::caustics::map::cell_shrinking;
use crate::cpu::caustics::share::is_bright;
use crate::cpu::caustics::target::{TargetPoint, find_target, point_on_target};
use crate::cpu::geometry::contact::{Contact, contact_interface, find_contact, ray_through};
use crate::cpu::geometry::ray::{Hit, Ray, ray_past};
use crate::cpu::geometry::spawn::{SpawnedRay, ray_from, spawn_ray};
use crate::cpu::geometry::surface::{Surface, contact_thickness, surface_at};
use crate::cpu::geometry::trace::trace;
use crate::cpu::light::sample::{LightSample, LightSampleContext, shadow_ray};
use crate::cpu::light::selection::sample_light;
use crate::cpu::medium::contents::contents_of;
use crate::cpu::medium::dispersion::sample_wavelength;
use crate::cpu::medium::flight::{sample_flight, segment_of};
use crate::cpu::medium::stack::{
    Media, exchange_at, holds_medium, refilled, transmittance, with_medium, without_latest, without_medium,
};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{branch_sampler, sample_3d, start_sampler};
use crate::cpu::texture::mapping::{shading_point_of, tangent_at};
use crate::cpu::texture::material::{coverage, material_at, may_pass};
use crate::math::product;

/// Where the shader's has no power, there is `None`.
pub(crate) struct Landing {
    pub point: Vec3,
    pub photon: Photon,
    pub widest_cell: f32,
    /// The index of its target, which only the host's planning needs.
    pub target: u32,
}

fn media_at_light(scene: &Packed, light: &LightSample) -> Media {
    if !(scene.features.glass || scene.features.media) || light.is_distant {
        return 0;
    }
    let emitter = scene.emitter(light.emitter);
    let index = if emitter.object == NONE { emitter.source } else { scene.uniforms.lamp_count + emitter.object };
    bytemuck::cast(*scene.light_media(index))
}

fn media_at_target(scene: &Packed, to_light: &Ray, at_light: Media) -> Media {
    let (mut ray, mut entered, mut media) = (Ray { any_hit: false, ..*to_light }, 0, at_light);
    loop {
        let hit = trace(scene, &ray);
        let object = (hit.primitive_index != NONE).then(|| scene.object(hit.object));
        let Some(object) = object.filter(|object| may_pass(scene.material(object.material))) else { break };
        let (fillings, is_front) =
            (scene.material(object.material).fillings, surface_at(scene, &ray, &hit, object).is_front);
        let (left, _) = exchange_at(fillings, is_front);
        if left != 0 && !holds_medium(entered, left) {
            media = with_medium(media, left);
        }
        (entered, ray) = (refilled(entered, fillings, is_front), ray_past(&ray, &hit));
    }
    while entered != 0 {
        (media, entered) = (without_medium(media, entered as u32 & 0xffff), without_latest(entered));
    }
    media
}

fn aim_photon(scene: &Packed, path: &mut PathState, aim: &TargetPoint) -> Option<ShadowState> {
    let context = LightSampleContext { point: aim.on_shape.point, normal: aim.on_shape.normal, is_two_sided: true };
    let light = sample_light(scene, &context, sample_3d(path.rng, LIGHT_DIMENSION, 0));
    let cosine = light.direction.dot(context.normal).abs();
    if light.pdf <= 0.0 || cosine < LEAST_PHOTON_COSINE || !is_bright(scene, light.radiance, light.is_delta) {
        return None;
    }
    let lead = 2.0 * (aim.on_shape.error_bound + contact_thickness(scene, aim.object)) / cosine;
    let (origin, mut media) = (context.point + lead * light.direction, media_at_light(scene, &light));
    let mut spawned = SpawnedRay { origin, direction: light.direction, skip: NONE, media };
    if scene.features.media {
        media = media_at_target(scene, &shadow_ray(&spawned, &light), media);
        spawned.media = media;
    }
    (path.is_active, path.media) = (true, media);
    path.ray = Ray { direction: -light.direction, end: 2.0 * lead, ..ray_from(&spawned) };
    let contribution = light.radiance * (cosine * aim.area / light.pdf);
    Some(start_shadow(shadow_ray(&spawned, &light), media, contribution))
}

fn sharp_probabilities(bsdf: &Bsdf) -> Vec4 {
    let is_sharp = bsdf.alpha.y < SHARP_ALPHA;
    Vec4::select(BVec4A::new(false, is_sharp, is_sharp, bsdf.coat_alpha < SHARP_ALPHA), bsdf.probabilities, Vec4::ZERO)
}

fn focus_photon(scene: &Packed, path: &mut PathState, ray: &Ray, surface: &Surface, mut bsdf: Bsdf, beyond: Media) {
    bsdf.probabilities = sharp_probabilities(&bsdf);
    bsdf.probabilities /= bsdf.probabilities.element_sum().max(f32::MIN_POSITIVE);
    let sampled = sample_bsdf(&bsdf, sample_3d(path.rng, BSDF_DIMENSION, path.bounces));
    let transmitted = sampled.lobe & TRANSMISSION != 0;
    let shaded = (ray.direction.dot(bsdf.basis.z_axis) * sampled.direction.dot(surface.normal)).abs();
    let plain = (ray.direction.dot(surface.normal) * sampled.direction.dot(bsdf.basis.z_axis)).abs();
    let correction = (shaded / plain.max(f32::MIN_POSITIVE)).min(MOST_NORMAL_CORRECTION);
    if transmitted {
        path.media = beyond;
    }
    path.ray = ray_from(&spawn_ray(surface, sampled.direction, transmitted, path.media));
    path.throughput *= sampled.weight * sampled.sharp_share * correction;
    russian_roulette(path);
    path.bounces += 1;
    path.is_active = path.throughput != Vec3::ZERO && path.bounces < scene.uniforms.max_bounces;
}

fn shade_photon(scene: &Packed, path: &mut PathState, ray: &Ray, contact: &Contact, aimed_at: u32) -> Option<Landing> {
    let hit = &contact.hit;
    let object = scene.object(hit.object);
    let surface = surface_at(scene, ray, hit, object);
    let (at, mut storage) = (shading_point_of(hit, &surface), None);
    let material = material_at(scene, &at, object, scene.material(object.material), EVERY_SLOT, &mut storage);
    let boundary = contact_interface(scene, contact, path.media, material, surface.is_front, true);
    let tangent = tangent_at(scene, &at, object, material);
    let mut bsdf = bsdf_at(scene, &surface, tangent, material, -ray.direction, &boundary, IMPORTANCE_TRANSPORT);
    let is_first = path.bounces == 0;
    if is_first && hit.object == aimed_at {
        path.throughput *= coverage(material);
    } else if may_pass(material) && passes_through(path, &surface, material, &bsdf) {
        (path.ray, path.media) = (ray_through(ray, contact), boundary.beyond);
        return None;
    }
    path.is_active = false;
    let sharp = sharp_probabilities(&bsdf).element_sum();
    if is_first && (hit.object != aimed_at || sharp == 0.0) {
        return None;
    }
    if is_first || sample_3d(path.rng, ROULETTE_DIMENSION, path.bounces).y < sharp {
        path.throughput /= if is_first { 1.0 } else { sharp };
        let disperses = disperse(scene, path, &mut bsdf, &boundary, material.medium, surface.is_front);
        focus_photon(scene, path, ray, &surface, bsdf, boundary.beyond);
        path.is_dispersed |= disperses && has_crossed(&path.ray, &surface);
        return None;
    }
    let power = product(path.radiance, path.throughput) / ((1.0 - sharp) * coverage(material)).max(1e-6);
    let cosine = (-ray.direction.dot(surface.normal)).max(LEAST_PHOTON_COSINE);
    let photon = Photon { power, key: 0, direction: -ray.direction * cosine, bounces: path.bounces };
    Some(Landing { point: surface.point, photon, widest_cell: 0.0, target: NONE })
}

fn fly_photon(scene: &Packed, path: &mut PathState, ray: &Ray, hit: &Hit) -> Option<Landing> {
    let (contents, rng) = (contents_of(scene, path.media, 0), branch_sampler(path.rng, MEDIUM_BRANCH));
    path.rng = branch_sampler(path.rng, ONWARD_BRANCH);
    let flight = sample_flight(scene, &contents, &segment_of(ray, hit), path.throughput, rng, LEAST_PHOTON_DEPTH);
    path.throughput *= flight.weight;
    path.is_active = !flight.scatters;
    let power = product(path.radiance, path.throughput) * flight.coefficients.scattering;
    let point = ray.origin + (ray.start + flight.distance) * ray.direction;
    let photon = Photon { power, key: 0, direction: -ray.direction, bounces: path.bounces };
    flight.scatters.then_some(Landing { point, photon, widest_cell: contents.widest_cell, target: NONE })
}

pub(crate) fn trace_photon(scene: &Packed, sample: u32, index: u32) -> Option<Landing> {
    let rng = start_sampler(UVec2::new(sample & 0xffff, sample >> 16), index, scene.uniforms.seed ^ PHOTON_SEED);
    let mut path = PathState { rng, throughput: Vec3::ONE, eta_scale: 1.0, guiding_scale: 1.0, ..PathState::default() };
    if scene.features.dispersion {
        path.wavelength = sample_wavelength(rng);
    }
    let count = scene.uniforms.photon_count as f32;
    let target = find_target(scene, (index as f32 + sample_3d(rng, LENS_DIMENSION, 0).x) / count);
    let chosen = scene.photon_target(target);
    let mut aim = point_on_target(scene, chosen, sample_3d(rng, PIXEL_DIMENSION, 0));
    aim.area /= chosen.probability * count;
    let (mut shadow, mut landing) = (aim_photon(scene, &mut path, &aim), None);
    while path.is_active {
        let ray = next_ray(&path, &shadow);
        let contact = find_contact(scene, &ray, next_media(&path, &shadow));
        if let Some(before) = shadow {
            shadow = shade_shadow(scene, &mut path, before, &ray, &contact);
            path.is_active = shadow.is_some() || path.radiance != Vec3::ZERO;
            continue;
        }
        if scene.features.media && path.media != 0 && path.bounces > 0 {
            landing = fly_photon(scene, &mut path, &ray, &contact.hit);
        } else {
            path.throughput *= transmittance(scene, path.media, contact.hit.distance - ray.start);
        }
        if !path.is_active || contact.hit.primitive_index == NONE {
            break;
        }
        landing = shade_photon(scene, &mut path, &ray, &contact, aim.object);
    }
    let landing = landing.filter(|landing| landing.photon.power != Vec3::ZERO)?;
    Some(Landing { target, widest_cell: landing.widest_cell * cell_shrinking(sample), ..landing })
}
