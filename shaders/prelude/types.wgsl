// The constants and structs that the host fills in, or reads back.
// Generated from the Rust declarations by `RAYLUME_UPDATE=1 cargo test --lib prelude`.

// ---- The tree ----

// A node of the eight-wide tree, after Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs
// Through Compressed Wide BVHs" (2017). The children's boxes lie on a grid of 255 cells from `origin`.
struct Node {
    origin: vec3f,
    // Bit 24 + s: slot s holds a node. Bits 3s to 3s + 2: it holds up to three primitives.
    contents: u32,
    first_child: u32,
    first_primitive: u32,
    // The upper halves of the cell's f32 sizes along x (high) and y (low).
    cell_xy: u32,
    // The upper half of its size along z. Below it, a nibble for each of the first four octants: the bits of a
    // slot's number that follow an axis along which such a ray runs forwards.
    cell_z_order: u32,
    // A byte per slot: eight lower planes, then eight upper ones.
    planes_x: vec4u,
    planes_y: vec4u,
    planes_z: vec4u,
}

// ---- Shapes and objects ----

// No index.
const NONE = 0xffffffffu;
// The low bits of `Primitive::tag`, which hold one of the kinds below.
const KIND_BITS = 3u;
// Corners `a`, `b`, `c`. One that lies in several leaves has 1 in `extra` in all but one of them.
const TRIANGLE = 0u;
// Corner `a`, edges `b` and `c`.
const QUAD = 1u;
// Centre `a`, conjugate half-axes `b` and `c`.
const DISK = 2u;
// Point `a`, directions `b` and `c`.
const PLANE = 3u;
// Centre `a`, radius `b.x`. A round particle has its colour in `b.y`, `b.z` and the bits of `extra`.
// A huge one has -1 in `b.z`, and in `b.y` the power of the origin, |a|² − radius², worked out in double precision.
const SPHERE = 4u;
// Start `a`, radius `b.x`, axis `c` from start to end.
const CAPSULE = 5u;
// Another tree, whose root is `extra`, under the object's transform.
const INSTANCE = 6u;
// `Object::flags`: the primitives are in the object's own space.
const INSTANCED = 1u;
// The transform mirrors, so the front is where the corners run clockwise.
const MIRRORED = 2u;
// Each of these attributes takes one word per vertex, in this order.
const WITH_NORMALS = 4u;
const WITH_COLORS = 8u;
// Both sets in one word.
const WITH_UVS = 16u;
const WITH_TANGENTS = 32u;
const ATTRIBUTES = 60u;
// The primitives have colours of their own.
const TINTED = 64u;

// A shape in a leaf. Its kind gives `a`, `b` and `c` their meaning.
struct Primitive {
    a: vec3f,
    // Its number in scene order. In an instanced tree it counts from the instance's own `id`.
    id: u32,
    b: vec3f,
    // The object's index above the kind.
    tag: u32,
    c: vec3f,
    extra: u32,
}

// What the primitives of one scene object share.
struct Object {
    material: u32,
    flags: u32,
    first_id: u32,
    // Places an instance or a plane's textures, or turns directions. `NONE` if there is no need.
    transform: u32,
    first_corners: u32,
    first_vertex: u32,
    unused: vec2u,
}

// The rows of an affine map and of its inverse.
struct Transform {
    to_world_x: vec4f,
    to_world_y: vec4f,
    to_world_z: vec4f,
    to_object_x: vec4f,
    to_object_y: vec4f,
    to_object_z: vec4f,
}

// ---- Surfaces that touch ----

// A box around the places where it matters which of several surfaces a ray has hit. It may be empty.
struct ContactZone {
    low: vec3f,
    // How far from the object's surface one that touches it may lie.
    thickness: f32,
    high: vec3f,
    // The higher is on top: an emitter, then what lets light through, then the smaller object.
    rank: u32,
}

// ---- Materials ----

