//! Arrays come in through the buffer protocol, and go out as bytes for NumPy to view.

use bytemuck::Pod;
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// The numbers of an array in C order, taken a row of the type `Row` at a time.
pub fn rows<T: Element + Pod, Row: Pod>(py: Python, array: &PyBuffer<T>) -> PyResult<Vec<Row>> {
    Ok(bytemuck::pod_collect_to_vec(&array.to_vec(py)?))
}

pub fn bytes<'py>(py: Python<'py>, values: &[impl Pod]) -> Bound<'py, PyByteArray> {
    PyByteArray::new(py, bytemuck::cast_slice(values))
}
