//! Decides whether a view has caustics, which lights make them, and how many photons they are worth.

use std::sync::Arc;

use rayon::prelude::*;

use super::targets::Targets;
use super::trial::finite;
use super::view::View;
use crate::cpu::integrator::photon::{Landing, trace_photon};
use crate::cpu::prelude::*;
use crate::pack::PhotonPlan;

/// A light is bright if it has this many times the mean radiance: if it fills less than that share of all directions,
/// where it is the only one.
const BRIGHT: f32 = 24.0;
/// Cells within glass must be small, or they would blur light across it. Paths then beat photons for wider lights.
const BRIGHT_FOR_FILLED_GLASS: f32 = 8.0 * BRIGHT;
/// Photons that miss the view by more would leave nearly all cells empty.
const MOST_MISS: f32 = 3.0;
/// The trial ends early once its photons are worth this share of as many that are aimed perfectly.
const GOOD_AIM: f64 = 0.25;
const LEAST_ROUNDS: u32 = 3;
const MOST_ROUNDS: u32 = 9;
const TRIAL_PHOTONS: u32 = 4096;
/// For each pixel and sample.
const LEAST_PHOTONS_PER_PIXEL: f32 = 1.0 / 32.0;
/// The same where they make beams in a medium, over which they are spread far more thinly.
const LEAST_PHOTONS_FOR_BEAMS: f32 = 0.5;
/// The worth of a photon in a medium that gathers none. It still shows that there is a caustic for shadow rays to carry.
const UNGATHERED: f32 = 1e-3;
const LEAST_PHOTONS: u32 = 1024;
/// Two maps of this many fit the largest storage buffer that WebGPU promises.
const MOST_PHOTONS: u32 = (1 << 20) - COARSENESS;
const MOST_BYTES: u64 = 128 << 20;
/// A thread's paths have evened out by this many samples, so more maps at once gain nothing.
const MOST_MAPS: u64 = 16;
const TARGET_PADDING: usize = 2048;

/// The scene with its photons planned, if it needs any. After a `previous` one that had some, the shader and the
/// device's memory stay as they are where they can, so that a moving camera does not stall; no sample depends on that.
pub(crate) fn plan_photons(mut scene: Packed, previous: Option<&Packed>) -> Packed {
    if !scene.may_have_caustics() {
        return scene;
    }
    let previous = previous.filter(|old| old.features.caustics).map(|old| &old.photon_plan);
    let mut plan = match (learn(&scene), previous) {
        (Some((plan, learnt)), _) => {
            let Uniforms { caustic_radiance, photon_count, target_count, .. } = learnt;
            scene.uniforms = Uniforms { caustic_radiance, photon_count, target_count, ..scene.uniforms };
            plan
        }
        (None, Some(_)) => PhotonPlan { casters: scene.casters(), ..PhotonPlan::default() },
        (None, None) => return scene,
    };
    let maps = (MOST_BYTES / scene.photon_map_bytes()).min(MOST_MAPS);
    let (old_bytes, old_targets) = previous.map_or((0, 0), |old| (old.bytes, old.targets.len()));
    plan.bytes = (maps * scene.photon_map_bytes()).next_power_of_two().max(old_bytes);
    plan.targets.resize(plan.targets.len().next_multiple_of(TARGET_PADDING).max(old_targets), PhotonTarget::default());
    (scene.features.caustics, scene.uniforms.photon_maps, scene.photon_plan) = (true, maps as u32, Arc::new(plan));
    scene
}

