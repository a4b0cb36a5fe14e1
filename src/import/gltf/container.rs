//! Splits a file into JSON and binary data, and checks that its version and extensions are ones we know.

use serde::de::DeserializeOwned;

use super::json::{Preamble, Root};
use super::messages::Outcome;
use crate::image_io::check_memory;

/// About what the largest kinds of JSON object take, with the room that a growing list leaves.
const BYTES_PER_OBJECT: u64 = 512;
const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    // Metadata, which no picture depends on.
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// The JSON, and a GLB file's binary chunk. The contents tell which kind of file it is.
pub fn parse<'a>(bytes: &'a [u8], warnings: &mut Vec<String>) -> Outcome<(Root, Option<&'a [u8]>)> {
    let (text, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let mut text = &*crate::import::input::text::decode(text);
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    while let [rest @ .., 0] = text {
        text = rest;
    }
    check_memory(text.iter().filter(|&&byte| byte == b'{').count() as u64 * BYTES_PER_OBJECT)?;
    let Preamble { asset, extensions_used, extensions_required } = from_json(text)?;
    if asset.version.split('.').next() != Some("2") {
        return Err(unknown_version(asset.version));
    }
    if let Some(version) = asset.min_version.filter(|version| version != "2.0") {
        return Err(unknown_version(version));
    }
    let missing: Vec<_> = extensions_required.into_iter().filter(|name| !is_supported(name)).collect();
    if !missing.is_empty() {
        return Err(format!("it requires an extension that is not supported: {}", missing.join(", ")));
    }
    warnings.extend(ignored(&extensions_used));
    Ok((from_json(text)?, binary))
}

/// A warning for each of the optional extensions `names` that we lack.
pub fn ignored<'a>(names: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = String> {
    let unknown = names.into_iter().filter(|name| !is_supported(name));
    unknown.map(|name| format!("the extension {name} is not supported, and is ignored"))
}

fn is_supported(extension: &str) -> bool {
    EXTENSIONS.contains(&extension)
}

fn unknown_version(version: impl std::fmt::Display) -> String {
    format!("it is glTF {version}, and only 2.0 can be read")
}

fn from_json<T: DeserializeOwned>(text: &[u8]) -> Outcome<T> {
    serde_json::from_slice(text).map_err(|error| format!("its JSON is not valid glTF: {error}"))
}

fn chunks(bytes: &[u8]) -> Outcome<(&[u8], Option<&[u8]>)> {
    let cut_short = || format!("it is cut short at {} bytes", bytes.len());
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
        Ok::<_, String>(u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(unknown_version(version));
    }
    if length > bytes.len() {
        return Err(format!("{}, of the {length} in its header", cut_short()));
    }
    let (mut text, mut binary, mut start) = (None, None, 12);
    while start + 8 <= length {
        let data = bytes[start + 8..].get(..word(start)?);
        let data = data.ok_or_else(|| format!("the chunk at byte {start} runs past the end of the file"))?;
        match &bytes[start + 4..start + 8] {
            b"JSON" => text = text.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        start += 8 + data.len();
    }
    Ok((text.ok_or("it has no JSON chunk")?, binary))
}
