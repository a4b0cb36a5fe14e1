//! Packs every source of light but the environment, numbered in scene order so that a new tree changes no sample.

use std::f32::consts::PI;

use glam::{Affine3A, DVec3, Vec3};

use super::geometry::Geometry;
use super::light_tree::{self, enclose};
use super::records::{
    DISK, Emitter, INSTANCE, INSTANCED, Lamp, LightNode, MIRRORED, NONE, PLANE, PointEmitter, Primitive, QUAD, Sun,
    TRIANGLE,
};
use super::shapes;
use super::space::Space;
use crate::scene::{Light, LightKind, Scene, Shape};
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
    pub fn new(scene: &Scene, geometry: &Geometry, sky_irradiance: f32) -> Result<Self> {
        let mut lights = Self::default();
        let mut leaves = lights.add_emitting_objects(scene, geometry)?;
        for light in scene.lights.iter().filter(|light| light.color != Vec3::ZERO) {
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
        leaves.retain(|leaf| leaf.power > 0.0);
        lights.nodes = light_tree::build(leaves, &mut lights.emitters);
        Ok(lights)
    }

    pub fn sun_irradiance(&self) -> f32 {
        self.suns.iter().map(|sun| brightness(sun.irradiance)).sum()
    }

    /// Adds an emitter for each emitting primitive, and returns their leaves. A plane is too large to aim at.
    fn add_emitting_objects(&mut self, scene: &Scene, geometry: &Geometry) -> Result<Vec<LightNode>> {
        let mut count = 0;
        let mut emitting = Vec::new();
        for (index, object) in scene.objects.iter().enumerate() {
            let radiance = scene.material_of(object).emission;
            if radiance != Vec3::ZERO && !matches!(object.shape, Shape::Plane { .. }) {
                self.first_emitters.resize(scene.objects.len(), NONE);
                self.first_emitters[index] = count as u32;
                let end = count + shapes::primitive_count(&object.shape);
                emitting.push((index as u32, radiance, count..end));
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
        let in_world = (geometry.primitives[..geometry.world_slots].iter().enumerate())
            .filter(|(_, primitive)| !matches!(primitive.kind(), INSTANCE | PLANE) && emits(primitive.object()))
            .map(|(slot, primitive)| (primitive.object(), slot));
        let instanced = (geometry.instances.iter().filter(|(object, _)| emits(*object)))
            .flat_map(|(object, slots)| slots.clone().map(|slot| (*object, slot)));
        for (object, slot) in in_world.chain(instanced) {
            let (record, primitive) = (&geometry.objects[object as usize], &geometry.primitives[slot]);
            let (to_world, first_id) = match record.flags & INSTANCED {
                0 => (Affine3A::IDENTITY, record.first_id),
                _ => (geometry.transforms[record.transform as usize].to_world(), 0),
            };
            let index = (self.first_emitters[object as usize] + (primitive.id - first_id)) as usize;
            self.emitters[index] = Emitter { source: slot as u32, object, ..Default::default() };
            patches[index] = Patch::new(primitive, &to_world, record.flags & MIRRORED != 0);
        }

        let mut leaves = Vec::with_capacity(count);
        for (object, radiance, indices) in emitting {
            self.point_emitters.extend(point_emitter(object, radiance, &patches[indices.clone()]));
            leaves.extend(indices.map(|index| patches[index].leaf(radiance, index as u32)));
        }
        Ok(leaves)
    }
}

pub(super) fn brightness(color: Vec3) -> f32 {
    color.element_sum() / 3.0
}

/// An emitting primitive, seen from afar.
#[derive(Clone, Copy, Default)]
struct Patch {
    center: Vec3,
    radius: f32,
    area: f32,
    /// Zero for a round one.
    normal: Vec3,
}

impl Patch {
    fn new(primitive: &Primitive, to_world: &Affine3A, mirrored: bool) -> Self {
        let Primitive { a, b, c, .. } = *primitive;
        let corner = to_world.transform_point3(a);
        let flat = |u: Vec3, v: Vec3, share: f32, outline: &[[f32; 2]]| {
            let (u, v) = (to_world.transform_vector3(u), to_world.transform_vector3(v));
            let (center, radius) = enclose(outline.iter().map(|&[x, y]| (corner + u * x + v * y, 0.0)));
            let span = if mirrored { v.cross(u) } else { u.cross(v) }.as_dvec3();
            Self { center, radius, area: share * span.length() as f32, normal: span.normalize_or_zero().as_vec3() }
        };
        match primitive.kind() {
            TRIANGLE => flat(b - a, c - a, 0.5, &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
            QUAD => flat(b, c, 1.0, &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]),
            DISK => flat(b, c, PI, &[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]),
            _ => {
                let axes = Vec3::AXES.map(|axis| to_world.transform_vector3(axis).length());
                let stretch = if *to_world == Affine3A::IDENTITY { 1.0 } else { Vec3::from(axes).length() };
                // Thomsen's approximation of an ellipsoid's area, relative to the unit sphere's.
                let pairs = [axes[0] * axes[1], axes[1] * axes[2], axes[2] * axes[0]];
                let growth = (pairs.iter().map(|pair| pair.powf(1.6)).sum::<f32>() / 3.0).powf(1.0 / 1.6);
                let axis = to_world.transform_vector3(c);
                let area = 2.0 * PI * b.x * (2.0 * b.x + c.length()) * growth;
                Self {
                    center: corner + axis / 2.0,
                    radius: axis.length() / 2.0 + b.x * stretch,
                    area,
                    normal: Vec3::ZERO,
                }
            }
        }
    }

    fn leaf(&self, radiance: Vec3, link: u32) -> LightNode {
        let (shown_share, spread) = if self.normal == Vec3::ZERO { (0.25, 1.0) } else { (1.0, 0.0) };
        let power = brightness(radiance) * self.area * shown_share;
        LightNode {
            center: self.center,
            radius: self.radius,
            power,
            link,
            axis: self.normal,
            spread,
            ..Default::default()
        }
    }
}

/// Exact from afar for a flat shape and for a sphere. A convex body shows a quarter of its area on average.
fn point_emitter(object: u32, radiance: Vec3, patches: &[Patch]) -> Option<PointEmitter> {
    let sum = |of: fn(&Patch) -> Vec3| patches.iter().map(|p| of(p).as_dvec3() * f64::from(p.area)).sum::<DVec3>();
    let area: f64 = patches.iter().map(|patch| f64::from(patch.area)).sum();
    let flat_area = sum(|patch| patch.normal);
    (area > 0.0).then(|| PointEmitter {
        position: (sum(|patch| patch.center) / area).as_vec3(),
        object,
        radiance,
        round_area: ((area - flat_area.length()).max(0.0) / 4.0) as f32,
        flat_area: flat_area.as_vec3(),
        unused: 0,
    })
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
        let half_angle = angle.to_radians() / 2.0;
        let (outer, inner) = (half_angle.cos(), (half_angle * (1.0 - light.blend)).cos());
        let scale = 1.0 / (inner - outer).max(((1.0 - outer) * 1e-4).max(1e-7));
        lamp.direction = direction.normalize().as_vec3();
        (lamp.cone_scale, lamp.cone_offset) = (scale as f32, (-outer * scale) as f32);
        spread = (0.01 - outer).max(0.0) as f32;
    }
    let power = brightness(lamp.intensity);
    (lamp, LightNode { center: lamp.position, power, axis: lamp.direction, spread, ..Default::default() })
}
