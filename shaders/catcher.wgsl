// The shadow on a shadow catcher. Twin of src/cpu/catcher.rs.

const CANDIDATES = 8u;

struct Reservoir {
    light: LightSample,
    total: f32,
    random: f32,
}

fn offer(reservoir: ptr<function, Reservoir>, light: LightSample, irradiance: vec3f) {
    let weight = element_sum(irradiance);
    if weight <= 0.0 {
        return;
    }
    (*reservoir).total += weight;
    let chance = weight / (*reservoir).total;
    if (*reservoir).random < chance {
        (*reservoir).light = light;
        (*reservoir).random = reuse((*reservoir).random, 0.0, chance);
    } else {
        (*reservoir).random = reuse((*reservoir).random, chance, 1.0 - chance);
    }
}

fn typical_light(receiver: Receiver, source: Sampler) -> LightSample {
    var reservoir = Reservoir(LightSample(), 0.0, draw(source, ROULETTE_DRAW, 0u).x);
    for (var candidate = 0u; candidate < CANDIDATES; candidate++) {
        let stratified = Sampler(source.key, (source.reversed_index >> 3u) | reverseBits(candidate));
        let light = sample_light(receiver, draw(stratified, LIGHT_DRAW, 0u));
        if light.pdf > 0.0 {
            let matte = evaluate_diffuse(light.radiance, vec3f(0.0, 0.0, dot(light.direction, receiver.normal)));
            let weight = select(1.0, mis_weight(light.pdf, matte.pdf), light.is_distant && !light.is_point);
            offer(&reservoir, light, matte.value * weight / light.pdf);
        }
        let local = sample_cosine(draw(stratified, SCATTER_DRAW, 0u).xy);
        let direction = basis_around(receiver.normal) * local;
        let bounced = LightSample(direction, vec3f(0.0), 1.0, vec3f(0.0), true, false);
        offer(&reservoir, bounced, distant_radiance(receiver, direction, local.z / PI));
    }
    return reservoir.light;
}
