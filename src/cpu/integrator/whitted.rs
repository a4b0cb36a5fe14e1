//! The noise-free integrator.
//!
//! Twin of `shaders/integrator/whitted.wgsl`, which has the reasons and sources.

use std::f32::consts::PI;

use glam::{FloatExt, UVec2, Vec3, Vec4};

use super::camera::camera_ray;
use super::cutout::{is_towards_backdrop, seen_through, shadow_strength};
use crate::cpu::bsdf::layers::{Bsdf, bsdf_at, fresnel_correction};
use crate::cpu::bsdf::mixture::{evaluate_matte, is_transmitted, transparency};
use crate::cpu::bsdf::thin_film::glass_reflectance;
use crate::cpu::geometry::contact::{contact_interface, find_contact, ray_through};
use crate::cpu::geometry::ray::{Hit, Ray};
use crate::cpu::geometry::spawn::{SpawnedRay, ray_from, spawn_ray};
use crate::cpu::geometry::surface::{Surface, surface_at};
use crate::cpu::light::distant::evaluate_sky;
use crate::cpu::light::emission::{emission_of, through_coat};
use crate::cpu::light::emitters::sample_lamp;
use crate::cpu::light::sample::{LightEval, LightSample, shadow_ray};
use crate::cpu::medium::flight::ray_transmittance;
use crate::cpu::medium::stack::{Media, MediumInterface};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{Sampler, start_sampler};
use crate::cpu::texture::mapping::{shading_point_of, tangent_at};
use crate::cpu::texture::material::{coverage, is_hidden, material_at};
use crate::math::microfacet::schlick_weight;
use crate::math::{normalize, product, reflect, refract};

#[derive(Clone, Copy, Default)]
pub(crate) struct Branch {
    pub ray: Ray,
    pub media: Media,
    pub weight: Vec3,
    pub bounces: u32,
    pub is_see_through: bool,
}

struct Lighting {
    shaded: Vec3,
    unshaded: Vec3,
}

pub(crate) type Branches = [Branch; MOST_BRANCHES as usize];

fn whitted_light(scene: &Packed, index: u32, point: Vec3) -> LightSample {
    let uniforms = &scene.uniforms;
    if index < uniforms.sun_count {
        let sun = scene.sun(index);
        return LightSample::distant(sun.direction, LightEval { value: sun.irradiance, pdf: 1.0 }, true);
    }
    if index < uniforms.sun_count + uniforms.lamp_count {
        return sample_lamp(scene.lamp(index - uniforms.sun_count), point);
    }
    let emitter = scene.point_emitter(index - uniforms.sun_count - uniforms.lamp_count);
    let facing = emitter.flat_area.dot(normalize(point - emitter.position));
    let area = emitter.round_area + facing.max(-facing * emitter.back_share);
    let intensity = emitter.radiance * area;
    sample_lamp(&Lamp { position: emitter.position, intensity, cone_offset: 1.0, ..Lamp::default() }, point)
}

fn whitted_light_object(scene: &Packed, index: u32) -> u32 {
    let emitter = index.checked_sub(scene.uniforms.sun_count + scene.uniforms.lamp_count);
    emitter.map_or(NONE, |emitter| scene.point_emitter(emitter).object)
}

fn polished_bsdf(
    scene: &Packed,
    ray: &Ray,
    hit: &Hit,
    surface: &Surface,
    material: &Material,
    boundary: &MediumInterface,
) -> Bsdf {
    let polished = Material { roughness: 0.0, clearcoat_roughness: 0.0, anisotropy: 0.0, ..*material };
    let tangent = tangent_at(scene, &shading_point_of(hit, surface), scene.object(hit.object), &polished);
    bsdf_at(scene, surface, tangent, &polished, -ray.direction, boundary, RADIANCE_TRANSPORT)
}

