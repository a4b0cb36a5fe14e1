//! The vertices and faces of an OBJ file, as one mesh.

use std::collections::HashMap;

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::pieces::{Part, Run, Smoothing};
use crate::Mesh;
use crate::import::colors;
use crate::import::polygon::{Faces, MOST_CORNERS};
use crate::import::statements::{Skipped, Statement, checked_position, parse, quoted, statements};

const NONE: u32 = u32::MAX;
/// The statements that a corner refers to, in the order in which it does.
const LISTS: [&str; 3] = ["v", "vt", "vn"];

/// An index into each of the lists, or `NONE`.
type Corner = [u32; 3];

pub(super) struct Geometry {
    pub mesh: Mesh,
    pub runs: Vec<Run>,
    /// Of objects and groups.
    pub names: Vec<Vec<u8>>,
    /// The names of those that faces use.
    pub materials: Vec<Vec<u8>>,
    pub libraries: Vec<Vec<u8>>,
}

impl Geometry {
    /// The vertices are read first, since a face may come before those that it uses.
    pub fn read(text: &[u8], warnings: &mut Vec<String>) -> Result<Self, String> {
        let mut corners = Corners::new(Lists::read(text, warnings)?);
        let (mut faces, mut runs, mut triangle_count) = (Faces::default(), Vec::<Run>::new(), 0);
        let [mut names, mut materials, mut libraries] = [(); 3].map(|()| Names::default());
        let (mut name, mut material, mut smoothing) = (None, None, Smoothing::Unsaid);
        let (mut part, mut skipped, mut too_short) = (None, Skipped::default(), 0);
        for mut statement in statements(text)? {
            if let Some(list) = LISTS.iter().position(|keyword| statement.is(keyword)) {
                corners.counts_so_far[list] += 1;
            } else if statement.is("f") {
                let has_normals = corners.read_face(&mut statement).map_err(|problem| statement.problem(problem))?;
                if corners.face.len() < 3 {
                    too_short += 1;
                    continue;
                }
                let part = *part.get_or_insert_with(|| Part {
                    name: name.map(|name| names.number(name)),
                    material: material.map(|name| materials.number(name)),
                });
                let smoothing = if has_normals { Smoothing::Given } else { smoothing };
                let triangles = triangle_count..triangle_count + corners.face.len() - 2;
                triangle_count = triangles.end;
                match runs.last_mut() {
                    Some(run) if (run.part, run.smoothing) == (part, smoothing) => run.triangles.end = triangles.end,
                    _ => runs.push(Run { part, smoothing, triangles }),
                }
                faces.push(&corners.face);
            } else if statement.is("o") || statement.is("g") {
                (name, part) = (Some(statement.name()).filter(|name| !name.is_empty()).or(name), None);
            } else if statement.is("usemtl") {
                // Blender writes `(null)` for no material.
                (material, part) = (Some(statement.name()).filter(|name| !matches!(*name, b"" | b"(null)")), None);
            } else if statement.is("s") {
                smoothing = Smoothing::named(statement.word().unwrap_or_default());
            } else if statement.is("mtllib") {
                libraries.number(statement.name());
            } else {
                skipped.add(statement);
            }
        }
        if runs.is_empty() {
            return Err("it has no faces, and a mesh needs some".to_owned());
        }
        warnings.extend(skipped.warnings());
        if too_short > 0 {
            warnings.push(format!("faces with fewer than three corners are ignored: {too_short}"));
        }
        let mut mesh = corners.into_mesh();
        faces.finish(&mut mesh);
        Ok(Self { mesh, runs, names: names.list, materials: materials.list, libraries: libraries.list })
    }
}

/// Numbers names in the order in which they first come.
#[derive(Default)]
struct Names<'a> {
    numbers: HashMap<&'a [u8], usize>,
    list: Vec<Vec<u8>>,
}

impl<'a> Names<'a> {
    fn number(&mut self, name: &'a [u8]) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            self.list.push(name.to_vec());
            self.list.len() - 1
        })
    }
}

#[derive(Default)]
struct Lists {
    positions: Vec<DVec3>,
    /// Empty, or one for each position.
    colors: Vec<Vec4>,
    uvs: Vec<Vec2>,
    /// Zero where the file's is of no use.
    normals: Vec<Vec3>,
}

