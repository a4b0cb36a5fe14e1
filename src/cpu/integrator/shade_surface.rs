//! The stage for a path whose ray has hit a surface.
//!
//! Twin of `shaders/integrator/shade_surface.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::catcher::resample_light;
use super::cutout::{is_towards_backdrop, seen_through, shadow_strength};
use super::roulette::{guided_roulette, russian_roulette};
use super::state::{
    PathState, Scattering, ShadowState, add_light, importance_scale, is_walking, last_context, start_shadow,
};
use crate::cpu::bsdf::layers::{Bsdf, bsdf_at};
use crate::cpu::bsdf::mixture::{
    evaluate_bsdf, is_translucent, is_transmitted, near_probability, non_delta_lobes, pass_probability, transparency,
};
use crate::cpu::caustics::map::gather_photons;
use crate::cpu::caustics::share::{has_photons, is_bright, share_after_bounce, without_caustic};
use crate::cpu::film::aov::{record_aov_geometry, record_aov_material};
use crate::cpu::geometry::contact::{Contact, contact_interface, ray_through};
use crate::cpu::geometry::ray::{Hit, Ray};
use crate::cpu::geometry::spawn::{ray_from, spawn_ray};
use crate::cpu::geometry::surface::{Surface, surface_at};
use crate::cpu::guiding::bounce::{LocalGuide, guide_at, guided_pdf, sample_guided};
use crate::cpu::light::emission::{emission_of, through_coat};
use crate::cpu::light::sample::{LightSampleContext, shadow_ray};
use crate::cpu::light::selection::{light_pdf, sample_light};
use crate::cpu::medium::dispersion::{color_of_wavelength, index_change};
use crate::cpu::medium::stack::{Media, MediumInterface};
use crate::cpu::medium::subsurface::{entrance_material, exit_material, has_subsurface, start_walk};
use crate::cpu::prelude::*;
use crate::cpu::sampling::mis::mis_weight;
use crate::cpu::sampling::sampler::{sample_3d, sample_for_primitive};
use crate::cpu::texture::mapping::{shading_point_of, tangent_at};
use crate::cpu::texture::material::{coverage, is_hidden, material_at, may_pass};
use crate::math::product;

#[inline]
fn add_emission(
    scene: &Packed,
    path: &mut PathState,
    ray: &Ray,
    hit: &Hit,
    object: &Object,
    surface: &Surface,
    material: &Material,
) {
    let emission = emission_of(material, surface.is_front);
    if emission == Vec3::ZERO {
        return;
    }
    let (last, focused) = (path.last, path.caustic_share.focused);
    let mut radiance = emission * through_coat(scene, ray, hit, object, material);
    if !last.is_delta || (is_bright(scene, radiance, false) && focused != Vec3::ZERO) {
        let context =
            LightSampleContext { is_two_sided: last.is_two_sided || last.is_delta, ..last_context(&last, ray) };
        let pdf = light_pdf(scene, &context, hit, object, surface);
        if pdf > 0.0 {
            radiance = without_caustic(scene, radiance, focused);
        }
        radiance *= mis_weight(last.pdf, last.is_delta, pdf);
    }
    add_light(scene, path, product(path.throughput, radiance));
}

fn add_caustic(scene: &Packed, path: &mut PathState, surface: &Surface, bsdf: &Bsdf) {
    let is_matte = bsdf.diffuse + bsdf.sheen + bsdf.translucent != Vec3::ZERO;
    let is_broad = is_matte || bsdf.alpha.y.max(bsdf.coat_alpha) >= SHARP_ALPHA;
    let is_first = path.caustic_share.received == Vec3::ZERO;
    let brightness = path.throughput.element_sum() * importance_scale(path) / 3.0;
    let probability = if is_first { 1.0 } else { brightness.min(1.0) };
    if is_broad && (is_first || sample_for_primitive(path.rng, !path.bounces, 0) < probability) {
        let (sample, bounces_left) =
            (path.rng.reversed_index.reverse_bits(), scene.uniforms.max_bounces - path.bounces - 1);
        let reflected = gather_photons(scene, sample, surface.point, bsdf, bounces_left, !is_first);
        let before = path.radiance;
        add_light(scene, path, product(path.throughput, reflected) / probability);
        path.caustic += path.radiance - before;
    }
}

