//! `raylume render`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use raylume::{DeviceKind, Renderer, Scene, Settings, Statistics, Traversal};
use serde_json::{Value, json};

use super::Interrupt;
use super::console::{self, Report};
use super::finish::DenoiseOption;
use super::options::{self, DeviceOptions, SceneOptions};
use super::pieces::PieceOptions;
use super::shot::{Outcome, Shot};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .png, .jpg, .exr or .hdr file to write; may be repeated [default: INPUT's stem with .png, here]
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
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
    fn outputs(&self) -> Vec<PathBuf> {
        if !self.output.is_empty() {
            return self.output.clone();
        }
        let mut name = self.scene.input.file_stem().unwrap_or("picture".as_ref()).to_owned();
        name.push(self.pieces.part.map_or(".png".to_owned(), |[index, count]| format!("-{index}-of-{count}.exr")));
        vec![name.into()]
    }

    fn load(&self) -> Result<Scene> {
        self.scene.load_with(|settings| settings.passes |= self.denoise.is_on())
    }
}

pub fn run(arguments: &Arguments, interrupt: &Interrupt) -> Result<ExitCode> {
    let outputs = arguments.outputs();
    arguments.pieces.check(&outputs)?;
    options::check_outputs(&outputs)?;
    if arguments.pieces.part.is_none() {
        arguments.denoise.check()?;
    }
    let started = Instant::now();
    let (device, (scene, reading)) =
        arguments.device.open_during("auto", || Ok((arguments.load()?, started.elapsed())))?;
    if arguments.device.is_auto() && device.info().kind == DeviceKind::Cpu {
        console::tell("note: no GPU was found, so the CPU tracer is used");
    }
    let mut renderer = Renderer::new(&scene, &device)?;

    interrupt.defer();
    let Settings { width, height, samples, .. } = scene.settings();
    console::tell(format_args!("Rendering {width} × {height}, {samples} samples, on {}", device.info().name));
    let options = arguments.pieces.render_options();
    let shot = Shot { options, outputs, denoise: &arguments.denoise, keeps_unfinished: true };
    let outcome = shot.take(&mut renderer, scene.settings(), interrupt)?;

    let (mut json, mut text) = describe(&outcome, &renderer, reading);
    json["warnings"] = scene.warnings().into();
    json["denoiser"] = arguments.denoise.name().filter(|_| arguments.pieces.part.is_none()).into();
    if arguments.stats {
        add_statistics(renderer.statistics(), &mut json, &mut text);
    }
    arguments.report.print(&json, text)?;
    Ok(interrupt.status().unwrap_or(ExitCode::SUCCESS))
}

fn describe(
    Outcome { film, written, seconds, paths }: &Outcome,
    renderer: &Renderer,
    reading: Duration,
) -> (Value, String) {
    let outputs: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
    let (samples, paths_per_second) = (film.samples(), *paths as f64 / seconds);
    let mean_samples = film.paths() as f64 / film.pixels().len() as f64;
    let json = json!({
        "device": renderer.device().info().name,
        "traversal": if renderer.traversal() == Traversal::Hardware { "hardware" } else { "software" },
        "width": film.width(),
        "height": film.height(),
        "samples": samples,
        "mean_samples": mean_samples,
        "load_seconds": (reading + renderer.pack_time()).as_secs_f64(),
        "compile_seconds": renderer.compile_time().as_secs_f64(),
        "render_seconds": seconds,
        "paths_per_second": paths_per_second,
        "non_finite_samples": film.non_finite_samples(),
        "mean": film.mean(),
        "outputs": outputs,
    });
    let written = if outputs.is_empty() { "nothing".into() } else { outputs.join(", ") };
    let taken = if mean_samples == f64::from(samples) {
        format!("{samples} samples")
    } else {
        format!("{mean_samples:.1} samples on average")
    };
    (json, format!("Wrote {written}: {taken} in {seconds:.2} s, {:.2} million paths/s", paths_per_second / 1e6))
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
