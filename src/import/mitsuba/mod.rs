//! Mitsuba's XML scenes, from version 0.5 to 3.

mod bsdfs;
mod daylight;
mod elements;
mod emitters;
mod media;
mod nodes;
mod reader;
mod sensor;
mod serialized;
mod shapes;
mod sun_position;
mod textures;

use std::path::Path;

use glam::DAffine3;

use super::foreign::draft::Draft;
use super::{LoadOptions, Sources};
use crate::{Result, Scene};
use reader::Reader;

pub(super) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Scene> {
    let mut draft = Draft::new(path, options, sources)?;
    let document = nodes::read(path, &mut draft)?;
    let mut reader = Reader::new(draft, document.named, document.is_old);
    reader.set_defaults();
    for node in reader.children(&document.scene, None)? {
        match node.class.as_str() {
            "shape" => {
                let objects = reader.shape(&node, false)?;
                reader.draft.add(&objects, DAffine3::IDENTITY, &node.place)?;
            }
            // The medium around a lamp follows from where it is.
            "emitter" => reader.children(&node, Some("medium")).and_then(|_| reader.emitter(&node))?,
            "sensor" => reader.sensor(&node)?,
            "integrator" => reader.integrator(&node, 0)?,
            // These are read when something refers to them.
            "bsdf" | "texture" | "spectrum" | "medium" | "phase" | "volume" => {}
            _ => reader.draft.warnings.left_out(&node),
        }
    }
    reader.draft.finish(path)
}
