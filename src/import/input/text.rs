//! Turns bytes into text, text into lines, and words into numbers, for every format.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

/// UTF-8 without a mark, if `bytes` begin with a byte order mark. Otherwise they stay as they are: most formats name
/// no encoding, and names need only be equal to each other and to those on the disk.
pub(crate) fn decode<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Cow<'a, [u8]> {
    let bytes = bytes.into();
    let Some((_, mark)) = Encoding::for_bom(&bytes) else { return bytes };
    if let Cow::Owned(text) = UTF_8.decode(&bytes).0 {
        return text.into_bytes().into();
    }
    let mut bytes = bytes.into_owned();
    bytes.drain(..mark);
    bytes.into()
}

/// `text` in the encoding, and with the mark, of the `original` that it replaces.
#[cfg(feature = "viewer")]
pub(crate) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let mut bytes = original[..length].to_vec();
    if encoding == UTF_8 {
        bytes.extend(text.bytes());
    } else {
        let order = if encoding == encoding_rs::UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        bytes.extend(text.encode_utf16().flat_map(order));
    }
    bytes
}

pub(in crate::import) fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().take(1024).any(|&byte| byte == 0)
}

/// A place in a text whose lines end in LF, CRLF or CR. A copy of it is a bookmark.
#[derive(Clone, Copy)]
pub(in crate::import) struct Lines<'a> {
    rest: &'a [u8],
    lines_before: usize,
}

#[derive(Clone, Copy)]
pub(in crate::import) struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
}

/// Where some lines lie in their text.
pub(in crate::import) struct Span {
    bytes: Range<usize>,
    lines_before: usize,
}

impl Span {
    pub fn of<'a>(&self, text: &'a [u8]) -> Lines<'a> {
        Lines { rest: &text[self.bytes.clone()], lines_before: self.lines_before }
    }
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, lines_before: 0 }
    }

    /// Fails at once if `text`, which has been decoded, is not text at all.
    pub fn checked(text: &'a [u8]) -> Result<Self, String> {
        if is_binary(text) {
            let why = "it has zero bytes, so it is not text, or UTF-16 without a byte order mark; save it as UTF-8";
            return Err(why.to_owned());
        }
        Ok(Self::new(text))
    }

    /// All that has not been read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The lines from here to a later place.
    pub fn up_to(self, end: Self) -> Self {
        Self { rest: &self.rest[..self.rest.len() - end.rest.len()], ..self }
    }

    /// `text` is what these lines were taken from.
    pub fn span_in(self, text: &[u8]) -> Span {
        let start = self.rest.as_ptr().addr() - text.as_ptr().addr();
        Span { bytes: start..start + self.rest.len(), lines_before: self.lines_before }
    }

    /// The next line, blank or not.
    #[inline]
    pub fn next_line(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let length = self.rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or(rest);
        self.lines_before += 1;
        Some(Line { number: self.lines_before, text })
    }

    /// The lines that are not blank, where an empty row of a spreadsheet counts as blank. So does the Ctrl-Z with
    /// which DOS programs end a file.
    pub fn filled(&mut self) -> impl Iterator<Item = Line<'a>> {
        let is_filler = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b';' | b'"' | 0x1a);
        std::iter::from_fn(|| self.next_line()).filter(move |line| !line.text.iter().all(is_filler))
    }
}

impl Line<'_> {
    pub fn problem(&self, message: impl Display) -> String {
        format!("line {}: {message}", self.number)
    }
}

/// Enough of a user's text to recognise it by.
pub(in crate::import) fn quoted(text: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&text[..text.len().min(200)]))
}

pub(in crate::import) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// As much of these `columns` as the line has.
pub(in crate::import) fn field(text: &[u8], columns: Range<usize>) -> &[u8] {
    text.get(columns.start..columns.end.min(text.len())).unwrap_or_default()
}

pub(in crate::import) fn count(field: &[u8]) -> Option<usize> {
    str::from_utf8(field.trim_ascii()).ok()?.parse().ok()
}

/// Nothing, if the field is blank.
pub(in crate::import) fn real(field: &[u8]) -> Result<Option<f64>, String> {
    match field.trim_ascii() {
        [] => Ok(None),
        word => number(word).map(Some).ok_or_else(|| format!("{} is not a number", quoted(word))),
    }
}

/// A real number as C writes it, or with a decimal comma, an exponent of Fortran (`1.5D-3`) or Mathematica
/// (`1.5*^-3`), or one of Microsoft's spellings of what is not finite (`-nan(ind)`, `1.#INF`).
#[inline]
pub(in crate::import) fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| respelt_number(word))
}

fn respelt_number(word: &[u8]) -> Option<f64> {
    let (sign, digits) = match word {
        // The longer one is Unicode's minus sign.
        [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    };
    match digits {
        [b'1', b'.' | b',', b'#', b'I', b'N', b'F', ..] => return Some(sign * f64::INFINITY),
        // Letters are rounded like digits, so `1.#QNAN` may come out as `1.#R`.
        [b'1', b'.' | b',', b'#', b'A'..=b'Z', ..] => return Some(f64::NAN),
        [b'n' | b'N', b'a' | b'A', b'n' | b'N', rest @ ..] => {
            return matches!(rest, [b'(', .., b')'] | [b'Q' | b'S']).then_some(f64::NAN);
        }
        [b'0'..=b'9' | b'.' | b',', ..] => {}
        _ => return None,
    }
    let (mut usual, mut length, mut rest) = ([0; 96], 0, digits);
    while let [first, after @ ..] = rest {
        (*usual.get_mut(length)?, rest) = match (first, after) {
            (b',', _) => (b'.', after),
            (b'd' | b'D', after) | (b'*', [b'^', after @ ..]) => (b'e', after),
            // Fortran drops the letter to make room for a third digit, as in `0.15-102`.
            (b'+' | b'-', [_, _, _]) if usual[..length].contains(&b'.') && !usual[length - 1].is_ascii_alphabetic() => {
                (b'e', rest)
            }
            _ => (*first, after),
        };
        length += 1;
    }
    fast_float2::parse(&usual[..length]).ok().map(|value: f64| sign * value)
}
