//! The acceleration structures that ray-tracing hardware walks, built over the same primitives as our own tree.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use wgpu::{AccelerationStructureFlags, AccelerationStructureGeometryFlags, BufferUsages};

use super::Gpu;
use crate::pack::records::{INSTANCE, NONE, Primitive, TRIANGLE};
use crate::pack::{Geometry, Packed};
use crate::{Error, Result};

const FLAGS: AccelerationStructureFlags = AccelerationStructureFlags::PREFER_FAST_TRACE;
const UPDATE_MODE: wgpu::AccelerationStructureUpdateMode = wgpu::AccelerationStructureUpdateMode::Build;
const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
/// Words at the head of the shader's `sources` for each instance.
const SOURCE_WORDS: usize = 3;

pub(super) struct Structures {
    pub geometry: Arc<Geometry>,
    pub bind_group: wgpu::BindGroup,
}

/// One bottom-level structure, and where its primitives' indices start in the list of all of them.
#[derive(Clone)]
struct Part {
    structure: wgpu::Blas,
    first_entry: usize,
}

/// A part under an object's transform, or in the world if the object is `NONE`.
struct Placement {
    part: Part,
    object: u32,
}

impl Structures {
    /// The layout of bind group 2.
    pub fn bindings(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let sources = wgpu::BufferBindingType::Storage { read_only: true };
        gpu.layout_of([wgpu::BindingType::AccelerationStructure { vertex_return: false }, Gpu::buffer_binding(sources)])
    }

    pub fn new(gpu: &Gpu, scene: &Packed) -> Result<Self> {
        let geometry = &scene.geometry;
        let mut indices = Vec::new();
        let world = parts(gpu, geometry, geometry.plane_count as usize..geometry.world_primitives, &mut indices)?;
        let mut placements: Vec<_> = world.into_iter().map(|part| Placement { part, object: NONE }).collect();
        let mut built = HashMap::new();
        for (object, range) in &geometry.instances {
            if !built.contains_key(range) {
                built.insert(range, parts(gpu, geometry, range.clone(), &mut indices)?);
            }
            placements.extend(built[range].iter().map(|part| Placement { part: part.clone(), object: *object }));
        }
        let head = SOURCE_WORDS * placements.len();
        within_limit("instances", placements.len(), gpu.device.limits().max_tlas_instance_count.into())?;
        within_limit("primitives", head + indices.len(), gpu.binding_bytes() / 4)?;

        let source = |Placement { part, object }: &Placement| {
            let first_id = geometry.objects.get(*object as usize).map_or(0, |object| object.first_id);
            [*object, first_id, (head + part.first_entry) as u32]
        };
        let sources: Vec<u32> = placements.iter().flat_map(source).chain(indices).chain([0]).collect();
        let bind_group = gpu.guarded(|| {
            let sources = gpu.filled("structures", bytemuck::cast_slice(&sources), BufferUsages::STORAGE);
            let top = top_level(gpu, scene, &placements);
            let entries = [(0, top.as_binding()), (1, sources.as_entire_binding())]
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            let layout = &Self::bindings(gpu);
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        })?;
        Ok(Self { geometry: geometry.clone(), bind_group })
    }
}

fn within_limit(what: &str, count: usize, limit: u64) -> Result<()> {
    if count as u64 > limit {
        return Err(Error::Gpu(format!("hardware traversal on this adapter takes {limit} {what}, not {count}")));
    }
    Ok(())
}

