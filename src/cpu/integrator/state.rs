//! What a path and its shadow ray carry from one stage to the next.
//!
//! Twin of `shaders/integrator/state.wgsl`, which has the reasons and sources.

use glam::{UVec2, Vec3};

use super::camera::camera_ray;
use crate::cpu::caustics::share::CausticShare;
use crate::cpu::film::aov::start_aov;
use crate::cpu::geometry::ray::Ray;
use crate::cpu::geometry::spawn::ray_from;
use crate::cpu::light::sample::LightSampleContext;
use crate::cpu::medium::connection::Connection;
use crate::cpu::medium::dispersion::sample_wavelength;
use crate::cpu::medium::stack::Media;
use crate::cpu::medium::subsurface::Walk;
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{Sampler, start_sampler};

#[derive(Clone, Copy, Default)]
pub(crate) struct Scattering {
    pub normal: Vec3,
    pub is_two_sided: bool,
    pub pdf: f32,
    pub is_delta: bool,
    /// Only the pilot asks.
    pub is_guided: bool,
}

#[derive(Default)]
pub(crate) struct PathState {
    pub is_active: bool,
    pub ray: Ray,
    pub media: Media,
    pub rng: Sampler,
    pub bounces: u32,
    pub steps: u32,
    pub walk: Walk,
    pub waiting: Option<ShadowState>,
    pub wavelength: f32,
    pub is_dispersed: bool,
    pub throughput: Vec3,
    pub eta_scale: f32,
    pub guiding_scale: f32,
    pub first_expected: f32,
    pub last: Scattering,
    pub is_spread: bool,
    pub is_see_through: bool,
    pub caustic_share: CausticShare,
    pub radiance: Vec3,
    pub caustic: Vec3,
    pub alpha: f32,
    pub aov: AovSample,
}

/// Where the shader's is not active, there is `None`.
#[derive(Clone, Copy)]
pub(crate) struct ShadowState {
    pub ray: Ray,
    pub media: Media,
    pub contribution: Vec3,
    pub is_for_alpha: bool,
    pub connection: Connection,
}

#[inline(always)]
pub(crate) fn start_shadow(ray: Ray, media: Media, contribution: Vec3) -> ShadowState {
    ShadowState { ray, media, contribution, is_for_alpha: false, connection: Connection::default() }
}

#[inline(always)]
pub(crate) fn start_path(scene: &Packed, pixel: UVec2, index: u32) -> PathState {
    let rng = start_sampler(pixel, index, scene.uniforms.seed);
    let spawned = camera_ray(scene, pixel, rng);
    PathState {
        is_active: true,
        ray: ray_from(&spawned),
        media: spawned.media,
        rng,
        bounces: 0,
        steps: 0,
        walk: Walk::default(),
        waiting: None,
        wavelength: if scene.features.dispersion { sample_wavelength(rng) } else { 0.0 },
        is_dispersed: false,
        throughput: Vec3::ONE,
        eta_scale: 1.0,
        guiding_scale: 1.0,
        first_expected: 0.0,
        last: Scattering { is_delta: true, ..Scattering::default() },
        is_spread: false,
        is_see_through: scene.features.transparent,
        caustic_share: CausticShare::default(),
        radiance: Vec3::ZERO,
        caustic: Vec3::ZERO,
        alpha: 1.0,
        aov: if scene.features.passes { start_aov(rng) } else { AovSample::default() },
    }
}

#[inline]
pub(crate) fn is_walking(path: &PathState) -> bool {
    path.walk.depth > 0
}

#[inline]
pub(crate) fn importance_scale(path: &PathState) -> f32 {
    path.eta_scale * path.guiding_scale
}

#[inline]
pub(crate) fn last_context(last: &Scattering, ray: &Ray) -> LightSampleContext {
    LightSampleContext { point: ray.origin, normal: last.normal, is_two_sided: last.is_two_sided }
}

#[inline]
pub(crate) fn add_light(scene: &Packed, path: &mut PathState, light: Vec3) {
    let is_clamped = scene.features.clamp && path.bounces >= 2 && light.max_element() > scene.uniforms.clamp;
    path.radiance += if is_clamped { light * (scene.uniforms.clamp / light.max_element()) } else { light };
}
