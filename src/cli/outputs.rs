//! The names of a command's pictures, and the checks that keep them from replacing anything else.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use raylume::{Error, Film, Inputs, Movie, Scene};

use super::console;
use super::frames::{Sequence, USUAL_DIGITS, numbered};

/// Names are checked ahead for this many frames. Those of later ones are checked when their turn comes.
const FRAMES_CHECKED_AHEAD: usize = 100_000;
const PASSES_EXTENSION: &str = "passes.exr";

#[derive(clap::Args)]
pub struct OutputOptions {
    /// A .png, .jpg, .exr or .hdr file to write; may be repeated. #### in its name stands for a frame's number.
    /// A .gif, .mp4 or .webm takes all frames
    /// [default: INPUT's stem with .png, here]
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Takes the place of INPUT's stem. A job hands its tasks the default name this way, in which # stays text.
    #[arg(long, hide = true, conflicts_with = "output")]
    stem: Option<OsString>,
}

/// What the files of each picture are called.
pub enum Names {
    /// Each `#` stands for a digit of the frame's number.
    Given(Vec<PathBuf>),
    /// The frame's number goes between the stem and each ending.
    Default { stem: OsString, endings: Vec<String> },
}

impl OutputOptions {
    /// The names as they stand, before it is known which files the scene reads.
    pub fn names(&self, input: &Path, ending: &str) -> Names {
        let stem = self.stem.clone().unwrap_or_else(|| stem_of(input));
        match self.output.is_empty() {
            true => Names::Default { stem, endings: vec![ending.into()] },
            false => Names::Given(self.output.clone()),
        }
    }
}

impl Names {
    /// Removes the names of movies, and returns them.
    pub fn take_movies(&mut self) -> Vec<PathBuf> {
        match self {
            Self::Given(names) => names.extract_if(.., |name| Movie::is_named(name)).collect(),
            Self::Default { .. } => Vec::new(),
        }
    }

    /// Adds an EXR beside the first picture if `scene` asks for passes and none of the files could hold them.
    pub fn with_passes_of(mut self, scene: &Scene) -> Self {
        if !scene.settings().passes || self.at(None).iter().any(|name| is_exr(name)) {
            return self;
        }
        match &mut self {
            Self::Given(names) => names.extend(names.first().map(|name| name.with_extension(PASSES_EXTENSION))),
            Self::Default { endings, .. } => endings.push(format!(".{PASSES_EXTENSION}")),
        }
        match self.at(None).is_empty() {
            true => console::warn("a movie cannot hold the passes; add -o NAME-####.exr for them"),
            false => console::note(format_args!("only an EXR holds passes, so they go to a .{PASSES_EXTENSION} file")),
        }
        self
    }

    /// The files of a frame, or of the still.
    pub fn at(&self, frame: Option<u32>) -> Vec<PathBuf> {
        let number = |name: &Path| frame.map_or_else(|| name.to_owned(), |frame| numbered(name, frame));
        match self {
            Self::Given(names) => names.iter().map(|name| number(name)).collect(),
            Self::Default { stem, endings } => {
                let digits = frame.map(|_| number(format!("-{USUAL_DIGITS}").as_ref())).unwrap_or_default();
                let name = |ending: &String| OsString::from_iter([stem, digits.as_os_str(), ending.as_ref()]).into();
                endings.iter().map(name).collect()
            }
        }
    }

    /// The names of a sequence, with `#` where the number goes.
    pub fn patterns(&self) -> Vec<PathBuf> {
        match self {
            Self::Given(names) => names.clone(),
            Self::Default { stem, endings } => {
                let endings = endings.iter().map(|ending| format!("-{USUAL_DIGITS}{ending}")).collect();
                Self::Default { stem: stem.clone(), endings }.at(None)
            }
        }
    }

    /// Refuses a given name that is an input's in any frame. A default name gives way to another, with a note.
    pub fn sparing(self, inputs: &Inputs, sequence: Option<&Sequence>) -> Result<Self> {
        let frames: Vec<Option<u32>> = match sequence {
            Some(sequence) => sequence.frames.clone().take(FRAMES_CHECKED_AHEAD).map(Some).collect(),
            None => vec![None],
        };
        let files = |names: &Self| frames.iter().flat_map(|&frame| names.at(frame)).collect::<Vec<_>>();
        let Self::Default { stem, endings } = &self else {
            sequence.map_or(Ok(()), |sequence| sequence.check_names(&self.patterns()))?;
            return check_spared(inputs, &files(&self)).map(|()| self);
        };
        let clash = |names: &Self| files(names).into_iter().find(|file| inputs.contains(file));
        let Some(taken) = clash(&self) else { return Ok(self) };
        let mut stem = stem.clone();
        loop {
            stem.push("-render");
            let names = Self::Default { stem: stem.clone(), endings: endings.clone() };
            if clash(&names).is_none() {
                let instead = if sequence.is_some() { names.patterns() } else { names.at(None) };
                let (taken, instead) = (taken.display(), instead[0].display());
                console::note(format_args!("{taken} is one of the inputs, so the picture goes to {instead}"));
                return Ok(names);
            }
        }
    }
}

pub fn is_exr(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exr"))
}

pub fn stem_of(input: &Path) -> OsString {
    let is_gzipped = input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let input = if is_gzipped { &input.with_extension("") } else { input };
    input.file_stem().unwrap_or("picture".as_ref()).to_owned()
}

/// `NAME.WORD.EXTENSION` beside `output`, or with a number after the word if `is_taken` says so of that.
pub fn beside(output: &Path, word: &str, extension: &str, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let (mut path, mut number) = (output.with_extension(format!("{word}.{extension}")), 1);
    while is_taken(&path) {
        number += 1;
        path = output.with_extension(format!("{word}-{number}.{extension}"));
    }
    path
}

/// Refuses, before any work is done, a path that no picture can be written to.
pub fn check_writable(paths: &[PathBuf]) -> Result<()> {
    Ok(paths.iter().try_for_each(Film::check_output)?)
}

/// Refuses a path that is one of the inputs.
pub fn check_spared(inputs: &Inputs, paths: &[PathBuf]) -> Result<()> {
    Ok(paths.iter().try_for_each(|path| inputs.check(path))?)
}

/// Makes the folders that frames are to go in.
pub fn make_folders<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    for folder in files.into_iter().filter_map(|file| file.parent()) {
        let refusal = |error| Error::Invalid(format!("cannot make the folder {}: {error}", folder.display()));
        std::fs::create_dir_all(folder).map_err(refusal)?;
    }
    Ok(())
}

/// Writes every file that can be written, so that one full disk does not cost the others.
pub fn save_all(film: &Film, paths: &[PathBuf]) -> Result<()> {
    let mut errors: Vec<_> = paths.iter().filter_map(|path| film.save(path).err()).collect();
    let last = errors.pop();
    errors.iter().for_each(|error| console::tell(format_args!("error: {error}")));
    last.map_or(Ok(()), |error| Err(error.into()))
}
