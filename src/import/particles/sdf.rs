//! MDL's molfiles, V2000 and V3000, and SD files, which are a list of them.

use super::cloud::{Cloud, NO_POSITION};
use super::elements::Element;
use super::structure::Coverage;
use crate::import::ParticleOptions;
use crate::import::input::text::{Line, Lines, count, field, number, quoted, words};

const TITLE_LINES: usize = 3;

pub(super) fn records(mut lines: Lines<'_>) -> impl Iterator<Item = Lines<'_>> {
    std::iter::from_fn(move || {
        let start = lines;
        lines.filled().next()?;
        lines.filled().find(|line| line.text.starts_with(b"$$$$"));
        Some(start.up_to(lines))
    })
}

pub(super) fn read(mut lines: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
    let version = |line: &Line| {
        words(line.text).last().map(|word| field(word, word.len().saturating_sub(5)..word.len()).to_ascii_uppercase())
    };
    // Editors drop or add blank lines among the titles, so the version tells the line of counts where there is one.
    let mut ahead = lines;
    let marked =
        ahead.filled().take(TITLE_LINES + 2).find(|line| matches!(version(line).as_deref(), Some(b"V2000" | b"V3000")));
    let counts = match marked {
        Some(_) => marked.inspect(|_| lines = ahead),
        None => std::iter::from_fn(|| lines.next_line()).nth(TITLE_LINES),
    };
    let counts = counts.ok_or("a molfile has three lines of titles, and then the numbers of its atoms and bonds")?;
    let mut cloud = Cloud::new(&["x", "y", "z"], options)?;
    cloud.bond_coverage = Coverage::All;
    match version(&counts).as_deref() {
        Some(b"V3000") => read_v3000(lines, &mut cloud)?,
        _ => read_v2000(counts, lines, &mut cloud)?,
    }
    Ok(cloud)
}

fn push_atom(position: [&[u8]; 3], symbol: &[u8], cloud: &mut Cloud) -> Result<(), String> {
    if !cloud.push(|axis| number(position[axis].trim_ascii()).ok_or_else(|| NO_POSITION.to_owned()))? {
        return Err("an atom's position must be finite".to_owned());
    }
    cloud.push_element(Element::from_symbol(symbol), symbol);
    Ok(())
}

fn no_such_atom(name: &[u8]) -> String {
    format!("a bond names the atom {}, and there is none such", quoted(name.trim_ascii()))
}

/// Its columns are fixed, and may touch. Files that were typed or pasted have lost that, and have blanks between them.
fn read_v2000(counts: Line, mut lines: Lines, cloud: &mut Cloud) -> Result<(), String> {
    fn pair(text: &[u8]) -> [&[u8]; 2] {
        let (fixed, mut loose) = ([field(text, 0..3), field(text, 3..6)], words(text));
        let is_fixed = fixed.iter().all(|part| part.len() == 3 && part[2].is_ascii_digit() && count(part).is_some());
        if is_fixed { fixed } else { [(); 2].map(|()| loose.next().unwrap_or_default()) }
    }
    let [Some(atoms), Some(bonds)] = pair(counts.text).map(count) else {
        return Err(counts.problem("the numbers of the atoms and of the bonds are wanted here"));
    };
    let mut lines = lines.filled();
    let mut next = || {
        lines.next().ok_or_else(|| {
            counts.problem(format_args!("it declares {atoms} atoms and {bonds} bonds, but fewer lines follow"))
        })
    };
    for _ in 0..atoms {
        let line = next()?;
        let pushed = match Vec::from_iter(words(line.text).take(4))[..] {
            [x, y, z, symbol] if [x, y, z].iter().all(|word| number(word).is_some()) => {
                push_atom([x, y, z], symbol, cloud)
            }
            _ => push_atom(
                [0..10, 10..20, 20..30].map(|at| field(line.text, at)),
                field(line.text, 31..34).trim_ascii(),
                cloud,
            ),
        };
        pushed.map_err(|problem| line.problem(problem))?;
    }
    for _ in 0..bonds {
        let line = next()?;
        let atom = |name: &[u8]| {
            count(name).filter(|atom| (1..=atoms).contains(atom)).ok_or_else(|| line.problem(no_such_atom(name)))
        };
        let [from, to] = pair(line.text);
        cloud.bonds.push([atom(from)? as u32 - 1, atom(to)? as u32 - 1]);
    }
    Ok(())
}

fn read_v3000(mut lines: Lines, cloud: &mut Cloud) -> Result<(), String> {
    let (mut block, mut atoms, mut goes_on) = (Vec::new(), Vec::new(), false);
    for line in lines.filled().take_while(|line| !line.text.starts_with(b"M  END")) {
        // Only properties, which are not read, make a line so long that it goes on in the next.
        if std::mem::replace(&mut goes_on, line.text.trim_ascii_end().ends_with(b"-")) {
            continue;
        }
        let outcome = match (&block[..], &Vec::from_iter(words(line.text).skip(2).take(5))[..]) {
            (_, [b"END", b"CTAB"]) => break,
            (_, [word @ (b"BEGIN" | b"END"), name, ..]) => {
                block = if *word == b"END" { Vec::new() } else { name.to_ascii_uppercase() };
                if block == b"BOND" && cloud.bonds.is_empty() {
                    atoms.sort_unstable();
                }
                Ok(())
            }
            (b"ATOM", &[name, symbol, x, y, z]) => {
                atoms.push((count(name), cloud.centers.len() as u32));
                push_atom([x, y, z], symbol, cloud)
            }
            (b"BOND", &[_, _, from, to, ..]) => {
                let find = |name: &[u8]| atoms.binary_search_by_key(&Some(count(name)?), |&(number, _)| number).ok();
                let atom = |name: &[u8]| find(name).map(|at| atoms[at].1).ok_or_else(|| no_such_atom(name));
                atom(from).and_then(|from| Ok([from, atom(to)?])).map(|bond| cloud.bonds.push(bond))
            }
            (b"ATOM", _) => Err(NO_POSITION.to_owned()),
            (b"BOND", _) => Err("a bond needs a number, a type and two atoms".to_owned()),
            _ => Ok(()),
        };
        outcome.map_err(|problem| line.problem(problem))?;
    }
    Ok(())
}
