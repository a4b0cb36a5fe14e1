//! pbrt's scenes: version 4, and version 3 where it differs little.

mod camera;
mod directives;
mod lights;
mod materials;
mod media;
mod reader;
mod shapes;
mod textures;
mod tokens;

use std::collections::HashMap;
use std::path::Path;

use glam::DAffine3;

use super::foreign::draft::Draft;
use super::{LoadOptions, Sources};
use crate::{Object, Result, Scene};
use reader::Reader;

pub(super) fn read(path: &Path, options: &LoadOptions, sources: &Sources) -> Result<Scene> {
    let mut draft = Draft::new(path, options, sources)?;
    let world = directives::read(path, &mut draft)?;
    let mut reader = Reader::new(draft, world.materials, world.textures);
    world.media.iter().try_for_each(|(medium, to_world)| reader.define_medium(medium, *to_world))?;
    reader.draft.builder.ambient = reader.medium(&world.camera_medium)?;
    reader.view(&world.options, world.camera)?;
    world.lights.iter().try_for_each(|(light, to_world)| reader.light(light, *to_world))?;

    let mut groups: HashMap<&str, Vec<Object>> = world.groups.iter().map(|name| (name.as_str(), Vec::new())).collect();
    for shape in world.shapes {
        let objects = reader.shape(&shape)?;
        match shape.group.and_then(|group| groups.get_mut(world.groups[group].as_str())) {
            Some(group) => group.extend(objects),
            None => reader.draft.add(&objects, DAffine3::IDENTITY, &shape.node.place)?,
        }
    }
    for (name, to_world, place) in &world.instances {
        let objects =
            groups.get(name.as_str()).ok_or_else(|| place.error(format_args!("no object is called {name:?}")))?;
        reader.draft.add(objects, *to_world, place)?;
    }
    reader.draft.finish(path)
}
