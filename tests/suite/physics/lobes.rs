//! Pearson's chi-square test of each lobe: are directions drawn with the density that it reports?

use std::f64::consts::{PI, TAU};

use raylume::glam::{DVec3, Vec3, Vec4};
use raylume::internals::Bench;
use raylume::{Device, Material, Object, SceneBuilder};

use crate::physics::pbr::pbr;
use crate::support::harness::Suite;
use crate::support::scenes::add;
use crate::support::steps::{Dice, bench, run};

pub fn register(suite: &mut Suite) {
    suite.both(lobes_are_sampled_by_their_pdfs);
    suite.both(no_lobe_gains_energy_and_white_ones_keep_it);
    suite.both(refraction_concentrates_radiance_but_not_importance);
    suite.plain(the_test_notices_a_slightly_wrong_roughness);
}

const SAMPLES: usize = 60_000;
const RINGS: usize = 16;
const SECTORS: usize = 16;
/// The pdf is integrated over each cell on a grid with this many points a side.
const POINTS: usize = 20;
/// In standard deviations. A sound lobe exceeds this about once in 100,000 tests.
const LARGEST_DEVIATION: f64 = 4.3;

/// Each material, and the index ratios to see it with.
fn specimens() -> Vec<(Material, &'static [f32])> {
    vec![
        (Material::diffuse([0.9, 0.5, 0.1]), &[1.0]),
        (Material::metal([0.9, 0.5, 0.1], 0.45), &[1.0]),
        (Material::metal([1.0; 3], 1.0), &[1.0]),
        (Material::glass(1.5, 0.6), &[1.5, 1.0 / 1.5]),
        (Material::glass(2.4, 1.0), &[2.4, 1.0 / 2.4]),
        (pbr(|m| (m.metallic, m.roughness) = (0.3, 0.5)), &[1.0]),
        (
            pbr(|m| (m.metallic, m.roughness, m.anisotropy_strength, m.anisotropy_rotation) = (1.0, 0.4, 0.8, 25.0)),
            &[1.0],
        ),
        (pbr(|m| (m.sheen_color, m.sheen_roughness) = (Vec3::ONE, 0.4)), &[1.0]),
        (pbr(|m| (m.clearcoat, m.clearcoat_roughness) = (1.0, 0.45)), &[1.0]),
        (pbr(|m| (m.transmission, m.roughness) = (0.8, 0.5)), &[1.0]),
        (pbr(|m| (m.transmission, m.thickness, m.roughness) = (0.7, 1.0, 0.6)), &[1.5, 1.0 / 1.5]),
        (pbr(|m| (m.diffuse_transmission, m.specular) = (1.0, 0.0)), &[1.0]),
        (pbr(|m| (m.diffuse_transmission, m.transmission, m.roughness) = (0.3, 0.4, 0.5)), &[1.0]),
        (pbr(|m| (m.iridescence, m.metallic, m.roughness) = (0.8, 0.5, 0.5)), &[1.0]),
    ]
}

fn bench_of(materials: impl IntoIterator<Item = Material>) -> Bench {
    let mut scene = SceneBuilder::new();
    materials.into_iter().for_each(|material| add(&mut scene, Object::sphere([0.0; 3], 1.0), material));
    bench(&scene)
}

/// From the unit square to the sphere, evenly in both angles.
fn direction_at(around: f64, down: f64) -> DVec3 {
    let (polar, azimuth) = (PI * down, TAU * around - PI);
    DVec3::new(polar.sin() * azimuth.cos(), polar.sin() * azimuth.sin(), polar.cos())
}

fn cell_of(direction: Vec3) -> usize {
    let direction = direction.as_dvec3();
    let ring = (direction.z.clamp(-1.0, 1.0).acos() / PI * RINGS as f64) as usize;
    let sector = ((direction.y.atan2(direction.x) + PI) / TAU * SECTORS as f64) as usize;
    ring.min(RINGS - 1) * SECTORS + sector.min(SECTORS - 1)
}

/// A material, seen from one direction.
#[derive(Clone, Copy, Debug)]
struct Case {
    object: usize,
    view: Vec4,
}

impl Case {
    fn new(object: usize, degrees: f64, eta: f32) -> Self {
        Self { object, view: direction_at(0.58, degrees / 180.0).as_vec3().extend(eta) }
    }

