//! The reference tracer. Each file is the twin of the shader at the same path under `shaders/`: the same functions in
//! the same order, on the same tables and random numbers.

mod bsdf;
pub(crate) mod cast;
mod caustics;
mod film;
mod first_surface;
mod geometry;
mod guiding;
mod integrator;
mod kernel;
mod light;
mod math;
mod medium;
mod pilot;
mod prelude;
mod sampling;
#[cfg(feature = "internals")]
pub(crate) mod testing;
mod texture;

#[cfg(feature = "viewer")]
pub(crate) use cast::pick;
pub(crate) use first_surface::ground_truth;
pub(crate) use kernel::megakernel::{CpuTile, traversal_stats};
pub(crate) use kernel::probe;
pub(crate) use pilot::{plan_guide, plan_photons};
