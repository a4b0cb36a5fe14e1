//! What an observer or a spot light takes in.

use glam::DVec3;

/// The points within an angle of an axis, and within a range of its apex.
///
/// ```
/// use raylume::math::ViewCone;
///
/// let cone = ViewCone::new([0.0; 3], [0.0, 0.0, -1.0], 90.0).with_range(10.0);
/// assert!(cone.contains([0.9, 0.0, -1.0]));
/// assert!(!cone.contains([1.1, 0.0, -1.0]) && !cone.contains([0.0, 0.0, -11.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewCone {
    pub(crate) apex: DVec3,
    axis: DVec3,
    pub(crate) angle: f64,
    edge_cosine: f64,
    pub(crate) range: f64,
}

impl ViewCone {
    /// An endless cone about `direction`, `angle` degrees across. 180 is a half-space, and 360 is everything.
    pub fn new(apex: impl Into<DVec3>, direction: impl Into<DVec3>, angle: f64) -> Self {
        let edge_cosine = (angle.clamp(0.0, 360.0).to_radians() / 2.0).cos();
        Self { apex: apex.into(), axis: direction.into().normalize(), angle, edge_cosine, range: f64::INFINITY }
    }

    /// The same cone, ending at the distance `range` from its apex.
    #[must_use]
    pub fn with_range(self, range: f64) -> Self {
        Self { range, ..self }
    }

    /// Whether `point` is within the cone or on its edge. A cone without a direction contains nothing.
    pub fn contains(&self, point: impl Into<DVec3>) -> bool {
        let offset = point.into() - self.apex;
        let distance = offset.length();
        // The dot product with the unit axis is the distance times the cosine of the angle from it.
        distance <= self.range && offset.dot(self.axis).clamp(-distance, distance) >= self.edge_cosine * distance
    }

    pub(crate) fn axis(&self) -> DVec3 {
        self.axis
    }

    /// The cosine of the angle between the axis and the edge.
    pub(crate) fn edge_cosine(&self) -> f64 {
        self.edge_cosine
    }
}
