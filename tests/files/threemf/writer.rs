//! Writes small 3MF files.

use std::io::Write;

pub const ROOT: &str = "3D/3dmodel.model";
const VERTICES: &str = r#"<vertices>
<vertex x="-1" y="-1" z="0"/><vertex x="1" y="-1" z="0"/><vertex x="1" y="1" z="0"/><vertex x="-1" y="1" z="0"/>
</vertices>"#;

/// A square from (-1, -1) to (1, 1). The triangles' attributes are those of its lower right and its upper left.
pub fn square(attributes: &str, [lower, upper]: [&str; 2]) -> String {
    format!(
        r#"<object {attributes}><mesh>{VERTICES}<triangles>
<triangle v1="0" v2="1" v3="2" {lower}/>
<triangle v1="0" v2="2" v3="3" {upper}/>
</triangles></mesh></object>
"#
    )
}

/// An object of components with these attributes.
pub fn group(attributes: &str, components: &[&str]) -> String {
    let components: String = components.iter().map(|component| format!("<component {component}/>")).collect();
    format!("<object {attributes}><components>{components}</components></object>\n")
}

pub fn model(resources: &str, items: &[&str]) -> String {
    let items: String = items.iter().map(|item| format!("<item {item}/>")).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
 xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
 xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p">
<resources>{resources}</resources>
<build>{items}</build>
</model>
"#
    )
}

pub fn relationships(root: &str) -> String {
    let kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel";
    format!(r#"<Relationships><Relationship Target="{root}" Id="rel0" Type="{kind}"/></Relationships>"#)
}

pub fn package(root: &str, others: &[(&str, &[u8])]) -> Vec<u8> {
    let list = relationships("/3D/3dmodel.model");
    zip(&[&[("_rels/.rels", list.as_bytes()), (ROOT, root.as_bytes())], others].concat(), false)
}

/// Little-endian numbers, each with its size in bytes.
fn fields(numbers: &[(usize, usize)]) -> Vec<u8> {
    numbers.iter().flat_map(|&(number, size)| (number as u64).to_le_bytes().into_iter().take(size)).collect()
}

pub fn zip(parts: &[(&str, &[u8])], is_zip64: bool) -> Vec<u8> {
    let (mut file, mut directory) = (Vec::new(), Vec::new());
    let short = |number| if is_zip64 { usize::MAX } else { number };
    for &(name, bytes) in parts {
        let (mut encoder, mut crc) =
            (flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast()), flate2::Crc::new());
        encoder.write_all(bytes).unwrap();
        crc.update(bytes);
        let (packed, start) = (encoder.finish().unwrap(), file.len());
        let wide = [(1, 2), (24, 2), (bytes.len(), 8), (packed.len(), 8), (start, 8)];
        let extra = fields(if is_zip64 { &wide } else { &[] });
        let mut header = fields(&[(45, 2), (1 << 11, 2), (8, 2), (0, 4), (crc.sum() as usize, 4)]);
        header.extend(fields(&[(short(packed.len()), 4), (short(bytes.len()), 4), (name.len(), 2), (extra.len(), 2)]));
        file.extend([b"PK\x03\x04", &header[..], name.as_bytes(), &extra, &packed].concat());
        let place = fields(&[(0, 6), (0, 4), (short(start), 4)]);
        directory.extend([b"PK\x01\x02\x2d\0", &header[..], &place, name.as_bytes(), &extra].concat());
    }
    let (start, size, count) = (file.len(), directory.len(), parts.len());
    file.extend(directory);
    if is_zip64 {
        file.extend(fields(&[(0x0606_4b50, 4), (44, 8), (45, 2), (45, 2), (0, 8), (count, 8), (count, 8), (size, 8)]));
        file.extend(fields(&[(start, 8), (0x0706_4b50, 4), (0, 4), (start + size, 8), (1, 4)]));
    }
    file.extend(fields(&[(0x0605_4b50, 4), (0, 4), (short(count), 2), (short(count), 2)]));
    file.extend(fields(&[(short(size), 4), (short(start), 4), (0, 2)]));
    file
}
