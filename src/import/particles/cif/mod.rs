//! mmCIF, the Protein Data Bank's format, and the CIF files of small molecules and minerals.

mod annotations;
mod symmetry;
mod tables;
mod tokens;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::atom_names::AtomName;
use super::cell::from_lengths_and_angles;
use super::cloud::{Cloud, NO_POSITION};
use super::elements::Element;
use super::frames::Frames;
use super::structure::{Annotations, Name, Residue};
use crate::import::ParticleOptions;
use crate::import::input::text::Lines;
use annotations::{AtomKey, annotations, component_bonds, links};
use tables::{Tables, measurement};
use tokens::Tokens;

const PROPERTIES: [&str; 7] = ["x", "y", "z", "occupancy", "bfactor", "residue", "chain"];
/// Of a cell that is filled by symmetry, which takes time with the square of each atom's images.
const MOST_LISTED_ATOMS: usize = 20_000;

/// What all models share.
struct Header {
    tags: Vec<String>,
    cell: Option<DAffine3>,
    operators: Vec<DAffine3>,
    /// The name of a space group whose operators are not listed.
    bare_group: Option<String>,
    links: Vec<[AtomKey; 2]>,
    component_bonds: HashMap<(Name, Name), Vec<Name>>,
    annotations: Arc<Annotations>,
}

pub(super) fn frames(lines: Lines) -> Result<Frames, String> {
    let tables = Tables::read(lines)?;
    let sizes = |tag: &str, names: [&str; 3], default: f64| {
        names.map(|name| measurement(tables.at(&format!("cell_{tag}_{name}"), 0)).unwrap_or(default))
    };
    let cell = from_lengths_and_angles(
        sizes("length", ["a", "b", "c"], 0.0),
        sizes("angle", ["alpha", "beta", "gamma"], 90.0),
    );
    let is_crystal = !tables.atom_tags.iter().any(|tag| tag == "cartn_x");
    let operators = if is_crystal { symmetry::operators(&tables)? } else { Vec::new() };
    let (links, annotations) = (links(&tables), Arc::new(annotations(&tables)));
    let (component_bonds, bare_group) = (component_bonds(&tables), symmetry::bare_group(&tables));
    let header = Header { tags: tables.atom_tags, cell, operators, bare_group, links, component_bonds, annotations };
    let read = if is_crystal { Header::read_crystal } else { Header::read_model };
    Ok((Box::new(tables.models.into_iter().map(Ok)), Box::new(move |rows, options| read(&header, rows, options))))
}

impl Header {
    /// The first of these that the atoms have.
    fn column(&self, tags: &[&str]) -> Option<usize> {
        tags.iter().find_map(|tag| self.tags.iter().position(|known| known == tag))
    }

    /// Hands each row to `read` as a function from a column to its value.
    fn each_row<'a>(
        &self,
        rows: Lines<'a>,
        mut read: impl FnMut(&dyn Fn(Option<usize>) -> &'a [u8]) -> Result<(), String>,
    ) -> Result<(), String> {
        let (mut tokens, mut row) = (Tokens::new(rows), Vec::new());
        while tokens.tag().is_some() {}
        loop {
            row.clear();
            row.extend(std::iter::from_fn(|| tokens.value()).take(self.tags.len()));
            if row.len() < self.tags.len() {
                return Ok(());
            }
            read(&|column| column.map_or(&[], |column| row[column])).map_err(|why| tokens.problem(why))?;
        }
    }

    fn read_model(&self, rows: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
        let mut cloud = Cloud::new(&PROPERTIES, options)?;
        (cloud.cell, cloud.annotations) = (self.cell, self.annotations.clone());
        let numbers = ["cartn_x", "cartn_y", "cartn_z", "occupancy", "b_iso_or_equiv"].map(|tag| self.column(&[tag]));
        let [atom, residue, chain, sequence] = ["atom_id", "comp_id", "asym_id", "seq_id"]
            .map(|what| self.column(&[&format!("auth_{what}"), &format!("label_{what}")]));
        let [group, symbol, conformation, insertion, unit] =
            ["group_pdb", "type_symbol", "label_alt_id", "pdbx_pdb_ins_code", "label_asym_id"]
                .map(|tag| self.column(&[tag]));
        self.each_row(rows, |at| {
            let (name, number) = (AtomName { atom: at(atom), residue: at(residue) }, measurement(at(sequence)));
            let chain_number = cloud.residues.chain_number(Name::new(at(chain)));
            let value = |column: usize| match column {
                0..3 => measurement(at(numbers[column])).ok_or_else(|| NO_POSITION.to_owned()),
                3..5 => Ok(measurement(at(numbers[column])).unwrap_or(f64::NAN)),
                5 => Ok(number.unwrap_or(f64::NAN)),
                _ => Ok(chain_number as f64),
            };
            if !name.is_virtual_site() && cloud.push(value)? {
                let is_hetero = at(group).eq_ignore_ascii_case(b"HETATM");
                cloud.push_element(name.element(at(symbol), false), name.atom);
                cloud.conformations.push(at(conformation).first().copied().unwrap_or(b' '));
                let [name, insertion, chain, unit] =
                    [residue, insertion, chain, unit].map(|column| Name::new(at(column)));
                let number = number.unwrap_or(0.0) as i32;
                cloud.residues.push(Name::new(at(atom)), Residue { name, number, insertion, chain, unit, is_hetero });
            }
            Ok(())
        })?;
        cloud.bonds = [self.linked_atoms(&cloud), self.bonds_in_ligands(&cloud)].concat();
        Ok(cloud)
    }

