//! The one way in which an integrator finds a hit.
//!
//! Twin of `shaders/geometry/trace.wgsl`, which has the reasons and sources.

use fearless_simd::{Level, dispatch};

use super::bvh::{Instance, intersect_planes, traverse};
use super::ray::{Hit, Ray};
use crate::cpu::prelude::*;

#[inline(always)]
pub(crate) fn trace(scene: &Packed, ray: &Ray) -> Hit {
    let mut hit = intersect_planes(scene, ray);
    dispatch!(Level::new(), simd => traverse(simd, scene, ray, 0, Instance { object: NONE, first_id: 0 }, &mut hit));
    hit
}
