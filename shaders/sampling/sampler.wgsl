// Random numbers that depend only on the pixel, the sample's index and the seed. Any rectangle and any range of
// samples can therefore be rendered apart, and the CPU twin gets the very same numbers.
//
// They are Owen-scrambled Sobol points. Each decision has its own shuffled copy of Sobol's first three dimensions, as
// in Burley, "Practical Hash-based Owen Scrambling" (2020). Those are the index's digits when it is read as a
// polynomial over GF(2) and written in the bases x, x + 1 and x² + x + 1, so they need no table.
//
// Twin: src/cpu/sampling/sampler.rs

// The decisions of a path. The last three come again at every bounce.
const PIXEL_DIMENSION: u32 = 0u;
const LENS_DIMENSION: u32 = 1u;
const LIGHT_DIMENSION: u32 = 2u;
const BSDF_DIMENSION: u32 = 3u;
const ROULETTE_DIMENSION: u32 = 4u;
const DIMENSIONS_PER_BOUNCE: u32 = 3u;
// Those of a segment in a medium, which has a sampler of its own, beside the last three.
const FLIGHT_DIMENSION: u32 = 0u;
const SEGMENT_DIMENSION: u32 = 1u;
// For `branch_sampler`: that segment's, the path's after it, and a shadow ray's.
const MEDIUM_BRANCH: u32 = 1u;
const ONWARD_BRANCH: u32 = 2u;
const SHADOW_BRANCH: u32 = 3u;
// The greatest f32 under 1.
const BELOW_ONE: f32 = 0.99999994;

// It has no state that advances, so the order in which decisions are made changes nothing.
struct Sampler {
    // A hash of the pixel and the seed.
    key: u32,
    // The sample's index with its bits reversed, which is how `owen_scramble` takes it.
    reversed_index: u32,
}

// The constants are those of Wellons's "lowbias32".
fn hash(value: u32) -> u32 {
    var x = (value ^ (value >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

fn start_sampler(pixel: vec2u, index: u32, seed: u32) -> Sampler {
    return Sampler(hash(hash(pixel.x | (pixel.y << 16u)) ^ hash(seed + 0x68bc21ebu)), reverseBits(index));
}

// The same sample of sequences that are independent of those of `rng`.
fn branch_sampler(rng: Sampler, branch: u32) -> Sampler {
    return Sampler(hash(rng.key ^ (branch * 0x85ebca6bu)), rng.reversed_index);
}

// Flips each digit by a hash of those before it. The first digit goes in lowest and comes out highest. The constants
// are from Vegdahl, "Building a Better LK Hash" (2021).
fn owen_scramble(digits: u32, key: u32) -> u32 {
    var x = digits ^ (digits * 0x3d20adeau);
    x = (x + key) * ((key >> 16u) | 1u);
    x ^= x * 0x05526c56u;
    x ^= x * 0x53a22864u;
    return reverseBits(x);
}

// Divides by (x + 1)¹⁶ = x¹⁶ + 1, then both halves by (x + 1)⁸, and so on.
fn sobol_second(index: u32) -> u32 {
    var x = index ^ (index >> 16u);
    x ^= (x >> 8u) & 0x00ff00ffu;
    x ^= (x >> 4u) & 0x0f0f0f0fu;
    x ^= (x >> 2u) & 0x33333333u;
    return x ^ ((x >> 1u) & 0x55555555u);
}

// Divides by (x² + x + 1)⁸ = x¹⁶ + x⁸ + 1, then both halves by its square root, and so on.
fn sobol_third(index: u32) -> u32 {
    var x = index ^ ((index >> 8u) & 0x00ffff00u);
    x ^= (x >> 16u) & 0x000000ffu;
    x ^= (x >> 4u) & 0x0ff00ff0u;
    x ^= (x >> 8u) & 0x000f000fu;
    x ^= (x >> 2u) & 0x3c3c3c3cu;
    x ^= (x >> 4u) & 0x03030303u;
    x ^= (x >> 1u) & 0x66666666u;
    return x ^ ((x >> 2u) & 0x11111111u);
}

// A point of the unit cube, with 24 bits in each coordinate. X and y are the best stratified, so they choose
// directions, and z chooses among things.
fn sample_3d(rng: Sampler, dimension: u32, bounce: u32) -> vec3f {
    let key = hash(rng.key + (dimension + bounce * DIMENSIONS_PER_BOUNCE) * 0x9e3779b9u);
    let index = owen_scramble(rng.reversed_index, key);
    let bits = vec3u(
        owen_scramble(index, hash(key + 1u)),
        owen_scramble(sobol_second(index), hash(key + 2u)),
        owen_scramble(sobol_third(index), hash(key + 3u)),
    );
    return vec3f(bits >> vec3u(8u)) * (1.0 / 16777216.0);
}

// Whether a ray passes a surface must not depend on how many others it has met, so each primitive has a stratified
// sequence of its own. `occasion` tells apart the times that one path meets the primitive `id`.
fn sample_for_primitive(rng: Sampler, occasion: u32, id: u32) -> f32 {
    let key = hash(hash(rng.key + occasion) + id);
    let bits = owen_scramble(owen_scramble(rng.reversed_index, key), hash(key + 1u));
    return f32(bits >> 8u) * (1.0 / 16777216.0);
}

// Stretches a number that fell within `share` from `start` back over 0..1, so that it can make a further choice.
fn remap(random: f32, start: f32, share: f32) -> f32 {
    return min((random - start) / share, BELOW_ONE);
}
