//! What a camera should frame: all of a scene but for specks that lie far from the rest.

use glam::DVec3;
use rayon::prelude::*;

use super::object::{Object, Shape};
use crate::math::Bounds;

const SAMPLED_PARTS: usize = 4096;
/// A stray lies at least this many of the subject's diagonals away from it.
const GAP: f64 = 1.5;
/// A subject whose diagonal is a greater share of the whole's is well enough in view as it is.
const MOST_SIZE: f64 = 0.25;
/// Times the square of the whole's diagonal. Strays of more area would show, and so belong in the picture.
const MOST_STRAY_AREA: f64 = 0.01;
/// These two bound the time that the search takes.
const MOST_ROUNDS: usize = 12;
const MOST_VISITED_PARTS: usize = 200_000_000;

/// A triangle, a particle, or all of any other shape.
struct Part {
    /// A triangle's corners count one by one, since a single one may have been thrown far.
    pieces: [Bounds; 3],
    area: f64,
}

/// `boxes` are the objects' own bounds, and `whole` their union, which is the answer if nothing strays.
pub(in crate::scene) fn subject(objects: &[Object], boxes: &[Option<Bounds>], whole: Bounds) -> Bounds {
    let bounded: Vec<_> = objects.iter().zip(boxes).filter_map(|(object, bounds)| Some((object, (*bounds)?))).collect();
    without_strays(&bounded, whole.size().length()).unwrap_or(whole)
}

fn without_strays(objects: &[(&Object, Bounds)], diagonal: f64) -> Option<Bounds> {
    let samples = sampled_pieces(objects);
    let near = |reach: Bounds| samples.iter().copied().filter(move |piece| piece.overlaps(reach));
    let core = grow(middle_half(&samples)?, diagonal, |reach| near(reach).reduce(Bounds::union))?;
    if 3 * near(core).count() < 2 * samples.len() || part_count_across(objects, around(core)) > MOST_VISITED_PARTS {
        return None;
    }
    let within = |reach: Bounds| {
        let of_object = |&(object, bounds): &(&Object, Bounds)| match bounds.overlaps(reach) {
            true if reach.contains(bounds) => Some(bounds),
            true => parts(object, bounds)
                .flat_map_iter(|part| part.pieces)
                .filter(|piece| piece.overlaps(reach))
                .reduce_with(Bounds::union),
            false => None,
        };
        objects.par_iter().filter_map(of_object).reduce_with(Bounds::union)
    };
    let core = grow(core, diagonal, within)?;
    let reach = around(core);
    let stray_area = |&(object, bounds): &(&Object, Bounds)| {
        let strays = parts(object, bounds).filter(|part| !part.pieces.iter().all(|piece| piece.overlaps(reach)));
        strays.map(|part| part.area).sum::<f64>()
    };
    let area: f64 = objects.par_iter().filter(|(_, bounds)| !reach.contains(*bounds)).map(stray_area).sum();
    (area < MOST_STRAY_AREA * diagonal * diagonal && core.size() != DVec3::ZERO).then_some(core)
}

fn around(core: Bounds) -> Bounds {
    core.grown(DVec3::splat(GAP * core.size().length()))
}

/// Takes in whatever is `within` reach until a gap is all that is left, unless it gets too large first.
fn grow(mut core: Bounds, diagonal: f64, within: impl Fn(Bounds) -> Option<Bounds>) -> Option<Bounds> {
    for _ in 0..MOST_ROUNDS {
        let grown = within(around(core)).filter(|grown| grown.size().length() < MOST_SIZE * diagonal)?;
        if grown == core {
            return Some(core);
        }
        core = grown;
    }
    None
}

/// The box between the quartiles along each axis.
fn middle_half(pieces: &[Bounds]) -> Option<Bounds> {
    let (mut bounds, quarter) = (*pieces.first()?, pieces.len() / 4);
    for axis in 0..3 {
        let mut places: Vec<f64> = pieces.iter().map(|piece| piece.center()[axis]).collect();
        places.sort_by(f64::total_cmp);
        (bounds.min[axis], bounds.max[axis]) = (places[quarter], places[places.len() - 1 - quarter]);
    }
    Some(bounds)
}

/// Of parts that are evenly spaced in the scene's order, and have an area.
fn sampled_pieces(objects: &[(&Object, Bounds)]) -> Vec<Bounds> {
    let total: usize = objects.iter().map(|(object, _)| object.shape.part_count()).sum();
    let (step, mut next, mut pieces) = (total.div_ceil(SAMPLED_PARTS).max(1), 0, Vec::new());
    for &(object, bounds) in objects {
        let count = object.shape.part_count();
        while next < count {
            let part = part(object, bounds, next);
            pieces.extend(part.pieces.into_iter().filter(|_| part.area > 0.0));
            next += step;
        }
        next -= count;
    }
    pieces
}

fn part_count_across(objects: &[(&Object, Bounds)], reach: Bounds) -> usize {
    objects.iter().filter(|(_, bounds)| !reach.contains(*bounds)).map(|(object, _)| object.shape.part_count()).sum()
}

fn parts(object: &Object, bounds: Bounds) -> impl ParallelIterator<Item = Part> {
    (0..object.shape.part_count()).into_par_iter().map(move |index| part(object, bounds, index))
}

fn part(object: &Object, bounds: Bounds, index: usize) -> Part {
    let placed = |point: DVec3| object.transform.transform_point3(point);
    let solid = |bounds: Bounds| Part { pieces: [bounds; 3], area: bounds.size().length_squared() };
    match &object.shape {
        Shape::Mesh(mesh) => {
            let corners @ [a, b, c] = mesh.corners(mesh.triangles[index]).map(placed);
            Part { pieces: corners.map(Bounds::at), area: (b - a).cross(c - a).length() / 2.0 }
        }
        Shape::Particles(particles) => {
            let capsule = particles.capsule(index);
            solid(Bounds::at(placed(capsule.start)).grown(object.unit_sphere_reach() * capsule.radius))
        }
        _ => solid(bounds),
    }
}
