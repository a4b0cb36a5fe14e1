//! Accessors, primitive modes and compression.

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use meshoptimizer_rs::{Workspace, codec};
use serde_json::json;

use super::writer::{BYTE, FLOAT, Gltf, SQUARE, UNSIGNED_BYTE, UNSIGNED_SHORT};
use super::{assert_bounds, assert_square};

const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

#[test]
fn quantized_positions_are_decoded() {
    fn check<T: bytemuck::Pod>([low, high]: [T; 2], code: u32, normalized: bool, [min, max]: [f64; 2]) {
        let mut file = Gltf::square();
        let corners = [[low, low, low], [high, low, low], [high, high, high], [low, high, high]];
        file.primitive()["attributes"]["POSITION"] = file.accessor(&corners, code, normalized).into();
        file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        assert_bounds(&file.load(), [min; 3], [max; 3]);
    }
    check([-128_i8, 127], BYTE, true, [-1.0, 1.0]);
    check([-128_i8, 127], BYTE, false, [-128.0, 127.0]);
    check([51_u8, 255], UNSIGNED_BYTE, true, [0.2, 1.0]);
    check([-32768_i16, 4681], 5122, true, [-1.0, 1.0 / 7.0]);
    check([-300_i16, 20_000], 5122, false, [-300.0, 20_000.0]);
    check([13_107_u16, 65_535], UNSIGNED_SHORT, true, [0.2, 1.0]);
    check([7_u16, 65_535], UNSIGNED_SHORT, false, [7.0, 65_535.0]);
}

#[test]
fn interleaved_vertices_and_every_index_type_are_read() {
    let mut file = Gltf::square();
    let mixed = SQUARE.map(|[x, y, z]| [9.0, 9.0, x, y, z]);
    let view = file.view(bytemuck::cast_slice(&mixed));
    file.json["bufferViews"][view]["byteStride"] = 20.into();
    (file.json["accessors"][0]["bufferView"], file.json["accessors"][0]["byteOffset"]) = (view.into(), 8.into());
    let bytes = file.accessor(&INDICES.map(|index| [index as u8]), UNSIGNED_BYTE, false);
    for indices in [1, bytes, file.accessor(&INDICES.map(|index| [index]), 5125, false)] {
        file.primitive()["indices"] = indices.into();
        assert_square(&file.load());
    }
}

#[test]
fn a_sparse_accessor_replaces_elements_or_zeros() {
    let mut file = Gltf::square();
    let (indices, values) = (file.view(&[2]), file.view(bytemuck::cast_slice(&[3.0_f32, 4.0, 5.0])));
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1, "indices": {"bufferView": indices, "componentType": UNSIGNED_BYTE}, "values": {"bufferView": values},
    });
    assert_bounds(&file.load(), [-1.0, -1.0, 0.0], [3.0, 4.0, 5.0]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_bounds(&file.load(), [0.0; 3], [3.0, 4.0, 5.0]);
}

#[test]
fn primitives_keep_only_their_share_of_a_long_vertex_list() {
    // Were each to keep all of it, they would pass the limit on memory.
    let mut file = Gltf::square();
    let (indices, values) = (file.view(&[0, 1, 2, 3]), 0);
    file.json["accessors"][0] = json!({
        "componentType": FLOAT, "type": "VEC3", "count": 1_000_000_000,
        "sparse": {"count": 4, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}},
    });
    assert_square(&file.load());
}

pub fn draco_square() -> Gltf {
    let (mut mesh, mut positions) = (draco_core::Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, bytemuck::cast_slice(&SQUARE));
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&INDICES);
    let (mut encoder, mut bytes) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut bytes).unwrap();

    let mut file = Gltf::square();
    let draco = json!({"bufferView": file.view(bytes.data()), "attributes": {"POSITION": 0}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": draco});
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    for accessor in file.json["accessors"].as_array_mut().unwrap() {
        accessor.as_object_mut().unwrap().remove("bufferView");
    }
    file
}

pub fn meshopt_square() -> Gltf {
    let work = &mut Workspace::default();
    let filtered = codec::encode_filter_exp(4, 12, 15, SQUARE.as_flattened(), codec::ExpMode::Separate, work).unwrap();
    let vertices = codec::encode_vertex_buffer(&filtered, 4, 12, Default::default(), work).unwrap();
    let indices = codec::encode_index_buffer(&INDICES, Default::default(), work).unwrap();
    let streams = [(vertices, 4, 12, "ATTRIBUTES", "EXPONENTIAL"), (indices, 6, 2, "TRIANGLES", "NONE")];
    let mut file = Gltf::square();
    file.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    for (target, (bytes, count, stride, mode, filter)) in streams.into_iter().enumerate() {
        let source = file.view(&bytes);
        let meshopt = json!({
            "buffer": 0, "byteOffset": file.json["bufferViews"][source]["byteOffset"], "byteLength": bytes.len(),
            "count": count, "byteStride": stride, "mode": mode, "filter": filter,
        });
        file.json["bufferViews"][target] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {"EXT_meshopt_compression": meshopt}});
    }
    file
}

#[test]
fn compressed_meshes_are_decoded() {
    assert_square(&draco_square().load());
    assert_square(&meshopt_square().load());
}