fn light_through(scene: &Packed, spawned: &SpawnedRay, light: &LightSample, light_object: u32) -> Vec3 {
    let mut ray = shadow_ray(spawned, light);
    ray.any_hit &= light_object == NONE && !scene.features.clear_surfaces;
    let (mut media, mut share) = (spawned.media, Vec3::ONE);
    while share.cmpgt(Vec3::ZERO).any() {
        let contact = find_contact(scene, &ray, media);
        let hit = contact.hit;
        share *= ray_transmittance(scene, media, &ray, &hit, 0, Sampler::default());
        if hit.primitive_index == NONE || ray.any_hit {
            return share * f32::from(hit.primitive_index == NONE);
        }
        let (object, mut storage) = (scene.object(hit.object), None);
        let surface = surface_at(scene, &ray, &hit, object);
        let plain = scene.material(object.material);
        let material = material_at(scene, &shading_point_of(&hit, &surface), object, plain, EVERY_SLOT, &mut storage);
        let boundary = contact_interface(scene, &contact, media, material, surface.is_front, true);
        if hit.object != light_object {
            share *= transparency(material, &polished_bsdf(scene, &ray, &hit, &surface, material, &boundary));
        }
        (ray, media) = (ray_through(&ray, &contact), boundary.beyond);
    }
    share
}

fn mirror_share(bsdf: &Bsdf, cosine: f32) -> Vec3 {
    let share = bsdf.f0.lerp(bsdf.f90, schlick_weight(cosine))
        + fresnel_correction(bsdf, cosine)
        + bsdf.coat * COAT_F0.lerp(1.0, schlick_weight(cosine));
    if bsdf.glass > 0.0 { share + bsdf.glass * glass_reflectance(bsdf.thin_film, cosine, bsdf.eta) } else { share }
}

fn blinn_phong(bsdf: &Bsdf, roughness: f32, incoming: Vec3) -> Vec3 {
    let half = normalize(bsdf.outgoing + incoming);
    let alpha = (roughness * roughness).max(LEAST_HIGHLIGHT_ALPHA);
    let exponent = 2.0 / (alpha * alpha) - 2.0;
    let highlight = (exponent + 8.0) / (8.0 * PI) * half.z.max(1e-6).powf(exponent);
    evaluate_matte(bsdf, incoming).value + mirror_share(bsdf, incoming.dot(half)) * highlight * incoming.z.max(0.0)
}

fn direct_light(
    scene: &Packed,
    surface: &Surface,
    object: u32,
    bsdf: &Bsdf,
    roughness: f32,
    media: Media,
    beyond: Media,
) -> Lighting {
    let uniforms = &scene.uniforms;
    let ambient = product(bsdf.diffuse + bsdf.translucent, uniforms.ambient);
    let mut lighting = Lighting { shaded: ambient, unshaded: ambient };
    for index in 0..uniforms.sun_count + uniforms.lamp_count + uniforms.point_emitter_count {
        let (light, light_object) = (whitted_light(scene, index, surface.point), whitted_light_object(scene, index));
        let lit = product(blinn_phong(bsdf, roughness, bsdf.basis.transpose_mul_vec3(light.direction)), light.radiance);
        if light_object != object && lit.cmpgt(Vec3::ZERO).any() {
            let transmitted = is_transmitted(bsdf, light.direction);
            let spawned = spawn_ray(surface, light.direction, transmitted, if transmitted { beyond } else { media });
            lighting.shaded += lit * light_through(scene, &spawned, &light, light_object);
            lighting.unshaded += lit;
        }
    }
    lighting
}

pub(crate) fn keep_branch(branches: &mut Branches, branch: Branch) {
    let weight = |index: usize| branches[index].weight.max_element();
    let lightest = (1..branches.len()).fold(0, |best, index| if weight(index) < weight(best) { index } else { best });
    if branch.weight.max_element() > weight(lightest).max(LEAST_WEIGHT) {
        branches[lightest] = branch;
    }
}

pub(crate) fn take_heaviest(branches: &mut Branches) -> Branch {
    let weight = |index: usize| branches[index].weight.max_element();
    let heaviest = (1..branches.len()).fold(0, |best, index| if weight(index) > weight(best) { index } else { best });
    std::mem::take(&mut branches[heaviest])
}

