//! What a caller tells one render, and is told by it.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use crate::{Error, Region, Result, Settings};

/// An EXR channel holds a sample count exactly up to this.
const MOST_SAVED_SAMPLES: usize = 1 << 24;

/// Which piece of a picture to render, and how to safeguard it. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// Renders only these pixels, to a film of their size.
    pub region: Option<Region>,
    /// `[i, n]` renders the i-th of n shares of the samples, from 1. Saved as EXR, it is a part for [`merge`](crate::merge).
    pub part: Option<[u32; 2]>,
    /// An EXR file to carry on from if it exists, and to save progress in.
    pub checkpoint: Option<PathBuf>,
    /// How often the checkpoint is saved: every minute by default, and always at the end.
    pub checkpoint_interval: Duration,
    /// Stops sampling after about this long. Every pixel still gets at least one sample.
    pub time_limit: Option<Duration>,
    /// Whether passes include the [ground truth](crate::Pass), as they do by default. Without it, depth and id are
    /// those of the sample nearest the pixel's centre, which is all that denoising needs.
    pub ground_truth: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        let checkpoint_interval = Duration::from_secs(60);
        Self { region: None, part: None, checkpoint: None, checkpoint_interval, time_limit: None, ground_truth: true }
    }
}

impl RenderOptions {
    /// The pixels and the sample indices to render.
    pub(super) fn extent(&self, settings: &Settings) -> Result<(Region, Range<u32>)> {
        let Settings { width, height, samples, .. } = *settings;
        let region = self.region.unwrap_or(Region::whole(width, height));
        let [index, count] = self.part.unwrap_or([1, 1]);
        let fits = |start: u32, length: u32, side: u32| length > 0 && start.saturating_add(length) <= side;
        let end_of = |index: u32| (u64::from(index) * u64::from(samples) / u64::from(count)) as u32;
        let problem = if !fits(region.left, region.width, width) || !fits(region.top, region.height, height) {
            format!("the region {region} must have pixels, and lie within the picture of {width} × {height}")
        } else if !(1..=count).contains(&index) {
            format!("there is no part {index} of {count}: they are numbered from 1")
        } else if self.part.is_some() && settings.noise_threshold.is_some() {
            "a part cannot have a noise threshold, since it does not know the noise of the whole".to_owned()
        } else if (self.part.is_some() || self.checkpoint.is_some())
            && (end_of(index - 1)..end_of(index)).len() > MOST_SAVED_SAMPLES
        {
            format!("a part or a checkpoint holds at most {MOST_SAVED_SAMPLES} samples of a pixel")
        } else {
            return Ok((region, end_of(index - 1)..end_of(index)));
        };
        Err(Error::Invalid(problem))
    }
}

/// How far a render has come, counted in samples of all pixels together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Paths that are traced, or that adaptive sampling has spared.
    pub paths_done: u64,
    /// Paths in the whole render, if it is not stopped.
    pub paths_total: u64,
    /// Paths that a checkpoint held at the start.
    pub paths_resumed: u64,
    /// A setback since the last report, which the render has got over.
    pub warning: Option<String>,
}
