// Light from a small source that goes through glass into a dense medium, such as milk in the sun.
//
// It scatters within a skin far thinner than a cell of photons. But on that scale the glass is flat, so a straight
// shadow ray can stand for the refracted one, and be corrected where it meets the boundary. That is exact for a plane,
// and has no noise. After Jensen et al., "A Practical Model for Subsurface Light Transport" (2001), section 2.
//
// Twin: src/cpu/medium/connection.rs
// Uses: bsdf/layers, bsdf/microfacet, medium/contents, medium/phase

// What a shadow ray keeps to that end. The zero value is a ray that glass stops.
struct Connection {
    crosses_glass: bool,
    // Whether the correction is still to be made, and for it the direction of the path, and what undoes the phase
    // function and the MIS weight.
    is_within: bool,
    direction: vec3f,
    gain: f32,
}

// The share that a boundary lets by. Whichever way the straight ray crosses it, its angle is taken to be the one on the
// side with the lower index.
fn share_through_glass(bsdf: Bsdf) -> vec3f {
    return bsdf.transmitted * (1.0 - fresnel_dielectric(bsdf.outgoing.z, max(bsdf.eta, 1.0 / bsdf.eta)));
}

// For a ray along `direction` that has come `length` through the medium to a boundary with the inward `normal`. The
// refracted ray is steeper, so it is shorter, spreads its light more widely, and arrives from another side.
fn refraction_correction(
    connection: Connection, even: Coefficients, direction: vec3f, length: f32, normal: vec3f, index: f32,
) -> vec3f {
    let refracted = -refract(-direction, -normal, 1.0 / max(index, 1.0));
    let ratio = saturate(dot(direction, normal) / min(dot(refracted, normal), -1e-6));
    let regained = exp(min((even.absorption + even.scattering) * length * (1.0 - ratio), vec3f(60.0)));
    return regained * (ratio * connection.gain * evaluate_phase(even.anisotropy, dot(connection.direction, refracted)));
}
