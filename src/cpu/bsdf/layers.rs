//! From a material to the weights of its lobes, for one view.
//!
//! Twin of `shaders/bsdf/layers.wgsl`, which has the reasons and sources.

use glam::{FloatExt, Mat3, Vec2, Vec3, Vec4};

use super::albedo::{anisotropic_albedo, glass_albedo, specular_albedo};
use super::thin_film::{ThinFilm, film_of, film_reflectance, glass_reflectance, has_film, index_of_reflectance};
use crate::cpu::geometry::surface::Surface;
use crate::cpu::math::basis::basis_around;
use crate::cpu::medium::stack::MediumInterface;
use crate::cpu::prelude::*;
use crate::math::microfacet::{fresnel_conductor, schlick_weight};
use crate::math::{normalize, reflect};

#[derive(Clone, Copy, Default)]
pub(crate) struct Bsdf {
    pub basis: Mat3,
    pub outgoing: Vec3,
    pub alpha: Vec2,
    pub is_beckmann: bool,
    pub diffuse: Vec3,
    pub falloff: f32,
    pub translucent: Vec3,
    /// Whether that is not zero, which is asked at every turn.
    pub is_translucent: bool,
    pub sheen: Vec3,
    pub sheen_roughness: f32,
    pub f0: Vec3,
    pub f90: Vec3,
    pub exact: Vec3,
    pub exact_eta: Vec3,
    pub exact_k: Vec3,
    pub thin_film: ThinFilm,
    pub film_metal: Vec3,
    pub film_eta: Vec3,
    pub film_k: Vec3,
    pub film_mean: Vec3,
    pub glass: f32,
    pub eta: f32,
    pub eta_scale: f32,
    pub transmitted: Vec3,
    pub through: Vec3,
    pub coat: f32,
    pub coat_alpha: f32,
    pub coat_normal: Vec3,
    pub probabilities: Vec4,
}

#[inline]
fn alpha_of(roughness: f32) -> f32 {
    let alpha = roughness * roughness;
    if alpha >= LEAST_ALPHA { alpha } else { 0.0 }
}

#[inline]
pub(crate) fn local_view(basis: &Mat3, view: Vec3) -> Vec3 {
    let local = basis.transpose_mul_vec3(view);
    local.with_z(local.z.clamp(1e-6, 1.0))
}

#[inline]
fn ensure_valid_reflection(shading: Vec3, geometric: Vec3, view: Vec3) -> Vec3 {
    let reflected = reflect(-view, shading);
    let shortfall = (0.9 * view.dot(geometric)).min(0.01) - reflected.dot(geometric);
    if shortfall <= 0.0 {
        return shading;
    }
    (view + (reflected + shortfall * geometric).normalize()).normalize()
}

fn tangent_space(surface: &Surface, tangent: Vec4) -> Mat3 {
    let (normal, side) = (surface.shading_normal, if surface.is_front { 1.0 } else { -1.0 });
    let right = normalize(tangent.truncate().reject_from_normalized(normal)) * side;
    Mat3::from_cols(right, normal.cross(right) * tangent.w * side, normal)
}

#[inline(always)]
pub(crate) fn mapped_normal(surface: &Surface, tangent: Vec4, is_mapped: bool, mapped: Vec3, view: Vec3) -> Vec3 {
    let mut normal = surface.shading_normal;
    if is_mapped {
        let turned = normalize(tangent_space(surface, tangent) * mapped);
        normal = if turned.dot(surface.normal) > 1e-3 { turned } else { normal };
    }
    ensure_valid_reflection(normal, surface.normal, view)
}

fn with_bump(flat: &Surface, material: &Material) -> Surface {
    let along = material.slope.reject_from_normalized(flat.shading_normal);
    let tilted = normalize(flat.shading_normal - if flat.is_front { along } else { -along });
    Surface { shading_normal: if tilted.dot(flat.normal) > 1e-3 { tilted } else { flat.shading_normal }, ..*flat }
}

fn head_on_reflectance(eta: Vec3, k: Vec3) -> Vec3 {
    ((eta - 1.0) * (eta - 1.0) + k * k) / ((eta + 1.0) * (eta + 1.0) + k * k)
}

#[inline]
pub(crate) fn fresnel_correction(bsdf: &Bsdf, cosine: f32) -> Vec3 {
    let mut filmed = Vec3::ZERO;
    if bsdf.film_metal != Vec3::ZERO {
        filmed =
            bsdf.film_metal * (film_reflectance(bsdf.thin_film, cosine, bsdf.film_eta, bsdf.film_k) - bsdf.film_mean);
    }
    if bsdf.exact == Vec3::ZERO {
        return filmed;
    }
    let schlick = head_on_reflectance(bsdf.exact_eta, bsdf.exact_k).lerp(Vec3::ONE, schlick_weight(cosine));
    filmed + bsdf.exact * (fresnel_conductor(cosine.clamp(0.0, 1.0), bsdf.exact_eta, bsdf.exact_k) - schlick)
}

