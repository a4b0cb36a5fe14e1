//! The passes against what the geometry says, and the clamp.

use raylume::glam::{DVec3, Vec3};
use raylume::{Device, Environment, Film, Integrator, Material, Object, Pass, SceneBuilder, render};

use crate::parity::planted_faults::reference_scene;
use crate::support::harness::Suite;
use crate::support::program::Folder;
use crate::support::scenes::{
    add, add_floor, assert_close, camera, changed, lamp, measure, meter, meter_at_angle, picture, studio,
};

pub fn register(suite: &mut Suite) {
    suite.both(albedo_and_normal_see_through_mirrors_and_glass_but_depth_and_id_do_not);
    suite.both(the_variance_of_a_half_covered_pixel_is_that_of_a_coin);
    suite.both(the_clamp_cuts_only_indirect_light);
    suite.gpu(the_twins_gather_the_same_and_change_no_pixel);
    suite.plain(exr_layers_are_there_only_when_asked_for);
}

const RED: [f32; 3] = [0.7, 0.2, 0.1];

fn first(film: &Film, pass: Pass) -> DVec3 {
    film.pass(pass).unwrap()[0].as_dvec3()
}

fn albedo_and_normal_see_through_mirrors_and_glass_but_depth_and_id_do_not(device: &Device) {
    // From 300 along +Z, by a mirror at the origin and through a pane of glass, to a wall that faces -X.
    let mut scene = studio(1, 1024);
    add(&mut scene, Object::quad([400.0, -50.0, -50.0], DVec3::Z * 100.0, DVec3::Y * 100.0), Material::diffuse(RED));
    add(&mut scene, Object::disk(DVec3::ZERO, [1.0, 0.0, 1.0], 50.0), Material::metal([1.0; 3], 0.0));
    add(&mut scene, Object::cuboid(DVec3::X * 200.0, [10.0, 100.0, 100.0]), Material::glass(1.5, 0.0));
    scene.camera(meter(DVec3::Z * 300.0, DVec3::ZERO)).settings().passes = true;
    for integrator in [Integrator::Path, Integrator::Whitted] {
        scene.settings().integrator = integrator;
        let film = picture(&scene, device);
        // A pane passes (1 - R) / (1 + R). The rest goes back, by the mirror, to the black sky.
        let passed = 0.96 / 1.04;
        assert_close("albedo", first(&film, Pass::Albedo), Vec3::from(RED).as_dvec3() * passed, 0.01);
        let mirror = DVec3::new(1.0, 0.0, 1.0).normalize();
        assert!(first(&film, Pass::Normal).abs_diff_eq(mirror.lerp(DVec3::NEG_X, passed), 0.02));
        assert_close("depth", first(&film, Pass::Depth), 300.0, 1e-4);
        assert_eq!([first(&film, Pass::Id).x, first(&film, Pass::Samples).x], [2.0, 1024.0]);
    }
}

fn the_variance_of_a_half_covered_pixel_is_that_of_a_coin(device: &Device) {
    let mut scene = studio(1, 256);
    add(&mut scene, Object::quad([0.0, -9.0, 0.0], DVec3::X * 9.0, DVec3::Y * 18.0), lamp([3.0; 3]));
    scene.camera(camera(DVec3::Z, DVec3::ZERO, 10.0)).settings().passes = true;
    let film = picture(&scene, device);
    assert_close("variance", first(&film, Pass::Variance), 1.5 * 1.5 / 255.0, 1e-3);
    assert_close("a lamp's albedo", first(&film, Pass::Albedo), 0.5, 1e-3);
}

fn the_clamp_cuts_only_indirect_light(device: &Device) {
    let clamped = |mut scene: SceneBuilder| {
        scene.environment(Environment::color([8.0, 4.0, 2.0])).settings().clamp = Some(1.0);
        measure(&scene, device)
    };
    let mut direct = studio(1, 64);
    add_floor(direct.camera(meter_at_angle(0.0)));
    assert_close("one bounce", clamped(direct), DVec3::new(4.0, 2.0, 1.0), 1e-4);

    let mut periscope = studio(1, 4);
    for (center, normal) in [(DVec3::ZERO, [0.0, 1.0, 1.0]), (DVec3::Y * 3.0, [0.0, -1.0, -1.0])] {
        add(&mut periscope, Object::disk(center, normal, 1.0), Material::metal([1.0; 3], 0.0));
    }
    periscope.camera(meter(DVec3::Z * 3.0, DVec3::ZERO));
    assert_close("two bounces", clamped(periscope), DVec3::new(1.0, 0.5, 0.25), 1e-4);
}

fn the_twins_gather_the_same_and_change_no_pixel(device: &Device) {
    let plain = changed(&reference_scene("room"), |settings| settings.clamp = Some(2.0));
    let scene = changed(&plain, |settings| settings.passes = true);
    let comparison = raylume::compare(&scene, device).unwrap();
    assert!(comparison.agree(), "{comparison}");
    let without = render(&plain, &Device::cpu()).unwrap();
    assert!(without.pixels() == comparison.cpu().pixels() && without.pass(Pass::Albedo).is_none());
    for &(name, pass) in Pass::NAMES {
        let [gpu, cpu] = [comparison.gpu(), comparison.cpu()].map(|film| film.pass(pass).unwrap());
        let differing = gpu.iter().zip(&cpu).filter(|(gpu, cpu)| gpu.distance(**cpu) > 2e-3 * cpu.length() + 1e-5);
        assert!(differing.count() < cpu.len() / 100, "{name}");
    }
}

fn exr_layers_are_there_only_when_asked_for() {
    let folder = Folder::new();
    let channels = |flags: &str| {
        folder.run(&format!("render ball.toml --device cpu -o out.exr {flags}"), 0);
        let header = &exr::meta::MetaData::read_from_file(folder.path("out.exr"), true).unwrap().headers[0];
        header.channels.list.iter().map(|channel| channel.name.to_string()).collect::<Vec<_>>().join(" ")
    };
    let passes = "albedo.B albedo.G albedo.R depth.Z glow.X id.X material.X normal.X normal.Y normal.Z \
        position.X position.Y position.Z";
    let rest = "samples.X surface_normal.X surface_normal.Y surface_normal.Z variance.X";
    assert_eq!(channels(""), "B G R");
    assert_eq!(channels("--passes"), format!("B G R {passes} {rest}"));
    assert_eq!(channels("--denoise builtin"), format!("B G R {passes} raw.B raw.G raw.R {rest}"));
}
