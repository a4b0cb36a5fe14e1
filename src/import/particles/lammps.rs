//! LAMMPS's text dumps of the styles `atom` and `custom`.

use glam::{DAffine3, DVec3};

use super::cell::from_edges;
use super::cloud::{Cloud, NO_POSITION};
use super::elements::Element;
use crate::import::ParticleOptions;
use crate::import::input::text::{Line, Lines, count, number, quoted, words};

/// What may follow `x`, `y` and `z` in the names of the position, and whether that is a share of the cell.
const POSITIONS: [(&str, bool); 4] = [("", false), ("s", true), ("u", false), ("su", true)];
/// Worked out from the file's columns, and put before them.
const DERIVED: usize = 4;
/// Particles in a volume touch at half their spacing.
const RADIUS_PER_SPACING: f64 = 0.5;

struct Frame<'a> {
    cell: Option<DAffine3>,
    heading: Line<'a>,
    atoms: Lines<'a>,
}

pub(super) fn frames(mut lines: Lines<'_>) -> impl Iterator<Item = Result<Lines<'_>, String>> {
    std::iter::from_fn(move || {
        let start = lines;
        { lines }.filled().next()?;
        Some(next_frame(&mut lines).map(|_| start.up_to(lines)))
    })
}

/// What follows `ITEM:`, in lower case.
fn item(line: Line) -> Option<Vec<String>> {
    let (start, rest) = line.text.trim_ascii_start().split_at_checked(5)?;
    let names = words(rest).map(|word| String::from_utf8_lossy(word).to_lowercase());
    start.eq_ignore_ascii_case(b"ITEM:").then(|| names.collect())
}

fn next_frame<'a>(lines: &mut Lines<'a>) -> Result<Frame<'a>, String> {
    let (mut stated, mut cell) = (None, None);
    loop {
        let heading = lines.filled().next().ok_or("a dump of LAMMPS has `ITEM: ATOMS`, and this ends before that")?;
        let names = item(heading).unwrap_or_default();
        match Vec::from_iter(names.iter().map(String::as_str))[..] {
            ["number", "of", "atoms"] => {
                let found = lines.filled().next().and_then(|line| count(line.text));
                stated = Some(found.ok_or_else(|| heading.problem("a whole number must follow"))?);
            }
            ["box", "bounds", ref kind @ ..] => {
                cell = read_cell(lines, kind.contains(&"abc")).map_err(|why| heading.problem(why))?
            }
            ["atoms", ..] => {
                let stated = stated.ok_or_else(|| heading.problem("`ITEM: NUMBER OF ATOMS` must come before this"))?;
                let (start, is_row) = (*lines, |line: &Line| item(*line).is_none());
                let found = lines.filled().take(stated).take_while(is_row).count();
                if found < stated {
                    return Err(heading.problem(format_args!("it declares {stated} atoms, but {found} follow")));
                }
                if let Some(more) = { *lines }.filled().next().filter(is_row) {
                    return Err(more.problem(format_args!("it declares {stated} atoms, but more follow")));
                }
                return Ok(Frame { cell, heading, atoms: start.up_to(*lines) });
            }
            _ => {}
        }
    }
}

/// A slanted cell is given by the box around it and its tilts, or else `by_edges`.
fn read_cell(lines: &mut Lines, by_edges: bool) -> Result<Option<DAffine3>, String> {
    let mut rows = [[0.0; 4]; 3];
    for row in &mut rows {
        let numbers =
            lines.filled().next().and_then(|line| words(line.text).take(4).map(number).collect::<Option<Vec<_>>>());
        let numbers = numbers.filter(|numbers| numbers.len() >= 2).ok_or("three lines of bounds must follow")?;
        row[..numbers.len()].copy_from_slice(&numbers);
    }
    if by_edges {
        return Ok(from_edges(rows.map(|row| DVec3::from_slice(&row)), rows.map(|row| row[3]).into()));
    }
    let [low, high, DVec3 { x: xy, y: xz, z: yz }] = [0, 1, 2].map(|column| DVec3::from(rows.map(|row| row[column])));
    let low = low - DVec3::new(xy.min(0.0) + xz.min(0.0), yz.min(0.0), 0.0);
    let size = high - DVec3::new(xy.max(0.0) + xz.max(0.0), yz.max(0.0), 0.0) - low;
    Ok(from_edges([DVec3::X * size.x, DVec3::new(xy, size.y, 0.0), DVec3::new(xz, yz, size.z)], low))
}

pub(super) fn read(mut lines: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
    let Frame { cell, heading, mut atoms } = next_frame(&mut lines)?;
    let mut names = item(heading).unwrap_or_default().split_off(1);
    if names.is_empty() {
        names = ["id", "type", "xs", "ys", "zs"].map(String::from).to_vec();
    }
    let column = |name: &str| names.iter().position(|known| known == name);
    let axes = |&(suffix, is_scaled): &(&str, bool)| {
        let [x, y, z] = ["x", "y", "z"].map(|axis| column(&format!("{axis}{suffix}")));
        // A simulation in the plane has no z.
        x.and(y).map(|_| ([x, y, z], is_scaled))
    };
    let (axes, is_scaled) = POSITIONS
        .iter()
        .find_map(axes)
        .ok_or_else(|| heading.problem("the columns must include x, y and z, or xs, xu or xsu and so on"))?;
    let placing = if is_scaled {
        cell.ok_or_else(|| heading.problem("scaled positions need a box that has a volume"))?
    } else {
        DAffine3::IDENTITY
    };
    let [id, kind, element, diameter] = ["id", "type", "element", "diameter"].map(column);
    let derived = ["x", "y", "z", if diameter.is_some() { "radius" } else { "" }];
    let own = names.iter().map(|name| if derived.contains(&name.as_str()) || name == "element" { "" } else { name });
    let mut cloud = Cloud::new(&Vec::from_iter(derived.into_iter().chain(own)), options)?;
    (cloud.cell, cloud.is_periodic, cloud.radius_per_spacing) = (cell, true, Some(RADIUS_PER_SPACING));

    let (mut fields, mut last) = (Vec::new(), (&[][..], None));
    for line in atoms.filled() {
        fields.clear();
        fields.extend(words(line.text));
        if fields.len() < names.len() {
            return Err(line.problem(format_args!("it has {} of the {} columns", fields.len(), names.len())));
        }
        let real =
            |column: usize| number(fields[column]).ok_or_else(|| format!("{} is not a number", quoted(fields[column])));
        let [Ok(x), Ok(y), Ok(z)] = axes.map(|column| column.map_or(Ok(0.0), real)) else {
            return Err(line.problem(NO_POSITION));
        };
        let position = placing.transform_point3(DVec3::new(x, y, z));
        let value = |column: usize| match (column, diameter) {
            (0..3, _) => Ok(position[column]),
            (3, Some(diameter)) => real(diameter).map(|diameter| diameter / 2.0),
            _ => real(column - DERIVED),
        };
        if cloud.push(value).map_err(|problem| line.problem(problem))? {
            let whole =
                |column: Option<usize>| column.and_then(|column| count(fields[column])).map(|whole| whole as u32);
            cloud.ids.push(whole(id).unwrap_or(cloud.centers.len() as u32));
            cloud.types.push(whole(kind).unwrap_or(1));
            if let Some(label) = element.map(|column| fields[column]) {
                last = if last.0 == label { last } else { (label, Element::from_label(label)) };
                cloud.push_element(last.1, label);
            }
        }
    }
    Ok(cloud)
}
