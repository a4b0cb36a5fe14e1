//! A session with its threads but no window, for what a virtual display cannot do: drop a file, or have no size.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use glam::Vec3;

use super::document::Document;
use super::gestures::Command;
use super::loader::Loader;
use super::mailbox::{Mailbox, Message};
use super::navigation::Motion;
use super::session::Session;
use super::worker::Worker;
use crate::gpu::Gpu;
use crate::{Device, Scene, ToneMap};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const SIZE: [u32; 2] = [16, 12];
const SCENE: &str = "render = { width = 16, height = 12, samples = 4, exposure = 1 }
    environment.color = [40, 50, 60]
    objects = [{ shape = 'sphere', center = [0, 0, 0], radius = 1 }]";

/// The machine's adapter. The built-in harness cannot set a test aside once it runs, so without one the test fails.
pub(super) fn adapter() -> Gpu {
    let gpu = Device::gpu().ok().and_then(|device| device.gpu);
    gpu.expect("needs a GPU adapter: `tests/run` installs a software one, and `--skip viewer::` leaves this test out")
}

struct Headless {
    session: Session,
    inbox: Receiver<Message>,
    context: egui::Context,
    folder: tempfile::TempDir,
}

impl Headless {
    /// Shows `SCENE`, converged.
    fn open() -> Self {
        let (screen, device, folder) = (adapter(), Device::cpu(), tempfile::tempdir().unwrap());
        let (sender, inbox) = mpsc::channel();
        let mailbox = Mailbox { sender, wake: Arc::new(|| ()) };
        let path = folder.path().join("first.toml");
        fs::write(&path, SCENE).unwrap();
        let loader = Loader::start(&path, Default::default(), mailbox.clone());
        let worker = Worker::start(device.clone(), screen, Default::default(), mailbox);
        let session = Session::new("first.toml", device.info(), loader, worker, SIZE);
        let mut opened = Self { session, inbox, context: Default::default(), folder };
        opened.until_title_has("first.toml (4/4");
        opened
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    fn document(&mut self) -> &mut Document {
        self.session.document.as_mut().unwrap()
    }

    fn scene(&mut self) -> &mut Scene {
        &mut self.document().scene
    }

    /// Lays out a frame, and returns the title.
    fn frame(&mut self) -> String {
        self.session.frame(&self.context, Default::default()).textures_delta.clear();
        self.session.title()
    }

    #[track_caller]
    fn until_title_has(&mut self, text: &str) {
        self.until(|window| window.frame().contains(text));
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        while !is_done(self) {
            let message = self.inbox.recv_timeout(PATIENCE);
            assert!(message.is_ok(), "it stays at `{}`", self.session.title());
            message.into_iter().for_each(|message| self.session.receive(message));
        }
    }
}

#[test]
fn a_click_on_the_inspector_stays_there_however_late_its_frame_is() {
    let mut window = Headless::open();
    window.session.resize(Some([400, 300]));
    let mut frame = |time: f64, click: Option<egui::Pos2>| {
        let (button, modifiers) = (egui::PointerButton::Primary, Default::default());
        let stroke = |pos| [true, false].map(|pressed| egui::Event::PointerButton { pos, button, pressed, modifiers });
        let input = egui::RawInput {
            time: Some(time),
            screen_rect: Some(egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(400.0, 300.0))),
            events: click.into_iter().flat_map(stroke).collect(),
            ..Default::default()
        };
        window.session.frame(&window.context, input).textures_delta.clear();
        window.document().selection.is_some()
    };
    let (ball, card, sky) = (egui::pos2(290.0, 150.0), egui::pos2(385.0, 20.0), egui::pos2(5.0, 5.0));
    let steps = [(0.0, None), (1.0, Some(ball)), (1.1, None), (5.0, Some(card)), (9.0, Some(sky))];
    assert_eq!(steps.map(|(time, click)| frame(time, click)), [false, true, true, true, false]);
}

#[test]
fn a_window_without_a_size_pauses_and_goes_on_where_it_was() {
    let mut window = Headless::open();
    window.session.resize(None);
    window.scene().settings.samples = 8;
    assert!(window.frame().contains("(4/8"));
    assert!(window.inbox.recv_timeout(Duration::from_millis(300)).is_err());

    window.session.resize(Some(SIZE));
    assert!(window.frame().contains("(4/8"));
    window.until_title_has("(8/8");
}

#[test]
fn exposure_and_tone_map_keep_the_samples_and_a_material_does_not() {
    let mut window = Headless::open();
    (window.scene().settings.exposure, window.scene().settings.tonemap) = (-3.0, ToneMap::Aces);
    assert!(window.frame().contains("(4/4"));
    assert_eq!(window.session.backdrop().unwrap().2.exposure, -3.0);

    Arc::make_mut(&mut window.scene().materials)[0].emission = Vec3::ONE;
    assert!(window.frame().contains("(0/4"));
    window.until_title_has("(4/4");
}

