//! Parts, regions and tiles add up to the plain render, and pieces that do not fit are refused by name.

use std::ops::ControlFlow;

use raylume::{Device, Film, Pass, Region, RenderOptions, Renderer, Scene, merge, render};
use serde_json::{Value, json};

use crate::parity::planted_faults::reference_scene;
use crate::support::harness::Suite;
use crate::support::program::Folder;
use crate::support::scenes::{assert_close, assert_same_picture, changed, project_path};

pub fn register(suite: &mut Suite) {
    suite.both(merged_parts_are_the_plain_render_passes_included);
    suite.both(a_region_is_a_crop_of_the_whole);
    suite.gpu(parts_from_both_tracers_merge);
    suite.plain(the_program_merges_and_then_denoises);
    suite.plain(more_parts_than_samples_still_merge);
    suite.plain(parts_that_do_not_fit_are_refused_by_name);
    suite.plain(another_revision_is_refused_by_name);
    suite.plain(a_checkpoint_of_an_earlier_revision_goes_on_and_keeps_it);
    suite.plain(pieces_that_cannot_be_rendered_are_refused);
    suite.plain(files_of_the_first_format_version_still_open);
    suite.plain(a_stored_part_keeps_its_ground_truth);
    suite.plain(a_checkpoint_keeps_the_bounces_that_were_the_default);
    suite.plain(every_parameter_is_recorded_as_in_the_first_format_version);
}

pub fn small_room(samples: u32) -> Scene {
    changed(&reference_scene("room"), |settings| {
        (settings.width, settings.height, settings.samples, settings.passes) = (24, 16, samples, true);
    })
}

pub fn render_piece(scene: &Scene, device: &Device, choose: impl FnOnce(&mut RenderOptions)) -> Film {
    let mut options = RenderOptions::default();
    choose(&mut options);
    Renderer::new(scene, device).unwrap().render_with(&options, |_| ControlFlow::Continue(())).unwrap()
}

/// Every channel of every pixel within 1e-5 of itself, and every pass within 1e-5 of its scale.
#[track_caller]
pub fn assert_equal_but_for_rounding(got: &Film, expected: &Film) {
    for (got, expected) in got.pixels().iter().zip(expected.pixels()) {
        assert!((*got - *expected).abs().cmple(*expected * 1e-5).all(), "{got} is not {expected}");
    }
    for &(name, pass) in Pass::NAMES {
        let [got_values, values] = [got, expected].map(|film| film.pass(pass).unwrap_or_default());
        assert_eq!((got.pixels().len(), got_values.len()), (expected.pixels().len(), values.len()));
        for ((got, expected), pixel) in got_values.iter().zip(values).zip(expected.pixels()) {
            let scale = if pass == Pass::Variance {
                expected.x + pixel.length_squared() / 100.0
            } else {
                expected.length().max(1.0)
            };
            assert!(got.abs_diff_eq(expected, 1e-5 * scale), "{name}: {got} is not {expected}");
        }
    }
}

pub fn merged(scene: &Scene, parts: &[([u32; 2], &Device)]) -> Film {
    let folder = Folder::new();
    let save = |(number, &(part, device)): (usize, &([u32; 2], &Device))| {
        let path = folder.path(&format!("{number}.exr"));
        render_piece(scene, device, |options| options.part = Some(part)).save(&path).unwrap();
        path
    };
    merge(&parts.iter().enumerate().map(save).collect::<Vec<_>>()).unwrap()
}

fn merged_parts_are_the_plain_render_passes_included(device: &Device) {
    let scene = small_room(203);
    let parts = [[6, 6], [1, 3], [5, 6], [2, 3]].map(|part| (part, device));
    assert_equal_but_for_rounding(&merged(&scene, &parts), &render(&scene, device).unwrap());
}

