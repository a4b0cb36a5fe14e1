//! Participating media against closed forms.

use std::f64::consts::PI;

use raylume::glam::{DVec3, Vec3};
use raylume::internals::with_features;
use raylume::{Device, Environment, Grid, Integrator, Light, Material, Medium, Object, SceneBuilder};

use crate::support::harness::Suite;
use crate::support::scenes::*;

const DENSITY: Vec3 = Vec3::new(0.3, 0.8, 1.5);

pub fn register(suite: &mut Suite) {
    suite.both(an_even_medium_dims_by_beers_law);
    suite.both(a_grid_dims_by_beers_law);
    suite.both(media_add_up_and_glass_displaces_them);
    suite.both_slow_on_gpu(whitted_dims_by_beers_law);
    suite.both(a_white_medium_of_any_density_vanishes);
    suite.both_slow_on_gpu(a_white_medium_vanishes_under_a_sampled_sky);
    suite.both(a_lamp_in_fog_scatters_once_as_the_integral_says);
    suite.both_slow_on_gpu(a_beam_off_a_mirror_is_that_of_the_lamps_image);
    suite.both_slow_on_gpu(a_sun_lights_a_medium_in_glass_as_paths_alone_find);
    suite.both_slow_on_gpu(fog_may_be_flush_with_the_walls);
    suite.plain(a_shaft_of_light_is_clean);
}

/// One shader for the scenes that have no lamp.
pub fn sharing(device: &Device) -> Device {
    let features =
        "triangles quads planes spheres transforms gloss glass absorption alpha clear_surfaces passages media grids";
    with_features(device, &Vec::from_iter(features.split(' ')))
}

fn ink(density: Vec3) -> Medium {
    Medium::new(density, Vec3::ZERO)
}

/// A look along −Z through the origin, at a white sky.
fn look_through(objects: impl IntoIterator<Item = Object>, samples: u32) -> SceneBuilder {
    let mut scene = studio(8, samples);
    scene.environment(Environment::color([1.0; 3])).camera(meter([0.0, 0.0, 5.0], DVec3::ZERO));
    objects.into_iter().for_each(|object| _ = scene.add(object));
    scene
}

fn beer(length: f64) -> DVec3 {
    (-DENSITY.as_dvec3() * length).exp()
}

/// It rises along Z, from 0 in the first voxel to 2 in the last, so its mean is 1.
fn ramp(min: [f64; 3], max: [f64; 3]) -> Grid {
    Grid::from_slices([3, 3, 81], (0..81_u8).map(|z| [f32::from(z) / 40.0; 9]), min, max).unwrap()
}

fn an_even_medium_dims_by_beers_law(device: &Device) {
    let through = |object: Object| measure(&look_through([object.medium(ink(DENSITY))], 1), &sharing(device));
    assert_close("a box", through(Object::cuboid(DVec3::ZERO, [1.0, 1.0, 2.0])), beer(2.0), 1e-3);
    assert_close("a scaled ball", through(Object::sphere(DVec3::ZERO, 0.1).scale([7.0; 3])), beer(1.4), 1e-3);
    assert_close("from within", through(Object::cuboid([0.0, 0.0, 5.0], [3.0; 3])), beer(1.5), 1e-3);

    let mut scene = look_through([], 256);
    let glass = scene.material(Material::glass(1.5, 0.0));
    scene.add(Object::cuboid(DVec3::ZERO, [1.0; 3]).material(glass).medium(ink(DENSITY)));
    // All orders of reflection within the slab end at the sky, on one side or the other.
    let (reflected, kept) = (fresnel(0.0, 1.5), beer(1.0));
    let expected = reflected + (1.0 - reflected).powi(2) * kept / (1.0 - reflected * kept);
    assert_close("in glass", measure(&scene, &sharing(device)), expected, 3e-3);
}