/// The plan, and uniforms that go with it.
fn learn(scene: &Packed) -> Option<(PhotonPlan, Uniforms)> {
    let mut scene = scene.clone();
    (scene.uniforms.seed, scene.features.clamp, scene.features.passes) = (0, false, false);
    let view = View::of(&scene)?;
    let gathers_within =
        |material: &Material| material.medium != 0 && scene.medium(material.fillings & 0xffff).widest_cell > 0.0;
    let bright = if scene.materials.records.iter().any(gathers_within) { BRIGHT_FOR_FILLED_GLASS } else { BRIGHT };
    scene.uniforms.caustic_radiance = bright * view.mean_radiance(&scene);
    let mut trial = Trial::run(&scene, &view)?;
    if trial.miss > MOST_MISS {
        // The noise of photons grows with its square, and so paths now find all but far brighter lights sooner.
        scene.uniforms.caustic_radiance *= (trial.miss / MOST_MISS).powi(2);
        trial = Trial::run(&scene, &view)?;
    }

    let share = (trial.caustics / (trial.caustics + f64::from(view.brightness))) as f32;
    // Four where caustics are all of the picture, as in a pool, and a quarter where they are an eighth.
    let least = if trial.has_beams { LEAST_PHOTONS_FOR_BEAMS } else { LEAST_PHOTONS_PER_PIXEL };
    let per_pixel = (share.powf(2.0 / 3.0) + 3.0 * share.powi(3)).max(least);
    let photons = (per_pixel * scene.uniforms.size.as_vec2().element_product()) as u32;
    // A whole number of each kind of photon, so that their shares are exact.
    let photon_count = photons.next_multiple_of(COARSENESS).clamp(LEAST_PHOTONS, MOST_PHOTONS);
    let uniforms = Uniforms { photon_count, target_count: trial.targets.len() as u32, ..scene.uniforms };
    let (nearest, widening) = (view.nearest, (trial.miss / MOST_MISS).max(1.0));
    Some((PhotonPlan { casters: scene.casters(), targets: trial.targets, nearest, widening, bytes: 0 }, uniforms))
}

/// What a few rounds of photons have shown.
struct Trial {
    targets: Vec<PhotonTarget>,
    /// What they add to the picture's mean.
    caustics: f64,
    /// As [`View::miss`] measures it.
    miss: f32,
    /// Whether any landed in a medium.
    has_beams: bool,
}

impl Trial {
    /// `None` if no photon lands.
    fn run(scene: &Packed, view: &View) -> Option<Self> {
        let has_delta_light = scene.features.lamps || scene.lights.suns.iter().any(|sun| sun.versine == 0.0);
        if !has_delta_light && scene.brightest() <= scene.uniforms.caustic_radiance {
            return None;
        }
        let casters = Some(scene.casters()).filter(|casters| !casters.runs.is_empty())?;
        let with_targets = |targets: Vec<PhotonTarget>| {
            let uniforms =
                Uniforms { photon_count: TRIAL_PHOTONS, target_count: targets.len() as u32, ..scene.uniforms };
            let photon_plan = Arc::new(PhotonPlan { casters: casters.clone(), targets, ..PhotonPlan::default() });
            let mut aimed = Packed { uniforms, photon_plan, ..scene.clone() };
            aimed.features.caustics = true;
            aimed
        };
        let with_casters = with_targets(Vec::new());
        let (mut targets, mut caustics, mut miss) = (Targets::new(&with_casters, view), 0.0, 1.0);
        let mut has_beams = false;
        for round in 1..=MOST_ROUNDS {
            let aimed = with_targets(targets.table());
            let photons = (0..TRIAL_PHOTONS).into_par_iter().with_min_len(64);
            let landed: Vec<_> = photons.filter_map(|index| trace_photon(&aimed, round, index)).collect();
            miss = view.miss(landed.iter().map(|landing| landing.point));
            has_beams |= landed.iter().any(|landing| landing.widest_cell > 0.0);
            let added = |landing: &Landing| {
                let worth = if landing.widest_cell < 0.0 { UNGATHERED } else { 1.0 };
                let added = worth * landing.photon.power.max_element() * view.importance(landing.point, miss);
                f64::from(finite(added))
            };
            let added: Vec<f64> = landed.par_iter().with_min_len(64).map(added).collect();
            let mut squares = vec![0.0; aimed.photon_plan.targets.len()];
            landed.iter().zip(&added).for_each(|(landing, added)| squares[landing.target as usize] += added * added);
            // Later rounds are better aimed, and count for more.
            let sum: f64 = added.iter().sum();
            caustics = sum.midpoint(if round == 1 { sum } else { caustics });
            if round >= LEAST_ROUNDS && caustics == 0.0 {
                return None;
            }
            targets.learn(&aimed.photon_plan.targets, &squares, TRIAL_PHOTONS);
            let aim = sum * sum / squares.iter().sum::<f64>() / f64::from(TRIAL_PHOTONS);
            if round >= LEAST_ROUNDS && aim > GOOD_AIM && miss <= 1.0 {
                break;
            }
        }
        Some(Self { targets: targets.table(), caustics, miss, has_beams })
    }
}
