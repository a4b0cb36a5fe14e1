//! Other renderers' participating media.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::node::Node;
use crate::scene::parameters::Parameters;
use crate::{Medium, Result, SceneBuilder};

/// As much as a medium of ours may have.
const MOST_ANISOTROPY: f64 = 0.99;

/// From the coefficients of absorption and of scattering.
pub(in crate::import) fn of_coefficients(absorption: Vec3, scattering: Vec3) -> Medium {
    let density = absorption + scattering;
    Medium::new(density, scattering / density.max(Vec3::splat(f32::MIN_POSITIVE)))
}

/// The medium of `node`, once it has been checked.
pub(in crate::import) fn finished(medium: Medium, anisotropy: f64, node: &Node) -> Result<Arc<Medium>> {
    let color = medium.color.clamp(Vec3::ZERO, Vec3::ONE);
    let medium = Medium { color, ..medium }.anisotropy(anisotropy.clamp(-MOST_ANISOTROPY, MOST_ANISOTROPY) as f32);
    if medium.grid_to_world.is_some_and(|to_world| !to_world.inverse().is_finite()) {
        return Err(node.place.error(format_args!("the grid of the {node} is scaled to nothing along some axis")));
    }
    node.place.locate(medium.check_ranges()).map(|()| Arc::new(medium))
}

/// Grids that are placed in the world do not follow their objects.
pub(super) fn move_grids(builder: &mut SceneBuilder, step: DAffine3) {
    let mut moved = HashMap::new();
    let sides = builder.objects.iter_mut().flat_map(|object| [&mut object.inside, &mut object.outside]);
    for medium in sides.chain([&mut builder.ambient]).flatten().filter(|medium| medium.grid.is_some()) {
        let grid_to_world = medium.grid_to_world.map(|to_world| step * to_world);
        let new = || (medium.clone(), Arc::new(Medium { grid_to_world, ..Medium::clone(medium) }));
        // The old one is kept, so that its address stays its own.
        *medium = moved.entry(Arc::as_ptr(medium)).or_insert_with(new).1.clone();
    }
}
