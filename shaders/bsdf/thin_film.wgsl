// The reflectance of a thin film, whose two faces reflect waves that interfere: Airy's sum, as in Born and Wolf,
// "Principles of Optics" (1999), section 1.6.4.
//
// The model is that of KHR_materials_iridescence: Belcour and Barla, "A Practical Extension to Microfacet Theory for
// the Modeling of Varying Iridescence" (2017). They turn the spectrum into a colour order by order, in Fourier space.
// Here all orders are summed in closed form at a few wavelengths, which holds for bright metals and grazing light too.
//
// Twin: src/cpu/bsdf/thin_film.rs
// Uses: bsdf/microfacet, math/vector, prelude/scene, prelude/types

// A film fades in over this many nanometres, since the material without one has Schlick's curve and not Fresnel's.
const THINNEST_FILM: f32 = 10.0;
// Between these differences of path, in nanometres, the fringes fade out. The eye can no longer tell them apart, and
// so few wavelengths would alias them.
const COHERENT_PATH: f32 = 5000.0;
const INCOHERENT_PATH: f32 = 9000.0;
// The wavelengths are evenly spaced in their inverse, so the phase turns equally from each to the next.
const FILM_WAVELENGTHS: u32 = 24u;
const LONGEST_FILM_WAVELENGTH: f32 = 700.0;
const SHORTEST_FILM_WAVELENGTH: f32 = 400.0;
// What each adds to a colour, from the longest: the CIE 1931 curves in Rec. 709, times the width of its band. Each
// channel adds up to 1, so that a flat spectrum is grey.
const FILM_WEIGHTS = array(
    vec3f(0.0054, -0.0007, 0.0000), vec3f(0.0240, -0.0032, -0.0002), vec3f(0.0817, -0.0105, -0.0008),
    vec3f(0.1909, -0.0208, -0.0024), vec3f(0.3070, -0.0191, -0.0057), vec3f(0.3265, 0.0192, -0.0112),
    vec3f(0.2406, 0.0895, -0.0180), vec3f(0.1176, 0.1566, -0.0234), vec3f(0.0144, 0.1949, -0.0251),
    vec3f(-0.0521, 0.2022, -0.0224), vec3f(-0.0853, 0.1825, -0.0148), vec3f(-0.0863, 0.1369, -0.0008),
    vec3f(-0.0627, 0.0827, 0.0209), vec3f(-0.0414, 0.0458, 0.0476), vec3f(-0.0266, 0.0225, 0.0901),
    vec3f(-0.0120, 0.0037, 0.1436), vec3f(0.0014, -0.0097, 0.1801), vec3f(0.0105, -0.0166, 0.1835),
    vec3f(0.0152, -0.0195, 0.1751), vec3f(0.0148, -0.0177, 0.1430), vec3f(0.0098, -0.0113, 0.0863),
    vec3f(0.0042, -0.0047, 0.0353), vec3f(0.0017, -0.0019, 0.0137), vec3f(0.0007, -0.0008, 0.0056),
);

// The zero value is none.
struct ThinFilm {
    // The share of the surface that it covers.
    strength: f32,
    // In nanometres.
    thickness: f32,
    ior: f32,
}

// A complex number in each channel.
struct Complex {
    real: vec3f,
    imaginary: vec3f,
}

fn film_of(material: Material) -> ThinFilm {
    if !HAS_IRIDESCENCE {
        return ThinFilm();
    }
    let thickness = material.film_thickness + material.film_range;
    return ThinFilm(material.iridescence * saturate(thickness / THINNEST_FILM), thickness, material.film_ior);
}

fn has_film(layer: ThinFilm) -> bool {
    return HAS_IRIDESCENCE && layer.strength > 0.0;
}

// The real index that reflects `f0` head-on. As in the extension, it also stands for a metal that has only a colour.
fn index_of_reflectance(f0: vec3f) -> vec3f {
    let amplitude = sqrt(clamp(f0, vec3f(0.0), vec3f(0.9999)));
    return (1.0 + amplitude) / (1.0 - amplitude);
}

// Fresnel's amplitude (a - b) / (a + b).
fn amplitude_between(a: Complex, b: Complex) -> Complex {
    let sum = (a.real + b.real) * (a.real + b.real) + (a.imaginary + b.imaginary) * (a.imaginary + b.imaginary);
    let real = a.real * a.real + a.imaginary * a.imaginary - b.real * b.real - b.imaginary * b.imaginary;
    let scale = 1.0 / max(sum, vec3f(1e-20));
    return Complex(real * scale, 2.0 * (a.imaginary * b.real - a.real * b.imaginary) * scale);
}

