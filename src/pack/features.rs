//! What a scene uses, so that its shader can leave out the rest.

use glam::Vec3;

use super::geometry::Geometry;
use super::lights::Lights;
use super::materials::Materials;
use super::records::{self, CAPSULE, DISK, GLASS, INSTANCE, METAL, NONE, PLANE, QUAD, SPHERE, TRIANGLE};
use super::sky::SkyTables;
use crate::scene::{Integrator, Scene};

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Each field is a shader constant, named in capitals after `HAS_`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct Features { $($(#[$doc])* pub $name: bool,)* }

        impl Features {
            pub fn named(&self) -> Vec<(&'static str, bool)> {
                vec![$((stringify!($name), self.$name)),*]
            }
        }
    };
}

features! {
    whitted,
    triangles,
    quads,
    disks,
    planes,
    spheres,
    capsules,
    instances,
    transforms,
    normals,
    colors,
    metal,
    glass,
    rough_metal,
    rough_glass,
    /// Surfaces that a shadow ray may cross even outside all glass.
    clear_surfaces,
    emission,
    lamps,
    flat_emitters,
    sphere_emitters,
    /// Emitting capsules and stretched spheres.
    capsule_emitters,
    light_tree,
    /// The light tree has more than one leaf.
    light_choice,
    suns,
    sky_image,
}

impl Features {
    pub(super) fn of(
        scene: &Scene,
        geometry: &Geometry,
        materials: &Materials,
        lights: &Lights,
        sky: &SkyTables,
    ) -> Self {
        let mut is_used = vec![false; materials.records.len()];
        let mut object_flags = 0;
        for object in &geometry.objects {
            is_used[object.material as usize] = true;
            object_flags |= object.flags;
        }
        let any_material = |test: &dyn Fn(&records::Material) -> bool| {
            materials.records.iter().zip(&is_used).any(|(m, &used)| used && test(m))
        };
        let emitting_kinds =
            lights.emitters.iter().filter(|emitter| emitter.object != NONE).fold(0, |kinds, emitter| {
                let is_instanced = geometry.objects[emitter.object as usize].flags & records::INSTANCED != 0;
                let kind = geometry.primitives.get(emitter.source as usize).map_or(TRIANGLE, records::Primitive::kind);
                kinds | 1 << if kind == SPHERE && is_instanced { CAPSULE } else { kind }
            });
        let has = |kind: u32| geometry.kinds >> kind & 1 == 1;
        let emits = |kind: u32| emitting_kinds >> kind & 1 == 1_u32;
        Self {
            whitted: scene.settings.integrator == Integrator::Whitted,
            triangles: has(TRIANGLE),
            quads: has(QUAD),
            disks: has(DISK),
            planes: has(PLANE),
            spheres: has(SPHERE),
            capsules: has(CAPSULE),
            instances: has(INSTANCE),
            transforms: !geometry.transforms.is_empty(),
            normals: object_flags & records::WITH_NORMALS != 0,
            colors: object_flags & records::WITH_COLORS != 0,
            metal: any_material(&|material| material.kind == METAL),
            glass: any_material(&|material| material.kind == GLASS),
            rough_metal: any_material(&|material| material.kind == METAL && material.roughness > 0.0),
            rough_glass: any_material(&|material| material.kind == GLASS && material.roughness > 0.0),
            clear_surfaces: any_material(&|m| m.medium != 0 && materials.media[m.medium as usize].ior == 1.0),
            emission: any_material(&|material| material.emission != Vec3::ZERO),
            lamps: !lights.lamps.is_empty(),
            flat_emitters: emits(TRIANGLE) || emits(QUAD) || emits(DISK),
            sphere_emitters: emits(SPHERE),
            capsule_emitters: emits(CAPSULE),
            light_tree: !lights.nodes.is_empty(),
            light_choice: lights.nodes.len() > 1,
            suns: !lights.suns.is_empty(),
            sky_image: !sky.texels.is_empty(),
        }
    }
}
