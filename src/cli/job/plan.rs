//! Splits a render into numbered tasks, whatever scheduler is to run them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use raylume::{Device, Error, Renderer};

use super::{Arguments, MOST_TASKS, quoted};
use crate::cli::options;
use crate::cli::replay::Replay;

/// The flags that a task is not given as they stand.
const OWN_FLAGS: &[&str] = &["scheduler", "parts", "output", "folder", "sbatch", "json", "device", "require_gpu"];

/// Its commands are for a POSIX shell, in which `$job` is the job's folder and `$task` counts from 1.
pub struct Plan {
    pub input: PathBuf,
    pub outputs: Vec<PathBuf>,
    pub tasks: u32,
    pub needs_gpu: bool,
    pub render: String,
    pub merge: Option<String>,
}

impl Plan {
    /// Refuses now whatever the tasks would refuse later.
    pub fn new(arguments: &Arguments, replay: &Replay) -> Result<Self> {
        let (tasks, needs_gpu) = (arguments.parts, needs_gpu(replay)?);
        let outputs =
            if arguments.output.is_empty() { vec![arguments.named(".png")] } else { arguments.output.clone() };
        ensure!(tasks <= MOST_TASKS, Error::Invalid(format!("a job has at most {MOST_TASKS} tasks, not {tasks}")));
        options::check_outputs(&outputs)?;
        rehearse(arguments, (tasks > 1).then_some([1, tasks]))?;

        let program = quoted(&[std::env::current_exe()?])?;
        let flags = quoted(&replay.words(|id| !OWN_FLAGS.contains(&id)))?;
        let device = if needs_gpu { "--device scheduled --require-gpu" } else { "--device cpu" };
        let render = format!("{program} render {flags} {device} --checkpoint \"$job/checkpoints/$task.exr\"");
        let to_outputs = output_flags(&outputs)?;
        let (render, merge) = if tasks == 1 {
            (format!("{render} {to_outputs}"), None)
        } else {
            let denoise = quoted(&replay.words(|id| id == "denoise"))?;
            let merge = format!("{program} merge \"$job\"/parts/*.exr {to_outputs} {denoise}");
            (
                format!("{render} --part \"$task/{tasks}\" -o \"$job/parts/$task.exr\""),
                Some(merge.trim_end().to_owned()),
            )
        };
        Ok(Self { input: std::path::absolute(&arguments.scene.input)?, outputs, tasks, needs_gpu, render, merge })
    }
}

fn needs_gpu(replay: &Replay) -> Result<bool> {
    let device = replay.words(|id| id == "device").pop().unwrap_or_else(|| "gpu".into()).to_ascii_lowercase();
    let is_cpu = device == "cpu";
    ensure!(
        is_cpu || ["auto", "gpu", "scheduled"].iter().any(|&choice| device == choice),
        Error::Invalid("--device: the scheduler chooses a job's GPUs, so give gpu or cpu".to_owned())
    );
    ensure!(
        !is_cpu || replay.words(|id| id == "require_gpu").is_empty(),
        Error::Invalid("--require-gpu contradicts --device cpu".to_owned())
    );
    Ok(!is_cpu)
}

/// Loads the scene and begins the first task, which runs every check that the library has.
fn rehearse(arguments: &Arguments, part: Option<[u32; 2]>) -> Result<()> {
    let mut options = arguments.pieces.render_options();
    ensure!(
        options.part.is_none() && options.checkpoint.is_none(),
        Error::Invalid("a job gives each task its own --part and --checkpoint; use --parts and --folder".to_owned())
    );
    ensure!(
        part.is_none() || options.time_limit.is_none(),
        Error::Invalid("--time-limit would leave parts unfinished, and those cannot be merged".to_owned())
    );
    arguments.denoise.check()?;
    options.part = part;
    Renderer::new(&arguments.scene.load()?, &Device::cpu())?.render_with(&options, |_| ControlFlow::Break(()))?;
    Ok(())
}

/// A relative path starts with a dot, so that it is never taken for a flag.
fn output_flags(outputs: &[PathBuf]) -> Result<String> {
    quoted(&Vec::from_iter(outputs.iter().flat_map(|path| ["-o".into(), Path::new(".").join(path)])))
}
