//! The keys and defaults of a scene file's environment, shapes and lights.

use std::sync::Arc;

use std::path::Path;

use glam::{DVec3, Vec3};

use super::problem::{Parsed, Problem};
use super::table::{Kind, Table, Value};
use crate::import::Sources;
use crate::scene::{Daylight, Flaw};
use crate::staging::studio;
use crate::{AtomStyle, ColorMap, CutAway, Environment, Light, Mesh, Object, ParticleOptions, Particles};

type Reader<T> = fn(&Table) -> Parsed<T>;

const SHAPES: &[Kind<Reader<Object>>] = &[
    ("sphere", (&["center", "radius"], sphere)),
    ("quad", (&["corner", "u", "v"], quad)),
    ("plane", (&["point", "normal"], plane)),
    ("disk", (&["center", "normal", "radius"], disk)),
    ("box", (&["center", "size"], cuboid)),
    ("capsule", (&["start", "end", "radius"], capsule)),
    ("cylinder", (&["start", "end", "radius", "caps"], cylinder)),
    ("mesh", (&["file", "shading", "variant", "animation", "up", "lights", "materials"], file_to_come)),
    (
        "particles",
        (
            &[
                "file",
                "radius",
                "style",
                "color_by",
                "colormap",
                "color_range",
                "color_bar",
                "select",
                "assembly",
                "cell",
                "cut_away",
                "colors",
                "up",
                "materials",
            ],
            file_to_come,
        ),
    ),
];

const LIGHTS: &[Kind<Reader<Light>>] = &[
    ("point", (&["position", "intensity", "range"], point)),
    ("spot", (&["position", "intensity", "direction", "angle", "blend", "range"], spot)),
    ("sun", (&["direction", "irradiance", "angle"], sun)),
];

pub(super) fn environment(table: &Table, folder: &Path, sources: &Sources) -> Parsed<Environment> {
    const SKIES: &[&str] = &["color", "gradient", "image", "studio", "daylight"];
    table.allow_only(&[SKIES, &["strength", "rotation", "fog"]])?;
    let is_studio = table.or("studio", false)?;
    let is_sky = |value: &Value| SKIES.contains(&value.key) && (value.key != "studio" || is_studio);
    let skies: Vec<_> = table.values().into_iter().filter(is_sky).collect();
    let environment = match skies[..] {
        [] => Environment::default(),
        [_] if is_studio => studio(),
        [color] if color.key == "color" => Environment::color(color.read::<Vec3>()?),
        [image] if image.key == "image" => sources
            .environment(&folder.join(image.read::<&str>()?))
            .map_err(|error| Problem::at(image.span(), error))?,
        [sky] if sky.key == "daylight" => daylight(&sky.read()?)?,
        [gradient] => {
            let ends: Table = gradient.read()?;
            ends.allow_only(&[&["bottom", "top"]])?;
            Environment::gradient(ends.required::<Vec3>("bottom")?, ends.required::<Vec3>("top")?)
        }
        [first, second, ..] => {
            let message = format!("an environment cannot have both `{}` and `{}`", first.key, second.key);
            return Err(Problem::at(second.span(), message).help("remove one of them"));
        }
    };
    let environment = environment.strength(table.or("strength", 1.0)?).rotation(table.or("rotation", 0.0)?);
    table.locate(environment.check())?;
    Ok(environment)
}

fn daylight(table: &Table) -> Parsed<Environment> {
    table.allow_only(&[&["elevation", "azimuth", "turbidity"]])?;
    let usual = Daylight::default();
    let environment = Environment::daylight(
        table.or("elevation", usual.elevation)?,
        table.or("azimuth", usual.azimuth)?,
        table.or("turbidity", usual.turbidity)?,
    );
    table.locate(environment.check())?;
    Ok(environment)
}

/// All of an object but its material, its medium and the contents of its file.
pub(super) fn object(table: &Table) -> Parsed<Object> {
    let common = ["shape", "material", "medium", "name", "scale", "rotate", "translate", "hide"];
    let read = table.kind("shape", "shape", SHAPES, &common)?;
    let object = (read(table)?.name(table.or("name", "")?))
        .scale(table.value("scale").map_or(Ok(DVec3::ONE), Value::triple)?)
        .rotate(table.or("rotate", DVec3::ZERO)?)
        .translate(table.or("translate", DVec3::ZERO)?);
    table.locate(object.check())?;
    Ok(object)
}

fn sphere(table: &Table) -> Parsed<Object> {
    Ok(Object::sphere(table.or("center", DVec3::ZERO)?, table.or("radius", 1.0)?))
}

