//! The passes that describe the first surface, against closed forms, and what their files say of them.

use exr::prelude::AttributeValue;
use raylume::glam::{DMat4, DVec2, DVec3, Mat4, Vec3};
use raylume::{AlphaMode, Completion, Device, Film, Material, Medium, Object, Pass, Region, SceneBuilder, Stamp};
use serde_json::{Value, json};

use super::pbr::pbr;
use crate::render::parts::render_piece;
use crate::support::harness::Suite;
use crate::support::program::Folder;
use crate::support::scenes::{add, camera, meter, picture, studio};

pub fn register(suite: &mut Suite) {
    suite.plain(each_pixel_has_the_surface_behind_its_centre);
    suite.gpu(no_seed_lens_or_device_changes_a_bit);
    suite.plain(holes_and_the_bounds_of_media_are_no_surface);
    suite.plain(a_crop_has_its_own_matrices);
    suite.plain(the_exr_and_the_json_carry_names_and_matrices);
    suite.plain(passes_for_a_png_go_to_a_file_beside_it);
    suite.plain(names_in_a_header_stay_text);
}

const TRUTH: [Pass; 5] = [Pass::Depth, Pass::Position, Pass::SurfaceNormal, Pass::Id, Pass::Material];
const EYE: DVec3 = DVec3::new(1.0, 2.0, 6.0);
const SIZE: [u32; 2] = [24, 16];

/// A glass ball of radius 1 at the origin, on a floor at y = -1. One material is not used.
fn ball_on_a_floor(orthographic_height: Option<f64>) -> SceneBuilder {
    let mut scene = studio(1, 2);
    scene.material(Material::default().name("unused"));
    let [glass, stone] = [Material::glass(1.5, 0.0).name("glass"), Material::default().name("stone")]
        .map(|material| scene.material(material));
    scene.add(Object::plane(DVec3::NEG_Y, DVec3::Y).material(stone).name("floor"));
    scene.add(Object::sphere(DVec3::ZERO, 1.0).material(glass).name("ball"));
    let mut view = camera(EYE, DVec3::ZERO, 50.0);
    view.orthographic_height = orthographic_height;
    let settings = scene.camera(view).settings();
    ([settings.width, settings.height], settings.passes) = (SIZE, true);
    scene
}

fn truth(film: &Film) -> [Vec<Vec3>; 5] {
    TRUTH.map(|pass| film.pass(pass).unwrap())
}

fn centre(index: usize, width: u32) -> DVec2 {
    DVec2::new(f64::from(index as u32 % width), f64::from(index as u32 / width)) + 0.5
}

fn each_pixel_has_the_surface_behind_its_centre() {
    let forward = -EYE.normalize();
    let right = forward.cross(DVec3::Y).normalize();
    for height in [None, Some(4.0)] {
        let film = picture(&ball_on_a_floor(height), &Device::cpu());
        let (passes, mut counts) = (truth(&film), [0; 3]);
        for index in 0..film.pixels().len() {
            let offset = (centre(index, SIZE[0]) - DVec2::from(SIZE.map(f64::from)) / 2.0) / f64::from(SIZE[1]);
            let aside = offset.x * right + offset.y * forward.cross(right);
            let (origin, direction) = match height {
                Some(height) => (EYE + aside * height, forward),
                None => (EYE, (forward + aside * 2.0 * 25.0_f64.to_radians().tan()).normalize()),
            };
            let half_chord = (1.0 - origin.reject_from(direction).length_squared()).sqrt();
            let (distance, id) = match (-origin.dot(direction) - half_chord, (-1.0 - origin.y) / direction.y) {
                (ball, _) if ball > 0.0 => (ball, 2),
                (_, floor) if floor > 0.0 => (floor, 1),
                _ => (0.0, 0),
            };
            let point = if id == 0 { DVec3::ZERO } else { origin + distance * direction };
            let expected = [
                DVec3::splat(distance * direction.dot(forward)),
                point,
                [DVec3::ZERO, DVec3::Y, point][id],
                DVec3::splat(id as f64),
                DVec3::splat([0.0, 2.0, 1.0][id]),
            ];
            for ((pass, values), expected) in TRUTH.iter().zip(&passes).zip(expected) {
                let got = values[index].as_dvec3();
                assert!(got.abs_diff_eq(expected, 2e-5 * distance.max(1.0)), "{pass:?} {index}: {got}, not {expected}");
            }
            counts[id] += 1;
        }
        assert!(counts[1] > 9 && counts[2] > 9 && (counts[0] > 9 || height.is_some()), "{counts:?}");
        assert_eq!(film.names().unwrap().materials, ["glass", "stone"]);
    }
}

fn no_seed_lens_or_device_changes_a_bit(device: &Device) {
    let mut scene = ball_on_a_floor(None);
    let first = picture(&scene, &Device::cpu());
    let mut blurred = camera(EYE, DVec3::ZERO, 50.0);
    blurred.aperture = 0.5;
    scene.camera(blurred).settings().seed = 9;
    assert!(truth(&picture(&scene, device)) == truth(&first));
}

