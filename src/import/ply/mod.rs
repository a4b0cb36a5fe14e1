//! Stanford PLY meshes and point clouds, as text or in either byte order.

mod header;
mod points;
mod values;

use std::io::{BufRead, BufReader};
use std::path::Path;

use glam::{DVec3, Vec2, Vec3};
use ply_rs_bw::ply::{ElementDef, Encoding, Header, PropertyType, ScalarType};

use super::colors::COLOR_NAMES;
use super::particles::{self, Cloud};
use super::polygon::{Faces, MOST_CORNERS};
use super::statements::checked_position;
use super::{LoadOptions, Model, ParticleOptions, Sources, colors};
use crate::{Error, Mesh, Object};
use values::{Binary, Text, Values};

const UV_NAMES: [[&str; 2]; 4] = [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];

/// A mesh, or points if the file has no faces.
pub(super) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> crate::Result<Model> {
    read_as(path, options, sources, false)
}

/// The vertices as points, whether or not there are faces.
pub(super) fn read_points(path: &Path, options: &LoadOptions, sources: &Sources) -> crate::Result<Model> {
    read_as(path, options, sources, true)
}

fn read_as(path: &Path, options: &LoadOptions, sources: &Sources, wants_points: bool) -> crate::Result<Model> {
    let (file, size) = sources.open(path)?;
    let mut body = decode(BufReader::with_capacity(1 << 16, file), size, &options.particles, wants_points)
        .map_err(|message| Error::input(path, message))?;
    if let Some(mut cloud) = body.cloud.take() {
        cloud.warnings.append(&mut body.warnings);
        return particles::draw(cloud, path, &options.particles);
    }
    let (mesh, warnings) = body.finish();
    let mut model = Model::default();
    model.contents.warnings = warnings;
    let has_colors = !mesh.colors.is_empty();
    let mut object = Object::mesh(mesh).name(path.file_stem().unwrap_or_default().to_string_lossy());
    if has_colors {
        object = object.material(model.contents.material(colors::material()));
    }
    model.contents.add(object);
    Ok(model)
}

fn decode(mut input: impl BufRead, size: u64, options: &ParticleOptions, wants_points: bool) -> Result<Body, String> {
    let (header, lines) = header::read(&mut input, size)?;
    let is_cloud = wants_points || count_of(&header, "face") + count_of(&header, "tristrips") == 0;
    let mut body = Body { cloud: is_cloud.then(Cloud::default), ..Body::default() };
    for name in lines.iter().filter_map(|line| line.strip_prefix("comment texturefile ")) {
        body.warnings.push(format!("its texture {name} is ignored; export it as OBJ or glTF to keep that"));
    }
    match header.encoding {
        Encoding::Ascii => body.read(&header, options, &mut Text::new(&mut input, lines.len()))?,
        order => {
            let is_big_endian = order == Encoding::BinaryBigEndian;
            body.read(&header, options, &mut Binary { input: &mut input, is_big_endian })?
        }
    }
    if input.bytes().map_while(Result::ok).any(|byte| !byte.is_ascii_whitespace()) {
        body.warnings.push("the file holds more than its header declares; the rest is ignored".to_owned());
    }
    Ok(body)
}

fn count_of(header: &Header, name: &str) -> usize {
    header.elements.get(name).map_or(0, |element| element.count)
}

/// What stands for white among colours of this type. For floats, only their values can tell.
fn white_of(kind: &PropertyType) -> Option<f32> {
    match kind {
        PropertyType::Scalar(ScalarType::UShort) => Some(65_535.0),
        PropertyType::Scalar(ScalarType::Float | ScalarType::Double) => None,
        _ => Some(255.0),
    }
}

#[derive(Default)]
struct Body {
    mesh: Mesh,
    faces: Faces,
    /// If there is one, it gets the vertices and the mesh stays empty.
    cloud: Option<Cloud>,
    warnings: Vec<String>,
}

impl Body {
    fn read(&mut self, header: &Header, options: &ParticleOptions, values: &mut impl Values) -> Result<(), String> {
        let (vertex_count, is_mesh) = (count_of(header, "vertex"), self.cloud.is_none());
        for element in header.elements.values().filter(|element| element.count > 0) {
            match element.name.as_str() {
                "vertex" if is_mesh => self.read_vertices(element, values)?,
                "vertex" => self.cloud = Some(points::read(element, options, values)?),
                "face" if is_mesh => self.read_faces(element, vertex_count, values)?,
                "tristrips" if is_mesh => self.read_strips(element, vertex_count, values)?,
                _ if element.properties.is_empty() => {}
                _ => for_each_record(element, None, values, |_, _| Ok(()))?,
            }
        }
        Ok(())
    }

