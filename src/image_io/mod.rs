//! Reads images within limits, and writes files atomically.

mod environment;
mod files;
mod format;
mod inputs;
mod jpeg;
pub(crate) mod ktx2;
mod limits;
mod linear;
mod lock;
mod memory;
pub(crate) mod openexr;
mod picture;
mod primaries;
mod texture;

pub(crate) use files::{Output, check_writable, extension, open_input, unusable_output, write_atomically};
pub(crate) use format::{Format, is_movie};
pub use inputs::Inputs;
pub(crate) use limits::is_past_limit;
pub(crate) use lock::Lock;
pub(crate) use memory::{BYTES_PER_INPUT_BYTE, Expansion, check_memory};
pub(crate) use picture::Picture;
