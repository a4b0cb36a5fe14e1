//! The ground-truth passes. One ray for each pixel is cast here whatever device renders, so that every device and
//! every seed gives the same bits.

use glam::{DVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::prelude::*;
use crate::cpu::geometry::contact::{find_contact, ray_through};
use crate::cpu::geometry::ray::Ray;
use crate::cpu::geometry::surface::surface_at;
use crate::cpu::texture::mapping::shading_point_of;
use crate::cpu::texture::material::{coverage, is_hidden, material_at, may_pass};
use crate::film::{FirstSurface, GroundTruth, Region};

/// A blended surface that covers less is looked through.
const LEAST_COVERAGE: f32 = 0.5;

pub(crate) fn ground_truth(packed: &Packed, region: Region) -> GroundTruth {
    let scene = &packed.scene;
    let mut material_numbers = vec![0; scene.materials.len()];
    (1..).zip(scene.used_materials()).for_each(|(number, id)| material_numbers[id.index()] = number);

    let mut surfaces: Vec<FirstSurface> = bytemuck::zeroed_vec(region.area());
    surfaces.par_chunks_mut(region.width as usize).enumerate().for_each(|(row, surfaces)| {
        for (left, surface) in (region.left..).zip(surfaces) {
            if let Some(first) = first_surface(packed, UVec2::new(left, region.top + row as u32)) {
                let material = scene.objects[first.object as usize - 1].material;
                *surface = FirstSurface { material: material_numbers[material.index()], ..first };
            }
        }
    });
    let camera = scene.calibration().cropped(DVec2::new(region.left.into(), region.top.into()));
    GroundTruth { camera, names: scene.names(), surfaces }
}

/// Through the centres of the pixel and of the lens.
fn central_ray(uniforms: &Uniforms, pixel: UVec2) -> Ray {
    let Vec2 { x, y } = (pixel.as_vec2() + 0.5 - uniforms.size.as_vec2() / 2.0) * uniforms.pixel_size;
    let aside = x * uniforms.right - y * uniforms.up;
    let (origin, direction) = match uniforms.orthographic {
        0 => (uniforms.position, (uniforms.forward + aside).normalize()),
        _ => (uniforms.position + aside, uniforms.forward),
    };
    Ray { origin, direction, start: 0.0, end: FAR, skip: NONE, any_hit: false, under: 0 }
}

/// Glass is a surface like any other. The holes of a cut-out and the bounds of a medium are none.
fn first_surface(scene: &Packed, pixel: UVec2) -> Option<FirstSurface> {
    let Uniforms { position, forward, unit, .. } = scene.uniforms;
    let mut ray = central_ray(&scene.uniforms, pixel);
    loop {
        let contact = find_contact(scene, &ray, 0);
        let hit = Some(&contact.hit).filter(|hit| hit.primitive_index != NONE)?;
        let object = scene.object(hit.object);
        let (material, surface) = (scene.material(object.material), surface_at(scene, &ray, hit, object));
        let covered =
            || coverage(material_at(scene, &shading_point_of(hit, &surface), object, material, EVERY_SLOT, &mut None));
        let is_absent = material.flags & UNSEEN != 0
            || is_hidden(material, surface.is_front)
            || (may_pass(material) && covered() < LEAST_COVERAGE);
        if !is_absent {
            let depth = (surface.point - position).dot(forward) * unit;
            return Some(FirstSurface { normal: surface.shading_normal, depth, object: hit.object + 1, material: 0 });
        }
        ray = ray_through(&ray, &contact);
    }
}
