//! The data that both tracers read. Shaders get the same structs and constants, generated from these.

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

use crate::mirror::{constants, records};
use crate::scene::Slot;

constants! {
    /// No index.
    NONE = u32::MAX;

    /// The low bits of `Primitive::tag`, which hold one of the kinds below.
    KIND_BITS = 3;
    /// Corners `a`, `b`, `c`.
    TRIANGLE = 0;
    /// Corner `a`, edges `b` and `c`.
    QUAD = 1;
    /// Centre `a`, conjugate half-axes `b` and `c`.
    DISK = 2;
    /// Point `a`, directions `b` and `c`.
    PLANE = 3;
    /// Centre `a`, radius `b.x`. A round particle has its colour in `b.y`, `b.z` and the bits of `extra`.
    SPHERE = 4;
    /// Start `a`, radius `b.x`, axis `c` from start to end.
    CAPSULE = 5;
    /// Another tree, whose root is `extra`, under the object's transform.
    INSTANCE = 6;

    /// `Object::flags`: the primitives are in the object's own space.
    INSTANCED = 1;
    /// The transform mirrors, so the front is where the corners run clockwise.
    MIRRORED = 2;
    /// Each of these attributes takes one word per vertex, in this order.
    WITH_NORMALS = 4;
    WITH_COLORS = 8;
    /// Both sets in one word.
    WITH_UVS = 16;
    WITH_TANGENTS = 32;
    ATTRIBUTES = WITH_NORMALS | WITH_COLORS | WITH_UVS | WITH_TANGENTS;
    /// The primitives have colours of their own.
    TINTED = 64;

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

    /// `Texture::slot`.
    BASE_COLOR_SLOT = Slot::BaseColor as u32;
    EMISSION_SLOT = Slot::Emission as u32;
    SPECULAR_COLOR_SLOT = Slot::SpecularColor as u32;
    SHEEN_COLOR_SLOT = Slot::SheenColor as u32;
    ALPHA_SLOT = Slot::Alpha as u32;
    ROUGHNESS_SLOT = Slot::Roughness as u32;
    METALLIC_SLOT = Slot::Metallic as u32;
    NORMAL_SLOT = Slot::Normal as u32;
    SPECULAR_SLOT = Slot::Specular as u32;
    TRANSMISSION_SLOT = Slot::Transmission as u32;
    CLEARCOAT_SLOT = Slot::Clearcoat as u32;
    CLEARCOAT_ROUGHNESS_SLOT = Slot::ClearcoatRoughness as u32;
    CLEARCOAT_NORMAL_SLOT = Slot::ClearcoatNormal as u32;
    SHEEN_ROUGHNESS_SLOT = Slot::SheenRoughness as u32;
    ANISOTROPY_SLOT = Slot::Anisotropy as u32;

    /// `Texture::flags`.
    NEAREST = 1;
    SECOND_UVS = 2;
    SRGB = 4;
    /// The material's previous texture is the same, so its value can be kept.
    REPEATS_PREVIOUS = 8;

    /// `Texture::wrap`.
    WRAP_REPEAT = 0;
    WRAP_CLAMP = 1;
    WRAP_MIRROR = 2;

    /// Marks a `LightNode::link` that is the index of an emitter.
    LEAF = 1 << 31;

    /// Entries along the cosine and the roughness in the albedo tables.
    ALBEDO_SIZE = 32;
    /// Entries along the index ratio in the glass albedo table.
    GLASS_RATIOS = 32;
    /// Entries in the anisotropic table along the cosine and the roughness, and along the strength and the angle.
    STRETCHED_SIZE = 16;
    STRETCHED_STEPS = 8;
    /// Intervals in the pixel filter's table of quantiles.
    FILTER_STEPS = 256;
    /// Samples are summed in f32 within aligned blocks of this many; the blocks are added in double precision.
    BLOCK_SAMPLES = 64;
    /// Adaptive sampling stops squares of this many pixels a side, which is one workgroup.
    CELL_SIDE = 8;
    /// The built-in denoiser filters this many times, twice as widely each time.
    DENOISE_LEVELS = 4;
    /// From how many pixels away it can be affected.
    DENOISE_REACH = 2 << DENOISE_LEVELS;
}

