//! The primitives that may focus light: those whose material has a sharp lobe somewhere.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::ops::Range;

use glam::{UVec4, Vec3};
use rayon::prelude::*;

use crate::pack::geometry::Geometry;
use crate::pack::materials::{Materials, Volumes};
use crate::pack::records::{DISK, GLASS, INSTANCE, METAL, Material, NONE, PBR, PLANE, Primitive, QUAD, TRIANGLE};
use crate::scene::{Light, Scene, Slot};
use crate::shared::constants::SHARP_ALPHA;

/// More objects in world space than this share runs.
const MOST_WORLD_RUNS: usize = 512;

#[derive(Default)]
pub(crate) struct Casters {
    /// Their indices: those in world space object by object, and then each shape that is instanced.
    pub primitives: Vec<u32>,
    /// The area of all before each of them, in its own space, and then of all.
    areas: Vec<f64>,
    /// Stretches of that list that together make up all casters, each with its instanced object or `NONE`.
    pub runs: Vec<(u32, Range<u32>)>,
    /// The volumes around each lamp, and then around each object that emits. Empty if there are no volumes.
    pub light_media: Vec<UVec4>,
}

impl Casters {
    /// For each object, whether it is one.
    pub fn objects<'a>(geometry: &'a Geometry, materials: &'a Materials) -> impl Iterator<Item = bool> + 'a {
        geometry.objects.iter().map(|object| may_be_sharp(&materials.records[object.material as usize], materials))
    }

    pub fn new(scene: &Scene, geometry: &Geometry, materials: &Materials) -> Self {
        let is_caster: Vec<bool> = Self::objects(geometry, materials).collect();
        let stored = |index: u32| &geometry.primitives[index as usize];
        let is_own = |&index: &u32| stored(index).kind() != INSTANCE && !stored(index).is_copy();
        let is_wanted = |index: &u32| is_own(index) && is_caster[stored(*index).object() as usize];
        let mut primitives: Vec<u32> =
            (0..geometry.world_primitives as u32).into_par_iter().filter(is_wanted).collect();
        // Within an object they stay in the order of the tree, in which neighbours are near each other.
        primitives.par_sort_by_key(|&index| stored(index).object());

        let counts: Vec<usize> =
            primitives.chunk_by(|&a, &b| stored(a).object() == stored(b).object()).map(<[_]>::len).collect();
        let (mut runs, mut end) = (Vec::new(), 0);
        for group in counts.chunks(counts.len().div_ceil(MOST_WORLD_RUNS).max(1)) {
            let start = end;
            end += group.iter().sum::<usize>() as u32;
            runs.push((NONE, start..end));
        }
        let mut listed = HashMap::new();
        for (object, indices) in
            geometry.instances.iter().filter(|(object, indices)| is_caster[*object as usize] && !indices.is_empty())
        {
            let run = listed.entry(indices.start).or_insert_with(|| {
                let start = primitives.len() as u32;
                primitives.extend((indices.start as u32..indices.end as u32).filter(is_own));
                start..primitives.len() as u32
            });
            runs.push((*object, run.clone()));
        }

        let mut areas = vec![0.0];
        primitives.iter().for_each(|&index| areas.push(areas[areas.len() - 1] + f64::from(area(stored(index)))));
        Self { primitives, areas, runs, light_media: light_media(scene, geometry, materials) }
    }

    /// Where to cut a stretch of at least two, so that its parts have about the same area.
    pub fn middle(&self, run: Range<u32>) -> u32 {
        let inner = &self.areas[run.start as usize + 1..run.end as usize];
        let half = self.areas[run.start as usize].midpoint(self.areas[run.end as usize]);
        run.start + 1 + inner.partition_point(|&area| area < half).min(inner.len() - 1) as u32
    }

    /// The area of the one at `index`, over the mean of the stretch that it is in.
    pub fn relative_area(&self, run: Range<u32>, index: u32) -> f32 {
        let of = |start: u32, end: u32| self.areas[end as usize] - self.areas[start as usize];
        (of(index, index + 1) * run.len() as f64 / of(run.start, run.end)) as f32
    }
}

fn may_be_sharp(material: &Material, materials: &Materials) -> bool {
    let textures = &materials.textures[material.first_texture as usize..][..material.texture_count as usize];
    let is_sharp = |roughness: f32, slot: Slot| {
        roughness * roughness < SHARP_ALPHA || textures.iter().any(|texture| texture.slot == slot as u32)
    };
    let has_gloss = material.metallic + material.specular + material.transmission > 0.0;
    let has_sharp_coat = material.clearcoat > 0.0 && is_sharp(material.clearcoat_roughness, Slot::ClearcoatRoughness);
    matches!(material.kind, METAL | GLASS | PBR)
        && ((has_gloss && is_sharp(material.roughness, Slot::Roughness)) || has_sharp_coat)
}

/// A plane counts as far as it is likely to be seen.
fn area(primitive: &Primitive) -> f32 {
    let Primitive { a, b, c, .. } = *primitive;
    match primitive.kind() {
        TRIANGLE => (b - a).cross(c - a).length() / 2.0,
        QUAD => b.cross(c).length(),
        DISK | PLANE => PI * b.cross(c).length(),
        _ => 2.0 * PI * b.x * (2.0 * b.x + c.length()),
    }
}

fn light_media(scene: &Scene, geometry: &Geometry, materials: &Materials) -> Vec<UVec4> {
    if materials.media.len() == 1 {
        return Vec::new();
    }
    let volumes = Volumes::new(scene, geometry, materials);
    let lamps = scene.lights.iter().filter(|light| light.color != Vec3::ZERO).filter_map(Light::position);
    let lamps = lamps.map(|position| volumes.media_around(position, None));
    let of_object = |(number, object): (usize, &crate::Object)| {
        let emits = scene.material_of(object).emission != Vec3::ZERO;
        let bounds = emits.then(|| object.bounds()).flatten();
        match materials.records[geometry.objects[number].material as usize].fillings >> 16 {
            0 => bounds.map_or(UVec4::ZERO, |bounds| volumes.media_around(bounds.center(), Some(number))),
            stated => UVec4::X * stated,
        }
    };
    lamps.chain(scene.objects.par_iter().enumerate().map(of_object).collect::<Vec<_>>()).collect()
}
