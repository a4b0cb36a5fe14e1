//! What is gathered beside the picture, for compositing and for the denoisers.
//!
//! `brightness` and `variance_of_mean` are the twins of those in `shaders/film/variance.wgsl`.

use glam::{Vec3, Vec4};

use crate::shared::constants::BRIGHTEST_SQUARED;
use crate::shared::types::records;

/// In exposed radiance. The eye, like the usual relative error, forgives the noise of darker pixels.
pub(crate) const DARK: f32 = 0.1;

records! {
    /// A pixel's passes.
    struct DenoisingFeatures {
        albedo: Vec3,
        /// Of the pixel's mean brightness.
        variance: f32,
        normal: Vec3,
        /// The brightness of light in plain view, beyond the 1 that `albedo` can hold.
        glow: f32,
        /// These two are from the sample nearest the pixel's centre, whose `closeness` is the greatest. Unlike the ground
        /// truth they follow the lens, as a denoiser needs.
        depth: f32,
        object: u32,
        closeness: f32,
        /// The greatest weight of a path that went from a rough surface to a smooth one, as caustics do.
        focusing: f32,
    }
}

/// Something known of each pixel besides its colour. See [`Settings::passes`](crate::Settings::passes).
///
/// `Depth`, `Position`, `SurfaceNormal`, `Id` and `Material` are ground truth. They describe the first surface through
/// the pixel's centre, are the same for every seed and device, and are 0 where there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// The colour of the first surface that is no mirror or clear glass, or the light seen instead, up to 1.
    Albedo,
    /// That surface's shading normal, in the scene's axes.
    Normal,
    /// The distance to the first surface along the view axis.
    Depth,
    /// The number of its object, from 1 in the scene's order.
    Id,
    /// The variance of the pixel's brightness, which is the mean of its three channels.
    Variance,
    /// How many samples the pixel has.
    Samples,
    /// The point on the first surface, in the scene's axes.
    Position,
    /// Its unit normal there, on the camera's side. It is smooth where the mesh is, and ignores normal maps.
    SurfaceNormal,
    /// The number of its material, from 1 in the order of [`Names::materials`](crate::Names::materials).
    Material,
}

impl Pass {
    /// Each pass with the name of its EXR layer.
    pub const NAMES: &[(&str, Self)] = &[
        ("albedo", Self::Albedo),
        ("normal", Self::Normal),
        ("depth", Self::Depth),
        ("id", Self::Id),
        ("variance", Self::Variance),
        ("samples", Self::Samples),
        ("position", Self::Position),
        ("surface_normal", Self::SurfaceNormal),
        ("material", Self::Material),
    ];

    /// Whether the tracers gather it, so that a film has it without the ground truth.
    #[cfg(feature = "viewer")]
    pub(crate) fn is_sampled(self) -> bool {
        !matches!(self, Self::Position | Self::SurfaceNormal | Self::Material)
    }
}

pub(crate) fn brightness(color: Vec4) -> f32 {
    (color.truncate().element_sum() / 3.0).min(BRIGHTEST_SQUARED)
}

/// The variance of the mean of `count` samples, from their mean and the mean of their squares.
pub(crate) fn variance_of_mean(mean: Vec4, square: f32, count: u32) -> f32 {
    (square - brightness(mean).powi(2)).max(0.0) / (count.max(2) - 1) as f32
}

impl DenoisingFeatures {
    /// Undoes [`variance_of_mean`].
    pub fn mean_square(&self, mean: Vec4, count: u32) -> f32 {
        self.variance * count.saturating_sub(1) as f32 + brightness(mean).powi(2)
    }
}
