//! Random numbers that depend only on the pixel, the sample's index and the seed.
//!
//! Twin of `shaders/sampling/sampler.wgsl`, which has the reasons and sources.

use glam::{UVec2, UVec3, Vec3};

use crate::cpu::prelude::*;

#[derive(Clone, Copy, Default)]
pub(crate) struct Sampler {
    pub key: u32,
    pub reversed_index: u32,
}

#[inline]
pub(crate) fn hash(value: u32) -> u32 {
    let x = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

#[inline]
pub(crate) fn start_sampler(pixel: UVec2, index: u32, seed: u32) -> Sampler {
    let key = hash(hash(pixel.x | pixel.y << 16) ^ hash(seed.wrapping_add(0x68bc_21eb)));
    Sampler { key, reversed_index: index.reverse_bits() }
}

#[inline]
pub(crate) fn branch_sampler(rng: Sampler, branch: u32) -> Sampler {
    Sampler { key: hash(rng.key ^ branch.wrapping_mul(0x85eb_ca6b)), ..rng }
}

#[inline]
fn owen_scramble(digits: u32, key: u32) -> u32 {
    let mut x = digits ^ digits.wrapping_mul(0x3d20_adea);
    x = x.wrapping_add(key).wrapping_mul(key >> 16 | 1);
    x ^= x.wrapping_mul(0x0552_6c56);
    x ^= x.wrapping_mul(0x53a2_2864);
    x.reverse_bits()
}

#[inline]
fn sobol_second(index: u32) -> u32 {
    let mut x = index ^ index >> 16;
    x ^= x >> 8 & 0x00ff_00ff;
    x ^= x >> 4 & 0x0f0f_0f0f;
    x ^= x >> 2 & 0x3333_3333;
    x ^ x >> 1 & 0x5555_5555
}

#[inline]
fn sobol_third(index: u32) -> u32 {
    let mut x = index ^ index >> 8 & 0x00ff_ff00;
    x ^= x >> 16 & 0x0000_00ff;
    x ^= x >> 4 & 0x0ff0_0ff0;
    x ^= x >> 8 & 0x000f_000f;
    x ^= x >> 2 & 0x3c3c_3c3c;
    x ^= x >> 4 & 0x0303_0303;
    x ^= x >> 1 & 0x6666_6666;
    x ^ x >> 2 & 0x1111_1111
}

#[inline(always)]
pub(crate) fn sample_3d(rng: Sampler, dimension: u32, bounce: u32) -> Vec3 {
    let key = hash(rng.key.wrapping_add((dimension + bounce * DIMENSIONS_PER_BOUNCE).wrapping_mul(0x9e37_79b9)));
    let index = owen_scramble(rng.reversed_index, key);
    let bits = UVec3::new(
        owen_scramble(index, hash(key.wrapping_add(1))),
        owen_scramble(sobol_second(index), hash(key.wrapping_add(2))),
        owen_scramble(sobol_third(index), hash(key.wrapping_add(3))),
    );
    (bits >> 8_u32).as_vec3() * (1.0 / 16_777_216.0)
}

pub(crate) fn sample_for_primitive(rng: Sampler, occasion: u32, id: u32) -> f32 {
    let key = hash(hash(rng.key.wrapping_add(occasion)).wrapping_add(id));
    let bits = owen_scramble(owen_scramble(rng.reversed_index, key), hash(key.wrapping_add(1)));
    (bits >> 8) as f32 * (1.0 / 16_777_216.0)
}

#[inline]
pub(crate) fn remap(random: f32, start: f32, share: f32) -> f32 {
    ((random - start) / share).min(BELOW_ONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The most and fewest points in the cells of a grid with 2^bits cells along each axis.
    fn occupancy(first: u32, count: u32, bits: [u32; 3]) -> (u32, u32) {
        let mut cells = vec![0; 1 << bits.iter().sum::<u32>()];
        for index in first..first + count {
            let point = sample_3d(start_sampler(UVec2::new(5, 9), index, 3), BSDF_DIMENSION, 2);
            let cell =
                (0..3).fold(0, |cell, axis| cell << bits[axis] | (point[axis] * (1 << bits[axis]) as f32) as usize);
            cells[cell] += 1;
        }
        (*cells.iter().min().unwrap(), *cells.iter().max().unwrap())
    }

    #[test]
    fn aligned_runs_are_nets_in_two_dimensions() {
        for (first, order) in [(0, 4), (0, 12), (3 << 20, 10)] {
            for x_bits in 0..=order {
                assert_eq!(occupancy(first, 1 << order, [x_bits, order - x_bits, 0]), (1, 1));
            }
        }
    }

    #[test]
    fn aligned_runs_have_two_points_in_every_cell_in_three_dimensions() {
        for x_bits in 0..=11 {
            for y_bits in 0..=11 - x_bits {
                assert_eq!(occupancy(4096, 4096, [x_bits, y_bits, 11 - x_bits - y_bits]), (2, 2));
            }
        }
    }

    #[test]
    fn draws_are_uncorrelated() {
        let centered = |index| {
            let rng = start_sampler(UVec2::new(1, 2), index, 0);
            (sample_3d(rng, LIGHT_DIMENSION, 0) - 0.5) * (sample_3d(rng, BSDF_DIMENSION, 0) - 0.5)
        };
        let correlation = (0..65_536).map(centered).sum::<Vec3>() * 12.0 / 65_536.0;
        assert!(correlation.abs().max_element() < 0.02, "{correlation}");
    }
}
