//! Mitsuba's and pbrt's files: what they say when something is wrong, and the conventions that no stored picture shows.

use std::fs;

use raylume::glam::Vec3;
use raylume::{Device, Film, Scene};

use crate::{assert_refused, load_text};

fn xml(body: &str) -> String {
    format!("<scene version=\"3.0.0\">\n{body}\n</scene>")
}

fn picture(scene: &Scene) -> Film {
    raylume::render(scene, &Device::cpu()).unwrap()
}

#[test]
fn errors_give_the_line() {
    assert_refused(
        "a.xml",
        xml("\n<shape type='sphere'><float name='radius' value='wide'/></shape>"),
        &["line 3", "wide"],
    );
    assert_refused("a.xml", xml("<shape type='sphere'>\n<ref id='absent'/></shape>"), &["line 3", "absent"]);
    assert_refused("a.xml", xml("<shape type='$kind'/>"), &["line 2", "kind"]);
    assert_refused("a.xml", xml("<shape type='sphere'>"), &["line 3"]);
    assert_refused("a.pbrt", "WorldBegin\n\nShap \"sphere\"", &["line 3", "Shap"]);
    assert_refused("a.pbrt", "", &["no WorldBegin"]);
    assert_refused("a.pbrt", "WorldBegin\nAttributeEnd", &["line 2", "AttributeEnd"]);
    assert_refused("a.pbrt", "WorldBegin\nNamedMaterial \"absent\"\nShape \"sphere\"", &["line 2", "absent"]);
}

#[test]
fn an_error_in_an_included_file_names_that_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.pbrt"), "Include \"b.pbrt\"").unwrap();
    fs::write(folder.path().join("b.pbrt"), "WorldBegin\nTranslate 1 2 up").unwrap();
    let message = raylume::load(folder.path().join("a.pbrt")).unwrap_err().to_string();
    assert!(message.contains("b.pbrt") && message.contains("line 2"), "{message}");
}

#[test]
fn nothing_holds_itself() {
    assert_refused("a.xml", xml("<include filename='a.xml'/>"), &["includes itself"]);
    assert_refused("a.pbrt", "Import \"./a.pbrt\"", &["includes itself"]);
    let endless = "<bsdf type='twosided' id='a'><ref id='a'/></bsdf><shape type='sphere'><ref id='a'/></shape>";
    assert_refused("a.xml", xml(endless), &["refers to itself"]);
}

#[test]
fn what_is_left_out_is_named_once() {
    let hair =
        "<shape type='sphere'><bsdf type='hair'/></shape><shape type='sphere'><medium type='homogeneous'/></shape>";
    let curves = "WorldBegin\nShape \"sphere\"\nShape \"curve\"\nShape \"curve\"";
    for (name, text, words) in
        [("a.xml", &*xml(&hair.repeat(3)), &["hair", "medi"][..]), ("a.pbrt", curves, &["curve"])]
    {
        let scene = load_text(name, text).unwrap();
        for word in words {
            let count = scene.warnings().iter().filter(|warning| warning.contains(word)).count();
            assert_eq!(count, 1, "{word}: {:?}", scene.warnings());
        }
    }
}

#[test]
fn a_name_that_pbrt_defines_twice_gives_a_warning() {
    for definition in [r#"MakeNamedMaterial "a" "string type" "matte""#, r#"Texture "a" "float" "constant""#] {
        let scene = load_text("a.pbrt", format!("WorldBegin\n{definition}\nShape \"sphere\"\n{definition}")).unwrap();
        assert!(scene.warnings().concat().contains("line 2: a material or a texture that is defined again"));
    }
}

