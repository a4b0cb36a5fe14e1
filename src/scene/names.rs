//! What a scene's parts and choices are called, and where in its file they came from.

use serde::{Deserialize, Serialize};

use super::legend::Legend;
use super::materials::Material;

/// From [`Scene::names`](crate::Scene::names). Whatever has no name has an empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Names {
    /// Object N of [`Pass::Id`](crate::Pass::Id) is at index N − 1.
    pub objects: Vec<String>,
    /// Those that objects have. Material N of [`Pass::Material`](crate::Pass::Material) is at index N − 1.
    pub materials: Vec<String>,
    /// A model's, for [`LoadOptions::camera`](crate::LoadOptions::camera).
    pub cameras: Vec<String>,
    /// For [`LoadOptions::variant`](crate::LoadOptions::variant).
    pub variants: Vec<String>,
    /// For [`LoadOptions::animation`](crate::LoadOptions::animation).
    pub animations: Vec<String>,
}

/// What a reader knows beyond the scene's contents. No sample depends on it.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "viewer"), allow(dead_code))]
pub(crate) struct Origins {
    pub cameras: Vec<String>,
    pub variants: Vec<String>,
    pub animations: Vec<String>,
    /// How many materials after the default one are those under a scene file's `[materials]`.
    pub defined_materials: usize,
    /// For each of its `[[objects]]`, where the objects that it brings end.
    pub entry_ends: Vec<usize>,
    /// Whether this is a bare model that has lights, whether or not they shine.
    pub offers_lights: bool,
    /// Whether its last light was put in a dark room.
    pub has_added_lamp: bool,
    /// The indices of the materials that stand in for none, if they were given a colour.
    pub recolored: Vec<usize>,
    /// What stood in for its materials, if it has none and was given a colour unasked.
    pub untinted: Option<Vec<Material>>,
    /// The colour bar, if one was asked for.
    pub legend: Option<Legend>,
}

#[cfg(feature = "viewer")]
impl Origins {
    /// The index of the entry of `[[objects]]` that brought an object. A model given alone is the only one.
    pub fn entry_of(&self, object: usize) -> usize {
        self.entry_ends.partition_point(|&end| end <= object)
    }
}
