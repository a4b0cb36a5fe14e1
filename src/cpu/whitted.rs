//! The noise-free integrator: direct light by Lambert and Blinn-Phong, and a tree of mirror and refracted rays,
//! followed heaviest first. After Whitted, "An Improved Illumination Model for Shaded Display" (1980).

use std::f32::consts::PI;

use glam::{UVec2, Vec3};

use super::bsdf::{Bsdf, bsdf_at};
use super::camera::camera_ray;
use super::emitters::sample_lamp;
use super::lights::shadow_ray;
use super::lobes::Response;
use super::media::{Crossing, Media, cross_boundary};
use super::sampler::start_sampler;
use super::sky::{LightSample, evaluate_sky};
use super::surface::{Departure, Surface, depart, ray_from, ray_past, surface_at};
use super::trace::{Ray, trace};
use crate::math::microfacet::{fresnel_dielectric, schlick_weight};
use crate::math::{normalize, product, reflect, refract};
use crate::pack::Packed;
use crate::pack::records::{Lamp, Material, NONE};

/// Shadow rays are not counted.
const MOST_RAYS: u32 = 64;
const MOST_BRANCHES: usize = 12;
const LEAST_WEIGHT: f32 = 1e-3;
/// So that a smooth surface still shows where the lights are.
const LEAST_HIGHLIGHT_ALPHA: f32 = 0.04;

#[derive(Clone, Copy, Default)]
struct Branch {
    ray: Ray,
    media: Media,
    /// Zero in a free place.
    weight: Vec3,
    bounces: u32,
}

type Branches = [Branch; MOST_BRANCHES];

/// The lights are numbered through: suns, lamps, then emitting objects.
fn whitted_light(scene: &Packed, index: u32, point: Vec3) -> LightSample {
    let frame = &scene.frame;
    if index < frame.sun_count {
        let sun = scene.sun(index);
        return LightSample::distant(sun.direction, Response { value: sun.irradiance, pdf: 1.0 }, true);
    }
    if index < frame.sun_count + frame.lamp_count {
        return sample_lamp(scene.lamp(index - frame.sun_count), point);
    }
    let emitter = scene.point_emitter(index - frame.sun_count - frame.lamp_count);
    let area = emitter.round_area + emitter.flat_area.dot(normalize(point - emitter.position)).max(0.0);
    let intensity = emitter.radiance * area;
    sample_lamp(&Lamp { position: emitter.position, intensity, cone_offset: 1.0, ..Lamp::default() }, point)
}

fn whitted_light_object(scene: &Packed, index: u32) -> u32 {
    let emitter = index.checked_sub(scene.frame.sun_count + scene.frame.lamp_count);
    emitter.map_or(NONE, |emitter| scene.point_emitter(emitter).object)
}

/// An emitting object does not shade its own centre.
fn occluded(scene: &Packed, departure: &Departure, light: &LightSample, light_object: u32) -> bool {
    let mut ray = shadow_ray(scene, departure, light);
    ray.any_hit &= light_object == NONE;
    let mut media = departure.media;
    loop {
        let hit = trace(scene, &ray);
        if hit.slot == NONE || ray.any_hit {
            return hit.slot != NONE;
        }
        let object = scene.object(hit.object);
        let is_front = surface_at(scene, &ray, &hit, object).is_front;
        let crossing = cross_boundary(scene, media, scene.material(object.material).medium, is_front);
        if !(crossing.is_invisible || hit.object == light_object) {
            return true;
        }
        (ray, media) = (ray_past(&ray, &hit), crossing.beyond);
    }
}

fn mirror_share(bsdf: &Bsdf, cosine: f32) -> Vec3 {
    let share = bsdf.head_on.lerp(bsdf.grazing, schlick_weight(cosine));
    if bsdf.glass > 0.0 { share + bsdf.glass * fresnel_dielectric(cosine, bsdf.eta) } else { share }
}

/// The exponent is the one whose lobe is as wide as GGX's (Walter et al., 2007).
fn blinn_phong(bsdf: &Bsdf, roughness: f32, incoming: Vec3) -> Vec3 {
    let half = normalize(bsdf.outgoing + incoming);
    let alpha = (roughness * roughness).max(LEAST_HIGHLIGHT_ALPHA);
    let exponent = 2.0 / (alpha * alpha) - 2.0;
    let highlight = (exponent + 8.0) / (8.0 * PI) * half.z.max(1e-6).powf(exponent);
    (bsdf.diffuse / PI + mirror_share(bsdf, incoming.dot(half)) * highlight) * incoming.z.max(0.0)
}

