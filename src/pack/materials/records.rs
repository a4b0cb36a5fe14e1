//! Materials, textures and media, as the tracers read them.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::layout::material_records;
use crate::scene::{Slot, with_textured_parameters};
use crate::shared::types::constants;

constants! {
    /// `Material::kind`.
    DIFFUSE = 0;
    METAL = 1;
    GLASS = 2;
    PBR = 3;
    UNLIT = 4;

    /// `Material::flags`: how alpha is used, if at all.
    ALPHA_MASK = 1;
    ALPHA_BLEND = 2;
    /// Light may go straight through the surface.
    MAY_PASS = 4;
    DOUBLE_SIDED = 8;
    HIDES_BACK = 16;
    CATCHES_SHADOWS = 32;
    /// A texture fills `normal`, or `coat_normal`.
    NORMAL_MAPPED = 64;
    COAT_NORMAL_MAPPED = 128;
    /// A texture fills `slope`.
    BUMP_MAPPED = 256;
    /// The back reflects nothing.
    ONE_SIDED = 512;
    /// The facets follow Beckmann's distribution, but for a coat's.
    BECKMANN = 1024;
    /// The metal has the index `eta + ik`.
    CONDUCTOR = 2048;
    /// The diffuse base lies under a skin with the index `ior`.
    PLASTIC = 4096;
    /// The surface only bounds a medium.
    UNSEEN = 8192;
    /// Light walks under the surface.
    SUBSURFACE = 16384;

    /// The `Texture::slot` of a bump map.
    BUMP_SLOT = Slot::Bump as u32;

    /// A bit for each `Texture::slot` that emission depends on, unless the emitter has a clear coat.
    EMISSION_SLOTS = 1 << Slot::BaseColor as u32 | 1 << Slot::Emission as u32 | 1 << Slot::Alpha as u32;

    /// `Texture::flags`.
    NEAREST = 1;
    SECOND_UVS = 2;
    SRGB = 4;
    /// The material's previous texture is the same, so its value can be kept.
    REPEATS_PREVIOUS = 8;
    /// Its alpha is coverage, so the colour of a clear texel means nothing.
    CUT_OUT = 16;

    /// `Texture::wrap`.
    WRAP_REPEAT = 0;
    WRAP_CLAMP = 1;
    WRAP_MIRROR = 2;

    /// `Medium::form`: an ordinary volume.
    SOLID = 0;
    /// A thin wall, which no ray is ever inside.
    SHEET = 1;
    /// A volume between parallel faces, which touches no other but panes.
    PANE = 2;
    /// No volume, but a boundary whose `ior` is the index behind it over the one in front.
    BOUNDARY = 3;
    /// A participating medium, which bends no light.
    FILLING = 4;

    /// Entries along the cosine and the roughness in the albedo tables.
    ALBEDO_SIZE = 32;
    /// Entries along the index ratio in the glass albedo table.
    GLASS_RATIOS = 32;
    /// Entries in the anisotropic table along the cosine and the roughness, and along the strength and the angle.
    ANISOTROPIC_SIZE = 16;
    ANISOTROPIC_STEPS = 8;
}

with_textured_parameters!(material_records! {
    /// Every kind in the terms of the most general. Each value that a texture can fill, it multiplies.
    struct Material {
        color: Vec3,
        kind: u32,
        emission: Vec3,
        flags: u32,
        /// The dielectric's head-on reflectance, before it is held to 1 and scaled by `specular`.
        f0: Vec3,
        /// What lies behind the surface, or 0 if it bounds no volume.
        medium: u32,
        /// In tangent space.
        normal: Vec3,
        first_texture: u32,
        coat_normal: Vec3,
        texture_count: u32,
        /// In tangent space.
        anisotropy_direction: Vec2,
        anisotropy: f32,
        alpha_cutoff: f32,
        eta: Vec3,
        ior: f32,
        k: Vec3,
        internal_scattering: f32,
        /// The gradient of a bump map's height, in world space.
        slope: Vec3,
        /// The participating medium behind the surface in the low 16 bits, and the one in front in the high.
        fillings: u32,
        subsurface_radius: Vec3,
        spare: u32,
        /// A thin film is `film_thickness + film_range` nanometres thick.
        film_thickness: f32,
        film_range: f32,
        film_ior: f32,
        spare_too: u32,
        // The textured rows of `Pbr` follow, such as `roughness`, under their own names.
    }

    /// One use of an image by a material.
    struct Texture {
        /// From (u, v, 1) to the image's unit square.
        across: Vec3,
        slot: u32,
        down: Vec3,
        flags: u32,
        size: UVec2,
        wrap: UVec2,
        /// In 32-bit units.
        first_texel: u32,
        /// 1 for grey, 4 and 8 for integer RGBA, 16 for floats.
        texel_bytes: u32,
        unused: UVec2,
    }

    /// What fills a volume. Medium 0 is the space outside all volumes.
    struct Medium {
        ior: f32,
        priority: i32,
        form: u32,
        /// (n − 1) / (n V), for the index n and the Abbe number V.
        dispersion: f32,
        /// Per unit of length.
        absorption: Vec3,
        // The rest is for a `FILLING`.
        anisotropy: f32,
        scattering: Vec3,
        /// The `DensityGrid` that multiplies both, or `NONE`.
        grid: u32,
        /// That of the glass which it fills. Glass with a higher one displaces it.
        host_priority: i32,
        /// Of those in which its photons are gathered. It is negative where shadow rays take their place.
        widest_cell: f32,
        unused: UVec2,
    }

    /// One use of a grid by a medium.
    struct DensityGrid {
        /// The rows of the map to its voxels, of which number i lies from i to i + 1.
        x: Vec4,
        y: Vec4,
        z: Vec4,
        /// It is empty outside the box from `low` to `high`.
        low: Vec3,
        /// The first of its root's cells.
        root: u32,
        high: Vec3,
        /// Those cells are 2 to this power of voxels wide.
        shift: u32,
        /// Higher values are held to this.
        densest: f32,
        unused: u32,
        unused_too: UVec2,
    }

    struct GridCell {
        /// No density is higher within a brick's cell. It is zero in all larger cells.
        bound: f32,
        /// What a voxel of 65,535 stands for in the brick.
        most: f32,
        /// The first cell of its node, or the first pair of its brick's voxels. If it is `NONE`, all are `most`.
        child: u32,
        unused: u32,
    }
});
