//! A sparse grid of densities, in bricks of 8 × 8 × 8 voxels.

use std::collections::HashMap;
use std::fmt;

use glam::{BVec3, DAffine3, DVec3, I64Vec3, IVec3, UVec3};
use xxhash_rust::xxh3::Xxh3;

use super::check::LARGEST_COORDINATE;
use crate::math::Bounds;
use crate::{Error, Result};

pub(crate) const BRICK_SIZE: i32 = 8;
pub(crate) const BRICK_VOXELS: usize = 512;
const SIDE: u32 = BRICK_SIZE as u32;
const MOST_BRICKS: usize = 1 << 21;
/// In voxels. An f32 still tells eighths of a voxel apart at the far end.
const LONGEST_SIDE: u32 = 1 << 20;

/// Voxel (x, y, z) of a brick is at `x + 8 * y + 64 * z`. Its value is `most * share / 65535`; with no shares, every
/// voxel is `most`.
pub(crate) struct Brick {
    pub most: f32,
    pub shares: Option<Box<[u16; BRICK_VOXELS]>>,
}

impl Brick {
    /// One of the `values` must be above zero.
    fn of(values: &[f32; BRICK_VOXELS]) -> Self {
        let most = values.iter().copied().fold(0.0, f32::max);
        // The cast turns what is negative to zero.
        let shares = values.map(|value| (value / most * f32::from(u16::MAX) + 0.5) as u16);
        Self { most, shares: shares.iter().any(|&share| share != u16::MAX).then(|| Box::new(shares)) }
    }

    fn sum(&self) -> f64 {
        let total = |shares: &[u16]| f64::from(shares.iter().map(|&share| u32::from(share)).sum::<u32>());
        let voxels = self.shares.as_ref().map_or(BRICK_VOXELS as f64, |all| total(&all[..]) / f64::from(u16::MAX));
        f64::from(self.most) * voxels
    }
}

/// Densities that vary through space, such as those of smoke or a cloud.
///
/// They are interpolated between the centres of the voxels, and are zero outside the grid. Empty space takes no memory,
/// and each value is kept to 1 part in 65,535 of the largest in its brick of 8 × 8 × 8 voxels.
pub struct Grid {
    /// Only those with a voxel above zero, sorted by z, y and x. Brick `b` holds the voxels `8 * b..8 * b + 8`.
    pub(crate) bricks: Vec<(UVec3, Brick)>,
    /// The first voxel of the extent: the box of the voxels above zero, grown by one and cut to the source's array.
    pub(crate) first: UVec3,
    /// The last voxel of the extent.
    pub(crate) last: UVec3,
    /// From voxel coordinates, in which voxel `i` covers `i..i + 1`, to the grid's own space.
    pub(crate) transform: DAffine3,
    /// Of the bricks, the extent and the transform.
    pub(crate) digest: u128,
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Grid {
    /// A grid of `size` voxels that fill the box from `min` to `max`. In `values`, x runs fastest and z slowest.
    ///
    /// Negative values count as zero, and those that are not finite are an error.
    pub fn from_values(size: [u32; 3], values: &[f32], min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<Grid> {
        let area = slice_area(size).map_err(Error::Invalid)?;
        let (count, wanted) = (values.len(), area as u64 * u64::from(size[2]));
        if count as u64 != wanted {
            return Err(Error::Invalid(format!("a grid of size {size:?} needs {wanted} values, and has {count}")));
        }
        Self::from_slices(size, values.chunks(area), min, max)
    }

    /// Like [`Grid::from_values`], from one slice for each z. They are taken one at a time, so the whole array need
    /// never be in memory.
    pub fn from_slices(
        size: [u32; 3],
        slices: impl IntoIterator<Item = impl AsRef<[f32]>>,
        min: impl Into<DVec3>,
        max: impl Into<DVec3>,
    ) -> Result<Grid> {
        Self::from_array(size, slices, Bounds { min: min.into(), max: max.into() }).map_err(Error::Invalid)
    }

    fn from_array(
        size: [u32; 3],
        slices: impl IntoIterator<Item = impl AsRef<[f32]>>,
        bounds: Bounds,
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
        let (first, last) = builder.extent.unwrap_or_default();
        let last = last.min(size.as_i64vec3() - 1);
        builder.finish(I64Vec3::ZERO, (first.max(I64Vec3::ZERO), last), transform)
    }

    /// The sum of all voxels.
    pub fn sum(&self) -> f64 {
        self.bricks.iter().fold(0.0, |sum, (_, brick)| sum + brick.sum())
    }

    pub(crate) fn sum_of_squares(&self) -> f64 {
        let of = |Brick { most, shares }: &Brick| {
            let square = |&share: &u16| (f64::from(share) / f64::from(u16::MAX)).powi(2);
            f64::from(*most).powi(2) * shares.as_ref().map_or(BRICK_VOXELS as f64, |all| all.iter().map(square).sum())
        };
        self.bricks.iter().map(|(_, brick)| of(brick)).sum()
    }

    /// Of the extent, in the grid's own space.
    pub(crate) fn bounds(&self) -> Bounds {
        let corner = |index: u32| {
            let is_far = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            let point = self.transform.transform_point3(UVec3::select(is_far, self.last + 1, self.first).as_dvec3());
            Bounds { min: point, max: point }
        };
        (1..8).map(corner).fold(corner(0), Bounds::union)
    }

    /// Zero wherever there is no brick.
    #[cfg(test)]
    pub(crate) fn voxel(&self, at: UVec3) -> f32 {
        let found = self.bricks.binary_search_by_key(&order(at / SIDE), |&(place, _)| order(place));
        found.map_or(0.0, |index| {
            let Brick { most, shares } = &self.bricks[index].1;
            most * shares.as_ref().map_or(1.0, |shares| f32::from(shares[index_in_brick(at)]) / f32::from(u16::MAX))
        })
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let voxels = (self.last - self.first + 1).to_array();
        formatter.debug_struct("Grid").field("voxels", &voxels).field("bricks", &self.bricks.len()).finish()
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

fn index_in_brick(voxel: UVec3) -> usize {
    (voxel % SIDE).dot(UVec3::new(1, SIDE, SIDE * SIDE)) as usize
}

fn order(place: UVec3) -> [u32; 3] {
    [place.z, place.y, place.x]
}
