//! From a file to a scene that makes a picture: read, framed and lit.

mod lighting;

use std::path::Path;

use crate::import::{Reading, Sources, read};
use crate::{LoadOptions, Result, Scene};

/// Reads a scene (`.toml`, Mitsuba's `.xml`, `.pbrt`) or a model (glTF, USD, OBJ, PLY, STL, 3MF, points, atoms or a
/// grid), by the extension in any letter case.
///
/// A bare model gets a camera that frames it, and a studio's light, unless it brings its own and they serve.
/// A model reads only the files near it; see [`LoadOptions::search_paths`].
/// Every failure is an [`Error::Input`](crate::Error::Input).
pub fn load(path: impl AsRef<Path>) -> Result<Scene> {
    load_with(path, &LoadOptions::default())
}

/// Like [`load`], with a choice of view, light, floor, variant, animation, parts to hide and the look of particles.
pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Scene> {
    load_from(path.as_ref(), options, &Sources::default())
}

/// Like [`load_with`], and notes in `sources` what it read.
pub(crate) fn load_from(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Scene> {
    let reading = read(path, options, sources)?;
    let environment = match options.named_environment() {
        Some(make) => Some(make()),
        None => options.environment.as_ref().map(|map| sources.environment(map)).transpose()?,
    };
    let staged = |mut scene: Scene| {
        environment.clone().map_or(Ok(()), |environment| scene.set_environment(environment))?;
        let settings = &mut scene.settings;
        settings.transparent = options.transparent || (settings.transparent && options.background.is_none());
        settings.background = options.background.or(settings.background);
        if options.wants_automatic_camera() {
            scene.frame_from(options.azimuth, options.elevation).map_err(|error| crate::Error::input(path, error))?;
        }
        Ok(scene)
    };
    let mut scene = match reading {
        Reading::Scene(scene) => staged(*scene)?,
        Reading::Model(model) => {
            lighting::choose(options, model.has_lights(), |has_own_light| staged(model.scene(has_own_light)?))?
        }
    };
    scene.files = sources.absolute_paths().into();
    Ok(scene)
}
