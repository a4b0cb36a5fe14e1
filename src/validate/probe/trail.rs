//! Groups recorded rays into bounces, and names what happened at each.

use std::fmt;

use glam::{DVec3, Vec3, Vec4};

use crate::pack::Packed;
use crate::pack::probe::{
    RAY_ENDS_IN_MEDIUM, RAY_IS_LAST, RAY_IS_SHADOW, RAY_MEETS_SEVERAL, RAY_PASSES, RAY_SCATTERS, RAY_SPLITS, RayRecord,
};
use crate::pack::records::NONE;
use crate::query::coordinates::{RayHit, direction_in_file, hit_of, length_in_file, name_of, point_in_file};

/// No scene reaches this far in the tracers' coordinates, so such a ray is endless.
const ENDLESS: f32 = 1e20;

/// One tracer's path for one sample. Places and directions are in the file's own units and axes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// From the camera on. The Whitted integrator's branches come in the order that it follows them.
    pub bounces: Vec<Bounce>,
    /// The sample's radiance.
    pub radiance: Vec3,
    /// The sample's alpha.
    pub alpha: f32,
    /// Whether the record stops, after 1024 rays, before the path does.
    pub is_cut_short: bool,
}

/// A ray, and what happens at its end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounce {
    /// What happens.
    pub event: Event,
    /// The scattering events before this one, as `max_bounces` counts them.
    pub depth: u32,
    /// Where the ray starts.
    pub origin: DVec3,
    /// The ray's unit direction.
    pub direction: DVec3,
    /// What it meets, unless it escapes.
    pub hit: Option<RayHit>,
    /// The refractive index beyond the surface over the one before it; 1 where no volume begins or ends.
    pub index_ratio: f32,
    /// Where it is scattered, if the event is [`Event::ScatterInMedium`].
    pub point_in_medium: Option<DVec3>,
    /// The path's wavelength in nanometres, from the bounce at which glass with dispersion first bends it.
    pub wavelength: Option<f32>,
    /// The direction in which the path goes on.
    pub next_direction: Option<DVec3>,
    /// The density per steradian with which that was drawn, if it is scattered.
    pub pdf: Option<f32>,
    /// The path tracer's ray towards a light. If it casts one from a medium and one from the surface, it is the latter.
    pub shadow_ray: Option<ShadowRay>,
    /// The share of any later light that will reach the camera.
    pub throughput: Vec3,
    /// What this bounce adds to the sample: emission, the sky, caustics, and the light of its shadow rays.
    pub light_added: Vec3,
    /// The part of that which photons have brought.
    pub caustic_light: Vec3,
    /// Whether other surfaces touch the one that is hit. They are taken together, as one event.
    pub is_contact: bool,
}

/// What happens at the end of a ray. It displays as words, such as "total internal reflection".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A smooth surface mirrors the ray.
    Reflect,
    /// The ray bends into another volume.
    Refract,
    /// The ray is mirrored because it is beyond the critical angle.
    TotalInternalReflection,
    /// The Whitted integrator follows both the mirrored and the refracted ray. The bounce describes the latter.
    Split,
    /// A matte or rough surface sends the ray in a random direction.
    Scatter,
    /// A medium, or the matter under a surface, sends the ray in a random direction before it meets anything.
    ScatterInMedium,
    /// The ray goes straight through the surface.
    Pass,
    /// The ray leaves the scene.
    Escape,
    /// No ray follows: the surface absorbs it, or the bounces are used up.
    End,
}

/// A ray that asks whether a light can be seen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowRay {
    /// Its unit direction.
    pub direction: DVec3,
    /// How far it gets. Infinite if it reaches the sky or a sun.
    pub distance: f64,
    /// The name of an object in the way. Of several, the tracers need not find the same one.
    pub blocker: Option<String>,
}

