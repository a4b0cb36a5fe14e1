//! Opens the files of one load, and keeps a list of them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::image_io::{Expansion, check_memory, open_input};
use crate::{Environment, Error, Image, Result};

/// The most that is held in memory at once. It also keeps the numbers of vertices within 32 bits.
const LARGEST_GIB: u64 = 8;

/// The files that a load read, tried to read or found named. A change to one may change the outcome, a failure too.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    paths: Mutex<BTreeSet<PathBuf>>,
    pub(in crate::import) expansion: Expansion,
}

impl Sources {
    pub fn paths(&self) -> BTreeSet<PathBuf> {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn absolute_paths(&self) -> Vec<PathBuf> {
        self.paths().iter().filter_map(|path| std::path::absolute(path).ok()).collect()
    }

    pub(in crate::import) fn note(&self, path: &Path) {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
    }

    /// The file and its size.
    pub(in crate::import) fn open(&self, path: &Path) -> Result<(File, u64)> {
        self.note(path);
        open_input(path)
    }

    /// The whole file.
    pub(in crate::import) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.read_up_to(path, LARGEST_GIB)
    }

    pub(in crate::import) fn read_up_to(&self, path: &Path, largest_gib: u64) -> Result<Vec<u8>> {
        let (file, size) = self.open(path)?;
        if size > largest_gib << 30 {
            return Err(Error::input(path, format!("it has {size} bytes, and the limit is {largest_gib} GiB")));
        }
        check_memory(size).map_err(|message| Error::input(path, message))?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes).map_err(|error| Error::input(path, error))?;
        Ok(bytes)
    }

    pub(in crate::import) fn image(&self, path: &Path) -> io::Result<Image> {
        self.note(path);
        Image::load_within(path, &self.expansion)
    }

    pub fn environment(&self, path: &Path) -> Result<Environment> {
        self.note(path);
        Environment::load(path)
    }
}
