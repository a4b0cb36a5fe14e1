//! Flat primitives in world space, whether or not they belong to an instance.
//!
//! Twin of `shaders/geometry/instance.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::shapes::kind_of;
use crate::cpu::math::transform::to_world;
use crate::cpu::prelude::*;
use crate::math::normalize;

#[inline]
pub(crate) fn is_instanced(object: &Object) -> bool {
    object.flags & INSTANCED != 0
}

#[inline]
pub(crate) fn flat_in_world(scene: &Packed, primitive: &Primitive, object: &Object) -> Primitive {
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

#[inline(always)]
pub(crate) fn flat_normal(placed: &Primitive, object: &Object) -> Vec3 {
    normalize(placed.b.cross(placed.c)) * if object.flags & MIRRORED != 0 { -1.0 } else { 1.0 }
}
