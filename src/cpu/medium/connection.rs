//! Light from a small source that goes through glass into a dense medium.
//!
//! Twin of `shaders/medium/connection.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::contents::Coefficients;
use super::phase::evaluate_phase;
use crate::cpu::bsdf::layers::Bsdf;
use crate::math::microfacet::fresnel_dielectric;

#[derive(Clone, Copy, Default)]
pub(crate) struct Connection {
    pub crosses_glass: bool,
    pub is_within: bool,
    pub direction: Vec3,
    pub gain: f32,
}

pub(crate) fn share_through_glass(bsdf: &Bsdf) -> Vec3 {
    bsdf.transmitted * (1.0 - fresnel_dielectric(bsdf.outgoing.z, bsdf.eta.max(bsdf.eta.recip())))
}

pub(crate) fn refraction_correction(
    connection: &Connection,
    even: &Coefficients,
    direction: Vec3,
    length: f32,
    normal: Vec3,
    index: f32,
) -> Vec3 {
    let refracted = -(-direction).refract(-normal, 1.0 / index.max(1.0));
    let ratio = (direction.dot(normal) / refracted.dot(normal).min(-1e-6)).clamp(0.0, 1.0);
    let regained = ((even.absorption + even.scattering) * length * (1.0 - ratio)).min(Vec3::splat(60.0)).exp();
    regained * (ratio * connection.gain * evaluate_phase(even.anisotropy, connection.direction.dot(refracted)))
}
