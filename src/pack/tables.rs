//! Names every table. Where a shader calls `load_node(index)`, the CPU tracer calls `scene.node(index)`.

use glam::{UVec4, Vec4};

use super::packed::Packed;
use super::records::{
    ContactZone, DensityGrid, Emitter, GridCell, GuideCell, GuideNode, Lamp, LightNode, Material, Medium, Node, Object,
    PhotonTarget, PointEmitter, Primitive, Sun, Texture, Transform,
};
use crate::shared::types::Table;

macro_rules! tables {
    ($($(#[doc = $doc:literal])* $name:ident: $type:ty = $($field:ident).+,)*) => {
        impl Packed {
            pub fn tables(&self) -> Vec<Table<'_>> {
                vec![$(Table::new::<$type>(&[$($doc),*], stringify!($name), &self.$($field).+)),*]
            }

            $(
                #[inline(always)]
                pub fn $name(&self, index: u32) -> &$type {
                    &self.$($field).+[index as usize]
                }
            )*
        }
    };
}

// Large and lasting tables come first: when a later one changes its size, they stay where they are.
tables! {
    /// The nodes of all trees. Node 0 is the root of the whole scene.
    node: Node = geometry.nodes,
    /// The planes, and then the primitives in the order of the leaves.
    primitive: Primitive = geometry.primitives,
    object: Object = geometry.objects,
    transform: Transform = geometry.transforms,
    /// For each triangle that has attributes, where its three vertices start, from the object's `first_vertex`.
    corners: UVec4 = geometry.attributes.corners,
    /// The attributes of each vertex, one word for each that its object has.
    vertex: Vec4 = geometry.attributes.vertices,
    /// The bytes of every image, four at a time.
    texel: u32 = images.texels,
    /// The voxels of every grid's bricks, of 16 bits each.
    voxel_pair: u32 = grids.voxel_pairs,
    grid_cell: GridCell = grids.cells,
    /// The environment image, with each texel's sampling density in w.
    sky_texel: Vec4 = sky.texels,
    /// Cumulative distributions: over the rows of cells, and then within each row.
    sky_cdf: f32 = sky.shares,
    /// The inverse of the pixel filter's cumulative distribution, in pixels from the centre.
    filter_quantile: f32 = filter_quantiles,
    /// The three tables that bsdf/albedo.wgsl reads.
    specular_albedo: Vec4 = specular_albedo,
    anisotropic_albedo: Vec4 = anisotropic_albedo,
    glass_albedo: f32 = glass_albedo,
    material: Material = materials.records,
    texture: Texture = materials.textures,
    medium: Medium = materials.media,
    density_grid: DensityGrid = materials.grids,
    /// For each object, if any touch.
    contact_zone: ContactZone = contact_zones,
    /// For each object, the emitter of its first primitive, or NONE if light sampling leaves the object out.
    first_emitter: u32 = lights.first_emitters,
    emitter: Emitter = lights.emitters,
    /// The light tree. Node 0 is its root.
    light_node: LightNode = lights.nodes,
    lamp: Lamp = lights.lamps,
    sun: Sun = lights.suns,
    point_emitter: PointEmitter = lights.point_emitters,
    /// The index of each primitive that photons may be aimed at.
    caster: u32 = photon_plan.casters.primitives,
    /// The volumes around each lamp, and then around each object.
    light_media: UVec4 = photon_plan.casters.light_media,
    photon_target: PhotonTarget = photon_plan.targets,
    /// The guide's tree. Node 0 is its root.
    guide_node: GuideNode = guide.nodes,
    guide_cell: GuideCell = guide.cells,
}
