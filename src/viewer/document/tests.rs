use std::path::Path;

use glam::{DAffine3, dvec2};

use super::*;
use crate::import::Sources;
use crate::viewer::navigation::project;
use crate::{Particles, Pbr};

const SCENE: &str = r#"
        render = { exposure = 1, max_bounces = 3 }
        camera = { position = [5000, 0, 9], look_at = [5000, 0, 0] }
        materials.red = { type = "diffuse", color = [1, 0, 0] }
        objects = [
          { shape = "sphere", center = [5002, 0, 0], radius = 0.5 },
          { shape = "sphere", center = [5000, 0, 0], radius = 1, material = "red" },
        ]"#;

pub fn load(path: &Path) -> Loaded {
    Loaded::read(path, &Default::default(), &Sources::default(), None).unwrap()
}

fn loaded(text: &str) -> Loaded {
    let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    load(file.path())
}

fn edited() -> Document {
    let mut document = Document::new(loaded(SCENE), [401, 201]);
    document.steer(Motion::Zoom(2.0));
    (document.scene.settings.exposure, document.scene.settings.max_bounces) = (-2.0, 5);
    document.set_material(1, Material::metal([0.5; 3], 0.1).name("red"));
    document
}

#[test]
fn a_reload_keeps_the_changes_that_the_file_does_not_override() {
    let mut document = edited();
    let text = SCENE.replace("max_bounces = 3", "max_bounces = 7");
    document.reload(loaded(&text.replace("materials.red", "materials.a.type = 'glass'\nmaterials.red")));
    assert_eq!(document.scene.camera, edited().scene.camera);
    assert_eq!((document.scene.settings.exposure, document.scene.settings.max_bounces), (-2.0, 7));
    assert_eq!(*document.scene.material_of(&document.scene.objects[1]), edited().scene.materials[1]);
    assert_eq!(document.size(), [401, 201]);
}

#[test]
fn a_reload_follows_a_changed_camera_and_material() {
    let mut document = edited();
    document.reload(loaded(&SCENE.replace("0, 9]", "1, 9]").replace("[1, 0, 0]", "[0, 1, 0]")));
    assert_eq!(document.scene.camera().position, DVec3::new(5000.0, 1.0, 9.0));
    assert_eq!(document.scene.materials, document.original().materials);
}

#[test]
fn changes_never_rebuild_the_tree() {
    let mut document = edited();
    let solid = Pbr { metallic: 0.0, transmission: 1.0, thickness: 1.0, clearcoat: 1.0, ..Pbr::default() };
    document.set_material(0, Material::pbr(solid).emission([1.0; 3]));
    let packed = Packed::new(&document.scene, Some(&document.loaded.packed)).unwrap();
    assert!(document.has_unsaved_changes() && Arc::ptr_eq(&packed.geometry, &document.loaded.packed.geometry));
}

#[test]
fn a_pick_gives_the_object_and_the_point_in_the_scene_s_coordinates() {
    let mut document = edited();
    let pick = document.pick(dvec2(200.5, 100.5)).unwrap();
    assert!(pick.object == 1 && pick.point.abs_diff_eq(DVec3::new(5000.0, 0.0, 1.0), 0.02), "{pick:?}");
    let aside = document.pick(dvec2(323.0, 100.0)).unwrap();
    assert_eq!(aside.object, 0);
    assert!([dvec2(5.0, 5.0), dvec2(-1.0, 100.0), dvec2(900.0, 100.0)].iter().all(|&at| document.pick(at).is_none()));

    document.focus_on(aside.point);
    assert!(!document.advance(1.0));
    assert_eq!(document.pick(dvec2(200.5, 100.5)).unwrap().object, 0);
    assert_eq!(document.scene.camera().focus(), document.scene.camera().position.distance(aside.point));
}

