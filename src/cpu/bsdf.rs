//! A material at one point, seen from one direction, as a mixture of lobes.

use glam::{Mat3, Vec2, Vec3};

use super::albedo::{glass_albedo, specular_albedo};
use super::lobes::{Response, evaluate_diffuse, evaluate_glass, evaluate_specular, sample_glass};
use super::sampler::reuse;
use super::surface::Surface;
use super::warp::{basis_around, sample_cosine};
use crate::math::microfacet::{sample_visible_normal, schlick_weight};
use crate::math::{product, reflect};
use crate::pack::Packed;
use crate::pack::records::{DIFFUSE, METAL, Material};

/// Anything smoother is a mirror: f32 cannot resolve so narrow a lobe.
const LEAST_ALPHA: f32 = 1e-3;

#[derive(Clone, Copy, Default)]
pub(super) struct Bsdf {
    /// From the lobes' space to the world.
    pub basis: Mat3,
    pub outgoing: Vec3,
    pub diffuse: Vec3,
    /// The specular lobe's reflectance at both ends of Schlick's curve.
    pub head_on: Vec3,
    pub grazing: Vec3,
    pub glass: f32,
    pub eta: f32,
    /// Zero when smooth.
    pub alpha: Vec2,
    /// The chances of drawing from the diffuse, the specular and the glass lobe.
    pub chances: Vec3,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Bounce {
    pub direction: Vec3,
    /// The BSDF times its cosine, over the pdf.
    pub weight: Vec3,
    /// Zero for a smooth lobe, which no light sample can match.
    pub pdf: f32,
    pub transmitted: bool,
}

/// Bends a shading normal just enough that its mirror ray clears the real surface, or it would come back black.
/// Keller et al., "The Iray Light Transport Simulation and Rendering System" (2017), A.3.
fn reflecting_normal(shading: Vec3, geometric: Vec3, outgoing: Vec3) -> Vec3 {
    let reflected = reflect(-outgoing, shading);
    let shortfall = (0.9 * outgoing.dot(geometric)).min(0.01) - reflected.dot(geometric);
    if shortfall <= 0.0 {
        return shading;
    }
    (outgoing + (reflected + shortfall * geometric).normalize()).normalize()
}

#[inline]
pub(super) fn bsdf_at(scene: &Packed, surface: &Surface, material: &Material, outgoing: Vec3, eta: f32) -> Bsdf {
    let color = product(material.color, surface.color.truncate());
    if material.kind == DIFFUSE {
        return Bsdf {
            basis: basis_around(surface.shading_normal),
            diffuse: color,
            chances: Vec3::X,
            ..Bsdf::default()
        };
    }
    let basis = basis_around(reflecting_normal(surface.shading_normal, surface.normal, outgoing));
    let local = basis.transpose_mul_vec3(outgoing);
    let alpha = material.roughness * material.roughness;
    let alpha = Vec2::splat(if alpha >= LEAST_ALPHA { alpha } else { 0.0 });
    let mut bsdf = Bsdf { basis, outgoing: local.with_z(local.z.clamp(1e-6, 1.0)), alpha, ..Bsdf::default() };
    if material.kind == METAL {
        let mut gain = Vec3::ONE;
        if is_rough(&bsdf) {
            let albedo = specular_albedo(scene, bsdf.outgoing.z, material.roughness);
            gain += color * (1.0 / (albedo.x + albedo.y) - 1.0);
        }
        (bsdf.head_on, bsdf.grazing, bsdf.chances) = (color * gain, gain, Vec3::Y);
    } else {
        (bsdf.glass, bsdf.eta, bsdf.chances) = (1.0, eta, Vec3::Z);
        if is_rough(&bsdf) {
            bsdf.glass /= glass_albedo(scene, bsdf.outgoing.z, material.roughness, eta);
        }
    }
    bsdf
}

#[inline]
fn is_rough(bsdf: &Bsdf) -> bool {
    bsdf.alpha.x > 0.0
}

#[inline]
pub(super) fn takes_light_samples(bsdf: &Bsdf) -> bool {
    is_rough(bsdf) || bsdf.diffuse != Vec3::ZERO
}

/// The normal of the side on which lights matter, or zero if they do on both.
#[inline]
pub(super) fn lit_side(bsdf: &Bsdf) -> Vec3 {
    if bsdf.chances.z > 0.0 { Vec3::ZERO } else { bsdf.basis.z_axis }
}

#[inline]
fn add_lobe(sum: &mut Response, lobe: Response, weight: f32, chance: f32) {
    sum.value += lobe.value * weight;
    sum.pdf += lobe.pdf * chance;
}

/// All but the smooth lobes. `incoming` is in the lobes' space.
#[inline]
pub(super) fn evaluate_bsdf(bsdf: &Bsdf, incoming: Vec3) -> Response {
    let mut sum = Response::default();
    add_lobe(&mut sum, evaluate_diffuse(bsdf.diffuse, incoming), 1.0, bsdf.chances.x);
    if is_rough(bsdf) && bsdf.chances.y > 0.0 {
        let specular = evaluate_specular(bsdf.head_on, bsdf.grazing, bsdf.alpha, bsdf.outgoing, incoming);
        add_lobe(&mut sum, specular, 1.0, bsdf.chances.y);
    }
    if is_rough(bsdf) && bsdf.chances.z > 0.0 {
        add_lobe(&mut sum, evaluate_glass(bsdf.eta, bsdf.alpha, bsdf.outgoing, incoming), bsdf.glass, bsdf.chances.z);
    }
    sum
}

#[inline]
pub(super) fn sample_bsdf(bsdf: &Bsdf, random: Vec3) -> Bounce {
    let bounce = |incoming: Vec3, weight: Vec3, pdf: f32| Bounce {
        direction: (bsdf.basis * incoming).normalize(),
        weight,
        pdf,
        transmitted: incoming.z < 0.0,
    };
    let mut incoming;
    if random.z < bsdf.chances.x {
        incoming = sample_cosine(random.truncate());
    } else {
        let half =
            if is_rough(bsdf) { sample_visible_normal(bsdf.outgoing, bsdf.alpha, random.truncate()) } else { Vec3::Z };
        let before_glass = bsdf.chances.x + bsdf.chances.y;
        let weight = if random.z >= before_glass {
            incoming = sample_glass(bsdf.eta, bsdf.outgoing, half, reuse(random.z, before_glass, bsdf.chances.z));
            Vec3::splat(bsdf.glass / bsdf.chances.z / if incoming.z < 0.0 { bsdf.eta * bsdf.eta } else { 1.0 })
        } else {
            incoming = reflect(-bsdf.outgoing, half);
            incoming.z = incoming.z.max(0.0);
            bsdf.head_on.lerp(bsdf.grazing, schlick_weight(bsdf.outgoing.z)) / bsdf.chances.y
        };
        if incoming.z == 0.0 {
            return Bounce::default();
        }
        if !is_rough(bsdf) {
            return bounce(incoming, weight, 0.0);
        }
    }
    let response = evaluate_bsdf(bsdf, incoming);
    if response.pdf > 0.0 { bounce(incoming, response.value / response.pdf, response.pdf) } else { Bounce::default() }
}
