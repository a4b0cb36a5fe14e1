//! Axis-aligned boxes in the scene's own coordinates.

use glam::DVec3;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: DVec3,
    /// The corner with the highest coordinates.
    pub max: DVec3,
}

impl Bounds {
    pub(crate) const ENDLESS: Self = Self { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };

    /// The box that is just `point`.
    pub(crate) fn at(point: DVec3) -> Self {
        Self { min: point, max: point }
    }

    /// The tightest box around `points`, if there are any.
    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        points.into_iter().map(Self::at).reduce(Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, reach: DVec3) -> Self {
        Self { min: self.min - reach, max: self.max + reach }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// The middle of the box.
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    /// The length of the box along each axis.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }
}
