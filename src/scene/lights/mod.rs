//! Light that comes from no surface: punctual lights and the environment.

mod daylight;
mod environment;
mod extinction;
mod light;

pub(crate) use daylight::{Absolute, Daylight};
pub use environment::Environment;
pub(crate) use environment::{Sky, SkyImage};
pub(crate) use extinction::Extinction;
pub use light::Light;
pub(crate) use light::LightKind;
