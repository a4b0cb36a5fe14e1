//! How glTF files render.

use crate::harness::Suite;

pub fn register(_: &mut Suite) {}
