//! What a probe records of each ray that it traces, declared once for both tracers.

use glam::{UVec2, Vec3, Vec4};

use crate::shared::types::{constants, records};

constants! {
    /// A probe stops after this many rays.
    MOST_RECORDED_RAYS = 1024;

    /// `RayRecord::flags`: the ray is a shadow ray.
    RAY_IS_SHADOW = 1;
    RAY_HITS_FRONT = 2;
    /// The ray goes on through the surface.
    RAY_PASSES = 4;
    /// A new ray leaves along `next_direction`.
    RAY_SCATTERS = 8;
    /// A mirrored ray leaves as well.
    RAY_SPLITS = 16;
    /// The sample is finished.
    RAY_IS_LAST = 32;
    /// Other surfaces touch the one that it hits.
    RAY_MEETS_SEVERAL = 64;
    /// It is scattered on its way, at `point`.
    RAY_ENDS_IN_MEDIUM = 128;
}

records! {
    /// One traced ray, and the state of the path after it.
    struct RayRecord {
        /// Where this stretch of the ray begins.
        origin: Vec3,
        flags: u32,
        direction: Vec3,
        /// From `origin` to the hit, or to the ray's end.
        distance: f32,
        point: Vec3,
        /// `NONE` for a miss.
        object: u32,
        /// The shading normal, on the side that the ray came from.
        normal: Vec3,
        /// The primitive's number within its object.
        part: u32,
        next_direction: Vec3,
        /// The index beyond the surface over the index before it.
        eta: f32,
        throughput: Vec3,
        /// Of `next_direction`; zero if the bounce is smooth.
        pdf: f32,
        /// The sample's radiance and alpha so far.
        color: Vec4,
        /// The part of that radiance which photons have brought.
        caustic: Vec3,
        /// The scattering events before this ray.
        bounces: u32,
        /// In nanometres, once glass has made the path's light of one colour. Until then it is zero.
        wavelength: f32,
        unused: u32,
        unused_too: UVec2,
    }
}
