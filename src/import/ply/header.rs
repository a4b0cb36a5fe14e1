//! The header of a PLY file.

use std::io::BufRead;

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, ElementDef, Encoding, Header, PropertyType};

use super::values::size_of;
use crate::image_io::check_memory;

const LONGEST_HEADER: u64 = 1 << 20;
/// The most vertices, faces or other records of one kind.
const MOST_RECORDS: usize = 500_000_000;

/// Reads through `end_header`. Returns the header and its lines, both in lower case.
pub(super) fn read(input: impl BufRead, file_size: u64) -> Result<(Header, Vec<String>), String> {
    let lines = read_lines(input)?;
    let tidied: String = lines.iter().map(|line| tidy(line) + "\n").collect();
    let header =
        Parser::<DefaultElement>::new().read_ply_header(&mut tidied.as_bytes()).map_err(|error| {
            match error.line().and_then(|number| Some((number, lines.get(number.checked_sub(1)?)?))) {
                Some((number, line)) => format!("line {number}: {:?} does not belong in a PLY header", excerpt(line)),
                None => "the header has no valid `format` line".to_owned(),
            }
        })?;
    // The parser keeps only the last of equal names, which would shift every value after it.
    let declared = tidied.lines().filter(|line| line.starts_with("property") || line.starts_with("element")).count();
    if declared != header.elements.values().map(|element| 1 + element.properties.len()).sum::<usize>() {
        return Err("the header declares an element or a property twice".to_owned());
    }
    for element in header.elements.values() {
        check_count(element, header.encoding, file_size)?;
    }
    Ok((header, lines))
}

/// Enough of a user's text to recognise it by.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(60).collect()
}

fn read_lines(input: impl BufRead) -> Result<Vec<String>, String> {
    let mut lines = Vec::new();
    for bytes in input.take(LONGEST_HEADER).split(b'\n') {
        let bytes = bytes.map_err(|error| error.to_string())?;
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_lowercase();
        if lines.is_empty() && line != "ply" {
            return Err("a PLY file begins with the line `ply`, in ASCII, ended by LF or CRLF".to_owned());
        }
        let is_last = line == "end_header";
        lines.push(line);
        if is_last {
            return Ok(lines);
        }
    }
    Err(if lines.is_empty() { "the file is empty" } else { "there is no `end_header` in the first MiB" }.to_owned())
}

/// The parser takes no blank lines, and no punctuation in names such as `scalar_intensity_(db)`.
fn tidy(line: &str) -> String {
    if line.is_empty() || line.starts_with("comment") || line.starts_with("obj_info") {
        "comment".to_owned()
    } else if line.starts_with("property") {
        line.replace(|letter: char| !letter.is_ascii_alphanumeric() && !letter.is_whitespace(), "_")
    } else {
        line.to_owned()
    }
}

/// Refuses a count that the file is too short for, before any memory is set aside for it.
fn check_count(element: &ElementDef, encoding: Encoding, file_size: u64) -> Result<(), String> {
    let (name, count) = (&element.name, element.count);
    if count > MOST_RECORDS {
        return Err(format!("the header declares {count} of `{name}`, and the limit is {MOST_RECORDS}"));
    }
    let least_size = |kind: &PropertyType| match kind {
        _ if encoding == Encoding::Ascii => 2,
        PropertyType::Scalar(first) | PropertyType::List(first, _) => size_of(first),
    };
    let record_size: u64 = element.properties.values().map(|property| least_size(&property.data_type)).sum();
    if record_size * count as u64 > file_size {
        return Err(format!("the header declares {count} of `{name}`, but the file ends after {file_size} bytes"));
    }
    let stored_size = match name.as_str() {
        "vertex" => 24,
        "face" => 12,
        _ => 0,
    };
    check_memory(stored_size * count as u64).map_err(|why| format!("the header declares {count} of `{name}`: {why}"))
}
