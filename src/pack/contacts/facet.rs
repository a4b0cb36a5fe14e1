//! One primitive in world space, and whether it shares some of its surface with another.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use crate::math::Bounds;
use crate::pack::records::{DISK, PLANE, Primitive, QUAD, SPHERE, TRIANGLE};
use crate::shared::constants::ROUNDING;

/// Surfaces this close, in packed units, touch. Files round their coordinates to about a tenth of it.
const WIDEST_GAP: f64 = 1e-5;
/// The same, as a share of the larger one's size, so that small things keep their detail.
const WIDEST_SHARE: f64 = 3e-4;
/// Neighbours that overlap by less of their width only share an edge.
const LEAST_OVERLAP: f64 = 0.01;
const LEAST_COSINE: f64 = 0.999;

#[derive(Clone, Copy)]
enum Outline {
    /// A triangle repeats its last corner, and a disk is the square around it.
    Polygon([DVec3; 4]),
    Plane(DVec3),
    Round {
        ends: [DVec3; 2],
        radius: f64,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Facet {
    outline: Outline,
    /// Out of the front. Zero for a round one.
    pub normal: DVec3,
    pub area: f64,
    pub bounds: Bounds,
    /// As the tracers bound it.
    error: f64,
}

impl Facet {
    pub fn new(primitive: &Primitive, to_world: &DAffine3, is_mirrored: bool) -> Self {
        let a = to_world.transform_point3(primitive.a.as_dvec3());
        let origin = if primitive.kind() == TRIANGLE { primitive.a.as_dvec3() } else { DVec3::ZERO };
        let [b, c] = [primitive.b, primitive.c].map(|end| to_world.transform_vector3(end.as_dvec3() - origin));
        let (span, point) = (b.cross(c), Bounds::at(a));
        let polygon = |corners: [DVec3; 4], share: f64| {
            (Outline::Polygon(corners), share * span.length(), Bounds::around(corners).unwrap_or(point))
        };
        let (outline, area, bounds) = match primitive.kind() {
            TRIANGLE => polygon([a, a + b, a + c, a + c], 0.5),
            QUAD => polygon([a, a + b, a + b + c, a + c], 1.0),
            DISK => polygon([a - b - c, a + b - c, a + b + c, a - b + c], PI),
            PLANE => (Outline::Plane(a), f64::INFINITY, point.grown(DVec3::splat(1e30))),
            _ => {
                let radius = f64::from(primitive.b.x) * to_world.matrix3.determinant().abs().cbrt();
                let bounds = point.union(Bounds::at(a + c)).grown(DVec3::splat(radius));
                let stretched = bounds
                    .grown((to_world.matrix3.abs() * DVec3::splat(primitive.b.x.into()) - radius).max(DVec3::ZERO));
                (
                    Outline::Round { ends: [a, a + c], radius },
                    2.0 * PI * radius * (2.0 * radius + c.length()),
                    stretched,
                )
            }
        };
        let is_flat = primitive.kind() < SPHERE;
        let normal =
            if is_flat { span.normalize_or_zero() * if is_mirrored { -1.0 } else { 1.0 } } else { DVec3::ZERO };
        let size = 2.0 * (a.abs() + b.abs() + c.abs() + to_world.translation.abs());
        let error = if is_flat { normal.abs().dot(size) + size.max_element() / 1024.0 } else { size.max_element() };
        Self { outline, normal, area, bounds, error: error * f64::from(ROUNDING) }
    }

    /// How far off another surface may lie and still touch it, if that is as precise.
    pub fn reach(&self) -> f64 {
        WIDEST_GAP + 4.0 * self.error
    }

    /// Whether something in the box at `center` that extends by `half` each way may touch it.
    pub fn is_near(&self, center: DVec3, half: DVec3) -> bool {
        let half = half + self.reach();
        let on_plane = match self.outline {
            Outline::Polygon([point, ..]) | Outline::Plane(point) => point,
            Outline::Round { .. } => center,
        };
        let meets_box = Bounds::at(center).grown(half).overlaps(self.bounds);
        meets_box && (center - on_plane).dot(self.normal).abs() <= half.dot(self.normal.abs())
    }

    /// If the two touch, how far apart a tracer may find them.
    pub fn thickness_with(&self, other: &Self) -> Option<f64> {
        let (small, large) = if self.area <= other.area { (self, other) } else { (other, self) };
        let errors = self.error + other.error;
        let widest = errors + WIDEST_GAP.min(WIDEST_SHARE * large.bounds.size().max_element());
        let is_parallel = self.normal.dot(other.normal).abs() > LEAST_COSINE;
        let height = |corners: &[DVec3], point: DVec3| {
            corners.iter().map(|&corner| (corner - point).dot(large.normal).abs()).fold(0.0, f64::max)
        };
        let gap = match (small.outline, large.outline) {
            (Outline::Polygon(a), Outline::Polygon(b)) if is_parallel => {
                Some(height(&a, b[0])).filter(|&gap| gap <= widest && overlap(&a, &b, large.normal))?
            }
            (Outline::Polygon(corners), Outline::Plane(point)) if is_parallel => height(&corners, point),
            (Outline::Plane(a), Outline::Plane(b)) => height(&[a], b) + small.normal.cross(large.normal).length(),
            (Outline::Round { ends, radius }, Outline::Round { ends: [start, end], radius: other_radius }) => {
                let axis = (end - start).normalize_or_zero();
                let along = ends.map(|point| (point - start).dot(axis));
                let is_beside =
                    along[0].max(along[1]) >= -widest && along[0].min(along[1]) <= start.distance(end) + widest;
                let aside = ends.map(|point| point.distance(start + axis * (point - start).dot(axis)));
                is_beside.then_some(aside[0].max(aside[1]) + (radius - other_radius).abs())?
            }
            _ => return None,
        };
        (gap <= widest).then_some(2.0 * gap + errors)
    }
}

/// Of two convex polygons in one plane: they overlap unless one of their edges separates them.
fn overlap(a: &[DVec3; 4], b: &[DVec3; 4], normal: DVec3) -> bool {
    let edges = [a, b].into_iter().flat_map(|corners| (0..4).map(|index| corners[(index + 1) % 4] - corners[index]));
    edges.filter(|&edge| edge != DVec3::ZERO).all(|edge| {
        let [a, b] = [a, b].map(|corners| {
            let places = corners.map(|corner| corner.dot(edge.cross(normal)));
            (places.into_iter().fold(f64::MAX, f64::min), places.into_iter().fold(f64::MIN, f64::max))
        });
        a.1.min(b.1) - a.0.max(b.0) > LEAST_OVERLAP * (a.1 - a.0).min(b.1 - b.0)
    })
}
