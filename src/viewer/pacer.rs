//! Decides how much to trace at a time, so that the window gets its turn on the device in every frame.

use std::time::Duration;

use crate::film::Region;
use crate::render::schedule::{Pace, ROW_GROUP};

/// Leaves a quarter of a frame at 60 Hz for drawing.
const BATCH_TIME: Duration = Duration::from_millis(12);
/// A software adapter takes about this long to draw the window, so quicker and coarser pictures would go unseen.
const SOFTWARE_BATCH_TIME: Duration = Duration::from_millis(36);
/// The picture is coarse until the scene has been unchanged for this long.
pub(super) const SETTLING_TIME: Duration = Duration::from_millis(150);
const SLOWEST_REFRESH: Duration = Duration::from_millis(250);

pub(super) struct Pacer {
    pace: Pace,
    batch_time: Duration,
    /// A batch this small is all overhead, so a smaller one would be no quicker.
    least_paths: u64,
    divisor: u32,
}

impl Pacer {
    pub fn new(traces_on_real_gpu: bool, draws_in_software: bool) -> Self {
        Self {
            pace: Pace::new(traces_on_real_gpu),
            batch_time: if draws_in_software { SOFTWARE_BATCH_TIME } else { BATCH_TIME },
            least_paths: if traces_on_real_gpu { 1 << 13 } else { 1 << 9 },
            divisor: 1,
        }
    }

    /// The paths that fit in a frame.
    fn budget(&self) -> u64 {
        self.pace.budget
    }

    /// The paths for the next batch of `region`. Batches are rounded up to groups of rows, so this rounds down.
    pub fn batch_paths(&self, region: Region) -> u64 {
        let (budget, group) = (self.budget(), ROW_GROUP * u64::from(region.width));
        if (group..region.area() as u64).contains(&budget) { budget / group * group } else { budget }
    }

    pub fn observe(&mut self, paths: u64, took: Duration) {
        self.pace.observe(paths, took, self.batch_time);
        self.pace.budget = self.pace.budget.max(self.least_paths);
    }

    /// What to divide both sides by while things move, so that every frame shows a whole new picture.
    pub fn divisor(&mut self, pixels: u64) -> u32 {
        let needed = (pixels as f64 / self.budget() as f64).sqrt();
        // Some slack either way keeps the sharpness from flickering.
        if needed > 1.1 * f64::from(self.divisor) || needed < 0.85 * f64::from(self.divisor - 1) {
            self.divisor = (needed.ceil() as u32).max(1);
        }
        self.divisor
    }

    /// The samples to add to every pixel before the picture can next be shown.
    pub fn pass_samples(&self, pixels: u64) -> u32 {
        (self.budget() / pixels).clamp(1, u32::MAX.into()) as u32
    }
}

/// How long a picture of this age stays on show: the longer it has converged, the less a new one differs.
pub(super) fn refresh_interval(age: Duration) -> Duration {
    (age / 8).min(SLOWEST_REFRESH)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::schedule::Schedule;

    const FULL_HD: [u32; 2] = [1920, 1080];
    const FRAME: Duration = Duration::from_micros(16_667);
    /// Paths a second that give one sample of full HD in every frame.
    const JUST_RIGHT: f64 = 1920.0 * 1080.0 / 0.012;

    /// A pretended device, whose every batch also costs a fixed time and varies by a tenth.
    struct Bench {
        pacer: Pacer,
        speed: f64,
        overhead: Duration,
        batches: Vec<Duration>,
    }

    impl Bench {
        fn new(speed: f64) -> Self {
            Self { pacer: Pacer::new(true, false), speed, overhead: Duration::from_micros(300), batches: Vec::new() }
        }

        /// The samples and the time of one pass.
        fn pass(&mut self, [width, height]: [u32; 2]) -> (u32, Duration) {
            let samples = self.pacer.pass_samples(u64::from(width * height));
            let region = Region { width, height, ..Region::default() };
            let mut schedule = Schedule::new(region, 0, samples);
            let first = self.batches.len();
            while let Some(batch) = schedule.next(self.pacer.batch_paths(region)) {
                let jitter = 1.0 + 0.05 * (self.batches.len() as f64 * 2.4).sin();
                let took = self.overhead + Duration::from_secs_f64(batch.paths as f64 * jitter / self.speed);
                self.pacer.observe(batch.paths, took);
                self.batches.push(took);
            }
            (samples, self.batches[first..].iter().sum())
        }

        /// The divisor and the time of each frame of a drag, once the pacer has had five to learn.
        fn drag(&mut self) -> Vec<(u32, Duration)> {
            let frame = |_| {
                let divisor = self.pacer.divisor(1920 * 1080);
                (divisor, self.pass(FULL_HD.map(|side| side.div_ceil(divisor))).1)
            };
            (0..60).map(frame).collect::<Vec<_>>().split_off(5)
        }

        /// The share of the device's speed that a pass at rest puts to use. No batch may outlast a frame.
        fn rest(&mut self) -> f64 {
            self.batches.clear();
            let (samples, took) = self.pass(FULL_HD);
            assert!(self.batches.iter().all(|&took| took < FRAME), "{:?}", self.batches);
            f64::from(samples) * 1920.0 * 1080.0 / took.as_secs_f64() / self.speed
        }
    }

    #[test]
    fn a_device_100_times_too_slow_moves_coarsely_at_the_full_frame_rate() {
        let mut bench = Bench::new(JUST_RIGHT / 100.0);
        let frames = bench.drag();
        assert!(frames.iter().all(|&(divisor, took)| divisor == frames[0].0 && took < FRAME), "{frames:?}");
        assert!((10..=11).contains(&frames[0].0), "{frames:?}");
        assert!(bench.rest() > 0.9);
    }

    #[test]
    fn a_device_100_times_too_fast_moves_sharply_and_takes_many_samples_a_frame() {
        let mut bench = Bench::new(JUST_RIGHT * 100.0);
        let frames = bench.drag();
        assert!(frames.iter().all(|&(divisor, took)| divisor == 1 && took < FRAME), "{frames:?}");
        assert!(bench.pacer.pass_samples(1920 * 1080) > 80);
        assert!(bench.rest() > 0.9);
    }

    #[test]
    fn the_pace_follows_a_view_that_turns_heavy_and_light_again() {
        let mut bench = Bench::new(JUST_RIGHT);
        for (slowdown, divisors) in [(0.5, 1..=1), (50.0, 7..=8), (0.5, 1..=1)] {
            bench.speed = JUST_RIGHT / slowdown;
            let frames = bench.drag();
            assert!(frames.iter().all(|(divisor, took)| divisors.contains(divisor) && *took < FRAME), "{frames:?}");
        }
    }

    #[test]
    fn overhead_longer_than_a_frame_does_not_shrink_the_picture_to_nothing() {
        let mut bench = Bench { overhead: 2 * FRAME, ..Bench::new(JUST_RIGHT) };
        assert!(bench.drag().iter().all(|&(divisor, _)| divisor <= 16));
    }
}
