//! The sun and a clear sky, which become an ordinary sun light and an ordinary image.
//!
//! The sky is that of Hošek and Wilkie, "An Analytic Model for Full Spectral Sky-Dome Radiance" (2012).

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{DMat3, DVec3, Mat3, Vec2, Vec3};
use hw_skymodel::rgb::{Channel, SkyParams, SkyState};
use rayon::prelude::*;

use super::extinction::Extinction;
use super::light::Light;
use crate::scene::check::{self, Checked, between, require};

/// The model's colours are sums over the spectrum. This is the sum of the eye's sensitivity, in nanometres.
const SPECTRUM_WIDTH: f32 = 106.857;
const GROUND_ALBEDO: f32 = 0.3;
/// The ground fades into the horizon's haze over about this angle, in radians.
const HAZE_DEPTH: f32 = 0.03;
/// Below this height the model darkens to a line along the horizon, so the haze takes its colour from here.
const LOWEST_SKY: f32 = 0.02;
/// The model ends at sunset. After it, each primary falls by a factor of e in this many degrees.
const DUSK: Vec3 = Vec3::new(2.5, 3.0, 4.0);

/// The colour of sun and sky together by day, which is shown as white.
const WHITE: Vec3 = Vec3::new(1.1, 1.0, 0.9);
/// The irradiance that exposure aims at, which shows a white of 0.8 a little below 1.
const EXPOSED: f32 = 3.35;
/// Exposure goes by a surface that faces the sun, and for this share by level ground.
const LEVEL_SHARE: f32 = 0.25;
/// Exposure does not make up for this much irradiance, so that sunset is darker than noon.
const UNADAPTED: f32 = 0.1;

/// Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Daylight {
    pub elevation: f64,
    pub azimuth: f64,
    pub turbidity: f64,
    /// Without these it is exposed and white-balanced, and has a ground.
    pub absolute: Option<Absolute>,
}

/// Daylight as another renderer has it: in physical units, and black below the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Absolute {
    /// Of the ground, which brightens the sky.
    pub albedo: Vec3,
    pub sky_scale: f32,
    pub sun_scale: f32,
    pub sun_angle: f64,
    pub extinction: Extinction,
    /// From the axes in which +Y is the zenith.
    pub to_world: DMat3,
}

impl Default for Daylight {
    fn default() -> Self {
        Self { elevation: 40.0, azimuth: 70.0, turbidity: 3.0, absolute: None }
    }
}

impl Daylight {
    pub const IMAGE_SIZE: [u32; 2] = [512, 256];
    /// Across the real sun.
    pub const SUN_ANGLE: f64 = 0.5358;

    pub fn check(&self) -> Checked {
        between("elevation", self.elevation, -90.0..=90.0)?;
        between("azimuth", self.azimuth, -3600.0..=3600.0)?;
        between("turbidity", self.turbidity, 1.0..=10.0)?;
        let Some(absolute) = &self.absolute else { return Ok(()) };
        check::reflectance("albedo", absolute.albedo)?;
        between("sky_scale", absolute.sky_scale, 0.0..=1e20)?;
        between("sun_scale", absolute.sun_scale, 0.0..=1e20)?;
        between("sun_aperture", absolute.sun_angle, 0.0..=180.0)?;
        require(absolute.to_world.determinant().is_normal(), "to_world", "must not be zero along any axis")
    }

    /// With the whole of daylight turned by `turn` and multiplied by `strength`. There is none once it has set.
    pub fn sun(&self, turn: DMat3, strength: f32) -> Option<Light> {
        let (scale, angle, to_world) = match &self.absolute {
            Some(absolute) => (Vec3::splat(absolute.sun_scale), absolute.sun_angle, turn * absolute.to_world),
            None => (self.exposure(&SkyModel::new(self)?), Self::SUN_ANGLE, turn),
        };
        let irradiance = self.sun_irradiance() * self.risen_share() * scale * strength;
        let direction = -(to_world * towards(self.elevation, self.azimuth));
        (irradiance != Vec3::ZERO).then(|| Light::sun(direction, angle, irradiance))
    }

