//! Chooses among all the lights: first between the distant ones and the light tree, then down the tree.

use glam::{Vec2, Vec3};

use super::emitters::{emitter_pdf, sample_emitter};
use super::sampler::reuse;
use super::sky::{LightSample, evaluate_sky, evaluate_sun, sample_distant};
use super::surface::{Departure, Spot, Surface, ray_from};
use super::trace::{Hit, Ray};
use crate::pack::Packed;
use crate::pack::records::{LEAF, LightNode, NONE, Object};

/// A point to be lit. Its normal is zero if light from behind matters too.
#[derive(Clone, Copy)]
pub(super) struct Receiver {
    pub point: Vec3,
    pub normal: Vec3,
}

/// About the irradiance from a node. The two cosines are bounds, so it is zero only if no light can arrive.
#[inline]
fn importance(node: &LightNode, receiver: &Receiver) -> f32 {
    let offset = node.center - receiver.point;
    let squared = offset.length_squared().max(1e-30);
    let nearness = 1.0 / squared.sqrt();
    // A hair less than the radius, or rounding would decide whether a glowing sphere faces itself.
    let faces_it = ((receiver.normal.dot(offset) + 0.9999 * node.radius) * nearness).clamp(0.0, 1.0);
    let mut seen = if receiver.normal == Vec3::ZERO { 1.0 } else { faces_it };
    seen *= ((node.radius - node.axis.dot(offset)) * nearness + node.spread).clamp(0.0, 1.0);
    node.power * seen / (squared + 0.25 * node.radius * node.radius)
}

/// Neither side falls below a fifth, since the estimates know nothing of shadows.
#[inline]
fn tree_chance(scene: &Packed, receiver: &Receiver) -> f32 {
    let features = &scene.features;
    if !features.light_tree || !(features.sky_image || features.suns) {
        return f32::from(features.light_tree);
    }
    let near = importance(scene.light_node(0), receiver);
    if near > 0.0 { (near / (near + scene.frame.distant_irradiance)).clamp(0.2, 0.8) } else { 0.0 }
}

#[inline]
fn child_chances(first: &LightNode, second: &LightNode, receiver: &Receiver) -> Vec2 {
    let weights = Vec2::new(importance(first, receiver), importance(second, receiver));
    weights / weights.element_sum().max(f32::MIN_POSITIVE)
}

pub(super) fn sample_light(scene: &Packed, receiver: &Receiver, random: Vec3) -> LightSample {
    let mut chance = tree_chance(scene, receiver);
    if !(scene.features.light_tree || scene.features.sky_image || scene.features.suns) {
        return LightSample::default();
    }
    if random.z >= chance {
        let distant = sample_distant(scene, random.with_z(reuse(random.z, chance, 1.0 - chance)));
        return LightSample { pdf: distant.pdf * (1.0 - chance), ..distant };
    }
    let mut rest = reuse(random.z, 0.0, chance);
    let mut link = scene.light_node(0).link;
    while link < LEAF && chance > 0.0 {
        let children = [scene.light_node(link), scene.light_node(link + 1)];
        let chances = child_chances(children[0], children[1], receiver).to_array();
        let taken = usize::from(rest >= chances[0]);
        rest = reuse(rest, [0.0, chances[0]][taken], chances[taken]);
        link = children[taken].link;
        chance *= chances[taken];
    }
    if link < LEAF || chance <= 0.0 {
        return LightSample::default();
    }
    let light = sample_emitter(scene, scene.emitter(link - LEAF), receiver.point, random.truncate());
    LightSample { pdf: light.pdf * chance, ..light }
}

/// The density with which `sample_light` would have found the emitting surface that a bounced ray hit.
pub(super) fn light_pdf(scene: &Packed, receiver: &Receiver, hit: &Hit, object: &Object, surface: &Surface) -> f32 {
    let features = &scene.features;
    let has_emitters = features.flat_emitters || features.sphere_emitters || features.capsule_emitters;
    let first_emitter = if has_emitters { *scene.first_emitter(hit.object) } else { NONE };
    if !features.light_tree || first_emitter == NONE || !(surface.is_front || surface.is_flat) {
        return 0.0;
    }
    let index = first_emitter + (hit.id - object.first_id);
    let mut trail = scene.emitter(index).trail;
    let mut chance = tree_chance(scene, receiver);
    let mut link = scene.light_node(0).link;
    while link < LEAF {
        let children = [scene.light_node(link), scene.light_node(link + 1)];
        let taken = trail as usize & 1;
        chance *= child_chances(children[0], children[1], receiver)[taken];
        link = children[taken].link;
        trail >>= 1;
    }
    if link != LEAF + index {
        return 0.0;
    }
    let spot = Spot { point: surface.point, normal: surface.normal, margin: surface.margin };
    chance * emitter_pdf(scene, scene.primitive(hit.slot), object, receiver.point, &spot)
}

/// Veach's power heuristic. A pdf of zero stands for a smooth bounce, which has no rival.
#[inline]
pub(super) fn mis_weight(pdf: f32, other_pdf: f32) -> f32 {
    if pdf == 0.0 {
        return 1.0;
    }
    let ratio = (other_pdf / pdf).min(1e18);
    1.0 / (1.0 + ratio * ratio)
}

/// What a ray that was drawn with `pdf` finds as it leaves the scene, less the part that light samples account for.
#[inline]
pub(super) fn distant_radiance(scene: &Packed, receiver: &Receiver, direction: Vec3, pdf: f32) -> Vec3 {
    let chance = 1.0 - tree_chance(scene, receiver);
    let sky = evaluate_sky(scene, direction);
    let mut radiance = sky.value * mis_weight(pdf, chance * sky.pdf);
    for index in 0..scene.frame.sun_count {
        let sun = evaluate_sun(scene.sun(index), direction);
        radiance += sun.value * mis_weight(pdf, chance * sun.pdf);
    }
    radiance
}

/// Outside all glass, any hit is likely to block. Within it, boundaries must be taken in order to tell.
#[inline]
pub(super) fn shadow_ray(departure: &Departure, light: &LightSample) -> Ray {
    let mut ray = ray_from(departure);
    if !light.is_distant {
        ray.end = light.end.distance(ray.origin);
        ray.direction = (light.end - ray.origin) / ray.end.max(f32::MIN_POSITIVE);
    }
    ray.any_hit = departure.media == 0;
    ray
}
