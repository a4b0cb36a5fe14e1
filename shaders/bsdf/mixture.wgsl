// Evaluates and samples the sum of a BSDF's lobes. Directions are in world space, unless they are called `incoming` or
// `outgoing`.
//
// Twin: src/cpu/bsdf/mixture.rs
// Uses: bsdf/flags, bsdf/layers, bsdf/lobes, bsdf/microfacet, bsdf/thin_film, math/basis, math/vector, prelude/scene
// Uses: prelude/types, sampling/sampler, sampling/warp, texture/material

// The zero value is a sample that failed, whose weight ends the path.
struct BsdfSample {
    direction: vec3f,
    // The BSDF times its cosine, over the pdf: what the path's throughput is multiplied by.
    weight: vec3f,
    // Per steradian, over all lobes that could have chosen the direction. A delta lobe has none.
    pdf: f32,
    // One of the bits in bsdf/flags.wgsl.
    lobe: u32,
    // The share of `weight` that comes from sharp lobes.
    sharp_share: vec3f,
}

// A `BsdfEval` of several lobes, and the part of its value that comes from sharp ones.
struct MixtureEval {
    value: vec3f,
    pdf: f32,
    sharp: vec3f,
}

// Whether the lobes below the coat are glossy ones, rather than delta.
fn is_rough(bsdf: Bsdf) -> bool {
    return (HAS_ROUGH_SPECULAR || HAS_ROUGH_GLASS) && bsdf.alpha.x > 0.0;
}

fn is_translucent(bsdf: Bsdf) -> bool {
    return HAS_DIFFUSE_TRANSMISSION && any(bsdf.translucent != vec3f(0.0));
}

// The share of the matte lobes' samples that stay on the viewer's side.
fn near_share(bsdf: Bsdf) -> f32 {
    if !is_translucent(bsdf) {
        return 1.0;
    }
    let near = max_element(bsdf.diffuse + bsdf.sheen);
    return near / max(near + max_element(bsdf.translucent), LEAST_NORMAL);
}

// Of sampling a matte reflection, which a `random.z` below it does.
fn near_probability(bsdf: Bsdf) -> f32 {
    return bsdf.probabilities.x * near_share(bsdf);
}

// The set of lobes that `evaluate_bsdf` sees. A surface without any has no use for a light sample.
fn non_delta_lobes(bsdf: Bsdf) -> u32 {
    let transmits = (HAS_ROUGH_GLASS || HAS_THIN_WALLS) && is_rough(bsdf) && bsdf.probabilities.z > 0.0;
    return select(0u, DIFFUSE_REFLECTION, any(bsdf.diffuse + bsdf.sheen != vec3f(0.0)))
        | select(0u, DIFFUSE_TRANSMISSION, is_translucent(bsdf))
        | select(0u, GLOSSY_REFLECTION, is_rough(bsdf) || bsdf.coat_alpha > 0.0)
        | select(0u, GLOSSY_TRANSMISSION, transmits);
}

// Whether light from `direction` comes through the surface, by a lobe that is not delta.
fn is_transmitted(bsdf: Bsdf, direction: vec3f) -> bool {
    return (non_delta_lobes(bsdf) & TRANSMISSION) != 0u && dot(direction, bsdf.basis[2]) < 0.0;
}

// The share of light that goes straight on: where the surface is not, and through where it is.
fn transparency(material: Material, bsdf: Bsdf) -> vec3f {
    return 1.0 - coverage(material) + coverage(material) * bsdf.through;
}

// How often a path goes straight on, rather than scatters. A film may let all of one colour through, and still needs
// paths for the others that it reflects. Square roots favour that reflection, which is all there is to see of a bubble.
fn pass_probability(material: Material, bsdf: Bsdf) -> f32 {
    if has_film(bsdf.thin_film) {
        let reflected = saturate(max_element(bsdf.f0));
        let shares = sqrt(vec2f(reflected, 1.0 - reflected));
        let passing = min(max_element(bsdf.through), shares.y / (shares.x + shares.y));
        return 1.0 - coverage(material) + coverage(material) * passing;
    }
    return min(max_element(transparency(material, bsdf)), 1.0);
}

// Diffuse, sheen and the translucent lobe, which are all sampled by the cosine.
fn evaluate_matte(bsdf: Bsdf, incoming: vec3f) -> BsdfEval {
    if is_translucent(bsdf) && incoming.z < 0.0 {
        let far = evaluate_diffuse(bsdf.translucent / bsdf.eta_scale, -incoming);
        return BsdfEval(far.value, far.pdf * (1.0 - near_share(bsdf)));
    }
    var matte = evaluate_diffuse(bsdf.diffuse, incoming);
    matte.pdf *= near_share(bsdf);
    if HAS_PLASTIC {
        matte.value *= (1.0 - bsdf.falloff * schlick_weight(incoming.z)) / (1.0 - bsdf.falloff / 21.0);
    }
    if HAS_SHEEN && incoming.z > 0.0 && any(bsdf.sheen != vec3f(0.0)) {
        matte.value += bsdf.sheen * sheen_lobe(bsdf.outgoing, incoming, bsdf.sheen_roughness);
    }
    return matte;
}

