//! Finds the boxes that meet a box, among many.

use crate::math::Bounds;

/// Sorted along X, with how far those up to each one reach, so that only the near ones are tried.
pub(crate) struct Neighbours<T> {
    boxes: Vec<(T, Bounds)>,
    reaches: Vec<f64>,
}

impl<T> Neighbours<T> {
    pub fn new(boxes: impl IntoIterator<Item = (T, Bounds)>) -> Self {
        let mut boxes = Vec::from_iter(boxes);
        boxes.sort_by(|(_, a), (_, b)| a.min.x.total_cmp(&b.min.x));
        let mut farthest = f64::NEG_INFINITY;
        let reach = |(_, bounds): &(T, Bounds)| {
            farthest = farthest.max(bounds.max.x);
            farthest
        };
        Self { reaches: boxes.iter().map(reach).collect(), boxes }
    }

    pub fn meeting(&self, own: Bounds) -> impl Iterator<Item = &(T, Bounds)> {
        let first = self.reaches.partition_point(|&reach| reach < own.min.x);
        let near = self.boxes[first..].iter().take_while(move |(_, other)| other.min.x <= own.max.x);
        near.filter(move |(_, other)| other.overlaps(own))
    }
}
