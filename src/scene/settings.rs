//! The `[render]` table.

use super::check::Checked;
use super::parameters::Range::{Any, Between, Magnitude, Whole};
use super::parameters::{Choice, Parameters, parameter_table};
use crate::color::{Color, ToneMap};

parameter_table! {
    /// The size and quality of a render. Start from the default and set fields.
    #[non_exhaustive]
    pub struct Settings {
        /// Pixels across.
        pub width: u32 = 1280, Whole(1, 32_768);
        /// Pixels down.
        pub height: u32 = 720, Whole(1, 32_768);
        /// Samples per pixel.
        pub samples: u32 = 256, Whole(1, 1 << 30), not_in_samples();
        /// Scattering events per path: 0 shows emitters only, 1 adds direct light.
        pub max_bounces: u32 = 64, Whole(0, 1024);
        /// Follows light from small sources through glass and off mirrors, with photons. It is free where there is none.
        pub caustics: bool = true, Any;
        /// Learns where light comes from, and sends paths there. Left out, it is used where it pays.
        pub guiding: Option<bool> = None, Any;
        /// How light is followed: by path tracing, or as noise-free direct light with mirrors and refraction.
        pub integrator: Integrator = Integrator::Path, Any;
        /// How the samples of a pixel are spread over it and its neighbours.
        pub filter: Filter = Filter::BlackmanHarris, Any;
        /// Selects the random numbers.
        pub seed: u32 = 0, Any;
        /// Brightens PNG and JPEG pictures, in stops.
        pub exposure: f32 = 0.0, Between(-100.0, 100.0), not_in_samples();
        /// Fits radiance into PNG and JPEG pictures.
        pub tonemap: ToneMap = ToneMap::Neutral, Any, not_in_samples();
        /// Leaves the environment out of the camera's own view, and gives the picture an alpha channel.
        pub transparent: bool = false, Any;
        /// The colour behind the objects in PNG and JPEG pictures, in the environment's place: a name, or "#rrggbb".
        pub background: Option<Color> = None, Any;
        /// Adds the ground truth (depth, position, normal and ids) and the denoisers' guides to the picture.
        pub passes: bool = false, Any;
        /// Stops sampling where the noise is down to this share of the brightness; try 0.02. It gathers the passes too.
        pub noise_threshold: Option<f32> = None, Between(1e-6, 1.0);
        /// The most radiance that a path may add after its second bounce. This trades fireflies for a darker picture.
        pub clamp: Option<f32> = None, Magnitude;
    }
}

parameter_table! {
    /// The keys of `[render]` that act when the scene is built, and so are no part of its [`Settings`].
    pub(crate) struct Presentation {
        /// Lays a grey shadow catcher under the lowest object.
        pub floor: bool = false, Any;
        /// Meters the picture's brightness; `exposure` adds to that.
        pub auto_exposure: bool = false, Any;
    }
}

/// How light is followed through the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Integrator {
    /// Path tracing, which converges to the true picture.
    #[default]
    Path,
    /// Direct light, mirrors and refraction, free of noise.
    Whitted,
}

/// How the samples of a pixel are spread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// A smooth window three pixels wide.
    #[default]
    BlackmanHarris,
    /// Evenly over the pixel's own square.
    Box,
    /// Falls evenly to nothing, one pixel from the middle.
    Tent,
    /// A bell with a standard deviation of half a pixel, cut off at two pixels.
    Gaussian,
}

impl Integrator {
    /// Each integrator with its name in scene files and on the command line.
    pub const NAMES: &[(&str, Self)] = &[("path", Self::Path), ("whitted", Self::Whitted)];
}

impl Filter {
    /// Each filter with its name in scene files and on the command line.
    pub const NAMES: &[(&str, Self)] = &[
        ("blackman-harris", Self::BlackmanHarris),
        ("box", Self::Box),
        ("tent", Self::Tent),
        ("gaussian", Self::Gaussian),
    ];
}

impl Choice for Integrator {
    const CHOICES: &[(&str, Self)] = Self::NAMES;
}

impl Choice for Filter {
    const CHOICES: &[(&str, Self)] = Self::NAMES;
}

impl Choice for ToneMap {
    const CHOICES: &[(&str, Self)] = Self::NAMES;
}

impl Settings {
    /// Changes the size. One side given alone keeps the aspect ratio.
    pub fn resize(&mut self, width: Option<u32>, height: Option<u32>) {
        let scaled = |side: u32, ratio: f64| ((f64::from(side) * ratio).round() as u32).max(1);
        (self.width, self.height) = match (width, height) {
            (Some(width), Some(height)) => (width, height),
            (Some(width), None) => (width, scaled(width, 1.0 / self.aspect())),
            (None, Some(height)) => (scaled(height, self.aspect()), height),
            (None, None) => (self.width, self.height),
        };
    }

    pub(crate) fn has_passes(&self) -> bool {
        self.passes || self.noise_threshold.is_some()
    }

    /// Whether the camera sees the objects alone, to be laid over something else.
    pub(crate) fn is_cut_out(&self) -> bool {
        self.transparent || self.background.is_some()
    }

    pub(crate) fn aspect(&self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }

    pub(crate) fn check(&self) -> Checked {
        self.check_ranges()
    }
}
