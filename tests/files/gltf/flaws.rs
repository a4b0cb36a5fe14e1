//! Files that are corrupt, or that ask for too much.

use serde_json::{Value, json};

use super::geometry::{draco_square, meshopt_square};
use super::nodes::skinned;
use super::textured;
use super::writer::{FLOAT, Gltf, data_uri, png};
use crate::{assert_refused, load_text};

const TOO_LARGE: &str = "past the limit of 512 MiB";

#[track_caller]
fn assert_edit_refused(mut file: Gltf, pointer: &str, value: Value, expected: &[&str]) {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    file.json.pointer_mut(parent).unwrap()[key] = value;
    assert_refused("flawed.glb", file.glb(), expected);
}

#[test]
fn a_flaw_is_named_with_its_place() {
    let cases: [(&str, Value, &[&str]); 17] = [
        ("/asset/version", json!("1.0"), &["glTF 1.0"]),
        ("/extensionsRequired", json!(["EXT_texture_avif"]), &["requires", "EXT_texture_avif"]),
        ("/scene", json!(3), &["scenes[3] does not exist"]),
        ("/nodes/0/mesh", json!(-1), &["not a valid index", "line"]),
        ("/nodes/0/children", json!([0]), &["nodes[0]", "cycle"]),
        ("/nodes", json!([{"children": [1, 2]}, {"children": [2]}, {}]), &["nodes[2] is a child of both"]),
        ("/nodes/0/translation", json!([1, 2]), &["length 3", "line"]),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), &["primitives[0]: POSITION: accessors[9]"]),
        ("/meshes/0/primitives/0/material", json!(0), &["materials[0] does not exist"]),
        ("/meshes/0/primitives/0/mode", json!(7), &["7 is not a primitive mode"]),
        ("/accessors/0/count", json!(3), &["accessors[1]: the index 3 is out of range"]),
        ("/accessors/0/count", json!(4e9), &["accessors[0]", "run past the 48 bytes of bufferViews[0]"]),
        ("/accessors/0/type", json!("VEC2"), &["accessors[0]", "not VEC3"]),
        ("/accessors/0/componentType", json!(1), &["1 is not a component type"]),
        ("/bufferViews/0/byteStride", json!(4), &["only 4 apart"]),
        ("/bufferViews/0/byteOffset", json!(1e12), &["bufferViews[0]", "buffers[0]"]),
        ("/bufferViews/0/buffer", json!(1), &["buffers[1] does not exist"]),
    ];
    for (pointer, value, expected) in cases {
        assert_edit_refused(Gltf::square(), pointer, value, expected);
    }
    assert_edit_refused(skinned(), "/skins/0/joints", json!([1]), &["nodes[0]", "joint 1, but the skin has 1"]);
    assert_edit_refused(skinned(), "/accessors/2/count", json!(3), &["targets[0]", "3 elements for 4 positions"]);
    assert_refused("short.glb", &Gltf::square().glb()[..100], &["cut short at 100 bytes"]);
    assert_refused("empty.gltf", "", &["JSON", "line 1"]);
    let mut file = Gltf::square();
    file.attribute("POSITION", &[[f32::MAX; 3]; 4]);
    assert_refused("far.glb", file.glb(), &["POSITION", "within"]);
}

#[test]
fn a_buffer_that_is_not_at_hand_is_named() {
    for uri in ["lost.bin", "https://example.invalid/a.bin", "//example.invalid/share/a.bin"] {
        assert_refused("a.gltf", Gltf::square().text(Some(uri)), &["buffers[0]", uri]);
    }
    assert_refused("a.gltf", Gltf::square().text(Some(".")), &["folder"]);
    assert_refused("a.gltf", Gltf::square().text(Some(&data_uri(&[0; 8]))), &["cut short at 8 of 60 bytes"]);
}

#[test]
fn a_tiny_file_cannot_ask_for_much_memory() {
    let zeros = |count: u32| json!({"componentType": FLOAT, "type": "VEC3", "count": count});
    let mut unindexed = Gltf::square();
    unindexed.push("accessors", zeros(3_000_000_000));
    assert_edit_refused(unindexed, "/meshes/0/primitives", json!([{"attributes": {"POSITION": 2}}]), &[TOO_LARGE]);

    for (instances, primitives) in [(4_000_000_000, 1), (100_000, 100)] {
        let mut file = Gltf::square();
        file.json["meshes"][0]["primitives"] = vec![file.primitive().clone(); primitives].into();
        let attributes = json!({"attributes": {"TRANSLATION": file.push("accessors", zeros(instances))}});
        assert_edit_refused(file, "/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": attributes}), &[TOO_LARGE]);
    }
    let count = "/bufferViews/0/extensions/EXT_meshopt_compression/count";
    assert_edit_refused(meshopt_square(), count, json!(1e9), &["bufferViews[0]", TOO_LARGE]);

    // A lossless WebP header holds each side, less one, in 14 bits.
    let mut vast = super::writer::encode(&[[9; 4]], image::ImageFormat::WebP);
    vast[21..25].copy_from_slice(&(16_000_u32 | 16_000 << 14).to_le_bytes());
    assert_refused("vast.glb", textured(&data_uri(&vast)).glb(), &["images[0]", TOO_LARGE]);
}

#[test]
fn no_damage_to_a_byte_or_a_number_causes_a_panic() {
    let survives = |bytes: &[u8]| {
        if let Err(error) = load_text("damaged.glb", bytes) {
            assert!(error.is_bad_input(), "{error}");
        }
    };
    for file in [skinned(), draco_square(), meshopt_square(), textured(&data_uri(&png(&[[9; 4]])))] {
        let bytes = file.glb();
        for at in (0..20).chain(bytes.len() - file.binary.len() - 8..bytes.len()) {
            survives(&bytes[..at]);
            for byte in [0, 0x7f, 0xff] {
                survives(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat());
            }
        }
        for pointer in number_pointers(&file.json, String::new()) {
            for number in [0.0, 1.0, 3.0, 5121.0, 4e9, 2e14, 1e300] {
                let mut damaged = file.clone();
                *damaged.json.pointer_mut(&pointer).unwrap() = number.into();
                survives(&damaged.glb());
            }
        }
    }
}

fn number_pointers(value: &Value, pointer: String) -> Vec<String> {
    let within = |key: &dyn std::fmt::Display, value| number_pointers(value, format!("{pointer}/{key}"));
    match value {
        Value::Array(values) => values.iter().enumerate().flat_map(|(key, value)| within(&key, value)).collect(),
        Value::Object(values) => values.iter().flat_map(|(key, value)| within(key, value)).collect(),
        Value::Number(_) => vec![pointer],
        _ => Vec::new(),
    }
}
