//! A scene that can be changed, with what has been built for it so far.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use raylume::glam::{DAffine3, DMat4, DVec3};
use raylume::{Camera, Error, MaterialId, Renderer, Result, SceneBuilder, SceneEditor, Sight};
use rayon::prelude::*;
use serde_json::json;

use crate::arrays::{bytes, rows};
use crate::parts::{Environment, Keys, Light, Material, Medium, Sourced};
use crate::shapes::Shape;
use crate::worker::{detached, interruptible, lock};

/// Row by row.
type Matrix = [f64; 16];
/// The fields of a [`Camera`], in order.
type Lens = ([f64; 3], [f64; 3], [f64; 3], f64, f64, Option<f64>, Option<f64>);

#[pyclass(frozen, module = "raylume._native")]
pub struct Scene {
    state: Arc<Mutex<State>>,
    /// The last renderer, and the choice of device that it was made for.
    pub renderer: Arc<Mutex<Option<(String, Renderer)>>>,
}

#[derive(Clone)]
struct State {
    editor: SceneEditor,
    /// By address, which the `Arc` beside each keeps from being used again.
    materials: HashMap<usize, (Arc<Sourced<raylume::Material>>, MaterialId)>,
    /// For each object that has been placed, what its transforms come on top of: where its file put it.
    bases: HashMap<usize, DAffine3>,
    sight: Option<Sight>,
}

/// An object or a material, by its number in the passes or by its name.
#[derive(FromPyObject)]
enum Which {
    Number(i64),
    Name(String),
}

#[derive(FromPyObject)]
enum WhichMaterial {
    Given(Py<Material>),
    Other(Which),
}

impl Scene {
    pub fn of(scene: raylume::Scene) -> Self {
        let (materials, bases) = Default::default();
        let state = State { editor: SceneEditor::new(scene), materials, bases, sight: None };
        Self { state: Arc::new(Mutex::new(state)), renderer: Arc::default() }
    }

    /// As it now stands.
    pub fn snapshot(&self, py: Python) -> PyResult<raylume::Scene> {
        self.with(py, |state| Ok(state.editor.scene().clone()))
    }

    fn with<T: Send>(&self, py: Python, work: impl FnOnce(&mut State) -> Result<T> + Send) -> PyResult<T> {
        detached(py, || work(&mut lock(&self.state)))
    }
}

impl State {
    /// A new material takes the place of one that it leaves without objects, so that a loop over `assign` does not
    /// gather them. `objects` are those that it is for.
    fn id_of(&mut self, Material(material): &Material, objects: &[usize]) -> Result<MaterialId> {
        if let Some(&(_, id)) = self.materials.get(&Arc::as_ptr(material).addr()) {
            return Ok(id);
        }
        let id = match self.spare_material(objects)? {
            Some(id) => {
                self.editor.set_material(id, material.value.clone())?;
                self.materials.retain(|_, (_, other)| *other != id);
                id
            }
            None => self.editor.add_material(material.value.clone())?,
        };
        self.editor.add_files(&material.files);
        self.materials.insert(Arc::as_ptr(material).addr(), (material.clone(), id));
        Ok(id)
    }

    /// Their own if they alone have it, which keeps its number.
    fn spare_material(&self, objects: &[usize]) -> Result<Option<MaterialId>> {
        let Some(&first) = objects.first() else { return Ok(None) };
        let mut spare: HashSet<MaterialId> = self.materials.values().map(|&(_, id)| id).collect();
        let all = (0..).map_while(|index| Some((index, self.editor.material_of(index).ok()?)));
        all.filter(|(index, _)| objects.binary_search(index).is_err()).for_each(|(_, id)| _ = spare.remove(&id));
        Ok(spare.take(&self.editor.material_of(first)?).or_else(|| spare.into_iter().min()))
    }

    fn objects(&self, which: &Which) -> Result<Vec<usize>> {
        found("object", which, |name| self.editor.objects_named(name))
    }

