// A material at one point, seen from one direction, as a mixture of lobes. Twin of src/cpu/bsdf.rs.

const LEAST_ALPHA = 1e-3;

struct Bsdf {
    basis: mat3x3f,
    outgoing: vec3f,
    diffuse: vec3f,
    head_on: vec3f,
    grazing: vec3f,
    glass: f32,
    eta: f32,
    alpha: vec2f,
    // The chances of drawing from the diffuse, the specular and the glass lobe.
    chances: vec3f,
}

struct Bounce {
    direction: vec3f,
    weight: vec3f,
    pdf: f32,
    transmitted: bool,
}

fn reflecting_normal(shading: vec3f, geometric: vec3f, outgoing: vec3f) -> vec3f {
    let reflected = reflect(-outgoing, shading);
    let shortfall = min(0.9 * dot(outgoing, geometric), 0.01) - dot(reflected, geometric);
    if !HAS_NORMALS || shortfall <= 0.0 {
        return shading;
    }
    return normalize(outgoing + normalize(reflected + shortfall * geometric));
}

fn bsdf_at(surface: Surface, material: Material, outgoing: vec3f, eta: f32) -> Bsdf {
    var bsdf = Bsdf();
    let color = product(material.color, surface.color.rgb);
    let is_diffuse = !(HAS_METAL || HAS_GLASS) || material.kind == DIFFUSE;
    if is_diffuse {
        bsdf.basis = basis_around(surface.shading_normal);
        bsdf.diffuse = color;
        bsdf.chances.x = 1.0;
        return bsdf;
    }
    bsdf.basis = basis_around(reflecting_normal(surface.shading_normal, surface.normal, outgoing));
    let local = outgoing * bsdf.basis;
    bsdf.outgoing = vec3f(local.xy, clamp(local.z, 1e-6, 1.0));
    let alpha = material.roughness * material.roughness;
    bsdf.alpha = vec2f(select(0.0, alpha, alpha >= LEAST_ALPHA));
    if HAS_METAL && material.kind == METAL {
        var gain = vec3f(1.0);
        if HAS_ROUGH_METAL && is_rough(bsdf) {
            let albedo = specular_albedo(bsdf.outgoing.z, material.roughness);
            gain += color * (1.0 / (albedo.x + albedo.y) - 1.0);
        }
        bsdf.head_on = color * gain;
        bsdf.grazing = gain;
        bsdf.chances.y = 1.0;
    } else if HAS_GLASS {
        bsdf.glass = 1.0;
        if HAS_ROUGH_GLASS && is_rough(bsdf) {
            bsdf.glass /= glass_albedo(bsdf.outgoing.z, material.roughness, eta);
        }
        bsdf.eta = eta;
        bsdf.chances.z = 1.0;
    }
    return bsdf;
}

fn is_rough(bsdf: Bsdf) -> bool {
    return (HAS_ROUGH_METAL || HAS_ROUGH_GLASS) && bsdf.alpha.x > 0.0;
}

fn takes_light_samples(bsdf: Bsdf) -> bool {
    return is_rough(bsdf) || any(bsdf.diffuse != vec3f(0.0));
}

fn lit_side(bsdf: Bsdf) -> vec3f {
    return select(bsdf.basis[2], vec3f(0.0), HAS_ROUGH_GLASS && bsdf.chances.z > 0.0);
}

fn add_lobe(sum: ptr<function, Response>, lobe: Response, weight: f32, chance: f32) {
    (*sum).value += lobe.value * weight;
    (*sum).pdf += lobe.pdf * chance;
}

fn evaluate_bsdf(bsdf: Bsdf, incoming: vec3f) -> Response {
    var sum = Response();
    add_lobe(&sum, evaluate_diffuse(bsdf.diffuse, incoming), 1.0, bsdf.chances.x);
    if HAS_ROUGH_METAL && is_rough(bsdf) && bsdf.chances.y > 0.0 {
        let specular = evaluate_specular(bsdf.head_on, bsdf.grazing, bsdf.alpha, bsdf.outgoing, incoming);
        add_lobe(&sum, specular, 1.0, bsdf.chances.y);
    }
    if HAS_ROUGH_GLASS && is_rough(bsdf) && bsdf.chances.z > 0.0 {
        add_lobe(&sum, evaluate_glass(bsdf.eta, bsdf.alpha, bsdf.outgoing, incoming), bsdf.glass, bsdf.chances.z);
    }
    return sum;
}

fn sample_bsdf(bsdf: Bsdf, random: vec3f) -> Bounce {
    var incoming = sample_cosine(random.xy);
    if (HAS_METAL || HAS_GLASS) && random.z >= bsdf.chances.x {
        var half = vec3f(0.0, 0.0, 1.0);
        if is_rough(bsdf) {
            half = sample_visible_normal(bsdf.outgoing, bsdf.alpha, random.xy);
        }
        var weight: vec3f;
        let before_glass = bsdf.chances.x + bsdf.chances.y;
        if HAS_GLASS && random.z >= before_glass {
            incoming = sample_glass(bsdf.eta, bsdf.outgoing, half, reuse(random.z, before_glass, bsdf.chances.z));
            weight = vec3f(bsdf.glass / bsdf.chances.z / select(1.0, bsdf.eta * bsdf.eta, incoming.z < 0.0));
        } else {
            incoming = reflect(-bsdf.outgoing, half);
            incoming.z = max(incoming.z, 0.0);
            weight = mix(bsdf.head_on, bsdf.grazing, schlick_weight(bsdf.outgoing.z)) / bsdf.chances.y;
        }
        if incoming.z == 0.0 {
            return Bounce();
        }
        if !is_rough(bsdf) {
            return Bounce(normalize(bsdf.basis * incoming), weight, 0.0, incoming.z < 0.0);
        }
    }
    let response = evaluate_bsdf(bsdf, incoming);
    if response.pdf <= 0.0 {
        return Bounce();
    }
    return Bounce(normalize(bsdf.basis * incoming), response.value / response.pdf, response.pdf, incoming.z < 0.0);
}
