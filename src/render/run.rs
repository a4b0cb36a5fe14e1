//! One render, from tile to tile. The film on the host is at most a few seconds behind the tracer's sums, which is
//! what checkpoints are saved from and what a lost GPU goes back to.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::manifest::{as_begun, claim_checkpoint, revision_of};
use super::schedule::Schedule;
use super::{Progress, RenderOptions, Renderer};
use crate::cpu::ground_truth;
use crate::film::passes::DARK;
use crate::film::{Completion, DenoisingFeatures, FirstSurface, Manifest, Overlay, Provenance, part};
use crate::image_io::{Lock, check_memory};
use crate::pack::records::Criterion;
use crate::{Error, Film, Region, Result};

/// A mean and a count, and the copies from which a PNG is written.
const PIXEL_BYTES: usize = 28;
const COPY_INTERVAL: Duration = Duration::from_secs(3);
/// Copying the sums back takes no more than one part in this many of the time.
const COPY_COST: u32 = 50;
/// In a row, without any samples gained.
const MOST_RECOVERIES: u32 = 3;
/// A driver that has reset its GPU may need a moment.
const RECOVERY_PAUSE: Duration = Duration::from_secs(2);
/// Adaptive sampling first judges a cell at this many samples.
const FIRST_JUDGED: u32 = 32;
const OLDER_CHECKPOINT: &str = "the checkpoint's samples are from an earlier release, which was wrong about this \
    scene's thin glass, touching surfaces or backdrop; start afresh for today's picture";

impl Renderer {
    /// Renders the picture.
    pub fn render(&mut self) -> Result<Film> {
        self.render_with(&RenderOptions::default(), |_| ControlFlow::Continue(()))
    }

    /// Renders as `options` say, calling `report` many times a second. If that breaks, the film comes back as it stands.
    ///
    /// A GPU that is lost or out of memory is reopened and given less at a time, at the cost of a few seconds' samples.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use raylume::{Device, Region, RenderOptions, Renderer, SceneBuilder};
    ///
    /// let mut options = RenderOptions::default();
    /// options.region = Some(Region { left: 100, top: 50, width: 8, height: 4 });
    /// let mut renderer = Renderer::new(&SceneBuilder::new().build()?, &Device::cpu())?;
    /// let crop = renderer.render_with(&options, |_| ControlFlow::Continue(()))?;
    /// assert_eq!((crop.width(), crop.height()), (8, 4));
    /// # Ok::<(), raylume::Error>(())
    /// ```
    pub fn render_with(
        &mut self,
        options: &RenderOptions,
        mut report: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Film> {
        self.unfinished = None;
        let packed = &self.tracer.scene;
        let Some((begun, warning)) = options.checkpoint.as_deref().and_then(|path| as_begun(packed, path)) else {
            return Run::new(self, options, &mut report)?.finish();
        };
        let own = packed.scene.clone();
        self.update(&begun)?;
        let film = Run::new(self, options, &mut report).and_then(|mut run| {
            run.progress.warning =
                Some(run.progress.warning.take().map_or(warning.clone(), |other| warning + "; " + &other));
            run.finish()
        });
        let restored = self.update(&own);
        film.and_then(|film| restored.map(|()| film))
    }
}

struct Run<'a> {
    renderer: &'a mut Renderer,
    options: &'a RenderOptions,
    report: &'a mut dyn FnMut(&Progress) -> ControlFlow<()>,
    region: Region,
    samples: Range<u32>,
    film: Film,
    /// Those of the film that the tracer's own count does not include.
    earlier_non_finite: u64,
    /// Whether a tile that is still to be rendered may have samples already.
    has_samples_ahead: bool,
    progress: Progress,
    started: Instant,
    next_copy: Instant,
    last_save: Instant,
    failures: u32,
    _checkpoint: Option<Lock>,
}