    fn input(self, vector: Vec3) -> [Vec4; 2] {
        [self.view, vector.extend(self.object as f32)]
    }
}

fn grid() -> Vec<DVec3> {
    let (across, down) = (SECTORS * POINTS, RINGS * POINTS);
    let at = |index: usize| {
        direction_at(((index % across) as f64 + 0.5) / across as f64, ((index / across) as f64 + 0.5) / down as f64)
    };
    (0..across * down).map(at).collect()
}

fn draw(bench: &Bench, device: &Device, cases: &[Case]) -> Vec<[Vec4; 2]> {
    let mut dice = Dice(7);
    let cases = cases.iter().flat_map(|&case| std::iter::repeat_n(case, SAMPLES));
    let inputs: Vec<_> = cases.map(|case| case.input((dice.point() / 2.0 + 0.5).as_vec3())).collect();
    run(bench, device, "sample_step", &inputs)
}

fn evaluate_on_grid(bench: &Bench, device: &Device, case: Case) -> Vec<[Vec4; 2]> {
    let inputs: Vec<_> = grid().iter().map(|direction| case.input(direction.as_vec3())).collect();
    run(bench, device, "evaluate_step", &inputs)
}

/// How many standard deviations the statistic lies above its mean, by Wilson and Hilferty's cube root.
fn deviation(drawn: &[[Vec4; 2]], evaluated: &[[Vec4; 2]]) -> f64 {
    // The last cell holds the draws that fail, and the cells too thin to stand alone.
    let rest = RINGS * SECTORS;
    let mut cells = vec![(0.0, 0.0); rest + 1];
    for [bounce, _] in drawn {
        cells[if bounce.w > 0.0 { cell_of(bounce.truncate()) } else { rest }].0 += 1.0;
    }
    for (direction, [response, _]) in grid().iter().zip(evaluated) {
        let solid_angle = direction.truncate().length() * PI * TAU / evaluated.len() as f64;
        cells[cell_of(direction.as_vec3())].1 += f64::from(response.w) * solid_angle * SAMPLES as f64;
    }
    let mut pooled = (SAMPLES as f64, SAMPLES as f64);
    let (mut statistic, mut freedom) = (0.0, 0.0);
    for &(observed, expected) in cells[..rest].iter().filter(|(_, expected)| *expected >= 10.0) {
        statistic += (observed - expected).powi(2) / expected;
        freedom += 1.0;
        pooled = (pooled.0 - observed, pooled.1 - expected);
    }
    statistic += (pooled.0 - pooled.1).powi(2) / pooled.1.max(10.0);
    let variance: f64 = 2.0 / (9.0 * freedom);
    ((statistic / freedom).cbrt() - (1.0 - variance)) / variance.sqrt()
}

fn lobes_are_sampled_by_their_pdfs(device: &Device) {
    let specimens = specimens();
    let bench = bench_of(specimens.iter().map(|(material, _)| material.clone()));
    for (object, (material, ratios)) in specimens.iter().enumerate() {
        let cases: Vec<_> =
            ratios.iter().flat_map(|&eta| [15.0, 70.0].map(|angle| Case::new(object, angle, eta))).collect();
        for (&case, drawn) in cases.iter().zip(draw(&bench, device, &cases).chunks(SAMPLES)) {
            let deviation = deviation(drawn, &evaluate_on_grid(&bench, device, case));
            assert!(deviation < LARGEST_DEVIATION, "{material:?} from {}: {deviation:.1} deviations", case.view);
        }
    }
}

fn the_test_notices_a_slightly_wrong_roughness() {
    let (bench, device) = (bench_of([0.5, 0.52].map(|roughness| Material::metal([1.0; 3], roughness))), Device::cpu());
    let drawn = draw(&bench, &device, &[Case::new(0, 15.0, 1.0)]);
    assert!(deviation(&drawn, &evaluate_on_grid(&bench, &device, Case::new(1, 15.0, 1.0))) > LARGEST_DEVIATION);
}

