//! Materials, colours and textures, measured under an even sky.

use raylume::glam::Vec3;

use super::FIRST;
use super::writer::{model, package, square};
use crate::swatch::{assert_near, quarters};

/// The linear value of sRGB's 0x80.
const MID: f32 = 0.216;
pub const RESOURCES: &str = r##"
<basematerials id="2"><base name="red" displaycolor="#800000"/><base name="blue" displaycolor="#0000ff00"/>
<base name="smoked" displaycolor="#00000080"/></basematerials>
<m:colorgroup id="3"><m:color color="#000000"/><m:color color="#FFFFFFFF"/><m:color color="#00800080"/></m:colorgroup>
<m:texture2d id="4" path="/3D/a.png" contenttype="image/png" filter="nearest"/>
<m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/>
<m:tex2coord u="1" v="1"/><m:tex2coord u="0" v="1"/></m:texture2dgroup>
<m:compositematerials id="6" matid="2" matindices="0 1"><m:composite values="0.6 0.2"/></m:compositematerials>
<m:multiproperties id="7" pids="2 5"><m:multi pindices="1 0"/><m:multi pindices="1 1"/>
<m:multi pindices="1 2"/><m:multi pindices="1 3"/></m:multiproperties>
<m:multiproperties id="8" pids="2 3"><m:multi pindices="1 2"/></m:multiproperties>
"##;

fn measured(attributes: &str, triangles: [&str; 2]) -> Vec<Vec3> {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [128, 128, 128, 255], [255, 255, 0, 0]];
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(2, 2, texels.concat()).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
    let resources = RESOURCES.to_owned() + &square(&format!(r#"id="1" {attributes}"#), triangles);
    quarters("a.3mf", &package(&model(&resources, &[FIRST]), &[("3D/a.png", png.get_ref())]))
}

#[test]
fn a_triangles_own_material_replaces_its_objects() {
    let both = [MID / 2.0, 0.0, 0.5];
    assert_near(&measured(r#"pid="2" pindex="0""#, [r#"p1="1""#, ""]), [[MID, 0.0, 0.0], both, both, [0.0, 0.0, 1.0]]);
}

#[test]
fn colours_are_interpolated_between_corners() {
    let ramp = measured("", [r#"pid="3" p1="0" p2="1" p3="1""#, r#"pid="3" p1="0" p2="1" p3="0""#]);
    assert_near(&ramp, [[0.25; 3], [0.75; 3], [0.25; 3], [0.75; 3]]);
}

#[test]
fn the_alpha_of_a_material_lets_the_sky_through_and_that_of_a_colour_does_not() {
    assert_near(&measured(r#"pid="2" pindex="2""#, [""; 2]), [[0.5; 3]; 4]);
    assert_near(&measured(r#"pid="3" pindex="2""#, [""; 2]), [[0.0, MID, 0.0]; 4]);
}

#[test]
fn composites_and_layers_are_blended_in_linear_light() {
    assert_near(&measured(r#"pid="6""#, [""; 2]), [[0.75 * MID, 0.0, 0.25]; 4]);
    assert_near(&measured(r#"pid="8""#, [""; 2]), [[0.0, MID / 2.0, 0.5]; 4]);
}

#[test]
fn a_texture_is_upright_and_shows_any_layer_under_it() {
    for (group, last) in [(5, [1.0, 1.0, 0.0]), (7, [0.0, 0.0, 1.0])] {
        let colors = measured(&format!(r#"pid="{group}""#), [r#"p1="0" p2="1" p3="2""#, r#"p1="0" p2="2" p3="3""#]);
        assert_near(&colors, [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [MID; 3], last]);
    }
}