// `Material::kind`.
const DIFFUSE = 0u;
const METAL = 1u;
const GLASS = 2u;
const PBR = 3u;
const UNLIT = 4u;
// `Material::flags`: how alpha is used, if at all.
const ALPHA_MASK = 1u;
const ALPHA_BLEND = 2u;
// Light may go straight through the surface.
const MAY_PASS = 4u;
const DOUBLE_SIDED = 8u;
const HIDES_BACK = 16u;
const CATCHES_SHADOWS = 32u;
// A texture fills `normal`, or `coat_normal`.
const NORMAL_MAPPED = 64u;
const COAT_NORMAL_MAPPED = 128u;
// A texture fills `slope`.
const BUMP_MAPPED = 256u;
// The back reflects nothing.
const ONE_SIDED = 512u;
// The facets follow Beckmann's distribution, but for a coat's.
const BECKMANN = 0x400u;
// The metal has the index `eta + ik`.
const CONDUCTOR = 0x800u;
// The diffuse base lies under a skin with the index `ior`.
const PLASTIC = 0x1000u;
// The surface only bounds a medium.
const UNSEEN = 0x2000u;
// Light walks under the surface.
const SUBSURFACE = 0x4000u;
// The `Texture::slot` of a bump map.
const BUMP_SLOT = 15u;
// A bit for each `Texture::slot` that emission depends on, unless the emitter has a clear coat.
const EMISSION_SLOTS = 19u;
// `Texture::flags`.
const NEAREST = 1u;
const SECOND_UVS = 2u;
const SRGB = 4u;
// The material's previous texture is the same, so its value can be kept.
const REPEATS_PREVIOUS = 8u;
// Its alpha is coverage, so the colour of a clear texel means nothing.
const CUT_OUT = 16u;
// `Texture::wrap`.
const WRAP_REPEAT = 0u;
const WRAP_CLAMP = 1u;
const WRAP_MIRROR = 2u;
// `Medium::form`: an ordinary volume.
const SOLID = 0u;
// A thin wall, which no ray is ever inside.
const SHEET = 1u;
// A volume between parallel faces, which touches no other but panes.
const PANE = 2u;
// No volume, but a boundary whose `ior` is the index behind it over the one in front.
const BOUNDARY = 3u;
// A participating medium, which bends no light.
const FILLING = 4u;
// Entries along the cosine and the roughness in the albedo tables.
const ALBEDO_SIZE = 32u;
// Entries along the index ratio in the glass albedo table.
const GLASS_RATIOS = 32u;
// Entries in the anisotropic table along the cosine and the roughness, and along the strength and the angle.
const ANISOTROPIC_SIZE = 16u;
const ANISOTROPIC_STEPS = 8u;

// Every kind in the terms of the most general. Each value that a texture can fill, it multiplies.
struct Material {
    color: vec3f,
    kind: u32,
    emission: vec3f,
    flags: u32,
    // The dielectric's head-on reflectance, before it is held to 1 and scaled by `specular`.
    f0: vec3f,
    // What lies behind the surface, or 0 if it bounds no volume.
    medium: u32,
    // In tangent space.
    normal: vec3f,
    first_texture: u32,
    coat_normal: vec3f,
    texture_count: u32,
    // In tangent space.
    anisotropy_direction: vec2f,
    anisotropy: f32,
    alpha_cutoff: f32,
    eta: vec3f,
    ior: f32,
    k: vec3f,
    internal_scattering: f32,
    // The gradient of a bump map's height, in world space.
    slope: vec3f,
    // The participating medium behind the surface in the low 16 bits, and the one in front in the high.
    fillings: u32,
    subsurface_radius: vec3f,
    spare: u32,
    // A thin film is `film_thickness + film_range` nanometres thick.
    film_thickness: f32,
    film_range: f32,
    film_ior: f32,
    spare_too: u32,
    // The colour of that light.
    diffuse_transmission_color: vec3f,
    // Coverage, as `alpha_mode` uses it.
    alpha: f32,
    // The colour of a cloth's sheen; black for none.
    sheen_color: vec3f,
    // From 0, a dielectric, to 1, a metal.
    metallic: f32,
    // From 0, a mirror, to 1.
    roughness: f32,
    // Scales the dielectric's reflection.
    specular: f32,
    // The share of the base that lets light through instead of diffusing it.
    transmission: f32,
    // The share of the diffuse base that scatters light out of the other side, as a leaf or paper does.
    diffuse_transmission: f32,
    // The share of the diffuse base whose light spreads under the surface, as in wax, skin or marble.
    subsurface: f32,
    // The strength of a thin film on the metal or the dielectric, whose colours change with the angle.
    iridescence: f32,
    // The strength of a clear layer on top.
    clearcoat: f32,
    // The clear layer's roughness.
    clearcoat_roughness: f32,
    // How far the sheen spreads from the rim.
    sheen_roughness: f32,
    unused: u32,
    unused_2: u32,
    unused_3: u32,
}

