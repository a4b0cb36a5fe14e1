//! Punctual lights.

use std::f64::consts::FRAC_PI_4;

use glam::{DAffine3, DVec3, Vec3};

use super::{Outcome, json};
use crate::Light;

/// Turns glTF's candela and lux into watts.
const LUMENS_PER_WATT: f32 = 683.0;

/// The light under its node's `transform`, whose scale changes neither its brightness nor its range.
pub fn place(json: &json::Light, transform: &DAffine3) -> Outcome<Light> {
    let color = json.color.map_or(Vec3::ONE, Vec3::from) * json.intensity.unwrap_or(1.0) / LUMENS_PER_WATT;
    let (position, direction) = (transform.translation, (-transform.matrix3.z_axis).normalize_or(DVec3::NEG_Z));
    let mut light = match json.kind.as_str() {
        "directional" => Light::sun(direction, 0.0, color),
        "point" => Light::point(position, color),
        "spot" => {
            let outer = json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
            let blend = if outer > 0.0 { (1.0 - json.spot.inner_cone_angle / outer).clamp(0.0, 1.0) } else { 0.0 };
            Light::spot(position, direction, 2.0 * outer.to_degrees(), color).blend(blend)
        }
        other => return Err(format!("{other:?} is not a type of light")),
    };
    light.range = json.range.filter(|&range| range > 0.0 && json.kind != "directional");
    light.check().map_err(|flaw| format!("`{}` {}", flaw.key, flaw.problem))?;
    Ok(light)
}
