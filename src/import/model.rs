//! What a model file holds, and how a scene file places it.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};

use crate::scene::{Clip, Moves, Shape, Snapshot, Track};
use crate::{MaterialId, Object, SceneBuilder};

pub(super) const CREASE_DEGREES: f64 = 40.0;
/// What a glTF primitive without a material has.
pub(super) const NO_GLTF_MATERIAL: &str = "glTF default";
/// Turns +Z to +Y, exactly.
pub(super) const Z_UP: DAffine3 =
    DAffine3 { matrix3: DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y), translation: DVec3::ZERO };

/// The objects, materials and warnings of a model file, and any camera and lights that it brings.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    pub contents: SceneBuilder,
    /// The format says that meshes without normals are flat.
    pub is_flat: bool,
    /// The reader computed the normals, so a choice of shading may replace them.
    pub has_made_normals: bool,
    /// What emission and unlit colours are multiplied by where the model's lights shine, to be in the same unit.
    pub glow_beside_lights: Option<f32>,
    pub clip: Option<Arc<Clip>>,
    /// The format says that the top is at +Z.
    pub is_z_up: bool,
}

/// How a scene file uses a model.
pub(super) struct Use {
    /// Gives its name, its transform and any medium.
    pub parent: Object,
    /// What each of the model's materials is called in the scene.
    pub own_materials: Arc<[MaterialId]>,
    pub brings_lights: bool,
}

impl Model {
    pub fn has_particles(&self) -> bool {
        self.contents.objects.iter().any(|object| matches!(object.shape, Shape::Particles(_)))
    }

    pub fn has_vertex_colors(&self) -> bool {
        self.contents.objects.iter().any(|object| match &object.shape {
            Shape::Mesh(mesh) => !mesh.colors.is_empty(),
            Shape::Particles(particles) => !particles.colors.is_empty(),
            _ => false,
        })
    }

    /// Numbers the materials that share a name, so that a scene file can change each by itself.
    pub fn name_materials_apart(&mut self) {
        let mut taken = HashSet::new();
        for (index, material) in self.contents.materials.iter_mut().enumerate().skip(1) {
            while !taken.insert(material.name.clone()) {
                material.name = format!("{} {index}", material.name);
            }
        }
    }

    /// Hands the materials and warnings to `builder`. Returns what each of the materials is called there.
    pub fn register(&self, builder: &mut SceneBuilder, brings_lights: bool) -> Arc<[MaterialId]> {
        builder.warnings.extend_from_slice(&self.contents.warnings);
        builder.notes.extend_from_slice(&self.contents.notes);
        builder.origins.variants.extend_from_slice(&self.contents.origins.variants);
        builder.origins.animations.extend_from_slice(&self.contents.origins.animations);
        builder.origins.legend = builder.origins.legend.take().or_else(|| self.contents.origins.legend.clone());
        let own = self.contents.materials[1..].iter().cloned().map(|mut material| {
            material.scale_glow(self.glow_beside_lights.filter(|_| brings_lights).unwrap_or(1.0));
            builder.material(material)
        });
        std::iter::once(MaterialId::default()).chain(own).collect()
    }

    /// Adds the objects, and perhaps the lights, with their motion.
    pub fn place(&self, builder: &mut SceneBuilder, Use { parent, own_materials, brings_lights }: Use) {
        let is_alone = self.contents.objects.len() == 1;
        let place = move |mut snapshot: Snapshot| {
            for object in &mut snapshot.objects {
                object.material = own_materials[object.material.index()];
                object.inside = parent.inside.clone().or(object.inside.take());
                if !parent.name.is_empty() {
                    object.name =
                        if is_alone { parent.name.clone() } else { format!("{}/{}", parent.name, object.name) };
                }
            }
            snapshot.under(parent.transform)
        };
        let lights = if brings_lights { self.contents.lights.clone() } else { Vec::new() };
        let followed = |moves: Moves| Moves { lights: moves.lights && brings_lights, camera: false, ..moves };
        let clip = self.clip.clone().map(|clip| (followed(clip.moves), clip));
        add(builder, Snapshot { objects: self.contents.objects.clone(), lights, camera: None }, clip, place);
    }
}

/// Adds what `place` makes of `snapshot`, and a track that does the same to the given moves of a clip.
pub(super) fn add(
    builder: &mut SceneBuilder,
    snapshot: Snapshot,
    clip: Option<(Moves, Arc<Clip>)>,
    place: impl Fn(Snapshot) -> Snapshot + Send + Sync + 'static,
) {
    let (snapshot, first_object, first_light) = (place(snapshot), builder.objects.len(), builder.lights.len());
    builder.objects.extend(snapshot.objects);
    builder.lights.extend(snapshot.lights);
    builder.camera = snapshot.camera.or(builder.camera.take());
    if let Some((moves, clip)) = clip.filter(|&(moves, _)| moves != Moves::default()) {
        let (objects, lights) = (first_object..builder.objects.len(), first_light..builder.lights.len());
        builder.tracks.push(Track { clip, moves, objects, lights, place: Arc::new(place) });
    }
}