// The share of one polarisation that gets into the base, where the film's faces reflect the amplitudes `top` and
// `bottom`, and a round trip between them is `path` nanometres long. It is the share that would without interference,
// times the fringes, whose mean over all phases is 1.
fn film_transmittance(top: f32, bottom: Complex, path: f32) -> vec3f {
    let reflected = bottom.real * bottom.real + bottom.imaginary * bottom.imaginary;
    let incoherent = (1.0 - top * top) * (1.0 - reflected) / max(1.0 - top * top * reflected, vec3f(1e-7));
    let echo = top * saturate((INCOHERENT_PATH - path) / (INCOHERENT_PATH - COHERENT_PATH));
    let returned = echo * echo * reflected;
    let spacing = (1.0 / SHORTEST_FILM_WAVELENGTH - 1.0 / LONGEST_FILM_WAVELENGTH) / f32(FILM_WAVELENGTHS - 1u);
    // A GPU's sine is precise only between -π and π.
    let turn = -from_angle(TAU * fract(path * spacing) - PI);
    var phase = -from_angle(TAU * fract(path / LONGEST_FILM_WAVELENGTH) - PI);
    var fringes = vec3f(0.0);
    for (var index = 0u; index < FILM_WAVELENGTHS; index++) {
        let beat = 2.0 * echo * (bottom.real * phase.x - bottom.imaginary * phase.y);
        fringes += FILM_WEIGHTS[index] / max(1.0 + returned + beat, vec3f(1e-7));
        phase = vec2f(phase.x * turn.x - phase.y * turn.y, phase.y * turn.x + phase.x * turn.y);
    }
    return incoherent * (1.0 - returned) * fringes;
}

// Of unpolarised light from the air, where the film lies on a base with the index `eta + ik`.
fn film_reflectance(layer: ThinFilm, cosine: f32, eta: vec3f, k: vec3f) -> vec3f {
    // In each layer, the index times the cosine of the ray's angle there.
    let in_air = clamp(cosine, 1e-3, 1.0);
    let in_film = sqrt(layer.ior * layer.ior - 1.0 + in_air * in_air);
    let permittivity = Complex(eta * eta - k * k, 2.0 * eta * k);
    let squared = permittivity.real - 1.0 + in_air * in_air;
    let modulus = sqrt(squared * squared + permittivity.imaginary * permittivity.imaginary);
    let halves = 0.5 * max(modulus, abs(squared));
    let in_base = Complex(sqrt(halves + 0.5 * squared), sqrt(halves - 0.5 * squared));

    let path = 2.0 * layer.thickness * in_film;
    let bottom_across = amplitude_between(Complex(vec3f(in_film), vec3f(0.0)), in_base);
    let across = film_transmittance((in_air - in_film) / (in_air + in_film), bottom_across, path);
    let scaled = in_film / (layer.ior * layer.ior);
    let bottom_along = amplitude_between(Complex(permittivity.real * scaled, permittivity.imaginary * scaled), in_base);
    let along = film_transmittance((in_air - scaled) / (in_air + scaled), bottom_along, path);
    // Pure colours lie outside the gamut. The floor keeps a sum of rounded terms from going negative.
    return clamp(1.0 - 0.5 * (across + along), vec3f(1e-6), vec3f(1.0));
}

// What a boundary of glass reflects, with as much of the film as it has. `eta` is the far index over the near one, and
// the thinner side counts as air. Light that gets through is reflected alike in both directions.
fn glass_reflectance(layer: ThinFilm, cosine: f32, eta: f32) -> vec3f {
    let plain = fresnel_dielectric(cosine, eta);
    if !has_film(layer) || plain >= 1.0 {
        return vec3f(plain);
    }
    let outside = select(cosine, sqrt(max(1.0 - (1.0 - cosine * cosine) / (eta * eta), 0.0)), eta < 1.0);
    return mix(vec3f(plain), film_reflectance(layer, outside, vec3f(max(eta, 1.0 / eta)), vec3f(0.0)), layer.strength);
}

// What the film multiplies that boundary's reflection by, or else its refraction.
fn glass_tint(layer: ThinFilm, cosine: f32, eta: f32, reflects: bool) -> vec3f {
    let plain = fresnel_dielectric(cosine, eta);
    let filmed = glass_reflectance(layer, cosine, eta);
    return select(1.0 - filmed, filmed, reflects) / max(select(1.0 - plain, plain, reflects), 1e-7);
}
