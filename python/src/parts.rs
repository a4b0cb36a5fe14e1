//! Materials, lights, environments and media, made from the scene file's keys.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use raylume::{Grid, Image};

use crate::arrays::rows;
use crate::worker::detached;

#[pyclass(frozen, module = "raylume._native")]
pub struct Keys(pub raylume::Keys);

#[derive(FromPyObject)]
enum Texels {
    Bytes(PyBuffer<u8>),
    Floats(PyBuffer<f32>),
}

#[pymethods]
impl Keys {
    /// Each image has its name, width, height and RGBA texels.
    #[new]
    fn new(py: Python, toml: String, images: Vec<(String, u32, u32, Texels)>) -> PyResult<Self> {
        let add = |keys: raylume::Keys, (name, width, height, texels)| {
            let image = match texels {
                Texels::Bytes(texels) => Image::from_rgba8(width, height, rows(py, &texels)?),
                Texels::Floats(texels) => Image::from_linear(width, height, rows(py, &texels)?),
            };
            Ok(keys.image(name, image))
        };
        images.into_iter().try_fold(raylume::Keys::new(toml), add).map(Self)
    }
}

/// A part, and the files that it was read from.
pub struct Sourced<T> {
    pub value: T,
    pub files: Vec<PathBuf>,
}

#[pyclass(frozen, module = "raylume._native")]
pub struct Material(pub Arc<Sourced<raylume::Material>>);

impl Material {
    pub fn of(value: raylume::Material, files: Vec<PathBuf>) -> Self {
        Self(Arc::new(Sourced { value, files }))
    }
}

#[pymethods]
impl Material {
    #[new]
    fn new(name: String) -> Self {
        Self::of(raylume::Material::default().name(name), Vec::new())
    }

    fn changed(&self, py: Python, keys: &Keys) -> PyResult<Self> {
        let value = detached(py, || keys.0.material(&self.0.value))?;
        Ok(Self::of(value, [&self.0.files[..], &keys.0.files()].concat()))
    }

    fn to_json(&self) -> String {
        self.0.value.to_json()
    }
}

#[pyclass(frozen, module = "raylume._native")]
pub struct Light(pub raylume::Light);

#[pymethods]
impl Light {
    #[new]
    fn new(py: Python, keys: &Keys) -> PyResult<Self> {
        detached(py, || keys.0.light()).map(Self)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }
}

#[pyclass(frozen, module = "raylume._native")]
pub struct Environment(pub Sourced<raylume::Environment>);

#[pymethods]
impl Environment {
    #[new]
    fn new(py: Python, keys: &Keys) -> PyResult<Self> {
        detached(py, || Ok(Self(Sourced { value: keys.0.environment()?, files: keys.0.files() })))
    }

    #[staticmethod]
    fn of_texels(py: Python, size: [u32; 2], texels: PyBuffer<f32>, strength: f32, rotation: f64) -> PyResult<Self> {
        let value = raylume::Environment::image(size[0], size[1], rows(py, &texels)?);
        Ok(Self(Sourced { value: value.strength(strength).rotation(rotation), files: Vec::new() }))
    }
}

#[pyclass(frozen, module = "raylume._native")]
pub struct Medium(pub Sourced<Arc<raylume::Medium>>);

#[pymethods]
impl Medium {
    /// In the values of a `grid`, x runs fastest. It is stretched over whatever shape it fills.
    #[new]
    fn new(py: Python, keys: &Keys, grid: Option<([u32; 3], PyBuffer<f32>)>) -> PyResult<Self> {
        let grid = grid.map(|(size, values)| values.to_vec(py).map(|values| (size, values))).transpose()?;
        detached(py, || {
            let mut medium = keys.0.medium()?;
            if let Some((size, values)) = grid {
                medium = medium.grid(Grid::with_margins(size, &values)?).fit(true);
            }
            Ok(Self(Sourced { value: Arc::new(medium), files: keys.0.files() }))
        })
    }
}
