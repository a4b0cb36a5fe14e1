// The stage for a ray that has been traced through participating media, or under a surface. It comes before the stage
// of what the ray hit, and takes that one's place if the path scatters on the way.
//
// Twin: src/cpu/integrator/shade_medium.rs
// Uses: caustics/map, caustics/share, film/aov, geometry/ray, geometry/spawn, geometry/surface, integrator/roulette
// Uses: integrator/state, light/sample, light/segment, light/selection, math/vector, medium/connection
// Uses: medium/contents, medium/flight, medium/phase, prelude/scene, prelude/tables, prelude/types, sampling/mis
// Uses: sampling/sampler

// For this many steps of a walk, every segment in a homogeneous medium gets a light sample at a point of its own,
// whether or not the path scatters in it. That is what makes thin fog clean.
const SEGMENT_STEPS: u32 = 4u;
// A camera's ray looks for photons at this many points along it.
const BEAM_LOOKUPS: u32 = 16u;

// What the stage hands on.
struct MediumEvent {
    // Whether the ray has got to its hit, or out of the scene.
    arrives: bool,
    shadow: ShadowState,
}

// A point at which light is scattered into the path.
struct MediumPoint {
    distance: f32,
    // The throughput up to there, over the pdf of the point.
    throughput: vec3f,
    coefficients: Coefficients,
}

fn is_in_medium(path: ptr<function, PathState>) -> bool {
    return (HAS_MEDIA && (*path).media.x != 0u) || is_walking(path);
}

fn contents_around(path: ptr<function, PathState>) -> Contents {
    if is_walking(path) || !HAS_MEDIA {
        var contents = empty_contents((*path).steps);
        contents.even = strided((*path).walk.coefficients, contents.stride);
        return contents;
    }
    return contents_of((*path).media, (*path).steps);
}

// The first step of a walk through a medium is a bounce. So are the others if the limit is a low one, which is then
// meant to be seen.
fn is_step_free(path: ptr<function, PathState>) -> bool {
    return is_walking(path) || ((*path).steps > 0u && uniforms.max_bounces >= DEEP_BOUNCES);
}

// Kept off the segment's ends, where rounding could put it beyond the medium's boundary.
fn point_along(segment: Segment, distance: f32) -> vec3f {
    let margin = min(2.0 * ROUNDING * (segment.magnitude + distance), segment.length / 2.0);
    return segment.origin + clamp(distance, margin, segment.length - margin) * segment.direction;
}

fn point_of_segment(path: ptr<function, PathState>, segment: Segment, even: Coefficients, random: vec3f) -> MediumPoint {
    let sampled = sample_segment(segment, even, (*path).throughput, random);
    let weight = decay(even.absorption + even.scattering, sampled.distance) / max(sampled.pdf, 1e-30);
    return MediumPoint(sampled.distance, select(vec3f(0.0), (*path).throughput * weight, sampled.pdf > 0.0), even);
}

// Next-event estimation, with the phase function in the BSDF's place. If it `connects`, it finds the caustics too.
fn sample_medium_light(
    path: ptr<function, PathState>, segment: Segment, at: MediumPoint, rng: Sampler, connects: bool,
) -> ShadowState {
    let point = point_along(segment, at.distance);
    let light = sample_light(LightSampleContext(point, segment.direction, true), sample_3d(rng, LIGHT_DIMENSION, 0u));
    if light.pdf <= 0.0 {
        return ShadowState();
    }
    let phase = evaluate_phase(at.coefficients.anisotropy, dot(segment.direction, light.direction));
    let weight = phase * mis_weight(light.pdf, light.is_delta, phase);
    let contribution = at.throughput * at.coefficients.scattering * light.radiance * (weight / light.pdf);
    let is_caustic = connects && is_bright(light.radiance, light.is_delta);
    let connection = Connection(is_caustic, is_caustic, segment.direction, 1.0 / max(weight, 1e-9));
    let ray = shadow_ray(SpawnedRay(point, light.direction, NONE, (*path).media), light);
    return ShadowState(any(contribution > vec3f(0.0)), ray, (*path).media, contribution, false, connection);
}

// The light that photons have brought to `at`, times `share`.
fn add_medium_caustic(path: ptr<function, PathState>, segment: Segment, at: MediumPoint, widest_cell: f32, share: f32) {
    let sample = reverseBits((*path).rng.reversed_index);
    let bounces_left = uniforms.max_bounces - (*path).bounces - u32(!is_step_free(path));
    let is_coarse = any((*path).caustic_share.received != vec3f(0.0));
    let point = segment.origin + at.distance * segment.direction;
    let scattered = gather_in_medium(
        sample, point, segment.direction, at.coefficients.anisotropy, bounces_left, is_coarse, widest_cell,
    );
    let before = (*path).radiance;
    add_light(path, at.throughput * scattered * share);
    (*path).caustic += (*path).radiance - before;
}

// Looks for photons at even steps of the light that the segment scatters back.
fn add_beams(path: ptr<function, PathState>, segment: Segment, contents: Contents, random: vec3f) {
    let count = select(1u, BEAM_LOOKUPS, all((*path).caustic_share.received == vec3f(0.0)));
    for (var lookup = 0u; lookup < count; lookup++) {
        let stratified = vec3f(min((f32(lookup) + random.x) / f32(count), BELOW_ONE), random.yz);
        let at = point_of_segment(path, segment, contents.even, stratified);
        add_medium_caustic(path, segment, at, contents.widest_cell, 1.0 / f32(count));
    }
}

