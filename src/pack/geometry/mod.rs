//! Shapes and objects.

mod attributes;
mod packing;
mod prototypes;
pub(super) mod records;
pub(super) mod shapes;
mod space;

pub(crate) use packing::{Geometry, Variant};
pub(crate) use space::Space;
