// Evaluates and samples a mixture of lobes. Directions are in world space. Twin of src/cpu/bsdf.rs.

struct Bounce {
    direction: vec3f,
    weight: vec3f,
    pdf: f32,
    transmitted: bool,
}

fn is_rough(bsdf: Bsdf) -> bool {
    return (HAS_ROUGH_SPECULAR || HAS_ROUGH_GLASS) && bsdf.alpha.x > 0.0;
}

fn takes_light_samples(bsdf: Bsdf) -> bool {
    return is_rough(bsdf) || any(bsdf.diffuse + bsdf.sheen != vec3f(0.0)) || bsdf.coat_alpha > 0.0;
}

fn lit_side(bsdf: Bsdf) -> vec3f {
    return select(bsdf.basis[2], vec3f(0.0), is_rough(bsdf) && bsdf.chances.z > 0.0);
}

fn is_transmitted(bsdf: Bsdf, direction: vec3f) -> bool {
    return (HAS_ROUGH_GLASS || HAS_THIN_WALLS) && is_rough(bsdf) && bsdf.chances.z > 0.0 && dot(direction, bsdf.basis[2]) < 0.0;
}

fn passing_share(material: Material, bsdf: Bsdf) -> vec3f {
    return 1.0 - coverage(material) + coverage(material) * bsdf.through;
}

fn evaluate_matte(bsdf: Bsdf, incoming: vec3f) -> Response {
    var matte = evaluate_diffuse(bsdf.diffuse, incoming);
    if HAS_SHEEN && incoming.z > 0.0 && any(bsdf.sheen != vec3f(0.0)) {
        matte.value += bsdf.sheen * sheen_lobe(bsdf.outgoing, incoming, bsdf.sheen_roughness);
    }
    return matte;
}

fn evaluate_transmitting(bsdf: Bsdf, incoming: vec3f) -> Response {
    if HAS_ROUGH_GLASS && (!HAS_THIN_WALLS || bsdf.glass > 0.0) {
        let glass = evaluate_glass(bsdf.eta, bsdf.alpha, bsdf.outgoing, incoming);
        return Response(glass.value * select(bsdf.transmitted, vec3f(bsdf.glass), incoming.z > 0.0), glass.pdf);
    }
    if HAS_THIN_WALLS {
        return evaluate_specular(bsdf.transmitted, bsdf.transmitted, bsdf.alpha, bsdf.outgoing, vec3f(incoming.xy, -incoming.z));
    }
    return Response();
}

fn evaluate_coat(bsdf: Bsdf, direction: vec3f) -> Response {
    let basis = basis_around(bsdf.coat_normal);
    let outgoing = seen_from(basis, bsdf.basis * bsdf.outgoing);
    let coat = evaluate_specular(vec3f(COAT_HEAD_ON), vec3f(1.0), vec2f(bsdf.coat_alpha), outgoing, direction * basis);
    let is_lit = dot(direction, bsdf.basis[2]) > 0.0;
    return Response(coat.value * select(0.0, bsdf.coat, is_lit), coat.pdf);
}

fn add_lobe(sum: ptr<function, Response>, lobe: Response, chance: f32) {
    (*sum).value += lobe.value;
    (*sum).pdf += lobe.pdf * chance;
}

fn evaluate_bsdf(bsdf: Bsdf, direction: vec3f) -> Response {
    let incoming = direction * bsdf.basis;
    var sum = Response();
    add_lobe(&sum, evaluate_matte(bsdf, incoming), bsdf.chances.x);
    if HAS_ROUGH_SPECULAR && is_rough(bsdf) && bsdf.chances.y > 0.0 {
        add_lobe(&sum, evaluate_specular(bsdf.head_on, bsdf.grazing, bsdf.alpha, bsdf.outgoing, incoming), bsdf.chances.y);
    }
    if is_rough(bsdf) && bsdf.chances.z > 0.0 {
        add_lobe(&sum, evaluate_transmitting(bsdf, incoming), bsdf.chances.z);
    }
    if HAS_CLEARCOAT && bsdf.coat_alpha > 0.0 {
        add_lobe(&sum, evaluate_coat(bsdf, direction), bsdf.chances.w);
    }
    return sum;
}

fn sample_facets(bsdf: Bsdf, random: vec3f) -> Bounce {
    let chances = bsdf.chances;
    let is_coat = HAS_CLEARCOAT && random.z >= chances.x + chances.y + chances.z;
    let transmits = (HAS_GLASS || HAS_THIN_WALLS) && !is_coat && random.z >= chances.x + chances.y;
    var basis = bsdf.basis;
    var outgoing = bsdf.outgoing;
    var alpha = bsdf.alpha;
    var chance = select(chances.y, chances.z, transmits);
    var weight = mix(bsdf.head_on, bsdf.grazing, schlick_weight(outgoing.z));
    if is_coat {
        basis = basis_around(bsdf.coat_normal);
        outgoing = seen_from(basis, bsdf.basis * bsdf.outgoing);
        alpha = vec2f(bsdf.coat_alpha);
        chance = chances.w;
        weight = vec3f(bsdf.coat * mix(COAT_HEAD_ON, 1.0, schlick_weight(outgoing.z)));
    }
    var half = vec3f(0.0, 0.0, 1.0);
    let is_spread = (HAS_ROUGH_SPECULAR || HAS_ROUGH_GLASS) && alpha.x > 0.0;
    if is_spread {
        half = sample_visible_normal(outgoing, alpha, random.xy);
    }
    var incoming = reflect(-outgoing, half);
    incoming.z = max(incoming.z, 0.0) * select(1.0, -1.0, transmits);
    if HAS_GLASS && transmits && bsdf.glass > 0.0 {
        incoming = sample_glass(bsdf.eta, outgoing, half, reuse(random.z, chances.x + chances.y, chance));
        weight = select(vec3f(bsdf.glass), bsdf.transmitted / (bsdf.eta * bsdf.eta), incoming.z < 0.0);
    }
    if incoming.z == 0.0 || chance <= 0.0 {
        return Bounce();
    }
    return Bounce(normalize(basis * incoming), weight / chance, f32(is_spread), incoming.z < 0.0);
}

fn sample_bsdf(bsdf: Bsdf, random: vec3f) -> Bounce {
    var direction: vec3f;
    if HAS_GLOSS && random.z >= bsdf.chances.x {
        let bounce = sample_facets(bsdf, random);
        if bounce.pdf == 0.0 {
            return bounce;
        }
        direction = bounce.direction;
    } else {
        direction = normalize(bsdf.basis * sample_cosine(random.xy));
    }
    let response = evaluate_bsdf(bsdf, direction);
    if response.pdf <= 0.0 {
        return Bounce();
    }
    return Bounce(direction, response.value / response.pdf, response.pdf, is_transmitted(bsdf, direction));
}
