//! The cell of a simulation or a crystal, as the map from the unit cube to it.

use glam::{DAffine3, DMat3, DVec3};

use crate::Object;

/// The radius of the outline, as a share of the cell's diagonal.
const LINE_SHARE: f64 = 0.0015;

/// `None` unless it has a volume.
pub(super) fn from_edges([a, b, c]: [DVec3; 3], corner: DVec3) -> Option<DAffine3> {
    let cell = DAffine3::from_cols(a, b, c, corner);
    (cell.is_finite() && cell.matrix3.determinant().is_normal() && cell.inverse().is_finite()).then_some(cell)
}

/// With a along x, and b in the plane of x and y, as crystallographers lay it.
pub(super) fn from_lengths_and_angles(lengths: [f64; 3], degrees: [f64; 3]) -> Option<DAffine3> {
    let ([alpha, beta, gamma], sine) = (degrees.map(|angle| angle.to_radians().cos()), degrees[2].to_radians().sin());
    let slant = (alpha - beta * gamma) / sine;
    let third = DVec3::new(beta, slant, (1.0 - beta * beta - slant * slant).sqrt());
    let edges = DMat3::from_cols(DVec3::X, DVec3::new(gamma, sine, 0.0), third) * DMat3::from_diagonal(lengths.into());
    from_edges([edges.x_axis, edges.y_axis, edges.z_axis], DVec3::ZERO)
}

/// Its twelve edges.
pub(super) fn outline(cell: DAffine3) -> impl Iterator<Item = Object> {
    let radius = LINE_SHARE * (cell.matrix3.abs() * DVec3::ONE).length();
    (0..12).map(move |edge: u8| {
        let [along, second, third] = [0, 1, 2].map(|step| DVec3::AXES[usize::from(edge / 4 + step) % 3]);
        let start = second * f64::from(edge & 1) + third * f64::from(edge >> 1 & 1);
        Object::capsule(cell.transform_point3(start), cell.transform_point3(start + along), radius).name("cell")
    })
}
