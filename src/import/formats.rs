//! Chooses a model's reader by its extension.

use std::path::Path;

use super::input::gzip::without_gz;
use super::{LoadOptions, Model, Sources, gltf, grid, obj, particles, ply, stl, threemf, usd};
use crate::image_io::extension;
use crate::{Error, Result};

type Reader = fn(&Path, &LoadOptions, &Sources) -> Result<Model>;

/// Every model format by its extension, but for those of [`particles::FORMATS`].
const READERS: &[(&str, Reader)] = &[
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("usd", usd::read),
    ("usda", usd::read),
    ("usdc", usd::read),
    ("usdz", usd::read),
    ("obj", obj::read),
    ("ply", ply::read),
    ("stl", stl::read),
    ("3mf", threemf::read),
    ("vdb", grid::read_cloud),
    ("vol", grid::read_cloud),
];

/// Printers build along +Z, and scanners are levelled about it.
const Z_UP_FORMATS: [&str; 3] = ["stl", "3mf", "pts"];

/// These extensions, and then those of points and atoms.
fn listed(first: impl Iterator<Item = &'static str>) -> String {
    let atoms = particles::FORMATS.iter().flat_map(|(extensions, _)| extensions.iter().copied());
    first.chain(atoms).map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
}

impl Model {
    pub fn reader_for(path: &Path) -> Option<Reader> {
        let extension = extension(path);
        let own = READERS.iter().find(|(known, _)| *known == extension).map(|&(_, reader)| reader);
        own.or(particles::is_format(path).then_some(particles::read))
    }

    pub fn extensions() -> String {
        listed(READERS.iter().map(|&(extension, _)| extension))
    }

    pub fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Self> {
        let unknown = || Error::input(path, format!("the name of a model must end in {}", Self::extensions()));
        let reader = Self::reader_for(path).ok_or_else(unknown)?;
        let choices = [
            ("camera", options.own_camera()),
            ("variant", options.variant.as_deref()),
            ("animation", options.animation.as_deref()),
        ];
        let is_usd = extension(path).starts_with("usd");
        let is_lacking = |what| !is_usd || what == "animation";
        if let Some((what, Some(name))) = choices.into_iter().find(|&(what, name)| name.is_some() && is_lacking(what))
            && !matches!(extension(path).as_str(), "gltf" | "glb")
        {
            let formats = if what == "animation" { "glTF" } else { "glTF and USD" };
            return Err(Error::input(path, format!("it has no {what} {name:?}: only {formats} files have {what}s")));
        }
        let mut model = reader(path, options, sources)?;
        model.is_z_up |= Z_UP_FORMATS.contains(&extension(&without_gz(path)).as_str());
        model.name_materials_apart();
        match options.for_particles_only() {
            Some((option, _)) if !model.has_particles() && !particles::is_format(path) => {
                Err(Error::input(path, format!("{option} is for points and atoms, and this is a mesh")))
            }
            _ => Ok(model.with_warnings_about(path)),
        }
    }

    /// Reads points or atoms, or the vertices of a PLY mesh as points.
    pub fn read_particles(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Self> {
        match extension(path).as_str() {
            "ply" => Ok(ply::read_points(path, options, sources)?.with_warnings_about(path)),
            _ if particles::is_format(path) => Self::read(path, options, sources),
            "obj" | "gltf" | "glb" => {
                let model = Some(Self::read(path, options, sources)?).filter(Self::has_particles);
                model.ok_or_else(|| Error::input(path, "it has no points; place it with `shape = \"mesh\"`"))
            }
            _ => {
                let known = listed(["ply", "obj", "gltf", "glb"].into_iter());
                Err(Error::input(path, format!("the name of a file of particles must end in {known}")))
            }
        }
    }

    fn with_warnings_about(mut self, path: &Path) -> Self {
        for warning in &mut self.contents.warnings {
            *warning = format!("{}: {warning}", path.display());
        }
        self
    }
}
