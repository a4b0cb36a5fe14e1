//! From the text of a selection to its tests.

use std::fmt::Display;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::Range;

use super::{Interval, Selection, Test, shown_in};
use crate::import::particles::atom_names::is_water;
use crate::import::particles::elements::Element;
use crate::import::particles::structure::Role;

const MOST_WORDS: usize = 4096;
/// Each takes a pass over the atoms.
const MOST_TESTS: usize = 256;
const KEYWORDS: [&str; 15] = [
    "all", "protein", "nucleic", "ligand", "ion", "water", "backbone", "chain", "resname", "residue", "residues",
    "name", "element", "within", "not",
];

type Parsed<T> = Result<T, String>;

struct Parser<'a> {
    text: &'a str,
    /// The places of those that are left, last first.
    words: Vec<Range<usize>>,
    tests: usize,
    selection: Selection,
}

impl Selection {
    pub fn parse(text: &str) -> Parsed<Self> {
        let (properties, test) = (Vec::new(), Test::All);
        let selection = Self {
            text: text.to_owned(),
            test,
            properties,
            needs_residues: None,
            needs_elements: None,
            names_water: false,
        };
        let mut parser = Parser { text, words: words(text), tests: 0, selection };
        if parser.words.len() > MOST_WORDS {
            return Err(format!("the selection has too many words; the limit is {MOST_WORDS}"));
        }
        parser.words.reverse();
        let test = parser.any()?;
        match parser.peek().as_str() {
            "" => Ok(Self { test, ..parser.selection }),
            ")" => Err(parser.problem("this `)` closes nothing")),
            _ => Err(parser.problem("`and` or `or` is wanted here")),
        }
    }
}

/// Blanks and commas part them. Brackets and comparisons are words by themselves.
fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut last_kind) = (Vec::<Range<usize>>::new(), None);
    for (at, letter) in text.char_indices() {
        let kind = (!letter.is_whitespace() && letter != ',').then(|| ["()", "<>=!"].map(|set| set.contains(letter)));
        match (words.last_mut(), kind) {
            (Some(word), Some([false, _])) if kind == last_kind => word.end = at + letter.len_utf8(),
            (_, Some(_)) => words.push(at..at + letter.len_utf8()),
            (_, None) => {}
        }
        last_kind = kind;
    }
    words
}

fn real(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| !number.is_nan())
}

/// A number, or two with `-`, `:` or `..` between them.
fn interval(word: &str) -> Option<[f64; 2]> {
    let split = |mark: &str| {
        word.match_indices(mark).find_map(|(at, _)| Some([real(&word[..at])?, real(&word[at + mark.len()..])?]))
    };
    real(word).map(|number| [number; 2]).or_else(|| ["..", ":", "-"].into_iter().find_map(split))
}

