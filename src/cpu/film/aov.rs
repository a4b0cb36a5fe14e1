//! What one path adds to the passes, or arbitrary output variables (AOVs).
//!
//! Twin of `shaders/film/aov.wgsl`, which has the reasons and sources.

use glam::Vec3;

use crate::cpu::bsdf::layers::Bsdf;
use crate::cpu::geometry::ray::Hit;
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{Sampler, sample_3d};
use crate::film::passes::brightness;

pub(crate) fn start_aov(rng: Sampler) -> AovSample {
    let offset = sample_3d(rng, PIXEL_DIMENSION, 0).truncate() - 0.5;
    AovSample { closeness: 1.0 - offset.length_squared(), ..AovSample::default() }
}

pub(crate) fn record_aov_color(aov: &mut AovSample, weight: Vec3, color: Vec3) {
    if aov.is_final == 0 {
        let seen = weight.min(Vec3::ONE) * color;
        aov.albedo = seen.min(Vec3::ONE);
        aov.glow = brightness((seen - aov.albedo).extend(0.0));
    }
}

pub(crate) fn record_aov_geometry(scene: &Packed, aov: &mut AovSample, hit: &Hit, point: Vec3, normal: Vec3) {
    if aov.object == 0 {
        aov.object = hit.object + 1;
        aov.depth = (point - scene.uniforms.position).dot(scene.uniforms.forward) * scene.uniforms.unit;
    }
    if aov.is_final == 0 {
        aov.normal = normal;
    }
}

pub(crate) fn record_aov_material(aov: &mut AovSample, weight: Vec3, material: &Material, bsdf: &Bsdf, emission: Vec3) {
    let share = material.diffuse_transmission * (1.0 - material.metallic) * (1.0 - material.transmission);
    let color = material
        .color
        .lerp(material.diffuse_transmission_color, if material.flags & SUBSURFACE == 0 { share } else { 0.0 });
    record_aov_color(aov, weight, if material.kind == UNLIT { emission } else { color + emission });
    let specular = (bsdf.f0 + bsdf.transmitted).max_element();
    if aov.is_final != 0 {
        let if_smooth = |alpha: f32, share: f32| if alpha < SHARP_ALPHA { share } else { 0.0 };
        let focused = if_smooth(bsdf.alpha.y, specular) + if_smooth(bsdf.coat_alpha, bsdf.coat * COAT_F0);
        aov.focusing = aov.focusing.max((weight.max_element() * focused).min(1.0));
    }
    let is_clear = specular > 0.0
        && bsdf.alpha.x <= CLEAREST_ALPHA
        && bsdf.diffuse + bsdf.sheen + bsdf.translucent + emission == Vec3::ZERO;
    aov.is_final |= u32::from(!is_clear);
}
