//! The first ray of a sample. The pixel filter is sampled, so every sample has the weight 1 in its own pixel alone.

use glam::{FloatExt, UVec2};

use super::sampler::{LENS_DRAW, PIXEL_DRAW, Sampler, draw};
use super::surface::Departure;
use super::warp::sample_disk;
use crate::pack::Packed;
use crate::pack::records::{FILTER_STEPS, NONE};

fn filter_offset(scene: &Packed, random: f32) -> f32 {
    if scene.frame.box_filter != 0 {
        return random - 0.5;
    }
    let place = random * FILTER_STEPS as f32;
    let entry = place as u32;
    scene.filter_quantile(entry).lerp(*scene.filter_quantile(entry + 1), place - entry as f32)
}

#[inline]
pub(super) fn camera_ray(scene: &Packed, pixel: UVec2, source: Sampler) -> Departure {
    let frame = &scene.frame;
    let random = draw(source, PIXEL_DRAW, 0);
    let from_middle = pixel.as_vec2() + 0.5 - frame.size.as_vec2() / 2.0;
    let on_film = (from_middle + random.truncate().map(|random| filter_offset(scene, random))) * frame.pixel_size;
    let aside = on_film.x * frame.right - on_film.y * frame.up;
    let media = frame.media.to_array().into_iter().rfold(0, |media, word| media << 32 | u128::from(word));
    if frame.orthographic != 0 {
        return Departure { origin: frame.position + aside, direction: frame.forward, skip: NONE, media };
    }
    let mut direction = frame.forward + aside;
    let mut origin = frame.position;
    if !scene.features.whitted && frame.aperture > 0.0 {
        let on_lens = sample_disk(draw(source, LENS_DRAW, 0).truncate()) * frame.aperture;
        let shift = on_lens.x * frame.right + on_lens.y * frame.up;
        origin += shift;
        direction -= shift / frame.focus_distance;
    }
    Departure { origin, direction: direction.normalize(), skip: NONE, media }
}
