//! glTF files that the tests write.

mod animation;
mod flaws;
pub mod geometry;
pub mod nodes;
mod points;
pub mod writer;

use raylume::Scene;
use raylume::glam::DVec3;
use serde_json::json;

use crate::load_text;
use writer::{Gltf, UVS, data_uri, png};

#[track_caller]
fn assert_bounds(scene: &Scene, min: [f64; 3], max: [f64; 3]) {
    let bounds = scene.bounds().unwrap();
    let is_near = |got: DVec3, expected: [f64; 3]| got.abs_diff_eq(expected.into(), 1e-6);
    assert!(is_near(bounds.min, min) && is_near(bounds.max, max), "{bounds:?} is not from {min:?} to {max:?}");
}

#[track_caller]
fn assert_square(scene: &Scene) {
    assert_eq!((scene.triangle_count(), scene.warnings()), (2, &[][..]));
    assert_bounds(scene, [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
}

#[track_caller]
fn assert_warns(file: &Gltf, expected: &str) {
    let scene = file.load();
    assert!(matches!(scene.warnings(), [only] if only.contains(expected)), "{:?}", scene.warnings());
}

/// The square, with a base colour texture from `uri`.
fn textured(uri: &str) -> Gltf {
    let mut file = Gltf::square();
    file.attribute("TEXCOORD_0", &UVS);
    let texture = file.texture(&[]);
    file.json["images"][0] = json!({"uri": uri});
    file.material(json!({"pbrMetallicRoughness": {"baseColorTexture": texture}}));
    file
}

#[test]
fn every_container_gives_the_same_model() {
    let file = Gltf::square();
    let text = file.text(Some(&data_uri(&file.binary)));
    assert_square(&load_text("a.GLB", file.glb()).unwrap());
    assert_square(&load_text("misnamed.gltf", file.glb()).unwrap());
    assert_square(&load_text("windows.gltf", format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap());
    assert_square(&load_text("floats.gltf", text.replace("\"count\": 6", "\"count\": 6.0e0")).unwrap());
}

#[test]
fn files_beside_the_model_are_found_however_their_names_are_escaped() {
    let folder = tempfile::tempdir().unwrap();
    let (file, path) = (textured("my%20data/%E2%9D%A4.png"), folder.path().join("a.gltf"));
    std::fs::create_dir(folder.path().join("my data")).unwrap();
    std::fs::write(folder.path().join("my data/❤.bin"), &file.binary).unwrap();
    std::fs::write(folder.path().join("my data/❤.png"), png(&[[9; 4]])).unwrap();
    for uri in ["my%20data/%E2%9D%A4.bin", "my data/❤.bin", ".\\my data\\❤.bin"] {
        std::fs::write(&path, file.text(Some(uri))).unwrap();
        assert_square(&raylume::load(&path).unwrap());
    }
}

#[test]
fn whatever_is_left_out_is_named_in_a_warning() {
    assert_warns(&textured("wood.png"), "wood.png");
    assert_warns(&textured("https://example.invalid/wood.png"), "https://example.invalid/wood.png is not a local path");
    type Edit = fn(&mut Gltf);
    let edits: [(Edit, &str); 9] = [
        (|file| file.json["extensionsUsed"] = json!(["ACME_sparkle"]), "ACME_sparkle"),
        (|file| file.json["materials"][0]["extensions"] = json!({"ACME_glitter": {}}), "ACME_glitter"),
        (|file| file.json["textures"][0] = json!({}), "textures[0] is left out"),
        (|file| file.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 2.into(), "metallicFactor"),
        (|file| file.primitive()["attributes"] = json!({"POSITION": 0}), "TEXCOORD_0, which it lacks"),
        (|file| file.json["accessors"][1]["count"] = 5.into(), "5 corners"),
        (|file| file.attribute("NORMAL", &[[f32::NAN; 3]; 4]), "NORMAL is not finite at 4"),
        (|file| file.json["scenes"] = json!([{}]), "no triangles"),
        (|file| add_primitive(file, 3), "meshes[0]: lines are left out"),
    ];
    for (edit, expected) in edits {
        let mut file = textured(&data_uri(&png(&[[9; 4]])));
        edit(&mut file);
        assert_warns(&file, expected);
    }
}

#[test]
fn an_image_that_cannot_be_decoded_is_a_warning() {
    for bytes in [&png(&[[9; 4]])[..40], b"II*\0 a TIFF", b""] {
        assert_warns(&textured(&data_uri(bytes)), "images[0] is left out");
    }
    assert_warns(&textured("data:image/png;base64,!"), "not base64");
}

#[test]
fn a_vertex_that_is_not_finite_costs_only_its_triangles() {
    let (mut file, mut corners) = (Gltf::square(), writer::SQUARE);
    corners[3] = [-7.0, f32::NAN, 0.0];
    file.attribute("POSITION", &corners);
    assert_warns(&file, "not finite are left out: 1");
    assert_eq!(file.load().triangle_count(), 1);
    assert_bounds(&file.load(), [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]);
}

#[test]
fn a_camera_s_shape_sets_the_size() {
    let cases = [
        (json!({"perspective": {"yfov": 1, "aspectRatio": 2}}), (1280, 640)),
        (json!({"perspective": {"yfov": 1, "aspectRatio": 0.75}}), (960, 1280)),
        (json!({"perspective": {"yfov": 1, "aspectRatio": 0}}), (1280, 720)),
        (json!({"perspective": {"yfov": 1}}), (1280, 720)),
        (json!({"orthographic": {"xmag": 4, "ymag": 1}}), (1280, 320)),
    ];
    for (camera, size) in cases {
        let mut file = Gltf::square();
        file.json["nodes"][0]["camera"] = file.push("cameras", camera).into();
        let scene = file.load();
        assert_eq!((scene.settings().width, scene.settings().height), size);
    }
}

fn add_primitive(file: &mut Gltf, mode: u32) {
    let primitives = file.json["meshes"][0]["primitives"].as_array_mut().unwrap();
    primitives.push(json!({"attributes": {"POSITION": 0}, "mode": mode}));
}

#[test]
fn what_the_scene_does_not_use_is_not_read() {
    let mut file = textured(&data_uri(b"no image"));
    file.primitive().as_object_mut().unwrap().remove("material");
    file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": 99}}]}));
    file.push("nodes", json!({"mesh": 1}));
    assert_square(&file.load());
}
