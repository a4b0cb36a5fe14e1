//! Samples one lamp or one emitting primitive.
//!
//! Twin of `shaders/light/emitters.wgsl`, which has the reasons and sources.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec2, Vec3};

use super::emission::through_coat;
use super::sample::LightSample;
use crate::cpu::geometry::instance::{flat_in_world, is_instanced};
use crate::cpu::geometry::ray::{Hit, Ray};
use crate::cpu::geometry::shapes::{LocalRay, intersect_flat, kind_of};
use crate::cpu::geometry::surface::{SurfacePoint, contact_thickness, flat_point, round_point};
use crate::cpu::math::basis::basis_around;
use crate::cpu::prelude::*;
use crate::cpu::sampling::warp::{sample_cone, sample_disk, sample_solid_angle, sample_triangle, solid_angle};
use crate::cpu::texture::mapping::ShadingPoint;
use crate::cpu::texture::material::{coverage, material_at};
use crate::math::normalize;

#[derive(Default)]
struct SphericalQuad {
    a: Vec3,
    b: Vec3,
    c: Vec3,
    d: Vec3,
    angles: Vec2,
}

pub(crate) struct ShapeSample {
    pub on_shape: SurfacePoint,
    uv: Vec2,
    pdf: f32,
}

pub(crate) fn sample_lamp(lamp: &Lamp, point: Vec3) -> LightSample {
    let offset = lamp.position - point;
    let (squared, direction) = (offset.length_squared(), normalize(offset));
    let versine = 0.5 * (direction + lamp.direction).length_squared();
    let cone = (lamp.cone_offset - versine * lamp.cone_scale).clamp(0.0, 1.0);
    let ranged = squared * lamp.inverse_range * lamp.inverse_range;
    let falloff = cone * cone * (1.0 - ranged * ranged).clamp(0.0, 1.0) / squared.max(f32::MIN_POSITIVE);
    let radiance = lamp.intensity * falloff;
    LightSample { direction, radiance, pdf: 1.0, end: lamp.position, is_distant: false, emitter: 0, is_delta: true }
}

#[inline(always)]
fn area_pdf(point: Vec3, on_shape: &SurfacePoint, density: f32) -> f32 {
    let offset = point - on_shape.point;
    let (height, squared) = (offset.dot(on_shape.normal), offset.length_squared());
    if height > on_shape.error_bound { density * squared * (squared.sqrt() / height) } else { 0.0 }
}

#[inline(always)]
pub(crate) fn flat_density(placed: &Primitive) -> f32 {
    let span = placed.b.cross(placed.c);
    let parallelograms = match kind_of(placed) {
        TRIANGLE => 2.0,
        DISK => 1.0 / PI,
        _ => 1.0,
    };
    parallelograms / span.dot(normalize(span))
}

#[inline(always)]
fn spherical_quad(point: Vec3, placed: &Primitive) -> SphericalQuad {
    let (kind, corner) = (kind_of(placed), placed.a - point);
    let size = placed.b.length_squared() + placed.c.length_squared();
    if kind == DISK || (corner + (placed.b + placed.c) / 2.0).length_squared() > 2.0 * size {
        return SphericalQuad::default();
    }
    let (a, b, d) = (normalize(corner), normalize(corner + placed.b), normalize(corner + placed.c));
    let c = if kind == QUAD { normalize(corner + placed.b + placed.c) } else { d };
    let angles = Vec2::new(solid_angle(a, b, c), if kind == QUAD { solid_angle(a, d, c) } else { 0.0 });
    SphericalQuad { a, b, c, d, angles: if angles.element_sum() > LEAST_SOLID_ANGLE { angles } else { Vec2::ZERO } }
}

#[inline(always)]
fn flat_pdf(point: Vec3, placed: &Primitive, quad: &SphericalQuad, on_shape: &SurfacePoint) -> f32 {
    let (by_area, angle) = (area_pdf(point, on_shape, flat_density(placed)), quad.angles.element_sum());
    if angle > 0.0 && by_area > 0.0 { 1.0 / angle } else { by_area }
}

#[inline(always)]
fn sample_flat(
    scene: &Packed,
    point: Vec3,
    placed: &Primitive,
    object: &Object,
    double_sided: bool,
    random: Vec2,
) -> ShapeSample {
    let quad = spherical_quad(point, placed);
    let part = random.x * quad.angles.element_sum();
    let uv = match kind_of(placed) {
        _ if quad.angles.x > 0.0 => {
            let (apex, part) = if part <= quad.angles.x { (quad.b, part) } else { (quad.d, part - quad.angles.x) };
            let direction = sample_solid_angle(quad.a, apex, quad.c, part, random.y);
            intersect_flat(&LocalRay { origin: point, direction, ..LocalRay::default() }, placed, PLANE)
                .uv
                .clamp(Vec2::ZERO, Vec2::ONE)
        }
        TRIANGLE => sample_triangle(random),
        DISK => sample_disk(random),
        _ => random,
    };
    let mut on_shape = flat_point(scene, placed, object, uv);
    if double_sided && (point - on_shape.point).dot(on_shape.normal) < 0.0 {
        on_shape.normal = -on_shape.normal;
    }
    ShapeSample { on_shape, uv, pdf: flat_pdf(point, placed, &quad, &on_shape) }
}

