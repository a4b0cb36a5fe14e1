// Reads one element of each of the scene's tables.
// Generated from the Rust declarations by `RAYLUME_UPDATE=1 cargo test --lib prelude`.
// Uses: prelude/scene, prelude/types

// The nodes of all trees. Node 0 is the root of the whole scene.
fn load_node(index: u32) -> Node {
    let w0 = node_word(index * 5u + 0u);
    let w1 = node_word(index * 5u + 1u);
    let w2 = node_word(index * 5u + 2u);
    let w3 = node_word(index * 5u + 3u);
    let w4 = node_word(index * 5u + 4u);
    return Node(
        bitcast<vec3f>(w0.xyz),
        bitcast<u32>(w0.w),
        bitcast<u32>(w1.x),
        bitcast<u32>(w1.y),
        bitcast<u32>(w1.z),
        bitcast<u32>(w1.w),
        bitcast<vec4u>(w2.xyzw),
        bitcast<vec4u>(w3.xyzw),
        bitcast<vec4u>(w4.xyzw),
    );
}

// The planes, and then the primitives in the order of the leaves.
fn load_primitive(index: u32) -> Primitive {
    let w0 = primitive_word(index * 3u + 0u);
    let w1 = primitive_word(index * 3u + 1u);
    let w2 = primitive_word(index * 3u + 2u);
    return Primitive(
        bitcast<vec3f>(w0.xyz),
        bitcast<u32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<u32>(w1.w),
        bitcast<vec3f>(w2.xyz),
        bitcast<u32>(w2.w),
    );
}

fn load_object(index: u32) -> Object {
    let w0 = object_word(index * 2u + 0u);
    let w1 = object_word(index * 2u + 1u);
    return Object(
        bitcast<u32>(w0.x),
        bitcast<u32>(w0.y),
        bitcast<u32>(w0.z),
        bitcast<u32>(w0.w),
        bitcast<u32>(w1.x),
        bitcast<u32>(w1.y),
        bitcast<vec2u>(w1.zw),
    );
}

fn load_transform(index: u32) -> Transform {
    let w0 = transform_word(index * 6u + 0u);
    let w1 = transform_word(index * 6u + 1u);
    let w2 = transform_word(index * 6u + 2u);
    let w3 = transform_word(index * 6u + 3u);
    let w4 = transform_word(index * 6u + 4u);
    let w5 = transform_word(index * 6u + 5u);
    return Transform(
        bitcast<vec4f>(w0.xyzw),
        bitcast<vec4f>(w1.xyzw),
        bitcast<vec4f>(w2.xyzw),
        bitcast<vec4f>(w3.xyzw),
        bitcast<vec4f>(w4.xyzw),
        bitcast<vec4f>(w5.xyzw),
    );
}

// For each triangle that has attributes, where its three vertices start, from the object's `first_vertex`.
fn load_corners(index: u32) -> vec4u {
    return bitcast<vec4u>(corners_word(index));
}

// The attributes of each vertex, one word for each that its object has.
fn load_vertex(index: u32) -> vec4f {
    return bitcast<vec4f>(vertex_word(index));
}

// The bytes of every image, four at a time.
fn load_texel(index: u32) -> u32 {
    return bitcast<u32>(texel_word(index / 4u)[index % 4u]);
}

// The voxels of every grid's bricks, of 16 bits each.
fn load_voxel_pair(index: u32) -> u32 {
    return bitcast<u32>(voxel_pair_word(index / 4u)[index % 4u]);
}

fn load_grid_cell(index: u32) -> GridCell {
    let w0 = grid_cell_word(index * 1u + 0u);
    return GridCell(
        bitcast<f32>(w0.x),
        bitcast<f32>(w0.y),
        bitcast<u32>(w0.z),
        bitcast<u32>(w0.w),
    );
}

// The environment image, with each texel's sampling density in w.
fn load_sky_texel(index: u32) -> vec4f {
    return bitcast<vec4f>(sky_texel_word(index));
}

// Cumulative distributions: over the rows of cells, and then within each row.
fn load_sky_cdf(index: u32) -> f32 {
    return bitcast<f32>(sky_cdf_word(index / 4u)[index % 4u]);
}

// The inverse of the pixel filter's cumulative distribution, in pixels from the centre.
fn load_filter_quantile(index: u32) -> f32 {
    return bitcast<f32>(filter_quantile_word(index / 4u)[index % 4u]);
}

// The three tables that bsdf/albedo.wgsl reads.
fn load_specular_albedo(index: u32) -> vec4f {
    return bitcast<vec4f>(specular_albedo_word(index));
}

fn load_anisotropic_albedo(index: u32) -> vec4f {
    return bitcast<vec4f>(anisotropic_albedo_word(index));
}

fn load_glass_albedo(index: u32) -> f32 {
    return bitcast<f32>(glass_albedo_word(index / 4u)[index % 4u]);
}

