// What a path adds to the passes. Twin of src/cpu/glimpse.rs.

const CLEAREST_ALPHA = 0.01;
const FOCUSING_ALPHA = 0.1;

fn start_glimpse(source: Sampler) -> Glimpse {
    var glimpse = Glimpse();
    let offset = draw(source, PIXEL_DRAW, 0u).xy - 0.5;
    glimpse.closeness = 1.0 - dot(offset, offset);
    return glimpse;
}

fn glimpse_color(before: Glimpse, weight: vec3f, color: vec3f) -> Glimpse {
    var glimpse = before;
    if glimpse.is_final == 0u {
        let seen = min(weight, vec3f(1.0)) * color;
        glimpse.albedo = min(seen, vec3f(1.0));
        glimpse.glow = brightness(vec4f(seen - glimpse.albedo, 0.0));
    }
    return glimpse;
}

fn glimpse_shape(before: Glimpse, hit: Hit, point: vec3f, normal: vec3f) -> Glimpse {
    var glimpse = before;
    if glimpse.object == 0u {
        glimpse.object = hit.object + 1u;
        glimpse.depth = dot(point - frame.position, frame.forward) * frame.unit;
    }
    glimpse.normal = select(glimpse.normal, normal, glimpse.is_final == 0u);
    return glimpse;
}

fn glimpse_material(before: Glimpse, weight: vec3f, material: Material, bsdf: Bsdf, emission: vec3f) -> Glimpse {
    var glimpse = glimpse_color(before, weight, select(material.color, vec3f(0.0), material.kind == UNLIT) + emission);
    let specular = max_element(bsdf.head_on + bsdf.transmitted);
    if glimpse.is_final != 0u {
        let focused = select(0.0, specular, bsdf.alpha.y < FOCUSING_ALPHA) + select(0.0, bsdf.coat * COAT_HEAD_ON, bsdf.coat_alpha < FOCUSING_ALPHA);
        glimpse.focusing = max(glimpse.focusing, min(max_element(weight) * focused, 1.0));
    }
    let is_clear = specular > 0.0 && bsdf.alpha.x <= CLEAREST_ALPHA && all(bsdf.diffuse + bsdf.sheen + emission == vec3f(0.0));
    glimpse.is_final |= u32(!is_clear);
    return glimpse;
}
