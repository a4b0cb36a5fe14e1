//! `raylume render`

use std::ffi::OsStr;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use raylume::{Completion, Device, Error, Inputs, RenderOptions, Renderer, Scene, Settings, Stamp, Traversal};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::console::{self, Report};
use super::denoise::DenoiseOption;
use super::frames::{Frames, Sequence};
use super::interrupt::Interrupt;
use super::long_render::LongRenderOptions;
use super::movies::Movies;
use super::options::{DeviceOptions, SceneOptions};
use super::outputs::{self, Names, OutputOptions};
use super::render_task::{Outcome, RenderTask};
use super::totals::{Totals, add_statistics, rate};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    output: OutputOptions,
    /// Renders these frames of the animation: FIRST-LAST, or all
    #[arg(long, value_name = "A-B", conflicts_with = "frame")]
    frames: Option<Frames>,
    /// Leaves out each picture whose files all exist and are finished
    #[arg(long)]
    skip_existing: bool,
    /// Leaves out only those that this flag has written for the same scene and settings. It is how a job carries on.
    #[arg(long, hide = true, conflicts_with = "skip_existing")]
    skip_own: bool,
    #[command(flatten)]
    denoise: DenoiseOption,
    /// Also count rays per path, nodes and primitives per ray, and bytes per primitive
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    long_render: LongRenderOptions,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    scene: SceneOptions,
}

impl Arguments {
    /// The task of a frame or of the still, once it is known that its files can be written.
    fn task(&self, names: &Names, frame: Option<u32>) -> Result<RenderTask<'_>> {
        let long_render = frame.map_or_else(|| self.long_render.clone(), |frame| self.long_render.of_frame(frame));
        let (outputs, mut options) = (names.at(frame), long_render.render_options());
        options.ground_truth = outputs.iter().any(|output| outputs::is_exr(output));
        if frame.is_some() {
            outputs::make_folders(outputs.iter().chain(&options.checkpoint))?;
        }
        long_render.check(&outputs)?;
        outputs::check_writable(&outputs)?;
        Ok(RenderTask {
            options,
            outputs,
            denoise: &self.denoise,
            keeps_interrupted: frame.is_none(),
            is_filmed: false,
            id: None,
        })
    }

    /// Tells the picture of `scene` with these flags from any other.
    fn id(&self, scene: &Scene) -> u64 {
        let RenderOptions { region, part, .. } = self.long_render.render_options();
        xxh3_64(format!("{:?}", (scene.digest(), region, part, self.denoise.name())).as_bytes())
    }
}

pub fn run(arguments: &Arguments, interrupt: &Interrupt) -> Result<ExitCode> {
    let Arguments { frames, scene: flags, denoise, long_render, .. } = arguments;
    let ending = long_render.part.map_or(".png".to_owned(), |[index, count]| format!("-{index}-of-{count}.exr"));
    let mut names = arguments.output.names(&flags.input, &ending);
    if frames.is_none() && flags.chosen_frame().is_none() {
        arguments.task(&names, None)?;
    }
    let movie_names = names.take_movies();
    ensure!(
        movie_names.is_empty() || !(arguments.skip_existing || long_render.part.is_some()),
        Error::Invalid("a GIF or a video needs all of every frame, so leave out --skip-existing and --part".to_owned())
    );
    let movies = Movies::begin(&movie_names, flags.timing().fps)?;
    if long_render.part.is_none() {
        denoise.check()?;
    }
    let started = Instant::now();
    let load = || Ok((flags.load_unposed(|_| ())?, started.elapsed()));
    let (device, (mut scene, loading)) = arguments.device.open_during("auto", load)?;
    let (sequence, inputs) = (Sequence::new(*frames, flags, &scene), Inputs::new(scene.files()));
    let names = names.with_passes_of(&scene).sparing(&inputs, sequence.as_ref())?;
    outputs::check_spared(&inputs, &movie_names)?;
    let mut settings = scene.settings().clone();
    settings.passes |= denoise.is_on();
    scene.set_settings(settings)?;

    let totals = Totals { loading, warnings_told: device.warnings().len(), notes: scene.notes(), ..Totals::default() };
    let mut session =
        RenderSession { arguments, interrupt, names, movies, inputs, scene, device, renderer: None, totals };
    match &sequence {
        Some(sequence) => {
            sequence.check_names(&long_render.render_options().checkpoint)?;
            let mut frames = sequence.frames.clone().take_while(|_| interrupt.status().is_none());
            let rendered =
                frames.try_for_each(|at| session.render(Some(at), |scene| scene.at_frame(at, &sequence.timing)));
            let is_whole = rendered.is_ok() && session.totals.written as usize == sequence.frames.clone().count();
            let saved = std::mem::take(&mut session.movies).save(is_whole, &session.inputs);
            session.totals.movies = rendered.and(saved)?.iter().map(|path| path.display().to_string()).collect();
        }
        None => session.render(None, |scene| Ok(scene.clone()))?,
    }

    let (mut json, mut text) = (session.json(), session.totals.summary(sequence.is_some()));
    if let Some(renderer) = session.renderer.filter(|_| arguments.stats) {
        add_statistics(renderer.statistics(), &mut json, &mut text);
    }
    // After a hangup there is no terminal to print on.
    let printed = arguments.report.print(&json, text).map(|()| ExitCode::SUCCESS);
    interrupt.status().map_or(printed, Ok)
}

