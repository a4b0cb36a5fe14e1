//! Light from infinitely far away, in every direction.

use std::sync::Arc;

use glam::{DMat3, Vec3};

use super::daylight::Daylight;
use super::light::Light;
use crate::scene::check::{self, BRIGHTEST, Checked, require};

/// What a ray sees when it leaves the scene. Black by default.
#[derive(Clone, Debug)]
pub struct Environment {
    pub(crate) sky: Sky,
    pub(crate) strength: f32,
    /// Degrees, right-handed about +Y.
    pub(crate) rotation: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Sky {
    Color(Vec3),
    Gradient { bottom: Vec3, top: Vec3 },
    Image(Arc<SkyImage>),
    Daylight(Daylight),
}

#[derive(Debug)]
pub(crate) struct SkyImage {
    pub width: u32,
    pub height: u32,
    pub texels: Vec<Vec3>,
    /// What the camera sees in their place, or nothing. Only the studio has these.
    pub backdrop: Vec<Vec3>,
}

impl SkyImage {
    /// All of it but the sun.
    pub fn of(daylight: &Daylight) -> Self {
        let [width, height] = Daylight::IMAGE_SIZE;
        Self { width, height, texels: daylight.texels(), backdrop: Vec::new() }
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self::color(Vec3::ZERO)
    }
}

impl Environment {
    pub(crate) fn of(sky: Sky) -> Self {
        Self { sky, strength: 1.0, rotation: 0.0 }
    }

    /// The same radiance from every direction.
    pub fn color(radiance: impl Into<Vec3>) -> Self {
        Self::of(Sky::Color(radiance.into()))
    }

    /// Radiance that is linear in the direction's y, from straight down to straight up.
    pub fn gradient(bottom: impl Into<Vec3>, top: impl Into<Vec3>) -> Self {
        Self::of(Sky::Gradient { bottom: bottom.into(), top: top.into() })
    }

    /// An equirectangular map of linear radiance, row by row: the top row is +Y and the centre column +X.
    pub fn image(width: u32, height: u32, texels: Vec<Vec3>) -> Self {
        Self::of(Sky::Image(Arc::new(SkyImage { width, height, texels, backdrop: Vec::new() })))
    }

    /// The sun, a clear sky and a plain ground, at a brightness that suits the default exposure.
    ///
    /// The sun stands `elevation` degrees above the horizon, and a little below it gives dusk. An `azimuth` of 0 puts it
    /// towards +Z, and 90 towards +X. `turbidity` runs from 1, the clearest air, through 3, a fine day, to 10, thick haze.
    pub fn daylight(elevation: f64, azimuth: f64, turbidity: f64) -> Self {
        Self::of(Sky::Daylight(Daylight { elevation, azimuth, turbidity, absolute: None }))
    }

    pub(crate) fn as_daylight(&self) -> Option<&Daylight> {
        if let Sky::Daylight(daylight) = &self.sky { Some(daylight) } else { None }
    }

    /// The sun of daylight, while it is up.
    pub(crate) fn sun(&self) -> Option<Light> {
        self.as_daylight()?.sun(DMat3::from_rotation_y(self.rotation.to_radians()), self.strength)
    }

    pub(crate) fn is_studio(&self) -> bool {
        matches!(&self.sky, Sky::Image(image) if !image.backdrop.is_empty())
    }

    /// Multiplies the radiance.
    #[must_use]
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Turns the environment about +Y, right-handed, in degrees.
    #[must_use]
    pub fn rotation(self, degrees: f64) -> Self {
        Self { rotation: degrees, ..self }
    }

    /// Images count as the same only if they are shared.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        let is_same_sky = match (&self.sky, &other.sky) {
            (Sky::Color(own), Sky::Color(other)) => own == other,
            (Sky::Gradient { bottom, top }, Sky::Gradient { bottom: low, top: high }) => (bottom, top) == (low, high),
            (Sky::Image(own), Sky::Image(other)) => Arc::ptr_eq(own, other),
            (Sky::Daylight(own), Sky::Daylight(other)) => own == other,
            _ => false,
        };
        is_same_sky && (self.strength, self.rotation) == (other.strength, other.rotation)
    }

    pub(crate) fn check(&self) -> Checked {
        check::light("strength", Vec3::splat(self.strength))?;
        require(self.rotation.is_finite(), "rotation", "must be finite")?;
        match &self.sky {
            Sky::Color(color) => check::light("color", *color),
            Sky::Gradient { bottom, top } => check::light("gradient", *bottom).and(check::light("gradient", *top)),
            Sky::Daylight(daylight) => daylight.check(),
            Sky::Image(image) => {
                let count = u64::from(image.width) * u64::from(image.height);
                require(count > 0 && count == image.texels.len() as u64, "image", "must have width × height texels")?;
                let valid = image.texels.iter().all(|texel| check::light("image", *texel).is_ok());
                require(valid, "image", format_args!("must have texels from 0 to {BRIGHTEST:e}"))
            }
        }
    }
}
