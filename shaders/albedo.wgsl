// Reads the tables of src/pack/albedo.rs. Twin of src/cpu/albedo.rs.

struct Between {
    entry: u32,
    fraction: f32,
}

fn between_entries(share: f32, entries: u32) -> Between {
    let place = saturate(share) * f32(entries - 1u);
    let entry = min(u32(place), entries - 2u);
    return Between(entry, place - f32(entry));
}

fn specular_albedo(cosine: f32, roughness: f32) -> vec4f {
    let column = between_entries(sqrt(cosine), ALBEDO_SIZE);
    let row = between_entries(roughness, ALBEDO_SIZE);
    let first = row.entry * ALBEDO_SIZE + column.entry;
    let second = first + ALBEDO_SIZE;
    let smoother = mix(load_specular_albedo(first), load_specular_albedo(first + 1u), column.fraction);
    let rougher = mix(load_specular_albedo(second), load_specular_albedo(second + 1u), column.fraction);
    return mix(smoother, rougher, row.fraction);
}

fn glass_albedo_at(entry: u32, ratio: Between) -> f32 {
    let first = entry * GLASS_RATIOS + ratio.entry;
    return mix(load_glass_albedo(first), load_glass_albedo(first + 1u), ratio.fraction);
}

fn glass_albedo(cosine: f32, roughness: f32, eta: f32) -> f32 {
    let amplitude = (eta - 1.0) / (eta + 1.0);
    let ratio = between_entries(0.5 + sign(amplitude) * sqrt(abs(amplitude)) / 1.82, GLASS_RATIOS);
    let column = between_entries(sqrt(cosine), ALBEDO_SIZE);
    let row = between_entries(roughness, ALBEDO_SIZE);
    let first = row.entry * ALBEDO_SIZE + column.entry;
    let second = first + ALBEDO_SIZE;
    let smoother = mix(glass_albedo_at(first, ratio), glass_albedo_at(first + 1u, ratio), column.fraction);
    let rougher = mix(glass_albedo_at(second, ratio), glass_albedo_at(second + 1u, ratio), column.fraction);
    return mix(smoother, rougher, row.fraction);
}
