//! Mitsuba's shapes, groups and instances.

use std::rc::Rc;

use glam::{DAffine3, DVec3, Vec2Swizzles};

use super::reader::Reader;
use super::serialized;
use crate::import::foreign::draft::Glow;
use crate::import::foreign::look::Look;
use crate::import::foreign::meshes::{self, Finish, Normals};
use crate::import::foreign::node::{Node, Value};
use crate::import::foreign::outlines::{annulus, evened, of_flat_shape, sphere_zone, squares, tube, unit_sphere};
use crate::scene::around_segment;
use crate::{Mesh, Object, Result, Slot};

/// Each side of the cube, and the way in which u grows on it.
const CUBE: [[DVec3; 2]; 6] = [
    [DVec3::NEG_Y, DVec3::Z],
    [DVec3::Y, DVec3::NEG_X],
    [DVec3::X, DVec3::Y],
    [DVec3::Z, DVec3::Y],
    [DVec3::NEG_X, DVec3::Y],
    [DVec3::NEG_Z, DVec3::NEG_Y],
];

impl Reader<'_> {
    /// The objects that `node` comes to. Instances are added to the scene at once.
    pub fn shape(&mut self, node: &Node, is_in_group: bool) -> Result<Vec<Object>> {
        match node.kind.as_str() {
            "shapegroup" | "instance" if is_in_group => {
                Err(node.place.error("a group cannot hold groups or instances"))
            }
            "shapegroup" => Ok(Vec::new()),
            "instance" => {
                let group = self.child(node, "shape")?.filter(|group| group.kind == "shapegroup");
                let objects = self.group(&group.ok_or_else(|| node.lacks("shapegroup"))?)?;
                self.draft.add(&objects, node.transform("to_world")?, &node.place).map(|()| Vec::new())
            }
            _ => self.dressed(node),
        }
    }

    fn group(&mut self, node: &Rc<Node>) -> Result<Rc<[Object]>> {
        if let Some(known) = self.groups.get(&Rc::as_ptr(node)) {
            return Ok(known.clone());
        }
        let shapes = self.children(node, Some("shape"))?;
        let objects: Rc<[Object]> =
            shapes.iter().map(|shape| self.shape(shape, true)).collect::<Result<Vec<_>>>()?.concat().into();
        self.groups.insert(Rc::as_ptr(node), objects.clone());
        Ok(objects)
    }

    fn dressed(&mut self, node: &Node) -> Result<Vec<Object>> {
        let emitter = self.child(node, "emitter")?;
        let glow = emitter.map(|emitter| self.glow(&emitter)).transpose()?.flatten();
        self.children(node, Some("subsurface"))?.iter().for_each(|inside| self.draft.warnings.left_out(inside));
        let (inside, outside) = (self.medium_in(node, "interior")?, self.medium_in(node, "exterior")?);
        for other in
            node.unused().filter(|property| matches!(&property.value, Value::Node(other) if other.class == "medium"))
        {
            self.draft
                .warnings
                .add(&other.used().place, "a medium that is neither `interior` nor `exterior` is left out");
        }
        let has_medium = node.any_of(&["interior", "exterior"]).is_some();
        let bsdf = self.child(node, "bsdf")?;
        let look = match &bsdf {
            Some(bsdf) => self.look(bsdf)?,
            None if has_medium && self.is_old => Rc::new(Look::absent()),
            None => Rc::new(Look { is_one_sided: true, ..Look::matte(if glow.is_some() { 0.0 } else { 0.5 }) }),
        };
        let is_textured = glow.as_ref().is_some_and(|glow| glow.radiance.texture.is_some());
        let Some(object) = self.outline(node, &look, is_textured)? else {
            self.draft.warnings.left_out(node);
            return Ok(Vec::new());
        };
        self.draft.warnings.unused(node, &["name", "collapse", "load_materials", "silhouette_sampling_weight"]);
        let name = bsdf.as_ref().map_or("default", |bsdf| &bsdf.name);
        self.draft.dress(
            Object { inside, outside, ..object }.name(&node.name),
            (&look, name),
            glow.as_ref(),
            &node.place,
        )
    }

    fn glow(&mut self, emitter: &Node) -> Result<Option<Glow>> {
        if emitter.kind != "area" {
            self.draft.warnings.left_out(emitter);
            return Ok(None);
        }
        let radiance = self.light(emitter, "radiance")?;
        self.draft.warnings.unused(emitter, &["sampling_weight"]);
        Ok(Some(Glow { radiance, is_two_sided: false }))
    }

    fn outline(&mut self, node: &Node, look: &Look, glows_unevenly: bool) -> Result<Option<Object>> {
        let layers = || [Some(look), look.under.as_deref()].into_iter().flatten();
        let needs_uvs =
            glows_unevenly || layers().any(|layer| !layer.pbr.textures.is_empty() || layer.pbr.needs_tangents());
        let (to_world, is_reversed) = (node.transform("to_world")?, node.flag("flip_normals", false)?);
        let has_tangents = layers().any(|layer| layer.pbr.texture(Slot::Normal).is_some());
        let finish = Finish { is_reversed, has_tangents, keeps_colors: look.has_vertex_colors, ..Finish::default() };
        let mut mesh = |make: fn() -> Mesh| {
            self.draft.meshes.get(node.kind.clone(), finish, &node.place, || Ok(make())).map(Object::mesh)
        };
        let side = if is_reversed { -1.0 } else { 1.0 };
        Ok(Some(match node.kind.as_str() {
            "sphere" => {
                let (center, radius) = (node.vector("center", DVec3::ZERO)?, node.number("radius", 1.0)?);
                let sphere = if is_reversed { mesh(|| sphere_zone([-1.0, 1.0], 1.0))? } else { unit_sphere() };
                sphere.scale([radius; 3]).translate(center).transform(evened(to_world))
            }
            "rectangle" if needs_uvs => {
                mesh(|| squares([[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z]]))?.transform(of_flat_shape(to_world))
            }
            "rectangle" => Object::quad([-side, -1.0, 0.0], [2.0 * side, 0.0, 0.0], [0.0, 2.0, 0.0])
                .transform(of_flat_shape(to_world)),
            "disk" if needs_uvs => mesh(polar_disk)?.transform(of_flat_shape(to_world)),
            "disk" => Object::disk(DVec3::ZERO, DVec3::Z * side, 1.0).transform(of_flat_shape(to_world)),
            "cube" => {
                mesh(|| squares(CUBE.map(|[normal, u]| [normal, u, u.cross(normal), normal])))?.transform(to_world)
            }
            "cylinder" => {
                let (start, end) = (node.vector("p0", DVec3::ZERO)?, node.vector("p1", DVec3::Z)?);
                mesh(|| tube(1.0))?.transform(to_world * around_segment(start, end, node.number("radius", 1.0)?))
            }
            "obj" | "ply" | "serialized" => self.mesh_file(node, finish, to_world)?,
            _ => return Ok(None),
        }))
    }

    fn mesh_file(&mut self, node: &Node, finish: Finish, to_world: DAffine3) -> Result<Object> {
        let (draft, place) = (&mut self.draft, &node.place);
        let path = draft.files.require(node.text("filename")?.ok_or_else(|| node.lacks("filename"))?, place)?;
        let (is_obj, is_serialized) = (node.kind == "obj", node.kind == "serialized");
        let finish = Finish {
            normals: if node.flag("face_normals", false)? { Normals::None } else { Normals::Smooth },
            // Mitsuba winds the faces after it has placed them.
            is_wound_back: to_world.matrix3.determinant() < 0.0,
            // Our readers of OBJ and PLY have flipped it already.
            flips_v: node.flag("flip_tex_coords", is_obj)? == is_serialized,
            ..finish
        };
        let index = if is_serialized { node.number("shape_index", 0.0)? as u64 } else { 0 };
        let (files, warnings, archive) = (&draft.files, &mut draft.warnings, &mut self.archive);
        let mesh = draft.meshes.get(format!("{path:?} {index}"), finish, place, || {
            if !is_serialized {
                return meshes::read(&path, is_obj, place, files, warnings);
            }
            let (_, bytes) = match archive.take().filter(|(held, _)| *held == path) {
                Some(held) => archive.insert(held),
                None => archive.insert((path.clone(), files.sources.read(&path)?)),
            };
            serialized::read(bytes, index).map_err(|why| place.error(format_args!("{}: {why}", path.display())))
        });
        Ok(Object::mesh(mesh?).transform(to_world))
    }
}

/// With the radius in u, and the angle in v.
fn polar_disk() -> Mesh {
    let mut disk = annulus(0.0, 1.0);
    disk.uvs.iter_mut().for_each(|uv| *uv = uv.yx());
    disk
}