fn load_material(index: u32) -> Material {
    let w0 = material_word(index * 16u + 0u);
    let w1 = material_word(index * 16u + 1u);
    let w2 = material_word(index * 16u + 2u);
    let w3 = material_word(index * 16u + 3u);
    let w4 = material_word(index * 16u + 4u);
    let w5 = material_word(index * 16u + 5u);
    let w6 = material_word(index * 16u + 6u);
    let w7 = material_word(index * 16u + 7u);
    let w8 = material_word(index * 16u + 8u);
    let w9 = material_word(index * 16u + 9u);
    let w10 = material_word(index * 16u + 10u);
    let w11 = material_word(index * 16u + 11u);
    let w12 = material_word(index * 16u + 12u);
    let w13 = material_word(index * 16u + 13u);
    let w14 = material_word(index * 16u + 14u);
    let w15 = material_word(index * 16u + 15u);
    return Material(
        bitcast<vec3f>(w0.xyz),
        bitcast<u32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<u32>(w1.w),
        bitcast<vec3f>(w2.xyz),
        bitcast<u32>(w2.w),
        bitcast<vec3f>(w3.xyz),
        bitcast<u32>(w3.w),
        bitcast<vec3f>(w4.xyz),
        bitcast<u32>(w4.w),
        bitcast<vec2f>(w5.xy),
        bitcast<f32>(w5.z),
        bitcast<f32>(w5.w),
        bitcast<vec3f>(w6.xyz),
        bitcast<f32>(w6.w),
        bitcast<vec3f>(w7.xyz),
        bitcast<f32>(w7.w),
        bitcast<vec3f>(w8.xyz),
        bitcast<u32>(w8.w),
        bitcast<vec3f>(w9.xyz),
        bitcast<u32>(w9.w),
        bitcast<f32>(w10.x),
        bitcast<f32>(w10.y),
        bitcast<f32>(w10.z),
        bitcast<u32>(w10.w),
        bitcast<vec3f>(w11.xyz),
        bitcast<f32>(w11.w),
        bitcast<vec3f>(w12.xyz),
        bitcast<f32>(w12.w),
        bitcast<f32>(w13.x),
        bitcast<f32>(w13.y),
        bitcast<f32>(w13.z),
        bitcast<f32>(w13.w),
        bitcast<f32>(w14.x),
        bitcast<f32>(w14.y),
        bitcast<f32>(w14.z),
        bitcast<f32>(w14.w),
        bitcast<f32>(w15.x),
        bitcast<u32>(w15.y),
        bitcast<u32>(w15.z),
        bitcast<u32>(w15.w),
    );
}

fn load_texture(index: u32) -> Texture {
    let w0 = texture_word(index * 4u + 0u);
    let w1 = texture_word(index * 4u + 1u);
    let w2 = texture_word(index * 4u + 2u);
    let w3 = texture_word(index * 4u + 3u);
    return Texture(
        bitcast<vec3f>(w0.xyz),
        bitcast<u32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<u32>(w1.w),
        bitcast<vec2u>(w2.xy),
        bitcast<vec2u>(w2.zw),
        bitcast<u32>(w3.x),
        bitcast<u32>(w3.y),
        bitcast<vec2u>(w3.zw),
    );
}

fn load_medium(index: u32) -> Medium {
    let w0 = medium_word(index * 4u + 0u);
    let w1 = medium_word(index * 4u + 1u);
    let w2 = medium_word(index * 4u + 2u);
    let w3 = medium_word(index * 4u + 3u);
    return Medium(
        bitcast<f32>(w0.x),
        bitcast<i32>(w0.y),
        bitcast<u32>(w0.z),
        bitcast<f32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<f32>(w1.w),
        bitcast<vec3f>(w2.xyz),
        bitcast<u32>(w2.w),
        bitcast<i32>(w3.x),
        bitcast<f32>(w3.y),
        bitcast<vec2u>(w3.zw),
    );
}

fn load_density_grid(index: u32) -> DensityGrid {
    let w0 = density_grid_word(index * 6u + 0u);
    let w1 = density_grid_word(index * 6u + 1u);
    let w2 = density_grid_word(index * 6u + 2u);
    let w3 = density_grid_word(index * 6u + 3u);
    let w4 = density_grid_word(index * 6u + 4u);
    let w5 = density_grid_word(index * 6u + 5u);
    return DensityGrid(
        bitcast<vec4f>(w0.xyzw),
        bitcast<vec4f>(w1.xyzw),
        bitcast<vec4f>(w2.xyzw),
        bitcast<vec3f>(w3.xyz),
        bitcast<u32>(w3.w),
        bitcast<vec3f>(w4.xyz),
        bitcast<u32>(w4.w),
        bitcast<f32>(w5.x),
        bitcast<u32>(w5.y),
        bitcast<vec2u>(w5.zw),
    );
}

