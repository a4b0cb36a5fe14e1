//! The validated model of a scene, and its builder. Nothing here reads or writes files.

mod animation;
mod builder;
mod calibration;
mod camera;
mod check;
mod editor;
mod fingerprint;
mod frames;
mod framing;
mod grid;
mod legend;
mod lights;
mod materials;
mod medium;
mod mesh;
mod model;
mod names;
pub(crate) mod parameters;
mod settings;
mod shapes;
mod solids;

pub use animation::Timing;
pub(crate) use animation::{CameraTrack, Clip, Length, Moves, Snapshot, Track, hermite};
pub use builder::SceneBuilder;
pub use calibration::Calibration;
pub use camera::Camera;
pub(crate) use check::{BRIGHTEST, Flaw, LARGEST_COORDINATE};
pub use editor::SceneEditor;
pub use grid::Grid;
pub(crate) use grid::{BRICK_SIZE, BRICK_VOXELS, Brick, GridBuilder};
pub(crate) use legend::{Key, Legend};
pub(crate) use lights::{Absolute, Daylight, Extinction, LightKind, Sky, SkyImage};
pub use lights::{Environment, Light};
#[cfg(test)]
pub(crate) use materials::Channel;
pub use materials::{AlphaMode, Distribution, Image, Material, MaterialId, Pbr, Slot, Texture, Wrap};
pub(crate) use materials::{
    Conductor, Diffuse, Glass, MaterialKind, Metal, OpticalGlass, Texels, with_texture_inputs, with_textured_parameters,
};
pub use medium::Medium;
pub use mesh::Mesh;
pub(crate) use mesh::{Ring, revolved};
pub use model::Scene;
pub use names::Names;
pub(crate) use parameters::name_of;
pub(crate) use settings::Presentation;
pub use settings::{Filter, Integrator, Settings};
pub(crate) use shapes::{Capsule, Labels, Shape, around_segment};
pub use shapes::{Object, Particles};
pub(crate) use solids::{Body, Form, Neighbours, is_closed};
