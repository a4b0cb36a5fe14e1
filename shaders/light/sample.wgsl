// What sampling a light is given, and what it gives back.
//
// Twin: src/cpu/light/sample.rs
// Uses: geometry/ray, geometry/spawn, math/vector, prelude/scene

struct LightSample {
    // From the point to be lit towards the light.
    direction: vec3f,
    // What arrives if nothing is in the way. For a delta light, it is the irradiance on a surface that faces it.
    radiance: vec3f,
    // Per steradian, times the probability of choosing this light. For a delta light it is that probability alone. It
    // is zero if no light could be sampled.
    pdf: f32,
    // Where a shadow ray ends, unless the light is distant.
    end: vec3f,
    is_distant: bool,
    // Whether it has no size, as a point light or a sharp sun, so that no ray can hit it by chance.
    is_delta: bool,
    // The index of its emitter, if `sample_light` took it from the light tree.
    emitter: u32,
}

// The point to be lit. Lights are chosen by how much they might give it.
struct LightSampleContext {
    point: vec3f,
    normal: vec3f,
    // Whether light from behind the normal matters too, as on frosted glass.
    is_two_sided: bool,
}

// From a spawned ray's origin to the light. Both ends are offset from their surfaces, so it is aimed anew. Outside all
// volumes, any hit is likely to block it. Within one, boundaries must be taken in order to tell.
fn shadow_ray(spawned: SpawnedRay, light: LightSample) -> Ray {
    var ray = ray_from(spawned);
    if !light.is_distant {
        ray.end = length(light.end - ray.origin);
        ray.direction = (light.end - ray.origin) / max(ray.end, LEAST_NORMAL);
    }
    ray.any_hit = !(HAS_GLASS || HAS_MEDIA) || spawned.media.x == 0u;
    return ray;
}
