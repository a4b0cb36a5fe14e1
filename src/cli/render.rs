//! `raylume render`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use raylume::{Device, DeviceKind, Error, Renderer, Scene, Settings, Statistics, Traversal};
use serde_json::{Value, json};

use super::Interrupt;
use super::console::{self, Report};
use super::finish::DenoiseOption;
use super::frames::{Frames, Sequence, USUAL_DIGITS, numbered};
use super::options::{self, DeviceOptions, SceneOptions};
use super::pieces::PieceOptions;
use super::shot::{Outcome, Shot};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .png, .jpg, .exr or .hdr file to write; may be repeated. #### in its name stands for a frame's number
    /// [default: INPUT's stem with .png, here]
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Renders these frames of the animation: FIRST-LAST, or all
    #[arg(long, value_name = "A-B", conflicts_with = "frame")]
    frames: Option<Frames>,
    /// Leaves out each picture whose files all exist
    #[arg(long)]
    skip_existing: bool,
    #[command(flatten)]
    denoise: DenoiseOption,
    /// Also count rays per path, nodes and primitives per ray, and bytes per primitive
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    pieces: PieceOptions,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    scene: SceneOptions,
}

impl Arguments {
    fn outputs(&self, frame: Option<u32>) -> Vec<PathBuf> {
        if !self.output.is_empty() {
            let name = |output: &PathBuf| frame.map_or_else(|| output.clone(), |frame| numbered(output, frame));
            return self.output.iter().map(name).collect();
        }
        let mut name = self.scene.input.file_stem().unwrap_or("picture".as_ref()).to_owned();
        name.extend(frame.map(|frame| numbered(format!("-{USUAL_DIGITS}").as_ref(), frame).into_os_string()));
        name.push(self.pieces.part.map_or(".png".to_owned(), |[index, count]| format!("-{index}-of-{count}.exr")));
        vec![name.into()]
    }

    /// The shot of a frame or of the still, once it is known that its files can be written.
    fn shot(&self, frame: Option<u32>) -> Result<Shot<'_>> {
        let pieces = frame.map_or_else(|| self.pieces.clone(), |frame| self.pieces.of_frame(frame));
        let (outputs, options) = (self.outputs(frame), pieces.render_options());
        pieces.check(&outputs)?;
        let files = outputs.iter().chain(&options.checkpoint).filter(|_| frame.is_some());
        for folder in files.filter_map(|file| file.parent()) {
            let refusal = |error| Error::Invalid(format!("cannot make the folder {}: {error}", folder.display()));
            std::fs::create_dir_all(folder).map_err(refusal)?;
        }
        options::check_outputs(&outputs)?;
        // An unfinished frame would be taken for a finished one.
        Ok(Shot { options, outputs, denoise: &self.denoise, keeps_unfinished: frame.is_none() && !self.skip_existing })
    }
}

pub fn run(arguments: &Arguments, interrupt: &Interrupt) -> Result<ExitCode> {
    let Arguments { frames, scene: flags, denoise, pieces, .. } = arguments;
    if frames.is_none() && flags.chosen_frame().is_none() {
        arguments.shot(None)?;
    }
    if pieces.part.is_none() {
        denoise.check()?;
    }
    let started = Instant::now();
    let load = || Ok((flags.load_unposed(|settings| settings.passes |= denoise.is_on())?, started.elapsed()));
    let (device, (scene, loading)) = arguments.device.open_during("auto", load)?;
    if arguments.device.is_auto() && device.info().kind == DeviceKind::Cpu {
        console::tell("note: no GPU was found, so the CPU tracer is used");
    }

    let mut reel =
        Reel { arguments, interrupt, scene, device, renderer: None, tally: Tally { loading, ..Tally::default() } };
    let sequence = Sequence::new(*frames, flags, &reel.scene);
    match &sequence {
        Some(sequence) => {
            sequence.check_names(arguments.output.iter().chain(&pieces.render_options().checkpoint))?;
            for frame in sequence.frames.clone().take_while(|_| interrupt.status().is_none()) {
                reel.take(Some(frame), |scene| scene.at_frame(frame, &sequence.timing))?;
            }
        }
        None => reel.take(None, |scene| Ok(scene.clone()))?,
    }

    let (mut json, mut text) = (reel.json(), reel.tally.summary(sequence.is_some()));
    if let Some(renderer) = reel.renderer.filter(|_| arguments.stats) {
        add_statistics(renderer.statistics(), &mut json, &mut text);
    }
    arguments.report.print(&json, text)?;
    Ok(interrupt.status().unwrap_or(ExitCode::SUCCESS))
}

