// How far light flies through media before it scatters, and how much of it gets through.
//
// Homogeneous media have closed forms. Grids are tracked, and whichever scatters first has the event. Absorption only
// dims, and never ends a flight, so a medium that only absorbs adds no noise where it is homogeneous.
//
// Twin: src/cpu/medium/flight.rs
// Uses: geometry/ray, math/vector, medium/contents, medium/grid, medium/stack, prelude/scene, prelude/tables
// Uses: sampling/sampler

// Tracking plays roulette with a ray that is left with less.
const FAINT_FLIGHT: f32 = 0.1;
// In each cell of a grid.
const MARCHING_STEPS: u32 = 8u;
// Three fields of ten bits, each at its middle.
const NO_JITTER: u32 = 0x20080200u;

// A straight part of a path, between two surfaces.
struct Segment {
    origin: vec3f,
    direction: vec3f,
    length: f32,
    // Of the numbers that its origin was worked out from, which bounds that one's error.
    magnitude: f32,
}

struct Flight {
    scatters: bool,
    distance: f32,
    // The transmittance that far, over the density or the probability of this outcome.
    weight: vec3f,
    // Of what scatters there.
    coefficients: Coefficients,
}

fn segment_of(ray: Ray, hit: Hit) -> Segment {
    let magnitude = max_element(abs(ray.origin)) + ray.start;
    return Segment(ray.origin + ray.start * ray.direction, ray.direction, hit.distance - ray.start, magnitude);
}

// The channel of `values` that `random` picks, with probabilities in proportion to `weights`.
fn pick_channel(values: vec3f, weights: vec3f, random: f32) -> f32 {
    let drawn = random * element_sum(weights);
    if drawn < weights.x || weights.y + weights.z == 0.0 {
        return values.x;
    }
    return select(values.z, values.y, drawn < weights.x + weights.y || weights.z == 0.0);
}

// The distance to the next event at a `rate` for each channel. One channel decides, in proportion to the throughput,
// and all are weighted by MIS: Chiang, Kutz and Burley, "Practical and Controllable Subsurface Scattering for
// Production Path Tracing" (2016).
fn sample_distance(rate: vec3f, throughput: vec3f, random: vec2f) -> f32 {
    let chosen = pick_channel(rate, throughput, random.y);
    return select(FAR, -log(1.0 - random.x) / max(chosen, 1e-18), chosen > 0.0);
}

fn next_random(state: ptr<function, u32>) -> f32 {
    *state = hash(*state + 0x9e3779b9u);
    return f32(*state >> 8u) * (1.0 / 16777216.0);
}

// With the most extinction that any channel has there.
fn bound_of_grids(contents: Contents, segment: Segment, start: f32) -> Stretch {
    var sum = Stretch(0.0, segment.length);
    for (var rest = contents.grids; rest.x != 0u; rest = without_latest(rest)) {
        let medium = load_medium(rest.x & 0xffffu);
        let own = coefficients_of(medium, contents.stride);
        let stretch = grid_stretch(load_density_grid(medium.grid), segment.origin, segment.direction, start);
        sum = Stretch(sum.bound + stretch.bound * max_element(own.absorption + own.scattering), min(sum.end, stretch.end));
    }
    return sum;
}

