//! A GPU path tracer with a CPU reference that validates it.
//!
//! Make a [`Scene`] with a [`SceneBuilder`] or [`load()`] one, [`render`] it on a [`Device`], and save the [`Film`].
//! [`compare`] says whether a GPU's picture is the CPU's.
//!
//! ```
//! use raylume::{Device, Environment, Material, Object, SceneBuilder};
//!
//! let mut scene = SceneBuilder::new();
//! let gold = scene.material(Material::metal([1.0, 0.8, 0.3], 0.2));
//! scene.add(Object::sphere([0.0, 1.0, 0.0], 1.0).material(gold));
//! scene.environment(Environment::gradient([0.1; 3], [0.6, 0.7, 1.0]));
//! scene.settings().resize(Some(32), None);
//! let film = raylume::render(&scene.build()?, &Device::cpu())?;
//! assert_eq!((film.width(), film.height(), film.samples()), (32, 18, 256));
//! # Ok::<(), raylume::Error>(())
//! ```

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod color;
mod cpu;
mod denoise;
mod error;
mod film;
mod gpu;
mod image_io;
mod import;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod load;
pub mod math;
mod pack;
mod panics;
mod query;
mod render;
mod scene;
#[cfg(test)]
mod shader_checks;
mod shared;
mod staging;
mod validate;
#[cfg(feature = "viewer")]
mod viewer;

pub use color::{Color, ToneMap};
pub use denoise::Denoiser;
pub use error::{Error, Result};
pub use film::{Completion, Film, Movie, Pass, Region, Stamp};
pub use glam;
pub use gpu::Traversal;
pub use image_io::Inputs;
pub use import::{AtomStyle, ColorMap, CutAway, Keys, Lighting, LoadOptions, ParticleOptions, load_grid, scene_schema};
pub use load::{load, load_with};
pub use query::{Observer, RayHit, Sight, Sighting, Survey};
pub use render::{Device, DeviceInfo, DeviceKind, Progress, RenderOptions, Renderer, merge, render};
pub use scene::{
    AlphaMode, Calibration, Camera, Distribution, Environment, Filter, Grid, Image, Integrator, Light, Material,
    MaterialId, Medium, Mesh, Names, Object, Particles, Pbr, Scene, SceneBuilder, SceneEditor, Settings, Slot, Texture,
    Timing, Wrap,
};
pub use validate::{Bounce, Comparison, Event, Parting, Probe, ShadowRay, Statistics, Trail, compare, probe};
#[cfg(feature = "viewer")]
pub use viewer::{ViewOptions, view};

/// Has the manual's programs compiled with the other examples.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
struct Manual;
