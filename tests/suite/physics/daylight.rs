//! The sun and the sky against Mitsuba's, and how they are exposed.

use std::f64::consts::PI;

use raylume::glam::{DMat3, DVec3};
use raylume::{Camera, Device, Environment, Integrator, Material, Object, Scene, compare, render};

use crate::support::harness::Suite;
use crate::support::program::Folder;
use crate::support::scenes::*;

/// What the `sunsky` of Mitsuba 3.9.1 gives in `scalar_rgb`.
struct Measured {
    elevation: f64,
    turbidity: f64,
    albedo: f64,
    /// Irradiance, facing the sun.
    sun: [f64; 3],
    /// Irradiance on level ground.
    sky: [f64; 3],
    radiances: [[f64; 3]; 4],
}

/// Of the radiances: the elevation, and the azimuth from the sun's.
const DIRECTIONS: [[f64; 2]; 4] = [[80.0, 90.0], [20.0, 20.0], [30.0, 180.0], [5.0, 90.0]];
const MITSUBA: [Measured; 4] = [
    Measured {
        elevation: 60.0,
        turbidity: 2.0,
        albedo: 0.3,
        sun: [1.5294, 1.2828, 0.9871],
        sky: [0.1334, 0.2323, 0.4374],
        radiances: [
            [0.0262, 0.0463, 0.0988],
            [0.0733, 0.124, 0.2125],
            [0.0353, 0.0686, 0.1366],
            [0.1205, 0.1824, 0.2618],
        ],
    },
    Measured {
        elevation: 45.0,
        turbidity: 7.5,
        albedo: 0.6,
        sun: [1.2189, 0.9819, 0.7307],
        sky: [0.4583, 0.5352, 0.6364],
        radiances: [
            [0.0635, 0.0859, 0.123],
            [0.3836, 0.4073, 0.4097],
            [0.0653, 0.0985, 0.1489],
            [0.1898, 0.2157, 0.2413],
        ],
    },
    Measured {
        elevation: 30.0,
        turbidity: 3.0,
        albedo: 0.3,
        sun: [1.3925, 1.0955, 0.7293],
        sky: [0.144, 0.2209, 0.3417],
        radiances: [
            [0.0168, 0.032, 0.0635],
            [0.1672, 0.2048, 0.2391],
            [0.0364, 0.0655, 0.1123],
            [0.1013, 0.1477, 0.1831],
        ],
    },
    Measured {
        elevation: 10.0,
        turbidity: 4.0,
        albedo: 0.1,
        sun: [0.859, 0.5144, 0.1857],
        sky: [0.116, 0.1455, 0.1695],
        radiances: [
            [0.0098, 0.0181, 0.0299],
            [0.1786, 0.1624, 0.1242],
            [0.0311, 0.0476, 0.0633],
            [0.0678, 0.0792, 0.0681],
        ],
    },
];

pub fn register(suite: &mut Suite) {
    suite.both(sunsky_is_as_bright_as_in_mitsuba);
    suite.plain(a_place_and_a_time_put_the_sun_where_mitsuba_does);
    suite.plain(older_emitters_have_preetham_s_sun_and_add_up);
    suite.both(rotation_and_strength_apply_to_sun_and_sky);
    suite.plain(white_is_bright_but_not_clipped);
    suite.plain(dusk_fades_and_the_horizon_has_no_dark_band);
    suite.plain(a_scene_file_s_daylight_has_defaults_and_ranges);
    suite.gpu(the_tracers_agree_in_daylight);
}

fn towards(elevation: f64, azimuth: f64) -> DVec3 {
    let ((up, level), (x, z)) = (elevation.to_radians().sin_cos(), azimuth.to_radians().sin_cos());
    DVec3::new(level * x, up, level * z)
}

fn load(name: &str, text: &str) -> raylume::Result<Scene> {
    let folder = Folder::new();
    folder.write(name, text);
    raylume::load(folder.path(name))
}

/// The `emitters`, over a white disk that faces `normal`.
fn mitsuba(version: &str, emitters: &str, DVec3 { x, y, z }: DVec3) -> Scene {
    let to_world = if version == "0.6.0" { "toWorld" } else { "to_world" };
    let disk = format!(
        "<shape type='disk'><bsdf type='diffuse'><rgb name='reflectance' value='1, 1, 1'/></bsdf>
        <transform name='{to_world}'><lookat origin='0, 0, 0' target='{x}, {y}, {z}' up='1, 2, 3'/></transform></shape>"
    );
    let scene = load("a.xml", &format!("<scene version='{version}'>{emitters}{disk}</scene>")).unwrap();
    assert_eq!(scene.warnings(), [""; 0]);
    changed(&scene, |settings| (settings.width, settings.height, settings.samples) = (8, 8, 128))
}

