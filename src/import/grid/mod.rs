//! Reads grids of densities.

mod cloud;
mod vdb;
mod vol;

use std::path::Path;

use super::input::sources::Sources;
use crate::image_io::extension;
use crate::{Error, Grid, Result};
pub(super) use cloud::read_cloud;
pub(super) use vol::{Placement, read_vol};

/// Reads an OpenVDB file (`.vdb`) or one of Mitsuba's volumes (`.vol`), by the extension in any letter case.
///
/// Of several grids in a file it takes `density`, or else the first that has one real number in each voxel. A level set
/// is 1 inside and 0 outside. Every failure is an [`Error::Input`].
pub fn load_grid(path: impl AsRef<Path>) -> Result<Grid> {
    read_grid(path.as_ref(), None, &Sources::default())
}

/// Like [`load_grid`], with a choice of grid by its `name`.
pub(super) fn read_grid(path: &Path, name: Option<&str>, sources: &Sources) -> Result<Grid> {
    let (file, size) = sources.open(path)?;
    match (extension(path).as_str(), name) {
        ("vdb", _) => vdb::read(file, size, name).map_err(|message| Error::input(path, message)),
        ("vol", None) => read_vol(path, Placement::OwnBox, sources),
        ("vol", Some(name)) => Err(Error::input(path, format!("its one grid has no name, so leave out `{name}`"))),
        _ => Err(Error::input(path, "a grid is an OpenVDB file (.vdb) or one of Mitsuba's volumes (.vol)")),
    }
}
