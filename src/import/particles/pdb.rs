//! The Protein Data Bank's format, in which each field has fixed columns.

use std::collections::HashMap;
use std::ops::Range;

use super::atom_names::AtomName;
use super::cloud::{Cloud, NO_POSITION};
use super::frames::Decoder;
use super::pdb_header::Header;
use super::structure::{Coverage, Name, Residue};
use crate::import::ParticleOptions;
use crate::import::input::text::{Line, Lines, field, number, real};

const PROPERTIES: [&str; 7] = ["x", "y", "z", "occupancy", "bfactor", "residue", "chain"];
// Columns are counted from 0 here, and from 1 in the specification.
const SERIAL: Range<usize> = 6..11;
const NAME: Range<usize> = 12..16;
const CONFORMATION: usize = 16;
const RESIDUE_NAME: Range<usize> = 17..21;
const CHAIN: usize = 21;
const RESIDUE: Range<usize> = 22..26;
const POSITION: [Range<usize>; 3] = [30..38, 38..46, 46..54];
const OCCUPANCY: Range<usize> = 54..60;
const BFACTOR: Range<usize> = 60..66;
const SYMBOL: Range<usize> = 76..78;

/// The lines of each model that has atoms, found without reading any number.
pub(super) fn models(mut lines: Lines<'_>) -> impl Iterator<Item = Lines<'_>> {
    std::iter::from_fn(move || {
        let start = lines;
        lines.filled().find(is_atom)?;
        // `END` also matches `ENDMDL`, and trajectories use either.
        lines.filled().find(|line| (begins(line, "END") && !is_torsion_tree(line)) || begins(line, "MODEL"));
        Some(start.up_to(lines))
    })
}

/// For the models of this `file`.
pub(super) fn decoder(file: Lines) -> Decoder {
    let header = Header::read(file);
    Box::new(move |model, options| read(model, &header, options))
}

fn read(mut model: Lines, header: &Header, options: &ParticleOptions) -> Result<Cloud, String> {
    let mut cloud = Cloud::new(&PROPERTIES, options)?;
    (cloud.cell, cloud.annotations) = (header.cell, header.annotations.clone());
    let mut bonded: HashMap<Name, Vec<u32>> =
        header.bonds.iter().flatten().map(|&serial| (serial, Vec::new())).collect();
    for line in model.filled().filter(is_atom) {
        let end = POSITION[2].end;
        if line.text.len() < end || line.text[..end].contains(&b'\t') {
            return Err(line.problem("an atom's position must fill columns 31 to 54, without tabs before it"));
        }
        // A number that outgrows its field pushes the rest along, so `front` and `back` begin that much later.
        let position = shifted_position(line.text).unwrap_or(POSITION);
        let shift = position[2].end - end;
        let (front, back) = (&line.text[digits(&line.text[SERIAL.end..]).min(shift)..], &line.text[shift..]);
        let name = AtomName { atom: &front[NAME], residue: front[RESIDUE_NAME].trim_ascii() };
        if name.is_virtual_site() {
            continue;
        }
        let (chain, number) = (Name::new(&[front[CHAIN]]), residue_number(front));
        let chain_number = cloud.residues.chain_number(chain);
        let value = |column: usize| match column {
            0..3 => real(&line.text[position[column].clone()])?.ok_or_else(|| NO_POSITION.to_owned()),
            3 => Ok(real(field(back, OCCUPANCY))?.unwrap_or(f64::NAN)),
            4 => Ok(real(field(back, BFACTOR))?.unwrap_or(f64::NAN)),
            5 => Ok(number.unwrap_or(f64::NAN)),
            _ => Ok(chain_number as f64),
        };
        if cloud.push(value).map_err(|problem| line.problem(problem))? {
            let (is_hetero, insertion) = (begins(&line, "HETATM"), Name::new(&[front[RESIDUE.end]]));
            cloud.push_element(name.element(field(back, SYMBOL).trim_ascii(), is_hetero), name.atom.trim_ascii());
            cloud.conformations.push(front[CONFORMATION]);
            let number = number.unwrap_or(0.0) as i32;
            let insertion = if front[RESIDUE.end].is_ascii_digit() { Name::default() } else { insertion };
            let residue = Residue { name: Name::new(name.residue), number, insertion, chain, unit: chain, is_hetero };
            cloud.residues.push(Name::new(name.atom), residue);
            if let Some(atoms) = bonded.get_mut(&Name::new(&line.text[SERIAL])) {
                atoms.push(cloud.centers.len() as u32 - 1);
            }
        }
    }
    // Serial numbers start again in large files, and then no longer say which atom is meant.
    let atom = |serial: &Name| bonded.get(serial).filter(|atoms| atoms.len() == 1).map(|atoms| atoms[0]);
    cloud.bonds = header.bonds.iter().filter_map(|[from, to]| Some([atom(from)?, atom(to)?])).collect();
    cloud.bond_coverage = Coverage::AmongListed;
    Ok(cloud)
}

/// Where x, y and z stand if they were pushed out of their columns. Each has three decimals, which shows its end.
fn shifted_position(text: &[u8]) -> Option<[Range<usize>; 3]> {
    if POSITION.iter().all(|columns| text[columns.end - 4] == b'.') {
        return None;
    }
    let point = RESIDUE.end + text[RESIDUE.end..].iter().position(|&byte| byte == b'.')?;
    let mut start = text[..point].iter().rposition(|&byte| byte == b' ')?;
    let mut next = || {
        let end = start + text[start..].iter().position(|&byte| byte == b'.')? + 4;
        number(text.get(start..end).filter(|field| digits(&field[field.len() - 3..]) == 3)?.trim_ascii_start())?;
        Some(std::mem::replace(&mut start, end)..end)
    };
    let position = [next()?, next()?, next()?];
    (start > POSITION[2].end && digits(&text[start..]) == 0).then_some(position)
}

/// Past 9999 it runs on into the next columns, or is in hybrid-36, where `A000` is 10000.
fn residue_number(text: &[u8]) -> Option<f64> {
    let written = &text[RESIDUE.start..RESIDUE.end + digits(&text[RESIDUE.end..]).min(3)];
    if !written[0].is_ascii_alphabetic() {
        return number(written.trim_ascii());
    }
    let value = u32::from_str_radix(str::from_utf8(&text[RESIDUE]).ok()?, 36).ok()?;
    let capitals_before = if written[0].is_ascii_lowercase() { 26 * 36_u32.pow(3) } else { 0 };
    Some((value - 10 * 36_u32.pow(3) + 10_000 + capitals_before).into())
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn begins(line: &Line, record: &str) -> bool {
    line.text.get(..record.len()).is_some_and(|start| start.eq_ignore_ascii_case(record.as_bytes()))
}

fn is_atom(line: &Line) -> bool {
    begins(line, "ATOM") || begins(line, "HETATM")
}

/// Docking programs put these records between the atoms of one model.
fn is_torsion_tree(line: &Line) -> bool {
    begins(line, "ENDROOT") || begins(line, "ENDBRANCH")
}
