use std::fs;

use glam::dvec2;

use super::*;
use crate::viewer::document::Document;
use crate::viewer::document::tests::load;
use crate::viewer::navigation::Motion;
use crate::viewer::options::Adjust;
use crate::{Device, Film, LoadOptions, render};

const TRIANGLE: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
        property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
        0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
const BALL: &str = "objects = [{ shape = 'sphere', center = [0, 0, 0], radius = 1 }] # the ball\n\
        environment.gradient = { bottom = [1, 0, 0], top = [0, 1, 1] }\n";

/// Changes the view in a window of 24 × 16, saves it, and checks that the file renders as the window.
fn saved_after_changes(loaded: Loaded) -> PathBuf {
    let mut document = Document::new(loaded, [24, 16]);
    document.steer(Motion::Orbit(dvec2(0.1, 0.05)));
    document.steer(Motion::Zoom(1.2));
    document.scene.environment.rotation = 30.0;
    document.set_camera(Camera { fov: 55.0, aperture: 0.1, focus_distance: None, ..document.scene.camera() });
    (document.scene.settings.exposure, document.scene.settings.tonemap) = (0.3, ToneMap::Agx);
    let saved = document.save_shot().unwrap();
    assert_renders_as(&saved, &document);
    saved
}

fn assert_renders_as(saved: &Path, document: &Document) {
    let [got, shown] = [&load(saved).written, &document.scene].map(|scene| render(scene, &Device::cpu()).unwrap());
    assert_eq!((got.width, got.height), (24, 16));
    let [got, shown] = [got, shown].map(|film| film.to_srgb8().into_flattened());
    assert!(got.iter().zip(shown).all(|(got, shown)| got.abs_diff(shown) <= 1));
}

#[test]
fn a_scene_file_keeps_its_comments_and_line_ends_in_any_style() {
    let cameras = [
        "",
        "camera = { position = [0, 0, 5], look_at = [0, 0, 0] } # inline\n",
        "camera.orthographic_height = 3 # parallel\n",
        "camera.fov = 30 # dotted\n",
        "\n# The view\n[camera]\n# Far back\nposition = [0, 0, 5]   # metres\nfocus_distance = 2 # near\n",
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.TOML");
    for (camera, (mark, line_end)) in cameras.iter().flat_map(|c| [(c, ("", "\n")), (c, ("\u{feff}", "\r\n"))]) {
        let before = format!("{mark}# Title\n{BALL}{camera}[render]\nheight = 16 # small\n").replace('\n', line_end);
        fs::write(&path, &before).unwrap();
        assert_eq!(saved_after_changes(load(&path)), path);
        let after = fs::read_to_string(&path).unwrap();
        let comments = |text: &str| text.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())).collect();
        let [kept, all]: [Vec<_>; 2] = [comments(&after), comments(&before)];
        assert_eq!(kept, all, "{after}");
        assert!(after.starts_with(&format!("{mark}# Title{line_end}")) && after.contains("exposure = 0.3"), "{after}");
        assert_eq!(after.matches(line_end).count(), after.lines().count());
    }
}

#[test]
fn a_scene_file_in_utf_16_stays_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let encoded = |text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        fs::write(&path, encoded(&format!("\u{feff}# Küche 台所\n{BALL}[render]\nheight = 16\n"))).unwrap();
        assert_eq!(saved_after_changes(load(&path)), path);
        assert!(fs::read(&path).unwrap().starts_with(&encoded("\u{feff}# Küche 台所\n")));
    }
}

#[test]
fn a_framed_and_metered_shot_is_pinned_down() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    for lens in ["aperture = 0", "orthographic_height = 9"] {
        fs::write(&path, format!("{BALL}camera.{lens}\nrender = {{ height = 16, auto_exposure = true }}")).unwrap();
        let mut document = Document::new(load(&path), [24, 16]);
        document.steer(Motion::Orbit(dvec2(0.0, 0.3)));
        assert_renders_as(&document.save_shot().unwrap(), &document);
    }
}

#[test]
fn numbers_that_stay_keep_their_spelling() {
    let text = "[camera]\nposition = [ 0, 1e1, 5 ]\nlook_at = [0, 0.50, 0]\nfov = 25\n";
    let mut scene = crate::SceneBuilder::new().build().unwrap();
    scene.camera = Some(Camera { fov: 25.0, ..Camera::new([0.0, 10.0, 5.0], [0.0, 0.5, 0.0]) });
    assert_eq!(updated(text, &scene, &scene, |_| Ok(())).unwrap(), text);
}

#[test]
fn a_window_of_the_file_s_shape_leaves_its_size_alone() {
    let written = crate::SceneBuilder::new().build().unwrap();
    for size in [[1280, 720], [1001, 563], [999, 562], [178, 100]] {
        let mut shown = written.clone();
        [shown.settings.width, shown.settings.height] = size;
        assert!(!updated("", &written, &shown, |_| Ok(())).unwrap().contains("width"), "{size:?}");
    }
}

#[test]
fn a_model_gets_a_new_scene_file_that_replaces_none() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("it's v1.2.ply");
    fs::write(&model, TRIANGLE).unwrap();
    for name in ["it's v1.2.toml", "it's v1.2-2.toml"] {
        assert_eq!(saved_after_changes(load(&model)), folder.path().join(name));
    }
}

