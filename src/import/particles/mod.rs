//! Files of points and atoms. Each reader fills a [`Cloud`], which is then drawn as the options ask.

mod assemblies;
mod atom_names;
mod bonds;
mod cell;
mod cif;
mod cloud;
mod coloring;
mod columns;
mod drawing;
mod elements;
mod figure;
mod frames;
mod gro;
mod lammps;
pub(super) mod loose_points;
mod names;
mod notation;
pub(super) mod options;
mod pdb;
mod pdb_header;
mod preamble;
mod roles;
mod rows;
mod sdf;
mod selection;
mod spacing;
mod spheres;
mod structure;
mod trajectory;
mod unnamed;
mod xyz;

use std::path::Path;

use super::input::gzip::{read_inflated, without_gz};
use super::input::text::{self, Lines, Span};
use super::{LoadOptions, Model, Sources};
use crate::image_io::extension;
use crate::{Error, Result};
pub(super) use cloud::Cloud;
pub(super) use drawing::draw;
use frames::{Frames, one_frame};
use trajectory::Trajectory;

type Finder = fn(Lines) -> Result<Frames, String>;

/// Each format, by its extensions.
pub(super) const FORMATS: &[(&[&str], Finder)] = &[
    (&["xyz", "extxyz"], |lines| match xyz::has_frames(lines) {
        true => Ok((Box::new(xyz::frames(lines)), Box::new(xyz::read))),
        false => Ok(one_frame(lines, Box::new(columns::read))),
    }),
    (&["csv"], |lines| Ok(one_frame(lines, Box::new(columns::read)))),
    (&["pts"], |lines| Ok(one_frame(lines, Box::new(columns::read_pts)))),
    (&["pdb", "ent"], |lines| Ok((Box::new(pdb::models(lines).map(Ok)), pdb::decoder(lines)))),
    // Its models are the copies of an assembly, and not frames.
    (&["pdb1"], |lines| Ok(one_frame(lines, pdb::decoder(lines)))),
    (&["cif", "mmcif"], cif::frames),
    (&["sdf", "mol"], |lines| Ok((Box::new(sdf::records(lines).map(Ok)), Box::new(sdf::read)))),
    (&["gro"], |lines| Ok((Box::new(gro::frames(lines)), Box::new(gro::read)))),
    (&["lammpstrj", "dump"], |lines| Ok((Box::new(lammps::frames(lines)), Box::new(lammps::read)))),
];

fn finder_for(path: &Path) -> Option<Finder> {
    let extension = extension(&without_gz(path));
    FORMATS.iter().find(|(known, _)| known.contains(&extension.as_str())).map(|&(_, find)| find)
}

/// Whether its name is that of one of the formats, perhaps with `.gz` added.
pub(crate) fn is_format(path: &Path) -> bool {
    finder_for(path).is_some()
}

pub(super) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Model> {
    let refuse = |message: String| Error::input(path, message);
    let find = finder_for(path).ok_or_else(|| refuse("it is no file of points or atoms".to_owned()))?;
    options.particles.check().map_err(refuse)?;
    let text = text::decode(read_inflated(path, sources)?).into_owned();
    let (found, decode) = Lines::checked(&text).and_then(find).map_err(refuse)?;
    let mut flaw = None;
    let whole = found.map_while(|frame| frame.map_err(|why| flaw = Some(why)).ok());
    let frames: Vec<Span> = whole.map(|lines| lines.span_in(&text)).collect();
    if frames.is_empty() {
        return Err(refuse(flaw.unwrap_or_else(|| "it has no atoms".to_owned())));
    }
    // A simulation that is still running has half a frame at the end.
    let warning = flaw.map(|why| format!("all after frame {} is left out: {why}", frames.len()));
    let mut model = Trajectory { text, frames, decode, options: options.particles.clone() }.into_model(path)?;
    model.contents.warnings.extend(warning);
    Ok(model)
}
