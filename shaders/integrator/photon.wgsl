// Traces one photon, from a light over sharp lobes to the first broad one, or to where a medium scatters it. It is a
// path with the roles turned: its shadow ray goes first, from its target to the light, and what that brings is the
// power that it sets out with.
//
// Twin: src/cpu/integrator/photon.rs
// Uses: bsdf/flags, bsdf/layers, bsdf/mixture, caustics/map, caustics/share, caustics/target, geometry/contact
// Uses: geometry/ray, geometry/spawn, geometry/surface, geometry/trace, integrator/path, integrator/roulette
// Uses: integrator/shade_shadow, integrator/shade_surface, integrator/state, light/sample, light/selection
// Uses: math/vector, medium/contents, medium/dispersion, medium/flight, medium/stack, prelude/scene, prelude/tables
// Uses: prelude/types, sampling/sampler, texture/mapping, texture/material

// Sets the photons' random numbers apart from the pixels'.
const PHOTON_SEED: u32 = 0x5bd1e995u;
// Light that grazes more has next to no power.
const LEAST_PHOTON_COSINE: f32 = 0.001;
// Bounds the correction for shading normals, which is endless at a silhouette.
const MOST_NORMAL_CORRECTION: f32 = 4.0;
// Photons stop in thin fog as often as they would at this optical depth, or its beams would have too few.
const LEAST_PHOTON_DEPTH: f32 = 0.5;

// Where a photon came to rest. Its power is zero if it was lost, and its key is not yet set.
struct Landing {
    point: vec3f,
    photon: Photon,
    // That of its medium, or zero on a surface.
    widest_cell: f32,
}

// The volumes around a light.
fn media_at_light(light: LightSample) -> vec4u {
    if !(HAS_GLASS || HAS_MEDIA) || light.is_distant {
        return vec4u(0u);
    }
    let emitter = load_emitter(light.emitter);
    return load_light_media(select(uniforms.lamp_count + emitter.object, emitter.source, emitter.object == NONE));
}

// Those at the start of a shadow ray, which may cross the boundaries of media on its way to the light. Glass would stop
// it. What it enters is not around its start, and what it leaves without having entered is.
fn media_at_target(to_light: Ray, at_light: vec4u) -> vec4u {
    var ray = to_light;
    ray.any_hit = false;
    var entered = vec4u(0u);
    var media = at_light;
    loop {
        let hit = trace(ray);
        if hit.primitive_index == NONE {
            break;
        }
        let object = load_object(hit.object);
        let material = load_material(object.material);
        if !may_pass(material) {
            break;
        }
        let is_front = surface_at(ray, hit, object).is_front;
        let left = exchange_at(material.fillings, is_front).x;
        media = select(with_medium(media, left), media, left == 0u || holds_medium(entered, left));
        entered = refilled(entered, material.fillings, is_front);
        ray = ray_past(ray, hit);
    }
    for (; entered.x != 0u; entered = without_latest(entered)) {
        media = without_medium(media, entered.x & 0xffffu);
    }
    return media;
}

// Gives `path` a short ray into the point, and returns the shadow ray. Both start just off it, towards the light.
fn aim_photon(path: ptr<function, PathState>, aim: TargetPoint) -> ShadowState {
    let context = LightSampleContext(aim.on_shape.point, aim.on_shape.normal, true);
    let light = sample_light(context, sample_3d((*path).rng, LIGHT_DIMENSION, 0u));
    let cosine = abs(dot(light.direction, context.normal));
    if light.pdf <= 0.0 || cosine < LEAST_PHOTON_COSINE || !is_bright(light.radiance, light.is_delta) {
        return ShadowState();
    }
    let lead = 2.0 * (aim.on_shape.error_bound + contact_thickness(aim.object)) / cosine;
    var spawned = SpawnedRay(context.point + lead * light.direction, light.direction, NONE, media_at_light(light));
    if HAS_MEDIA {
        spawned.media = media_at_target(shadow_ray(spawned, light), spawned.media);
    }
    (*path).is_active = true;
    (*path).ray = Ray(spawned.origin, -light.direction, 0.0, 2.0 * lead, NONE, false, 0u);
    (*path).media = spawned.media;
    let power = light.radiance * (cosine * aim.area / light.pdf);
    return start_shadow(shadow_ray(spawned, light), spawned.media, power);
}

// The BSDF's probabilities, with those of the broad lobes at zero.
fn sharp_probabilities(bsdf: Bsdf) -> vec4f {
    let is_sharp = bsdf.alpha.y < SHARP_ALPHA;
    return select(vec4f(0.0), bsdf.probabilities, vec4(false, is_sharp, is_sharp, bsdf.coat_alpha < SHARP_ALPHA));
}

// Goes on by one of the sharp lobes. A shading normal makes a BSDF differ with the direction of travel, and the
// correction gives the one that the camera's paths see: Veach (1997), section 5.3.
fn focus_photon(path: ptr<function, PathState>, ray: Ray, surface: Surface, whole: Bsdf, beyond: vec4u) {
    var bsdf = whole;
    bsdf.probabilities = sharp_probabilities(whole);
    bsdf.probabilities /= max(dot(bsdf.probabilities, vec4f(1.0)), LEAST_NORMAL);
    let sampled = sample_bsdf(bsdf, sample_3d((*path).rng, BSDF_DIMENSION, (*path).bounces));
    let transmitted = (sampled.lobe & TRANSMISSION) != 0u;
    let shaded = abs(dot(ray.direction, bsdf.basis[2]) * dot(sampled.direction, surface.normal));
    let plain = abs(dot(ray.direction, surface.normal) * dot(sampled.direction, bsdf.basis[2]));
    let correction = min(shaded / max(plain, LEAST_NORMAL), MOST_NORMAL_CORRECTION);
    (*path).media = select((*path).media, beyond, transmitted);
    (*path).ray = ray_from(spawn_ray(surface, sampled.direction, transmitted, (*path).media));
    (*path).throughput *= sampled.weight * sampled.sharp_share * correction;
    russian_roulette(path);
    (*path).bounces++;
    (*path).is_active = any((*path).throughput != vec3f(0.0)) && (*path).bounces < uniforms.max_bounces;
}