// A GGX `lobe` of the base, with the facets that it really has.
fn with_facets(bsdf: Bsdf, lobe: BsdfEval, incoming: vec3f) -> BsdfEval {
    if !HAS_BECKMANN || !bsdf.is_beckmann {
        return lobe;
    }
    let across = select(vec3f(incoming.xy, -incoming.z), incoming * bsdf.eta, bsdf.glass > 0.0);
    let half = bsdf.outgoing + select(across, incoming, incoming.z > 0.0);
    return BsdfEval(lobe.value * beckmann_over_ggx(half, bsdf.outgoing, incoming, bsdf.alpha), lobe.pdf);
}

// Rough glass, with its reflection; or a rough thin wall, which transmits the mirror image of a reflection, as
// KHR_materials_transmission defines.
fn evaluate_transmission(bsdf: Bsdf, incoming: vec3f) -> BsdfEval {
    if HAS_ROUGH_GLASS && (!HAS_THIN_WALLS || bsdf.glass > 0.0) {
        var glass = evaluate_glass(bsdf.eta, bsdf.alpha, bsdf.outgoing, incoming);
        if has_film(bsdf.thin_film) {
            let half = normalize_or_zero(bsdf.outgoing + incoming * select(bsdf.eta, 1.0, incoming.z > 0.0));
            glass.value *= glass_tint(bsdf.thin_film, abs(dot(bsdf.outgoing, half)), bsdf.eta, incoming.z > 0.0);
        }
        let transmitted = bsdf.transmitted * (bsdf.eta * bsdf.eta / bsdf.eta_scale);
        return BsdfEval(glass.value * select(transmitted, vec3f(bsdf.glass), incoming.z > 0.0), glass.pdf);
    }
    if HAS_THIN_WALLS {
        let mirrored = vec3f(incoming.xy, -incoming.z);
        return evaluate_specular(bsdf.transmitted, bsdf.transmitted, bsdf.alpha, bsdf.outgoing, mirrored);
    }
    return BsdfEval();
}

// It has a normal of its own, but lights are sampled only above the base's.
fn evaluate_coat(bsdf: Bsdf, direction: vec3f) -> BsdfEval {
    let basis = basis_around(bsdf.coat_normal);
    let outgoing = local_view(basis, bsdf.basis * bsdf.outgoing);
    let coat = evaluate_specular(vec3f(COAT_F0), vec3f(1.0), vec2f(bsdf.coat_alpha), outgoing, direction * basis);
    let is_lit = dot(direction, bsdf.basis[2]) > 0.0;
    return BsdfEval(coat.value * select(0.0, bsdf.coat, is_lit), coat.pdf);
}

fn add_lobe(sum: ptr<function, MixtureEval>, lobe: BsdfEval, probability: f32, alpha: f32) {
    (*sum).sharp += select(vec3f(0.0), lobe.value, alpha < SHARP_ALPHA);
    (*sum).value += lobe.value;
    (*sum).pdf += lobe.pdf * probability;
}

// The sum of all lobes but the delta ones, for light from `direction`, and the density with which `sample_bsdf` would
// choose that.
fn evaluate_bsdf(bsdf: Bsdf, direction: vec3f) -> MixtureEval {
    let incoming = direction * bsdf.basis;
    var sum = MixtureEval();
    add_lobe(&sum, evaluate_matte(bsdf, incoming), bsdf.probabilities.x, 1.0);
    if HAS_ROUGH_SPECULAR && is_rough(bsdf) && bsdf.probabilities.y > 0.0 {
        let exact = fresnel_correction(bsdf, 0.5 * length(bsdf.outgoing + incoming));
        let specular = evaluate_specular(bsdf.f0 + exact, bsdf.f90 + exact, bsdf.alpha, bsdf.outgoing, incoming);
        add_lobe(&sum, with_facets(bsdf, specular, incoming), bsdf.probabilities.y, bsdf.alpha.y);
    }
    if is_rough(bsdf) && bsdf.probabilities.z > 0.0 {
        let transmission = with_facets(bsdf, evaluate_transmission(bsdf, incoming), incoming);
        add_lobe(&sum, transmission, bsdf.probabilities.z, bsdf.alpha.y);
    }
    if HAS_CLEARCOAT && bsdf.coat_alpha > 0.0 {
        add_lobe(&sum, evaluate_coat(bsdf, direction), bsdf.probabilities.w, bsdf.coat_alpha);
    }
    return sum;
}

