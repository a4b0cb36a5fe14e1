//! Renders a scene to a film on either tracer, with progress, a time limit and a way to stop.

pub(crate) mod device;
pub(crate) mod metering;
pub(crate) mod schedule;
pub(crate) mod tracer;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use device::{Device, DeviceInfo, DeviceKind};
use schedule::{Pace, Schedule};
use tracer::Tracer;

use crate::Result;
use crate::film::{Film, Region};
use crate::gpu::Traversal;
use crate::pack::Packed;
use crate::scene::Scene;

/// Long enough to keep a GPU busy, and far below the two seconds after which Windows resets one.
const BATCH_TIME: Duration = Duration::from_millis(60);

/// Renders `scene` with its own settings.
///
/// ```
/// use raylume::{Device, Environment, SceneBuilder};
///
/// let mut builder = SceneBuilder::new();
/// builder.environment(Environment::color([0.25; 3])).settings().resize(Some(16), None);
/// assert_eq!(raylume::render(&builder.build()?, &Device::auto())?.mean(), 0.25);
/// # Ok::<(), raylume::Error>(())
/// ```
pub fn render(scene: &Scene, device: &Device) -> Result<Film> {
    Renderer::new(scene, device)?.render()
}

/// How far a render has come, counted in samples of all pixels together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Paths traced so far.
    pub paths_done: u64,
    /// Paths in the whole render, if it is not stopped.
    pub paths_total: u64,
}

/// A scene made ready on a device, to be rendered once or many times.
pub struct Renderer {
    tracer: Tracer,
    pace: Pace,
    pack_time: Duration,
    time_limit: Option<Duration>,
}

impl Renderer {
    /// Builds the scene's trees, uploads it and compiles its shader.
    pub fn new(scene: &Scene, device: &Device) -> Result<Self> {
        let started = Instant::now();
        let packed = Packed::new(scene, None)?;
        Ok(Self { pack_time: started.elapsed(), ..Self::of_packed(packed, device)? })
    }

    fn of_packed(packed: Packed, device: &Device) -> Result<Self> {
        let pace = Pace::new(device.info().kind == DeviceKind::Gpu);
        let mut renderer =
            Self { tracer: Tracer::new(packed, device)?, pace, pack_time: Duration::ZERO, time_limit: None };
        // Allocating now reports a lack of memory before any time is spent.
        renderer.tracer.begin(renderer.tiles()[0], 0)?;
        Ok(renderer)
    }

    /// The same packed scene on another device.
    pub(crate) fn on(&self, device: &Device) -> Result<Self> {
        Self::of_packed(self.tracer.scene.clone(), device)
    }

    /// Changes to `scene`. If it is a clone of the last one with new settings, camera or environment,
    /// the trees and the uploaded shapes are kept.
    pub fn update(&mut self, scene: &Scene) -> Result<()> {
        let started = Instant::now();
        let packed = Packed::new(scene, Some(&self.tracer.scene))?;
        self.pack_time = started.elapsed();
        // The new view may be much heavier than the old.
        self.pace.budget = self.pace.budget.div_ceil(8);
        self.tracer.update(packed)
    }

    /// How long it took to build the trees and pack the scene.
    pub fn pack_time(&self) -> Duration {
        self.pack_time
    }

    /// How long it took to compile the shader.
    pub fn compile_time(&self) -> Duration {
        self.tracer.compile_time()
    }

    /// Which traversal is in use: never [`Traversal::Auto`].
    pub fn traversal(&self) -> Traversal {
        self.tracer.traversal()
    }

    pub(crate) fn packed(&self) -> &Packed {
        &self.tracer.scene
    }

    /// Stops each render's sampling after about this long. Every pixel still gets at least one sample.
    pub fn set_time_limit(&mut self, limit: Duration) {
        self.time_limit = Some(limit);
    }

    /// Renders the picture.
    pub fn render(&mut self) -> Result<Film> {
        self.render_with(|_| ControlFlow::Continue(()))
    }

    /// Renders the picture, calling `report` many times a second. If that breaks, the film comes back as it stands.
    pub fn render_with(&mut self, mut report: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Film> {
        let started = Instant::now();
        let settings = self.tracer.scene.scene.settings.clone();
        let paths_total = u64::from(settings.width) * u64::from(settings.height) * u64::from(settings.samples);
        let mut progress = Progress { paths_done: 0, paths_total };
        let tiles = self.tiles();
        let mut film = Film::new(settings.width, settings.height);
        for (number, &tile) in (1..).zip(&tiles) {
            let deadline = self
                .time_limit
                .and_then(|limit| started.checked_add((limit / tiles.len() as u32).saturating_mul(number)));
            self.tracer.begin(tile, 0)?;
            let flow = self.sweep(Schedule::new(tile, 0, settings.samples), deadline, |paths| {
                progress.paths_done += paths;
                report(progress)
            })?;
            match tiles.len() {
                1 => film = self.tracer.read()?,
                _ => film.paste(&self.tracer.read()?, tile),
            }
            if flow.is_break() {
                break;
            }
        }
        Ok(Film {
            exposure: settings.exposure + metering::metered_stops(&self.tracer.scene),
            tonemap: settings.tonemap,
            ..film
        })
    }

    fn tiles(&self) -> Vec<Region> {
        let size = self.tracer.scene.frame.size;
        schedule::tiles(Region { left: 0, top: 0, width: size.x, height: size.y }, self.tracer.most_tile_pixels())
    }

    /// Runs a schedule to its end, unless `on_batch`, which is told each batch's paths, breaks.
    fn sweep(
        &mut self,
        mut schedule: Schedule,
        deadline: Option<Instant>,
        mut on_batch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let mut flow = ControlFlow::Continue(());
        let mut in_flight = VecDeque::new();
        let mut last_finished = Instant::now();
        loop {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                schedule.wind_up();
            }
            while flow.is_continue()
                && in_flight.len() < self.tracer.queue_length()
                && let Some(batch) = schedule.next(self.pace.budget)
            {
                self.tracer.submit(&batch)?;
                in_flight.push_back(batch.paths);
            }
            let Some(paths) = in_flight.pop_front() else { return Ok(flow) };
            self.tracer.wait()?;
            self.pace.observe(paths, last_finished.elapsed(), BATCH_TIME);
            last_finished = Instant::now();
            if flow.is_continue() {
                flow = on_batch(paths);
            }
        }
    }
}