fn a_grid_dims_by_beers_law(device: &Device) {
    let through =
        |object: Object, medium: Medium| measure(&look_through([object.medium(medium)], 1024), &sharing(device));
    let cube = |side: f64| Object::cuboid(DVec3::ZERO, [side; 3]);
    let constant = || Grid::from_values([2; 3], &[0.5; 8], [-1.0; 3], [1.0; 3]).unwrap();
    assert_close("constant", through(cube(2.0), ink(DENSITY).grid(constant())), beer(1.0), 0.02);
    assert_close("in a larger box", through(cube(3.0), ink(DENSITY).grid(constant())), beer(1.0), 0.02);
    assert_close("stretched", through(cube(1.0), ink(DENSITY).grid(ramp([7.0; 3], [9.0; 3]))), beer(1.0), 0.02);
    // Its first half, in which the mean is a half.
    let cut = ink(DENSITY).grid(ramp([-1.0; 3], [1.0, 1.0, 3.0])).fit(false);
    assert_close("cut by its box", through(cube(2.0), cut), beer(1.0), 0.02);
    let turned = cube(1.0).rotate([0.0, 90.0, 0.0]).translate([0.25, 0.0, 0.0]);
    // A quarter of the way up the ramp, across it.
    let expected = beer((81.0 / 4.0 - 0.5) / 40.0);
    assert_close("turned", through(turned, ink(DENSITY).grid(ramp([-0.5; 3], [0.5; 3]))), expected, 0.02);
}

fn media_add_up_and_glass_displaces_them(device: &Device) {
    let (device, cube) =
        (&sharing(device), |z: f64| Object::cuboid([0.0, 0.0, z], [1.0 + z / 9.0, 1.0 + z / 9.0, 1.0]));
    let two = look_through([cube(0.0).medium(ink(DENSITY)), cube(0.5).medium(ink(DENSITY / 2.0))], 1);
    assert_close("two media", measure(&two, device), beer(1.5), 1e-3);
    let one = std::sync::Arc::new(ink(DENSITY));
    let union = look_through([cube(0.0).medium(one.clone()), cube(0.5).medium(one)], 1);
    assert_close("one medium in two shapes", measure(&union, device), beer(1.5), 1e-3);

    let mut scene = look_through([Object::cuboid(DVec3::ZERO, [3.0; 3]).medium(ink(DENSITY))], 1);
    add(&mut scene, cube(0.0), Material::glass(1.0, 0.0));
    assert_close("a bubble", measure(&scene, device), beer(2.0), 1e-3);
}

fn whitted_dims_by_beers_law(device: &Device) {
    let smoke = Object::cuboid(DVec3::ZERO, [1.0; 3]).medium(ink(DENSITY).grid(ramp([-0.5; 3], [0.5; 3])));
    let mut scene = look_through([smoke, Object::sphere(DVec3::ZERO, 1.0).medium(ink(DENSITY / 4.0))], 1);
    scene.settings().integrator = Integrator::Whitted;
    assert_close("one sample", measure(&scene, device), beer(1.5), 0.01);
}

fn furnace(object: Object, samples: u32) -> SceneBuilder {
    let mut scene = studio(16, samples);
    scene.environment(Environment::color([1.0; 3])).camera(distant_camera(0.7)).add(object);
    scene
}

fn a_white_medium_of_any_density_vanishes(device: &Device) {
    let (device, ball) = (&sharing(device), || Object::sphere(DVec3::ZERO, 1.0));
    for (density, anisotropy) in [(0.1, 0.0), (3.0, -0.5), (100.0, 0.9), (1000.0, 0.0), (1e5, 0.5)] {
        let scene = furnace(ball().medium(Medium::new([density; 3], [1.0; 3]).anisotropy(anisotropy)), 4);
        assert_close(density, measure(&scene, device), 1.0, 0.005);
    }
    let white = |density: Vec3| Medium::new(density, [1.0; 3]);
    assert_close("by colour", measure(&furnace(ball().medium(white(DENSITY * 4.0)), 64), device), 1.0, 0.02);
    let cloud = ball().medium(white(DENSITY * 4.0).grid(ramp([-1.0; 3], [1.0; 3])));
    assert_close("a grid", measure(&furnace(cloud, 64), device), 1.0, 0.02);

    let mut scene = furnace(Object::sphere([9.0; 3], 1.0).medium(white(Vec3::ONE)), 16);
    let glass = scene.material(Material::glass(1.5, 0.0));
    scene.add(ball().material(glass).medium(white(Vec3::splat(20.0))));
    assert_close("in glass", measure(&scene, device), 1.0, 0.02);
}

