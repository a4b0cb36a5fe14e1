//! Packs the objects: one tree over the scene, and a tree of its own for whatever is instanced.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DMat3, Mat3A, Vec3A};
use rayon::prelude::*;

use super::attributes::Attributes;
use super::prototypes::{Prototype, Stored, choose_instances};
use super::shapes::{self, collect_items};
use super::space::Space;
use crate::image_io::check_memory;
use crate::pack::bvh::{self, Aabb, Item};
use crate::pack::records::{
    self, INSTANCE, INSTANCED, KIND_BITS, MIRRORED, NONE, Node, Primitive, TINTED, Transform, WITH_NORMALS,
    WITH_TANGENTS, flag_if, rows_of,
};
use crate::scene::{Body, Form, Object, Scene, Shape};
use crate::{Error, Result};

/// Primitives and objects are numbered in 32 bits, objects beside a kind.
const MOST_EXPANDED_PRIMITIVES: u64 = 4_000_000_000;
const MOST_STORED_PRIMITIVES: usize = 500_000_000;
/// While the tree is built.
const BYTES_PER_PRIMITIVE: u64 = 96;
/// Packed coordinates stay below this, so that triple products of them stay finite.
const FARTHEST: f64 = 1e12;

/// A material as some objects have it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    pub material: u32,
    pub form: Form,
    /// The first of the objects, if they have media.
    pub holder: Option<u32>,
}

pub(crate) struct Geometry {
    pub space: Space,
    pub nodes: Vec<Node>,
    pub primitives: Vec<Primitive>,
    pub objects: Vec<records::Object>,
    pub bodies: Vec<Body>,
    /// The materials of sheets, panes and what holds media. Their records follow those of the scene's own materials.
    pub variants: BTreeMap<Variant, u32>,
    pub transforms: Vec<Transform>,
    pub attributes: Attributes,
    pub plane_count: u32,
    /// The primitives before this index are in world space.
    pub world_primitives: usize,
    /// The indices of each instanced object's primitives.
    pub instances: Vec<(u32, Range<usize>)>,
    /// The most entries that a traversal can have on its stack.
    pub stack_size: u32,
    /// Bit k is set if there are primitives of kind k.
    pub kinds: u32,
    pub has_huge_spheres: bool,
    pub(super) prototypes: Vec<Stored>,
    /// The primitives whose trees had to be built, and were not kept from the geometry before.
    #[cfg_attr(not(feature = "internals"), allow(dead_code))]
    pub built: usize,
}

impl Geometry {
    /// Takes from `previous` the trees of instanced shapes that are still there.
    pub fn new(scene: &Scene, previous: Option<&Self>) -> Result<Self> {
        let space = Space::of(scene);
        let objects = scene.objects.as_slice();
        let (shared_shapes, prototype_of) = choose_instances(scene);
        check_limits(scene, &space, &shared_shapes, &prototype_of)?;
        let prototypes =
            Prototype::all(shared_shapes, previous.map(|old| (&*old.prototypes, &*old.nodes, &*old.primitives)));

        let mut geometry = Self {
            space,
            nodes: Vec::new(),
            primitives: Vec::new(),
            objects: Vec::with_capacity(objects.len()),
            bodies: scene.bodies(),
            variants: BTreeMap::new(),
            transforms: Vec::new(),
            attributes: Attributes::default(),
            plane_count: 0,
            world_primitives: 0,
            instances: Vec::new(),
            stack_size: 0,
            kinds: 0,
            has_huge_spheres: false,
            prototypes: Vec::new(),
            built: 0,
        };
        let prototype = |object: usize| prototypes.get(prototype_of[object] as usize).map(|found| &found.stored);
        let (mut first_id, mut holders) = (0, HashMap::new());
        for (index, object) in objects.iter().enumerate() {
            let holder =
                object.media().next().map(|_| *holders.entry(filling_of(object, index)).or_insert(index as u32));
            geometry.add_object(object, holder, prototype(index), first_id, scene.materials.len());
            first_id += shapes::primitive_count(&object.shape) as u32;
        }
        geometry.add_world(objects, &prototype);
        if scene.has_moving_objects() && !prototypes.is_empty() {
            geometry.pad_world(previous.and_then(|old| old.prototypes.first()));
        }
        geometry.add_prototypes(prototypes, &prototype_of);
        let kinds = |indices: Range<usize>| {
            geometry.primitives[indices].par_iter().map(|primitive| 1 << primitive.kind()).reduce(|| 0, |a, b| a | b)
        };
        let stored = geometry.prototypes.iter().map(|stored| kinds(stored.indices.clone()));
        geometry.kinds = stored.fold(kinds(0..geometry.world_primitives), |a, b| a | b);
        geometry.has_huge_spheres = geometry.primitives[..geometry.world_primitives].par_iter().any(Primitive::is_huge);
        // A stack that shrank and grew from frame to frame would cost a shader each time.
        let old_stack = previous.filter(|_| scene.has_moving_objects()).map_or(0, |old| old.stack_size);
        geometry.stack_size = geometry.stack_size.max(old_stack);
        Ok(geometry)
    }