#[inline]
fn albedo_of_facets(bsdf: &Bsdf, ggx: Vec2) -> Vec2 {
    if bsdf.is_beckmann { ggx / ggx.element_sum() } else { ggx }
}

#[inline]
fn schlick_albedo(scene: &Packed, cosine: f32, roughness: f32) -> Vec2 {
    if alpha_of(roughness) > 0.0 {
        return specular_albedo(scene, cosine, roughness).truncate().truncate();
    }
    let weight = schlick_weight(cosine);
    Vec2::new(1.0 - weight, weight)
}

fn facet_cosine(bsdf: &Bsdf, albedo: Vec2) -> f32 {
    if bsdf.alpha.x > 0.0 { 1.0 - (albedo.y / albedo.element_sum()).max(1e-20).powf(0.2) } else { bsdf.outgoing.z }
}

fn apply_anisotropy(bsdf: &mut Bsdf, direction: Vec3, strength: f32) {
    let normal = bsdf.basis.z_axis;
    let along = normalize(direction.reject_from_normalized(normal));
    if along != Vec3::ZERO {
        bsdf.basis = Mat3::from_cols(along, normal.cross(along), normal);
        let alpha = bsdf.alpha.y.max(LEAST_ALPHA);
        bsdf.alpha = Vec2::new(alpha.lerp(1.0, strength * strength), alpha);
    }
}

fn add_coat(scene: &Packed, bsdf: &mut Bsdf, material: &Material, normal: Vec3, view: Vec3) -> f32 {
    let albedo = schlick_albedo(scene, normal.dot(view).clamp(1e-6, 1.0), material.clearcoat_roughness);
    let share = material.clearcoat * (COAT_F0 * albedo.x + albedo.y);
    (bsdf.coat, bsdf.coat_alpha, bsdf.coat_normal) =
        (material.clearcoat, alpha_of(material.clearcoat_roughness), normal);
    bsdf.probabilities.w = share;
    1.0 - share
}

fn add_sheen(scene: &Packed, bsdf: &mut Bsdf, material: &Material, arriving: f32) -> f32 {
    let albedo = specular_albedo(scene, bsdf.outgoing.z, material.sheen_roughness).z;
    let share = material.sheen_color.max_element() * albedo.min(1.0);
    (bsdf.sheen, bsdf.sheen_roughness) = (material.sheen_color * arriving / albedo.max(1.0), material.sheen_roughness);
    bsdf.probabilities.x = arriving * share.max(0.02);
    arriving * (1.0 - share)
}

#[inline]
fn add_metal(bsdf: &mut Bsdf, material: &Material, albedo: Vec2, weight: f32) {
    let loss = 1.0 / (albedo.x + albedo.y) - 1.0;
    if material.flags & CONDUCTOR != 0 {
        let head_on = head_on_reflectance(material.eta, material.k);
        bsdf.exact = material.color * weight * (1.0 + material.color * head_on * loss);
        (bsdf.exact_eta, bsdf.exact_k, bsdf.f0, bsdf.f90) =
            (material.eta, material.k, head_on * bsdf.exact, bsdf.exact);
        return;
    }
    let gain = weight * (1.0 + material.color * loss);
    (bsdf.f0, bsdf.f90) = (material.color * gain, gain);
}

fn add_filmed_metal(bsdf: &mut Bsdf, material: &Material, albedo: Vec2, weight: f32) {
    let is_exact = material.flags & CONDUCTOR != 0;
    let (tint, eta) =
        if is_exact { (material.color, material.eta) } else { (Vec3::ONE, index_of_reflectance(material.color)) };
    let mean = film_reflectance(bsdf.thin_film, facet_cosine(bsdf, albedo), eta, material.k);
    (bsdf.film_eta, bsdf.film_k, bsdf.film_mean) = (eta, material.k, mean);
    let gain = tint * weight * (1.0 + tint * mean * (1.0 / albedo.element_sum() - 1.0));
    bsdf.f0 += mean * gain;
    bsdf.f90 += mean * gain;
    if bsdf.alpha.x > 0.0 {
        bsdf.film_metal = gain;
    }
}