records! {
    /// A node of the eight-wide tree, after Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs
    /// Through Compressed Wide BVHs" (2017). The children's boxes lie on a grid of 255 cells from `origin`.
    struct Node {
        origin: Vec3,
        /// Bit 24 + s: slot s holds a node. Bits 3s to 3s + 2: it holds up to three primitives.
        contents: u32,
        first_child: u32,
        first_primitive: u32,
        /// The upper halves of the cell's f32 sizes along x (high) and y (low).
        cell_xy: u32,
        cell_z: f32,
        /// A byte per slot: eight lower planes, then eight upper ones.
        planes_x: UVec4,
        planes_y: UVec4,
        planes_z: UVec4,
    }

    /// A shape in a leaf. Its kind gives `a`, `b` and `c` their meaning.
    struct Primitive {
        a: Vec3,
        /// Its number in scene order. In an instanced tree it counts from the instance's own `id`.
        id: u32,
        b: Vec3,
        /// The object's index above the kind.
        tag: u32,
        c: Vec3,
        extra: u32,
    }

    /// What the primitives of one scene object share.
    struct Object {
        material: u32,
        flags: u32,
        first_id: u32,
        /// Places an instance or a plane's textures, or turns directions. `NONE` if there is no need.
        transform: u32,
        first_corners: u32,
        first_vertex: u32,
        unused: UVec2,
    }

    /// The rows of an affine map and of its inverse.
    struct Transform {
        to_world_x: Vec4,
        to_world_y: Vec4,
        to_world_z: Vec4,
        to_object_x: Vec4,
        to_object_y: Vec4,
        to_object_z: Vec4,
    }

    /// Every kind in the terms of the most general. Each value that a texture can fill, it multiplies.
    struct Material {
        color: Vec3,
        kind: u32,
        emission: Vec3,
        roughness: f32,
        /// What lies behind the surface, or 0 if it bounds no volume.
        medium: u32,
        flags: u32,
        metallic: f32,
        transmission: f32,
        /// The dielectric's head-on reflectance, before it is held to 1 and scaled by `specular`.
        head_on: Vec3,
        specular: f32,
        sheen_color: Vec3,
        sheen_roughness: f32,
        alpha: f32,
        alpha_cutoff: f32,
        clearcoat: f32,
        clearcoat_roughness: f32,
        /// In tangent space.
        normal: Vec3,
        first_texture: u32,
        coat_normal: Vec3,
        texture_count: u32,
        /// In tangent space.
        anisotropy_direction: Vec2,
        anisotropy: f32,
        unused: u32,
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
        unused: UVec2,
        /// Per unit of length.
        absorption: Vec3,
        unused_too: u32,
    }

    /// A leaf of the light tree: an emitting primitive or a lamp.
    struct Emitter {
        /// The primitive's slot, or the lamp's index.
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
        power: f32,
        /// The first of two adjacent children, or `LEAF` plus an emitter.
        link: u32,
        unused: UVec2,
        axis: Vec3,
        spread: f32,
    }

    /// A point or spot light. Its cone is `cosine * cone_scale + cone_offset`, clamped to 0..1 and squared.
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

    /// All that can change without touching a table.
    struct Frame {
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
        /// The ends of the gradient. An image is multiplied by them.
        sky_bottom: Vec3,
        max_bounces: u32,
        sky_top: Vec3,
        box_filter: u32,
        /// The environment's mean radiance.
        ambient: Vec3,
        /// Planes take the first slots, outside the tree.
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
        unused: UVec2,
    }

    /// One dispatch: rows `first_row..end_row` of a tile go on until each pixel has `count` samples.
    struct Batch {
        /// The tile's top left pixel in the picture.
        corner: UVec2,
        width: u32,
        first_sample: u32,
        first_row: u32,
        end_row: u32,
        count: u32,
        /// The most samples that a thread takes.
        most_samples: u32,
        /// Always 0, which the shader compiler cannot know.
        zero: u32,
        unused: u32,
        unused_too: UVec2,
    }

    /// A pixel's running sums. The total of finished blocks is `high + low`.
    struct Accumulator {
        block: Vec4,
        high: Vec4,
        low: Vec4,
        /// The samples taken so far.
        count: u32,
        non_finite: u32,
        /// 1 once adaptive sampling has stopped the pixel.
        is_settled: u32,
        unused: u32,
    }

    /// What one sample adds to the passes. Its fields mean what those of a `Guide` do.
    struct Glimpse {
        albedo: Vec3,
        glow: f32,
        normal: Vec3,
        focusing: f32,
        depth: f32,
        object: u32,
        closeness: f32,
        /// 1 once the path has met something that is no mirror or clear glass.
        is_final: u32,
    }

    /// A pixel's running sums for the passes, within the current block and before it.
    struct PassSums {
        /// With the square of the sample's brightness last.
        albedo_block: Vec4,
        albedo_total: Vec4,
        /// With the glow last.
        normal_block: Vec4,
        normal_total: Vec4,
        depth: f32,
        object: u32,
        closeness: f32,
        focusing: f32,
    }

    /// One step of the built-in denoiser.
    struct Filtering {
        size: UVec2,
        level: u32,
        /// How much of its effect is wanted, from 0 to 1.
        strength: f32,
    }

    /// A pixel on its way through the built-in denoiser.
    struct Lit {
        /// The colour over `tint`, and alpha.
        light: Vec4,
        tint: Vec3,
        variance: f32,
        normal: Vec3,
        alpha_variance: f32,
    }

    /// When adaptive sampling stops a cell.
    struct Criterion {
        /// Of the tile.
        size: UVec2,
        /// Only cells with just this many samples are judged.
        count: u32,
        threshold: f32,
        /// The noise of darker pixels is taken relative to this.
        dark: f32,
        /// The most radiance that a bounced ray can find.
        brightest: f32,
        unused: UVec2,
    }
}

impl Primitive {
    pub fn kind(&self) -> u32 {
        self.tag & ((1 << KIND_BITS) - 1)
    }

    pub fn object(&self) -> u32 {
        self.tag >> KIND_BITS
    }
}

pub(crate) fn flag_if(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}
