//! The public models in the folder that `RAYLUME_ASSETS` names, against the figures in its `expected.json`.

use std::path::{Path, PathBuf};

use raylume::glam::DVec3;
use raylume::{Device, LoadOptions, Scene};
use serde::Deserialize;

use crate::harness::Suite;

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
}

pub fn register(suite: &mut Suite) {
    let Some(folder) = std::env::var_os("RAYLUME_ASSETS").map(PathBuf::from) else { return };
    let listing = std::fs::read(folder.join("expected.json")).expect("RAYLUME_ASSETS should hold expected.json");
    let Listing { models } = serde_json::from_slice(&listing).unwrap();
    for expected in models {
        let path = folder.join(&expected.path);
        suite.case(expected.path.clone()).gpu(move |device| check(&path, &expected, device));
    }
}

/// With spheres so small that their bounds are those of their centres.
fn as_specks(path: &Path) -> Scene {
    let mut options = LoadOptions::default();
    options.particles.radius = Some(1e-9);
    raylume::load_with(path, &options).unwrap()
}

fn check(path: &Path, expected: &Expected, device: &Device) {
    let mut scene = raylume::load(path).unwrap();
    assert_eq!((scene.triangle_count(), scene.sphere_count()), (expected.triangles, expected.points));
    let bounds = if expected.points == 0 { scene.bounds() } else { as_specks(path).bounds() };
    let (bounds, [min, max]) = (bounds.unwrap(), expected.bbox.map(DVec3::from));
    let tolerance = 1e-4 * min.distance(max);
    assert!(bounds.min.abs_diff_eq(min, tolerance) && bounds.max.abs_diff_eq(max, tolerance), "{bounds:?}");

    let mut settings = scene.settings().clone();
    (settings.width, settings.height, settings.samples) = (64, 48, 4);
    scene.set_settings(settings).unwrap();
    let comparison = raylume::compare(&scene, device).unwrap();
    assert!(comparison.agree(), "{comparison}");
    assert!(comparison.cpu().mean() > 0.0, "the picture is black");
}
