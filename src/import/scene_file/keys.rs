//! Single tables of the scene file, for programs that set parameters by name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};
use toml::de::DeTable;

use super::parameters::{in_files, keys, read_into};
use super::problem::{Parsed, Problem};
use super::schema::as_in_a_file;
use super::table::Table;
use super::textures::Textures;
use super::{materials, media, parts};
use crate::import::Sources;
use crate::scene::LightKind;
use crate::scene::parameters::Parameters;
use crate::{Environment, Error, Image, Light, Material, Medium, Result, Settings};

/// The body of one of the scene file's tables, in TOML. Paths in it are relative to the working folder.
///
/// ```
/// use raylume::{Keys, Material};
///
/// let rough = Keys::new("roughness = 0.4").material(&Material::glass(1.5, 0.0))?;
/// assert_eq!(rough, Material::glass(1.5, 0.4));
/// let error = Keys::new("type = 'point'\npositon = [0, 1, 0]").light().unwrap_err();
/// assert_eq!(error.to_string(), "unknown key `positon`; did you mean `position`?");
/// # Ok::<(), raylume::Error>(())
/// ```
#[derive(Default)]
pub struct Keys {
    text: String,
    images: Vec<(String, Arc<Image>)>,
    sources: Sources,
}

impl Keys {
    /// Nothing is read until the table is asked for as one kind of thing.
    pub fn new(toml: impl Into<String>) -> Self {
        Self { text: toml.into(), ..Self::default() }
    }

    /// Has `name` stand for `image` where a texture's file is expected.
    #[must_use]
    pub fn image(mut self, name: impl Into<String>, image: impl Into<Arc<Image>>) -> Self {
        self.images.push((name.into(), image.into()));
        self
    }

    /// `old` with these keys of `[render]` changed. A width or a height alone keeps the aspect ratio.
    pub fn settings(&self, old: &Settings) -> Result<Settings> {
        self.read(|table| {
            let mut settings = old.clone();
            table.allow_only(&[&keys(&in_files(old))])?;
            settings.resize(table.optional("width")?, table.optional("height")?);
            read_into(&mut settings, table)?;
            table.locate(settings.check()).map(|()| settings)
        })
    }

    /// `old` with these keys changed, or if there is a `type`, a new material of its name.
    pub fn material(&self, old: &Material) -> Result<Material> {
        let mut textures = Textures::new(Path::new(""), &self.sources);
        self.images.iter().for_each(|(name, image)| textures.provide(name, image.clone()));
        let material = self.read(|table| materials::changed(old, table, &mut textures))?;
        match textures.missing.first() {
            Some(file) => Err(Error::input(file, "the texture is missing")),
            None => Ok(material.name(&old.name)),
        }
    }

    /// One of `[[lights]]`.
    pub fn light(&self) -> Result<Light> {
        self.read(parts::light)
    }

    /// `[environment]`, but for `fog`.
    pub fn environment(&self) -> Result<Environment> {
        self.read(|table| match table.value("fog") {
            Some(_) => Err(Problem::anywhere("`fog` is for scene files").help("fill a plane with the medium")),
            None => parts::environment(table, Path::new(""), &self.sources),
        })
    }

    /// One of `[media]`.
    pub fn medium(&self) -> Result<Medium> {
        self.read(|table| media::Media::default().read(table, Path::new(""), &self.sources))
    }

    /// The absolute paths of the files that have been read for it.
    pub fn files(&self) -> Vec<PathBuf> {
        self.sources.absolute_paths()
    }

    fn read<T>(&self, read: impl FnOnce(&Table) -> Parsed<T>) -> Result<T> {
        let document = DeTable::parse(&self.text).map_err(|error| Error::Invalid(error.message().to_owned()))?;
        read(&Table::root(&document)).map_err(Problem::without_place)
    }
}

fn values(owner: &dyn Parameters) -> Map<String, Json> {
    in_files(owner).into_iter().filter_map(|row| Some((row.key.to_owned(), as_in_a_file(row.value)?))).collect()
}

impl Settings {
    /// Its keys in a scene file and their values, as a JSON object.
    pub fn to_json(&self) -> String {
        Json::from(values(self)).to_string()
    }
}

impl Material {
    /// Its `name`, and its keys in a scene file but for textures, as a JSON object.
    pub fn to_json(&self) -> String {
        let mut all = values(self.kind.table());
        all.extend(values(self).into_iter().filter(|(key, _)| key != "priority" || self.volume_index().is_some()));
        all.extend(
            [("name", &*self.name), ("type", self.kind.name_and_description().0)].map(|(k, v)| (k.into(), v.into())),
        );
        Json::from(all).to_string()
    }
}

impl Light {
    /// Its keys in a scene file and their values, as a JSON object.
    pub fn to_json(&self) -> String {
        let color = self.color.to_array();
        let mut all = match self.kind {
            LightKind::Point { position } => {
                json!({ "type": "point", "position": position.to_array(), "intensity": color })
            }
            LightKind::Spot { position, direction, angle } => json!({
                "type": "spot",
                "position": position.to_array(),
                "direction": direction.to_array(),
                "angle": angle,
                "blend": self.blend,
                "intensity": color,
            }),
            LightKind::Sun { direction, angle } => {
                json!({ "type": "sun", "direction": direction.to_array(), "angle": angle, "irradiance": color })
            }
        };
        self.range.into_iter().for_each(|range| all["range"] = range.into());
        all.to_string()
    }
}
