//! glTF 2.0, as `.gltf` or `.glb`.

use std::path::Path;

use super::{LoadOptions, Model, Sources};
use crate::{Error, Result};

pub(super) fn read(path: &Path, _: &LoadOptions, _: &Sources) -> Result<Model> {
    Err(Error::input(path, "glTF cannot be read yet"))
}
