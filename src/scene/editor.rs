//! Changes to a scene between pictures.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DAffine3;

use super::animation::{Edit, Motion};
use super::builder::{check_lights, check_material, check_object};
use super::lights::Light;
use super::materials::{Material, MaterialId};
use super::model::Scene;
use super::shapes::{Object, boxes};
use crate::{Error, Result};

/// Changes a [`Scene`]'s objects, materials and lights. Each change is checked, and one that fails changes nothing.
///
/// [`Renderer::update`](crate::Renderer::update) keeps all that the changes leave alone. Once an object has been
/// changed, large meshes get trees of their own, which later moves do not rebuild.
///
/// ```
/// use raylume::glam::{DAffine3, DVec3};
/// use raylume::{Object, SceneBuilder, SceneEditor};
///
/// let mut editor = SceneEditor::new(SceneBuilder::new().build()?);
/// let ball = editor.add(Object::sphere([0.0; 3], 1.0))?;
/// editor.set_transform(ball, DAffine3::from_translation(DVec3::Y))?;
/// assert_eq!(editor.scene().bounds().unwrap().max.y, 2.0);
/// # Ok::<(), raylume::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneEditor {
    scene: Scene,
    /// Whether the bounds and the floor are still those from before a change.
    is_stale: bool,
    /// The addresses of the meshes and particles that have been added, and so checked.
    checked_shapes: HashSet<usize>,
}

impl SceneEditor {
    /// A frame of an animation becomes a still.
    pub fn new(mut scene: Scene) -> Self {
        if scene.source.take().is_some() {
            Arc::make_mut(&mut scene.motion).tracks.clear();
        }
        Self { scene, is_stale: false, checked_shapes: HashSet::new() }
    }

    /// The scene as it now stands, whose camera, environment and settings can be set too.
    pub fn scene(&mut self) -> &mut Scene {
        let scene = &mut self.scene;
        if std::mem::take(&mut self.is_stale) {
            let boxes = boxes(&scene.objects, |_| None);
            scene.measure(&boxes);
            let Motion { tracks, has_floor, edits, .. } = Motion::clone(&scene.motion);
            scene.motion = Arc::new(Motion { edits, ..Motion::new(tracks, boxes, has_floor) });
        }
        scene
    }

    /// Adds an object, and returns its index. A floor that the scene was given stays last, and under everything.
    pub fn add(&mut self, object: Object) -> Result<usize> {
        let index = self.scene.floor_index().unwrap_or(self.scene.objects.len());
        check_object(&object, index, self.scene.materials.len(), &mut self.checked_shapes)?;
        Arc::make_mut(&mut self.scene.objects).insert(index, object);
        self.is_stale = true;
        Ok(index)
    }

    /// The indices of the objects with this name. A model gives one to each material of a part.
    pub fn objects_named(&self, name: &str) -> Vec<usize> {
        (0..self.scene.objects.len()).filter(|&index| self.scene.objects[index].name == name).collect()
    }

    /// From the space of the object at `index` to the scene's.
    pub fn transform(&self, index: usize) -> Result<DAffine3> {
        self.object(index).map(|object| object.transform)
    }

    /// Replaces that transform. An animated object goes on moving, and the change comes on top of each pose.
    pub fn set_transform(&mut self, index: usize, transform: DAffine3) -> Result<()> {
        let change = transform * self.transform(index)?.inverse();
        let edit = self.replace(index, Object { transform, ..self.object(index)?.clone() })?;
        edit.transform = change * edit.transform;
        Ok(())
    }

    /// The material of the object at `index`.
    pub fn material_of(&self, index: usize) -> Result<MaterialId> {
        self.object(index).map(|object| object.material)
    }

    /// Gives it another.
    pub fn assign(&mut self, index: usize, material: MaterialId) -> Result<()> {
        self.replace(index, self.object(index)?.clone().material(material))?.material = Some(material);
        Ok(())
    }

    /// Adds a material, for objects to refer to.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        let index = self.scene.materials.len();
        check_material(&material, index, &mut HashSet::new())?;
        Arc::make_mut(&mut self.scene.materials).push(material);
        Ok(MaterialId(index as u32))
    }

    /// The materials that objects have, in the order of [`Names::materials`](crate::Names::materials).
    pub fn materials(&self) -> Vec<(MaterialId, &Material)> {
        self.scene.used_materials().into_iter().map(|id| (id, &self.scene.materials[id.index()])).collect()
    }

    /// Replaces a material on all objects that have it.
    pub fn set_material(&mut self, id: MaterialId, material: Material) -> Result<()> {
        let foreign = || Error::Invalid("the material belongs to another scene".to_owned());
        let old = self.scene.materials.get(id.index()).ok_or_else(foreign)?;
        let mut checked_images = old.textures().iter().map(|(_, texture)| Arc::as_ptr(&texture.image).addr()).collect();
        check_material(&material, id.index(), &mut checked_images)?;
        Arc::make_mut(&mut self.scene.materials)[id.index()] = material;
        Ok(())
    }

    /// The point, spot and sun lights.
    pub fn lights(&self) -> &[Light] {
        &self.scene.lights
    }

    /// Replaces them all, and any motion that they had.
    pub fn set_lights(&mut self, lights: Vec<Light>) -> Result<()> {
        check_lights(&lights)?;
        self.scene.lights = Arc::new(lights);
        Arc::make_mut(&mut self.scene.motion).stop(|track| track.moves.lights = false);
        Ok(())
    }

    /// Counts these among [`Scene::files`], which no picture of the scene will replace.
    pub fn add_files(&mut self, files: &[PathBuf]) {
        if files.iter().any(|file| !self.scene.files.contains(file)) {
            self.scene.files = self.scene.files.iter().chain(files).cloned().collect();
        }
    }

    fn object(&self, index: usize) -> Result<&Object> {
        let (number, count) = (index.saturating_add(1), self.scene.objects.len());
        let missing = || Error::Invalid(format!("there is no object {number}: the scene has {count}"));
        self.scene.objects.get(index).ok_or_else(missing)
    }

    fn replace(&mut self, index: usize, object: Object) -> Result<&mut Edit> {
        let mut checked_shapes = object.shape.shared_address().into_iter().collect();
        check_object(&object, index, self.scene.materials.len(), &mut checked_shapes)?;
        Arc::make_mut(&mut self.scene.objects)[index] = object;
        self.is_stale = true;
        Ok(Arc::make_mut(&mut self.scene.motion).edits.entry(index).or_default())
    }
}