impl Lists {
    fn read(text: &[u8], warnings: &mut Vec<String>) -> Result<Self, String> {
        let mut lists = Self::default();
        let mut colored = Vec::new();
        for mut statement in statements(text)? {
            if statement.is("v") {
                let ([x, y, z, red, green, blue], count) = statement.numbers(3)?;
                if count == 6 {
                    colored.push(lists.positions.len() as u32);
                    lists.colors.push(DVec3::new(red, green, blue).as_vec3().extend(1.0));
                }
                let position = checked_position(DVec3::new(x, y, z));
                lists.positions.push(position.map_err(|problem| statement.problem(problem))?);
            } else if statement.is("vt") {
                let [u, v] = statement.numbers(1)?.0;
                // OBJ's v runs upwards.
                let uv = Vec2::new(u as f32, (1.0 - v) as f32);
                lists.uvs.push(if uv.is_finite() { uv } else { Vec2::ZERO });
            } else if statement.is("vn") {
                lists.normals.push(DVec3::from(statement.numbers(3)?.0).normalize_or_zero().as_vec3());
            }
        }
        if !colored.is_empty() {
            let white = colors::white_of_floats(&lists.colors, warnings);
            colors::make_linear(&mut lists.colors, white);
            let given = std::mem::replace(&mut lists.colors, vec![Vec4::ONE; lists.positions.len()]);
            colored.into_iter().zip(given).for_each(|(vertex, color)| lists.colors[vertex as usize] = color);
        }
        Ok(lists)
    }
}

/// Makes one vertex of all corners with the same three indices.
struct Corners {
    lists: Lists,
    counts_so_far: [usize; 3],
    vertices: Vec<Corner>,
    /// The first vertex at each position. Most have no other, which spares them the hashing.
    firsts: Vec<u32>,
    others: HashMap<Corner, u32>,
    /// The vertices of the latest face.
    face: Vec<u32>,
}

impl Corners {
    fn new(lists: Lists) -> Self {
        let firsts = vec![NONE; lists.positions.len()];
        Self { lists, counts_so_far: [0; 3], vertices: Vec::new(), firsts, others: HashMap::new(), face: Vec::new() }
    }

    /// Returns whether every corner has a normal.
    fn read_face(&mut self, statement: &mut Statement) -> Result<bool, String> {
        self.face.clear();
        let mut has_normals = true;
        while let Some(word) = statement.word() {
            if self.face.len() == MOST_CORNERS {
                return Err(format!("a face may have {MOST_CORNERS} corners, and this has more"));
            }
            let corner = self.corner(word)?;
            has_normals &= self.lists.normals.get(corner[2] as usize).is_some_and(|&normal| normal != Vec3::ZERO);
            let vertex = self.vertex(corner);
            self.face.push(vertex);
        }
        Ok(has_normals)
    }

    fn corner(&self, word: &[u8]) -> Result<Corner, String> {
        let totals = [self.lists.positions.len(), self.lists.uvs.len(), self.lists.normals.len()];
        let mut corner = [NONE; 3];
        for (list, digits) in word.splitn(3, |&byte| byte == b'/').enumerate() {
            if list > 0 && digits.is_empty() {
                continue;
            }
            let number: i64 =
                parse(digits).ok_or_else(|| format!("{} is not a corner such as 1, 1/2 or 1/2/3", quoted(word)))?;
            // A negative number counts back from the latest entry.
            let available = if number < 0 { self.counts_so_far[list] } else { totals[list] } as i64;
            let index = if number < 0 { available + number } else { number - 1 };
            if !(0..available).contains(&index) {
                let counted = if number < 0 { " so far" } else { ", numbered from 1" };
                return Err(format!("a face refers to `{}` {number}, but there are {available}{counted}", LISTS[list]));
            }
            corner[list] = index as u32;
        }
        Ok(corner)
    }

    fn vertex(&mut self, corner: Corner) -> u32 {
        let (first, next) = (&mut self.firsts[corner[0] as usize], self.vertices.len() as u32);
        let vertex = match self.vertices.get(*first as usize) {
            Some(known) if *known == corner => *first,
            Some(_) => *self.others.entry(corner).or_insert(next),
            None => {
                *first = next;
                next
            }
        };
        if vertex == next {
            self.vertices.push(corner);
        }
        vertex
    }

    fn into_mesh(self) -> Mesh {
        fn gather<T: Copy + Default>(values: &[T], vertices: &[Corner], list: usize) -> Vec<T> {
            let value = |corner: &Corner| values.get(corner[list] as usize).copied().unwrap_or_default();
            if values.is_empty() { Vec::new() } else { vertices.iter().map(value).collect() }
        }
        Mesh {
            positions: gather(&self.lists.positions, &self.vertices, 0),
            colors: gather(&self.lists.colors, &self.vertices, 0),
            uvs: gather(&self.lists.uvs, &self.vertices, 1),
            normals: gather(&self.lists.normals, &self.vertices, 2),
            ..Mesh::default()
        }
    }
}
