//! Bonds, from the distances between atoms.

use glam::DVec3;
use rayon::prelude::*;

use super::cloud::Cloud;

/// How much longer than the sum of the covalent radii a bond may be, in ångströms.
const SLACK: f64 = 0.45;
/// Atoms that are closer are two positions of one atom.
const SHORTEST: f64 = 0.4;
/// Well beyond any real matter. These two keep time and memory in proportion to the number of atoms.
const MOST_IN_CELL: usize = 128;
const MOST_BONDS_PER_ATOM: usize = 32;
const CROWDED: &str = "the atoms are too crowded to find their bonds; positions must be in ångströms";

/// Every bonded pair, once.
pub(super) fn bonds(Cloud { centers, elements, conformations, .. }: &Cloud) -> Result<Vec<[u32; 2]>, String> {
    let longest = 2.0 * elements.iter().map(|element| element.covalent_radius()).fold(0.0, f64::max) + SLACK;
    let cell_of = |center: DVec3| (center / longest).floor().to_array().map(|along| i64::from(along as i32));
    let mut grid: Vec<_> = centers.iter().zip(0u32..).map(|(&center, atom)| (cell_of(center), atom)).collect();
    grid.par_sort_unstable();

    let are_bonded = |pair: &[u32; 2]| {
        let [a, b] = pair.map(|atom| atom as usize);
        let reach = elements[a].covalent_radius() + elements[b].covalent_radius() + SLACK;
        let coexist = || [a, b].iter().any(|&atom| conformations[atom] == b' ') || conformations[a] == conformations[b];
        (SHORTEST..=reach).contains(&centers[a].distance(centers[b])) && (conformations.is_empty() || coexist())
    };
    let from_cell = |own: &[([i64; 3], u32)]| {
        let ([x, y, z], mut bonds) = (own[0].0, Vec::new());
        // The three cells of a row along z are next to each other in the sorted grid.
        for (x, y) in (0..9).map(|row| (x + row / 3 - 1, y + row % 3 - 1)) {
            let row = &grid[grid.partition_point(|&(cell, _)| cell < [x, y, z - 1])..];
            for &(_, other) in row.iter().take_while(|&&(cell, _)| cell <= [x, y, z + 1]) {
                bonds.extend(own.iter().map(|&(_, atom)| [atom, other]).filter(|[a, b]| a < b).filter(are_bonded));
            }
        }
        if bonds.len() > MOST_BONDS_PER_ATOM * own.len() { Err(CROWDED) } else { Ok(bonds) }
    };
    let cells: Vec<_> = grid.chunk_by(|a, b| a.0 == b.0).collect();
    if cells.iter().any(|cell| cell.len() > MOST_IN_CELL) {
        return Err(CROWDED.to_owned());
    }
    Ok(cells.into_par_iter().map(from_cell).collect::<Result<Vec<_>, _>>()?.concat())
}
