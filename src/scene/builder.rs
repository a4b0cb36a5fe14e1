//! Collects the parts of a scene and checks them together.

use std::collections::HashSet;
use std::sync::Arc;

use glam::DVec3;

use super::animation::{Motion, Track};
use super::camera::Camera;
use super::lights::{Environment, Light};
use super::materials::{Material, MaterialId};
use super::medium::Medium;
use super::model::{Scene, floor_under};
use super::names::Origins;
use super::parameters::Parameters;
use super::settings::Settings;
use super::shapes::{Object, boxes};
use crate::math::Bounds;
use crate::{Error, Result};

const FLOOR_REFLECTANCE: f32 = 0.5;
/// Fog reaches this share of the scene's size above the highest thing in it.
const FOG_HEADROOM: f64 = 0.01;

/// Assembles a [`Scene`]. Nothing is checked until [`build`](Self::build).
///
/// ```
/// use raylume::{Environment, Material, Object, SceneBuilder};
///
/// let mut builder = SceneBuilder::new();
/// let red = builder.material(Material::diffuse([0.9, 0.2, 0.15]));
/// builder.add(Object::sphere([0.0, 1.0, 0.0], 1.0).material(red));
/// builder.environment(Environment::color([1.0; 3]));
/// assert_eq!(builder.build()?.sphere_count(), 1);
/// # Ok::<(), raylume::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneBuilder {
    pub(crate) settings: Settings,
    pub(crate) camera: Option<Camera>,
    pub(crate) environment: Environment,
    pub(crate) materials: Vec<Material>,
    pub(crate) objects: Vec<Object>,
    pub(crate) lights: Vec<Light>,
    pub(crate) warnings: Vec<String>,
    pub(crate) notes: Vec<String>,
    /// The azimuth and elevation from which a model is best seen, if its reader knows.
    pub(crate) view: Option<[f64; 2]>,
    pub(crate) origins: Origins,
    pub(crate) auto_exposure: bool,
    /// Whether to lay a floor under the objects.
    pub(crate) has_floor: bool,
    pub(crate) tracks: Vec<Track>,
    pub(crate) fog: Option<Arc<Medium>>,
    /// Where a camera that is set later will stand.
    pub(crate) viewpoint: Option<DVec3>,
    pub(crate) ambient: Option<Arc<Medium>>,
}

impl Default for SceneBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl SceneBuilder {
    /// An empty, black scene with the default settings.
    pub fn new() -> Self {
        Self {
            settings: Settings::default(),
            camera: None,
            environment: Environment::default(),
            materials: vec![Material::default()],
            objects: Vec::new(),
            lights: Vec::new(),
            warnings: Vec::new(),
            notes: Vec::new(),
            view: None,
            origins: Origins::default(),
            auto_exposure: false,
            has_floor: false,
            tracks: Vec::new(),
            fog: None,
            viewpoint: None,
            ambient: None,
        }
    }

    /// The settings, to be changed in place.
    pub fn settings(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Sets the camera. Without one the scene is framed.
    pub fn camera(&mut self, camera: Camera) -> &mut Self {
        self.camera = Some(camera);
        self
    }

    /// Sets the environment.
    pub fn environment(&mut self, environment: Environment) -> &mut Self {
        self.environment = environment;
        self
    }

    /// Fills the air with `medium`, up to just above the highest object or lamp, or the camera. The sun and the sky
    /// shine in from above that. For another height, fill an [`Object::plane`] instead.
    pub fn fog(&mut self, medium: impl Into<Arc<Medium>>) -> &mut Self {
        self.fog = Some(medium.into());
        self
    }

    /// Lays a grey shadow catcher under the lowest object.
    pub fn floor(&mut self) -> &mut Self {
        self.has_floor = true;
        self
    }

    /// Adds a material, for objects to refer to.
    pub fn material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId(self.materials.len() as u32 - 1)
    }

    /// Adds an object.
    pub fn add(&mut self, object: Object) -> &mut Self {
        self.objects.push(object);
        self
    }

    /// Adds a light.
    pub fn light(&mut self, light: Light) -> &mut Self {
        self.lights.push(light);
        self
    }