    fn linked_atoms(&self, Cloud { residues, .. }: &Cloud) -> Vec<[u32; 2]> {
        let mut atoms: HashMap<AtomKey, Option<u32>> = self.links.iter().flatten().map(|&key| (key, None)).collect();
        for (atom, site) in residues.sites.iter().enumerate().filter(|_| !self.links.is_empty()) {
            let residue = residues.of(atom);
            atoms
                .get_mut(&(residue.chain, residue.number, residue.insertion, site.name))
                .map(|found| found.get_or_insert(atom as u32));
        }
        self.links.iter().filter_map(|[first, second]| Some([atoms[first]?, atoms[second]?])).collect()
    }

    /// Distances find those of the usual residues well enough.
    fn bonds_in_ligands(&self, Cloud { residues, conformations, .. }: &Cloud) -> Vec<[u32; 2]> {
        let mut bonds = Vec::new();
        for (residue, span) in residues.list.iter().zip(residues.spans()).filter(|(residue, _)| residue.is_hetero) {
            let key = |atom: usize| (residues.sites[atom].name, conformations[atom]);
            let atoms: HashMap<_, _> = span.clone().map(|atom| (key(atom), atom as u32)).collect();
            for (atom, (name, conformation)) in span.map(|atom| (atom as u32, key(atom))) {
                let partners = self.component_bonds.get(&(residue.name, name)).into_iter().flatten();
                let found = |&other: &Name| atoms.get(&(other, conformation)).or(atoms.get(&(other, b' ')));
                bonds.extend(partners.filter_map(found).map(|&other| [atom, other]));
            }
        }
        bonds
    }

    /// An organic molecule is shown as it is listed. Anything else is a lattice, of which one cell is shown.
    fn read_crystal(&self, rows: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
        let cell = self.cell.ok_or("its atoms are in shares of a cell, and it gives no lengths for that")?;
        let axes = ["fract_x", "fract_y", "fract_z"].map(|tag| self.column(&[tag]));
        let (label, occupancy) = (self.column(&["type_symbol", "label"]), self.column(&["occupancy"]));
        let mut atoms = Vec::new();
        self.each_row(rows, |at| {
            let [Some(x), Some(y), Some(z)] = axes.map(|axis| measurement(at(axis))) else {
                return Err(NO_POSITION.to_owned());
            };
            atoms.push((DVec3::new(x, y, z), at(label), measurement(at(occupancy)).unwrap_or(1.0)));
            Ok(())
        })?;
        let has = |symbol: &[u8]| {
            atoms.iter().any(|(_, label, _)| Element::from_label(label) == Element::from_symbol(symbol))
        };
        let is_lattice = !(has(b"C") && has(b"H")) && atoms.len() <= MOST_LISTED_ATOMS;
        let mut cloud = Cloud::new(&PROPERTIES[..4], options)?;
        (cloud.cell, cloud.is_periodic) = (self.cell, is_lattice);
        if let Some(name) = self.bare_group.as_ref().filter(|_| is_lattice) {
            cloud.warnings.push(format!("it lists no operators for its space group {name}, so the cell is not filled"));
        }
        for (place, label, occupancy) in atoms {
            for image in if is_lattice { symmetry::images(place, &self.operators) } else { vec![place] } {
                if cloud.push(|column| Ok(cell.transform_point3(image).extend(occupancy)[column]))? {
                    cloud.push_element(Element::from_label(label), label);
                }
            }
        }
        Ok(cloud)
    }
}