#[test]
fn a_model_s_scene_file_needs_none_of_the_options_that_it_was_opened_with() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let model = folder.path().join("model.ply");
    fs::write(&model, TRIANGLE).unwrap();
    let mut sky = Film::new(4, 2);
    sky.pixels[2] = glam::Vec4::splat(9.0);
    let [near, far] = [&folder, &elsewhere].map(|folder| folder.path().join("sky.hdr"));
    [&near, &far].iter().for_each(|path| sky.save(path).unwrap());

    let flags: Adjust = Box::new(|scene| {
        scene.settings = Settings { samples: 9, seed: 7, filter: Filter::Box, transparent: true, ..Default::default() };
        scene.auto_exposure = true;
        Ok(())
    });
    for (environment, line) in [(None, "studio = true"), (Some(near), r#"image = "sky.hdr""#), (Some(far), "image = ")]
    {
        let options = LoadOptions { z_up: true, floor: true, environment, ..Default::default() };
        let loaded = Loaded::read(&model, &options, &Default::default(), Some(&flags)).unwrap();
        let text = fs::read_to_string(saved_after_changes(loaded)).unwrap();
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn a_file_that_is_broken_by_now_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    fs::write(&path, BALL).unwrap();
    let mut document = Document::new(load(&path), [24, 16]);
    for broken in ["[camera", "camera = 3"] {
        fs::write(&path, broken).unwrap();
        assert!(matches!(document.save_shot(), Err(Error::Output { .. })));
        assert_eq!(fs::read_to_string(&path).unwrap(), broken);
    }
}

const PARTS: &str = "mtllib parts.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\no low\nusemtl paint\nf 1 2 3\n\
        o high\nusemtl steel\nf 2 4 3\no back\nv 0 0 -1\nusemtl paint\nf 1 3 5\n";

/// Recolours every material but the floor's, hides the object `hidden`, and checks what saving makes of that.
fn assert_keeps_contents(path: &Path, options: &LoadOptions, hidden: usize) -> String {
    let mut document = Document::new(Loaded::read(path, options, &Default::default(), None).unwrap(), [24, 16]);
    let count = document.scene.materials.len() - usize::from(options.floor);
    for index in 0..count {
        let changed = document.scene.materials[index].clone().color([0.9, 0.1 * index as f32, 0.2]);
        document.set_material(index, changed.emission([0.0, 0.0, 0.1]));
    }
    document.set_hidden(hidden, true);
    let saved = document.save_shot().unwrap();
    assert!(!document.has_unsaved_changes());
    assert_renders_as(&saved, &document);
    document.reload(load(&saved));
    assert!(!document.has_unsaved_changes() && document.hidden().is_empty());
    fs::read_to_string(saved).unwrap()
}

#[test]
fn changed_materials_and_hidden_objects_are_saved_wherever_they_came_from() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("parts.obj"), PARTS).unwrap();
    fs::write(path("parts.mtl"), "newmtl paint\nKd 0 0.5 0\nnewmtl steel\nKd 0.5 0.5 0.5\nPm 1\nPr 0.3\n").unwrap();
    assert_keeps_contents(&path("parts.obj"), &LoadOptions::default(), 2);
    assert_keeps_contents(&path("parts.obj"), &LoadOptions { floor: true, ..Default::default() }, 3);

    let top = "camera = { azimuth = 40 }\nenvironment.studio = true\nrender.height = 16\n\
        materials.own = { type = 'pbr', base_color = [1, 1, 1, 0.5], alpha_mode = 'blend', emissive = 1 } # mine\n";
    let entries = [
        "shape = 'mesh'\nfile = 'parts.obj'\nname = 'car'\nhide = 'back'\nmaterials.steel = 'gold'",
        "shape = 'mesh'\nfile = 'parts.obj'\ntranslate = [1, 0, 0]\nmaterials = { paint = { color = 0.1 } }",
        "shape = 'sphere'\nradius = 0.3",
        "shape = 'box'\nsize = 0.4\ntranslate = [2, 1, 0]\nmaterial = 'own'",
    ];
    let as_tables = entries.map(|entry| format!("[[objects]]\n{entry}\n")).concat();
    let inline =
        format!("objects = [{}]", entries.map(|entry| format!("{{ {} }},", entry.replace('\n', ", "))).concat());
    for (objects, hidden) in [(&as_tables, 0), (&inline, 3), (&as_tables, 5), (&inline, 6)] {
        fs::write(path("scene.toml"), format!("{top}{objects}")).unwrap();
        assert!(assert_keeps_contents(&path("scene.toml"), &LoadOptions::default(), hidden).contains("# mine"));
    }
}

#[test]
fn daylight_is_saved_whether_it_was_chosen_or_moved() {
    let folder = tempfile::tempdir().unwrap();
    let ball = "objects = [{ shape = 'sphere' }]\nrender.height = 16\n";
    let files = [
        ("model.ply", TRIANGLE.to_owned()),
        ("chosen.toml", format!("{ball}[environment]\ncolor = 1\nstrength = 3\nrotation = 50\n")),
        ("inline.toml", format!("{ball}environment = {{ daylight = {{ elevation = 70 }}, strength = 2 }} # kept\n")),
        ("table.toml", format!("{ball}[environment.daylight]\nelevation = 70 # kept\n")),
    ];
    for (name, before) in files {
        let path = folder.path().join(name);
        fs::write(&path, &before).unwrap();
        let mut document = Document::new(load(&path), [24, 16]);
        document.set_daylight(Some(Daylight { elevation: 12.5, turbidity: 5.0, ..Daylight::default() }));
        let saved = document.save_shot().unwrap();
        assert_renders_as(&saved, &document);
        assert_eq!(fs::read_to_string(&saved).unwrap().contains("# kept"), before.contains("# kept"));
        let shown = document.scene.environment.clone();
        document.reload(load(&saved));
        assert!(!document.has_unsaved_changes() && document.scene.environment.is_copy_of(&shown), "{name}");
    }
}
