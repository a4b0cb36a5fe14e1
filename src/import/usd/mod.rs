//! Universal Scene Description. The `openusd` crate parses and composes the layers, and this reads the stage.

mod assets;
mod binary;
mod cameras;
mod guard;
mod hierarchy;
mod lights;
mod materials;
mod meshes;
mod prim;
mod shapes;
mod stage;
#[cfg(test)]
mod tests;
mod text;
mod textures;
mod transforms;
mod traversal;
mod variants;

use std::path::Path;

use super::{LoadOptions, Model, Sources};
use crate::{Error, Result};
use assets::Assets;

pub(super) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Model> {
    sources.open(path)?;
    let model = guard::apart(|| {
        let assets = Assets::around(path, options);
        let model = stage::read(&assets, options, sources).map_err(|error| format!("{error:#}"));
        assets.paths().iter().for_each(|path| sources.note(path));
        model
    });
    model.flatten().map_err(|message| Error::input(path, message))
}
