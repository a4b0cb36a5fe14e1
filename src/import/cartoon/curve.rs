//! The smooth curve that a chain follows, and which way its ribbon faces.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::{DQuat, DVec3};

use super::link::{Fold, Link};

/// How far the curve runs on past the first and the last residue.
const OVERHANG: f64 = 1.0;
/// A cubic follows an arc of 100°, a residue's share of a helix, if its tangents are this many central differences.
const HELIX_TENSION: f64 = 1.89;

/// A point of the curve, with unit vectors along it and across the ribbon.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub center: DVec3,
    pub tangent: DVec3,
    pub side: DVec3,
}

impl Frame {
    pub fn new(center: DVec3, direction: DVec3) -> Self {
        let tangent = direction.normalize_or(DVec3::X);
        Self { center, tangent, side: tangent.any_orthonormal_vector() }
    }

    pub fn advanced(self, distance: f64) -> Self {
        Self { center: self.center + self.tangent * distance, ..self }
    }

    /// Moves on without a twist.
    fn carried(self, center: DVec3, direction: DVec3) -> Self {
        let tangent = direction.normalize_or(self.tangent);
        let side = (DQuat::from_rotation_arc(self.tangent, tangent) * self.side).reject_from_normalized(tangent);
        Self { center, tangent, side: side.normalize_or(tangent.any_orthonormal_vector()) }
    }

