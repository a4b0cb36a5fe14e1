//! Shapes. Objects made of one share its memory.

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use raylume::glam::{DVec3, Vec3};
use raylume::{Mesh, Object, Particles};

use crate::arrays::rows;
use crate::worker::detached;

type Point = [f64; 3];

#[pyclass(frozen, module = "raylume._native")]
pub struct Shape(pub Object);

#[pymethods]
impl Shape {
    #[staticmethod]
    fn sphere(center: Point, radius: f64) -> Self {
        Self(Object::sphere(center, radius))
    }

    #[staticmethod]
    fn cuboid(center: Point, size: Point) -> Self {
        Self(Object::cuboid(center, size))
    }

    #[staticmethod]
    fn plane(point: Point, normal: Point) -> Self {
        Self(Object::plane(point, normal))
    }

    #[staticmethod]
    fn quad(corner: Point, u: Point, v: Point) -> Self {
        Self(Object::quad(corner, u, v))
    }

    #[staticmethod]
    fn disk(center: Point, normal: Point, radius: f64) -> Self {
        Self(Object::disk(center, normal, radius))
    }

    #[staticmethod]
    fn capsule(start: Point, end: Point, radius: f64) -> Self {
        Self(Object::capsule(start, end, radius))
    }

    /// Normals, coordinates and colours are empty where there are none.
    #[staticmethod]
    fn mesh(
        py: Python,
        positions: PyBuffer<f64>,
        triangles: PyBuffer<u32>,
        normals: PyBuffer<f32>,
        uvs: PyBuffer<f32>,
        colors: PyBuffer<f32>,
        crease_degrees: Option<f64>,
    ) -> PyResult<Self> {
        let mut mesh = Mesh::new(rows(py, &positions)?, rows(py, &triangles)?);
        (mesh.normals, mesh.uvs, mesh.colors) = (rows(py, &normals)?, rows(py, &uvs)?, rows(py, &colors)?);
        detached(py, || Ok(Self(Object::mesh(crease_degrees.into_iter().fold(mesh, Mesh::smoothed)))))
    }

    #[staticmethod]
    fn particles(
        py: Python,
        centers: PyBuffer<f64>,
        radii: PyBuffer<f32>,
        colors: PyBuffer<f32>,
        bonds: PyBuffer<u32>,
        bond_radius: f32,
    ) -> PyResult<Self> {
        let (centers, colors): (Vec<DVec3>, Vec<Vec3>) = (rows(py, &centers)?, rows(py, &colors)?);
        let spheres = Particles::new(&centers, &radii.to_vec(py)?).with_colors(&colors);
        Ok(Self(Object::particles(spheres.with_bonds(&rows(py, &bonds)?, bond_radius))))
    }
}
