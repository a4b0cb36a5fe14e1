//! What a file says of its atoms beyond their places: residues, chains, folds and assemblies.

use std::collections::HashMap;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use glam::DAffine3;

use crate::import::cartoon::Fold;

/// Of an atom, a residue or a chain. A longer one is cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Name([u8; 8]);

impl Name {
    pub fn new(text: &[u8]) -> Self {
        let mut name = [0; 8];
        name.iter_mut().zip(text.trim_ascii()).for_each(|(own, given)| *own = *given);
        Self(name)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[..self.0.iter().position(|&byte| byte == 0).unwrap_or(8)]
    }

    /// In any letter case.
    pub fn is_among(&self, names: &[impl AsRef<str>]) -> bool {
        names.iter().any(|name| self.bytes().eq_ignore_ascii_case(name.as_ref().as_bytes()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.bytes().escape_ascii().fmt(formatter)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Residue {
    pub name: Name,
    pub number: i32,
    /// Tells apart residues of one number.
    pub insertion: Name,
    pub chain: Name,
    /// What assemblies call its chain.
    pub unit: Name,
    pub is_hetero: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub name: Name,
    pub residue: u32,
}

/// The residues of one frame. The atoms of each follow one another.
#[derive(Debug, Default)]
pub(super) struct Residues {
    pub list: Vec<Residue>,
    /// One for each atom.
    pub sites: Vec<Site>,
    /// In order of appearance.
    pub chains: Vec<Name>,
    chain_numbers: HashMap<Name, usize>,
}

impl Residues {
    /// Counts from 0, in order of appearance.
    pub fn chain_number(&mut self, chain: Name) -> usize {
        if self.chains.last() == Some(&chain) {
            return self.chains.len() - 1;
        }
        *self.chain_numbers.entry(chain).or_insert_with(|| {
            self.chains.push(chain);
            self.chains.len() - 1
        })
    }

    pub fn push(&mut self, name: Name, residue: Residue) {
        if self.list.last() != Some(&residue) {
            self.list.push(residue);
        }
        self.sites.push(Site { name, residue: self.list.len() as u32 - 1 });
    }

    pub fn of(&self, atom: usize) -> &Residue {
        &self.list[self.sites[atom].residue as usize]
    }

    /// The atoms of each.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        let runs = self.sites.chunk_by(|one, next| one.residue == next.residue);
        runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Protein,
    Nucleic,
    Ligand,
    Ion,
    Water,
}

/// Which of the bonds a file's own list has.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Coverage {
    /// Some that distances might miss.
    #[default]
    Extra,
    /// All those among the atoms of small molecules that it names.
    AmongListed,
    All,
}

/// Copies of some chains.
pub(super) struct Copies {
    /// Sorted. Empty for all.
    pub units: Vec<Name>,
    pub transforms: Vec<DAffine3>,
}

/// A biological assembly.
pub(super) struct Assembly {
    pub number: u32,
    /// Or why it cannot be built, which matters only if it is asked for.
    pub parts: Result<Vec<Copies>, String>,
}

/// What holds for all the frames of a file.
#[derive(Default)]
pub(super) struct Annotations {
    /// By chain and residue numbers, and sorted by those once the file is read.
    pub folds: Vec<(Name, RangeInclusive<i32>, Fold)>,
    pub assemblies: Vec<Assembly>,
}

impl Annotations {
    pub fn sorted(mut self) -> Self {
        self.folds.sort_by_key(|(chain, numbers, _)| (*chain, *numbers.start(), *numbers.end()));
        self
    }

    pub fn fold_of(&self, &Residue { chain, number, .. }: &Residue) -> Fold {
        let after = self.folds.partition_point(|(other, numbers, _)| (*other, *numbers.start()) <= (chain, number));
        // A strand that is in two sheets is listed twice, perhaps with other ends.
        let mut before = self.folds[..after].iter().rev().take(4);
        before
            .find(|(other, numbers, _)| *other == chain && numbers.contains(&number))
            .map_or(Fold::Loop, |found| found.2)
    }
}
