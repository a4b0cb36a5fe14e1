//! Drives an integrator from outside, and records each ray, for `raylume probe`. The integrators know nothing of it,
//! so a render pays nothing, and what is recorded is what they really do.
//!
//! Twin of `shaders/kernel/probe.wgsl`, which has the reasons and sources.

use glam::{UVec2, Vec3, Vec4};

use super::photons::with_photon_maps;
use crate::cpu::geometry::contact::{Contact, contact_interface, find_contact};
use crate::cpu::geometry::ray::Ray;
use crate::cpu::geometry::surface::surface_at;
use crate::cpu::integrator::path::{advance_path, has_ended, has_shadow_ray, next_media, next_ray};
use crate::cpu::integrator::state::{is_walking, start_path};
use crate::cpu::integrator::whitted::{Branch, Branches, first_branch, follow_branch, keep_branch, take_heaviest};
use crate::cpu::medium::dispersion::index_change;
use crate::cpu::medium::stack::Media;
use crate::cpu::prelude::*;

pub(crate) fn record_of(
    scene: &Packed,
    ray: &Ray,
    contact: &Contact,
    media: Media,
    bounces: u32,
    is_shadow: bool,
    wavelength: f32,
) -> RayRecord {
    let hit = &contact.hit;
    let mut record = RayRecord {
        origin: ray.origin + ray.start * ray.direction,
        flags: flag_if(is_shadow, RAY_IS_SHADOW),
        direction: ray.direction,
        distance: hit.distance - ray.start,
        object: if hit.primitive_index == NONE { NONE } else { hit.object },
        bounces,
        ..RayRecord::default()
    };
    if hit.primitive_index != NONE && !is_shadow {
        let object = scene.object(hit.object);
        let surface = surface_at(scene, ray, hit, object);
        record.flags |= flag_if(surface.is_front, RAY_HITS_FRONT);
        record.flags |= flag_if(contact.is_joint || contact.skip != hit.id, RAY_MEETS_SEVERAL);
        (record.point, record.normal, record.part) = (surface.point, surface.shading_normal, hit.id - object.first_id);
        let material = scene.material(object.material);
        let boundary = contact_interface(scene, contact, media, material, surface.is_front, false);
        record.eta = boundary.eta;
        if wavelength > 0.0 {
            record.eta *= index_change(scene, media, &boundary, material.medium, surface.is_front, wavelength);
        }
    }
    record
}

pub(crate) fn record_path(scene: &Packed, pixel: UVec2, index: u32) -> Vec<RayRecord> {
    let mut path = start_path(scene, pixel, index);
    let (mut records, mut shadow) = (Vec::new(), None);
    while !has_ended(&path, &shadow) && records.len() < MOST_RECORDED_RAYS as usize {
        let ray = next_ray(&path, &shadow);
        let contact = find_contact(scene, &ray, next_media(&path, &shadow));
        let mut record =
            record_of(scene, &ray, &contact, path.media, path.bounces, has_shadow_ray(&shadow), path.wavelength);
        let (steps, was_walking) = (path.steps, is_walking(&path));
        shadow = advance_path(scene, &mut path, shadow, &ray, &contact);
        let is_last = has_ended(&path, &shadow);
        let scatters = path.bounces > record.bounces || (was_walking && !is_walking(&path));
        record.flags |= flag_if(path.is_active && path.ray.start > 0.0, RAY_PASSES);
        record.flags |= flag_if(scatters, RAY_SCATTERS) | flag_if(is_last, RAY_IS_LAST);
        if path.steps > steps {
            record.flags = record.flags & RAY_IS_LAST | RAY_SCATTERS | RAY_ENDS_IN_MEDIUM;
            (record.point, record.distance, record.object) =
                (path.ray.origin, record.origin.distance(path.ray.origin), NONE);
        }
        record.wavelength = if path.is_dispersed { path.wavelength } else { 0.0 };
        (record.next_direction, record.throughput, record.pdf) = (path.ray.direction, path.throughput, path.last.pdf);
        records.push(RayRecord { color: path.radiance.extend(path.alpha), caustic: path.caustic, ..record });
    }
    records
}

fn record_child(record: &mut RayRecord, child: &Branch) {
    if child.bounces == record.bounces {
        record.flags |= RAY_PASSES;
    } else {
        record.flags |= if record.flags & RAY_SCATTERS != 0 { RAY_SPLITS } else { RAY_SCATTERS };
    }
    (record.next_direction, record.throughput) = (child.ray.direction, child.weight);
}

fn record_branches(scene: &Packed, pixel: UVec2, index: u32) -> Vec<RayRecord> {
    let (mut branches, mut branch) = (Branches::default(), first_branch(scene, pixel, index));
    let (mut records, mut color, mut is_last) = (Vec::new(), Vec4::W, false);
    while !is_last {
        let contact = find_contact(scene, &branch.ray, branch.media);
        let mut record = record_of(scene, &branch.ray, &contact, branch.media, branch.bounces, false, 0.0);
        let mut children = Branches::default();
        color += follow_branch(scene, &mut children, branch);
        for child in children.into_iter().take_while(|child| child.weight.max_element() > 0.0) {
            record_child(&mut record, &child);
            keep_branch(&mut branches, child);
        }
        branch = take_heaviest(&mut branches);
        is_last = records.len() + 1 == MOST_RAYS as usize || branch.weight == Vec3::ZERO;
        records.push(RayRecord { flags: record.flags | flag_if(is_last, RAY_IS_LAST), color, ..record });
    }
    records
}

pub(crate) fn record_rays(scene: &Packed, pixel: UVec2, index: u32) -> Vec<RayRecord> {
    let scene = &with_photon_maps(scene, index..index.saturating_add(1));
    if scene.features.whitted { record_branches(scene, pixel, index) } else { record_path(scene, pixel, index) }
}
