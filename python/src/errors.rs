//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(raylume, InputError, PyValueError, "A file or a value is wrong. The message says which, and where.");
create_exception!(raylume, RenderError, PyRuntimeError, "A device or a denoiser is missing, or has failed.");

pub fn raised(error: raylume::Error) -> PyErr {
    match error {
        _ if error.is_bad_input() => InputError::new_err(error.to_string()),
        raylume::Error::Output { .. } => PyOSError::new_err(error.to_string()),
        _ => RenderError::new_err(error.to_string()),
    }
}

/// What `names` call `given`, which is the value of the argument `key`.
pub fn choose<T: Copy>(key: &str, given: &str, names: &[(&str, T)]) -> raylume::Result<T> {
    names.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(names.iter().map(|(name, _)| *name));
        raylume::Error::Invalid(format!("`{key}` must be one of {names:?}, not {given:?}"))
    })
}
