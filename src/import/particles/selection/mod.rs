//! Expressions that choose atoms, such as `protein and within 4 of ligand`.

mod evaluate;
mod parse;

use std::fmt::Display;
use std::ops::{Bound, Range};

use super::structure::Role;

type Interval = (Bound<f64>, Bound<f64>);

enum Test {
    All,
    Role(Role),
    Backbone,
    Chain(Vec<String>),
    ResidueName(Vec<String>),
    AtomName(Vec<String>),
    Element(Vec<super::elements::Element>),
    /// By its index in [`Selection::properties`].
    Property(usize, Vec<Interval>),
    Not(Box<Test>),
    Every(Vec<Test>),
    Any(Vec<Test>),
    Within(f64, Box<Test>),
    WholeResidues(Box<Test>),
}

pub(in crate::import) struct Selection {
    text: String,
    test: Test,
    /// The names of those that it reads, with their places in the text.
    pub(super) properties: Vec<(String, Range<usize>)>,
    /// The first word that only a file with residues can answer, and the same for elements.
    needs_residues: Option<Range<usize>>,
    needs_elements: Option<Range<usize>>,
    /// Whether it speaks of water, which a figure otherwise leaves out.
    pub(super) names_water: bool,
}

/// The message, and under it the expression with a mark at `place`.
fn shown_in(text: &str, place: &Range<usize>, message: impl Display) -> String {
    let [before, marked] = [&text[..place.start], &text[place.clone()]].map(|part| part.chars().count());
    let line = text.replace(char::is_control, " ");
    format!("in the selection, {message}\n    {line}\n    {}{}", " ".repeat(before), "^".repeat(marked.max(1)))
}

impl Selection {
    pub(super) fn problem(&self, place: &Range<usize>, message: impl Display) -> String {
        shown_in(&self.text, place, message)
    }
}
