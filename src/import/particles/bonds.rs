//! Bonds: those that a file states, and the rest from the distances between atoms.

use std::collections::HashSet;

use glam::DVec3;
use rayon::prelude::*;

use super::cloud::Cloud;
use super::structure::Coverage;

/// How much longer than the sum of the covalent radii a bond may be, in ångströms.
const SLACK: f64 = 0.45;
/// Atoms that are closer are two positions of one atom.
const SHORTEST: f64 = 0.4;
/// Well beyond any real matter. These two keep time and memory in proportion to the number of atoms.
const MOST_IN_CELL: usize = 128;
const MOST_BONDS_PER_ATOM: usize = 32;
const CROWDED: &str = "the atoms are too crowded to find their bonds; positions must be in ångströms";

/// Every bonded pair of the cloud's `atoms`, once, by their places in that list, which is in order.
pub(super) fn bonds(cloud: &Cloud, atoms: &[u32]) -> Result<Vec<[u32; 2]>, String> {
    let place = |atom: u32| atoms.binary_search(&atom).ok().map(|place| place as u32);
    let stated = cloud.bonds.iter().filter(|[a, b]| a != b);
    let mut bonds = Vec::from_iter(stated.filter_map(|&[a, b]| Some([place(a.min(b))?, place(a.max(b))?])));
    if cloud.bond_coverage != Coverage::All {
        let listed = cloud.bonds.iter().flatten().filter(|&&atom| {
            cloud.bond_coverage == Coverage::AmongListed
                && (cloud.residues.list.len() == 1 || cloud.residues.of(atom as usize).is_hetero)
        });
        let listed: HashSet<u32> = listed.filter_map(|&atom| place(atom)).collect();
        bonds.extend(
            by_distance(cloud, atoms)?.into_iter().filter(|pair| !pair.iter().all(|atom| listed.contains(atom))),
        );
    }
    if !cloud.bonds.is_empty() {
        bonds.sort_unstable();
        bonds.dedup();
    }
    Ok(bonds)
}

fn by_distance(Cloud { centers, elements, conformations, .. }: &Cloud, atoms: &[u32]) -> Result<Vec<[u32; 2]>, String> {
    let longest = 2.0 * atoms.iter().map(|&atom| elements[atom as usize].covalent_radius()).fold(0.0, f64::max) + SLACK;
    let cell_of = |center: DVec3| (center / longest).floor().to_array().map(|along| i64::from(along as i32));
    let mut grid: Vec<_> =
        atoms.iter().zip(0u32..).map(|(&atom, place)| (cell_of(centers[atom as usize]), place)).collect();
    grid.par_sort_unstable();

    let are_bonded = |pair: &[u32; 2]| {
        let [a, b] = pair.map(|place| atoms[place as usize] as usize);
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
