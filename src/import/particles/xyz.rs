//! Chemical and extended XYZ: frames of a count, a comment, and a line for each atom.

use glam::{DAffine3, DVec3};

use super::cell::from_edges;
use super::cloud::Cloud;
use super::columns;
use super::elements::Element;
use super::names::{element_column, fitted};
use super::notation::{Notation, is_number};
use super::preamble::separator_of;
use super::rows::{Row, Rows, Separator};
use super::unnamed::{Guess, Sample};
use crate::import::ParticleOptions;
use crate::import::input::text::{self, Line, Lines, number, quoted, words};

const MOST_COLUMNS: usize = 4096;
/// How many atoms of each frame are looked at to tell what their columns hold.
const ATOMS_SAMPLED: usize = 32;

struct Frame<'a> {
    comment: Line<'a>,
    atoms: Lines<'a>,
}

/// Whether the text begins with a count, and is not just plain columns below it.
pub(super) fn has_frames(mut lines: Lines) -> bool {
    let Some(count) = lines.filled().next().and_then(count_in) else { return false };
    !lacks_comment(lines, count) || lines.next_line().is_some_and(|line| is_labelled(line.text))
}

fn count_in(line: Line) -> Option<usize> {
    text::count(line.text)
}

fn is_labelled(text: &[u8]) -> bool {
    let word = text.trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    word.first().is_some_and(u8::is_ascii_alphabetic) && !is_number(word)
}

/// Whether the first of `lines` is a row like the next, and one of the `count` that the frame needs.
fn lacks_comment(mut lines: Lines, count: usize) -> bool {
    let Some(first) = lines.next_line().filter(|_| count > 0) else { return false };
    let shape = |line: Line| (Separator::Blanks.split(line.text).len(), is_labelled(line.text));
    let mut rest = lines.filled().peekable();
    rest.peek().is_none_or(|&next| count == 1 || shape(next) == shape(first))
        && separator_of(first.text).is_some()
        && rest.nth(count - 1).is_none_or(|after| count_in(after).is_some())
}

/// Finds each frame without reading its atoms.
pub(super) fn frames(mut lines: Lines<'_>) -> impl Iterator<Item = Result<Lines<'_>, String>> {
    std::iter::from_fn(move || {
        let start = lines;
        Some(next_frame(&mut lines)?.map(|_| start.up_to(lines)))
    })
}

fn next_frame<'a>(lines: &mut Lines<'a>) -> Option<Result<Frame<'a>, String>> {
    let first = lines.filled().next()?;
    Some(frame(first, lines).map_err(|problem| first.problem(problem)))
}

fn frame<'a>(first: Line, lines: &mut Lines<'a>) -> Result<Frame<'a>, String> {
    let count = count_in(first).ok_or("a frame begins with the number of its atoms")?;
    let none = Line { text: &[], ..first };
    let comment = if lacks_comment(*lines, count) { Some(none) } else { lines.next_line() };
    let comment = comment.ok_or("the file ends after the number of atoms")?;
    let start = *lines;
    let found = lines.filled().take(count).count();
    if found < count {
        return Err(format!("it declares {count} atoms, but {found} follow the comment in line {}", comment.number));
    }
    Ok(Frame { comment, atoms: start.up_to(*lines) })
}

/// Reads the first frame of `lines`.
pub(super) fn read(mut lines: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
    let Frame { comment, mut atoms } = next_frame(&mut lines).ok_or("it has no atoms")??;
    let declared = properties(comment.text);
    let (is_declared, mut warning) = (declared.is_some(), None);
    let (names, element) = if let Some(properties) = declared {
        columns_of(&properties).map_err(|problem| comment.problem(problem))?
    } else {
        let Some(line) = { atoms }.filled().next() else { return Ok(Cloud::default()) };
        let first = Separator::Blanks.split(line.text);
        // An element and three numbers can be nothing else.
        let is_usual = first.len() == 4 && is_labelled(line.text) && !line.text.contains(&b',');
        let sample = if is_usual { Vec::new() } else { Rows::new(atoms, Separator::Blanks).sample(ATOMS_SAMPLED) };
        let named = (!is_usual).then(|| fitted(comment, true, Separator::Blanks, &first)).flatten();
        match named.map(|names| (element_column(&names), names)) {
            Some((Some(element), names)) => (names, Some(element)),
            Some((None, _)) if !is_labelled(line.text) => return columns::read_titled(comment, atoms, options),
            _ if !is_usual && is_table(line, &sample) => return columns::read_titled(comment, atoms, options),
            _ => {
                let guess = match sample.first().filter(|first| first.len() > 4) {
                    Some(_) => Sample::new(&sample, Notation::default()).guess_after(Some(0), 1),
                    None => Ok(Guess { position: 1, element: Some(0), warning: None }),
                };
                let guess = guess.map_err(|problem| line.problem(problem))?;
                let names = guess.names(first.len());
                warning = guess.warning;
                (names, guess.element)
            }
        }
    };
    let (mut cloud, mut row) = (Cloud::new(&names, options)?, Row::default());
    cloud.warnings.extend(warning);
    cloud.cell = lattice(comment.text);
    for line in atoms.filled() {
        row.set_words(line.text);
        if is_declared && row.width() != names.len() {
            let (found, declared) = (row.width(), names.len());
            return Err(line.problem(format_args!("it has {found} values, and `Properties` declares {declared}")));
        }
        cloud.push_row(&row, element).map_err(|problem| line.problem(problem))?;
    }
    Ok(cloud)
}

