//! A scene file's objects, with the materials and model files that they name.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;

use super::media::Media;
use super::overrides::{change_materials, hidden_parts};
use super::parts;
use super::problem::{Parsed, Problem};
use super::table::{Table, Value};
use super::textures::Textures;
use crate::image_io::check_memory;
use crate::import::hiding::{check_patterns, is_hidden};
use crate::import::model::{Model, Use, Z_UP};
use crate::import::style::{Shading, Style};
use crate::import::{LoadOptions, Sources};
use crate::scene::Shape;
use crate::{MaterialId, Object, ParticleOptions, SceneBuilder};

const MOST_OBJECTS: u64 = 100_000_000;
/// With its box, and the room that a growing list leaves.
const BYTES_PER_OBJECT: u64 = 2 * size_of::<Object>() as u64;
const SHADINGS: &[(&str, Shading)] = &[("smooth", Shading::Smooth), ("flat", Shading::Flat)];
const UP_AXES: &[(&str, DAffine3)] = &[("y", DAffine3::IDENTITY), ("z", Z_UP)];

/// The objects as the file lists them. No model is read until they have all been checked.
#[derive(Default)]
pub(super) struct Objects<'a> {
    materials: BTreeMap<&'a str, MaterialId>,
    /// The names of those that an object has.
    used: BTreeSet<&'a str>,
    entries: Vec<Entry<'a>>,
    files: Vec<ModelFile>,
    /// Indices into `files`, by canonical path and the way of reading.
    file_indices: HashMap<(PathBuf, Reading), usize>,
}

struct Entry<'a> {
    object: Object,
    material: Option<MaterialId>,
    /// The index of a model file, and of one of its styles.
    model: Option<(usize, usize)>,
    brings_lights: bool,
    /// `hide = true`.
    is_hidden: bool,
    /// Any other `hide`, and `materials`, which wait for the model to be read.
    hide: Option<Value<'a>>,
    changes: Option<Table<'a>>,
}

/// The choices that are made while a file is read.
#[derive(Clone, PartialEq)]
enum Reading {
    Mesh { variant: Option<String>, animation: Option<String> },
    Particles(ParticleOptions),
}

/// A radius and a range have been checked, so they are not NaN.
impl Eq for Reading {}

impl Hash for Reading {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Mesh { variant, animation } => (variant, animation).hash(state),
            Self::Particles(options) => {
                (options.radius.map(f32::to_bits), &options.color_by, &options.select).hash(state)
            }
        }
    }
}

struct ModelFile {
    path: PathBuf,
    reading: Reading,
    /// Where it is first named.
    span: Range<usize>,
    styles: Vec<Style>,
}

impl<'a> Objects<'a> {
    pub fn define_material(&mut self, name: &'a str, id: MaterialId) {
        self.materials.insert(name, id);
    }

    pub fn read(&mut self, table: &Table<'a>, folder: &Path, media: &mut Media<'a>) -> Parsed<()> {
        let mut object = parts::object(table)?;
        object.inside = table.value("medium").map(|name| media.named(name)).transpose()?;
        let has_no_place = table.value("center").or(table.value("size")).is_none();
        let grid =
            object.inside.as_ref().filter(|medium| medium.fit != Some(true)).and_then(|medium| medium.grid.as_ref());
        if let (Shape::Box { .. }, Some(grid), true) = (&object.shape, grid, has_no_place) {
            object.shape = Shape::Box { center: grid.bounds().center(), size: grid.bounds().size() };
        }
        object.transform *= table.choice_or("up", UP_AXES, DAffine3::IDENTITY)?;
        let material = table.value("material").map(|name| self.material(name)).transpose()?;
        let shading = table.choice_or("shading", SHADINGS, Shading::default())?;
        let keeps_colors = table.or("colors", material.is_none() || table.value("color_by").is_some())?;
        // The file's own material is white, and of no use without its colours. What only holds a medium has none.
        let material = material.or((!keeps_colors || object.inside.is_some()).then(MaterialId::default));
        let style = Style { shading, drop_colors: !keeps_colors };
        let text = |key| Ok(table.optional::<&str>(key)?.map(str::to_owned));
        let reading = match table.required("shape")? {
            "particles" => Reading::Particles(parts::particle_options(table)?),
            _ => Reading::Mesh { variant: text("variant")?, animation: text("animation")? },
        };
        let model = table.value("file").map(|name| self.request(name, folder, reading, style)).transpose()?;
        let hide = table.value("hide").filter(|hide| model.is_some() && hide.read::<bool>().is_err());
        let (is_hidden, brings_lights) = (hide.is_none() && table.or("hide", false)?, table.or("lights", false)?);
        let changes = table.optional("materials")?;
        self.entries.push(Entry { object, material, model, brings_lights, is_hidden, hide, changes });
        Ok(())
    }

