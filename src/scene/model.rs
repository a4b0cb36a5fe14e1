//! The scene itself: what it holds, and what can be asked of it or replaced.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::animation::Motion;
use super::camera::Camera;
use super::lights::{Environment, Light};
use super::materials::{Material, MaterialId};
use super::medium::Medium;
use super::names::{Names, Origins};
use super::settings::Settings;
use super::shapes::{Object, Shape, outline, subject};
use super::solids::{Body, bodies};
use crate::Result;
use crate::math::Bounds;

/// A share of the scene's size, which keeps the floor from coinciding with a flat underside.
const FLOOR_GAP: f64 = 1e-4;

/// Everything that a picture depends on. Made by [`SceneBuilder`](crate::SceneBuilder) or [`load`](crate::load); cheap to clone.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) settings: Settings,
    /// Without one, the scene is framed anew for each aspect ratio.
    pub(crate) camera: Option<Camera>,
    /// Whether the camera is a model's own that nobody asked for, and so may give way.
    pub(crate) is_camera_offered: bool,
    /// The direction and lens of the automatic camera, if they were chosen. While it is `camera`, frames are framed anew.
    pub(crate) framing: Option<Camera>,
    pub(crate) environment: Environment,
    /// What fills all space, as far as no object says otherwise. Only other renderers' scenes have it.
    pub(crate) ambient: Option<Arc<Medium>>,
    /// The first is the default material.
    pub(crate) materials: Arc<Vec<Material>>,
    pub(crate) objects: Arc<Vec<Object>>,
    pub(crate) lights: Arc<Vec<Light>>,
    pub(crate) bounds: Option<Bounds>,
    /// What is framed and stands on the floor: `bounds` without specks that lie far from the rest.
    pub(crate) subject: Option<Bounds>,
    /// Points that enclose the subject more closely. Empty if the scene was built with a camera.
    pub(crate) outline: Arc<[DVec3]>,
    /// Whether this is a bare model whose +Z has become +Y.
    pub(crate) is_turned_upright: bool,
    pub(crate) warnings: Vec<String>,
    pub(crate) notes: Vec<String>,
    pub(crate) origins: Arc<Origins>,
    pub(crate) files: Arc<[PathBuf]>,
    /// Whether the picture's brightness is metered, before `exposure` is added to it.
    pub(crate) auto_exposure: bool,
    pub(crate) motion: Arc<Motion>,
    /// The scene that this is a frame of.
    pub(crate) source: Option<Arc<Scene>>,
}

impl Scene {
    /// The size, sample count and other settings of a render.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings, unless one is out of range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check().map_err(|flaw| flaw.within("render"))?;
        self.settings = settings;
        Ok(())
    }

    /// Replaces the camera and any motion that it had, unless the new one is degenerate.
    pub fn set_camera(&mut self, camera: Camera) -> Result<()> {
        camera.check().map_err(|flaw| flaw.within("camera"))?;
        (self.camera, self.framing, self.is_camera_offered) = (Some(camera), None, false);
        self.stop_camera();
        Ok(())
    }

    /// Replaces the environment, unless one of its values is out of range.
    pub fn set_environment(&mut self, environment: Environment) -> Result<()> {
        environment.check().map_err(|flaw| flaw.within("environment"))?;
        self.environment = environment;
        Ok(())
    }

    /// The tightest box around everything but planes, or `None` if there is nothing else.
    ///
    /// It is in the axes of the file, also where [`LoadOptions::z_up`](crate::LoadOptions::z_up) has turned a model.
    pub fn bounds(&self) -> Option<Bounds> {
        let Bounds { min, max } = self.bounds?;
        let turned_back = [min, max].map(|corner| DVec3::new(corner.x, 0.0 - corner.z, corner.y));
        if self.is_turned_upright { Bounds::around(turned_back) } else { self.bounds }
    }

    /// The triangles of all meshes, each use of a mesh counted.
    pub fn triangle_count(&self) -> u64 {
        let triangles = |object: &Object| match &object.shape {
            Shape::Mesh(mesh) => mesh.triangles.len() as u64,
            _ => 0,
        };
        self.objects.par_iter().map(triangles).sum()
    }

    /// The number of spheres, particles included.
    pub fn sphere_count(&self) -> u64 {
        let spheres = |object: &Object| match &object.shape {
            Shape::Sphere { .. } => 1,
            Shape::Particles(particles) => particles.centers.len() as u64,
            _ => 0,
        };
        self.objects.par_iter().map(spheres).sum()
    }

    /// The number of objects.
    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// The number of point, spot and sun lights, with the sun of daylight.
    pub fn light_count(&self) -> usize {
        self.lights.len() + usize::from(self.environment.sun().is_some())
    }

    /// What the loader left out or had to guess.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The absolute paths of the files that it was loaded from or that those name, whether or not they exist.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What its objects, its materials and its file's choices are called.
    pub fn names(&self) -> Names {
        let Origins { cameras, variants, animations, .. } = &*self.origins;
        let [cameras, variants, animations] = [cameras, variants, animations].map(Vec::clone);
        let objects = self.objects.iter().map(|object| object.name.clone()).collect();
        let materials = self.used_materials().into_iter().map(|id| self.materials[id.index()].name.clone()).collect();
        Names { objects, materials, cameras, variants, animations }
    }

    /// From the axes of its file to its own, in which +Y is up. They differ for a model that was stood upright.
    pub fn file_to_world(&self) -> DMat3 {
        if self.is_turned_upright { DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y) } else { DMat3::IDENTITY }
    }

    /// Those that objects have, in the order in which they were added.
    pub(crate) fn used_materials(&self) -> Vec<MaterialId> {
        Vec::from_iter(BTreeSet::from_iter(self.objects.iter().map(|object| object.material)))
    }

    /// Works out the bounds, what is framed and where the floor lies, from the box around each object.
    pub(super) fn measure(&mut self, boxes: &[Option<Bounds>]) {
        let is_framed = self.camera.is_none() || self.is_camera_offered;
        let is_staged = is_framed || self.motion.has_floor;
        self.bounds = boxes.iter().flatten().copied().reduce(Bounds::union);
        self.subject = self.bounds.map(|whole| if is_staged { subject(&self.objects, boxes, whole) } else { whole });
        let to_frame = self.subject.filter(|_| is_framed);
        self.outline = to_frame.map_or_else(Vec::new, |whole| outline(&self.objects, boxes, whole)).into();
        if let Some(floor) = self.floor_index() {
            Arc::make_mut(&mut self.objects)[floor].shape = floor_under(self.subject).shape;
        }
    }

    /// The index of the floor that it was given, if any.
    pub(crate) fn floor_index(&self) -> Option<usize> {
        self.objects.len().checked_sub(1).filter(|_| self.motion.has_floor)
    }

    pub(crate) fn material_of(&self, object: &Object) -> &Material {
        &self.materials[object.material.index()]
    }

    /// Each use of a medium.
    pub(crate) fn media(&self) -> impl Iterator<Item = &Arc<Medium>> {
        self.objects.iter().flat_map(Object::media).chain(&self.ambient)
    }

    /// For each object, what its glass makes of it.
    pub(crate) fn bodies(&self) -> Vec<Body> {
        bodies(&self.objects, &self.materials)
    }
}

pub(super) fn floor_under(bounds: Option<Bounds>) -> Object {
    let under = |bounds: Bounds| bounds.center().with_y(bounds.min.y - FLOOR_GAP * bounds.size().length());
    Object::plane(bounds.map_or(DVec3::ZERO, under), DVec3::Y)
}
