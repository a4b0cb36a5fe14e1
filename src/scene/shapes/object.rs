//! Shapes, placed in the scene.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, EulerRot};

use super::particles::Particles;
use crate::math::Bounds;
use crate::scene::check::{self, Checked, require};
use crate::scene::materials::MaterialId;
use crate::scene::medium::Medium;
use crate::scene::mesh::Mesh;
use crate::scene::parameters::Parameters;

/// A shape with a material and a place. Transforms apply in the order in which they are called.
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) name: String,
    pub(crate) shape: Shape,
    pub(crate) material: MaterialId,
    pub(crate) transform: DAffine3,
    /// What a ray enters through the front, and what it leaves there. Only other renderers' scenes state the second.
    pub(crate) inside: Option<Arc<Medium>>,
    pub(crate) outside: Option<Arc<Medium>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Sphere { center: DVec3, radius: f64 },
    Quad { corner: DVec3, u: DVec3, v: DVec3 },
    Plane { point: DVec3, normal: DVec3 },
    Disk { center: DVec3, normal: DVec3, radius: f64 },
    Box { center: DVec3, size: DVec3 },
    Capsule { start: DVec3, end: DVec3, radius: f64 },
    Mesh(Arc<Mesh>),
    Particles(Arc<Particles>),
}

impl Shape {
    /// The address of what objects may share, if this shape has any such thing.
    pub(crate) fn shared_address(&self) -> Option<usize> {
        match self {
            Self::Mesh(mesh) => Some(Arc::as_ptr(mesh).addr()),
            Self::Particles(particles) => Some(Arc::as_ptr(particles).addr()),
            _ => None,
        }
    }

    /// Its triangles or capsules. Any other shape is one part.
    pub(crate) fn part_count(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.triangles.len(),
            Self::Particles(particles) => particles.capsule_count(),
            _ => 1,
        }
    }

    /// Checks what [`Object::check`] leaves out.
    pub(crate) fn check_shared(&self) -> Checked {
        match self {
            Self::Mesh(mesh) => mesh.check(),
            Self::Particles(particles) => particles.check(),
            _ => Ok(()),
        }
    }
}

impl Object {
    pub(crate) fn of(shape: Shape) -> Self {
        let (material, transform) = (MaterialId::default(), DAffine3::IDENTITY);
        Self { name: String::new(), shape, material, transform, inside: None, outside: None }
    }

    /// An exact sphere.
    pub fn sphere(center: impl Into<DVec3>, radius: f64) -> Self {
        Self::of(Shape::Sphere { center: center.into(), radius })
    }

    /// The parallelogram with the edges `u` and `v` from `corner`. Its front faces u × v.
    pub fn quad(corner: impl Into<DVec3>, u: impl Into<DVec3>, v: impl Into<DVec3>) -> Self {
        Self::of(Shape::Quad { corner: corner.into(), u: u.into(), v: v.into() })
    }

    /// An endless plane through `point`, whose front faces `normal`.
    pub fn plane(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self::of(Shape::Plane { point: point.into(), normal: normal.into() })
    }

    /// A flat disk whose front faces `normal`.
    pub fn disk(center: impl Into<DVec3>, normal: impl Into<DVec3>, radius: f64) -> Self {
        Self::of(Shape::Disk { center: center.into(), normal: normal.into(), radius })
    }

    /// A box with edges of the lengths `size` along the axes.
    pub fn cuboid(center: impl Into<DVec3>, size: impl Into<DVec3>) -> Self {
        Self::of(Shape::Box { center: center.into(), size: size.into() })
    }

    /// Every point within `radius` of the segment from `start` to `end`.
    pub fn capsule(start: impl Into<DVec3>, end: impl Into<DVec3>, radius: f64) -> Self {
        Self::of(Shape::Capsule { start: start.into(), end: end.into(), radius })
    }

    /// A triangle mesh. Objects that share one [`Arc`] share its memory.
    pub fn mesh(mesh: impl Into<Arc<Mesh>>) -> Self {
        Self::of(Shape::Mesh(mesh.into()))
    }

    /// Many spheres, which cost far less than an object each. Objects that share one [`Arc`] share its memory.
    pub fn particles(particles: impl Into<Arc<Particles>>) -> Self {
        Self::of(Shape::Particles(particles.into()))
    }

    /// Sets the material.
    #[must_use]
    pub fn material(self, material: MaterialId) -> Self {
        Self { material, ..self }
    }

    /// Fills the space behind its front side. Unless it is given a material too, its surface is invisible.
    #[must_use]
    pub fn medium(self, medium: impl Into<Arc<Medium>>) -> Self {
        Self { inside: Some(medium.into()), ..self }
    }