    /// Checks every value and returns the scene, or an error that names the first one out of range.
    pub fn build(mut self) -> Result<Scene> {
        self.check()?;
        let boxes = boxes(&self.objects, |_| None);
        self.add_fog(boxes.iter().flatten().copied().reduce(Bounds::union));
        if self.has_floor {
            let material = self.material(Material::diffuse([FLOOR_REFLECTANCE; 3]).shadow_catcher().name("floor"));
            self.add(floor_under(None).material(material).name("floor"));
        }
        let mut scene = Scene {
            bounds: None,
            subject: None,
            outline: Arc::default(),
            is_camera_offered: false,
            is_turned_upright: false,
            settings: self.settings,
            camera: self.camera,
            environment: self.environment,
            ambient: self.ambient,
            materials: Arc::new(self.materials),
            objects: Arc::new(self.objects),
            lights: Arc::new(self.lights),
            warnings: self.warnings,
            notes: self.notes,
            origins: Arc::new(self.origins),
            files: Arc::default(),
            auto_exposure: self.auto_exposure,
            framing: None,
            motion: Arc::new(Motion::new(self.tracks, boxes.clone(), self.has_floor)),
            source: None,
        };
        scene.measure(&boxes);
        Ok(scene)
    }

    fn add_fog(&mut self, bounds: Option<Bounds>) {
        let Some(fog) = self.fog.take() else { return };
        let viewpoint = self.camera.as_ref().map(|camera| camera.position).or(self.viewpoint);
        let points = self.lights.iter().filter_map(Light::position).chain(viewpoint);
        let all = Bounds::around(points.chain(bounds.into_iter().flat_map(|bounds| [bounds.min, bounds.max])));
        let above =
            |all: Bounds| all.center().with_y(all.max.y + FOG_HEADROOM * (all.size().length() + all.max.y.abs()));
        self.add(Object::plane(all.map_or(DVec3::Y, above), DVec3::Y).medium(fog).name("fog"));
    }

    fn check(&self) -> Result<()> {
        self.settings.check().map_err(|flaw| flaw.within("render"))?;
        self.camera.iter().try_for_each(Camera::check).map_err(|flaw| flaw.within("camera"))?;
        self.environment.check().map_err(|flaw| flaw.within("environment"))?;
        self.fog.iter().try_for_each(|fog| fog.check_ranges()).map_err(|flaw| flaw.within("fog"))?;
        let mut checked_images = HashSet::new();
        for (index, material) in self.materials.iter().enumerate() {
            check_material(material, index, &mut checked_images)?;
        }
        check_lights(&self.lights)?;
        let mut checked_shapes = HashSet::new();
        for (index, object) in self.objects.iter().enumerate() {
            check_object(object, index, self.materials.len(), &mut checked_shapes)?;
        }
        Ok(())
    }
}

pub(super) fn check_lights(lights: &[Light]) -> Result<()> {
    for (index, light) in lights.iter().enumerate() {
        light.check().map_err(|flaw| flaw.within(label("light", index + 1, "")))?;
    }
    Ok(())
}

/// Images whose addresses are in `checked` are not looked at again.
pub(super) fn check_material(material: &Material, index: usize, checked: &mut HashSet<usize>) -> Result<()> {
    let place = || label("material", index, &material.name);
    material.check().map_err(|flaw| flaw.within(place()))?;
    for (slot, texture) in material.textures() {
        if checked.insert(Arc::as_ptr(&texture.image).addr()) {
            texture.image.check(slot.key()).map_err(|flaw| flaw.within(place()))?;
        }
    }
    Ok(())
}

/// The same for meshes and particles.
pub(super) fn check_object(
    object: &Object,
    index: usize,
    materials: usize,
    checked: &mut HashSet<usize>,
) -> Result<()> {
    let place = || label("object", index + 1, &object.name);
    object.check().map_err(|flaw| flaw.within(place()))?;
    if object.material.index() >= materials {
        return Err(Error::Invalid(format!("{}: its material belongs to another builder", place())));
    }
    if let Some(address) = object.shape.shared_address().filter(|address| !checked.contains(address)) {
        object.shape.check_shared().map_err(|flaw| flaw.within(place()))?;
        checked.insert(address);
    }
    Ok(())
}

impl Scene {
    /// As messages call the object at `index`.
    pub(crate) fn object_label(&self, index: usize) -> String {
        label("object", index + 1, &self.objects[index].name)
    }
}

pub(super) fn label(kind: &str, number: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {number}") } else { format!("{kind} \"{name}\"") }
}
