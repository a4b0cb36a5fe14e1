//! Between an object's space and the world. A point has w = 1, a vector w = 0.

use glam::{Vec3, Vec4};

use super::shapes::kind_of;
use crate::math::normalize;
use crate::pack::Packed;
use crate::pack::records::{INSTANCED, MIRRORED, Object, Primitive, TRIANGLE, Transform};

#[inline]
pub(super) fn to_world(transform: &Transform, v: Vec4) -> Vec3 {
    Vec3::new(transform.to_world_x.dot(v), transform.to_world_y.dot(v), transform.to_world_z.dot(v))
}

#[inline]
pub(super) fn to_object(transform: &Transform, v: Vec4) -> Vec3 {
    Vec3::new(transform.to_object_x.dot(v), transform.to_object_y.dot(v), transform.to_object_z.dot(v))
}

#[inline]
pub(super) fn normal_to_world(transform: &Transform, normal: Vec3) -> Vec3 {
    let turned = transform.to_object_x * normal.x + transform.to_object_y * normal.y + transform.to_object_z * normal.z;
    normalize(turned.truncate())
}

#[inline]
pub(super) fn is_instanced(object: &Object) -> bool {
    object.flags & INSTANCED != 0
}

/// A flat primitive in world space, as a point `a` and edges `b` and `c`. Only triangles are ever instanced.
#[inline]
pub(super) fn flat_in_world(scene: &Packed, primitive: &Primitive, object: &Object) -> Primitive {
    let mut placed = *primitive;
    if is_instanced(object) {
        let transform = scene.transform(object.transform);
        [placed.a, placed.b, placed.c] = [placed.a, placed.b, placed.c].map(|v| to_world(transform, v.extend(1.0)));
    }
    if kind_of(primitive) == TRIANGLE {
        placed.b -= placed.a;
        placed.c -= placed.a;
    }
    placed
}

/// Out of the front side.
#[inline]
pub(super) fn flat_normal(placed: &Primitive, object: &Object) -> Vec3 {
    normalize(placed.b.cross(placed.c)) * if object.flags & MIRRORED != 0 { -1.0 } else { 1.0 }
}