    /// Leaves room after the world's tree, so that the trees that follow it can stay where they are in later frames.
    fn pad_world(&mut self, old_first: Option<&Stored>) {
        let room = |used: usize, old: Option<usize>| old.filter(|&old| old >= used).unwrap_or(used + used / 8 + 64);
        self.nodes.resize(room(self.nodes.len(), old_first.map(|old| old.nodes.start)), Node::default());
        self.primitives
            .resize(room(self.world_primitives, old_first.map(|old| old.indices.start)), Primitive::default());
    }

    fn add_object(
        &mut self,
        object: &Object,
        holder: Option<u32>,
        prototype: Option<&Stored>,
        first_id: u32,
        material_count: usize,
    ) {
        let (body, next_variant) = (self.bodies[self.objects.len()], (material_count + self.variants.len()) as u32);
        let material = match (Variant { material: object.material.0, form: body.form, holder }) {
            Variant { material, form: Form::Solid, holder: None } => material,
            variant => *self.variants.entry(variant).or_insert(next_variant),
        };
        let mut record = records::Object { material, first_id, transform: NONE, ..Default::default() };
        if let Some(mesh) = shapes::mesh_of(&object.shape) {
            self.attributes.attach(mesh, &mut record);
        }
        if let Shape::Particles(particles) = &object.shape {
            record.flags |= flag_if(!particles.colors.is_empty(), TINTED);
        }
        let matrix = object.transform.matrix3;
        let has_directions = match object.shape {
            Shape::Sphere { .. } => !matrix.abs_diff_eq(DMat3::IDENTITY * matrix.x_axis.x.abs(), 0.0),
            _ => record.flags & (WITH_NORMALS | WITH_TANGENTS) != 0 && matrix != DMat3::IDENTITY,
        };
        let to_world = match (prototype, &object.shape) {
            (Some(prototype), _) => Some(self.space.after(&(object.transform * prototype.space.undo()))),
            (None, &Shape::Plane { point, normal }) => {
                let (right, up) = shapes::tangents(normal);
                Some(self.space.after(&(object.transform * DAffine3::from_cols(right, -up, up.cross(right), point))))
            }
            // Only directions pass through this one, so its size is free to choose.
            _ => has_directions.then(|| DAffine3::from_mat3(matrix / matrix.determinant().abs().cbrt())),
        };
        if let Some(to_world) = to_world {
            record.transform = self.transforms.len() as u32;
            self.transforms.push(transform_record(&to_world));
        }
        let is_mirrored = (matrix.determinant() < 0.0) != body.is_inside_out;
        record.flags |= flag_if(prototype.is_some(), INSTANCED) | flag_if(is_mirrored, MIRRORED);
        self.objects.push(record);
    }

    fn add_world<'a>(&mut self, objects: &[Object], prototype: &(impl Fn(usize) -> Option<&'a Stored> + Sync)) {
        let is_plane = |index: usize| matches!(objects[index].shape, Shape::Plane { .. });
        let mut total = 0;
        let starts: Vec<u32> = (0..objects.len())
            .map(|index| {
                let start = total;
                total += match prototype(index) {
                    Some(_) => 1,
                    None if is_plane(index) => 0,
                    None => shapes::primitive_count(&objects[index].shape) as u32,
                };
                start
            })
            .collect();

        // Primitives are made twice, for their boxes and in tree order, so that no second list of them is held.
        let make = |index: usize, part: usize| {
            let (object, first_id) = (&objects[index], self.objects[index].first_id);
            let primitive = match prototype(index) {
                Some(_) => Primitive { tag: INSTANCE, ..Default::default() },
                None => shapes::primitive(&object.shape, &self.space.after(&object.transform), part),
            };
            Primitive { id: first_id + primitive.id, tag: (index as u32) << KIND_BITS | primitive.tag, ..primitive }
        };
        let numbered = |number: u32| {
            let index = starts.partition_point(|&start| start <= number) - 1;
            make(index, (number - starts[index]) as usize)
        };
        let item = |number: u32| {
            let primitive = numbered(number);
            let index = primitive.object() as usize;
            match prototype(index) {
                Some(prototype) => {
                    let transform = &self.transforms[self.objects[index].transform as usize];
                    Some(instance_item(prototype, transform, number))
                }
                None => shapes::item(&primitive, number),
            }
        };
        let tree = bvh::build(collect_items(total, item), |number| numbered(number).triangle());

        let mut primitives: Vec<Primitive> = (0..objects.len()).filter(|&i| is_plane(i)).map(|i| make(i, 0)).collect();
        let plane_count = primitives.len() as u32;
        primitives.par_extend(tree.order.into_par_iter().map(|entry| shapes::in_leaf(entry, numbered)));
        self.nodes = tree.nodes;
        self.nodes.iter_mut().for_each(|node| node.first_primitive += plane_count);
        (self.plane_count, self.world_primitives, self.stack_size) = (plane_count, primitives.len(), tree.depth);
        self.primitives = primitives;
    }

    fn add_prototypes(&mut self, prototypes: Vec<Prototype>, prototype_of: &[u32]) {
        self.stack_size += prototypes.iter().map(|prototype| prototype.stored.depth).max().unwrap_or(0);
        self.built = self.world_primitives;
        for prototype in prototypes {
            self.built += if prototype.is_new() { prototype.stored.indices.len() } else { 0 };
            self.prototypes.push(prototype.append_to(&mut self.nodes, &mut self.primitives));
        }
        for primitive in &mut self.primitives[..self.world_primitives] {
            if primitive.kind() == INSTANCE {
                let Stored { nodes, indices, .. } =
                    &self.prototypes[prototype_of[primitive.object() as usize] as usize];
                primitive.extra = nodes.start as u32;
                self.instances.push((primitive.object(), indices.clone()));
            }
        }
    }
}

