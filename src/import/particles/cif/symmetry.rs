//! Fills a crystal's cell from the few atoms that its file lists.

use glam::{DAffine3, DMat3, DVec3};

use super::tables::Tables;
use crate::import::input::text::{number, quoted};

/// As many as any space group has.
const MOST_OPERATORS: usize = 192;
/// In shares of the cell. Places that are nearer are one, and one that is nearer to a face lies on it.
const SAME_PLACE: f64 = 1e-3;

fn listed<'t, 'a>(tables: &'t Tables<'a>) -> Option<&'t [&'a [u8]]> {
    let lists = ["space_group_symop_operation_xyz", "symmetry_equiv_pos_as_xyz"].map(|tag| tables.column(tag));
    lists.into_iter().find(|list| !list.is_empty())
}

/// The name of the space group, if it has symmetry and that is all that the file says of it.
pub(super) fn bare_group(tables: &Tables) -> Option<String> {
    let names = ["space_group_name_h-m_alt", "symmetry_space_group_name_h-m"].map(|tag| tables.at(tag, 0));
    let name = names.into_iter().find(|name| !name.is_empty())?;
    (listed(tables).is_none() && !matches!(name, b"P1" | b"P 1")).then(|| quoted(name))
}

/// They act on shares of the cell.
pub(super) fn operators(tables: &Tables) -> Result<Vec<DAffine3>, String> {
    let list = listed(tables).unwrap_or(&[b"x,y,z"]);
    if list.len() > MOST_OPERATORS {
        return Err(format!("it has {} operators of symmetry, and no crystal has over {MOST_OPERATORS}", list.len()));
    }
    let parsed =
        |text: &&[u8]| operator(text).ok_or_else(|| format!("{} is no operator such as -x,y+1/2,z", quoted(text)));
    list.iter().map(parsed).collect()
}

fn operator(text: &[u8]) -> Option<DAffine3> {
    let text = str::from_utf8(text).ok()?.to_lowercase().replace(char::is_whitespace, "").replace('-', "+-");
    let row = |sum: &str| {
        sum.split('+').filter(|term| !term.is_empty()).try_fold((DVec3::ZERO, 0.0), |(along, shift), term| {
            let (sign, term) = term.strip_prefix('-').map_or((1.0, term), |rest| (-1.0, rest));
            if let Some(axis) = ["x", "y", "z"].iter().position(|axis| *axis == term) {
                return Some((along + sign * DVec3::AXES[axis], shift));
            }
            let (above, below) = term.split_once('/').unwrap_or((term, "1"));
            Some((along, shift + sign * number(above.as_bytes())? / number(below.as_bytes())?))
        })
    };
    let [x, y, z] = text.split(',').map(row).collect::<Option<Vec<_>>>()?[..] else { return None };
    Some(DAffine3::from_mat3_translation(DMat3::from_cols(x.0, y.0, z.0).transpose(), DVec3::new(x.1, y.1, z.1)))
}

/// Each place in the cell that is equivalent to `place`, once. One on a face is on the opposite face too.
pub(super) fn images(place: DVec3, operators: &[DAffine3]) -> Vec<DVec3> {
    let mut within: Vec<DVec3> = Vec::new();
    for image in operators.iter().map(|operator| operator.transform_point3(place)) {
        let wrapped = image - (image + SAME_PLACE).floor();
        if !within.iter().any(|known| known.abs_diff_eq(wrapped, SAME_PLACE)) {
            within.push(wrapped);
        }
    }
    let corners = (0..8_u8).map(|corner| DVec3::from([0, 1, 2].map(|axis| f64::from(corner >> axis & 1))));
    let all = corners.flat_map(|corner| within.iter().map(move |image| image + corner));
    all.filter(|image| image.max_element() <= 1.0 + SAME_PLACE).collect()
}
