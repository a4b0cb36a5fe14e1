//! Gives the user's own arguments back, for a command that is to be run later.

use std::ffi::OsString;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

/// The arguments that a subcommand was given, each as an id and its words.
pub struct Replay(Vec<(String, Vec<OsString>)>);

impl Replay {
    /// `matches` are those of the whole `program`.
    pub fn of(mut program: Command, matches: &ArgMatches) -> Self {
        program.build();
        let chosen = matches.subcommand().and_then(|(name, given)| Some((program.find_subcommand(name)?, given)));
        let Some((command, given)) = chosen else { return Self(Vec::new()) };
        let was_given = |argument: &&Arg| {
            given.ids().any(|id| id == argument.get_id())
                && given.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let mut arguments: Vec<&Arg> = command.get_arguments().filter(was_given).collect();
        arguments.sort_by_key(|argument| !argument.is_positional());
        Self(arguments.into_iter().map(|argument| (argument.get_id().to_string(), words_of(argument, given))).collect())
    }

    /// The words of the arguments whose ids are to be kept. An id is the name of the argument's field.
    pub fn words(&self, keeps: impl Fn(&str) -> bool) -> Vec<OsString> {
        self.0.iter().filter(|(id, _)| keeps(id)).flat_map(|(_, words)| words.clone()).collect()
    }
}

/// A value that starts with a dash must not be taken for a flag.
fn words_of(argument: &Arg, given: &ArgMatches) -> Vec<OsString> {
    let flag = argument.get_long().map(|long| OsString::from(format!("--{long}")));
    let values = given.get_raw(argument.get_id().as_str()).into_iter().flatten();
    if !argument.get_action().takes_values() || values.clone().next().is_none() {
        return Vec::from_iter(flag);
    }
    let words = values.flat_map(|value| match (flag.clone(), value.as_encoded_bytes().starts_with(b"-")) {
        (None, false) => vec![value.to_owned()],
        (None, true) => vec![Path::new(".").join(value).into()],
        (Some(flag), false) if !argument.is_require_equals_set() => vec![flag, value.to_owned()],
        (Some(flag), _) => vec![[flag.as_os_str(), "=".as_ref(), value].into_iter().collect()],
    });
    words.collect()
}

/// The words, quoted for a POSIX shell. `None` if one is not Unicode, and so cannot be printed as it is.
pub fn shell_line(words: &[OsString]) -> Option<String> {
    let words: Vec<&str> = words.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
    shlex::try_join(words).ok()
}
