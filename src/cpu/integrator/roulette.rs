//! Ends paths that are not worth following.
//!
//! Twin of `shaders/integrator/roulette.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::state::{PathState, importance_scale};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::sample_3d;

#[inline(always)]
pub(crate) fn survive(path: &mut PathState, probability: f32) {
    let survival = probability.min(if path.bounces >= DEEP_BOUNCES { MOST_DEEP_SURVIVAL } else { 1.0 });
    if survival < 1.0 {
        let survives = sample_3d(path.rng, ROULETTE_DIMENSION, path.bounces).x < survival;
        path.throughput = if survives { path.throughput / survival } else { Vec3::ZERO };
    }
}

#[inline(always)]
pub(crate) fn russian_roulette(path: &mut PathState) {
    if path.bounces >= ROULETTE_START {
        survive(path, path.throughput.max_element() * importance_scale(path));
    }
}

#[inline(always)]
pub(crate) fn guided_roulette(path: &mut PathState, reflected: Vec3, radiance: f32) {
    let expected = reflected.element_sum() * radiance;
    if path.first_expected == 0.0 {
        path.first_expected = expected;
    }
    let mut survival = 1.0;
    if expected > 0.0 {
        let share = expected / (path.first_expected + path.radiance.element_sum());
        survival = (share / SURE_SHARE).max(LEAST_GUIDED_SURVIVAL);
    } else if path.bounces >= ROULETTE_START {
        survival = reflected.max_element() * importance_scale(path);
    }
    survive(path, survival);
    path.guiding_scale = 1.0 / (path.throughput.max_element() * path.eta_scale).max(1e-20);
}
