//! The records of a PDB file that hold for all its models: helices, sheets, assemblies, the cell and bonds.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec4};

use super::cell::from_lengths_and_angles;
use super::structure::{Annotations, Assembly, Copies, Name};
use crate::import::cartoon::Fold;
use crate::import::input::text::{Line, Lines, count, field, number, words};

#[derive(Default)]
pub(super) struct Header {
    pub annotations: Arc<Annotations>,
    pub cell: Option<DAffine3>,
    /// By the atoms' serial numbers, as they are written.
    pub bonds: Vec<[Name; 2]>,
}

impl Header {
    /// A record that cannot be read is passed over, since none of them places an atom.
    pub fn read(mut lines: Lines) -> Self {
        let (mut header, mut annotations, mut remarks) = (Self::default(), Annotations::default(), Remarks::default());
        for line @ Line { text, .. } in lines.filled() {
            let real = |columns: Range<usize>| number(field(text, columns).trim_ascii());
            let stretch = |chain: usize, first: Range<usize>, fold: Fold| {
                Some((Name::new(field(text, chain..chain + 1)), real(first)? as i32..=real(33..37)? as i32, fold))
            };
            let is = |record: &str| field(text, 0..record.len()).eq_ignore_ascii_case(record.as_bytes());
            if is("HELIX ") {
                annotations.folds.extend(stretch(19, 21..25, Fold::Helix));
            } else if is("SHEET ") {
                annotations.folds.extend(stretch(21, 22..26, Fold::Strand));
            } else if is("REMARK 350") {
                remarks.read(line);
            } else if is("CRYST1") && header.cell.is_none() {
                let [lengths, angles] = [[6..15, 15..24, 24..33], [33..40, 40..47, 47..54]]
                    .map(|fields| fields.map(|columns| real(columns).unwrap_or(0.0)));
                // A cell of 1 Å stands for none.
                header.cell = from_lengths_and_angles(lengths, angles).filter(|_| lengths != [1.0; 3]);
            } else if is("CONECT") {
                let [own, others @ ..] = [6, 11, 16, 21, 26].map(|start| Name::new(field(text, start..start + 5)));
                header
                    .bonds
                    .extend(others.into_iter().filter(|other| *other != Name::default()).map(|other| [own, other]));
            }
        }
        annotations.assemblies = remarks.assemblies;
        Self { annotations: Arc::new(annotations.sorted()), ..header }
    }
}

/// Those of number 350, which describe the assemblies.
#[derive(Default)]
struct Remarks {
    assemblies: Vec<Assembly>,
    /// Of the transform that is being read.
    rows: Vec<DVec4>,
}

impl Remarks {
    fn read(&mut self, line: Line) {
        let text = line.text[10..].trim_ascii().to_vec();
        let after = |key: &[u8]| {
            text.windows(key.len()).position(|part| part.eq_ignore_ascii_case(key)).map(|at| &text[at + key.len()..])
        };
        if let Some(number) = after(b"BIOMOLECULE:").and_then(count) {
            return self.assemblies.push(Assembly { number: number as u32, parts: Ok(Vec::new()) });
        }
        let Some(assembly) = self.assemblies.last_mut() else { return };
        let Ok(parts) = &mut assembly.parts else { return };
        if after(b"APPLY THE FOLLOWING").is_some() || parts.is_empty() {
            parts.retain(|copies| !copies.transforms.is_empty() || !copies.units.is_empty());
            parts.push(Copies { units: Vec::new(), transforms: Vec::new() });
        }
        let Some(Copies { units, transforms }) = parts.last_mut() else { return };
        if let Some(chains) = after(b"CHAINS:") {
            units.extend(chains.split(|byte| b", ".contains(byte)).filter(|chain| !chain.is_empty()).map(Name::new));
            units.sort();
            units.dedup();
        } else if let Some(row) = after(b"BIOMT") {
            match words(row).map(number).collect::<Option<Vec<_>>>().as_deref() {
                Some(&[index, _, x, y, z, shift]) if index == self.rows.len() as f64 + 1.0 => {
                    self.rows.push(DVec4::new(x, y, z, shift))
                }
                _ => {
                    return (assembly.parts, self.rows) =
                        (Err(line.problem("the next row of a matrix is wanted here")), Vec::new());
                }
            }
            if let [x, y, z] = self.rows[..] {
                transforms.push(DAffine3::from_mat4(DMat4::from_cols(x, y, z, DVec4::W).transpose()));
                self.rows.clear();
            }
        }
    }
}
