//! Turns the photons around a point into the light that it reflects.
//!
//! Twin of `shaders/caustics/map.wgsl`, which has the reasons and sources.

use glam::Vec3;

use crate::cpu::bsdf::layers::Bsdf;
use crate::cpu::bsdf::mixture::evaluate_bsdf;
use crate::cpu::medium::phase::evaluate_phase;
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::hash;
use crate::math::product;

pub(crate) struct PhotonCell {
    pub key: u32,
    pub bucket: u32,
    pub width: f32,
    pub share: f32,
}

#[inline(always)]
fn cell_side(grid: &PhotonGrid, point: Vec3, scale: f32, widest: f32) -> f32 {
    let from_camera = point - Vec3::new(grid.x.w, grid.y.w, grid.z.w);
    let reach = (from_camera.length() * grid.growth).max(grid.least_reach) * scale;
    f32::from_bits(reach.min(widest).to_bits() & 0x7f80_0000)
}

#[inline(always)]
pub(crate) fn photon_cell(
    scene: &Packed,
    grid: &PhotonGrid,
    point: Vec3,
    is_coarse: bool,
    widest_cell: f32,
) -> PhotonCell {
    let (is_in_medium, mut scale, mut widest) =
        (widest_cell != 0.0, if is_coarse { COARSENESS as f32 } else { 1.0 }, FAR);
    if is_in_medium {
        (scale, widest) = (scale * MEDIUM_WIDENING, (widest_cell.min(1e9) / grid.unit).max(grid.least_reach / 4.0));
    }
    // `floor` is a call into the C library on older processors.
    let floor = |v: Vec3| v.as_ivec3().saturating_sub(v.cmplt(v.as_ivec3().as_vec3()).into());
    let offset = (point - scene.uniforms.position).extend(1.0);
    let placed = Vec3::new(grid.x.dot(offset), grid.y.dot(offset), grid.z.dot(offset));
    let outer = cell_side(grid, placed, 2.828 * scale, 2.828 * widest);
    let side = cell_side(grid, (floor(placed * outer.recip()).as_vec3() + 0.5) * outer, scale, widest);
    let cell = floor(placed * side.recip()).as_uvec3();
    let kind = (u32::from(is_coarse) + 2 * u32::from(is_in_medium)).wrapping_mul(0x9e37_79b9);
    let row = hash(hash(cell.x.wrapping_add(side.to_bits().wrapping_add(kind))).wrapping_add(cell.y));
    let bucket = hash(row.wrapping_add(cell.z)) % scene.uniforms.photon_count;
    let share = if is_coarse { 1.0 } else { (COARSENESS - 1) as f32 } / COARSENESS as f32;
    PhotonCell { key: hash(row ^ hash(cell.z)), bucket, width: side * grid.unit, share }
}

#[inline]
pub(crate) fn cell_shrinking(sample: u32) -> f32 {
    (-(sample.saturating_add(1).ilog2() as f32) / 6.0).exp2()
}

pub(crate) fn is_coarse_photon(index: u32) -> bool {
    index.is_multiple_of(COARSENESS)
}

pub(crate) fn ticket_of(grid: &PhotonGrid, index: u32) -> u32 {
    hash((grid.salt & !TICKET_INDEX) + index + 1)
}

fn index_on(ticket: u32) -> u32 {
    let x = (ticket ^ ticket >> 16).wrapping_mul(0x4302_1123);
    let x = (x ^ x >> 15 ^ x >> 30).wrapping_mul(0x1d69_e2a5);
    ((x ^ x >> 16) & TICKET_INDEX) - 1
}

#[inline]
pub(crate) fn gather_photons(
    scene: &Packed,
    sample: u32,
    point: Vec3,
    bsdf: &Bsdf,
    most_bounces: u32,
    is_coarse: bool,
) -> Vec3 {
    let Some(map) = scene.photon_maps.of(sample) else { return Vec3::ZERO };
    let cell = photon_cell(scene, &map.grid, point, is_coarse, 0.0);
    let [count, ref tickets @ ..] = map.buckets[cell.bucket as usize];
    if count == 0 {
        return Vec3::ZERO;
    }
    let kept = count.min(BUCKET_PHOTONS);
    let mut flux = Vec3::ZERO;
    for photon in tickets[..kept as usize].iter().map(|&ticket| &map.photons[index_on(ticket) as usize]) {
        if photon.key == cell.key && photon.bounces <= most_bounces {
            let cosine = photon.direction.length();
            let direction = photon.direction / cosine;
            let evaluated = evaluate_bsdf(bsdf, direction);
            let slant = cosine.max(direction.dot(bsdf.basis.z_axis).abs() / MOST_SLANT_GAIN);
            flux += product(evaluated.value - evaluated.sharp, photon.power) / slant;
        }
    }
    flux * (count as f32 / (kept as f32 * (MEAN_SECTION * cell.width * cell.width * cell.share)))
}

pub(crate) fn gather_in_medium(
    scene: &Packed,
    sample: u32,
    (point, direction): (Vec3, Vec3),
    anisotropy: f32,
    most_bounces: u32,
    is_coarse: bool,
    widest_cell: f32,
) -> Vec3 {
    let Some(map) = scene.photon_maps.of(sample) else { return Vec3::ZERO };
    let cell = photon_cell(scene, &map.grid, point, is_coarse, widest_cell * cell_shrinking(sample));
    let [count, ref tickets @ ..] = map.buckets[cell.bucket as usize];
    let (kept, mut flux) = (count.min(BUCKET_PHOTONS), Vec3::ZERO);
    for photon in tickets[..kept as usize].iter().map(|&ticket| &map.photons[index_on(ticket) as usize]) {
        if photon.key == cell.key && photon.bounces <= most_bounces {
            flux += photon.power * evaluate_phase(anisotropy, direction.dot(photon.direction));
        }
    }
    flux * (count as f32 / (kept.max(1) as f32 * cell.width * cell.width * cell.width * cell.share))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_gives_its_index_back() {
        for (salt, index) in [(0, 0), (u32::MAX, 1 << 20), (0x1234_5678, 77)] {
            assert_eq!(index_on(ticket_of(&PhotonGrid { salt, ..PhotonGrid::default() }, index)), index);
        }
    }
}
