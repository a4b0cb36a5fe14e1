//! Finds the atoms that a selection chooses.

use std::collections::HashMap;
use std::ops::RangeBounds;

use glam::DVec3;
use rayon::prelude::*;

use super::{Selection, Test};
use crate::import::particles::cloud::Cloud;
use crate::import::particles::roles::Member;
use crate::import::particles::structure::Role;
use crate::math::Bounds;

const PEPTIDE_BACKBONE: [&str; 4] = ["N", "CA", "C", "O"];
const NUCLEIC_BACKBONE: [&str; 8] = ["P", "OP1", "OP2", "O5'", "C5'", "C4'", "C3'", "O3'"];

impl Selection {
    /// For each atom, whether it is chosen. `members` are the cloud's.
    pub(in crate::import::particles) fn evaluate(
        &self,
        cloud: &Cloud,
        members: &[Member],
    ) -> Result<Vec<bool>, String> {
        let lacking = [
            (&self.needs_residues, members.is_empty(), "residues"),
            (&self.needs_elements, cloud.elements.is_empty(), "elements"),
        ];
        match lacking.into_iter().find_map(|(place, lacks, what)| Some((place.as_ref().filter(|_| lacks)?, what))) {
            Some((place, what)) if !cloud.centers.is_empty() => {
                Err(self.problem(place, format_args!("this needs {what}, and the file names none")))
            }
            _ => Ok(chosen(&self.test, cloud, members)),
        }
    }
}

fn chosen(test: &Test, cloud: &Cloud, members: &[Member]) -> Vec<bool> {
    let each = |holds: &(dyn Fn(usize) -> bool + Sync)| (0..cloud.centers.len()).into_par_iter().map(holds).collect();
    let (residues, inner) = (&cloud.residues, |test: &Test| chosen(test, cloud, members));
    let member = |atom: usize| residues.sites[atom].residue as usize;
    let joined = |tests: &[Test], join: fn(bool, bool) -> bool| {
        let both =
            |first: Vec<bool>, second: Vec<bool>| first.into_iter().zip(second).map(|(a, b)| join(a, b)).collect();
        tests.iter().map(inner).reduce(both).unwrap_or_default()
    };
    match test {
        Test::All => each(&|_| true),
        Test::Role(role) => each(&|atom| members[member(atom)].role == *role),
        Test::Backbone => each(&|atom| match members[member(atom)].role {
            Role::Protein => residues.sites[atom].name.is_among(&PEPTIDE_BACKBONE),
            role => role == Role::Nucleic && residues.sites[atom].name.is_among(&NUCLEIC_BACKBONE),
        }),
        Test::Chain(names) => {
            // Only a file that has both `a` and `A` minds the letter case.
            let is_exact = |name: &&String| residues.chains.iter().any(|chain| chain.bytes() == name.as_bytes());
            let (exact, loose): (Vec<_>, Vec<_>) = names.iter().partition(is_exact);
            each(&|atom| {
                let chain = residues.of(atom).chain;
                chain.is_among(&loose) || exact.iter().any(|name| chain.bytes() == name.as_bytes())
            })
        }
        Test::ResidueName(names) => each(&|atom| residues.of(atom).name.is_among(names)),
        Test::AtomName(names) => each(&|atom| residues.sites[atom].name.is_among(names)),
        Test::Element(elements) => each(&|atom| elements.contains(&cloud.elements[atom])),
        Test::Property(index, intervals) => {
            each(&|atom| intervals.iter().any(|interval| interval.contains(&cloud.measures[*index][atom])))
        }
        Test::Not(test) => inner(test).into_iter().map(|is_chosen| !is_chosen).collect(),
        Test::Every(tests) => joined(tests, |a, b| a && b),
        Test::Any(tests) => joined(tests, |a, b| a || b),
        Test::Within(distance, test) => within(*distance, &inner(test), &cloud.centers),
        Test::WholeResidues(test) => {
            let atoms = inner(test);
            let is_touched = Vec::from_iter(members.iter().map(|member| atoms[member.atoms.clone()].contains(&true)));
            each(&|atom| is_touched[member(atom)])
        }
    }
}

/// The chosen ones count as near themselves.
fn within(distance: f64, is_chosen: &[bool], centers: &[DVec3]) -> Vec<bool> {
    let cell_of = |center: DVec3| (center / distance.max(1e-30)).floor().as_ivec3();
    let mut cells: HashMap<_, (Bounds, Vec<DVec3>)> = HashMap::new();
    for (&center, _) in centers.iter().zip(is_chosen).filter(|(_, is_chosen)| **is_chosen) {
        let point = Bounds { min: center, max: center };
        let (bounds, points) = cells.entry(cell_of(center)).or_insert((point, Vec::new()));
        *bounds = bounds.union(point);
        points.push(center);
    }
    let is_near = |center: DVec3| {
        let reaches = |other: DVec3| center.distance_squared(other) <= distance * distance;
        let steps = (0..27).map(|step| glam::IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
        let mut around = steps.filter_map(|step| cells.get(&cell_of(center).saturating_add(step)));
        around.any(|(bounds, points)| {
            reaches(center.clamp(bounds.min, bounds.max)) && points.iter().copied().any(reaches)
        })
    };
    centers.par_iter().zip(is_chosen).map(|(&center, &is_chosen)| is_chosen || is_near(center)).collect()
}