/// The same for objects whose media have the same records. A grid that follows its object is that one's alone.
fn filling_of(object: &Object, index: usize) -> (u32, [Option<usize>; 2], Option<usize>) {
    let has_own_grid = object.media().any(|medium| medium.grid.is_some() && medium.grid_to_world.is_none());
    let addresses =
        [&object.inside, &object.outside].map(|side| side.as_ref().map(|medium| Arc::as_ptr(medium).addr()));
    (object.material.0, addresses, has_own_grid.then_some(index))
}

fn check_limits(scene: &Scene, space: &Space, shared_shapes: &[&Shape], prototype_of: &[u32]) -> Result<()> {
    let counts = || scene.objects.iter().map(|object| shapes::primitive_count(&object.shape));
    let expanded: u64 = counts().map(|count| count as u64).sum();
    let in_world =
        counts().zip(prototype_of).map(|(count, &prototype)| if prototype == NONE { count.max(1) } else { 1 });
    let stored: usize = in_world.chain(shared_shapes.iter().map(|shape| shapes::primitive_count(shape))).sum();
    let reach = scene.bounds.map_or(0.0, |b| (b.max - space.origin).max(space.origin - b.min).max_element());
    let problem = if expanded > MOST_EXPANDED_PRIMITIVES {
        format!("has {expanded} primitives with its instances expanded; the limit is {MOST_EXPANDED_PRIMITIVES}")
    } else if stored > MOST_STORED_PRIMITIVES {
        format!("has {stored} primitives; the limit is {MOST_STORED_PRIMITIVES}")
    } else if reach * space.scale > FARTHEST {
        format!("reaches {reach:e} from the camera's target, too far beside the camera's distance for 32-bit floats")
    } else if let Err(why) = check_memory(stored as u64 * BYTES_PER_PRIMITIVE) {
        format!("has {stored} primitives: {why}")
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("the scene {problem}")))
}

fn transform_record(to_world: &DAffine3) -> Transform {
    let [to_world_x, to_world_y, to_world_z] = rows_of(to_world);
    let [to_object_x, to_object_y, to_object_z] = rows_of(&to_world.inverse());
    Transform { to_world_x, to_world_y, to_world_z, to_object_x, to_object_y, to_object_z }
}

impl Transform {
    pub fn to_world(self) -> glam::Affine3A {
        let [x, y, z] = [self.to_world_x, self.to_world_y, self.to_world_z];
        let matrix3 = Mat3A::from_cols(Vec3A::from_vec4(x), Vec3A::from_vec4(y), Vec3A::from_vec4(z)).transpose();
        glam::Affine3A { matrix3, translation: Vec3A::new(x.w, y.w, z.w) }
    }
}

fn instance_item(prototype: &Stored, transform: &Transform, index: u32) -> Item {
    let to_world = transform.to_world();
    let placed = |bounds: &Aabb| {
        let center = to_world.transform_point3a((bounds.min + bounds.max) / 2.0);
        let reach = to_world.matrix3.abs() * (bounds.max - bounds.min) / 2.0;
        let reach = reach + (center.abs() + reach).max_element() * (8.0 * f32::EPSILON);
        Aabb { min: center - reach, max: center + reach }
    };
    let whole = placed(&prototype.bounds);
    let parts = prototype.cover.iter().map(placed).reduce(Aabb::union).unwrap_or(whole);
    Item { min: whole.min.max(parts.min).into(), max: whole.max.min(parts.max).into(), index }
}