fn split(branches: &mut Branches, branch: &Branch, surface: &Surface, bsdf: &Bsdf, boundary: &MediumInterface) {
    let mut keep = |spawned: SpawnedRay, weight: Vec3, is_in_glass: bool| {
        let (bounces, is_see_through) = (branch.bounces + 1, branch.is_see_through && is_in_glass);
        keep_branch(
            branches,
            Branch { ray: ray_from(&spawned), media: spawned.media, weight, bounces, is_see_through },
        );
    };
    let normal = bsdf.basis.z_axis;
    let reflected = spawn_ray(surface, reflect(branch.ray.direction, normal).normalize(), false, branch.media);
    keep(reflected, product(branch.weight, mirror_share(bsdf, bsdf.outgoing.z)), bsdf.glass > 0.0 && !surface.is_front);
    if bsdf.glass > 0.0 {
        let direction = normalize(refract(branch.ray.direction, normal, 1.0 / bsdf.eta));
        let share =
            bsdf.transmitted * (1.0 - glass_reflectance(bsdf.thin_film, bsdf.outgoing.z, bsdf.eta)) / bsdf.eta_scale;
        keep(
            spawn_ray(surface, direction, true, boundary.beyond),
            branch.weight * share * direction.length_squared(),
            true,
        );
    }
}

pub(crate) fn follow_branch(scene: &Packed, branches: &mut Branches, mut branch: Branch) -> Vec4 {
    let contact = find_contact(scene, &branch.ray, branch.media);
    let hit = contact.hit;
    branch.weight *= ray_transmittance(scene, branch.media, &branch.ray, &hit, 0, Sampler::default());
    let (is_direct_view, seen) = (branch.bounces == 0, seen_through(scene, branch.weight));
    if hit.primitive_index == NONE {
        let sky = product(branch.weight, evaluate_sky(scene, branch.ray.direction, is_direct_view).value).extend(0.0);
        let is_clear = branch.is_see_through && (is_direct_view || is_towards_backdrop(scene, branch.ray.direction));
        return if is_clear { seen.with_w(-seen.w) } else { sky };
    }
    let (object, mut storage) = (scene.object(hit.object), None);
    let surface = surface_at(scene, &branch.ray, &hit, object);
    let plain = scene.material(object.material);
    let material = material_at(scene, &shading_point_of(&hit, &surface), object, plain, EVERY_SLOT, &mut storage);
    let boundary = contact_interface(scene, &contact, branch.media, material, surface.is_front, false);
    let bsdf = polished_bsdf(scene, &branch.ray, &hit, &surface, material, &boundary);
    let is_unseen = is_direct_view && is_hidden(material, surface.is_front);
    let weight = branch.weight * if is_unseen { Vec3::ONE } else { transparency(material, &bsdf) };
    keep_branch(branches, Branch { ray: ray_through(&branch.ray, &contact), media: boundary.beyond, weight, ..branch });
    if is_unseen {
        return Vec4::ZERO;
    }
    let emitted = product(branch.weight, emission_of(material, surface.is_front))
        * through_coat(scene, &branch.ray, &hit, object, material);
    let catches = scene.features.shadow_catchers && branch.is_see_through && material.flags & CATCHES_SHADOWS != 0;
    if branch.bounces == scene.uniforms.max_bounces && !catches {
        return emitted.extend(0.0);
    }
    let lighting = direct_light(scene, &surface, hit.object, &bsdf, material.roughness, branch.media, boundary.beyond);
    if catches {
        let whole = lighting.unshaded.element_sum();
        let blocked = if whole > 0.0 { 1.0 - lighting.shaded.element_sum() / whole } else { 0.0 };
        return seen.with_w(seen.w * (blocked * shadow_strength(scene, hit.object, surface.point) - 1.0));
    }
    branch.weight *= coverage(material);
    if material.kind != DIFFUSE {
        split(branches, &branch, &surface, &bsdf, &boundary);
    }
    (emitted + product(branch.weight, lighting.shaded)).extend(0.0)
}

pub(crate) fn first_branch(scene: &Packed, pixel: UVec2, index: u32) -> Branch {
    let spawned = camera_ray(scene, pixel, start_sampler(pixel, index, scene.uniforms.seed));
    let (ray, is_see_through) = (ray_from(&spawned), scene.features.transparent);
    Branch { ray, media: spawned.media, weight: Vec3::ONE, bounces: 0, is_see_through }
}

pub(crate) fn whitted_radiance(scene: &Packed, pixel: UVec2, index: u32) -> Vec4 {
    let (mut branches, mut branch) = (Branches::default(), first_branch(scene, pixel, index));
    let mut color = Vec4::W;
    for _ in 0..MOST_RAYS {
        color += follow_branch(scene, &mut branches, branch);
        branch = take_heaviest(&mut branches);
        if branch.weight == Vec3::ZERO {
            break;
        }
    }
    color
}
