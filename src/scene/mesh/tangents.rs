//! MikkTSpace tangents, which normal maps are baked against.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec3, Vec4};

use super::triangle_mesh::Mesh;

/// MikkTSpace takes time with the square of the triangles around a vertex.
const MOST_AROUND_A_VERTEX: usize = 1024;

impl Mesh {
    /// About what [`with_tangents`](Self::with_tangents) works in.
    pub(crate) const TANGENT_BYTES_PER_TRIANGLE: usize = 256;

    /// Sets tangents that follow the first coordinates. Vertices are duplicated where the image is mirrored.
    ///
    /// A mesh without normals or coordinates gets none, nor does one with too many triangles around a vertex.
    pub(crate) fn with_tangents(mut self) -> Self {
        self.tangents = Vec::new();
        let most_vertices = self.positions.len() + 3 * self.triangles.len();
        if self.normals.is_empty() || self.uvs.is_empty() || most_vertices > i32::MAX as usize || self.check().is_err()
        {
            return self;
        }
        let mut corners = Corners::of(&self);
        if corners.faces.is_empty() || corners.is_crowded() || bevy_mikktspace::generate_tangents(&mut corners).is_err()
        {
            return self;
        }
        let Corners { faces, tangents, .. } = corners;
        self.tangents = vec![Vec4::ZERO; self.positions.len()];
        let mut copies = HashMap::new();
        for (face, tangents) in faces.into_iter().zip(tangents) {
            for (corner, tangent) in tangents.into_iter().enumerate() {
                let vertex = self.triangles[face][corner] as usize;
                if self.tangents[vertex] == Vec4::ZERO {
                    self.tangents[vertex] = tangent;
                } else if self.tangents[vertex] != tangent {
                    let key = (vertex, tangent.to_array().map(f32::to_bits));
                    let copy = *copies.entry(key).or_insert_with(|| self.copy_with_tangent(vertex, tangent));
                    self.triangles[face][corner] = copy;
                }
            }
        }
        self
    }

    fn copy_with_tangent(&mut self, vertex: usize, tangent: Vec4) -> u32 {
        let copy = self.duplicate(vertex);
        self.tangents[copy] = tangent;
        copy as u32
    }
}

/// A mesh as MikkTSpace sees it.
struct Corners<'a> {
    mesh: &'a Mesh,
    /// Within ±1, so that `f32` holds them wherever the mesh is.
    positions: Vec<Vec3>,
    /// The triangles whose three corners differ.
    faces: Vec<usize>,
    tangents: Vec<[Vec4; 3]>,
}

impl<'a> Corners<'a> {
    fn of(mesh: &'a Mesh) -> Self {
        let origin = mesh.positions[0];
        let reach = mesh.positions.iter().map(|&p| (p - origin).abs().max_element()).fold(f64::MIN_POSITIVE, f64::max);
        let positions: Vec<_> = mesh.positions.iter().map(|&p| ((p - origin) / reach).as_vec3()).collect();
        let is_open = |&face: &usize| {
            let [a, b, c] = mesh.triangles[face].map(|vertex| positions[vertex as usize]);
            a != b && b != c && c != a
        };
        let faces: Vec<_> = (0..mesh.triangles.len()).filter(is_open).collect();
        Self { mesh, positions, tangents: vec![[Vec4::ZERO; 3]; faces.len()], faces }
    }

    /// Vertices that are alike in every way count as one.
    fn is_crowded(&self) -> bool {
        let mut uses = vec![0; self.positions.len()];
        self.faces.iter().flat_map(|&face| self.mesh.triangles[face]).for_each(|vertex| uses[vertex as usize] += 1);
        let mut welded = HashMap::with_capacity(uses.len());
        uses.into_iter().enumerate().any(|(vertex, uses): (usize, usize)| {
            let bits = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
            let key = [self.positions[vertex], self.unit_normal(vertex), self.image_point(vertex)].map(bits);
            let total = welded.entry(key).or_insert(0);
            *total += uses;
            *total > MOST_AROUND_A_VERTEX
        })
    }

    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.triangles[self.faces[face]][corner] as usize
    }

    fn unit_normal(&self, vertex: usize) -> Vec3 {
        self.mesh.normals[vertex].normalize_or_zero()
    }

    /// MikkTSpace's v runs up the image, and ours down.
    fn image_point(&self, vertex: usize) -> Vec3 {
        Vec3::new(self.mesh.uvs[vertex].x, -self.mesh.uvs[vertex].y, 0.0)
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.unit_normal(self.vertex(face, corner)).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.image_point(self.vertex(face, corner)).truncate().into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded())).filter(|tangent| tangent.is_finite());
        let any = || self.unit_normal(self.vertex(face, corner)).normalize_or(Vec3::Z).any_orthonormal_vector();
        self.tangents[face][corner] = tangent.unwrap_or_else(|| any().extend(1.0));
    }
}