/// Builds a structure over the triangles in `range`, and one over the other shapes' boxes. Both add to `indices`.
fn parts(gpu: &Gpu, geometry: &Geometry, range: Range<usize>, indices: &mut Vec<u32>) -> Result<Vec<Part>> {
    let primitive = |index: &u32| &geometry.primitives[*index as usize];
    let (triangles, others): (Vec<u32>, Vec<u32>) = (range.start as u32..range.end as u32)
        .filter(|index| primitive(index).kind() != INSTANCE && !primitive(index).is_copy())
        .partition(|index| primitive(index).kind() == TRIANGLE);
    let mut parts = Vec::new();
    for (are_triangles, members) in [(true, triangles), (false, others)] {
        if members.is_empty() {
            continue;
        }
        within_limit("primitives", members.len(), gpu.device.limits().max_blas_primitive_count.into())?;
        let primitives = members.par_iter().map(primitive);
        let structure = gpu.guarded(|| match are_triangles {
            true => of_triangles(gpu, &primitives.map(|&Primitive { a, b, c, .. }| [a, b, c]).collect::<Vec<_>>()),
            false => of_boxes(gpu, &primitives.map(Primitive::corners_of_box).collect::<Vec<_>>()),
        })?;
        parts.push(Part { structure, first_entry: indices.len() });
        indices.extend(members);
    }
    Ok(parts)
}

fn of_triangles(gpu: &Gpu, triangles: &[[Vec3; 3]]) -> wgpu::Blas {
    let size = wgpu::BlasTriangleGeometrySizeDescriptor {
        vertex_format: wgpu::VertexFormat::Float32x3,
        vertex_count: 3 * triangles.len() as u32,
        index_format: None,
        index_count: None,
        flags: AccelerationStructureGeometryFlags::OPAQUE,
    };
    let geometry = wgpu::BlasTriangleGeometry {
        size: &size,
        vertex_buffer: &gpu.filled("structures", bytemuck::cast_slice(triangles), BufferUsages::BLAS_INPUT),
        first_vertex: 0,
        vertex_stride: size_of::<Vec3>() as u64,
        index_buffer: None,
        first_index: None,
        transform_buffer: None,
        transform_buffer_offset: None,
    };
    let sizes = wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors: vec![size.clone()] };
    bottom_level(gpu, sizes, wgpu::BlasGeometries::TriangleGeometries(vec![geometry]))
}

fn of_boxes(gpu: &Gpu, boxes: &[[Vec3; 2]]) -> wgpu::Blas {
    let flags = AccelerationStructureGeometryFlags::empty();
    let size = wgpu::BlasAABBGeometrySizeDescriptor { primitive_count: boxes.len() as u32, flags };
    let geometry = wgpu::BlasAabbGeometry {
        size: &size,
        stride: size_of::<[Vec3; 2]>() as u64,
        aabb_buffer: &gpu.filled("structures", bytemuck::cast_slice(boxes), BufferUsages::BLAS_INPUT),
        primitive_offset: 0,
    };
    let sizes = wgpu::BlasGeometrySizeDescriptors::AABBs { descriptors: vec![size.clone()] };
    bottom_level(gpu, sizes, wgpu::BlasGeometries::AabbGeometries(vec![geometry]))
}

fn bottom_level(gpu: &Gpu, sizes: wgpu::BlasGeometrySizeDescriptors, geometry: wgpu::BlasGeometries) -> wgpu::Blas {
    let descriptor = wgpu::CreateBlasDescriptor { label: None, flags: FLAGS, update_mode: UPDATE_MODE };
    let blas = gpu.device.create_blas(&descriptor, sizes);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.build_acceleration_structures([&wgpu::BlasBuildEntry { blas: &blas, geometry }], []);
    gpu.submit([encoder.finish()]);
    blas
}

fn top_level(gpu: &Gpu, scene: &Packed, placements: &[Placement]) -> wgpu::Tlas {
    let max_instances = placements.len().max(1) as u32;
    let descriptor = wgpu::CreateTlasDescriptor { label: None, max_instances, flags: FLAGS, update_mode: UPDATE_MODE };
    let mut top = gpu.device.create_tlas(&descriptor);
    for (index, Placement { part, object }) in placements.iter().enumerate() {
        let rows = match *object {
            NONE => IDENTITY,
            object => {
                let transform = scene.transform(scene.object(object).transform);
                bytemuck::cast([transform.to_world_x, transform.to_world_y, transform.to_world_z])
            }
        };
        top[index] = Some(wgpu::TlasInstance::new(&part.structure, rows, 0, u8::MAX));
    }
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.build_acceleration_structures([], [&top]);
    gpu.submit([encoder.finish()]);
    top
}