// The stage for a photon that has hit a surface. It must first bounce off its target, the object `aimed_at`: light
// that passes through that, or that something on top of it takes, is another target's.
fn shade_photon(path: ptr<function, PathState>, ray: Ray, contact: Contact, aimed_at: u32) -> Landing {
    let hit = contact.hit;
    let object = load_object(hit.object);
    let surface = surface_at(ray, hit, object);
    let at = shading_point_of(hit, surface);
    let material = material_at(at, object, load_material(object.material), EVERY_SLOT);
    let boundary = contact_interface(contact, (*path).media, material, surface.is_front, true);
    var bsdf = bsdf_at(surface, tangent_at(at, object, material), material, -ray.direction, boundary, IMPORTANCE_TRANSPORT);
    let is_first = (*path).bounces == 0u;
    if is_first && hit.object == aimed_at {
        (*path).throughput *= coverage(material);
    } else if may_pass(material) && passes_through(path, surface, material, bsdf) {
        (*path).ray = ray_through(ray, contact);
        (*path).media = boundary.beyond;
        return Landing();
    }
    (*path).is_active = false;
    let sharp = dot(sharp_probabilities(bsdf), vec4f(1.0));
    if is_first && (hit.object != aimed_at || sharp == 0.0) {
        return Landing();
    }
    if is_first || sample_3d((*path).rng, ROULETTE_DIMENSION, (*path).bounces).y < sharp {
        (*path).throughput /= select(sharp, 1.0, is_first);
        let disperses = disperse(path, &bsdf, boundary, material.medium, surface.is_front);
        focus_photon(path, ray, surface, bsdf, boundary.beyond);
        (*path).is_dispersed = (*path).is_dispersed || (disperses && has_crossed((*path).ray, surface));
        return Landing();
    }
    // The path that gathers it has counted the coverage already.
    let power = product((*path).radiance, (*path).throughput) / max((1.0 - sharp) * coverage(material), 1e-6);
    let cosine = max(-dot(ray.direction, surface.normal), LEAST_PHOTON_COSINE);
    return Landing(surface.point, Photon(power, 0u, -ray.direction * cosine, (*path).bounces), 0.0);
}

// Takes a photon along a ray through media. If one scatters it, it ends there.
fn fly_photon(path: ptr<function, PathState>, ray: Ray, hit: Hit) -> Landing {
    let contents = contents_of((*path).media, 0u);
    let rng = branch_sampler((*path).rng, MEDIUM_BRANCH);
    (*path).rng = branch_sampler((*path).rng, ONWARD_BRANCH);
    let flight = sample_flight(contents, segment_of(ray, hit), (*path).throughput, rng, LEAST_PHOTON_DEPTH);
    (*path).throughput *= flight.weight;
    (*path).is_active = !flight.scatters;
    let power = product((*path).radiance, (*path).throughput) * flight.coefficients.scattering * f32(flight.scatters);
    let point = ray.origin + (ray.start + flight.distance) * ray.direction;
    return Landing(point, Photon(power, 0u, -ray.direction, (*path).bounces), contents.widest_cell);
}

// Photon `index` of the map for `sample`. Consecutive ones go to the same target, and cover it evenly.
fn trace_photon(sample: u32, index: u32) -> Landing {
    var path = PathState();
    path.rng = start_sampler(vec2u(sample & 0xffffu, sample >> 16u), index, uniforms.seed ^ PHOTON_SEED);
    path.throughput = vec3f(1.0);
    path.eta_scale = 1.0;
    path.guiding_scale = 1.0;
    if HAS_DISPERSION {
        path.wavelength = sample_wavelength(path.rng);
    }
    let count = f32(uniforms.photon_count);
    let chosen = load_photon_target(find_target((f32(index) + sample_3d(path.rng, LENS_DIMENSION, 0u).x) / count));
    var aim = point_on_target(chosen, sample_3d(path.rng, PIXEL_DIMENSION, 0u));
    aim.area /= chosen.probability * count;
    var shadow = aim_photon(&path, aim);
    var landing = Landing();
    while path.is_active {
        let ray = next_ray(&path, shadow);
        let contact = find_contact(ray, next_media(&path, shadow));
        if has_shadow_ray(shadow) {
            shadow = shade_shadow(&path, shadow, ray, contact);
            path.is_active = has_shadow_ray(shadow) || any(path.radiance != vec3f(0.0));
            continue;
        }
        if HAS_MEDIA && path.media.x != 0u && path.bounces > 0u {
            landing = fly_photon(&path, ray, contact.hit);
        } else {
            path.throughput *= transmittance(path.media, contact.hit.distance - ray.start);
        }
        if !path.is_active || contact.hit.primitive_index == NONE {
            break;
        }
        landing = shade_photon(&path, ray, contact, aim.object);
    }
    landing.widest_cell *= cell_shrinking(sample);
    return landing;
}
