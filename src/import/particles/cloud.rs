//! Points or atoms as a file gives them, whatever its format.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3, Vec4};

use super::elements::Element;
use super::notation::Notation;
use super::rows::Row;
use super::selection::Selection;
use super::structure::{Annotations, Coverage, Residues};
use crate::import::ParticleOptions;
use crate::import::input::statements::checked_position;
use crate::import::input::text::quoted;
use crate::import::mesh::colors::{COLOR_NAMES, HARMONIC_NAMES, from_harmonic};
use crate::scene::LARGEST_COORDINATE;

pub(super) const NO_POSITION: &str = "a position needs three numbers";
const LABELS: [&str; 2] = ["element", "resname"];
/// The most names that a message lists.
const MOST_LISTED: usize = 64;

/// Each list about points is empty, or has an entry for every centre. Only what the options call for is kept.
#[derive(Default)]
pub(in crate::import) struct Cloud {
    layout: Layout,
    pub(super) notation: Notation,
    pub(super) centers: Vec<DVec3>,
    pub(super) radii: Vec<f32>,
    /// In sRGB, on the file's scale.
    pub(super) colors: Vec<Vec4>,
    /// The same, where they are linear already.
    pub(super) tints: Vec<Vec3>,
    /// The values of the property to colour by.
    pub(super) values: Vec<f64>,
    /// That property is the element or the residue's name, and so in no column.
    pub(super) is_by_label: bool,
    pub(super) selection: Option<Selection>,
    /// The values of each property that the selection reads.
    pub(super) measures: Vec<Vec<f64>>,
    pub(super) elements: Vec<Element>,
    /// A simulation's numbers for its atoms, and for their kinds.
    pub(super) ids: Vec<u32>,
    pub(super) types: Vec<u32>,
    pub(super) residues: Residues,
    pub(super) annotations: Arc<Annotations>,
    /// Those that the file states.
    pub(super) bonds: Vec<[u32; 2]>,
    pub(super) bond_coverage: Coverage,
    pub(super) cell: Option<DAffine3>,
    /// The atoms fill the cell, which repeats.
    pub(super) is_periodic: bool,
    /// If the points fill a volume, and do not sample a surface.
    pub(super) radius_per_spacing: Option<f64>,
    /// Atoms with different letters here are alternatives to each other. A space is common to all.
    pub(super) conformations: Vec<u8>,
    /// How many records had no position.
    pub(super) non_finite: usize,
    /// The first label that named no element.
    pub(super) unknown_label: Option<String>,
    /// What stands for white in `colors`, if the format says.
    pub white: Option<f32>,
    pub warnings: Vec<String>,
}

/// Which columns of a record hold what.
#[derive(Default)]
struct Layout {
    position: [usize; 3],
    radius: Option<usize>,
    color: Option<[usize; 3]>,
    /// The colour is that of a Gaussian splat.
    is_harmonic: bool,
    value: Option<Quantity>,
    measures: Vec<Quantity>,
}

#[derive(Clone, Copy)]
enum Quantity {
    Scalar(usize),
    Length([usize; 3]),
}