impl<'a> Run<'a> {
    fn new(
        renderer: &'a mut Renderer,
        options: &'a RenderOptions,
        report: &'a mut dyn FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        let packed = &renderer.tracer.scene;
        let settings = &packed.scene.settings;
        let (region, samples) = options.extent(settings)?;
        let pixel_bytes =
            PIXEL_BYTES + if settings.has_passes() { size_of::<(DenoisingFeatures, FirstSurface)>() } else { 0 };
        check_memory(region.area() as u64 * pixel_bytes as u64)
            .map_err(|why| Error::Invalid(format!("the picture is {} × {}: {why}", region.width, region.height)))?;
        let checkpoint = options.checkpoint.as_deref().map(claim_checkpoint).transpose()?;
        let is_saved = options.part.is_some() || options.checkpoint.is_some();
        let mut manifest = is_saved.then(|| Manifest::new(packed, region, samples.clone()));
        let resumed = match (&mut manifest, &options.checkpoint) {
            (Some(manifest), Some(path)) => manifest.resume(path, options.part.is_some())?,
            _ => None,
        };
        let is_older = manifest.as_ref().is_some_and(|manifest| manifest.revision < revision_of(packed));
        let warning = is_older.then(|| OLDER_CHECKPOINT.to_owned());
        let paths_resumed = resumed.as_ref().map_or(0, Film::paths);
        let film = resumed.unwrap_or_else(|| Film {
            features: bytemuck::zeroed_vec(if settings.has_passes() { region.area() } else { 0 }),
            ..Film::new(region.width, region.height)
        });
        let mut film = Film { manifest, inputs: Provenance(packed.scene.files.clone()), ..film.shown_as(settings) };
        film.exposure += renderer.meter.stops(packed)?;
        film.overlay = Overlay::new(packed.scene.origins.legend.as_ref(), [settings.width, settings.height], region);
        film.ground_truth =
            (settings.has_passes() && options.ground_truth).then(|| Arc::new(ground_truth(packed, region)));
        film.stamp.completion = Completion::Interrupted;
        let paths_total = region.area() as u64 * samples.len() as u64;
        let now = Instant::now();
        Ok(Self {
            renderer,
            options,
            report,
            region,
            samples,
            film,
            earlier_non_finite: 0,
            has_samples_ahead: paths_resumed > 0,
            progress: Progress { paths_total, paths_resumed, warning, ..Progress::default() },
            started: now,
            next_copy: now + COPY_INTERVAL,
            last_save: now,
            failures: 0,
            _checkpoint: checkpoint,
        })
    }

    fn finish(mut self) -> Result<Film> {
        let rendered = self.render_tiles().map(|flow| {
            self.film.stamp.completion = match flow {
                _ if self.progress.paths_done >= self.progress.paths_total => Completion::Finished,
                ControlFlow::Continue(()) => Completion::OutOfTime,
                ControlFlow::Break(()) => Completion::Interrupted,
            };
        });
        let saved = self.save();
        let is_kept = self.options.checkpoint.is_some() && saved.is_ok();
        if let Err(error) = rendered.and(saved) {
            if !is_kept && self.film.paths() > 0 {
                let manifest = Manifest::new(&self.renderer.tracer.scene, self.region, self.samples);
                self.renderer.unfinished = Some(Film { manifest: Some(manifest), ..self.film });
            }
            return Err(error);
        }
        Ok(Film { manifest: self.film.manifest.filter(|_| self.options.part.is_some()), ..self.film })
    }