    /// Reads the model files, each once and all in parallel, and adds every object in the order of the file.
    /// Returns the names of the materials that none of them has.
    pub fn add_to(
        mut self,
        builder: &mut SceneBuilder,
        options: &LoadOptions,
        textures: &mut Textures,
        sources: &Sources,
    ) -> Parsed<Vec<&'a str>> {
        // Collecting every outcome makes the first failure in the file the one reported, not the quickest.
        let outcomes: Vec<_> = self.files.par_iter().map(|file| file.read(&options.search_paths, sources)).collect();
        let models = outcomes.into_iter().collect::<Parsed<Vec<_>>>()?;
        self.check_count(&models)?;
        let mut is_lit = vec![false; models.len()];
        for (file, _) in self.entries.iter().filter(|entry| entry.brings_lights).filter_map(|entry| entry.model) {
            is_lit[file] = true;
        }
        let own_materials: Vec<_> =
            models.iter().zip(is_lit).map(|(styled, is_lit)| styled[0].register(builder, is_lit)).collect();
        self.check_hidden(&options.hide, &models)?;
        for entry in std::mem::take(&mut self.entries) {
            let is_left_out = entry.is_hidden || is_hidden(&options.hide, &entry.object.name);
            match entry.model {
                Some((file, style)) => {
                    let model = &models[file][style];
                    let own_materials = self.materials_of(&entry, model, &own_materials[file], builder, textures)?;
                    let shown = shown_parts(&entry, model, &options.hide)?;
                    if !is_left_out {
                        let Entry { object: parent, brings_lights, .. } = entry;
                        shown.place(builder, Use { parent, own_materials, brings_lights });
                    }
                }
                None if is_left_out => {}
                None => _ = builder.add(entry.object.material(entry.material.unwrap_or_default())),
            }
            builder.origins.entry_ends.push(builder.objects.len());
        }
        Ok(self.materials.into_keys().filter(|name| !self.used.contains(name)).collect())
    }

    /// What each of a model's materials is called in the scene, for one use of it.
    fn materials_of(
        &mut self,
        entry: &Entry<'a>,
        model: &Model,
        own: &Arc<[MaterialId]>,
        builder: &mut SceneBuilder,
        textures: &mut Textures,
    ) -> Parsed<Arc<[MaterialId]>> {
        let mut ids = entry.material.map_or_else(|| own.clone(), |material| vec![material; own.len()].into());
        if let Some(changes) = &entry.changes {
            change_materials(changes, model, Arc::make_mut(&mut ids), builder, textures, |name| self.material(name))?;
        }
        Ok(ids)
    }

    /// Each of `--hide` must fit an object or a model's part.
    fn check_hidden(&self, patterns: &[String], models: &[Vec<Model>]) -> Parsed<()> {
        let mut names = Vec::new();
        for Entry { object, model, .. } in self.entries.iter().filter(|_| !patterns.is_empty()) {
            names.push(object.name.clone());
            for part in model.iter().flat_map(|&(file, style)| models[file][style].part_names()) {
                names.extend([part.to_owned(), format!("{}/{part}", object.name)]);
            }
        }
        check_patterns(patterns, names.iter().map(String::as_str)).map_err(Problem::anywhere)
    }

    /// Every use of a model brings all of its objects and lights.
    fn check_count(&self, models: &[Vec<Model>]) -> Parsed<()> {
        let uses = self.entries.iter().filter_map(|entry| entry.model);
        let Some((last_file, _)) = uses.clone().next_back() else { return Ok(()) };
        let contents = uses.map(|(file, style)| &models[file][style].contents);
        let count: u64 = contents.map(|contents| (contents.objects.len() + contents.lights.len()) as u64).sum();
        let checked = match count {
            0..=MOST_OBJECTS => check_memory(count * BYTES_PER_OBJECT),
            _ => Err(format!("the limit is {MOST_OBJECTS}")),
        };
        let span = self.files[last_file].span.clone();
        checked.map_err(|why| Problem::at(span, format!("the models bring {count} objects and lights, and {why}")))
    }

    fn material(&mut self, value: Value<'a>) -> Parsed<MaterialId> {
        let name: &str = value.read()?;
        self.used.insert(name);
        self.materials.get(name).copied().ok_or_else(|| {
            let known: Vec<_> = self.materials.keys().copied().collect();
            let problem = Problem::unknown(value.span(), "material", name, &known);
            if known.is_empty() { problem.help(format!("define it in a table `[materials.{name}]`")) } else { problem }
        })
    }

    fn request(&mut self, name: Value, folder: &Path, reading: Reading, style: Style) -> Parsed<(usize, usize)> {
        let path = folder.join(name.read::<&str>()?);
        let identity = (path.canonicalize().unwrap_or_else(|_| path.clone()), reading.clone());
        let file = *self.file_indices.entry(identity).or_insert_with(|| {
            self.files.push(ModelFile { path, reading, span: name.span(), styles: Vec::new() });
            self.files.len() - 1
        });
        let styles = &mut self.files[file].styles;
        let index = styles.iter().position(|&known| known == style).unwrap_or_else(|| {
            styles.push(style);
            styles.len() - 1
        });
        Ok((file, index))
    }
}

