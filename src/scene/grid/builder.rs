//! Makes a grid from an array or from bricks, within the limits.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, I64Vec3, IVec3, UVec3};
use xxhash_rust::xxh3::Xxh3;

use super::bricks::{BRICK_SIZE, BRICK_VOXELS, Brick, Grid, SIDE, index_in_brick, order};
use crate::math::Bounds;
use crate::scene::check::LARGEST_COORDINATE;
use crate::{Error, Result};

const MOST_BRICKS: usize = 1 << 21;
/// In voxels. An f32 still tells eighths of a voxel apart at the far end.
const LONGEST_SIDE: u32 = 1 << 20;

impl Grid {
    /// A grid of `size` voxels that fill the box from `min` to `max`. In `values`, x runs fastest and z slowest.
    ///
    /// Negative values count as zero, and those that are not finite are an error.
    pub fn from_values(size: [u32; 3], values: &[f32], min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<Grid> {
        Self::from_slices(size, slices_of(size, values)?, min, max)
    }

    /// Like [`Grid::from_values`], in the unit cube. [`Medium::fit`](crate::Medium::fit) stretches all of it, where of
    /// other grids it leaves out the empty margins.
    pub fn with_margins(size: [u32; 3], values: &[f32]) -> Result<Grid> {
        let cube = Bounds { min: DVec3::ZERO, max: DVec3::ONE };
        Self::from_array(size, slices_of(size, values)?, cube, true).map_err(Error::Invalid)
    }

    /// Like [`Grid::from_values`], from one slice for each z. They are taken one at a time, so the whole array need
    /// never be in memory.
    pub fn from_slices(
        size: [u32; 3],
        slices: impl IntoIterator<Item = impl AsRef<[f32]>>,
        min: impl Into<DVec3>,
        max: impl Into<DVec3>,
    ) -> Result<Grid> {
        Self::from_array(size, slices, Bounds { min: min.into(), max: max.into() }, false).map_err(Error::Invalid)
    }

    fn from_array(
        size: [u32; 3],
        slices: impl IntoIterator<Item = impl AsRef<[f32]>>,
        bounds: Bounds,
        keeps_margins: bool,
    ) -> Result<Grid, String> {
        let area = slice_area(size)?;
        let (size, Bounds { min, max }) = (UVec3::from(size), bounds);
        if !min.cmplt(max).all() {
            return Err(format!("a grid's min, {min}, must be below its max, {max}, on every axis"));
        }
        let (mut builder, mut layer, mut slices) = (GridBuilder::default(), HashMap::new(), slices.into_iter());
        for z in 0..size.z {
            let slice = slices.next().ok_or_else(|| format!("the grid has {z} of its {} slices", size.z))?;
            let slice = slice.as_ref();
            if slice.len() != area {
                return Err(format!("slice {z} of the grid needs {area} values, and has {}", slice.len()));
            }
            for (y, row) in (0..).zip(slice.chunks(size.x as usize)) {
                let runs = (0..).zip(row.chunks(SIDE as usize));
                // What is not finite is passed on, to be refused.
                for (x, run) in runs.filter(|(_, run)| run.iter().any(|&value| value > 0.0 || !value.is_finite())) {
                    let values = layer.entry((y / SIDE, x)).or_insert_with(|| Box::new([0.0; BRICK_VOXELS]));
                    values[index_in_brick(UVec3::new(0, y, z))..][..run.len()].copy_from_slice(run);
                    builder.check_room(layer.len())?;
                }
            }
            if (z + 1) % SIDE == 0 || z + 1 == size.z {
                let mut bricks: Vec<_> = layer.drain().collect();
                bricks.sort_unstable_by_key(|&(place, _)| place);
                for ((y, x), values) in bricks {
                    builder.add(UVec3::new(x, y, z / SIDE).as_ivec3(), &values)?;
                }
            }
        }
        if slices.next().is_some() {
            return Err(format!("the grid has more than its {} slices", size.z));
        }
        let transform = DAffine3::from_translation(min) * DAffine3::from_scale(bounds.size() / size.as_dvec3());
        let (first, last) =
            if keeps_margins { (I64Vec3::MIN, I64Vec3::MAX) } else { builder.extent.unwrap_or_default() };
        let last = last.min(size.as_i64vec3() - 1);
        builder.finish(I64Vec3::ZERO, (first.max(I64Vec3::ZERO), last), transform)
    }
}

/// Gathers bricks in any order and at any coordinates.
#[derive(Default)]
pub(crate) struct GridBuilder {
    bricks: Vec<(IVec3, Brick)>,
    /// The first brick, side and value of each. They become bricks only once the grid is known to be within the limits.
    cubes: Vec<(IVec3, i32, f32)>,
    /// Of bricks, with those of the cubes.
    count: usize,
    /// The first and last voxel.
    extent: Option<(I64Vec3, I64Vec3)>,
}

impl GridBuilder {
    pub fn add(&mut self, place: IVec3, values: &[f32; BRICK_VOXELS]) -> Result<(), String> {
        let start = first_voxel(place);
        let (mut low, mut high) = (I64Vec3::MAX, I64Vec3::MIN);
        for (index, &value) in (0..).zip(values) {
            let at = start + I64Vec3::new(index % 8, index / 8 % 8, index / 64);
            if is_occupied(value, at)? {
                (low, high) = (low.min(at), high.max(at));
            }
        }
        if low.x <= high.x {
            self.make_room(1, low, high)?;
            self.bricks.push((place, Brick::of(values)));
        }
        Ok(())
    }

