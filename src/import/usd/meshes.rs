//! Cuts a mesh's polygons into triangles, and spreads its primvars over their vertices.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec2, Vec3, Vec4};

use super::prim::{Prim, numbers, text};
use crate::Mesh;
use crate::import::mesh::polygon::{Faces, MOST_CORNERS, non_finite_warning};
use crate::import::model::CREASE_DEGREES;

/// The usual names of texture coordinates, for a mesh that lacks those which its material names.
const UV_NAMES: [&str; 5] = ["st", "st0", "st_0", "UVMap", "uv"];

/// The primvars that a material reads, by name.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Needs {
    pub uvs: Vec<String>,
    pub color: Option<String>,
    pub opacity: Option<String>,
    pub tangents: bool,
}

#[derive(Clone, Copy)]
enum Interpolation {
    Constant,
    Uniform,
    Vertex,
    FaceVarying,
}

struct Primvar {
    numbers: Vec<f64>,
    width: usize,
    indices: Vec<usize>,
    interpolation: Interpolation,
}

pub struct Polygons<'p, 'a> {
    prim: &'p Prim<'a>,
    points: Vec<DVec3>,
    /// The point at each corner.
    corners: Vec<usize>,
    faces: Vec<Range<usize>>,
    /// The faces in no subset, and then those of each.
    parts: Vec<Vec<usize>>,
}

impl Primvar {
    fn element(&self, face: usize, corner: usize, point: usize) -> usize {
        let place = match self.interpolation {
            Interpolation::Constant => 0,
            Interpolation::Uniform => face,
            Interpolation::Vertex => point,
            Interpolation::FaceVarying => corner,
        };
        self.indices.get(place).copied().unwrap_or(place)
    }

    /// Its last component stands in for those that it lacks.
    fn value(&self, element: usize) -> Vec3 {
        let value =
            Vec3::from([0, 1, 2].map(|part| self.numbers[element * self.width + part.min(self.width - 1)] as f32));
        if value.is_finite() { value } else { Vec3::ZERO }
    }
}

impl<'p, 'a> Polygons<'p, 'a> {
    pub fn read(prim: &'p Prim<'a>, subsets: &[Prim]) -> Result<Self> {
        let points = prim.vectors("points")?;
        let corners = prim.indices("faceVertexIndices", points.len())?;
        let (mut faces, mut end) = (Vec::new(), 0);
        for count in prim.indices("faceVertexCounts", MOST_CORNERS + 1)? {
            faces.push(end..end + count);
            end += count;
        }
        ensure!(
            end == corners.len(),
            "`faceVertexCounts` adds up to {end}, but `faceVertexIndices` has {}",
            corners.len()
        );
        let mut part_of = vec![Some(0); faces.len()];
        for (part, subset) in subsets.iter().enumerate() {
            let members = subset.indices("indices", faces.len()).with_context(|| subset.path().to_string())?;
            members.into_iter().for_each(|face| part_of[face] = Some(part + 1));
        }
        prim.indices("holeIndices", faces.len())?.into_iter().for_each(|face| part_of[face] = None);
        let (mut parts, mut lost) = (vec![Vec::new(); subsets.len() + 1], 0);
        for (face, part) in part_of.into_iter().enumerate() {
            match part {
                Some(_) if corners[faces[face].clone()].iter().any(|&point| !points[point].is_finite()) => lost += 1,
                Some(part) => parts[part].push(face),
                None => {}
            }
        }
        non_finite_warning(lost).into_iter().for_each(|warning| prim.warn(warning));
        Ok(Self { prim, points, corners, faces, parts })
    }

