//! Tables of the light that one bounce off a rough surface keeps. Dividing by it restores what further bounces
//! between facets would have returned: Turquin, "Practical multiple scattering compensation for microfacet models" (2019).
//!
//! Entry i along the cosine stands for (i / 31)², and along the roughness for i / 31.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::records::{ALBEDO_SIZE, GLASS_RATIOS};
use crate::math::microfacet::{fresnel_dielectric, ggx_masking, ggx_shadowing, sample_visible_normal, schlick_weight};

const NORMALS_PER_ENTRY: u32 = 256;

/// For each roughness and cosine, the albedo of a Schlick reflector is `x * head_on + y * grazing`.
pub(crate) static SPECULAR: LazyLock<Vec<Vec4>> = LazyLock::new(|| {
    let albedo = |view: View| {
        let parts = view.normals().map(|half| {
            let weight = schlick_weight(view.outgoing.dot(half));
            Vec4::new(1.0 - weight, weight, 0.0, 0.0) * view.reflected(half)
        });
        parts.sum::<Vec4>() / NORMALS_PER_ENTRY as f32
    };
    views().map(albedo).collect()
});

/// For each roughness, cosine and index ratio, the share that rough glass reflects or transmits.
pub(crate) static GLASS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let ratios: [f32; GLASS_RATIOS as usize] = std::array::from_fn(ratio_of_entry);
    let albedos = |view: View| {
        let mut albedos = [0.0; GLASS_RATIOS as usize];
        for half in view.normals() {
            let reflected = view.reflected(half);
            for (albedo, &eta) in albedos.iter_mut().zip(&ratios) {
                let fresnel = fresnel_dielectric(view.outgoing.dot(half), eta);
                let refracted = (-view.outgoing).refract(half, 1.0 / eta);
                let transmitted = if refracted.z < 0.0 { view.unshadowed(refracted) } else { 0.0 };
                *albedo += (fresnel * reflected + (1.0 - fresnel) * transmitted) / NORMALS_PER_ENTRY as f32;
            }
        }
        albedos
    };
    views().map(albedos).collect::<Vec<_>>().into_flattened()
});

/// The entries are even in the signed square root of (eta - 1) / (eta + 1), which crowds them near 1.
fn ratio_of_entry(entry: usize) -> f32 {
    let root = 0.91 * (2.0 * entry as f32 / (GLASS_RATIOS - 1) as f32 - 1.0);
    let amplitude = root * root.abs();
    (1.0 + amplitude) / (1.0 - amplitude)
}

#[derive(Clone, Copy)]
struct View {
    outgoing: Vec3,
    alpha: Vec2,
}

fn views() -> impl IndexedParallelIterator<Item = View> {
    let fraction = |step: u32| step as f32 / (ALBEDO_SIZE - 1) as f32;
    (0..ALBEDO_SIZE * ALBEDO_SIZE).into_par_iter().map(move |entry| {
        let cosine = fraction(entry % ALBEDO_SIZE).powi(2).max(1e-4);
        let alpha = fraction(entry / ALBEDO_SIZE).powi(2).max(1e-4);
        View { outgoing: Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine), alpha: Vec2::splat(alpha) }
    })
}

impl View {
    /// Visible normals on a golden-ratio lattice, over one of the two symmetric halves.
    fn normals(self) -> impl Iterator<Item = Vec3> {
        (0..NORMALS_PER_ENTRY).map(move |index| {
            let step = index as f32 + 0.5;
            let point = Vec2::new((step * 0.618_034).fract() / 2.0, step / NORMALS_PER_ENTRY as f32);
            sample_visible_normal(self.outgoing, self.alpha, point)
        })
    }

    fn unshadowed(self, incoming: Vec3) -> f32 {
        ggx_shadowing(self.outgoing, incoming, self.alpha) / ggx_masking(self.outgoing, self.alpha)
    }

    fn reflected(self, half: Vec3) -> f32 {
        let incoming = (-self.outgoing).reflect(half);
        if incoming.z > 0.0 { self.unshadowed(incoming) } else { 0.0 }
    }
}
