//! The scene on show: what was loaded, and what the user has changed since.

mod file;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2};

use super::history::{Edits, History, differ};
use super::loaded::{Loaded, Stamps};
use super::navigation::{CameraTransition, Motion};
use crate::import::input::names::fits_part;
use crate::pack::Packed;
use crate::scene::{Daylight, Shape, Sky};
use crate::{Camera, Environment, LoadOptions, Material, Object, Scene, cpu};

pub(super) struct Document {
    pub loaded: Loaded,
    /// With the user's changes, and the size of the picture in the window. It always has a camera.
    pub scene: Scene,
    pub selection: Option<Pick>,
    pub history: History,
    /// The indices of the objects that the user has hidden.
    hidden: BTreeSet<usize>,
    /// These two are as the file was opened or last saved.
    saved: Edits,
    saved_options: LoadOptions,
    /// The automatic camera. While it is the scene's, it follows the picture's shape.
    framed: Option<Camera>,
    glide: Option<CameraTransition>,
    /// The files as saving the shot left them, if that is all that has happened to them.
    own_save: Option<Stamps>,
}

/// A point on an object.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub object: usize,
    pub point: DVec3,
    /// The sphere or the half of a bond, if the object is of particles with labels.
    pub capsule: Option<usize>,
}

impl Document {
    pub fn new(loaded: Loaded, size: [u32; 2]) -> Self {
        let (mut scene, hidden) = (loaded.packed.scene.clone(), BTreeSet::new());
        [scene.settings.width, scene.settings.height] = size;
        let (camera, saved, saved_options) = (scene.camera(), Edits::of(&scene, &hidden), loaded.options.clone());
        let framed = Some(camera.clone()).filter(|camera| scene.camera.as_ref() != Some(camera));
        (scene.camera, scene.is_camera_offered) = (Some(camera), false);
        let history = History::new(saved.clone());
        Self {
            scene,
            loaded,
            selection: None,
            history,
            hidden,
            saved,
            saved_options,
            framed,
            glide: None,
            own_save: None,
        }
    }

    /// The scene without the user's changes.
    pub fn original(&self) -> &Scene {
        &self.loaded.packed.scene
    }

    pub fn size(&self) -> [u32; 2] {
        [self.scene.settings.width, self.scene.settings.height]
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        let is_reframed = size != self.size() && self.framed == self.scene.camera;
        [self.scene.settings.width, self.scene.settings.height] = size;
        if is_reframed {
            self.framed = Some(self.first_view());
            self.scene.camera.clone_from(&self.framed);
        }
    }

    /// The file's camera, or the automatic one for the picture as it is now.
    fn first_view(&self) -> Camera {
        Scene { settings: self.scene.settings.clone(), ..self.original().clone() }.camera()
    }

    /// A camera that has gone out of range is ignored, so the view stops at the last good one.
    pub fn set_camera(&mut self, camera: Camera) {
        let _ = self.scene.set_camera(camera);
    }

    /// A material with a value out of range is ignored.
    pub fn set_material(&mut self, index: usize, material: Material) {
        if differ(&self.scene.materials[index], &material) && material.check().is_ok() {
            Arc::make_mut(&mut self.scene.materials)[index] = material;
        }
    }

    /// Puts daylight in the place of the environment that was read, or with `None` brings that back.
    /// Daylight with a value out of range is ignored.
    pub fn set_daylight(&mut self, daylight: Option<Daylight>) {
        let (mut environment, rotation) = (self.original().environment.clone(), self.scene.environment.rotation);
        match (daylight, &mut environment.sky) {
            (Some(daylight), _) if daylight.check().is_err() => return,
            (Some(daylight), Sky::Daylight(own)) => *own = daylight,
            (Some(daylight), _) => environment = Environment::of(Sky::Daylight(daylight)),
            (None, _) => {}
        }
        self.scene.environment = environment.rotation(rotation);
    }

    pub fn hidden(&self) -> &BTreeSet<usize> {
        &self.hidden
    }

    /// A scene file hides a model's parts by name, so all of one name go together.
    pub fn set_hidden(&mut self, index: usize, is_hidden: bool) {
        let (original, mut hidden) = (self.original(), self.hidden.clone());
        let entry_of = |object: usize| original.origins.entry_of(object);
        let is_namesake = |&other: &usize| {
            let is_floor = [index, other].map(Some).contains(&original.floor_index());
            let is_called_so = || fits_part(&original.objects[index].name, &original.objects[other].name);
            other == index || (!is_floor && entry_of(other) == entry_of(index) && is_called_so())
        };
        for object in (0..original.objects.len()).filter(is_namesake) {
            _ = if is_hidden { hidden.insert(object) } else { hidden.remove(&object) };
        }
        self.show_all_but(hidden);
    }

