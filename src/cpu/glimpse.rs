//! What a path adds to the passes. Albedo and normal are overwritten at each surface until one is final, so they show
//! what lies in a mirror or behind clear glass.

use glam::Vec3;

use super::layers::{Bsdf, COAT_HEAD_ON};
use super::sampler::{PIXEL_DRAW, Sampler, draw};
use super::trace::Hit;
use crate::film::passes::brightness;
use crate::pack::Packed;
use crate::pack::records::{Glimpse, Material, UNLIT};

/// Up to a roughness of 0.1, a reflection is sharp enough to have edges.
const CLEAREST_ALPHA: f32 = 0.01;
/// Rougher lobes spread a caustic so widely that light samples find it.
const FOCUSING_ALPHA: f32 = 0.1;

pub(super) fn start_glimpse(source: Sampler) -> Glimpse {
    let offset = draw(source, PIXEL_DRAW, 0).truncate() - 0.5;
    Glimpse { closeness: 1.0 - offset.length_squared(), ..Glimpse::default() }
}

pub(super) fn glimpse_color(glimpse: &mut Glimpse, weight: Vec3, color: Vec3) {
    if glimpse.is_final == 0 {
        let seen = weight.min(Vec3::ONE) * color;
        glimpse.albedo = seen.min(Vec3::ONE);
        glimpse.glow = brightness((seen - glimpse.albedo).extend(0.0));
    }
}

pub(super) fn glimpse_shape(scene: &Packed, glimpse: &mut Glimpse, hit: &Hit, point: Vec3, normal: Vec3) {
    if glimpse.object == 0 {
        glimpse.object = hit.object + 1;
        glimpse.depth = (point - scene.frame.position).dot(scene.frame.forward) * scene.frame.unit;
    }
    if glimpse.is_final == 0 {
        glimpse.normal = normal;
    }
}

pub(super) fn glimpse_material(glimpse: &mut Glimpse, weight: Vec3, material: &Material, bsdf: &Bsdf, emission: Vec3) {
    glimpse_color(glimpse, weight, if material.kind == UNLIT { emission } else { material.color + emission });
    let specular = (bsdf.head_on + bsdf.transmitted).max_element();
    if glimpse.is_final != 0 {
        let if_smooth = |alpha: f32, share: f32| if alpha < FOCUSING_ALPHA { share } else { 0.0 };
        let focused = if_smooth(bsdf.alpha.y, specular) + if_smooth(bsdf.coat_alpha, bsdf.coat * COAT_HEAD_ON);
        glimpse.focusing = glimpse.focusing.max((weight.max_element() * focused).min(1.0));
    }
    let is_clear =
        specular > 0.0 && bsdf.alpha.x <= CLEAREST_ALPHA && bsdf.diffuse + bsdf.sheen + emission == Vec3::ZERO;
    glimpse.is_final |= u32::from(!is_clear);
}
