//! pbrt's media.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::directives::MediumName;
use super::reader::Reader;
use crate::import::foreign::media::{finished, of_coefficients};
use crate::import::foreign::node::Node;
use crate::{Grid, Medium, Result};

impl Reader<'_> {
    pub fn define_medium(&mut self, node: &Node, to_world: DAffine3) -> Result<()> {
        let medium = match node.kind.as_str() {
            "homogeneous" => Some(self.new_medium(node, None)?),
            "uniformgrid" | "heterogeneous" => Some(self.new_medium(node, Some((listed_grid(node)?, to_world)))?),
            _ => {
                self.draft.warnings.left_out(node);
                None
            }
        };
        self.media.insert(node.name.clone(), medium);
        Ok(())
    }

    /// `None` for no medium, or one that is left out.
    pub fn medium(&self, name: &MediumName) -> Result<Option<Arc<Medium>>> {
        let Some((name, place)) = name.as_deref() else { return Ok(None) };
        self.media.get(name).cloned().ok_or_else(|| place.error(format_args!("no medium is called {name:?}")))
    }

    fn new_medium(&mut self, node: &Node, placed: Option<(Grid, DAffine3)>) -> Result<Arc<Medium>> {
        let scale = node.number("scale", 1.0)? as f32;
        let even =
            of_coefficients(self.even(node, &["sigma_a"], 1.0)? * scale, self.even(node, &["sigma_s"], 1.0)? * scale);
        let (grid, grid_to_world) = placed.map(|(grid, to_world)| (Arc::new(grid), to_world)).unzip();
        let anisotropy = node.number("g", 0.0)?;
        self.draft.warnings.unused(node, &[]);
        finished(Medium { grid, grid_to_world, ..even }, anisotropy, node)
    }
}

fn listed_grid(node: &Node) -> Result<Grid> {
    let size = [node.number("nx", 1.0)?, node.number("ny", 1.0)?, node.number("nz", 1.0)?].map(|count| count as u32);
    let values: Vec<f32> = node.numbers("density")?.iter().map(|&value| value as f32).collect();
    let (first, second) = (node.vector("p0", DVec3::ZERO)?, node.vector("p1", DVec3::ONE)?);
    Grid::from_values(size, &values, first.min(second), first.max(second)).map_err(|error| node.place.error(error))
}
