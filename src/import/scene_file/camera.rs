//! A scene file's camera, and the keys that move it.

use glam::DVec3;

use super::problem::{Parsed, Problem};
use super::table::{Table, Value};
use crate::scene::CameraTrack;
use crate::{Camera, Scene};

const KEYS: &[&str] = &["position", "look_at", "up", "fov", "aperture", "focus_distance", "orthographic_height"];
const IS_SMOOTH: &[(&str, bool)] = &[("smooth", true), ("linear", false)];

/// Gives `scene` the camera of `table`. What that leaves out is chosen to show the scene.
pub(super) fn read(table: &Table, scene: &mut Scene) -> Parsed<()> {
    table.allow_only(&[KEYS, &["keys", "interpolation", "azimuth", "elevation"]])?;
    let is_smooth = table.choice_or("interpolation", IS_SMOOTH, true)?;
    let keys = table.value("keys").map(key_tables).transpose()?.unwrap_or_default();
    if let Some(angle) = table.value("azimuth").or(table.value("elevation")) {
        return match ["position", "look_at", "up", "keys"].into_iter().find(|key| table.value(key).is_some()) {
            Some(key) => Err(Problem::at(angle.span(), format!("`{}` places the camera by itself", angle.key))
                .help(format!("remove it, or `{key}`"))),
            None => frame(table, scene),
        };
    }
    let first_tables: Vec<_> = [table].into_iter().chain(keys.first()).collect();
    let has = |key: &str| first_tables.iter().any(|table| table.value(key).is_some());
    if has("look_at") && !has("position") {
        table.required_value("position")?;
    }

    let view = scene.camera();
    let center = scene.subject.filter(|_| has("position")).map_or(view.look_at, |bounds| bounds.center());
    let mut camera =
        first_tables.iter().try_fold(Camera::new(view.position, center), |old, table| changed(old, table))?;
    first_tables[first_tables.len() - 1].locate(camera.check())?;
    if !has("position") {
        camera = Camera { focus_distance: camera.focus_distance, ..scene.framed_by(camera) };
        scene.framing = keys.is_empty().then(|| camera.clone());
    }
    scene.camera = Some(camera.clone());
    if !keys.is_empty() {
        scene.move_camera(CameraTrack { keys: timed(camera, &keys)?, is_smooth }.into_clip());
    }
    Ok(())
}

/// Of those that the file gives its camera, at any time.
pub(super) fn highest_position(root: &Table) -> Parsed<Option<DVec3>> {
    let Some(table) = root.optional::<Table>("camera")? else { return Ok(None) };
    let keys = table.value("keys").map(key_tables).transpose()?.unwrap_or_default();
    let positions = keys.iter().chain([&table]).map(|table| table.optional::<DVec3>("position"));
    Ok(positions.collect::<Parsed<Vec<_>>>()?.into_iter().flatten().max_by(|a, b| a.y.total_cmp(&b.y)))
}

/// Has the automatic camera stand where `table` says, with its lens.
fn frame(table: &Table, scene: &mut Scene) -> Parsed<()> {
    let view = changed(Camera::default_view(scene.subject), table)?;
    table.locate(view.check())?;
    table.locate(scene.frame_through(view, table.optional("azimuth")?, table.optional("elevation")?))
}

fn key_tables(keys: Value<'_>) -> Parsed<Vec<Table<'_>>> {
    let tables = keys.tables().map_err(|problem| problem.help("begin each with `[[camera.keys]]`"))?;
    let tables = tables.collect::<Parsed<Vec<_>>>()?;
    tables.iter().try_for_each(|table| table.allow_only(&[KEYS, &["time"]]))?;
    Ok(tables)
}

fn changed(old: Camera, table: &Table) -> Parsed<Camera> {
    Ok(Camera {
        position: table.or("position", old.position)?,
        look_at: table.or("look_at", old.look_at)?,
        up: table.or("up", old.up)?,
        fov: table.or("fov", old.fov)?,
        aperture: table.or("aperture", old.aperture)?,
        focus_distance: table.optional("focus_distance")?.or(old.focus_distance),
        orthographic_height: table.optional("orthographic_height")?.or(old.orthographic_height),
    })
}

/// Each key's time and camera. `first` is the first key's, and each other one changes the one before it.
fn timed(first: Camera, tables: &[Table]) -> Parsed<Vec<(f64, Camera)>> {
    let mut keys: Vec<(f64, Camera)> = Vec::new();
    for table in tables {
        let value = table.required_value("time")?;
        let time: f64 = value.read()?;
        let camera = match keys.last() {
            None if time < 0.0 => return Err(Problem::at(value.span(), "`time` must not be negative")),
            None => first.clone(),
            Some((before, _)) if time <= *before => {
                return Err(Problem::at(
                    value.span(),
                    format!("`time` must be after that of the key before, {before}"),
                ));
            }
            Some((_, old)) => changed(old.clone(), table)?,
        };
        if let (Some(height), None) = (table.value("orthographic_height"), first.orthographic_height) {
            return Err(Problem::at(height.span(), "the camera cannot become orthographic after its first key"));
        }
        table.locate(camera.check())?;
        keys.push((time, camera));
    }
    Ok(keys)
}
