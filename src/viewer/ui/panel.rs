//! The panel: how the render is going, and its settings.

use egui::collapsing_header::CollapsingState;
use egui::{Area, Button, Context, Label, ProgressBar, Rect, RichText, ScrollArea, Ui};

use super::style::{ACCENT, CARD_WIDTH, ROOM_FOR_TWO_CARDS};
use super::widgets::{card, choice, row, rows, slider};
use super::{Status, choices, objects};
use crate::scene::Sky;
use crate::viewer::document::Document;
use crate::viewer::gestures::Command;
use crate::viewer::preview::{Denoising, Preview};
use crate::{Integrator, Pass, ToneMap};

/// `raylume info` gives them all.
const LISTED_MESSAGES: usize = 20;

pub(super) fn show(
    context: &Context,
    status: &mut Status,
    document: &mut Document,
    free: Rect,
    lists_objects: bool,
) -> Option<Command> {
    let mut command = None;
    Area::new(egui::Id::unique("panel")).fixed_pos(free.min).constrain(false).show(context, |ui| {
        card(context).show(ui, |ui| {
            let has_room = free.width() > ROOM_FOR_TWO_CARDS;
            let state = CollapsingState::load_with_default_open(context, ui.make_persistent_id("body"), has_room);
            ui.set_max_size(egui::vec2(CARD_WIDTH, (free.height() - 16.0).max(0.0)));
            let title = Label::new(RichText::new(&status.name).strong()).truncate();
            state.show_header(ui, |ui| ui.add(title)).body_unindented(|ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    ui.set_width(CARD_WIDTH);
                    progress(ui, status, document);
                    ui.separator();
                    rows(ui, "settings", |ui| {
                        command = time(ui, status, document).or(choices::views(ui));
                        status.chosen = choices::load_options(ui, document);
                        preview(ui, &mut status.preview);
                        settings(ui, document);
                        sky(ui, document);
                    });
                    ui.separator();
                    command = saving(ui, status, document).or(command);
                    command = undoing(ui, document).or(command);
                    if lists_objects {
                        ui.collapsing("Objects", |ui| objects::list(ui, document, 200.0));
                    }
                    messages(ui, "Notes", &document.loaded.written.notes);
                    messages(ui, "Warnings", &document.scene.warnings);
                });
            });
        });
    });
    command
}

fn progress(ui: &mut Ui, status: &Status, document: &Document) {
    let (samples, target) = (status.samples, document.scene.settings.samples);
    let text = format!("{samples} / {target} samples");
    ui.add(ProgressBar::new(samples as f32 / target as f32).corner_radius(3).text(text));
    let [width, height] = status.traced_size;
    let facts = [
        ("Device", status.device.clone()),
        ("Pixels", format!("{width} × {height}")),
        ("Paths a second", format!("{:.2} million", status.paths_per_second / 1e6)),
        ("Frame time", format!("{:.1} ms", status.frame_time.as_secs_f64() * 1e3)),
    ];
    rows(ui, "facts", |ui| {
        for (label, fact) in facts {
            row(ui, label, |ui| ui.add(Label::new(RichText::new(fact).strong()).truncate()));
        }
    });
}

fn time(ui: &mut Ui, status: &mut Status, Document { loaded, .. }: &Document) -> Option<Command> {
    let mut frame = status.frame.or(loaded.frame).unwrap_or(1);
    let is_moved =
        loaded.frame_count > 1 && row(ui, "Frame", |ui| ui.add(slider(&mut frame, 1..=loaded.frame_count))).changed();
    is_moved.then(|| Command::Seek(*status.frame.insert(frame)))
}

fn preview(ui: &mut Ui, preview: &mut Preview) {
    let passes = Pass::NAMES.iter().filter(|(_, pass)| pass.is_sampled()).map(|&(name, pass)| (name, Some(pass)));
    choice(ui, "Show", &[("picture", None)].into_iter().chain(passes).collect::<Vec<_>>(), &mut preview.pass);
    choice(ui, "Denoise", Denoising::NAMES, &mut preview.denoising);
}

