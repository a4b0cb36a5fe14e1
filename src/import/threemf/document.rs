//! One model part: its objects, its properties and its build.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::omissions::Omissions;
use super::package::{Package, PartName};
use super::properties::Properties;
use super::xml::{Tag, Visitor};
use crate::Mesh;
use crate::import::input::statements::checked_position;
use crate::import::input::text::quoted;

/// In millimetres.
const UNITS: [(&str, f64); 6] =
    [("micron", 0.001), ("millimeter", 1.0), ("centimeter", 10.0), ("inch", 25.4), ("foot", 304.8), ("meter", 1000.0)];
/// Parts of the namespaces that are read, or whose contents get warnings of their own.
const KNOWN_EXTENSIONS: [&str; 6] =
    ["/core/", "/material/", "/production/", "/trianglesets/", "/beamlattice/", "/slice/"];
/// The settings by which Cura marks a mesh as a modifier or a support.
const CURA_ROLES: [&str; 4] = ["anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh"];

#[derive(Default)]
pub struct Document {
    pub objects: HashMap<u32, Solid>,
    pub properties: Properties,
    pub build: Vec<Reference>,
}

/// An `<object>`.
#[derive(Default)]
pub struct Solid {
    pub name: String,
    /// It only guides the printing, as supports and modifiers do.
    pub is_aid: bool,
    pub mesh: Mesh,
    /// That of triangles without their own.
    pub paint: Option<Paint>,
    /// Of each triangle, up to the last that has its own.
    pub paints: Vec<Option<Paint>>,
    pub components: Vec<Reference>,
}

/// A group of properties, and the member of it at each corner.
#[derive(Clone, Copy)]
pub struct Paint {
    pub group: u32,
    pub indices: [u32; 3],
}

/// A build item or a component.
pub struct Reference {
    /// Where the object is, if in another part.
    pub part: Option<PartName>,
    pub object: u32,
    pub transform: DAffine3,
}

impl Document {
    pub fn read(package: &Package, part: &PartName, omissions: &mut Omissions) -> Result<Self, String> {
        let mut reader = Reader { document: Self::default(), solid: None, unit: 1.0, omissions };
        package.walk(part, &mut reader)?;
        reader.document.objects.extend(reader.solid);
        Ok(reader.document)
    }
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Outside,
    Model,
    Resources,
    Group(u32),
    Object,
    Role,
    Mesh,
    Vertices,
    Triangles,
    Build,
}

struct Reader<'a> {
    document: Document,
    /// The latest object, with its id.
    solid: Option<(u32, Solid)>,
    unit: f64,
    omissions: &'a mut Omissions,
}

impl Visitor for Reader<'_> {
    type Place = Place;

    fn open(&mut self, parent: Place, tag: &Tag) -> Result<Option<Place>, String> {
        match (parent, tag.name) {
            (Place::Vertices, b"vertex") => {
                let position = DVec3::new(tag.required("x")?, tag.required("y")?, tag.required("z")?);
                let position = checked_position(position * self.unit)?;
                self.solid().mesh.positions.push(position);
            }
            (Place::Triangles, b"triangle") => self.triangle(tag)?,
            (Place::Group(group), _) => self.document.properties.add_member(group, tag)?,
            (Place::Outside, b"model") => return self.model(tag).map(|()| Some(Place::Model)),
            (Place::Outside, other) => return Err(format!("it begins with {}, and not with <model>", quoted(other))),
            (Place::Model, b"resources") => return Ok(Some(Place::Resources)),
            (Place::Model, b"build") => return Ok(Some(Place::Build)),
            (Place::Build, b"item") => self.document.build.push(reference(tag, self.unit)?),
            (Place::Resources, b"object") => return self.object(tag).map(|()| Some(Place::Object)),
            (Place::Resources, b"slicestack") => self.omissions.note("its slices are left out"),
            (Place::Resources, name) if name.ends_with(b"displayproperties") => {
                self.omissions.note("its display properties, such as gloss, are left out");
            }
            (Place::Resources, _) => return Ok(self.document.properties.begin(tag)?.map(Place::Group)),
            (Place::Object, b"components" | b"metadatagroup") => return Ok(Some(Place::Object)),
            (Place::Object, b"component") => {
                let component = reference(tag, self.unit)?;
                self.solid().components.push(component);
            }
            (Place::Object, b"metadata") => {
                let name = tag.label("name");
                return Ok(name.rsplit(':').next().filter(|key| CURA_ROLES.contains(key)).map(|_| Place::Role));
            }
            (Place::Object, b"mesh") => return Ok(Some(Place::Mesh)),
            (Place::Object, b"displacementmesh") => {
                self.omissions.note("the displacement of its surfaces is left out");
                return Ok(Some(Place::Mesh));
            }
            (Place::Object, b"booleanshape") => self.omissions.note("its Boolean shapes are left out"),
            (Place::Object, b"levelset") => self.omissions.note("its level sets are left out"),
            (Place::Mesh, b"vertices") => return Ok(Some(Place::Vertices)),
            (Place::Mesh, b"triangles") => return Ok(Some(Place::Triangles)),
            (Place::Mesh, b"beamlattice") => self.omissions.note("its beam lattices are left out"),
            _ => {}
        }
        Ok(None)
    }

    fn text(&mut self, place: Place, text: &[u8]) {
        if matches!(place, Place::Role) && text.trim_ascii().eq_ignore_ascii_case(b"true") {
            self.solid().is_aid = true;
        }
    }
}

