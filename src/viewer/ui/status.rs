//! What the controls show besides the scene.

use std::time::{Duration, Instant};

use crate::viewer::preview::Preview;
use crate::{DeviceInfo, DeviceKind, LoadOptions, Result};

/// What the controls report, and their own settings.
pub struct Status {
    /// Of the file on show.
    pub name: String,
    pub samples: u32,
    /// Where the slider has been put, which is ahead of the picture while that frame is being made.
    pub frame: Option<u32>,
    pub traced_size: [u32; 2],
    pub paths_per_second: f64,
    pub frame_time: Duration,
    /// The name of a file that is being read.
    pub loading: Option<String>,
    /// Since when no picture has come, although the scene has changed.
    pub awaited_since: Option<Instant>,
    pub load_error: Option<String>,
    pub tracing_error: Option<String>,
    pub shows_controls: bool,
    pub preview: Preview,
    /// Whether the picture has the file's aspect ratio rather than the window's.
    pub keeps_shape: bool,
    /// The inspector, which the first click of two may open under the pointer, must let the second through.
    pub awaits_second_click: bool,
    /// Where the inspector was last drawn, if it is open.
    pub inspector: Option<egui::Rect>,
    /// Whether it waits to hear what is to become of unsaved changes.
    pub is_asking: bool,
    /// What the user has just chosen to have the file read with.
    pub chosen: Option<LoadOptions>,
    pub(super) device: String,
    pub(super) notice: Option<(Instant, Result<String>)>,
}

impl Status {
    pub fn new(name: &str, device: &DeviceInfo) -> Self {
        Self {
            name: name.to_owned(),
            samples: 0,
            frame: None,
            traced_size: [0; 2],
            paths_per_second: 0.0,
            frame_time: Duration::ZERO,
            loading: Some(name.to_owned()),
            awaited_since: None,
            load_error: None,
            tracing_error: None,
            shows_controls: true,
            preview: Preview::default(),
            keeps_shape: false,
            awaits_second_click: false,
            inspector: None,
            is_asking: false,
            chosen: None,
            device: describe(device),
            notice: None,
        }
    }

    pub fn set_device(&mut self, device: &DeviceInfo) {
        self.device = describe(device);
    }

    /// Shows how something went, for a few seconds.
    pub fn announce(&mut self, outcome: Result<String>) {
        self.notice = Some((Instant::now(), outcome));
    }
}

fn describe(DeviceInfo { name, kind, backend, .. }: &DeviceInfo) -> String {
    if *kind == DeviceKind::Cpu { format!("{name}, {backend}") } else { name.clone() }
}