// A medium counts as a matte surface of its albedo that faces the ray. Depth and object are those of a surface that
// shows through it, and else its own.
fn record_aov_medium(path: ptr<function, PathState>, segment: Segment, hit: Hit, flight: Flight) {
    var aov = (*path).aov;
    if hit.primitive_index != NONE {
        let is_unseen = (load_material(load_object(hit.object).material).flags & UNSEEN) != 0u;
        let distance = select(segment.length, flight.distance, is_unseen);
        aov = record_aov_geometry(aov, hit, segment.origin + distance * segment.direction, -segment.direction);
    }
    let own = flight.coefficients;
    let albedo = own.scattering / max(own.absorption + own.scattering, vec3f(LEAST_NORMAL));
    aov = record_aov_color(aov, (*path).throughput * (*path).eta_scale, albedo);
    aov.is_final = 1u;
    (*path).aov = aov;
}

// One step of a walk. `(*path).throughput` has the flight's weight already.
fn scatter_in_medium(path: ptr<function, PathState>, segment: Segment, flight: Flight, rng: Sampler) {
    let anisotropy = flight.coefficients.anisotropy;
    let direction = sample_phase(anisotropy, segment.direction, sample_3d(rng, BSDF_DIMENSION, 0u).xy);
    (*path).ray = ray_from(SpawnedRay(point_along(segment, flight.distance), direction, NONE, (*path).media));
    // No light is sampled from under a surface, so there is no MIS.
    let pdf = evaluate_phase(anisotropy, dot(segment.direction, direction));
    (*path).last = Scattering(direction, true, pdf, is_walking(path));
    (*path).is_spread = true;
    (*path).is_see_through = false;
    if has_photons() {
        (*path).caustic_share = share_after_bounce((*path).caustic_share, vec3f(0.0));
    }
    if (*path).bounces + (*path).steps >= ROULETTE_START {
        survive(path, max_element((*path).throughput) * importance_scale(path));
    }
    (*path).bounces += u32(!is_step_free(path));
    (*path).steps++;
    (*path).is_active = any((*path).throughput != vec3f(0.0));
}

// Where the next segment will get no light sample of its own, its ray need only reach as far as the path will fly.
// That is drawn here from the same numbers, and spares most of the traversal.
fn shorten_ray(path: ptr<function, PathState>) {
    if is_walking(path) || (*path).steps >= SEGMENT_STEPS {
        let random = sample_3d(branch_sampler((*path).rng, MEDIUM_BRANCH), FLIGHT_DIMENSION, 0u);
        let distance = sample_distance(contents_around(path).even.scattering, (*path).throughput, random.xy);
        (*path).ray.end = min(distance * 1.01 + 4.0 * ROUNDING * max_element(abs((*path).ray.origin)), FAR);
    }
}

fn shade_medium(path: ptr<function, PathState>, ray: Ray, hit: Hit) -> MediumEvent {
    let segment = segment_of(ray, hit);
    let contents = contents_around(path);
    let rng = branch_sampler((*path).rng, MEDIUM_BRANCH);
    // A bounce can hold any number of segments, so what follows this one gets new numbers.
    (*path).rng = branch_sampler((*path).rng, ONWARD_BRANCH);
    if (*path).bounces == uniforms.max_bounces && !is_step_free(path) {
        (*path).throughput *= segment_transmittance(contents, segment, rng);
        return MediumEvent(true, ShadowState());
    }
    let flight = sample_flight(contents, segment, (*path).throughput, rng, 0.0);
    var shadow = ShadowState();
    if HAS_MEDIA && (HAS_LIGHT_TREE || HAS_SKY_IMAGE || HAS_SUNS) && !is_walking(path) {
        let has_own_point = (*path).steps < SEGMENT_STEPS && contents.grids.x == 0u;
        let random = sample_3d(rng, SEGMENT_DIMENSION, 0u);
        var at = MediumPoint(flight.distance, (*path).throughput * flight.weight, flight.coefficients);
        if has_own_point {
            at = point_of_segment(path, segment, contents.even, random);
        }
        if (has_own_point || flight.scatters) && any(at.throughput > vec3f(0.0)) {
            let gathers = has_photons() && contents.widest_cell > 0.0;
            shadow = sample_medium_light(path, segment, at, rng, has_photons() && !gathers);
            if gathers && has_own_point {
                add_beams(path, segment, contents, random);
            } else if gathers {
                add_medium_caustic(path, segment, at, contents.widest_cell, 1.0);
            }
        }
    }
    if HAS_PASSES && flight.scatters && (*path).aov.is_final == 0u {
        record_aov_medium(path, segment, hit, flight);
    }
    (*path).throughput *= flight.weight * select(vec3f(1.0), flight.coefficients.scattering, flight.scatters);
    if flight.scatters {
        scatter_in_medium(path, segment, flight, rng);
        shorten_ray(path);
    }
    return MediumEvent(!flight.scatters, shadow);
}
