//! The vertices of a mesh format that no face joins, drawn as those of a point file are.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec4};

use super::options::ParticleOptions;
use super::{Cloud, draw};
use crate::Particles;
use crate::scene::Shape;

/// One sphere for each of `positions`, which must be finite. `colors` are linear, and may be empty.
pub(in crate::import) fn spheres(
    positions: &[DVec3],
    colors: &[Vec4],
    options: &ParticleOptions,
) -> Result<Particles, String> {
    let mut cloud = Cloud::new(&["x", "y", "z"], options)?;
    for position in positions {
        cloud.push(|axis| Ok(position[axis]))?;
    }
    cloud.tints = colors.iter().map(|color| color.clamp(Vec4::ZERO, Vec4::ONE).truncate()).collect();
    let drawn = draw(cloud, Path::new(""), options).map_err(|error| match error {
        crate::Error::Input { message, .. } => message,
        other => other.to_string(),
    })?;
    let Some(Shape::Particles(particles)) = drawn.contents.objects.into_iter().next().map(|object| object.shape) else {
        return Err("it has no points".to_owned());
    };
    Ok(Arc::unwrap_or_clone(particles))
}
