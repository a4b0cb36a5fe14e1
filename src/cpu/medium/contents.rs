//! What a ray travels through: the sum of the participating media that it is in.
//!
//! Twin of `shaders/medium/contents.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::stack::{Media, dominant_medium, holds_medium, is_in_glass, with_medium, without_latest};
use crate::cpu::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Coefficients {
    pub absorption: Vec3,
    pub scattering: Vec3,
    pub anisotropy: f32,
}

pub(crate) struct Contents {
    pub even: Coefficients,
    pub grids: Media,
    pub stride: f32,
    pub widest_cell: f32,
}

#[inline]
pub(crate) fn empty_contents(steps: u32) -> Contents {
    let stride =
        if steps > EXACT_STEPS { ((steps - EXACT_STEPS) as f32 / STEPS_PER_DOUBLING as f32).exp2() } else { 1.0 };
    Contents { even: Coefficients::default(), grids: 0, stride, widest_cell: FAR }
}

#[inline]
pub(crate) fn strided(own: Coefficients, stride: f32) -> Coefficients {
    if stride == 1.0 {
        return own;
    }
    let scattering = own.scattering * (f32::from(stride < LONGEST_STRIDE) / stride);
    Coefficients { absorption: own.absorption * stride, scattering, ..own }
}

#[inline]
pub(crate) fn coefficients_of(
    &Medium { absorption, scattering, anisotropy, .. }: &Medium,
    stride: f32,
) -> Coefficients {
    strided(Coefficients { absorption, scattering, anisotropy }, stride)
}

#[inline]
pub(crate) fn mixed(sum: Coefficients, own: Coefficients, density: f32) -> Coefficients {
    let scattering = sum.scattering + own.scattering * density;
    let share = own.scattering.element_sum() * density / scattering.element_sum().max(f32::MIN_POSITIVE);
    let anisotropy = sum.anisotropy + (own.anisotropy - sum.anisotropy) * share;
    Coefficients { absorption: sum.absorption + own.absorption * density, scattering, anisotropy }
}

#[inline]
pub(crate) fn contents_of(scene: &Packed, media: Media, steps: u32) -> Contents {
    let (mut contents, priority) = (empty_contents(steps), dominant_medium(scene, media).priority);
    if scene.features.absorption && is_in_glass(scene, media) {
        contents.even.absorption = dominant_medium(scene, media).absorption * contents.stride;
    }
    let (mut counted, mut rest) = (0, media);
    while rest != 0 {
        let number = rest as u32 & 0xffff;
        let medium = scene.medium(number);
        if medium.form != FILLING && medium.priority == priority {
            break;
        }
        if medium.form == FILLING && medium.host_priority >= priority && !holds_medium(counted, number) {
            counted = with_medium(counted, number);
            contents.widest_cell = contents.widest_cell.min(medium.widest_cell);
            if medium.grid != NONE {
                contents.grids = with_medium(contents.grids, number);
            } else {
                contents.even = mixed(contents.even, coefficients_of(medium, contents.stride), 1.0);
            }
        }
        rest = without_latest(rest);
    }
    contents
}

#[inline]
pub(crate) fn decay(coefficient: Vec3, length: f32) -> Vec3 {
    let depth = (coefficient * length.min(LONGEST_FLIGHT)).min(Vec3::splat(100.0));
    match depth.x {
        // Most media are grey, or are grids with nothing homogeneous around them.
        grey if depth == Vec3::splat(grey) => Vec3::splat(if grey == 0.0 { 1.0 } else { (-grey).exp() }),
        _ => (-depth).exp(),
    }
}
