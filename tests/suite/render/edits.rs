//! A scene that is changed between pictures.

use std::sync::Arc;

use raylume::glam::{DAffine3, DVec3};
use raylume::internals::changes;
use raylume::{Device, Environment, Keys, Light, Material, Object, Renderer, Scene, SceneBuilder, SceneEditor, render};

use crate::support::harness::Suite;
use crate::support::scenes::{add, assert_same_picture, camera, studio};
use crate::support::specimens::ball_mesh;

pub fn register(suite: &mut Suite) {
    suite.both(an_edited_scene_looks_like_one_that_was_built_so);
    suite.gpu(trees_and_shaders_are_kept);
    suite.plain(a_change_that_fails_changes_nothing);
}

fn stage() -> SceneBuilder {
    let mut scene = studio(16, 16);
    scene.environment(Environment::gradient([0.1; 3], [1.0; 3])).floor();
    scene
}

fn shift(x: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, x, 0.0))
}

fn lamp(height: f64) -> Light {
    Light::point([0.0, height, 2.0], [9.0; 3])
}

/// Without a camera, so the framing and the floor must follow too.
fn an_edited_scene_looks_like_one_that_was_built_so(device: &Device) {
    let (ball, block) = (Object::mesh(ball_mesh(12, 8)), Object::cuboid(DVec3::ZERO, [1.0; 3]));
    let mut editor = SceneEditor::new(stage().build().unwrap());
    let paint = editor.add_material(Material::diffuse([0.1; 3])).unwrap();
    editor.add(block.clone()).unwrap();
    editor.set_lights(vec![lamp(9.0)]).unwrap();
    let mut renderer = Renderer::new(editor.scene(), device).unwrap();
    let moved = editor.add(ball.clone()).unwrap();
    editor.set_transform(moved, shift(-2.0)).unwrap();
    editor.assign(moved, paint).unwrap();
    editor.set_material(paint, Material::diffuse([0.9, 0.1, 0.1])).unwrap();
    editor.set_lights(vec![lamp(3.0)]).unwrap();
    renderer.update(editor.scene()).unwrap();

    let mut built = stage();
    add(built.add(block).light(lamp(3.0)), ball.transform(shift(-2.0)), Material::diffuse([0.9, 0.1, 0.1]));
    let expected = render(&built.build().unwrap(), &Device::cpu()).unwrap();
    assert_same_picture("the edited scene", &renderer.render().unwrap(), &expected, 0.002);
}

fn trees_and_shaders_are_kept(device: &Device) {
    let mesh = Arc::new(ball_mesh(160, 80));
    let mut editor = SceneEditor::new(stage().light(lamp(3.0)).clone().build().unwrap());
    let paint = editor.add_material(Material::diffuse([0.5; 3])).unwrap();
    let ball = editor.add(Object::mesh(mesh.clone()).material(paint)).unwrap();
    let mut after = |change: &dyn Fn(&mut SceneEditor) -> raylume::Result<()>| -> Scene {
        change(&mut editor).unwrap();
        editor.scene().clone()
    };
    let scenes = [
        after(&|editor| editor.set_transform(ball, shift(1.0))),
        after(&|editor| editor.set_transform(ball, shift(2.0))),
        after(&|editor| editor.set_material(paint, Keys::new("color = 0.2").material(&Material::default())?)),
        after(&|editor| editor.set_lights(vec![lamp(5.0)])),
        after(&|editor| editor.scene().set_camera(camera([3.0; 3], DVec3::ZERO, 40.0))),
    ];
    let costs = changes(device, &scenes).unwrap();
    assert!(costs[0].built >= mesh.triangles.len(), "{costs:?}");
    assert!(Vec::from_iter(costs[1..].iter().map(|cost| cost.built)) == [2, 0, 0, 0], "{costs:?}");
    assert!(costs[1..].iter().all(|cost| !cost.compiles && cost.uploaded < costs[0].uploaded / 10), "{costs:?}");
}

fn a_change_that_fails_changes_nothing() {
    let mut editor = SceneEditor::new(stage().build().unwrap());
    let ball = editor.add(Object::sphere(DVec3::ZERO, 1.0).name("ball")).unwrap();
    let before = editor.scene().digest();
    let refusals = [
        (editor.add(Object::sphere(DVec3::ZERO, -1.0)).map(drop), "`radius`"),
        (editor.set_transform(ball, DAffine3::ZERO), "object \"ball\""),
        (editor.set_transform(7, DAffine3::IDENTITY), "there is no object 8"),
        (editor.add_material(Material::diffuse([2.0; 3])).map(drop), "`color`"),
        (editor.set_lights(vec![lamp(f64::NAN)]), "light 1"),
    ];
    for (outcome, cause) in refusals {
        let error = outcome.unwrap_err();
        assert!(error.is_bad_input() && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(editor.scene().digest(), before);
}
