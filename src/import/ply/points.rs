//! The vertices of a PLY file, as points.

use ply_rs_bw::ply::{ElementDef, PropertyDef, PropertyType};

use super::values::Values;
use super::{for_each_record, white_of};
use crate::import::ParticleOptions;
use crate::import::particles::Cloud;

pub(super) fn read(element: &ElementDef, options: &ParticleOptions, values: &mut impl Values) -> Result<Cloud, String> {
    fn name(property: &PropertyDef) -> &str {
        if matches!(property.data_type, PropertyType::Scalar(_)) { &property.name } else { "" }
    }
    let mut cloud = Cloud::new(&element.properties.values().map(name).collect::<Vec<_>>(), options)?;
    cloud.white = cloud.red_column().and_then(|red| white_of(&element.properties[red].data_type));
    for_each_record(element, None, values, |scalars, _| cloud.push(|column| Ok(scalars[column])).map(drop))?;
    Ok(cloud)
}
