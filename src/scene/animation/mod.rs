//! What moves in a scene, and when.

mod camera_track;
mod motion;
mod timing;
mod track;

pub(crate) use camera_track::{CameraTrack, hermite};
pub(crate) use motion::{Edit, Motion, Sweep, spliced};
pub use timing::Timing;
pub(crate) use track::{Clip, Length, Moves, Snapshot, Track};
