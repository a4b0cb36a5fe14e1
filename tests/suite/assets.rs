//! The public models that `RAYLUME_ASSETS` points to.

use crate::harness::Suite;

pub fn register(_: &mut Suite) {}
