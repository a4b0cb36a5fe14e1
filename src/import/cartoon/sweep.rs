//! Triangles from a profile that is swept along frames.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3};

use super::curve::Frame;
use crate::Mesh;

/// A rectangle with round corners. At its roundest it is a circle.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Profile {
    /// Half the width and half the thickness.
    pub half: DVec2,
    pub corner: f64,
}

impl Profile {
    pub const fn new(half_width: f64, half_thickness: f64, corner: f64) -> Self {
        Self { half: DVec2::new(half_width, half_thickness), corner }
    }

    pub const fn circle(radius: f64) -> Self {
        Self::new(radius, radius, radius)
    }

    pub fn lerp(self, other: Self, share: f64) -> Self {
        let (half, corner) = (self.half * (1.0 - share), self.corner * (1.0 - share));
        Self { half: half + other.half * share, corner: corner + other.corner * share }
    }
}

/// A profile in its place.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub frame: Frame,
    pub profile: Profile,
}

impl Section {
    /// A point of the outline, which has `per_corner` on each corner, and the normal there.
    fn vertex(&self, index: usize, per_corner: usize) -> (DVec3, DVec3) {
        let (Profile { half, corner }, Frame { center, tangent, side }) = (self.profile, self.frame);
        let (quadrant, step) = (index / per_corner, index % per_corner);
        let step = if quadrant % 2 == 0 { step } else { per_corner - 1 - step } as f64;
        // Beside a flat face a vertex has that face's normal. On a circle the vertices are evenly spread.
        let margin =
            0.5 * (1.0 - (half - corner) / corner * 5.0).max(DVec2::splat(if per_corner == 1 { 1.0 } else { 0.0 }));
        let angle = FRAC_PI_2 * (step + margin.y) / (per_corner as f64 - 1.0 + margin.x + margin.y);
        let signs = DVec2::from([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]][quadrant]);
        let placed = |flat: DVec2| side * (flat.x * signs.x) + tangent.cross(side) * (flat.y * signs.y);
        let normal = DVec2::from_angle(angle);
        (center + placed(half - corner + normal * corner), placed(normal))
    }
}

/// A mesh that grows.
pub(super) struct Sweep {
    pub mesh: Mesh,
    /// Of what is added next.
    pub color: Vec3,
    /// A quarter of the vertices around a profile.
    pub per_corner: usize,
}

impl Sweep {
    /// The surface through two or more sections.
    pub fn tube(&mut self, sections: &[Section]) {
        let outlines: Vec<_> = sections.iter().map(|section| self.outline(section)).collect();
        for (index, outline) in outlines.iter().enumerate() {
            let (before, after) = (index.saturating_sub(1), (index + 1).min(sections.len() - 1));
            let (from, to, frame) = (sections[before], sections[after], sections[index].frame);
            // Normals lean back where the profile grows.
            let growth = (to.profile.half - from.profile.half) / from.frame.center.distance(to.frame.center).max(1e-3);
            self.ring(outline.iter().map(|&(point, normal)| {
                let facing = DVec2::new(normal.dot(frame.side), normal.dot(frame.tangent.cross(frame.side)));
                (point, normal - frame.tangent * growth.dot(facing * facing))
            }));
            if index > 0 {
                self.join();
            }
        }
    }

    /// The flat step from one profile to another at the same place.
    pub fn step(&mut self, frame: Frame, from: Profile, to: Profile) {
        let normal = frame.tangent * (from.half.x - to.half.x).signum();
        for profile in [from, to] {
            self.ring(self.outline(&Section { frame, profile }).into_iter().map(|(point, _)| (point, normal)));
        }
        self.join();
    }

    /// Rounds off the start of a tube, where `sign` is −1, or its end, where it is 1.
    pub fn cap(&mut self, section: Section, sign: f64) {
        let (outline, outward) = (self.outline(&section), section.frame.tangent * sign);
        let (corner, first_triangle) = (section.profile.corner, self.mesh.triangles.len());
        for ring in 0..self.per_corner {
            let (sin, cos) = (FRAC_PI_2 * ring as f64 / (self.per_corner as f64 - 0.5)).sin_cos();
            self.ring(outline.iter().map(|&(point, normal)| {
                let tilted = normal * cos + outward * sin;
                (point + (tilted - normal) * corner, tilted)
            }));
            if ring > 0 {
                self.join();
            }
        }
        let (tip, count) = (self.mesh.positions.len() as u32, outline.len() as u32);
        self.ring([(section.frame.center + outward * corner, outward)].into_iter());
        self.mesh.triangles.extend((0..count).map(|at| [tip - count + at, tip - count + (at + 1) % count, tip]));
        if sign < 0.0 {
            self.mesh.triangles[first_triangle..].iter_mut().for_each(|triangle| triangle.swap(0, 1));
        }
    }

    fn outline(&self, section: &Section) -> Vec<(DVec3, DVec3)> {
        (0..4 * self.per_corner).map(|index| section.vertex(index, self.per_corner)).collect()
    }

    fn ring(&mut self, vertices: impl Iterator<Item = (DVec3, DVec3)>) {
        for (position, normal) in vertices {
            self.mesh.positions.push(position);
            self.mesh.normals.push(normal.normalize_or(DVec3::Y).as_vec3());
            self.mesh.colors.push(self.color.extend(1.0));
        }
    }

    /// Joins the last two rings.
    fn join(&mut self) {
        let count = 4 * self.per_corner as u32;
        let first = self.mesh.positions.len() as u32 - 2 * count;
        for at in 0..count {
            let (a, b) = (first + at, first + (at + 1) % count);
            self.mesh.triangles.extend([[a, b, b + count], [a, b + count, a + count]]);
        }
    }
}
