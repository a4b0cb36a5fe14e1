//! Answers questions about a render.

mod bias;
mod compare;
mod sheet;

pub use compare::{Comparison, compare};
