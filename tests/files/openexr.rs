//! What the OpenEXR format allows, and our own files do not use.

use std::path::Path;

use exr::meta::attribute::{Chromaticities, EnvironmentMap};
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, IntegerBounds, Layer, Vec2, WritableImage, f16};
use raylume::glam::{Vec3, Vec4};
use raylume::{Environment, Film};

type Exr = Image<Layer<AnyChannels<FlatSamples>>>;

/// A row of two pixels.
fn row(channels: Vec<(&str, FlatSamples)>) -> Exr {
    let channels = channels.into_iter().map(|(name, samples)| AnyChannel::new(name, samples));
    Image::from_channels((2, 1), AnyChannels::sort(channels.collect()))
}

fn red_and_white() -> Exr {
    let samples = |first: f32| FlatSamples::F32(vec![first, 1.0]);
    row(vec![("R", samples(1.0)), ("G", samples(0.0)), ("B", samples(0.0))])
}

fn read<T>(image: &Exr, load: impl Fn(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.exr");
    image.write().to_file(&path).unwrap();
    load(&path)
}

fn pixels(image: &Exr) -> Vec<Vec4> {
    read(image, |path| Film::load(path).unwrap().pixels().to_vec())
}

#[test]
fn luminance_alone_is_grey_in_any_type_of_number() {
    let halves = FlatSamples::F16(vec![f16::from_f32(2.0), f16::from_f32(3.0)]);
    for samples in [halves, FlatSamples::U32(vec![2, 3])] {
        let image = row(vec![("Y", samples), ("Z", FlatSamples::F32(vec![9.0; 2]))]);
        assert_eq!(pixels(&image), [2.0, 3.0].map(|grey| Vec3::splat(grey).extend(1.0)));
    }
}

#[test]
fn other_primaries_become_those_of_rec_709() {
    let mut image = red_and_white();
    let [red, green, blue, white] = [Vec2(0.713, 0.293), Vec2(0.165, 0.83), Vec2(0.128, 0.044), Vec2(0.32168, 0.33767)];
    image.attributes.chromaticities = Some(Chromaticities { red, green, blue, white });
    // The first column of the well-known matrix from ACEScg to linear sRGB.
    let expected = [Vec4::new(1.70505, -0.13026, -0.024, 1.0), Vec4::ONE];
    let found = pixels(&image);
    assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff_eq(expected, 1e-4)), "{found:?}");
}

#[test]
fn the_display_window_crops_and_pads_the_data() {
    let mut image = red_and_white();
    image.layer_data.attributes.layer_position = Vec2(-3, 6);
    image.attributes.display_window = IntegerBounds::new((-2, 5), (2, 2));
    assert_eq!(pixels(&image), [Vec4::W, Vec4::W, Vec4::ONE, Vec4::W]);
}

#[test]
fn a_cube_map_is_not_taken_for_a_panorama() {
    let mut image = red_and_white();
    image.layer_data.attributes.environment_map = Some(EnvironmentMap::Cube);
    assert!(read(&image, |path| Environment::load(path).unwrap_err().to_string().contains("cube map")));
}
