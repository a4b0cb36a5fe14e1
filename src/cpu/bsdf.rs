//! Evaluates and samples a mixture of lobes. Directions are in world space.

use glam::{FloatExt, Vec2, Vec3};

use super::layers::{Bsdf, COAT_HEAD_ON, seen_from};
use super::lobes::{Response, evaluate_diffuse, evaluate_glass, evaluate_specular, sample_glass};
use super::material::coverage;
use super::sampler::reuse;
use super::warp::{basis_around, sample_cosine};
use crate::math::microfacet::{sample_visible_normal, schlick_weight, sheen_lobe};
use crate::math::reflect;
use crate::pack::records::Material;

#[derive(Clone, Copy, Default)]
pub(super) struct Bounce {
    pub direction: Vec3,
    /// The BSDF times its cosine, over the pdf.
    pub weight: Vec3,
    /// Zero for a smooth lobe, which no light sample can match.
    pub pdf: f32,
    pub transmitted: bool,
}

#[inline]
fn is_rough(bsdf: &Bsdf) -> bool {
    bsdf.alpha.x > 0.0
}

#[inline]
pub(super) fn takes_light_samples(bsdf: &Bsdf) -> bool {
    is_rough(bsdf) || bsdf.diffuse + bsdf.sheen != Vec3::ZERO || bsdf.coat_alpha > 0.0
}

/// The normal of the side on which lights matter, or zero if they do on both.
#[inline]
pub(super) fn lit_side(bsdf: &Bsdf) -> Vec3 {
    if is_rough(bsdf) && bsdf.chances.z > 0.0 { Vec3::ZERO } else { bsdf.basis.z_axis }
}

#[inline]
pub(super) fn is_transmitted(bsdf: &Bsdf, direction: Vec3) -> bool {
    is_rough(bsdf) && bsdf.chances.z > 0.0 && direction.dot(bsdf.basis.z_axis) < 0.0
}

/// The light that goes straight on: where the surface is not, and through where it is.
pub(super) fn passing_share(material: &Material, bsdf: &Bsdf) -> Vec3 {
    1.0 - coverage(material) + coverage(material) * bsdf.through
}

/// Diffuse and sheen, which are both drawn by the cosine.
#[inline(always)]
pub(super) fn evaluate_matte(bsdf: &Bsdf, incoming: Vec3) -> Response {
    let mut matte = evaluate_diffuse(bsdf.diffuse, incoming);
    if bsdf.sheen != Vec3::ZERO && incoming.z > 0.0 {
        matte.value += bsdf.sheen * sheen_lobe(bsdf.outgoing, incoming, bsdf.sheen_roughness);
    }
    matte
}

/// A thin wall transmits the mirror image of a reflection, as `KHR_materials_transmission` defines.
fn evaluate_transmitting(bsdf: &Bsdf, incoming: Vec3) -> Response {
    if bsdf.glass > 0.0 {
        let glass = evaluate_glass(bsdf.eta, bsdf.alpha, bsdf.outgoing, incoming);
        let weight = if incoming.z > 0.0 { Vec3::splat(bsdf.glass) } else { bsdf.transmitted };
        return Response { value: glass.value * weight, pdf: glass.pdf };
    }
    evaluate_specular(bsdf.transmitted, bsdf.transmitted, bsdf.alpha, bsdf.outgoing, incoming.with_z(-incoming.z))
}

/// It has a normal of its own, but lights are sampled only above the base's.
fn evaluate_coat(bsdf: &Bsdf, direction: Vec3) -> Response {
    let basis = basis_around(bsdf.coat_normal);
    let (outgoing, incoming) = (seen_from(&basis, bsdf.basis * bsdf.outgoing), basis.transpose_mul_vec3(direction));
    let coat =
        evaluate_specular(Vec3::splat(COAT_HEAD_ON), Vec3::ONE, Vec2::splat(bsdf.coat_alpha), outgoing, incoming);
    let is_lit = direction.dot(bsdf.basis.z_axis) > 0.0;
    Response { value: coat.value * if is_lit { bsdf.coat } else { 0.0 }, pdf: coat.pdf }
}