fn holes_and_the_bounds_of_media_are_no_surface() {
    let sheet = |z: f64| Object::disk(DVec3::Z * z, DVec3::Z, 1.0);
    for (mode, alpha, id) in [(AlphaMode::Mask, 0.4, 3.0), (AlphaMode::Blend, 0.4, 3.0), (AlphaMode::Blend, 0.6, 2.0)] {
        let mut scene = studio(1, 1);
        scene.add(Object::sphere(DVec3::Z * 3.0, 0.5).medium(Medium::new([50.0; 3], [1.0; 3])));
        add(&mut scene, sheet(2.0), pbr(|veil| (veil.alpha, veil.alpha_mode) = (alpha, mode)));
        add(&mut scene, sheet(1.0), Material::glass(1.5, 0.0));
        scene.add(sheet(0.0)).camera(meter(DVec3::Z * 5.0, DVec3::ZERO)).settings().passes = true;
        let [depth, _, _, ids, _] = truth(&picture(&scene, &Device::cpu()));
        assert!(ids[0].x == id && (depth[0].x - (id + 1.0)).abs() < 1e-5, "{mode:?} {alpha}: {ids:?} at {depth:?}");
    }
}

fn a_crop_has_its_own_matrices() {
    let scene = ball_on_a_floor(None).build().unwrap();
    let region = Region { left: 12, top: 8, width: 3, height: 2 };
    let [whole, crop] =
        [None, Some(region)].map(|region| render_piece(&scene, &Device::cpu(), |all| all.region = region));
    for (whole, crop) in truth(&whole).iter().zip(truth(&crop)) {
        assert!(crop[4].abs_diff_eq(whole[9 * 24 + 13], 1e-6));
    }
}

fn header(folder: &Folder, name: &str) -> exr::meta::header::Header {
    exr::meta::MetaData::read_from_file(folder.path(name), true).unwrap().headers.remove(0)
}

fn the_exr_and_the_json_carry_names_and_matrices() {
    let folder = Folder::new();
    for lens in ["fov = 30", "orthographic_height = 3"] {
        let scene = format!(
            "camera = {{ position = [1, 2, 6], look_at = [0, 0, 0], {lens} }}
            materials.red = {{ type = 'diffuse' }}
            objects = [{{ shape = 'sphere', name = 'Küche', material = 'red' }}]"
        );
        folder.write("one.toml", scene);
        let flags = "one.toml --width 24 --height 16 --samples 1 --json";
        let report = folder.run(&format!("render {flags} --device cpu --passes -o out.exr"), 0).json();
        let own = header(&folder, "out.exr").own_attributes;
        let Some(AttributeValue::Text(text)) = own.other.get(&b"raylumePasses"[..]) else { panic!("{own:?}") };
        let stored: Value = serde_json::from_slice(text.as_slice()).unwrap();
        assert_eq!(stored, json!({ "camera": report["camera"], "names": report["names"] }));
        assert_eq!([&stored["names"]["objects"], &stored["names"]["materials"]], [&json!(["Küche"]), &json!(["red"])]);
        assert_eq!(
            folder.run(&format!("info {flags}"), 0).json()["camera"]["intrinsics"],
            stored["camera"]["intrinsics"]
        );

        // A point to the right of the target and above it, by 0.5 and 0.25.
        let right = DVec3::Y.cross(EYE).normalize();
        let point = 0.5 * right + 0.25 * EYE.normalize().cross(right);
        let rows = serde_json::from_value(stored["camera"]["world_to_camera"].clone()).unwrap();
        let seen = DMat4::from_cols_array_2d(&rows).transpose().transform_point3(point);
        assert!(seen.abs_diff_eq(DVec3::new(0.5, -0.25, EYE.length()), 1e-9), "{seen}");
        let [to_camera, to_ndc] = [own.world_to_camera, own.world_to_normalized_device]
            .map(|matrix| Mat4::from_cols_array(&matrix.unwrap()).as_dmat4().project_point3(point));
        assert!(to_camera.abs_diff_eq(DVec3::new(0.5, 0.25, EYE.length()), 1e-5), "{to_camera}");
        let height = if lens.starts_with("fov") { 2.0 * EYE.length() * 15.0_f64.to_radians().tan() } else { 3.0 };
        assert!(to_ndc.truncate().abs_diff_eq(DVec2::new(0.5 / 1.5, -0.25) / height + 0.5, 1e-5), "{to_ndc}");
    }
}

fn passes_for_a_png_go_to_a_file_beside_it() {
    let folder = Folder::new();
    let outputs =
        |flags: &str| folder.run(&format!("render ball.toml --device cpu --json {flags}"), 0).json()["outputs"].clone();
    assert_eq!(outputs("--passes"), json!(["ball.png", "ball.passes.exr"]));
    assert!(header(&folder, "ball.passes.exr").channels.list.iter().any(|channel| channel.name.eq("material.X")));
    assert_eq!(outputs("--passes --frame 2 -o a-##.jpg"), json!(["a-02.jpg", "a-02.passes.exr"]));
    assert_eq!(outputs("--passes -o a.png -o b.EXR"), json!(["a.png", "b.EXR"]));
    assert_eq!(outputs("--denoise builtin -o a.png"), json!(["a.png"]));
    let told = folder.run("render ball.toml --device cpu --passes --turntable 2 -o a.gif", 0).stderr;
    assert!(told.contains("a movie cannot hold the passes"), "{told}");
}

fn names_in_a_header_stay_text() {
    let (folder, mut scene) = (Folder::new(), studio(1, 1));
    let name = "Raylume render: unfinished, interrupted \0\" ".repeat(1000);
    scene.add(Object::sphere(DVec3::ZERO, 1.0).name(&name)).settings().passes = true;
    let mut film = render_piece(&scene.build().unwrap(), &Device::cpu(), |all| all.part = Some([1, 1]));
    film.set_id(7);
    film.save(folder.path("out.exr")).unwrap();
    let stamp = Stamp::read(folder.path("out.exr")).unwrap();
    assert_eq!((stamp.completion, stamp.id), (Completion::Finished, Some(7)));
    assert_eq!(raylume::merge(&[folder.path("out.exr")]).unwrap().names().unwrap().objects, [name]);
}
