//! What is refused, and what is left out with a warning.

use super::FIRST;
use super::colors::RESOURCES;
use super::writer::{ROOT, group, model, package, square, zip};
use crate::{assert_refused, load_text};

fn edited(from: &str, to: &str) -> Vec<u8> {
    let clean = model(&(square(r#"id="1""#, [""; 2]) + RESOURCES), &[FIRST]);
    package(&clean.replacen(from, to, 1), &[])
}

#[test]
fn a_flaw_is_named_with_its_place() {
    let flaws: [(_, _, &[_]); 8] = [
        (r#"x="1""#, r#"x="1,5""#, &["3dmodel.model, line 6", "`x`", "1,5"]),
        (r#"v3="3""#, r#"v3="4""#, &["line 9", "vertex 4"]),
        (r#"v3="3""#, r#"v3="3" pid="3" p1="9""#, &["object 1", "triangle 1", "property 9"]),
        ("millimeter", "furlong", &["furlong", "inch"]),
        (FIRST, r#"objectid="9""#, &["object 9"]),
        (FIRST, r#"objectid="1" p:path="/gone.model""#, &["gone.model"]),
        (FIRST, r#"objectid="1" transform="1 0 0""#, &["12 numbers"]),
        ("</model>", "", &["ends within"]),
    ];
    for (from, to, expected) in flaws {
        assert_refused("a.3mf", edited(from, to), expected);
    }
    assert_refused("a.3mf", "solid a", &["ZIP"]);
    assert_refused("a.3mf", package(&model("", &[]), &[]), &["no items"]);
}

#[test]
fn whatever_is_left_out_is_named_in_a_warning() {
    for (from, to, expected) in [
        ("</mesh>", "<b:beamlattice/></mesh>", "beam lattices"),
        ("</resources>", "<s:slicestack><s:vertices><s:vertex/></s:vertices></s:slicestack></resources>", "slices"),
        (r#"="p""#, r#"="p q" xmlns:q="urn:knurls""#, "urn:knurls"),
        (r#"id="1""#, r#"id="1" pid="5""#, "a.png is left out"),
        (r#"v3="3""#, r#"v3="3" paint_color="8""#, "painted"),
    ] {
        let scene = load_text("a.3mf", edited(from, to)).unwrap();
        assert!(matches!(scene.warnings(), [only] if only.contains(expected)), "{:?}", scene.warnings());
    }
}

#[test]
fn loops_and_vast_expansions_are_refused() {
    let nested = |levels: u32, copies: usize| {
        let level = |id: u32| group(&format!("id='{id}'"), &vec![format!("objectid='{}'", id + 1).as_str(); copies]);
        let last = square(&format!("id='{}'", levels + 1), [""; 2]);
        package(&model(&((1..=levels).map(level).collect::<String>() + &last), &[FIRST]), &[])
    };
    assert_eq!(load_text("a.3mf", nested(64, 1)).unwrap().triangle_count(), 2);
    assert_refused("a.3mf", nested(65, 1), &["limit is 64"]);
    assert_refused("a.3mf", nested(60, 10), &["limit of 10000000"]);
    assert_refused("a.3mf", package(&model(&group("id='1'", &[FIRST]), &[FIRST]), &[]), &["component of itself"]);

    let mut vast = zip(&[(ROOT, b"<model/>")], false);
    let record = vast.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    vast[record + 27] = 0x40;
    assert_refused("a.3mf", vast, &["unpacks to", "256 MiB"]);
}
