//! The flags of `raylume job`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::Resettable;

use crate::cli::console::Report;
use crate::cli::denoise::DenoiseOption;
use crate::cli::frames::Frames;
use crate::cli::long_render::LongRenderOptions;
use crate::cli::options::{DeviceOptions, SceneOptions};
use crate::cli::outputs::OutputOptions;

#[derive(Clone, clap::ValueEnum)]
pub enum Scheduler {
    Slurm,
}

/// Unlike `render`, a job writes no movies.
const OUTPUT_HELP: &str = "A .png, .jpg, .exr or .hdr file to write; may be repeated. #### in its name stands for a \
    frame's number [default: INPUT's stem with .png, here]";

#[derive(clap::Args)]
#[command(
    mut_arg("output", |flag| flag.help(OUTPUT_HELP)),
    mut_arg("part", |flag| flag.hide(true)),
    mut_arg("checkpoint", |flag| flag.hide(true)),
    mut_arg("checkpoint_interval", |flag| flag.requires(Resettable::Reset)),
    mut_arg("require_gpu", |flag| flag.hide(true)),
    mut_arg("device", |flag| flag.help("gpu asks the scheduler for one GPU for each task; cpu asks for none")
        .default_value("gpu"))
)]
pub struct Arguments {
    /// The scheduler that is to run it
    #[arg(long = "for", value_name = "SCHEDULER", ignore_case = true)]
    pub scheduler: Scheduler,
    /// Share the samples among this many tasks, and merge their parts [default: 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub parts: Option<u32>,
    /// Share these frames among the tasks: FIRST-LAST, or all
    #[arg(long, value_name = "A-B", conflicts_with = "frame")]
    pub frames: Option<Frames>,
    /// Frames for each task, which loads the scene once [default: 1, or as many as make 1000 tasks]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames_per_task: Option<u32>,
    /// Keep the finished frames that exist already, whatever they show
    #[arg(long)]
    pub skip_existing: bool,
    #[command(flatten)]
    pub output: OutputOptions,
    /// Where the scripts, logs, checkpoints and parts go [default: INPUT's stem with -job, here]
    #[arg(long, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// An option for sbatch, as in --sbatch --partition=gpu; may be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, value_parser = sbatch_option)]
    pub sbatch: Vec<String>,
    #[command(flatten)]
    pub denoise: DenoiseOption,
    #[command(flatten)]
    pub report: Report,
    #[command(flatten)]
    pub long_render: LongRenderOptions,
    #[command(flatten)]
    pub device: DeviceOptions,
    #[command(flatten)]
    pub scene: SceneOptions,
}

fn sbatch_option(text: &str) -> Result<String> {
    let name = text.split('=').next().unwrap_or(text);
    ensure!(name.starts_with("--") && !name.contains(' '), "give one long option, as in --partition=gpu");
    ensure!(!["--array", "--wrap"].contains(&name), "the job sets that itself");
    Ok(text.to_owned())
}
