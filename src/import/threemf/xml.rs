//! Streams the elements of an XML part. Namespace prefixes, which every program chooses for itself, are dropped.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};

use crate::import::input::text::quoted;

const DEEPEST: usize = 64;
const MOST_ATTRIBUTES: usize = 256;
/// A name is copied to every use of its object.
const LONGEST_NAME: usize = 128;

pub trait Visitor {
    /// What an element is to the visitor. The default stands for the document around the root.
    type Place: Copy + Default;

    /// Returns `None` to skip everything within the element.
    fn open(&mut self, parent: Self::Place, tag: &Tag) -> Result<Option<Self::Place>, String>;

    fn text(&mut self, _: Self::Place, _: &[u8]) {}
}

/// Entities that a document declares for itself are never expanded.
pub fn walk<V: Visitor>(input: impl BufRead, visitor: &mut V) -> Result<(), String> {
    let (mut reader, mut buffer, mut line) = (quick_xml::Reader::from_reader(input), Vec::new(), 1);
    let mut open = vec![Some(V::Place::default())];
    loop {
        let at_line = |problem: String| format!("line {line}: {problem}");
        let parent = open.last().copied().flatten();
        let mut visit = |start| parent.map_or(Ok(None), |parent| visitor.open(parent, &Tag::new(start)?));
        match &reader.read_event_into(&mut buffer).map_err(|error| at_line(error.to_string()))? {
            Event::Start(_) if open.len() > DEEPEST => {
                return Err(at_line(format!("elements are nested too deeply; the limit is {DEEPEST}")));
            }
            Event::Start(start) => open.push(visit(start).map_err(at_line)?),
            Event::Empty(start) => _ = visit(start).map_err(at_line)?,
            Event::End(_) => _ = open.pop(),
            Event::Text(text) => parent.into_iter().for_each(|parent| visitor.text(parent, text)),
            Event::Eof if open.len() > 1 => return Err(at_line("it ends within an element".to_owned())),
            Event::Eof => return Ok(()),
            _ => {}
        }
        line += buffer.iter().filter(|&&byte| byte == b'\n').count();
        buffer.clear();
    }
}

pub struct Tag<'a> {
    pub name: &'a [u8],
    attributes: Vec<Attribute<'a>>,
}

impl<'a> Tag<'a> {
    fn new(start: &'a BytesStart<'a>) -> Result<Self, String> {
        let mut attributes = Vec::with_capacity(8);
        for attribute in start.attributes().with_checks(false) {
            if attributes.len() == MOST_ATTRIBUTES {
                return Err(format!("an element has too many attributes; the limit is {MOST_ATTRIBUTES}"));
            }
            attributes.push(attribute.map_err(|error| error.to_string())?);
        }
        Ok(Self { name: start.local_name().into_inner(), attributes })
    }

    fn find(&self, key: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.key.0 == key.as_bytes())
    }

    /// A value in which nothing needs escaping.
    pub fn word(&self, key: &str) -> Option<&[u8]> {
        self.find(key).map(|attribute| attribute.value.trim_ascii()).filter(|value| !value.is_empty())
    }

    pub fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        self.find(key).map(unescaped)
    }

    /// An extension's attribute, under any prefix.
    pub fn extension(&self, key: &str) -> Option<Cow<'_, str>> {
        self.attributes.iter().find(|attribute| attribute.key.local_name().as_ref() == key.as_bytes()).map(unescaped)
    }

    pub fn label(&self, key: &str) -> String {
        self.text(key).unwrap_or_default().trim().chars().take(LONGEST_NAME).collect()
    }

    pub fn optional<T: Value>(&self, key: &str) -> Result<Option<T>, String> {
        self.word(key).map(|word| self.parse(key, word)).transpose()
    }

    pub fn required<T: Value>(&self, key: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("<{}> lacks `{key}`", self.name.escape_ascii()))
    }

    pub fn list<T: Value>(&self, key: &str) -> Result<Vec<T>, String> {
        self.words(key).map(|word| self.parse(key, word)).collect()
    }

    pub fn words(&self, key: &str) -> impl Iterator<Item = &[u8]> {
        self.word(key).unwrap_or_default().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    fn parse<T: Value>(&self, key: &str, word: &[u8]) -> Result<T, String> {
        let name = self.name.escape_ascii();
        T::parse(word).ok_or_else(|| format!("`{key}` of <{name}> must be {}, not {}", T::EXPECTED, quoted(word)))
    }
}

/// Some programs leave an ampersand in a name as it is.
fn unescaped<'a>(attribute: &'a Attribute) -> Cow<'a, str> {
    attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or_else(|_| String::from_utf8_lossy(&attribute.value))
}

pub trait Value: Sized {
    const EXPECTED: &str;

    fn parse(word: &[u8]) -> Option<Self>;
}

impl Value for u32 {
    const EXPECTED: &str = "a whole number from 0";

    fn parse(word: &[u8]) -> Option<Self> {
        str::from_utf8(word).ok()?.parse().ok()
    }
}

impl Value for f64 {
    const EXPECTED: &str = "a finite number, with a point for its decimals";

    fn parse(word: &[u8]) -> Option<Self> {
        fast_float2::parse(word).ok().filter(|number: &f64| number.is_finite())
    }
}