    fn materials(&self, which: &WhichMaterial) -> Result<Vec<(MaterialId, raylume::Material)>> {
        let all = self.editor.materials();
        let indices = |is_meant: &dyn Fn(usize) -> bool| Vec::from_iter((0..all.len()).filter(|&at| is_meant(at)));
        let meant = match which {
            WhichMaterial::Other(which) => found("material", which, |name| indices(&|at| all[at].1.is_named(name)))?,
            WhichMaterial::Given(given) => {
                let id = self.materials.get(&Arc::as_ptr(&given.get().0).addr()).map(|&(_, id)| id);
                indices(&|at| Some(all[at].0) == id)
            }
        };
        let meant = Vec::from_iter(meant.iter().filter_map(|&at| all.get(at)).map(|&(id, old)| (id, old.clone())));
        if meant.is_empty() {
            Err(Error::Invalid(format!("that material is none of the {} that the scene's objects have", all.len())))
        } else {
            Ok(meant)
        }
    }
}

fn found(kind: &str, which: &Which, named: impl Fn(&str) -> Vec<usize>) -> Result<Vec<usize>> {
    match which {
        &Which::Number(number @ 1..) => Ok(vec![number as usize - 1]),
        Which::Number(number) => Err(Error::Invalid(format!("there is no {kind} {number}: they count from 1"))),
        Which::Name(name) => Some(named(name)).filter(|indices| !indices.is_empty()).ok_or_else(|| {
            Error::Invalid(format!("the scene has no {kind} {name:?}; `scene.names.{kind}s` lists those that it has"))
        }),
    }
}

fn affine(matrix: Matrix) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&matrix).transpose())
}

#[pymethods]
impl Scene {
    #[new]
    fn new(py: Python, floor: bool) -> PyResult<Self> {
        let mut builder = SceneBuilder::new();
        if floor {
            builder.floor();
        }
        detached(py, || builder.build()).map(Self::of)
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        let state = self.with(py, |state| Ok(state.clone()))?;
        Ok(Self { state: Arc::new(Mutex::new(state)), renderer: Arc::default() })
    }

    /// Returns the object's number.
    fn add(
        &self,
        py: Python,
        shape: &Shape,
        name: String,
        matrix: Matrix,
        material: Option<&Material>,
        medium: Option<&Medium>,
    ) -> PyResult<usize> {
        self.with(py, |state| {
            let id = material.map(|material| state.id_of(material, &[])).transpose()?.unwrap_or_default();
            let mut object = shape.0.clone().name(name).transform(affine(matrix)).material(id);
            if let Some(Medium(Sourced { value, files })) = medium {
                object = object.medium(value.clone());
                state.editor.add_files(files);
            }
            let index = state.editor.add(object)?;
            state.bases.insert(index, DAffine3::IDENTITY);
            Ok(index + 1)
        })
    }

    fn set_transform(&self, py: Python, object: Which, matrix: Matrix) -> PyResult<()> {
        self.with(py, |state| {
            state.objects(&object)?.into_iter().try_for_each(|index| {
                let own = state.editor.transform(index)?;
                let base = *state.bases.entry(index).or_insert(own);
                state.editor.set_transform(index, affine(matrix) * base)
            })
        })
    }

    fn assign(&self, py: Python, object: Which, material: &Material) -> PyResult<()> {
        self.with(py, |state| {
            let objects = state.objects(&object)?;
            let id = state.id_of(material, &objects)?;
            objects.into_iter().try_for_each(|index| state.editor.assign(index, id))
        })
    }

    fn material(&self, py: Python, which: WhichMaterial) -> PyResult<Material> {
        self.with(py, |state| Ok(Material::of(state.materials(&which)?.swap_remove(0).1, Vec::new())))
    }

    fn set_material(&self, py: Python, which: WhichMaterial, keys: &Keys) -> PyResult<()> {
        self.with(py, |state| {
            for (id, old) in state.materials(&which)? {
                state.editor.set_material(id, keys.0.material(&old)?)?;
            }
            state.editor.add_files(&keys.0.files());
            Ok(())
        })
    }

    fn lights(&self, py: Python) -> PyResult<Vec<Light>> {
        self.with(py, |state| Ok(state.editor.lights().iter().cloned().map(Light).collect()))
    }

    fn set_lights(&self, py: Python, lights: Vec<Py<Light>>) -> PyResult<()> {
        let lights = lights.iter().map(|light| light.get().0.clone()).collect();
        self.with(py, |state| state.editor.set_lights(lights))
    }

