//! Poses, against values worked out from appendix C of the glTF specification. The square reaches 1 to each side.

use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::SQRT_2;

use raylume::{LoadOptions, Scene};
use serde_json::{Value, json};

use super::writer::{BYTE, Gltf, UNSIGNED_BYTE};
use super::{assert_bounds, assert_square, assert_warns};
use crate::timing;

/// Adds an animation of one channel.
fn animate(file: &mut Gltf, target: Value, interpolation: &str, times: &[f32], output: usize) {
    let input = file.floats(times.as_chunks::<1>().0);
    let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
    file.push("animations", json!({"channels": [{"sampler": 0, "target": target}], "samplers": [sampler]}));
}

fn animated<const N: usize>(path: &str, interpolation: &str, times: &[f32], values: &[[f32; N]]) -> Gltf {
    let mut file = Gltf::square();
    let output = file.floats(values);
    animate(&mut file, json!({"node": 0, "path": path}), interpolation, times, output);
    file
}

/// The scene after so many quarters of a second.
fn after(scene: &Scene, quarters: u32) -> Scene {
    scene.at_frame(1 + quarters, &timing(4.0)).unwrap()
}

#[track_caller]
fn assert_shifted(scene: &Scene, x: f64) {
    assert_bounds(scene, [x - 1.0, -1.0, 0.0], [x + 1.0, 1.0, 0.0]);
}

