//! Round values along a colour bar.

/// A bar has at most one tick more than this.
const MOST_STEPS: f64 = 7.0;

/// The share of the way from the first of `range` to the second at which each lies, and its text.
pub(super) fn ticks([from, to]: [f64; 2]) -> Vec<(f32, String)> {
    let (least, greatest, largest) = (from.min(to), from.max(to), from.abs().max(to.abs()));
    let rough = greatest / MOST_STEPS - least / MOST_STEPS;
    if !rough.is_normal() || rough < largest * 1e-13 {
        let plain = (from as f32).to_string();
        return vec![(0.5, with_minus(if plain.len() > 10 { format!("{from:.3e}") } else { plain }))];
    }
    let power = rough.log10().floor() as i32;
    let steps = [(1.0, power), (2.0, power), (5.0, power)].map(|(digit, power)| (digit * 10f64.powi(power), power));
    let found = steps.into_iter().find(|&(step, _)| step >= rough * (1.0 - 1e-6));
    let (step, power) = found.unwrap_or((10f64.powi(power + 1), power + 1));
    let text = |value: f64| match value {
        0.0 if power >= 0 || largest < 1e-3 => "0".to_owned(),
        _ if (1e-3..1e6).contains(&largest) => format!("{value:.*}", (-power).max(0) as usize),
        _ => {
            // All have the power of ten of the largest, so that they are read together.
            let common = largest.log10().floor() as i32;
            format!("{:.*}e{common}", (common - power).max(0) as usize, value / 10f64.powi(common))
        }
    };
    // An end that was stored as an f32 may fall just short of its round value.
    let multiples = (least / step - 1e-4).ceil() as i64..=(greatest / step + 1e-4).floor() as i64;
    let share = |value: f64| ((value / 2.0 - from / 2.0) / (to / 2.0 - from / 2.0)) as f32;
    multiples.map(|multiple| multiple as f64 * step).map(|value| (share(value), with_minus(text(value)))).collect()
}

fn with_minus(number: String) -> String {
    number.replace('-', "−")
}
