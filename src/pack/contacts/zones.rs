//! From the surfaces that touch to each object's zone and rank.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::records::ContactZone;
use super::search::{Survey, Touch};
use crate::pack::geometry::Geometry;
use crate::pack::materials::Materials;
use crate::pack::records::{HIDES_BACK, MAY_PASS, Material, ONE_SIDED, SUBSURFACE, WITH_COLORS};
use crate::scene::{Scene, Shape, is_closed};
use crate::shared::constants::FAR;

/// One for each object, or none if nothing that can be seen touches.
pub(crate) fn contact_zones(
    scene: &Scene,
    geometry: &Geometry,
    materials: &Materials,
    surveys: &[Survey],
) -> Vec<ContactZone> {
    let material = |object: usize| &materials.records[geometry.objects[object].material as usize];
    let is_opaque = |object: usize| {
        let &Material { flags, emission, diffuse_transmission, .. } = material(object);
        flags & (MAY_PASS | HIDES_BACK | SUBSURFACE) == 0 && emission == Vec3::ZERO && diffuse_transmission == 0.0
    };
    let is_even = |object: usize| {
        let is_varied = geometry.objects[object].flags & WITH_COLORS != 0
            || material(object).flags & ONE_SIDED != 0
            || material(object).texture_count > 0;
        is_opaque(object) && !is_varied
    };
    let mut known = HashMap::new();
    let mut is_solid = |object: usize| match &scene.objects[object].shape {
        Shape::Mesh(mesh) => *known.entry(Arc::as_ptr(mesh)).or_insert_with(|| is_closed(mesh)),
        shape => matches!(shape, Shape::Box { .. }),
    };

    let empty = ContactZone { low: Vec3::splat(FAR), high: Vec3::splat(-FAR), ..ContactZone::default() };
    let mut zones = Vec::new();
    for (own, touch) in
        surveys.iter().enumerate().flat_map(|(own, survey)| survey.touches.iter().map(move |touch| (own, touch)))
    {
        let Touch { other, thickness, bounds, is_face_to_face } = *touch;
        // A crate hides the floor under it, and its own underside.
        let smaller = if surveys[own].area <= surveys[other].area { own } else { other };
        if is_face_to_face && is_opaque(own) && is_opaque(other) && is_solid(smaller) {
            continue;
        }
        // Then either will do, as long as it does not shadow the other.
        let is_twin = own == other && is_opaque(own) && !is_face_to_face;
        let (low, high) = if is_twin || (is_even(own) && is_even(other) && material(own) == material(other)) {
            (empty.low, empty.high)
        } else if surveys[own].is_complete || surveys[other].is_complete {
            (bounds.min.as_vec3(), bounds.max.as_vec3())
        } else {
            (empty.high, empty.low)
        };
        zones.resize(surveys.len(), empty);
        for object in [own, other] {
            let zone = &mut zones[object];
            (zone.low, zone.high, zone.thickness) =
                (zone.low.min(low), zone.high.max(high), zone.thickness.max(thickness as f32));
        }
    }

    // Ties go by what the materials are, so that the order in the file decides nothing.
    let standing = |&object: &usize| {
        let record = material(object);
        let smallness = !(surveys[object].area as f32).to_bits() >> 8;
        let looks = Material { medium: 0, fillings: 0, first_texture: 0, ..*record };
        let medium = materials.media[record.medium as usize];
        let tie = [bytemuck::bytes_of(&looks), bytemuck::bytes_of(&medium)].concat();
        (record.emission != Vec3::ZERO, record.flags & MAY_PASS != 0, smallness, tie)
    };
    let mut order: Vec<usize> = (0..zones.len()).filter(|&object| zones[object].low.x < FAR).collect();
    order.sort_by_cached_key(standing);
    (1..).zip(order).for_each(|(rank, object)| zones[object].rank = rank);
    zones
}
