//! The flags that choose a part of a render, limit it or safeguard it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use raylume::{Error, Inputs, Region, RenderOptions};

use super::frames::numbered;
use super::outputs::is_exr;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Long renders")]
pub struct LongRenderOptions {
    /// Stop sampling after this long, and write what there is
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Save progress in this EXR file, and carry on from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// How often the checkpoint is saved [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "checkpoint")]
    checkpoint_interval: Option<Duration>,
    /// Render the I-th of N shares of the samples, to an EXR file for `merge`
    #[arg(long, value_name = "I/N", value_parser = part)]
    pub part: Option<[u32; 2]>,
    /// Render only these pixels
    #[arg(long, value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = region)]
    region: Option<Region>,
}

impl LongRenderOptions {
    /// With the frame's own checkpoint.
    pub fn of_frame(&self, frame: u32) -> Self {
        Self { checkpoint: self.checkpoint.as_ref().map(|checkpoint| numbered(checkpoint, frame)), ..self.clone() }
    }

    pub fn render_options(&self) -> RenderOptions {
        let mut options = RenderOptions::default();
        (options.time_limit, options.part, options.region) = (self.time_limit, self.part, self.region);
        options.checkpoint.clone_from(&self.checkpoint);
        options.checkpoint_interval = self.checkpoint_interval.unwrap_or(options.checkpoint_interval);
        options
    }

    pub fn check(&self, outputs: &[PathBuf]) -> Result<()> {
        let checkpoint = Inputs::new(self.checkpoint.as_slice());
        for output in outputs {
            let refusal = |problem: &str| Error::Invalid(format!("{}: {problem}", output.display()));
            ensure!(self.part.is_none() || is_exr(output), refusal("a part must be written to an .exr file"));
            let is_checkpoint = checkpoint.contains(output);
            ensure!(!is_checkpoint, refusal("the picture would replace its checkpoint; give them different names"));
        }
        Ok(())
    }
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn numbers<const COUNT: usize>(text: &str, separator: char) -> Option<[u32; COUNT]> {
    text.split(separator).map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn part(text: &str) -> Result<[u32; 2]> {
    numbers(text, '/')
        .filter(|[index, count]| (1..=*count).contains(index))
        .context("give I/N with I from 1 to N, as in 2/8")
}

fn region(text: &str) -> Result<Region> {
    let [left, top, width, height] = numbers(text, ',').context("give four numbers of pixels, as in 100,50,320,240")?;
    Ok(Region { left, top, width, height })
}
