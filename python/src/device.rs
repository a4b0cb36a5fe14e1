//! Where to render.

use pyo3::prelude::*;
use raylume::{DeviceInfo, DeviceKind};

use crate::worker::interruptible;

#[pyclass(frozen, module = "raylume._native")]
pub struct Device(pub raylume::Device);

#[pymethods]
impl Device {
    #[new]
    fn new(py: Python, choice: String) -> PyResult<Self> {
        interruptible(py, None, move |_| Ok(Self(raylume::Device::select(&choice)?.with_usual_shader_cache())))
    }
}

/// The name, kind, backend and driver of each.
#[pyfunction]
pub fn devices(py: Python) -> PyResult<Vec<(String, &'static str, String, String)>> {
    let described = |DeviceInfo { name, kind, backend, driver, .. }| match kind {
        DeviceKind::Gpu => (name, "gpu", backend, driver),
        DeviceKind::Software => (name, "software", backend, driver),
        _ => (name, "cpu", backend, driver),
    };
    interruptible(py, None, move |_| Ok(raylume::Device::list().into_iter().map(described).collect()))
}
