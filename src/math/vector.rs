//! The vector operations that both tracers rest on. Twin of `shaders/math/vector.wgsl`.

use glam::Vec3;

/// The dot product: |a| |b| times the cosine of the angle between them.
#[inline]
pub fn dot(a: Vec3, b: Vec3) -> f32 {
    a.dot(b)
}

/// The right-handed cross product.
#[inline]
pub fn cross(a: Vec3, b: Vec3) -> Vec3 {
    a.cross(b)
}

/// The Euclidean length.
#[inline]
pub fn length(v: Vec3) -> f32 {
    v.length()
}

/// The product component by component, as when a surface filters light.
#[inline]
pub fn product(a: Vec3, b: Vec3) -> Vec3 {
    a * b
}

/// Each component held to the range 0 to 1.
#[inline]
pub fn clamp(v: Vec3) -> Vec3 {
    v.clamp(Vec3::ZERO, Vec3::ONE)
}

/// The unit vector along `v`. Zero stays zero.
///
/// ```
/// use raylume::{glam::Vec3, math::normalize};
/// assert_eq!(normalize(Vec3::new(0.0, 1e-30, 0.0)), Vec3::Y);
/// assert_eq!(normalize(Vec3::ZERO), Vec3::ZERO);
/// ```
#[inline(always)]
pub fn normalize(v: Vec3) -> Vec3 {
    let squared = v.length_squared();
    if (1e-30..1e30).contains(&squared) { v / squared.sqrt() } else { normalize_extreme(v) }
}

/// Dividing by the largest component first keeps the squares from overflowing or vanishing.
#[cold]
fn normalize_extreme(v: Vec3) -> Vec3 {
    let largest = v.abs().max_element();
    if largest < f32::MIN_POSITIVE {
        return Vec3::ZERO;
    }
    (v / largest).normalize()
}

/// `incident` mirrored in a surface with the unit `normal`.
#[inline]
pub fn reflect(incident: Vec3, normal: Vec3) -> Vec3 {
    incident.reflect(normal)
}

/// The unit `incident` direction bent by Snell's law, or zero on total internal reflection.
///
/// `normal` faces against `incident`, and `eta` is the index being left over the index being entered.
///
/// ```
/// use raylume::{glam::Vec3, math::refract};
/// let grazing = Vec3::new(0.8, -0.6, 0.0);
/// assert!((refract(grazing, Vec3::Y, 1.0 / 1.6).x - 0.5).abs() < 1e-6);
/// assert_eq!(refract(grazing, Vec3::Y, 1.6), Vec3::ZERO);
/// ```
#[inline]
pub fn refract(incident: Vec3, normal: Vec3, eta: f32) -> Vec3 {
    incident.refract(normal, eta)
}