fn seen(scene: &Scene, camera: Camera, device: &Device) -> DVec3 {
    let mut scene = scene.clone();
    scene.set_camera(camera).unwrap();
    mean_color(&render(&scene, device).unwrap())
}

fn radiance(scene: &Scene, direction: DVec3, device: &Device) -> DVec3 {
    seen(scene, meter(direction * 9.0, direction * 10.0), device)
}

fn irradiance(version: &str, emitters: &str, normal: DVec3, device: &Device) -> DVec3 {
    PI * seen(&mitsuba(version, emitters, normal), meter(normal + 0.1, DVec3::ZERO), device)
}

fn sunsky_is_as_bright_as_in_mitsuba(device: &Device) {
    let upright = "<transform name='to_world'><rotate x='1' angle='-90'/></transform>";
    let frames = [("", DMat3::from_rotation_x(PI / 2.0)), (upright, DMat3::IDENTITY)];
    for (case, (transform, to_world)) in MITSUBA.iter().zip(frames.into_iter().cycle()) {
        let Measured { elevation, turbidity, albedo, .. } = *case;
        let sun @ DVec3 { x, y, z } = to_world * towards(elevation, 50.0);
        let emitter = |sun_scale: f64, sky_scale: f64| {
            format!(
                "<emitter type='sunsky'>{transform}<vector name='sun_direction' value='{x}, {y}, {z}'/>
                <float name='turbidity' value='{turbidity}'/><float name='albedo' value='{albedo}'/>
                <float name='sun_scale' value='{sun_scale}'/><float name='sky_scale' value='{sky_scale}'/></emitter>"
            )
        };
        let (direct, diffuse, up) = (DVec3::from(case.sun), DVec3::from(case.sky), to_world.y_axis);
        assert_close("the sun", irradiance("3.0.0", &emitter(2.0, 0.0), sun, device), 2.0 * direct, 0.025);
        assert_close("the sky", irradiance("3.0.0", &emitter(0.0, 3.0), up, device), 3.0 * diffuse, 0.01);
        let both = direct * sun.dot(up) + diffuse;
        assert_close("both", irradiance("3.0.0", &emitter(1.0, 1.0), up, device), both, 0.015);

        let scene = changed(&mitsuba("3.0.0", &emitter(1.0, 1.0), up), |settings| settings.samples = 1);
        for ([height, aside], expected) in DIRECTIONS.into_iter().zip(case.radiances) {
            let got = radiance(&scene, to_world * towards(height, 50.0 + aside), device);
            assert_close(format_args!("{height}° up under a sun at {elevation}°"), got, DVec3::from(expected), 0.01);
        }
        assert_eq!(radiance(&scene, to_world * towards(-5.0, 0.0), device), DVec3::ZERO);
    }
}

fn a_place_and_a_time_put_the_sun_where_mitsuba_does() {
    let cape_town = "<float name='latitude' value='-33.9'/><float name='longitude' value='18.4'/>
        <float name='timezone' value='2'/><integer name='year' value='2024'/><integer name='month' value='1'/>
        <integer name='day' value='20'/><float name='hour' value='9'/><float name='minute' value='30'/>";
    for (properties, sun) in [("", [0.051385, 0.691748, 0.720308]), (cape_town, [-0.036782, -0.737416, 0.674437])] {
        let emitter = format!("<emitter type='sunsky'>{properties}<float name='sun_aperture' value='0.1'/></emitter>");
        assert!(radiance(&mitsuba("3.0.0", &emitter, DVec3::Z), sun.into(), &Device::cpu()).min_element() > 1e5);
    }
}

fn older_emitters_have_preetham_s_sun_and_add_up() {
    let sun @ DVec3 { x, y, z } = towards(30.0, 120.0);
    let emitter =
        |kind: &str| format!("<emitter type='{kind}'><vector name='sunDirection' x='{x}' y='{y}' z='{z}'/></emitter>");
    let lit_by = |emitters: String| irradiance("0.6.0", &emitters, sun, &Device::cpu());
    // From the spectra in the paper's appendix, summed in steps of 10 nm.
    assert_close("the sun", lit_by(emitter("sun")), DVec3::new(1.1315, 0.888, 0.6502), 0.005);
    let together = lit_by(emitter("sunsky"));
    assert_close("apart", lit_by(emitter("sky") + &emitter("sun")), together, 1e-3);
    let even = "<emitter type='constant'><rgb name='radiance' value='0.1, 0.1, 0.1'/></emitter>";
    for emitters in [emitter("sunsky") + even, even.to_owned() + &emitter("sunsky")] {
        assert_close("with another sky", lit_by(emitters), together + 0.1 * PI, 0.02);
    }
}

