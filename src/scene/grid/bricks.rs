//! A sparse grid of densities, in bricks of 8 × 8 × 8 voxels.

use std::fmt;

use glam::{BVec3, DAffine3, UVec3};

use crate::math::Bounds;

pub(crate) const BRICK_SIZE: i32 = 8;
pub(crate) const BRICK_VOXELS: usize = 512;
pub(super) const SIDE: u32 = BRICK_SIZE as u32;

/// Voxel (x, y, z) of a brick is at `x + 8 * y + 64 * z`. Its value is `most * share / 65535`; with no shares, every
/// voxel is `most`.
pub(crate) struct Brick {
    pub most: f32,
    pub shares: Option<Box<[u16; BRICK_VOXELS]>>,
}

impl Brick {
    /// One of the `values` must be above zero.
    pub(super) fn of(values: &[f32; BRICK_VOXELS]) -> Self {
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
            Bounds::at(point)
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

pub(super) fn index_in_brick(voxel: UVec3) -> usize {
    (voxel % SIDE).dot(UVec3::new(1, SIDE, SIDE * SIDE)) as usize
}

pub(super) fn order(place: UVec3) -> [u32; 3] {
    [place.z, place.y, place.x]
}
