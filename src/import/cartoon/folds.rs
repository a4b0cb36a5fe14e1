//! Finds helices and strands in a file that does not state them.
//!
//! Hydrogen bonds, turns, bridges and ladders are those of Kabsch and Sander, "Dictionary of protein secondary
//! structure" (1983). The distances between CA atoms are from Zhang and Skolnick, "TM-align" (2005).

use std::collections::BTreeSet;

use glam::DVec3;
use rayon::prelude::*;

use super::link::{Fold, Link};
use super::neighbours::Neighbours;

/// The partial charges 0.42 e and 0.20 e, times 332 for an energy in kcal/mol.
const COUPLING: f64 = 0.42 * 0.20 * 332.0;
const WEAKEST_BOND: f64 = -0.5;
/// From N to O.
const LONGEST_BOND: f64 = 5.2;
/// Between the CA atoms of neighbouring strands.
const SHEET_SPACING: f64 = 5.8;

/// Sets the fold of every link that is no nucleotide. `links` are all chains end to end.
pub(in crate::import) fn assign_folds(links: &mut [Link]) {
    let backbone = Backbone::new(links);
    let mut folds = vec![Fold::Loop; links.len()];
    backbone.mark_by_distances(&mut folds);
    // Where patterns overlap, an α helix comes before a strand, and that before the rarer helices.
    backbone.mark_helices(3, &mut folds);
    backbone.mark_helices(5, &mut folds);
    backbone.mark_ladders(&mut folds);
    backbone.mark_helices(4, &mut folds);
    // What is left of a pattern may be too short to be drawn as one.
    for run in folds.chunk_by_mut(|a, b| a == b) {
        if run.len() < if run[0] == Fold::Helix { 3 } else { 2 } {
            run.fill(Fold::Loop);
        }
    }
    for (link, fold) in links.iter_mut().zip(folds).filter(|(link, _)| link.fold != Fold::Nucleotide) {
        link.fold = fold;
    }
}

struct Backbone<'a> {
    links: &'a [Link],
    /// For each link, the first of its unbroken stretch of amino acids.
    starts: Vec<usize>,
    /// For each link, the two whose C=O its N–H binds most strongly.
    acceptors: Vec<[Option<usize>; 2]>,
}

impl<'a> Backbone<'a> {
    fn new(links: &'a [Link]) -> Self {
        let mut starts = vec![0; links.len()];
        for index in 1..links.len() {
            let has_nucleotide = links[index - 1..=index].iter().any(|link| link.fold == Fold::Nucleotide);
            starts[index] = if links[index].starts_chain || has_nucleotide { index } else { starts[index - 1] };
        }
        let mut this = Self { links, starts, acceptors: Vec::new() };
        let oxygens = Neighbours::new(links.iter().map(|link| link.oxygen), LONGEST_BOND);
        let strongest = |donor| this.strongest_bonds(donor, &oxygens).unwrap_or_default();
        this.acceptors = (0..links.len()).into_par_iter().map(strongest).collect();
        this
    }

    fn is_unbroken(&self, first: usize, last: usize) -> bool {
        self.starts.get(last).is_some_and(|&start| start <= first)
    }

    fn strongest_bonds(&self, donor: usize, oxygens: &Neighbours) -> Option<[Option<usize>; 2]> {
        let before = donor.checked_sub(1).filter(|&before| self.is_unbroken(before, donor))?;
        let nitrogen = self.links[donor].nitrogen?;
        let hydrogen = nitrogen - self.links[before].carbonyl()?;
        let bond = |acceptor: usize| {
            let Link { carbon, oxygen, .. } = self.links[acceptor];
            let pull = |atom: DVec3| atom.distance(nitrogen).recip() - atom.distance(hydrogen).recip();
            let energy = COUPLING * (pull(oxygen?) - pull(carbon?));
            (energy < WEAKEST_BOND && acceptor != donor && acceptor != before).then_some((energy, acceptor))
        };
        let mut bonds: Vec<_> = oxygens.around(nitrogen).filter_map(bond).collect();
        bonds.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some([0, 1].map(|rank| bonds.get(rank).map(|&(_, acceptor)| acceptor)))
    }

