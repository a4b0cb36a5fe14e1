//! What the window shows and does, apart from how it is drawn: carries out commands and keeps the worker up to date.

mod leaving;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Order as Layer, Pos2, Rect};
use glam::DVec2;

use super::display::Picture;
use super::document::{Document, Pick};
use super::gestures::{Command, Gestures, Situation};
use super::loaded::{Loaded, file_name, is_map};
use super::loader::Loader;
use super::mailbox::Message;
use super::orders::{Job, Order, needs_restart};
use super::preview::Preview;
use super::saving::{PictureRequest, ProbeRequest};
use super::screen::Backdrop;
use super::ui::{self, Status};
use super::worker::Worker;
use crate::film::Region;
use crate::{DeviceInfo, Error, LoadOptions, Result, Scene};

/// A frame that comes later than this after the last moves the camera no further, so that a hitch is no leap.
const LONGEST_STEP: f64 = 0.1;

/// What ends the work on a file.
#[derive(Clone)]
enum Departure {
    Quit,
    Open(PathBuf),
}

pub(super) struct Session {
    pub document: Option<Document>,
    pub wants_to_quit: bool,
    /// Pixels to a point.
    pub scale: f32,
    /// It waits for the user to say what becomes of their changes.
    departure: Option<Departure>,
    loader: Loader,
    worker: Worker,
    gestures: Gestures,
    status: Status,
    picture: Option<Picture>,
    /// The scene that the worker was last given, and that job's number.
    ordered: Option<(Scene, Preview)>,
    job: u64,
    window_size: [u32; 2],
    is_paused: bool,
    /// When the last frame was, if the camera was moving by itself.
    moving_since: Option<Instant>,
}

impl Session {
    pub fn new(name: &str, device: &DeviceInfo, loader: Loader, worker: Worker, window_size: [u32; 2]) -> Self {
        Self {
            document: None,
            wants_to_quit: false,
            scale: 1.0,
            departure: None,
            loader,
            worker,
            gestures: Gestures::default(),
            status: Status::new(name, device),
            picture: None,
            ordered: None,
            job: 0,
            window_size,
            is_paused: false,
            moving_since: None,
        }
    }

    pub fn finish(self) -> Result<()> {
        self.worker.finish()
    }

    /// An HDR or EXR file becomes the environment of the scene on show.
    pub fn open(&mut self, path: PathBuf) {
        match self.document.as_ref().map(|document| &document.loaded) {
            Some(shown) if is_map(&path) => {
                self.loader
                    .open(shown.path.clone(), Some(LoadOptions { environment: Some(path), ..shown.options.clone() }));
            }
            _ => self.leave(Departure::Open(path)),
        }
    }

    /// Asks for the picture again, after the window's device was lost.
    pub fn show_again(&self) {
        self.worker.order(Order::ShowAgain);
    }

    /// A window without a size pauses the render.
    pub fn resize(&mut self, size: Option<[u32; 2]>) {
        self.window_size = size.unwrap_or(self.window_size);
        if std::mem::replace(&mut self.is_paused, size.is_none()) != size.is_none() {
            self.worker.order(Order::Pause(self.is_paused));
        }
    }

    pub fn receive(&mut self, message: Message) {
        let status = &mut self.status;
        match message {
            Message::Loading(name) => status.loading = Some(name),
            Message::Loaded(outcome) => {
                (status.loading, status.load_error) = (None, outcome.as_ref().err().map(ToString::to_string));
                if let Ok(loaded) = outcome {
                    self.show(*loaded);
                }
            }
            Message::Picture(picture) => {
                if picture.job == self.job {
                    (status.samples, status.awaited_since, status.tracing_error) = (picture.samples, None, None);
                } else if status.awaited_since.is_some() {
                    status.awaited_since = Some(Instant::now());
                }
                (status.traced_size, status.paths_per_second) = (picture.size, picture.paths_per_second);
                self.picture = Some(picture);
            }
            Message::TracingFailed(error) => {
                (status.awaited_since, status.tracing_error) = (None, Some(error.to_string()));
            }
            Message::Setback(device, cause) => {
                status.set_device(&device);
                status.announce(Err(Error::Gpu(cause)));
            }
            Message::Saved(outcome) => status.announce(outcome),
        }
    }

    fn show(&mut self, loaded: Loaded) {
        self.status.name = file_name(&loaded.path);
        let room = self.room();
        match &mut self.document {
            Some(document) if document.loaded.path == loaded.path => document.reload(loaded),
            other => *other = Some(Document::new(loaded, [room.width, room.height])),
        }
    }

