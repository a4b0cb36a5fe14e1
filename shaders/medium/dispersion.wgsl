// Glass whose index depends on the wavelength. Each path has one wavelength, but stays white until such glass bends it.
//
// Twin: src/cpu/medium/dispersion.rs
// Uses: math/vector, medium/stack, prelude/scene, prelude/tables, prelude/types, sampling/sampler

// Each channel takes a band of the spectrum, shaped as a logistic distribution. These are their middles and their
// scale, in nanometres. Unlike the true responses of Rec. 709, they are nowhere negative.
const RED_WAVELENGTH: f32 = 612.0;
const GREEN_WAVELENGTH: f32 = 540.0;
const BLUE_WAVELENGTH: f32 = 460.0;
const BAND_SCALE: f32 = 13.0;

// From the three bands with equal probability.
fn sample_wavelength(rng: Sampler) -> f32 {
    let random = 3.0 * sample_3d(rng, LENS_DIMENSION, 0u).z;
    let middle = select(select(RED_WAVELENGTH, GREEN_WAVELENGTH, random < 2.0), BLUE_WAVELENGTH, random < 1.0);
    let within = clamp(fract(random), 1e-4, 1.0 - 1e-4);
    return middle + BAND_SCALE * log(within / (1.0 - within));
}

// Each band's density over the mean of the three, so the mean over all wavelengths is exactly white.
fn color_of_wavelength(wavelength: f32) -> vec3f {
    let tails = exp(-abs(wavelength - vec3f(RED_WAVELENGTH, GREEN_WAVELENGTH, BLUE_WAVELENGTH)) / BAND_SCALE);
    let densities = tails / ((1.0 + tails) * (1.0 + tails));
    return 3.0 * densities / element_sum(densities);
}

// What the ratio of the indices at a surface of `medium` is multiplied by at `wavelength`. It is Cauchy's equation,
// fitted to the index at 587.6 nm and the Abbe number, as in KHR_materials_dispersion.
fn index_change(media: vec4u, boundary: MediumInterface, medium: u32, is_front: bool, wavelength: f32) -> f32 {
    if !HAS_DISPERSION || medium == 0u || boundary.is_thin || boundary.is_invisible {
        return 1.0;
    }
    let own = load_medium(medium);
    var near = dominant_medium(media).dispersion;
    var far = dominant_medium(boundary.beyond).dispersion;
    if own.form == BOUNDARY {
        near = select(own.dispersion, 0.0, is_front);
        far = select(0.0, own.dispersion, is_front);
    } else if !is_front && !holds_medium(media, medium) {
        near = own.dispersion;
    }
    let spread = 523655.0 / (wavelength * wavelength) - 1.5168;
    return select(max(1.0 + far * spread, 0.1) / max(1.0 + near * spread, 0.1), 1.0, far == near);
}
