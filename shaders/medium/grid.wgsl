// Reads a sparse grid of densities. It is a tree whose nodes have 8 × 8 × 8 cells, and whose leaves are bricks of as
// many voxels. Each cell bounds the density within it, so a ray crosses empty space in a few steps.
//
// Twin: src/cpu/medium/grid.rs
// Uses: geometry/ray, geometry/surface, math/vector, prelude/tables, prelude/types

// In voxels. A ray looks this far ahead along each axis, so that on a cell's face it finds the cell that it enters.
const GRID_NUDGE: f32 = 0.002;

// A part of a ray, along which the density is at most `bound`.
struct Stretch {
    bound: f32,
    end: f32,
}

// A cell that is 2 to the power of `shift` voxels wide.
struct FoundCell {
    cell: GridCell,
    shift: u32,
}

// `vector.w` is 1 for a point, and 0 for a direction.
fn to_voxels(grid: DensityGrid, vector: vec4f) -> vec3f {
    return vec3f(dot(grid.x, vector), dot(grid.y, vector), dot(grid.z, vector));
}

fn voxel_near(grid: DensityGrid, place: vec3f) -> vec3u {
    return vec3u(clamp(place, grid.low, grid.high - 0.5));
}

// The place of a voxel's ancestor among the 512 of its node or brick.
fn place_in_block(voxel: vec3u, shift: u32) -> u32 {
    let at = (voxel >> vec3u(shift)) & vec3u(7u);
    return at.x + 8u * at.y + 64u * at.z;
}

// The smallest that holds the voxel.
fn find_grid_cell(grid: DensityGrid, voxel: vec3u) -> FoundCell {
    var found = FoundCell(load_grid_cell(grid.root + place_in_block(voxel, grid.shift)), grid.shift);
    while found.shift > 3u && found.cell.child != NONE {
        found.shift -= 3u;
        found.cell = load_grid_cell(found.cell.child + place_in_block(voxel, found.shift));
    }
    return found;
}

// The voxel nearest to a point that is moved by `jitter`, of up to half a voxel each way. On average that is trilinear
// interpolation, for one lookup, and tracking stays unbiased: Hofmann et al., "Interactive Path Tracing and
// Reconstruction of Sparse Volumes" (2021).
fn grid_density(grid: DensityGrid, point: vec3f, jitter: vec3f) -> f32 {
    let place = to_voxels(grid, vec4f(point, 1.0));
    if any(place < grid.low) || any(place > grid.high) {
        return 0.0;
    }
    let voxel = voxel_near(grid, place + jitter);
    let cell = find_grid_cell(grid, voxel).cell;
    var share = 1.0;
    if cell.child != NONE {
        let index = place_in_block(voxel, 0u);
        share = f32((load_voxel_pair(cell.child + index / 2u) >> (16u * (index % 2u))) & 0xffffu) / 65535.0;
    }
    return min(cell.most * share, grid.densest);
}

// The stretch of a ray that begins at the distance `start`.
fn grid_stretch(grid: DensityGrid, origin: vec3f, direction: vec3f, start: f32) -> Stretch {
    let place = to_voxels(grid, vec4f(origin, 1.0));
    let velocity = to_voxels(grid, vec4f(direction, 0.0));
    let is_rising = velocity >= vec3f(0.0);
    let signs = select(vec3f(-1.0), vec3f(1.0), is_rising);
    let pace = signs / max(abs(velocity), vec3f(1e-18));
    let near = max_element((select(grid.high, grid.low, is_rising) - place) * pace);
    let far = -max_element((place - select(grid.low, grid.high, is_rising)) * pace);
    if max(start, near) >= far {
        return Stretch(0.0, FAR);
    }
    if start < near {
        return Stretch(0.0, near);
    }
    let voxel = voxel_near(grid, place + start * velocity + signs * (GRID_NUDGE + ROUNDING * abs(place)));
    let found = find_grid_cell(grid, voxel);
    let face = ((voxel >> vec3u(found.shift)) + vec3u(is_rising)) << vec3u(found.shift);
    let end = -max_element((place - vec3f(face)) * pace);
    return Stretch(min(found.cell.bound, grid.densest), min(max(end, start * (1.0 + ROUNDING) + 1e-12), far));
}