#[inline(always)]
fn sample_direct_light(
    scene: &Packed,
    path: &PathState,
    context: &LightSampleContext,
    surface: &Surface,
    bsdf: &Bsdf,
    guide: &Option<LocalGuide>,
    beyond: Media,
) -> Option<ShadowState> {
    let light = sample_light(scene, context, sample_3d(path.rng, LIGHT_DIMENSION, path.bounces));
    if light.pdf <= 0.0 {
        return None;
    }
    let evaluated = evaluate_bsdf(bsdf, light.direction);
    let weight = mis_weight(light.pdf, light.is_delta, guided_pdf(guide, bsdf, light.direction, evaluated.pdf));
    let mut value = evaluated.value;
    if is_bright(scene, light.radiance, light.is_delta) {
        value -= product(path.caustic_share.received, evaluated.sharp);
    }
    let contribution = product(path.throughput, value) * light.radiance * (weight / light.pdf);
    if contribution == Vec3::ZERO {
        return None;
    }
    let transmitted = is_transmitted(bsdf, light.direction);
    if path.is_see_through
        && transmitted
        && !is_translucent(bsdf)
        && light.is_distant
        && is_towards_backdrop(scene, light.direction)
    {
        return None;
    }
    let spawned = spawn_ray(surface, light.direction, transmitted, if transmitted { beyond } else { path.media });
    Some(start_shadow(shadow_ray(&spawned, &light), spawned.media, contribution))
}

#[inline(always)]
fn scatter(
    scene: &Packed,
    path: &mut PathState,
    surface: &Surface,
    bsdf: &Bsdf,
    boundary: &MediumInterface,
) -> Option<ShadowState> {
    let (lobes, features) = (non_delta_lobes(bsdf), &scene.features);
    let (normal, is_two_sided) = (bsdf.basis.z_axis, lobes & TRANSMISSION != 0);
    let (guide, mut shadow) = (guide_at(scene, bsdf, surface.point), None);
    if (features.light_tree || features.sky_image || features.suns) && lobes != 0 {
        let context = LightSampleContext { point: surface.point, normal, is_two_sided };
        shadow = sample_direct_light(scene, path, &context, surface, bsdf, &guide, boundary.beyond);
    }

    let (random, before) = (sample_3d(path.rng, BSDF_DIMENSION, path.bounces), path.throughput);
    let sampled = sample_guided(&guide, bsdf, random);
    let transmitted = sampled.lobe & TRANSMISSION != 0;
    if transmitted {
        path.media = boundary.beyond;
        path.eta_scale *= bsdf.eta_scale;
    }
    let is_delta = sampled.lobe & DELTA != 0;
    path.is_spread |= !is_delta;
    path.is_see_through &=
        (transmitted && sampled.lobe != DIFFUSE_TRANSMISSION) || (bsdf.glass > 0.0 && !surface.is_front);
    path.ray = ray_from(&spawn_ray(surface, sampled.direction, transmitted, path.media));
    path.throughput = product(path.throughput, sampled.weight);
    path.last =
        Scattering { normal, is_two_sided, pdf: sampled.pdf, is_delta, is_guided: guide.is_some() && !is_delta };
    if has_photons(scene) {
        path.caustic_share = share_after_bounce(path.caustic_share, sampled.sharp_share);
    }
    match guide.filter(|_| random.z < near_probability(bsdf)) {
        Some(guide) => {
            let reflected = product(before, bsdf.diffuse + bsdf.sheen) / near_probability(bsdf);
            guided_roulette(path, reflected, guide.cell.radiance);
        }
        None => russian_roulette(path),
    }
    (path.bounces, path.steps) = (path.bounces + 1, 0);
    path.is_active = path.throughput != Vec3::ZERO;
    shadow
}

fn catch_shadow(scene: &Packed, path: &mut PathState, object: u32, surface: &Surface) -> Option<ShadowState> {
    let seen = seen_through(scene, path.throughput * path.eta_scale);
    (path.is_active, path.radiance, path.alpha) = (false, path.radiance + seen.truncate(), 1.0 - seen.w);
    let depth = seen.w * shadow_strength(scene, object, surface.point);
    if depth <= 0.0 {
        return None;
    }
    let context = LightSampleContext { point: surface.point, normal: surface.shading_normal, is_two_sided: false };
    let light = resample_light(scene, &context, path.rng, path.bounces);
    let is_lit = light.pdf > 0.0;
    path.alpha += if is_lit { depth } else { 0.0 };
    let ray = shadow_ray(&spawn_ray(surface, light.direction, false, path.media), &light);
    is_lit.then_some(ShadowState { is_for_alpha: true, ..start_shadow(ray, path.media, Vec3::splat(depth)) })
}

