//! The surface at a hit, and the rays that leave it.
//!
//! A ray starts off the surface by a margin in proportion to the coordinates that placed it, so there is no fixed
//! epsilon, and it skips the primitive that it cannot meet again.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::media::Media;
use super::shapes::{FAR, kind_of};
use super::trace::{Hit, Ray};
use super::transform::{flat_in_world, flat_normal, is_instanced, normal_to_world, to_object, to_world};
use crate::math::normalize;
use crate::pack::Packed;
use crate::pack::records::{ATTRIBUTES, CAPSULE, NONE, Object, Primitive, SPHERE, WITH_NORMALS};

/// Eight times the relative error of one f32 operation.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A point on a primitive, its outward normal, and how far along that the point may be off.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
    pub margin: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub point: Vec3,
    /// Both normals are on the side that the ray came from.
    pub normal: Vec3,
    pub shading_normal: Vec3,
    /// From the facet up to the smooth surface that its normals describe.
    pub lift: Vec3,
    pub margin: f32,
    pub is_front: bool,
    pub is_flat: bool,
    pub id: u32,
}

/// An endless ray that is yet to be traced, and the volumes that it starts in.
#[derive(Clone, Copy, Default)]
pub(super) struct Departure {
    pub origin: Vec3,
    pub direction: Vec3,
    pub skip: u32,
    pub media: Media,
}

/// What taking a ray into an instance adds to the margin.
#[inline]
fn instance_margin(scene: &Packed, object: &Object, point: Vec3) -> f32 {
    if !is_instanced(object) {
        return 0.0;
    }
    let transform = scene.transform(object.transform);
    let center = Vec3::new(transform.to_world_x.w, transform.to_world_y.w, transform.to_world_z.w);
    2.0 * ROUNDING * (point.abs() + center.abs()).max_element()
}

#[inline(always)]
pub(super) fn flat_spot(scene: &Packed, placed: &Primitive, object: &Object, uv: Vec2) -> Spot {
    let point = placed.a + uv.x * placed.b + uv.y * placed.c;
    let normal = flat_normal(placed, object);
    let size = point.abs() + placed.a.abs() + placed.b.abs() + placed.c.abs();
    let margin = ROUNDING * (normal.abs().dot(size) + size.max_element() / 1024.0);
    Spot { point, normal, margin: margin + instance_margin(scene, object, point) }
}

/// The spot nearest to `near`, which is in the primitive's own space.
#[inline]
pub(super) fn round_spot(scene: &Packed, primitive: &Primitive, object: &Object, near: Vec3) -> Spot {
    let mut core = primitive.a;
    if kind_of(primitive) == CAPSULE {
        core += primitive.c * ((near - primitive.a).dot(primitive.c) / primitive.c.length_squared()).clamp(0.0, 1.0);
    }
    let normal = normalize(near - core);
    let point = core + normal * primitive.b.x;
    let margin = ROUNDING * ((primitive.a.abs() + primitive.c.abs()).max_element() + primitive.b.x);
    if !is_instanced(object) {
        return Spot { point, normal, margin };
    }
    let transform = scene.transform(object.transform);
    let (placed, turned) = (to_world(transform, point.extend(1.0)), normal_to_world(transform, normal));
    let stretch = turned.dot(to_world(transform, normal.extend(0.0)));
    Spot { point: placed, normal: turned, margin: margin * stretch + instance_margin(scene, object, placed) }
}

/// The attribute with this `flag` at the corners of the triangle `id`.
#[inline]
pub(super) fn vertex_attributes(scene: &Packed, object: &Object, id: u32, flag: u32) -> [Vec4; 3] {
    let first = object.first_vertex + (object.flags & ATTRIBUTES & (flag - 1)).count_ones();
    let corners = scene.corners(object.first_corners + (id - object.first_id)).truncate() + first;
    corners.to_array().map(|corner| *scene.vertex(corner))
}

/// The lift is that of Hanika, "Hacking the Shadow Terminator" (2021).
fn smooth_shading(
    scene: &Packed,
    surface: &mut Surface,
    placed: &Primitive,
    object: &Object,
    normals: [Vec4; 3],
    weights: Vec3,
) {
    let [a, b, c] = normals.map(|normal| match object.transform {
        NONE => normal.truncate(),
        transform => normal_to_world(scene.transform(transform), normal.truncate()),
    });
    let blended = Mat3::from_cols(a, b, c) * weights;
    let agreement = blended.dot(surface.normal);
    if agreement.abs() < 1e-4 {
        return;
    }
    let side = agreement.signum();
    surface.shading_normal = blended.normalize() * side;
    let offset = weights.y * placed.b + weights.z * placed.c;
    let depths = -side * Vec3::new(offset.dot(a), (offset - placed.b).dot(b), (offset - placed.c).dot(c));
    surface.lift = Mat3::from_cols(a, b, c) * (depths.max(Vec3::ZERO) * weights * side);
}

#[inline(always)]
pub(super) fn surface_at(scene: &Packed, ray: &Ray, hit: &Hit, object: &Object) -> Surface {
    let primitive = scene.primitive(hit.slot);
    let is_flat = kind_of(primitive) < SPHERE;
    let mut placed = *primitive;
    let mut near = ray.origin + hit.distance * ray.direction;
    let mut spot;
    if is_flat {
        placed = flat_in_world(scene, primitive, object);
        spot = flat_spot(scene, &placed, object, hit.uv);
        // On something larger than the ray is long, such as a floor, the ray places the point more finely.
        if hit.distance < (placed.b.abs() + placed.c.abs()).max_element() {
            spot.point = near - spot.normal * (near - placed.a).dot(spot.normal);
        }
    } else {
        if is_instanced(object) {
            near = to_object(scene.transform(object.transform), near.extend(1.0));
        }
        spot = round_spot(scene, primitive, object, near);
    }
    let is_front = spot.normal.dot(ray.direction) < 0.0;
    let normal = if is_front { spot.normal } else { -spot.normal };
    let Spot { point, margin, .. } = spot;
    let mut surface =
        Surface { point, normal, shading_normal: normal, lift: Vec3::ZERO, margin, is_front, is_flat, id: hit.id };
    if object.flags & WITH_NORMALS != 0 {
        let weights = Vec3::new(1.0 - hit.uv.x - hit.uv.y, hit.uv.x, hit.uv.y);
        let normals = vertex_attributes(scene, object, hit.id, WITH_NORMALS);
        smooth_shading(scene, &mut surface, &placed, object, normals, weights);
    }
    surface
}

/// A direction that only the shading normal allows starts from the smooth surface, to clear the facets around it.
#[inline]
pub(super) fn depart(surface: &Surface, direction: Vec3, transmitted: bool, media: Media) -> Departure {
    let side = if transmitted { -surface.normal } else { surface.normal };
    let is_clear = direction.dot(side) > 0.0;
    let lift = if is_clear || transmitted { Vec3::ZERO } else { surface.lift };
    let cannot_return = is_clear && (surface.is_flat || surface.is_front != transmitted);
    let skip = if cannot_return { surface.id } else { NONE };
    Departure { origin: surface.point + side * surface.margin + lift, direction, skip, media }
}

#[inline]
pub(super) fn ray_from(departure: &Departure) -> Ray {
    let Departure { origin, direction, skip, .. } = *departure;
    Ray { origin, direction, start: 0.0, end: FAR, skip, any_hit: false }
}

/// The same ray, going on through a surface that does not stop it.
pub(super) fn ray_past(ray: &Ray, hit: &Hit) -> Ray {
    Ray { start: hit.distance, skip: hit.id, any_hit: false, ..*ray }
}
