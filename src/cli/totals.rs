//! What `render` has done so far, for its report.

use std::time::Duration;

use raylume::{Calibration, Device, Names, Statistics};
use serde_json::Value;

use super::console;
use super::render_task::Outcome;

#[derive(Default)]
pub struct Totals {
    pub loading: Duration,
    pub compiling: Duration,
    pub seconds: f64,
    pub paths: u64,
    pub non_finite_samples: u64,
    pub written: u32,
    pub skipped: u32,
    pub outputs: Vec<String>,
    pub movies: Vec<String>,
    /// Each is told once.
    pub notes: Vec<String>,
    pub why_black: Option<String>,
    /// Of the device's.
    pub warnings_told: usize,
    pub last: Summary,
}

/// Of one picture.
#[derive(Default)]
pub struct Summary {
    pub size: Option<[u32; 2]>,
    pub samples: u32,
    pub mean_samples: f64,
    pub mean: Value,
    /// These two are those of its ground truth, if it has any.
    pub camera: Option<Calibration>,
    pub names: Option<Names>,
    pub line: String,
}

impl Totals {
    pub fn tell_warnings(&mut self, device: &Device) {
        let told = std::mem::replace(&mut self.warnings_told, device.warnings().len());
        device.warnings()[told..].iter().for_each(console::warn);
    }

    pub fn add(&mut self, Outcome { film, written, is_filmed, seconds, paths }: &Outcome) {
        let outputs: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
        let (samples, mean_samples) = (film.samples(), film.paths() as f64 / film.pixels().len() as f64);
        let none = if *is_filmed { "it to the movie" } else { "nothing" };
        let files = if outputs.is_empty() { none.into() } else { outputs.join(", ") };
        let taken = if mean_samples == f64::from(samples) {
            format!("{samples} samples")
        } else {
            format!("{mean_samples:.1} samples on average")
        };
        let line = format!("{files}: {taken} {}", speed(*paths, *seconds));
        let size = Some([film.width(), film.height()]);
        let (camera, names) = (film.calibration(), film.names().cloned());
        self.last = Summary { size, samples, mean_samples, mean: film.mean().into(), camera, names, line };
        self.seconds += seconds;
        self.paths += paths;
        self.non_finite_samples += film.non_finite_samples();
        self.written += u32::from(*is_filmed || !outputs.is_empty());
        self.outputs.extend(outputs);
    }

    pub fn summary(&self, is_sequence: bool) -> String {
        let Self { written, skipped, .. } = *self;
        let to = if self.movies.is_empty() { String::new() } else { format!(" to {}", self.movies.join(", ")) };
        let wrote = format!(
            "Wrote {written} frame{}{to} {}",
            if written == 1 { "" } else { "s" },
            speed(self.paths, self.seconds)
        );
        match (is_sequence, written, skipped) {
            (false, _, 0) => format!("Wrote {}", self.last.line),
            (_, _, 0) => wrote,
            (_, 0, _) => format!("Wrote nothing; {skipped} already there"),
            _ => format!("{wrote}; {skipped} already there"),
        }
    }
}

pub fn rate(paths: u64, seconds: f64) -> f64 {
    if seconds > 0.0 { paths as f64 / seconds } else { 0.0 }
}

fn speed(paths: u64, seconds: f64) -> String {
    format!("in {seconds:.2} s, {:.2} million paths/s", rate(paths, seconds) / 1e6)
}

pub fn add_statistics(statistics: Statistics, json: &mut Value, text: &mut String) {
    for (key, value) in [
        ("rays_per_path", statistics.rays_per_path),
        ("nodes_per_ray", statistics.nodes_per_ray),
        ("primitives_per_ray", statistics.primitives_per_ray),
        ("bytes_per_primitive", statistics.bytes_per_primitive),
    ] {
        json["stats"][key] = value.into();
        *text += &format!("\n{value:8.2} {}", key.replace('_', " "));
    }
}
