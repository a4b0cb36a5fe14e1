//! A GPU path tracer with a CPU reference that validates it.

#![warn(missing_docs)]

mod error;
mod film;
mod image_io;
mod import;
pub mod math;
mod scene;

pub use error::{Error, Result};
pub use film::{Film, ToneMap};
pub use glam;
pub use import::load;
pub use scene::{
    Camera, Environment, Filter, Integrator, Light, Material, MaterialId, Mesh, Object, Scene, SceneBuilder, Settings,
};