// Samples the specular, the transmitting or the coat lobe, as `random.z` says. A delta sample is complete. Of a glossy
// one only the direction counts, and `sample_bsdf` works out the rest.
fn sample_microfacet(bsdf: Bsdf, random: vec3f) -> BsdfSample {
    let probabilities = bsdf.probabilities;
    let is_coat = HAS_CLEARCOAT && random.z >= probabilities.x + probabilities.y + probabilities.z;
    let transmits = (HAS_GLASS || HAS_THIN_WALLS) && !is_coat && random.z >= probabilities.x + probabilities.y;
    var basis = bsdf.basis;
    var outgoing = bsdf.outgoing;
    var alpha = bsdf.alpha;
    var probability = select(probabilities.y, probabilities.z, transmits);
    var weight = mix(bsdf.f0, bsdf.f90, schlick_weight(outgoing.z)) + fresnel_correction(bsdf, outgoing.z);
    if is_coat {
        basis = basis_around(bsdf.coat_normal);
        outgoing = local_view(basis, bsdf.basis * bsdf.outgoing);
        alpha = vec2f(bsdf.coat_alpha);
        probability = probabilities.w;
        weight = vec3f(bsdf.coat * mix(COAT_F0, 1.0, schlick_weight(outgoing.z)));
    }
    var half = vec3f(0.0, 0.0, 1.0);
    let is_glossy = (HAS_ROUGH_SPECULAR || HAS_ROUGH_GLASS) && alpha.x > 0.0;
    if is_glossy {
        half = sample_visible_normal(outgoing, alpha, random.xy);
    }
    var incoming = reflect(-outgoing, half);
    incoming.z = max(incoming.z, 0.0) * select(1.0, -1.0, transmits);
    if HAS_GLASS && transmits && bsdf.glass > 0.0 {
        let choice = remap(random.z, probabilities.x + probabilities.y, probability);
        incoming = sample_glass(bsdf.eta, outgoing, half, choice);
        weight = select(vec3f(bsdf.glass), bsdf.transmitted / bsdf.eta_scale, incoming.z < 0.0);
        if has_film(bsdf.thin_film) && !is_glossy {
            weight *= glass_tint(bsdf.thin_film, outgoing.z, bsdf.eta, incoming.z > 0.0);
        }
    }
    if incoming.z == 0.0 || probability <= 0.0 {
        return BsdfSample();
    }
    let side = select(~TRANSMISSION, TRANSMISSION, incoming.z < 0.0);
    let lobe = select(DELTA, GLOSSY, is_glossy) & side;
    return BsdfSample(normalize(basis * incoming), weight / probability, 0.0, lobe, vec3f(1.0));
}

fn sample_matte(bsdf: Bsdf, random: vec3f) -> vec3f {
    let is_far = is_translucent(bsdf) && random.z >= near_probability(bsdf);
    return normalize(bsdf.basis * sample_cosine(random.xy)) * select(1.0, -1.0, is_far);
}

// Chooses a lobe by `random.z`, and a direction from it by `random.xy`; the matte lobes' is given. Unless that is a
// delta lobe, the weight is that of all lobes together over their joint density, which is MIS among them.
fn sample_lobes(bsdf: Bsdf, random: vec3f, matte_direction: vec3f) -> BsdfSample {
    var direction = matte_direction;
    var lobe = DIFFUSE_REFLECTION;
    if HAS_GLOSS && random.z >= bsdf.probabilities.x {
        let sampled = sample_microfacet(bsdf, random);
        if (sampled.lobe & GLOSSY) == 0u {
            return sampled;
        }
        direction = sampled.direction;
        lobe = GLOSSY_REFLECTION;
    }
    let evaluated = evaluate_bsdf(bsdf, direction);
    if evaluated.pdf <= 0.0 {
        return BsdfSample();
    }
    // A coat has a normal of its own, so even its reflection may lie below the base.
    let far_lobe = select(GLOSSY_TRANSMISSION, DIFFUSE_TRANSMISSION, is_translucent(bsdf));
    lobe = select(lobe, far_lobe, is_transmitted(bsdf, direction));
    let sharp_share = evaluated.sharp / max(evaluated.value, vec3f(LEAST_NORMAL));
    return BsdfSample(direction, evaluated.value / evaluated.pdf, evaluated.pdf, lobe, sharp_share);
}

fn sample_bsdf(bsdf: Bsdf, random: vec3f) -> BsdfSample {
    return sample_lobes(bsdf, random, sample_matte(bsdf, random));
}