fn quad(table: &Table) -> Parsed<Object> {
    Ok(Object::quad(table.or("corner", DVec3::ZERO)?, table.required::<DVec3>("u")?, table.required::<DVec3>("v")?))
}

fn plane(table: &Table) -> Parsed<Object> {
    Ok(Object::plane(table.or("point", DVec3::ZERO)?, table.or("normal", DVec3::Y)?))
}

fn disk(table: &Table) -> Parsed<Object> {
    Ok(Object::disk(table.or("center", DVec3::ZERO)?, table.or("normal", DVec3::Y)?, table.or("radius", 1.0)?))
}

fn cuboid(table: &Table) -> Parsed<Object> {
    Ok(Object::cuboid(table.or("center", DVec3::ZERO)?, table.value("size").map_or(Ok(DVec3::ONE), Value::triple)?))
}

fn capsule(table: &Table) -> Parsed<Object> {
    Ok(Object::capsule(table.required::<DVec3>("start")?, table.required::<DVec3>("end")?, table.required("radius")?))
}

fn cylinder(table: &Table) -> Parsed<Object> {
    // It has the same keys as a capsule, whose check names them.
    table.locate(capsule(table)?.check())?;
    let (start, end) = (table.required::<DVec3>("start")?, table.required::<DVec3>("end")?);
    table.locate(if start == end {
        Err(Flaw { key: "end", problem: "must differ from `start`".to_owned() })
    } else {
        Ok(())
    })?;
    Ok(Object::cylinder(start, end, table.required("radius")?, table.or("caps", true)?))
}

/// An empty mesh, which holds the name and the transform until the file is read.
fn file_to_come(table: &Table) -> Parsed<Object> {
    table.required::<&str>("file")?;
    Ok(Object::mesh(Arc::<Mesh>::default()))
}

pub(super) fn particle_options(table: &Table) -> Parsed<ParticleOptions> {
    let options = ParticleOptions {
        radius: table.optional("radius")?,
        style: table.choice_or("style", AtomStyle::NAMES, AtomStyle::default())?,
        color_by: table.optional::<&str>("color_by")?.map(str::to_owned),
        colormap: table.choice_or("colormap", ColorMap::NAMES, ColorMap::default())?,
        range: table.value("color_range").map(color_range).transpose()?,
        color_bar: table.or("color_bar", false)?,
        select: table.optional::<&str>("select")?.map(str::to_owned),
        assembly: table.value("assembly").map(assembly).transpose()?.flatten(),
        cell: table.optional("cell")?,
        cut_away: table.value("cut_away").map(|name| name.choose("cut_away", CutAway::NAMES)).transpose()?,
    };
    if let Some(range) = table.value("color_range") {
        options.check().map_err(|why| Problem::at(range.span(), why))?;
    }
    if let (Some(map), None) = (table.value("colormap"), &options.color_by) {
        return Err(Problem::at(map.span(), "`colormap` needs `color_by`, the property that it shows"));
    }
    table.locate(Particles::new(&[DVec3::ZERO], &[options.radius.unwrap_or(1.0)]).check())?;
    Ok(options)
}

fn color_range(value: Value) -> Parsed<[f64; 2]> {
    let [least, most] = value.items().ok_or_else(|| value.wrong_type("two numbers"))?;
    Ok([least.read()?, most.read()?])
}

fn assembly(value: Value) -> Parsed<Option<u32>> {
    if value.is_text() { value.choose("assembly", &[("none", None)]) } else { value.read().map(Some) }
}

pub(super) fn light(table: &Table) -> Parsed<Light> {
    let mut light = table.kind("type", "light type", LIGHTS, &["type"])?(table)?;
    if let Some(range) = table.optional("range")? {
        light = light.range(range);
    }
    table.locate(light.check())?;
    Ok(light)
}

fn point(table: &Table) -> Parsed<Light> {
    Ok(Light::point(table.required::<DVec3>("position")?, table.required::<Vec3>("intensity")?))
}

fn spot(table: &Table) -> Parsed<Light> {
    let (position, direction): (DVec3, DVec3) = (table.required("position")?, table.required("direction")?);
    let light = Light::spot(position, direction, table.required("angle")?, table.required::<Vec3>("intensity")?);
    Ok(light.blend(table.or("blend", 0.0)?))
}

fn sun(table: &Table) -> Parsed<Light> {
    Ok(Light::sun(
        table.required::<DVec3>("direction")?,
        table.or("angle", 0.0)?,
        table.required::<Vec3>("irradiance")?,
    ))
}
