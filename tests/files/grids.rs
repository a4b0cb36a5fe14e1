//! Public density grids.

use std::path::PathBuf;
use std::{env, fs};

use crate::media::small_picture;

#[test]
#[ignore = "needs RAYLUME_ASSETS"]
fn public_models_of_a_ring_have_the_known_sum() {
    let folder = PathBuf::from(env::var_os("RAYLUME_ASSETS").unwrap()).join("formats");
    let expected: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let expected = expected["volumes/ring.vdb"]["sum"].as_f64().unwrap();
    for name in ["ring.vdb", "ring-half.vdb", "ring.vol"] {
        let sum = raylume::load_grid(folder.join("volumes").join(name)).unwrap().sum();
        // The figure has two decimals.
        assert!((sum - expected).abs() < 0.005, "{name}: {sum}");
    }
}

#[test]
#[ignore = "needs RAYLUME_ASSETS"]
fn public_models_of_a_ring_give_one_picture() {
    let folder = PathBuf::from(env::var_os("RAYLUME_ASSETS").unwrap()).join("formats/volumes");
    let [first, others @ ..] = ["ring.vdb", "ring-half.vdb", "ring.vol"].map(|name| small_picture(&folder.join(name)));
    for other in others {
        let difference: f32 = first.iter().zip(other).map(|(own, other)| (own - other).abs().element_sum()).sum();
        assert!(difference < 0.002 * first.iter().map(|own| own.element_sum()).sum::<f32>(), "{difference}");
    }
}
