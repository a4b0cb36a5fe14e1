// Chooses among all the lights. Twin of src/cpu/lights.rs.

struct Receiver {
    point: vec3f,
    normal: vec3f,
}

fn importance(node: LightNode, receiver: Receiver) -> f32 {
    let offset = node.center - receiver.point;
    let squared = max(length_squared(offset), 1e-30);
    let nearness = inverseSqrt(squared);
    let faces_it = saturate((dot(receiver.normal, offset) + 0.9999 * node.radius) * nearness);
    var seen = select(faces_it, 1.0, all(receiver.normal == vec3f(0.0)));
    if HAS_FLAT_EMITTERS || HAS_LAMPS {
        seen *= saturate((node.radius - dot(node.axis, offset)) * nearness + node.spread);
    }
    return node.power * seen / (squared + 0.25 * node.radius * node.radius);
}

fn tree_chance(receiver: Receiver) -> f32 {
    if !HAS_LIGHT_TREE || !(HAS_SKY_IMAGE || HAS_SUNS) {
        return f32(HAS_LIGHT_TREE);
    }
    let near = importance(load_light_node(0u), receiver);
    return select(0.0, clamp(near / (near + frame.distant_irradiance), 0.2, 0.8), near > 0.0);
}

fn child_chances(first: LightNode, second: LightNode, receiver: Receiver) -> vec2f {
    let weights = vec2f(importance(first, receiver), importance(second, receiver));
    return weights / max(weights.x + weights.y, LEAST_NORMAL);
}

fn sample_light(receiver: Receiver, random: vec3f) -> LightSample {
    var chance = tree_chance(receiver);
    if (HAS_SKY_IMAGE || HAS_SUNS) && random.z >= chance {
        var distant = sample_distant(vec3f(random.xy, reuse(random.z, chance, 1.0 - chance)));
        distant.pdf *= 1.0 - chance;
        return distant;
    }
    if !HAS_LIGHT_TREE {
        return LightSample();
    }
    var rest = reuse(random.z, 0.0, chance);
    var link = load_light_node(0u).link;
    while HAS_LIGHT_CHOICE && link < LEAF && chance > 0.0 {
        let first = load_light_node(link);
        let second = load_light_node(link + 1u);
        let chances = child_chances(first, second, receiver);
        let takes_first = rest < chances.x;
        let taken = select(chances.y, chances.x, takes_first);
        rest = reuse(rest, select(chances.x, 0.0, takes_first), taken);
        link = select(second.link, first.link, takes_first);
        chance *= taken;
    }
    if chance <= 0.0 {
        return LightSample();
    }
    var light = sample_emitter(load_emitter(link - LEAF), receiver.point, random.xy);
    light.pdf *= chance;
    return light;
}

fn light_pdf(receiver: Receiver, hit: Hit, object: Object, surface: Surface) -> f32 {
    let first_emitter = select(NONE, load_first_emitter(hit.object), HAS_FLAT_EMITTERS || HAS_SPHERE_EMITTERS || HAS_CAPSULE_EMITTERS);
    if !HAS_LIGHT_TREE || first_emitter == NONE || !(surface.is_front || surface.is_flat) {
        return 0.0;
    }
    let index = first_emitter + hit.id - object.first_id;
    var trail = load_emitter(index).trail;
    var chance = tree_chance(receiver);
    var link = load_light_node(0u).link;
    while HAS_LIGHT_CHOICE && link < LEAF {
        let first = load_light_node(link);
        let second = load_light_node(link + 1u);
        let chances = child_chances(first, second, receiver);
        let takes_first = (trail & 1u) == 0u;
        chance *= select(chances.y, chances.x, takes_first);
        link = select(second.link, first.link, takes_first);
        trail >>= 1u;
    }
    let spot = Spot(surface.point, surface.normal, surface.margin);
    return select(0.0, chance, link == LEAF + index) * emitter_pdf(load_primitive(hit.slot), object, receiver.point, spot);
}

fn mis_weight(pdf: f32, other_pdf: f32) -> f32 {
    if pdf == 0.0 {
        return 1.0;
    }
    let ratio = min(other_pdf / pdf, 1e18);
    return 1.0 / (1.0 + ratio * ratio);
}

fn distant_radiance(receiver: Receiver, direction: vec3f, pdf: f32) -> vec3f {
    let chance = 1.0 - tree_chance(receiver);
    let sky = evaluate_sky(direction);
    var radiance = sky.value * mis_weight(pdf, chance * sky.pdf);
    for (var index = 0u; HAS_SUNS && index < frame.sun_count + opaque_zero; index++) {
        let sun = evaluate_sun(load_sun(index), direction);
        radiance += sun.value * mis_weight(pdf, chance * sun.pdf);
    }
    return radiance;
}

fn shadow_ray(departure: Departure, light: LightSample) -> Ray {
    var ray = ray_from(departure);
    if !light.is_distant {
        ray.end = length(light.end - ray.origin);
        ray.direction = (light.end - ray.origin) / max(ray.end, LEAST_NORMAL);
    }
    ray.any_hit = !HAS_GLASS || departure.media.x == 0u;
    return ray;
}
