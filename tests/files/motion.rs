//! Camera keys, turntables and trajectories.

use raylume::glam::DVec3;
use raylume::{Camera, Scene, Timing};

use crate::{assert_refused, load_text, timing};

const KEYS: &str = "
[camera]
look_at = [0, 0, -9]
[[camera.keys]]
time = 1
position = [0, 0, 0]
[[camera.keys]]
time = 2
position = [4, 0, 0]
fov = 60
[[camera.keys]]
time = 3
position = [12, 0, 0]
";

fn camera_at(scene: &Scene, frame: u32, timing: &Timing) -> Camera {
    scene.at_frame(frame, timing).unwrap().camera()
}

#[test]
fn a_camera_passes_through_its_keys() {
    let linear = KEYS.replace("[camera]", "[camera]\ninterpolation = 'linear'");
    // Smoothly, the speed at the middle key is 6, so halfway to it x = 4 / 2 − 6 / 8, and then (4 + 12) / 2 + 6 / 8.
    for (text, xs) in [(KEYS, [0.0, 1.25, 4.0, 8.75, 12.0]), (&linear, [0.0, 2.0, 4.0, 8.0, 12.0])] {
        let scene = load_text("a.toml", text).unwrap();
        assert_eq!((scene.frame_count(&timing(2.0)), scene.camera().position), (7, DVec3::ZERO));
        let cameras = [1, 4, 5, 6, 50].map(|frame| camera_at(&scene, frame, &timing(2.0)));
        assert_eq!(cameras.each_ref().map(|camera| camera.position.x), xs);
        assert_eq!(cameras.each_ref().map(|camera| camera.fov), [40.0, 50.0, 60.0, 60.0, 60.0]);
        assert!(cameras.iter().all(|camera| camera.look_at.z == -9.0));
    }
}

#[test]
fn a_wrong_key_is_shown_in_its_line() {
    for (old, new, expected) in [
        ("time = 3", "time = 2", ["line 12", "must be after"]),
        ("time = 1", "time = -1", ["line 5", "negative"]),
        ("time = 2\n", "", ["line 7", "`time` is missing"]),
        ("fov = 60", "fov = 200", ["line 10", "below 180"]),
        ("fov = 60", "fob = 60", ["line 10", "`fov`"]),
        ("fov = 60", "orthographic_height = 1", ["line 10", "after its first key"]),
    ] {
        assert_refused("a.toml", KEYS.replace(old, new), &expected);
    }
}

#[test]
fn a_turntable_circles_what_the_camera_looks_at() {
    let scene = load_text("a.toml", "camera = { position = [1, 2, 5], look_at = [1, 0, 1] }").unwrap();
    let mut timing = Timing::default();
    assert_eq!(scene.frame_count(&timing), 1);
    timing.turntable = Some(4);
    assert_eq!((scene.frame_count(&timing), camera_at(&scene, 5, &timing)), (4, scene.camera()));
    let second = scene.at_frame(2, &timing).unwrap();
    assert!(second.camera().position.abs_diff_eq([-3.0, 2.0, 1.0].into(), 1e-12));
    assert_eq!(camera_at(&second, 3, &timing), camera_at(&scene, 3, &timing));
    assert!(scene.at_frame(0, &timing).is_err() && scene.at_frame(1, &crate::timing(f64::NAN)).is_err());
}

#[test]
fn a_turntable_without_a_placed_camera_keeps_every_side_in_view() {
    let rod = "render = { width = 100, height = 100 }\nobjects = [{ shape = 'box', size = [1, 1, 20] }]\n";
    let mut timing = Timing::default();
    timing.turntable = Some(12);
    for text in [rod.to_owned(), format!("{rod}camera = {{ fov = 50 }}")] {
        let scene = load_text("a.toml", text).unwrap();
        for camera in (1..=12).map(|frame| camera_at(&scene, frame, &timing)) {
            let off_axis = |z: f64| (camera.look_at - camera.position).angle_between(DVec3::Z * z - camera.position);
            assert!(off_axis(10.0).max(off_axis(-10.0)).to_degrees() < camera.fov / 2.0);
        }
    }
}

#[test]
fn a_trajectory_takes_a_step_per_frame_with_a_steady_radius() {
    let xyz = "2\n\n0 0 0\n4 0 0\n3\n\n0 0 0\n8 0 0\n16 0 0\n0\n\n1\n\n0 0 oops\n";
    for text in [xyz.to_owned(), format!("\u{feff}{}", xyz.replace('\n', "\r\n"))] {
        let scene = load_text("a.xyz", text).unwrap();
        assert_eq!((scene.frame_count(&timing(1.0)), scene.frame_count(&timing(60.0))), (4, 4));
        let frame = |frame| scene.at_frame(frame, &timing(60.0));
        assert_eq!([1, 2, 3].map(|number| frame(number).unwrap().sphere_count()), [2, 3, 0]);
        assert_eq!(frame(2).unwrap().bounds().unwrap().max, DVec3::new(19.0, 3.0, 3.0));
        assert!(frame(4).unwrap_err().to_string().contains("a.xyz: frame 4: line 14"));
    }
    let model = |x: f32| format!("MODEL\nATOM      1  C   GLY A   1    {x:8.3}   0.000   0.000\nENDMDL\n");
    let scene = load_text("a.pdb", model(1.0) + &model(7.0)).unwrap();
    let centers = [1, 2, 9].map(|frame| scene.at_frame(frame, &timing(24.0)).unwrap().bounds().unwrap().center().x);
    assert_eq!(centers.map(f64::round), [1.0, 7.0, 7.0]);
}
