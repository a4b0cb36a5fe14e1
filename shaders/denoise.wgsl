// The built-in denoiser: the edge-avoiding à-trous filter of Dammertz et al. (2010), steered by each pixel's variance
// as in Schied et al., "Spatiotemporal Variance-Guided Filtering" (2017).
//
// It filters the light and not the colour, so textures stay sharp. The numbers in it were fitted for the least
// relative error at 16 samples, on the reference scenes, five models and an interior.
//
// Twin: src/denoise/atrous.rs
// Uses: film/variance, kernel/workarounds, prelude/types

@group(0) @binding(0) var<uniform> filtering: Filtering;
@group(0) @binding(1) var<storage, read> means: array<vec4f>;
@group(0) @binding(2) var<storage, read> counts: array<u32>;
@group(0) @binding(3) var<storage, read> features: array<DenoisingFeatures>;
@group(0) @binding(4) var<storage, read> before: array<FilterPixel>;
@group(0) @binding(5) var<storage, read_write> after: array<FilterPixel>;
@group(0) @binding(6) var<storage, read_write> denoised: array<vec4f>;
// A black surface still reflects some light, which dividing by its albedo would blow up.
const LEAST_TINT: f32 = 0.025;
// Keeps a pixel without noise from dividing by zero.
const LEAST_VARIANCE: f32 = 1e-20;
// With fewer, a pixel's own variance says little, and that among its neighbours stands in.
const FEWEST_SAMPLES: u32 = 4u;
// A variance that few samples have decided is too low more often than not, so it is raised by this share of that.
const RARITY: f32 = 1.5;
// With this many, the result is half the raw pixel.
const HALF_FADED_SAMPLES: f32 = 384.0;

// Beyond the picture, the nearest pixel stands in.
fn index_near(pixel: vec2i) -> u32 {
    let inside = vec2u(clamp(pixel, vec2i(0), vec2i(filtering.size) - 1));
    return inside.y * filtering.size.x + inside.x;
}

// Much like exp(-distance), but it reaches zero.
fn falloff(distance: f32) -> f32 {
    var weight = max(1.0 - distance / 8.0, 0.0);
    weight *= weight;
    weight *= weight;
    return weight * weight;
}

// Sobol samples converge faster than their variance says.
fn trust_in_variance(count: u32) -> f32 {
    return min(pow(16.0 / f32(max(count, 1u)), 0.15), 1.0);
}

// The pixel's colour over its albedo.
fn demodulated(index: u32) -> FilterPixel {
    let feature = features[index];
    let mean = means[index];
    let tint = feature.albedo + feature.glow + LEAST_TINT;
    let level = brightness(vec4f(tint, 0.0));
    let light = vec4f(min(mean.rgb / tint, vec3f(BRIGHTEST_SQUARED)), mean.a);
    let alpha_variance = mean.a * (1.0 - mean.a) / f32(max(counts[index], 1u));
    let variance = feature.variance / (level * level);
    return FilterPixel(light, tint, variance, feature.normal, alpha_variance, 0.0, 0.0, 0.0, 0.0);
}

// From 0 to 1, which it reaches when a single sample has brought all the light.
fn relative_variance(pixel: FilterPixel) -> f32 {
    return min(pixel.variance / (brightness(pixel.light) * brightness(pixel.light) + LEAST_VARIANCE), 1.0);
}

