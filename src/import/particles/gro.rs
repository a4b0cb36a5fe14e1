//! GROMACS's format: frames of a title, a count, a line of fixed columns for each atom, and the cell.

use glam::{DAffine3, DVec3};

use super::atom_names::AtomName;
use super::cell::from_edges;
use super::cloud::{Cloud, NO_POSITION};
use super::structure::{Name, Residue};
use crate::import::ParticleOptions;
use crate::import::input::text::{Line, Lines, count, field, number, real, words};

const PROPERTIES: [&str; 7] = ["x", "y", "z", "vx", "vy", "vz", "residue"];
const POSITION: usize = 20;
const ANGSTROMS_PER_NANOMETRE: f64 = 10.0;

pub(super) fn frames(mut lines: Lines<'_>) -> impl Iterator<Item = Result<Lines<'_>, String>> {
    std::iter::from_fn(move || {
        let start = lines;
        { lines }.filled().next()?;
        Some(next_frame(&mut lines).map(|_| start.up_to(lines)))
    })
}

/// Its atoms and its cell.
fn next_frame<'a>(lines: &mut Lines<'a>) -> Result<(Lines<'a>, Option<DAffine3>), String> {
    // The title may be blank, missing, or a number itself.
    let first = lines.filled().next().ok_or("it has no atoms")?;
    let has_title = { *lines }.filled().next().is_some_and(|second| count(second.text).is_some());
    let line = if has_title { lines.filled().next().unwrap_or(first) } else { first };
    let stated =
        count(line.text).ok_or_else(|| line.problem("a frame begins with a title and the number of its atoms"))?;
    let start = *lines;
    let found = lines.filled().take(stated).count();
    let atoms = start.up_to(*lines);
    match lines.filled().next().map(|last| (last, Vec::from_iter(words(last.text).take(10).map(number)))) {
        _ if found < stated => Err(line.problem(format_args!("it declares {stated} atoms, but {found} lines follow"))),
        Some((_, sizes)) if matches!(sizes.len(), 3 | 9) && !sizes.contains(&None) => {
            let size = |index: usize| sizes.get(index).copied().flatten().unwrap_or(0.0) * ANGSTROMS_PER_NANOMETRE;
            let edges = [[0, 3, 4], [5, 1, 6], [7, 8, 2]].map(|edge| DVec3::from(edge.map(size)));
            Ok((atoms, from_edges(edges, DVec3::ZERO)))
        }
        Some((last, _)) => Err(last.problem(format_args!("the cell's 3 or 9 numbers must follow the {stated} atoms"))),
        None => Ok((atoms, None)),
    }
}

pub(super) fn read(mut lines: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
    let (mut atoms, cell) = next_frame(&mut lines)?;
    let mut cloud = Cloud::new(&PROPERTIES, options)?;
    (cloud.cell, cloud.is_periodic) = (cell, true);
    for line in atoms.filled() {
        read_atom(line, &mut cloud).map_err(|problem| line.problem(problem))?;
    }
    Ok(cloud)
}

fn read_atom(Line { text, .. }: Line, cloud: &mut Cloud) -> Result<(), String> {
    // More decimals make wider fields.
    let mut points = (POSITION..text.len()).filter(|&at| text[at] == b'.');
    let width = points.next().zip(points.next()).map(|(first, second)| second - first).ok_or(NO_POSITION)?;
    let name = AtomName { atom: text[10..15].trim_ascii(), residue: text[5..10].trim_ascii() };
    if name.is_virtual_site() {
        return Ok(());
    }
    let number = real(&text[..5])?.unwrap_or(0.0);
    let column = |index: usize| real(field(text, POSITION + index * width..POSITION + (index + 1) * width));
    let value = |index: usize| match index {
        0..3 => Ok(column(index)?.ok_or(NO_POSITION)? * ANGSTROMS_PER_NANOMETRE),
        3..6 => Ok(column(index)?.unwrap_or(f64::NAN)),
        _ => Ok(number),
    };
    if cloud.push(value)? {
        let is_halogen = [b"CL", b"BR"].iter().any(|symbol| field(name.atom, 0..2).eq_ignore_ascii_case(*symbol));
        cloud.push_element(name.element(&[], is_halogen), name.atom);
        let residue = Residue { name: Name::new(name.residue), number: number as i32, ..Residue::default() };
        cloud.residues.push(Name::new(name.atom), residue);
    }
    Ok(())
}
