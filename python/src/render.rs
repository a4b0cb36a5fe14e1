//! Rendering and comparing.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use raylume::{Error, RenderOptions, Renderer, Timing};

use crate::device::Device;
use crate::errors::raised;
use crate::film::{Comparison, Film, denoiser};
use crate::parts::Keys;
use crate::scene::Scene;
use crate::worker::{Status, interruptible, lock};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    settings: Py<Keys>,
    device: Py<Device>,
    /// The words by which that device was chosen.
    choice: String,
    frame: Option<u32>,
    fps: f64,
    turntable: Option<u32>,
    time_limit: Option<f64>,
    denoises: bool,
    denoiser: Option<String>,
}

fn with_settings(mut scene: raylume::Scene, keys: &Keys) -> raylume::Result<raylume::Scene> {
    scene.set_settings(keys.0.settings(scene.settings())?).map(|()| scene)
}

impl Request {
    /// The scene to render, and how.
    fn prepare(&self, scene: raylume::Scene) -> raylume::Result<(raylume::Scene, RenderOptions)> {
        let (mut scene, mut options) = (with_settings(scene, self.settings.get())?, RenderOptions::default());
        let limit = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        options.time_limit = limit.map_err(|error| Error::Invalid(format!("`time_limit`: {error}")))?;
        let mut settings = scene.settings().clone();
        settings.passes |= self.denoises;
        scene.set_settings(settings)?;
        let mut timing = Timing::default();
        (timing.fps, timing.turntable) = (self.fps, self.turntable);
        match self.frame.or(self.turntable.map(|_| 1)) {
            Some(frame) => Ok((scene.at_frame(frame, &timing)?, options)),
            None => Ok((scene, options)),
        }
    }
}

fn sample(
    renderer: &mut Renderer,
    options: &RenderOptions,
    status: &Status,
) -> raylume::Result<(raylume::Film, Vec<String>)> {
    let (started, mut warnings) = (Instant::now(), Vec::new());
    let film = renderer.render_with(options, |progress| {
        warnings.extend(progress.warning.clone());
        let of_time = options.time_limit.map_or(0.0, |limit| started.elapsed().div_duration_f64(limit));
        let share_done = (progress.paths_done as f64 / progress.paths_total as f64).max(of_time).min(1.0);
        if status.report(share_done) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    let lost = film.non_finite_samples();
    warnings.extend((lost > 0).then(|| format!("{lost} samples were infinite or NaN, and count as black")));
    Ok((film, warnings))
}

#[pyfunction]
pub fn render(py: Python, scene: &Scene, request: Request, progress: Option<Bound<PyAny>>) -> PyResult<Film> {
    let (slot, scene) = (scene.renderer.clone(), scene.snapshot(py)?);
    interruptible(py, progress.as_ref(), move |status| {
        let denoiser = request.denoises.then(|| denoiser(request.denoiser.as_deref())).transpose()?;
        let (scene, options) = request.prepare(scene)?;
        // A renderer that fails is not put back.
        let mut slot = lock(&slot);
        let (mut renderer, told) = match slot.take().filter(|(choice, _)| *choice == request.choice) {
            Some((_, mut renderer)) => {
                let told = renderer.device().warnings().len();
                renderer.update(&scene).map(|()| (renderer, told))?
            }
            None => (Renderer::new(&scene, &request.device.get().0)?, 0),
        };
        let started = Instant::now();
        let (mut film, mut warnings) = sample(&mut renderer, &options, status)?;
        let render_seconds = (renderer.planning_time() + started.elapsed()).as_secs_f64();
        let device = renderer.device().clone();
        warnings.extend(device.warnings().iter().skip(told).cloned());
        let why_black = if film.mean() == 0.0 { renderer.why_black(&film) } else { None };
        warnings.extend(why_black.map(|why| format!("the picture is black: {why}")));
        *slot = Some((request.choice, renderer));
        if let Some(denoiser) = denoiser.filter(|_| status.report(1.0)) {
            film.denoise(denoiser, &device)?;
        }
        Ok(Film { film: Arc::new(film), camera: scene.calibration(), device, render_seconds, warnings })
    })
}

#[pyfunction]
pub fn compare(py: Python, scene: &Scene, settings: &Keys, device: &Device) -> PyResult<Comparison> {
    let scene = with_settings(scene.snapshot(py)?, settings).map_err(raised)?;
    let (camera, adapter) = (scene.calibration(), device.0.clone());
    let comparison = interruptible(py, None, move |_| raylume::compare(&scene, &adapter))?;
    let film = |film: &raylume::Film, device| {
        let film = Arc::new(film.clone());
        Py::new(py, Film { film, camera, device, render_seconds: f64::NAN, warnings: Vec::new() })
    };
    Ok(Comparison {
        agree: comparison.agree(),
        matching_pixels: comparison.matching_pixels(),
        worst_pixel: comparison.worst_pixel().map(Into::into),
        verdict: comparison.to_string(),
        gpu: film(comparison.gpu(), device.0.clone())?,
        cpu: film(comparison.cpu(), raylume::Device::cpu())?,
    })
}