fn empty_under(environment: Environment) -> Scene {
    studio(2, 1).environment(environment).clone().build().unwrap()
}

fn rotation_and_strength_apply_to_sun_and_sky(device: &Device) {
    let plain = Environment::daylight(30.0, 120.0, 3.0);
    let turned = empty_under(plain.clone().rotation(-75.0).strength(0.5));
    let plain = empty_under(plain);
    for [elevation, azimuth] in [[30.0, 120.0], [20.0, 100.0], [-40.0, 0.0]] {
        let expected = radiance(&plain, towards(elevation, azimuth), device) / 2.0;
        assert_close(elevation, radiance(&turned, towards(elevation, azimuth - 75.0), device), expected, 1e-3);
    }
    let [within, beyond] = [30.25, 30.29].map(|elevation| radiance(&plain, towards(elevation, 120.0), device));
    assert!(within.min_element() > 1e4 && beyond.max_element() < 10.0, "the sun's rim: {within}, {beyond}");
}

fn white_is_bright_but_not_clipped() {
    let facing_the_sun = |elevation: f64, turbidity: f64| {
        let (mut scene, sun) = (studio(8, 32), towards(elevation, 0.0));
        add(&mut scene, Object::plane(DVec3::ZERO, sun), Material::diffuse([0.8; 3]));
        scene.environment(Environment::daylight(elevation, 0.0, turbidity)).camera(meter(sun + 0.1, DVec3::ZERO));
        measure(&scene, &Device::cpu())
    };
    for (elevation, turbidity) in [(90.0, 1.0), (90.0, 10.0), (30.0, 3.0), (30.0, 8.0), (15.0, 1.0), (8.0, 3.0)] {
        let white = facing_the_sun(elevation, turbidity);
        assert!((0.7..1.0).contains(&white.max_element()), "{elevation}°, turbidity {turbidity}: {white}");
    }
    let [day, sunset] = [50.0, 1.0].map(|elevation| facing_the_sun(elevation, 3.0));
    assert_close("white by day", day, day.y, 0.05);
    assert!((0.3..day.x).contains(&sunset.x) && sunset.x > 2.0 * sunset.z, "{sunset}");
}

fn dusk_fades_and_the_horizon_has_no_dark_band() {
    let mut last = f64::INFINITY;
    for elevation in [1.0, 0.0, -0.1, -3.0, -12.0, -90.0] {
        let mut scene = studio(4, 16);
        add_floor(scene.environment(Environment::daylight(elevation, 0.0, 3.0)));
        let light = floor_irradiance(&mut scene, [0.0, 0.0], &Device::cpu()).z;
        assert!(light > 0.0 && light < last, "{elevation}°: {light} after {last}");
        last = light;
    }
    let scene = empty_under(Environment::daylight(20.0, 0.0, 3.0));
    let [sky, horizon, below, ground] =
        [1.0, 0.0, -2.0, -30.0].map(|elevation| radiance(&scene, towards(elevation, 90.0), &Device::cpu()).y);
    assert!(
        horizon > 0.8 * sky && horizon > below && below > ground && ground > 0.1,
        "{sky} {horizon} {below} {ground}"
    );
}

fn a_scene_file_s_daylight_has_defaults_and_ranges() {
    let with = |keys: &str| load("a.toml", &format!("[environment]\ndaylight = {{ {keys} }}"));
    let digests = ["", "elevation = 40, azimuth = 70, turbidity = 3", "elevation = 9", "azimuth = 9", "turbidity = 9"]
        .map(|keys| with(keys).unwrap().digest());
    assert!(digests[0] == digests[1] && (2..5).all(|at| !digests[..at].contains(&digests[at])));
    assert_eq!(["", "elevation = -3"].map(|keys| with(keys).unwrap().light_count()), [1, 0]);
    for (keys, message) in [("turbidity = 0", "from 1 to 10"), ("elevation = 91", "to 90"), ("azimut = 1", "`azimuth`")]
    {
        let error = with(keys).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

fn the_tracers_agree_in_daylight(device: &Device) {
    let mut scene = studio(48, 4);
    add_floor(scene.environment(Environment::daylight(25.0, 200.0, 4.0).rotation(20.0)));
    add(&mut scene, Object::sphere([0.0, 1.0, 0.0], 1.0), Material::metal([0.9; 3], 0.3));
    let scene = scene.camera(camera([0.0, 1.5, 6.0], [0.0, 1.0, 0.0], 50.0)).clone().build().unwrap();
    for integrator in [Integrator::Path, Integrator::Whitted] {
        let comparison = compare(&changed(&scene, |settings| settings.integrator = integrator), device).unwrap();
        assert!(comparison.agree(), "{comparison}");
    }
}
