//! The TOML scene file, as `docs/scene-file.md` describes it.

mod camera;
mod keys;
mod materials;
mod media;
mod objects;
mod overrides;
mod parameters;
mod parts;
mod pbr;
mod problem;
mod schema;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod textures;

use std::path::Path;

use toml::de::DeTable;

use super::input::text;
use super::{LoadOptions, Sources};
use crate::image_io::check_memory;
use crate::{Environment, Error, Result, Scene, SceneBuilder};
pub use keys::Keys;
use media::Media;
use objects::Objects;
use problem::{Parsed, Problem};
pub use schema::scene_schema;
use table::{Table, Value};
use textures::Textures;

const VERSION: u32 = 1;
const LARGEST_MIB: u64 = 128;

pub(super) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Scene> {
    let (_, size) = sources.open(path)?;
    if let Some((option, key)) = options.for_models_only() {
        return Err(Error::input(path, format!("{option} is for a model given alone; a scene file has {key} instead")));
    }
    if size > LARGEST_MIB << 20 {
        return Err(Error::input(path, format!("a scene file may have {LARGEST_MIB} MiB, and this has {size} bytes")));
    }
    let text = text::decode(sources.read(path)?);
    let source = str::from_utf8(&text).map_err(|error| Error::input(path, format!("{error}; save it as UTF-8")))?;
    check_memory(parsed_size(source)).map_err(|message| Error::input(path, message))?;
    let show = |problem: Problem| problem.into_error(path, source);

    let document =
        DeTable::parse(source).map_err(|error| show(Problem::at(error.span().unwrap_or_default(), error.message())))?;
    let root = Table::root(&document);
    let mut builder = assemble(&root, path, options, sources).map_err(show)?;
    builder.has_floor |= options.floor;
    let mut scene = builder.build().map_err(|error| Error::input(path, error))?;
    if root.values().is_empty() {
        scene.warnings.push(format!("{}: the file describes nothing, so the picture is black", path.display()));
    }
    // The camera comes last, since its defaults depend on what there is to see.
    if let Some(table) = root.optional("camera").map_err(show)? {
        camera::read(&table, &mut scene).map_err(show)?;
    }
    Ok(scene)
}

/// About the bytes that the parser takes for `source`: much for each table, and some for each value.
fn parsed_size(source: &str) -> u64 {
    let tables = source.matches('{').count() + source.matches("\n[").count();
    1024 * tables as u64 + 128 * source.matches(['=', ',']).count() as u64
}

fn assemble(root: &Table, path: &Path, options: &LoadOptions, sources: &Sources) -> Parsed<SceneBuilder> {
    // A newer file may well have unknown keys, and its version is the better thing to complain of.
    root.value("version").map_or(Ok(()), check_version)?;
    root.allow_only(&[&["version", "render", "camera", "environment", "materials", "media", "objects", "lights"]])?;

    let folder = path.parent().unwrap_or(Path::new(""));
    let mut builder = SceneBuilder::new();
    let mut textures = Textures::new(folder, sources);
    let mut objects = Objects::default();
    if let Some(table) = root.optional("render")? {
        settings::read(&table, &mut builder)?;
    }
    for value in root.optional::<Table>("materials")?.iter().flat_map(Table::values) {
        let table = value.read().map_err(|problem| problem.help("begin each material with `[materials.NAME]`"))?;
        objects.define_material(value.key, builder.material(materials::read(&table, &mut textures)?.name(value.key)));
        builder.origins.defined_materials += 1;
    }
    let mut media = Media::default();
    for value in root.optional::<Table>("media")?.iter().flat_map(Table::values) {
        media.define(value, folder, sources)?;
    }
    if let Some(fog) = root.optional::<Table>("environment")?.and_then(|table| table.value("fog")) {
        builder.fog(media.named(fog)?).viewpoint = camera::highest_position(root)?;
    }
    for table in tables(root, "objects")? {
        objects.read(&table?, folder, &mut media)?;
    }
    for table in tables(root, "lights")? {
        builder.light(parts::light(&table?)?);
    }
    let (environment, added) = rayon::join(
        || environment(root, folder, sources),
        || objects.add_to(&mut builder, options, &mut textures, sources),
    );
    builder.environment(environment?);
    let unused = added?.into_iter().map(|name| format!("no object has the material `{name}`"));
    let unused = unused.chain(media.unused().map(|name| format!("nothing is filled with the medium `{name}`")));
    let missing = textures.missing.iter().map(|image| format!("the texture {} is missing", image.display()));
    builder.warnings.splice(0..0, missing.chain(unused).map(|warning| format!("{}: {warning}", path.display())));
    Ok(builder)
}

fn tables<'a>(root: &Table<'a>, key: &str) -> Parsed<impl Iterator<Item = Parsed<Table<'a>>>> {
    Ok(root.value(key).map(Value::tables).transpose()?.into_iter().flatten())
}

fn check_version(value: Value) -> Parsed<()> {
    match value.read()? {
        VERSION => Ok(()),
        0 => Err(Problem::at(value.span(), "`version` begins at 1")),
        newer => {
            let message = format!("the file is of version {newer}, and this Raylume reads version {VERSION}");
            Err(Problem::at(value.span(), message).help("a newer Raylume is needed"))
        }
    }
}

fn environment(root: &Table, folder: &Path, sources: &Sources) -> Parsed<Environment> {
    let Some(table) = root.optional("environment")? else { return Ok(Environment::default()) };
    parts::environment(&table, folder, sources)
}
