//! How a medium turns light.
//!
//! Twin of `shaders/medium/phase.wgsl`, which has the reasons and sources.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::cpu::sampling::warp::sample_cone;

#[inline]
pub(crate) fn evaluate_phase(anisotropy: f32, cosine: f32) -> f32 {
    let gap = 1.0 - anisotropy.abs();
    let squared = gap * gap + 2.0 * (anisotropy.abs() - anisotropy * cosine).max(0.0);
    (1.0 - anisotropy * anisotropy) / (4.0 * PI * squared * squared.sqrt())
}

#[inline]
pub(crate) fn sample_phase(anisotropy: f32, direction: Vec3, random: Vec2) -> Vec3 {
    let gap = (1.0 - anisotropy) / (1.0 + anisotropy - 2.0 * anisotropy * random.y);
    let versine = 2.0 * gap * gap * random.y * (1.0 + anisotropy - anisotropy * random.y);
    sample_cone(direction, versine.min(2.0), Vec2::new(random.x, 1.0)).normalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_of_turns_up_to_a_sample_is_its_random_number() {
        for anisotropy in [-0.9, -0.3, 0.0, 1e-6, 0.5, 0.95] {
            for random in [0.1, 0.5, 0.9] {
                let last = sample_phase(anisotropy, Vec3::Z, Vec2::new(0.3, random)).z;
                let step = (1.0 - last) / 4000.0;
                let density = |index: u16| evaluate_phase(anisotropy, 1.0 - (f32::from(index) + 0.5) * step);
                let share = 2.0 * PI * step * (0..4000).map(density).sum::<f32>();
                assert!((share - random).abs() < 2e-3, "{anisotropy}: {share} for {random}");
            }
        }
    }
}