/// Then light samples and MIS have a part in it.
fn a_white_medium_vanishes_under_a_sampled_sky(device: &Device) {
    let white = |density: f32| Medium::new([density; 3], [1.0; 3]).anisotropy(0.4);
    let cloud = white(3.0).grid(ramp([-1.0; 3], [1.0; 3]));
    for (name, medium) in [("thin", white(0.5)), ("dense", white(300.0)), ("a grid", cloud)] {
        let mut scene = furnace(Object::sphere(DVec3::ZERO, 1.0).medium(medium), 32);
        scene.environment(Environment::image(8, 4, vec![Vec3::ONE; 32]));
        assert_close(name, measure(&scene, &sharing(device)), 1.0, 0.02);
    }
}

/// What a lamp of unit intensity scatters once into the ray from `eye` along −Z, where `is_lit` says that it shines.
fn scattered_once(eye: DVec3, lamp: DVec3, anisotropy: f64, is_lit: impl Fn(DVec3) -> bool) -> DVec3 {
    const STEP: f64 = 1e-3;
    let at = |index: u32| {
        let distance = (f64::from(index) + 0.5) * STEP;
        let to_lamp = lamp - (eye - DVec3::Z * distance);
        let cosine = -to_lamp.normalize().z;
        let phase =
            (1.0 - anisotropy.powi(2)) / (4.0 * PI * (1.0 + anisotropy.powi(2) - 2.0 * anisotropy * cosine).powf(1.5));
        let share = f64::from(is_lit(-to_lamp.normalize())) * phase / to_lamp.length_squared();
        0.7 * DENSITY.as_dvec3() * beer(distance + to_lamp.length()) * share * STEP
    };
    (0..60_000).map(at).sum()
}

fn haze(anisotropy: f64) -> Medium {
    Medium::new(DENSITY, [0.7; 3]).anisotropy(anisotropy as f32)
}

fn a_lamp_in_fog_scatters_once_as_the_integral_says(device: &Device) {
    let (eye, lamp) = (DVec3::new(0.0, 0.0, 2.0), DVec3::new(0.1, 0.3, 0.5));
    let lit_by = |light: Light, medium: Medium, samples: u32| {
        let mut scene = studio(8, samples);
        scene.camera(meter(eye, DVec3::ZERO)).light(light).settings().max_bounces = 1;
        if samples > 256 {
            scene.add(Object::cuboid(DVec3::ZERO, [60.0; 3]).medium(medium));
        } else {
            scene.fog(medium);
        }
        measure(&scene, &sharing(device))
    };
    for anisotropy in [0.0, 0.6] {
        let got = lit_by(Light::point(lamp, [1.0; 3]), haze(anisotropy), 64);
        assert_close(
            format!("a point, with g = {anisotropy}"),
            got,
            scattered_once(eye, lamp, anisotropy, |_| true),
            0.005,
        );
    }
    let expected = scattered_once(eye, lamp, -0.3, |from_lamp| -from_lamp.y > 30_f64.to_radians().cos());
    assert_close("a spot", lit_by(Light::spot(lamp, DVec3::NEG_Y, 60.0, [1.0; 3]), haze(-0.3), 256), expected, 0.01);
    let gridded = haze(0.0).grid(Grid::from_values([1; 3], &[1.0], [-30.0; 3], [30.0; 3]).unwrap());
    let got = lit_by(Light::point(lamp, [1.0; 3]), gridded, 4096);
    assert_close("in a grid", got, scattered_once(eye, lamp, 0.0, |_| true), 0.02);
}

