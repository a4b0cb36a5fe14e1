//! Diffuse transmission against Lambert's law.

use std::f64::consts::PI;

use raylume::glam::{DVec3, Vec3};
use raylume::{Device, Environment, Integrator, Light, Material, Object, SceneBuilder, compare};

use crate::physics::pbr::pbr;
use crate::support::harness::Suite;
use crate::support::scenes::*;

pub fn register(suite: &mut Suite) {
    suite.both_slow_on_gpu(a_sheet_glows_by_the_light_behind_it);
    suite.both_slow_on_gpu(a_caustic_shows_through_a_sheet);
    suite.both_slow_on_gpu(white_translucent_things_vanish_in_even_light);
    suite.plain(a_sheet_is_opaque_in_a_cut_out);
    suite.slow().gpu(the_twins_agree_on_translucency);
}

const FRONT: DVec3 = DVec3::new(0.8, 0.6, 0.2);
const THROUGH: DVec3 = DVec3::new(0.3, 0.9, 0.5);

fn paper(share: f32) -> Material {
    pbr(|m| {
        (m.base_color, m.specular, m.roughness) = (FRONT.as_vec3(), 0.0, 0.0);
        (m.diffuse_transmission, m.diffuse_transmission_color) = (share, THROUGH.as_vec3());
    })
}

/// The plane y = 0, seen from above.
fn sheet(material: Material, samples: u32) -> SceneBuilder {
    let mut scene = studio(4, samples);
    add(scene.camera(meter_at_angle(50.0)), Object::plane(DVec3::ZERO, DVec3::Y), material);
    scene
}

fn a_sheet_glows_by_the_light_behind_it(device: &Device) {
    for share in [0.25, 1.0] {
        let (front, through) = (FRONT * (1.0 - f64::from(share)), THROUGH * f64::from(share));
        for integrator in [Integrator::Path, Integrator::Whitted] {
            for (height, color) in [(-4.0, through), (4.0, front)] {
                let mut scene = sheet(paper(share), 1);
                scene.light(Light::point([3.0, height, 0.0], [25.0; 3])).settings().integrator = integrator;
                assert_close(
                    format_args!("{share}, lit from {height}"),
                    measure(&scene, device),
                    color * 0.8 / PI,
                    1e-3,
                );
            }
        }
        // Light samples and bounces both find a disk, which fills half of the view from behind.
        let mut scene = sheet(paper(share), 1024);
        add(&mut scene, Object::disk([0.0, -2.0, 0.0], DVec3::Y, 2.0), lamp([1.0; 3]));
        assert_close(format_args!("{share}, by a disk"), measure(&scene, device), through / 2.0, 5e-3);
    }

    // The specular layer takes its share first, and then a thin wall.
    let layered = pbr(|m| (m.roughness, m.transmission, m.diffuse_transmission) = (0.0, 0.3, 0.5));
    let mut scene = sheet(layered, 4096);
    scene.light(Light::sun(DVec3::Y, 0.0, [1.0; 3]));
    assert_close("layers", measure(&scene, device), (1.0 - schlick(DVec3::splat(0.04), 50.0)) * 0.7 * 0.5 / PI, 0.01);
}

/// Only photons bring the light of a point off a mirror.
fn a_caustic_shows_through_a_sheet(device: &Device) {
    let mut scene = studio(32, 64);
    scene.camera(camera([0.0, 2.0, 0.0], DVec3::ZERO, 4.0)).settings().max_bounces = 2;
    add(&mut scene, Object::disk(DVec3::ZERO, DVec3::Y, 1.0), paper(1.0));
    add(&mut scene, Object::disk([0.0, -2.0, 0.0], DVec3::Y, 0.2), Material::metal([1.0; 3], 0.0));
    scene.light(Light::point([0.0, -1.5, 0.0], [1.0; 3]));
    let with_mirror = measure(&scene, device);
    scene.settings().caustics = false;
    assert_close("the lamp's image", with_mirror - measure(&scene, device), THROUGH / (2.5 * 2.5 * PI), 0.03);
}

fn white_translucent_things_vanish_in_even_light(device: &Device) {
    for guiding in [false, true] {
        let mut scene = studio(32, 128);
        (scene.settings().guiding, scene.settings().max_bounces) = (Some(guiding), 256);
        scene.environment(Environment::color([1.0; 3])).camera(camera([0.0, 3.0, 3.0], DVec3::ZERO, 30.0));
        add(&mut scene, Object::disk(DVec3::ZERO, DVec3::Y, 3.0), pbr(|m| m.diffuse_transmission = 0.4));
        add(&mut scene, Object::sphere([0.0, -0.8, 0.0], 0.5), lamp([1.0; 3]));
        let lantern = pbr(|m| (m.diffuse_transmission, m.specular) = (1.0, 0.0));
        add(&mut scene, Object::sphere([-0.6, 0.6, 0.0], 0.5), lantern);
        // Paths may enter this one by one lobe, and leave by the other.
        let solid = pbr(|m| (m.diffuse_transmission, m.transmission, m.thickness, m.roughness) = (0.8, 0.5, 1.0, 0.0));
        add(&mut scene, Object::sphere([0.6, 0.6, 0.0], 0.5), solid);
        assert_close(format_args!("guiding {guiding}"), measure(&scene, device), 1.0, 0.005);
    }
}

fn a_sheet_is_opaque_in_a_cut_out() {
    let mut scene = sheet(paper(1.0), 16);
    scene.environment(Environment::color([1.0; 3])).settings().transparent = true;
    let film = picture(&scene, &Device::cpu());
    assert!(film.pixels().iter().all(|pixel| pixel.w == 1.0));
    assert_close("its colour", mean_color(&film), THROUGH, 1e-3);
}

fn the_twins_agree_on_translucency(device: &Device) {
    let mut scene = studio(96, 4);
    add_floor(&mut scene);
    let layered = pbr(|m| {
        (m.diffuse_transmission, m.transmission, m.roughness, m.sheen_color) = (0.6, 0.3, 0.4, Vec3::splat(0.3))
    });
    for (x, material) in (-1..).map(f64::from).zip([paper(0.5), paper(1.0), layered]) {
        add(&mut scene, Object::sphere([x, 0.5, 0.0], 0.45), material.clone());
        add(&mut scene, Object::disk([x, 0.5, -1.0], DVec3::Z, 0.45), material);
        scene.light(Light::point([x, 0.6, 0.1], [0.3; 3]));
    }
    scene.environment(Environment::gradient([0.1; 3], [0.3; 3])).light(Light::sun([1.0, -1.0, 2.0], 10.0, [2.0; 3]));
    scene.camera(camera([0.0, 3.0, 3.0], [0.0, 0.4, -0.5], 40.0)).settings().guiding = Some(true);
    for integrator in [Integrator::Path, Integrator::Whitted] {
        scene.settings().integrator = integrator;
        let comparison = compare(&scene.clone().build().unwrap(), device).unwrap();
        assert!(comparison.agree() && comparison.matching_pixels() >= 0.98, "{comparison}");
    }
}