// One use of an image by a material.
struct Texture {
    // From (u, v, 1) to the image's unit square.
    across: vec3f,
    slot: u32,
    down: vec3f,
    flags: u32,
    size: vec2u,
    wrap: vec2u,
    // In 32-bit units.
    first_texel: u32,
    // 1 for grey, 4 and 8 for integer RGBA, 16 for floats.
    texel_bytes: u32,
    unused: vec2u,
}

// What fills a volume. Medium 0 is the space outside all volumes.
struct Medium {
    ior: f32,
    priority: i32,
    form: u32,
    // (n − 1) / (n V), for the index n and the Abbe number V.
    dispersion: f32,
    // Per unit of length.
    absorption: vec3f,
    anisotropy: f32,
    scattering: vec3f,
    // The `DensityGrid` that multiplies both, or `NONE`.
    grid: u32,
    // That of the glass which it fills. Glass with a higher one displaces it.
    host_priority: i32,
    // Of those in which its photons are gathered. It is negative where shadow rays take their place.
    widest_cell: f32,
    unused: vec2u,
}

// One use of a grid by a medium.
struct DensityGrid {
    // The rows of the map to its voxels, of which number i lies from i to i + 1.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    // It is empty outside the box from `low` to `high`.
    low: vec3f,
    // The first of its root's cells.
    root: u32,
    high: vec3f,
    // Those cells are 2 to this power of voxels wide.
    shift: u32,
    // Higher values are held to this.
    densest: f32,
    unused: u32,
    unused_too: vec2u,
}

struct GridCell {
    // No density is higher within a brick's cell. It is zero in all larger cells.
    bound: f32,
    // What a voxel of 65,535 stands for in the brick.
    most: f32,
    // The first cell of its node, or the first pair of its brick's voxels. If it is `NONE`, all are `most`.
    child: u32,
    unused: u32,
}

// ---- Lights ----

// Marks a `LightNode::link` that is the index of an emitter.
const LEAF = 0x80000000u;

// A leaf of the light tree: an emitting primitive or a lamp.
struct Emitter {
    // The primitive's index, or the lamp's.
    source: u32,
    // `NONE` for a lamp.
    object: u32,
    // The way down the tree, lowest bit first: 1 for a second child.
    trail: u32,
    id: u32,
}

// A sphere around some emitters, and a sphere around their normals.
struct LightNode {
    center: vec3f,
    radius: f32,
    // The sum of their peak intensities.
    intensity: f32,
    // The first of two adjacent children, or `LEAF` plus an emitter.
    link: u32,
    unused: vec2u,
    // Each emitter's unit normal is within the distance `spread` of this.
    axis: vec3f,
    spread: f32,
}

// A point or spot light. Its cone is `cone_offset - (1 - cosine) * cone_scale`, clamped to 0..1 and squared.
struct Lamp {
    position: vec3f,
    inverse_range: f32,
    intensity: vec3f,
    cone_scale: f32,
    direction: vec3f,
    cone_offset: f32,
}

struct Sun {
    // Towards the sun.
    direction: vec3f,
    // One minus the cosine of its angular radius.
    versine: f32,
    irradiance: vec3f,
    // Its share of the samples that go to distant lights.
    share: f32,
}

// An emitting object as the Whitted integrator sees it. From the direction w its area is
// `round_area + max(dot(flat_area, w), 0)`.
struct PointEmitter {
    position: vec3f,
    object: u32,
    radiance: vec3f,
    round_area: f32,
    flat_area: vec3f,
    // 1 if the flat area counts from behind too, else 0.
    back_share: f32,
}

// ---- Photons ----

// The most that one bucket of a photon map keeps. They stand for all that fell into it.
const BUCKET_PHOTONS = 7u;
// The size of a `PhotonGrid`.
const GRID_WORDS = 4u;
// Set in a batch's count of paths if the driver stopped a photon.
const PHOTONS_CUT_SHORT = 0x80000000u;

// A part of the sharp surfaces: a rectangle of the unit square, on each of a run of casters.
struct PhotonTarget {
    corner: vec2f,
    size: vec2f,
    first: u32,
    count: u32,
    // The object, if they are instanced, or else `NONE`.
    instance: u32,
    probability: f32,
    // The sum of the probabilities before it.
    start: f32,
    unused: u32,
    unused_too: vec2u,
}

struct Photon {
    power: vec3f,
    // That of its cell.
    key: u32,
    // Back along its last ray. The length is the cosine at which it landed.
    direction: vec3f,
    bounces: u32,
}

