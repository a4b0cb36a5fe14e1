//! Mitsuba's media, with their volumes and phase functions.

use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::reader::Reader;
use crate::import::foreign::media::{finished, of_coefficients};
use crate::import::foreign::node::Node;
use crate::import::grid::{Placement, read_vol};
use crate::{Grid, Medium, Result};

impl Reader<'_> {
    /// The medium that `node` has under `name`, if any.
    pub fn medium_in(&mut self, node: &Node, name: &str) -> Result<Option<Arc<Medium>>> {
        let Some(property) = node.get(name) else { return Ok(None) };
        let medium = self.node_in(property)?.filter(|medium| medium.class == "medium");
        self.medium(&medium.ok_or_else(|| property.must_be("a medium"))?)
    }

    /// `None` for a kind that is left out.
    pub fn medium(&mut self, node: &Rc<Node>) -> Result<Option<Arc<Medium>>> {
        if let Some(known) = self.media.get(&Rc::as_ptr(node)) {
            return Ok(known.clone());
        }
        let medium = match node.kind.as_str() {
            "homogeneous" | "heterogeneous" => Some(self.new_medium(node)?),
            _ => {
                self.draft.warnings.left_out(node);
                None
            }
        };
        self.media.insert(Rc::as_ptr(node), medium.clone());
        Ok(medium)
    }

    fn new_medium(&mut self, node: &Node) -> Result<Arc<Medium>> {
        let mut medium = if node.any_of(&["sigma_a", "sigma_s"]).is_some() {
            of_coefficients(self.even_paint(node, "sigma_a", 0.0)?, self.even_paint(node, "sigma_s", 0.0)?)
        } else {
            let extinction = if node.get("density").is_some() { "density" } else { "sigma_t" };
            let (density, placed) = self.volume(node, extinction, 1.0)?;
            let (grid, grid_to_world) = placed.map(|(grid, to_world)| (Arc::new(grid), to_world)).unzip();
            Medium { grid, grid_to_world, ..Medium::new(density, self.albedo(node)?) }
        };
        medium.density *= node.number("scale", 1.0)? as f32;
        let anisotropy = match self.child(node, "phase")? {
            Some(phase) if phase.kind == "hg" => phase.number("g", 0.8)?,
            Some(phase) if phase.kind != "isotropic" => {
                self.draft.warnings.approximated(&phase, "an isotropic one");
                0.0
            }
            _ => node.number("g", 0.0)?,
        };
        let harmless = ["sample_emitters", "has_spectral_extinction", "method", "strategy", "step_size"];
        self.draft.warnings.unused(node, &harmless);
        finished(medium, anisotropy, node)
    }

    fn albedo(&mut self, node: &Node) -> Result<Vec3> {
        let (albedo, placed) = self.volume(node, "albedo", 0.75)?;
        let Some((grid, _)) = placed else { return Ok(albedo) };
        self.draft
            .warnings
            .add(&node.place, format_args!("the grid in `albedo` of the {node} is approximated by its mean"));
        Ok(albedo * (grid.sum_of_squares() / grid.sum().max(f64::MIN_POSITIVE)) as f32)
    }

    /// A value, and perhaps a grid that multiplies it, with its place in the world.
    fn volume(&mut self, medium: &Node, name: &str, default: f32) -> Result<(Vec3, Option<(Grid, DAffine3)>)> {
        let nested = medium.get(name).map(|property| self.node_in(property)).transpose()?.flatten();
        let Some(node) = nested.filter(|node| node.class == "volume") else {
            return Ok((self.even_paint(medium, name, default)?, None));
        };
        match node.kind.as_str() {
            "gridvolume" => {}
            "constvolume" => return Ok((self.even_paint(&node, "value", 1.0)?, None)),
            _ => {
                self.draft.warnings.approximated(&node, "a constant one");
                return Ok((Vec3::splat(default), None));
            }
        }
        let files = &self.draft.files;
        let path = files.require(node.text("filename")?.ok_or_else(|| node.lacks("filename"))?, &node.place)?;
        let placement = if node.flag("use_grid_bbox", self.is_old)? { Placement::OwnBox } else { Placement::UnitCube };
        let grid = read_vol(&path, placement, files.sources).map_err(|error| node.place.error(error))?;
        let to_world = node.transform("to_world")?;
        if node.text("filter_type")? == Some("nearest") {
            self.draft.warnings.approximated(&node, "one that is interpolated");
        }
        self.draft.warnings.unused(&node, &["accel", "raw", "wrap_mode", "max_value", "send_data"]);
        Ok((Vec3::ONE, Some((grid, to_world))))
    }
}
