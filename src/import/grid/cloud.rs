//! Makes a model of a grid that is given alone.

use std::path::Path;

use glam::Vec3;

use super::read_grid;
use crate::import::{LoadOptions, Model, Sources};
use crate::{Grid, Medium, Object, Result};

/// Through the side of a cube that would hold it all, which looks thick, yet lets light in.
const OPTICAL_DEPTH: f64 = 12.0;
/// White smoke would vanish in the studio's even light. This comes out near the slate blue of a model without materials.
const ALBEDO: Vec3 = Vec3::new(0.62, 0.76, 0.9);

/// A file's values have no unit, so the density is chosen for its shape to show.
pub(in crate::import) fn read_cloud(path: &Path, _: &LoadOptions, sources: &Sources) -> Result<Model> {
    let (grid, mut model) = (read_grid(path, None, sources)?, Model::default());
    if grid.bricks.is_empty() {
        model.contents.warnings.push("no voxel is above zero, so there is nothing to see".to_owned());
    }
    let (bounds, name) = (grid.bounds(), path.file_stem().unwrap_or_default().to_string_lossy());
    let medium = Medium::new(Vec3::splat(density_to_show(&grid)), ALBEDO).grid(grid);
    model.contents.add(Object::cuboid(bounds.center(), bounds.size()).medium(medium).name(name));
    Ok(model)
}

fn density_to_show(grid: &Grid) -> f32 {
    // The value that most of its matter is at. Wisps, however many, barely move it.
    let typical = grid.sum_of_squares() / grid.sum();
    let volume = grid.sum() / typical * grid.transform.matrix3.determinant().abs();
    let density = OPTICAL_DEPTH / (typical * volume.cbrt());
    if density.is_finite() { density.min(1e30) as f32 } else { 1.0 }
}
