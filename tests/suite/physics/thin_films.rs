//! Iridescence against the optics of a thin film, worked out wavelength by wavelength.

use std::f64::consts::TAU;

use raylume::glam::{DMat3, DVec2, DVec3, Vec3};
use raylume::{Device, Environment, Image, Integrator, Light, Material, Object, Pbr, Slot, Texture, compare};

use crate::physics::pbr::pbr;
use crate::support::harness::Suite;
use crate::support::scenes::*;
use crate::support::steps::{bench, run};

pub fn register(suite: &mut Suite) {
    suite.both(films_reflect_what_airy_says);
    suite.both(each_facet_of_rough_metal_has_its_own_colour);
    suite.both_slow_on_gpu(a_soap_film_reflects_some_colours_and_passes_the_rest);
    suite.both_slow_on_gpu(films_gain_no_energy_and_clear_ones_lose_none);
    suite.plain(a_film_without_thickness_is_not_there);
    suite.slow().gpu(the_twins_agree_on_films);
}

/// The CIE 1931 curves in Rec. 709, by the fit of Wyman, Sloan and Shirley, "Simple Analytic Approximations to the CIE
/// XYZ Color Matching Functions" (2013).
fn response(wavelength: f64) -> DVec3 {
    let lobe = |peak: f64, below: f64, above: f64| {
        (-0.5 * ((wavelength - peak) / if wavelength < peak { below } else { above }).powi(2)).exp()
    };
    let x = 1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2);
    let y = 0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1);
    let z = 1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8);
    let to_rgb = DMat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);
    to_rgb * DVec3::new(x, y, z)
}

/// A film on a base. Complex numbers are vectors, which `rotate` multiplies.
#[derive(Clone, Copy, Debug)]
struct Stack {
    ior: f64,
    thickness: f64,
    base: DVec2,
}

impl Stack {
    /// Adds up the waves that leave after each number of round trips.
    fn at_wavelength(self, wavelength: f64, degrees: f64) -> f64 {
        let over = |a: DVec2, b: DVec2| a.rotate(b * DVec2::new(1.0, -1.0)) / b.length_squared();
        let with_cosine = |index: DVec2| {
            let sine = over(DVec2::X * degrees.to_radians().sin(), index);
            let squared = DVec2::X - sine.rotate(sine);
            (index, DVec2::from_angle(squared.to_angle() / 2.0) * squared.length().sqrt())
        };
        let [air, film, base] = [DVec2::X, DVec2::X * self.ior, self.base].map(with_cosine);
        let delay = DVec2::from_angle(TAU * 2.0 * self.ior * self.thickness * film.1.x / wavelength);
        let polarised = |is_across: bool| {
            let amplitude = |(near, in_near): (DVec2, DVec2), (far, in_far): (DVec2, DVec2)| {
                let (first, second) = if is_across { (near, far) } else { (far, near) };
                over(first.rotate(in_near) - second.rotate(in_far), first.rotate(in_near) + second.rotate(in_far))
            };
            let (top, trip) = (amplitude(air, film), amplitude(film, base).rotate(delay));
            let first = trip * (1.0 - top.length_squared());
            let waves = std::iter::successors(Some(first), |wave| Some(wave.rotate(-top).rotate(trip)));
            (top + waves.take_while(|wave| wave.length() > 1e-6).sum::<DVec2>()).length_squared()
        };
        (polarised(true) + polarised(false)) / 2.0
    }

    fn color(self, degrees: f64) -> DVec3 {
        let wavelengths = || (380..=780).step_by(2).map(f64::from);
        let sum: DVec3 = wavelengths().map(|at| response(at) * self.at_wavelength(at, degrees)).sum();
        (sum / wavelengths().map(response).sum::<DVec3>()).clamp(DVec3::ZERO, DVec3::ONE)
    }

    /// A smooth material with this film.
    fn material<T>(self, change: impl FnOnce(&mut Pbr) -> T) -> Material {
        pbr(|m| {
            (m.roughness, m.iridescence, m.iridescence_ior) = (0.0, 1.0, self.ior as f32);
            m.iridescence_thickness_maximum = self.thickness as f32;
            change(m)
        })
    }
}

const SOAP: Stack = Stack { ior: 1.33, thickness: 320.0, base: DVec2::X };
const TEMPERED: Stack = Stack { ior: 2.4, thickness: 160.0, base: DVec2::new(2.9, 3.0) };

fn bubble(m: &mut Pbr) {
    (m.transmission, m.ior) = (1.0, 1.0);
}

fn steel(m: &mut Pbr) {
    (m.metallic, m.eta, m.k) = (1.0, Vec3::splat(2.9), Vec3::splat(3.0));
}