#[test]
fn a_pick_names_an_atom_or_both_ends_of_a_bond() {
    #[derive(Debug)]
    struct Atoms;
    impl crate::scene::Labels for Atoms {
        fn of(&self, sphere: usize) -> Option<String> {
            ["N", "CA"].get(sphere).map(|name| format!("{name}, GLY 12"))
        }
    }
    let atoms = Particles::new(&[[-1.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0]], &[0.2]).with_bonds(&[[0, 1]], 0.1);
    let mut object = Object::particles(Particles { labels: Some(Arc::new(Atoms)), ..atoms });
    object.transform = DAffine3::from_translation(5000.0 * DVec3::X) * DAffine3::from_scale(DVec3::splat(2.0));
    let mut loaded = loaded(SCENE);
    let scene = Scene { objects: vec![object].into(), ..loaded.packed.scene.clone() };
    loaded.packed = Packed::new(&scene, None).unwrap();
    let document = Document::new(loaded, [401, 201]);
    let labels_at = |x: f64| {
        let offset = project(&document.scene.camera(), DVec3::new(5000.0 + 2.0 * x, 0.0, 0.0)).unwrap();
        document.labels_of(document.pick(dvec2(200.5, 100.5) + 201.0 * offset).unwrap()).join(" and ")
    };
    assert_eq!([-1.0, 0.0, -0.6, 1.0].map(labels_at), ["N, GLY 12", "CA, GLY 12", "N, GLY 12 and CA, GLY 12", ""]);
}

#[test]
fn changes_are_undone_and_redone_in_steps() {
    let mut document = Document::new(loaded(SCENE), [401, 201]);
    document.steer(Motion::Zoom(2.0));
    assert!(!document.has_unsaved_changes());
    document.set_hidden(1, true);
    document.end_step();
    assert!(document.pick(dvec2(200.5, 100.5)).is_none());
    document.set_material(0, Material::metal([0.5; 3], 0.1));

    let states = [-1, -1, -1, 1, 1, 1].map(|by| {
        document.redo(by);
        (document.hidden().len(), document.scene.materials[0] != Material::default(), document.has_unsaved_changes())
    });
    let [none, first, both] = [(0, false, false), (1, false, true), (1, true, true)];
    assert_eq!(states, [first, none, none, first, both, both]);
}

#[test]
fn the_views_look_along_the_axes() {
    let mut document = edited();
    for ((.., angles), back) in crate::viewer::gestures::VIEWS.into_iter().zip([DVec3::Z, DVec3::X, DVec3::Y]) {
        document.look_from(angles);
        document.advance(1.0);
        assert!(document.scene.camera().axes().z_axis.abs_diff_eq(back, 1e-9));
    }
}

#[test]
fn daylight_is_chosen_moved_and_undone() {
    let mut document = Document::new(loaded(&format!("environment = {{ color = 1, strength = 3 }}{SCENE}")), [40, 20]);
    for elevation in [40.0, 5.0, 500.0] {
        document.set_daylight(Some(Daylight { elevation, ..Daylight::default() }));
        document.end_step();
    }
    let states = [0, -1, -1, 1].map(|by| {
        document.redo(by);
        let environment = &document.scene.environment;
        (environment.as_daylight().map(|sun| sun.elevation), environment.strength, document.has_unsaved_changes())
    });
    assert_eq!(states, [(Some(5.0), 1.0, true), (Some(40.0), 1.0, true), (None, 3.0, false), (Some(40.0), 1.0, true)]);
}

#[test]
fn a_reload_keeps_the_sliders_of_daylight_that_the_file_does_not_override() {
    let with = |keys: &str| loaded(&format!("environment.daylight = {{ {keys} }}{SCENE}"));
    let mut document = Document::new(with(""), [40, 20]);
    let moved = Daylight { elevation: 5.0, azimuth: 10.0, ..Daylight::default() };
    document.set_daylight(Some(moved));
    document.reload(with("azimuth = 200"));
    assert_eq!(document.scene.environment.as_daylight(), Some(&Daylight { azimuth: 200.0, ..moved }));
}

#[test]
fn daylight_is_packed_again_only_where_it_has_changed() {
    let mut document = Document::new(loaded(&format!("environment.daylight = {{}}{SCENE}")), [40, 20]);
    let kept = |document: &Document| {
        let (old, new) =
            (&document.loaded.packed, Packed::new(&document.scene, Some(&document.loaded.packed)).unwrap());
        [Arc::ptr_eq(&old.sky, &new.sky), Arc::ptr_eq(&old.lights, &new.lights)]
    };
    document.set_daylight(Some(Daylight::default()));
    assert_eq!(kept(&document), [true, true]);
    document.scene.environment.rotation = 10.0;
    assert_eq!(kept(&document), [true, false]);
    document.scene.environment.rotation = 0.0;
    document.set_daylight(Some(Daylight { turbidity: 4.0, ..Daylight::default() }));
    assert_eq!(kept(&document), [false, false]);
}