/// Only photons can find it. The lamp and the mirror's far end lie outside the fog.
fn a_beam_off_a_mirror_is_that_of_the_lamps_image(device: &Device) {
    let lit_by = |position: [f64; 3], direction: [f64; 3], is_mirrored: bool| {
        let mut scene = studio(96, 32);
        scene.camera(camera([0.0, 1.5, 6.0], [0.0, 1.5, 0.0], 18.0)).settings().max_bounces =
            1 + u32::from(is_mirrored);
        let fog = Medium::new([0.15; 3], [0.02; 3]).anisotropy(0.3);
        scene
            .add(Object::cuboid(DVec3::ZERO, [5.0, 5.0, 4.0]).medium(fog))
            .light(Light::spot(position, direction, 6.0, [1e4; 3]));
        if is_mirrored {
            add(
                &mut scene,
                Object::quad([-4.0, 0.0, 1.0], [5.0, 0.0, 0.0], [0.0, 0.0, -2.0]),
                Material::metal([1.0; 3], 0.0),
            );
        }
        measure(&scene, device)
    };
    let direct = lit_by([-4.5, -3.0, 0.0], [1.0, 1.0, 0.0], false);
    assert_close("the beam", lit_by([-4.5, 3.0, 0.0], [1.0, -1.0, 0.0], true), direct, 0.03);
}

/// Photons carry it into the thin one, and shadow rays into the dense one. The sun is wide, so that paths do find it.
fn a_sun_lights_a_medium_in_glass_as_paths_alone_find(device: &Device) {
    for (density, anisotropy, width) in [(1.0, 0.0, 14.0), (200.0, 0.6, 30.0)] {
        let mut scene = studio(48, 32);
        let glass = scene
            .camera(distant_camera(1.0))
            .light(Light::sun([-1.0; 3], width, [3.0; 3]))
            .material(Material::glass(1.4, 0.0));
        let juice = Medium::new([density; 3], [0.95, 0.9, 0.8]).anisotropy(anisotropy);
        let got = measure(scene.add(Object::sphere(DVec3::ZERO, 1.0).material(glass).medium(juice)), device);
        (scene.settings().caustics, scene.settings().samples) = (false, 512);
        assert_close(density, got, measure(&scene, &Device::cpu()), 0.05);
    }
}

fn fog_may_be_flush_with_the_walls(device: &Device) {
    let room_with = |fog_side: f64| {
        let mut scene = studio(16, 64);
        scene.camera(camera([0.0, 0.0, 0.9], DVec3::ZERO, 80.0)).light(Light::point([0.2, 0.6, -0.2], [1.0; 3]));
        scene.add(Object::cuboid(DVec3::ZERO, [fog_side; 3]).medium(haze(0.0)));
        add(&mut scene, Object::cuboid(DVec3::ZERO, [2.0; 3]), Material::diffuse([0.6; 3]));
        add(&mut scene, Object::cuboid([0.0, -0.7, -0.4], [0.6; 3]), Material::glass(1.0, 0.0));
        measure(&scene, &sharing(device))
    };
    assert_close("the room", room_with(2.0), room_with(2.5), 0.01);
}

fn a_shaft_of_light_is_clean() {
    let shaft = |samples: u32| {
        let mut scene = studio(32, samples);
        scene.camera(camera([0.0, 1.0, 6.0], [0.0, 1.0, 0.0], 15.0)).fog(Medium::new([0.01; 3], [1.0; 3]));
        scene.light(Light::spot([0.0, 3.0, 0.0], DVec3::NEG_Y, 12.0, [3000.0; 3]).blend(0.5)).settings().max_bounces =
            1;
        picture(&scene, &Device::cpu())
    };
    // One ray in a hundred scatters in the cone.
    assert_same_picture("at 16 samples", &shaft(16), &shaft(1024), 0.05);
}
