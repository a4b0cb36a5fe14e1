//! Prepares a text layer for the parser, and finds the place of a fault in one.

use anyhow::{Result, ensure};
use openusd::usda::parser::Parser;

use crate::import::input::text::decode;

const DEEPEST: usize = 512;
/// What begins and ends text in which brackets mean nothing, and whether a backslash escapes there.
const QUOTES: [(&str, &str, bool); 10] = [
    ("\"\"\"", "\"\"\"", false),
    ("'''", "'''", false),
    ("@@@", "@@@", false),
    ("\"", "\"", true),
    ("'", "'", true),
    ("@", "@", false),
    ("<", ">", false),
    ("/*", "*/", false),
    ("#", "\n", false),
    ("//", "\n", false),
];

/// What the format allows and the parser does not, and what means the same to a renderer.
const RESPELLINGS: [(&str, &str); 4] = [
    ("append inactiveIds", "inactiveIds"),
    ("prepend inactiveIds", "inactiveIds"),
    ("add inactiveIds", "inactiveIds"),
    ("pathExpression ", "string "),
];

/// As UTF-8 with line feeds, in the parser's spelling, and not nested so deeply that it would run out of stack.
pub fn prepared(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let text = String::from_utf8_lossy(&decode(bytes)).replace("\r\n", "\n").replace('\r', "\n").into_bytes();
    ensure!(text.trim_ascii_start().starts_with(b"#usda"), "a USD layer begins with `#usda` or `PXR-USDC`");
    let (mut rest, mut depth, mut prepared) = (&text[..], 0_usize, Vec::with_capacity(text.len()));
    while let Some(first) = rest.first() {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_:.".contains(byte);
        let length = match first {
            b'"' | b'\'' | b'@' | b'<' | b'/' | b'#' => after_quote(rest).map_or(1, |after| rest.len() - after.len()),
            _ => rest.iter().take_while(|byte| is_in_word(byte)).count().max(1),
        };
        if let Some((from, to)) = RESPELLINGS.iter().find(|(from, _)| rest.starts_with(from.as_bytes())) {
            prepared.extend(to.as_bytes());
            rest = &rest[from.len()..];
            continue;
        }
        let word;
        (word, rest) = rest.split_at(length);
        match word {
            b"(" | b"[" | b"{" => depth += 1,
            b")" | b"]" | b"}" => depth = depth.saturating_sub(1),
            [b'/', b'/', ..] => prepared.push(b'#'),
            [b'.', b'0'..=b'9', ..] => prepared.push(b'0'),
            _ => {}
        }
        ensure!(depth <= DEEPEST, "its brackets are nested past the limit of {DEEPEST}");
        prepared.extend(word);
        prepared.extend(matches!(word, [b'0'..=b'9', .., b'.']).then_some(b'0'));
    }
    Ok(prepared)
}

fn after_quote(text: &[u8]) -> Option<&[u8]> {
    let (start, end, has_escapes) = QUOTES.iter().find(|(start, ..)| text.starts_with(start.as_bytes()))?;
    let mut rest = &text[start.len()..];
    while !rest.is_empty() && !rest.starts_with(end.as_bytes()) {
        rest = rest.get(if *has_escapes && rest[0] == b'\\' { 2.. } else { 1.. }).unwrap_or_default();
    }
    Some(rest.get(end.len()..).unwrap_or_default())
}

/// What keeps a text layer from being parsed, with its line.
pub fn fault(bytes: &[u8]) -> Option<String> {
    let mut parser = Parser::new(str::from_utf8(bytes).ok()?);
    let error = parser.parse().err()?;
    let place = parser.last_error_highlight().map(|place| format!("line {}: ", place.line));
    // The parser has no words for a character that it does not know.
    let cause = Some(error.root_cause().to_string()).filter(|cause| !cause.ends_with("()"));
    Some(format!(
        "{}{}",
        place.unwrap_or_default(),
        cause.as_deref().unwrap_or("it has a character that cannot be read")
    ))
}
