//! Writes the view into a scene file, so that `render` gives the same shot.

use std::io;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use super::document::Document;
use super::saving::{with_ending, write_new};
use crate::image_io::{extension, open_input, write_atomically};
use crate::scene::{LightKind, Sky};
use crate::{Camera, Error, Integrator, Light, Result, Scene, Settings, ToneMap};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Updates the scene file, or writes a new one beside a bare model. Returns its path.
pub(super) fn save(document: &Document) -> Result<PathBuf> {
    let (path, written) = (&document.loaded.path, &document.loaded.written);
    let write = |path: &Path, text: String| write_atomically(path, |output| output.write_all(text.as_bytes()));
    if extension(path) == "toml" {
        let text = io::read_to_string(open_input(path)?.0).map_err(|error| Error::input(path, error))?;
        let updated = updated(&text, written, &document.scene).map_err(|error| Error::output(path, error))?;
        return write(path, updated).map(|()| path.clone());
    }
    let name = path.file_name().and_then(|name| name.to_str());
    let name = name.ok_or_else(|| Error::input(path, "a scene file cannot name it, since its name is not UTF-8"))?;
    let text = around_model(name, written, &document.scene).to_string();
    let ending = |number| if number == 1 { ".toml".to_owned() } else { format!("-{number}.toml") };
    write_new(|number| path.with_file_name(with_ending(path, &ending(number))), |path| write(path, text))
}

/// `text`, which describes `written`, changed to show `shown`. Comments, layout and line ends stay.
fn updated(text: &str, written: &Scene, shown: &Scene) -> Result<String, &'static str> {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut file: DocumentMut = body.parse().map_err(|_| "mend the error in it first")?;
    if ["render", "camera", "environment"].iter().filter_map(|name| file.get(name)).any(|item| !item.is_table_like()) {
        return Err("mend the error in it first");
    }
    let [across, down] = [shown.settings.width, shown.settings.height].map(f64::from);
    let aspect = written.settings.aspect();
    if (down * aspect).round() != across && (across / aspect).round() != down {
        // The field of view is vertical, so the width alone decides what else is in the picture.
        let width = (f64::from(written.settings.height) * across / down).round().max(1.0) as u32;
        let widened = Settings { width, ..written.settings.clone() };
        widened.check().map_err(|_| "the window is too wide for the file's `height`")?;
        set(&mut file, "render", "width", i64::from(width));
    }
    set_changes(&mut file, written, shown);

    let mark = &text[..text.len() - body.len()];
    let line_end = if body.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(format!("{mark}{}", file.to_string().replace("\r\n", "\n").replace('\n', line_end)))
}

/// A scene file with one model, in the light that it has alone.
fn around_model(name: &str, alone: &Scene, shown: &Scene) -> DocumentMut {
    let mut file = DocumentMut::new();
    file["version"] = 1.into();
    set(&mut file, "render", "width", i64::from(shown.settings.width));
    set(&mut file, "render", "height", i64::from(shown.settings.height));
    let mut blank = Scene { settings: Default::default(), camera: None, ..alone.clone() };
    blank.environment.rotation = 0.0;
    set_changes(&mut file, &blank, shown);
    match alone.environment.sky {
        Sky::Color(radiance) => set(&mut file, "environment", "color", color(radiance)),
        Sky::Gradient { bottom, top } => {
            let ends = InlineTable::from_iter([("bottom", color(bottom)), ("top", color(top))]);
            set(&mut file, "environment", "gradient", ends);
        }
        // It came from an option, which has to be given again.
        Sky::Image(_) => {}
    }
    if alone.environment.strength != 1.0 {
        set(&mut file, "environment", "strength", short(alone.environment.strength));
    }
    file["objects"] = ArrayOfTables::from_iter([Table::from_iter([("shape", "mesh"), ("file", name)])]).into();
    file["lights"] = alone.lights.iter().map(light).collect::<ArrayOfTables>().into();
    file
}

