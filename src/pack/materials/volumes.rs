//! Finds the volumes that a camera or a light is in.

use std::f64::consts::PI;

use glam::{DVec3, UVec4};
use rayon::prelude::*;

use super::packing::Materials;
use crate::math::Bounds;
use crate::pack::geometry::Geometry;
use crate::pack::records::{Material, PANE, SOLID};
use crate::scene::{Neighbours, Object, Scene, Shape};

/// An open surface holds the points from which its back covers more than this share of all directions.
const LEAST_WINDING: f64 = 0.25;

/// What an object encloses.
struct Volume {
    object: usize,
    /// As in its material's record.
    glass: u32,
    fillings: u32,
    size: f64,
}

/// The objects that bound a medium.
pub(crate) struct Volumes<'a> {
    scene: &'a Scene,
    geometry: &'a Geometry,
    ambient: u32,
    /// Each in a box around all that it may hold.
    boxes: Neighbours<Volume>,
}

impl<'a> Volumes<'a> {
    pub fn new(scene: &'a Scene, geometry: &'a Geometry, materials: &Materials) -> Self {
        let volume = |(number, object): (usize, &Object)| {
            let Material { medium, fillings, .. } = materials.records[geometry.objects[number].material as usize];
            let glass = if matches!(materials.media[medium as usize].form, SOLID | PANE) { medium } else { 0 };
            (glass != 0 || fillings != 0).then(|| {
                let bounds = object.bounds().unwrap_or(Bounds::ENDLESS);
                let size = bounds.size().length();
                // An open surface, such as that of water, holds points beyond its box.
                (Volume { object: number, glass, fillings, size }, bounds.grown(DVec3::splat(size / 2.0)))
            })
        };
        let volumes: Vec<_> = scene.objects.par_iter().enumerate().filter_map(volume).collect();
        Self { scene, geometry, ambient: materials.ambient, boxes: Neighbours::new(volumes) }
    }

    /// The media around `point` as a tracer's stack: 16 bits each, the smallest volume in the lowest.
    pub fn media_around(&self, point: DVec3, except: Option<usize>) -> UVec4 {
        let holds = |number: usize| {
            Some(number) != except
                && holds(&self.scene.objects[number], point, self.geometry.bodies[number].is_inside_out)
        };
        let near = self.boxes.meeting(Bounds::at(point)).map(|(volume, _)| volume);
        let mut around: Vec<_> = near.filter(|volume| holds(volume.object)).collect();
        around.sort_by(|a, b| b.size.total_cmp(&a.size));
        let mut media = vec![self.ambient];
        for &Volume { glass, fillings, .. } in around {
            let (inside, outside) = (fillings & 0xffff, fillings >> 16);
            // The camera's medium stands for all space, unless it is one that a shape around the camera holds.
            media.retain(|&medium| medium != outside && (medium != inside || medium != self.ambient));
            media.extend([glass, inside]);
        }
        let stack =
            media.into_iter().filter(|&medium| medium != 0).fold(0_u128, |stack, top| stack << 16 | u128::from(top));
        UVec4::from_array([0, 32, 64, 96].map(|shift| (stack >> shift) as u32))
    }
}

fn holds(object: &Object, point: DVec3, is_inside_out: bool) -> bool {
    let point = object.transform.inverse().transform_point3(point);
    let winding = |corners: [DVec3; 3]| signed_solid_angle(corners.map(|corner| corner - point)) / (4.0 * PI);
    let parallelogram = |corner: DVec3, u: DVec3, v: DVec3| {
        winding([corner, corner + u, corner + u + v]) + winding([corner, corner + u + v, corner + v]) > LEAST_WINDING
    };
    let capsule = |start: DVec3, end: DVec3, radius: f64| {
        let along = (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
        point.distance(start.lerp(end, along.clamp(0.0, 1.0))) < radius
    };
    match object.shape {
        Shape::Sphere { center, radius } => point.distance(center) < radius,
        Shape::Box { center, size } => (point - center).abs().cmplt(size / 2.0).all(),
        Shape::Plane { point: on_plane, normal } => (point - on_plane).dot(normal) < 0.0,
        Shape::Capsule { start, end, radius } => capsule(start, end, radius),
        Shape::Particles(ref particles) => particles.capsules().any(|each| capsule(each.start, each.end, each.radius)),
        Shape::Quad { corner, u, v } => parallelogram(corner, u, v),
        Shape::Disk { center, normal, radius } => {
            // A square of the same area stands in for the disk.
            let u = normal.normalize().any_orthonormal_vector() * radius * PI.sqrt();
            let v = normal.normalize().cross(u);
            parallelogram(center - (u + v) / 2.0, u, v)
        }
        Shape::Mesh(ref mesh) => {
            let turns: f64 = mesh.triangles.iter().map(|&triangle| winding(mesh.corners(triangle))).sum();
            (if is_inside_out { -turns } else { turns }) > LEAST_WINDING
        }
    }
}

/// Positive from behind. Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle" (1983).
fn signed_solid_angle(corners: [DVec3; 3]) -> f64 {
    let [a, b, c] = corners.map(DVec3::normalize_or_zero);
    2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}
