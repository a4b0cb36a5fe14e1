// Drives an integrator from outside, and records each ray, for `raylume probe`. The integrators know nothing of it, so
// a render pays nothing, and what is recorded is what they really do. It is added to the tracer's program.
//
// Twin: src/cpu/kernel/probe.rs
// Uses: film/batch, geometry/contact, geometry/ray, geometry/surface, integrator/path, integrator/state
// Uses: integrator/whitted, kernel/tile, kernel/workarounds, math/vector, medium/dispersion, prelude/scene
// Uses: prelude/tables, prelude/types

// In the film's place, which this entry point does not use.
@group(0) @binding(1) var<storage, read_write> ray_records: array<RayRecord>;

// All that is known before the integrator has seen the hit.
fn record_of(ray: Ray, contact: Contact, media: vec4u, bounces: u32, is_shadow: bool, wavelength: f32) -> RayRecord {
    let hit = contact.hit;
    var record = RayRecord();
    record.origin = ray.origin + ray.start * ray.direction;
    record.flags = select(0u, RAY_IS_SHADOW, is_shadow);
    record.direction = ray.direction;
    record.distance = select(hit.distance, ray.end, hit.primitive_index == NONE) - ray.start;
    record.object = select(hit.object, NONE, hit.primitive_index == NONE);
    record.bounces = bounces;
    if hit.primitive_index != NONE && !is_shadow {
        let object = load_object(hit.object);
        let surface = surface_at(ray, hit, object);
        record.flags |= select(0u, RAY_HITS_FRONT, surface.is_front);
        record.flags |= select(0u, RAY_MEETS_SEVERAL, contact.is_joint || contact.skip != hit.id);
        record.point = surface.point;
        record.normal = surface.shading_normal;
        record.part = hit.id - object.first_id;
        let material = load_material(object.material);
        let boundary = contact_interface(contact, media, material, surface.is_front, false);
        record.eta = boundary.eta;
        if wavelength > 0.0 {
            record.eta *= index_change(media, boundary, material.medium, surface.is_front, wavelength);
        }
    }
    return record;
}

// Returns the number of rays.
fn record_path(pixel: vec2u, index: u32) -> u32 {
    var path = start_path(pixel, index);
    var shadow = ShadowState();
    var count = 0u;
    while !has_ended(&path, shadow) && count < MOST_RECORDED_RAYS {
        let ray = next_ray(&path, shadow);
        let contact = find_contact(ray, next_media(&path, shadow));
        var record = record_of(ray, contact, path.media, path.bounces, has_shadow_ray(shadow), path.wavelength);
        let steps = path.steps;
        let was_walking = is_walking(&path);
        shadow = advance_path(&path, shadow, ray, contact);
        let is_last = has_ended(&path, shadow);
        let scatters = path.bounces > record.bounces || (was_walking && !is_walking(&path));
        record.flags |= select(0u, RAY_PASSES, path.is_active && path.ray.start > 0.0);
        record.flags |= select(0u, RAY_SCATTERS, scatters) | select(0u, RAY_IS_LAST, is_last);
        if path.steps > steps {
            record.flags = (record.flags & RAY_IS_LAST) | RAY_SCATTERS | RAY_ENDS_IN_MEDIUM;
            record.point = path.ray.origin;
            record.distance = distance(record.origin, record.point);
            record.object = NONE;
        }
        record.wavelength = select(0.0, path.wavelength, path.is_dispersed);
        record.next_direction = path.ray.direction;
        record.throughput = path.throughput;
        record.pdf = path.last.pdf;
        record.color = vec4f(path.radiance, path.alpha);
        record.caustic = path.caustic;
        ray_records[count] = record;
        count++;
    }
    return count;
}

// Children come in the order passing, mirrored, refracted. The record keeps the last.
fn record_child(record: ptr<function, RayRecord>, child: Branch) {
    if child.bounces == (*record).bounces {
        (*record).flags |= RAY_PASSES;
    } else {
        (*record).flags |= select(RAY_SCATTERS, RAY_SPLITS, ((*record).flags & RAY_SCATTERS) != 0u);
    }
    (*record).next_direction = child.ray.direction;
    (*record).throughput = child.weight;
}

// A branch's children are caught in an empty list, and only then join the waiting ones.
fn record_branches(pixel: vec2u, index: u32) -> u32 {
    var branches = Branches();
    var branch = first_branch(pixel, index);
    var color = vec4f(0.0, 0.0, 0.0, 1.0);
    var count = 0u;
    var is_last = false;
    while !is_last {
        let contact = find_contact(branch.ray, branch.media);
        var record = record_of(branch.ray, contact, branch.media, branch.bounces, false, 0.0);
        var children = Branches();
        color += follow_branch(&children, branch);
        for (var child = 0u; child < MOST_BRANCHES && max_element(children[child].weight) > 0.0; child++) {
            record_child(&record, children[child]);
            keep_branch(&branches, children[child]);
        }
        branch = take_heaviest(&branches);
        is_last = count + 1u == MOST_RAYS || max_element(branch.weight) <= 0.0;
        record.flags |= select(0u, RAY_IS_LAST, is_last);
        record.color = color;
        ray_records[count] = record;
        count++;
    }
    return count;
}

@compute @workgroup_size(1)
fn record_rays(@builtin(global_invocation_id) thread: vec3u) {
    hide_zero(thread, IS_SOFTWARE);
    var count = 0u;
    if HAS_WHITTED {
        count = record_branches(batch.corner, batch.first_sample);
    } else {
        count = record_path(batch.corner, batch.first_sample);
    }
    atomicStore(&counters[0], select(0u, count, loops_still_run()));
}
