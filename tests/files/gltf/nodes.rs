//! The hierarchy, instances, skins, morph targets and cameras.

use std::f64::consts::FRAC_1_SQRT_2;

use raylume::LoadOptions;
use raylume::glam::{DVec3, Mat4, Vec3};
use serde_json::json;

use super::writer::{BYTE, Gltf, UNSIGNED_BYTE};
use super::{assert_bounds, assert_square, assert_warns};

const QUARTER_TURN_ABOUT_Y: [f64; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

#[test]
fn transforms_compose_and_keep_their_precision_far_away() {
    let mut file = Gltf::square();
    file.json["nodes"] = json!([
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 6_378_137.001, 0, 0, 1]},
        {"children": [2], "translation": [0, 5, 0], "rotation": QUARTER_TURN_ABOUT_Y, "scale": [2, 3, 1]},
        {"mesh": 0, "translation": [1, 0, 0.002]},
    ]);
    assert_bounds(&file.load(), [6_378_137.003, 2.0, -4.0], [6_378_137.003, 8.0, 0.0]);
}

#[test]
fn a_chain_of_nodes_may_be_of_any_depth() {
    let mut file = Gltf::square();
    let chain = (1..=50_000).map(|child| json!({"children": [child], "translation": [0, 0, 1]}));
    file.json["nodes"] = chain.chain([json!({"mesh": 0, "translation": [0, 0, -50_000]})]).collect();
    assert_square(&file.load());
}

#[test]
fn the_default_scene_is_shown_without_its_invisible_branches() {
    let mut file = Gltf::square();
    let invisible = json!({"children": [3], "extensions": {"KHR_node_visibility": {"visible": false}}});
    file.json["nodes"] = json!([{"mesh": 0, "scale": [9, 9, 9]}, {"mesh": 0}, invisible, {"mesh": 0}]);
    (file.json["scenes"], file.json["scene"]) = (json!([{"nodes": [0]}, {"nodes": [1, 2]}]), 1.into());
    assert_square(&file.load());
    file.json["scenes"] = json!([]);
    assert_eq!(file.load().object_count(), 2, "a file without scenes shows every node");
}

#[test]
fn a_flattened_mesh_stays_and_a_vanished_one_is_reported() {
    let mut file = Gltf::square();
    file.json["nodes"][0]["scale"] = json!([1, 1, 0]);
    assert_square(&file.load());
    file.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [0, 0, 0]}]);
    assert_warns(&file, "nodes[1]: a mesh that is scaled to nothing");
}

#[test]
fn instances_lie_within_their_node() {
    let mut file = Gltf::square();
    let attributes = json!({
        "TRANSLATION": file.floats(&[[0.0; 3], [5.0, 0.0, 0.0]]),
        "ROTATION": file.accessor(&[[0_i8, 0, 0, 127], [0, 90, 0, 90]], BYTE, true),
        "SCALE": file.floats(&[[1.0; 3], [3.0, 1.0, 1.0]]),
    });
    file.json["nodes"][0] =
        json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    let scene = file.load();
    assert_eq!(scene.triangle_count(), 4);
    assert_bounds(&scene, [-2.0, -2.0, -6.0], [10.0, 2.0, 6.0]);
}

/// The square with two targets, which move it by +1 along Z and along X.
fn morphing() -> Gltf {
    let mut file = Gltf::square();
    let [forward, right] = [Vec3::Z, Vec3::X].map(|offset| file.floats(&[offset.to_array(); 4]));
    file.primitive()["targets"] = json!([{"POSITION": forward}, {"POSITION": right}]);
    file
}

#[test]
fn a_nodes_morph_weights_override_its_meshs() {
    let mut file = morphing();
    assert_square(&file.load());
    file.json["meshes"][0]["weights"] = json!([0.5, 2]);
    assert_bounds(&file.load(), [1.0, -1.0, 0.5], [3.0, 1.0, 0.5]);
    file.json["nodes"][0]["weights"] = json!([-1, 0]);
    assert_bounds(&file.load(), [-1.0, -1.0, -1.0], [1.0, 1.0, -1.0]);
}

/// The morphed square. Its lower edge follows joint 0, and its upper edge both joints, through a second set.
pub fn skinned() -> Gltf {
    let mut file = morphing();
    for set in 0..2 {
        let joints = file.accessor(&[[set, 200, 0, 0]; 4], UNSIGNED_BYTE, false);
        file.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        let [lower, upper] = [f32::from(1_u8 - set), 0.5].map(|weight| [weight, 0.0, 0.0, 0.0]);
        file.attribute(&format!("WEIGHTS_{set}"), &[lower, lower, upper, upper]);
    }
    let unbind = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|matrix| matrix.to_cols_array());
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": file.floats(&unbind)}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "weights": [1, 0], "translation": [100, 0, 0]},
        {"children": [2], "scale": [2, 2, 2]},
        {"translation": [0, 4, 0]},
    ]);
    file
}

#[test]
fn joints_alone_place_a_skinned_mesh_after_it_is_morphed() {
    assert_bounds(&skinned().load(), [-2.0, -2.0, 2.0], [2.0, 5.0, 2.0]);
}

#[test]
fn a_camera_is_chosen_by_name_or_number() {
    let mut file = Gltf::square();
    file.json["cameras"] = json!([
        {"name": "lens", "type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0, "zfar": 9}},
    ]);
    file.push("nodes", json!({"name": "plan", "camera": 1, "translation": [0, 0, 4]}));
    file.push("nodes", json!({"camera": 0, "translation": [7, 0, 0], "rotation": QUARTER_TURN_ABOUT_Y}));
    file.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    let through = |name: &str| {
        let mut options = LoadOptions::default();
        options.camera = Some(name.to_owned());
        file.load_with(&options).map(|scene| scene.camera())
    };
    let first = file.load().camera();
    assert_eq!((first.position, first.fov), (DVec3::new(7.0, 0.0, 0.0), 0.5_f64.to_degrees()));
    assert!(first.look_at.length() < 1e-9 && first.up.abs_diff_eq(DVec3::Y, 1e-9), "{first:?}");
    assert_eq!(through("lens").unwrap(), first);
    assert_eq!(through("plan").unwrap().orthographic_height, Some(4.0));
    assert_eq!(through("1").unwrap(), through("plan").unwrap());
    let message = through("2").unwrap_err().to_string();
    assert!(message.contains(r#"0 ("lens"), 1 ("plan")"#), "{message}");
}