// The grid of one photon map.
struct PhotonGrid {
    // The rows of the map from an offset from the camera to the grid's units.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    // Cells are as wide as the distance from the camera times this, or as `least_reach`, rounded down.
    growth: f32,
    least_reach: f32,
    // The length of one of its units.
    unit: f32,
    // Shuffles the photons' tickets.
    salt: u32,
}

// ---- Path guiding ----

// A node of the k-d tree over places and normals that leads to a `GuideCell`.
struct GuideNode {
    // What lies below this along the axis takes the first child.
    split: f32,
    // 0 to 2 are the point's axes, and 3 to 5 the normal's.
    axis: u32,
    // Each is another node, or `LEAF` plus a cell.
    first: u32,
    second: u32,
}

// Four lobes of the light that arrives in one region, side by side. From the point p, a lobe's axis runs along
// (x, y, z) − nearness × p: towards a source at the distance 1 / nearness, which may be infinite.
struct GuideCell {
    x: vec4f,
    y: vec4f,
    z: vec4f,
    nearness: vec4f,
    // Half of a lobe's samples lie within the versine 2 width / (2 width + 1) of its axis.
    widths: vec4f,
    // The share of matte bounces that each lobe takes. The cosine keeps the rest.
    shares: vec4f,
    unused: vec3f,
    // The mean radiance that bounced rays bring, weighted by the cosine. Zero if it is not known.
    radiance: f32,
}

// ---- The camera and the settings ----

// Intervals in the pixel filter's table of quantiles.
const FILTER_STEPS = 256u;

// All that can change without touching a table.
struct Uniforms {
    position: vec3f,
    aperture: f32,
    right: vec3f,
    focus_distance: f32,
    up: vec3f,
    // A pixel's side, at distance 1 unless the camera is orthographic.
    pixel_size: f32,
    forward: vec3f,
    seed: u32,
    // The volumes that the camera is in.
    media: vec4u,
    // The ends of the gradient. An image is multiplied by `sky_top`.
    sky_bottom: vec3f,
    max_bounces: u32,
    sky_top: vec3f,
    box_filter: u32,
    // The environment's mean radiance.
    ambient: vec3f,
    // Planes are the first primitives, and lie outside the tree.
    plane_count: u32,
    size: vec2u,
    sky_size: vec2u,
    // The cosine and sine of the environment's rotation.
    sky_turn: vec2f,
    // The sky image's share of the samples that go to distant lights.
    sky_share: f32,
    // What the sky image and the suns give together, to weigh them against the light tree.
    distant_irradiance: f32,
    sun_count: u32,
    lamp_count: u32,
    point_emitter_count: u32,
    orthographic: u32,
    clamp: f32,
    // A length of 1 here, in the scene's own units.
    unit: f32,
    // Photons carry the caustics of lights with more radiance, and of those that have no size.
    caustic_radiance: f32,
    // In each sample's map.
    photon_count: u32,
    // How many maps are held at once.
    photon_maps: u32,
    target_count: u32,
    // The first texel of what the camera sees in the sky image's place, or 0.
    backdrop_texel: u32,
    // The floor that the scene was given, or `NONE`.
    floor_object: u32,
    // The least x and z of what stands on it, and then the greatest.
    footprint: vec4f,
    // How far beyond that its shadow reaches in a cut-out.
    shadow_reach: f32,
    // What stands for white behind tinted glass in a cut-out.
    backdrop_radiance: f32,
    unused: vec2u,
}

// ---- Running sums ----

// Samples are summed in f32 within aligned blocks of this many; the blocks are added in double precision.
const BLOCK_SAMPLES = 64u;
// Adaptive sampling stops squares of this many pixels a side, which is one workgroup.
const CELL_SIDE = 8u;

// One dispatch: rows `first_row..end_row` of a tile go on until each pixel has `count` samples.
struct Batch {
    // The tile's top left pixel in the picture.
    corner: vec2u,
    width: u32,
    first_sample: u32,
    first_row: u32,
    end_row: u32,
    count: u32,
    // The most samples that a thread takes.
    most_samples: u32,
    // Always 0, which the shader compiler cannot know.
    zero: u32,
    // The samples that every pixel should have already.
    least_count: u32,
    unused: vec2u,
}

// A pixel's running sums. The total of finished blocks is `high + low`.
struct Accumulator {
    block: vec4f,
    high: vec4f,
    low: vec4f,
    // The samples taken so far.
    count: u32,
    non_finite: u32,
    // 1 once adaptive sampling has stopped the pixel.
    has_converged: u32,
    unused: u32,
}