fn glass(m: &mut Pbr) {
    (m.transmission, m.thickness) = (1.0, 1.0);
}

/// The fitted curves are off by a percent or two of their peaks, so that is the share allowed of the brightest channel.
#[track_caller]
fn assert_color(what: impl std::fmt::Display, got: DVec3, expected: DVec3) {
    let error = (got - expected).abs().max_element() / expected.max_element();
    assert!(error < 0.025, "{what}: expected {expected}, got {got}");
}

fn films_reflect_what_airy_says(device: &Device) {
    let on = |ior: f64, base: f64| Stack { ior, thickness: 0.0, base: DVec2::X * base };
    type Change = fn(&mut Pbr);
    let bases: [(Stack, Change); 6] = [
        (SOAP, bubble),
        (TEMPERED, steel),
        (on(1.8, 1.5), |m| m.base_color = Vec3::ZERO),
        (on(1.3, 2.0), |m| (m.base_color, m.ior) = (Vec3::ZERO, 2.0)),
        (on(1.5, 4.0), |m| (m.metallic, m.base_color) = (1.0, Vec3::splat(0.36))),
        (on(2.0, 1.5), glass),
    ];
    let thicknesses = [30.0, 110.0, 250.0, 420.0, 700.0, 20_000.0];
    let cases: Vec<_> = bases
        .iter()
        .flat_map(|&(stack, base)| thicknesses.map(|thickness| (Stack { thickness, ..stack }, base)))
        .collect();
    let mut scene = studio(1, 1);
    cases.iter().for_each(|(stack, base)| add(&mut scene, Object::sphere([0.0; 3], 1.0), stack.material(base)));
    let views = (0..cases.len()).flat_map(|object| [0.0, 35.0, 60.0, 78.0].map(|degrees: f64| (object, degrees)));
    let inputs = views.clone().map(|(object, degrees)| {
        let (sin, cos) = (degrees.to_radians() as f32).sin_cos();
        // The lowest random numbers choose the reflection.
        [[sin, 0.0, cos, 1.5], [0.5, 0.5, 1e-3, object as f32]].map(Into::into)
    });
    let drawn = run(&bench(&scene), device, "sample_step", &Vec::from_iter(inputs));
    for ((object, degrees), [_, weight]) in views.zip(drawn) {
        let stack = cases[object].0;
        // Glass reflects as many of its samples as it would without a film.
        let share = if object / thicknesses.len() == 5 { fresnel(degrees, 1.5) } else { 1.0 };
        let expected = match stack.thickness {
            // Its fringes are finer than the steps of `color`, so it shows the mean over one of them.
            20_000.0 => {
                let cosine = (1.0 - (degrees.to_radians().sin() / stack.ior).powi(2)).sqrt();
                let at = |step: u32| Stack { thickness: f64::from(step) * 10.0 / (2.0 * stack.ior * cosine), ..stack };
                DVec3::splat((0..50).map(|step| at(step).at_wavelength(500.0, degrees)).sum::<f64>() / 50.0)
            }
            _ => stack.color(degrees),
        };
        assert_color(format_args!("{stack:?} at {degrees}°"), weight.truncate().as_dvec3() * share, expected);
    }
}

/// A facet is seen at half the angle between the view and the light. White metal has the same facets.
fn each_facet_of_rough_metal_has_its_own_colour(device: &Device) {
    let mut scene = studio(1, 1);
    add(&mut scene, Object::sphere([0.0; 3], 1.0), TEMPERED.material(|m| (steel(m), m.roughness = 0.2)));
    add(&mut scene, Object::sphere([0.0; 3], 1.0), Material::metal([1.0; 3], 0.2));
    let bench = bench(&scene);
    for (view, light) in [(10.0_f32, 10.0_f32), (10.0, 80.0), (65.0, -25.0), (65.0, 75.0)] {
        let [(sin, cos), (light_sin, light_cos)] = [view, light].map(|degrees| degrees.to_radians().sin_cos());
        let inputs =
            [0.0, 1.0].map(|object| [[sin, 0.0, cos, 1.0], [-light_sin, 0.0, light_cos, object]].map(Into::into));
        let values = run(&bench, device, "evaluate_step", &inputs);
        let ratio = (values[0][0] / values[1][0]).truncate().as_dvec3();
        assert_color(format_args!("{view}° and {light}°"), ratio, TEMPERED.color(f64::from(view + light) / 2.0));
    }
}

