//! The tables under `[materials]`.

use std::mem::discriminant;
use std::sync::LazyLock;

use glam::Vec3;

use super::parameters::{color_with_alpha, in_files, keys, read_into};
use super::pbr;
use super::problem::{Parsed, Problem};
use super::table::Table;
use super::textures::Textures;
use crate::Material;
use crate::scene::parameters::Range::Any;
use crate::scene::parameters::{Parameter, Value, parameter_table};
use crate::scene::{Conductor, MaterialKind, OpticalGlass};

/// Either sets the colour of a model's material, whose kind the user need not know.
const COLOR_KEYS: [&str; 2] = ["color", "base_color"];

parameter_table! {
    /// It becomes `eta` and `k`, which are what is checked and hashed.
    struct Preset {
        /// A measured metal, such as "gold", "copper" or "aluminium", which sets `eta` and `k`.
        preset: Conductor = Conductor::default(), Any;
    }
}

parameter_table! {
    /// It becomes `ior` and `abbe`.
    struct GlassPreset {
        /// A real glass, such as "crown", "flint" or "diamond", which sets `ior` and `abbe`.
        preset: OpticalGlass = OpticalGlass::default(), Any;
    }
}

/// Each kind with its own keys, found once because a file may have thousands of materials.
static KINDS: LazyLock<[(MaterialKind, Vec<&str>); 4]> = LazyLock::new(|| {
    MaterialKind::all().map(|kind| {
        let textures = textures(&kind).into_iter().map(|(key, _)| key);
        let keys = keys(&own_parameters(&kind)).into_iter().chain(textures).collect();
        (kind, keys)
    })
});

/// Those that every kind takes.
pub(super) fn common_parameters() -> Vec<Parameter> {
    in_files(&Material::default()).into_iter().filter(|parameter| !is_for_volumes(parameter)).collect()
}

pub(super) fn own_parameters(kind: &MaterialKind) -> Vec<Parameter> {
    let for_volumes = in_files(&Material::default()).into_iter().filter(is_for_volumes).collect();
    let preset = in_files(&Preset::default());
    match kind {
        MaterialKind::Diffuse(_) => in_files(kind.table()),
        MaterialKind::Metal(_) => [in_files(kind.table()), preset].concat(),
        MaterialKind::Glass(_) => [in_files(kind.table()), in_files(&GlassPreset::default()), for_volumes].concat(),
        MaterialKind::Pbr(_) => {
            [in_files(kind.table()), preset, in_files(&pbr::Emissive::default()), for_volumes].concat()
        }
    }
}

fn is_for_volumes(parameter: &Parameter) -> bool {
    matches!(parameter.key, "priority" | "outside_ior")
}

/// The key and the description of each texture that `kind` takes.
pub(super) fn textures(kind: &MaterialKind) -> Vec<(&'static str, &'static str)> {
    if matches!(kind, MaterialKind::Pbr(_)) { pbr::textures() } else { Vec::new() }
}

pub(super) fn read(table: &Table, textures: &mut Textures) -> Parsed<Material> {
    let kinds = KINDS.each_ref().map(|(kind, keys)| (kind.name_and_description().0, (&keys[..], kind)));
    let common_keys = [vec!["type"], keys(&common_parameters())].concat();
    filled(Material::of(table.kind("type", "material type", &kinds, &common_keys)?.clone()), table, textures)
}

/// `old` with the keys of `table` changed, or if that has a `type`, a new material. A key that only `pbr` has makes it one.
pub(super) fn changed(old: &Material, table: &Table, textures: &mut Textures) -> Parsed<Material> {
    if table.value("type").is_some() {
        return read(table, textures);
    }
    let common_keys = [vec!["type"], COLOR_KEYS.to_vec(), keys(&common_parameters())].concat();
    let allows = |material: &Material| {
        let own = KINDS.iter().find(|(kind, _)| discriminant(kind) == discriminant(&material.kind));
        table.allow_only(&[own.map_or(&[], |(_, keys)| keys), &common_keys])
    };
    let mut material = if allows(old).is_ok() { old.clone() } else { old.clone().into_pbr() };
    allows(&material)?;
    material = filled(material, table, textures)?;
    if let Some(color) = COLOR_KEYS.iter().find_map(|key| table.value(key)) {
        material = material.color(color_with_alpha(color)?.truncate());
        material.check().map_err(|flaw| Problem::at(color.span(), format!("`{}` {}", color.key, flaw.problem)))?;
    }
    Ok(material)
}

fn filled(mut material: Material, table: &Table, textures: &mut Textures) -> Parsed<Material> {
    let (mut named, mut glass) = (Preset::default(), GlassPreset::default());
    read_into(if matches!(material.kind, MaterialKind::Glass(_)) { &mut glass } else { &mut named }, table)?;
    if glass.preset != OpticalGlass::default() {
        material.kind.table_mut().set("ior", Value::Number(glass.preset.ior));
        material = material.abbe(glass.preset.abbe);
    }
    if named.preset != Conductor::default() || table.value("eta").or(table.value("k")).is_some() {
        // Keys that are given override these.
        for (key, color) in
            [("eta", named.preset.eta), ("k", named.preset.k), ("color", Vec3::ONE), ("base_color", Vec3::ONE)]
        {
            material.kind.table_mut().set(key, Value::Color(color));
        }
        material.kind.table_mut().set("metallic", Value::Number(1.0));
    }
    read_into(material.kind.table_mut(), table)?;
    read_into(&mut material, table)?;
    if let MaterialKind::Pbr(parameters) = &mut material.kind {
        pbr::read_rest(table, parameters, textures)?;
        material.emission = pbr::emission(table, material.emission)?;
    }
    table.locate(material.check())?;
    Ok(material)
}
