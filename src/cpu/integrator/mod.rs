//! From a pixel to the radiance of one sample.

pub(crate) mod camera;
pub(crate) mod catcher;
mod cutout;
pub(crate) mod path;
pub(crate) mod photon;
pub(crate) mod roulette;
mod shade_background;
mod shade_medium;
pub(crate) mod shade_shadow;
pub(crate) mod shade_surface;
pub(crate) mod state;
pub(crate) mod whitted;
