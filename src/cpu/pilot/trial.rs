//! What the trials for photons and for guiding have in common.

use glam::UVec2;

use crate::cpu::integrator::state::{PathState, start_path};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{sample_3d, start_sampler};

/// Paths with consecutive numbers are spread evenly over the picture.
pub(super) fn start_trial_path(scene: &Packed, index: u32) -> PathState {
    let place = sample_3d(start_sampler(UVec2::ZERO, index, 0), PIXEL_DIMENSION, 0).truncate();
    start_path(scene, (place * scene.uniforms.size.as_vec2()).as_uvec2(), index)
}

pub(super) fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