    /// The least twist that lays the ribbon along `side`. Its two edges are alike, so that is at most a quarter turn.
    fn twist_to(self, side: DVec3) -> f64 {
        if side == DVec3::ZERO {
            return 0.0;
        }
        (self.tangent.cross(self.side).dot(side).atan2(self.side.dot(side)) + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2
    }

    fn twisted(self, angle: f64) -> Self {
        Self { side: DQuat::from_axis_angle(self.tangent, angle) * self.side, ..self }
    }
}

/// Where the curve passes a residue. `side` is zero where the ribbon may face any way.
struct Knot {
    center: DVec3,
    velocity: DVec3,
    side: DVec3,
}

/// `steps` frames for each link, and one more. `steps` is even, and a link lies in the middle of its own.
pub(super) fn frames(chain: &[Link], steps: usize) -> Vec<Frame> {
    let knots = knots(chain);
    let overhang = |step: usize| OVERHANG * step as f64 / (steps / 2) as f64;
    let first = Frame::new(knots[0].center, knots[0].velocity);
    let mut last = first.twisted(first.twist_to(knots[0].side));
    let mut frames: Vec<_> = (0..=steps / 2).rev().map(|step| last.advanced(-overhang(step))).collect();
    for pair in knots.windows(2) {
        let (from, to, start) = (&pair[0], &pair[1], frames.len());
        let chord = to.center - from.center;
        let square = 3.0 * chord - 2.0 * from.velocity - to.velocity;
        let cube = from.velocity + to.velocity - 2.0 * chord;
        let shares = (1..=steps).map(|step| step as f64 / steps as f64);
        for t in shares.clone() {
            let center = from.center + t * (from.velocity + t * (square + t * cube));
            last = last.carried(center, from.velocity + t * (2.0 * square + 3.0 * t * cube));
            frames.push(last);
        }
        let twist = last.twist_to(to.side);
        frames[start..].iter_mut().zip(shares).for_each(|(frame, t)| *frame = frame.twisted(twist * t));
        last = last.twisted(twist);
    }
    frames.extend((1..=steps / 2).map(|step| last.advanced(overhang(step))));
    frames
}

fn knots(chain: &[Link]) -> Vec<Knot> {
    let centers = without_pleats(chain);
    let mut knots: Vec<_> = (0..chain.len())
        .map(|index| {
            let center = centers[index];
            let (back, on) =
                (center - centers[index.saturating_sub(1)], centers[(index + 1).min(chain.len() - 1)] - center);
            let speed = if back == DVec3::ZERO || on == DVec3::ZERO {
                (back + on).length()
            } else {
                back.length().min(on.length())
            };
            let velocity = (back.normalize_or_zero() + on.normalize_or_zero()).normalize_or_zero() * speed;
            Knot { center, velocity, side: DVec3::ZERO }
        })
        .collect();
    let mut start = 0;
    for run in chain.chunk_by(|a, b| a.fold == b.fold) {
        let range = start..start + run.len();
        start = range.end;
        match run[0].fold {
            Fold::Loop => {}
            Fold::Helix => wind(chain, range, &mut knots),
            Fold::Strand => {
                straighten(&mut knots[range.clone()]);
                face(range, &mut knots, |index, along| across_strand(chain, index, along));
            }
            Fold::Nucleotide => face(range, &mut knots, |index, along| {
                let inward = chain[index].base.map_or_else(|| bend(chain, index), |base| base - chain[index].trace);
                along.cross(inward)
            }),
        }
    }
    knots
}

/// The weights 1, 2, 1 cancel a zigzag exactly. A second pass calms bulges.
fn without_pleats(chain: &[Link]) -> Vec<DVec3> {
    let mut centers: Vec<_> = chain.iter().map(|link| link.trace).collect();
    let count = chain.len();
    for _ in 0..2 {
        let before = centers.clone();
        for index in (1..count - 1).filter(|&index| chain[index].fold == Fold::Strand) {
            centers[index] = before[index].midpoint(before[index - 1].midpoint(before[index + 1]));
        }
        if count >= 4 {
            for [end, next, third] in [[0, 1, 2], [count - 1, count - 2, count - 3]] {
                if [end, next, third].iter().all(|&index| chain[index].fold == Fold::Strand) {
                    centers[end] = 2.0 * centers[next] - centers[third];
                }
            }
        }
    }
    centers
}

/// The unit vector into the bend at a link, or zero at the end of a chain.
fn bend(chain: &[Link], index: usize) -> DVec3 {
    match chain.get(index.wrapping_sub(1)).zip(chain.get(index + 1)) {
        Some((before, after)) => (before.trace.midpoint(after.trace) - chain[index].trace).normalize_or_zero(),
        None => DVec3::ZERO,
    }
}

/// The sum of two directions whose signs mean nothing.
fn add_aligned(sum: DVec3, other: DVec3) -> DVec3 {
    sum + other * sum.dot(other).signum()
}

/// Lays a helix's ribbon on the cylinder about its axis.
fn wind(chain: &[Link], run: Range<usize>, knots: &mut [Knot]) {
    // The bends at the ends of the run lean towards the loops beyond.
    let inner = if run.len() >= 4 { run.start + 1..run.end - 1 } else { run.clone() };
    for index in run {
        let near = index.clamp(inner.start, inner.end - 1);
        let pairs = near.saturating_sub(2).max(inner.start)..(near + 2).min(inner.end - 1);
        let axes = pairs.map(|first| bend(chain, first).cross(bend(chain, first + 1)));
        let Some(axis) = axes.fold(DVec3::ZERO, add_aligned).try_normalize() else { continue };
        knots[index].side = axis;
        if inner.contains(&index) && (1..chain.len() - 1).contains(&index) {
            let difference = (knots[index + 1].center - knots[index - 1].center) / 2.0;
            knots[index].velocity = difference + (HELIX_TENSION - 1.0) * difference.reject_from_normalized(axis);
        } else if index != near {
            // An end carries on its neighbour's turn, as that one's mirror image about the middle of their chord.
            let (beyond, chord) = (2 * near - index, knots[near].center - knots[index].center);
            let difference = (knots[beyond].center - knots[index].center) / 2.0 * (near as f64 - index as f64);
            let inside = difference + (HELIX_TENSION - 1.0) * difference.reject_from_normalized(axis);
            let outward = chord.cross(axis).normalize_or_zero();
            let mirrored = inside.reflect(outward);
            let is_chain_end = index == 0 || index == chain.len() - 1;
            knots[index].velocity = knots[index].velocity.lerp(mirrored, if is_chain_end { 1.0 } else { 0.6 });
        }
    }
}

/// Keeps an arrow's head and tail in line with its shaft, and leaves the turning to the loops.
fn straighten(strand: &mut [Knot]) {
    if let [.., before, last] = strand {
        last.velocity = last.velocity.lerp(1.2 * (last.center - before.center), 0.8);
    }
    if let [first, after, ..] = strand {
        first.velocity = first.velocity.lerp(after.center - first.center, 0.6);
    }
}

/// Carbonyls lie in the sheet, and point to either side in turn. The pleats stand out of it.
fn across_strand(chain: &[Link], index: usize, along: DVec3) -> DVec3 {
    let carbonyls = chain[index.saturating_sub(1)..=index].iter().filter_map(Link::carbonyl);
    carbonyls.reduce(add_aligned).unwrap_or_else(|| along.cross(bend(chain, index)))
}

/// Sets the sides of a run to those that `across` gives for an index and a tangent, evened out between neighbours.
fn face(run: Range<usize>, knots: &mut [Knot], across: impl Fn(usize, DVec3) -> DVec3) {
    for index in run.clone() {
        knots[index].side = across(index, knots[index].velocity);
    }
    let knots = &mut knots[run];
    for _ in 0..2 {
        let square =
            |knot: &Knot| knot.side.reject_from_normalized(knot.velocity.normalize_or_zero()).normalize_or_zero();
        let sides: Vec<_> = knots.iter().map(square).collect();
        for (index, knot) in knots.iter_mut().enumerate() {
            let near = &sides[index.saturating_sub(1)..(index + 2).min(sides.len())];
            knot.side = near.iter().copied().fold(sides[index], add_aligned);
        }
    }
}
