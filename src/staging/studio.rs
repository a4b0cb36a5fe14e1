//! The light of a bare model: a photographer's studio, painted into an environment map.
//!
//! It is laid out for the camera that frames a scene, which stands at an azimuth of 29° and looks down by 19°. The camera
//! sees the room without its soft boxes.

use std::sync::{Arc, LazyLock};

use glam::{Mat3, Vec2, Vec3};

use crate::Environment;
use crate::scene::{Sky, SkyImage};

const WIDTH: u32 = 512;
const HEIGHT: u32 = WIDTH / 2;
/// Dark walls give metal and glass the contrast that shows their shape.
const WALLS: f32 = 0.13;
const CEILING: f32 = 0.3;
const GROUND: f32 = 0.26;
/// The middle of the pool of light on the backdrop, behind the model.
const BACKDROP: f32 = 0.52;
const BACKDROP_AT: [f32; 2] = [209.0, -19.0];
/// The outer share of a soft box over which it fades.
const SOFT_EDGE: f32 = 0.2;

/// Angles are in degrees. Azimuth runs from +Z towards +X.
struct SoftBox {
    azimuth_and_elevation: [f32; 2],
    width_and_height: [f32; 2],
    radiance: f32,
}

const SOFT_BOXES: [SoftBox; 5] = [
    // The key, to the left of the camera.
    SoftBox { azimuth_and_elevation: [-22.0, 44.0], width_and_height: [40.0, 36.0], radiance: 7.5 },
    // The fill, to its right.
    SoftBox { azimuth_and_elevation: [88.0, 14.0], width_and_height: [36.0, 50.0], radiance: 1.7 },
    // Overhead and a little behind, for the sheen on top faces.
    SoftBox { azimuth_and_elevation: [209.0, 62.0], width_and_height: [64.0, 30.0], radiance: 2.2 },
    // Two strips that draw the outline.
    SoftBox { azimuth_and_elevation: [140.0, 24.0], width_and_height: [12.0, 44.0], radiance: 4.0 },
    SoftBox { azimuth_and_elevation: [278.0, 24.0], width_and_height: [12.0, 44.0], radiance: 3.0 },
];

/// Every call gives the same image, which is made once.
pub(crate) fn studio() -> Environment {
    static STUDIO: LazyLock<Environment> = LazyLock::new(paint);
    STUDIO.clone()
}

fn paint() -> Environment {
    let backdrop = direction(BACKDROP_AT);
    let panels = SOFT_BOXES.each_ref().map(Panel::new);
    let texel = |index: u32| {
        let [across, down] = [index % WIDTH, index / WIDTH].map(|steps| (steps as f32 + 0.5) * 180.0 / HEIGHT as f32);
        let towards = direction([270.0 - across, 90.0 - down]);
        let bare = room(towards, backdrop);
        (Vec3::splat(bare + panels.iter().map(|panel| panel.radiance(towards)).sum::<f32>()), Vec3::splat(bare))
    };
    // Not in parallel: a pool thread that waited here could take up a job that asks for the studio again.
    let (texels, backdrop) = (0..WIDTH * HEIGHT).map(texel).unzip();
    Environment::of(Sky::Image(Arc::new(SkyImage { width: WIDTH, height: HEIGHT, texels, backdrop })))
}

fn direction(azimuth_and_elevation: [f32; 2]) -> Vec3 {
    let [(right, front), (up, level)] = azimuth_and_elevation.map(|degrees| degrees.to_radians().sin_cos());
    Vec3::new(right * level, up, front * level)
}

fn room(towards: Vec3, backdrop: Vec3) -> f32 {
    let plain = WALLS + (CEILING - WALLS) * ramp(0.1, 0.9, towards.y) + (GROUND - WALLS) * ramp(0.05, -0.35, towards.y);
    plain + (BACKDROP - plain) * ramp(0.35, 1.15, towards.dot(backdrop))
}

/// Rises smoothly from 0 at `start` to 1 at `end`.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A soft box as a rectangle at unit distance.
struct Panel {
    to_local: Mat3,
    half_size: Vec2,
    radiance: f32,
}

impl Panel {
    fn new(soft_box: &SoftBox) -> Self {
        let axis = direction(soft_box.azimuth_and_elevation);
        let across = Vec3::Y.cross(axis).normalize();
        Self {
            to_local: Mat3::from_cols(across, axis.cross(across), axis).transpose(),
            half_size: Vec2::from(soft_box.width_and_height).map(|degrees| (degrees.to_radians() / 2.0).tan()),
            radiance: soft_box.radiance,
        }
    }

    fn radiance(&self, towards: Vec3) -> f32 {
        let local = self.to_local * towards;
        if local.z <= 0.0 {
            return 0.0;
        }
        let place = (local.truncate() / local.z / self.half_size).abs();
        // Like a real one, it is brightest in the middle.
        let glow = 1.0 - 0.15 * place.length_squared().min(2.0);
        self.radiance * glow * place.map(|offset| ramp(1.0, 1.0 - SOFT_EDGE, offset)).element_product()
    }
}
