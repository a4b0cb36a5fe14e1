//! Lists the variants of a stage as `set=variant`, and selects one in a layer above all others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::prim::{Prim, texts};

/// The paths of the prims that have each variant, by the names of its set and itself.
#[derive(Default)]
pub struct Variants(BTreeMap<(String, String), BTreeSet<String>>);

/// An opinion on a prim, and those on its children.
#[derive(Default)]
struct Over<'a> {
    is_selected: bool,
    children: BTreeMap<&'a str, Over<'a>>,
}

impl Variants {
    pub fn note(&mut self, prim: &Prim) -> Result<()> {
        for ((layer, path), sets) in prim.opinions("variantSetChildren")? {
            for set in texts(Some(sets)) {
                for variant in texts(prim.field(&layer, &path.append_variant_selection(&set, ""), "variantChildren")?) {
                    self.0.entry((set.clone(), variant)).or_default().insert(prim.path().to_string());
                }
            }
        }
        Ok(())
    }

    pub fn names(&self) -> Vec<String> {
        self.0.keys().map(|(set, variant)| format!("{set}={variant}")).collect()
    }

    /// The text of a layer that selects `wanted` on every prim that has it. The set may be left out.
    pub fn selecting(&self, wanted: &str) -> Result<String> {
        let fits = |(set, variant): &(String, String)| wanted == variant || wanted == format!("{set}={variant}");
        let fitting: Vec<_> = self.0.iter().filter(|(key, _)| fits(key)).collect();
        let ((set, variant), paths) = match fitting[..] {
            [one] => one,
            [] if self.0.is_empty() => bail!("there is no variant {wanted:?}; the model has none"),
            [] => bail!("there is no variant {wanted:?}; the choices are {}", self.names().join(", ")),
            [((set, _), _), ..] => bail!("several sets have a variant {wanted:?}; name one, as in {set}={wanted}"),
        };
        let mut root = Over::default();
        for path in paths {
            path.split('/').skip(1).fold(&mut root, |over, name| over.children.entry(name).or_default()).is_selected =
                true;
        }
        Ok(format!("#usda 1.0\n{}", root.text(&format!("variants = {{\nstring {set} = {variant:?}\n}}\n"))))
    }
}

impl Over<'_> {
    fn text(&self, selection: &str) -> String {
        let child = |(name, over): (&&str, &Over)| {
            // An instance ignores opinions on what is inside it.
            let opening = if over.children.is_empty() { "" } else { "instanceable = false\n" };
            let own = if over.is_selected { selection } else { "" };
            format!("over {name:?} (\n{opening}{own})\n{{\n{}}}\n", over.text(selection))
        };
        self.children.iter().map(child).collect()
    }
}
