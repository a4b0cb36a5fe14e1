// The path tracer, as a state that each traced ray advances. Twin of src/cpu/path.rs.

const SURE_BOUNCES = 4u;

struct Path {
    source: Sampler,
    ray: Ray,
    media: vec4u,
    radiance: vec3f,
    throughput: vec3f,
    compression: f32,
    bounces: u32,
    pdf: f32,
    lit_side: vec3f,
    is_shadow: bool,
    pending_light: vec3f,
    next: Departure,
}

fn start_path(pixel: vec2u, index: u32) -> Path {
    var path = Path();
    path.source = start_sampler(pixel, index, frame.seed);
    let departure = camera_ray(pixel, path.source);
    path.ray = ray_from(departure);
    path.media = departure.media;
    path.throughput = vec3f(1.0);
    path.compression = 1.0;
    return path;
}

fn mis_weight(pdf: f32, other_pdf: f32) -> f32 {
    if pdf == 0.0 {
        return 1.0;
    }
    let ratio = min(other_pdf / pdf, 1e18);
    return 1.0 / (1.0 + ratio * ratio);
}

fn gather_distant(path: ptr<function, Path>) {
    let ray = (*path).ray;
    let chance = 1.0 - tree_chance(Receiver(ray.origin, (*path).lit_side));
    let sky = evaluate_sky(ray.direction);
    var radiance = sky.value * mis_weight((*path).pdf, chance * sky.pdf);
    for (var index = 0u; HAS_SUNS && index < frame.sun_count; index++) {
        let sun = evaluate_sun(load_sun(index), ray.direction);
        radiance += sun.value * mis_weight((*path).pdf, chance * sun.pdf);
    }
    (*path).radiance += product((*path).throughput, radiance);
}

fn gather_emission(path: ptr<function, Path>, hit: Hit, object: Object, surface: Surface, material: Material) {
    if !HAS_EMISSION || !surface.is_front || all(material.emission == vec3f(0.0)) {
        return;
    }
    var weight = 1.0;
    if (*path).pdf > 0.0 {
        weight = mis_weight((*path).pdf, light_pdf(Receiver((*path).ray.origin, (*path).lit_side), hit, object, surface));
    }
    (*path).radiance += product((*path).throughput, material.emission) * weight;
}

fn aim_at_light(path: ptr<function, Path>, surface: Surface, bsdf: Bsdf, crossing: Crossing) {
    let light = sample_light(Receiver(surface.point, lit_side(bsdf)), draw((*path).source, LIGHT_DRAW, (*path).bounces));
    if light.pdf <= 0.0 {
        return;
    }
    let incoming = light.direction * bsdf.basis;
    let response = evaluate_bsdf(bsdf, incoming);
    let weight = select(mis_weight(light.pdf, response.pdf), 1.0, light.is_point);
    (*path).pending_light = product((*path).throughput, response.value) * light.radiance * (weight / light.pdf);
    if any((*path).pending_light != vec3f(0.0)) {
        let transmitted = HAS_GLASS && incoming.z < 0.0;
        (*path).media = select((*path).media, crossing.beyond, transmitted);
        (*path).ray = shadow_ray(depart(surface, light.direction, transmitted, (*path).media), light);
        (*path).is_shadow = true;
    }
}

fn play_roulette(path: ptr<function, Path>) {
    let survival = min(max_element((*path).throughput) * (*path).compression, 0.95);
    let survives = draw((*path).source, ROULETTE_DRAW, (*path).bounces).x < survival;
    (*path).throughput = select(vec3f(0.0), (*path).throughput / survival, survives);
}

fn scatter(path: ptr<function, Path>, surface: Surface, material: Material, crossing: Crossing) {
    let bsdf = bsdf_at(surface, material, -(*path).ray.direction, crossing.eta);
    let media = (*path).media;
    if (HAS_LIGHT_TREE || HAS_SKY_IMAGE || HAS_SUNS) && takes_light_samples(bsdf) {
        aim_at_light(path, surface, bsdf, crossing);
    }
    let bounce = sample_bsdf(bsdf, draw((*path).source, SCATTER_DRAW, (*path).bounces));
    let transmitted = HAS_GLASS && bounce.transmitted;
    (*path).next = depart(surface, bounce.direction, transmitted, select(media, crossing.beyond, transmitted));
    (*path).throughput = product((*path).throughput, bounce.weight);
    (*path).compression *= select(1.0, crossing.eta * crossing.eta, transmitted);
    (*path).pdf = bounce.pdf;
    (*path).lit_side = lit_side(bsdf);
    if (*path).bounces >= SURE_BOUNCES {
        play_roulette(path);
    }
    (*path).bounces++;
}

fn advance_path(path: ptr<function, Path>, hit: Hit) -> bool {
    let was_shadow = (HAS_LIGHT_TREE || HAS_SKY_IMAGE || HAS_SUNS) && (*path).is_shadow;
    if hit.slot == NONE {
        if !was_shadow {
            gather_distant(path);
            return true;
        }
        (*path).radiance += (*path).pending_light;
    } else if !(*path).ray.any_hit {
        let object = load_object(hit.object);
        let material = load_material(object.material);
        let surface = surface_at((*path).ray, hit, object);
        let crossing = cross_boundary((*path).media, material.medium, surface.is_front);
        if !was_shadow {
            gather_emission(path, hit, object, surface, material);
        }
        if crossing.is_invisible {
            (*path).ray = ray_past((*path).ray, hit);
            (*path).media = crossing.beyond;
            return false;
        }
        if !was_shadow {
            if (*path).bounces == frame.max_bounces {
                return true;
            }
            scatter(path, surface, material, crossing);
            if (*path).is_shadow {
                return false;
            }
        }
    }
    (*path).is_shadow = false;
    (*path).ray = ray_from((*path).next);
    (*path).media = (*path).next.media;
    return all((*path).throughput == vec3f(0.0));
}
