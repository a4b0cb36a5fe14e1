//! Pictures and samples against closed forms and brute force.

pub mod caustics;
mod contacts;
mod cutouts;
mod daylight;
pub mod dispersion;
mod environment;
mod field_faults;
mod furnace;
mod ground_truth;
pub mod guiding;
mod lens;
mod lights;
mod lobes;
pub mod media;
mod optics;
mod particles;
mod passes;
pub mod pbr;
mod slivers;
pub mod subsurface;
mod textures;
mod thin_films;
mod translucency;
pub mod traversal;
mod visible;
mod whitted;
mod windows;

use crate::support::harness::Suite;

pub fn register(suite: &mut Suite) {
    caustics::register(suite);
    contacts::register(suite);
    cutouts::register(suite);
    dispersion::register(suite);
    daylight::register(suite);
    environment::register(suite);
    field_faults::register(suite);
    furnace::register(suite);
    ground_truth::register(suite);
    guiding::register(suite);
    lens::register(suite);
    lights::register(suite);
    lobes::register(suite);
    media::register(suite);
    optics::register(suite);
    particles::register(suite);
    passes::register(suite);
    pbr::register(suite);
    slivers::register(suite);
    subsurface::register(suite);
    textures::register(suite);
    thin_films::register(suite);
    translucency::register(suite);
    traversal::register(suite);
    visible::register(suite);
    whitted::register(suite);
    windows::register(suite);
}