impl Trail {
    pub(super) fn new(packed: &Packed, records: &[RayRecord]) -> Self {
        let (mut color, mut caustic) = (Vec4::W, Vec3::ZERO);
        let mut bounces = Vec::new();
        for rays in records.chunk_by(|_, next| next.flags & RAY_IS_SHADOW != 0) {
            let before = std::mem::replace(&mut color, rays[rays.len() - 1].color);
            let caustic_light = rays[0].caustic - std::mem::replace(&mut caustic, rays[0].caustic);
            bounces.push(Bounce::new(packed, rays, (color - before).truncate(), caustic_light));
        }
        let is_cut_short = records.last().is_some_and(|record| record.flags & RAY_IS_LAST == 0);
        Self { bounces, radiance: color.truncate(), alpha: color.w, is_cut_short }
    }
}

impl Bounce {
    /// `rays` are one of the path's and the stretches of its shadow ray.
    fn new(packed: &Packed, rays: &[RayRecord], light_added: Vec3, caustic_light: Vec3) -> Self {
        let (record, event) = (&rays[0], Event::of(&rays[0]));
        let next_direction = match event {
            Event::Escape | Event::End => None,
            Event::Pass => Some(record.direction),
            _ => Some(record.next_direction),
        };
        let shadow_ray = rays[1..].last().map(|last| {
            let first = rays[1..].iter().find(|ray| ray.direction == last.direction).unwrap_or(last);
            let distance = last.distance + last.origin.distance(first.origin);
            ShadowRay {
                direction: direction_in_file(packed, last.direction),
                distance: if distance < ENDLESS { length_in_file(packed, distance) } else { f64::INFINITY },
                blocker: (last.object != NONE).then(|| name_of(&packed.scene, last.object as usize)),
            }
        });
        Self {
            event,
            depth: record.bounces,
            origin: point_in_file(packed, record.origin),
            direction: direction_in_file(packed, record.direction),
            hit: hit_of(packed, record),
            index_ratio: if record.object == NONE { 1.0 } else { record.eta },
            point_in_medium: (event == Event::ScatterInMedium).then(|| point_in_file(packed, record.point)),
            wavelength: (record.wavelength > 0.0).then_some(record.wavelength),
            next_direction: next_direction.map(|direction| direction_in_file(packed, direction)),
            pdf: matches!(event, Event::Scatter | Event::ScatterInMedium).then_some(record.pdf),
            shadow_ray,
            throughput: if next_direction.is_some() { record.throughput } else { Vec3::ZERO },
            light_added,
            caustic_light,
            is_contact: record.flags & RAY_MEETS_SEVERAL != 0,
        }
    }

    /// The angle of incidence, in degrees from the normal.
    pub fn angle_in(&self) -> Option<f64> {
        self.angle_of(self.direction)
    }

    /// The angle at which the path leaves, in degrees from the normal on the side that it leaves by.
    pub fn angle_out(&self) -> Option<f64> {
        self.angle_of(self.next_direction?)
    }

    fn angle_of(&self, direction: DVec3) -> Option<f64> {
        let normal = self.hit.as_ref()?.normal;
        Some(direction.cross(normal).length().atan2(direction.dot(normal).abs()).to_degrees())
    }
}

impl Event {
    fn of(record: &RayRecord) -> Self {
        let has = |flag: u32| record.flags & flag != 0;
        match () {
            () if has(RAY_ENDS_IN_MEDIUM) => Self::ScatterInMedium,
            () if record.object == NONE => Self::Escape,
            () if !has(RAY_SCATTERS) && has(RAY_PASSES) => Self::Pass,
            () if !has(RAY_SCATTERS) || record.next_direction == Vec3::ZERO => Self::End,
            () if has(RAY_SPLITS) => Self::Split,
            () if record.pdf > 0.0 => Self::Scatter,
            () if record.next_direction.dot(record.normal) < 0.0 => Self::Refract,
            () if record.eta < 1.0 && record.direction.cross(record.normal).length() >= record.eta => {
                Self::TotalInternalReflection
            }
            () => Self::Reflect,
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Reflect => "reflect",
            Self::Refract => "refract",
            Self::TotalInternalReflection => "total internal reflection",
            Self::Split => "reflect and refract",
            Self::Scatter => "scatter",
            Self::ScatterInMedium => "scatter in a medium",
            Self::Pass => "pass",
            Self::Escape => "escape",
            Self::End => "end",
        })
    }
}
