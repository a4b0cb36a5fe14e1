//! Writes the view into a scene file, so that `render` gives the same shot.

mod contents;
mod values;

use std::io::Read;
use std::path::{Path, PathBuf};

use glam::DVec3;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Table, Value};

use super::history::differ;
use super::loaded::{Loaded, stamps};
use super::saving::{with_ending, write_new};
use crate::image_io::{extension, open_input, write_atomically};
use crate::import::input::text::{decode, encode_like};
use crate::import::is_particle_format;
use crate::scene::{Daylight, LightKind, Shape, Sky, name_of};
use crate::{
    AtomStyle, Camera, ColorMap, CutAway, Error, Filter, Integrator, LoadOptions, Material, ParticleOptions, Result,
    Scene, Settings, ToneMap,
};
use contents::{Contents, Outcome, UNFIT};
use values::{color, remove, replace, set, short, vector};

/// What the window shows, and how that differs from its file.
pub(super) struct Shot<'a> {
    pub loaded: &'a Loaded,
    pub shown: &'a Scene,
    pub saved_materials: &'a [Material],
    /// The indices of objects.
    pub hidden: Vec<usize>,
    pub has_new_environment: bool,
}

impl Shot<'_> {
    fn set_contents(&self, file: &mut DocumentMut) -> Outcome<()> {
        let mut contents = Contents { file, written: &self.loaded.written };
        for (index, (old, new)) in self.saved_materials.iter().zip(self.shown.materials.iter()).enumerate() {
            if self.loaded.written.origins.recolored.contains(&index) {
                contents.set_material(index, None, new)?;
            } else if differ(old, new) {
                contents.set_material(index, Some(old), new)?;
            }
        }
        self.hidden.iter().try_for_each(|&object| contents.hide(object))
    }
}

/// Updates the scene file, or writes a new one beside a bare model. Returns its path, and the options that it needs.
pub(super) fn save(shot: &Shot) -> Result<(PathBuf, LoadOptions)> {
    let (Loaded { path, options, written, .. }, shown) = (shot.loaded, shot.shown);
    let write = |path: &Path, bytes: &[u8]| write_atomically(path, |output| output.write_all(bytes));
    if extension(path) == "toml" {
        let mut original = Vec::new();
        open_input(path)?.0.read_to_end(&mut original).map_err(|error| Error::input(path, error))?;
        let text = decode(&original);
        let text = str::from_utf8(&text).map_err(|error| Error::input(path, error))?;
        let has_new_map = options.environment.is_some() && shot.has_new_environment;
        let has_new_daylight = shown.environment.as_daylight().is_some() && written.environment.as_daylight().is_none();
        let sky = (has_new_map || has_new_daylight).then(|| sky_of(shot.loaded, shown)).transpose()?;
        let is_as_read = stamps([path.clone()])
            .iter()
            .all(|(path, now)| shot.loaded.stamps.get(path).is_none_or(|then| then == now));
        let change = |file: &mut DocumentMut| {
            if let Some((key, sky)) = &sky {
                let keys = ["color", "gradient", "image", "studio", "daylight", "strength", "rotation"];
                remove(file, "environment", &keys);
                set(file, "environment", key, sky.clone());
                if shown.environment.rotation != 0.0 {
                    set(file, "environment", "rotation", shown.environment.rotation);
                }
            }
            // Objects are found by their numbers, which a file that would not load may have changed.
            let before = file.to_string();
            shot.set_contents(file)?;
            if is_as_read || file.to_string() == before { Ok(()) } else { Err(UNFIT) }
        };
        let updated = updated(text, written, shown, change).map_err(|error| Error::output(path, error))?;
        write(path, &encode_like(&original, &updated))?;
        let floor = options.floor && written.floor_index().is_none_or(|floor| !shot.hidden.contains(&floor));
        let environment = options.environment.clone().filter(|_| sky.is_none());
        let (camera, azimuth, elevation) = Default::default();
        return Ok((path.clone(), LoadOptions { floor, environment, camera, azimuth, elevation, ..options.clone() }));
    }
    if crate::import::scene_reader(path).is_some() {
        let Camera { position, look_at, up, fov, .. } = shown.camera();
        let view = format!(
            "the camera is at {position:.4}, looks at {look_at:.4} with {up:.4} up, and has a vertical fov of {fov:.2}"
        );
        return Err(Error::output(path, format!("another renderer's scene is never changed; {view}")));
    }
    let mut file = around_model(shot.loaded, shown)?;
    shot.set_contents(&mut file).map_err(|error| Error::output(path, error))?;
    let text = file.to_string();
    let ending = |number| if number == 1 { ".toml".to_owned() } else { format!("-{number}.toml") };
    let name = |number| path.with_file_name(with_ending(path, &ending(number)));
    let options = LoadOptions { search_paths: options.search_paths.clone(), ..Default::default() };
    Ok((write_new(name, |path| write(path, text.as_bytes()))?, options))
}