/// Sets the camera, and those values of the panel that shape the picture, where they differ.
fn set_changes(file: &mut DocumentMut, written: &Scene, shown: &Scene) {
    let (old, new) = (&written.settings, &shown.settings);
    let camera = shown.camera();
    let old_camera = written.camera.clone().unwrap_or_else(|| Camera::new(DVec3::Z, DVec3::ZERO));
    let mut set_if = |differs: bool, table: &str, key: &str, value: Value| {
        if differs {
            set(file, table, key, value);
        }
    };
    set_if(old.integrator != new.integrator, "render", "integrator", name_of(Integrator::NAMES, new.integrator).into());
    set_if(old.max_bounces != new.max_bounces, "render", "max_bounces", i64::from(new.max_bounces).into());
    set_if(old.exposure != new.exposure, "render", "exposure", short(new.exposure).into());
    set_if(old.tonemap != new.tonemap, "render", "tonemap", name_of(ToneMap::NAMES, new.tonemap).into());

    // Ten digits of the distance are far more than the tracers resolve, and spare the reader the rest.
    let digits = (10.0 - camera.position.distance(camera.look_at).log10()).max(0.0) as usize;
    let rounded = |point: DVec3| vector(point.map(|x| format!("{x:.digits$}").parse().unwrap_or(x) + 0.0));
    set_if(true, "camera", "position", rounded(camera.position));
    set_if(true, "camera", "look_at", rounded(camera.look_at));
    set_if(old_camera.up != camera.up, "camera", "up", vector(camera.up));
    set_if(old_camera.fov != camera.fov, "camera", "fov", camera.fov.into());
    set_if(old_camera.aperture != camera.aperture, "camera", "aperture", camera.aperture.into());
    set_if(old_camera.focus_distance != camera.focus_distance, "camera", "focus_distance", camera.focus().into());
    if let Some(height) = camera.orthographic_height {
        set_if(old_camera.orthographic_height != Some(height), "camera", "orthographic_height", height.into());
    }

    let rotation = shown.environment.rotation;
    set_if(written.environment.rotation != rotation, "environment", "rotation", rotation.into());
}

/// Keeps the spacing and the comment around a value that it replaces.
fn set(file: &mut DocumentMut, table: &str, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    let slot = &mut file.entry(table).or_insert_with(toml_edit::table)[key];
    if let Some(old) = slot.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
}

fn light(light: &Light) -> Table {
    let mut keys: Vec<(&str, Value)> = match light.kind {
        LightKind::Point { position } => vec![("type", "point".into()), ("position", vector(position))],
        LightKind::Spot { position, direction, angle } => vec![
            ("type", "spot".into()),
            ("position", vector(position)),
            ("direction", vector(direction)),
            ("angle", angle.into()),
            ("blend", light.blend.into()),
        ],
        LightKind::Sun { direction, angle } => {
            vec![("type", "sun".into()), ("direction", vector(direction)), ("angle", angle.into())]
        }
    };
    keys.push((
        if matches!(light.kind, LightKind::Sun { .. }) { "irradiance" } else { "intensity" },
        color(light.color),
    ));
    keys.extend(light.range.map(|range| ("range", range.into())));
    Table::from_iter(keys)
}

pub(super) fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: T) -> &'static str {
    names.iter().find(|(_, named)| *named == value).map_or("", |(name, _)| name)
}

fn vector(vector: DVec3) -> Value {
    Value::from_iter(vector.to_array())
}

fn color(color: Vec3) -> Value {
    Value::from_iter(color.to_array().map(short))
}

