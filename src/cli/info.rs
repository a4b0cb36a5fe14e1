//! `raylume info`

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::Result;
use raylume::glam::DVec3;
use raylume::{Names, Settings};
use serde_json::json;

use super::console::Report;
use super::options::SceneOptions;

const MOST_LISTED: usize = 100;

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
    let names = scene.names();
    let Names { objects, materials, cameras, variants, animations, .. } = &names;
    let mut camera_json = json!(scene.calibration());
    (camera_json["position"], camera_json["look_at"], camera_json["fov"]) =
        (json!(camera.position.to_array()), json!(camera.look_at.to_array()), json!(camera.fov));
    let json = json!({
        "objects": scene.object_count(),
        "triangles": scene.triangle_count(),
        "spheres": scene.sphere_count(),
        "lights": scene.light_count(),
        "bounds": scene.bounds().map(|bounds| [bounds.min.to_array(), bounds.max.to_array()]),
        "camera": camera_json,
        "width": width,
        "height": height,
        "samples": samples,
        "max_bounces": max_bounces,
        "frames": frames,
        "names": names,
        "warnings": scene.warnings(),
        "notes": scene.notes(),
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
    let names = [
        ("parts", listed(objects, false)),
        ("materials", listed(materials, false)),
        ("cameras", listed(cameras, true)),
        ("variants", listed(variants, true)),
        ("animations", listed(animations, true)),
    ];
    let rows = rows.into_iter().chain(names.into_iter().filter(|(_, list)| !list.is_empty()));
    let lines: Vec<_> = rows.map(|(label, value)| format!("{label:<10} {value}")).collect();
    arguments.report.print(&json, lines.join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// Each name once, in quotes. One without a name is left out, unless it goes `by_number`.
fn listed(names: &[String], by_number: bool) -> String {
    let mut seen = HashSet::new();
    let entries = names.iter().enumerate().filter_map(|(number, name)| match name.is_empty() {
        true => by_number.then(|| number.to_string()),
        false => seen.insert(name).then(|| format!("{name:?}")),
    });
    let entries: Vec<_> = entries.collect();
    let more = entries.len().saturating_sub(MOST_LISTED);
    let rest = if more > 0 { format!(", and {more} more, which --json lists") } else { String::new() };
    entries[..entries.len() - more].join(", ") + &rest
}

/// Seven digits or so, which hides the rounding of transforms.
fn brief(point: DVec3) -> String {
    point.as_vec3().to_string()
}
