//! Subsurface scattering, by a random walk.
//!
//! Twin of `shaders/medium/subsurface.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::contents::Coefficients;
use crate::cpu::geometry::surface::Surface;
use crate::cpu::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Walk {
    pub coefficients: Coefficients,
    pub depth: u32,
}

#[inline]
pub(crate) fn has_subsurface(material: &Material) -> bool {
    material.flags & SUBSURFACE != 0
}

pub(crate) fn start_walk(material: &Material, surface: &Surface) -> Walk {
    let lost = 1.0 - material.color.clamp(Vec3::ZERO, Vec3::ONE);
    let half = 1.139 + 1.17 * (1.0 - lost);
    let root = 2.0 * lost / (half + (half * half - 0.556 * lost).map(f32::sqrt));
    let absorbed = (root * root).min(Vec3::ONE);
    let extinction = material.subsurface_radius.max(Vec3::splat(LEAST_WALK_STEP * surface.error_bound)).recip();
    let (absorption, scattering) = (extinction * absorbed, extinction * (1.0 - absorbed));
    Walk { coefficients: Coefficients { absorption, scattering, anisotropy: 0.0 }, depth: 1 }
}

pub(crate) fn entrance_material(own: &Material, is_front: bool) -> Material {
    let diffuse_transmission = if is_front { own.subsurface } else { 0.0 };
    Material { diffuse_transmission, diffuse_transmission_color: Vec3::ONE, ..*own }
}

pub(crate) fn exit_material(own: &Material) -> Material {
    Material {
        kind: PBR,
        flags: own.flags & (NORMAL_MAPPED | BUMP_MAPPED),
        normal: own.normal,
        slope: own.slope,
        diffuse_transmission: 1.0,
        diffuse_transmission_color: Vec3::ONE,
        ..Material::default()
    }
}
