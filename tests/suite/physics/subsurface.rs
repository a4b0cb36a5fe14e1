//! Subsurface scattering against what it is set by.

use raylume::glam::{DVec3, Vec3};
use raylume::internals::with_features;
use raylume::{Device, Environment, Light, Material, Mesh, Object, Pbr, SceneBuilder};

use crate::support::harness::Suite;
use crate::support::scenes::*;

pub fn register(suite: &mut Suite) {
    suite.both(a_white_ball_vanishes);
    suite.both(a_thick_body_has_its_base_colour);
    suite.both_slow_on_gpu(light_spreads_as_far_as_the_radius_says);
}

pub fn wax(color: impl Into<Vec3>, radius: impl Into<Vec3>, specular: f32) -> Material {
    let mut pbr = Pbr::default();
    (pbr.base_color, pbr.metallic, pbr.roughness, pbr.specular) = (color.into(), 0.0, 0.3, specular);
    (pbr.subsurface, pbr.subsurface_radius) = (1.0, radius.into());
    Material::pbr(pbr)
}

fn in_even_light(objects: &[Object], material: Material, samples: u32) -> SceneBuilder {
    let mut scene = studio(16, samples);
    let material = scene.environment(Environment::color([1.0; 3])).camera(distant_camera(0.7)).material(material);
    objects.iter().for_each(|object| _ = scene.add(object.clone().material(material)));
    scene
}

fn sharing(device: &Device) -> Device {
    with_features(device, &["triangles", "quads", "spheres"])
}

fn a_white_ball_vanishes(device: &Device) {
    let (device, ball) = (&sharing(device), |x: f64| Object::sphere([x, 0.0, 0.0], 1.0));
    for radius in [Vec3::splat(0.001), Vec3::splat(0.05), Vec3::splat(5.0), Vec3::new(0.4, 0.2, 0.1)] {
        assert_close(radius, measure(&in_even_light(&[ball(0.0)], wax([1.0; 3], radius, 1.0), 32), device), 1.0, 0.02);
    }
    let overlapping = in_even_light(&[ball(-0.4), ball(0.4)], wax([1.0; 3], [0.2; 3], 1.0), 16);
    assert_close("two that overlap", measure(&overlapping, device), 1.0, 0.02);
}

fn a_thick_body_has_its_base_colour(device: &Device) {
    let (device, color) = (&sharing(device), Vec3::new(0.9, 0.5, 0.15));
    let corners = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0], [0.0, 0.0, -9.0]].map(DVec3::from);
    let inside_out = Object::mesh(Mesh::new(corners.to_vec(), vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]));
    for (name, body) in [("a box", Object::cuboid(DVec3::ZERO, [9.0; 3])), ("a mesh that is inside out", inside_out)] {
        let mut scene = in_even_light(&[body], wax(color, [0.01, 0.02, 0.005], 0.0), 128);
        // However long the walk, it is one bounce.
        scene.settings().max_bounces = 1;
        assert_close(name, measure(&scene, device), color.as_dvec3(), 0.03);
    }
}

/// A slab that absorbs nothing is lit from behind.
fn light_spreads_as_far_as_the_radius_says(device: &Device) {
    let radius = Vec3::new(0.2, 0.1, 0.05);
    let mut scene = studio(16, 256);
    scene.camera(distant_camera(0.5)).light(Light::sun(DVec3::Z, 0.0, [1.0; 3]));
    add(&mut scene, Object::cuboid(DVec3::ZERO, [40.0, 40.0, 0.4]), wax([1.0; 3], radius, 0.0));
    // Heaslet and Warming (1965) give it exactly for a thick slab: 4/3 over the optical depth plus twice 0.7104.
    let passed = (4.0 / 3.0) / (0.4 / radius.as_dvec3() + 1.4209);
    assert_close("through a slab", measure(&scene, &sharing(device)) * std::f64::consts::PI, passed, 0.04);
}
