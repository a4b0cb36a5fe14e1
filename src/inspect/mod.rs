//! Answers questions about a render.

mod bias;
mod compare;
mod coordinates;
mod diagram;
mod frustum;
mod probe;
mod samples;
mod sheet;
mod sight;
mod statistics;

pub use compare::{Comparison, compare};
pub use coordinates::RayHit;
pub use probe::{Bounce, Event, Parting, Probe, ShadowRay, Trail, probe};
pub use sight::{Observer, Sight, Sighting, Survey};
pub use statistics::Statistics;
