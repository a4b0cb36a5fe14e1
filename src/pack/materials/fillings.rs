//! The records of participating media.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::grids::Grids;
use crate::pack::geometry::Space;
use crate::pack::records::{DensityGrid, FILLING, Medium, NONE};
use crate::scene::{self, Object, Scene};
use crate::shared::constants::FAR;

/// Opaque for any purpose, and still finite in the longest flight.
const MOST_EXTINCTION: f64 = 1e9;
/// A cell of photons blurs light, and loses what it carries across the medium's boundary. So it is at most this share
/// of the mean free path, and of the size of what holds the medium.
const CELL_OF_FLIGHT: f32 = 1.0 / 8.0;
const CELL_OF_SIZE: f64 = 1.0 / 48.0;
/// In glass that has this optical depth at its thinnest, light scatters so near the surface that it seems flat.
const DENSE: f64 = 12.0;

pub(super) struct Fillings<'a> {
    scene: &'a Scene,
    grids: &'a Grids,
    space: &'a Space,
    /// By the address of each medium: the size of the largest shape that holds it, and whether it is dense in any glass.
    holders: HashMap<usize, (f64, bool)>,
    pub placed_grids: Vec<DensityGrid>,
    grid_numbers: HashMap<Vec<u8>, u32>,
}

impl<'a> Fillings<'a> {
    /// The `objects` stand for all that have a medium.
    pub fn new(scene: &'a Scene, grids: &'a Grids, space: &'a Space, objects: impl Iterator<Item = u32>) -> Self {
        let mut holders = HashMap::new();
        for object in objects.map(|index| &scene.objects[index as usize]) {
            if let Some(medium) = &object.inside {
                let (size, is_dense) = holders.entry(Arc::as_ptr(medium).addr()).or_insert((0.0, false));
                let sides = object.bounds().map_or(DVec3::INFINITY, |bounds| bounds.size());
                let is_deep = sides.min_element() * f64::from(medium.density.max_element()) >= DENSE;
                *is_dense |= is_deep && medium.grid.is_none() && scene.material_of(object).volume_index().is_some();
                *size = sides.length().max(*size);
            }
        }
        Self { scene, grids, space, holders, placed_grids: Vec::new(), grid_numbers: HashMap::new() }
    }

    /// For `medium` within `holder`, or with none, around it.
    pub fn record(&mut self, medium: &Arc<scene::Medium>, holder: Option<&Object>) -> Medium {
        let extinction =
            medium.density.map(|density| (f64::from(density) / self.space.scale).min(MOST_EXTINCTION) as f32);
        let glass = holder.map(|object| self.scene.material_of(object)).filter(|own| own.volume_index().is_some());
        let (size, is_dense) = self.holders.get(&Arc::as_ptr(medium).addr()).copied().unwrap_or((f64::INFINITY, false));
        let flight = if medium.grid.is_some() { FAR } else { CELL_OF_FLIGHT / extinction.max_element() };
        Medium {
            ior: 1.0,
            priority: i32::MIN,
            form: FILLING,
            absorption: extinction * (Vec3::ONE - medium.color),
            scattering: extinction * medium.color,
            anisotropy: medium.anisotropy,
            grid: self.place_grid(medium, holder, extinction.max_element()).unwrap_or(NONE),
            host_priority: glass.filter(|own| own.outside_ior.is_none()).map_or(i32::MAX, |own| own.priority),
            widest_cell: if is_dense { -1.0 } else { self.space.length(size * CELL_OF_SIZE).min(flight).min(FAR) },
            ..Medium::default()
        }
    }

    fn place_grid(&mut self, medium: &scene::Medium, holder: Option<&Object>, extinction: f32) -> Option<u32> {
        let grid = medium.grid.as_ref()?;
        let with_holder = |object: &Object| object.transform * medium.grid_in_shape(grid, object.own_bounds());
        let to_world = medium.grid_to_world.or_else(|| holder.map(with_holder)).unwrap_or_default();
        let record = self.grids.record(grid, self.space.after(&to_world), extinction);
        Some(*self.grid_numbers.entry(bytemuck::bytes_of(&record).to_vec()).or_insert_with(|| {
            self.placed_grids.push(record);
            self.placed_grids.len() as u32 - 1
        }))
    }
}
