//! The simple geometric prims.

use anyhow::Result;
use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::prim::Prim;
use crate::Object;
use crate::scene::{Ring, revolved};

/// In a capsule's end, from its pole to its rim.
const RINGS: u32 = 24;

/// `None` if `kind` is no such prim. A size of zero makes the object's transform singular.
pub fn object(prim: &Prim, kind: &str) -> Result<Option<Object>> {
    let size = |name, default| prim.number(name, default).map(f64::abs);
    let radii = |default| {
        anyhow::Ok([size("radiusBottom", size("radius", default)?)?, size("radiusTop", size("radius", default)?)?])
    };
    let (object, scale) = match kind {
        "Sphere" => (Object::sphere(DVec3::ZERO, 1.0), DVec3::splat(size("radius", 1.0)?)),
        "Cube" => (Object::cuboid(DVec3::ZERO, DVec3::ONE), DVec3::splat(size("size", 2.0)?)),
        "Plane" => {
            let (width, length) = (size("width", 2.0)?, size("length", 2.0)?);
            let sides = if prim.text("axis")? == "Z" || prim.text("axis")?.is_empty() {
                [width, length]
            } else {
                [length, width]
            };
            (Object::quad([-0.5, -0.5, 0.0], DVec3::X, DVec3::Y), DVec2::from(sides).extend(1.0))
        }
        "Cylinder" | "Cylinder_1" => frustum(radii(1.0)?, size("height", 2.0)?),
        "Cone" => frustum([size("radius", 1.0)?, 0.0], size("height", 2.0)?),
        "Capsule" | "Capsule_1" => (capsule(radii(0.5)?, size("height", 1.0)?), DVec3::ONE),
        _ => return Ok(None),
    };
    let from_z = match &*prim.text("axis")? {
        "X" => DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X),
        "Y" => DMat3::from_cols(DVec3::Z, DVec3::X, DVec3::Y),
        _ => DMat3::IDENTITY,
    };
    Ok(Some(object.transform(DAffine3::from_mat3(from_z * DMat3::from_diagonal(scale)))))
}

/// With its scale.
fn frustum([bottom, top]: [f64; 2], height: f64) -> (Object, DVec3) {
    let widest = bottom.max(top);
    let scale = DVec3::new(widest, widest, height);
    if bottom == top {
        return (Object::cylinder([0.0, 0.0, -0.5], [0.0, 0.0, 0.5], 1.0, true), scale);
    }
    let [low, high] = [DVec2::new(bottom / widest, -0.5), DVec2::new(top / widest, 0.5)];
    let band = |ends: [DVec2; 2], normal| ends.map(|point| Ring { point, normal, v: 0.5 - point.y });
    let side = band([low, high], (low - high).perp().normalize());
    let caps = [band([low.with_x(0.0), low], DVec2::NEG_Y), band([high, high.with_x(0.0)], DVec2::Y)];
    (Object::mesh(revolved(&[&caps[0], &side, &caps[1]], 1.0)), scale)
}

fn capsule([bottom, top]: [f64; 2], height: f64) -> Object {
    if bottom == top && bottom > 0.0 {
        return Object::capsule(DVec3::Z * -height / 2.0, DVec3::Z * height / 2.0, bottom);
    }
    let ring = |step: u32| {
        let (radius, side, quarters) = if step <= RINGS { (bottom, -0.5, step) } else { (top, 0.5, step - 1) };
        let share = f64::from(quarters) / f64::from(2 * RINGS);
        let normal = DVec2::from_angle(std::f64::consts::PI * (share - 0.5));
        Ring { point: normal * radius + DVec2::Y * side * height, normal, v: 1.0 - share }
    };
    Object::mesh(revolved(&[&Vec::from_iter((0..2 * RINGS + 2).map(ring))], 1.0))
}