fn a_region_is_a_crop_of_the_whole(device: &Device) {
    let scene = small_room(5);
    let crop =
        render_piece(&scene, device, |options| options.region = Some(Region { left: 3, top: 9, width: 20, height: 7 }));
    let whole = render(&scene, device).unwrap();
    let expected: Vec<_> = whole.pixels().chunks(24).skip(9).flat_map(|row| &row[3..23]).copied().collect();
    assert_eq!(crop.pixels(), expected);
}

fn parts_from_both_tracers_merge(device: &Device) {
    let (scene, cpu) = (small_room(4), Device::cpu());
    let mixed = merged(&scene, &[([1, 2], device), ([2, 2], &cpu)]);
    assert_same_picture("one part from each", &mixed, &render(&scene, &cpu).unwrap(), 1e-3);
}

fn with_parts(flags: &str, count: u32) -> Folder {
    let folder = Folder::new();
    for index in 1..=count {
        folder.run(&format!("render ball.toml --device cpu --part {index}/{count} -o {index}.exr {flags}"), 0);
    }
    folder
}

fn the_program_merges_and_then_denoises() {
    let flags = "--floor --transparent --exposure 1 --tonemap agx --denoise builtin";
    let folder = with_parts(flags, 2);
    assert_eq!(
        folder.run("merge 2.exr 1.exr -o merged.exr -o merged.png --denoise builtin --json", 0).json()["samples"],
        8
    );
    folder.run(&format!("render ball.toml --device cpu -o plain.exr -o plain.png {flags}"), 0);
    assert_same_picture("denoised", &folder.film("merged.exr"), &folder.film("plain.exr"), 1e-5);
    let [merged, plain] = ["merged.png", "plain.png"].map(|name| image::open(folder.path(name)).unwrap().into_bytes());
    assert!(merged.iter().zip(&plain).all(|(merged, plain)| merged.abs_diff(*plain) <= 1));
}

fn more_parts_than_samples_still_merge() {
    let folder = with_parts("--samples 2 --passes", 3);
    folder.run("merge 1.exr 2.exr 3.exr -o merged.exr", 0);
    folder.run("render ball.toml --device cpu --samples 2 -o plain.exr", 0);
    assert_equal_but_for_rounding(&folder.film("merged.exr"), &folder.film("plain.exr"));
}

fn parts_that_do_not_fit_are_refused_by_name() {
    let folder = with_parts("", 3);
    let refused = |parts: &str, cause: &str| folder.assert_fails(&format!("merge {parts} -o out.png"), 2, cause);
    refused("1.exr 3.exr", "3.exr: there is a gap: samples 2 to 4 are missing");
    refused("1.exr 2.exr", "2.exr: there is a gap: samples 5 to 7 are missing");
    refused("1.exr 2.exr 2.exr 3.exr", "2.exr: it overlaps 2.exr");
    refused("1.exr 2.exr 3.exr --denoise builtin", "no passes");
    let whole = folder.read("2.exr");
    for length in [0, 100, whole.len() - 1] {
        folder.write("cut.exr", &whole[..length]);
        refused("1.exr cut.exr 3.exr", "cut.exr: it is");
    }
    folder.write(
        "moved.toml",
        String::from_utf8(folder.read("ball.toml")).unwrap().replace("radius = 1.5", "radius = 1.4"),
    );
    for (arguments, cause) in [
        ("moved.toml --part 2/3", "other.exr: it is of another render than 1.exr: its scene differs in the objects"),
        ("ball.toml --part 2/3 --seed 7", "its `seed` is 7, not 0"),
        ("ball.toml --part 2/3 --samples 9", "its `samples` is 9, not 8"),
        ("ball.toml --part 2/3 --time-limit 0", "other.exr: it is unfinished, with 1 of its 3 samples"),
        ("ball.toml", "other.exr: it is a plain picture"),
    ] {
        folder.run(&format!("render {arguments} --device cpu -o other.exr"), 0);
        refused("1.exr other.exr 3.exr", cause);
    }
    assert!(!folder.path("out.png").exists());
}