impl Reader<'_> {
    fn solid(&mut self) -> &mut Solid {
        &mut self.solid.get_or_insert_default().1
    }

    fn model(&mut self, tag: &Tag) -> Result<(), String> {
        if let Some(unit) = tag.word("unit") {
            let known = UNITS.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(unit));
            let names = UNITS.map(|(name, _)| name).join(", ");
            self.unit = known.ok_or_else(|| format!("the unit {} is none of {names}", quoted(unit)))?.1;
        }
        for prefix in tag.words("requiredextensions").take(64).map(String::from_utf8_lossy) {
            let namespace = tag.text(&format!("xmlns:{prefix}")).unwrap_or(prefix);
            if !KNOWN_EXTENSIONS.iter().any(|known| namespace.contains(known)) {
                self.omissions.note(&format!("it requires the extension {namespace:.200}, which is left out"));
            }
        }
        Ok(())
    }

    fn object(&mut self, tag: &Tag) -> Result<(), String> {
        self.document.objects.extend(self.solid.take());
        let id = tag.required("id")?;
        if self.document.objects.contains_key(&id) {
            return Err(format!("two objects have the id {id}"));
        }
        let index = tag.optional("pindex")?.unwrap_or(0);
        let paint = tag.optional("pid")?.map(|group| Paint { group, indices: [index; 3] });
        let is_aid = matches!(tag.word("type"), Some(b"support" | b"solidsupport" | b"other"));
        self.solid = Some((id, Solid { name: tag.label("name"), is_aid, paint, ..Solid::default() }));
        Ok(())
    }

    fn triangle(&mut self, tag: &Tag) -> Result<(), String> {
        if tag.word("paint_color").is_some() || tag.word("slic3rpe:mmu_segmentation").is_some() {
            self.omissions.note("the filaments that were painted on in a slicer are left out");
        }
        let Solid { mesh, paint, paints, .. } = self.solid();
        let (corners, count) = ([tag.required("v1")?, tag.required("v2")?, tag.required("v3")?], mesh.positions.len());
        if let Some(vertex) = corners.into_iter().find(|&vertex: &u32| vertex as usize >= count) {
            return Err(format!("a triangle refers to vertex {vertex}, but there are {count}, numbered from 0"));
        }
        let group = tag.optional("pid")?.or(paint.map(|paint| paint.group));
        if let Some((group, first)) = group.zip(tag.optional("p1")?) {
            let indices = [first, tag.optional("p2")?.unwrap_or(first), tag.optional("p3")?.unwrap_or(first)];
            paints.resize(mesh.triangles.len(), None);
            paints.push(Some(Paint { group, indices }));
        }
        mesh.triangles.push(corners);
        Ok(())
    }
}

fn reference(tag: &Tag, unit: f64) -> Result<Reference, String> {
    let numbers = tag.list::<f64>("transform")?;
    let mut transform = match numbers.len() {
        0 => DAffine3::IDENTITY,
        12 => DAffine3::from_cols_slice(&numbers),
        count => return Err(format!("a transform has 12 numbers, and this has {count}")),
    };
    transform.translation *= unit;
    let part = tag.extension("path").filter(|path| !path.is_empty()).map(|path| PartName::new(&*path));
    Ok(Reference { part, object: tag.required("objectid")?, transform })
}
