//! Traces one photon, from a light over sharp lobes to the first broad one.
//!
//! Twin of `shaders/integrator/photon.wgsl`, which has the reasons and sources.

use glam::{BVec4A, UVec2, Vec3, Vec4};

use super::path::{next_media, next_ray};
use super::roulette::russian_roulette;
use super::shade_shadow::shade_shadow;
use super::shade_surface::passes_through;
use super::state::{PathState, ShadowState};
use crate::cpu::bsdf::layers::{Bsdf, bsdf_at};
use crate::cpu::bsdf::mixture::sample_bsdf;
use crate::cpu::caustics::share::is_bright;
use crate::cpu::caustics::target::{TargetPoint, find_target, point_on_target};
use crate::cpu::geometry::contact::{Contact, contact_interface, find_contact, ray_through};
use crate::cpu::geometry::ray::Ray;
use crate::cpu::geometry::spawn::{SpawnedRay, ray_from, spawn_ray};
use crate::cpu::geometry::surface::{Surface, contact_thickness, surface_at};
use crate::cpu::light::sample::{LightSample, LightSampleContext, shadow_ray};
use crate::cpu::light::selection::sample_light;
use crate::cpu::medium::stack::{Media, transmittance};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{sample_3d, start_sampler};
use crate::cpu::texture::mapping::{shading_point_of, tangent_at};
use crate::cpu::texture::material::{coverage, material_at, may_pass};
use crate::math::product;

/// Where the shader's has no power, there is `None`.
pub(crate) struct Landing {
    pub point: Vec3,
    pub photon: Photon,
    /// The index of its target, which only the host's planning needs.
    pub target: u32,
}

fn media_at_light(scene: &Packed, light: &LightSample) -> Media {
    if !scene.features.glass || light.is_distant {
        return 0;
    }
    let emitter = scene.emitter(light.emitter);
    let index = if emitter.object == NONE { emitter.source } else { scene.uniforms.lamp_count + emitter.object };
    bytemuck::cast(*scene.light_media(index))
}

fn aim_photon(scene: &Packed, path: &mut PathState, aim: &TargetPoint) -> Option<ShadowState> {
    let context = LightSampleContext { point: aim.on_shape.point, normal: aim.on_shape.normal, is_two_sided: true };
    let light = sample_light(scene, &context, sample_3d(path.rng, LIGHT_DIMENSION, 0));
    let cosine = light.direction.dot(context.normal).abs();
    if light.pdf <= 0.0 || cosine < LEAST_PHOTON_COSINE || !is_bright(scene, light.radiance, light.is_delta) {
        return None;
    }
    let lead = 2.0 * (aim.on_shape.error_bound + contact_thickness(scene, aim.object)) / cosine;
    let (origin, media) = (context.point + lead * light.direction, media_at_light(scene, &light));
    let spawned = SpawnedRay { origin, direction: light.direction, skip: NONE, media };
    (path.is_active, path.media) = (true, media);
    path.ray = Ray { direction: -light.direction, end: 2.0 * lead, ..ray_from(&spawned) };
    let contribution = light.radiance * (cosine * aim.area / light.pdf);
    Some(ShadowState { ray: shadow_ray(&spawned, &light), media, contribution, is_for_alpha: false })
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
    let boundary = contact_interface(scene, contact, path.media, material.medium, surface.is_front, true);
    let tangent = tangent_at(scene, &at, object, material);
    let bsdf = bsdf_at(scene, &surface, tangent, material, -ray.direction, &boundary, IMPORTANCE_TRANSPORT);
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
        focus_photon(scene, path, ray, &surface, bsdf, boundary.beyond);
        return None;
    }
    let power = product(path.radiance, path.throughput) / ((1.0 - sharp) * coverage(material)).max(1e-6);
    let cosine = (-ray.direction.dot(surface.normal)).max(LEAST_PHOTON_COSINE);
    let photon = Photon { power, key: 0, direction: -ray.direction * cosine, bounces: path.bounces };
    Some(Landing { point: surface.point, photon, target: NONE })
}

pub(crate) fn trace_photon(scene: &Packed, sample: u32, index: u32) -> Option<Landing> {
    let rng = start_sampler(UVec2::new(sample & 0xffff, sample >> 16), index, scene.uniforms.seed ^ PHOTON_SEED);
    let mut path = PathState { rng, throughput: Vec3::ONE, eta_scale: 1.0, guiding_scale: 1.0, ..PathState::default() };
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
        } else if contact.hit.primitive_index == NONE {
            break;
        } else {
            path.throughput *= transmittance(scene, path.media, contact.hit.distance - ray.start);
            landing = shade_photon(scene, &mut path, &ray, &contact, aim.object);
        }
    }
    landing.filter(|landing| landing.photon.power != Vec3::ZERO).map(|landing| Landing { target, ..landing })
}
