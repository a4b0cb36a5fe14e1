//! What a model file holds, and its two uses: alone, or placed by a scene file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::{LoadOptions, Sources, gltf, obj, particles, ply, stl, studio};
use crate::image_io::extension;
use crate::scene::{LightKind, Shape};
use crate::{Camera, Error, Light, MaterialId, Mesh, Object, Result, Scene, SceneBuilder};

type Reader = fn(&Path, &LoadOptions, &Sources) -> Result<Model>;

/// Every model format, by its extension.
const READERS: &[(&str, Reader)] = &[
    ("gltf", gltf::read),
    ("glb", gltf::read),
    ("obj", obj::read),
    ("ply", ply::read),
    ("stl", stl::read),
    ("xyz", particles::read_xyz),
    ("extxyz", particles::read_xyz),
    ("pdb", particles::read_pdb),
];
pub(super) const CREASE_DEGREES: f64 = 40.0;
/// Turns +Z to +Y, exactly.
pub(super) const Z_UP: DAffine3 =
    DAffine3 { matrix3: DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y), translation: DVec3::ZERO };

/// Where a mesh's shading normals come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shading {
    /// The file's, or else smooth but for sharp edges, or none if the format says so.
    #[default]
    Creased,
    /// The file's, or else smooth across every edge.
    Smooth,
    /// None.
    Flat,
}

impl Shading {
    fn apply(self, mesh: Mesh, model: &Model) -> Mesh {
        match self {
            Self::Flat => Mesh { normals: Vec::new(), ..mesh },
            Self::Smooth if model.has_made_normals => mesh.smoothed(180.0),
            _ if !mesh.normals.is_empty() => mesh,
            Self::Creased if model.is_flat => mesh,
            Self::Creased => mesh.smoothed(CREASE_DEGREES),
            Self::Smooth => mesh.smoothed(180.0),
        }
    }
}

/// The choices of a scene file that change a model's meshes. Uses of a file in the same style share them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Style {
    pub shading: Shading,
    /// Vertex colours belong to the file's material, and go when it is overridden.
    pub drop_colors: bool,
}

/// The objects, materials and warnings of a model file, and any camera and lights that it brings.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    pub contents: SceneBuilder,
    /// The format says that meshes without normals are flat.
    pub is_flat: bool,
    /// The reader computed the normals, so a choice of shading may replace them.
    pub has_made_normals: bool,
}

impl Model {
    pub fn reader_for(path: &Path) -> Option<Reader> {
        let extension = extension(path);
        READERS.iter().find(|(known, _)| *known == extension).map(|&(_, reader)| reader)
    }

