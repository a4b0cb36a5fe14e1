//! OpenVDB files: a header, and then the grids, each with a descriptor, metadata, a transform and a tree.
//!
//! The format has no specification but the OpenVDB library, whose `io::Archive` reads the outer layers.

mod compression;
mod reader;
mod transform;
mod tree;
mod values;

use std::fs::File;

use glam::{DAffine3, DVec3};

use crate::Grid;
use crate::import::input::names::listed;
use reader::Reader;
use transform::read_map;
use tree::{Meaning, read_tree};
use values::ValueType;

const MAGIC: [u8; 8] = *b" BDV\0\0\0\0";
const OLDEST_VERSION: u32 = 222;
const MOST_GRIDS: u32 = 1 << 16;

/// A grid's descriptor.
struct Entry {
    /// Where grids share a name, or have none, it ends in a number, as in `density[1]`.
    name: String,
    tree_type: String,
    /// The name of the earlier grid whose tree this one shares, or nothing.
    parent: String,
    /// Where its [`Preamble`] is.
    start: u64,
    end: u64,
}

impl Entry {
    fn read(reader: &mut Reader) -> Result<Self, String> {
        let numbered = |name: String| match name.split_once('\x1e') {
            Some((name, number)) => format!("{name}[{number}]"),
            None => name,
        };
        let (name, tree_type, parent) = (numbered(reader.name()?), reader.name()?, numbered(reader.name()?));
        reader.skip(16)?;
        let end = u64::from_le_bytes(reader.array()?);
        Ok(Self { name, tree_type, parent, start: reader.position(), end })
    }

    fn is_called(&self, name: &str) -> bool {
        matches!(self.name.strip_prefix(name), Some("" | "[0]"))
    }

    fn density_type(&self) -> Option<ValueType> {
        ValueType::of(&self.tree_type).filter(|value_type| value_type.is_density())
    }

    /// From its start to the next descriptor. A file that was written as a stream does not say where that is.
    fn skip(&self, reader: &mut Reader, has_offsets: bool) -> Result<(), String> {
        if has_offsets {
            if self.end < self.start {
                return Err(reader.problem("it ends before it begins"));
            }
            return reader.seek(self.end);
        }
        let compression = Preamble::read(reader)?.compression;
        if self.parent.is_empty() {
            let unknown = || format!("the file has no offsets by which to skip a {}", self.tree_type.escape_debug());
            let value_type = ValueType::of(&self.tree_type).ok_or_else(|| reader.problem(unknown()))?;
            read_tree(reader, value_type, compression, Meaning::Nothing)?;
        }
        Ok(())
    }

    fn problem(&self, message: String) -> String {
        format!("grid `{}`: {message}", self.name.escape_debug())
    }
}

/// What comes before a grid's tree.
struct Preamble {
    compression: u32,
    meaning: Meaning,
    map: Option<DAffine3>,
}

impl Preamble {
    fn read(reader: &mut Reader) -> Result<Self, String> {
        let (compression, class) = (reader.word()?, read_class(reader)?);
        let meaning = if class == "level set" { Meaning::Distance } else { Meaning::Density };
        Ok(Self { compression, meaning, map: read_map(reader)? })
    }
}

/// Reads a table of metadata, of which nothing else matters.
fn read_class(reader: &mut Reader) -> Result<String, String> {
    let mut class = String::new();
    for _ in 0..reader.word()? {
        let (key, value_type) = (reader.name()?, reader.name()?);
        if key == "class" && value_type == "string" {
            class = reader.name()?;
        } else {
            let size = reader.word()?;
            reader.skip(size)?;
        }
    }
    Ok(class)
}

pub(super) fn read(file: File, length: u64, name: Option<&str>) -> Result<Grid, String> {
    let reader = &mut Reader::new(file, length);
    let (count, has_offsets) = read_header(reader)?;
    let mut entries = Vec::new();
    for index in 1..=count {
        let entry = Entry::read(reader)?;
        let is_density = || entry.density_type().is_some() && entry.is_called("density");
        if name.map_or_else(is_density, |name| entry.is_called(name)) {
            return read_grid(reader, &entry, &entries).map_err(|message| entry.problem(message));
        }
        if index < count {
            entry.skip(reader, has_offsets).map_err(|message| entry.problem(message))?;
        }
        entries.push(entry);
    }
    if let Some(entry) = entries.iter().find(|entry| name.is_none() && entry.density_type().is_some()) {
        return read_grid(reader, entry, &entries).map_err(|message| entry.problem(message));
    }
    let names: Vec<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
    Err(match name {
        _ if names.is_empty() => "it has no grids".to_owned(),
        Some(name) => format!("it has no grid `{name}`, only {}", listed(&names)),
        None => format!("it has no grid with one real number in each voxel, only {}", listed(&names)),
    })
}

/// The number of grids, and whether each says where it ends.
fn read_header(reader: &mut Reader) -> Result<(u32, bool), String> {
    if reader.array() != Ok(MAGIC) {
        return Err("it does not begin like an OpenVDB file".to_owned());
    }
    let version = reader.word()?;
    if version < OLDEST_VERSION {
        return Err(format!("its format is version {version}, and the oldest that is read is {OLDEST_VERSION}"));
    }
    // The library's version comes before the flag, and a UUID after it.
    reader.skip(8)?;
    let has_offsets = reader.byte()? != 0;
    reader.skip(36)?;
    read_class(reader)?;
    match reader.word()? {
        count @ ..=MOST_GRIDS => Ok((count, has_offsets)),
        count => Err(reader.problem(format_args!("it has {count} grids, and the limit is {MOST_GRIDS}"))),
    }
}

fn read_grid(reader: &mut Reader, entry: &Entry, earlier: &[Entry]) -> Result<Grid, String> {
    let holds_tree = |other: &&Entry| other.name == entry.parent && other.parent.is_empty();
    let owner = if entry.parent.is_empty() { Some(entry) } else { earlier.iter().find(holds_tree) };
    let owner = owner.ok_or_else(|| format!("it shares the tree of `{}`, which is missing", entry.parent))?;
    let other_type = || format!("a density has one real number in each voxel, and this is a {}", owner.tree_type);
    let value_type = owner.density_type().ok_or_else(other_type)?;
    reader.seek(entry.start)?;
    let Preamble { meaning, map, .. } = Preamble::read(reader)?;
    let map = map.ok_or("a frustum transform is not supported; resample the grid with a linear one")?;
    reader.seek(owner.start)?;
    let compression = Preamble::read(reader)?.compression;
    // OpenVDB's voxels have their centres at whole coordinates.
    read_tree(reader, value_type, compression, meaning)?.build(map * DAffine3::from_translation(DVec3::splat(-0.5)))
}