    fn binds(&self, acceptor: usize, donor: usize) -> bool {
        self.acceptors[donor].contains(&Some(acceptor))
    }

    /// Two turns in a row, each over `pitch` residues, make a helix.
    fn mark_helices(&self, pitch: usize, folds: &mut [Fold]) {
        let turns = |first| self.is_unbroken(first, first + pitch) && self.binds(first, first + pitch);
        for first in (1..folds.len()).filter(|&first| turns(first - 1) && turns(first)) {
            folds[first..first + pitch].fill(Fold::Helix);
        }
    }

    /// Each pair of residues that face each other in a sheet, the earlier first, and whether they run in parallel.
    fn bridges(&self) -> BTreeSet<(usize, usize, bool)> {
        let is_inner = |index: usize| index > 0 && self.is_unbroken(index - 1, index + 1);
        let mut bridges = BTreeSet::new();
        for (donor, acceptors) in self.acceptors.iter().enumerate() {
            for &acceptor in acceptors.iter().flatten() {
                for (a, b) in [(acceptor, donor), (acceptor + 1, donor), (acceptor + 1, donor - 1)] {
                    let (i, j) = (a.min(b), a.max(b));
                    if j - i < 3 || !is_inner(i) || !is_inner(j) {
                        continue;
                    }
                    let straddles = |i: usize, j: usize| self.binds(i - 1, j) && self.binds(j, i + 1);
                    if straddles(i, j) || straddles(j, i) {
                        bridges.insert((i, j, true));
                    } else if (self.binds(i, j) && self.binds(j, i))
                        || (self.binds(i - 1, j + 1) && self.binds(j - 1, i + 1))
                    {
                        bridges.insert((i, j, false));
                    }
                }
            }
        }
        bridges
    }

    /// Two bridges make a ladder. A bulge may put one more residue between them on one strand, and four on the other.
    fn mark_ladders(&self, folds: &mut [Fold]) {
        let bridges = self.bridges();
        for &(i, j, is_parallel) in &bridges {
            for &(next_i, next_j, is_next_parallel) in bridges.range((i + 1, 0, false)..(i + 6, 0, false)) {
                let (low, high) = if is_parallel { (j, next_j) } else { (next_j, j) };
                let most = if next_i - i <= 2 { 5 } else { 2 };
                let is_near = is_next_parallel == is_parallel && (low..=low + most).contains(&high);
                if is_near && self.is_unbroken(i, next_i) && self.is_unbroken(low, high) {
                    folds[i..=next_i].fill(Fold::Strand);
                    folds[low..=high].fill(Fold::Strand);
                }
            }
        }
    }

    /// Whether the five CA atoms about `middle` are as far apart as `ideal` says of those two, three and four apart.
    fn is_shaped(&self, middle: usize, ideal: [f64; 3], tolerance: f64) -> bool {
        let fits = |(apart, ideal): (usize, f64)| {
            let mut spans = self.links[middle - 2..=middle + 2].windows(apart + 1);
            spans.all(|span| (span[0].trace.distance(span[apart].trace) - ideal).abs() < tolerance)
        };
        middle >= 2 && self.is_unbroken(middle - 2, middle + 2) && (2..).zip(ideal).all(fits)
    }

    /// For residues that lack the atoms of a hydrogen bond.
    fn mark_by_distances(&self, folds: &mut [Fold]) {
        let is_bare = |link: &Link| link.nitrogen.and(link.carbonyl()).is_none();
        let is_extended = |index| self.is_shaped(index, [6.1, 10.4, 13.0], 1.42);
        let traces = Neighbours::new(self.links.iter().map(|link| Some(link.trace)), SHEET_SPACING);
        let is_paired = |index: usize| traces.around(self.links[index].trace).any(|other| other.abs_diff(index) > 2);
        for index in (0..folds.len()).filter(|&index| is_bare(&self.links[index])) {
            if self.is_shaped(index, [5.45, 5.18, 6.37], 1.2) {
                folds[index - 1..=index + 1].fill(Fold::Helix);
            } else if is_extended(index) && (index - 1..=index + 1).all(is_paired) {
                for fold in folds[index - 1..=index + 1].iter_mut().filter(|fold| **fold == Fold::Loop) {
                    *fold = Fold::Strand;
                }
            }
        }
    }
}
