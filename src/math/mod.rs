//! Vector optics and bounding boxes, on [`glam`].

mod bounds;
pub(crate) mod microfacet;
mod vector;

pub use bounds::Bounds;
pub use vector::{clamp, cross, dot, length, normalize, product, reflect, refract};
