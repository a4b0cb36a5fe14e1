//! 3MF files that the tests write.

pub mod colors;
mod flaws;
pub mod writer;

use raylume::Scene;

use crate::load_text;
use writer::{ROOT, group, model, package, relationships, square, zip};

const FIRST: &str = r#"objectid="1""#;

#[track_caller]
fn load(file: &[u8]) -> Scene {
    let scene = load_text("a.3mf", file).unwrap();
    assert!(scene.warnings().is_empty(), "{:?}", scene.warnings());
    scene
}

fn corners(scene: &Scene) -> [[f64; 3]; 2] {
    scene.bounds().map(|bounds| [bounds.min.into(), bounds.max.into()]).unwrap()
}

#[test]
fn components_in_other_parts_are_placed_in_millimetres() {
    let other = model(&square(r#"id="1" name="tile""#, [""; 2]), &[]).replace("millimeter", "centimeter");
    let tile = r#"objectid="1" p:path="/3D/Objects/tile.model""#;
    let turned = format!(r#"{tile} transform="0 2 0 -1 0 0 0 0 1 100 0 5""#);
    let item = r#"objectid="1" transform="1 0 0 0 1 0 0 0 3 0 0 1""#;
    let root = model(&group(r#"id="1" name="R&amp;D""#, &[tile, &turned]), &[item]);
    let scene = load(&package(&root, &[("3D/Objects/tile.model", other.as_bytes())]));
    assert_eq!(corners(&scene), [[-10.0, -20.0, 1.0], [110.0, 20.0, 16.0]]);
    assert_eq!(scene.names().objects, ["R&D/tile"; 2]);
    assert_eq!(scene.names().materials, ["default"]);
}

#[test]
fn it_stands_and_is_shaded_as_the_same_stl_file() {
    let facet = |corners: [&str; 3]| format!("facet\nvertex {}\nendloop\nendfacet\n", corners.join("\nvertex "));
    let facets = [["-1 -1 0", "1 -1 0", "1 1 0"], ["-1 -1 0", "1 1 0", "-1 1 0.5"]].map(facet).concat();
    let bent = square(r#"id="1""#, [""; 2]).replace(r#"x="-1" y="1" z="0""#, r#"x="-1" y="1" z="0.5""#);
    let stl = load_text("a.stl", format!("solid\n{facets}endsolid")).unwrap();
    let [expected, got] = [stl, load(&package(&model(&bent, &[FIRST]), &[]))].map(|mut scene| {
        let mut settings = scene.settings().clone();
        (settings.width, settings.height, settings.samples) = (16, 12, 2);
        scene.set_settings(settings).unwrap();
        raylume::render(&scene, &raylume::Device::cpu()).unwrap()
    });
    assert_eq!(got.pixels(), expected.pixels());
}

#[test]
fn marks_prefixes_spellings_and_zip64_change_nothing() {
    let clean = model(&square(r#"id="1""#, [""; 2]), &[r#"objectid="1" transform="1 0 0 0 1 0 0 0 1 0.5 0 0""#]);
    let prefixed =
        clean.replace('<', "<c:").replace("<c:/", "</c:").replace("<c:?", "<?").replace("xmlns=", "xmlns:c=");
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let at = |target, name, is_zip64| {
        zip(&[("_RELS/.rels", relationships(target).as_bytes()), (name, clean.as_bytes())], is_zip64)
    };
    let files = [
        package(&clean, &[]),
        package(&format!("\u{feff}{}", clean.replace('\n', "\r\n")), &[]),
        package(&clean.replace(' ', "\t\n").replace('"', "'").replace("0.5", "+5.0E-1"), &[]),
        package(&prefixed, &[]),
        zip(&[(ROOT, &utf16)], false),
        at("/3D/cr%C3%A8me%20a.model", "3d/CRÈME A.model", false),
        at("3D/crème a.model", "/3D\\cr%c3%a8me%20a.model", false),
        at("/3D/3dmodel.model", ROOT, true),
    ];
    for (index, file) in files.iter().enumerate() {
        let scene = load_text("A.3MF", file).unwrap_or_else(|error| panic!("{index}: {error}"));
        assert_eq!((scene.triangle_count(), scene.warnings()), (2, &[][..]), "{index}");
        assert_eq!(corners(&scene), [[-0.5, -1.0, 0.0], [1.5, 1.0, 0.0]], "{index}");
    }
}

#[test]
fn slicers_name_the_parts_and_their_modifiers_and_supports_are_left_out() {
    let assert_shows = |root: &str, others: &[(&str, &[u8])], triangles: u64, name: &str| {
        let scene = load(&package(root, others));
        assert_eq!((scene.triangle_count(), scene.names().objects), (triangles, vec![name.to_owned()]));
    };
    let body = square(r#"id="1""#, [""; 2]);
    let prusa = br#"<config><object id="1"><metadata type="object" key="name" value="hook"/>
        <volume firstid="0" lastid="0"><metadata key="volume_type" value="ModelPart"/></volume>
        <volume firstid="1" lastid="1"><metadata key="volume_type" value="SupportBlocker"/></volume></object></config>"#;
    assert_shows(&model(&body, &[FIRST]), &[("Metadata/Slic3r_PE_model.config", prusa)], 1, "hook");

    let with = |aid: String| {
        model(
            &[&body, &aid, &group(r#"id="3""#, &[FIRST, r#"objectid="2""#])].map(String::as_str).concat(),
            &[r#"objectid="3""#],
        )
    };
    let bambu = br#"<config><object id="3"><metadata key="name" value="lid"/>
        <part id="1" subtype="normal_part"><metadata key="name" value="lid.stl"/></part>
        <part id="2" subtype="modifier_part"/></object><plate><metadata key="name" value="1"/></plate></config>"#;
    let second = square(r#"id="2""#, [""; 2]);
    assert_shows(&with(second.clone()), &[("Metadata/model_settings.config", bambu)], 2, "lid");

    let cura = r#"<metadatagroup><metadata name="cura:infill_mesh">True</metadata></metadatagroup><mesh>"#;
    assert_shows(&with(second.replace("<mesh>", cura)), &[], 2, "object 3");
    assert_shows(&with(square(r#"id="2" type="support""#, [""; 2])), &[], 2, "object 3");
}