    fn set_environment(&self, py: Python, environment: &Environment) -> PyResult<()> {
        self.with(py, |state| {
            state.editor.add_files(&environment.0.files);
            state.editor.scene().set_environment(environment.0.value.clone())
        })
    }

    fn camera(&self, py: Python) -> PyResult<Lens> {
        let Camera { position, look_at, up, fov, aperture, focus_distance, orthographic_height, .. } =
            self.with(py, |state| Ok(state.editor.scene().camera()))?;
        Ok((position.into(), look_at.into(), up.into(), fov, aperture, focus_distance, orthographic_height))
    }

    fn set_camera(&self, py: Python, lens: Lens) -> PyResult<()> {
        let mut camera = Camera::new(lens.0, lens.1);
        (camera.up, camera.fov, camera.aperture) = (lens.2.into(), lens.3, lens.4);
        (camera.focus_distance, camera.orthographic_height) = (lens.5, lens.6);
        self.with(py, |state| state.editor.scene().set_camera(camera))
    }

    fn frame_from(&self, py: Python, azimuth: Option<f64>, elevation: Option<f64>) -> PyResult<()> {
        self.with(py, |state| state.editor.scene().frame_from(azimuth, elevation))
    }

    fn configure(&self, py: Python, keys: &Keys) -> PyResult<()> {
        self.with(py, |state| {
            let scene = state.editor.scene();
            scene.set_settings(keys.0.settings(scene.settings())?)
        })
    }

    fn settings(&self, py: Python) -> PyResult<String> {
        self.with(py, |state| Ok(state.editor.scene().settings().to_json()))
    }

    fn names(&self, py: Python) -> PyResult<String> {
        self.with(py, |state| Ok(json!(state.editor.scene().names()).to_string()))
    }

    fn frame_count(&self, py: Python, fps: f64) -> PyResult<u32> {
        let mut timing = raylume::Timing::default();
        timing.fps = fps;
        self.with(py, |state| Ok(state.editor.scene().frame_count(&timing)))
    }

    /// As JSON. The bounds are in the scene's axes.
    fn summary(&self, py: Python) -> PyResult<String> {
        self.with(py, |state| {
            let scene = state.editor.scene();
            let turn = scene.file_to_world();
            let corners = scene.bounds().map(|bounds| [turn * bounds.min, turn * bounds.max]);
            let summary = json!({
                "objects": scene.object_count(),
                "triangles": scene.triangle_count(),
                "spheres": scene.sphere_count(),
                "lights": scene.light_count(),
                "bounds": corners.map(|[a, b]| [a.min(b).to_array(), a.max(b).to_array()]),
                "file_to_world": DMat4::from_mat3(turn).transpose().to_cols_array_2d(),
                "warnings": scene.warnings(),
                "notes": scene.notes(),
            });
            Ok(summary.to_string())
        })
    }

    /// Nine numbers for each ray: the distance, the point, the normal, the object's number and the part's index.
    fn cast<'py>(
        &self,
        py: Python<'py>,
        origins: PyBuffer<f64>,
        directions: PyBuffer<f64>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let (origins, directions): (Vec<DVec3>, Vec<DVec3>) = (rows(py, &origins)?, rows(py, &directions)?);
        let state = self.state.clone();
        let hits: Vec<[f64; 9]> = interruptible(py, None, move |_| {
            let (sight, turn) = {
                let State { editor, sight, .. } = &mut *lock(&state);
                let built = match sight.take() {
                    Some(mut old) => old.update(editor.scene()).map(|()| old)?,
                    None => Sight::new(editor.scene())?,
                };
                (sight.insert(built).clone(), editor.scene().file_to_world())
            };
            let cast = |(origin, direction)| match sight.cast(turn.transpose() * origin, turn.transpose() * direction) {
                Some(hit) => {
                    let ([x, y, z], [u, v, w]) = ((turn * hit.point).to_array(), (turn * hit.normal).to_array());
                    [hit.distance, x, y, z, u, v, w, hit.object as f64 + 1.0, hit.part.into()]
                }
                None => std::array::from_fn(|index| if index == 0 { f64::INFINITY } else { 0.0 }),
            };
            Ok(origins.into_par_iter().zip(directions).map(cast).collect())
        })?;
        Ok(bytes(py, &hits))
    }
}
