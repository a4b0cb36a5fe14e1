//! A picture's stamp, as a comment in the header of its file.

use std::io::{self, Read};
use std::path::Path;

use exr::meta::MetaData;

use super::Stamp;
use crate::image_io::{Output, open_input, openexr};
use crate::{Error, Result};

pub(super) const STAMP_KEY: &str = "raylumeStamp";
/// Every header that we write is shorter, but for an EXR's.
const HEADER_BYTES: u64 = 8192;

impl Stamp {
    /// That of the picture at `path`, of which only the header is read. A file without one has the default.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let mut header = Vec::new();
        let read = open_input(path.as_ref())?.0.take(HEADER_BYTES).read_to_end(&mut header);
        read.map_err(|error| Error::input(path.as_ref(), error))?;
        // An EXR's header holds the scene's names, which may be many and say anything.
        if header.starts_with(&exr::meta::magic_number::BYTES) {
            let meta = MetaData::read_from_file(&path, false).map_err(|error| Error::input(path.as_ref(), error))?;
            header = meta.headers.iter().find_map(|part| openexr::text(part, STAMP_KEY)).unwrap_or_default().to_vec();
        }
        Ok(Self::find_in(&String::from_utf8_lossy(&header)))
    }

    pub(super) fn comment(self) -> Option<String> {
        (self != Self::default()).then(|| self.to_string())
    }
}

/// Writes the JPEG file `jpeg` with a comment segment after its first, which JFIF demands to be its own.
pub(super) fn write_jpeg(output: &mut dyn Output, jpeg: &[u8], comment: Option<String>) -> io::Result<()> {
    let (start, rest) = jpeg.split_at(4 + usize::from(u16::from_be_bytes([jpeg[4], jpeg[5]])));
    let segment = comment.map(|text| [&[0xff, 0xfe], &(text.len() as u16 + 2).to_be_bytes(), text.as_bytes()].concat());
    [start, &segment.unwrap_or_default(), rest].into_iter().try_for_each(|bytes| output.write_all(bytes))
}

/// Writes the Radiance file `hdr` with a comment after its first line, the signature.
pub(super) fn write_hdr(output: &mut dyn Output, hdr: &[u8], comment: Option<String>) -> io::Result<()> {
    let (start, rest) = hdr.split_at(hdr.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let line = comment.map(|text| format!("# {text}\n")).unwrap_or_default();
    [start, line.as_bytes(), rest].into_iter().try_for_each(|bytes| output.write_all(bytes))
}
