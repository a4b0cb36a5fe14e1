//! Triangle meshes.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

use crate::math::Bounds;
use crate::scene::check::{self, Checked, require};

/// Triangles over shared vertices. The front is where the corners run counter-clockwise.
///
/// Each list of attributes is empty, or has one entry per position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The vertices.
    pub positions: Vec<DVec3>,
    /// Three indices into `positions` for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Shading normals. Without them the triangles are shaded flat.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with (0, 0) at the top left of an image.
    pub uvs: Vec<Vec2>,
    /// A second set, for the textures that ask for it.
    pub second_uvs: Vec<Vec2>,
    /// Directions along which u grows. With the sign in w, normal × tangent points up the image.
    /// Without them, each triangle's own follow from its coordinates.
    pub tangents: Vec<Vec4>,
    /// Linear colours and alpha, which multiply the material's.
    pub colors: Vec<Vec4>,
}

impl Mesh {
    /// A mesh that is shaded flat.
    pub fn new(positions: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    /// Adds a copy of `vertex` with all its attributes, and returns the copy's index.
    pub(super) fn duplicate(&mut self, vertex: usize) -> usize {
        self.positions.push(self.positions[vertex]);
        self.normals.extend(self.normals.get(vertex).copied());
        self.uvs.extend(self.uvs.get(vertex).copied());
        self.second_uvs.extend(self.second_uvs.get(vertex).copied());
        self.tangents.extend(self.tangents.get(vertex).copied());
        self.colors.extend(self.colors.get(vertex).copied());
        self.positions.len() - 1
    }

    /// The box around the vertices that triangles use.
    pub(crate) fn bounds(&self, transform: &DAffine3) -> Option<Bounds> {
        let used = self.triangles.as_flattened().iter().map(|&vertex| self.positions[vertex as usize]);
        Bounds::around(used.map(|position| transform.transform_point3(position)))
    }

    pub(crate) fn check(&self) -> Checked {
        let count = self.positions.len();
        if let Some(index) = self.triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
            return require(false, "triangles", format_args!("refer to vertex {index}, but there are {count}"));
        }
        self.positions.iter().try_for_each(|&position| check::point("positions", position))?;
        check_attribute("normals", &self.normals, count, Vec3::is_finite)?;
        check_attribute("uvs", &self.uvs, count, Vec2::is_finite)?;
        check_attribute("second_uvs", &self.second_uvs, count, Vec2::is_finite)?;
        check_attribute("tangents", &self.tangents, count, Vec4::is_finite)?;
        check_attribute("colors", &self.colors, count, Vec4::is_finite)
    }
}

fn check_attribute<T: Copy>(key: &'static str, values: &[T], count: usize, is_finite: fn(T) -> bool) -> Checked {
    let found = values.len();
    require(found == 0 || found == count, key, format_args!("has {found} entries for {count} positions"))?;
    require(values.iter().copied().all(is_finite), key, "must be finite")
}