// Adds what the pixel's neighbours say of its noise.
fn prefilter(pixel: vec2i) -> FilterPixel {
    var own = demodulated(index_near(pixel));
    var around = vec3f(0.0);
    var spread = vec2f(0.0);
    var offset = vec2f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let other = demodulated(index_near(pixel + vec2i(tap % 3 - 1, tap / 3 - 1)));
        let difference = vec2f(brightness(other.light) - brightness(own.light), other.light.a - own.light.a);
        around += vec3f(other.variance, other.alpha_variance, relative_variance(other)) / 9.0;
        offset += difference / 9.0;
        spread += difference * difference / 9.0;
        if tap % 2 == 1 || tap == 4 {
            own.patch_mean += brightness(other.light) / 5.0;
            own.patch_variance += other.variance * (1.0 + RARITY * relative_variance(other)) / 25.0;
        }
    }
    let count = counts[index_near(pixel)];
    let raised = own.variance * (1.0 + RARITY * relative_variance(own));
    var variances = vec2f(raised, mix(around.y, own.alpha_variance, 0.75));
    if count < FEWEST_SAMPLES {
        variances = 4.0 * max(around.xy, spread - offset * offset);
        own.patch_variance = variances.x;
    }
    own.variance = variances.x * trust_in_variance(count);
    own.alpha_variance = variances.y * trust_in_variance(count);
    own.patch_variance *= trust_in_variance(count);
    // Where light comes in rare samples, a patch that has had none would seem sure of it, and stay a dark blotch.
    own.doubt = 0.7 * around.z * around.z * around.z;
    return own;
}

// How far `light`, with these variances of its colour and its alpha, is from the pixel's own, beside their noise.
fn noise_distance(own: FilterPixel, light: vec4f, variances: vec2f, level: u32) -> f32 {
    let color = (light.rgb - own.light.rgb) * own.tint / brightness(vec4f(own.tint, 0.0));
    let alpha = light.a - own.light.a;
    let noise = vec2f(own.variance, own.alpha_variance) + 0.28 * variances + LEAST_VARIANCE;
    let distances = vec2f(dot(color, color) / 3.0, alpha * alpha) / noise;
    return distances.x / vec4f(11.3, 2.4, 0.44, 2.9)[level] + distances.y / vec4f(9.0, 5.0, 2.7, 1.5)[level];
}

fn normal_distance(own: FilterPixel, normal: vec3f, level: u32) -> f32 {
    return vec4f(5.5, 25.0, 110.0, 500.0)[level] * dot(normal - own.normal, normal - own.normal);
}

// Near 0 if the two differ by no more than their noise, as do the patches around them, and they face the same way.
fn tap_distance(own: FilterPixel, other: FilterPixel, level: u32) -> f32 {
    let apart = other.patch_mean - own.patch_mean;
    let patches = apart * apart / (own.patch_variance + other.patch_variance + LEAST_VARIANCE);
    return noise_distance(own, other.light, vec2f(other.variance, other.alpha_variance), level)
        + select(0.28, 0.36, level == 0u) * patches + normal_distance(own, other.normal, level);
}

fn tint_distance(own: FilterPixel, other: FilterPixel, level: u32) -> f32 {
    let tint = (own.tint - other.tint) / (own.tint + other.tint);
    return select(2.6, 0.7, level == 0u) * dot(tint, tint);
}

// Two taps on opposite sides may be taken together if their mean is like the pixel. That keeps a slope of the light or
// a curve of the surface, so those are filtered as widely as what is flat.
fn pair_distance(own: FilterPixel, one: FilterPixel, other: FilterPixel, level: u32) -> f32 {
    let variances = vec2f(one.variance + other.variance, one.alpha_variance + other.alpha_variance) / 4.0;
    return select(0.05, 4.1, level == 0u) * noise_distance(own, (one.light + other.light) / 2.0, variances, level)
        + normal_distance(own, (one.normal + other.normal) / 2.0, level);
}

fn is_inside(pixel: vec2i) -> bool {
    return all(pixel >= vec2i(0)) && all(pixel < vec2i(filtering.size));
}

