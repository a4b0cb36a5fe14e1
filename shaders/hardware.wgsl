// Traversal by the adapter's ray-tracing hardware. src/gpu/structures.rs builds what it reads.

@group(2) @binding(0) var structures: acceleration_structure;
// For each of the structures' instances an object, a first id and where its slots start; then those slots.
@group(2) @binding(1) var<storage, read> sources: array<u32>;

// Takes what the hardware found as the hit, unless the ray is to pass it or has a nearer one.
// Distances are our own, so that a ray can go on from exactly where it stopped.
fn keep_found(hit: ptr<function, Hit>, ray: Ray, found: RayIntersection) -> bool {
    let source = 3u * found.instance_index;
    let instance = Instance(sources[source], sources[source + 1u]);
    let slot = sources[sources[source + 2u] + found.primitive_index];
    let primitive = load_primitive(slot);
    var line = Line(ray.origin, ray.direction, vec3f(0.0), vec3f(0.0));
    var object = primitive.tag >> KIND_BITS;
    if HAS_INSTANCES && instance.object != NONE {
        object = instance.object;
        line = line_within(object, ray);
    }
    let id = instance.first_id + primitive.id;
    let after = earliest(ray, id);
    var meeting: Meeting;
    if kind_of(primitive) == TRIANGLE {
        meeting = Meeting(plane_distance(line, primitive), found.barycentrics);
    } else {
        meeting = meet(line, primitive, after);
    }
    let before = *hit;
    keep_nearer(hit, Hit(meeting.distance, meeting.uv, slot, id, object), after);
    return (*hit).slot != before.slot || (*hit).id != before.id;
}

// Hardware is fastest when it picks the nearest triangle by itself. Only a ray that goes on from a hit, or that came
// back to the triangle which it left, is shown each candidate.
fn query_hardware(ray: Ray, hit: ptr<function, Hit>) {
    var is_choosy = HAS_PASSAGES && ray.start > 0.0;
    // Out here, since naga would clear it in the loop with SPIR-V that is not valid.
    var query: ray_query;
    loop {
        let flags = select(0u, RAY_FLAG_FORCE_NO_OPAQUE, is_choosy) | select(0u, RAY_FLAG_TERMINATE_ON_FIRST_HIT, ray.any_hit);
        rayQueryInitialize(&query, structures, RayDesc(flags, 0xffu, 0.999 * ray.start, (*hit).distance, ray.origin, ray.direction));
        while rayQueryProceed(&query) {
            let candidate = rayQueryGetCandidateIntersection(&query);
            if keep_found(hit, ray, candidate) {
                // naga takes only a named value for the distance.
                let distance = (*hit).distance;
                if candidate.kind == RAY_QUERY_INTERSECTION_TRIANGLE {
                    rayQueryConfirmIntersection(&query);
                } else {
                    rayQueryGenerateIntersection(&query, distance);
                }
            }
        }
        let nearest = rayQueryGetCommittedIntersection(&query);
        if is_choosy || nearest.kind != RAY_QUERY_INTERSECTION_TRIANGLE || keep_found(hit, ray, nearest) {
            return;
        }
        is_choosy = true;
    }
}

// Follows a ray from the camera, then random ones from surface to surface, and counts those on which both ways agree.
@compute @workgroup_size(8, 8)
fn check_hardware(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = (2u * thread.xy + 1u) * frame.size / (2u * batch.width);
    let source = start_sampler(pixel, thread.y * batch.width + thread.x, 0u);
    var ray = ray_from(camera_ray(pixel, source));
    for (var turn = 0u; turn < batch.count; turn++) {
        var expected = meet_planes(ray);
        var found = expected;
        traverse(ray, &expected);
        query_hardware(ray, &found);
        if abs(found.distance - expected.distance) <= 1e-3 * expected.distance {
            atomicAdd(&counters[0], 1u);
        }
        if expected.slot == NONE {
            ray = ray_from(camera_ray(pixel, start_sampler(pixel, turn, 1u)));
        } else {
            let surface = surface_at(ray, expected, load_object(expected.object));
            let direction = basis_around(surface.normal) * sample_cosine(draw(source, SCATTER_DRAW, turn).xy);
            ray = ray_from(depart(surface, direction, false, vec4u(0u)));
        }
    }
}
