//! Draws a protein or a nucleic acid as papers do: a cartoon, with its ligands as balls and sticks.

mod view;

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::cloud::Cloud;
use super::coloring::category_color;
use super::elements::Element;
use super::roles::Member;
use super::spheres;
use super::structure::Role;
use crate::Object;
use crate::import::cartoon::{Fold, Link, assign_folds, cartoon};
use crate::import::mesh::colors::from_bytes;

/// Fewer links in a row show no fold, and are better drawn atom by atom.
pub(super) const SHORTEST_CARTOON: usize = 12;
/// Calm, and none of them near the ligands' colour.
const CHAIN_COLORS: [[u8; 3]; 8] = [
    [92, 142, 196],
    [112, 176, 146],
    [196, 122, 134],
    [148, 128, 192],
    [96, 172, 186],
    [176, 156, 128],
    [150, 172, 104],
    [132, 142, 160],
];
const LIGAND_CARBON: [u8; 3] = [255, 196, 24];
/// The share of its van der Waals radius that an atom keeps, and the radius of the sticks in ångströms.
const LIGAND_SIZES: (f32, f32) = (0.32, 0.3);
const RESIDUE_SIZES: (f32, f32) = (0.11, 0.12);
const ION_SHARE: f32 = 0.6;
/// About how much a link of a cartoon hides around it, and an atom of a stick, in ångströms.
const LINK_REACH: f64 = 2.4;
const STICK_REACH: f64 = 0.7;

pub(super) struct Figure<'a> {
    cloud: &'a Cloud,
    members: &'a [Member],
    /// For each member with a trace, with its index.
    links: Vec<(usize, Link)>,
    radii: Vec<f32>,
    colors: Vec<Vec3>,
}

/// The most links in a row whose atoms are all `shown`.
pub(super) fn longest_run(members: &[Member], shown: Option<&[bool]>) -> usize {
    let runs = members.iter().filter(|member| member.trace.is_some()).scan(0, |run, member| {
        let is_shown = shown.zip(member.trace).is_none_or(|(shown, trace)| shown[trace]);
        *run = if is_shown { 1 + *run * usize::from(member.is_joined) } else { 0 };
        Some(*run)
    });
    runs.max().unwrap_or(0)
}

fn is_polymer(member: &Member) -> bool {
    matches!(member.role, Role::Protein | Role::Nucleic)
}

impl<'a> Figure<'a> {
    /// `colors` are the atoms'. Unless they were `chosen`, carbon takes that of its chain, or of ligands.
    pub fn new(cloud: &'a Cloud, members: &'a [Member], mut colors: Vec<Vec3>, are_chosen: bool) -> Self {
        let (mut radii, mut chains, mut ends) = (Vec::with_capacity(colors.len()), HashMap::new(), 0);
        let (mut links, carbon) = (Vec::new(), Element::from_symbol(b"C"));
        for (index, member) in members.iter().enumerate() {
            let mut color = from_bytes(LIGAND_CARBON);
            if is_polymer(member) {
                // Files that name no chains still mark each one's last residue, by a second oxygen.
                let (name, count) = (cloud.residues.list[index].chain, chains.len());
                let chain = *chains.entry((name, if name.bytes().is_empty() { ends } else { 0 })).or_insert(count);
                color = CHAIN_COLORS
                    .get(chain)
                    .map_or_else(|| category_color(chain + 2).lerp(Vec3::splat(0.3), 0.4), |&own| from_bytes(own));
                ends += usize::from(
                    member.role == Role::Protein
                        && cloud.atom_named(&member.atoms, &["OXT", "OC2", "OT2", "O2"]).is_some(),
                );
            }
            let share = match member.role {
                Role::Protein | Role::Nucleic => RESIDUE_SIZES.0,
                Role::Ion => ION_SHARE,
                Role::Ligand | Role::Water => LIGAND_SIZES.0,
            };
            for atom in member.atoms.clone() {
                radii.push(share * cloud.elements[atom].van_der_waals_radius());
                if !are_chosen && (Some(cloud.elements[atom]) == carbon || member.trace == Some(atom)) {
                    colors[atom] = color;
                }
            }
            links.extend(member.trace.map(|trace| (index, link(cloud, member, trace, colors[trace]))));
        }
        Self { cloud, members, links: with_folds(cloud, links), radii, colors }
    }