pub(crate) fn passes_through(path: &mut PathState, surface: &Surface, material: &Material, bsdf: &Bsdf) -> bool {
    let (transparent, covered) = (transparency(material, bsdf), coverage(material));
    let probability = pass_probability(material, bsdf);
    let occasion = 2 * path.bounces + u32::from(surface.is_front);
    let passes = probability > 0.0 && sample_for_primitive(path.rng, occasion, surface.id) < probability;
    path.throughput *= if passes { transparent / probability } else { Vec3::splat(covered) / (1.0 - probability) };
    passes
}

pub(crate) fn has_crossed(ray: &Ray, surface: &Surface) -> bool {
    (ray.origin - surface.point).dot(surface.normal) < 0.0
}

pub(crate) fn disperse(
    scene: &Packed,
    path: &PathState,
    bsdf: &mut Bsdf,
    boundary: &MediumInterface,
    medium: u32,
    is_front: bool,
) -> bool {
    let change = index_change(scene, path.media, boundary, medium, is_front, path.wavelength);
    if change == 1.0 || bsdf.glass == 0.0 {
        return false;
    }
    bsdf.eta *= change;
    if !path.is_dispersed {
        bsdf.transmitted *= color_of_wavelength(path.wavelength);
    }
    true
}

fn ends_walk(path: &mut PathState, surface: &Surface) -> bool {
    path.walk.depth = if surface.is_front { path.walk.depth + 1 } else { path.walk.depth - 1 };
    path.bounces -= u32::from(!is_walking(path));
    !is_walking(path)
}

#[inline(always)]
pub(crate) fn shade_surface(scene: &Packed, path: &mut PathState, ray: &Ray, contact: &Contact) -> Option<ShadowState> {
    let hit = &contact.hit;
    let object = scene.object(hit.object);
    let material = scene.material(object.material);
    let surface = surface_at(scene, ray, hit, object);
    let is_direct_view = path.bounces == 0;
    if is_direct_view && is_hidden(material, surface.is_front) {
        path.ray = ray_through(ray, contact);
        return None;
    }
    if scene.features.shadow_catchers && path.is_see_through && material.flags & CATCHES_SHADOWS != 0 {
        record_aov_geometry(scene, &mut path.aov, hit, surface.point, surface.shading_normal);
        return catch_shadow(scene, path, hit.object, &surface);
    }

    let (at, mut storage) = (shading_point_of(hit, &surface), None);
    let mut material = material_at(scene, &at, object, material, EVERY_SLOT, &mut storage);
    let for_walk;
    if has_subsurface(material) {
        for_walk = if !is_walking(path) {
            entrance_material(material, surface.is_front)
        } else if ends_walk(path, &surface) {
            exit_material(material)
        } else {
            path.ray = ray_through(ray, contact);
            return None;
        };
        material = &for_walk;
    }
    add_emission(scene, path, ray, hit, object, &surface, material);
    let boundary = contact_interface(scene, contact, path.media, material, surface.is_front, path.is_spread);
    let tangent = tangent_at(scene, &at, object, material);
    let mut bsdf = bsdf_at(scene, &surface, tangent, material, -ray.direction, &boundary, RADIANCE_TRANSPORT);
    if may_pass(material) && passes_through(path, &surface, material, &bsdf) {
        (path.ray, path.media) = (ray_through(ray, contact), boundary.beyond);
        return None;
    }
    if scene.features.passes {
        record_aov_geometry(scene, &mut path.aov, hit, surface.point, bsdf.basis.z_axis);
        let weight = path.throughput * path.eta_scale;
        record_aov_material(&mut path.aov, weight, material, &bsdf, emission_of(material, surface.is_front));
    }
    if path.bounces == scene.uniforms.max_bounces {
        path.is_active = false;
        return None;
    }
    if has_photons(scene) {
        add_caustic(scene, path, &surface, &bsdf);
    }
    let disperses =
        scene.features.dispersion && disperse(scene, path, &mut bsdf, &boundary, material.medium, surface.is_front);
    let mut shadow = scatter(scene, path, &surface, &bsdf, &boundary);
    path.is_dispersed |= disperses && has_crossed(&path.ray, &surface);
    if has_subsurface(material) {
        shadow.take_if(|shadow| has_crossed(&shadow.ray, &surface));
        if has_crossed(&path.ray, &surface) {
            (path.walk, path.last.is_delta) = (start_walk(material, &surface), true);
        }
    }
    shadow
}
