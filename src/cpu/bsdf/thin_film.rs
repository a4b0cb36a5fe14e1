//! The reflectance of a thin film, whose two faces reflect waves that interfere.
//!
//! Twin of `shaders/bsdf/thin_film.wgsl`, which has the reasons and sources.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use crate::cpu::prelude::*;
use crate::math::microfacet::fresnel_dielectric;

#[rustfmt::skip]
const FILM_WEIGHTS: [Vec3; FILM_WAVELENGTHS as usize] = [
    vec3(0.0054, -0.0007, 0.0000), vec3(0.0240, -0.0032, -0.0002), vec3(0.0817, -0.0105, -0.0008),
    vec3(0.1909, -0.0208, -0.0024), vec3(0.3070, -0.0191, -0.0057), vec3(0.3265, 0.0192, -0.0112),
    vec3(0.2406, 0.0895, -0.0180), vec3(0.1176, 0.1566, -0.0234), vec3(0.0144, 0.1949, -0.0251),
    vec3(-0.0521, 0.2022, -0.0224), vec3(-0.0853, 0.1825, -0.0148), vec3(-0.0863, 0.1369, -0.0008),
    vec3(-0.0627, 0.0827, 0.0209), vec3(-0.0414, 0.0458, 0.0476), vec3(-0.0266, 0.0225, 0.0901),
    vec3(-0.0120, 0.0037, 0.1436), vec3(0.0014, -0.0097, 0.1801), vec3(0.0105, -0.0166, 0.1835),
    vec3(0.0152, -0.0195, 0.1751), vec3(0.0148, -0.0177, 0.1430), vec3(0.0098, -0.0113, 0.0863),
    vec3(0.0042, -0.0047, 0.0353), vec3(0.0017, -0.0019, 0.0137), vec3(0.0007, -0.0008, 0.0056),
];

#[derive(Clone, Copy, Default)]
pub(crate) struct ThinFilm {
    pub strength: f32,
    thickness: f32,
    ior: f32,
}

#[derive(Clone, Copy)]
struct Complex {
    real: Vec3,
    imaginary: Vec3,
}

#[inline]
pub(crate) fn film_of(material: &Material) -> ThinFilm {
    let thickness = material.film_thickness + material.film_range;
    let strength = material.iridescence * (thickness / THINNEST_FILM).clamp(0.0, 1.0);
    ThinFilm { strength, thickness, ior: material.film_ior }
}

#[inline]
pub(crate) fn has_film(layer: ThinFilm) -> bool {
    layer.strength > 0.0
}

pub(crate) fn index_of_reflectance(f0: Vec3) -> Vec3 {
    let amplitude = f0.clamp(Vec3::ZERO, Vec3::splat(0.9999)).map(f32::sqrt);
    (1.0 + amplitude) / (1.0 - amplitude)
}

fn amplitude_between(a: Complex, b: Complex) -> Complex {
    let sum = (a.real + b.real) * (a.real + b.real) + (a.imaginary + b.imaginary) * (a.imaginary + b.imaginary);
    let real = a.real * a.real + a.imaginary * a.imaginary - b.real * b.real - b.imaginary * b.imaginary;
    let scale = 1.0 / sum.max(Vec3::splat(1e-20));
    Complex { real: real * scale, imaginary: 2.0 * (a.imaginary * b.real - a.real * b.imaginary) * scale }
}

fn film_transmittance(top: f32, bottom: Complex, path: f32) -> Vec3 {
    let reflected = bottom.real * bottom.real + bottom.imaginary * bottom.imaginary;
    let incoherent = (1.0 - top * top) * (1.0 - reflected) / (1.0 - top * top * reflected).max(Vec3::splat(1e-7));
    let echo = top * ((INCOHERENT_PATH - path) / (INCOHERENT_PATH - COHERENT_PATH)).clamp(0.0, 1.0);
    let returned = echo * echo * reflected;
    let spacing = (1.0 / SHORTEST_FILM_WAVELENGTH - 1.0 / LONGEST_FILM_WAVELENGTH) / (FILM_WAVELENGTHS - 1) as f32;
    let turn = Vec2::from_angle(TAU * (path * spacing).fract());
    let (mut phase, mut fringes) = (Vec2::from_angle(TAU * (path / LONGEST_FILM_WAVELENGTH).fract()), Vec3::ZERO);
    for weight in FILM_WEIGHTS {
        let beat = 2.0 * echo * (bottom.real * phase.x - bottom.imaginary * phase.y);
        fringes += weight / (1.0 + returned + beat).max(Vec3::splat(1e-7));
        phase = phase.rotate(turn);
    }
    incoherent * (1.0 - returned) * fringes
}

pub(crate) fn film_reflectance(layer: ThinFilm, cosine: f32, eta: Vec3, k: Vec3) -> Vec3 {
    let in_air = cosine.clamp(1e-3, 1.0);
    let in_film = (layer.ior * layer.ior - 1.0 + in_air * in_air).sqrt();
    let (real, imaginary) = (eta * eta - k * k, 2.0 * eta * k);
    let squared = real - 1.0 + in_air * in_air;
    let modulus = (squared * squared + imaginary * imaginary).map(f32::sqrt);
    let halves = 0.5 * modulus.max(squared.abs());
    let in_base =
        Complex { real: (halves + 0.5 * squared).map(f32::sqrt), imaginary: (halves - 0.5 * squared).map(f32::sqrt) };

    let path = 2.0 * layer.thickness * in_film;
    let bottom_across = amplitude_between(Complex { real: Vec3::splat(in_film), imaginary: Vec3::ZERO }, in_base);
    let across = film_transmittance((in_air - in_film) / (in_air + in_film), bottom_across, path);
    let scaled = in_film / (layer.ior * layer.ior);
    let bottom_along = amplitude_between(Complex { real: real * scaled, imaginary: imaginary * scaled }, in_base);
    let along = film_transmittance((in_air - scaled) / (in_air + scaled), bottom_along, path);
    (1.0 - 0.5 * (across + along)).clamp(Vec3::splat(1e-6), Vec3::ONE)
}

pub(crate) fn glass_reflectance(layer: ThinFilm, cosine: f32, eta: f32) -> Vec3 {
    let plain = fresnel_dielectric(cosine, eta);
    if !has_film(layer) || plain >= 1.0 {
        return Vec3::splat(plain);
    }
    let outside = if eta < 1.0 { (1.0 - (1.0 - cosine * cosine) / (eta * eta)).max(0.0).sqrt() } else { cosine };
    Vec3::splat(plain)
        .lerp(film_reflectance(layer, outside, Vec3::splat(eta.max(1.0 / eta)), Vec3::ZERO), layer.strength)
}

pub(crate) fn glass_tint(layer: ThinFilm, cosine: f32, eta: f32, reflects: bool) -> Vec3 {
    let (plain, filmed) = (fresnel_dielectric(cosine, eta), glass_reflectance(layer, cosine, eta));
    if reflects { filmed / plain.max(1e-7) } else { (1.0 - filmed) / (1.0 - plain).max(1e-7) }
}
