//! Shapes, their placement as objects, and the bounds of many objects.

mod cylinder;
mod extent;
mod object;
mod outline;
mod particles;
mod subject;

pub(crate) use cylinder::around_segment;
pub(super) use extent::boxes;
pub use object::Object;
pub(crate) use object::Shape;
pub(super) use outline::{corners, outline, revolved, thinned};
pub use particles::Particles;
pub(crate) use particles::{Capsule, Labels};
pub(super) use subject::subject;
