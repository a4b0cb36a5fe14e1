//! Range checks, whose failures name the key at fault so that a loader can point at its line.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};

use crate::Error;

/// No coordinate or length may exceed this, so that squares and cubes of them stay finite.
pub(crate) const LARGEST_COORDINATE: f64 = 1e30;
/// No radiance, intensity or irradiance may exceed this.
pub(crate) const BRIGHTEST: f32 = 1e30;

/// A value out of range.
#[derive(Debug)]
pub(crate) struct Flaw {
    /// The value's key in a scene file.
    pub key: &'static str,
    /// Completes a sentence that begins with the key.
    pub problem: String,
}

pub(crate) type Checked = Result<(), Flaw>;

impl Flaw {
    pub fn within(self, place: impl Display) -> Error {
        Error::Invalid(format!("{place}: `{}` {}", self.key, self.problem))
    }
}

pub(crate) fn require(holds: bool, key: &'static str, problem: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Flaw { key, problem: problem.to_string() }) }
}

pub(crate) fn between<T: PartialOrd + Display>(key: &'static str, value: T, range: RangeInclusive<T>) -> Checked {
    require(range.contains(&value), key, format_args!("must be from {} to {}, not {value}", range.start(), range.end()))
}

pub(crate) fn length(key: &'static str, value: f64) -> Checked {
    require(value > 0.0, key, format_args!("must be above 0, not {value}"))?;
    point(key, DVec3::splat(value))
}

pub(crate) fn point(key: &'static str, value: DVec3) -> Checked {
    let in_range = value.abs().cmple(DVec3::splat(LARGEST_COORDINATE)).all();
    require(in_range, key, format_args!("must be finite and within ±{LARGEST_COORDINATE:e}"))
}

pub(crate) fn direction(key: &'static str, value: DVec3) -> Checked {
    point(key, value)?;
    require(value.try_normalize().is_some(), key, "must not be zero")
}

/// A share of light, which cannot exceed the whole.
pub(crate) fn reflectance(key: &'static str, value: Vec3) -> Checked {
    let in_range = value.cmpge(Vec3::ZERO).all() && value.cmple(Vec3::ONE).all();
    require(in_range, key, format_args!("must have components from 0 to 1, not {value}"))
}

pub(crate) fn light(key: &'static str, value: Vec3) -> Checked {
    let in_range = value.cmpge(Vec3::ZERO).all() && value.cmple(Vec3::splat(BRIGHTEST)).all();
    require(in_range, key, format_args!("must be from 0 to {BRIGHTEST:e}"))
}
