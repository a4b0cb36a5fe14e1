//! Vector optics, bounding boxes, view cones and plane geometry, on [`glam`].

mod bounds;
mod cone;
pub(crate) mod microfacet;
pub mod planar;
mod vector;

pub use bounds::Bounds;
pub use cone::ViewCone;
pub use vector::{clamp, cross, dot, length, normalize, product, reflect, refract};
