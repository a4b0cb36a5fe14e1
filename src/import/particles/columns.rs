//! Plain columns of numbers, as scanners and spreadsheets write them.

use super::cloud::Cloud;
use super::lines::{Line, Lines, Separator, as_number};
use crate::import::ParticleOptions;
use crate::import::statements::{parse, quoted};

/// The first that parts three numbers from a line holds. A comma that does not is a decimal one.
const SEPARATORS: [Separator; 3] = [Separator::Byte(b';'), Separator::Byte(b','), Separator::Blanks];
const COMMENT_MARKS: &[u8] = b"#/%";
const AXES: [&str; 3] = ["x", "y", "z"];
/// How many rows are looked at to tell whether unnamed columns are colours.
const ROWS_SAMPLED: usize = 1000;

pub(super) fn read(mut lines: Lines, options: &ParticleOptions) -> Result<Cloud, String> {
    let (header, separator) = skip_preamble(&mut lines)?;
    let (mut fields, mut warnings) = (Vec::new(), Vec::new());
    rows(&mut { lines }).take(1).for_each(|row| separator.split(row.text, &mut fields));
    let is_labelled = as_number(fields[0]).is_none();
    let mut names = numbered_names(fields.len(), is_labelled);
    let mut element = is_labelled.then_some(0);
    match header.map(|line| (line, names_in(line, separator))) {
        Some((_, given)) if AXES.iter().all(|axis| given.iter().any(|name| name == axis)) => {
            element = given.iter().position(|name| matches!(name.as_str(), "element" | "species" | "symbol" | "atom"));
            names = given;
        }
        Some((line, given)) if !is_comment(&line) && given.len() == names.len() => {
            let end = 3 + usize::from(is_labelled);
            let taken = quoted(given[end - 3..end].join(", ").as_bytes());
            warnings.push(line.problem(format_args!("no columns are named x, y and z, so {taken} are taken for them")));
            names.splice(end.., given.into_iter().skip(end));
        }
        _ if !is_labelled && matches!(names.len(), 6 | 9) && has_colors(lines, separator) => {
            names.splice(3..6, ["red", "green", "blue"].map(String::from));
        }
        _ => {}
    }

    let mut cloud = Cloud::new(&names, options)?;
    cloud.warnings = warnings;
    for line in rows(&mut lines) {
        separator.split(line.text, &mut fields);
        // Between blanks, there is no telling which value is missing.
        if fields.len() > names.len() || (fields.len() < names.len() && separator == Separator::Blanks) {
            let (found, columns) = (fields.len(), names.len());
            return Err(line.problem(format_args!("it has {found} values, but there are {columns} columns")));
        }
        cloud.push_row(&fields, element).map_err(|problem| line.problem(problem))?;
    }
    Ok(cloud)
}

/// The names of `count` columns that have none: x, y and z after any label, and then by their numbers from 1.
pub(super) fn numbered_names(count: usize, is_labelled: bool) -> Vec<String> {
    let mut names: Vec<_> = is_labelled.then_some("").into_iter().chain(AXES).map(String::from).collect();
    names.extend((names.len() + 1..=count).map(|number| format!("column{number}")));
    names
}

fn is_comment(line: &Line) -> bool {
    line.text.trim_ascii_start().first().is_some_and(|first| COMMENT_MARKS.contains(first))
}

fn rows<'a>(lines: &mut Lines<'a>) -> impl Iterator<Item = Line<'a>> {
    lines.filled().filter(|line| !is_comment(line))
}

/// Moves to the first row of numbers. Returns the line that may be their header, and what separates them.
fn skip_preamble<'a>(lines: &mut Lines<'a>) -> Result<(Option<Line<'a>>, Separator), String> {
    let (mut header, mut fields) = (None::<Line>, Vec::new());
    loop {
        let before = *lines;
        let line = lines.filled().next().ok_or("it has no line with the three numbers of a position")?;
        if !is_comment(&line) {
            let mut begins_with_number = false;
            for separator in SEPARATORS {
                separator.split(line.text, &mut fields);
                if fields.iter().filter_map(|field| as_number(field)).count() >= 3 {
                    *lines = before;
                    return Ok((header, separator));
                }
                begins_with_number |= fields.len() > 1 && as_number(fields[0]).is_some();
            }
            if begins_with_number {
                return Err(line.problem(format_args!("{} lacks the three numbers of a position", quoted(line.text))));
            }
        }
        // A comment does not displace a header.
        if !is_comment(&line) || header.is_none_or(|header| is_comment(&header)) {
            header = Some(line);
        }
    }
}

/// In lower case, and without units such as `(m)`.
fn names_in(header: Line, separator: Separator) -> Vec<String> {
    let text = header.text.trim_ascii_start();
    let text = &text[text.iter().take_while(|byte| COMMENT_MARKS.contains(byte)).count()..];
    let mut fields = Vec::new();
    separator.split(text, &mut fields);
    if separator == Separator::Blanks {
        // Names may have spaces in them if something else parts them.
        if let Some(&byte) = b"\t;,".iter().find(|byte| text.contains(byte)) {
            Separator::Byte(byte).split(text, &mut fields);
        }
        fields.retain(|field| !matches!(field, [] | [b'(' | b'[', ..]));
    }
    let name = |field: &[u8]| String::from_utf8_lossy(field).split(['(', '[']).take(1).collect::<String>();
    fields.into_iter().map(|field| name(field).trim().to_lowercase()).collect()
}

/// Whether the three columns after the position hold bytes, and are not the normals of a plane.
fn has_colors(mut lines: Lines, separator: Separator) -> bool {
    let (mut fields, mut brightest) = (Vec::new(), 0);
    for line in rows(&mut lines).take(ROWS_SAMPLED) {
        separator.split(line.text, &mut fields);
        for field in fields.iter().skip(3).take(3) {
            let Some(value) = parse::<u8>(field) else { return false };
            brightest = brightest.max(value);
        }
    }
    brightest > 1
}
