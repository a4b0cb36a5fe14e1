//! A pixel's running sums. Samples are added in index order within fixed blocks, so batching changes no bit.

use glam::Vec4;

use crate::pack::records::Accumulator;

/// A block of samples up to this still has a finite sum.
const BRIGHTEST_SAMPLE: f32 = 1e36;

/// The one place that deals with infinite and NaN samples: they are counted, and taken as black.
#[inline]
pub(super) fn add_sample(sums: &mut Accumulator, value: Vec4) {
    let is_finite = value.abs().cmple(Vec4::splat(BRIGHTEST_SAMPLE)).all();
    sums.block += if is_finite { value } else { Vec4::W };
    sums.non_finite += u32::from(!is_finite);
    sums.count += 1;
}

/// Adds the block to the total and keeps the rounding error, by Knuth's two-sum.
pub(super) fn close_block(sums: &mut Accumulator) {
    let added = sums.block + sums.low;
    let total = sums.high + added;
    let taken = total - sums.high;
    sums.low = (sums.high - (total - taken)) + (added - taken);
    (sums.high, sums.block) = (total, Vec4::ZERO);
}

pub(super) fn mean_of(sums: &Accumulator) -> Vec4 {
    (sums.block + sums.low + sums.high) / sums.count.max(1) as f32
}
