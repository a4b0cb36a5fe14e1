//! Turns the camera to where a protein's ligands are best seen from.

use glam::DVec3;
use rayon::prelude::*;

const MOST_TARGETS: usize = 64;
const RUN: usize = 8;
/// Beyond this, a ligand is too small in the picture to choose the view.
const MOST_OBSTACLES: usize = 8000;
/// In degrees. No view is tried from far below this one, where the studio gives little light.
const USUAL: [f64; 2] = [29.0, 19.0];
const STEP: f64 = 12.0;
/// Of the score, for a view in which the ligands are spread out and not seen end on.
const SPREAD_WEIGHT: f64 = 0.25;

/// The azimuth and elevation from which the fewest `targets` lie behind the `obstacles`, which have this `radius`.
pub(super) fn clearest(targets: &[DVec3], obstacles: &[DVec3], radius: f64) -> Option<[f64; 2]> {
    if targets.is_empty() || obstacles.len() > MOST_OBSTACLES {
        return None;
    }
    let targets = Vec::from_iter(targets.iter().copied().step_by(targets.len().div_ceil(MOST_TARGETS)));
    let middle = targets.iter().sum::<DVec3>() / targets.len() as f64;
    let whole: f64 = targets.iter().map(|target| target.distance_squared(middle)).sum();
    let score = |[azimuth, elevation]: [f64; 2]| {
        let ((across, ahead), (up, level)) = (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
        let direction = DVec3::new(across * level, up, ahead * level);
        let seen = |target: &DVec3| {
            let offsets =
                obstacles.iter().map(|obstacle| obstacle - target).filter(|offset| offset.dot(direction) > 0.0);
            0.25_f64.powi(offsets.filter(|offset| offset.cross(direction).length_squared() < radius * radius).count() as i32)
        };
        let in_depth: f64 = targets.iter().map(|target| (target - middle).dot(direction).powi(2)).sum();
        // Neighbours in the list are mostly of one ligand, and the root favours a view that shows some of each.
        let shares = targets.chunks(RUN).map(|run| (run.iter().map(seen).sum::<f64>() * run.len() as f64).sqrt());
        shares.sum::<f64>() / targets.len() as f64 - SPREAD_WEIGHT * in_depth / whole.max(1e-9)
    };
    let views = (0..30).flat_map(|turn| {
        (-3..=5).map(move |tilt| [USUAL[0] + STEP * f64::from(turn), USUAL[1] + STEP * f64::from(tilt)])
    });
    let scored: Vec<_> = Vec::from_iter(views).into_par_iter().map(|view| (score(view), view)).collect();
    scored.into_iter().filter(|(score, _)| score.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, view)| view)
}
