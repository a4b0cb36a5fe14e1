use glam::{Vec2, Vec3};

use super::{folder_with, load, mesh_of, png};
use crate::{AlphaMode, Scene, Slot, Wrap};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
/// The corners of two triangles that meet at a right angle.
const FOLD: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

fn obj(text: &str) -> Scene {
    load(&[("model.obj", text.as_bytes())])
}

fn with_material(keys: &str) -> Scene {
    let (model, library) = (format!("mtllib a b.mtl\nusemtl M #2\n{TRIANGLE}"), format!("newmtl M #2\n{keys}"));
    let ramp = png(3, &[[0, 0, 0, 255], [100, 100, 100, 255], [200, 200, 200, 255]]);
    load(&[("model.obj", model.as_bytes()), ("a b.mtl", library.as_bytes()), ("a.png", &ramp)])
}

#[test]
fn negative_indices_count_from_the_vertices_so_far_in_any_line_style() {
    let clean = obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 2 1 4\n");
    for end in ["\n", "\r\n", "\r"] {
        let text = "\u{feff}v 0 0 0\n\nv\t1 0 0 # x\nv 0 1 0\nf -3 -2 \\\n -1\nv 0 0 1\nf -3 -4 -1";
        assert_eq!(mesh_of(&obj(&text.replace('\n', end)), 0), mesh_of(&clean, 0));
    }
}

#[test]
fn a_concave_face_keeps_its_area() {
    let scene = obj("v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6\n");
    let mesh = mesh_of(&scene, 0);
    let areas = mesh.triangles.iter().map(|&t| mesh.corners(t)).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0);
    assert_eq!((mesh.triangles.len(), areas.sum::<f64>()), (4, 3.0));
}

#[test]
fn smoothing_groups_decide_the_normals_across_materials() {
    let normal = |faces: &str| mesh_of(&obj(&format!("{FOLD}{faces}")), 0).normals.first().copied();
    let blended = normal("s 1\nf 1 2 3\nusemtl other\nf 2 1 4").unwrap();
    assert!(blended.abs_diff_eq(Vec3::new(0.0, 1.0, 1.0).normalize(), 1e-6));
    assert_eq!(normal("s 1\nf 1 2 3\ns 2\nf 2 1 4"), Some(Vec3::Z));
    assert_eq!(normal("s off\nf 1 2 3\nf 2 1 4"), None);
    assert_eq!(normal("vn 2 0 0\ns off\nf 1//1 2//1 3//1"), Some(Vec3::X));
}

#[test]
fn vertex_colours_are_srgb() {
    let scene = obj("v 0 0 0 0.5 0 1\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    let colors = &mesh_of(&scene, 0).colors;
    assert!(colors[0].truncate().abs_diff_eq(Vec3::new(0.214, 0.0, 1.0), 1e-3) && colors[1].x == 1.0);
}

#[test]
fn texture_options_and_windows_paths_are_read() {
    for name in ["a.png", r".\A.PNG", r"C:\Users\me\maps\a.png", "\"a.png\""] {
        let scene = with_material(&format!("map_Kd -s 1 10 1 -o 0.5 -clamp on {name}"));
        assert_eq!(scene.warnings(), [""; 0]);
        let [(Slot::BaseColor, texture)] = scene.materials[1].textures() else { panic!("{name}") };
        assert_eq!((texture.image.width, texture.wrap), (3, [Wrap::Clamp; 2]));
        // Measured from the bottom, a quarter up becomes 2.5 up.
        assert_eq!(texture.transform.transform_point2(Vec2::new(0.0, 0.75)), Vec2::new(0.5, 1.0 - 2.5));
    }
}

#[test]
fn grey_maps_become_coverage_and_slopes() {
    let scene = with_material("map_d a.png\nbump a.png -bm 3");
    let pbr = scene.materials[1].as_pbr().unwrap();
    assert_eq!((pbr.alpha_mode, pbr.normal_scale), (AlphaMode::Blend, 3.0));
    assert_eq!(pbr.texture(Slot::Alpha).unwrap().image.texel(1, 0).w, 100.0 / 255.0);
    let normal = pbr.texture(Slot::Normal).unwrap().image.texel(1, 0);
    assert!(normal.x < 0.499 && normal.z > 0.99, "ground that rises to the right faces left: {normal}");
}

#[test]
fn physical_keys_and_lamps_are_read() {
    let scene = with_material("Kd 1 0.5 0\nPr 0.25\nPm 1\nPc 0.5\nTr 0.25\nKe 0.5");
    let pbr = scene.materials[1].as_pbr().unwrap();
    assert_eq!([pbr.base_color.y, pbr.roughness, pbr.metallic, pbr.clearcoat, pbr.alpha], [0.5, 0.25, 1.0, 0.5, 0.75]);
    assert!(!scene.auto_exposure);
    let lit = with_material("Ke 17 12 4");
    assert!(lit.auto_exposure && lit.materials[1].emission == Vec3::new(17.0, 12.0, 4.0));
}

#[test]
fn names_need_not_be_utf8() {
    let model = [b"mtllib a.mtl\nusemtl \xe9\n", TRIANGLE.as_bytes()].concat();
    let scene = load(&[("model.obj", &model), ("a.mtl", b"newmtl \xe8\nKe 0.25\nnewmtl \xe9\nKe 0.5")]);
    assert_eq!(scene.material_of(&scene.objects[0]).emission.x, 0.5);
}

#[test]
fn what_is_missing_is_named_and_what_is_damaged_is_refused() {
    assert!(obj(&format!("mtllib lost.mtl\n{TRIANGLE}")).warnings()[0].contains("lost.mtl is missing"));
    assert!(obj(&format!("{TRIANGLE}l 1 2\n")).warnings()[0].contains("line 6: \"l\""));
    assert!(with_material("map_Kd lost.png").warnings()[0].contains("lost.png is missing"));
    let model = format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}");
    let folder = folder_with(&[("a.obj", model.as_bytes()), ("a.mtl", b"newmtl m\nmap_Kd cut.png"), ("cut.png", b"")]);
    assert!(crate::load(folder.path().join("a.obj")).unwrap_err().to_string().contains("cut.png"));
}
