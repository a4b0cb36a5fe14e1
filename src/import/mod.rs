//! Reads scene files and model files.

mod bare_model;
mod cartoon;
mod foreign;
mod formats;
mod gltf;
mod grid;
mod hiding;
pub(crate) mod input;
mod mesh;
mod mitsuba;
mod model;
mod obj;
mod options;
mod particles;
mod pbrt;
mod ply;
mod scene_file;
mod stl;
mod style;
mod threemf;
mod usd;

use std::path::Path;

use crate::image_io::extension;
use crate::{Error, Result, Scene};
use bare_model::BareModel;
pub use grid::load_grid;
pub(crate) use input::sources::Sources;
use model::Model;
pub use options::{Lighting, LoadOptions};
#[cfg(feature = "viewer")]
pub(crate) use particles::is_format as is_particle_format;
pub use particles::options::{AtomStyle, ColorMap, CutAway, ParticleOptions};
pub use scene_file::{Keys, scene_schema};

/// What a file holds.
pub(crate) enum Reading {
    Scene(Box<Scene>),
    Model(Box<BareModel>),
}

/// Reads a file by its extension, and notes in `sources` what it read.
pub(crate) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Reading> {
    if let Some(folder) = options.search_paths.iter().find(|folder| !folder.is_dir()) {
        return Err(Error::input(folder, "--search-path takes a folder, and there is none of this name"));
    }
    if options.own_camera().is_some() && options.wants_automatic_camera() {
        return Err(Error::input(path, "--azimuth and --elevation place the automatic camera, so leave out --camera"));
    }
    if let Some(read) = scene_reader(path) {
        Ok(Reading::Scene(read(path, options, sources)?.into()))
    } else if Model::reader_for(path).is_some() {
        Ok(Reading::Model(BareModel::new(Model::read(path, options, sources)?, path, options)?.into()))
    } else {
        sources.open(path)?;
        let models = Model::extensions();
        Err(Error::input(path, format!("an input is a scene (.toml, Mitsuba's .xml, .pbrt) or a model ({models})")))
    }
}

type SceneReader = fn(&Path, &LoadOptions, &Sources) -> Result<Scene>;

/// For a file that has its own camera, lights and settings.
pub(crate) fn scene_reader(path: &Path) -> Option<SceneReader> {
    match extension(path).as_str() {
        "toml" => Some(scene_file::read),
        "xml" => Some(mitsuba::read),
        "pbrt" => Some(pbrt::read),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