fn add_sheet(scene: &Packed, bsdf: &mut Bsdf, material: &Material, eta: f32, weight: f32) {
    let single = glass_reflectance(bsdf.thin_film, bsdf.outgoing.z, eta);
    let reflected = 2.0 * single / (1.0 + single);
    let gain =
        weight / albedo_of_facets(bsdf, schlick_albedo(scene, bsdf.outgoing.z, material.roughness)).element_sum();
    bsdf.f0 += reflected * gain;
    bsdf.f90 += reflected * gain;
    if bsdf.alpha.x > 0.0 {
        (bsdf.transmitted, bsdf.probabilities.z) =
            (material.color * (1.0 - reflected) * gain, weight * (1.0 - reflected).max_element());
    } else {
        bsdf.through = material.color * (1.0 - reflected) * weight;
    }
    bsdf.probabilities.y = weight - bsdf.probabilities.z;
}

#[inline]
fn add_glass(scene: &Packed, bsdf: &mut Bsdf, material: &Material, boundary: &MediumInterface, weight: f32) {
    if boundary.is_invisible {
        let mut reflected = Vec3::ZERO;
        if has_film(bsdf.thin_film) && material.ior == 1.0 {
            reflected = glass_reflectance(bsdf.thin_film, bsdf.outgoing.z, 1.0);
            bsdf.f0 += reflected * weight;
            bsdf.f90 += reflected * weight;
        }
        bsdf.through = material.color * (1.0 - reflected) * weight;
        return;
    }
    if boundary.is_thin {
        return add_sheet(scene, bsdf, material, boundary.eta, weight);
    }
    bsdf.glass = weight;
    if bsdf.alpha.y > 0.0 && !bsdf.is_beckmann {
        bsdf.glass /= glass_albedo(scene, bsdf.outgoing.z, material.roughness, boundary.eta);
    }
    (bsdf.eta, bsdf.transmitted, bsdf.probabilities.z) = (boundary.eta, material.color * bsdf.glass, weight);
}

fn add_skin(scene: &Packed, bsdf: &mut Bsdf, material: &Material, layer: Vec2, weight: f32) -> Vec3 {
    let [head_on, slanted] = [1.0, 0.3].map(|cosine| layer.dot(schlick_albedo(scene, cosine, material.roughness)));
    bsdf.falloff = ((slanted - head_on) / (schlick_weight(0.3) * (1.0 - head_on)).max(1e-6)).clamp(0.0, 1.0);
    if material.flags & CONDUCTOR == 0 {
        (bsdf.exact, bsdf.exact_eta) = (Vec3::splat(material.specular * weight), Vec3::splat(material.ior));
    }
    let escaping = (1.0 - head_on) * (1.0 - bsdf.falloff / 21.0) / (material.ior * material.ior);
    let deepened = material.color * escaping / (1.0 - material.color * (1.0 - escaping)).max(Vec3::splat(1e-6));
    material.color.lerp(deepened, material.internal_scattering)
}

fn add_dielectric_film(bsdf: &mut Bsdf, material: &Material, f0: Vec3, albedo: Vec2, weight: f32) -> Vec3 {
    let layer = bsdf.thin_film;
    let reflected = film_reflectance(layer, facet_cosine(bsdf, albedo), index_of_reflectance(f0), Vec3::ZERO);
    bsdf.f0 += reflected * weight * layer.strength;
    bsdf.f90 += reflected * weight * layer.strength;
    if material.flags & CONDUCTOR == 0 {
        bsdf.exact *= 1.0 - layer.strength;
    }
    (1.0 - reflected * albedo.element_sum()).clamp(Vec3::ZERO, Vec3::ONE)
}

fn add_dielectric(scene: &Packed, bsdf: &mut Bsdf, material: &Material, albedo: Vec2, weight: f32) {
    let f0 = material.f0.min(Vec3::ONE) * material.specular;
    let (mut color, mut reflected) = (material.color, f0.max_element() * albedo.x + material.specular * albedo.y);
    if material.flags & PLASTIC != 0 && weight > 0.0 {
        color = add_skin(scene, bsdf, material, Vec2::new(f0.max_element(), material.specular), weight);
        if material.flags & CONDUCTOR == 0 {
            reflected += fresnel_correction(bsdf, bsdf.outgoing.z).x * bsdf.falloff / weight;
        }
    }
    let (mut entering, mut bare) = (Vec3::splat((1.0 - reflected).max(0.0)), weight);
    if has_film(bsdf.thin_film) && weight > 0.0 {
        entering = entering.lerp(add_dielectric_film(bsdf, material, f0, albedo, weight), bsdf.thin_film.strength);
        bare *= 1.0 - bsdf.thin_film.strength;
    }
    let (matte, below) = (entering.min_element(), color * weight * entering);
    let thin = if material.medium == 0 { material.transmission } else { 0.0 };
    bsdf.f0 += f0 * bare;
    bsdf.f90 += material.specular * bare;
    bsdf.diffuse = color * weight * matte * (1.0 - thin);
    if material.diffuse_transmission > 0.0 {
        let share = weight * matte * (1.0 - thin) * material.diffuse_transmission;
        bsdf.translucent = material.diffuse_transmission_color * share;
        bsdf.is_translucent = bsdf.translucent != Vec3::ZERO;
        bsdf.diffuse *= 1.0 - material.diffuse_transmission;
    }
    bsdf.probabilities.x += bsdf.diffuse.max_element() + bsdf.translucent.max_element();
    if thin > 0.0 && bsdf.alpha.x > 0.0 {
        (bsdf.transmitted, bsdf.probabilities.z) = (below * thin / (albedo.x + albedo.y), below.max_element() * thin);
    } else if thin > 0.0 {
        bsdf.through = below * thin;
    }
}