fn another_revision_is_refused_by_name() {
    let folder = with_parts("", 2);
    folder.run("render ball.toml --device cpu --checkpoint saved.exr", 0);
    assert_eq!(description(&folder, "saved.exr")["revision"], 1);
    let revise = |name: &str| {
        let (mut bytes, entry) = (folder.read(name), br#""revision":1"#);
        let start = bytes.windows(entry.len()).position(|window| window == entry).unwrap();
        bytes[start + entry.len() - 1] = b'2';
        folder.write(name, &bytes);
        bytes
    };

    revise("2.exr");
    let cause = "2.exr: it is of another render than 1.exr: its `revision` is 2, not 1";
    folder.assert_fails("merge 1.exr 2.exr -o out.png", 2, cause);
    revise("1.exr");
    folder.run("merge 1.exr 2.exr -o out.png", 0);

    let checkpoint = revise("saved.exr");
    let cause = "saved.exr: this checkpoint is of another render: its `revision` is 2, not 1";
    folder.assert_fails("render ball.toml --device cpu --samples 16 --checkpoint saved.exr", 2, cause);
    assert_eq!(folder.read("saved.exr"), checkpoint);
}

fn a_checkpoint_of_an_earlier_revision_goes_on_and_keeps_it() {
    let folder = Folder::new();
    let sheet = "render = { width = 8, height = 8 }
        materials.glass = { type = 'glass' }
        objects = [{ shape = 'disk', material = 'glass' }]";
    folder.write("sheet.toml", sheet);
    folder.run("render sheet.toml --device cpu --samples 4 --checkpoint saved.exr", 0);
    assert_eq!(description(&folder, "saved.exr")["revision"], 2);
    let (mut bytes, entry) = (folder.read("saved.exr"), br#""revision":2"#);
    let start = bytes.windows(entry.len()).position(|window| window == entry).unwrap();
    bytes[start + entry.len() - 1] = b'1';
    folder.write("saved.exr", &bytes);
    let told = folder.run("render sheet.toml --device cpu --samples 8 --checkpoint saved.exr", 0).stderr;
    assert!(told.contains("holds 50% of the samples") && told.contains("an earlier release"), "{told}");
    assert_eq!(description(&folder, "saved.exr")["revision"], 1);
}

fn pieces_that_cannot_be_rendered_are_refused() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--part 0/2", "I from 1 to N"),
        ("--part 1/2 -o part.png", "must be written to an .exr"),
        ("--part 1/2 --noise-threshold 0.1", "cannot have a noise threshold"),
        ("--region 30,0,3,3", "within the picture of 32 × 16"),
        ("--checkpoint same.exr -o same.exr", "would replace its checkpoint"),
    ] {
        folder.assert_fails(&format!("render ball.toml --device cpu {flags}"), 2, cause);
    }
}

fn files_of_the_first_format_version_still_open() {
    let folder = Folder::new();
    for name in ["scene.toml", "wedge.obj", "part.exr", "checkpoint.exr"] {
        folder.write(name, std::fs::read(project_path(&format!("tests/formats/1/{name}"))).unwrap());
    }
    let render = |flags: &str| folder.run(&format!("render scene.toml --device cpu {flags}"), 0);
    assert!(["part.exr", "checkpoint.exr"].iter().all(|name| description(&folder, name)["revision"].is_null()));
    // It was made without caustics, which its water would have now.
    render("--part 2/2 -o second.exr");
    folder.assert_fails("merge part.exr second.exr -o merged.exr", 2, "its `caustics` is on, not off");
    render("--caustics off -o plain.exr");
    render("--caustics off --part 2/2 -o second.exr");
    folder.run("merge part.exr second.exr -o merged.exr", 0);
    let told = render("--checkpoint checkpoint.exr -o resumed.exr").stderr;
    assert!(told.contains("holds 25% of the samples") && told.contains("begun with caustics off"), "{told}");
    for name in ["merged.exr", "resumed.exr"] {
        assert_same_picture(name, &folder.film(name), &folder.film("plain.exr"), 0.02);
    }
}