    /// Names the object in reports and errors.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Scales about the origin. Mirroring keeps the outside outside.
    #[must_use]
    pub fn scale(self, factors: impl Into<DVec3>) -> Self {
        self.transform(DAffine3::from_mat3(DMat3::from_diagonal(factors.into())))
    }

    /// Turns about X, then Y, then Z, in degrees.
    #[must_use]
    pub fn rotate(self, degrees: impl Into<DVec3>) -> Self {
        let [x, y, z] = degrees.into().to_array().map(f64::to_radians);
        self.transform(DAffine3::from_mat3(DMat3::from_euler(EulerRot::ZYX, z, y, x)))
    }

    /// Moves by `offset`.
    #[must_use]
    pub fn translate(self, offset: impl Into<DVec3>) -> Self {
        self.transform(DAffine3::from_translation(offset.into()))
    }

    /// Applies any affine transform.
    #[must_use]
    pub fn transform(self, transform: DAffine3) -> Self {
        Self { transform: transform * self.transform, ..self }
    }

    pub(crate) fn media(&self) -> impl Iterator<Item = &Arc<Medium>> {
        self.inside.iter().chain(&self.outside)
    }

    /// Whether its surface only bounds a medium.
    pub(crate) fn is_unseen(&self) -> bool {
        self.material == MaterialId::default() && self.media().next().is_some()
    }

    /// How far a sphere of radius 1 extends along each axis under its transform.
    pub(super) fn unit_sphere_reach(&self) -> DVec3 {
        let rows = self.transform.matrix3.transpose();
        DVec3::new(rows.x_axis.length(), rows.y_axis.length(), rows.z_axis.length())
    }

    /// Before its transform.
    pub(crate) fn own_bounds(&self) -> Option<Bounds> {
        Self::of(self.shape.clone()).bounds()
    }

    /// The tightest box, which a plane and an empty mesh lack.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let matrix = self.transform.matrix3;
        let around = |points: &[DVec3]| Bounds::around(points.iter().map(|&p| self.transform.transform_point3(p)));
        // How far along each axis the ellipsoid with these half-axes reaches.
        let reach =
            |half_axes: &[DVec3]| half_axes.iter().map(|&a| (matrix * a).powf(2.0)).sum::<DVec3>().map(f64::sqrt);
        match self.shape {
            Shape::Sphere { center, radius } => Some(around(&[center])?.grown(reach(&DVec3::AXES) * radius)),
            Shape::Capsule { start, end, radius } => Some(around(&[start, end])?.grown(reach(&DVec3::AXES) * radius)),
            Shape::Quad { corner, u, v } => around(&[corner, corner + u, corner + v, corner + u + v]),
            Shape::Disk { center, normal, radius } => {
                let (u, v) = normal.normalize().any_orthonormal_pair();
                Some(around(&[center])?.grown(reach(&[u, v]) * radius))
            }
            Shape::Box { center, size } => Some(around(&[center])?.grown(matrix.abs() * size / 2.0)),
            Shape::Mesh(ref mesh) => mesh.bounds(&self.transform),
            Shape::Particles(ref particles) => particles.bounds(&self.transform, reach(&DVec3::AXES)),
            Shape::Plane { .. } => None,
        }
    }

    /// Checks all but the contents of a mesh or of particles, which many objects may share.
    pub(crate) fn check(&self) -> Checked {
        match self.shape {
            Shape::Sphere { center, radius } => check::point("center", center).and(check::length("radius", radius)),
            Shape::Quad { corner, u, v } => {
                check::point("corner", corner).and(check::direction("u", u)).and(check::direction("v", v))?;
                require(u.cross(v) != DVec3::ZERO, "v", "must not be parallel to `u`")
            }
            Shape::Plane { point, normal } => check::point("point", point).and(check::direction("normal", normal)),
            Shape::Disk { center, normal, radius } => {
                check::point("center", center).and(check::direction("normal", normal))?;
                check::length("radius", radius)
            }
            Shape::Box { center, size } => {
                check::point("center", center)?;
                size.to_array().into_iter().try_for_each(|side| check::length("size", side))
            }
            Shape::Capsule { start, end, radius } => {
                check::point("start", start).and(check::point("end", end)).and(check::length("radius", radius))
            }
            Shape::Mesh(_) | Shape::Particles(_) => Ok(()),
        }?;
        self.media().try_for_each(|medium| medium.check_ranges())?;
        let matrix = self.transform.matrix3;
        [matrix.x_axis, matrix.y_axis, matrix.z_axis].into_iter().try_for_each(|axis| check::point("scale", axis))?;
        require(matrix.determinant() != 0.0, "scale", "must not be zero along any axis")?;
        check::point("translate", self.transform.translation)
    }
}
