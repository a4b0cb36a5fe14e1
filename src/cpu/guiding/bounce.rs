//! Samples a bounce with the guide's help.
//!
//! Twin of `shaders/guiding/bounce.wgsl`, which has the reasons and sources.

use std::f32::consts::FRAC_1_PI;

use glam::Vec3;

use super::cell::{LobeAxes, axes_at, cell_pdf, find_cell, sample_cell};
use crate::cpu::bsdf::layers::Bsdf;
use crate::cpu::bsdf::mixture::{BsdfSample, near_probability, sample_lobes, sample_matte};
use crate::cpu::prelude::*;

/// Where the shader's is not active, there is `None`.
pub(crate) struct LocalGuide<'a> {
    pub cell: &'a GuideCell,
    axes: LobeAxes,
}

#[inline(always)]
pub(crate) fn guide_at<'a>(scene: &'a Packed, bsdf: &Bsdf, point: Vec3) -> Option<LocalGuide<'a>> {
    if !scene.features.guiding || near_probability(bsdf) <= 0.0 {
        return None;
    }
    let cell = scene.guide_cell(find_cell(scene, point, bsdf.basis.z_axis));
    Some(LocalGuide { cell, axes: axes_at(cell, point) })
}

#[inline(always)]
pub(crate) fn guided_pdf(guide: &Option<LocalGuide>, bsdf: &Bsdf, direction: Vec3, pdf: f32) -> f32 {
    let Some(LocalGuide { cell, axes }) = guide else { return pdf };
    let normal = bsdf.basis.z_axis;
    let replaced = cell.shares.element_sum() * direction.dot(normal).max(0.0) * FRAC_1_PI;
    pdf + near_probability(bsdf) * (cell_pdf(cell, axes, normal, direction) - replaced)
}

#[inline(always)]
pub(crate) fn sample_guided(guide: &Option<LocalGuide>, bsdf: &Bsdf, random: Vec3) -> BsdfSample {
    let matte = near_probability(bsdf);
    let direction = match guide {
        Some(LocalGuide { cell, axes }) if random.z < matte * cell.shares.element_sum() => {
            sample_cell(cell, axes, bsdf.basis.z_axis, random.with_z(random.z / matte))
        }
        _ => sample_matte(bsdf, random),
    };
    let mut sampled = sample_lobes(bsdf, random, direction);
    if guide.is_some() && sampled.pdf > 0.0 {
        let pdf = guided_pdf(guide, bsdf, sampled.direction, sampled.pdf);
        (sampled.weight, sampled.pdf) = (sampled.weight * (sampled.pdf / pdf), pdf);
    }
    sampled
}