/// The model without the parts that the entry hides, and those that the `patterns` of `--hide` do.
fn shown_parts<'m>(entry: &Entry, model: &'m Model, patterns: &[String]) -> Parsed<Cow<'m, Model>> {
    let mut shown = Cow::Borrowed(model);
    if let Some(hide) = entry.hide {
        shown = Cow::Owned(model.clone().without(hidden_parts(hide, model)?));
    }
    let (parent, patterns) = (entry.object.name.clone(), patterns.to_vec());
    if !patterns.is_empty() {
        let fits = move |part: &str| is_hidden(&patterns, part) || is_hidden(&patterns, &format!("{parent}/{part}"));
        shown = Cow::Owned(shown.into_owned().without(fits));
    }
    Ok(shown)
}

impl ModelFile {
    /// The model in each of its styles.
    fn read(&self, search_paths: &[PathBuf], sources: &Sources) -> Parsed<Vec<Model>> {
        let options = LoadOptions { search_paths: search_paths.to_vec(), ..Default::default() };
        let model = match self.reading.clone() {
            Reading::Mesh { variant, animation } => {
                Model::read(&self.path, &LoadOptions { variant, animation, ..options }, sources)
            }
            Reading::Particles(particles) => {
                Model::read_particles(&self.path, &LoadOptions { particles, ..options }, sources)
            }
        };
        let model = model.map_err(|error| Problem::at(self.span.clone(), error))?;
        let has_colors = model.has_vertex_colors();
        let styles: Vec<_> =
            self.styles.iter().map(|&style| Style { drop_colors: style.drop_colors && has_colors, ..style }).collect();
        let mut styled: Vec<Model> = Vec::new();
        // The last style gets the model itself, so that the usual single one copies no mesh.
        for (index, model) in std::iter::repeat_n(model, styles.len()).enumerate() {
            let same = styles[..index].iter().position(|&earlier| earlier == styles[index]);
            styled.push(same.map_or_else(|| model.styled(styles[index]), |earlier| styled[earlier].clone()));
        }
        Ok(styled)
    }
}