fn a_soap_film_reflects_some_colours_and_passes_the_rest(device: &Device) {
    let textured = SOAP.material(|m| {
        bubble(m);
        (m.iridescence_thickness_minimum, m.iridescence_thickness_maximum) = (200.0, 680.0);
        m.set_texture(Slot::IridescenceThickness, Texture::new(Image::from_linear(1, 1, vec![[0.9, 0.25, 0.9, 1.0]])));
    });
    let expected = SOAP.color(40.0);
    assert!(expected.max_element() > 3.0 * expected.min_element(), "{expected} is not colourful");
    for (integrator, samples) in [(Integrator::Path, 4096), (Integrator::Whitted, 1)] {
        let seen_by_a_lamp_at = |height: f64| {
            let mut scene = studio(8, samples);
            add(&mut scene, Object::plane(DVec3::ZERO, DVec3::Y), textured.clone());
            add(&mut scene, Object::plane(DVec3::Y * height, DVec3::Y * -height), lamp([1.0; 3]));
            scene.camera(meter_at_angle(40.0)).settings().integrator = integrator;
            measure(&scene, device)
        };
        assert_color("reflected", seen_by_a_lamp_at(2.0), expected);
        assert_close("passed", seen_by_a_lamp_at(-2.0), 1.0 - expected, 3e-3);
    }
}

fn films_gain_no_energy_and_clear_ones_lose_none(device: &Device) {
    let strong = Stack { ior: 2.2, thickness: 280.0, ..SOAP };
    let in_furnace = |object: Object, material: Material| {
        let mut scene = studio(16, 256);
        scene.environment(Environment::color([1.0; 3])).camera(distant_camera(1.0));
        add(&mut scene, object, material);
        measure(&scene, device)
    };
    let ball = || Object::sphere(DVec3::ZERO, 1.42);
    let clear = [
        ("bubble", SOAP.material(bubble)),
        ("bubble with a volume", SOAP.material(|m| (glass(m), m.ior = 1.0))),
        ("glass", strong.material(glass)),
        ("partly filmed wall", strong.material(|m| (m.transmission = 1.0, m.iridescence = 0.5))),
    ];
    for (name, material) in clear {
        assert_close(name, in_furnace(ball(), material), 1.0, 0.01);
    }
    assert_close("rough glass", in_furnace(ball(), strong.material(|m| (glass(m), m.roughness = 0.3))), 1.0, 0.02);
    assert_close(
        "sheet",
        in_furnace(Object::disk(DVec3::ZERO, [0.0, 0.6, 1.0], 3.0), strong.material(glass)),
        1.0,
        0.01,
    );
    // A matte base is dimmed by the channel that the film reflects most, so that one adds up to 1.
    for roughness in [0.0, 0.4, 1.0] {
        let plane = Object::plane(DVec3::ZERO, [0.0, 0.6, 1.0]);
        let color = in_furnace(plane, strong.material(|m| m.roughness = roughness));
        assert_close(format_args!("roughness {roughness}"), color.max_element(), 1.0, 0.005);
        assert!(color.min_element() < 0.97, "{color} has no colour");
    }
}

/// A ball of each base, on a floor under a sun.
fn balls(stack: Stack, strength: f32) -> raylume::SceneBuilder {
    let bases: [fn(&mut Pbr); 5] = [bubble, steel, glass, |m| m.plastic = true, |m| m.metallic = 0.6];
    let mut scene = studio(96, 4);
    add_floor(&mut scene);
    for (x, base) in (-2..).zip(bases) {
        for (z, roughness) in [(-0.6, 0.0), (0.6, 0.4)] {
            let color = Vec3::new(0.9, 0.7, 0.5);
            let change =
                |m: &mut Pbr| (base(m), m.roughness = roughness, m.base_color = color, m.iridescence = strength);
            add(&mut scene, Object::sphere([f64::from(x), 0.5, z], 0.45), stack.material(change));
        }
    }
    scene.environment(Environment::gradient([0.1; 3], [0.6; 3])).light(Light::sun([1.0, -2.0, -1.0], 10.0, [2.0; 3]));
    scene.camera(camera([0.0, 5.0, 4.0], [0.0, 0.4, 0.0], 45.0));
    scene
}

fn a_film_without_thickness_is_not_there() {
    let none = Stack { thickness: 0.0, ..SOAP };
    let [filmed, plain] = [1.0, 0.0].map(|strength| picture(&balls(none, strength), &Device::cpu()));
    assert!(filmed.pixels() == plain.pixels());
}

fn the_twins_agree_on_films(device: &Device) {
    let mut scene = balls(Stack { ior: 1.8, ..SOAP }, 0.8);
    for integrator in [Integrator::Path, Integrator::Whitted] {
        scene.settings().integrator = integrator;
        let comparison = compare(&scene.clone().build().unwrap(), device).unwrap();
        assert!(comparison.agree() && comparison.matching_pixels() >= 0.98, "{comparison}");
    }
}