/// Whether rows, which begin with `line`, are something other than an element and then numbers, between blanks.
fn is_table(line: Line, sample: &[Row]) -> bool {
    let Some(first) = sample.first() else { return false };
    if separator_of(line.text).is_some_and(|separator| separator != Separator::Blanks) {
        return true;
    }
    let Some(numbers) = sample.iter().map(|row| number(row.field(0))).collect::<Option<Vec<_>>>() else { return false };
    let counts = numbers.len() > 3 && numbers.array_windows().all(|[one, next]| one + 1.0 == *next);
    let are_atomic = sample.iter().all(|row| Element::from_label(row.field(0)).is_some());
    // A simulation's types may begin at 0.
    let are_types = first.len() == 4 && sample.iter().all(|row| row.field(0).iter().all(u8::is_ascii_digit));
    let has_decimals = first.field(0).contains(&b'.') && first.len() > 4;
    first.len() < 4 || !is_number(first.field(1)) || has_decimals || counts || !(are_atomic || are_types)
}

/// The value of `Properties=` in an extended comment, in lower case.
fn properties(comment: &[u8]) -> Option<String> {
    let comment = String::from_utf8_lossy(comment).to_lowercase();
    comment.match_indices("properties").find_map(|(start, key)| {
        let is_whole_key = !comment[..start].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        let value = comment[start + key.len()..].trim_start_matches('"').trim_start().strip_prefix('=')?;
        let value = value.split(|letter: char| letter.is_whitespace() || letter == '"').find(|word| !word.is_empty());
        value.filter(|_| is_whole_key).map(str::to_owned)
    })
}

/// The cell that `Lattice="…"` gives in an extended comment, by its three edges.
fn lattice(comment: &[u8]) -> Option<DAffine3> {
    let key = comment.windows(7).position(|part| part.eq_ignore_ascii_case(b"lattice"))?;
    let value = comment[key + 7..].trim_ascii_start().strip_prefix(b"=")?.split(|&byte| byte == b'"').nth(1)?;
    let numbers: [f64; 9] = words(value).map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    from_edges([0, 3, 6].map(|start| DVec3::from_slice(&numbers[start..])), DVec3::ZERO)
}

/// The name of each column, and the column of the element, from a list such as `species:s:1:pos:r:3`.
fn columns_of(properties: &str) -> Result<(Vec<String>, Option<usize>), String> {
    let wrong = || format!("`Properties` must be a list of name:type:count, not {}", quoted(properties.as_bytes()));
    let (mut names, mut species, mut atomic_number) = (Vec::new(), None, None);
    for property in properties.split(':').collect::<Vec<_>>().chunks(3) {
        let &[name, kind @ ("s" | "l" | "r" | "i"), count] = property else { return Err(wrong()) };
        let count: usize = count.parse().map_err(|_| wrong())?;
        if count > MOST_COLUMNS - names.len() {
            return Err(format!("`Properties` may declare at most {MOST_COLUMNS} columns"));
        }
        match (name, kind, count) {
            ("species" | "element", _, 1) => species = Some(names.len()),
            ("z", "i", 1) => atomic_number = Some(names.len()),
            _ => {}
        }
        match (name, kind, count) {
            (_, "s" | "l", _) => names.resize(names.len() + count, String::new()),
            ("pos" | "position" | "positions", _, 3) => names.extend(["x", "y", "z"].map(String::from)),
            ("color", _, 3) => names.extend(["red", "green", "blue"].map(String::from)),
            ("z", "i", 1) => names.push("atomic_number".to_owned()),
            (_, _, 1) => names.push(name.to_owned()),
            (_, _, 3) => names.extend(["x", "y", "z"].map(|axis| format!("{name}_{axis}"))),
            _ => names.extend((1..=count).map(|part| format!("{name}_{part}"))),
        }
    }
    Ok((names, species.or(atomic_number)))
}
