//! Evaluates and samples the sum of a BSDF's lobes.
//!
//! Twin of `shaders/bsdf/mixture.wgsl`, which has the reasons and sources.

use glam::{FloatExt, Vec2, Vec3};

use super::layers::{Bsdf, fresnel_correction, local_view};
use super::lobes::{BsdfEval, evaluate_diffuse, evaluate_glass, evaluate_specular, sample_glass};
use super::thin_film::{glass_tint, has_film};
use crate::cpu::math::basis::basis_around;
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::remap;
use crate::cpu::sampling::warp::sample_cosine;
use crate::cpu::texture::material::coverage;
use crate::math::microfacet::{beckmann_over_ggx, sample_visible_normal, schlick_weight, sheen_lobe};
use crate::math::{normalize, reflect};

#[derive(Clone, Copy, Default)]
pub(crate) struct BsdfSample {
    pub direction: Vec3,
    pub weight: Vec3,
    pub pdf: f32,
    pub lobe: u32,
    pub sharp_share: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct MixtureEval {
    pub value: Vec3,
    pub pdf: f32,
    pub sharp: Vec3,
}

#[inline]
fn is_rough(bsdf: &Bsdf) -> bool {
    bsdf.alpha.x > 0.0
}

#[inline]
pub(crate) fn is_translucent(bsdf: &Bsdf) -> bool {
    bsdf.is_translucent
}

#[inline]
fn near_share(bsdf: &Bsdf) -> f32 {
    if !is_translucent(bsdf) {
        return 1.0;
    }
    let near = (bsdf.diffuse + bsdf.sheen).max_element();
    near / (near + bsdf.translucent.max_element()).max(f32::MIN_POSITIVE)
}

#[inline]
pub(crate) fn near_probability(bsdf: &Bsdf) -> f32 {
    bsdf.probabilities.x * near_share(bsdf)
}

#[inline]
pub(crate) fn non_delta_lobes(bsdf: &Bsdf) -> u32 {
    flag_if(bsdf.diffuse + bsdf.sheen != Vec3::ZERO, DIFFUSE_REFLECTION)
        | flag_if(is_translucent(bsdf), DIFFUSE_TRANSMISSION)
        | flag_if(is_rough(bsdf) || bsdf.coat_alpha > 0.0, GLOSSY_REFLECTION)
        | flag_if(is_rough(bsdf) && bsdf.probabilities.z > 0.0, GLOSSY_TRANSMISSION)
}

#[inline]
pub(crate) fn is_transmitted(bsdf: &Bsdf, direction: Vec3) -> bool {
    non_delta_lobes(bsdf) & TRANSMISSION != 0 && direction.dot(bsdf.basis.z_axis) < 0.0
}

pub(crate) fn transparency(material: &Material, bsdf: &Bsdf) -> Vec3 {
    1.0 - coverage(material) + coverage(material) * bsdf.through
}

pub(crate) fn pass_probability(material: &Material, bsdf: &Bsdf) -> f32 {
    if has_film(bsdf.thin_film) {
        let reflected = bsdf.f0.max_element().clamp(0.0, 1.0);
        let shares = Vec2::new(reflected, 1.0 - reflected).map(f32::sqrt);
        let passing = bsdf.through.max_element().min(shares.y / shares.element_sum());
        return 1.0 - coverage(material) + coverage(material) * passing;
    }
    transparency(material, bsdf).max_element().min(1.0)
}

#[inline(always)]
pub(crate) fn evaluate_matte(bsdf: &Bsdf, incoming: Vec3) -> BsdfEval {
    if is_translucent(bsdf) && incoming.z < 0.0 {
        let far = evaluate_diffuse(bsdf.translucent / bsdf.eta_scale, -incoming);
        return BsdfEval { pdf: far.pdf * (1.0 - near_share(bsdf)), ..far };
    }
    let mut matte = evaluate_diffuse(bsdf.diffuse, incoming);
    matte.pdf *= near_share(bsdf);
    if bsdf.falloff > 0.0 {
        matte.value *= (1.0 - bsdf.falloff * schlick_weight(incoming.z)) / (1.0 - bsdf.falloff / 21.0);
    }
    if bsdf.sheen != Vec3::ZERO && incoming.z > 0.0 {
        matte.value += bsdf.sheen * sheen_lobe(bsdf.outgoing, incoming, bsdf.sheen_roughness);
    }
    matte
}

#[inline]
fn with_facets(bsdf: &Bsdf, lobe: BsdfEval, incoming: Vec3) -> BsdfEval {
    if !bsdf.is_beckmann {
        return lobe;
    }
    let across = if bsdf.glass > 0.0 { incoming * bsdf.eta } else { incoming.with_z(-incoming.z) };
    let half = bsdf.outgoing + if incoming.z > 0.0 { incoming } else { across };
    BsdfEval { value: lobe.value * beckmann_over_ggx(half, bsdf.outgoing, incoming, bsdf.alpha), ..lobe }
}

fn evaluate_transmission(bsdf: &Bsdf, incoming: Vec3) -> BsdfEval {
    if bsdf.glass > 0.0 {
        let mut glass = evaluate_glass(bsdf.eta, bsdf.alpha, bsdf.outgoing, incoming);
        if has_film(bsdf.thin_film) {
            let half = normalize(bsdf.outgoing + incoming * if incoming.z > 0.0 { 1.0 } else { bsdf.eta });
            glass.value *= glass_tint(bsdf.thin_film, bsdf.outgoing.dot(half).abs(), bsdf.eta, incoming.z > 0.0);
        }
        let transmitted = bsdf.transmitted * (bsdf.eta * bsdf.eta / bsdf.eta_scale);
        let weight = if incoming.z > 0.0 { Vec3::splat(bsdf.glass) } else { transmitted };
        return BsdfEval { value: glass.value * weight, pdf: glass.pdf };
    }
    evaluate_specular(bsdf.transmitted, bsdf.transmitted, bsdf.alpha, bsdf.outgoing, incoming.with_z(-incoming.z))
}

fn evaluate_coat(bsdf: &Bsdf, direction: Vec3) -> BsdfEval {
    let basis = basis_around(bsdf.coat_normal);
    let (outgoing, incoming) = (local_view(&basis, bsdf.basis * bsdf.outgoing), basis.transpose_mul_vec3(direction));
    let coat = evaluate_specular(Vec3::splat(COAT_F0), Vec3::ONE, Vec2::splat(bsdf.coat_alpha), outgoing, incoming);
    let is_lit = direction.dot(bsdf.basis.z_axis) > 0.0;
    BsdfEval { value: coat.value * if is_lit { bsdf.coat } else { 0.0 }, pdf: coat.pdf }
}

#[inline]
fn add_lobe(sum: &mut MixtureEval, lobe: BsdfEval, probability: f32, alpha: f32) {
    if alpha < SHARP_ALPHA {
        sum.sharp += lobe.value;
    }
    sum.value += lobe.value;
    sum.pdf += lobe.pdf * probability;
}

#[inline(always)]
pub(crate) fn evaluate_bsdf(bsdf: &Bsdf, direction: Vec3) -> MixtureEval {
    let incoming = bsdf.basis.transpose_mul_vec3(direction);
    let mut sum = MixtureEval::default();
    add_lobe(&mut sum, evaluate_matte(bsdf, incoming), bsdf.probabilities.x, 1.0);
    if is_rough(bsdf) && bsdf.probabilities.y > 0.0 {
        let exact = fresnel_correction(bsdf, 0.5 * (bsdf.outgoing + incoming).length());
        let specular = evaluate_specular(bsdf.f0 + exact, bsdf.f90 + exact, bsdf.alpha, bsdf.outgoing, incoming);
        add_lobe(&mut sum, with_facets(bsdf, specular, incoming), bsdf.probabilities.y, bsdf.alpha.y);
    }
    if is_rough(bsdf) && bsdf.probabilities.z > 0.0 {
        add_lobe(
            &mut sum,
            with_facets(bsdf, evaluate_transmission(bsdf, incoming), incoming),
            bsdf.probabilities.z,
            bsdf.alpha.y,
        );
    }
    if bsdf.coat_alpha > 0.0 {
        add_lobe(&mut sum, evaluate_coat(bsdf, direction), bsdf.probabilities.w, bsdf.coat_alpha);
    }
    sum
}

fn sample_microfacet(bsdf: &Bsdf, random: Vec3) -> BsdfSample {
    let probabilities = bsdf.probabilities;
    let is_coat = probabilities.w > 0.0 && random.z >= probabilities.x + probabilities.y + probabilities.z;
    let transmits = !is_coat && random.z >= probabilities.x + probabilities.y;
    let (mut basis, mut outgoing, mut alpha) = (bsdf.basis, bsdf.outgoing, bsdf.alpha);
    let mut probability = if transmits { probabilities.z } else { probabilities.y };
    let mut weight = bsdf.f0.lerp(bsdf.f90, schlick_weight(outgoing.z)) + fresnel_correction(bsdf, outgoing.z);
    if is_coat {
        basis = basis_around(bsdf.coat_normal);
        (outgoing, alpha, probability) =
            (local_view(&basis, bsdf.basis * bsdf.outgoing), Vec2::splat(bsdf.coat_alpha), probabilities.w);
        weight = Vec3::splat(bsdf.coat * COAT_F0.lerp(1.0, schlick_weight(outgoing.z)));
    }
    let is_glossy = alpha.x > 0.0;
    let half = if is_glossy { sample_visible_normal(outgoing, alpha, random.truncate()) } else { Vec3::Z };
    let mut incoming = reflect(-outgoing, half);
    incoming.z = incoming.z.max(0.0) * if transmits { -1.0 } else { 1.0 };
    if transmits && bsdf.glass > 0.0 {
        incoming =
            sample_glass(bsdf.eta, outgoing, half, remap(random.z, probabilities.x + probabilities.y, probability));
        weight = if incoming.z < 0.0 { bsdf.transmitted / bsdf.eta_scale } else { Vec3::splat(bsdf.glass) };
        if has_film(bsdf.thin_film) && !is_glossy {
            weight *= glass_tint(bsdf.thin_film, outgoing.z, bsdf.eta, incoming.z > 0.0);
        }
    }
    if incoming.z == 0.0 || probability <= 0.0 {
        return BsdfSample::default();
    }
    let direction = (basis * incoming).normalize();
    let side = if incoming.z < 0.0 { TRANSMISSION } else { !TRANSMISSION };
    BsdfSample {
        direction,
        weight: weight / probability,
        pdf: 0.0,
        lobe: side & if is_glossy { GLOSSY } else { DELTA },
        sharp_share: Vec3::ONE,
    }
}

#[inline(always)]
pub(crate) fn sample_matte(bsdf: &Bsdf, random: Vec3) -> Vec3 {
    if random.z >= bsdf.probabilities.x {
        return Vec3::ZERO;
    }
    let near = (bsdf.basis * sample_cosine(random.truncate())).normalize();
    if random.z < near_probability(bsdf) { near } else { -near }
}

#[inline(always)]
pub(crate) fn sample_lobes(bsdf: &Bsdf, random: Vec3, matte_direction: Vec3) -> BsdfSample {
    let (direction, lobe) = if random.z >= bsdf.probabilities.x {
        let sampled = sample_microfacet(bsdf, random);
        if sampled.lobe & GLOSSY == 0 {
            return sampled;
        }
        (sampled.direction, GLOSSY_REFLECTION)
    } else {
        (matte_direction, DIFFUSE_REFLECTION)
    };
    let MixtureEval { value, pdf, sharp } = evaluate_bsdf(bsdf, direction);
    if pdf <= 0.0 {
        return BsdfSample::default();
    }
    let far_lobe = if is_translucent(bsdf) { DIFFUSE_TRANSMISSION } else { GLOSSY_TRANSMISSION };
    BsdfSample {
        direction,
        weight: value / pdf,
        pdf,
        lobe: if is_transmitted(bsdf, direction) { far_lobe } else { lobe },
        sharp_share: if sharp == Vec3::ZERO { sharp } else { sharp / value.max(Vec3::splat(f32::MIN_POSITIVE)) },
    }
}

#[inline(always)]
pub(crate) fn sample_bsdf(bsdf: &Bsdf, random: Vec3) -> BsdfSample {
    sample_lobes(bsdf, random, sample_matte(bsdf, random))
}
