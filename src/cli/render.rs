//! `raylume render`

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use raylume::{DeviceKind, Film, Renderer, Settings, Statistics, Traversal};
use serde_json::json;

use super::Interrupt;
use super::console::{self, Report};
use super::options::{self, DeviceOptions, SceneOptions};

/// The steps of the progress bar.
const STEPS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .png, .jpg, .exr or .hdr file to write; may be repeated [default: INPUT's stem with .png, here]
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Stop sampling after this long, and write what there is
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Also count rays per path, nodes and primitives per ray, and bytes per primitive
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    scene: SceneOptions,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl Arguments {
    fn outputs(&self) -> Vec<PathBuf> {
        if !self.output.is_empty() {
            return self.output.clone();
        }
        let mut name = self.scene.input.file_stem().unwrap_or("picture".as_ref()).to_owned();
        name.push(".png");
        vec![name.into()]
    }
}

pub fn run(arguments: &Arguments, interrupt: &Interrupt) -> Result<ExitCode> {
    let mut outputs = arguments.outputs();
    options::check_outputs(&outputs)?;
    let started = Instant::now();
    let (device, (scene, reading)) =
        arguments.device.open_during("auto", || Ok((arguments.scene.load()?, started.elapsed())))?;
    if arguments.device.is_auto() && device.info().kind == DeviceKind::Cpu {
        console::tell("note: no GPU was found, so the CPU tracer is used");
    }
    let mut renderer = Renderer::new(&scene, &device)?;

    interrupt.defer();
    let (Settings { width, height, samples: wanted, .. }, device_name) = (scene.settings(), &device.info().name);
    console::tell(format_args!("Rendering {width} × {height}, {wanted} samples, on {device_name}"));
    let started = Instant::now();
    let film = sample(&mut renderer, arguments.time_limit, interrupt)?;
    let render_seconds = started.elapsed().as_secs_f64();

    warn_of_gaps(&film, *wanted);
    if film.paths() == 0 {
        // A black picture is not worth replacing an earlier one with.
        outputs.clear();
    }
    options::save_all(&film, &outputs)?;

    let outputs: Vec<String> = outputs.iter().map(|path| path.display().to_string()).collect();
    let paths_per_second = film.paths() as f64 / render_seconds;
    let mut json = json!({
        "device": device_name,
        "traversal": if renderer.traversal() == Traversal::Hardware { "hardware" } else { "software" },
        "width": width,
        "height": height,
        "samples": film.samples(),
        "load_seconds": (reading + renderer.pack_time()).as_secs_f64(),
        "compile_seconds": renderer.compile_time().as_secs_f64(),
        "render_seconds": render_seconds,
        "paths_per_second": paths_per_second,
        "non_finite_samples": film.non_finite_samples(),
        "mean": film.mean(),
        "outputs": outputs,
        "warnings": scene.warnings(),
    });
    let written = if outputs.is_empty() { "nothing".into() } else { outputs.join(", ") };
    let (samples, millions) = (film.samples(), paths_per_second / 1e6);
    let mut text =
        format!("Wrote {written}: {samples} samples in {render_seconds:.2} s, {millions:.2} million paths/s");
    if arguments.stats {
        let Statistics { rays_per_path, nodes_per_ray, primitives_per_ray, bytes_per_primitive, .. } =
            renderer.statistics();
        for (key, value) in [
            ("rays_per_path", rays_per_path),
            ("nodes_per_ray", nodes_per_ray),
            ("primitives_per_ray", primitives_per_ray),
            ("bytes_per_primitive", bytes_per_primitive),
        ] {
            json["stats"][key] = value.into();
            text += &format!("\n{value:8.2} {}", key.replace('_', " "));
        }
    }
    arguments.report.print(&json, text)?;
    Ok(interrupt.status().unwrap_or(ExitCode::SUCCESS))
}

/// Renders behind a progress bar until the samples, the time or the user's patience run out.
fn sample(renderer: &mut Renderer, time_limit: Option<Duration>, interrupt: &Interrupt) -> Result<Film> {
    let mut options = raylume::RenderOptions::default();
    options.time_limit = time_limit;
    let bar = console::progress_bar()?;
    bar.set_length(STEPS);
    let film = renderer.render_with(&options, |progress| {
        let of_paths = progress.paths_done as f64 / progress.paths_total as f64;
        let of_time = time_limit.map_or(0.0, |limit| bar.elapsed().div_duration_f64(limit));
        bar.set_position((of_paths.max(of_time).min(1.0) * STEPS as f64) as u64);
        if interrupt.status().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();
    Ok(film?)
}

fn warn_of_gaps(film: &Film, wanted: u32) {
    match film.samples() {
        0 => console::warn("stopped before every pixel had a sample; those without one are black"),
        done if done < wanted => console::tell(format_args!("note: stopped after {done} of {wanted} samples")),
        _ => {}
    }
    if film.non_finite_samples() > 0 {
        console::warn(format_args!("{} samples were infinite or NaN, and count as black", film.non_finite_samples()));
    }
}
