//! The volumes that a ray is in, and what they do to it.

pub(crate) mod connection;
pub(crate) mod contents;
pub(crate) mod dispersion;
pub(crate) mod flight;
mod grid;
pub(crate) mod phase;
pub(crate) mod stack;
pub(crate) mod subsurface;