/// `text`, which describes `written`, after `change` and made to show `shown`. Comments, layout and line ends stay.
fn updated(
    text: &str,
    written: &Scene,
    shown: &Scene,
    change: impl Fn(&mut DocumentMut) -> Outcome<()>,
) -> Outcome<String> {
    let mut file: DocumentMut = text.parse().map_err(|_| UNFIT)?;
    if ["render", "camera", "environment"].iter().filter_map(|name| file.get(name)).any(|item| !item.is_table_like()) {
        return Err(UNFIT);
    }
    if file.get("camera").is_some_and(|camera| camera.get("keys").is_some()) {
        return Err("its camera follows keys, which one shot cannot replace");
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
    change(&mut file)?;
    set_changes(&mut file, written, shown);

    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(file.to_string().replace("\r\n", "\n").replace('\n', line_end))
}

/// A scene file with one model, as it was loaded and in the light that it has alone.
fn around_model(loaded: &Loaded, shown: &Scene) -> Result<DocumentMut> {
    let Loaded { path, options, written: alone, .. } = loaded;
    let mut file = DocumentMut::new();
    file["version"] = 1.into();
    let Settings { width, height, samples, seed, filter, transparent, background, .. } = shown.settings;
    for (key, number) in [("width", width), ("height", height), ("samples", samples)] {
        set(&mut file, "render", key, i64::from(number));
    }
    let mut blank =
        Scene { settings: Default::default(), camera: None, framing: None, auto_exposure: false, ..alone.clone() };
    let choices: [(&str, bool, Value); _] = [
        ("seed", seed != blank.settings.seed, i64::from(seed).into()),
        ("filter", filter != blank.settings.filter, name_of(Filter::NAMES, filter).into()),
        ("transparent", transparent, true.into()),
        ("background", background.is_some(), background.map(|color| color.to_string()).unwrap_or_default().into()),
        ("floor", options.floor, true.into()),
    ];
    for (key, _, value) in choices.into_iter().filter(|&(_, is_chosen, _)| is_chosen) {
        set(&mut file, "render", key, value);
    }
    blank.environment = Default::default();
    set_changes(&mut file, &blank, shown);

    let (key, sky) = sky_of(loaded, shown)?;
    set(&mut file, "environment", key, sky);
    if shown.environment.strength != 1.0 {
        set(&mut file, "environment", "strength", short(shown.environment.strength));
    }

    let is_particles = is_particle_format(path)
        || alone.objects.first().is_some_and(|object| matches!(object.shape, Shape::Particles(_)));
    let mut keys =
        vec![("shape", if is_particles { "particles" } else { "mesh" }.into()), ("file", name_beside(path, path)?)];
    keys.extend(particle_keys(&options.particles));
    keys.extend(options.variant.as_ref().map(|variant| ("variant", variant.into())));
    keys.extend(options.animation.as_ref().map(|animation| ("animation", animation.into())));
    keys.extend(alone.is_turned_upright.then(|| ("up", "z".into())));
    keys.extend((!alone.lights.is_empty() && !alone.origins.has_added_lamp).then(|| ("lights", true.into())));
    keys.extend((!options.hide.is_empty()).then(|| ("hide", Value::from_iter(&options.hide))));
    file["objects"] = ArrayOfTables::from_iter([Table::from_iter(keys)]).into();
    if let Some(lamp) = alone.lights.last().filter(|_| alone.origins.has_added_lamp)
        && let LightKind::Point { position } = lamp.kind
    {
        let keys = [("type", "point".into()), ("position", vector(position)), ("intensity", color(lamp.color))];
        file["lights"] = ArrayOfTables::from_iter([Table::from_iter(keys)]).into();
    }
    Ok(file)
}

/// The key of `[environment]` that gives the sky of a bare model or a chosen one, and its value.
fn sky_of(Loaded { path, options, .. }: &Loaded, shown: &Scene) -> Result<(&'static str, Value)> {
    Ok(match (&shown.environment.sky, &options.environment) {
        (Sky::Color(radiance), _) => ("color", color(*radiance)),
        (Sky::Gradient { bottom, top }, _) => {
            ("gradient", InlineTable::from_iter([("bottom", color(*bottom)), ("top", color(*top))]).into())
        }
        (Sky::Image(_), Some(map)) if !shown.environment.is_studio() => ("image", name_beside(path, map)?),
        (Sky::Image(_), _) => ("studio", true.into()),
        (Sky::Daylight(daylight), _) => ("daylight", InlineTable::from_iter(daylight_keys(daylight)).into()),
    })
}

fn daylight_keys(&Daylight { elevation, azimuth, turbidity, .. }: &Daylight) -> [(&'static str, f64); 3] {
    [("elevation", elevation), ("azimuth", azimuth), ("turbidity", turbidity)]
}

/// What a scene file beside `model` calls `file`: a relative path if it lies in or below that folder.
fn name_beside(model: &Path, file: &Path) -> Result<Value> {
    let absolute = |path: &Path| std::path::absolute(path).map_err(|error| Error::input(path, error));
    let (folder, full) = (absolute(model)?.with_file_name(""), absolute(file)?);
    let name = full.strip_prefix(folder).unwrap_or(&full).to_str().map(Value::from);
    name.ok_or_else(|| Error::input(file, "a scene file cannot name it, since its name is not UTF-8"))
}

/// Sets the camera, and those values of the panel that shape the picture, where they differ.
fn set_changes(file: &mut DocumentMut, written: &Scene, shown: &Scene) {
    let (old, new) = (&written.settings, &shown.settings);
    let camera = shown.camera();
    let plain = Camera::new(DVec3::Z, DVec3::ZERO);
    let old_camera = written.camera.as_ref().or(written.framing.as_ref()).unwrap_or(&plain);
    remove(file, "camera", &["azimuth", "elevation"]);
    let mut set_if = |differs: bool, table: &str, key: &str, value: Value| {
        if differs {
            set(file, table, key, value);
        }
    };
    set_if(old.integrator != new.integrator, "render", "integrator", name_of(Integrator::NAMES, new.integrator).into());
    set_if(old.max_bounces != new.max_bounces, "render", "max_bounces", i64::from(new.max_bounces).into());
    set_if(old.exposure != new.exposure, "render", "exposure", short(new.exposure).into());
    // The exposure on show has the metering in it, and another view would be metered differently.
    set_if(written.auto_exposure, "render", "auto_exposure", false.into());
    set_if(old.tonemap != new.tonemap, "render", "tonemap", name_of(ToneMap::NAMES, new.tonemap).into());

    // Ten digits of the distance are far more than the tracers resolve, and spare the reader the rest.
    let digits = (10.0 - camera.position.distance(camera.look_at).log10()).max(0.0) as usize;
    let rounded = |point: DVec3| vector(point.map(|x| format!("{x:.digits$}").parse().unwrap_or(x) + 0.0));
    set_if(true, "camera", "position", rounded(camera.position));
    set_if(true, "camera", "look_at", rounded(camera.look_at));
    set_if(old_camera.up != camera.up, "camera", "up", vector(camera.up));
    // A camera without a position was framed, so its lens need not be the one in the file.
    set_if(old_camera.fov != camera.fov || camera.fov != plain.fov, "camera", "fov", camera.fov.into());
    set_if(old_camera.aperture != camera.aperture, "camera", "aperture", camera.aperture.into());
    set_if(old_camera.focus_distance != camera.focus_distance, "camera", "focus_distance", camera.focus().into());
    if let Some(height) = camera.orthographic_height {
        set_if(true, "camera", "orthographic_height", height.into());
    }

    let rotation = shown.environment.rotation;
    // A studio has turned with an automatic camera, and no longer will.
    let has_turned = written.environment.is_studio() && rotation != 0.0;
    set_if(written.environment.rotation != rotation || has_turned, "environment", "rotation", rotation.into());

    if let (Some(old), Some(new)) = (written.environment.as_daylight(), shown.environment.as_daylight())
        && let Some(table) =
            file.get_mut("environment").and_then(|table| table.as_table_like_mut()?.get_mut("daylight"))
        && table.is_table_like()
    {
        let changes = daylight_keys(new).into_iter().zip(daylight_keys(old)).filter(|(new, old)| new != old);
        changes.for_each(|((key, value), _)| replace(&mut table[key], value.into()));
    }
}

fn particle_keys(options: &ParticleOptions) -> impl Iterator<Item = (&'static str, Value)> {
    let ParticleOptions { radius, style, color_by, colormap, range, color_bar, select, assembly, cell, cut_away } =
        options;
    let keys = [
        ("radius", radius.map(|radius| short(radius).into())),
        ("style", (*style != AtomStyle::default()).then(|| name_of(AtomStyle::NAMES, *style).into())),
        ("color_by", color_by.as_ref().map(Value::from)),
        ("colormap", color_by.as_ref().map(|_| name_of(ColorMap::NAMES, *colormap).into())),
        ("color_range", range.map(Value::from_iter)),
        ("color_bar", color_bar.then(|| true.into())),
        ("select", select.as_ref().map(Value::from)),
        ("assembly", assembly.map(|number| i64::from(number).into())),
        ("cell", cell.map(Value::from)),
        ("cut_away", cut_away.map(|part| name_of(CutAway::NAMES, part).into())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

#[cfg(test)]
mod tests;
