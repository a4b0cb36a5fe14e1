//! The public models in the folder that `RAYLUME_ASSETS` names and in its `more`, against the figures in
//! the `expected.json` of each.

use std::path::{Path, PathBuf};

use raylume::glam::DVec3;
use raylume::{AtomStyle, Device, LoadOptions, Scene, Timing};
use serde::Deserialize;

use crate::support::harness::Suite;

#[derive(Deserialize)]
struct Listing {
    models: Vec<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    path: String,
    #[serde(default)]
    triangles: u64,
    #[serde(default)]
    points: u64,
    /// Around the centres, for points.
    bbox: [[f64; 3]; 2],
    /// For a mesh with points beside it, which `points` and `bbox` leave out.
    bbox_with_points_and_lines: Option<[[f64; 3]; 2]>,
}

/// A model, its animation, its frames at 24 a second, one of them, and its bounds there.
type Pose = (&'static str, Option<&'static str>, u32, u32, [[f64; 3]; 2]);

/// From the formulas of the glTF specification, evaluated with NumPy straight from the files.
const POSES: &[Pose] = &[
    ("BoxAnimated.glb", None, 90, 20, [[-0.5, -0.5, -0.5], [0.5, 2.096, 0.5]]),
    ("BoxAnimated.glb", None, 90, 47, [[-0.5, -0.5, -0.532], [0.5, 2.9052, 0.532]]),
    ("AnimatedMorphCube.glb", None, 102, 20, [[-1.0, -1.0, -1.0], [1.0, 1.0, 0.0682]]),
    ("AnimatedMorphCube.glb", None, 102, 60, [[-1.0, -1.0, -1.0], [1.0, 1.0, 0.1172]]),
    ("InterpolationTest.glb", None, 42, 6, [[-4.618, -2.1595, -1.0], [4.6389, 9.3201, 1.0037]]),
    ("InterpolationTest.glb", None, 42, 18, [[-4.5526, -2.1595, -1.0], [4.5122, 11.0, 1.0037]]),
    ("InterpolationTest.glb", None, 42, 33, [[-4.7112, -2.1595, -1.0], [4.7492, 11.0, 1.0037]]),
    ("SimpleSkin.gltf", None, 133, 20, [[-1.1076, 0.0, 0.0], [0.5335, 1.7947, 0.0]]),
    ("SimpleSkin.gltf", None, 133, 95, [[-0.5152, 0.0, 0.0], [1.0567, 1.6262, 0.0]]),
    ("Fox.glb", None, 83, 30, [[-11.594, -0.1307, -82.7643], [26.0257, 75.8857, 57.7893]]),
    ("Fox.glb", Some("Walk"), 18, 8, [[-12.6126, -1.1144, -91.4678], [12.5729, 75.6412, 69.9723]]),
    ("Fox.glb", Some("Run"), 29, 12, [[-13.2767, -0.4856, -94.8363], [13.927, 73.2285, 69.4714]]),
];

pub fn register(suite: &mut Suite) {
    let Some(folder) = std::env::var_os("RAYLUME_ASSETS").map(PathBuf::from) else {
        // The folder's listings name the tests, so one entry stands for them all.
        return suite.missing(module_path!(), "needs RAYLUME_ASSETS, a folder of public models");
    };
    for set in ["", "more/"] {
        let listing = std::fs::read(folder.join(set).join("expected.json")).expect("each set has an expected.json");
        let Listing { models } = serde_json::from_slice(&listing).unwrap();
        assert!(!models.is_empty(), "{set}expected.json lists no models");
        for expected in models {
            let name = format!("{set}{}", expected.path);
            let path = folder.join(&name);
            suite.slow().case(name).gpu(move |device| check(&path, &expected, device));
        }
    }
    for pose @ (name, _, _, frame, _) in POSES {
        let path = folder.join("gltf").join(name);
        suite.case(format!("{name} at frame {frame}")).plain(move || check_pose(&path, pose));
    }
}

fn check_pose(path: &Path, &(_, animation, count, frame, bounds): &Pose) {
    let (mut options, timing) = (LoadOptions::default(), Timing::default());
    options.animation = animation.map(str::to_owned);
    let scene = raylume::load_with(path, &options).unwrap();
    assert_eq!(scene.frame_count(&timing), count);
    let (found, [min, max]) = (scene.at_frame(frame, &timing).unwrap().bounds().unwrap(), bounds.map(DVec3::from));
    assert!(found.min.abs_diff_eq(min, 1e-4) && found.max.abs_diff_eq(max, 1e-4), "{found:?}");
}

/// With spheres so small that their bounds are those of their centres.
fn as_specks(path: &Path) -> Scene {
    let mut options = LoadOptions::default();
    options.particles.radius = Some(1e-9);
    raylume::load_with(path, &options).unwrap()
}

fn check(path: &Path, expected: &Expected, device: &Device) {
    let mut options = LoadOptions::default();
    // The listing counts all the atoms of a protein.
    if path.extension().is_some_and(|extension| extension == "pdb") {
        options.particles.style = AtomStyle::SpaceFilling;
    }
    let mut scene = raylume::load_with(path, &options).unwrap();
    let mixed = expected.bbox_with_points_and_lines.filter(|_| scene.sphere_count() > 0);
    assert_eq!(scene.triangle_count(), expected.triangles);
    assert!(mixed.is_some() || scene.sphere_count() == expected.points, "{} spheres", scene.sphere_count());
    let bounds = if scene.sphere_count() == 0 { scene.bounds() } else { as_specks(path).bounds() };
    let (bounds, [min, max]) = (bounds.unwrap(), mixed.unwrap_or(expected.bbox).map(DVec3::from));
    // A single point has no diagonal, and the listing gives it in single precision.
    let tolerance = if min == max { f64::from(f32::EPSILON) * min.length() } else { 1e-4 * min.distance(max) };
    assert!(bounds.min.abs_diff_eq(min, tolerance) && bounds.max.abs_diff_eq(max, tolerance), "{bounds:?}");

    let mut settings = scene.settings().clone();
    (settings.width, settings.height, settings.samples) = (64, 48, 4);
    scene.set_settings(settings).unwrap();
    let comparison = raylume::compare(&scene, device).unwrap();
    assert!(comparison.agree(), "{comparison}");
    assert!(comparison.cpu().mean() > 0.0, "the picture is black");
}