    /// All but the sun, as the texels of an equirectangular image.
    pub fn texels(&self) -> Vec<Vec3> {
        let [width, height] = Self::IMAGE_SIZE;
        let Some(sky) = SkyModel::new(self) else { return vec![Vec3::ZERO; (width * height) as usize] };
        let (scale, to_local, ground) = match &self.absolute {
            Some(absolute) => (Vec3::splat(absolute.sky_scale), upright(absolute.to_world), None),
            None => (self.exposure(&sky), Mat3::IDENTITY, Some(self.on_level_ground(&sky) * GROUND_ALBEDO / PI)),
        };
        let scale = scale * (self.elevation.min(0.0) as f32 / DUSK).exp();
        let texel = |index: u32| {
            let around = Vec2::from_angle(TAU * (((index % width) as f32 + 0.5) / width as f32 - 0.5));
            let polar = Vec2::from_angle(PI * ((index / width) as f32 + 0.5) / height as f32);
            let direction = (to_local * Vec3::new(polar.y * around.x, polar.x, polar.y * around.y)).normalize_or_zero();
            let radiance = match ground {
                Some(ground) if direction.y < -10.0 * HAZE_DEPTH => ground,
                Some(ground) => {
                    let above = sky.radiance(direction.with_y(direction.y.max(LOWEST_SKY)).normalize());
                    ground.lerp(above, (direction.y.min(0.0) / HAZE_DEPTH).exp())
                }
                None if direction.y < 0.0 => Vec3::ZERO,
                None => sky.radiance(direction),
            };
            scale * radiance
        };
        (0..width * height).into_par_iter().map(texel).collect()
    }

    /// As if it sank no lower than the horizon.
    fn sun_irradiance(&self) -> Vec3 {
        let extinction = self.absolute.map_or(Extinction::HosekWilkie, |absolute| absolute.extinction);
        extinction.irradiance(self.elevation.max(0.0) as f32, self.turbidity as f32)
    }

    fn risen_share(&self) -> f32 {
        (0.5 + self.elevation / Self::SUN_ANGLE).clamp(0.0, 1.0) as f32
    }

    fn exposure(&self, sky: &SkyModel) -> Vec3 {
        let level = self.on_level_ground(sky);
        let from_ground = level * GROUND_ALBEDO * (1.0 - sky.sun.y) / 2.0;
        let facing = self.sun_irradiance() + sky.irradiance(sky.sun) + from_ground;
        EXPOSED / ((facing.lerp(level, LEVEL_SHARE) / WHITE).max_element() + UNADAPTED) / WHITE
    }

    fn on_level_ground(&self, sky: &SkyModel) -> Vec3 {
        sky.irradiance(Vec3::Y) + self.sun_irradiance() * sky.sun.y
    }
}

fn towards(elevation: f64, azimuth: f64) -> DVec3 {
    DMat3::from_rotation_y(azimuth.to_radians()) * DMat3::from_rotation_x(-elevation.to_radians()) * DVec3::Z
}

/// The inverse, at a scale that single precision holds.
fn upright(to_world: DMat3) -> Mat3 {
    (to_world / to_world.y_axis.length()).inverse().as_mat3()
}

/// The sky above the horizon, under a sun that is no lower than that.
struct SkyModel {
    state: SkyState,
    sun: Vec3,
}

impl SkyModel {
    /// `None` if a value is out of range.
    fn new(daylight: &Daylight) -> Option<Self> {
        let elevation = daylight.elevation.max(0.0);
        let parameters = SkyParams {
            elevation: (elevation.to_radians() as f32).min(FRAC_PI_2),
            turbidity: daylight.turbidity as f32,
            albedo: daylight.absolute.map_or([GROUND_ALBEDO; 3], |absolute| absolute.albedo.into()),
        };
        Some(Self { state: SkyState::new(&parameters).ok()?, sun: towards(elevation, daylight.azimuth).as_vec3() })
    }

    fn radiance(&self, direction: Vec3) -> Vec3 {
        let [from_zenith, from_sun] = [Vec3::Y, self.sun].map(|axis| axis.dot(direction).clamp(-1.0, 1.0).acos());
        let sums = [Channel::R, Channel::G, Channel::B].map(|each| self.state.radiance(from_zenith, from_sun, each));
        Vec3::from(sums).max(Vec3::ZERO) / SPECTRUM_WIDTH
    }

    /// On a surface whose normal is in the sun's vertical plane, so that one side of that stands for both.
    fn irradiance(&self, normal: Vec3) -> Vec3 {
        const STEPS: u16 = 24;
        let middles = || (0..STEPS).map(|step| (f32::from(step) + 0.5) / f32::from(STEPS));
        let ring = |height: f32| {
            middles().map(move |around| {
                let flat =
                    Vec2::from_angle(self.sun.z.atan2(self.sun.x) + PI * around) * (1.0 - height * height).sqrt();
                let direction = Vec3::new(flat.x, height, flat.y);
                self.radiance(direction) * direction.dot(normal).max(0.0)
            })
        };
        middles().flat_map(ring).sum::<Vec3>() * TAU / f32::from(STEPS * STEPS)
    }
}