#[test]
fn saving_the_shot_keeps_the_samples_and_a_later_edit_keeps_the_view() {
    let mut window = Headless::open();
    let path = window.document().save_shot().unwrap();
    window.until(|window| window.document().original().camera.is_some());
    assert!(window.frame().contains("(4/4"));

    window.document().steer(Motion::Zoom(2.0));
    let view = window.scene().camera();
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("samples = 4", "samples = 12")).unwrap();
    window.until_title_has("(12/12");
    assert_eq!(window.scene().camera(), view);
}

#[test]
fn a_dropped_file_is_opened_and_a_broken_one_once_it_is_mended() {
    let mut window = Headless::open();
    window.session.open(window.write("second.toml", "render.samples = 2"));
    window.until_title_has("second.toml (2/2");

    window.session.open(window.write("third.toml", "render.samples ="));
    window.until_title_has("second.toml (error)");
    window.write("third.toml", "render.samples = 3");
    window.until_title_has("third.toml (3/3");
}

#[test]
fn automatic_exposure_is_that_of_a_render() {
    let mut window = Headless::open();
    let path = window.write("first.toml", &SCENE.replace("samples = 4", "samples = 2, auto_exposure = true"));
    window.until_title_has("(2/2");
    let rendered = crate::render(&crate::load(path).unwrap(), &Device::cpu()).unwrap().exposure;
    assert!(rendered < -4.0);
    assert_eq!(window.session.backdrop().unwrap().2.exposure, rendered);
}

#[test]
fn the_frame_slider_poses_the_scene_and_keeps_the_view_also_through_an_edit() {
    let mut window = Headless::open();
    window.write("rise.xyz", &[0, 10, 20].map(|height| format!("1\n\nC 0 {height} 0\n")).concat());
    let text = "render.samples = 2\nobjects = [{ shape = 'particles', file = 'rise.xyz' }]";
    window.write("first.toml", text);
    window.until_title_has("(2/2");
    assert_eq!(window.document().loaded.frame_count, 3);
    window.document().steer(Motion::Zoom(2.0));
    let view = window.scene().camera();
    let height = |window: &mut Headless| window.scene().bounds.unwrap().center().y.round();

    [2, 3].into_iter().for_each(|frame| window.session.obey(Command::Seek(frame), 1.0));
    window.until(|window| window.document().loaded.frame == Some(3));
    assert!(window.frame().contains("(0/2"));
    assert_eq!((height(&mut window), window.scene().camera()), (20.0, view.clone()));

    window.write("first.toml", &text.replace("= 2", "= 13"));
    window.until_title_has("(13/13");
    assert_eq!((height(&mut window), window.scene().camera()), (20.0, view));
}

#[test]
fn unsaved_changes_hold_back_opening_and_quitting_until_the_user_answers() {
    let mut window = Headless::open();
    let second = window.write("second.toml", "render.samples = 2");
    window.document().set_hidden(0, true);
    window.session.open(second.clone());
    assert!(window.frame().contains("save the changes?"));
    window.session.obey(Command::Dismiss, 1.0);
    assert!(window.frame().starts_with("*first.toml"));

    window.session.open(second);
    window.session.obey(Command::Confirm, 1.0);
    window.until_title_has("second.toml (2/2");
    assert_eq!(crate::load(window.folder.path().join("first.toml")).unwrap().object_count(), 0);

    window.scene().settings.exposure = 3.0;
    window.session.obey(Command::Quit, 1.0);
    assert!(!window.session.wants_to_quit);
    window.session.obey(Command::Discard, 1.0);
    assert!(window.session.wants_to_quit);
}

#[test]
fn a_dropped_map_becomes_the_environment_and_is_saved() {
    let mut window = Headless::open();
    let map = window.folder.path().join("sky.hdr");
    crate::Film::new(4, 2).save(&map).unwrap();
    window.session.open(map);
    window.until_title_has("*first.toml");
    window.session.obey(Command::SaveShot, 1.0);
    let text = fs::read_to_string(window.folder.path().join("first.toml")).unwrap();
    assert!(text.contains("image = \"sky.hdr\"") && !text.contains("color"), "{text}");
    assert!(window.frame().starts_with("first.toml"));
}

#[test]
fn the_controls_of_a_wide_window_lie_beside_the_picture() {
    let mut window = Headless::open();
    window.session.resize(Some([1200, 4]));
    window.frame();
    let area = window.session.backdrop().unwrap().1;
    assert!(area.left > 270 && area.left + area.width < 930, "{area}");
    window.session.obey(Command::ToggleControls, 1.0);
    window.frame();
    assert_eq!(window.document().size(), [1200, 4]);
}