impl Parser<'_> {
    fn place(&self) -> Range<usize> {
        self.words.last().cloned().unwrap_or(self.text.len()..self.text.len())
    }

    /// The next word in lower case, or nothing at the end.
    fn peek(&self) -> String {
        self.text[self.place()].to_lowercase()
    }

    fn takes(&mut self, word: &str) -> bool {
        self.peek() == word && self.words.pop().is_some()
    }

    fn problem(&self, message: impl Display) -> String {
        shown_in(self.text, &self.place(), message)
    }

    fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.takes(word) { Ok(()) } else { Err(self.problem(format_args!("`{word}` is wanted here"))) }
    }

    fn number(&mut self) -> Parsed<f64> {
        let number = real(&self.peek()).ok_or_else(|| self.problem("a number is wanted here"))?;
        self.words.pop();
        Ok(number)
    }

    fn joined(&mut self, by: &str, next: fn(&mut Self) -> Parsed<Test>) -> Parsed<Vec<Test>> {
        let mut tests = vec![next(self)?];
        while self.takes(by) {
            tests.push(next(self)?);
        }
        Ok(tests)
    }

    fn any(&mut self) -> Parsed<Test> {
        self.joined("or", |parser| parser.joined("and", Self::single).map(Test::Every)).map(Test::Any)
    }

    fn single(&mut self) -> Parsed<Test> {
        let (word, place) = (self.peek(), self.place());
        self.tests += 1;
        if self.tests > MOST_TESTS {
            return Err(self.problem(format_args!("there are too many parts; the limit is {MOST_TESTS}")));
        }
        if self.is_at_end_of_list() && word != "(" && word != "not" {
            return Err(self.problem("something to select is wanted here, such as `protein` or `chain A`"));
        }
        self.words.pop();
        let test = match word.as_str() {
            "(" => return self.any().and_then(|test| self.expect(")").map(|()| test)),
            "not" => return Ok(Test::Not(self.single()?.into())),
            "all" => return Ok(Test::All),
            "within" => {
                let distance = self.number()?;
                return self.expect("of").and_then(|()| Ok(Test::Within(distance, self.single()?.into())));
            }
            "element" => {
                self.selection.needs_elements.get_or_insert(place);
                return self
                    .list("an element's symbol", |word| Element::from_symbol(word.as_bytes()))
                    .map(Test::Element);
            }
            "residues" | "byres" => Test::WholeResidues(self.single()?.into()),
            "same" => self
                .expect("residue")
                .and_then(|()| self.expect("as"))
                .and_then(|()| self.single())
                .map(|test| Test::WholeResidues(test.into()))?,
            "protein" => Test::Role(Role::Protein),
            "nucleic" => Test::Role(Role::Nucleic),
            "ligand" | "ligands" => Test::Role(Role::Ligand),
            "ion" | "ions" => Test::Role(Role::Ion),
            "water" => Test::Role(Role::Water),
            "backbone" => Test::Backbone,
            "chain" => Test::Chain(self.names()?),
            "name" => Test::AtomName(self.names()?),
            "residue" | "resid" | "resi" if interval(&self.peek()).is_some() || self.is_at_end_of_list() => {
                return self.property("residue", place);
            }
            "residue" | "resname" | "resn" => Test::ResidueName(self.names()?),
            _ => return self.property(&word, place),
        };
        self.selection.names_water |= match &test {
            Test::ResidueName(names) => names.iter().any(|name| is_water(name.to_uppercase().as_bytes())),
            test => matches!(test, Test::Role(Role::Water)),
        };
        self.selection.needs_residues.get_or_insert(place);
        Ok(test)
    }

    fn is_at_end_of_list(&self) -> bool {
        matches!(self.peek().as_str(), "" | "and" | "or" | "not" | "(" | ")")
            || self.peek().starts_with(['<', '>', '=', '!'])
    }

    fn list<T>(&mut self, what: &str, read: impl Fn(&str) -> Option<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        // A keyword that follows a list is more likely to lack its `and` than to be a name.
        while items.is_empty() || !(self.is_at_end_of_list() || KEYWORDS.contains(&&self.text[self.place()])) {
            let item = read(&self.text[self.place()]).filter(|_| !self.is_at_end_of_list());
            items.push(item.ok_or_else(|| self.problem(format_args!("{what} is wanted here")))?);
            self.words.pop();
        }
        Ok(items)
    }

    fn names(&mut self) -> Parsed<Vec<String>> {
        self.list("a name", |word| Some(word.trim_matches('"').to_owned()))
    }

    fn property(&mut self, name: &str, place: Range<usize>) -> Parsed<Test> {
        let comparison = self.peek();
        let bounded = |number: f64| match comparison.as_str() {
            "<" => vec![(Unbounded, Excluded(number))],
            "<=" => vec![(Unbounded, Included(number))],
            ">" => vec![(Excluded(number), Unbounded)],
            ">=" => vec![(Included(number), Unbounded)],
            "!=" => vec![(Unbounded, Excluded(number)), (Excluded(number), Unbounded)],
            _ => vec![(Included(number), Included(number))],
        };
        let intervals = if ["<", "<=", ">", ">=", "=", "==", "!="].iter().any(|sign| self.takes(sign)) {
            bounded(self.number()?)
        } else if interval(&comparison).is_some() {
            self.intervals()?
        } else if let Some(keyword) = KEYWORDS
            .iter()
            .find(|keyword| (1..=2).contains(&strsim::damerau_levenshtein(name, keyword)) && name.len() > 3)
        {
            return Err(shown_in(self.text, &place, format_args!("`{name}` is unknown; did you mean `{keyword}`?")));
        } else {
            let message =
                format!("`{name}` is no keyword, and as a property it needs a comparison, such as `> 0`, or values");
            return Err(shown_in(self.text, &place, message));
        };
        self.selection.properties.push((name.to_owned(), place));
        Ok(Test::Property(self.selection.properties.len() - 1, intervals))
    }

    fn intervals(&mut self) -> Parsed<Vec<Interval>> {
        let mut intervals = Vec::new();
        while let Some([first, mut last]) = interval(&self.peek()) {
            self.words.pop();
            if self.takes("to") {
                last = self.number()?;
            }
            intervals.push((Included(first.min(last)), Included(last.max(first))));
        }
        Ok(intervals)
    }
}
