//! The words of a CIF file.

use crate::import::input::text::Lines;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    /// Without its first underscore.
    Tag(&'a [u8]),
    /// Empty if it is unknown or does not apply.
    Value(&'a [u8]),
    Loop,
    Block,
}

/// A copy of it is a bookmark.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    /// From the start of the last token's line, and from its end.
    pub from_line: Lines<'a>,
    pub after_line: Lines<'a>,
    rest: &'a [u8],
    number: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        Self { from_line: lines, after_line: lines, rest: &[], number: 0 }
    }

    pub fn problem(&self, message: impl std::fmt::Display) -> String {
        format!("line {}: {message}", self.number)
    }

    /// The next token, if it is a value.
    pub fn value(&mut self) -> Option<&'a [u8]> {
        let mut ahead = *self;
        let Some(Token::Value(value)) = ahead.next() else { return None };
        *self = ahead;
        Some(value)
    }

    /// The same for a tag, in lower case and with underscores for points, as both versions of the format then agree.
    pub fn tag(&mut self) -> Option<String> {
        let mut ahead = *self;
        let Some(Token::Tag(tag)) = ahead.next() else { return None };
        *self = ahead;
        Some(String::from_utf8_lossy(tag).to_lowercase().replace('.', "_"))
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.rest = self.rest.trim_ascii_start();
        while matches!(self.rest, [] | [b'#' | 0x1a, ..]) {
            self.from_line = self.after_line;
            let line = self.after_line.next_line()?;
            (self.number, self.rest) = (line.number, line.text.trim_ascii_start());
            if line.text.starts_with(b";") {
                while !self.after_line.rest().starts_with(b";") && self.after_line.next_line().is_some() {}
                let text = &self.from_line.up_to(self.after_line).rest()[1..];
                self.rest = self.after_line.next_line().map_or(&[], |last| &last.text[1..]);
                return Some(Token::Value(text.trim_ascii()));
            }
        }
        let text = self.rest;
        let is_end = |at: usize| text.get(at).is_none_or(u8::is_ascii_whitespace);
        // A quote closes a value only before a blank, so that a name may be O5'.
        let closing =
            matches!(text[0], b'\'' | b'"').then(|| (1..text.len()).find(|&at| text[at] == text[0] && is_end(at + 1)));
        if let Some(closing) = closing.flatten() {
            self.rest = &text[closing + 1..];
            return Some(Token::Value(&text[1..closing]));
        }
        let word;
        (word, self.rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
        Some(match word {
            [b'_', tag @ ..] => Token::Tag(tag),
            b"?" | b"." => Token::Value(&[]),
            [_, _, _, _, b'_'] if word.eq_ignore_ascii_case(b"loop_") => Token::Loop,
            [_, _, _, _, b'_', ..] if word[..4].eq_ignore_ascii_case(b"data") => Token::Block,
            _ => Token::Value(word),
        })
    }
}
