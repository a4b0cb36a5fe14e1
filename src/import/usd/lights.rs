//! UsdLux. An intensity is a radiance, in the same unit as a material's emission.

use std::f64::consts::PI;

use anyhow::{Error, Result};
use glam::{DAffine3, DVec3, DVec4, Vec3};
use openusd::sdf::Value;

use super::materials::Materials;
use super::prim::{Prim, vector};
use crate::color::srgb_to_linear;
use crate::import::foreign::lamps::spot;
use crate::import::foreign::outlines::evened;
use crate::import::foreign::spectrum::{Spectrum, luminance};
use crate::scene::Texels;
use crate::{Environment, Light, Material, Object};

pub const KINDS: [&str; 7] =
    ["SphereLight", "RectLight", "DiskLight", "CylinderLight", "DistantLight", "DomeLight", "DomeLight_1"];

/// Older files have no `inputs:` before a name.
fn input(prim: &Prim, name: &str) -> Result<Option<Value>> {
    Ok(prim.input(name)?.or(prim.value(name)?))
}

/// Adds a light or a dome, or returns the object that glows. `upright` is how the whole model will be turned.
pub fn add(prim: &Prim, world: DAffine3, upright: DAffine3, materials: &mut Materials) -> Result<Option<Object>> {
    let number = |name, default| anyhow::Ok(vector(input(prim, name)?, DVec4::splat(default)).x);
    let kind = prim.kind()?;
    let intensity = number("intensity", if kind == "DistantLight" { 50_000.0 } else { 1.0 })?;
    let mut color = vector(input(prim, "color")?, DVec4::ONE).truncate() * intensity * number("exposure", 0.0)?.exp2();
    if number("enableColorTemperature", 0.0)? > 0.0 {
        let kelvin = number("colorTemperature", 6500.0)?.clamp(1000.0, 10_000.0);
        let tint = Spectrum::blackbody_with_peak(kelvin, 1.0).as_light();
        color *= (tint / luminance(tint)).as_dvec3();
    }
    let (color, is_normalized) = (color.as_vec3().max(Vec3::ZERO), number("normalize", 0.0)? > 0.0);
    if color == Vec3::ZERO {
        return Ok(None);
    }
    if kind.starts_with("DomeLight") {
        materials.builder.environment = dome(prim, color, upright * world, materials)?;
        materials.builder.auto_exposure = true;
        return Ok(None);
    }
    if input(prim, "texture:file")?.or(input(prim, "shaping:ies:file")?).is_some() {
        prim.warn("the textures and IES profiles of lamps are left out");
    }
    let (position, direction) = (world.translation, (-world.matrix3.z_axis).normalize_or(DVec3::NEG_Z));
    let (radius, cone) = (number("radius", 0.5)?.abs(), number("shaping:cone:angle", 180.0)?);
    let (shape, scale) = match &*kind {
        "DistantLight" => {
            let angle = number("angle", 0.53)?.clamp(0.0, 179.0);
            let size = if is_normalized || angle == 0.0 { 1.0 } else { PI * (angle / 2.0).to_radians().sin().powi(2) };
            return add_light(Light::sun(direction, angle, color * size as f32), materials);
        }
        "SphereLight" => (Object::sphere(DVec3::ZERO, 1.0), DVec3::splat(radius)),
        "DiskLight" => (Object::disk(DVec3::ZERO, DVec3::NEG_Z, 1.0), DVec3::splat(radius)),
        "RectLight" => {
            let size = DVec3::new(number("width", 1.0)?, number("height", 1.0)?, 1.0).abs();
            (Object::quad([-0.5, -0.5, 0.0], DVec3::Y, DVec3::X), size)
        }
        _ => {
            let tube = Object::cylinder([-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], 1.0, false);
            (tube, DVec3::new(number("length", 1.0)?.abs(), radius, radius))
        }
    };
    let transform = evened(world * DAffine3::from_scale(scale));
    let (x, y, z) = (transform.matrix3.x_axis, transform.matrix3.y_axis, transform.matrix3.z_axis);
    // Its area, and the share of that which is seen along its axis.
    let (area, seen) = match &*kind {
        "SphereLight" => (4.0 * PI * x.cross(y).length(), 0.25),
        "DiskLight" => (PI * x.cross(y).length(), 1.0),
        "RectLight" => (x.cross(y).length(), 1.0),
        _ => (PI * x.length() * (y.length() + z.length()), 1.0 / PI),
    };
    let intensity = color * (seen * if is_normalized || area == 0.0 { 1.0 } else { area }) as f32;
    if cone < 90.0 || (cone < 180.0 && kind == "SphereLight") {
        let inner = cone * (1.0 - number("shaping:cone:softness", 0.0)?.clamp(0.0, 1.0));
        add_light(spot(position, direction, [inner, cone].map(|angle| angle.max(0.01)), intensity), materials)
    } else if area == 0.0 || number("treatAsPoint", 0.0)? > 0.0 {
        add_light(Light::point(position, intensity), materials)
    } else {
        let lamp = Material::diffuse(Vec3::ZERO).emission(if is_normalized { color / area as f32 } else { color });
        let lamp = materials.builder.material(lamp.name(prim.path().name().unwrap_or_default()));
        materials.builder.auto_exposure = true;
        Ok(Some(shape.material(lamp).transform(transform)))
    }
}

fn add_light(light: Light, materials: &mut Materials) -> Result<Option<Object>> {
    light.check().map_err(|flaw| Error::msg(format!("`{}` {}", flaw.key, flaw.problem)))?;
    materials.builder.light(light).auto_exposure = true;
    Ok(None)
}

fn dome(prim: &Prim, color: Vec3, world: DAffine3, materials: &mut Materials) -> Result<Environment> {
    let Some(image) = materials.textures.image(prim, input(prim, "texture:file")?)? else {
        return Ok(Environment::color(color));
    };
    let is_linear = matches!(image.texels, Texels::Float(_));
    let radiance = |index: u32| {
        let texel = image.texel(index % image.width, index / image.width).truncate();
        color * if is_linear { texel } else { texel.map(srgb_to_linear) }
    };
    let texels = (0..image.width * image.height).map(radiance).collect();
    // The middle of its map is at +Z, and that of ours at +X. Its own X stays level whichever axis is its pole.
    let across = world.matrix3.x_axis;
    if across.y.abs() > 0.01 * across.length() {
        prim.warn("a dome light is turned only about the vertical");
    }
    Ok(Environment::image(image.width, image.height, texels).rotation((-across.z).atan2(across.x).to_degrees() - 90.0))
}
