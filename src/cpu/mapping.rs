//! Texture coordinates and tangents on every shape. (0, 0) is the top left of an image that faces the front.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::shapes::kind_of;
use super::surface::{Surface, vertex_attributes};
use super::trace::Hit;
use super::transform::{flat_in_world, is_instanced, to_object, to_world};
use super::warp::basis_around;
use crate::pack::Packed;
use crate::pack::records::{
    CAPSULE, COAT_NORMAL_MAPPED, DISK, MIRRORED, Material, NONE, NORMAL_MAPPED, Object, PLANE, Primitive, QUAD, SPHERE,
    WITH_TANGENTS, WITH_UVS,
};

/// A point on a primitive, and the normal out of its front.
pub(super) struct Place {
    pub hit: Hit,
    pub point: Vec3,
    pub normal: Vec3,
}

#[inline]
pub(super) fn place_of(hit: &Hit, surface: &Surface) -> Place {
    Place { hit: *hit, point: surface.point, normal: if surface.is_front { surface.normal } else { -surface.normal } }
}

pub(super) fn interpolate(scene: &Packed, place: &Place, object: &Object, flag: u32) -> Vec4 {
    let ([a, b, c], uv) = (vertex_attributes(scene, object, place.hit.id, flag), place.hit.uv);
    a * (1.0 - uv.x - uv.y) + b * uv.x + c * uv.y
}

/// The angle of a vector, in whole turns.
fn turns(x: f32, y: f32) -> f32 {
    if x == 0.0 && y == 0.0 { 0.0 } else { y.atan2(x) / TAU }
}

/// A sphere's longitude and latitude, with +Z in the middle; around and along a capsule.
fn round_uv(scene: &Packed, place: &Place, object: &Object, primitive: &Primitive) -> Vec2 {
    let (mut offset, is_capsule) = (place.point - primitive.a, kind_of(primitive) == CAPSULE);
    if is_instanced(object) {
        offset = to_object(scene.transform(object.transform), place.point.extend(1.0)) - primitive.a;
    } else if object.transform != NONE && !is_capsule {
        offset = to_object(scene.transform(object.transform), offset.extend(0.0));
    }
    if !is_capsule {
        return Vec2::new(0.5 + turns(offset.z, offset.x), 2.0 * turns(offset.y, offset.xz().length()));
    }
    let (local, radius) = (basis_around(primitive.c.normalize()).transpose_mul_vec3(offset), primitive.b.x);
    Vec2::new(0.5 + turns(local.x, local.y), 1.0 - (local.z + radius) / (primitive.c.length() + 2.0 * radius))
}

/// The first set, then the second.
pub(super) fn uvs_at(scene: &Packed, place: &Place, object: &Object) -> Vec4 {
    if object.flags & WITH_UVS != 0 {
        return interpolate(scene, place, object, WITH_UVS);
    }
    let primitive = scene.primitive(place.hit.slot);
    let uv = match kind_of(primitive) {
        QUAD => Vec2::new(place.hit.uv.x, 1.0 - place.hit.uv.y),
        DISK => 0.5 + Vec2::new(0.5, -0.5) * place.hit.uv,
        PLANE => to_object(scene.transform(object.transform), place.point.extend(1.0)).truncate(),
        SPHERE | CAPSULE => round_uv(scene, place, object, primitive),
        _ => Vec2::ZERO,
    };
    Vec4::new(uv.x, uv.y, uv.x, uv.y)
}

fn turned(scene: &Packed, object: &Object, direction: Vec3) -> Vec3 {
    if object.transform == NONE {
        direction
    } else {
        to_world(scene.transform(object.transform), direction.extend(0.0))
    }
}

/// The way u grows, and the sign that makes normal × tangent point up the image. Zero if the material has no use for it.
#[inline(always)]
pub(super) fn tangent_at(scene: &Packed, place: &Place, object: &Object, material: &Material) -> Vec4 {
    if !scene.features.tangents
        || (material.flags & (NORMAL_MAPPED | COAT_NORMAL_MAPPED) == 0 && material.anisotropy == 0.0)
    {
        return Vec4::ZERO;
    }
    let handedness = if object.flags & MIRRORED != 0 { -1.0 } else { 1.0 };
    if object.flags & WITH_TANGENTS != 0 {
        let tangent = interpolate(scene, place, object, WITH_TANGENTS);
        return turned(scene, object, tangent.xyz()).extend(if tangent.w < 0.0 { -handedness } else { handedness });
    }
    let primitive = scene.primitive(place.hit.slot);
    let around = |axis: Vec3| axis.cross(place.normal).extend(1.0);
    match kind_of(primitive) {
        CAPSULE if !is_instanced(object) => return around(primitive.c),
        CAPSULE => return around(turned(scene, object, primitive.c)) * handedness,
        SPHERE => return around(turned(scene, object, Vec3::Y)) * handedness,
        _ => {}
    }
    let placed = flat_in_world(scene, primitive, object);
    let (mut right, mut up) = (placed.b, placed.c);
    if object.flags & WITH_UVS != 0 {
        let [a, b, c] = vertex_attributes(scene, object, place.hit.id, WITH_UVS).map(Vec4Swizzles::xy);
        let (first, second) = (b - a, c - a);
        let winding = if first.perp_dot(second) == 0.0 { 0.0 } else { first.perp_dot(second).signum() };
        right = (placed.b * second.y - placed.c * first.y) * winding;
        up = (placed.b * second.x - placed.c * first.x) * winding;
    }
    right.extend(if place.normal.cross(right).dot(up) < 0.0 { -1.0 } else { 1.0 })
}
