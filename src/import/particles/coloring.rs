//! Gives each point its colour: by a property, by its file, or by what it is.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::cloud::Cloud;
use super::structure::Name;
use crate::import::mesh::colors::{self, from_bytes};
use crate::import::{ColorMap, ParticleOptions};
use crate::scene::{Key, Legend};

const COLORMAP_STEPS: usize = 256;
const MISSING_VALUE: Vec3 = Vec3::splat(0.2);
/// Properties whose numbers only name things.
const CATEGORIES: [&str; 4] = ["chain", "type", "mol", "resname"];
/// More than a legend shows.
const MOST_NAMED: usize = 10_000;

/// What is guessed from a cloud's colours and values. Once set it holds, so that the frames of a trajectory look alike.
#[derive(Clone, Default)]
pub(super) struct Palette {
    white: Option<f32>,
    /// The values at the two ends of the colour map.
    pub range: Option<[f64; 2]>,
    residue_names: HashMap<Name, usize>,
}

/// One of many that can be told apart. Beyond the first ten, each is a golden angle of hue from the last.
pub(super) fn category_color(index: usize) -> Vec3 {
    let turned = || colorous::SINEBOW.eval_continuous((index as f64 * std::f64::consts::GOLDEN_RATIO).fract());
    let color = from_bytes(colorous::TABLEAU10.get(index).copied().unwrap_or_else(turned).into_array());
    if index < colorous::TABLEAU10.len() { color } else { color * [0.75, 0.4][index % 2] + 0.05 }
}

/// The finite values of the atoms that are `shown`.
pub(super) fn range_of(values: &[f64], shown: Option<&[bool]>) -> [f64; 2] {
    let kept =
        values.iter().enumerate().filter(|&(atom, value)| value.is_finite() && shown.is_none_or(|shown| shown[atom]));
    kept.fold([f64::MAX, f64::MIN], |[least, most], (_, &value)| [least.min(value), most.max(value)])
}

fn property(options: &ParticleOptions) -> String {
    options.color_by.as_deref().unwrap_or_default().to_lowercase()
}

fn is_by_category(options: &ParticleOptions) -> bool {
    let is_implied = options.colormap == ColorMap::Auto && options.range.is_none();
    options.colormap == ColorMap::Categories || (is_implied && CATEGORIES.contains(&property(options).as_str()))
}

/// Types count from 1, and get the first colour for that.
fn category_of(value: f64, options: &ParticleOptions) -> usize {
    let first = i64::from(!matches!(property(options).as_str(), "chain" | "resname"));
    (value.round() as i64).saturating_sub(first).rem_euclid(1 << 20) as usize
}

impl Palette {
    /// For each point, or none at all.
    pub fn colors(
        &mut self,
        cloud: &mut Cloud,
        shown: Option<&[bool]>,
        options: &ParticleOptions,
    ) -> Result<Vec<Vec3>, String> {
        if cloud.is_by_label {
            self.number_labels(cloud, &property(options))?;
        }
        Ok(if !cloud.values.is_empty() && is_by_category(options) {
            let mut known = HashMap::new();
            let mut color = |value: f64| {
                *known.entry(value.to_bits()).or_insert_with(|| category_color(category_of(value, options)))
            };
            cloud.values.iter().map(|&value| if value.is_finite() { color(value) } else { MISSING_VALUE }).collect()
        } else if !cloud.values.is_empty() {
            mapped(&cloud.values, options.colormap, *self.range.get_or_insert_with(|| range_of(&cloud.values, shown)))
        } else if !cloud.tints.is_empty() {
            std::mem::take(&mut cloud.tints)
        } else if !cloud.colors.is_empty() {
            let white = cloud.white.unwrap_or_else(|| *self.white.get_or_insert_with(|| likely_white(&cloud.colors)));
            colors::make_linear(&mut cloud.colors, white);
            std::mem::take(&mut cloud.colors).iter().map(|color| color.truncate()).collect()
        } else if cloud.elements.is_empty() {
            cloud.types.par_iter().map(|&kind| category_color(category_of(kind.into(), options))).collect()
        } else {
            cloud.elements.par_iter().map(|element| element.color()).collect()
        })
    }

