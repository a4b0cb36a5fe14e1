// What is particular to one scene. Each gets its own version of this file; this is the empty scene's.
// Generated from the Rust declarations by `RAYLUME_UPDATE=1 cargo test --lib prelude`.
// Uses: prelude/types

// What the scene has. Code behind a false one is left out, so a scene pays only for what it uses.

const HAS_WHITTED = false;
// What guides a denoiser or adaptive sampling is gathered beside the picture.
const HAS_PASSES = false;
const HAS_CLAMP = false;
const HAS_TRIANGLES = false;
const HAS_QUADS = false;
const HAS_DISKS = false;
const HAS_PLANES = false;
const HAS_SPHERES = false;
// Spheres so large that only a small, near part of them is in view.
const HAS_HUGE_SPHERES = false;
const HAS_CAPSULES = false;
const HAS_INSTANCES = false;
const HAS_TRANSFORMS = false;
const HAS_NORMALS = false;
const HAS_COLORS = false;
const HAS_TINTS = false;
// Any material but diffuse and unlit.
const HAS_GLOSS = false;
// Anything with a specular lobe: metal and pbr.
const HAS_SPECULAR = false;
const HAS_ROUGH_SPECULAR = false;
// Volumes, of glass or pbr.
const HAS_GLASS = false;
const HAS_ROUGH_GLASS = false;
// Sheets and panes of glass.
const HAS_THIN_GLASS = false;
// Glass that states the index in front of it.
const HAS_BOUNDARIES = false;
const HAS_ABSORPTION = false;
const HAS_DISPERSION = false;
// Participating media.
const HAS_MEDIA = false;
const HAS_GRIDS = false;
const HAS_SUBSURFACE = false;
const HAS_BECKMANN = false;
// Conductors with a complex index, and plastic.
const HAS_EXACT_FRESNEL = false;
const HAS_PLASTIC = false;
const HAS_ONE_SIDED = false;
const HAS_BUMPS = false;
const HAS_PBR = false;
const HAS_UNLIT = false;
const HAS_SHEEN = false;
const HAS_CLEARCOAT = false;
const HAS_ANISOTROPY = false;
const HAS_IRIDESCENCE = false;
const HAS_THIN_WALLS = false;
// A matte lobe on the far side of a surface.
const HAS_DIFFUSE_TRANSMISSION = false;
const HAS_ALPHA = false;
const HAS_HIDDEN_BACKS = false;
const HAS_TEXTURES = false;
// Texels of more than 8 bits.
const HAS_DEEP_TEXTURES = false;
// Shading that follows a surface's tangents: normal maps, bumps and anisotropy.
const HAS_TANGENTS = false;
// Surfaces that a shadow ray may cross even outside all glass.
const HAS_CLEAR_SURFACES = false;
// Rays that go on through a surface.
const HAS_PASSAGES = false;
// Surfaces that touch.
const HAS_CONTACTS = false;
// The background is transparent: a camera ray that misses has the alpha 0.
const HAS_TRANSPARENT = false;
const HAS_SHADOW_CATCHERS = false;
const HAS_EMISSION = false;
// Emission under a clear coat.
const HAS_COATED_EMISSION = false;
const HAS_LAMPS = false;
const HAS_FLAT_EMITTERS = false;
const HAS_SPHERE_EMITTERS = false;
// Emitting capsules and stretched spheres.
const HAS_CAPSULE_EMITTERS = false;
const HAS_LIGHT_TREE = false;
// The light tree has more than one leaf.
const HAS_LIGHT_CHOICE = false;
const HAS_SUNS = false;
const HAS_SKY_IMAGE = false;
// Photons may be traced. It is set when they are planned.
const HAS_CAUSTICS = false;
// Bounces are guided. It is set when the guide has been learnt.
const HAS_GUIDING = false;

// Whether the driver runs shaders on the CPU.
const IS_SOFTWARE = false;
// No less than the depth of the scene's tree, so traversal cannot overflow its stack.
const STACK_SIZE = 8u;