fn add_layers(scene: &Packed, bsdf: &mut Bsdf, material: &Material, boundary: &MediumInterface, under_coat: f32) {
    let mut arriving = under_coat;
    if material.sheen_color != Vec3::ZERO {
        arriving = add_sheen(scene, bsdf, material, arriving);
    }
    let mut albedo = schlick_albedo(scene, bsdf.outgoing.z, material.roughness);
    if bsdf.alpha.x != bsdf.alpha.y {
        albedo = anisotropic_albedo(scene, bsdf.outgoing, bsdf.alpha, material.anisotropy).truncate().truncate();
    }
    albedo = albedo_of_facets(bsdf, albedo);
    bsdf.thin_film = film_of(material);
    let metal = arriving * material.metallic;
    add_metal(bsdf, material, albedo, metal * (1.0 - bsdf.thin_film.strength));
    let dielectric = arriving * (1.0 - material.metallic);
    let solid = if material.medium != 0 { material.transmission } else { 0.0 };
    if solid > 0.0 {
        add_glass(scene, bsdf, material, boundary, dielectric * solid);
    }
    add_dielectric(scene, bsdf, material, albedo, dielectric * (1.0 - solid));
    if has_film(bsdf.thin_film) && metal > 0.0 {
        add_filmed_metal(bsdf, material, albedo, metal * bsdf.thin_film.strength);
    }
    bsdf.probabilities.y = (bsdf.f0 * albedo.x + bsdf.f90 * albedo.y).max_element();
    let probabilities = bsdf.probabilities.map(f32::sqrt);
    bsdf.probabilities = probabilities / probabilities.element_sum().max(f32::MIN_POSITIVE);
}

#[inline(always)]
pub(crate) fn bsdf_at(
    scene: &Packed,
    flat: &Surface,
    tangent: Vec4,
    material: &Material,
    view: Vec3,
    boundary: &MediumInterface,
    mode: u32,
) -> Bsdf {
    let surface = if material.flags & BUMP_MAPPED != 0 { &with_bump(flat, material) } else { flat };
    let eta_scale = if mode == RADIANCE_TRANSPORT { boundary.eta_scale } else { 1.0 };
    let is_black = material.kind == UNLIT || (!surface.is_front && material.flags & ONE_SIDED != 0);
    if material.kind == DIFFUSE || is_black {
        let diffuse = if is_black { Vec3::ZERO } else { material.color };
        return Bsdf {
            basis: basis_around(surface.shading_normal),
            diffuse,
            probabilities: Vec4::X,
            eta_scale,
            ..Bsdf::default()
        };
    }
    let normal = |surface: &Surface, flag: u32, mapped: Vec3| {
        mapped_normal(surface, tangent, material.flags & flag != 0, mapped, view)
    };
    let alpha = Vec2::splat(alpha_of(material.roughness));
    let mut bsdf = Bsdf {
        basis: basis_around(normal(surface, NORMAL_MAPPED, material.normal)),
        alpha,
        eta_scale,
        ..Bsdf::default()
    };
    bsdf.is_beckmann = material.flags & BECKMANN != 0;
    if material.anisotropy > 0.0 && material.medium == 0 {
        let direction = tangent_space(surface, tangent) * material.anisotropy_direction.extend(0.0);
        apply_anisotropy(&mut bsdf, direction, material.anisotropy);
    }
    bsdf.outgoing = local_view(&bsdf.basis, view);
    match material.kind {
        PBR => {
            let mut under_coat = 1.0;
            if material.clearcoat > 0.0 {
                under_coat =
                    add_coat(scene, &mut bsdf, material, normal(flat, COAT_NORMAL_MAPPED, material.coat_normal), view);
            }
            add_layers(scene, &mut bsdf, material, boundary, under_coat);
        }
        METAL => {
            let albedo = albedo_of_facets(&bsdf, schlick_albedo(scene, bsdf.outgoing.z, material.roughness));
            add_metal(&mut bsdf, material, albedo, 1.0);
            bsdf.probabilities.y = 1.0;
        }
        _ => add_glass(scene, &mut bsdf, material, boundary, 1.0),
    }
    bsdf
}
