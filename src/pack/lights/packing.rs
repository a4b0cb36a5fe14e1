//! Packs every source of light but the sky, numbered in scene order so that a new tree changes no sample.

use glam::{Affine3A, DVec3, Vec3};
use rayon::prelude::*;

use super::patches::{self, Patch, brightness};
use super::tree;
use crate::math::ViewCone;
use crate::pack::geometry::Geometry;
use crate::pack::geometry::Space;
use crate::pack::geometry::shapes;
use crate::pack::materials::Materials;
use crate::pack::records::{
    DOUBLE_SIDED, Emitter, INSTANCE, INSTANCED, Lamp, LightNode, MIRRORED, NONE, PLANE, PointEmitter, Sun,
};
use crate::scene::{Light, LightKind, Scene, Shape, Slot};
use crate::{Error, Result};

const MOST_EMITTERS: usize = 20_000_000;
/// Smaller suns are points: f32 directions cannot tell their rim from their middle.
const LEAST_SUN_VERSINE: f64 = 1e-10;

#[derive(Default)]
pub(crate) struct Lights {
    pub emitters: Vec<Emitter>,
    /// For each object, the emitter of its first primitive, or `NONE`. Empty if no object emits.
    pub first_emitters: Vec<u32>,
    pub nodes: Vec<LightNode>,
    pub lamps: Vec<Lamp>,
    pub suns: Vec<Sun>,
    pub point_emitters: Vec<PointEmitter>,
}

impl Lights {
    pub fn new(scene: &Scene, geometry: &Geometry, materials: &Materials, sky_irradiance: f32) -> Result<Self> {
        let mut lights = Self::default();
        let mut leaves = lights.add_emitting_objects(scene, geometry, materials)?;
        let daylight_sun = scene.environment.sun();
        for light in scene.lights.iter().chain(&daylight_sun).filter(|light| light.color != Vec3::ZERO) {
            match light.kind {
                LightKind::Sun { direction, angle } => lights.suns.push(sun(light, direction, angle)),
                LightKind::Point { position } | LightKind::Spot { position, .. } => {
                    let (lamp, leaf) = lamp(light, position, &geometry.space);
                    leaves.push(LightNode { link: lights.emitters.len() as u32, ..leaf });
                    lights.emitters.push(Emitter {
                        source: lights.lamps.len() as u32,
                        object: NONE,
                        ..Default::default()
                    });
                    lights.lamps.push(lamp);
                }
            }
        }
        let distant_irradiance = lights.sun_irradiance() + sky_irradiance;
        lights.suns.iter_mut().for_each(|sun| sun.share = brightness(sun.irradiance) / distant_irradiance);
        leaves.retain(|leaf| leaf.intensity > 0.0);
        lights.nodes = tree::build(leaves, &mut lights.emitters);
        Ok(lights)
    }

    pub fn sun_irradiance(&self) -> f32 {
        self.suns.iter().map(|sun| brightness(sun.irradiance)).sum()
    }

