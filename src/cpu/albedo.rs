//! Reads the tables of `pack::albedo`.

use glam::{FloatExt, Vec4};

use crate::pack::Packed;
use crate::pack::records::{ALBEDO_SIZE, GLASS_RATIOS};

#[derive(Clone, Copy)]
struct Between {
    entry: u32,
    fraction: f32,
}

fn between_entries(share: f32, entries: u32) -> Between {
    let place = share.clamp(0.0, 1.0) * (entries - 1) as f32;
    let entry = (place as u32).min(entries - 2);
    Between { entry, fraction: place - entry as f32 }
}

pub(super) fn specular_albedo(scene: &Packed, cosine: f32, roughness: f32) -> Vec4 {
    let (column, row) = (between_entries(cosine.sqrt(), ALBEDO_SIZE), between_entries(roughness, ALBEDO_SIZE));
    let first = row.entry * ALBEDO_SIZE + column.entry;
    let in_row = |entry: u32| scene.specular_albedo(entry).lerp(*scene.specular_albedo(entry + 1), column.fraction);
    in_row(first).lerp(in_row(first + ALBEDO_SIZE), row.fraction)
}

fn glass_albedo_at(scene: &Packed, entry: u32, ratio: Between) -> f32 {
    let first = entry * GLASS_RATIOS + ratio.entry;
    scene.glass_albedo(first).lerp(*scene.glass_albedo(first + 1), ratio.fraction)
}

pub(super) fn glass_albedo(scene: &Packed, cosine: f32, roughness: f32, eta: f32) -> f32 {
    let amplitude = (eta - 1.0) / (eta + 1.0);
    let ratio = between_entries(0.5 + amplitude.abs().sqrt().copysign(amplitude) / 1.82, GLASS_RATIOS);
    let (column, row) = (between_entries(cosine.sqrt(), ALBEDO_SIZE), between_entries(roughness, ALBEDO_SIZE));
    let first = row.entry * ALBEDO_SIZE + column.entry;
    let at = |entry: u32| glass_albedo_at(scene, entry, ratio);
    let in_row = |entry: u32| at(entry).lerp(at(entry + 1), column.fraction);
    in_row(first).lerp(in_row(first + ALBEDO_SIZE), row.fraction)
}