impl Cloud {
    /// For records whose columns have these `names`, in lower case. A column that holds no number has an empty one.
    pub fn new(names: &[impl AsRef<str>], options: &ParticleOptions) -> Result<Self, String> {
        // Punctuation is awkward on a command line, so `_` stands for any.
        let fits = |(known, given): (u8, u8)| known == given || (given == b'_' && !known.is_ascii_alphanumeric());
        let is_named = |known: &str, name: &str| known.len() == name.len() && known.bytes().zip(name.bytes()).all(fits);
        let column = |name: &str| names.iter().position(|known| !name.is_empty() && is_named(known.as_ref(), name));
        let columns = |[a, b, c]: [&str; 3]| Some([column(a)?, column(b)?, column(c)?]);
        let position = columns(["x", "y", "z"]).ok_or("the points need the properties x, y and z")?;
        let quantity = |given: &str, purpose: &str| {
            let name = given.to_lowercase();
            let spellings = [["_x", "_y", "_z"], ["x", "y", "z"], ["[1]", "[2]", "[3]"]];
            let parts =
                |ends: [&str; 3]| columns(ends.map(|end| format!("{name}{end}")).each_ref().map(String::as_str));
            let length = || spellings.into_iter().find_map(parts).filter(|_| !name.is_empty()).map(Quantity::Length);
            column(&name).map(Quantity::Scalar).or_else(length).ok_or_else(|| {
                let known = names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty()).take(MOST_LISTED);
                let known: Vec<_> = known.map(|name| name.escape_debug().to_string()).collect();
                format!("it has no property {given:?} to {purpose} by; it has {}", known.join(", "))
            })
        };
        let by = options.color_by.as_deref();
        let is_by_label = by.map(str::to_lowercase).is_some_and(|by| LABELS.contains(&&*by) && column(&by).is_none());
        let value = by.filter(|_| !is_by_label).map(|name| quantity(name, "colour")).transpose()?;
        let selection = options.select.as_deref().map(Selection::parse).transpose()?;
        let read = selection.iter().flat_map(|selection| {
            let measure =
                |(name, place): &(String, _)| quantity(name, "select").map_err(|why| selection.problem(place, why));
            selection.properties.iter().map(measure)
        });
        let measures: Vec<_> = read.collect::<Result<_, _>>()?;
        let radius = column("radius").filter(|_| options.radius.is_none());
        let plain_color = COLOR_NAMES.into_iter().find_map(columns);
        let color = plain_color.or_else(|| columns(HARMONIC_NAMES)).filter(|_| by.is_none());
        let layout = Layout { position, radius, color, is_harmonic: plain_color.is_none(), value, measures };
        Ok(Self {
            measures: vec![Vec::new(); layout.measures.len()],
            layout,
            is_by_label,
            selection,
            ..Self::default()
        })
    }

    pub fn red_column(&self) -> Option<usize> {
        self.layout.color.filter(|_| !self.layout.is_harmonic).map(|[red, ..]| red)
    }

    /// Adds a record, given the value in each column. Returns false if it is left out, as scanners mark a miss by NaN.
    pub fn push(&mut self, value: impl Fn(usize) -> Result<f64, String>) -> Result<bool, String> {
        let vector = |[x, y, z]: [usize; 3]| Ok::<_, String>(DVec3::new(value(x)?, value(y)?, value(z)?));
        let center = vector(self.layout.position)?;
        if !center.is_finite() {
            self.non_finite += 1;
            return Ok(false);
        }
        self.centers.push(checked_position(center)?);
        if let Some(column) = self.layout.radius {
            self.radii.push(checked_radius(value(column)? as f32)?);
        }
        if let Some(columns) = self.layout.color {
            let color = vector(columns)?.as_vec3();
            self.colors.push(if self.layout.is_harmonic { from_harmonic(color) } else { color }.extend(1.0));
        }
        let measure = |quantity: Quantity| match quantity {
            Quantity::Scalar(column) => value(column),
            Quantity::Length(columns) => vector(columns).map(DVec3::length),
        };
        self.values.extend(self.layout.value.map(measure).transpose()?);
        for (values, &quantity) in self.measures.iter_mut().zip(&self.layout.measures) {
            values.push(measure(quantity)?);
        }
        Ok(true)
    }

    /// The same for a record of text. Outside the position, an empty field is a missing value.
    pub(super) fn push_fields<'a>(&mut self, field: impl Fn(usize) -> &'a [u8]) -> Result<bool, String> {
        let (position, notation) = (self.layout.position, self.notation);
        self.push(|column| match field(column) {
            [] if position.contains(&column) => Err(NO_POSITION.to_owned()),
            [] => Ok(f64::NAN),
            field => notation.read(field).ok_or_else(|| format!("{} is not a number", quoted(field))),
        })
    }

    /// Adds a row, which is an atom if there is a column for its element.
    pub(super) fn push_row(&mut self, row: &Row, element_column: Option<usize>) -> Result<(), String> {
        if self.push_fields(|column| row.field(column))?
            && let Some(label) = element_column.map(|column| row.field(column))
        {
            self.push_element(Element::from_label(label), label);
        }
        Ok(())
    }

    pub(super) fn push_element(&mut self, element: Option<Element>, label: &[u8]) {
        if element.is_none() {
            self.unknown_label.get_or_insert_with(|| quoted(label));
        }
        self.elements.push(element.unwrap_or(Element::UNKNOWN));
    }

    pub(super) fn all_warnings(&self) -> Vec<String> {
        let missing = (self.non_finite > 0)
            .then(|| format!("points whose position is NaN or infinite are left out: {}", self.non_finite));
        let unknown = self
            .unknown_label
            .iter()
            .map(|label| format!("{label} is no element; such atoms are pink, and the size of carbon"));
        self.warnings.iter().cloned().chain(missing).chain(unknown).collect()
    }

    /// What a selection could name, to end a message with.
    pub(super) fn choices(&self) -> String {
        let Residues { list, chains, .. } = &self.residues;
        let groups = BTreeSet::from_iter(list.iter().filter(|residue| residue.is_hetero).map(|residue| residue.name));
        let listed = |(what, names): (&str, Vec<_>)| {
            let names = names.iter().map(ToString::to_string).filter(|name| !name.is_empty()).take(MOST_LISTED);
            Some(Vec::from_iter(names).join(", "))
                .filter(|names| !names.is_empty())
                .map(|names| format!("; its {what} are {names}"))
        };
        [("chains", chains.clone()), ("hetero groups", Vec::from_iter(groups))].into_iter().filter_map(listed).collect()
    }
}

pub(super) fn checked_radius(radius: f32) -> Result<f32, String> {
    if radius > 0.0 && f64::from(radius) <= LARGEST_COORDINATE {
        Ok(radius)
    } else {
        Err(format!("the radius must be above 0 and at most {LARGEST_COORDINATE:e}, not {radius}"))
    }
}
