//! Sampling lights, and finding them by chance.

pub(crate) mod distant;
pub(crate) mod emission;
pub(crate) mod emitters;
pub(crate) mod sample;
pub(crate) mod segment;
pub(crate) mod selection;
