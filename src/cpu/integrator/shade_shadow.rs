//! The stage for a shadow ray that has been traced.
//!
//! Twin of `shaders/integrator/shade_shadow.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::state::{PathState, ShadowState, add_light};
use crate::cpu::bsdf::layers::bsdf_at;
use crate::cpu::bsdf::mixture::transparency;
use crate::cpu::geometry::contact::{Contact, contact_interface, ray_through};
use crate::cpu::geometry::ray::Ray;
use crate::cpu::geometry::surface::surface_at;
use crate::cpu::medium::connection::{refraction_correction, share_through_glass};
use crate::cpu::medium::contents::contents_of;
use crate::cpu::medium::flight::ray_transmittance;
use crate::cpu::medium::stack::dominant_medium;
use crate::cpu::prelude::*;
use crate::cpu::texture::mapping::{shading_point_of, tangent_at};
use crate::cpu::texture::material::{coverage, material_at, may_pass};
use crate::math::microfacet::fresnel_dielectric;

fn pass_shadow(
    scene: &Packed,
    before: &ShadowState,
    ray: &Ray,
    contact: &Contact,
    object: &Object,
    plain: &Material,
    steps: u32,
) -> Option<ShadowState> {
    let hit = &contact.hit;
    let surface = surface_at(scene, ray, hit, object);
    let (at, mut storage) = (shading_point_of(hit, &surface), None);
    let material = material_at(scene, &at, object, plain, EVERY_SLOT, &mut storage);
    let boundary = contact_interface(scene, contact, before.media, material, surface.is_front, true);
    let tangent = tangent_at(scene, &at, object, material);
    let bsdf = bsdf_at(scene, &surface, tangent, material, -ray.direction, &boundary, RADIANCE_TRANSPORT);
    let mut passed = transparency(material, &bsdf);
    if before.is_for_alpha && bsdf.glass > 0.0 {
        passed += coverage(material) * bsdf.transmitted * (1.0 - fresnel_dielectric(bsdf.outgoing.z, bsdf.eta));
    }
    let mut connection = before.connection;
    if connection.crosses_glass && bsdf.glass > 0.0 && bsdf.alpha.y < SHARP_ALPHA {
        passed += coverage(material) * share_through_glass(&bsdf);
        if std::mem::take(&mut connection.is_within) {
            let (even, length) = (contents_of(scene, before.media, steps).even, hit.distance - ray.start);
            let index = dominant_medium(scene, before.media).ior.max(1.0 / boundary.eta);
            passed *= refraction_correction(&connection, &even, ray.direction, length, bsdf.basis.z_axis, index);
        }
    }
    let contribution = before.contribution * passed;
    let shadow =
        ShadowState { ray: ray_through(ray, contact), media: boundary.beyond, contribution, connection, ..*before };
    contribution.cmpgt(Vec3::ZERO).any().then_some(shadow)
}

#[inline(always)]
pub(crate) fn shade_shadow(
    scene: &Packed,
    path: &mut PathState,
    mut shadow: ShadowState,
    ray: &Ray,
    contact: &Contact,
) -> Option<ShadowState> {
    let hit = &contact.hit;
    let object = (hit.primitive_index != NONE).then(|| scene.object(hit.object));
    let met = object.map(|object| (object, scene.material(object.material)));
    if met.is_some_and(|(_, material)| !may_pass(material)) {
        return None;
    }
    if scene.features.absorption || scene.features.media {
        shadow.contribution *= ray_transmittance(scene, shadow.media, ray, hit, path.steps, path.rng);
    }
    let Some((object, material)) = met else {
        if shadow.is_for_alpha {
            path.alpha = (path.alpha - shadow.contribution.element_sum() / 3.0).max(0.0);
        } else {
            add_light(scene, path, shadow.contribution);
        }
        return None;
    };
    if !ray.any_hit {
        return pass_shadow(scene, &shadow, ray, contact, object, material, path.steps);
    }
    (scene.features.clear_surfaces || shadow.is_for_alpha)
        .then_some(ShadowState { ray: Ray { any_hit: false, ..*ray }, ..shadow })
}
