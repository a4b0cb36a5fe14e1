//! Finds the first place where two records of one path differ by more than rounding.

use glam::{DVec3, Vec3};

use super::{Bounce, Trail};
use crate::validate::compare::TOLERANCE;

/// Light fainter than this share of the whole sample is judged as if it were that bright.
const FAINTEST_SHARE: f32 = 0.01;

/// Where the GPU's path and the CPU's first differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parting {
    /// An index into [`Trail::bounces`]. One of the paths may have ended before it.
    pub bounce: usize,
    /// What differs, by its label in the table, such as "object", "event" or "light added".
    pub quantity: &'static str,
}

impl Parting {
    /// `size` is about that of the scene.
    pub(super) fn between(gpu: &Trail, cpu: &Trail, size: f64) -> Option<Self> {
        let faintest = gpu.radiance.max(cpu.radiance).max_element() * FAINTEST_SHARE;
        let mut pairs = gpu.bounces.iter().zip(&cpu.bounces).enumerate();
        let shared = pairs.len();
        pairs
            .find_map(|(bounce, (gpu, cpu))| Some(Self { bounce, quantity: difference(gpu, cpu, size, faintest)? }))
            .or((gpu.bounces.len() != cpu.bounces.len()).then_some(Self { bounce: shared, quantity: "event" }))
            .or((f64::from(gpu.alpha - cpu.alpha).abs() > TOLERANCE)
                .then_some(Self { bounce: shared.saturating_sub(1), quantity: "alpha" }))
    }
}

/// Causes come before their effects.
fn difference(a: &Bounce, b: &Bounce, size: f64, faintest: f32) -> Option<&'static str> {
    let near = |a: DVec3, b: DVec3, scale: f64| a.distance(b) <= TOLERANCE * scale;
    let alike =
        |a: Vec3, b: Vec3, least: f32| (a - b).abs().cmple(a.max(b).max(Vec3::splat(least)) * TOLERANCE as f32).all();
    let (hits, shadows) = (a.hit.as_ref().zip(b.hit.as_ref()), a.shadow_ray.as_ref().zip(b.shadow_ray.as_ref()));
    let object = |bounce: &Bounce| bounce.hit.as_ref().map(|hit| hit.object);
    let agreements = [
        ("direction", near(a.direction, b.direction, 1.0)),
        ("object", object(a) == object(b)),
        ("point", hits.is_none_or(|(a, b)| near(a.point, b.point, size.max(a.distance)))),
        ("point", a.point_in_medium.zip(b.point_in_medium).is_none_or(|(a, b)| near(a, b, size))),
        ("normal", hits.is_none_or(|(a, b)| near(a.normal, b.normal, 1.0))),
        ("index ratio", alike(Vec3::splat(a.index_ratio), Vec3::splat(b.index_ratio), 0.0)),
        ("event", a.event == b.event),
        ("leaves along", a.next_direction.zip(b.next_direction).is_none_or(|(a, b)| near(a, b, 1.0))),
        (
            "shadow ray",
            shadows
                .is_none_or(|(a, b)| near(a.direction, b.direction, 1.0) && a.blocker.is_some() == b.blocker.is_some()),
        ),
        ("throughput", alike(a.throughput, b.throughput, 0.0)),
        ("caustic light", alike(a.caustic_light, b.caustic_light, faintest)),
        ("light added", alike(a.light_added, b.light_added, faintest)),
    ];
    agreements.into_iter().find(|(_, agrees)| !agrees).map(|(quantity, _)| quantity)
}
