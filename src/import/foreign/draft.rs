//! The scene that a reader of another renderer's file fills.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use glam::{DAffine3, DVec3, Vec3};

use super::files::Files;
use super::lens::Lens;
use super::look::{Look, Painter};
use super::media::move_grids;
use super::meshes::Meshes;
use super::node::Node;
use super::paint::{Images, Paint, Reading};
use super::place::Place;
use super::sky::Skies;
use super::warnings::Warnings;
use crate::image_io::check_memory;
use crate::import::hiding::{check_patterns, is_hidden};
use crate::import::{LoadOptions, Sources};
use crate::scene::Snapshot;
use crate::{Error, Light, MaterialId, Object, Result, Scene, SceneBuilder, Slot};

const MOST_OBJECTS: usize = 100_000_000;

/// What a shape gives off.
#[derive(Clone)]
pub(in crate::import) struct Glow {
    pub radiance: Paint,
    pub is_two_sided: bool,
}

pub(in crate::import) struct Draft<'a> {
    pub files: Files<'a>,
    pub warnings: Warnings,
    pub images: Images,
    pub meshes: Meshes,
    pub skies: Skies,
    pub lens: Option<Lens>,
    pub builder: SceneBuilder,
    /// The layers of each look that has been used without a glow. Each keeps its look, so that the address stays its own.
    materials: HashMap<*const Look, (Rc<Look>, Vec<MaterialId>)>,
}

impl<'a> Draft<'a> {
    pub fn new(path: &Path, options: &'a LoadOptions, sources: &'a Sources) -> Result<Self> {
        sources.open(path)?;
        if let Some((option, _)) = options.for_models_only() {
            return Err(Error::input(path, format!("{option} is for a model given alone, and this is a whole scene")));
        }
        Ok(Self {
            files: Files::of(path, options, sources),
            warnings: Warnings::default(),
            images: Images::default(),
            meshes: Meshes::default(),
            skies: Skies::default(),
            lens: None,
            builder: SceneBuilder::new(),
            materials: HashMap::new(),
        })
    }

    pub fn painter<'b>(&'b mut self, node: &'b Node) -> Painter<'b> {
        Painter { images: &mut self.images, warnings: &mut self.warnings, place: &node.place }
    }

    /// One object for each layer of the `look`, which is called `name`. The last has the media, and with no layers, only them.
    pub fn dress(
        &mut self,
        object: Object,
        (look, name): (&Rc<Look>, &str),
        glow: Option<&Glow>,
        place: &Place,
    ) -> Result<Vec<Object>> {
        if object.transform.matrix3.determinant() == 0.0 {
            self.warnings.add(place, "a shape is scaled to nothing along some axis, and is left out");
            return Ok(Vec::new());
        }
        place.locate(object.check())?;
        let known = self.materials.get(&Rc::as_ptr(look)).filter(|_| glow.is_none()).map(|(_, ids)| ids.clone());
        let ids = known.map_or_else(|| self.register(look, name, glow, place), Ok)?;
        if glow.is_none() {
            self.materials.insert(Rc::as_ptr(look), (look.clone(), ids.clone()));
        }
        let last = ids.last().copied().or(object.media().next().map(|_| MaterialId::default()));
        let upper =
            ids.iter().rev().skip(1).map(|&id| Object { inside: None, outside: None, ..object.clone().material(id) });
        Ok(upper.chain(last.map(|id| object.clone().material(id))).collect())
    }

    fn register(&mut self, look: &Look, name: &str, glow: Option<&Glow>, place: &Place) -> Result<Vec<MaterialId>> {
        let mut layers: Vec<_> =
            [Some(look), look.under.as_deref()].into_iter().flatten().filter(|look| !look.is_absent).cloned().collect();
        let mut emission = Vec3::ZERO;
        if let Some(Glow { radiance, is_two_sided }) = glow {
            if layers.len() > 1 {
                self.warnings.add(place, "a mix of materials on an emitter is approximated by one of them");
            }
            let mut layer = layers.pop().unwrap_or_else(|| Look::matte(0.0));
            let mut painter = Painter { images: &mut self.images, warnings: &mut self.warnings, place };
            emission = painter.fill(&mut layer, Slot::Emission, radiance, Reading::Color)?.max(Vec3::ZERO);
            layer.pbr.double_sided = *is_two_sided;
            layers = vec![layer];
        }
        let register = |layer: &Look| {
            let material = layer.material().emission(emission).name(name);
            place.locate(material.check()).map(|()| self.builder.material(material))
        };
        layers.iter().map(register).collect()
    }

    /// Adds the `objects` of a group, or of one shape, under a further transform.
    pub fn add(&mut self, objects: &[Object], to_world: DAffine3, place: &Place) -> Result<()> {
        let all = &mut self.builder.objects;
        let count = all.len() + objects.len();
        if count > MOST_OBJECTS {
            return Err(place.error(format_args!("the instances bring too many objects; the limit is {MOST_OBJECTS}")));
        }
        if count > all.capacity() {
            check_memory(2 * (count * size_of::<Object>()) as u64).map_err(|why| place.error(why))?;
        }
        for object in objects.iter().map(|object| object.clone().transform(to_world)) {
            place.locate(object.check())?;
            all.push(object);
        }
        Ok(())
    }

    pub fn add_light(&mut self, light: Light, place: &Place) -> Result<()> {
        place.locate(light.check()).map(|()| _ = self.builder.light(light))
    }

    /// Checks the settings as they stand, which `node` has just changed.
    pub fn check_settings(&self, node: &Node) -> Result<()> {
        node.place.locate(self.builder.settings.check())
    }

    /// If the camera's picture is a mirror image, the world is mirrored along X instead.
    pub fn finish(self, path: &Path) -> Result<Scene> {
        let Self { mut builder, mut lens, skies, warnings, files, .. } = self;
        let is_mirrored = lens.as_ref().is_some_and(Lens::is_mirrored);
        let mirror = DAffine3::from_scale(DVec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        lens.iter_mut().for_each(|lens| lens.to_world = mirror * lens.to_world);
        let Snapshot { objects, lights, .. } =
            Snapshot { objects: builder.objects, lights: builder.lights, camera: None }.under(mirror);
        (builder.objects, builder.lights, builder.warnings) = (objects, lights, warnings.list);
        (builder.environment, builder.has_floor) = (skies.environment(mirror.matrix3), files.options.floor);
        move_grids(&mut builder, mirror);
        let hide = &files.options.hide;
        let names = builder.objects.iter().map(|object| object.name.as_str());
        check_patterns(hide, names).map_err(|message| Error::input(path, message))?;
        builder.objects.retain(|object| !is_hidden(hide, &object.name));
        if builder.objects.is_empty() {
            builder.warnings.push(format!("{}: the file has no shape that can be shown", path.display()));
        }
        // A stand-in, which spares the work of framing the scene.
        builder.camera = lens
            .as_ref()
            .filter(|_| !files.options.wants_automatic_camera())
            .map(|_| crate::Camera::new(DVec3::Z, DVec3::ZERO));
        let mut scene = builder.build().map_err(|error| Error::input(path, error))?;
        lens.map_or(Ok(()), |lens| lens.look_into(&mut scene)).map(|()| scene)
    }
}
