//! How far apart the points of a cloud typically are.

use std::f64::consts::GOLDEN_RATIO;

use glam::DVec3;
use rayon::prelude::*;

const PROBES: usize = 128;
const POINTS_PER_TASK: usize = 1 << 14;

/// The median distance from a sample of `points` to their nearest neighbours, unless all are in one place.
///
/// One pass compares every point with every probe. That needs no index, and no layout of the points slows it.
pub(super) fn spacing(points: &[DVec3]) -> Option<f64> {
    // Even steps could fall in with the rows of a scan.
    let probe = |index: usize| points[((index as f64 * GOLDEN_RATIO).fract() * points.len() as f64) as usize];
    let [xs, ys, zs] = [0, 1, 2].map(|axis| std::array::from_fn::<_, PROBES, _>(|index| probe(index)[axis]));
    let nearest_in = |part: &[DVec3]| {
        let mut squares = [f64::INFINITY; PROBES];
        for point in part {
            for (least, (x, (y, z))) in squares.iter_mut().zip(xs.iter().zip(ys.iter().zip(&zs))) {
                let (x, y, z) = (x - point.x, y - point.y, z - point.z);
                let square = x * x + y * y + z * z;
                *least = if (square > 0.0) & (square < *least) { square } else { *least };
            }
        }
        squares
    };
    let parts = points.par_chunks(POINTS_PER_TASK).map(nearest_in);
    let mut squares = parts.reduce_with(|a, b| std::array::from_fn(|index| a[index].min(b[index])))?;
    squares.sort_by(f64::total_cmp);
    Some(squares[PROBES / 2].sqrt()).filter(|distance| distance.is_finite())
}
