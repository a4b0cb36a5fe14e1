//! Reports are in the file's own units and axes, which the scene and the tracers may not share.

use glam::{DMat3, DVec3, Vec3};

use crate::Scene;
use crate::pack::Packed;
use crate::pack::probe::{RAY_HITS_FRONT, RayRecord};
use crate::pack::records::NONE;

/// Where a ray meets a surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The object's place in the scene, from 0.
    pub object: usize,
    /// The object's name. One that has none is called after its shape and its place, as in "sphere 3".
    pub name: String,
    /// Which of the object's triangles or particles it is, from 0.
    pub part: u32,
    /// The point on the surface.
    pub point: DVec3,
    /// The unit normal on the side that the ray came from. It is smooth where the mesh is, and ignores normal maps.
    pub normal: DVec3,
    /// How far the ray has come.
    pub distance: f64,
    /// Whether the ray meets the surface's front.
    pub is_front: bool,
}

/// From the scene's axes to the file's.
pub(crate) fn to_file(scene: &Scene) -> DMat3 {
    scene.file_to_world().transpose()
}

pub(crate) fn point_in_file(packed: &Packed, point: Vec3) -> DVec3 {
    to_file(&packed.scene) * packed.geometry.space.undo().transform_point3(point.as_dvec3())
}

pub(crate) fn direction_in_file(packed: &Packed, direction: Vec3) -> DVec3 {
    to_file(&packed.scene) * direction.as_dvec3()
}

pub(crate) fn length_in_file(packed: &Packed, length: f32) -> f64 {
    f64::from(length) / packed.geometry.space.scale
}

pub(crate) fn hit_of(packed: &Packed, record: &RayRecord) -> Option<RayHit> {
    (record.object != NONE).then(|| RayHit {
        object: record.object as usize,
        name: name_of(&packed.scene, record.object as usize),
        part: record.part,
        point: point_in_file(packed, record.point),
        normal: direction_in_file(packed, record.normal),
        distance: length_in_file(packed, record.distance),
        is_front: record.flags & RAY_HITS_FRONT != 0,
    })
}

/// A faulty GPU may name an object that does not exist.
pub(crate) fn name_of(scene: &Scene, index: usize) -> String {
    use crate::scene::Shape::*;
    let Some(object) = scene.objects.get(index) else { return format!("unknown object {index}") };
    let shape = match object.shape {
        _ if !object.name.is_empty() => return object.name.clone(),
        Sphere { .. } => "sphere",
        Quad { .. } => "quad",
        Plane { .. } => "plane",
        Disk { .. } => "disk",
        Box { .. } => "box",
        Capsule { .. } => "capsule",
        Mesh(_) => "mesh",
        Particles(_) => "particles",
    };
    format!("{shape} {index}")
}

/// A name on one line and of at most `most` characters.
pub(crate) fn shortened(name: &str, most: usize) -> String {
    let plain = name
        .chars()
        .map(|letter| if letter.is_control() || letter > '\u{fffd}' && letter < '\u{10000}' { ' ' } else { letter });
    if name.chars().count() > most { plain.take(most - 1).chain(['…']).collect() } else { plain.collect() }
}
