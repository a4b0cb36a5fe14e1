//! 3MF: a ZIP archive of XML parts, with its materials and production extensions. Lengths become millimetres.

mod assembly;
mod document;
mod materials;
mod omissions;
mod package;
mod pieces;
mod properties;
mod slicers;
mod xml;

use std::path::Path;

use super::{LoadOptions, Model, Sources};
use crate::{Error, Result};

pub(super) fn read(path: &Path, _: &LoadOptions, sources: &Sources) -> Result<Model> {
    let bytes = sources.read(path)?;
    let contents = package::Package::open(&bytes).and_then(|package| assembly::assemble(&package, &sources.expansion));
    let contents = contents.map_err(|message| Error::input(path, message))?;
    Ok(Model { contents, is_flat: true, ..Model::default() })
}
