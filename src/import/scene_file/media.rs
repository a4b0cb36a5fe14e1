//! The tables under `[media]`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parameters::{in_files, keys, read_into};
use super::problem::{Parsed, Problem};
use super::table::{Table, Value};
use crate::import::Sources;
use crate::import::grid::read_grid;
use crate::scene::parameters::Parameters;
use crate::{Grid, Medium};

/// The keys that are no parameters, with their descriptions.
pub(super) const GRID_KEYS: [(&str, &str); 2] = [
    ("grid", "An OpenVDB (.vdb) or Mitsuba (.vol) file whose values multiply the density."),
    ("grid_name", "Which of a .vdb file's grids. By default `density`, or else the first."),
];

#[derive(Default)]
pub(super) struct Media<'a> {
    defined: BTreeMap<&'a str, Arc<Medium>>,
    used: BTreeSet<&'a str>,
    /// By canonical path and name.
    grids: HashMap<(PathBuf, Option<&'a str>), Arc<Grid>>,
}

impl<'a> Media<'a> {
    pub fn define(&mut self, value: Value<'a>, folder: &Path, sources: &Sources) -> Parsed<()> {
        let table: Table = value.read().map_err(|problem| problem.help("begin each medium with `[media.NAME]`"))?;
        let medium = self.read(&table, folder, sources)?;
        self.defined.insert(value.key, Arc::new(medium));
        Ok(())
    }

    pub fn read(&mut self, table: &Table<'a>, folder: &Path, sources: &Sources) -> Parsed<Medium> {
        let mut medium = Medium::default();
        table.allow_only(&[&keys(&in_files(&medium)), &GRID_KEYS.map(|(key, _)| key)])?;
        read_into(&mut medium, table)?;
        table.locate(medium.check_ranges())?;
        match (table.value("grid"), table.value("grid_name").or(table.value("fit"))) {
            (Some(file), _) => medium.grid = Some(self.grid(file, table.optional("grid_name")?, folder, sources)?),
            (None, Some(other)) => return Err(Problem::at(other.span(), format!("`{}` needs a `grid`", other.key))),
            (None, None) => {}
        }
        Ok(medium)
    }

    /// The one that `value` names.
    pub fn named(&mut self, value: Value<'a>) -> Parsed<Arc<Medium>> {
        let name: &str = value.read()?;
        self.used.insert(name);
        self.defined.get(name).cloned().ok_or_else(|| {
            let known: Vec<_> = self.defined.keys().copied().collect();
            let problem = Problem::unknown(value.span(), "medium", name, &known);
            if known.is_empty() { problem.help(format!("define it in a table `[media.{name}]`")) } else { problem }
        })
    }

    pub fn unused(&self) -> impl Iterator<Item = &'a str> {
        self.defined.keys().copied().filter(|name| !self.used.contains(name))
    }

    fn grid(&mut self, file: Value, name: Option<&'a str>, folder: &Path, sources: &Sources) -> Parsed<Arc<Grid>> {
        let path = folder.join(file.read::<&str>()?);
        let identity = (path.canonicalize().unwrap_or_else(|_| path.clone()), name);
        if let Some(known) = self.grids.get(&identity) {
            return Ok(known.clone());
        }
        let grid = Arc::new(read_grid(&path, name, sources).map_err(|error| Problem::at(file.span(), error))?);
        self.grids.insert(identity, grid.clone());
        Ok(grid)
    }
}
