//! The camera, the settings and whatever else can change without touching a table.

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

use crate::shared::types::{constants, records};

constants! {
    /// Intervals in the pixel filter's table of quantiles.
    FILTER_STEPS = 256;
}

records! {
    /// All that can change without touching a table.
    struct Uniforms {
        position: Vec3,
        aperture: f32,
        right: Vec3,
        focus_distance: f32,
        up: Vec3,
        /// A pixel's side, at distance 1 unless the camera is orthographic.
        pixel_size: f32,
        forward: Vec3,
        seed: u32,
        /// The volumes that the camera is in.
        media: UVec4,
        /// The ends of the gradient. An image is multiplied by `sky_top`.
        sky_bottom: Vec3,
        max_bounces: u32,
        sky_top: Vec3,
        box_filter: u32,
        /// The environment's mean radiance.
        ambient: Vec3,
        /// Planes are the first primitives, and lie outside the tree.
        plane_count: u32,
        size: UVec2,
        sky_size: UVec2,
        /// The cosine and sine of the environment's rotation.
        sky_turn: Vec2,
        /// The sky image's share of the samples that go to distant lights.
        sky_share: f32,
        /// What the sky image and the suns give together, to weigh them against the light tree.
        distant_irradiance: f32,
        sun_count: u32,
        lamp_count: u32,
        point_emitter_count: u32,
        orthographic: u32,
        clamp: f32,
        /// A length of 1 here, in the scene's own units.
        unit: f32,
        /// Photons carry the caustics of lights with more radiance, and of those that have no size.
        caustic_radiance: f32,
        /// In each sample's map.
        photon_count: u32,
        /// How many maps are held at once.
        photon_maps: u32,
        target_count: u32,
        /// The first texel of what the camera sees in the sky image's place, or 0.
        backdrop_texel: u32,
        /// The floor that the scene was given, or `NONE`.
        floor_object: u32,
        /// The least x and z of what stands on it, and then the greatest.
        footprint: Vec4,
        /// How far beyond that its shadow reaches in a cut-out.
        shadow_reach: f32,
        /// What stands for white behind tinted glass in a cut-out.
        backdrop_radiance: f32,
        unused: UVec2,
    }
}
