//! One shader for many small scenes, whose compiling would otherwise take far longer than their rendering.

use raylume::Device;
use raylume::internals::with_features;

/// The features that only add cases. The others change what a sample means, or need a table that is not empty.
const FEATURES: &str = "triangles quads disks planes spheres huge_spheres capsules instances transforms normals colors tints \
    gloss specular rough_specular glass rough_glass thin_glass boundaries absorption pbr unlit sheen clearcoat anisotropy thin_walls \
    diffuse_transmission alpha hidden_backs textures deep_textures tangents clear_surfaces passages \
    emission coated_emission lamps flat_emitters sphere_emitters capsule_emitters light_choice";

pub fn with_shared_shader(device: Device) -> Device {
    with_features(&device, &Vec::from_iter(FEATURES.split_whitespace()))
}