    /// Tiles are placed within the film, not within the whole picture.
    fn render_tiles(&mut self) -> Result<ControlFlow<()>> {
        let mut tiles = VecDeque::from(self.renderer.tiles(Region::whole(self.film.width, self.film.height)));
        while let Some(&tile) = tiles.front() {
            let time_left = self.options.time_limit.map(|limit| limit.saturating_sub(self.started.elapsed()));
            let deadline = time_left.and_then(|left| Instant::now().checked_add(left / tiles.len() as u32));
            let paths_before = self.progress.paths_done;
            match self.render_tile(tile, deadline) {
                Ok(ControlFlow::Break(())) => return Ok(ControlFlow::Break(())),
                Ok(ControlFlow::Continue(())) => _ = tiles.pop_front(),
                Err(Error::Gpu(cause)) => {
                    self.recover(tile, cause)?;
                    (self.progress.paths_done, self.has_samples_ahead) = (paths_before, true);
                    tiles = tiles.into_iter().flat_map(|tile| self.renderer.tiles(tile)).collect();
                }
                Err(error) => return Err(error),
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn recover(&mut self, tile: Region, cause: String) -> Result<()> {
        while self.failures < MOST_RECOVERIES {
            self.failures += 1;
            if self.renderer.recover(tile).is_ok() {
                self.progress.warning = Some(format!("{cause}; going on with smaller batches"));
                return Ok(());
            }
            std::thread::sleep(RECOVERY_PAUSE);
        }
        Err(Error::Gpu(cause))
    }

    fn render_tile(&mut self, tile: Region, deadline: Option<Instant>) -> Result<ControlFlow<()>> {
        let (wanted, area) = (self.samples.len() as u32, tile.area() as u64);
        let placed = Region { left: self.region.left + tile.left, top: self.region.top + tile.top, ..tile };
        let counts = || tile.rows(self.film.width).flat_map(|row| &self.film.counts[row]).copied();
        let is_fresh = !self.has_samples_ahead || counts().all(|count| count == 0);
        let mut done = if is_fresh { 0 } else { counts().min().unwrap_or(0).min(wanted) };
        self.progress.paths_done += area * u64::from(done);
        if done > 0 {
            let flow = self.tell();
            if done == wanted || flow.is_break() {
                return Ok(flow);
            }
        }
        self.renderer.tracer.begin(placed, self.samples.start)?;
        if !is_fresh {
            self.renderer.tracer.restore(&self.film.crop(tile))?;
        }
        self.earlier_non_finite = self.film.non_finite_samples;

        let mut flow = ControlFlow::Continue(());
        let criterion = self.criterion(tile);
        let judged = (0..25).flat_map(|doublings| [FIRST_JUDGED, FIRST_JUDGED * 3 / 2].map(|count| count << doublings));
        let to_judge = if criterion.is_some() { done..wanted } else { 0..0 };
        for stop in judged.filter(|stop| to_judge.contains(stop)).chain([wanted]) {
            let schedule = Schedule::new(placed, self.samples.start, stop).after(done);
            flow = self.sweep(tile, schedule.at_most(self.renderer.tracer.most_batch_samples()), deadline)?;
            let Some(criterion) = criterion.filter(|_| stop < wanted && flow.is_continue() && !has_passed(deadline))
            else {
                break;
            };
            if self.renderer.tracer.test_convergence(&Criterion { count: stop, ..criterion })? == 0 {
                self.progress.paths_done += area * u64::from(wanted - stop);
                flow = self.tell();
                break;
            }
            done = stop;
        }
        self.copy_back(tile).map(|()| flow)
    }

    fn criterion(&self, tile: Region) -> Option<Criterion> {
        let packed = &self.renderer.tracer.scene;
        packed.scene.settings.noise_threshold.map(|threshold| Criterion {
            size: UVec2::new(tile.width, tile.height),
            threshold,
            dark: (DARK / self.film.exposure.exp2()).clamp(1e-15, 1e15),
            // What is brighter comes as photons, which soon show in the variance.
            brightest: match packed.uniforms.photon_count {
                0 => packed.brightest(),
                _ => packed.brightest().min(packed.uniforms.caustic_radiance),
            },
            glint: packed.brightest_glint(),
            ..Criterion::default()
        })
    }

    /// Runs a schedule to its end, unless the caller breaks.
    fn sweep(&mut self, tile: Region, mut schedule: Schedule, deadline: Option<Instant>) -> Result<ControlFlow<()>> {
        let mut flow = ControlFlow::Continue(());
        let mut in_flight = VecDeque::new();
        let mut last_finished = Instant::now();
        loop {
            if has_passed(deadline) {
                schedule.wind_up();
            }
            // The queue runs dry before a copy, or the batch that was waiting would seem to take no time.
            let wants_copy =
                self.is_save_due() || (self.renderer.device.gpu.is_some() && has_passed(Some(self.next_copy)));
            if wants_copy && in_flight.is_empty() {
                self.copy_back(tile)?;
                self.save_if_due();
                last_finished = Instant::now();
            }
            let Renderer { tracer, pace, batch_time, .. } = &mut *self.renderer;
            let room = if wants_copy { usize::from(in_flight.is_empty()) } else { tracer.queue_length() };
            while flow.is_continue()
                && in_flight.len() < room
                && let Some(batch) = schedule.next(pace.budget)
            {
                tracer.submit(&batch)?;
                in_flight.push_back(batch.paths);
            }
            let Some(paths) = in_flight.pop_front() else { return Ok(flow) };
            // The pace counts only paths really taken, since the next rows may have no converged pixels.
            pace.observe(tracer.wait()?, last_finished.elapsed(), *batch_time);
            last_finished = Instant::now();
            self.progress.paths_done += paths;
            if flow.is_continue() {
                flow = self.tell();
            }
        }
    }

    fn tell(&mut self) -> ControlFlow<()> {
        let flow = (self.report)(&self.progress);
        self.progress.warning = None;
        flow
    }

    fn copy_back(&mut self, tile: Region) -> Result<()> {
        let started = Instant::now();
        let Film { pixels, counts, features, non_finite_samples, .. } = self.renderer.tracer.read()?;
        if self.failures > 0 && tile.rows(self.film.width).flat_map(|row| &self.film.counts[row]).ne(&counts) {
            self.failures = 0;
        }
        if tile.area() == self.film.pixels.len() {
            (self.film.pixels, self.film.counts, self.film.features) = (pixels, counts, features);
        } else {
            self.film.paste(&Film { pixels, counts, features, ..Film::new(0, 0) }, tile);
        }
        self.film.non_finite_samples = self.earlier_non_finite + non_finite_samples;
        self.next_copy = Instant::now() + COPY_INTERVAL.max(started.elapsed() * COPY_COST);
        Ok(())
    }

    fn is_save_due(&self) -> bool {
        self.options.checkpoint.is_some() && self.last_save.elapsed() >= self.options.checkpoint_interval
    }

    /// A full disk may have room again later, so the render goes on.
    fn save_if_due(&mut self) {
        if self.is_save_due() {
            if let Err(error) = self.save() {
                self.progress.warning = Some(error.to_string());
            }
            self.last_save = Instant::now();
        }
    }

    fn save(&self) -> Result<()> {
        match &self.options.checkpoint {
            Some(path) if self.film.paths() > self.progress.paths_resumed => part::write(&self.film, path),
            _ => Ok(()),
        }
    }
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