    /// For a property that is no column of numbers. Elements have their own colours, and so need none.
    fn number_labels(&mut self, cloud: &mut Cloud, property: &str) -> Result<(), String> {
        if property == "element" && cloud.elements.len() == cloud.centers.len() {
            return Ok(());
        }
        if property == "element" || cloud.residues.sites.len() < cloud.centers.len() {
            return Err(format!("it has no property {property:?} to colour by"));
        }
        for atom in 0..cloud.centers.len() {
            let count = self.residue_names.len();
            cloud.values.push(*self.residue_names.entry(cloud.residues.of(atom).name).or_insert(count) as f64);
        }
        Ok(())
    }

    /// What the colours of a cloud stand for, once it has them.
    pub fn legend(&self, cloud: &Cloud, shown: Option<&[bool]>, options: &ParticleOptions) -> Option<Legend> {
        let atoms = (0..cloud.centers.len()).filter(|&atom| shown.is_none_or(|shown| shown[atom]));
        let (title, key) = if cloud.values.is_empty() && !cloud.elements.is_empty() {
            let elements = BTreeSet::from_iter(atoms.map(|atom| cloud.elements[atom]));
            (
                "element",
                Key::Categories(elements.into_iter().map(|own| (own.symbol().to_owned(), own.color())).collect()),
            )
        } else if cloud.values.is_empty() || is_by_category(options) {
            let mut names = BTreeMap::new();
            for atom in atoms.take_while(|_| !cloud.values.is_empty() || !cloud.types.is_empty()) {
                let value = cloud.values.get(atom).copied().unwrap_or_else(|| cloud.types[atom].into());
                if value.is_finite() && names.len() < MOST_NAMED {
                    names.entry(value.round() as i64).or_insert(atom);
                }
            }
            let entry = |(value, atom): (i64, usize)| {
                let name = match property(options).as_str() {
                    "chain" if !cloud.residues.list.is_empty() => cloud.residues.of(atom).chain.to_string(),
                    "resname" if cloud.is_by_label => cloud.residues.of(atom).name.to_string(),
                    _ => value.to_string(),
                };
                (name, category_color(category_of(value as f64, options)))
            };
            let names = Some(names).filter(|names| !names.is_empty())?;
            (options.color_by.as_deref().unwrap_or("type"), Key::Categories(names.into_iter().map(entry).collect()))
        } else {
            let range = self.range.filter(|[least, most]| least <= most)?;
            (options.color_by.as_deref()?, Key::Ramp { colors: steps(options.colormap).to_vec(), range })
        };
        Some(Legend { title: title.to_owned(), key })
    }
}

/// Scanners write colours of 8 and of 16 bits.
fn likely_white(colors: &[Vec4]) -> f32 {
    match colors.iter().map(|color| color.max_element()).fold(0.0, f32::max) {
        ..2.0 => 1.0,
        2.0..=256.0 => 255.0,
        _ => 65_535.0,
    }
}

fn steps(map: ColorMap) -> [Vec3; COLORMAP_STEPS] {
    std::array::from_fn(|step| map.at(step as f64 / (COLORMAP_STEPS - 1) as f64))
}

fn mapped(values: &[f64], map: ColorMap, [least, most]: [f64; 2]) -> Vec<Vec3> {
    let (palette, last) = (steps(map), (COLORMAP_STEPS - 1) as f64);
    let color = |&value: &f64| {
        let share = if most > least { ((value - least) / (most - least)).clamp(0.0, 1.0) } else { 0.5 };
        if value.is_finite() { palette[(share * last).round() as usize] } else { MISSING_VALUE }
    };
    values.par_iter().map(color).collect()
}
