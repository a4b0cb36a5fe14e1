//! Joins the distant lights of another renderer's scene into one environment.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::path::Path;
use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Vec3};
use rayon::prelude::*;

use super::files::Files;
use super::place::Place;
use crate::color::srgb_to_linear;
use crate::image_io::extension;
use crate::scene::{Daylight, Sky, SkyImage};
use crate::{Environment, Result};

/// A map that must be drawn anew gets a height in this range.
const LEAST_HEIGHT: u32 = 256;
const MOST_HEIGHT: u32 = 4096;
const MOST_MAPS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::import) enum Layout {
    /// As our own maps are.
    LatLong,
    /// The same, but the first and last rows lie on the poles.
    LatLongToPoles,
    /// An octahedron about +Z: Clarberg, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD" (2008).
    EqualArea,
}

pub(in crate::import) struct Map {
    pub image: Arc<SkyImage>,
    pub layout: Layout,
    pub to_world: DMat3,
    pub tint: Vec3,
}

#[derive(Default)]
pub(in crate::import) struct Skies {
    pub even: Vec3,
    maps: Vec<Map>,
    /// Only while there is nothing else.
    pub daylight: Option<Daylight>,
}

pub(in crate::import) fn load(path: &Path, place: &Place, files: &Files) -> Result<Arc<SkyImage>> {
    if matches!(extension(path).as_str(), "exr" | "hdr" | "pic")
        && let Sky::Image(image) = files.sources.environment(path).map_err(|error| place.error(error))?.sky
    {
        return Ok(image);
    }
    let image = files.sources.image(path).map_err(|error| place.error(format_args!("{}: {error}", path.display())))?;
    let (width, height) = (image.width, image.height);
    let texels = (0..width * height).map(|at| image.texel(at % width, at / width).truncate().map(srgb_to_linear));
    Ok(Arc::new(SkyImage { width, height, texels: texels.collect(), backdrop: Vec::new() }))
}

impl Skies {
    pub fn is_empty(&self) -> bool {
        self.even == Vec3::ZERO && self.maps.is_empty() && self.daylight.is_none()
    }

    pub fn add(&mut self, map: Map, place: &Place) -> Result<()> {
        if self.maps.len() == MOST_MAPS {
            return Err(place.error(format_args!("there are too many environment maps; the limit is {MOST_MAPS}")));
        }
        if !map.to_world.determinant().is_normal() {
            return Err(place.error("the environment's transform must not be zero along any axis"));
        }
        self.maps.push(map);
        Ok(())
    }

    /// All of them, under the further transform `turn`.
    pub fn environment(mut self, turn: DMat3) -> Environment {
        if let Some(mut daylight) = self.daylight {
            daylight.absolute.iter_mut().for_each(|absolute| absolute.to_world = turn * absolute.to_world);
            return Environment::of(Sky::Daylight(daylight));
        }
        self.maps.iter_mut().for_each(|map| map.to_world = turn * map.to_world);
        match &self.maps[..] {
            [] => return Environment::color(self.even),
            [map] if self.even == Vec3::ZERO => {
                if let Some(environment) = map.as_it_is() {
                    return environment;
                }
            }
            _ => {}
        }
        let height = self.maps.iter().map(|map| map.image.height).max().unwrap_or(0).clamp(LEAST_HEIGHT, MOST_HEIGHT);
        let to_maps: Vec<DMat3> = self.maps.iter().map(|map| map.to_world.inverse()).collect();
        let texel = |index: u32| {
            let place = DVec2::new(f64::from(index % (2 * height)), f64::from(index / (2 * height))) + 0.5;
            let (around, polar) =
                (DVec2::from_angle(PI * (place.x / f64::from(height) - 1.0)), PI * place.y / f64::from(height));
            let direction = DVec3::new(polar.sin() * around.x, polar.cos(), polar.sin() * around.y);
            self.even
                + self
                    .maps
                    .iter()
                    .zip(&to_maps)
                    .map(|(map, to_map)| map.at((*to_map * direction).normalize()))
                    .sum::<Vec3>()
        };
        Environment::image(2 * height, height, (0..2 * height * height).into_par_iter().map(texel).collect())
    }
}

impl Map {
    /// If it is only turned about +Y, and has no tint.
    fn as_it_is(&self) -> Option<Environment> {
        let axes = self.to_world / self.to_world.y_axis.length();
        let angle = axes.z_axis.x.atan2(axes.z_axis.z);
        let is_ours = self.layout == Layout::LatLong
            || (self.layout == Layout::LatLongToPoles && self.image.height >= LEAST_HEIGHT);
        let is_plain = axes.abs_diff_eq(DMat3::from_rotation_y(angle), 1e-4) && self.tint == Vec3::splat(self.tint.x);
        (is_ours && is_plain).then(|| Environment {
            sky: Sky::Image(self.image.clone()),
            strength: self.tint.x,
            rotation: angle.to_degrees(),
        })
    }

    fn at(&self, direction: DVec3) -> Vec3 {
        let SkyImage { width, height, texels, .. } = &*self.image;
        let size = DVec2::new(f64::from(*width), f64::from(*height));
        let uv = DVec2::new(0.5 + direction.z.atan2(direction.x) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI);
        let place = match self.layout {
            Layout::LatLong => uv * size - 0.5,
            Layout::LatLongToPoles => DVec2::new(uv.x * size.x - 0.5, uv.y * (size.y - 1.0)),
            Layout::EqualArea => (equal_area_square(direction) * size - 0.5).clamp(DVec2::ZERO, size - 1.0),
        };
        let (corner, share) = (place.floor(), (place - place.floor()).as_vec2());
        let texel = |across: f64, down: f64| {
            let (x, y) = ((corner.x + across).rem_euclid(size.x), (corner.y + down).clamp(0.0, size.y - 1.0));
            texels.get(y as usize * *width as usize + x as usize).copied().unwrap_or_default()
        };
        let [above, below] = [0.0, 1.0].map(|down| texel(0.0, down).lerp(texel(1.0, down), share.x));
        (above.lerp(below, share.y) * self.tint).max(Vec3::ZERO)
    }
}

fn equal_area_square(direction: DVec3) -> DVec2 {
    let radius = (1.0 - direction.z.abs()).max(0.0).sqrt();
    let v = radius * direction.y.abs().atan2(direction.x.abs()) / FRAC_PI_2;
    let folded = if direction.z < 0.0 { DVec2::new(1.0 - v, 1.0 - (radius - v)) } else { DVec2::new(radius - v, v) };
    (folded.copysign(direction.truncate()) + 1.0) / 2.0
}
