//! Mitsuba's `sunsky`, and the `sky` and `sun` of its older versions.

use glam::{DMat3, DVec3};

use super::reader::Reader;
use super::sun_position::{days_since_2000, towards_sun};
use crate::Result;
use crate::import::foreign::node::Node;
use crate::scene::{Absolute, Daylight, Extinction};

/// From east, up and south to the axes of Mitsuba 3's sky, which are south, west and up. The older one has ours.
const TO_Z_UP: DMat3 = DMat3::from_cols(DVec3::NEG_Y, DVec3::Z, DVec3::X);

impl Reader<'_> {
    pub fn daylight(&mut self, node: &Node, to_world: DMat3) -> Result<Daylight> {
        let (to_world, albedo, extinction) = match self.is_old {
            true => (to_world, 0.2, Extinction::Preetham),
            false => (to_world * TO_Z_UP, 0.3, Extinction::HosekWilkie),
        };
        let scale = node.number("scale", 1.0)?;
        let absolute = Absolute {
            albedo: self.even_paint(node, "albedo", albedo)?,
            sky_scale: if node.kind == "sun" { 0.0 } else { node.number("sky_scale", scale)? as f32 },
            sun_scale: if node.kind == "sky" { 0.0 } else { node.number("sun_scale", scale)? as f32 },
            sun_angle: node.number("sun_aperture", Daylight::SUN_ANGLE * node.number("sun_radius_scale", 1.0)?)?,
            extinction,
            to_world,
        };
        let turbidity = node.number("turbidity", 3.0)?;
        let daylight = Daylight { turbidity, absolute: Some(absolute), ..Daylight::default() };
        node.place.locate(daylight.check())?;

        let sun = match node.optional_vector("sun_direction")? {
            Some(in_world) => to_world.inverse() * in_world,
            None => sun_by_the_clock(node)?,
        };
        let sun =
            sun.try_normalize().ok_or_else(|| node.place.error("the sun's direction must be finite and not zero"))?;
        if sun.y < 0.0 {
            self.draft.warnings.add(&node.place, "the sun is below the horizon, where Mitsuba gives no light at all");
        }
        let (elevation, azimuth) = (sun.y.clamp(-1.0, 1.0).asin().to_degrees(), sun.x.atan2(sun.z).to_degrees());
        Ok(Daylight { elevation, azimuth, ..daylight })
    }
}

/// By default it is a summer afternoon in Tokyo.
fn sun_by_the_clock(node: &Node) -> Result<DVec3> {
    let date = [node.number("year", 2010.0)?, node.number("month", 7.0)?, node.number("day", 10.0)?];
    let hours = node.number("hour", 15.0)? + node.number("minute", 0.0)? / 60.0 + node.number("second", 0.0)? / 3600.0;
    let days = days_since_2000(date, hours - node.number("timezone", 9.0)?);
    Ok(towards_sun(days, node.number("latitude", 35.6894)?, node.number("longitude", 139.6917)?))
}
