//! Media in scene files and in other renderers' files, and grids that are given alone.

use std::fs;
use std::path::Path;

use raylume::glam::Vec3;
use raylume::{Device, Scene};

use crate::{assert_refused, load_text};

/// Two voxels of 0.5, in the box from (2, 0, 0) to (4, 1, 1).
pub fn small_grid() -> Vec<u8> {
    let (head, numbers) =
        ([1, 2, 1, 1, 1].map(u32::to_le_bytes), [2.0, 0.0, 0.0, 4.0, 1.0, 1.0, 0.5, 0.5].map(f32::to_le_bytes));
    [b"VOL\x03", head.as_flattened(), numbers.as_flattened()].concat()
}

fn load_beside_grid(name: &str, text: &str) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.vol"), small_grid()).unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let scene = raylume::load(folder.path().join(name)).unwrap();
    assert_eq!(scene.warnings(), [""; 0]);
    scene
}

#[track_caller]
fn assert_optical_depth(scene: &Scene, expected: f64) {
    let depth = -raylume::render(scene, &Device::cpu()).unwrap().mean().ln();
    assert!((depth - expected).abs() < 0.02, "{depth} is not {expected}");
}

#[test]
fn a_scene_file_fills_shapes_and_the_air() {
    let along_x = |rest: &str| {
        let view = "render = { width = 8, height = 8, samples = 512 }\n\
            camera = { position = [-1, 0.5, 0.5], look_at = [9, 0.5, 0.5], fov = 0.01 }\n\
            materials.lamp = { type = 'diffuse', color = 0, emission = 1 }\n";
        let lamp = "[[objects]]\nshape = 'sphere'\ncenter = [10, 0.5, 0.5]\nmaterial = 'lamp'\n";
        load_beside_grid("a.toml", &format!("{view}{rest}\n{lamp}"))
    };
    let grid = "media.ink = { grid = 'a.vol', color = 0 }\n[[objects]]\nshape = 'box'\nmedium = 'ink'\n";
    assert_optical_depth(&along_x(grid), 1.0);
    assert_optical_depth(&along_x(&format!("{grid}size = [1, 3, 3]")), 0.5);
    assert_optical_depth(&along_x(&format!("{grid}scale = [1.5, 1, 1]")), 1.5);
    assert_optical_depth(&along_x("media.air = { density = 0.1, color = 0 }\nenvironment.fog = 'air'"), 1.0);
}

#[test]
fn mistakes_in_a_scene_file_are_shown_in_place() {
    assert_refused("a.toml", "[media.smoke]\ndensity = -1", &["line 2", "density"]);
    assert_refused("a.toml", "[media.smoke]\nanisotropy = 1", &["line 2", "0.99"]);
    assert_refused("a.toml", "[media.smoke]\ngrid = 'absent.vdb'", &["line 2", "absent.vdb"]);
    assert_refused("a.toml", "[media.smoke]\nfit = true", &["line 2", "needs a `grid`"]);
    assert_refused("a.toml", "[media.smoke]\n[[objects]]\nshape = 'box'\nmedium = 'smok'", &["line 4", "smoke"]);
    assert_refused("a.toml", "materials.a = { type = 'glass', preset = 'gold' }", &["line 1", "gold"]);
    assert!(load_text("a.toml", "[media.smoke]").unwrap().warnings()[0].contains("smoke"));
}

#[test]
fn a_named_glass_is_its_index_and_abbe_number() {
    let digest =
        |keys: &str| load_text("a.toml", format!("materials.a = {{ type = 'glass', {keys} }}")).unwrap().digest();
    assert_eq!(digest("preset = 'crown'"), digest("ior = 1.5168, abbe = 64.17"));
    assert_eq!(digest("preset = 'crown', ior = 1.6"), digest("ior = 1.6, abbe = 64.17"));
    assert_ne!(digest("preset = 'crown'"), digest("ior = 1.5168"));
}

#[test]
fn a_camera_starts_in_its_medium_and_can_leave_it() {
    let pbrt = r#"MakeNamedMedium "ink" "string type" "homogeneous" "rgb sigma_a" [1 1 1] "rgb sigma_s" [0 0 0] "float scale" 0.5
        MediumInterface "" "ink"
        Camera "perspective" "float fov" 1
        Film "rgb" "integer xresolution" 4 "integer yresolution" 4
        WorldBegin
        LightSource "infinite"
        MediumInterface "ink" ""
        Material "interface"
        Shape "sphere" "float radius" 3"#;
    assert_optical_depth(&load_beside_grid("a.pbrt", pbrt), 1.5);

    let xml = r#"<scene version="0.6.0">
        <medium type="homogeneous" id="ink"><spectrum name="sigmaA" value="0.25"/><spectrum name="sigmaS" value="0"/></medium>
        <sensor type="perspective"><float name="fov" value="1"/><ref id="ink"/>
        <film type="hdrfilm"><integer name="width" value="4"/><integer name="height" value="4"/></film></sensor>
        <shape type="sphere"><float name="radius" value="2"/><ref name="interior" id="ink"/></shape>
        <emitter type="constant"/></scene>"#;
    assert_optical_depth(&load_beside_grid("a.xml", xml), 0.5);
}

#[test]
fn a_grid_alone_stands_out_from_the_studio() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.VOL"), small_grid()).unwrap();
    let pixels = small_picture(&folder.path().join("a.VOL"));
    let (corner, middle) = (pixels[0], pixels[9 * 32 + 16]);
    assert!(middle.x < corner.x / 2.0 && middle.z > middle.x, "{middle} before {corner}");
}

pub fn small_picture(path: &Path) -> Vec<Vec3> {
    let mut scene = raylume::load(path).unwrap();
    let mut settings = scene.settings().clone();
    (settings.width, settings.height, settings.samples) = (32, 18, 64);
    scene.set_settings(settings).unwrap();
    raylume::render(&scene, &Device::cpu()).unwrap().pixels().iter().map(|pixel| pixel.truncate()).collect()
}