fn direct_light(scene: &Packed, surface: &Surface, object: u32, bsdf: &Bsdf, roughness: f32, media: Media) -> Vec3 {
    let frame = &scene.frame;
    let mut radiance = product(bsdf.diffuse, frame.ambient);
    for index in 0..frame.sun_count + frame.lamp_count + frame.point_emitter_count {
        let (light, light_object) = (whitted_light(scene, index, surface.point), whitted_light_object(scene, index));
        let lit = product(blinn_phong(bsdf, roughness, bsdf.basis.transpose_mul_vec3(light.direction)), light.radiance);
        if light_object != object
            && lit.cmpgt(Vec3::ZERO).any()
            && !occluded(scene, &depart(surface, light.direction, false, media), &light, light_object)
        {
            radiance += lit;
        }
    }
    radiance
}

fn keep_branch(branches: &mut Branches, branch: Branch) {
    let weight = |index: usize| branches[index].weight.max_element();
    let lightest = (1..MOST_BRANCHES).fold(0, |best, index| if weight(index) < weight(best) { index } else { best });
    if branch.weight.max_element() > weight(lightest).max(LEAST_WEIGHT) {
        branches[lightest] = branch;
    }
}

fn take_heaviest(branches: &mut Branches) -> Branch {
    let weight = |index: usize| branches[index].weight.max_element();
    let heaviest = (1..MOST_BRANCHES).fold(0, |best, index| if weight(index) > weight(best) { index } else { best });
    std::mem::take(&mut branches[heaviest])
}

fn split(branches: &mut Branches, branch: &Branch, surface: &Surface, bsdf: &Bsdf, crossing: &Crossing) {
    let mut keep = |departure: Departure, weight: Vec3| {
        let child = Branch { ray: ray_from(&departure), media: departure.media, weight, bounces: branch.bounces + 1 };
        keep_branch(branches, child);
    };
    let normal = bsdf.basis.z_axis;
    let reflected = depart(surface, reflect(branch.ray.direction, normal).normalize(), false, branch.media);
    keep(reflected, product(branch.weight, mirror_share(bsdf, bsdf.outgoing.z)));
    if bsdf.glass > 0.0 {
        let direction = normalize(refract(branch.ray.direction, normal, 1.0 / bsdf.eta));
        let share = bsdf.glass * (1.0 - fresnel_dielectric(bsdf.outgoing.z, bsdf.eta)) / (bsdf.eta * bsdf.eta);
        keep(depart(surface, direction, true, crossing.beyond), branch.weight * share * direction.length_squared());
    }
}

/// The light that leaves the branch's first hit towards it, apart from what its own branches will bring.
fn follow_branch(scene: &Packed, branches: &mut Branches, branch: &Branch) -> Vec3 {
    let hit = trace(scene, &branch.ray);
    if hit.slot == NONE {
        return evaluate_sky(scene, branch.ray.direction).value;
    }
    let object = scene.object(hit.object);
    let material = scene.material(object.material);
    let surface = surface_at(scene, &branch.ray, &hit, object);
    let crossing = cross_boundary(scene, branch.media, material.medium, surface.is_front);
    let mut radiance = if surface.is_front { material.emission } else { Vec3::ZERO };
    if crossing.is_invisible {
        keep_branch(branches, Branch { ray: ray_past(&branch.ray, &hit), media: crossing.beyond, ..*branch });
    } else if branch.bounces < scene.frame.max_bounces {
        let polished = Material { roughness: 0.0, ..*material };
        let bsdf = bsdf_at(scene, &surface, &polished, -branch.ray.direction, crossing.eta);
        radiance += direct_light(scene, &surface, hit.object, &bsdf, material.roughness, branch.media);
        if bsdf.chances.x < 1.0 {
            split(branches, branch, &surface, &bsdf, &crossing);
        }
    }
    radiance
}

pub(super) fn whitted_radiance(scene: &Packed, pixel: UVec2, index: u32) -> Vec3 {
    let departure = camera_ray(scene, pixel, start_sampler(pixel, index, scene.frame.seed));
    let mut branches = Branches::default();
    let mut branch = Branch { ray: ray_from(&departure), media: departure.media, weight: Vec3::ONE, bounces: 0 };
    let mut radiance = Vec3::ZERO;
    for _ in 0..MOST_RAYS {
        radiance += product(branch.weight, follow_branch(scene, &mut branches, &branch));
        branch = take_heaviest(&mut branches);
        if branch.weight == Vec3::ZERO {
            break;
        }
    }
    radiance
}