// What one sample adds to the passes. Its fields mean what those of a `DenoisingFeatures` do.
struct AovSample {
    albedo: vec3f,
    glow: f32,
    normal: vec3f,
    focusing: f32,
    depth: f32,
    object: u32,
    closeness: f32,
    // 1 once the path has met something that is no mirror or clear glass.
    is_final: u32,
}

// A pixel's running sums for the passes, within the current block and before it.
struct PassSums {
    // With the square of the sample's brightness last.
    albedo_block: vec4f,
    albedo_total: vec4f,
    // With the glow last.
    normal_block: vec4f,
    normal_total: vec4f,
    depth: f32,
    object: u32,
    closeness: f32,
    focusing: f32,
}

// When adaptive sampling stops a cell.
struct Criterion {
    // Of the tile.
    size: vec2u,
    // Only cells with just this many samples are judged.
    count: u32,
    threshold: f32,
    // The noise of darker pixels is taken relative to this.
    dark: f32,
    // The most radiance that a bounced ray can find.
    brightest: f32,
    // The most radiance of a light so small in the picture that the camera's rays may not have found it yet.
    glint: f32,
    unused: u32,
}

// ---- The probe ----

// A probe stops after this many rays.
const MOST_RECORDED_RAYS = 0x400u;
// `RayRecord::flags`: the ray is a shadow ray.
const RAY_IS_SHADOW = 1u;
const RAY_HITS_FRONT = 2u;
// The ray goes on through the surface.
const RAY_PASSES = 4u;
// A new ray leaves along `next_direction`.
const RAY_SCATTERS = 8u;
// A mirrored ray leaves as well.
const RAY_SPLITS = 16u;
// The sample is finished.
const RAY_IS_LAST = 32u;
// Other surfaces touch the one that it hits.
const RAY_MEETS_SEVERAL = 64u;
// It is scattered on its way, at `point`.
const RAY_ENDS_IN_MEDIUM = 128u;

// One traced ray, and the state of the path after it.
struct RayRecord {
    // Where this stretch of the ray begins.
    origin: vec3f,
    flags: u32,
    direction: vec3f,
    // From `origin` to the hit, or to the ray's end.
    distance: f32,
    point: vec3f,
    // `NONE` for a miss.
    object: u32,
    // The shading normal, on the side that the ray came from.
    normal: vec3f,
    // The primitive's number within its object.
    part: u32,
    next_direction: vec3f,
    // The index beyond the surface over the index before it.
    eta: f32,
    throughput: vec3f,
    // Of `next_direction`; zero if the bounce is smooth.
    pdf: f32,
    // The sample's radiance and alpha so far.
    color: vec4f,
    // The part of that radiance which photons have brought.
    caustic: vec3f,
    // The scattering events before this ray.
    bounces: u32,
    // In nanometres, once glass has made the path's light of one colour. Until then it is zero.
    wavelength: f32,
    unused: u32,
    unused_too: vec2u,
}

// ---- Passes ----

// A pixel's passes.
struct DenoisingFeatures {
    albedo: vec3f,
    // Of the pixel's mean brightness.
    variance: f32,
    normal: vec3f,
    // The brightness of light in plain view, beyond the 1 that `albedo` can hold.
    glow: f32,
    // These two are from the sample nearest the pixel's centre, whose `closeness` is the greatest. Unlike the ground
    // truth they follow the lens, as a denoiser needs.
    depth: f32,
    object: u32,
    closeness: f32,
    // The greatest weight of a path that went from a rough surface to a smooth one, as caustics do.
    focusing: f32,
}

// ---- The denoiser ----

// The built-in denoiser filters this many times, twice as widely each time.
const DENOISE_LEVELS = 4u;
// From how many pixels away it can be affected.
const DENOISE_REACH = 33u;

// One step of the built-in denoiser.
struct Filtering {
    size: vec2u,
    level: u32,
    // How much of its effect is wanted, from 0 to 1.
    strength: f32,
}

// A pixel on its way through the built-in denoiser.
struct FilterPixel {
    // The colour over `tint`, and alpha.
    light: vec4f,
    tint: vec3f,
    variance: f32,
    normal: vec3f,
    alpha_variance: f32,
    // The mean brightness of the unfiltered light here and at the four nearest pixels, and its variance.
    patch_mean: f32,
    patch_variance: f32,
    // The share of its brightness squared that its variance never falls below.
    doubt: f32,
    unused: f32,
}
