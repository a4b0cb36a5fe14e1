//! Glass that spreads colours, against Snell's law and catalogued indices.

use raylume::glam::{DVec2, DVec3};
use raylume::{Device, Environment, Event, Light, Material, Mesh, Object, SceneBuilder, probe};

use crate::support::harness::Suite;
use crate::support::scenes::*;

pub fn register(suite: &mut Suite) {
    suite.both(each_wavelength_leaves_a_prism_at_snells_angle);
    suite.both(white_stays_white);
    suite.both_slow_on_gpu(the_caustic_of_a_prism_is_a_spectrum);
}

/// Equilateral, along Z, with its apex at +Y.
pub fn add_prism(scene: &mut SceneBuilder) {
    let corner = |index: u32| DVec2::from_angle((90.0 + 120.0 * f64::from(index % 3)).to_radians());
    let corners = (0..6).map(|index| corner(index).extend(if index < 3 { 2.0 } else { -2.0 })).collect();
    let sides =
        (0..3).flat_map(|side| [[side, side + 3, (side + 1) % 3], [(side + 1) % 3, side + 3, (side + 1) % 3 + 3]]);
    let prism = Object::mesh(Mesh::new(corners, sides.chain([[0, 1, 2], [5, 4, 3]]).collect()));
    add(scene, prism, Material::named_glass("F2", 0.0).unwrap());
}

/// By Sellmeier's equation, with the coefficients of Schott's catalogue.
fn index_of_f2(nanometres: f64) -> f64 {
    let squared = (nanometres / 1000.0).powi(2);
    let terms = [(1.345_333_59, 0.009_977_438_71), (0.209_073_176, 0.047_045_076_7), (0.937_357_162, 111.886_764)];
    (1.0 + terms.map(|(strength, resonance)| strength * squared / (squared - resonance)).iter().sum::<f64>()).sqrt()
}

/// The angle below +X at which a ray leaves, that came in at 25° above it, and so at 55° to the face.
fn angle_out(index: f64) -> f64 {
    let within = 60_f64.to_radians() - (55_f64.to_radians().sin() / index).asin();
    (index * within.sin()).asin().to_degrees() - 30.0
}

fn way_in() -> DVec3 {
    DVec2::from_angle(25_f64.to_radians()).extend(0.0)
}

fn each_wavelength_leaves_a_prism_at_snells_angle(device: &Device) {
    let (mut scene, aim) = (studio(1, 1), DVec3::new(-0.4, 0.3, 0.0));
    add_prism(scene.environment(Environment::color([1.0; 3])).camera(meter(aim - 3.0 * way_in(), aim)));
    let (scene, mut wavelengths) = (scene.build().unwrap(), Vec::new());
    for sample in 0..12 {
        let probed = probe(&scene, device, [0, 0], sample).unwrap();
        let bounces = &probed.gpu().unwrap_or(probed.cpu()).bounces;
        let is_bent = bounces.iter().take(2).all(|bounce| bounce.event == Event::Refract);
        // An index and an Abbe number describe a glass only from its violet line to its red one.
        if let Some(wavelength) = bounces[0].wavelength.filter(|length| is_bent && (435.8..706.5).contains(length)) {
            let (wavelength, leaving) = (f64::from(wavelength), bounces[2].direction);
            let [got, expected] = [-leaving.y.atan2(leaving.x).to_degrees(), angle_out(index_of_f2(wavelength))];
            // From red to blue, the angle changes by over 2°.
            assert!((got - expected).abs() < 0.15, "{wavelength} nm leaves at {got}°, not {expected}°");
            wavelengths.push(wavelength);
        }
    }
    assert!(wavelengths.iter().any(|&short| short < 480.0) && wavelengths.iter().any(|&long| long > 600.0));
}

fn white_stays_white(device: &Device) {
    let mut scene = studio(16, 64);
    add_prism(scene.environment(Environment::color([1.0; 3])).camera(camera([-4.0, 0.0, 1.0], DVec3::ZERO, 15.0)));
    assert_close("in even light", measure(&scene, device), 1.0, 0.005);
}

fn the_caustic_of_a_prism_is_a_spectrum(device: &Device) {
    const WALL: f64 = 30.0;
    let (mut scene, aim) = (studio(64, 32), DVec3::new(-0.4, 0.3, 0.0));
    add_prism(scene.light(Light::spot(aim - 50.0 * way_in(), way_in(), 0.1, [1e5; 3])));
    add(&mut scene, Object::plane([WALL, 0.0, 0.0], DVec3::NEG_X), Material::diffuse([0.8; 3]));
    let height = |nanometres: f64| 0.3 - (WALL - 0.4) * angle_out(index_of_f2(nanometres)).to_radians().tan();
    let mut view = camera([WALL - 1.0, height(520.0), 0.0], [WALL, height(520.0), 0.0], 40.0);
    view.orthographic_height = Some(4.0);
    let film = picture(scene.camera(view), device);

    let row_height = |row: u32| height(520.0) + 2.0 - (f64::from(row) + 0.5) / 16.0;
    let rows =
        Vec::from_iter((0..64).map(|row| (row_height(row), (0..64).map(|x| color_at(&film, x, row)).sum::<DVec3>())));
    let total: DVec3 = rows.iter().map(|(_, color)| color).sum();
    let middles = rows.iter().map(|(height, color)| color * *height).sum::<DVec3>() / total;
    let expected = DVec3::new(height(612.0), height(540.0), height(460.0));
    assert!(middles.abs_diff_eq(expected, 0.08), "red, green and blue land at {middles}, not {expected}");
    assert_close("all of it is white", total / total.y, 1.0, 0.05);
}
