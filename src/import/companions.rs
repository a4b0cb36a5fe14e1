//! Finds the files that a model names, though the names were written on another computer.

use std::path::{Path, PathBuf};

use super::Sources;
use crate::image_io::extension;
use crate::{Image, Result};

const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "webp", "bmp", "tga", "hdr", "exr"];
/// Of the folders in a name, only the last so many are searched for.
const MOST_FOLDERS: usize = 64;

/// Tries `name` as it stands, then in any letter case, then without its leading folders one by one.
/// Either slash separates folders.
pub(super) fn find(model: &Path, name: &[u8], sources: &Sources) -> Option<PathBuf> {
    let folder = model.parent().unwrap_or(Path::new(""));
    let name = name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name);
    let is_slash = |byte: &u8| matches!(byte, b'/' | b'\\');
    let steps: Vec<_> = name.split(is_slash).filter(|step| !matches!(*step, b"" | b".")).map(to_path).collect();
    // Two slashes begin the name of another machine, which is never asked.
    let is_remote = name.get(..2).is_some_and(|start| start.iter().all(is_slash));
    let as_written = (!is_remote).then(|| folder.join(to_path(name)));
    as_written.iter().for_each(|path| sources.note(path));
    as_written.filter(|path| path.is_file()).or_else(|| {
        let follow = |first: usize| steps[first..].iter().try_fold(folder.to_owned(), |path, step| enter(&path, step));
        (steps.len().saturating_sub(MOST_FOLDERS)..steps.len()).filter_map(follow).find(|path| path.is_file())
    })
}

/// The image, or why the model has to do without it. One that is there but damaged is an error.
pub(super) fn image(model: &Path, name: &[u8], sources: &Sources) -> Result<Result<Image, String>> {
    let Some(path) = find(model, name, sources) else {
        return Ok(Err(format!("the texture {} is missing", String::from_utf8_lossy(name))));
    };
    match sources.image(&path) {
        Err(error) if !IMAGE_EXTENSIONS.contains(&extension(&path).as_str()) => {
            Ok(Err(format!("a texture is left out: {error}")))
        }
        outcome => outcome.map(Ok),
    }
}

fn enter(folder: &Path, step: &Path) -> Option<PathBuf> {
    let exact = folder.join(step);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = step.to_str()?.to_lowercase();
    let names = Path::new(".").join(folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min().map(|name| folder.join(name))
}

#[cfg(unix)]
fn to_path(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(not(unix))]
fn to_path(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).into_owned().into()
}
