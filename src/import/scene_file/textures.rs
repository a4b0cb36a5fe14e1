//! A material's textures: image files and checkers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use super::problem::{Parsed, Problem};
use super::table::{Table, Value};
use crate::import::Sources;
use crate::{Image, Texture, Wrap};

const WRAPS: &[(&str, Wrap)] = &[("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
/// Whether each filter shows square texels.
const FILTERS: &[(&str, bool)] = &[("linear", false), ("nearest", true)];
const PLACEMENT_KEYS: &[&str] = &["offset", "rotation", "scale", "tex_coord"];
const DEFAULT_SQUARES: f32 = 8.0;

/// Reads each image once.
pub(super) struct Textures<'a> {
    folder: &'a Path,
    sources: &'a Sources,
    images: HashMap<PathBuf, Option<Arc<Image>>>,
    /// The files that do not exist.
    pub missing: Vec<PathBuf>,
}

impl<'a> Textures<'a> {
    pub fn new(folder: &'a Path, sources: &'a Sources) -> Self {
        Self { folder, sources, images: HashMap::new(), missing: Vec::new() }
    }

    /// Has `name` stand for an image that is in no file.
    pub fn provide(&mut self, name: &str, image: Arc<Image>) {
        self.images.insert(self.folder.join(name), Some(image));
    }

    /// `None` if its file is missing.
    pub fn read(&mut self, value: Value) -> Parsed<Option<Texture>> {
        if value.is_text() {
            return Ok(self.image(value)?.map(Texture::new));
        }
        let forms = "give a file's name, `{ image = \"FILE\" }` or `{ checker = [COLOUR, COLOUR] }`";
        let table: Table = value.read().map_err(|problem| problem.help(forms))?;
        let texture = if let Some(colors) = table.value("checker") {
            table.allow_only(&[&["checker", "squares"], PLACEMENT_KEYS])?;
            let [first, second] =
                colors.items().ok_or_else(|| colors.wrong_type("two colours, as in [0.1, [1, 0, 0]]"))?;
            let squares = table.or("squares", DEFAULT_SQUARES)?;
            let checker = Texture::checker(first.read::<Vec3>()?, second.read::<Vec3>()?, squares);
            table.locate(checker.image.check("checker"))?;
            Some(checker)
        } else {
            table.allow_only(&[&["image", "checker", "wrap", "filter"], PLACEMENT_KEYS])?;
            let [across, down] = table.value("wrap").map_or([None; 2], |wrap| wrap.one_or_two().map(Some));
            let mode = |name: Option<Value>| name.map_or(Ok(Wrap::Repeat), |name| name.choose("wrap", WRAPS));
            let (wrap, nearest) = ([mode(across)?, mode(down)?], table.choice_or("filter", FILTERS, false)?);
            let name = table.required_value("image").map_err(|problem| problem.help(forms))?;
            self.image(name)?.map(|image| Texture { wrap, nearest, ..Texture::new(image) })
        };
        let (placement, second_uvs) = (placement(&table)?, uses_second_uvs(&table)?);
        Ok(texture.map(|texture| Texture { transform: texture.transform * placement, second_uvs, ..texture }))
    }

    fn image(&mut self, name: Value) -> Parsed<Option<Arc<Image>>> {
        let path = self.folder.join(name.read::<&str>()?);
        if let Some(known) = self.images.get(&path) {
            return Ok(known.clone());
        }
        self.sources.note(&path);
        let image = if path.exists() {
            let image = self.sources.image(&path).map_err(|error| crate::Error::input(&path, error));
            Some(Arc::new(image.map_err(|error| Problem::at(name.span(), error))?))
        } else {
            self.missing.push(path.clone());
            None
        };
        self.images.insert(path, image.clone());
        Ok(image)
    }
}

/// As in `KHR_texture_transform`, whose rotation turns the coordinates counter-clockwise with v pointing down.
fn placement(table: &Table) -> Parsed<Affine2> {
    let angle = -table.or("rotation", 0.0_f32)?.to_radians();
    Ok(Affine2::from_scale_angle_translation(table.or("scale", Vec2::ONE)?, angle, table.or("offset", Vec2::ZERO)?))
}

fn uses_second_uvs(table: &Table) -> Parsed<bool> {
    let Some(value) = table.value("tex_coord") else { return Ok(false) };
    match value.read::<u32>()? {
        set @ (0 | 1) => Ok(set == 1),
        other => Err(Problem::at(value.span(), format!("`tex_coord` must be 0 or 1, not {other}"))),
    }
}