    /// Fills the cube of `side`³ bricks that begins with the brick `place`.
    pub fn fill(&mut self, place: IVec3, side: u16, value: f32) -> Result<(), String> {
        let (start, side) = (first_voxel(place), i32::from(side));
        if is_occupied(value, start)? {
            self.make_room((side as usize).saturating_pow(3), start, first_voxel(place + side) - 1)?;
            self.cubes.push((place, side, value));
        }
        Ok(())
    }

    /// `transform` is from the coordinates in which the bricks were added.
    pub fn build(self, transform: DAffine3) -> Result<Grid, String> {
        let extent = self.extent.unwrap_or_default();
        self.finish(extent.0.div_euclid(I64Vec3::splat(BRICK_SIZE.into())), extent, transform)
    }

    fn check_room(&self, more: usize) -> Result<(), String> {
        if more > MOST_BRICKS - self.count {
            return Err(format!("the grid is past the limit of {MOST_BRICKS} occupied bricks of 8 × 8 × 8 voxels"));
        }
        Ok(())
    }

    /// For `count` bricks whose voxels above zero reach from `low` to `high`.
    fn make_room(&mut self, count: usize, low: I64Vec3, high: I64Vec3) -> Result<(), String> {
        self.check_room(count)?;
        self.count += count;
        let (first, last) = self.extent.unwrap_or((low, high));
        self.extent = Some((first.min(low - 1), last.max(high + 1)));
        Ok(())
    }

    /// Counts the bricks from `origin`.
    fn finish(self, origin: I64Vec3, (first, last): (I64Vec3, I64Vec3), transform: DAffine3) -> Result<Grid, String> {
        check_side((last - first).max_element() + 1)?;
        let filled = self.cubes.into_iter().flat_map(|(place, side, most)| {
            let steps = (0..side.pow(3)).map(move |index| IVec3::new(index, index / side, index / side / side) % side);
            steps.map(move |step| (place + step, Brick { most, shares: None }))
        });
        let (all, mut bricks) = (self.bricks.into_iter().chain(filled), Vec::with_capacity(self.count));
        bricks.extend(all.map(|(place, brick)| ((place.as_i64vec3() - origin).as_uvec3(), brick)));
        bricks.sort_unstable_by_key(|&(place, _)| order(place));
        let start = origin * i64::from(BRICK_SIZE);
        if let Some(pair) = bricks.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(format!("the grid has two values for voxel {}", start + (pair[0].0 * SIDE).as_i64vec3()));
        }
        let (first, last) = ((first - start).as_uvec3(), (last - start).as_uvec3());
        let transform = transform * DAffine3::from_translation(start.as_dvec3());
        let grid = Grid { digest: digest(&bricks, [first, last], transform), bricks, first, last, transform };
        let Bounds { min, max } = grid.bounds();
        if !transform.is_finite() || min.abs().max(max.abs()).max_element() > LARGEST_COORDINATE {
            return Err(format!("the grid must lie within ±{LARGEST_COORDINATE:e}"));
        }
        if !transform.matrix3.determinant().is_normal() || !transform.inverse().is_finite() {
            return Err("the grid's voxels have no volume".to_owned());
        }
        Ok(grid)
    }
}

fn digest(bricks: &[(UVec3, Brick)], extent: [UVec3; 2], transform: DAffine3) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(bytemuck::bytes_of(&extent));
    // Adding zero makes one of the two zeros.
    hasher.update(bytemuck::bytes_of(&transform.to_cols_array().map(|number| number + 0.0)));
    for (place, Brick { most, shares }) in bricks {
        hasher.update(bytemuck::bytes_of(&[place.x, place.y, place.z, most.to_bits(), shares.is_some().into()]));
        shares.iter().for_each(|shares| hasher.update(bytemuck::cast_slice(&shares[..])));
    }
    hasher.digest128()
}

/// The number of voxels in each slice of an array, if its `size` is within the limits.
fn slice_area(size: [u32; 3]) -> Result<usize, String> {
    if size.contains(&0) {
        return Err(format!("a grid of size {size:?} has no voxels"));
    }
    check_side(UVec3::from(size).max_element().into())?;
    Ok((size[0] as usize).saturating_mul(size[1] as usize))
}

fn check_side(voxels: i64) -> Result<(), String> {
    if voxels > LONGEST_SIDE.into() {
        return Err(format!("the grid has {voxels} voxels along a side, and the limit is {LONGEST_SIDE}"));
    }
    Ok(())
}

fn is_occupied(value: f32, at: I64Vec3) -> Result<bool, String> {
    value.is_finite().then_some(value > 0.0).ok_or_else(|| format!("voxel {at} is {value}, and must be finite"))
}

fn first_voxel(brick: IVec3) -> I64Vec3 {
    brick.as_i64vec3() * i64::from(BRICK_SIZE)
}

fn slices_of(size: [u32; 3], values: &[f32]) -> Result<impl Iterator<Item = &[f32]>> {
    let area = slice_area(size).map_err(Error::Invalid)?;
    let (count, wanted) = (values.len(), area as u64 * u64::from(size[2]));
    if count as u64 != wanted {
        return Err(Error::Invalid(format!("a grid of size {size:?} needs {wanted} values, and has {count}")));
    }
    Ok(values.chunks(area))
}
