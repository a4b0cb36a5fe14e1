//! Assembles shader programs from the files in `shaders/`, by what each says that it uses.

use super::pages::Layout;
use crate::pack::Packed;

/// Each file's path without its extension, and its text.
pub(crate) const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
/// The one file that is written anew for each scene.
pub(crate) const SCENE: &str = "prelude/scene";

const PHOTONS: &str = "@group(1) @binding(PHOTON_BINDING) var<storage, read_write> photon_words: array<vec4u>;
fn photon_word(offset: u32) -> vec4u { return photon_words[offset]; }";
const NO_PHOTONS: &str = "fn photon_word(offset: u32) -> vec4u { return vec4u(); }";

/// Empty if there is no such file, which the compiler then reports as missing names.
pub(crate) fn file(name: &str) -> &'static str {
    FILES.iter().find(|(other, _)| *other == name).map_or("", |(_, text)| text)
}

/// The files that `text` names on its `// Uses:` lines.
pub(crate) fn uses(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.strip_prefix("// Uses: ")).flat_map(|list| list.split(", "))
}

/// The `roots` and all that they use, each once, with the text that `text_of` gives.
fn assemble<'a>(roots: &[&'a str], text_of: impl Fn(&str) -> &'a str) -> String {
    let (mut names, mut source, mut done) = (roots.to_vec(), String::new(), 0);
    while let Some(text) = names.get(done).map(|name| text_of(name)) {
        for used in uses(text) {
            names.extend((!names.contains(&used)).then_some(used));
        }
        source += text;
        done += 1;
    }
    source
}

/// A program that reads no scene.
pub(crate) fn program(name: &str) -> String {
    assemble(&[name], |name| file(name))
}

/// The tracer, specialised to `scene`.
pub(super) fn tracer(scene: &Packed, layout: &Layout, is_software: bool, is_hardware: bool) -> String {
    let specialised = specialisation(scene, layout, is_software);
    let text_of = |name: &str| match name {
        SCENE => &specialised,
        "geometry/trace" if is_hardware => file("geometry/hardware"),
        _ => file(name),
    };
    let mut kernels = vec!["kernel/megakernel"];
    kernels.extend(scene.features.caustics.then_some("kernel/photons"));
    kernels.extend(is_hardware.then_some("kernel/check_hardware"));
    if is_hardware { "enable wgpu_ray_query;\n" } else { "" }.to_owned() + &assemble(&kernels, text_of)
}

/// The text of [`SCENE`] for the empty scene, which is checked in to be read.
#[cfg(test)]
pub(crate) fn example_scene() -> String {
    let scene = Packed::new(&crate::SceneBuilder::new().build().unwrap(), None).unwrap();
    let layout = Layout { page_words: 1 << 23, starts: (0..=scene.tables().len() as u64).collect(), photon_bytes: 0 };
    specialisation(&scene, &layout, false)
}

fn specialisation(scene: &Packed, layout: &Layout, is_software: bool) -> String {
    let features = scene.features.named().into_iter().map(|(name, doc, is_used)| {
        let comments: String = doc.iter().map(|line| format!("//{line}\n")).collect();
        format!("{comments}const HAS_{} = {is_used};\n", name.to_uppercase())
    });
    let page = |page: u64| format!("@group(1) @binding({}) var<storage, read> page_{page}: array<vec4u>;\n", page + 2);
    let readers = scene.tables().into_iter().enumerate().map(|(index, table)| word_reader(table.name, index, layout));
    format!(
        "// Uses: prelude/types

// What the scene has. Code behind a false one is left out, so a scene pays only for what it uses.

{features}
// Whether the driver runs shaders on the CPU.
const IS_SOFTWARE = {is_software};
// No less than the depth of the scene's tree, so traversal cannot overflow its stack.
const STACK_SIZE = {stack_size}u;

@group(1) @binding(0) var<uniform> uniforms: Uniforms;
// The tables lie end to end in words of 16 bytes, over as many storage buffers, or pages, as they need.
@group(1) @binding(1) var<uniform> table_starts: array<vec4u, {start_words}>;
{pages}
{readers}
// The photon maps have a buffer of their own, if there are any; see caustics/storage.wgsl.
const PHOTON_BINDING = {photon_binding};
{photons}
",
        photon_binding = layout.page_count() + 2,
        photons = if scene.features.caustics { PHOTONS } else { NO_PHOTONS },
        features = String::from_iter(features),
        // Rounded up, so that similar scenes share a compiled shader.
        stack_size = scene.geometry.stack_size.next_multiple_of(8),
        start_words = layout.starts.len().div_ceil(4),
        pages = String::from_iter((0..layout.page_count()).map(page)),
        readers = String::from_iter(readers),
    )
}

/// Only a table that spans several pages pays for choosing among them.
fn word_reader(name: &str, index: usize, layout: &Layout) -> String {
    let pages = layout.pages_of(index);
    let start = if index == 0 { String::new() } else { format!("table_starts[{}][{}] + ", index / 4, index % 4) };
    let read = |page: u64| match page * layout.page_words {
        0 => format!("return page_{page}[{start}offset];"),
        first => format!("return page_{page}[{start}offset - {first}u];"),
    };
    let choice = |page: u64| format!("if {start}offset < {}u {{ {} }} ", (page + 1) * layout.page_words, read(page));
    let choices: String = (*pages.start()..*pages.end()).map(choice).collect();
    format!("fn {name}_word(offset: u32) -> vec4u {{ {choices}{} }}\n", read(*pages.end()))
}
