//! Numbered lines of text, and the fields in them.

use std::fmt::Display;
use std::ops::Range;

use crate::import::statements::{checked_text, parse, quoted};

/// A place in a text. A copy of it is a bookmark.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    rest: &'a [u8],
    lines_before: usize,
}

/// Where some lines lie in their text.
pub(super) struct Span {
    bytes: Range<usize>,
    lines_before: usize,
}

impl Span {
    pub fn of<'a>(&self, text: &'a [u8]) -> Lines<'a> {
        Lines { rest: &text[self.bytes.clone()], lines_before: self.lines_before }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a [u8]) -> Result<Self, String> {
        Ok(Self { rest: checked_text(text)?, lines_before: 0 })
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

    /// The lines that are not blank, where an empty row of a spreadsheet counts as blank.
    pub fn filled(&mut self) -> impl Iterator<Item = Line<'a>> {
        let is_filler = |byte: &u8| byte.is_ascii_whitespace() || b",;\"".contains(byte);
        std::iter::from_fn(|| self.next_line()).filter(move |line| !line.text.iter().all(is_filler))
    }
}

impl Line<'_> {
    pub fn problem(&self, message: impl Display) -> String {
        format!("line {}: {message}", self.number)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    /// Any run of spaces and tabs.
    Blanks,
    Byte(u8),
}

impl Separator {
    /// Replaces `fields` with those of `text`, without their quotes and without empty ones at the end.
    pub fn split<'a>(self, text: &'a [u8], fields: &mut Vec<&'a [u8]>) {
        let bare = |field: &'a [u8]| match field.trim_ascii() {
            [b'"', inner @ .., b'"'] => inner.trim_ascii(),
            field => field,
        };
        fields.clear();
        match self {
            Self::Blanks => fields.extend(text.split(u8::is_ascii_whitespace).filter(|f| !f.is_empty()).map(bare)),
            Self::Byte(separator) => fields.extend(text.split(|&byte| byte == separator).map(bare)),
        }
        while fields.pop_if(|field| field.is_empty()).is_some() {}
    }
}

pub(super) fn number(field: &[u8]) -> Result<f64, String> {
    as_number(field).ok_or_else(|| format!("{} is not a number", quoted(field)))
}

/// Also takes a decimal comma, and the exponents of Fortran, as in `1.5D-3`.
pub(super) fn as_number(field: &[u8]) -> Option<f64> {
    let usual = |&byte: &u8| match byte {
        b',' => b'.',
        b'd' | b'D' => b'e',
        _ => byte,
    };
    parse(field).or_else(|| parse(&field.iter().map(usual).collect::<Vec<_>>()))
}
