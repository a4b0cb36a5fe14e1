//! KTX2 textures. The two in `tests/ktx2` are `QUARTERS` at 8 × 8 texels, as `basisu -ktx2 -mipmap` 1.16 encodes
//! them with `-q 255` and with `-uastc`.

use std::io::Write;

use raylume::Image;
use serde_json::json;

use crate::gltf::writer::{Gltf, UVS};
use crate::swatch::{assert_near, quarters};

pub const ETC1S: &[u8] = include_bytes!("../ktx2/etc1s.ktx2");
pub const UASTC: &[u8] = include_bytes!("../ktx2/uastc.ktx2");
const QUARTERS: [[u8; 4]; 4] = [[200, 40, 40, 255], [40, 200, 40, 255], [40, 40, 200, 255], [120, 120, 120, 64]];

/// Two texels square.
pub fn plain(format: u32, supercompression: u32, metadata: &[&str], texels: &[u8]) -> Vec<u8> {
    let level = match supercompression {
        // A Zstandard frame of one raw block.
        2 => {
            [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, texels.len() as u8, (texels.len() << 3 | 1) as u8, 0, 0], texels].concat()
        }
        3 => {
            let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(texels).unwrap();
            encoder.finish().unwrap()
        }
        _ => texels.to_vec(),
    };
    let mut pairs = Vec::new();
    for pair in metadata {
        pairs.extend((pair.len() as u32).to_le_bytes().into_iter().chain(pair.bytes()));
        pairs.resize(pairs.len().next_multiple_of(4), 0);
    }
    let words = [format, 1, 2, 2, 0, 0, 1, 1, supercompression, 104, 0, 104, pairs.len() as u32].map(u32::to_le_bytes);
    let longs = [0, 0, 104 + pairs.len(), level.len(), texels.len()].map(|long| (long as u64).to_le_bytes());
    [&ETC1S[..12], words.as_flattened(), longs.as_flattened(), &pairs, &level].concat()
}

fn load(bytes: &[u8]) -> raylume::Result<Image> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Image::load(&file)
}

#[test]
fn a_gltf_file_may_require_etc1s_or_uastc() {
    for image in [ETC1S, UASTC] {
        let mut file = Gltf::square();
        file.attribute("TEXCOORD_0", &UVS);
        let texture = file.texture(image);
        file.json["textures"][0] = json!({"sampler": 0, "extensions": {"KHR_texture_basisu": {"source": 0}}});
        file.json["samplers"] = json!([{"magFilter": 9728}]);
        file.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        file.material(json!({
            "pbrMetallicRoughness": {"baseColorTexture": texture},
            "alphaMode": "BLEND",
            "extensions": {"KHR_materials_unlit": {}},
        }));
        let (high, low, veiled) = (0.578, 0.021, 0.749 + 0.251 * 0.188);
        assert_near(
            &quarters("a.glb", &file.glb()),
            [[high, low, low], [low, high, low], [low, low, high], [veiled; 3]],
        );
    }
}

#[test]
fn plain_texels_are_the_same_in_any_order_and_packing() {
    let [a, b, c, d] = QUARTERS;
    let (straight, swapped) = (QUARTERS.concat(), QUARTERS.map(|[r, g, b, a]| [b, g, r, a]).concat());
    for file in [
        plain(43, 0, &[], &straight),
        plain(37, 2, &[], &straight),
        plain(43, 3, &[], &straight),
        plain(50, 0, &[], &swapped),
        plain(43, 0, &["KTXorientation\0rd\0", "KTXswizzle\0bgra\0"], &swapped),
        plain(43, 0, &["KTXorientation\0ru\0"], &[c, d, a, b].concat()),
        plain(43, 0, &["KTXorientation\0ld\0"], &[b, a, d, c].concat()),
    ] {
        assert!(load(&file).unwrap() == Image::from_rgba8(2, 2, QUARTERS.into()));
    }
    let opaque = |color| Image::from_rgba8(2, 2, vec![color; 4]);
    assert!(load(&plain(9, 0, &[], &[7; 4])).unwrap() == opaque([7, 7, 7, 255]));
    assert!(load(&plain(29, 0, &[], &[1, 2, 3].repeat(4))).unwrap() == opaque([1, 2, 3, 255]));
}

#[test]
fn what_cannot_be_read_is_named() {
    let with = |at: usize, word: u32| [&UASTC[..at], &word.to_le_bytes(), &UASTC[at + 4..]].concat();
    for (file, expected) in [
        (with(20, 1 << 20), "from 1 to 16384"),
        (with(36, 6), "cube map"),
        (with(12, 145), "ETC1S, UASTC or 8 bits"),
        (with(100, 1 << 12), "damaged"),
        (ETC1S[..ETC1S.len() - 1].to_vec(), "cut short"),
    ] {
        let message = load(&file).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
