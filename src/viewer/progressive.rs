//! Traces a coarse picture while the scene keeps changing, then a sharp one up to its sample count.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use super::accumulation::{Accumulation, region_within};
use super::display::PIXEL_BYTES;
use super::gpu_lock::GpuLock;
use super::mailbox::{Mailbox, Message};
use super::orders::{Job, Order, needs_restart};
use super::pacer::{Pacer, SETTLING_TIME, refresh_interval};
use super::presenter::Presenter;
use super::preview::Denoising;
use super::resting::RestingDenoiser;
use super::saving::PictureRequest;
use crate::cpu::{plan_guide, plan_photons};
use crate::film::{Overlay, Region};
use crate::gpu::Gpu;
use crate::pack::Packed;
use crate::render::tracer::Tracer;
use crate::{Denoiser, Device, DeviceKind, Error, Result, Settings};

/// How often one job starts again after losing a GPU.
const MOST_RECOVERIES: u32 = 3;
/// Between looks at the denoiser, when there is nothing to trace.
const NAP: Duration = Duration::from_millis(10);

pub(super) struct Progressive {
    device: Device,
    screen: Gpu,
    gpu_lock: GpuLock,
    mailbox: Mailbox,
    pacer: Pacer,
    tracer: Option<Tracer>,
    waiting: Option<Box<Job>>,
    /// The last job that came, for as long as it is worth starting again, and how often it has been.
    latest: Option<Box<Job>>,
    recoveries: u32,
    /// How many of the device's warnings the window has been told.
    warnings_told: usize,
    run: Option<Accumulation>,
    saves: Vec<PictureRequest>,
    is_paused: bool,
    presenter: Presenter,
    resting: RestingDenoiser,
}

impl Progressive {
    pub fn new(device: Device, screen: Gpu, gpu_lock: GpuLock, mailbox: Mailbox) -> Self {
        Self {
            pacer: Pacer::new(device.info().kind == DeviceKind::Gpu, screen.is_software),
            device,
            screen,
            gpu_lock,
            mailbox,
            tracer: None,
            waiting: None,
            latest: None,
            recoveries: 0,
            warnings_told: 0,
            run: None,
            saves: Vec::new(),
            is_paused: false,
            presenter: Presenter::default(),
            resting: RestingDenoiser::default(),
        }
    }

    /// Works until no more orders can come.
    pub fn serve(mut self, inbox: &Receiver<Order>) {
        loop {
            let order = match self.has_work() {
                true => inbox.try_recv(),
                false => inbox.recv().map_err(|_| TryRecvError::Disconnected),
            };
            match order {
                Ok(Order::Trace(job)) => {
                    (self.latest, self.waiting, self.recoveries) = (Some(job.clone()), Some(job), 0)
                }
                Ok(Order::ShowAgain) => self.waiting.clone_from(&self.latest),
                Ok(Order::Pause(is_paused)) => self.is_paused = is_paused,
                Ok(Order::Save(request)) => self.saves.push(request),
                Ok(Order::Probe(request)) => self.mailbox.post(Message::Saved(request.save(&self.device))),
                Err(TryRecvError::Disconnected) if self.saves.is_empty() || !self.has_work() => return,
                Err(_) => {
                    if let Err(error) = self.step().or_else(|error| self.recover(error)) {
                        (self.run, self.latest) = (None, None);
                        self.saves.clear();
                        self.mailbox.post(Message::TracingFailed(error));
                    }
                }
            }
        }
    }

    /// Reopens whichever GPU was lost, and takes up the job again. Samples on a lost device are gone with it.
    fn recover(&mut self, error: Error) -> Result<()> {
        let is_tracer_lost = self.device.gpu.as_ref().is_some_and(Gpu::is_lost);
        if !(is_tracer_lost || self.screen.is_lost()) || self.recoveries == MOST_RECOVERIES {
            return Err(error);
        }
        self.recoveries += 1;
        self.presenter = Presenter::default();
        self.screen = self.screen.revived()?;
        if is_tracer_lost {
            (self.tracer, self.run) = (None, None);
            // The batch may have been too long for the system's watchdog.
            self.pacer = Pacer::new(false, self.screen.is_software);
            self.mailbox.post(Message::Setback(self.device.info().clone(), format!("{error}; starting again")));
        }
        self.waiting.clone_from(&self.latest);
        Ok(())
    }

