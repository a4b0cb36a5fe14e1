//! Packs each density grid once: its voxels, and a tree of bounds over them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, IVec3, UVec3};
use rayon::prelude::*;

use crate::image_io::check_memory;
use crate::pack::records::{DensityGrid, GridCell, NONE, rows_of};
use crate::scene::{Brick, Grid, Scene};
use crate::{Error, Result};

/// A brick is 2³ voxels wide, and a node as many cells.
const SHIFT: u32 = 3;
const NODE_CELLS: usize = 512;
const EMPTY: GridCell = GridCell { bound: 0.0, most: 0.0, child: NONE, unused: 0 };
/// The optical depth at which one voxel is opaque for any purpose. Tracking takes as many steps beside it.
const DEEPEST_VOXEL: f64 = 64.0;
/// The same for a row of them. It allows more in a coarse grid, where lamps and cameras are well within one voxel.
const DEEPEST_ROW: f64 = 4096.0;

#[derive(Default)]
pub(crate) struct Grids {
    pub cells: Vec<GridCell>,
    pub voxel_pairs: Vec<u32>,
    /// Each grid and its root, by its address, which holding the grid keeps unique.
    placed: HashMap<usize, (Arc<Grid>, u32)>,
}

impl Grids {
    pub fn new(scene: &Scene) -> Result<Self> {
        let mut grids = Self::default();
        for grid in grids_of(scene) {
            if !grids.placed.contains_key(&Arc::as_ptr(grid).addr()) {
                let root = grids.add(grid).map_err(|why| Error::Invalid(format!("the scene's grids {why}")))?;
                grids.placed.insert(Arc::as_ptr(grid).addr(), (grid.clone(), root));
            }
        }
        Ok(grids)
    }

    pub fn holds_all_of(&self, scene: &Scene) -> bool {
        grids_of(scene).all(|grid| self.placed.contains_key(&Arc::as_ptr(grid).addr()))
    }

    /// One use of a grid that it holds. A value of 1 has this `extinction`, and `to_world` starts in its own space.
    pub fn record(&self, grid: &Arc<Grid>, to_world: DAffine3, extinction: f32) -> DensityGrid {
        let from_voxels = to_world * grid.transform;
        let sides = from_voxels.matrix3;
        let [x, y, z] = rows_of(&from_voxels.inverse());
        let side =
            [sides.x_axis, sides.y_axis, sides.z_axis].map(|side| side.length()).into_iter().fold(f64::MAX, f64::min);
        let deepest = DEEPEST_VOXEL.max(DEEPEST_ROW / f64::from((grid.last + 1 - grid.first).max_element()));
        DensityGrid {
            x,
            y,
            z,
            low: grid.first.as_vec3(),
            root: self.placed[&Arc::as_ptr(grid).addr()].1,
            high: (grid.last + 1).as_vec3(),
            shift: root_shift(grid),
            densest: (deepest / (side * f64::from(extinction))).min(1e20) as f32,
            ..DensityGrid::default()
        }
    }

    /// Returns its root.
    fn add(&mut self, grid: &Grid) -> Result<u32, String> {
        let pairs = grid.bricks.iter().filter(|(_, brick)| brick.shares.is_some()).count() * NODE_CELLS / 2;
        if self.voxel_pairs.len() + pairs > u32::MAX as usize / 2 {
            return Err("take more than the limit of 8 GiB".to_owned());
        }
        check_memory(4 * pairs as u64).map_err(|why| format!("are too large: {why}"))?;
        self.voxel_pairs.reserve_exact(pairs);
        let (root, last) = (self.add_node()?, (grid.last >> SHIFT).as_ivec3());
        for bricks in grid.bricks.chunks(1 << 14) {
            let reaches: Vec<_> = bricks.par_iter().map(|(_, brick)| reach(brick)).collect();
            for ((place, brick), bounds) in bricks.iter().zip(reaches) {
                for (step, bound) in steps().zip(bounds).filter(|&(_, bound)| bound > 0.0) {
                    let beside = place.as_ivec3() + step;
                    if beside.cmpge(IVec3::ZERO).all() && beside.cmple(last).all() {
                        self.raise(grid, root, beside.as_uvec3(), bound)?;
                    }
                }
                let own = self.raise(grid, root, *place, brick.most)?;
                self.cells[own].most = brick.most;
                if let Some(shares) = &brick.shares {
                    self.cells[own].child = self.voxel_pairs.len() as u32;
                    self.voxel_pairs.extend(shares.chunks(2).map(|pair| u32::from(pair[0]) | u32::from(pair[1]) << 16));
                }
            }
        }
        Ok(root)
    }

    fn add_node(&mut self) -> Result<u32, String> {
        let start = self.cells.len();
        if start + NODE_CELLS > self.cells.capacity() {
            check_memory(2 * size_of_val(&self.cells[..]) as u64).map_err(|why| format!("are too scattered: {why}"))?;
        }
        self.cells.resize(start + NODE_CELLS, EMPTY);
        u32::try_from(start).map_err(|_| "are too scattered".to_owned())
    }

    /// Makes the bound of a brick's cell at least `bound`, and returns that cell's index.
    fn raise(&mut self, grid: &Grid, root: u32, brick: UVec3, bound: f32) -> Result<usize, String> {
        let (mut node, mut shift) = (root, root_shift(grid));
        loop {
            let index = (node + (brick >> (shift - SHIFT) & 7).dot(UVec3::new(1, 8, 64))) as usize;
            if shift == SHIFT {
                self.cells[index].bound = self.cells[index].bound.max(bound);
                return Ok(index);
            }
            if self.cells[index].child == NONE {
                self.cells[index].child = self.add_node()?;
            }
            (node, shift) = (self.cells[index].child, shift - SHIFT);
        }
    }
}

fn grids_of(scene: &Scene) -> impl Iterator<Item = &Arc<Grid>> {
    scene.media().filter_map(|medium| medium.grid.as_ref())
}

/// The root's cells are 2 to this power of voxels wide.
fn root_shift(grid: &Grid) -> u32 {
    (grid.last.max_element().max(1).ilog2() / SHIFT * SHIFT).max(SHIFT)
}

/// To a brick's 26 neighbours, and to itself.
fn steps() -> impl Iterator<Item = IVec3> {
    (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1)
}

/// For each of the [`steps`], the most of the voxels that touch that neighbour. Interpolation reaches them from there.
fn reach(brick: &Brick) -> Vec<f32> {
    let Some(shares) = &brick.shares else { return vec![brick.most; 27] };
    let touching = |step: i32| [0..1, 0..8, 7..8][(step + 1) as usize].clone();
    let most = |step: IVec3| {
        let rows = touching(step.z).flat_map(|z| touching(step.y).map(move |y| 8 * y + 64 * z));
        let share = rows.filter_map(|row: usize| shares[row..][touching(step.x)].iter().max()).max();
        brick.most * share.map_or(0.0, |&share| f32::from(share) / f32::from(u16::MAX))
    };
    steps().map(most).collect()
}
