use glam::{Vec3, Vec4};

use super::ticks::ticks;
use super::*;
use crate::scene::Key;
use crate::{Device, Film, Object, RenderOptions, Renderer, SceneBuilder};

fn ramp(range: [f64; 2]) -> Legend {
    Legend { title: "Height (Å)".to_owned(), key: Key::Ramp { colors: vec![Vec3::Z, Vec3::X], range } }
}

fn categories(count: usize) -> Legend {
    let key = Key::Categories((0..count).map(|index| (format!("Chain {index}"), Vec3::Y)).collect());
    Legend { title: "Chain".to_owned(), key }
}

fn film(legend: Legend, [width, height]: [u32; 2], color: Vec4) -> Film {
    let overlay = Overlay { legend, picture: UVec2::new(width, height), region: Region::whole(width, height) };
    let mut film = Film { overlay: Some(overlay), ..Film::new(width, height) };
    film.pixels.fill(color);
    film
}

#[test]
fn ticks_are_round_and_within_the_range() {
    let texts = |range| ticks(range).into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" ");
    assert_eq!(texts([3.7, 96.2]), "20 40 60 80");
    assert_eq!(texts([-0.299_999_9, 0.299_999_9]), "−0.3 −0.2 −0.1 0.0 0.1 0.2 0.3");
    assert_eq!(texts([0.0, 2.2e9]), "0 0.5e9 1.0e9 1.5e9 2.0e9");
    assert_eq!(texts([1e-7, 5e-7]), "1e−7 2e−7 3e−7 4e−7 5e−7");
    assert_eq!(texts([1000.0, 1000.2]), "1000.00 1000.05 1000.10 1000.15 1000.20");
    assert_eq!(ticks([2.5, 2.5]), [(0.5, "2.5".to_owned())]);
    assert_eq!(ticks([-10.0, 30.0])[1], (0.25, "0".to_owned()));
}

#[test]
fn a_bar_runs_upwards_at_the_right_edge_of_dark_and_clear_pictures() {
    for under in [Vec4::W, Vec4::ZERO] {
        let film = film(ramp([0.0, 1.0]), [480, 320], under);
        let pixels = film.to_srgb8();
        let is_of_bar = |[red, green, blue, alpha]: [u8; 4]| green == 0 && alpha == 255 && red.max(blue) > 128;
        let bar: Vec<_> = pixels.iter().copied().filter(|&pixel| is_of_bar(pixel)).collect();
        assert!(bar.len() > 900 && bar[0][0] > 250 && bar[bar.len() - 1][2] > 250);
        let plain = Film { overlay: None, ..film }.to_srgb8();
        assert!((0..pixels.len()).all(|index| index % 480 > 400 || pixels[index] == plain[index]));
    }
}

#[test]
fn a_long_list_is_cut_short() {
    let swatches = |count| {
        let pixels = film(categories(count), [400, 400], Vec4::W).to_opaque_srgb8();
        let rows: Vec<_> = pixels.chunks(400).map(|row| row.contains(&[0, 255, 0])).collect();
        rows.windows(2).filter(|pair| pair == &[false, true]).count()
    };
    assert_eq!([0, 3, 17, 1000].map(swatches), [0, 3, 17, 16]);
}

#[test]
fn any_legend_stays_near_the_edge_of_any_picture() {
    let title = "\u{202e}<b>\n長\u{301}{}".repeat(1000);
    let ranges = [[f64::MIN, f64::MAX], [f64::NAN, 1.0], [0.0, f64::INFINITY], [1.0, -1.0], [0.0, 1e-307], [1e300; 2]];
    let odd = ranges.map(|range| Legend { title: title.clone(), key: Key::Ramp { colors: Vec::new(), range } });
    for (legend, size) in
        odd.iter().flat_map(|legend| [[1, 1], [300, 2], [2, 300], [90, 90]].map(|size| (legend, size)))
    {
        let pixels = film(legend.clone(), size, Vec4::W).to_opaque_srgb8();
        assert!(pixels.chunks(size[0] as usize).all(|row| row[..row.len() / 2].iter().all(|&pixel| pixel == [0; 3])));
    }
}

#[test]
fn regions_and_merged_parts_show_the_same_legend_and_radiance_has_none() {
    let folder = tempfile::tempdir().unwrap();
    let render = |legend: Option<Legend>, options: RenderOptions| {
        let mut builder = SceneBuilder::new();
        builder.add(Object::sphere([0.0; 3], 1.0)).settings().resize(Some(64), Some(48));
        (builder.settings().samples, builder.origins.legend) = (1, legend);
        Renderer::new(&builder.build().unwrap(), &Device::cpu())
            .unwrap()
            .render_with(&options, |_| std::ops::ControlFlow::Continue(()))
            .unwrap()
    };
    let plain = render(None, RenderOptions::default());
    for legend in [ramp([0.0, 1.0]), categories(3)] {
        let whole = render(Some(legend.clone()), RenderOptions::default());
        assert!(whole.pixels == plain.pixels && whole.to_srgb8() != plain.to_srgb8());

        let region = Region { left: 56, top: 20, width: 8, height: 20 };
        let piece = render(Some(legend.clone()), RenderOptions { region: Some(region), ..RenderOptions::default() });
        assert_eq!(piece.to_srgb8(), crate::film::crop(&whole.to_srgb8(), 64, region));

        let path = folder.path().join("part.exr");
        render(Some(legend), RenderOptions { part: Some([1, 1]), ..RenderOptions::default() }).save(&path).unwrap();
        assert_eq!(crate::merge(&[path]).unwrap().to_srgb8(), whole.to_srgb8());
    }
}