// `bits` are random.
fn coefficients_of_grids(contents: Contents, point: vec3f, bits: u32) -> Coefficients {
    let jitter = (vec3f((vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 511.5) / 1024.0;
    var sum = Coefficients();
    for (var rest = contents.grids; rest.x != 0u; rest = without_latest(rest)) {
        let medium = load_medium(rest.x & 0xffffu);
        let density = grid_density(load_density_grid(medium.grid), point, jitter);
        sum = mixed(sum, coefficients_of(medium, contents.stride), density);
    }
    return sum;
}

// Fills the grids up to their bound with matter that does nothing, which makes distances easy to draw, and decides at
// each collision which kind was met. It is the spectral tracking of Kutz et al., "Spectral and Decomposition Tracking
// for Rendering Heterogeneous Volumes" (2017). With a `throughput` of zero nothing scatters, and it is the ratio
// tracking of Novák, Selle and Jarosz (2014). `first` draws the first collision, and `seed` all else.
fn track_grids(contents: Contents, segment: Segment, throughput: vec3f, first: f32, seed: u32) -> Flight {
    var flight = Flight(false, 0.0, vec3f(1.0), Coefficients());
    var state = seed;
    var depth = -log(1.0 - first);
    var stretch = Stretch();
    while flight.distance < segment.length {
        if flight.distance >= stretch.end {
            stretch = bound_of_grids(contents, segment, flight.distance);
        }
        let room = stretch.bound * (stretch.end - flight.distance);
        if depth >= room {
            depth -= room;
            flight.distance = stretch.end;
            continue;
        }
        flight.distance = min(flight.distance + depth / stretch.bound, stretch.end);
        let met = coefficients_of_grids(contents, segment.origin + flight.distance * segment.direction, hash(state));
        let unreal = max(stretch.bound - met.absorption - met.scattering, vec3f(0.0));
        let carried = throughput * flight.weight;
        let probability = dot(carried, met.scattering) / max(dot(carried, met.scattering + unreal), LEAST_NORMAL);
        if next_random(&state) < probability {
            return Flight(true, flight.distance, flight.weight / (stretch.bound * probability), met);
        }
        flight.weight *= unreal / (stretch.bound * max(1.0 - probability, 1e-7));
        let survival = min(max_element(flight.weight) / FAINT_FLIGHT, 1.0);
        if survival < 1.0 && next_random(&state) >= survival {
            return Flight(false, segment.length, vec3f(0.0), Coefficients());
        }
        flight.weight /= survival;
        depth = -log(1.0 - next_random(&state));
    }
    return flight;
}

// Homogeneous media are sampled as if the segment had at least the optical depth `least_depth`.
fn sample_flight(contents: Contents, segment: Segment, throughput: vec3f, rng: Sampler, least_depth: f32) -> Flight {
    let random = sample_3d(rng, FLIGHT_DIMENSION, 0u);
    let even = contents.even;
    let least_rate = select(0.0, least_depth / max(segment.length, 1e-9), any(even.scattering > vec3f(0.0)));
    let rate = max(even.scattering, vec3f(least_rate));
    let distance = sample_distance(rate, throughput, random.xy);
    var flight = Flight(distance < segment.length, min(distance, segment.length), vec3f(1.0), even);
    var density = select(vec3f(1.0), rate, flight.scatters);
    if HAS_GRIDS && contents.grids.x != 0u {
        let before = Segment(segment.origin, segment.direction, flight.distance, segment.magnitude);
        let tracked = track_grids(contents, before, throughput, random.z, rng.key + hash(rng.reversed_index));
        flight.weight = tracked.weight;
        if tracked.scatters {
            flight = tracked;
            density = vec3f(1.0);
        }
    }
    let pdf = dot(throughput, density * decay(rate, flight.distance)) / max(element_sum(throughput), LEAST_NORMAL);
    flight.weight *= decay(even.absorption + even.scattering, flight.distance) / max(pdf, 1e-30);
    return flight;
}

// The optical depth by the midpoint rule, for Whitted's pictures, which have no noise.
fn march_grids(contents: Contents, segment: Segment) -> vec3f {
    var depth = vec3f(0.0);
    var start = 0.0;
    while start < segment.length {
        let stretch = bound_of_grids(contents, segment, start);
        let step = (stretch.end - start) / f32(MARCHING_STEPS);
        for (var index = 0u; index < MARCHING_STEPS && stretch.bound > 0.0; index++) {
            let point = segment.origin + (start + (f32(index) + 0.5) * step) * segment.direction;
            let met = coefficients_of_grids(contents, point, NO_JITTER);
            depth += (met.absorption + met.scattering) * step;
        }
        start = stretch.end;
    }
    return depth;
}

// The share of light that gets through unscattered. In a grid it is an estimate.
fn segment_transmittance(contents: Contents, segment: Segment, rng: Sampler) -> vec3f {
    var share = decay(contents.even.absorption + contents.even.scattering, segment.length);
    if HAS_GRIDS && HAS_WHITTED {
        share *= decay(march_grids(contents, segment), 1.0);
    } else if HAS_GRIDS && contents.grids.x != 0u {
        let first = sample_3d(rng, FLIGHT_DIMENSION, 0u).x;
        share *= track_grids(contents, segment, vec3f(0.0), first, rng.key + hash(rng.reversed_index)).weight;
    }
    return share;
}

// The same for a ray that only asks that, in any scene. `steps` are those of its path's walk.
fn ray_transmittance(media: vec4u, ray: Ray, hit: Hit, steps: u32, rng: Sampler) -> vec3f {
    if !HAS_MEDIA || media.x == 0u {
        return transmittance(media, hit.distance - ray.start);
    }
    // Each segment of the ray has numbers of its own.
    let own = branch_sampler(rng, SHADOW_BRANCH + hash(hash(ray.skip) + media.x));
    return segment_transmittance(contents_of(media, steps), segment_of(ray, hit), own);
}
