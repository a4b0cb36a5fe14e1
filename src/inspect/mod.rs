//! Answers questions about a render.

mod bias;
mod compare;
mod sheet;
mod statistics;

pub use compare::{Comparison, compare};
pub use statistics::Statistics;
