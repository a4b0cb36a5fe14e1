//! Finished pixels, and their way to a display or a file.

mod comment;
mod display;
mod file;
mod ground_truth;
mod highlights;
mod layers;
mod legend;
mod manifest;
mod movie;
pub(crate) mod part;
pub(crate) mod passes;
mod pixels;
mod region;
mod shadow;
mod stamp;

pub(crate) use ground_truth::{FirstSurface, GroundTruth};
pub(crate) use legend::Overlay;
pub(crate) use manifest::Manifest;
pub use movie::Movie;
pub(crate) use passes::DenoisingFeatures;
pub use passes::Pass;
pub use pixels::Film;
pub(crate) use pixels::{Provenance, crop, paste};
pub use region::Region;
pub use stamp::{Completion, Stamp};
