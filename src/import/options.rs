//! Choices that are made while a file is read.

use std::path::PathBuf;

use super::ParticleOptions;
use crate::scene::Daylight;
use crate::staging::studio;
use crate::{Color, Environment};

const AUTOMATIC_CAMERA: &str = "auto";

/// What lights a model that is given alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lighting {
    /// Its own lights if they light it, and it has no floor and is no cut-out. Otherwise the studio.
    #[default]
    Auto,
    /// The studio, and none of its own lights. What glows still does.
    Studio,
    /// Only its own lights and what glows, with automatic exposure.
    Model,
}

impl Lighting {
    /// Each choice with its name on the command line.
    pub const NAMES: &[(&str, Self)] = &[("auto", Self::Auto), ("studio", Self::Studio), ("model", Self::Model)];
}

/// How [`load_with`](crate::load_with) reads a file. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Which of a glTF or USD model's cameras to look through: its name, or its number from 0.
    /// `"auto"` frames any model or scene, whatever cameras it has.
    pub camera: Option<String>,
    /// Where the automatic camera stands, in degrees: 0 is +Z, and 90 is +X. It takes the place of any other.
    pub azimuth: Option<f64>,
    /// How far it stands above the horizon, from −90 to 90 degrees.
    pub elevation: Option<f64>,
    /// What lights a model.
    pub lighting: Lighting,
    /// Sets [`Settings::transparent`](crate::Settings::transparent) in time for the choice of light.
    pub transparent: bool,
    /// The same for [`Settings::background`](crate::Settings::background). It overrides a file's `transparent`.
    pub background: Option<Color>,
    /// The colour of the parts of a model that have no material.
    pub color: Option<Color>,
    /// Leaves out the parts with such names. `*` stands for any text. One that fits no part is an error.
    pub hide: Vec<String>,
    /// Which of a glTF or USD model's variants to use.
    pub variant: Option<String>,
    /// Which of a glTF model's animations to play: its name, or its number from 0.
    /// Without it, each plays that moves nothing which an earlier one moves.
    pub animation: Option<String>,
    /// Stands a model upright whose top is at +Z.
    pub z_up: bool,
    /// Leaves a model as it lies, where its format would have its top at +Z.
    pub y_up: bool,
    /// Adds a floor under the scene, which catches its shadows.
    pub floor: bool,
    /// An HDR or EXR map that takes the place of the scene's environment, or of a bare model's studio.
    /// The words `studio` and `daylight` stand for those.
    pub environment: Option<PathBuf>,
    /// Further folders from which a model may read its files, and in which those not beside it are looked for.
    /// Without any, it reads only from its own folder and from texture folders beside that, such as `../textures`.
    pub search_paths: Vec<PathBuf>,
    /// How a file of points or atoms is drawn.
    pub particles: ParticleOptions,
}

impl LoadOptions {
    /// The model's camera that was asked for.
    pub(crate) fn own_camera(&self) -> Option<&str> {
        self.camera.as_deref().filter(|&name| name != AUTOMATIC_CAMERA)
    }

    pub(crate) fn wants_automatic_camera(&self) -> bool {
        self.camera.as_deref() == Some(AUTOMATIC_CAMERA) || self.azimuth.or(self.elevation).is_some()
    }

    pub(crate) fn is_cut_out(&self) -> bool {
        self.transparent || self.background.is_some()
    }

    /// The environment, if it is given by a word and not by a file.
    pub(crate) fn named_environment(&self) -> Option<fn() -> Environment> {
        match self.environment.as_ref()?.to_str()? {
            "studio" => Some(studio),
            "daylight" => Some(|| {
                let Daylight { elevation, azimuth, turbidity, .. } = Daylight::default();
                Environment::daylight(elevation, azimuth, turbidity)
            }),
            _ => None,
        }
    }

    /// The first choice made that a scene file makes for itself, and what it has for that.
    pub(super) fn for_models_only(&self) -> Option<(&'static str, &'static str)> {
        let choices = [
            (self.own_camera().is_some(), ("--camera", "`[camera]`")),
            (self.lighting != Lighting::Auto, ("--lighting", "`[environment]`, and `lights` on a mesh")),
            (self.color.is_some(), ("--color", "`material` on an object")),
            (self.variant.is_some(), ("--variant", "`variant` on a mesh")),
            (self.animation.is_some(), ("--animation", "`animation` on a mesh")),
            (self.z_up, ("--up z", "`up = \"z\"` on a mesh")),
        ];
        choices.into_iter().find_map(|(is_made, names)| is_made.then_some(names)).or(self.for_particles_only())
    }

    /// The same for the choices that only points and atoms have.
    pub(super) fn for_particles_only(&self) -> Option<(&'static str, &'static str)> {
        let ParticleOptions { radius, style, color_by, color_bar, select, assembly, cell, cut_away, .. } =
            &self.particles;
        let choices = [
            (radius.is_some(), ("--radius", "`radius` on particles")),
            (*style != Default::default(), ("--style", "`style` on particles")),
            (color_by.is_some(), ("--color-by", "`color_by` on particles")),
            (*color_bar, ("--color-bar", "`color_bar` on particles")),
            (select.is_some(), ("--select", "`select` on particles")),
            (assembly.is_some(), ("--assembly", "`assembly` on particles")),
            (cell.is_some(), ("--cell", "`cell` on particles")),
            (cut_away.is_some(), ("--cut-away", "`cut_away` on particles")),
        ];
        choices.into_iter().find_map(|(is_made, names)| is_made.then_some(names))
    }
}