#[test]
fn the_shutter_is_part_of_the_exposure_from_version_4_of_pbrt() {
    let exposure = |film: &str| {
        let camera = r#"Camera "perspective" "float shutteropen" 0.25 "float shutterclose" 0.5"#;
        load_text("a.pbrt", format!("Film {film}\n{camera}\nWorldBegin\nShape \"sphere\"")).unwrap().settings().exposure
    };
    assert_eq!([r#""rgb""#, r#""rgb" "float iso" 200"#, r#""image""#].map(exposure), [-2.0, -1.0, 0.0]);
}

#[test]
fn an_integrator_within_another_gives_its_depth() {
    let nested = "<integrator type='aov'><integrator type='path'><integer name='maxDepth' value='5'/></integrator>\
        </integrator><shape type='sphere'/>";
    assert_eq!(load_text("a.xml", xml(nested).replace("3.0.0", "0.5.0")).unwrap().settings().max_bounces, 4);
}

#[test]
fn the_scene_file_has_their_metals_and_cylinders() {
    let seen = |metal: &str| {
        let scene = format!(
            "render = {{ width = 4, height = 4, samples = 4 }}
            camera = {{ position = [0, 5, 0], look_at = [0, 0, 0], fov = 1 }}
            environment.color = 1
            materials.m = {{ type = 'metal', {metal} }}
            objects = [{{ shape = 'cylinder', start = [0, 0, 0], end = [0, 1, 0], radius = 1, material = 'm' }}]"
        );
        picture(&load_text("a.toml", scene).unwrap()).pixels()[0].truncate()
    };
    // ((eta − 1)² + k²) / ((eta + 1)² + k²), off the cap.
    assert!(seen("eta = 2, k = 3").abs_diff_eq(Vec3::splat(10.0 / 18.0), 1e-3));
    assert!(seen("preset = 'gold'").abs_diff_eq(Vec3::new(0.967, 0.802, 0.324), 2e-3));
}

const SMALL_FILM: &str = "Film \"rgb\" \"integer xresolution\" 8 \"integer yresolution\" 8\nPixelFilter \"box\"\n";

#[test]
fn pbrt_looks_along_z_with_x_to_the_right() {
    let world = "Camera \"perspective\"\nWorldBegin\nAreaLightSource \"diffuse\"\nTranslate 2 2 4\nShape \"sphere\"";
    let film = picture(&load_text("a.pbrt", format!("{SMALL_FILM}{world}")).unwrap());
    let lit = |x: usize, y: usize| film.pixels()[y * 8 + x].x > 0.5;
    assert_eq!([lit(6, 1), lit(1, 1), lit(6, 6)], [true, false, false]);
}

/// In Clarberg's mapping the middle of the square is +Z, its corners are −Z, and its sides' middles ±X and ±Y.
#[test]
fn a_square_sky_is_equal_area() {
    let folder = tempfile::tempdir().unwrap();
    let texel = |x: usize, y: usize| ((x as f32 + 0.5) / 64.0, (y as f32 + 0.5) / 64.0, 1.0_f32);
    exr::prelude::write_rgb_file(folder.path().join("sky.exr"), 64, 64, texel).unwrap();
    // The distance from the middle, along both axes together, is √(1 − z).
    let sights =
        [("0 0 1", 0.5, 0.5), ("0.6614 0 0.75", 0.75, 0.5), ("0 -0.6614 0.75", 0.5, 0.25), ("-1 1 0", 0.25, 0.75)];
    for (direction, u, v) in sights {
        let view = format!("LookAt 0 0 0 {direction} 1 2 3\nCamera \"perspective\" \"float fov\" 1\n");
        let world = "WorldBegin\nLightSource \"infinite\" \"string filename\" \"sky.exr\"";
        fs::write(folder.path().join("a.pbrt"), format!("{SMALL_FILM}{view}{world}")).unwrap();
        let seen = picture(&raylume::load(folder.path().join("a.pbrt")).unwrap()).pixels()[4 * 8 + 4].truncate();
        assert!(seen.abs_diff_eq(Vec3::new(u, v, 1.0), 0.02), "towards {direction}: {seen}");
    }
}
