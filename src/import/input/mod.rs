//! File access and text, written once for every format.

pub(crate) mod gzip;
pub(crate) mod names;
pub(super) mod resolver;
mod sandbox;
pub(super) mod sources;
pub(super) mod statements;
pub(crate) mod text;
