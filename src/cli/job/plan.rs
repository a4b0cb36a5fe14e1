//! Splits a render into numbered tasks, whatever scheduler is to run them.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use raylume::{Device, Error, Inputs, Renderer, Scene};

use super::Arguments;
use crate::cli::frames::Sequence;
use crate::cli::outputs::{self, Names};
use crate::cli::replay::{Replay, shell_line};

const MOST_TASKS: u32 = 10_000;
/// What Slurm allows in one array unless its `MaxArraySize` is raised.
pub const USUAL_MOST_TASKS: u32 = 1000;
const USUAL_PARTS: u32 = 8;
const MOST_FRAMES: u32 = 1_000_000;

/// The flags that a task is not given as they stand.
const OWN_FLAGS: &[&str] = &[
    "scheduler",
    "parts",
    "frames",
    "frames_per_task",
    "skip_existing",
    "turntable",
    "output",
    "stem",
    "folder",
    "sbatch",
    "json",
    "device",
    "require_gpu",
];

/// Its commands are for a POSIX shell, in which `$job` is the job's folder and `$task` counts from 1.
pub struct Plan {
    pub input: PathBuf,
    /// Every file that the scene reads.
    pub files: Vec<PathBuf>,
    pub outputs: Vec<PathBuf>,
    pub tasks: u32,
    pub needs_gpu: bool,
    pub render: String,
    pub merge: Option<String>,
}

impl Plan {
    /// Refuses now whatever the tasks would refuse later.
    pub fn new(arguments: &Arguments, replay: &Replay, program: &[OsString]) -> Result<Self> {
        let needs_gpu = needs_gpu(replay)?;
        arguments.denoise.check()?;
        let scene = arguments.scene.load_unposed(|_| ())?;
        let sequence = Sequence::new(arguments.frames, &arguments.scene, &scene);

        let program = quoted(program)?;
        let flags = quoted(&replay.words(|id| !OWN_FLAGS.contains(&id)))?;
        let device = if needs_gpu { "--device scheduled --require-gpu" } else { "--device cpu" };
        // Left to itself, a task would turn once within its own frames.
        let turn = sequence.as_ref().and_then(|sequence| sequence.timing.turntable);
        let turn = turn.map(|frames| format!(" --turntable {frames}")).unwrap_or_default();
        let mut names = arguments.output.names(&arguments.scene.input, ".png");
        outputs::check_writable(&names.take_movies())?;
        let names = names.with_passes_of(&scene).sparing(&Inputs::new(scene.files()), sequence.as_ref())?;
        let plan = Self {
            input: std::path::absolute(&arguments.scene.input)?,
            files: scene.files().iter().filter(|file| !file.exists() || file.is_file()).cloned().collect(),
            outputs: Vec::new(),
            tasks: 1,
            needs_gpu,
            render: format!("{program} render {flags}{turn} {device}"),
            merge: None,
        };
        let first = sequence.as_ref().map(|sequence| scene.at_frame(*sequence.frames.start(), &sequence.timing));
        let first = first.transpose()?.unwrap_or(scene);
        match sequence.filter(|_| arguments.scene.frame.is_none()) {
            Some(sequence) => plan.in_frames(arguments, &names, &first, &sequence),
            None => plan.in_parts(arguments, &names, &first, &program, replay),
        }
    }