#[test]
fn keys_are_joined_by_lines_or_steps_and_hold_at_both_ends() {
    let (times, shifts) = ([0.5, 1.5, 2.0], [[2.0, 0.0, 0.0], [6.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
    for (interpolation, xs) in [("LINEAR", [2.0, 3.0, 6.0, 5.5, 5.0]), ("STEP", [2.0, 2.0, 6.0, 6.0, 5.0])] {
        let scene = animated("translation", interpolation, &times, &shifts).load();
        assert_square(&scene);
        assert_eq!(scene.frame_count(&timing(4.0)), 9);
        [0, 3, 6, 7, 99].into_iter().zip(xs).for_each(|(quarters, x)| assert_shifted(&after(&scene, quarters), x));
    }
}

#[test]
fn a_step_at_a_time_that_floats_cannot_hold_is_not_a_frame_late() {
    let shifts = [0.0, 1.0, 2.0].map(|x| [x, 0.0, 0.0]);
    let scene = animated("translation", "STEP", &[0.0, 0.1, 0.2], &shifts).load();
    assert_eq!(scene.frame_count(&timing(10.0)), 3);
    (1..=3).for_each(|frame| assert_shifted(&scene.at_frame(frame, &timing(10.0)).unwrap(), f64::from(frame - 1)));
}

#[test]
fn a_spline_scales_its_tangents_by_the_time_between_keys() {
    // At t = 1/4 of 2 s: 27/32 × 1 + 2 × 9/64 × 3 + 5/32 × 5 − 2 × 3/64 × −2. The outer tangents play no part.
    let keys = [99.0, 1.0, 3.0, -2.0, 5.0, 99.0].map(|x| [x, 0.0, 0.0]);
    let scene = animated("translation", "CUBICSPLINE", &[0.0, 2.0], &keys).load();
    [(0, 1.0), (2, 2.65625), (9, 5.0)]
        .into_iter()
        .for_each(|(quarters, x)| assert_shifted(&after(&scene, quarters), x));
}

#[test]
fn a_rotation_takes_the_short_way_at_a_steady_rate() {
    let assert_turned = |scene: &Scene, degrees: f64| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        assert_bounds(scene, [2.0 * cosine, -1.0, -4.0 * sine], [4.0 * cosine, 1.0, -2.0 * sine]);
    };
    let with_arm = |mut file: Gltf| {
        file.json["nodes"] = json!([{"children": [1]}, {"mesh": 0, "translation": [3, 0, 0]}]);
        file.load()
    };
    let (none, quarter) = ([0.0, 0.0, 0.0, 1.0], [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
    for end in [quarter, quarter.map(|part| -part)] {
        assert_turned(&after(&with_arm(animated("rotation", "LINEAR", &[0.0, 1.0], &[none, end])), 1), 22.5);
    }
    let mut bytes = Gltf::square();
    let output = bytes.accessor(&[[0_i8, 0, 0, 127], [0, -90, 0, -90]], BYTE, true);
    animate(&mut bytes, json!({"node": 0, "path": "rotation"}), "LINEAR", &[0.0, 1.0], output);
    assert_turned(&after(&with_arm(bytes), 3), 67.5);
    // Halfway, a spline without tangents gives the mean of the two, which must be normalized.
    let keys = [[0.0; 4], none, [0.0; 4], [0.0; 4], quarter, [0.0; 4]];
    assert_turned(&after(&with_arm(animated("rotation", "CUBICSPLINE", &[0.0, 1.0], &keys)), 2), 45.0);
}

#[test]
fn what_is_not_animated_stays_and_a_mesh_may_grow_from_nothing() {
    let mut file = animated("scale", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [4.0, 8.0, 1.0]]);
    file.json["nodes"][0]["translation"] = json!([0, 0, 7]);
    assert_eq!(after(&file.load(), 0).object_count(), 0);
    assert_bounds(&after(&file.load(), 1), [-1.0, -2.0, 7.0], [1.0, 2.0, 7.0]);
}

#[test]
fn weights_come_in_groups_and_may_be_bytes() {
    let mut file = Gltf::square();
    let targets = [[10.0, 0.0, 0.0], [0.0, 0.0, 5.0]].map(|offset| json!({"POSITION": file.floats(&[offset; 4])}));
    file.primitive()["targets"] = json!(targets);
    let mut spline = file.clone();
    let output = file.accessor(&[[0_u8], [255], [102], [51]], UNSIGNED_BYTE, true);
    animate(&mut file, json!({"node": 0, "path": "weights"}), "LINEAR", &[0.0, 1.0], output);
    assert_bounds(&after(&file.load(), 2), [1.0, -1.0, 3.0], [3.0, 1.0, 3.0]);
    // Halfway, the weights are (0 + 1) / 2 + 4 / 8 and (1 + 1) / 2 − 8 / 8.
    let output = spline.floats(&[0.0, 0.0, 0.0, 1.0, 4.0, 0.0, 0.0, 8.0, 1.0, 1.0, 0.0, 0.0].map(|weight| [weight]));
    animate(&mut spline, json!({"node": 0, "path": "weights"}), "CUBICSPLINE", &[0.0, 1.0], output);
    assert_shifted(&after(&spline.load(), 2), 10.0);
}

#[test]
fn a_skin_follows_the_parent_of_its_joint() {
    let mut file = Gltf::square();
    file.primitive()["attributes"]["JOINTS_0"] = file.accessor(&[[0_u8, 1, 0, 0]; 4], UNSIGNED_BYTE, false).into();
    file.attribute("WEIGHTS_0", &[1.0, 1.0, 0.25, 0.25].map(|fixed| [fixed, 1.0 - fixed, 0.0, 0.0]));
    file.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {}, {"children": [3]}, {}]);
    file.json["skins"] = json!([{"joints": [1, 3]}]);
    let output = file.floats(&[[0.0; 3], [0.0, 8.0, 0.0]]);
    animate(&mut file, json!({"node": 2, "path": "translation"}), "LINEAR", &[0.0, 1.0], output);
    assert_bounds(&after(&file.load(), 2), [-1.0, -1.0, 0.0], [1.0, 4.0, 0.0]);
}

#[test]
fn animations_play_together_unless_they_conflict_or_one_is_named() {
    let mut file = animated("translation", "STEP", &[0.0], &[[5.0, 0.0, 0.0]]);
    for (path, value) in [("translation", [9.0, 0.0, 0.0]), ("scale", [1.0, 3.0, 1.0])] {
        let output = file.floats(&[value]);
        animate(&mut file, json!({"node": 0, "path": path}), "STEP", &[0.0], output);
    }
    file.json["animations"][1]["name"] = "far".into();
    assert_bounds(&after(&file.load(), 0), [4.0, -3.0, 0.0], [6.0, 3.0, 0.0]);
    let mut options = LoadOptions::default();
    options.animation = Some("far".into());
    assert_shifted(&after(&file.load_with(&options).unwrap(), 0), 9.0);
    options.animation = Some("near".into());
    assert!(file.load_with(&options).unwrap_err().to_string().contains("1 (\"far\")"));
}

#[test]
fn a_flawed_animation_is_a_warning_unless_it_was_asked_for() {
    let two = [[0.0; 3], [1.0; 3]];
    let mut endless = animated("scale", "LINEAR", &[0.0, 1.0], &two);
    endless.json["accessors"][2] = json!({"componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u32});
    endless.json["accessors"][3] = json!({"componentType": 5126, "type": "SCALAR", "count": 4_000_000_000_u32});
    let cases = [
        (animated("scale", "LINEAR", &[1.0, 0.0], &two), "must rise"),
        (animated("scale", "LINEAR", &[0.0, f32::NAN], &two), "must be finite"),
        (animated("scale", "CUBICSPLINE", &[0.0, 1.0], &two), "2 outputs for 2 keys"),
        (animated("scale", "BEZIER", &[0.0, 1.0], &two), "BEZIER"),
        (animated("rotation", "LINEAR", &[0.0, 1.0], &two), "VEC4"),
        (endless, "expands past the limit"),
    ];
    let mut options = LoadOptions::default();
    options.animation = Some("0".into());
    for (file, cause) in cases {
        assert_warns(&file, cause);
        assert!(file.load_with(&options).unwrap_err().to_string().contains("animations[0]: samplers[0]"));
    }
}

#[test]
fn a_camera_rides_on_its_node_until_it_is_replaced() {
    let mut file = animated("translation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 4.0], [8.0, 0.0, 4.0]]);
    file.json["nodes"] = json!([{"camera": 0}, {"mesh": 0}]);
    (file.json["scenes"], file.json["cameras"]) = (json!([]), json!([{"perspective": {"yfov": 1}}]));
    let mut scene = file.load();
    assert_eq!(after(&scene, 1).camera().position.to_array(), [2.0, 0.0, 4.0]);
    scene.set_camera(scene.camera()).unwrap();
    assert_eq!((after(&scene, 1).camera(), scene.frame_count(&timing(4.0))), (scene.camera(), 1));
}

#[test]
fn a_model_moves_wherever_it_is_placed() {
    let file = animated("translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 0.0, 4.0]]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), file.glb()).unwrap();
    let text = r#"objects = [
        { shape = "mesh", file = "a.glb", scale = 2, shading = "smooth" },
        { shape = "sphere" },
        { shape = "mesh", file = "a.glb", up = "z", translate = [10, 0, 0], animation = "0" },
    ]"#;
    std::fs::write(folder.path().join("a.toml"), text).unwrap();
    let frame = after(&raylume::load(folder.path().join("a.toml")).unwrap(), 3);
    assert_bounds(&frame, [-2.0, -2.0, -1.0], [11.0, 3.0, 6.0]);
    let mut upright = LoadOptions::default();
    upright.z_up = true;
    assert_bounds(&after(&file.load_with(&upright).unwrap(), 3), [-1.0, -1.0, 3.0], [1.0, 1.0, 3.0]);
}

#[test]
fn one_camera_frames_the_whole_motion() {
    let scene = animated("translation", "LINEAR", &[0.0, 1.0, 2.0], &[[0.0; 3], [0.0, 30.0, 0.0], [0.0; 3]]).load();
    let camera = after(&scene, 0).camera();
    assert_eq!(after(&scene, 5).camera(), camera);
    let edge = |y: f64| (camera.look_at - camera.position).angle_between(raylume::glam::DVec3::Y * y - camera.position);
    let widest = edge(-1.0).max(edge(31.0)).to_degrees() / (camera.fov / 2.0);
    assert!((1.0 / SQRT_2..1.0).contains(&widest), "{widest}");
}
