//! Reading a file, with the options of the command line.

use std::path::PathBuf;

use pyo3::prelude::*;
use raylume::{AtomStyle, Color, ColorMap, CutAway, Error, Lighting, LoadOptions};

use crate::errors::choose;
use crate::scene::Scene;
use crate::worker::interruptible;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    camera: Option<String>,
    azimuth: Option<f64>,
    elevation: Option<f64>,
    lighting: String,
    environment: Option<PathBuf>,
    floor: bool,
    transparent: bool,
    background: Option<String>,
    color: Option<String>,
    hide: Vec<String>,
    variant: Option<String>,
    animation: Option<String>,
    up: Option<String>,
    search_path: Vec<PathBuf>,
    radius: Option<f32>,
    style: String,
    color_by: Option<String>,
    colormap: String,
    color_range: Option<[f64; 2]>,
    color_bar: bool,
    select: Option<String>,
    assembly: Option<u32>,
    cell: Option<bool>,
    cut_away: Option<String>,
}

fn color(key: &str, text: Option<String>) -> raylume::Result<Option<Color>> {
    text.map(|text| text.parse().map_err(|error| Error::Invalid(format!("`{key}`: {error}")))).transpose()
}

impl Options {
    fn checked(self) -> raylume::Result<LoadOptions> {
        let mut options = LoadOptions::default();
        (options.camera, options.azimuth, options.elevation) = (self.camera, self.azimuth, self.elevation);
        options.lighting = choose("lighting", &self.lighting, Lighting::NAMES)?;
        (options.environment, options.floor, options.transparent) = (self.environment, self.floor, self.transparent);
        (options.background, options.color) = (color("background", self.background)?, color("color", self.color)?);
        (options.hide, options.variant, options.animation) = (self.hide, self.variant, self.animation);
        let is_z_up = self.up.map(|axis| choose("up", &axis, &[("y", false), ("z", true)])).transpose()?;
        (options.z_up, options.y_up) = (is_z_up == Some(true), is_z_up == Some(false));
        options.search_paths = self.search_path;

        let particles = &mut options.particles;
        particles.style = choose("style", &self.style, AtomStyle::NAMES)?;
        particles.colormap = choose("colormap", &self.colormap, ColorMap::NAMES)?;
        particles.cut_away = self.cut_away.map(|part| choose("cut_away", &part, CutAway::NAMES)).transpose()?;
        (particles.color_by, particles.range, particles.color_bar) = (self.color_by, self.color_range, self.color_bar);
        (particles.radius, particles.select) = (self.radius, self.select);
        (particles.assembly, particles.cell) = (self.assembly, self.cell);
        Ok(options)
    }
}

#[pyfunction]
pub fn load(py: Python, path: PathBuf, options: Options) -> PyResult<Scene> {
    interruptible(py, None, move |_| raylume::load_with(path, &options.checked()?).map(Scene::of))
}