fn sphere_versine(point: Vec3, sphere: &Primitive) -> f32 {
    let sine_squared = sphere.b.x * sphere.b.x / sphere.a.distance_squared(point);
    if sine_squared < 0.99999 { sine_squared / (1.0 + (1.0 - sine_squared).sqrt()) } else { 0.0 }
}

fn sphere_pdf(versine: f32) -> f32 {
    if versine > 0.0 { 1.0 / (TAU * versine) } else { 0.0 }
}

fn sample_sphere(scene: &Packed, point: Vec3, sphere: &Primitive, object: &Object, random: Vec2) -> ShapeSample {
    let (versine, offset) = (sphere_versine(point, sphere), sphere.a - point);
    let direction = sample_cone(normalize(offset), versine, random);
    let aside = direction * offset.dot(direction) - offset;
    let depth = (sphere.b.x * sphere.b.x - aside.length_squared()).max(0.0).sqrt();
    let on_shape = round_point(scene, sphere, object, sphere.a + aside - direction * depth);
    ShapeSample { on_shape, uv: Vec2::ZERO, pdf: sphere_pdf(versine) }
}

pub(crate) fn capsule_density(scene: &Packed, capsule: &Primitive, object: &Object, normal: Vec3) -> f32 {
    let density = 1.0 / (TAU * capsule.b.x * (2.0 * capsule.b.x + capsule.c.length()));
    if !is_instanced(object) {
        return density;
    }
    let transform = scene.transform(object.transform);
    let rows = Mat3::from_cols(
        transform.to_world_x.truncate(),
        transform.to_world_y.truncate(),
        transform.to_world_z.truncate(),
    );
    density * (rows * normal).length() / rows.determinant().abs()
}

pub(crate) fn sample_capsule(
    scene: &Packed,
    point: Vec3,
    capsule: &Primitive,
    object: &Object,
    random: Vec2,
) -> ShapeSample {
    let (radius, span) = (capsule.b.x, capsule.c.length());
    let height = random.y * (span + 2.0 * radius) - radius;
    let into_cap = height - height.min(span).max(0.0);
    let around = Vec2::from_angle(TAU * random.x - PI) * (radius * radius - into_cap * into_cap).max(0.0).sqrt();
    let axis = if span > 0.0 { capsule.c / span } else { Vec3::Z };
    let on_shape = round_point(scene, capsule, object, capsule.a + basis_around(axis) * around.extend(height));
    ShapeSample {
        on_shape,
        uv: Vec2::ZERO,
        pdf: area_pdf(point, &on_shape, capsule_density(scene, capsule, object, on_shape.normal)),
    }
}

#[inline(always)]
pub(crate) fn sample_emitter(scene: &Packed, emitter: &Emitter, point: Vec3, random: Vec2) -> LightSample {
    if emitter.object == NONE {
        return sample_lamp(scene.lamp(emitter.source), point);
    }
    let (primitive, object) = (scene.primitive(emitter.source), scene.object(emitter.object));
    let material = scene.material(object.material);
    let ShapeSample { on_shape, uv, pdf } = match kind_of(primitive) {
        ..SPHERE => {
            let double_sided = material.flags & DOUBLE_SIDED != 0;
            sample_flat(scene, point, &flat_in_world(scene, primitive, object), object, double_sided, random)
        }
        SPHERE if !is_instanced(object) => sample_sphere(scene, point, primitive, object, random),
        _ => sample_capsule(scene, point, primitive, object, random),
    };
    let offset = on_shape.point - point;
    let direction = normalize(offset);
    let hit =
        Hit { distance: offset.length(), uv, primitive_index: emitter.source, id: emitter.id, object: emitter.object };
    let mut storage = None;
    let at = ShadingPoint { hit, point: on_shape.point, normal: on_shape.normal };
    let wanted = if material.clearcoat > 0.0 { EVERY_SLOT } else { EMISSION_SLOTS };
    let material = material_at(scene, &at, object, material, wanted, &mut storage);
    let clearance = on_shape.error_bound + contact_thickness(scene, emitter.object) + 2.0 * ROUNDING * hit.distance;
    let end = on_shape.point + on_shape.normal * clearance;
    let ray = Ray { origin: point, direction, start: 0.0, end: FAR, skip: NONE, any_hit: false, under: 0 };
    let radiance = material.emission * (coverage(material) * through_coat(scene, &ray, &hit, object, material));
    LightSample { direction, radiance, pdf, end, is_distant: false, emitter: 0, is_delta: false }
}

pub(crate) fn emitter_pdf(
    scene: &Packed,
    primitive: &Primitive,
    object: &Object,
    point: Vec3,
    on_shape: &SurfacePoint,
) -> f32 {
    match kind_of(primitive) {
        ..SPHERE => {
            let placed = flat_in_world(scene, primitive, object);
            flat_pdf(point, &placed, &spherical_quad(point, &placed), on_shape)
        }
        SPHERE if !is_instanced(object) => sphere_pdf(sphere_versine(point, primitive)),
        _ => area_pdf(point, on_shape, capsule_density(scene, primitive, object, on_shape.normal)),
    }
}
