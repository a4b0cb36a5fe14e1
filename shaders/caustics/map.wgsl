// Turns the photons around a point into the light that it reflects.
//
// Each sample index has a small map of its own, so a sample still depends only on its pixel, its index and the seed.
// A point takes the photons in its cell of a grid. The grid is turned and shifted at random from map to map, so on
// average that is a round, tent-shaped filter, for one lookup. Cells are about a pixel wide at any distance, and shrink
// as the index grows, so the picture converges: Knaus and Zwicker, "Progressive Photon Mapping: A Probabilistic
// Approach" (2011).
//
// In a medium a cell is a volume, as in Jensen and Christensen, "Efficient Simulation of Light Transport in Scenes with
// Participating Media using Photon Maps" (1998).
//
// Twin: src/cpu/caustics/map.rs
// Uses: bsdf/layers, bsdf/mixture, caustics/storage, geometry/ray, math/vector, medium/phase, prelude/scene
// Uses: prelude/types, sampling/sampler

// The mean area that a plane through a point in a unit cube has within it. It is half the mean inverse distance of two
// such points, 1.88231: Bailey, Borwein and Crandall, "Box Integrals" (2007).
const MEAN_SECTION: f32 = 0.94116;
// A photon that grazed another surface in the cell counts at most this much more here, which bounds its noise.
const MOST_SLANT_GAIN: f32 = 4.0;
// One photon in this many serves paths that have already come off a broad lobe. They see caustics only as soft light,
// and so take them from cells that are this many times as wide, which are seldom empty.
const COARSENESS: u32 = 4u;
// Photons lie thinner in a volume than on a surface, so cells in a medium are this many times as wide.
const MEDIUM_WIDENING: f32 = 4.0;
// The low bits of a ticket before it is hashed.
const TICKET_INDEX: u32 = 0x003fffffu;

struct PhotonCell {
    // Cells share buckets, and this tells them apart.
    key: u32,
    bucket: u32,
    width: f32,
    // Of the photons, those that go to cells of its kind.
    share: f32,
}

// The power of two that is the side of the cells at `point`, in the grid's units, times `scale`. It is at most `widest`.
fn cell_side(grid: PhotonGrid, point: vec3f, scale: f32, widest: f32) -> f32 {
    let from_camera = point - vec3f(grid.x.w, grid.y.w, grid.z.w);
    let reach = max(length(from_camera) * grid.growth, grid.least_reach) * scale;
    return bitcast<f32>(bitcast<u32>(select(reach, min(reach, widest), HAS_MEDIA)) & 0x7f800000u);
}

// All points of a cell must agree on its size, so that is judged at the centre of a larger one. The larger sizes
// change halfway between the places where the smaller ones do. `widest_cell` is a medium's, and zero on a surface.
fn photon_cell(grid: PhotonGrid, point: vec3f, is_coarse: bool, widest_cell: f32) -> PhotonCell {
    let is_in_medium = HAS_MEDIA && widest_cell != 0.0;
    let scale = select(1.0, f32(COARSENESS), is_coarse) * select(1.0, MEDIUM_WIDENING, is_in_medium);
    let widest = select(FAR, max(min(widest_cell, 1e9) / grid.unit, grid.least_reach / 4.0), is_in_medium);
    let offset = vec4f(point - uniforms.position, 1.0);
    let placed = vec3f(dot(grid.x, offset), dot(grid.y, offset), dot(grid.z, offset));
    let outer = cell_side(grid, placed, 2.828 * scale, 2.828 * widest);
    let side = cell_side(grid, (floor(placed / outer) + 0.5) * outer, scale, widest);
    let cell = bitcast<vec3u>(vec3i(floor(placed / side)));
    let kind = u32(is_coarse) + 2u * u32(is_in_medium);
    let row = hash(hash(cell.x + bitcast<u32>(side) + kind * 0x9e3779b9u) + cell.y);
    let bucket = hash(row + cell.z) % uniforms.photon_count;
    let share = select(f32(COARSENESS - 1u), 1.0, is_coarse) / f32(COARSENESS);
    return PhotonCell(hash(row ^ hash(cell.z)), bucket, side * grid.unit, share);
}

// A medium's widest cell shrinks with the others, in steps.
fn cell_shrinking(sample: u32) -> f32 {
    return exp2(-f32(firstLeadingBit(sample + 1u)) / 6.0);
}

fn is_coarse_photon(index: u32) -> bool {
    return index % COARSENESS == 0u;
}

// A full bucket keeps the highest tickets. That is a fair choice, and does not depend on the order of arrival.
fn ticket_of(grid: PhotonGrid, index: u32) -> u32 {
    return hash((grid.salt & ~TICKET_INDEX) + index + 1u);
}

// Undoes `hash`, step by step.
fn index_on(ticket: u32) -> u32 {
    var x = (ticket ^ (ticket >> 16u)) * 0x43021123u;
    x = (x ^ (x >> 15u) ^ (x >> 30u)) * 0x1d69e2a5u;
    return ((x ^ (x >> 16u)) & TICKET_INDEX) - 1u;
}

// What the broad lobes of `bsdf` reflect of the photons at `point` that took at most `most_bounces`.
fn gather_photons(sample: u32, point: vec3f, bsdf: Bsdf, most_bounces: u32, is_coarse: bool) -> vec3f {
    let map = photon_map_start(sample);
    let cell = photon_cell(load_photon_grid(map), point, is_coarse, 0.0);
    let count = load_bucket_entry(map, cell.bucket, 0u);
    let kept = min(count, BUCKET_PHOTONS);
    var flux = vec3f(0.0);
    for (var entry = 1u; entry <= kept; entry++) {
        let photon = load_photon(map, index_on(load_bucket_entry(map, cell.bucket, entry)));
        if photon.key == cell.key && photon.bounces <= most_bounces {
            let cosine = length(photon.direction);
            let direction = photon.direction / cosine;
            let evaluated = evaluate_bsdf(bsdf, direction);
            let slant = max(cosine, abs(dot(direction, bsdf.basis[2])) / MOST_SLANT_GAIN);
            flux += product(evaluated.value - evaluated.sharp, photon.power) / slant;
        }
    }
    return flux * (f32(count) / (f32(max(kept, 1u)) * (MEAN_SECTION * cell.width * cell.width * cell.share)));
}

// What a medium scatters of them, per unit of length, into a path that goes along `direction`.
fn gather_in_medium(
    sample: u32, point: vec3f, direction: vec3f, anisotropy: f32, most_bounces: u32, is_coarse: bool, widest_cell: f32,
) -> vec3f {
    let map = photon_map_start(sample);
    let cell = photon_cell(load_photon_grid(map), point, is_coarse, widest_cell * cell_shrinking(sample));
    let count = load_bucket_entry(map, cell.bucket, 0u);
    let kept = min(count, BUCKET_PHOTONS);
    var flux = vec3f(0.0);
    for (var entry = 1u; entry <= kept; entry++) {
        let photon = load_photon(map, index_on(load_bucket_entry(map, cell.bucket, entry)));
        if photon.key == cell.key && photon.bounces <= most_bounces {
            flux += photon.power * evaluate_phase(anisotropy, dot(direction, photon.direction));
        }
    }
    return flux * (f32(count) / (f32(max(kept, 1u)) * cell.width * cell.width * cell.width * cell.share));
}