    fn has_work(&self) -> bool {
        let is_unfinished =
            self.run.as_ref().is_some_and(|run| run.is_coarse || !run.is_finished() || self.resting.is_busy());
        let can_save = !self.saves.is_empty() && (self.run.is_some() || self.waiting.is_some());
        can_save || (!self.is_paused && (self.waiting.is_some() || is_unfinished))
    }

    /// Does about a frame's work, unless a shader has to be compiled.
    fn step(&mut self) -> Result<()> {
        // A change waits for the first picture of the one before, or a steady drag would never show any.
        let owes_picture =
            |run: &Accumulation| run.shown.is_none() && (run.is_coarse || run.started.elapsed() < SETTLING_TIME);
        if !self.run.as_ref().is_some_and(owes_picture)
            && let Some(job) = self.waiting.take()
        {
            self.take_up(job)?;
        }
        let has_settled = |run: &mut Accumulation| {
            run.is_coarse && run.shown.is_some() && (run.is_finished() || run.started.elapsed() > SETTLING_TIME)
        };
        if let Some(coarse) = self.run.take_if(has_settled) {
            self.begin(coarse.job, 1)?;
        }
        self.trace_batch()?;
        self.show_cleaned()?;
        self.save_pictures()
    }

    fn take_up(&mut self, job: Box<Job>) -> Result<()> {
        let has_passes = self.tracer.as_ref().is_some_and(|tracer| tracer.scene.features.passes);
        match &mut self.run {
            Some(run) if !needs_restart(&run.job.scene, &job.scene) && (has_passes || !job.preview.needs_passes()) => {
                run.job = job;
                self.show()
            }
            _ => {
                let Settings { width, height, .. } = job.scene.settings;
                let divisor = self.pacer.divisor(u64::from(width) * u64::from(height));
                self.begin(job, divisor)
            }
        }
    }

    fn begin(&mut self, job: Box<Job>, divisor: u32) -> Result<()> {
        let mut scene = job.scene.clone();
        scene.settings.passes |= job.preview.needs_passes();
        let tracer = match &mut self.tracer {
            Some(tracer) => tracer,
            none => none.insert(Tracer::with_fallback(Packed::new(&scene, Some(&job.base))?, &mut self.device)?),
        };
        let most_pixels = tracer
            .most_tile_pixels(scene.settings.has_passes())
            .min((self.screen.binding_bytes() / PIXEL_BYTES) as usize);
        let sharpest = region_within(&job.scene.settings, 1, most_pixels);
        let region = region_within(&job.scene.settings, divisor, most_pixels);

        (scene.settings.width, scene.settings.height) = (region.width, region.height);
        let has_same_objects = Arc::ptr_eq(&tracer.scene.scene.objects, &scene.objects);
        let packed = Packed::new(&scene, Some(if has_same_objects { &tracer.scene } else { &job.base }))?;
        let packed = plan_photons(packed, Some(&tracer.scene));
        // Learning a guide would hold up every move of the camera, so here it must be asked for.
        tracer.update(if scene.settings.guiding.is_some() { plan_guide(packed) } else { packed }, &mut self.device)?;
        let told = std::mem::replace(&mut self.warnings_told, self.device.warnings().len());
        if let Some(warning) = self.device.warnings()[told..].last() {
            self.mailbox.post(Message::Setback(self.device.info().clone(), warning.clone()));
        }
        tracer.begin(region, 0)?;
        self.run = Some(Accumulation::new(job, region, region != sharpest, tracer.most_batch_samples()));
        Ok(())
    }

