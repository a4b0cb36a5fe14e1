//! Lights, as the tracers read them.

use glam::{UVec2, Vec3};

use crate::shared::types::{constants, records};

constants! {
    /// Marks a `LightNode::link` that is the index of an emitter.
    LEAF = 1 << 31;
}

records! {
    /// A leaf of the light tree: an emitting primitive or a lamp.
    struct Emitter {
        /// The primitive's index, or the lamp's.
        source: u32,
        /// `NONE` for a lamp.
        object: u32,
        /// The way down the tree, lowest bit first: 1 for a second child.
        trail: u32,
        id: u32,
    }

    /// A sphere around some emitters, and a sphere around their normals.
    struct LightNode {
        center: Vec3,
        radius: f32,
        /// The sum of their peak intensities.
        intensity: f32,
        /// The first of two adjacent children, or `LEAF` plus an emitter.
        link: u32,
        unused: UVec2,
        /// Each emitter's unit normal is within the distance `spread` of this.
        axis: Vec3,
        spread: f32,
    }

    /// A point or spot light. Its cone is `cone_offset - (1 - cosine) * cone_scale`, clamped to 0..1 and squared.
    struct Lamp {
        position: Vec3,
        inverse_range: f32,
        intensity: Vec3,
        cone_scale: f32,
        direction: Vec3,
        cone_offset: f32,
    }

    struct Sun {
        /// Towards the sun.
        direction: Vec3,
        /// One minus the cosine of its angular radius.
        versine: f32,
        irradiance: Vec3,
        /// Its share of the samples that go to distant lights.
        share: f32,
    }

    /// An emitting object as the Whitted integrator sees it. From the direction w its area is
    /// `round_area + max(dot(flat_area, w), 0)`.
    struct PointEmitter {
        position: Vec3,
        object: u32,
        radiance: Vec3,
        round_area: f32,
        flat_area: Vec3,
        /// 1 if the flat area counts from behind too, else 0.
        back_share: f32,
    }
}
