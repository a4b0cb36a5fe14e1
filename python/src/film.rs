//! Finished pictures.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use raylume::{Calibration, Denoiser, Device, Pass};
use serde_json::json;

use crate::arrays::bytes;
use crate::errors::{choose, raised};
use crate::worker::{detached, interruptible};

#[pyclass(frozen, module = "raylume._native")]
pub struct Film {
    pub film: Arc<raylume::Film>,
    pub camera: Calibration,
    /// That rendered it, and so denoises it.
    pub device: Device,
    #[pyo3(get)]
    pub render_seconds: f64,
    #[pyo3(get)]
    pub warnings: Vec<String>,
}

/// `None` is the best that is installed.
pub fn denoiser(name: Option<&str>) -> raylume::Result<Denoiser> {
    let denoiser = name.map_or_else(|| Ok(Denoiser::best()), |name| choose("denoise", name, Denoiser::NAMES))?;
    denoiser.check().map(|()| denoiser)
}

#[pymethods]
impl Film {
    fn size(&self) -> (u32, u32) {
        (self.film.width(), self.film.height())
    }

    fn samples(&self) -> u32 {
        self.film.samples()
    }

    fn exposure(&self) -> f32 {
        self.film.exposure()
    }

    fn device(&self) -> &str {
        &self.device.info().name
    }

    fn calibration(&self) -> String {
        json!(self.camera).to_string()
    }

    fn names(&self) -> String {
        json!(self.film.names()).to_string()
    }

    fn color<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        bytes(py, &Vec::from_iter(self.film.pixels().iter().map(|pixel| pixel.truncate())))
    }

    fn alpha<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        bytes(py, &Vec::from_iter(self.film.pixels().iter().map(|pixel| pixel.w)))
    }

    /// Three floats for each pixel.
    fn layer<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyByteArray>>> {
        let pass = choose("pass", name, Pass::NAMES).map_err(raised)?;
        Ok(detached(py, || Ok(self.film.pass(pass)))?.map(|values| bytes(py, &values)))
    }

    /// Four bytes for each pixel.
    fn srgb8<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        Ok(bytes(py, &detached(py, || Ok(self.film.to_srgb8()))?))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        detached(py, || self.film.save(path))
    }

    fn denoised(&self, py: Python, name: Option<String>) -> PyResult<Self> {
        let (film, device) = (self.film.clone(), self.device.clone());
        let film = interruptible(py, None, move |_| {
            let mut film = Arc::unwrap_or_clone(film);
            film.denoise(denoiser(name.as_deref())?, &device).map(|()| Arc::new(film))
        })?;
        Ok(Self { film, device: self.device.clone(), warnings: Vec::new(), ..*self })
    }
}

#[pyclass(frozen, get_all, module = "raylume._native")]
pub struct Comparison {
    pub agree: bool,
    pub matching_pixels: f64,
    pub worst_pixel: Option<(u32, u32)>,
    pub verdict: String,
    pub gpu: Py<Film>,
    pub cpu: Py<Film>,
}
