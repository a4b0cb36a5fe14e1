//! The names and roles that PrusaSlicer and Bambu Studio, and their relatives, keep in parts of their own.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::omissions::Omissions;
use super::package::{Package, PartName};
use super::xml::{Tag, Visitor};

const SETTINGS: [&str; 2] = ["Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"];

/// What a slicer says of an object of the root part.
#[derive(Default)]
pub struct Notes {
    pub name: String,
    /// PrusaSlicer's runs of triangles, in order.
    pub volumes: Vec<(RangeInclusive<u32>, Role)>,
    /// Bambu Studio's components, with their objects' ids.
    pub parts: Vec<(u32, Role)>,
}

#[derive(Clone, Default)]
pub struct Role {
    pub name: String,
    pub is_aid: bool,
}

/// By the objects' ids.
pub fn read(package: &Package, omissions: &mut Omissions) -> Result<HashMap<u32, Notes>, String> {
    let mut reader = Reader { objects: HashMap::new(), omissions };
    for part in SETTINGS.map(PartName::new).iter().filter(|part| package.has(part)) {
        package.walk(part, &mut reader)?;
    }
    reader.objects.values_mut().for_each(|notes| notes.volumes.sort_by_key(|(run, _)| *run.start()));
    Ok(reader.objects)
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Outside,
    Config,
    Object(u32),
    Volume(u32),
    Part(u32),
}

struct Reader<'a> {
    objects: HashMap<u32, Notes>,
    omissions: &'a mut Omissions,
}

impl Visitor for Reader<'_> {
    type Place = Place;

    fn open(&mut self, parent: Place, tag: &Tag) -> Result<Option<Place>, String> {
        let id = match (parent, tag.name) {
            (Place::Outside, _) => return Ok(Some(Place::Config)),
            (Place::Config, b"object") => return Ok(Some(Place::Object(tag.required("id")?))),
            (Place::Config, _) => return Ok(None),
            (Place::Object(id) | Place::Volume(id) | Place::Part(id), _) => id,
        };
        let notes = self.objects.entry(id).or_default();
        let role = match (parent, tag.name) {
            (Place::Object(_), b"volume") => {
                notes.volumes.push((tag.required("firstid")?..=tag.required("lastid")?, Role::default()));
                return Ok(Some(Place::Volume(id)));
            }
            (Place::Object(_), b"part") => {
                let is_aid = is_aid(tag.word("subtype"), self.omissions);
                notes.parts.push((tag.required("id")?, Role { is_aid, ..Role::default() }));
                return Ok(Some(Place::Part(id)));
            }
            (Place::Volume(_), b"metadata") => notes.volumes.last_mut().map(|(_, role)| role),
            (Place::Part(_), b"metadata") => notes.parts.last_mut().map(|(_, role)| role),
            (_, b"metadata") => None,
            _ => return Ok(None),
        };
        match (role, tag.word("key")) {
            (None, Some(b"name")) => notes.name = tag.label("value"),
            (Some(role), Some(b"name")) => role.name = tag.label("value"),
            (Some(role), Some(b"modifier")) => role.is_aid |= tag.word("value") == Some(b"1"),
            (Some(role), Some(b"volume_type")) => role.is_aid |= is_aid(tag.word("value"), self.omissions),
            _ => {}
        }
        Ok(None)
    }
}

fn is_aid(kind: Option<&[u8]>, omissions: &mut Omissions) -> bool {
    if matches!(kind, Some(b"NegativeVolume" | b"negative_part")) {
        omissions.note("its negative volumes are not cut out of the parts");
    }
    !matches!(kind, None | Some(b"ModelPart" | b"normal_part"))
}
