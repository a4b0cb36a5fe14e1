//! Each shader has the same functions, in the same order, as the Rust file that it names as its twin.

use std::fs;

use crate::gpu::source::FILES;

/// What one language needs and the other does not.
const UNPAIRED: [&str; 4] = ["enters_four", "index_near", "opaque", "prefetch_entered"];
/// What is generated, concerns only a GPU, or has no functions.
const WITHOUT_TWIN: [&str; 13] = [
    "prelude/",
    "bsdf/flags",
    "caustics/storage",
    "display",
    "film/batch",
    "geometry/hardware",
    "kernel/check_hardware",
    "kernel/megakernel",
    "kernel/photons",
    "kernel/resolve",
    "kernel/tile",
    "kernel/workarounds",
    "math/vector",
];

fn functions(source: &str) -> Vec<&str> {
    let declared = source.lines().filter_map(|line| {
        ["fn ", "pub(super) fn ", "pub(crate) fn "].iter().find_map(|start| line.strip_prefix(start))
    });
    declared.filter_map(|rest| rest.split(['(', '<']).next()).filter(|name| !UNPAIRED.contains(name)).collect()
}

#[test]
fn twins_match_by_name() {
    for (name, shader) in FILES.iter().filter(|(name, _)| !WITHOUT_TWIN.iter().any(|start| name.starts_with(start))) {
        let path = shader.lines().find_map(|line| line.strip_prefix("// Twin: "));
        let path = path.unwrap_or_else(|| panic!("{name} names no twin"));
        let twin = fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(functions(shader), functions(&twin), "{name}");
        assert!(twin.contains(&format!("`shaders/{name}.wgsl`")), "{path} does not point to its shader");
    }
}