    fn read_vertices(&mut self, element: &ElementDef, values: &mut impl Values) -> Result<(), String> {
        let position = columns(element, ["x", "y", "z"]).ok_or("the vertices need the properties x, y and z")?;
        let normal = columns(element, ["nx", "ny", "nz"]);
        let uv = UV_NAMES.into_iter().find_map(|names| columns(element, names));
        let color = COLOR_NAMES.into_iter().find_map(|names| columns(element, names));
        let mesh = &mut self.mesh;
        mesh.positions.reserve_exact(element.count);
        mesh.normals.reserve_exact(normal.map_or(0, |_| element.count));
        mesh.uvs.reserve_exact(uv.map_or(0, |_| element.count));
        mesh.colors.reserve_exact(color.map_or(0, |_| element.count));
        for_each_record(element, None, values, |scalars, _| {
            let vector = |columns: [usize; 3]| DVec3::from_array(columns.map(|column| scalars[column]));
            mesh.positions.push(checked_position(vector(position))?);
            mesh.normals.extend(normal.map(|normal| vector(normal).normalize_or_zero().as_vec3()));
            // PLY's v runs upwards.
            let uv = uv.map(|[u, v]| Vec2::new(scalars[u] as f32, (1.0 - scalars[v]) as f32));
            mesh.uvs.extend(uv.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }));
            mesh.colors.extend(color.map(|color| vector(color).as_vec3().extend(1.0)));
            Ok(())
        })?;
        if let Some([red, ..]) = color {
            let white = white_of(&element.properties[red].data_type)
                .unwrap_or_else(|| colors::white_of_floats(&mesh.colors, &mut self.warnings));
            colors::make_linear(&mut mesh.colors, white);
        }
        Ok(())
    }

    fn read_faces(
        &mut self,
        element: &ElementDef,
        vertex_count: usize,
        values: &mut impl Values,
    ) -> Result<(), String> {
        if COLOR_NAMES.into_iter().any(|names| columns(element, names).is_some()) {
            self.warnings.push("the colours of faces are ignored; only vertex colours are read".to_owned());
        }
        self.faces.reserve(element.count);
        let mut corners = Vec::new();
        let mut too_short = 0;
        for_each_record(element, Some(index_column(element)?), values, |_, list| {
            if list.len() > MOST_CORNERS {
                return Err(format!("it has {} corners, and the limit is {MOST_CORNERS}", list.len()));
            }
            too_short += usize::from(list.len() < 3);
            to_indices(list, vertex_count, &mut corners)?;
            self.faces.push(&corners);
            Ok(())
        })?;
        if too_short > 0 {
            self.warnings.push(format!("faces with fewer than three corners are ignored: {too_short}"));
        }
        Ok(())
    }

    /// In a list of strips, −1 begins a new one.
    fn read_strips(
        &mut self,
        element: &ElementDef,
        vertex_count: usize,
        values: &mut impl Values,
    ) -> Result<(), String> {
        let mut strip = Vec::new();
        for_each_record(element, Some(index_column(element)?), values, |_, list| {
            for run in list.split(|&index| index == -1.0) {
                to_indices(run, vertex_count, &mut strip)?;
                for (step, &[a, b, c]) in strip.array_windows().enumerate() {
                    self.faces.push(&if step % 2 == 0 { [a, b, c] } else { [b, a, c] });
                }
            }
            Ok(())
        })
    }

    fn finish(mut self) -> (Mesh, Vec<String>) {
        let mesh = &mut self.mesh;
        self.faces.finish(mesh);
        let lacks_normal = |&vertex: &u32| mesh.normals[vertex as usize] == Vec3::ZERO;
        if !mesh.normals.is_empty() && mesh.triangles.as_flattened().iter().any(lacks_normal) {
            mesh.normals = Vec::new();
            self.warnings.push("its normals are ignored, since some are zero or not finite".to_owned());
        }
        (self.mesh, self.warnings)
    }
}

/// Where the scalar properties with these names stand in a record, if it has them all.
fn columns<const COUNT: usize>(element: &ElementDef, names: [&str; COUNT]) -> Option<[usize; COUNT]> {
    let mut columns = [0; COUNT];
    for (column, name) in columns.iter_mut().zip(names) {
        let (index, _, property) = element.properties.get_full(name)?;
        *column = matches!(property.data_type, PropertyType::Scalar(_)).then_some(index)?;
    }
    Some(columns)
}

fn index_column(element: &ElementDef) -> Result<usize, String> {
    let position = element.properties.values().position(|property| {
        matches!(property.name.as_str(), "vertex_indices" | "vertex_index")
            && matches!(property.data_type, PropertyType::List(..))
    });
    position.ok_or_else(|| format!("`{}` needs a list named `vertex_indices`", element.name))
}

fn to_indices(list: &[f64], vertex_count: usize, indices: &mut Vec<u32>) -> Result<(), String> {
    indices.clear();
    for &value in list {
        let index = value as u32;
        if f64::from(index) != value || index as usize >= vertex_count {
            return Err(format!("it refers to vertex {value}, but there are {vertex_count}, numbered from 0"));
        }
        indices.push(index);
    }
    Ok(())
}

/// Shows `visit` each record's scalars, by column, and the list in `list_column`. Errors get the record's place.
fn for_each_record<V: Values>(
    element: &ElementDef,
    list_column: Option<usize>,
    values: &mut V,
    mut visit: impl FnMut(&[f64], &[f64]) -> Result<(), String>,
) -> Result<(), String> {
    let mut scalars = vec![0.0; element.properties.len()];
    let mut list = Vec::new();
    let mut read_record = |values: &mut V| {
        values.begin_record()?;
        list.clear();
        for (column, property) in element.properties.values().enumerate() {
            match &property.data_type {
                PropertyType::Scalar(kind) => scalars[column] = values.next(kind)?,
                PropertyType::List(length_kind, kind) => {
                    let length = values.next(length_kind)?;
                    if f64::from(length as u32) != length {
                        return Err(format!("a list cannot have {length} entries"));
                    }
                    for _ in 0..length as u32 {
                        let value = values.next(kind)?;
                        if list_column == Some(column) {
                            list.push(value);
                        }
                    }
                }
            }
        }
        values.end_record()?;
        visit(&scalars, &list)
    };
    (0..element.count).try_for_each(|index| {
        read_record(values).map_err(|problem| {
            let line = values.line_number().map(|number| format!("line {number}: ")).unwrap_or_default();
            format!("{line}{} {} of {}: {problem}", element.name, index + 1, element.count)
        })
    })
}
