//! The maps from a grid's index space to its world.

use glam::{DAffine3, DVec3};

use super::reader::Reader;
use crate::import::input::text::quoted;

/// None for a frustum, which is not linear.
pub(super) fn read_map(reader: &mut Reader) -> Result<Option<DAffine3>, String> {
    let mut kind = reader.name()?;
    let is_frustum = kind == "NonlinearFrustumMap";
    if is_frustum {
        // A box, a taper and a depth come before a linear map.
        reader.skip(8 * 8)?;
        kind = reader.name()?;
    }
    let map = match kind.as_str() {
        "TranslationMap" => DAffine3::from_translation(reader.vector()?),
        "ScaleMap" | "UniformScaleMap" => read_scale(reader)?,
        "ScaleTranslateMap" | "UniformScaleTranslateMap" => {
            DAffine3::from_translation(reader.vector()?) * read_scale(reader)?
        }
        "AffineMap" | "UnitaryMap" => {
            DAffine3::from_cols(read_row(reader)?, read_row(reader)?, read_row(reader)?, read_row(reader)?)
        }
        _ => return Err(reader.problem(format_args!("{} is not a known transform", quoted(kind.as_bytes())))),
    };
    Ok((!is_frustum).then_some(map))
}

fn read_scale(reader: &mut Reader) -> Result<DAffine3, String> {
    let scale = reader.vector()?;
    // Four more vectors are worked out from the first.
    reader.skip(4 * 24)?;
    Ok(DAffine3::from_scale(scale))
}

/// OpenVDB's points are row vectors, so its rows are our columns.
fn read_row(reader: &mut Reader) -> Result<DVec3, String> {
    let row = reader.vector()?;
    reader.skip(8).map(|()| row)
}
