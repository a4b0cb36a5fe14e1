//! The shadow on a shadow catcher is the share of its direct light that is blocked. One direction is drawn in
//! proportion to the light from it, by resampling (Talbot, 2005), so alpha is exactly zero wherever nothing is in the way.

use std::f32::consts::PI;

use glam::Vec3;

use super::lights::{Receiver, distant_radiance, mis_weight, sample_light};
use super::lobes::{Response, evaluate_diffuse};
use super::sampler::{LIGHT_DRAW, ROULETTE_DRAW, SCATTER_DRAW, Sampler, draw, reuse};
use super::sky::LightSample;
use super::warp::{basis_around, sample_cosine};
use crate::pack::Packed;

/// Of each of the two kinds: light samples, and directions by the cosine.
const CANDIDATES: u32 = 8;

struct Reservoir {
    light: LightSample,
    total: f32,
    random: f32,
}

fn offer(reservoir: &mut Reservoir, light: LightSample, irradiance: Vec3) {
    let weight = irradiance.element_sum();
    if weight <= 0.0 {
        return;
    }
    reservoir.total += weight;
    let chance = weight / reservoir.total;
    if reservoir.random < chance {
        (reservoir.light, reservoir.random) = (light, reuse(reservoir.random, 0.0, chance));
    } else {
        reservoir.random = reuse(reservoir.random, chance, 1.0 - chance);
    }
}

/// Its pdf is zero if no light falls on the receiver at all.
pub(super) fn typical_light(scene: &Packed, receiver: &Receiver, source: Sampler) -> LightSample {
    let mut reservoir =
        Reservoir { light: LightSample::default(), total: 0.0, random: draw(source, ROULETTE_DRAW, 0).x };
    for candidate in 0..CANDIDATES {
        // The candidates are consecutive Sobol points, so they cover the lights evenly.
        let stratified = Sampler { reversed_index: source.reversed_index >> 3 | candidate.reverse_bits(), ..source };
        let light = sample_light(scene, receiver, draw(stratified, LIGHT_DRAW, 0));
        if light.pdf > 0.0 {
            let matte = evaluate_diffuse(light.radiance, Vec3::Z * light.direction.dot(receiver.normal));
            let weight = if light.is_distant && !light.is_point { mis_weight(light.pdf, matte.pdf) } else { 1.0 };
            offer(&mut reservoir, light, matte.value * weight / light.pdf);
        }
        let local = sample_cosine(draw(stratified, SCATTER_DRAW, 0).truncate());
        let direction = basis_around(receiver.normal) * local;
        let bounced = LightSample::distant(direction, Response { value: Vec3::ZERO, pdf: 1.0 }, false);
        offer(&mut reservoir, bounced, distant_radiance(scene, receiver, direction, local.z / PI));
    }
    reservoir.light
}