    fn in_parts(
        mut self,
        arguments: &Arguments,
        names: &Names,
        scene: &Scene,
        program: &str,
        replay: &Replay,
    ) -> Result<Self> {
        let tasks = arguments.parts.unwrap_or(USUAL_PARTS);
        ensure!(
            arguments.frames_per_task.is_none() && !arguments.skip_existing,
            Error::Invalid("--frames-per-task and --skip-existing need --frames".to_owned())
        );
        self.outputs = names.at(arguments.scene.frame);
        outputs::check_writable(&self.outputs)?;
        rehearse(arguments, scene, tasks, (tasks > 1).then_some([1, tasks]))?;

        let render = format!(r#"{} --checkpoint "$job/checkpoints/$task.exr""#, self.render);
        if tasks == 1 {
            return Ok(Self { render: format!("{render} {}", name_flags(names)?), ..self });
        }
        let outputs = output_flags(&self.outputs)?;
        let denoise = quoted(&replay.words(|id| id == "denoise"))?;
        let merge = format!(r#"{program} merge "$job"/parts/*.exr {outputs} {denoise}"#);
        let render = format!(r#"{render} --part "$task/{tasks}" -o "$job/parts/$task.exr""#);
        Ok(Self { tasks, render, merge: Some(merge.trim_end().to_owned()), ..self })
    }

    fn in_frames(self, arguments: &Arguments, names: &Names, scene: &Scene, sequence: &Sequence) -> Result<Self> {
        let (first, last) = sequence.frames.clone().into_inner();
        let count = last - first + 1;
        ensure!(
            arguments.parts.is_none(),
            Error::Invalid("--parts splits one picture; leave it out, or choose a --frame".to_owned())
        );
        ensure!(count <= MOST_FRAMES, Error::Invalid(format!("a job has at most {MOST_FRAMES} frames, not {count}")));
        let each = arguments.frames_per_task.unwrap_or(count.div_ceil(USUAL_MOST_TASKS)).min(count);
        let tasks = count.div_ceil(each);
        rehearse(arguments, scene, tasks, None)?;

        let files = |frame: u32| names.at(Some(frame));
        if let Some(old) =
            (first..=last).flat_map(files).find(|file| file.exists()).filter(|_| !arguments.skip_existing)
        {
            let advice = "remove the old frames, or give --skip-existing to keep them";
            return Err(
                Error::Invalid(format!("{} exists, and may be of another render; {advice}", old.display())).into()
            );
        }
        outputs::make_folders(&files(first))?;
        outputs::check_writable(&files(first))?;

        // Either way, a task carries on after a requeue.
        let skip = if arguments.skip_existing { "--skip-existing" } else { "--skip-own" };
        let render = [
            format!("first=$(({first} + (task - 1) * {each}))"),
            format!("last=$((task < {tasks} ? first + {} : {last}))", each - 1),
            format!(
                r#"{} --frames "$first-$last" {skip} --checkpoint "$job/checkpoints/$task-#.exr" {}"#,
                self.render,
                name_flags(names)?
            ),
        ];
        Ok(Self { tasks, outputs: names.patterns(), render: render.join("\n"), ..self })
    }
}

/// A relative path starts with a dot, so that it is never taken for a flag.
fn output_flags(outputs: &[PathBuf]) -> Result<String> {
    quoted(&Vec::from_iter(outputs.iter().flat_map(|path| ["-o".into(), Path::new(".").join(path)])))
}

/// The flags by which `render` gives its pictures these names.
fn name_flags(names: &Names) -> Result<String> {
    match names {
        Names::Given(outputs) => output_flags(outputs),
        Names::Default { stem, .. } => quoted(&[OsString::from_iter(["--stem=".as_ref(), stem.as_os_str()])]),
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

/// Begins the first task, which runs every check that the library has.
fn rehearse(arguments: &Arguments, scene: &Scene, tasks: u32, part: Option<[u32; 2]>) -> Result<()> {
    let mut options = arguments.long_render.render_options();
    ensure!(tasks <= MOST_TASKS, Error::Invalid(format!("a job has at most {MOST_TASKS} tasks, not {tasks}")));
    ensure!(
        options.part.is_none() && options.checkpoint.is_none(),
        Error::Invalid("a job gives each task its own --part and --checkpoint; use --parts and --folder".to_owned())
    );
    ensure!(
        part.is_none() || options.time_limit.is_none(),
        Error::Invalid("--time-limit would leave parts unfinished, and those cannot be merged".to_owned())
    );
    options.part = part;
    Renderer::new(scene, &Device::cpu())?.render_with(&options, |_| ControlFlow::Break(()))?;
    Ok(())
}

/// The words as a shell must be given them.
pub fn quoted(words: &[impl AsRef<std::ffi::OsStr>]) -> Result<String> {
    let words: Vec<_> = words.iter().map(|word| word.as_ref().to_owned()).collect();
    Ok(shell_line(&words).ok_or_else(|| Error::Invalid(format!("a job's paths must be Unicode: {words:?}")))?)
}