    fn primvar(&self, name: &str) -> Result<Option<Primvar>> {
        let (numbers, width) = numbers(self.prim.value(name)?);
        if numbers.is_empty() {
            return Ok(None);
        }
        let indices = self.prim.indices(&format!("{name}:indices"), numbers.len() / width)?;
        let count = if indices.is_empty() { numbers.len() / width } else { indices.len() };
        let (interpolation, needed) = match &*text(self.prim.usd.attribute(name).get_metadata("interpolation")?) {
            "uniform" => (Interpolation::Uniform, self.faces.len()),
            "vertex" | "varying" => (Interpolation::Vertex, self.points.len()),
            "faceVarying" => (Interpolation::FaceVarying, self.corners.len()),
            // Files often leave it out where the count tells.
            "" if count == self.points.len() => (Interpolation::Vertex, count),
            "" if count == self.corners.len() => (Interpolation::FaceVarying, count),
            _ => (Interpolation::Constant, 1),
        };
        if count < needed {
            self.prim.warn(format_args!("`{name}` is left out: it has {count} values, and needs {needed}"));
        }
        Ok((count >= needed).then_some(Primvar { numbers, width, indices, interpolation }))
    }

    fn first_of(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Option<Primvar>> {
        names.into_iter().find_map(|name| self.primvar(&format!("primvars:{}", name.as_ref())).transpose()).transpose()
    }

    /// One for each part.
    pub fn meshes(&self, needs: &[Needs]) -> Result<Vec<Arc<Mesh>>> {
        let normals =
            self.first_of(["normals"])?.map_or_else(|| self.primvar("normals"), |normals| Ok(Some(normals)))?;
        let crease = match &*self.prim.text("subdivisionScheme")? {
            "none" | "bilinear" => None,
            // The default is to subdivide, but files that do not say so seldom mean it.
            "" => Some(CREASE_DEGREES),
            _ => Some(180.0),
        };
        let (mut meshes, mut known) = (Vec::new(), HashMap::new());
        for (faces, needs) in self.parts.iter().zip(needs) {
            if !known.contains_key(needs) {
                let first_uvs = self.first_of(needs.uvs.first().map(String::as_str).into_iter().chain(UV_NAMES))?;
                let (color, opacity) = (self.first_of(&needs.color)?, self.first_of(&needs.opacity)?);
                known.insert(needs, [first_uvs, self.first_of(needs.uvs.get(1))?, color, opacity]);
            }
            let [uvs, second_uvs, color, opacity] = &known[needs];
            let mut mesh = self.mesh(faces, [&normals, uvs, second_uvs, color, opacity])?;
            if let Some(degrees) = crease.filter(|_| normals.is_none() && !mesh.triangles.is_empty()) {
                mesh = mesh.smoothed(degrees);
            }
            let has_tangents = needs.tangents && !mesh.normals.is_empty() && !mesh.uvs.is_empty();
            meshes.push(Arc::new(if has_tangents { mesh.with_tangents() } else { mesh }));
        }
        Ok(meshes)
    }

    fn mesh(&self, faces: &[usize], primvars: [&Option<Primvar>; 5]) -> Result<Mesh> {
        let is_left_handed = self.prim.text("orientation")? == "leftHanded";
        let (mut mesh, mut cut, mut vertices, mut polygon) =
            (Mesh::default(), Faces::default(), HashMap::new(), Vec::new());
        for &face in faces {
            polygon.clear();
            for corner in self.faces[face].clone() {
                let point = self.corners[corner];
                let elements =
                    primvars.map(|primvar| primvar.as_ref().map_or(0, |it| it.element(face, corner, point) as u32));
                polygon.push(*vertices.entry((point as u32, elements)).or_insert_with(|| {
                    let [normal, uv, second_uv, color, opacity] = std::array::from_fn(|index| {
                        primvars[index].as_ref().map(|it| it.value(elements[index] as usize))
                    });
                    let from_top = |st: Vec3| Vec2::new(st.x, 1.0 - st.y);
                    mesh.positions.push(self.points[point]);
                    mesh.normals.extend(normal.map(Vec3::normalize_or_zero));
                    mesh.uvs.extend(uv.map(from_top));
                    mesh.second_uvs.extend(second_uv.map(from_top));
                    let tint = color.unwrap_or(Vec3::ONE).extend(opacity.map_or(1.0, |opacity| opacity.x));
                    mesh.colors.extend(color.or(opacity).map(|_| tint.clamp(Vec4::ZERO, Vec4::ONE)));
                    mesh.positions.len() as u32 - 1
                }));
            }
            if is_left_handed {
                polygon.reverse();
            }
            cut.push(&polygon);
        }
        cut.finish(&mut mesh);
        Ok(mesh)
    }
}