#[inline]
fn add_lobe(sum: &mut Response, lobe: Response, chance: f32) {
    sum.value += lobe.value;
    sum.pdf += lobe.pdf * chance;
}

/// All but the smooth lobes.
#[inline(always)]
pub(super) fn evaluate_bsdf(bsdf: &Bsdf, direction: Vec3) -> Response {
    let incoming = bsdf.basis.transpose_mul_vec3(direction);
    let mut sum = Response::default();
    add_lobe(&mut sum, evaluate_matte(bsdf, incoming), bsdf.chances.x);
    if is_rough(bsdf) && bsdf.chances.y > 0.0 {
        let specular = evaluate_specular(bsdf.head_on, bsdf.grazing, bsdf.alpha, bsdf.outgoing, incoming);
        add_lobe(&mut sum, specular, bsdf.chances.y);
    }
    if is_rough(bsdf) && bsdf.chances.z > 0.0 {
        add_lobe(&mut sum, evaluate_transmitting(bsdf, incoming), bsdf.chances.z);
    }
    if bsdf.coat_alpha > 0.0 {
        add_lobe(&mut sum, evaluate_coat(bsdf, direction), bsdf.chances.w);
    }
    sum
}

/// Draws from one of the microfacet lobes. For a rough one only the direction is final, and the pdf is 1.
fn sample_facets(bsdf: &Bsdf, random: Vec3) -> Bounce {
    let chances = bsdf.chances;
    let is_coat = chances.w > 0.0 && random.z >= chances.x + chances.y + chances.z;
    let transmits = !is_coat && random.z >= chances.x + chances.y;
    let (mut basis, mut outgoing, mut alpha) = (bsdf.basis, bsdf.outgoing, bsdf.alpha);
    let mut chance = if transmits { chances.z } else { chances.y };
    let mut weight = bsdf.head_on.lerp(bsdf.grazing, schlick_weight(outgoing.z));
    if is_coat {
        basis = basis_around(bsdf.coat_normal);
        (outgoing, alpha, chance) =
            (seen_from(&basis, bsdf.basis * bsdf.outgoing), Vec2::splat(bsdf.coat_alpha), chances.w);
        weight = Vec3::splat(bsdf.coat * COAT_HEAD_ON.lerp(1.0, schlick_weight(outgoing.z)));
    }
    let is_spread = alpha.x > 0.0;
    let half = if is_spread { sample_visible_normal(outgoing, alpha, random.truncate()) } else { Vec3::Z };
    let mut incoming = reflect(-outgoing, half);
    incoming.z = incoming.z.max(0.0) * if transmits { -1.0 } else { 1.0 };
    if transmits && bsdf.glass > 0.0 {
        incoming = sample_glass(bsdf.eta, outgoing, half, reuse(random.z, chances.x + chances.y, chance));
        weight = if incoming.z < 0.0 { bsdf.transmitted / (bsdf.eta * bsdf.eta) } else { Vec3::splat(bsdf.glass) };
    }
    if incoming.z == 0.0 || chance <= 0.0 {
        return Bounce::default();
    }
    let direction = (basis * incoming).normalize();
    Bounce { direction, weight: weight / chance, pdf: f32::from(is_spread), transmitted: incoming.z < 0.0 }
}

#[inline(always)]
pub(super) fn sample_bsdf(bsdf: &Bsdf, random: Vec3) -> Bounce {
    let direction = if random.z >= bsdf.chances.x {
        let bounce = sample_facets(bsdf, random);
        if bounce.pdf == 0.0 {
            return bounce;
        }
        bounce.direction
    } else {
        (bsdf.basis * sample_cosine(random.truncate())).normalize()
    };
    let Response { value, pdf } = evaluate_bsdf(bsdf, direction);
    if pdf <= 0.0 {
        return Bounce::default();
    }
    Bounce { direction, weight: value / pdf, pdf, transmitted: is_transmitted(bsdf, direction) }
}