    /// Of the atoms that are `shown`. Polymers are a cartoon, or else thin sticks.
    pub fn objects(&self, shown: &[bool], is_cartoon: bool) -> Result<Vec<Object>, String> {
        let mut objects = Vec::new();
        if is_cartoon {
            let is_shown = |index: usize| self.members[index].trace.is_some_and(|trace| shown[trace]);
            let mesh = cartoon(&Vec::from_iter(
                self.links.iter().map(|&(index, link)| Link { is_shown: is_shown(index), ..link }),
            ));
            objects.extend((!mesh.triangles.is_empty()).then(|| Object::mesh(mesh).name("cartoon")));
        }
        let groups = [
            ("residues", RESIDUE_SIZES.1, self.atoms(shown, |member| is_polymer(member) && !is_cartoon)),
            ("ligands", LIGAND_SIZES.1, self.atoms(shown, |member| matches!(member.role, Role::Ligand | Role::Water))),
            ("ions", 0.0, self.atoms(shown, |member| member.role == Role::Ion)),
        ];
        for (name, stick, atoms) in groups.into_iter().filter(|(.., atoms)| !atoms.is_empty()) {
            let particles =
                spheres::some(self.cloud, &atoms, &self.radii, &self.colors, (stick > 0.0).then_some(stick))?;
            objects.push(Object::particles(particles).name(name));
        }
        Ok(objects)
    }

    /// An azimuth and an elevation, if there are ligands to choose one by.
    pub fn best_view(&self, shown: &[bool], is_cartoon: bool) -> Option<[f64; 2]> {
        let places = |atoms: Vec<u32>| Vec::from_iter(atoms.into_iter().map(|atom| self.cloud.centers[atom as usize]));
        let ligands = places(self.atoms(shown, |member| member.role == Role::Ligand));
        let mut polymers = self.atoms(shown, is_polymer);
        let is_trace = |atom: usize| self.members[self.cloud.residues.sites[atom].residue as usize].trace == Some(atom);
        polymers.retain(|&atom| !is_cartoon || is_trace(atom as usize));
        view::clearest(&ligands, &places(polymers), if is_cartoon { LINK_REACH } else { STICK_REACH })
    }

    /// Of alternative positions, only each residue's first is drawn.
    fn atoms(&self, shown: &[bool], is_wanted: impl Fn(&Member) -> bool) -> Vec<u32> {
        let conformation = |atom: usize| self.cloud.conformations.get(atom).copied().filter(|&letter| letter != b' ');
        let of = |member: &Member| {
            let first = member.atoms.clone().find_map(conformation);
            member
                .atoms
                .clone()
                .filter(move |&atom| shown[atom] && conformation(atom).is_none_or(|own| Some(own) == first))
        };
        self.members.iter().filter(|member| is_wanted(member)).flat_map(of).map(|atom| atom as u32).collect()
    }
}

fn link(cloud: &Cloud, member: &Member, trace: usize, color: Vec3) -> Link {
    let at = |names: &[&str]| cloud.atom_named(&member.atoms, names).map(|atom| cloud.centers[atom]);
    let link = Link { trace: cloud.centers[trace], color, starts_chain: !member.is_joined, ..Link::default() };
    if member.role == Role::Nucleic {
        // Only a purine has an N9.
        let base: Option<DVec3> = at(if at(&["N9"]).is_some() { &["N1"] } else { &["N3"] });
        return Link { base, fold: Fold::Nucleotide, ..link };
    }
    let fold = cloud.annotations.fold_of(cloud.residues.of(trace));
    Link { nitrogen: at(&["N"]), carbon: at(&["C"]), oxygen: at(&["O", "O1", "OC1", "OT1"]), fold, ..link }
}

fn with_folds(cloud: &Cloud, links: Vec<(usize, Link)>) -> Vec<(usize, Link)> {
    if !cloud.annotations.folds.is_empty() {
        return links;
    }
    let (indices, mut links): (Vec<_>, Vec<_>) = links.into_iter().unzip();
    assign_folds(&mut links);
    indices.into_iter().zip(links).collect()
}
