//! The panel's rows for where to look from, and for what is chosen when the file is read.

use std::path::PathBuf;

use egui::Ui;

use super::widgets::{choice, row};
use crate::scene::Daylight;
use crate::viewer::document::Document;
use crate::viewer::gestures::{Command, VIEWS};
use crate::viewer::loaded::{Loaded, file_name};
use crate::{Lighting, LoadOptions};

pub(super) fn views(ui: &mut Ui) -> Option<Command> {
    let views = VIEWS.into_iter().map(|(name, _, angles)| (name, Command::LookFrom(angles)));
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let all = views.chain([("All", Command::FrameAll)]);
        all.fold(None, |clicked, (name, command)| ui.button(name).clicked().then_some(command).or(clicked))
    };
    row(ui, "View", |ui| ui.horizontal(buttons).inner)
}

/// The options to read the file with again, if the user has chosen others.
pub(super) fn load_options(ui: &mut Ui, document: &mut Document) -> Option<LoadOptions> {
    let Loaded { path, options, written, .. } = &document.loaded;
    let (mut chosen, origins) = (options.clone(), &written.origins);
    let is_bare = crate::import::scene_reader(path).is_none();
    if is_bare && !origins.cameras.is_empty() {
        let fixed = [("the model's", None), ("automatic", Some("auto".to_owned()))];
        one_of(ui, "Camera", fixed, numbered(&origins.cameras), &mut chosen.camera);
        if chosen.camera != options.camera {
            (chosen.azimuth, chosen.elevation) = (None, None);
        }
    }
    if is_bare && !origins.variants.is_empty() {
        one_of(ui, "Variant", [("default", None)], numbered(&origins.variants), &mut chosen.variant);
    }
    if origins.offers_lights {
        choice(ui, "Lighting", Lighting::NAMES, &mut chosen.lighting);
    }
    environment(ui, document, &mut chosen.environment);
    (chosen != document.loaded.options).then_some(chosen)
}

#[derive(Clone, PartialEq)]
enum Choice {
    /// The value of `LoadOptions::environment`.
    Read(Option<PathBuf>),
    /// It needs nothing read, so it is a change like any other.
    Daylight,
}

fn environment(ui: &mut Ui, document: &mut Document, map: &mut Option<PathBuf>) {
    let Loaded { options, maps, .. } = &document.loaded;
    let [has_own, shows] =
        [document.original(), &document.scene].map(|scene| scene.environment.as_daylight().is_some());
    let before = if shows && !has_own { Choice::Daylight } else { Choice::Read(map.clone()) };
    let given = options.environment.iter().filter(|map| !maps.contains(map) && options.named_environment().is_none());
    let maps = given.chain(maps).map(|map| (file_name(map), Choice::Read(Some(map.clone()))));
    let fixed = [("default", Choice::Read(None)), ("studio", Choice::Read(Some(PathBuf::from("studio"))))];
    let daylight = (!has_own).then(|| ("daylight".to_owned(), Choice::Daylight));
    let mut choice = before.clone();
    one_of(ui, "Environment", fixed, daylight.into_iter().chain(maps), &mut choice);
    match choice {
        _ if choice == before => {}
        Choice::Daylight => document.set_daylight(Some(Daylight::default())),
        Choice::Read(chosen) => {
            document.set_daylight(None);
            *map = chosen;
        }
    }
}

/// Each goes by its name, unless it has none or shares it.
fn numbered(names: &[String]) -> impl Iterator<Item = (String, Option<String>)> {
    names.iter().enumerate().map(|(number, name)| {
        let is_distinct = !name.is_empty() && name != "auto" && !names[..number].contains(name);
        let name = if is_distinct { name.clone() } else { number.to_string() };
        (name.clone(), Some(name))
    })
}

fn one_of<T: Clone + PartialEq, const FIXED: usize>(
    ui: &mut Ui,
    label: &str,
    fixed: [(&str, T); FIXED],
    others: impl Iterator<Item = (String, T)>,
    value: &mut T,
) {
    let others: Vec<_> = others.collect();
    let all = fixed.into_iter().chain(others.iter().map(|(name, other)| (name.as_str(), other.clone())));
    choice(ui, label, &all.collect::<Vec<_>>(), value);
}
