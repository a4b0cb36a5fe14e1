//! How the files of other programs render.

mod animation;
mod assets;
mod changes;
mod gltf;
mod models;
mod more_assets;

use crate::support::harness::Suite;

pub fn register(suite: &mut Suite) {
    animation::register(suite);
    assets::register(suite);
    changes::register(suite);
    gltf::register(suite);
    models::register(suite);
    more_assets::register(suite);
}
