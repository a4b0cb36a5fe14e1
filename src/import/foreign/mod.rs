//! What the readers of other renderers' scenes share. Mitsuba's and pbrt's files both come down to typed nodes with
//! named properties, and describe much the same things.

pub(super) mod draft;
pub(super) mod files;
pub(super) mod lamps;
pub(super) mod lens;
pub(super) mod look;
pub(super) mod media;
pub(super) mod meshes;
pub(super) mod node;
pub(super) mod outlines;
pub(super) mod paint;
pub(super) mod place;
pub(super) mod sky;
pub(super) mod spectrum;
pub(super) mod warnings;