// For each object, if any touch.
fn load_contact_zone(index: u32) -> ContactZone {
    let w0 = contact_zone_word(index * 2u + 0u);
    let w1 = contact_zone_word(index * 2u + 1u);
    return ContactZone(
        bitcast<vec3f>(w0.xyz),
        bitcast<f32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<u32>(w1.w),
    );
}

// For each object, the emitter of its first primitive, or NONE if light sampling leaves the object out.
fn load_first_emitter(index: u32) -> u32 {
    return bitcast<u32>(first_emitter_word(index / 4u)[index % 4u]);
}

fn load_emitter(index: u32) -> Emitter {
    let w0 = emitter_word(index * 1u + 0u);
    return Emitter(
        bitcast<u32>(w0.x),
        bitcast<u32>(w0.y),
        bitcast<u32>(w0.z),
        bitcast<u32>(w0.w),
    );
}

// The light tree. Node 0 is its root.
fn load_light_node(index: u32) -> LightNode {
    let w0 = light_node_word(index * 3u + 0u);
    let w1 = light_node_word(index * 3u + 1u);
    let w2 = light_node_word(index * 3u + 2u);
    return LightNode(
        bitcast<vec3f>(w0.xyz),
        bitcast<f32>(w0.w),
        bitcast<f32>(w1.x),
        bitcast<u32>(w1.y),
        bitcast<vec2u>(w1.zw),
        bitcast<vec3f>(w2.xyz),
        bitcast<f32>(w2.w),
    );
}

fn load_lamp(index: u32) -> Lamp {
    let w0 = lamp_word(index * 3u + 0u);
    let w1 = lamp_word(index * 3u + 1u);
    let w2 = lamp_word(index * 3u + 2u);
    return Lamp(
        bitcast<vec3f>(w0.xyz),
        bitcast<f32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<f32>(w1.w),
        bitcast<vec3f>(w2.xyz),
        bitcast<f32>(w2.w),
    );
}

fn load_sun(index: u32) -> Sun {
    let w0 = sun_word(index * 2u + 0u);
    let w1 = sun_word(index * 2u + 1u);
    return Sun(
        bitcast<vec3f>(w0.xyz),
        bitcast<f32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<f32>(w1.w),
    );
}

fn load_point_emitter(index: u32) -> PointEmitter {
    let w0 = point_emitter_word(index * 3u + 0u);
    let w1 = point_emitter_word(index * 3u + 1u);
    let w2 = point_emitter_word(index * 3u + 2u);
    return PointEmitter(
        bitcast<vec3f>(w0.xyz),
        bitcast<u32>(w0.w),
        bitcast<vec3f>(w1.xyz),
        bitcast<f32>(w1.w),
        bitcast<vec3f>(w2.xyz),
        bitcast<f32>(w2.w),
    );
}

// The index of each primitive that photons may be aimed at.
fn load_caster(index: u32) -> u32 {
    return bitcast<u32>(caster_word(index / 4u)[index % 4u]);
}

// The volumes around each lamp, and then around each object.
fn load_light_media(index: u32) -> vec4u {
    return bitcast<vec4u>(light_media_word(index));
}

fn load_photon_target(index: u32) -> PhotonTarget {
    let w0 = photon_target_word(index * 3u + 0u);
    let w1 = photon_target_word(index * 3u + 1u);
    let w2 = photon_target_word(index * 3u + 2u);
    return PhotonTarget(
        bitcast<vec2f>(w0.xy),
        bitcast<vec2f>(w0.zw),
        bitcast<u32>(w1.x),
        bitcast<u32>(w1.y),
        bitcast<u32>(w1.z),
        bitcast<f32>(w1.w),
        bitcast<f32>(w2.x),
        bitcast<u32>(w2.y),
        bitcast<vec2u>(w2.zw),
    );
}

// The guide's tree. Node 0 is its root.
fn load_guide_node(index: u32) -> GuideNode {
    let w0 = guide_node_word(index * 1u + 0u);
    return GuideNode(
        bitcast<f32>(w0.x),
        bitcast<u32>(w0.y),
        bitcast<u32>(w0.z),
        bitcast<u32>(w0.w),
    );
}

fn load_guide_cell(index: u32) -> GuideCell {
    let w0 = guide_cell_word(index * 7u + 0u);
    let w1 = guide_cell_word(index * 7u + 1u);
    let w2 = guide_cell_word(index * 7u + 2u);
    let w3 = guide_cell_word(index * 7u + 3u);
    let w4 = guide_cell_word(index * 7u + 4u);
    let w5 = guide_cell_word(index * 7u + 5u);
    let w6 = guide_cell_word(index * 7u + 6u);
    return GuideCell(
        bitcast<vec4f>(w0.xyzw),
        bitcast<vec4f>(w1.xyzw),
        bitcast<vec4f>(w2.xyzw),
        bitcast<vec4f>(w3.xyzw),
        bitcast<vec4f>(w4.xyzw),
        bitcast<vec4f>(w5.xyzw),
        bitcast<vec3f>(w6.xyz),
        bitcast<f32>(w6.w),
    );
}
