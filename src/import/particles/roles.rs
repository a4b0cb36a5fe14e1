//! Tells polymers, ligands, ions and water apart, by their atoms and not only by their names.

use std::ops::Range;

use super::atom_names::is_water;
use super::cloud::Cloud;
use super::elements::Element;
use super::structure::Role;

const AMINO_ACIDS: [&str; 21] = [
    "ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU", "GLY", "HIS", "ILE", "LEU", "LYS", "MET", "PHE", "PRO", "SER",
    "THR", "TRP", "TYR", "VAL", "UNK",
];
const NUCLEOTIDES: [&str; 11] = ["A", "C", "G", "U", "T", "N", "DA", "DC", "DG", "DT", "DU"];
/// What force fields put on a chain's ends.
const CAPS: [&str; 4] = ["ACE", "NME", "NMA", "NH2"];
const MOST_WATER_SITES: usize = 6;
/// In ångströms, between the traces of neighbours in a chain. Beyond it, residues are missing.
const LONGEST_PEPTIDE_STEP: f64 = 4.6;
const LONGEST_NUCLEIC_STEP: f64 = 8.5;

/// A residue, as a part of the whole.
pub(super) struct Member {
    pub role: Role,
    pub atoms: Range<usize>,
    /// The atom that a cartoon goes through, if it is a link of a polymer.
    pub trace: Option<usize>,
    /// Whether it is bonded to the link before it.
    pub is_joined: bool,
}

impl Cloud {
    /// The first of `atoms` that has the first of `names` that any has.
    pub(super) fn atom_named(&self, atoms: &Range<usize>, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| atoms.clone().find(|&atom| self.residues.sites[atom].name.is_among(&[name])))
    }

    /// One for each residue.
    pub(super) fn members(&self) -> Vec<Member> {
        let mut members: Vec<Member> = self.residues.spans().map(|atoms| self.candidate(atoms)).collect();
        let links: Vec<usize> = (0..members.len()).filter(|&index| members[index].trace.is_some()).collect();
        for &[before, index] in links.array_windows() {
            members[index].is_joined = self.are_joined(&members[before], &members[index]);
        }
        // An amino acid or a nucleotide that is bonded to none is a ligand, unless it is written as part of a chain.
        for (at, &index) in links.iter().enumerate() {
            let residue = &self.residues.list[index];
            let is_usual =
                !residue.is_hetero && (residue.name.is_among(&AMINO_ACIDS) || residue.name.is_among(&NUCLEOTIDES));
            let is_linked = members[index].is_joined || links.get(at + 1).is_some_and(|&next| members[next].is_joined);
            if !is_usual && !is_linked {
                (members[index].role, members[index].trace) = (Role::Ligand, None);
            }
        }
        members
    }

    fn candidate(&self, atoms: Range<usize>) -> Member {
        let (name, has) = (self.residues.of(atoms.start).name, |names: &[&str]| self.atom_named(&atoms, names));
        let alpha = has(&["CA"]).filter(|&atom| Some(self.elements[atom]) == Element::from_symbol(b"C"));
        let sugar = || has(&["C4'", "C4*"]).filter(|_| has(&["O3'", "O3*"]).is_some());
        // Some ligands have names that begin like one of water's.
        let (role, trace) = if is_water(name.bytes()) && atoms.len() <= MOST_WATER_SITES {
            (Role::Water, None)
        } else if name.is_among(&AMINO_ACIDS) || alpha.and(has(&["N"])).and(has(&["C"])).is_some() {
            (Role::Protein, alpha)
        } else if name.is_among(&CAPS) {
            (Role::Protein, None)
        } else if let Some(trace) = sugar().or_else(|| has(&["P"]).filter(|_| name.is_among(&NUCLEOTIDES))) {
            (Role::Nucleic, Some(trace))
        } else {
            (if atoms.len() == 1 { Role::Ion } else { Role::Ligand }, None)
        };
        Member { role, atoms, trace, is_joined: false }
    }

    fn are_joined(&self, before: &Member, member: &Member) -> bool {
        let Some((from, to)) = before.trace.zip(member.trace).filter(|_| before.role == member.role) else {
            return false;
        };
        let longest = if member.role == Role::Protein { LONGEST_PEPTIDE_STEP } else { LONGEST_NUCLEIC_STEP };
        self.residues.of(from).chain == self.residues.of(to).chain
            && self.centers[from].distance(self.centers[to]) < longest
    }
}