@group(1) @binding(0) var<uniform> uniforms: Uniforms;
// The tables lie end to end in words of 16 bytes, over as many storage buffers, or pages, as they need.
@group(1) @binding(1) var<uniform> table_starts: array<vec4u, 8>;
@group(1) @binding(2) var<storage, read> page_0: array<vec4u>;

fn node_word(offset: u32) -> vec4u { return page_0[offset]; }
fn primitive_word(offset: u32) -> vec4u { return page_0[table_starts[0][1] + offset]; }
fn object_word(offset: u32) -> vec4u { return page_0[table_starts[0][2] + offset]; }
fn transform_word(offset: u32) -> vec4u { return page_0[table_starts[0][3] + offset]; }
fn corners_word(offset: u32) -> vec4u { return page_0[table_starts[1][0] + offset]; }
fn vertex_word(offset: u32) -> vec4u { return page_0[table_starts[1][1] + offset]; }
fn texel_word(offset: u32) -> vec4u { return page_0[table_starts[1][2] + offset]; }
fn voxel_pair_word(offset: u32) -> vec4u { return page_0[table_starts[1][3] + offset]; }
fn grid_cell_word(offset: u32) -> vec4u { return page_0[table_starts[2][0] + offset]; }
fn sky_texel_word(offset: u32) -> vec4u { return page_0[table_starts[2][1] + offset]; }
fn sky_cdf_word(offset: u32) -> vec4u { return page_0[table_starts[2][2] + offset]; }
fn filter_quantile_word(offset: u32) -> vec4u { return page_0[table_starts[2][3] + offset]; }
fn specular_albedo_word(offset: u32) -> vec4u { return page_0[table_starts[3][0] + offset]; }
fn anisotropic_albedo_word(offset: u32) -> vec4u { return page_0[table_starts[3][1] + offset]; }
fn glass_albedo_word(offset: u32) -> vec4u { return page_0[table_starts[3][2] + offset]; }
fn material_word(offset: u32) -> vec4u { return page_0[table_starts[3][3] + offset]; }
fn texture_word(offset: u32) -> vec4u { return page_0[table_starts[4][0] + offset]; }
fn medium_word(offset: u32) -> vec4u { return page_0[table_starts[4][1] + offset]; }
fn density_grid_word(offset: u32) -> vec4u { return page_0[table_starts[4][2] + offset]; }
fn contact_zone_word(offset: u32) -> vec4u { return page_0[table_starts[4][3] + offset]; }
fn first_emitter_word(offset: u32) -> vec4u { return page_0[table_starts[5][0] + offset]; }
fn emitter_word(offset: u32) -> vec4u { return page_0[table_starts[5][1] + offset]; }
fn light_node_word(offset: u32) -> vec4u { return page_0[table_starts[5][2] + offset]; }
fn lamp_word(offset: u32) -> vec4u { return page_0[table_starts[5][3] + offset]; }
fn sun_word(offset: u32) -> vec4u { return page_0[table_starts[6][0] + offset]; }
fn point_emitter_word(offset: u32) -> vec4u { return page_0[table_starts[6][1] + offset]; }
fn caster_word(offset: u32) -> vec4u { return page_0[table_starts[6][2] + offset]; }
fn light_media_word(offset: u32) -> vec4u { return page_0[table_starts[6][3] + offset]; }
fn photon_target_word(offset: u32) -> vec4u { return page_0[table_starts[7][0] + offset]; }
fn guide_node_word(offset: u32) -> vec4u { return page_0[table_starts[7][1] + offset]; }
fn guide_cell_word(offset: u32) -> vec4u { return page_0[table_starts[7][2] + offset]; }

// The photon maps have a buffer of their own, if there are any; see caustics/storage.wgsl.
const PHOTON_BINDING = 3;
fn photon_word(offset: u32) -> vec4u { return vec4u(); }
