//! The two tracers agree on media, subsurface scattering and dispersion, and all that is built on samples works there.

use raylume::glam::{DVec3, Vec3};
use raylume::internals::gpu_with_default_limits;
use raylume::{Denoiser, Device, Environment, Event, Grid, Light, Material, Medium, Object, Pass, Scene, SceneBuilder};
use raylume::{compare, probe, render};

use crate::physics::dispersion::add_prism;
use crate::physics::media::sharing;
use crate::physics::subsurface::wax;
use crate::render::parts::{assert_equal_but_for_rounding, merged};
use crate::support::harness::Suite;
use crate::support::scenes::*;

pub fn register(suite: &mut Suite) {
    suite.slow().gpu(fog_smoke_wax_and_a_prism_agree);
    suite.slow().gpu(a_cloud_of_512_cubed_fits_default_limits);
    suite.plain(parts_add_up_and_know_their_medium);
    suite.plain(a_cut_out_of_smoke_is_as_opaque_as_beer_says);
    suite.plain(passes_see_through_fog_and_denoising_helps);
}

/// A ball that thins towards its rim, in `side` voxels each way.
fn puff(side: u32) -> Grid {
    let across = move |index: u32| (2.0 * (index as f32 + 0.5) / side as f32 - 1.0).powi(2);
    let slice =
        |z: u32| Vec::from_iter((0..side * side).map(|at| 1.0 - across(at % side) - across(at / side) - across(z)));
    Grid::from_slices([side; 3], (0..side).map(slice), [-1.0; 3], [1.0; 3]).unwrap()
}

fn foggy(density: f32) -> SceneBuilder {
    let mut scene = studio(48, 4);
    scene.camera(camera([0.5, 2.0, 7.0], [0.0, 0.8, 0.0], 50.0)).environment(Environment::gradient([0.1; 3], [0.3; 3]));
    scene.light(Light::spot([1.0, 5.0, 1.0], [-0.2, -1.0, -0.2], 35.0, [60.0; 3]));
    add_floor(scene.fog(Medium::new([density; 3], [0.9; 3]).anisotropy(0.3)));
    scene
}

fn everything() -> Scene {
    let mut scene = foggy(0.05);
    let smoke = Medium::new([3.0, 4.0, 5.0], [0.8; 3]).grid(puff(24));
    scene.add(Object::cuboid([-2.0, 1.0, 0.0], [1.6; 3]).medium(smoke));
    add(&mut scene, Object::sphere([2.0, 0.7, 0.0], 0.7), wax([0.8, 0.5, 0.3], [0.3, 0.2, 0.1], 1.0));
    let glass = scene.material(Material::glass(1.4, 0.0));
    scene.add(Object::sphere([0.0, 2.0, 0.0], 0.6).material(glass).medium(Medium::new([2.0; 3], [0.9, 0.5, 0.2])));
    add_prism(&mut scene);
    scene.settings().passes = true;
    scene.build().unwrap()
}

fn fog_smoke_wax_and_a_prism_agree(device: &Device) {
    let scene = everything();
    let comparison = compare(&scene, device).unwrap();
    assert!(comparison.agree() && comparison.matching_pixels() >= 0.9, "{comparison}");

    let probed = probe(&scene, device, [10, 22], 1).unwrap();
    assert!(probed.parting().is_none(), "{probed}");
    assert!(probed.cpu().bounces.iter().any(|bounce| bounce.event == Event::ScatterInMedium), "{probed}");
}

fn a_cloud_of_512_cubed_fits_default_limits(_: &Device) {
    let mut scene = studio(8, 256);
    scene.camera(meter([0.0, 0.0, 5.0], DVec3::ZERO)).environment(Environment::color([1.0; 3]));
    scene.add(Object::cuboid(DVec3::ZERO, [2.0; 3]).medium(Medium::new([1.0; 3], [0.0; 3]).grid(puff(512))));
    let device = sharing(&gpu_with_default_limits(None).unwrap());
    assert_close("through its middle", measure(&scene, &device), (-4.0_f64 / 3.0).exp(), 0.03);
}

fn parts_add_up_and_know_their_medium() {
    let (scene, cpu) = (everything(), Device::cpu());
    assert_equal_but_for_rounding(&merged(&scene, &[([1, 2], &cpu), ([2, 2], &cpu)]), &render(&scene, &cpu).unwrap());

    let digests = [0.05, 0.05, 0.06].map(|density| foggy(density).build().unwrap().digest());
    assert!(digests[0] == digests[1] && digests[1] != digests[2]);
}

fn a_cut_out_of_smoke_is_as_opaque_as_beer_says() {
    for albedo in [0.0, 0.7] {
        let mut scene = studio(8, 64);
        scene.camera(meter([0.0, 0.0, 5.0], DVec3::ZERO)).environment(Environment::color([1.0; 3]));
        scene.add(Object::sphere(DVec3::ZERO, 0.5).medium(Medium::new([1.0; 3], [albedo; 3]))).settings().transparent =
            true;
        let film = picture(&scene, &Device::cpu());
        let alpha = film.pixels().iter().map(|pixel| f64::from(pixel.w)).sum::<f64>() / 64.0;
        assert_close(albedo, alpha, 1.0 - (-1.0_f64).exp(), 0.01);
    }
}

fn passes_see_through_fog_and_denoising_helps() {
    let with = |density: f32, samples: u32| {
        let mut scene = foggy(density);
        (scene.add(Object::sphere([0.0, 1.0, 0.0], 1.0)).settings().passes, scene.settings().samples) = (true, samples);
        picture(&scene, &Device::cpu())
    };
    let (noisy, clear) = (with(0.1, 8), with(0.0, 8));
    for pass in [Pass::Depth, Pass::Id] {
        let [got, expected]: [Vec3; 2] = [&noisy, &clear].map(|film| film.pass(pass).unwrap()[24 * 48 + 24]);
        assert!(got.abs_diff_eq(expected, 1e-4), "{got} is not {expected}");
    }
    let (converged, mut denoised) = (with(0.1, 512), noisy.clone());
    denoised.denoise(Denoiser::Builtin, &Device::cpu()).unwrap();
    let [before, after] = [&noisy, &denoised].map(|film| relative_error(film, &converged));
    assert!(after < before / 2.0, "the error goes from {before} to {after}");
}
