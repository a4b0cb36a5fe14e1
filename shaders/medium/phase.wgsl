// How a medium turns light: Henyey and Greenstein, "Diffuse Radiation in the Galaxy" (1941). `anisotropy` is the mean
// cosine of the turn, so above zero light mostly goes on forwards.
//
// Twin: src/cpu/medium/phase.rs
// Uses: math/vector, sampling/warp

// Per steradian, for a turn with this `cosine`. It is its own pdf.
fn evaluate_phase(anisotropy: f32, cosine: f32) -> f32 {
    let gap = 1.0 - abs(anisotropy);
    let squared = gap * gap + 2.0 * max(abs(anisotropy) - anisotropy * cosine, 0.0);
    return (1.0 - anisotropy * anisotropy) / (4.0 * PI * squared * sqrt(squared));
}

// The usual inverse, rearranged to give one minus the cosine without a division by the anisotropy.
fn sample_phase(anisotropy: f32, direction: vec3f, random: vec2f) -> vec3f {
    let below = 1.0 + anisotropy - 2.0 * anisotropy * random.y;
    let gap = (1.0 - anisotropy) / below;
    let versine = 2.0 * gap * gap * random.y * (1.0 + anisotropy - anisotropy * random.y);
    return normalize(sample_cone(direction, min(versine, 2.0), vec2f(random.x, 1.0)));
}
