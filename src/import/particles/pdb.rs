//! The Protein Data Bank's format, in which each field has fixed columns.

use super::cloud::Cloud;
use super::elements::Element;
use super::lines::{Line, Lines};
use crate::import::ParticleOptions;

const PROPERTIES: [&str; 7] = ["x", "y", "z", "occupancy", "bfactor", "residue", "chain"];
/// The first and last columns of each property but the chain, counted from 1.
const COLUMNS: [[usize; 2]; 6] = [[31, 38], [39, 46], [47, 54], [55, 60], [61, 66], [23, 26]];
const NAME: [usize; 2] = [13, 16];
const CONFORMATION: usize = 17;
const CHAIN: usize = 22;
const SYMBOL: [usize; 2] = [77, 78];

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

pub(super) fn read(mut model: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
    let mut cloud = Cloud::new(&PROPERTIES, options)?;
    let mut chains = Vec::new();
    for line in model.filled().filter(is_atom) {
        if line.text.len() < COLUMNS[2][1] || line.text[..COLUMNS[2][1]].contains(&b'\t') {
            return Err(line.problem("an atom's position must fill columns 31 to 54, without tabs before it"));
        }
        let letter = line.text[CHAIN - 1];
        let chain = chains.iter().position(|(known, _)| *known == letter).unwrap_or_else(|| {
            chains.push((letter, chains.len().to_string()));
            chains.len() - 1
        });
        let [x, y, z, occupancy, bfactor, residue] = COLUMNS.map(|columns| field(&line, columns).trim_ascii());
        let fields = [x, y, z, occupancy, bfactor, residue, chains[chain].1.as_bytes()];
        if cloud.push_fields(&fields).map_err(|problem| line.problem(problem))? {
            cloud.push_element(element(&line), field(&line, NAME).trim_ascii());
            cloud.conformations.push(line.text[CONFORMATION - 1]);
        }
    }
    Ok(cloud)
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

fn field<'a>(line: &Line<'a>, [first, last]: [usize; 2]) -> &'a [u8] {
    line.text.get(first - 1..last.min(line.text.len())).unwrap_or_default()
}

/// Many programs leave the symbol out, and then the atom's name must tell.
fn element(line: &Line) -> Option<Element> {
    Element::from_symbol(field(line, SYMBOL).trim_ascii()).or_else(|| {
        let name = field(line, NAME);
        // A symbol of two letters starts in the name's first column, but so does any name of four letters.
        // In a chain, `CA` is a carbon wherever it starts; an ion is a residue of its own name.
        let is_ion = name.trim_ascii().eq_ignore_ascii_case(field(line, [18, 21]).trim_ascii());
        let two_letters = match name {
            _ if is_ion => name.trim_ascii().get(..2),
            [b'H' | b'h', .., last] if *last != b' ' => None,
            _ => name.get(..2).filter(|_| begins(line, "HETATM")),
        };
        let first_letter = || name.iter().find(|byte| byte.is_ascii_alphabetic());
        two_letters.and_then(Element::from_symbol).or_else(|| Element::from_symbol(&[*first_letter()?]))
    })
}