    pub fn time_frame(&mut self, took: Duration) {
        let average = &mut self.status.frame_time;
        *average = if average.is_zero() { took } else { (*average * 3 + took) / 4 };
    }

    pub fn title(&self) -> String {
        let Status { name, samples, load_error, tracing_error, .. } = &self.status;
        match &self.document {
            _ if load_error.is_some() || tracing_error.is_some() => format!("{name} (error) - Raylume"),
            _ if self.departure.is_some() => format!("{name} (save the changes?) - Raylume"),
            Some(document) => {
                let mark = if document.has_unsaved_changes() { "*" } else { "" };
                format!("{mark}{name} ({samples}/{} samples) - Raylume", document.scene.settings.samples)
            }
            None => format!("{name} (loading) - Raylume"),
        }
    }

    pub fn backdrop(&self) -> Option<Backdrop<'_>> {
        Some((self.picture.as_ref()?, self.picture_area(), &self.document.as_ref()?.scene.settings))
    }

    /// What the controls leave of the window.
    fn room(&self) -> Region {
        let [width, height] = self.window_size;
        let columns = if self.status.shows_controls { ui::columns_within(width as f32 / self.scale) } else { [0.0; 2] };
        let [left, right] = columns.map(|points| (points * self.scale) as u32);
        Region { left, top: 0, width: width - left - right, height }
    }

    /// All of that room, or its middle in the shape that the file gives.
    fn picture_area(&self) -> Region {
        let Region { left, width: across, height: down, .. } = self.room();
        let (mut width, mut height) = (across, down);
        if let Some(document) = self.document.as_ref().filter(|_| self.status.keeps_shape) {
            let aspect = document.loaded.written.settings.aspect();
            width = ((f64::from(down) * aspect).round() as u32).clamp(1, across);
            height = ((f64::from(across) / aspect).round() as u32).clamp(1, down);
        }
        Region { left: left + (across - width) / 2, top: (down - height) / 2, width, height }
    }

    /// Acts on `input` and lays out the controls.
    pub fn frame(&mut self, context: &egui::Context, input: egui::RawInput) -> egui::FullOutput {
        let area = self.fit_picture();
        let in_points = |scale: f32| {
            let point = |x: u32, y: u32| egui::pos2(x as f32, y as f32) / scale;
            Rect::from_min_max(point(area.left, area.top), point(area.left + area.width, area.top + area.height))
        };
        let time = input.time.unwrap_or_default();
        // egui knows only the last frame, in which the inspector may still have let clicks through.
        let inspector = self.status.inspector.filter(|_| !self.gestures.awaits_second_click(time));
        let situation = Situation {
            time,
            picture_height: in_points(context.pixels_per_point()).height(),
            is_typing: context.text_edit_focused(),
            is_on_controls: &|at| {
                inspector.is_some_and(|card| card.contains(at))
                    || context.layer_id_at(at).is_some_and(|layer| layer.order != Layer::Background)
            },
        };
        let commands: Vec<_> = input.events.iter().filter_map(|event| self.gestures.take(event, &situation)).collect();
        commands.into_iter().for_each(|command| self.obey(command, context.pixels_per_point()));
        self.status.awaits_second_click = self.gestures.awaits_second_click(situation.time);
        self.status.is_asking = self.departure.is_some();
        self.fit_picture();
        self.keep_moving();
        self.update_worker();

        let mut clicked = Vec::new();
        let output = context.run_ui(input, |root| {
            let picture = in_points(root.ctx().pixels_per_point());
            clicked.extend(ui::show(root, &mut self.status, self.document.as_mut(), picture));
            if self.moving_since.is_some() || !clicked.is_empty() {
                root.ctx().request_repaint();
            } else if self.status.awaits_second_click {
                root.ctx().request_repaint_after_secs(0.1);
            }
        });
        self.update_worker();
        if let Some(document) = &mut self.document {
            // A drag of a slider is one step.
            if !context.input(|input| input.pointer.any_down()) {
                document.end_step();
            }
            self.status
                .chosen
                .take()
                .into_iter()
                .for_each(|options| self.loader.open(document.loaded.path.clone(), Some(options)));
        }
        clicked.into_iter().for_each(|command| self.obey(command, output.pixels_per_point));
        output
    }

    fn fit_picture(&mut self) -> Region {
        let area = self.picture_area();
        self.document.iter_mut().for_each(|document| document.resize([area.width, area.height]));
        area
    }

    fn keep_moving(&mut self) {
        let Some(document) = &mut self.document else { return };
        let seconds = self.moving_since.map_or(1.0 / 60.0, |time| time.elapsed().as_secs_f64().min(LONGEST_STEP));
        let flight = self.gestures.flight(seconds);
        flight.into_iter().for_each(|motion| document.steer(motion));
        self.moving_since = (document.advance(seconds) || flight.is_some()).then(Instant::now);
    }

    fn update_worker(&mut self) {
        let Some(Document { scene, loaded, .. }) = &self.document else { return };
        let preview = self.status.preview;
        if self.ordered.as_ref().is_none_or(|(ordered, _)| needs_restart(ordered, scene)) {
            self.job += 1;
            self.status.samples = 0;
            self.status.awaited_since.get_or_insert_with(Instant::now);
        } else if self
            .ordered
            .as_ref()
            .is_some_and(|(ordered, shown)| (ordered.settings.samples, *shown) == (scene.settings.samples, preview))
        {
            return;
        }
        self.ordered = Some((scene.clone(), preview));
        let job = Job { number: self.job, scene: scene.clone(), preview, base: loaded.packed.clone() };
        self.worker.order(Order::Trace(Box::new(job)));
    }

    /// In pixels from the picture's top left corner.
    fn place_in_picture(&self, pointer: Pos2, pixels_per_point: f32) -> DVec2 {
        let (area, at) = (self.picture_area(), pointer * pixels_per_point);
        DVec2::new(at.x.into(), at.y.into()) - DVec2::new(area.left.into(), area.top.into())
    }

    fn pick(&self, pointer: Pos2, pixels_per_point: f32) -> Option<Pick> {
        self.document.as_ref()?.pick(self.place_in_picture(pointer, pixels_per_point))
    }

    fn probe(&mut self, pointer: Pos2, pixels_per_point: f32) {
        let (place, Some(Document { scene, loaded, .. })) =
            (self.place_in_picture(pointer, pixels_per_point), &self.document)
        else {
            return;
        };
        let pixel @ [x, y] = place.as_uvec2().to_array();
        if place.min_element() >= 0.0 && x < scene.settings.width && y < scene.settings.height {
            let (input, base) = (loaded.path.clone(), loaded.packed.clone());
            self.worker.order(Order::Probe(Box::new(ProbeRequest { input, scene: scene.clone(), base, pixel })));
            self.status.announce(Ok(format!("Probing pixel {x},{y}…")));
        }
    }

    pub fn obey(&mut self, command: Command, pixels_per_point: f32) {
        let pick = match command {
            Command::Inspect(pointer) | Command::Focus(pointer) => self.pick(pointer, pixels_per_point),
            _ => None,
        };
        match (command, &mut self.document) {
            // Asked twice, it does as it is told.
            (Command::Quit, _) if matches!(self.departure, Some(Departure::Quit)) => self.wants_to_quit = true,
            (Command::Quit, _) => self.leave(Departure::Quit),
            (Command::Confirm, _) if self.departure.is_some() => self.save(),
            (Command::Confirm, _) => {}
            (Command::Discard, _) => self.depart(self.departure.clone()),
            (Command::Dismiss, _) if self.departure.is_some() => self.departure = None,
            (Command::ToggleControls, _) => self.status.shows_controls ^= true,
            (Command::Seek(frame), _) => self.loader.seek(frame),
            (Command::Probe(pointer), _) => self.probe(pointer, pixels_per_point),
            (_, None) => {}
            (Command::Move(motion), Some(document)) => document.steer(motion),
            (Command::Inspect(_), Some(document)) => document.selection = pick,
            (Command::Focus(_), Some(document)) => pick.into_iter().for_each(|pick| document.focus_on(pick.point)),
            (Command::Dismiss, Some(document)) => (document.selection, self.status.load_error) = (None, None),
            (Command::FrameAll, Some(document)) => document.frame_all(),
            (Command::LookFrom(angles), Some(document)) => document.look_from(angles),
            (Command::Redo(by), Some(document)) => document.redo(by),
            (Command::ResetView, Some(document)) => document.reset_view(),
            (Command::SavePicture(extension), Some(document)) => {
                let (input, settings) = (document.loaded.path.clone(), document.scene.settings.clone());
                self.update_worker();
                self.worker.order(Order::Save(PictureRequest { input, extension, settings }));
            }
            (Command::SaveShot, Some(_)) => self.save(),
        }
    }
}
