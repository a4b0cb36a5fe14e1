//! Chemical and extended XYZ: frames of a count, a comment, and a line for each atom.

use super::cloud::Cloud;
use super::columns::numbered_names;
use super::lines::{Line, Lines, Separator, as_number};
use crate::import::ParticleOptions;
use crate::import::statements::{parse, quoted};

const MOST_COLUMNS: usize = 4096;

struct Frame<'a> {
    comment: Line<'a>,
    atoms: Lines<'a>,
}

/// Whether the text begins with a count, which plain columns do not.
pub(super) fn has_frames(mut lines: Lines) -> bool {
    lines.filled().next().is_some_and(|line| count_in(line).is_some())
}

fn count_in(line: Line) -> Option<usize> {
    parse(line.text.trim_ascii())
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
    let comment = lines.next_line().ok_or("the file ends after the number of atoms")?;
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
    let mut fields = Vec::new();
    let declared = properties(comment.text);
    let is_declared = declared.is_some();
    let (names, element) = if let Some(properties) = declared {
        columns_of(&properties).map_err(|problem| comment.problem(problem))?
    } else {
        let Some(first) = { atoms }.filled().next() else { return Ok(Cloud::default()) };
        Separator::Blanks.split(first.text, &mut fields);
        let element = (fields.len() != 3 || as_number(fields[0]).is_none()).then_some(0);
        (numbered_names(fields.len(), element.is_some()), element)
    };
    let mut cloud = Cloud::new(&names, options)?;
    for line in atoms.filled() {
        Separator::Blanks.split(line.text, &mut fields);
        if is_declared && fields.len() != names.len() {
            let (found, declared) = (fields.len(), names.len());
            return Err(line.problem(format_args!("it has {found} values, and `Properties` declares {declared}")));
        }
        cloud.push_row(&fields, element).map_err(|problem| line.problem(problem))?;
    }
    Ok(cloud)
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