    pub fn extensions() -> String {
        READERS.iter().map(|(extension, _)| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }

    pub fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Self> {
        let unknown = || Error::input(path, format!("the name of a model must end in {}", Self::extensions()));
        let reader = Self::reader_for(path).ok_or_else(unknown)?;
        let choices = [("camera", &options.camera), ("variant", &options.variant)];
        if let Some((what, Some(name))) = choices.into_iter().find(|(_, name)| name.is_some())
            && !matches!(extension(path).as_str(), "gltf" | "glb")
        {
            return Err(Error::input(path, format!("it has no {what} {name:?}: only glTF files have {what}s")));
        }
        let model = reader(path, options, sources)?;
        let is_particles = |object: &Object| matches!(object.shape, Shape::Particles(_));
        match options.for_particles_only() {
            Some((option, _)) if !model.contents.objects.iter().any(is_particles) => {
                Err(Error::input(path, format!("{option} is for points and atoms, and this is a mesh")))
            }
            _ => Ok(model.with_warnings_about(path)),
        }
    }

    /// Reads points or atoms, or the vertices of a PLY mesh as points.
    pub fn read_particles(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Self> {
        match extension(path).as_str() {
            "ply" => Ok(ply::read_points(path, options, sources)?.with_warnings_about(path)),
            "xyz" | "extxyz" | "pdb" => Self::read(path, options, sources),
            _ => Err(Error::input(path, "the name of a file of particles must end in .ply, .xyz, .extxyz or .pdb")),
        }
    }

    fn with_warnings_about(mut self, path: &Path) -> Self {
        for warning in &mut self.contents.warnings {
            *warning = format!("{}: {warning}", path.display());
        }
        self
    }

    /// The model alone, in the studio unless it has lights of its own.
    pub fn into_scene(mut self, options: &LoadOptions) -> Result<Scene> {
        if options.z_up {
            self.stand_upright();
        }
        let mut builder = self.styled(Style::default()).contents;
        builder.has_floor = options.floor;
        // A reader asks for it when the model's lamps are meshes.
        builder.auto_exposure |= !builder.lights.is_empty();
        if !builder.auto_exposure {
            builder.environment(studio());
        }
        Ok(Scene { is_turned_upright: options.z_up, ..builder.build()? })
    }

    fn stand_upright(&mut self) {
        self.contents.lights = self.lights_under(Z_UP).collect();
        self.contents.objects.iter_mut().for_each(|object| object.transform = Z_UP * object.transform);
        if let Some(Camera { position, look_at, up, .. }) = &mut self.contents.camera {
            [position, look_at, up].into_iter().for_each(|vector| *vector = Z_UP.matrix3 * *vector);
        }
    }

    /// The lights, moved and turned by `transform`. As in glTF, scaling changes neither strength nor range.
    pub fn lights_under(&self, transform: DAffine3) -> impl Iterator<Item = Light> {
        self.contents.lights.iter().cloned().map(move |mut light| {
            if let LightKind::Point { position } | LightKind::Spot { position, .. } = &mut light.kind {
                *position = transform.transform_point3(*position);
            }
            if let LightKind::Spot { direction, .. } | LightKind::Sun { direction, .. } = &mut light.kind {
                *direction = transform.transform_vector3(*direction);
            }
            light
        })
    }

    pub fn has_vertex_colors(&self) -> bool {
        self.contents.objects.iter().any(|object| match &object.shape {
            Shape::Mesh(mesh) => !mesh.colors.is_empty(),
            Shape::Particles(particles) => !particles.colors.is_empty(),
            _ => false,
        })
    }

    /// Restyles each mesh once, however many objects share it.
    pub fn styled(mut self, style: Style) -> Self {
        let mut objects = std::mem::take(&mut self.contents.objects);
        let mut meshes = Vec::new();
        let mut index_of = HashMap::new();
        let mut slots = Vec::new();
        for object in &mut objects {
            if let (Shape::Particles(particles), true) = (&mut object.shape, style.drop_colors) {
                Arc::make_mut(particles).colors = Vec::new();
            }
            if let Shape::Mesh(slot) = &mut object.shape {
                // With the objects' references gone, a mesh can be changed without a copy.
                let mesh = std::mem::take(slot);
                let index = *index_of.entry(Arc::as_ptr(&mesh)).or_insert_with(|| {
                    meshes.push(mesh);
                    meshes.len() - 1
                });
                slots.push((slot, index));
            }
        }
        let restyle = |mesh| {
            let mut mesh: Mesh = Arc::unwrap_or_clone(mesh);
            if style.drop_colors {
                mesh.colors = Vec::new();
            }
            Arc::new(style.shading.apply(mesh, &self))
        };
        let meshes: Vec<_> = meshes.into_par_iter().map(restyle).collect();
        for (slot, index) in slots {
            *slot = Arc::clone(&meshes[index]);
        }
        self.contents.objects = objects;
        self
    }

    /// Hands the materials and warnings to `builder`. Returns what each of the materials is called there.
    pub fn register(&self, builder: &mut SceneBuilder) -> Vec<MaterialId> {
        builder.warnings.extend_from_slice(&self.contents.warnings);
        let own = self.contents.materials[1..].iter().map(|material| builder.material(material.clone()));
        std::iter::once(MaterialId::default()).chain(own).collect()
    }

    /// Adds the objects under the name and transform of `parent`, with `material` of each one's own.
    pub fn place(&self, builder: &mut SceneBuilder, parent: &Object, material: impl Fn(MaterialId) -> MaterialId) {
        for object in &self.contents.objects {
            let mut placed = object.clone().transform(parent.transform).material(material(object.material));
            if !parent.name.is_empty() {
                let is_alone = self.contents.objects.len() == 1;
                placed.name = if is_alone { parent.name.clone() } else { format!("{}/{}", parent.name, object.name) };
            }
            builder.add(placed);
        }
    }
}
