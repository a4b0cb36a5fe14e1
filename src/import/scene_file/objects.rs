//! A scene file's objects, with the materials and model files that they name.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::parts;
use super::problem::{Parsed, Problem};
use super::table::{Table, Value};
use crate::import::Sources;
use crate::import::model::{Model, Shading, Style};
use crate::{MaterialId, Object, SceneBuilder};

const SHADINGS: &[(&str, Shading)] = &[("smooth", Shading::Smooth), ("flat", Shading::Flat)];

/// The objects as the file lists them. No model is read until they have all been checked.
#[derive(Default)]
pub(super) struct Objects<'a> {
    materials: BTreeMap<&'a str, MaterialId>,
    entries: Vec<Entry>,
    files: Vec<ModelFile>,
    /// Indices into `files`, by canonical path.
    file_indices: HashMap<PathBuf, usize>,
}

struct Entry {
    object: Object,
    material: Option<MaterialId>,
    /// The index of a model file, and of one of its styles.
    model: Option<(usize, usize)>,
}

struct ModelFile {
    path: PathBuf,
    /// Where it is first named.
    span: Range<usize>,
    styles: Vec<Style>,
}

impl<'a> Objects<'a> {
    pub fn define_material(&mut self, name: &'a str, id: MaterialId) {
        self.materials.insert(name, id);
    }

    pub fn read(&mut self, table: &Table, folder: &Path) -> Parsed<()> {
        let object = parts::object(table)?;
        let material = table.value("material").map(|name| self.material(name)).transpose()?;
        let shading = table.choice_or("shading", SHADINGS, Shading::default())?;
        let style = Style { shading, drop_colors: material.is_some() };
        let model = table.value("file").map(|name| self.request(name, folder, style)).transpose()?;
        self.entries.push(Entry { object, material, model });
        Ok(())
    }

    /// Reads the model files, each once and all in parallel, and adds every object in the order of the file.
    pub fn add_to(self, builder: &mut SceneBuilder, sources: &Sources) -> Parsed<()> {
        // Collecting every outcome makes the first failure in the file the one reported, not the quickest.
        let outcomes: Vec<_> = self.files.par_iter().map(|file| file.read(sources)).collect();
        let models = outcomes.into_iter().collect::<Parsed<Vec<_>>>()?;
        let own_materials: Vec<_> = models.iter().map(|styled| styled[0].register(builder)).collect();
        for Entry { object, material, model } in self.entries {
            if let Some((file, style)) = model {
                models[file][style].place(builder, &object, |own| material.unwrap_or(own_materials[file][own.index()]));
            } else {
                builder.add(object.material(material.unwrap_or_default()));
            }
        }
        Ok(())
    }

    fn material(&self, value: Value) -> Parsed<MaterialId> {
        let name: &str = value.read()?;
        self.materials.get(name).copied().ok_or_else(|| {
            let known: Vec<_> = self.materials.keys().copied().collect();
            let problem = Problem::unknown(value.span(), "material", name, &known);
            if known.is_empty() { problem.help(format!("define it in a table `[materials.{name}]`")) } else { problem }
        })
    }

    fn request(&mut self, name: Value, folder: &Path, style: Style) -> Parsed<(usize, usize)> {
        let path = folder.join(name.read::<&str>()?);
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let file = *self.file_indices.entry(identity).or_insert_with(|| {
            self.files.push(ModelFile { path, span: name.span(), styles: Vec::new() });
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

impl ModelFile {
    /// The model in each of its styles.
    fn read(&self, sources: &Sources) -> Parsed<Vec<Model>> {
        let model = Model::read(&self.path, &Default::default(), sources)
            .map_err(|error| Problem::at(self.span.clone(), error))?;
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