    fn trace_batch(&mut self) -> Result<()> {
        let (Some(tracer), Some(run)) = (&mut self.tracer, &mut self.run) else { return Ok(()) };
        if !run.is_mid_pass {
            let wanted = run.samples.saturating_add(self.pacer.pass_samples(run.region.area() as u64));
            run.schedule.samples = wanted.min(run.job.scene.settings.samples);
        }
        let Some(batch) = run.schedule.next(self.pacer.batch_paths(run.region)) else { return Ok(()) };

        let arrived = Instant::now();
        let shared = self.device.gpu.as_ref().filter(|gpu| gpu.device == self.screen.device);
        let turn = shared.map(|_| self.gpu_lock.lock());
        shared.map_or(Ok(()), Gpu::drain)?;
        let submitted = Instant::now();
        tracer.submit(&batch)?;
        tracer.wait()?;
        self.pacer.observe(batch.paths, submitted.elapsed());
        drop(turn);
        run.busy += arrived.elapsed();

        run.is_mid_pass = batch.rows.end < run.region.height;
        if run.is_mid_pass {
            return Ok(());
        }
        run.samples = batch.counts.end;
        // Denoising on the CPU would otherwise take most of the time.
        let interval = refresh_interval(run.started.elapsed()).max(3 * run.showing_time);
        let is_stale = run.shown.is_none_or(|shown| shown.elapsed() >= interval);
        if is_stale || run.is_finished() { self.show() } else { Ok(()) }
    }

    /// Hands the window the means so far, if every pixel has one.
    fn show(&mut self) -> Result<()> {
        let (Some(tracer), Some(run)) = (&mut self.tracer, self.run.as_mut().filter(|run| run.samples > 0)) else {
            return Ok(());
        };
        let (started, is_resting) = (Instant::now(), self.resting.serves(run));
        if is_resting && self.resting.is_ready_for(run) {
            self.resting.begin(tracer.read()?, run);
        }
        // Once there is a clean picture, only the next one replaces it.
        run.is_cleaned &= is_resting;
        if run.is_cleaned {
            return Ok(());
        }
        let picture = self.presenter.picture(&self.screen, tracer, run, None)?;
        (run.shown, run.showing_time) = (Some(Instant::now()), started.elapsed());
        if run.is_finished() && !run.is_coarse {
            self.recoveries = 0;
        }
        self.mailbox.post(Message::Picture(picture));
        Ok(())
    }

    fn show_cleaned(&mut self) -> Result<()> {
        let (Some(tracer), Some(run), true) = (&self.tracer, &mut self.run, self.resting.is_busy()) else {
            return Ok(());
        };
        let cleaned = self.resting.take().filter(|cleaned| cleaned.started == run.started && self.resting.serves(run));
        let is_current = cleaned.as_ref().is_some_and(|cleaned| cleaned.samples == run.samples);
        if cleaned.is_some() {
            run.is_cleaned = true;
            self.mailbox.post(Message::Picture(self.presenter.picture(&self.screen, tracer, run, cleaned)?));
        }
        match (run.is_finished(), self.resting.is_busy()) {
            (true, true) => std::thread::sleep(NAP),
            (true, false) if !is_current => self.show()?,
            _ => {}
        }
        Ok(())
    }

    /// A coarse picture is not worth keeping, so saving waits for a sharp one.
    fn save_pictures(&mut self) -> Result<()> {
        let is_sharp = self.waiting.is_none() && self.run.as_ref().is_some_and(|run| !run.is_coarse && run.samples > 0);
        if let Some(tracer) = self.tracer.as_ref().filter(|_| is_sharp) {
            while !self.saves.is_empty() {
                // The request outlasts a device that is lost while it is read.
                let (mut film, request) = (tracer.read()?, self.saves.remove(0));
                film = film.shown_as(&request.settings);
                let legend = tracer.scene.scene.origins.legend.as_ref();
                film.overlay = Overlay::new(legend, [film.width, film.height], Region::whole(film.width, film.height));
                if self.run.as_ref().is_some_and(|run| run.job.preview.denoising == Denoising::Always) {
                    film.denoise(Denoiser::best(), &self.device)?;
                }
                let samples = film.samples();
                let plural = if samples == 1 { "" } else { "s" };
                let describe = |path: PathBuf| format!("Saved {} ({samples} sample{plural})", path.display());
                self.mailbox.post(Message::Saved(request.save(film).map(describe)));
            }
        }
        Ok(())
    }
}
