//! Chooses a model's reader by its extension.

use std::path::Path;

use super::{LoadOptions, Model, Sources, gltf, grid, obj, particles, ply, stl};
use crate::image_io::extension;
use crate::{Error, Result};

type Reader = fn(&Path, &LoadOptions, &Sources) -> Result<Model>;

/// Every model format, by its extension.
const READERS: &[(&str, Reader)] = &[
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("obj", obj::read),
    ("ply", ply::read),
    ("stl", stl::read),
    ("xyz", particles::read_xyz),
    ("extxyz", particles::read_xyz),
    ("csv", particles::read_csv),
    ("pts", particles::read_pts),
    ("pdb", particles::read_pdb),
    ("vdb", grid::read_cloud),
    ("vol", grid::read_cloud),
];

/// Printers build along +Z, and scanners are levelled about it.
const Z_UP_FORMATS: [&str; 2] = ["stl", "pts"];

impl Model {
    pub fn reader_for(path: &Path) -> Option<Reader> {
        let extension = extension(path);
        READERS.iter().find(|(known, _)| *known == extension).map(|&(_, reader)| reader)
    }

    pub fn extensions() -> String {
        READERS.iter().map(|(extension, _)| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }

    pub fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Self> {
        let unknown = || Error::input(path, format!("the name of a model must end in {}", Self::extensions()));
        let reader = Self::reader_for(path).ok_or_else(unknown)?;
        let choices = [
            ("camera", options.own_camera()),
            ("variant", options.variant.as_deref()),
            ("animation", options.animation.as_deref()),
        ];
        if let Some((what, Some(name))) = choices.into_iter().find(|(_, name)| name.is_some())
            && !matches!(extension(path).as_str(), "gltf" | "glb")
        {
            return Err(Error::input(path, format!("it has no {what} {name:?}: only glTF files have {what}s")));
        }
        let mut model = reader(path, options, sources)?;
        model.is_z_up = Z_UP_FORMATS.contains(&extension(path).as_str());
        model.name_materials_apart();
        match options.for_particles_only() {
            Some((option, _)) if !model.has_particles() => {
                Err(Error::input(path, format!("{option} is for points and atoms, and this is a mesh")))
            }
            _ => Ok(model.with_warnings_about(path)),
        }
    }

    /// Reads points or atoms, or the vertices of a PLY mesh as points.
    pub fn read_particles(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Self> {
        match extension(path).as_str() {
            "ply" => Ok(ply::read_points(path, options, sources)?.with_warnings_about(path)),
            "xyz" | "extxyz" | "csv" | "pts" | "pdb" => Self::read(path, options, sources),
            "obj" | "gltf" | "glb" => {
                let model = Some(Self::read(path, options, sources)?).filter(Self::has_particles);
                model.ok_or_else(|| Error::input(path, "it has no points; place it with `shape = \"mesh\"`"))
            }
            _ => Err(Error::input(
                path,
                "the name of a file of particles must end in .ply, .xyz, .extxyz, .csv, .pts, .pdb, .obj, .gltf or .glb",
            )),
        }
    }

    fn with_warnings_about(mut self, path: &Path) -> Self {
        for warning in &mut self.contents.warnings {
            *warning = format!("{}: {warning}", path.display());
        }
        self
    }
}
