//! One stage as text, in binary and in a package. `stage.usdc` is `stage.usda` as OpenUSD itself exports it.

use std::io::{Cursor, Write};

use raylume::{Device, Renderer};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{render, survives, tiny};

const TEXT: &[u8] = include_bytes!("stage.usda");
const BINARY: &[u8] = include_bytes!("stage.usdc");

fn files() -> [(String, Vec<u8>); 3] {
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    package
        .start_file("stage.usdc", SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
        .unwrap();
    package.write_all(BINARY).unwrap();
    let package = package.finish().unwrap().into_inner();
    [("usda", TEXT), ("usdc", BINARY), ("usdz", &package)]
        .map(|(ending, bytes)| (format!("stage.{ending}"), bytes.to_vec()))
}

#[test]
fn the_three_forms_give_one_picture() {
    let pictures = files().map(|(name, bytes)| {
        let scene = tiny(crate::load_text(&name, bytes).unwrap()).unwrap();
        assert_eq!((scene.triangle_count(), scene.warnings()), (16, &[][..]));
        assert_eq!(scene.names().variants, ["shape=ball", "shape=strip"]);
        Renderer::new(&scene, &Device::cpu()).unwrap().render().unwrap().pixels().to_vec()
    });
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));
}

#[test]
fn stages() {
    survives(files().map(|file| vec![file]).into(), render);
}

/// A count of 2⁴⁰ would ask for terabytes.
#[test]
fn no_count_in_a_binary_layer_is_believed() {
    for at in 0..BINARY.len() - 8 {
        let count = u64::from_le_bytes(BINARY[at..at + 8].try_into().unwrap());
        if (1..1000).contains(&count) && count % 256 != 0 {
            let mut damaged = BINARY.to_vec();
            damaged[at + 5] = 1;
            let mut options = raylume::LoadOptions::default();
            options.lighting = raylume::Lighting::Model;
            let file = tempfile::Builder::new().suffix(".usdc").tempfile().unwrap();
            std::fs::write(&file, damaged).unwrap();
            assert!(raylume::load_with(&file, &options).err().is_none_or(|error| error.is_bad_input()), "byte {at}");
        }
    }
}
