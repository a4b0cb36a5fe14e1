// The noise-free integrator. Twin of src/cpu/whitted.rs.

const MOST_RAYS = 64u;
const MOST_BRANCHES = 12u;
const LEAST_WEIGHT = 1e-3;
const LEAST_HIGHLIGHT_ALPHA = 0.04;

struct Branch {
    ray: Ray,
    media: vec4u,
    weight: vec3f,
    bounces: u32,
}

alias Branches = array<Branch, MOST_BRANCHES>;

fn whitted_light(index: u32, point: vec3f) -> LightSample {
    if HAS_SUNS && index < frame.sun_count {
        let sun = load_sun(index);
        return LightSample(sun.direction, sun.irradiance, 1.0, vec3f(0.0), true, true);
    }
    if HAS_LAMPS && index < frame.sun_count + frame.lamp_count {
        return sample_lamp(load_lamp(index - frame.sun_count), point);
    }
    let emitter = load_point_emitter(index - frame.sun_count - frame.lamp_count);
    let area = emitter.round_area + max(dot(emitter.flat_area, normalize_or_zero(point - emitter.position)), 0.0);
    return sample_lamp(Lamp(emitter.position, 0.0, emitter.radiance * area, 0.0, vec3f(0.0), 1.0), point);
}

fn whitted_light_object(index: u32) -> u32 {
    if index < frame.sun_count + frame.lamp_count {
        return NONE;
    }
    return load_point_emitter(index - frame.sun_count - frame.lamp_count).object;
}

fn occluded(departure: Departure, light: LightSample, light_object: u32) -> bool {
    var ray = shadow_ray(departure, light);
    ray.any_hit = ray.any_hit && light_object == NONE;
    var media = departure.media;
    var is_blocked = false;
    while !is_blocked {
        let hit = trace(ray);
        if hit.slot == NONE {
            break;
        }
        let object = load_object(hit.object);
        let crossing = cross_boundary(media, load_material(object.material).medium, surface_at(ray, hit, object).is_front);
        is_blocked = ray.any_hit || !(crossing.is_invisible || hit.object == light_object);
        ray = ray_past(ray, hit);
        media = crossing.beyond;
    }
    return is_blocked;
}

fn mirror_share(bsdf: Bsdf, cosine: f32) -> vec3f {
    var share = mix(bsdf.head_on, bsdf.grazing, schlick_weight(cosine));
    if HAS_GLASS && bsdf.glass > 0.0 {
        share += bsdf.glass * fresnel_dielectric(cosine, bsdf.eta);
    }
    return share;
}

fn blinn_phong(bsdf: Bsdf, roughness: f32, incoming: vec3f) -> vec3f {
    let half = normalize_or_zero(bsdf.outgoing + incoming);
    let alpha = max(roughness * roughness, LEAST_HIGHLIGHT_ALPHA);
    let exponent = 2.0 / (alpha * alpha) - 2.0;
    let highlight = (exponent + 8.0) / (8.0 * PI) * pow(max(half.z, 1e-6), exponent);
    return (bsdf.diffuse / PI + mirror_share(bsdf, dot(incoming, half)) * highlight) * max(incoming.z, 0.0);
}

fn direct_light(surface: Surface, object: u32, bsdf: Bsdf, roughness: f32, media: vec4u) -> vec3f {
    var radiance = product(bsdf.diffuse, frame.ambient);
    for (var index = 0u; index < frame.sun_count + frame.lamp_count + frame.point_emitter_count; index++) {
        let light = whitted_light(index, surface.point);
        let light_object = whitted_light_object(index);
        let lit = product(blinn_phong(bsdf, roughness, light.direction * bsdf.basis), light.radiance);
        if light_object != object && any(lit > vec3f(0.0)) {
            let is_shaded = occluded(depart(surface, light.direction, false, media), light, light_object);
            radiance += select(lit, vec3f(0.0), is_shaded);
        }
    }
    return radiance;
}

fn keep_branch(branches: ptr<function, Branches>, branch: Branch) {
    var lightest = 0u;
    for (var index = 1u; index < MOST_BRANCHES; index++) {
        if max_element((*branches)[index].weight) < max_element((*branches)[lightest].weight) {
            lightest = index;
        }
    }
    if max_element(branch.weight) > max(max_element((*branches)[lightest].weight), LEAST_WEIGHT) {
        (*branches)[lightest] = branch;
    }
}

fn take_heaviest(branches: ptr<function, Branches>) -> Branch {
    var heaviest = 0u;
    for (var index = 1u; index < MOST_BRANCHES; index++) {
        if max_element((*branches)[index].weight) > max_element((*branches)[heaviest].weight) {
            heaviest = index;
        }
    }
    let branch = (*branches)[heaviest];
    (*branches)[heaviest].weight = vec3f(0.0);
    return branch;
}

fn split(branches: ptr<function, Branches>, branch: Branch, surface: Surface, bsdf: Bsdf, crossing: Crossing) {
    let normal = bsdf.basis[2];
    let reflected = depart(surface, normalize(reflect(branch.ray.direction, normal)), false, branch.media);
    let mirrored = product(branch.weight, mirror_share(bsdf, bsdf.outgoing.z));
    keep_branch(branches, Branch(ray_from(reflected), branch.media, mirrored, branch.bounces + 1u));
    if HAS_GLASS && bsdf.glass > 0.0 {
        let direction = normalize_or_zero(refract(branch.ray.direction, normal, 1.0 / bsdf.eta));
        let share = bsdf.glass * (1.0 - fresnel_dielectric(bsdf.outgoing.z, bsdf.eta)) / (bsdf.eta * bsdf.eta);
        let weight = branch.weight * share * length_squared(direction);
        let refracted = depart(surface, direction, true, crossing.beyond);
        keep_branch(branches, Branch(ray_from(refracted), crossing.beyond, weight, branch.bounces + 1u));
    }
}

fn follow_branch(branches: ptr<function, Branches>, branch: Branch) -> vec3f {
    let hit = trace(branch.ray);
    if hit.slot == NONE {
        return evaluate_sky(branch.ray.direction).value;
    }
    let object = load_object(hit.object);
    var material = load_material(object.material);
    let surface = surface_at(branch.ray, hit, object);
    let crossing = cross_boundary(branch.media, material.medium, surface.is_front);
    var radiance = select(vec3f(0.0), material.emission, surface.is_front);
    if crossing.is_invisible {
        keep_branch(branches, Branch(ray_past(branch.ray, hit), crossing.beyond, branch.weight, branch.bounces));
    } else if branch.bounces < frame.max_bounces {
        let roughness = material.roughness;
        material.roughness = 0.0;
        let bsdf = bsdf_at(surface, material, -branch.ray.direction, crossing.eta);
        radiance += direct_light(surface, hit.object, bsdf, roughness, branch.media);
        if bsdf.chances.x < 1.0 {
            split(branches, branch, surface, bsdf, crossing);
        }
    }
    return radiance;
}

fn whitted_radiance(pixel: vec2u, index: u32) -> vec3f {
    let departure = camera_ray(pixel, start_sampler(pixel, index, frame.seed));
    var branches = Branches();
    var branch = Branch(ray_from(departure), departure.media, vec3f(1.0), 0u);
    var radiance = vec3f(0.0);
    for (var rays = 0u; rays < MOST_RAYS && max_element(branch.weight) > 0.0; rays++) {
        radiance += product(branch.weight, follow_branch(&branches, branch));
        branch = take_heaviest(&branches);
    }
    return radiance;
}
