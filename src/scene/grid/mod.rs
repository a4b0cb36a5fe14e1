//! Densities that vary through space.

mod bricks;
mod builder;

pub use bricks::Grid;
pub(crate) use bricks::{BRICK_SIZE, BRICK_VOXELS, Brick};
pub(crate) use builder::GridBuilder;
