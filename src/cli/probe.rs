//! `raylume probe`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use raylume::{Bounce, Inputs, Probe, Trail};
use serde_json::{Value, json};

use super::console::Report;
use super::options::{DeviceOptions, SceneOptions, numbers};

#[derive(clap::Args)]
pub struct Arguments {
    /// The pixel's column and row; 0,0 is top left
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: [u32; 2],
    /// Which of the pixel's samples, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    sample: u32,
    /// Draw a ray diagram
    #[arg(short, long, value_name = "FILE.svg")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    scene: SceneOptions,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    numbers(text).ok_or("expected a column and a row, as in 320,180")
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    arguments.output.iter().try_for_each(Probe::check_output)?;
    let (device, scene) = arguments.device.open_during("gpu", || arguments.scene.load())?;
    arguments.output.iter().try_for_each(|path| Inputs::new(scene.files()).check(path))?;
    let probe = raylume::probe(&scene, &device, arguments.pixel, arguments.sample)?;
    arguments.output.iter().try_for_each(|path| probe.save_diagram(path))?;
    let json = json!({
        "pixel": arguments.pixel,
        "sample": arguments.sample,
        "width": scene.settings().width,
        "height": scene.settings().height,
        "device": device.info().name,
        "gpu": probe.gpu().map(trail),
        "cpu": trail(probe.cpu()),
        "parting": probe.parting().map(|parting| json!({ "bounce": parting.bounce, "quantity": parting.quantity })),
        "warnings": scene.warnings(),
    });
    arguments.report.print(&json, &probe)?;
    Ok(ExitCode::SUCCESS)
}

fn trail(trail: &Trail) -> Value {
    json!({
        "bounces": trail.bounces.iter().map(bounce).collect::<Vec<_>>(),
        "radiance": trail.radiance.to_array(),
        "alpha": trail.alpha,
        "cut_short": trail.is_cut_short,
    })
}

fn bounce(bounce: &Bounce) -> Value {
    let hit = bounce.hit.as_ref();
    json!({
        "event": bounce.event.to_string(),
        "depth": bounce.depth,
        "origin": bounce.origin.to_array(),
        "direction": bounce.direction.to_array(),
        "object": hit.map(|hit| hit.object),
        "name": hit.map(|hit| &hit.name),
        "part": hit.map(|hit| hit.part),
        "front": hit.map(|hit| hit.is_front),
        "distance": hit.map(|hit| hit.distance),
        "point": bounce.point_in_medium.or(hit.map(|hit| hit.point)).map(|point| point.to_array()),
        "normal": hit.map(|hit| hit.normal.to_array()),
        "index_ratio": bounce.index_ratio,
        "wavelength": bounce.wavelength,
        "angle_in": bounce.angle_in(),
        "angle_out": bounce.angle_out(),
        "next_direction": bounce.next_direction.map(|direction| direction.to_array()),
        "pdf": bounce.pdf,
        "shadow_ray": bounce.shadow_ray.as_ref().map(|ray| {
            json!({ "direction": ray.direction.to_array(), "distance": ray.distance, "blocker": ray.blocker })
        }),
        "throughput": bounce.throughput.to_array(),
        "contact": bounce.is_contact,
        "caustic_light": bounce.caustic_light.to_array(),
        "light_added": bounce.light_added.to_array(),
    })
}
