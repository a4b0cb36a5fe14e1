//! Mistakes in a scene file, and how they are shown.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::Error;
use crate::import::input::names::{listed, nearest};

pub(super) type Parsed<T> = Result<T, Problem>;

#[derive(Debug)]
pub(super) struct Problem {
    /// The bytes at fault, unless the fault is in a flag.
    span: Option<Range<usize>>,
    message: String,
    help: Option<String>,
}

impl Problem {
    pub fn at(span: Range<usize>, message: impl ToString) -> Self {
        Self { span: Some(span), ..Self::anywhere(message) }
    }

    pub fn anywhere(message: impl ToString) -> Self {
        Self { span: None, message: message.to_string(), help: None }
    }

    /// `name` is none of the `known` ones. Suggests the nearest, or else lists them.
    pub fn unknown(span: Range<usize>, what: &str, name: &str, known: &[&str]) -> Self {
        let problem = Self::at(span, format!("unknown {what} `{name}`"));
        match nearest(name, known.iter().copied()) {
            Some(nearest) => problem.help(format!("did you mean `{nearest}`?")),
            None if known.is_empty() => problem,
            None => problem.help(format!("the choices are {}", listed(known))),
        }
    }

    pub fn help(self, help: impl ToString) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// For text that a program wrote, whose lines would mean nothing to its user.
    pub fn without_place(self) -> Error {
        Error::Invalid(self.help.into_iter().fold(self.message, |message, help| format!("{message}; {help}")))
    }

    pub fn into_error(self, path: &Path, source: &str) -> Error {
        let Some(span) = self.span else { return Error::input(path, self.message) };
        let start = source.floor_char_boundary(span.start);
        let end = source.ceil_char_boundary(span.end.max(start));
        let end = source[start..end].find(['\r', '\n']).map_or(end, |length| start + length);
        let title = format!("line {}: {}", source[..start].matches('\n').count() + 1, self.message);
        let snippet = Snippet::source(source).path(path.to_string_lossy());
        let report = (Level::ERROR.no_name().primary_title(title))
            .element(snippet.annotation(AnnotationKind::Primary.span(start..end)))
            .elements(self.help.map(|help| Level::HELP.message(help)));
        Error::input(path, Renderer::plain().render(&[report]))
    }
}
