//! What each format's reader gives: the places of its frames, and a way to read one.

use super::cloud::Cloud;
use crate::import::ParticleOptions;
use crate::import::input::text::Lines;

/// Reads one frame.
pub(super) type Decoder = Box<dyn Fn(Lines, &ParticleOptions) -> Result<Cloud, String> + Send + Sync>;

/// Where the frames of a text lie, up to any that is flawed, and how to read one.
pub(super) type Frames<'a> = (Box<dyn Iterator<Item = Result<Lines<'a>, String>> + 'a>, Decoder);

pub(super) fn one_frame(lines: Lines, decode: Decoder) -> Frames {
    (Box::new(std::iter::once(Ok(lines))), decode)
}
