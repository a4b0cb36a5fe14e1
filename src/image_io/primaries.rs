//! Converts colours from the primaries that an EXR file declares to those of Rec. 709.

use glam::{DMat3, DVec2, DVec3, Mat3, dvec2};

/// CIE x and y of red, green, blue and white.
pub(super) type Primaries = [DVec2; 4];

const REC_709: Primaries = [dvec2(0.64, 0.33), dvec2(0.3, 0.6), dvec2(0.15, 0.06), dvec2(0.3127, 0.329)];
/// From XYZ to the cone responses of the Bradford transform, in which one white is scaled to another.
const BRADFORD: DMat3 =
    DMat3::from_cols_array(&[0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296]);

/// White stays white. `None` if the colours are Rec. 709 already.
pub(super) fn to_rec_709(from: Primaries) -> Result<Option<Mat3>, &'static str> {
    if from.iter().zip(REC_709).all(|(own, standard)| own.abs_diff_eq(standard, 1e-4)) {
        return Ok(None);
    }
    let [source, target] = [from, REC_709].map(|primaries| BRADFORD * to_xyz(primaries));
    let adaptation = DMat3::from_diagonal((target * DVec3::ONE) / (source * DVec3::ONE));
    let matrix = (target.inverse() * adaptation * source).as_mat3();
    if matrix.is_finite() { Ok(Some(matrix)) } else { Err("its chromaticities describe no colour space") }
}

fn to_xyz(primaries: Primaries) -> DMat3 {
    let [red, green, blue, white] = primaries.map(|point| point.extend(1.0 - point.x - point.y));
    let directions = DMat3::from_cols(red, green, blue);
    directions * DMat3::from_diagonal(directions.inverse() * (white / white.y))
}
