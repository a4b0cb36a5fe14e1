//! A GPU path tracer with a CPU reference that validates it.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod cpu;
mod denoise;
mod error;
mod film;
mod gpu;
mod image_io;
mod import;
mod inspect;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
pub mod math;
mod mirror;
mod pack;
mod render;
mod scene;
#[cfg(feature = "viewer")]
mod viewer;

pub use denoise::Denoiser;
pub use error::{Error, Result};
pub use film::{Film, Pass, Region, ToneMap};
pub use glam;
pub use gpu::Traversal;
pub use import::{AtomStyle, ColorMap, LoadOptions, ParticleOptions, load, load_with};
pub use inspect::{
    Bounce, Comparison, Event, Observer, Parting, Probe, RayHit, ShadowRay, Sight, Sighting, Statistics, Survey, Trail,
    compare, probe,
};
pub use render::{Device, DeviceInfo, DeviceKind, Progress, RenderOptions, Renderer, merge, render};
pub use scene::{
    AlphaMode, Camera, Environment, Filter, Image, Integrator, Light, Material, MaterialId, Mesh, Object, Particles,
    Pbr, Scene, SceneBuilder, Settings, Slot, Texture, Wrap,
};
#[cfg(feature = "viewer")]
pub use viewer::{ViewOptions, view};