/// Veach 1997, section 5.2: across an interface radiance is scaled by the index ratio squared, and importance is not.
fn refraction_concentrates_radiance_but_not_importance(device: &Device) {
    let bench = bench_of([0.0, 0.5].map(|roughness| Material::glass(1.5, roughness)));
    for (object, eta) in [(0, 1.5), (0, 1.0 / 1.5), (1, 1.5), (1, 1.0 / 1.5)] {
        // The steps take a negative ratio to ask for importance.
        let cases = [eta, -eta].map(|eta| Case::new(object, 20.0, eta));
        let step = |name, vector| run(&bench, device, name, &cases.map(|case| case.input(vector)));
        let drawn = step("sample_step", Vec3::new(0.4, 0.6, 0.7));
        let direction = drawn[0][0].truncate();
        assert!(direction.z < 0.0 && drawn[0][0] == drawn[1][0], "{drawn:?}");
        let mut ratios = vec![drawn[1][1].x / drawn[0][1].x];
        if object == 1 {
            let evaluated = step("evaluate_step", direction);
            ratios.push(evaluated[1][0].x / evaluated[0][0].x);
        }
        assert!(ratios.iter().all(|ratio| (ratio / (eta * eta) - 1.0).abs() < 1e-5), "{ratios:?} at {eta}");
    }
}

/// White materials of every kind, which reflect or transmit all light.
fn white_specimens() -> Vec<Material> {
    let mut materials = vec![Material::diffuse([1.0; 3])];
    for roughness in [0.1, 0.27, 0.55, 0.83, 1.0] {
        materials.extend([
            Material::metal([1.0; 3], roughness),
            pbr(|m| m.roughness = roughness),
            pbr(|m| (m.roughness, m.metallic, m.ior, m.specular) = (roughness, 0.5, 2.5, 0.7)),
            pbr(|m| (m.roughness, m.transmission) = (roughness, 1.0)),
            pbr(|m| (m.roughness, m.diffuse_transmission, m.transmission) = (roughness, 0.6, 0.2)),
            pbr(|m| (m.roughness, m.iridescence, m.iridescence_ior, m.transmission) = (roughness, 0.9, 2.0, 1.0)),
            pbr(|m| (m.roughness, m.iridescence, m.metallic) = (roughness, 1.0, 1.0)),
            pbr(|m| (m.clearcoat, m.clearcoat_roughness) = (1.0, roughness)),
            pbr(|m| (m.sheen_color, m.sheen_roughness) = (Vec3::ONE, roughness)),
            pbr(|m| (m.metallic, m.roughness, m.anisotropy_strength) = (1.0, roughness, 0.5)),
            pbr(|m| {
                (m.metallic, m.roughness, m.anisotropy_strength, m.anisotropy_rotation) = (1.0, roughness, 0.93, 50.0)
            }),
        ]);
    }
    materials
}

fn no_lobe_gains_energy_and_white_ones_keep_it(device: &Device) {
    const DRAWS: usize = 8192;
    let mut specimens: Vec<(Material, f32)> = white_specimens().into_iter().map(|material| (material, 1.0)).collect();
    for (roughness, eta) in
        [0.1, 0.4, 0.7, 1.0].into_iter().flat_map(|r| [1.33, 0.75, 1.5, 0.667, 2.4, 0.417].map(|eta| (r, eta)))
    {
        specimens.push((Material::glass(1.5, roughness), eta));
    }
    let bench = bench_of(specimens.iter().map(|(material, _)| material.clone()));
    let cases = |(object, &(_, eta)): (usize, &(Material, f32))| {
        [5.0, 44.0, 68.0, 84.0].map(|angle| Case::new(object, angle, eta))
    };
    let cases: Vec<Case> = specimens.iter().enumerate().flat_map(cases).collect();
    // A rank-1 lattice: its error is far below that of as many random points.
    let point =
        |index: usize| (DVec3::new(0.754_877_666_2, 0.569_840_291, 1.0 / DRAWS as f64) * (index as f64 + 0.5)).fract();
    let inputs: Vec<_> =
        cases.iter().flat_map(|case| (0..DRAWS).map(|index| case.input(point(index).as_vec3()))).collect();
    let mut faults = Vec::new();
    for (case, drawn) in cases.iter().zip(run(&bench, device, "sample_step", &inputs).chunks(DRAWS)) {
        let undone =
            |[bounce, weight]: &[Vec4; 2]| f64::from(weight.x * if bounce.z < 0.0 { case.view.w.powi(2) } else { 1.0 });
        let albedo = drawn.iter().map(undone).sum::<f64>() / DRAWS as f64;
        // The upper bound leaves half a percent for the quadrature here and in the albedo tables.
        if !(0.98..=1.005).contains(&albedo) {
            faults.push(format!("{albedo:.4} for object {} from {}", case.object, case.view));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
