//! Opens inputs and replaces outputs, the same way for every format.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// Where an encoder puts its bytes.
pub(crate) trait Output: Write + Seek {}

impl<T: Write + Seek> Output for T {}

/// The extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Opens a regular file and gives its size. A pipe or a device could block or never end, so it is refused.
pub(crate) fn open_input(path: &Path) -> Result<(File, u64)> {
    open_regular(path).map_err(|error| Error::input(path, error))
}

pub(super) fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let metadata = fs::metadata(path)?;
    require_regular(&metadata)?;
    Ok((File::open(path)?, metadata.len()))
}

/// Puts what `write` produces at `path` in one step. If anything fails, whatever stood there is untouched.
pub(crate) fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Output) -> io::Result<()>) -> Result<()> {
    let replace = || {
        let mut output = BufWriter::with_capacity(1 << 18, begin_replacing(path)?);
        write(&mut output)?;
        output.into_inner()?.commit()
    };
    replace().map_err(|error| Error::output(path, error))
}

/// Fails, as bad input, if [`write_atomically`] could not begin at `path`. Leaves nothing behind.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    begin_replacing(path).and_then(AtomicWriteFile::discard).map_err(|error| unusable_output(path, error))
}

pub(crate) fn unusable_output(path: &Path, cause: impl ToString) -> Error {
    Error::Invalid(Error::output(path, cause).to_string())
}

/// Where a file written to `path` would lie, with links and `..` resolved, whether or not it exists yet.
pub(crate) fn destination(path: &Path) -> PathBuf {
    let in_real_folder = || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

fn begin_replacing(path: &Path) -> io::Result<AtomicWriteFile> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it names a folder, not a file"));
    }
    match fs::metadata(path) {
        Ok(metadata) => {
            require_regular(&metadata)?;
            // Replace the file that a symbolic link points to, and keep the link.
            AtomicWriteFile::open(fs::canonicalize(path)?)
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) => match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            Some(folder) if !folder.exists() => {
                Err(io::Error::other(format!("the folder {} does not exist", folder.display())))
            }
            _ => AtomicWriteFile::open(path),
        },
    }
}

fn require_regular(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else if metadata.is_dir() {
        Err(io::Error::other("it is a folder, not a file"))
    } else {
        Err(io::Error::other("it is a device or a pipe, not a regular file"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture.png");
        fs::write(&path, "old").unwrap();
        let error = write_atomically(&path, |output| {
            output.write_all(&vec![0; 1 << 20])?;
            Err(io::Error::other("the disk is full"))
        });
        assert!(matches!(error, Err(Error::Output { message, .. }) if message == "the disk is full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
