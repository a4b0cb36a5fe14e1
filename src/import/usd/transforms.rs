//! A prim's transform, and those of a point instancer's copies.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use openusd::sdf::Value;

use super::prim::{Prim, texts};

/// Within its parent, and whether it discards the parent's.
pub fn local(prim: &Prim) -> Result<(DAffine3, bool)> {
    let (mut transform, mut resets) = (DAffine3::IDENTITY, false);
    for entry in texts(prim.value("xformOpOrder")?) {
        if entry == "!resetXformStack!" {
            (transform, resets) = (DAffine3::IDENTITY, true);
            continue;
        }
        let name = entry.trim_start_matches("!invert!");
        let step = operation(name, &prim.numbers(name)?)?;
        transform *= if name == entry { step } else { step.inverse() };
    }
    Ok((transform, resets))
}

fn operation(name: &str, numbers: &[f64]) -> Result<DAffine3> {
    let kind = name.split(':').nth(1).unwrap_or_default();
    let (verb, axes) = kind.split_at(kind.find(['X', 'Y', 'Z']).unwrap_or(kind.len()));
    let axes: Vec<_> = axes.chars().filter_map(|axis| "XYZ".find(axis)).collect();
    let turn = |axis: usize, degrees: f64| DAffine3::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
    Ok(match (verb, &axes[..], numbers) {
        (.., []) => DAffine3::IDENTITY,
        ("translate", [], &[x, y, z]) => DAffine3::from_translation(DVec3::new(x, y, z)),
        ("translate", &[axis], &[distance]) => DAffine3::from_translation(DVec3::AXES[axis] * distance),
        ("scale", [], &[x, y, z]) => DAffine3::from_scale(DVec3::new(x, y, z)),
        ("scale", &[axis], &[factor]) => DAffine3::from_scale(DVec3::ONE + DVec3::AXES[axis] * (factor - 1.0)),
        ("rotate", &[axis], &[degrees]) => turn(axis, degrees),
        // The angles are always about X, Y and Z. The name gives the order in which they apply.
        ("rotate", [_, _, _], [_, _, _]) => {
            axes.iter().fold(DAffine3::IDENTITY, |sum, &axis| turn(axis, numbers[axis]) * sum)
        }
        ("orient", [], &[x, y, z, w]) => DAffine3::from_quat(rotation([x, y, z, w])),
        ("transform", [], _) if numbers.len() == 16 => DAffine3::from_mat4(DMat4::from_cols_slice(numbers)),
        _ => bail!("`{name}` is not a transform operation, or its value has the wrong type"),
    })
}

fn rotation(parts: [f64; 4]) -> DQuat {
    glam::DVec4::from(parts).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// For each visible copy, the number of its prototype and its transform.
pub fn copies(instancer: &Prim, prototypes: usize) -> Result<Vec<(usize, DAffine3)>> {
    let indices = instancer.indices("protoIndices", prototypes)?;
    let (positions, scales) = (instancer.vectors("positions")?, instancer.vectors("scales")?);
    let precise = instancer.numbers("orientationsf")?;
    let turns = if precise.is_empty() { instancer.numbers("orientations")? } else { precise };
    let (turns, ids) = (turns.as_chunks().0, instancer.numbers("ids")?);
    for (name, count) in [("positions", positions.len()), ("scales", scales.len()), ("orientations", turns.len())] {
        let is_left_out = count == 0 && name != "positions";
        ensure!(is_left_out || count == indices.len(), "it has {count} `{name}` for {} instances", indices.len());
    }
    let mut hidden: HashSet<_> = instancer.numbers("invisibleIds")?.into_iter().map(|id| id as i64).collect();
    hidden.extend(match instancer.opinions("inactiveIds")?.into_iter().next() {
        Some((_, Value::Int64Vec(ids))) => ids,
        Some((_, Value::Int64ListOp(list))) => {
            [list.explicit_items, list.prepended_items, list.appended_items, list.added_items].concat()
        }
        _ => Vec::new(),
    });
    let is_shown = |&(copy, _): &(usize, usize)| !hidden.contains(&ids.get(copy).map_or(copy as i64, |&id| id as i64));
    let place = |(copy, prototype): (usize, usize)| {
        let turn = turns.get(copy).copied().map_or(DQuat::IDENTITY, rotation);
        let scale = scales.get(copy).copied().unwrap_or(DVec3::ONE);
        (prototype, DAffine3::from_scale_rotation_translation(scale, turn, positions[copy]))
    };
    Ok(indices.into_iter().enumerate().filter(is_shown).map(place).collect())
}
