// What one path adds to the passes, or arbitrary output variables (AOVs). Albedo and normal guide the denoisers, so
// they are overwritten at each surface until one is final, and show what lies in a mirror or behind clear glass.
//
// Twin: src/cpu/film/aov.rs
// Uses: bsdf/layers, film/variance, geometry/ray, math/vector, prelude/scene, prelude/types, sampling/sampler

// Up to a roughness of 0.1, a reflection is sharp enough to have edges.
const CLEAREST_ALPHA: f32 = 0.01;

fn start_aov(rng: Sampler) -> AovSample {
    var aov = AovSample();
    let offset = sample_3d(rng, PIXEL_DIMENSION, 0u).xy - 0.5;
    aov.closeness = 1.0 - dot(offset, offset);
    return aov;
}

// `weight` is the path's, so that tinted glass tints the albedo behind it.
fn record_aov_color(before: AovSample, weight: vec3f, color: vec3f) -> AovSample {
    var aov = before;
    if aov.is_final == 0u {
        let seen = min(weight, vec3f(1.0)) * color;
        aov.albedo = min(seen, vec3f(1.0));
        aov.glow = brightness(vec4f(seen - aov.albedo, 0.0));
    }
    return aov;
}

// Depth and object are those of the very first surface.
fn record_aov_geometry(before: AovSample, hit: Hit, point: vec3f, normal: vec3f) -> AovSample {
    var aov = before;
    if aov.object == 0u {
        aov.object = hit.object + 1u;
        aov.depth = dot(point - uniforms.position, uniforms.forward) * uniforms.unit;
    }
    aov.normal = select(aov.normal, normal, aov.is_final == 0u);
    return aov;
}

// Also notes whether the path could make a caustic, by going from a rough surface to a smooth one.
fn record_aov_material(before: AovSample, weight: vec3f, material: Material, bsdf: Bsdf, emission: vec3f) -> AovSample {
    var color = select(material.color, vec3f(0.0), material.kind == UNLIT);
    if HAS_DIFFUSE_TRANSMISSION && (material.flags & SUBSURFACE) == 0u {
        let share = material.diffuse_transmission * (1.0 - material.metallic) * (1.0 - material.transmission);
        color = mix(color, material.diffuse_transmission_color, share);
    }
    var aov = record_aov_color(before, weight, color + emission);
    let specular = max_element(bsdf.f0 + bsdf.transmitted);
    if aov.is_final != 0u {
        let focused = select(0.0, specular, bsdf.alpha.y < SHARP_ALPHA)
            + select(0.0, bsdf.coat * COAT_F0, bsdf.coat_alpha < SHARP_ALPHA);
        aov.focusing = max(aov.focusing, min(max_element(weight) * focused, 1.0));
    }
    let is_only_specular = specular > 0.0 && all(bsdf.diffuse + bsdf.sheen + bsdf.translucent + emission == vec3f(0.0));
    let is_clear = is_only_specular && bsdf.alpha.x <= CLEAREST_ALPHA;
    aov.is_final |= u32(!is_clear);
    return aov;
}
