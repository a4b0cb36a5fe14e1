//! The public models in the folder that `RAYLUME_ASSETS` names, against the figures in its `expected.json`.

use std::path::{Path, PathBuf};

use raylume::Device;
use raylume::glam::DVec3;
use serde::Deserialize;

use crate::harness::Suite;

#[derive(Deserialize)]
struct Listing {
    models: Vec<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    path: String,
    /// Files of points have none.
    triangles: Option<u64>,
    bbox: [[f64; 3]; 2],
}

pub fn register(suite: &mut Suite) {
    let Some(folder) = std::env::var_os("RAYLUME_ASSETS").map(PathBuf::from) else { return };
    let listing = std::fs::read(folder.join("expected.json")).expect("RAYLUME_ASSETS should hold expected.json");
    let Listing { models } = serde_json::from_slice(&listing).unwrap();
    for expected in models.into_iter().filter(|model| model.triangles.is_some()) {
        let path = folder.join(&expected.path);
        suite.case(expected.path.clone()).gpu(move |device| check(&path, &expected, device));
    }
}

fn check(path: &Path, expected: &Expected, device: &Device) {
    let mut scene = raylume::load(path).unwrap();
    assert_eq!(Some(scene.triangle_count()), expected.triangles);
    let (bounds, [min, max]) = (scene.bounds().unwrap(), expected.bbox.map(DVec3::from));
    let tolerance = 1e-4 * min.distance(max);
    assert!(bounds.min.abs_diff_eq(min, tolerance) && bounds.max.abs_diff_eq(max, tolerance), "{bounds:?}");

    let mut settings = scene.settings().clone();
    (settings.width, settings.height, settings.samples) = (64, 48, 4);
    scene.set_settings(settings).unwrap();
    let comparison = raylume::compare(&scene, device).unwrap();
    assert!(comparison.agree(), "{comparison}");
    assert!(comparison.cpu().mean() > 0.0, "the picture is black");
}