// A weighted mean of 5 × 5 pixels, which lie 2^level apart.
fn atrous_step(pixel: vec2i, level: u32) -> FilterPixel {
    var own = before[index_near(pixel)];
    let least = own.variance + LEAST_VARIANCE;
    var change = vec4f(0.0);
    var variances = vec2f(own.variance, own.alpha_variance);
    var total = 1.0;
    for (var tap = 0; tap < 12; tap++) {
        let steps = vec2i(tap % 5 - 2, tap / 5 - 2);
        let offset = steps * i32(1u << level);
        let one = before[index_near(pixel + offset)];
        let other = before[index_near(pixel - offset)];
        let inside = vec2f(f32(is_inside(pixel + offset)), f32(is_inside(pixel - offset)));
        let alone = vec2f(tap_distance(own, one, level), tap_distance(own, other, level));
        let tints = vec2f(tint_distance(own, one, level), tint_distance(own, other, level));
        let together = pair_distance(own, one, other, level) + 0.26 * (alone.x + alone.y) + max(tints.x, tints.y);
        let distances = select(alone + tints, min(alone + tints, vec2f(together)), inside.x * inside.y > 0.0);
        // A neighbour that is far noisier holds a firefly, which would spread into a blotch.
        let steadiness = least / (least + 4e-4 * max(vec2f(one.variance, other.variance) - own.variance, vec2f(0.0)));
        let shape = falloff(select(0.19, 0.38, level == 0u) * f32(dot(steps, steps)));
        let weights = shape * inside * steadiness * vec2f(falloff(distances.x), falloff(distances.y));
        change += weights.x * (one.light - own.light) + weights.y * (other.light - own.light);
        variances += weights.x * weights.x * vec2f(one.variance, one.alpha_variance)
            + weights.y * weights.y * vec2f(other.variance, other.alpha_variance);
        total += weights.x + weights.y;
    }
    own.light += change / total;
    own.variance = variances.x / (total * total) + own.doubt * brightness(own.light) * brightness(own.light);
    own.alpha_variance = variances.y / (total * total);
    return own;
}

fn remodulated(pixel: vec2i) -> vec4f {
    let lit = before[index_near(pixel)];
    return lit.light * vec4f(lit.tint, 1.0);
}

// The albedo brings noise back along edges and in blended surfaces. This smooths it along the directions in which the
// picture varies least, and fades towards the raw pixel as that converges.
fn finish(pixel: vec2i) -> vec4f {
    let index = index_near(pixel);
    let own = remodulated(pixel);
    let trust = trust_in_variance(counts[index]);
    var noise = LEAST_VARIANCE;
    for (var tap = 0; tap < 9; tap++) {
        noise += trust * features[index_near(pixel + vec2i(tap % 3 - 1, tap / 3 - 1))].variance;
    }
    var change = vec3f(0.0);
    var total = 1.0;
    for (var direction = 0; direction < 4; direction++) {
        let offset = vec2i(direction % 3 - 1, direction / 3 - 1);
        var variation = 0.0;
        for (var tap = 0; tap < 9; tap++) {
            let middle = pixel + vec2i(tap % 3 - 1, tap / 3 - 1);
            let across = remodulated(middle + offset).rgb - remodulated(middle - offset).rgb;
            variation += dot(across, across);
        }
        let one = remodulated(pixel + offset).rgb;
        let other = remodulated(pixel - offset).rgb;
        let difference = (one + other) / 2.0 - own.rgb;
        // However noisy the light is, strong contrast is a texture's.
        let steps = 1.5 * dot(one - other, one - other) + 5.0 * dot(difference, difference);
        let contrast = steps / (brightness(own) * brightness(own) + LEAST_VARIANCE);
        let leap = dot(difference, difference) / (features[index].variance + LEAST_VARIANCE);
        let closeness = 1.0 / (1.0 + 0.3 * variation / noise + contrast + 0.018 * leap);
        let weight = select(2.0, 4.8, direction % 2 == 1) * closeness * closeness;
        change += weight * difference;
        total += weight;
    }
    let age = f32(counts[index]) / HALF_FADED_SAMPLES;
    let strength = filtering.strength / (1.0 + age * age);
    return max(means[index] + (own + vec4f(change / total, 0.0) - means[index]) * strength, vec4f(0.0));
}

// One dispatch for each step: the prefilter, each level, and the finish.
@compute @workgroup_size(8, 8)
fn denoise(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = vec2i(thread.xy);
    hide_zero(thread, true);
    let level = filtering.level + opaque_zero;
    if any(thread.xy >= filtering.size) {
        return;
    } else if level == 0u {
        after[index_near(pixel)] = prefilter(pixel);
    } else if level <= DENOISE_LEVELS {
        after[index_near(pixel)] = atrous_step(pixel, level - 1u);
    } else {
        denoised[index_near(pixel)] = finish(pixel);
    }
}