    /// An empty mesh takes a hidden object's place, so that all keep their numbers.
    fn show_all_but(&mut self, hidden: BTreeSet<usize>) {
        if hidden != self.hidden {
            let mut objects = self.original().objects.clone();
            hidden.iter().for_each(|&index| Arc::make_mut(&mut objects)[index].shape = Shape::Mesh(Arc::default()));
            (self.scene.objects, self.hidden) = (objects, hidden);
        }
    }

    pub fn name_of(&self, object: usize) -> String {
        let name = &self.scene.objects[object].name;
        if name.is_empty() { format!("Object {}", object + 1) } else { name.clone() }
    }

    pub fn select(&mut self, object: usize) {
        let bounds = self.original().objects[object].bounds();
        self.selection = Some(Pick {
            object,
            point: bounds.map_or(self.scene.camera().look_at, |bounds| bounds.center()),
            capsule: None,
        });
    }

    fn edits(&self) -> Edits {
        Edits::of(&self.scene, &self.hidden)
    }

    /// Ends a step that can be undone, if anything has changed.
    pub fn end_step(&mut self) {
        self.history.record(self.edits());
    }

    /// Goes that many steps forwards through the changes, or back.
    pub fn redo(&mut self, by: isize) {
        self.end_step();
        let edits = self.history.go(by).clone();
        edits.restore(&mut self.scene);
        self.set_daylight(edits.daylight);
        self.show_all_but(edits.hidden);
    }

    /// Moving the camera does not count.
    pub fn has_unsaved_changes(&self) -> bool {
        let choices = |options: &LoadOptions| (options.variant.clone(), options.environment.clone(), options.lighting);
        self.edits() != self.saved || choices(&self.loaded.options) != choices(&self.saved_options)
    }

    /// The diagonal of its bounds. An empty or endless scene has only the camera's distance to go by.
    pub fn scene_size(&self) -> f64 {
        let diagonal = self.scene.subject.map(|bounds| bounds.size().length()).filter(|&size| size > 0.0);
        diagonal.unwrap_or_else(|| self.original().camera().focus())
    }

    pub fn steer(&mut self, motion: Motion) {
        self.glide = None;
        self.set_camera(motion.apply(&self.scene.camera(), self.scene_size()));
    }

    fn glide_to(&mut self, camera: Camera) {
        self.glide = Some(CameraTransition::new(self.scene.camera(), camera));
    }

    /// Returns whether the camera is still on its way.
    pub fn advance(&mut self, seconds: f64) -> bool {
        if let Some(mut glide) = self.glide.take() {
            self.set_camera(glide.advance(seconds));
            self.glide = (!glide.has_arrived()).then_some(glide);
        }
        self.glide.is_some()
    }

    pub fn frame_all(&mut self) {
        self.glide_to(self.scene.framed_by(self.scene.camera()));
    }

    pub fn reset_view(&mut self) {
        self.glide_to(self.first_view());
    }

    pub fn look_from(&mut self, [azimuth, elevation]: [f64; 2]) {
        self.glide_to(self.scene.framed_by(self.scene.camera().seen_from(azimuth, elevation)));
    }

    /// Makes `point` the centre of the picture, of its orbits and of its sharpness.
    pub fn focus_on(&mut self, point: DVec3) {
        self.glide_to(Camera { look_at: point, focus_distance: None, ..self.scene.camera() });
    }

    /// What is seen at `pixel`.
    pub fn pick(&self, pixel: DVec2) -> Option<Pick> {
        let (pixel, size) = (pixel.cmpge(DVec2::ZERO).all().then(|| pixel.as_uvec2())?, UVec2::from(self.size()));
        // With the materials as they were loaded, nothing but the camera has to be packed.
        let mut scene = self.original().clone();
        (scene.camera, scene.is_camera_offered) = (self.scene.camera.clone(), false);
        [scene.settings.width, scene.settings.height] = self.size();
        let packed = Packed::new(&scene, Some(&self.loaded.packed)).ok().filter(|_| pixel.cmplt(size).all())?;
        let (object, point) = cpu::pick(packed, pixel, |object| !self.hidden.contains(&object))?;
        let Object { shape, transform, .. } = &scene.objects[object];
        let capsule = match shape {
            Shape::Particles(particles) if particles.labels.is_some() => {
                particles.capsule_at(transform.inverse().transform_point3(point))
            }
            _ => None,
        };
        Some(Pick { object, point, capsule })
    }

    /// What the atom that was picked is called, or both ends of a bond.
    pub fn labels_of(&self, pick: Pick) -> Vec<String> {
        match (&self.original().objects[pick.object].shape, pick.capsule) {
            (Shape::Particles(particles), Some(capsule)) => particles.labels_of(capsule),
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
pub(super) mod tests;
