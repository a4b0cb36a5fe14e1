//! `raylume._native`, the compiled half of the Python package. The other half, in `raylume/`, checks the shapes of
//! arrays, and has the names, defaults and docstrings that users see.

mod arrays;
#[path = "../../src/cli/mod.rs"]
mod cli;
mod device;
mod errors;
mod film;
mod load;
mod parts;
mod render;
mod scene;
mod shapes;
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn main(py: Python, words: Vec<OsString>, program: Vec<OsString>) -> Option<u8> {
    let status = py.detach(|| cli::run(words, || Ok(program)));
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        device::{Device, devices},
        errors::{InputError, RenderError},
        film::{Comparison, Film},
        load::load,
        main,
        parts::{Environment, Keys, Light, Material, Medium},
        render::{compare, render},
        scene::Scene,
        shapes::Shape,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
