//! 3MF and KTX2.

use std::fs;
use std::path::Path;

use raylume::Image;

use super::{render, survives};
use crate::gltf::writer::png;
use crate::ktx2::{ETC1S, UASTC, plain};
use crate::threemf::colors::RESOURCES;
use crate::threemf::writer::{ROOT, group, model, package, square, zip};

const SETTINGS: &str = r#"<config><object id="10"><metadata key="name" value="lid"/><part id="1" subtype="normal_part"/>
</object><object id="1"><volume firstid="0" lastid="0"/><volume firstid="1" lastid="1"/></object></config>"#;

fn root() -> String {
    let objects = [
        square(r#"id="1" pid="2" pindex="0""#, [r#"pid="7" p1="0" p2="1" p3="2""#, ""]),
        square(r#"id="9" pid="6""#, [r#"pid="3" p1="0" p2="1" p3="2""#, r#"pid="8" p1="0""#]),
        group(r#"id="10""#, &[r#"objectid="1""#, r#"objectid="9" transform="1 0 0 0 1 0 0 0 1 0.5 0 2""#]),
    ];
    // The mutations look for numbers after a blank.
    model(&(RESOURCES.to_owned() + &objects.concat()), &[r#"objectid="10""#]).replace("=\"", "=\" ")
}

/// Packs the parts after the damage, so that it gets past the checksums.
fn pack_and_render(path: &Path) -> raylume::Result<()> {
    let [root, settings] = ["a.model", "a.config"].map(|name| fs::read(path.with_file_name(name)).unwrap());
    let parts = [(ROOT, &root[..]), ("Metadata/model_settings.config", &settings), ("3D/a.png", &png(&[[9; 4]]))];
    fs::write(path.with_extension("3mf"), zip(&parts, false)).unwrap();
    render(&path.with_extension("3mf"))
}

#[test]
fn three_mf_files() {
    let archives = [package(&root(), &[]), zip(&[(ROOT, root().as_bytes())], true)];
    survives(archives.map(|bytes| vec![("a.3mf".to_owned(), bytes)]).into(), render);
    let (model, settings) = (("a.model".to_owned(), root().into_bytes()), ("a.config".to_owned(), SETTINGS.into()));
    survives(vec![vec![settings.clone(), model.clone()], vec![model, settings]], pack_and_render);
}

#[test]
fn ktx2_images() {
    let images = [ETC1S.to_vec(), UASTC.to_vec(), plain(43, 2, &["KTXorientation\0ru\0"], &[9; 16])];
    survives(images.map(|bytes| vec![("a.ktx2".to_owned(), bytes)]).into(), |path| Image::load(path).map(drop));
}
