//! Bonds: those that a file states, and the rest from the distances between atoms.

use std::collections::HashSet;
use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::cloud::Cloud;
use super::structure::Coverage;

/// How much longer than the sum of the covalent radii a bond may be, in ångströms.
const SLACK: f64 = 0.45;
/// The same for one without which a ligand would fall apart. Old structures have such, where the density was weak.
const STRETCHED_SLACK: f64 = 0.9;
/// All pairs of a ligand's atoms are tried for those.
const LARGEST_LIGAND: usize = 128;
/// Atoms that are closer are two positions of one atom.
const SHORTEST: f64 = 0.4;
/// Well beyond any real matter. These two keep time and memory in proportion to the number of atoms.
const MOST_IN_CELL: usize = 128;
const MOST_BONDS_PER_ATOM: usize = 32;
const CROWDED: &str = "the atoms are too crowded to find their bonds; positions must be in ångströms";

/// Every bonded pair of the cloud's `atoms`, once, by their places in that list, which is in order.
pub(super) fn bonds(cloud: &Cloud, atoms: &[u32]) -> Result<Vec<[u32; 2]>, String> {
    let place = |atom: u32| atoms.binary_search(&atom).ok().map(|place| place as u32);
    let known = cloud.bonds.iter().copied().filter(|[a, b]| a != b).chain(stretched(cloud));
    let mut bonds = Vec::from_iter(known.filter_map(|[a, b]| Some([place(a.min(b))?, place(a.max(b))?])));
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

/// How much farther apart two atoms are than their covalent radii reach. `None` if they are never there together.
fn gap(Cloud { centers, elements, conformations, .. }: &Cloud, [a, b]: [usize; 2]) -> Option<f64> {
    let distance = centers[a].distance(centers[b]);
    let coexist = || [a, b].iter().any(|&atom| conformations[atom] == b' ') || conformations[a] == conformations[b];
    (distance >= SHORTEST && (conformations.is_empty() || coexist()))
        .then(|| distance - elements[a].covalent_radius() - elements[b].covalent_radius())
}

/// Those that join the pieces of ligands whose bonds are not stated. Atoms count whether they are drawn or not.
fn stretched(cloud: &Cloud) -> impl Iterator<Item = [u32; 2]> {
    let Cloud { residues, bonds, .. } = cloud;
    let residue_of = |atom: u32| residues.sites.get(atom as usize).map(|site| site.residue);
    let stated: HashSet<u32> =
        bonds.iter().filter_map(|&[a, b]| residue_of(a).filter(|&own| Some(own) == residue_of(b))).collect();
    let ligands = residues.spans().filter(move |atoms| {
        let is_small = (2..=LARGEST_LIGAND).contains(&atoms.len());
        is_small && residues.of(atoms.start).is_hetero && !stated.contains(&residues.sites[atoms.start].residue)
    });
    ligands.flat_map(|atoms| bridges(cloud, atoms))
}

/// The bonds of the shortest tree through `atoms` that are too long for the usual rule, by Kruskal's method.
fn bridges(cloud: &Cloud, atoms: Range<usize>) -> Vec<[u32; 2]> {
    // Only carbons: others come as near in hydrogen bonds and salts, or where a whole group is turned the wrong way.
    let may_stretch = |pair: [usize; 2]| pair.map(|atom| cloud.elements[atom].symbol()) == ["C"; 2];
    let pairs = atoms.clone().flat_map(|a| (a + 1..atoms.end).map(move |b| [a, b]));
    let gaps = pairs.filter_map(|pair| Some((gap(cloud, pair)?, pair)));
    let mut near =
        Vec::from_iter(gaps.filter(|&(gap, pair)| gap <= SLACK || (gap <= STRETCHED_SLACK && may_stretch(pair))));
    near.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (mut pieces, mut bridges) = (Vec::from_iter(atoms.clone()), Vec::new());
    for (gap, pair) in near {
        let [kept, joined] = pair.map(|atom| pieces[atom - atoms.start]);
        if kept != joined {
            pieces.iter_mut().filter(|piece| **piece == joined).for_each(|piece| *piece = kept);
            bridges.extend((gap > SLACK).then(|| pair.map(|atom| atom as u32)));
        }
    }
    bridges
}

fn by_distance(cloud @ Cloud { centers, elements, .. }: &Cloud, atoms: &[u32]) -> Result<Vec<[u32; 2]>, String> {
    let longest = 2.0 * atoms.iter().map(|&atom| elements[atom as usize].covalent_radius()).fold(0.0, f64::max) + SLACK;
    let cell_of = |center: DVec3| (center / longest).floor().to_array().map(|along| i64::from(along as i32));
    let mut grid: Vec<_> =
        atoms.iter().zip(0u32..).map(|(&atom, place)| (cell_of(centers[atom as usize]), place)).collect();
    grid.par_sort_unstable();

    let are_bonded =
        |pair: &[u32; 2]| gap(cloud, pair.map(|place| atoms[place as usize] as usize)).is_some_and(|gap| gap <= SLACK);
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
