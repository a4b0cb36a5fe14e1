//! Files of points and atoms. Each reader fills a [`Cloud`], which is then drawn as the options ask.

mod bonds;
mod cloud;
mod columns;
mod drawing;
mod elements;
mod lines;
mod pdb;
mod spacing;
mod xyz;

use std::path::Path;

use super::{LoadOptions, Model, ParticleOptions, Sources};
use crate::{Error, Result};
pub(super) use cloud::Cloud;
pub(super) use drawing::draw;
use lines::Lines;

pub(super) fn read_xyz(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Model> {
    read_text(path, &options.particles, sources, |lines, options| {
        if xyz::has_frames(lines) {
            first_of(xyz::frames(lines), "frame", |frame| xyz::read(frame?, options))
        } else {
            columns::read(lines, options)
        }
    })
}

pub(super) fn read_pdb(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Model> {
    read_text(path, &options.particles, sources, |lines, options| {
        first_of(pdb::models(lines), "model", |model| pdb::read(model, options))
    })
}

fn read_text(
    path: &Path,
    options: &ParticleOptions,
    sources: &Sources,
    decode: impl FnOnce(Lines, &ParticleOptions) -> Result<Cloud, String>,
) -> Result<Model> {
    let cloud = Lines::of(&sources.read(path)?).and_then(|lines| decode(lines, options));
    draw(cloud.map_err(|message| Error::input(path, message))?, path, options)
}

/// Reads the first of the frames of a file, which the format calls by the name `what`.
fn first_of<Frame>(
    mut frames: impl Iterator<Item = Frame>,
    what: &str,
    read: impl FnOnce(Frame) -> Result<Cloud, String>,
) -> Result<Cloud, String> {
    let mut cloud = read(frames.next().ok_or("it has no atoms")?)?;
    if frames.next().is_some() {
        cloud.warnings.push(format!("only its first {what} is read"));
    }
    Ok(cloud)
}