/// The pictures of one command, which share a renderer.
struct RenderSession<'a> {
    arguments: &'a Arguments,
    interrupt: &'a Interrupt,
    names: Names,
    movies: Movies,
    inputs: Inputs,
    scene: Scene,
    device: Device,
    /// Made for the first picture that is not skipped.
    renderer: Option<Renderer>,
    totals: Totals,
}

impl RenderSession<'_> {
    fn render(&mut self, frame: Option<u32>, pose: impl FnOnce(&Scene) -> raylume::Result<Scene>) -> Result<()> {
        let outputs = self.names.at(frame);
        let all_finished = |id: Option<u64>| {
            let is_kept = |stamp: Stamp| stamp.completion == Completion::Finished && (id.is_none() || stamp.id == id);
            outputs.iter().all(|output| Stamp::read(output).is_ok_and(is_kept))
        };
        if self.arguments.skip_existing && all_finished(None) {
            self.totals.skipped += 1;
            return Ok(());
        }
        let started = Instant::now();
        let scene = pose(&self.scene)?;
        self.totals.loading += started.elapsed();
        let id = self.arguments.skip_own.then(|| self.arguments.id(&scene));
        if id.is_some() && all_finished(id) {
            self.totals.skipped += 1;
            return Ok(());
        }
        for note in scene.notes() {
            if !self.totals.notes.contains(&note) {
                console::note(&note);
                self.totals.notes.push(note);
            }
        }
        let task = RenderTask { id, is_filmed: !self.movies.is_empty(), ..self.arguments.task(&self.names, frame)? };
        outputs::check_spared(&self.inputs, &outputs)?;
        let compiled = self.renderer.as_ref().map(Renderer::compile_time);
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer.update(&scene).map(|()| renderer)?,
            none => {
                let renderer = none.insert(Renderer::new(&scene, &self.device)?);
                self.interrupt.defer();
                self.totals.tell_warnings(renderer.device());
                let (Settings { width, height, samples, .. }, name) =
                    (scene.settings(), &renderer.device().info().name);
                console::tell(format_args!("Rendering {width} × {height}, {samples} samples, on {name}"));
                renderer
            }
        };
        self.totals.loading += renderer.pack_time();
        if compiled != Some(renderer.compile_time()) {
            self.totals.compiling += renderer.compile_time();
        }
        self.totals.tell_warnings(renderer.device());
        let outcome = task.run(renderer, scene.settings(), &self.inputs, self.interrupt)?;
        if outcome.is_filmed {
            self.movies.add(&outcome.film)?;
        }
        self.warn_if_black(&outcome);
        self.totals.add(&outcome);
        frame.inspect(|frame| console::tell(format_args!("Frame {frame}: wrote {}", self.totals.last.line)));
        Ok(())
    }

    /// Once is enough. A crop may well be black, and a linear picture dim.
    fn warn_if_black(&mut self, Outcome { film, written, is_filmed, .. }: &Outcome) {
        let is_linear = |end: &OsStr| ["exr", "hdr"].iter().any(|linear| end.eq_ignore_ascii_case(linear));
        let is_shown = *is_filmed || !written.iter().filter_map(|path| path.extension()).all(is_linear);
        let is_whole = self.arguments.long_render.render_options().region.is_none();
        if self.totals.why_black.is_none() && is_whole && (is_shown || film.mean() == 0.0) {
            let why = self.renderer.as_ref().and_then(|renderer| renderer.why_black(film));
            self.totals.why_black = why.map(|why| format!("the picture is black: {why}"));
            self.totals.why_black.iter().for_each(console::warn);
        }
    }

    fn json(&self) -> Value {
        let Self { arguments, scene, totals, renderer, .. } = self;
        let [width, height] = totals.last.size.unwrap_or([scene.settings().width, scene.settings().height]);
        let is_hardware = renderer.as_ref().is_some_and(|renderer| renderer.traversal() == Traversal::Hardware);
        json!({
            "device": renderer.as_ref().map_or(&self.device, Renderer::device).info().name,
            "traversal": if is_hardware { "hardware" } else { "software" },
            "width": width,
            "height": height,
            "samples": totals.last.samples,
            "mean_samples": totals.last.mean_samples,
            "load_seconds": totals.loading.as_secs_f64(),
            "compile_seconds": totals.compiling.as_secs_f64(),
            "render_seconds": totals.seconds,
            "paths_per_second": rate(totals.paths, totals.seconds),
            "non_finite_samples": totals.non_finite_samples,
            "mean": totals.last.mean,
            "outputs": Vec::from_iter(totals.outputs.iter().chain(&totals.movies)),
            "frames": totals.written,
            "skipped_frames": totals.skipped,
            "warnings": Vec::from_iter(scene.warnings().iter().chain(&totals.why_black)),
            "notes": totals.notes,
            "camera": totals.last.camera,
            "names": totals.last.names,
            "denoiser": arguments.denoise.name().filter(|_| arguments.long_render.part.is_none()),
        })
    }
}