    /// Adds an emitter for each emitting primitive, and returns their leaves. A plane is too large to aim at.
    fn add_emitting_objects(
        &mut self,
        scene: &Scene,
        geometry: &Geometry,
        materials: &Materials,
    ) -> Result<Vec<LightNode>> {
        let mut count = 0;
        let mut emitting = Vec::new();
        for (index, object) in scene.objects.iter().enumerate() {
            let material = &materials.records[object.material.index()];
            if material.emission != Vec3::ZERO && !matches!(object.shape, Shape::Plane { .. }) {
                self.first_emitters.resize(scene.objects.len(), NONE);
                self.first_emitters[index] = count as u32;
                let end = count + shapes::primitive_count(&object.shape);
                emitting.push((index, material, count..end));
                count = end;
            }
        }
        if count > MOST_EMITTERS {
            return Err(Error::Invalid(format!(
                "the scene has {count} emitting primitives; the limit is {MOST_EMITTERS}"
            )));
        }
        if count == 0 {
            return Ok(Vec::new());
        }

        self.emitters = vec![Emitter::default(); count];
        let mut patches = vec![Patch::default(); count];
        let emits = |object: u32| self.first_emitters[object as usize] != NONE;
        let in_world = (geometry.primitives[..geometry.world_primitives].iter().enumerate())
            .filter(|(_, primitive)| !matches!(primitive.kind(), INSTANCE | PLANE) && emits(primitive.object()))
            .map(|(source, primitive)| (primitive.object(), source));
        let instanced = (geometry.instances.iter().filter(|(object, _)| emits(*object)))
            .flat_map(|(object, indices)| indices.clone().map(|source| (*object, source)));
        for (object, source) in in_world.chain(instanced) {
            let (record, primitive) = (&geometry.objects[object as usize], &geometry.primitives[source]);
            let (to_world, first_id) = match record.flags & INSTANCED {
                0 => (Affine3A::IDENTITY, record.first_id),
                _ => (geometry.transforms[record.transform as usize].to_world(), 0),
            };
            let part = primitive.id - first_id;
            let index = (self.first_emitters[object as usize] + part) as usize;
            self.emitters[index] = Emitter { source: source as u32, object, trail: 0, id: record.first_id + part };
            patches[index] = Patch::new(primitive, &to_world, record.flags & MIRRORED != 0);
        }

        let mut leaves = Vec::with_capacity(count);
        for (index, material, emitters) in emitting {
            let (object, double_sided) = (&scene.objects[index], material.flags & DOUBLE_SIDED != 0);
            let texture = scene.material_of(object).as_pbr().and_then(|pbr| pbr.texture(Slot::Emission));
            let radiances: Vec<Vec3> = match texture {
                Some(texture) => (0..emitters.len())
                    .into_par_iter()
                    .map(|part| material.emission * patches::mean_color(texture, &object.shape, part))
                    .collect(),
                None => vec![material.emission; emitters.len()],
            };
            let point = patches::point_emitter(index as u32, &patches[emitters.clone()], &radiances, double_sided);
            self.point_emitters.extend(point);
            let leaf =
                |(emitter, radiance): (usize, Vec3)| patches[emitter].leaf(radiance, double_sided, emitter as u32);
            leaves.extend(emitters.zip(radiances).map(leaf));
        }
        Ok(leaves)
    }
}

fn sun(light: &Light, direction: DVec3, angle: f64) -> Sun {
    let versine = 2.0 * (angle.to_radians() / 4.0).sin().powi(2);
    let versine = if versine < LEAST_SUN_VERSINE { 0.0 } else { versine as f32 };
    Sun { direction: -direction.normalize().as_vec3(), versine, irradiance: light.color, share: 0.0 }
}

/// The cone and the range fade as glTF's `KHR_lights_punctual` recommends.
fn lamp(light: &Light, position: DVec3, space: &Space) -> (Lamp, LightNode) {
    let mut lamp = Lamp {
        position: space.point(position),
        inverse_range: light.range.map_or(0.0, |range| 1.0 / space.length(range)),
        intensity: (light.color.as_dvec3() * space.scale.powi(2)).as_vec3(),
        cone_offset: 1.0,
        ..Default::default()
    };
    let mut spread = 1.0;
    if let LightKind::Spot { direction, angle, .. } = light.kind
        && (angle < 360.0 || light.blend > 0.0)
    {
        let [lit, fully_lit] =
            [angle, angle * (1.0 - light.blend)].map(|angle| ViewCone::new(position, direction, angle));
        let (outer, inner) = (lit.edge_cosine(), fully_lit.edge_cosine());
        let scale = 1.0 / (inner - outer).max(((1.0 - outer) * 1e-4).max(1e-7));
        lamp.direction = lit.axis().as_vec3();
        (lamp.cone_scale, lamp.cone_offset) = (scale as f32, ((1.0 - outer) * scale) as f32);
        spread = (0.01 - outer).max(0.0) as f32;
    }
    let intensity = brightness(lamp.intensity);
    (lamp, LightNode { center: lamp.position, intensity, axis: lamp.direction, spread, ..Default::default() })
}
