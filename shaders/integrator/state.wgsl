// What a path and its shadow ray carry from one stage to the next. The stages keep nothing else, so a megakernel can
// hold these in registers and a wavefront in queues.
//
// Twin: src/cpu/integrator/state.rs
// Uses: caustics/share, film/aov, geometry/ray, geometry/spawn, integrator/camera, light/sample, math/vector
// Uses: medium/connection, medium/dispersion, medium/subsurface, prelude/scene, prelude/types, sampling/sampler

// A path's last scattering event, as far as MIS needs it when the path goes on to find a light.
struct Scattering {
    // As in `LightSampleContext`.
    normal: vec3f,
    is_two_sided: bool,
    // Of the direction that the BSDF chose, unless that was a delta lobe's. The camera's ray counts as one of those.
    pdf: f32,
    is_delta: bool,
}

// A ray that asks whether a light is in sight. It belongs to a path, which traces one at a time.
struct ShadowState {
    // Whether `ray` is still to be traced. The zero value is no shadow ray.
    is_active: bool,
    ray: Ray,
    media: vec4u,
    // What the path gains if the ray arrives. Whatever it passes on the way dims this.
    contribution: vec3f,
    // On a shadow catcher `contribution` is taken off the sample's alpha instead.
    is_for_alpha: bool,
    connection: Connection,
}

struct PathState {
    // Whether `ray` is still to be traced.
    is_active: bool,
    ray: Ray,
    // The volumes that the ray is in.
    media: vec4u,
    rng: Sampler,
    // The scattering events so far. Passing straight through a surface is none.
    bounces: u32,
    // The times that it has scattered in media since its last surface.
    steps: u32,
    walk: Walk,
    // A surface's shadow ray, while that of the medium before it is traced.
    waiting: ShadowState,
    // In nanometres, and whether the throughput has its colour yet.
    wavelength: f32,
    is_dispersed: bool,
    // The share of the light found along `ray` that reaches the pixel.
    throughput: vec3f,
    // The product of the squared index ratios so far. Times the throughput, it undoes refraction's scaling of radiance.
    eta_scale: f32,
    // The same for guiding: it makes the throughput count as 1 at the last guided bounce.
    guiding_scale: f32,
    // What the guide expected of the first such bounce. With `radiance`, it estimates the pixel.
    first_expected: f32,
    last: Scattering,
    // Whether any bounce so far was no delta lobe's; see `interface_between` in medium/stack.wgsl.
    is_spread: bool,
    // In a cut-out: whether it has only gone through glass so far, or been reflected within it.
    is_see_through: bool,
    caustic_share: CausticShare,
    // What the sample has gathered, and for the probe, how much of that photons have brought.
    radiance: vec3f,
    caustic: vec3f,
    alpha: f32,
    aov: AovSample,
}

fn start_shadow(ray: Ray, media: vec4u, contribution: vec3f) -> ShadowState {
    return ShadowState(true, ray, media, contribution, false, Connection());
}

// The path of sample number `index` of `pixel`, with the camera's ray.
fn start_path(pixel: vec2u, index: u32) -> PathState {
    var path = PathState();
    path.rng = start_sampler(pixel, index, uniforms.seed);
    let spawned = camera_ray(pixel, path.rng);
    path.is_active = true;
    path.ray = ray_from(spawned);
    path.media = spawned.media;
    path.throughput = vec3f(1.0);
    path.eta_scale = 1.0;
    path.guiding_scale = 1.0;
    path.last.is_delta = true;
    path.is_see_through = HAS_TRANSPARENT;
    path.alpha = 1.0;
    if HAS_DISPERSION {
        path.wavelength = sample_wavelength(path.rng);
    }
    if HAS_PASSES {
        path.aov = start_aov(path.rng);
    }
    return path;
}

// Whether it is under a surface that scatters light.
fn is_walking(path: ptr<function, PathState>) -> bool {
    return HAS_SUBSURFACE && (*path).walk.depth > 0u;
}

// Times the throughput, how much the path still matters.
fn importance_scale(path: ptr<function, PathState>) -> f32 {
    return (*path).eta_scale * select(1.0, (*path).guiding_scale, HAS_GUIDING);
}

// What the light sample at the last scattering event was given, so that its density can be worked out again. The
// ray's origin stands in for the point, which saves storing it; the two differ by the offset in geometry/spawn.wgsl,
// so the two MIS weights add up to 1 only as nearly as that offset is small beside the distance to the light.
fn last_context(last: Scattering, ray: Ray) -> LightSampleContext {
    return LightSampleContext(ray.origin, last.normal, last.is_two_sided);
}

// Adds light that is already weighted. The optional clamp limits only indirect light, and keeps its hue. A bounce is
// counted before its shadow ray is traced, so direct light arrives with `bounces` at 1, however it was sampled.
fn add_light(path: ptr<function, PathState>, light: vec3f) {
    let is_clamped = HAS_CLAMP && (*path).bounces >= 2u && max_element(light) > uniforms.clamp;
    (*path).radiance += select(light, light * (uniforms.clamp / max_element(light)), is_clamped);
}
