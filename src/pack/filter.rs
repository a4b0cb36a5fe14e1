//! The pixel filter, as a table to draw offsets from.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use super::records::FILTER_STEPS;

const WIDTH: f64 = 3.0;
/// The four-term window of Harris, "On the Use of Windows for Harmonic Analysis" (1978).
const TERMS: [f64; 4] = [0.35875, -0.48829, 0.14128, -0.01168];

/// The Blackman-Harris window's quantiles, in pixels from its middle.
pub(crate) static QUANTILES: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let share_below = |x: f64| {
        let waves = (1..4).map(|k| TERMS[k] * (TAU * k as f64 * x).sin() / (TAU * k as f64));
        x + waves.sum::<f64>() / TERMS[0]
    };
    let quantile = |step: u32| {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..30 {
            let middle = f64::midpoint(low, high);
            *(if share_below(middle) < f64::from(step) / f64::from(FILTER_STEPS) { &mut low } else { &mut high }) =
                middle;
        }
        ((low - 0.5) * WIDTH) as f32
    };
    (0..=FILTER_STEPS).map(quantile).collect()
});
