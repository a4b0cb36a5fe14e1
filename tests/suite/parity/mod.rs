//! One tracer against the other, and both against an independent renderer.

mod agreement;
mod guiding;
mod hardware;
mod limits;
mod media;
mod peers;
mod photons;
pub mod planted_faults;
mod probe;
mod reference;
mod vectors;

use crate::support::harness::Suite;

pub fn register(suite: &mut Suite) {
    agreement::register(suite);
    guiding::register(suite);
    hardware::register(suite);
    limits::register(suite);
    media::register(suite);
    peers::register(suite);
    photons::register(suite);
    planted_faults::register(suite);
    probe::register(suite);
    reference::register(suite);
    vectors::register(suite);
}
