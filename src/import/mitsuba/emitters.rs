//! Mitsuba's emitters that have no shape.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};

use super::reader::Reader;
use crate::import::foreign::lamps::spot;
use crate::import::foreign::node::Node;
use crate::import::foreign::place::Place;
use crate::import::foreign::sky::{self, Layout, Map};
use crate::scene::{Daylight, SkyImage};
use crate::{Light, Result};

impl Reader<'_> {
    pub fn emitter(&mut self, node: &Node) -> Result<()> {
        let to_world = node.transform("to_world")?;
        let (position, axis) = (to_world.translation, to_world.matrix3.z_axis);
        let mut color = |name: &str| {
            let paint = self.light(node, name)?;
            Ok::<_, crate::Error>(self.even(node, name, &paint).max(Vec3::ZERO))
        };
        let light = match node.kind.as_str() {
            "point" => Some(Light::point(node.vector("position", position)?, color("intensity")?)),
            "spot" => {
                let (cutoff, intensity) = (node.number("cutoff_angle", 20.0)?, color("intensity")?);
                let beam = node.number("beam_width", 0.75 * cutoff)?;
                if beam < cutoff {
                    self.draft.warnings.approximated(node, "one whose edge fades along another curve");
                }
                Some(spot(position, axis, [beam, cutoff], intensity))
            }
            "directional" => Some(Light::sun(
                to_world.transform_vector3(node.vector("direction", DVec3::Z)?),
                0.0,
                color("irradiance")?,
            )),
            "constant" => {
                let radiance = color("radiance")?;
                self.make_room(&node.place)?;
                self.draft.skies.even += radiance;
                None
            }
            "envmap" => self.map(node, to_world.matrix3).map(|()| None)?,
            "sky" | "sun" | "sunsky" => {
                let daylight = self.daylight(node, to_world.matrix3)?;
                self.add_daylight(daylight, &node.place).map(|()| None)?
            }
            _ => {
                self.draft.warnings.left_out(node);
                return Ok(());
            }
        };
        self.draft.warnings.unused(node, &["sampling_weight", "mis_compensation", "cache", "gamma", "resolution"]);
        light.map_or(Ok(()), |light| self.draft.add_light(light, &node.place))
    }

    fn map(&mut self, node: &Node, to_world: DMat3) -> Result<()> {
        self.make_room(&node.place)?;
        let (draft, place) = (&mut self.draft, &node.place);
        let path = draft.files.require(node.text("filename")?.ok_or_else(|| node.lacks("filename"))?, place)?;
        let (image, tint) = (sky::load(&path, place, &draft.files)?, Vec3::splat(node.number("scale", 1.0)? as f32));
        // Its middle column is +Z, where ours is +X.
        let to_world = to_world * DMat3::from_rotation_y(-FRAC_PI_2);
        draft.skies.add(Map { image, layout: Layout::LatLongToPoles, to_world, tint }, place)
    }

    /// Daylight stays what it is, with its sliders in the window, for as long as it is the only sky.
    fn add_daylight(&mut self, daylight: Daylight, place: &Place) -> Result<()> {
        let has_sky = daylight.absolute.is_some_and(|absolute| absolute.sky_scale > 0.0);
        if has_sky && self.draft.skies.is_empty() {
            self.draft.skies.daylight = Some(daylight);
            return Ok(());
        }
        if has_sky {
            self.make_room(place)?;
        }
        self.add_apart(&daylight, has_sky, place)
    }

    /// Comes before any further sky is added.
    fn make_room(&mut self, place: &Place) -> Result<()> {
        self.draft.skies.daylight.take().map_or(Ok(()), |daylight| self.add_apart(&daylight, true, place))
    }

    /// As a map and a light.
    fn add_apart(&mut self, daylight: &Daylight, has_sky: bool, place: &Place) -> Result<()> {
        if has_sky {
            let image = Arc::new(SkyImage::of(daylight));
            let map = Map { image, layout: Layout::LatLong, to_world: DMat3::IDENTITY, tint: Vec3::ONE };
            self.draft.skies.add(map, place)?;
        }
        daylight.sun(DMat3::IDENTITY, 1.0).map_or(Ok(()), |sun| self.draft.add_light(sun, place))
    }
}
