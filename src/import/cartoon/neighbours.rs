//! A grid that finds the atoms near a point.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use super::link::is_in_reach;

/// Several times what a protein puts in a cell. It bounds the work where atoms are piled up.
const MOST_IN_A_CELL: usize = 16;

pub(super) struct Neighbours {
    reach: f64,
    cells: HashMap<I64Vec3, Vec<(usize, DVec3)>>,
}

impl Neighbours {
    pub fn new(points: impl Iterator<Item = Option<DVec3>>, reach: f64) -> Self {
        let mut cells = HashMap::<_, Vec<_>>::new();
        for (index, point) in points.enumerate() {
            let Some(point) = point.filter(|&point| is_in_reach(point)) else { continue };
            let cell = cells.entry((point / reach).floor().as_i64vec3()).or_default();
            if cell.len() < MOST_IN_A_CELL {
                cell.push((index, point));
            }
        }
        Self { reach, cells }
    }

    /// The indices of the points within reach of `center`.
    pub fn around(&self, center: DVec3) -> impl Iterator<Item = usize> {
        let home = is_in_reach(center).then(|| (center / self.reach).floor().as_i64vec3());
        (0..27)
            .filter_map(move |step| self.cells.get(&(home? + I64Vec3::new(step % 3, step / 3 % 3, step / 9) - 1)))
            .flatten()
            .filter(move |(_, point)| point.distance(center) < self.reach)
            .map(|&(index, _)| index)
    }
}