fn settings(ui: &mut Ui, document: &mut Document) {
    let settings = &mut document.scene.settings;
    row(ui, "Samples", |ui| ui.add(slider(&mut settings.samples, 1..=65_536).logarithmic(true)));
    choice(ui, "Integrator", Integrator::NAMES, &mut settings.integrator);
    row(ui, "Bounces", |ui| ui.add(slider(&mut settings.max_bounces, 0..=128)));

    // Centred on the file's value, which may be far from zero under physical lights.
    let middle = document.original().settings.exposure.round().clamp(-92.0, 92.0);
    let settings = &mut document.scene.settings;
    row(ui, "Exposure", |ui| ui.add(slider(&mut settings.exposure, middle - 8.0..=middle + 8.0).max_decimals(2)));
    choice(ui, "Tone map", ToneMap::NAMES, &mut settings.tonemap);

    let (mut camera, size) = (document.scene.camera(), document.scene_size());
    if let Some(height) = &mut camera.orthographic_height {
        row(ui, "View height", |ui| ui.add(slider(height, size / 100.0..=size * 10.0).logarithmic(true)));
    } else {
        let widest = camera.focus() / 10.0;
        row(ui, "Field of view", |ui| ui.add(slider(&mut camera.fov, 1.0..=150.0).max_decimals(1).suffix("°")));
        row(ui, "Aperture", |ui| ui.add(slider(&mut camera.aperture, 0.0..=widest)))
            .on_hover_text("The radius of the lens. Double-click on what should be sharp.");
    }
    document.set_camera(camera);
}

fn sky(ui: &mut Ui, document: &mut Document) {
    if let Some(mut daylight) = document.scene.environment.as_daylight().copied() {
        let degrees = |value, range| slider(value, range).max_decimals(1).suffix("°");
        // A file may give it either way round.
        let least = if document.original().environment.as_daylight().is_some_and(|own| own.azimuth < 0.0) {
            -180.0
        } else {
            0.0
        };
        row(ui, "Sun elevation", |ui| ui.add(degrees(&mut daylight.elevation, -10.0..=90.0)));
        row(ui, "Sun azimuth", |ui| ui.add(degrees(&mut daylight.azimuth, least..=least + 360.0)));
        row(ui, "Turbidity", |ui| ui.add(slider(&mut daylight.turbidity, 1.0..=10.0).max_decimals(1)))
            .on_hover_text("The haze in the air.");
        document.set_daylight(Some(daylight));
    }
    let environment = &mut document.scene.environment;
    let can_turn = matches!(environment.sky, Sky::Image(_) | Sky::Daylight(_));
    let rotation = slider(&mut environment.rotation, -180.0..=180.0).max_decimals(1).suffix("°");
    row(ui, "Sky rotation", |ui| ui.add_enabled(can_turn, rotation))
        .on_disabled_hover_text("Only daylight and environment images look different when turned.");
}

fn saving(ui: &mut Ui, status: &mut Status, document: &Document) -> Option<Command> {
    let written = &document.loaded.written.settings;
    ui.checkbox(&mut status.keeps_shape, format!("Keep the shape of {} × {}", written.width, written.height))
        .on_hover_text(
            "Shows just what `render` would. Otherwise saving the shot fits the file's width to the window.",
        );
    let buttons = [
        ("Save PNG", Command::SavePicture("png"), "Writes a new file in the current folder."),
        ("Save EXR", Command::SavePicture("exr"), "Writes linear radiance to a new file in the current folder."),
        ("Save shot", Command::SaveShot, "Writes the camera and your changes to the scene file."),
    ];
    ui.columns(buttons.len(), |columns| {
        let mut clicked = None;
        for (ui, (label, command, help)) in columns.iter_mut().zip(buttons) {
            if ui.vertical_centered_justified(|ui| ui.button(label)).inner.on_hover_text(help).clicked() {
                clicked = Some(command);
            }
        }
        clicked
    })
}

fn undoing(ui: &mut Ui, document: &Document) -> Option<Command> {
    ui.columns(2, |columns| {
        let mut clicked = None;
        for (ui, (label, by)) in columns.iter_mut().zip([("Undo", -1), ("Redo", 1)]) {
            let button = |ui: &mut Ui| ui.add_enabled(document.history.can_go(by), Button::new(label));
            clicked = ui.vertical_centered_justified(button).inner.clicked().then_some(Command::Redo(by)).or(clicked);
        }
        clicked
    })
}

fn messages(ui: &mut Ui, title: &str, messages: &[String]) {
    if !messages.is_empty() {
        ui.collapsing(RichText::new(format!("{title} ({})", messages.len())).color(ACCENT), |ui| {
            messages.iter().take(LISTED_MESSAGES).for_each(|message| _ = ui.add(Label::new(message).wrap()));
        });
    }
}
