//! What surrounds the tracer: adaptive sampling, denoising, pieces and checkpoints.

mod adaptive;
mod checkpoints;
mod denoising;
mod edges;
mod edits;
pub mod parts;
mod repeatability;
mod speed;

use crate::support::harness::Suite;

pub fn register(suite: &mut Suite) {
    adaptive::register(suite);
    checkpoints::register(suite);
    denoising::register(suite);
    edges::register(suite);
    edits::register(suite);
    parts::register(suite);
    repeatability::register(suite);
    speed::register(suite);
}
