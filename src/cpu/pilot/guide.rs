//! Decides whether a view is worth guiding, and learns its guide in rounds, each of which the last one guides.

use std::sync::Arc;

use rayon::prelude::*;

use super::arrivals::{Arrival, trace_arrivals};
use super::lobes::fit_cell;
use super::regions::{Member, Regions};
use super::trial::finite;
use crate::cpu::guiding::cell::find_cell;
use crate::cpu::prelude::*;
use crate::pack::Guide;

/// Times the root of the pixels. It cannot follow the samples, which a checkpoint may raise later.
const PATHS_PER_SIDE: f32 = 500.0;
const LEAST_PATHS: u32 = 1 << 13;
const MOST_PATHS: u32 = 1 << 18;
const PATHS_PER_TASK: u32 = 256;
/// Each doubles the paths so far.
const ROUNDS: u32 = 4;
const SEED: u32 = 0x6775_6964;
/// Light is handed back along the paths this many times.
const SWEEPS: u32 = 5;

/// A smaller picture is done before its guide would be.
const LEAST_PIXELS: u32 = 64 * 64;
/// Paths with fewer matte bounces are out in the open, where the cosine is as good a guide as any.
const LEAST_BOUNCES: f32 = 1.4;
/// What the first, rough guide must gain for the last to repay the cost of asking it at every bounce.
const LEAST_GAIN: f32 = 0.18;
/// Times its cell's mean. No single arrival is to decide.
const MOST_BRIGHTNESS: f32 = 30.0;

/// The scene with its guide, if it is to have one.
pub(crate) fn plan_guide(mut scene: Packed) -> Packed {
    let (choice, pixels) = (scene.scene.settings.guiding, scene.uniforms.size.element_product());
    let can_help = !scene.features.whitted && scene.uniforms.max_bounces > 0;
    if can_help
        && choice.unwrap_or(pixels >= LEAST_PIXELS)
        && let Some(guide) = learn(&scene, choice.is_some())
    {
        (scene.features.guiding, scene.guide) = (true, Arc::new(guide));
    }
    scene
}

/// Gives up early where it would not pay, unless it `is_forced`.
fn learn(scene: &Packed, is_forced: bool) -> Option<Guide> {
    let mut trial = scene.clone();
    (trial.uniforms.seed, trial.features.clamp, trial.features.passes) = (SEED, false, false);
    trial.features.guiding = true;
    let paths = PATHS_PER_SIDE * scene.uniforms.size.as_vec2().element_product().sqrt();
    let tasks = (paths as u32).clamp(LEAST_PATHS, MOST_PATHS) / PATHS_PER_TASK;
    let (mut arrivals, mut done) = (Vec::new(), 0);
    for round in 0..ROUNDS {
        // Its cells have no radiance yet, so roulette leaves the dark places that are still to be learnt.
        let (guide, means) = fit(&arrivals);
        trial.guide = Arc::new(guide);
        let (known, end) = (arrivals.len(), tasks >> (ROUNDS - 1 - round));
        let trace = |task: u32| trace_arrivals(&trial, task * PATHS_PER_TASK..(task + 1) * PATHS_PER_TASK);
        arrivals.extend((done..end).into_par_iter().map(trace).collect::<Vec<_>>().into_iter().flatten());
        done = end;
        let pays = match round {
            0 => arrivals.len() as f32 >= LEAST_BOUNCES * (done * PATHS_PER_TASK) as f32,
            1 => gain(&trial, &means, &arrivals[known..]) >= LEAST_GAIN,
            _ => true,
        };
        if !pays && !is_forced {
            return None;
        }
    }
    let (mut guide, means) = fit(&arrivals);
    guide.cells.iter_mut().zip(means).for_each(|(cell, mean)| cell.radiance = mean);
    Some(guide)
}

/// A guide, and the mean radiance in each of its cells. Beyond its next matte bounce an arrival is taken to bring the
/// mean of that cell, which is far less noisy than what its own path found.
fn fit(arrivals: &[Arrival]) -> (Guide, Vec<f32>) {
    let mut members = Member::all(arrivals);
    let (nodes, regions) = Regions::of(&mut members);
    let mut homes = vec![0_u32; arrivals.len() + 1];
    for (home, region) in (0..).zip(&regions) {
        region.iter().for_each(|member| homes[member.index as usize] = home);
    }
    let brought = |means: &[f32], index: usize| arrivals[index].brought(means[homes[index + 1] as usize]);
    let mut means = vec![0.0; regions.len()];
    for _ in 0..SWEEPS {
        let mut sums = vec![(0.0, 0.0); regions.len()];
        for (index, arrival) in arrivals.iter().enumerate() {
            let (sum, weight) = &mut sums[homes[index] as usize];
            (*sum, *weight) = (*sum + arrival.weight * brought(&means, index), *weight + arrival.weight);
        }
        means = sums.iter().map(|(sum, weight)| finite(sum / weight)).collect();
    }
    let whole = |&Member { index, .. }: &Member| Arrival {
        radiance: brought(&means, index as usize),
        ..arrivals[index as usize]
    };
    let cells = regions.par_iter().map(|region| fit_cell(region.iter().map(whole).collect())).collect();
    (Guide { nodes, cells }, means)
}

/// About how much more variance the picture would have without the scene's guide, as a share. The guide must have
/// chosen the directions of these `arrivals`, and not have been fitted to them.
fn gain(scene: &Packed, means: &[f32], arrivals: &[Arrival]) -> f32 {
    let mean_at = |arrival: &Arrival| means[find_cell(scene, arrival.point, arrival.normal) as usize];
    let means: Vec<f32> = arrivals.iter().map(mean_at).chain([0.0]).collect();
    let (mut guided, mut plain, mut indirect, mut paths) = (0.0, 0.0, 0.0, 0.0);
    for (arrival, means) in arrivals.iter().zip(means.windows(2)) {
        if means[0] > 0.0 && arrival.weight > 0.0 {
            let square = (arrival.brought(means[1]) * arrival.weight / means[0]).min(MOST_BRIGHTNESS).powi(2);
            (guided, plain) = (guided + square, plain + square / arrival.weight);
            if let Some(direct) = arrival.direct {
                (indirect, paths) = (indirect + means[0] / (means[0] + direct), paths + 1.0);
            }
        }
    }
    // The light that the first light sample finds has noise too, and no guide lessens that.
    (plain / guided - 1.0) * (indirect / paths).powi(2)
}
