//! Automatic exposure, for models whose lights come in real units.

use crate::cpu::CpuTile;
use crate::film::Region;
use crate::pack::Packed;

const LONGEST_SIDE: u32 = 64;
const SAMPLES: u32 = 16;
/// This share of the lit pixels comes out darker than `HIGHLIGHT`.
const QUANTILE: f64 = 0.9;
const HIGHLIGHT: f32 = 0.7;

/// The stops to add to the scene's exposure. They come from a thumbnail on the CPU, so every device gets the same.
pub(crate) fn metered_stops(scene: &Packed) -> f32 {
    if !scene.scene.auto_exposure {
        return 0.0;
    }
    let small = scene.thumbnail(LONGEST_SIDE);
    let size = small.frame.size;
    let mut tile = CpuTile::new(&small, Region::whole(size.x, size.y), 0);
    tile.advance(&small, 0..size.y, SAMPLES);

    let mut lit: Vec<f32> = tile.read().pixels.iter().map(|pixel| pixel.truncate().max_element()).collect();
    lit.retain(|&value| value > 0.0);
    lit.sort_by(f32::total_cmp);
    lit.get((lit.len() as f64 * QUANTILE) as usize).map_or(0.0, |bright| (HIGHLIGHT / bright).log2())
}
