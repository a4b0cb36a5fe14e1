//! Glass whose index depends on the wavelength.
//!
//! Twin of `shaders/medium/dispersion.wgsl`, which has the reasons and sources.

use glam::Vec3;

use super::stack::{Media, MediumInterface, dominant_medium, holds_medium};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{Sampler, sample_3d};

pub(crate) fn sample_wavelength(rng: Sampler) -> f32 {
    let random = 3.0 * sample_3d(rng, LENS_DIMENSION, 0).z;
    let middle = [BLUE_WAVELENGTH, GREEN_WAVELENGTH, RED_WAVELENGTH][(random as usize).min(2)];
    let within = random.fract().clamp(1e-4, 1.0 - 1e-4);
    middle + BAND_SCALE * (within / (1.0 - within)).ln()
}

pub(crate) fn color_of_wavelength(wavelength: f32) -> Vec3 {
    let tails = (-(wavelength - Vec3::new(RED_WAVELENGTH, GREEN_WAVELENGTH, BLUE_WAVELENGTH)).abs() / BAND_SCALE).exp();
    let densities = tails / ((1.0 + tails) * (1.0 + tails));
    3.0 * densities / densities.element_sum()
}

pub(crate) fn index_change(
    scene: &Packed,
    media: Media,
    boundary: &MediumInterface,
    medium: u32,
    is_front: bool,
    wavelength: f32,
) -> f32 {
    if !scene.features.dispersion || medium == 0 || boundary.is_thin || boundary.is_invisible {
        return 1.0;
    }
    let own = scene.medium(medium);
    let [mut near, mut far] = [media, boundary.beyond].map(|side| dominant_medium(scene, side).dispersion);
    if own.form == BOUNDARY {
        (near, far) = if is_front { (0.0, own.dispersion) } else { (own.dispersion, 0.0) };
    } else if !is_front && !holds_medium(media, medium) {
        near = own.dispersion;
    }
    let spread = 523_655.0 / (wavelength * wavelength) - 1.5168;
    (1.0 + far * spread).max(0.1) / (1.0 + near * spread).max(0.1)
}