/// The number that 0.1 is written as, rather than 0.10000000149011612.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use glam::dvec2;

    use super::*;
    use crate::viewer::document::tests::load;
    use crate::viewer::navigation::Motion;
    use crate::{Device, render};

    const TRIANGLE: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
        property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
        0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    const BALL: &str = "objects = [{ shape = 'sphere', center = [0, 0, 0], radius = 1 }] # the ball\n\
        environment.gradient = { bottom = [1, 0, 0], top = [0, 1, 1] }\n";

    /// Changes the view of `path` in a window of 24 × 16, saves it, and checks that the file renders as the window.
    fn saved_after_changes(path: &Path) -> PathBuf {
        let mut document = Document::new(load(path), [24, 16]);
        document.steer(Motion::Orbit(dvec2(0.1, 0.05)));
        document.set_camera(Camera { fov: 55.0, aperture: 0.1, focus_distance: None, ..document.scene.camera() });
        (document.scene.settings.exposure, document.scene.settings.tonemap) = (0.3, ToneMap::Agx);
        let saved = save(&document).unwrap();
        let [got, shown] = [&load(&saved).written, &document.scene].map(|scene| render(scene, &Device::cpu()).unwrap());
        assert_eq!((got.width, got.height), (24, 16));
        let [got, shown] = [got, shown].map(|film| film.to_srgb8().into_flattened());
        assert!(got.iter().zip(shown).all(|(got, shown)| got.abs_diff(shown) <= 1));
        saved
    }

    #[test]
    fn a_scene_file_keeps_its_comments_and_line_ends_in_any_style() {
        let cameras = [
            "",
            "camera = { position = [0, 0, 5], look_at = [0, 0, 0] } # inline\n",
            "camera.fov = 30 # dotted\n",
            "\n# The view\n[camera]\n# Far back\nposition = [0, 0, 5]   # metres\nfocus_distance = 2 # near\n",
        ];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.TOML");
        for (camera, (mark, line_end)) in cameras.iter().flat_map(|c| [(c, ("", "\n")), (c, (BYTE_ORDER_MARK, "\r\n"))])
        {
            let before =
                format!("{mark}# Title\n{BALL}{camera}[render]\nheight = 16 # small\n").replace('\n', line_end);
            fs::write(&path, &before).unwrap();
            assert_eq!(saved_after_changes(&path), path);
            let after = fs::read_to_string(&path).unwrap();
            let comments =
                |text: &str| text.lines().filter_map(|line| Some(line.split_once('#')?.1.to_owned())).collect();
            let [kept, all]: [Vec<_>; 2] = [comments(&after), comments(&before)];
            assert_eq!(kept, all, "{after}");
            assert!(
                after.starts_with(&format!("{mark}# Title{line_end}")) && after.contains("exposure = 0.3"),
                "{after}"
            );
            assert_eq!(after.matches(line_end).count(), after.lines().count());
        }
    }

    #[test]
    fn a_window_of_the_file_s_shape_leaves_its_size_alone() {
        let written = crate::SceneBuilder::new().build().unwrap();
        for size in [[1280, 720], [1001, 563], [999, 562], [178, 100]] {
            let mut shown = written.clone();
            [shown.settings.width, shown.settings.height] = size;
            assert!(!updated("", &written, &shown).unwrap().contains("width"), "{size:?}");
        }
    }

    #[test]
    fn a_model_gets_a_new_scene_file_that_replaces_none() {
        let folder = tempfile::tempdir().unwrap();
        let model = folder.path().join("it's v1.2.ply");
        fs::write(&model, TRIANGLE).unwrap();
        for name in ["it's v1.2.toml", "it's v1.2-2.toml"] {
            assert_eq!(saved_after_changes(&model), folder.path().join(name));
        }
    }

    #[test]
    fn a_file_that_is_broken_by_now_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        fs::write(&path, BALL).unwrap();
        let document = Document::new(load(&path), [24, 16]);
        for broken in ["[camera", "camera = 3"] {
            fs::write(&path, broken).unwrap();
            assert!(matches!(save(&document), Err(Error::Output { .. })));
            assert_eq!(fs::read_to_string(&path).unwrap(), broken);
        }
    }
}
