//! The molecules and the 3MF, USD and KTX2 models in `formats` under `RAYLUME_ASSETS`, against the counts that other
//! readers gave in its `expected.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use raylume::{AtomStyle, Device, LoadOptions, Scene};
use serde::Deserialize;

use crate::support::harness::Suite;

#[derive(Deserialize)]
struct Listing {
    triangles: BTreeMap<String, u64>,
    atoms: BTreeMap<String, u64>,
}

pub fn register(suite: &mut Suite) {
    let Some(folder) = std::env::var_os("RAYLUME_ASSETS").map(|assets| PathBuf::from(assets).join("formats")) else {
        return suite.missing(module_path!(), "needs RAYLUME_ASSETS, a folder of public models");
    };
    let Listing { triangles, atoms } =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!triangles.is_empty() && !atoms.is_empty());
    for (name, count) in triangles {
        let (path, mut options) = (folder.join(&name), LoadOptions::default());
        // A kit's models reach into one another's folders.
        options.search_paths.push(folder.clone());
        suite.slow().case(name).gpu(move |device| {
            let scene = raylume::load_with(&path, &options).unwrap();
            assert_eq!(scene.triangle_count(), count);
            agrees(scene, device);
        });
    }
    for (name, count) in atoms {
        let path = folder.join(&name);
        suite.slow().case(name).gpu(move |device| {
            let scene = load(&path, AtomStyle::SpaceFilling, None);
            assert_eq!(scene.sphere_count(), count);
            agrees(scene, device);
            agrees(load(&path, AtomStyle::Auto, None), device);
        });
    }
    let molecules = folder.join("molecules");
    suite.case("figures").plain(move || {
        // Four haems of 43 atoms, and two lone atoms of phosphorus.
        let haemoglobin = load(&molecules.join("4hhb.cif"), AtomStyle::Auto, None);
        assert_eq!(haemoglobin.sphere_count(), 4 * 43 + 2);
        let [unit, capsid] =
            [None, Some(1)].map(|assembly| load(&molecules.join("1IHM.pdb"), AtomStyle::Auto, assembly));
        assert!(unit.triangle_count() > 0 && capsid.triangle_count() == 60 * unit.triangle_count());
        assert!(unit.notes().concat().contains("`--assembly 1` has 60 copies"), "{:?}", unit.notes());
    });
}

fn load(path: &Path, style: AtomStyle, assembly: Option<u32>) -> Scene {
    let mut options = LoadOptions::default();
    (options.particles.style, options.particles.assembly) = (style, assembly);
    raylume::load_with(path, &options).unwrap()
}

fn agrees(mut scene: Scene, device: &Device) {
    let mut settings = scene.settings().clone();
    (settings.width, settings.height, settings.samples) = (64, 48, 4);
    scene.set_settings(settings).unwrap();
    let comparison = raylume::compare(&scene, device).unwrap();
    assert!(comparison.agree(), "{comparison}");
    assert!(comparison.cpu().mean() > 0.0, "the picture is black");
}
