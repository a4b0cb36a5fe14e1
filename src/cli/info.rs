//! `raylume info`

use std::process::ExitCode;

use anyhow::Result;
use raylume::Settings;
use raylume::glam::DVec3;
use serde_json::json;

use super::console::Report;
use super::options::SceneOptions;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    scene: SceneOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let scene = arguments.scene.load()?;
    let (camera, Settings { width, height, samples, max_bounces, .. }) = (scene.camera(), scene.settings());
    let timing = arguments.scene.timing();
    let frames = scene.frame_count(&timing);
    let json = json!({
        "objects": scene.object_count(),
        "triangles": scene.triangle_count(),
        "spheres": scene.sphere_count(),
        "lights": scene.light_count(),
        "bounds": scene.bounds().map(|bounds| [bounds.min.to_array(), bounds.max.to_array()]),
        "camera": { "position": camera.position.to_array(), "look_at": camera.look_at.to_array(), "fov": camera.fov },
        "width": width,
        "height": height,
        "samples": samples,
        "max_bounces": max_bounces,
        "frames": frames,
        "warnings": scene.warnings(),
    });
    let bounds = scene.bounds().map(|bounds| format!("{} to {}", brief(bounds.min), brief(bounds.max)));
    let (position, look_at) = (brief(camera.position), brief(camera.look_at));
    let rows = [
        ("objects", scene.object_count().to_string()),
        ("triangles", scene.triangle_count().to_string()),
        ("spheres", scene.sphere_count().to_string()),
        ("lights", scene.light_count().to_string()),
        ("bounds", bounds.unwrap_or_else(|| "none".into())),
        ("camera", format!("at {position}, looking at {look_at}, fov {}°", camera.fov as f32)),
        ("render", format!("{width} × {height}, {samples} samples, {max_bounces} bounces")),
        ("frames", if frames == 1 { "1".into() } else { format!("{frames} at {} per second", timing.fps) }),
    ];
    arguments.report.print(&json, rows.map(|(label, value)| format!("{label:<10} {value}")).join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// Seven digits or so, which hides the rounding of transforms.
fn brief(point: DVec3) -> String {
    point.as_vec3().to_string()
}