/// It is the whole of `scene.toml`, from a release that has revisions and ground truth.
fn a_stored_part_keeps_its_ground_truth() {
    let film = raylume::merge(&[project_path("tests/formats/1/ground-truth.exr")]).unwrap();
    let fresh =
        raylume::render(&raylume::load(project_path("tests/formats/1/scene.toml")).unwrap(), &Device::cpu()).unwrap();
    assert!(film.names().is_some() && film.names() == fresh.names());
    for pass in [Pass::Depth, Pass::Position, Pass::SurfaceNormal, Pass::Id, Pass::Material] {
        let [stored, fresh] = [&film, &fresh].map(|film| film.pass(pass).unwrap());
        assert!(stored.iter().zip(&fresh).all(|(stored, fresh)| stored.abs_diff_eq(*fresh, 1e-4)), "{pass:?}");
    }
}

fn a_checkpoint_keeps_the_bounces_that_were_the_default() {
    let folder = Folder::new();
    // Inside a glowing ball that reflects 0.9, each bounce adds a term of a geometric series.
    let room = "render = { width = 8, height = 8 }
        camera = { position = [0, 0, 0], look_at = [0, 0, -1] }
        materials.wall = { type = 'pbr', base_color = 0.9, metallic = 0, specular = 0, emission = 1, double_sided = true }
        objects = [{ shape = 'sphere', center = [0, 0, 0], radius = 1, material = 'wall' }]";
    folder.write("room.toml", room);
    let render = |flags: &str| folder.run(&format!("render room.toml --device cpu {flags}"), 0);
    render("--samples 16 --max-bounces 8 --checkpoint saved.exr -o begun.exr");
    folder.assert_fails("render room.toml --device cpu --max-bounces 9 --checkpoint saved.exr", 2, "is 8, not 9");
    for samples in [32, 64] {
        let resumed = render(&format!("--samples {samples} --checkpoint saved.exr -o resumed.exr"));
        assert!(resumed.stderr.contains("begun with 8 bounces"), "{}", resumed.stderr);
    }
    render("--samples 64 -o fresh.exr");
    for (name, terms) in [("resumed.exr", 9), ("fresh.exr", 65)] {
        assert_close(name, folder.film(name).mean(), 10.0 * (1.0 - 0.9_f64.powi(terms)), 0.03);
    }
}

/// The attribute `raylumeRender` of the file `name`.
fn description(folder: &Folder, name: &str) -> Value {
    let bytes = folder.read(name);
    let opening = b"raylumeRender\0string\0";
    let start = bytes.windows(opening.len()).position(|window| window == opening).unwrap() + opening.len();
    let (length, text) = bytes[start..].split_first_chunk().unwrap();
    serde_json::from_slice(&text[..u32::from_le_bytes(*length) as usize]).unwrap()
}

/// Saved files hold these values, so they must never be updated.
fn every_parameter_is_recorded_as_in_the_first_format_version() {
    let folder = Folder::new();
    folder.write("all.toml", std::fs::read(project_path("tests/formats/1/parameters.toml")).unwrap());
    folder.run("render all.toml --device cpu --part 1/1 -o part.exr", 0);
    let hashes = json!({
        "camera": "5a393d5ac7105e39", "environment": "11f508fc58ddafb9", "lights": "eb3788522e1128e4",
        "materials": "057ef1da27bc52f4", "objects": "c246ec6f6bff2e89",
    });
    let mut settings = json!({
        "width": "6", "height": "4", "max_bounces": "3", "integrator": "whitted", "filter": "box", "seed": "7",
        "transparent": "on", "passes": "on", "clamp": "12.5",
    });
    let part = description(&folder, "part.exr");
    assert_eq!((&part["scene"], &part["settings"]), (&hashes, &settings));

    // A part cannot have a noise threshold.
    folder.run("render all.toml --device cpu --integrator path --noise-threshold 0.05 --checkpoint saved.exr", 0);
    (settings["integrator"], settings["noise_threshold"]) = (json!("path"), json!("0.05"));
    settings["caustics"] = json!("on");
    assert_eq!(description(&folder, "saved.exr")["settings"], settings);
}