/// The pictures of one command, which share a renderer.
struct Reel<'a> {
    arguments: &'a Arguments,
    interrupt: &'a Interrupt,
    scene: Scene,
    device: Device,
    /// Made for the first picture that is not skipped.
    renderer: Option<Renderer>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    loading: Duration,
    compiling: Duration,
    seconds: f64,
    paths: u64,
    non_finite_samples: u64,
    written: u32,
    skipped: u32,
    outputs: Vec<String>,
    last: Summary,
}

/// Of one picture.
#[derive(Default)]
struct Summary {
    size: Option<[u32; 2]>,
    samples: u32,
    mean_samples: f64,
    mean: Value,
    line: String,
}

impl Reel<'_> {
    fn take(&mut self, frame: Option<u32>, pose: impl FnOnce(&Scene) -> raylume::Result<Scene>) -> Result<()> {
        if self.arguments.skip_existing && self.arguments.outputs(frame).iter().all(|output| output.is_file()) {
            self.tally.skipped += 1;
            return Ok(());
        }
        let (shot, started) = (self.arguments.shot(frame)?, Instant::now());
        let scene = pose(&self.scene)?;
        self.tally.loading += started.elapsed();
        let compiled = self.renderer.as_ref().map(Renderer::compile_time);
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer.update(&scene).map(|()| renderer)?,
            none => {
                let renderer = none.insert(Renderer::new(&scene, &self.device)?);
                self.interrupt.defer();
                let (Settings { width, height, samples, .. }, name) = (scene.settings(), &self.device.info().name);
                console::tell(format_args!("Rendering {width} × {height}, {samples} samples, on {name}"));
                renderer
            }
        };
        self.tally.loading += renderer.pack_time();
        if compiled != Some(renderer.compile_time()) {
            self.tally.compiling += renderer.compile_time();
        }
        self.tally.add(&shot.take(renderer, scene.settings(), self.interrupt)?);
        frame.inspect(|frame| console::tell(format_args!("Frame {frame}: wrote {}", self.tally.last.line)));
        Ok(())
    }

    fn json(&self) -> Value {
        let Self { arguments, scene, tally, renderer, .. } = self;
        let [width, height] = tally.last.size.unwrap_or([scene.settings().width, scene.settings().height]);
        let is_hardware = renderer.as_ref().is_some_and(|renderer| renderer.traversal() == Traversal::Hardware);
        json!({
            "device": self.device.info().name,
            "traversal": if is_hardware { "hardware" } else { "software" },
            "width": width,
            "height": height,
            "samples": tally.last.samples,
            "mean_samples": tally.last.mean_samples,
            "load_seconds": tally.loading.as_secs_f64(),
            "compile_seconds": tally.compiling.as_secs_f64(),
            "render_seconds": tally.seconds,
            "paths_per_second": rate(tally.paths, tally.seconds),
            "non_finite_samples": tally.non_finite_samples,
            "mean": tally.last.mean,
            "outputs": tally.outputs,
            "frames": tally.written,
            "skipped_frames": tally.skipped,
            "warnings": scene.warnings(),
            "denoiser": arguments.denoise.name().filter(|_| arguments.pieces.part.is_none()),
        })
    }
}

impl Tally {
    fn add(&mut self, Outcome { film, written, seconds, paths }: &Outcome) {
        let outputs: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
        let (samples, mean_samples) = (film.samples(), film.paths() as f64 / film.pixels().len() as f64);
        let files = if outputs.is_empty() { "nothing".into() } else { outputs.join(", ") };
        let taken = if mean_samples == f64::from(samples) {
            format!("{samples} samples")
        } else {
            format!("{mean_samples:.1} samples on average")
        };
        let line = format!("{files}: {taken} {}", speed(*paths, *seconds));
        let size = Some([film.width(), film.height()]);
        self.last = Summary { size, samples, mean_samples, mean: film.mean().into(), line };
        self.seconds += seconds;
        self.paths += paths;
        self.non_finite_samples += film.non_finite_samples();
        self.written += u32::from(!outputs.is_empty());
        self.outputs.extend(outputs);
    }

    fn summary(&self, is_sequence: bool) -> String {
        let Self { written, skipped, .. } = *self;
        let wrote =
            format!("Wrote {written} frame{} {}", if written == 1 { "" } else { "s" }, speed(self.paths, self.seconds));
        match (is_sequence, written, skipped) {
            (false, _, 0) => format!("Wrote {}", self.last.line),
            (_, _, 0) => wrote,
            (_, 0, _) => format!("Wrote nothing; {skipped} already there"),
            _ => format!("{wrote}; {skipped} already there"),
        }
    }
}

fn rate(paths: u64, seconds: f64) -> f64 {
    if seconds > 0.0 { paths as f64 / seconds } else { 0.0 }
}

fn speed(paths: u64, seconds: f64) -> String {
    format!("in {seconds:.2} s, {:.2} million paths/s", rate(paths, seconds) / 1e6)
}

fn add_statistics(statistics: Statistics, json: &mut Value, text: &mut String) {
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
