//! How far one job has come at one size.

use std::time::{Duration, Instant};

use super::orders::Job;
use crate::Settings;
use crate::film::Region;
use crate::render::schedule::Schedule;

/// A scene that has not changed for this long is at rest.
const RESTING_TIME: Duration = Duration::from_millis(700);

/// The samples of one job at one size.
pub(super) struct Accumulation {
    pub job: Box<Job>,
    pub region: Region,
    pub is_coarse: bool,
    pub schedule: Schedule,
    /// The samples that every pixel has.
    pub samples: u32,
    pub is_mid_pass: bool,
    pub started: Instant,
    /// Wall-clock time spent on this run, without the pauses.
    pub busy: Duration,
    pub shown: Option<Instant>,
    /// What it took to make the last picture from the sums.
    pub showing_time: Duration,
    /// Whether that picture is from Open Image Denoise.
    pub is_cleaned: bool,
}

impl Accumulation {
    pub fn new(job: Box<Job>, region: Region, is_coarse: bool, most_at_once: u32) -> Self {
        Self {
            job,
            region,
            is_coarse,
            schedule: Schedule::new(region, 0, 0).at_most(most_at_once),
            samples: 0,
            is_mid_pass: false,
            started: Instant::now(),
            busy: Duration::ZERO,
            shown: None,
            showing_time: Duration::ZERO,
            is_cleaned: false,
        }
    }

    pub fn is_at_rest(&self) -> bool {
        !self.is_coarse && (self.is_finished() || self.started.elapsed() >= RESTING_TIME)
    }

    pub fn denoising_strength(&self) -> f32 {
        self.job.preview.denoising_strength(self.samples, self.job.scene.settings.samples)
    }

    pub fn is_finished(&self) -> bool {
        !self.is_mid_pass && self.samples >= self.job.scene.settings.samples
    }
}

/// The picture with its sides divided by `divisor`, or by more if it would have too many pixels.
pub(super) fn region_within(settings: &Settings, mut divisor: u32, most_pixels: usize) -> Region {
    loop {
        let [width, height] = [settings.width, settings.height].map(|side| side.div_ceil(divisor));
        let region = Region::whole(width, height);
        if region.area() <= most_pixels.max(1) {
            return region;
        }
        divisor += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_too_large_for_the_device_is_traced_smaller() {
        let settings = Settings { width: 7680, height: 4320, ..Settings::default() };
        assert_eq!(region_within(&settings, 1, 1 << 21), Region { left: 0, top: 0, width: 1920, height: 1080 });
    }
}
