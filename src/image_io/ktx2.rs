//! Reads the largest level of a KTX2 texture: Basis Universal's ETC1S or UASTC, or plain bytes.

use std::io::{self, Read};

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use super::limits::DecodeLimits;
use crate::Image;

pub(super) const SIGNATURE: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

const BASIS_LZ: u32 = 1;
const ZSTANDARD: u32 = 2;
const ZLIB: u32 = 3;
/// The colour models of the data format descriptor.
const ETC1S: u8 = 163;
const UASTC: u8 = 166;
/// What Zstandard's highest level asks for.
const LARGEST_WINDOW: u64 = 1 << 27;

pub(crate) struct Header<'a> {
    pub width: u32,
    pub height: u32,
    vulkan_format: u32,
    is_one_picture: bool,
    supercompression: u32,
    descriptor: &'a [u8],
    metadata: &'a [u8],
    level: &'a [u8],
    unpacked_size: u64,
}

impl<'a> Header<'a> {
    /// `None` unless it is a KTX2 file, and its sections lie within it.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let fields = bytes.first_chunk::<104>().filter(|start| start.starts_with(SIGNATURE))?.as_chunks::<4>().0;
        let word = |at: usize| u32::from_le_bytes(fields[at / 4]);
        let long = |at: usize| u64::from(word(at)) | u64::from(word(at + 4)) << 32;
        let section = |start: u64, size: u64| bytes.get(start.try_into().ok()?..)?.get(..size.try_into().ok()?);
        section(long(64), long(72))?;
        Some(Self {
            vulkan_format: word(12),
            width: word(20),
            height: word(24).max(1),
            is_one_picture: [28, 32, 36].into_iter().all(|depth_layers_or_faces| word(depth_layers_or_faces) <= 1),
            supercompression: word(44),
            descriptor: section(word(48).into(), word(52).into())?,
            metadata: section(word(56).into(), word(60).into())?,
            level: section(long(80), long(88))?,
            unpacked_size: long(96),
        })
    }

    /// What follows `key` in the metadata.
    fn value(&self, key: &[u8]) -> Option<&'a [u8]> {
        let mut rest = self.metadata;
        loop {
            let (size, after) = rest.split_first_chunk()?;
            let entry = after.get(..u32::from_le_bytes(*size) as usize)?;
            if let Some([0, value @ ..]) = entry.strip_prefix(key) {
                return Some(value);
            }
            rest = after.get(entry.len().next_multiple_of(4)..)?;
        }
    }

    /// Refuses a level that would unpack to another size than its texels take.
    fn check_size(&self, size: usize) -> io::Result<()> {
        if self.unpacked_size != size as u64 {
            return Err(damaged());
        }
        if self.supercompression == ZSTANDARD {
            // The decoder fills its whole window before it gives anything back.
            let frame = ruzstd::frame::read_frame_header(self.level).map_err(|_| damaged())?.0;
            frame
                .header
                .window_size()
                .ok()
                .filter(|&window| window <= LARGEST_WINDOW.max(size as u64))
                .ok_or_else(damaged)?;
        }
        Ok(())
    }
}

pub(super) fn read(bytes: &[u8], limits: &DecodeLimits) -> io::Result<Image> {
    let header = Header::parse(bytes).ok_or_else(damaged)?;
    if !header.is_one_picture {
        return Err(io::Error::other("it is a cube map, an array or a volume, and a texture is one picture"));
    }
    let (width, height) = (header.width as usize, header.height as usize);
    let area = limits.admit(width, height, 4)?;
    // The decoders index their tables by what the file says, and so may panic on a damaged one.
    let decode = || match (header.vulkan_format, header.descriptor.get(12), header.supercompression) {
        (0, Some(&ETC1S), BASIS_LZ) => transcode(bytes),
        (0, Some(&UASTC), 0 | ZSTANDARD) => {
            header.check_size(16 * width.div_ceil(4) * height.div_ceil(4)).and_then(|()| transcode(bytes))
        }
        _ => plain(&header, area),
    };
    let mut texels = crate::panics::contained(decode).unwrap_or_else(|_| Err(damaged()))?;
    if let Some(swizzle) = header.value(b"KTXswizzle").and_then(<[u8]>::first_chunk).filter(|&order| order != b"rgba") {
        texels.iter_mut().for_each(|texel| *texel = swizzled(texel, b"rgba", *swizzle));
    }
    let orientation = header.value(b"KTXorientation").unwrap_or_default();
    let (runs_left, runs_up) = (orientation.first() == Some(&b'l'), orientation.get(1) == Some(&b'u'));
    if runs_up {
        texels.reverse();
    }
    if runs_left != runs_up {
        texels.chunks_mut(width).for_each(<[_]>::reverse);
    }
    Ok(Image::from_rgba8(header.width, header.height, texels))
}

fn transcode(bytes: &[u8]) -> io::Result<Vec<[u8; 4]>> {
    let texels = Transcoder::new(bytes).and_then(|file| file.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    Ok(texels.map_err(|_| damaged())?.as_chunks().0.to_vec())
}

fn plain(header: &Header, area: usize) -> io::Result<Vec<[u8; 4]>> {
    let unknown = || io::Error::other("KTX2 is read as ETC1S, UASTC or 8 bits a channel, and this is none of them");
    // Each has a linear and an sRGB format. One channel is grey, as in other files.
    let (stored, shown): (&[u8], _) = match header.vulkan_format {
        9 | 15 => (b"r", b"rrr1"),
        16 | 22 => (b"rg", b"rg01"),
        23 | 29 => (b"rgb", b"rgb1"),
        30 | 36 => (b"bgr", b"rgb1"),
        37 | 43 => (b"rgba", b"rgba"),
        44 | 50 => (b"bgra", b"rgba"),
        _ => return Err(unknown()),
    };
    header.check_size(area * stored.len())?;
    let mut input: Box<dyn Read> = match header.supercompression {
        0 => Box::new(header.level),
        ZSTANDARD => Box::new(ruzstd::StreamingDecoder::new(header.level).map_err(|_| damaged())?),
        ZLIB => Box::new(flate2::bufread::ZlibDecoder::new(header.level)),
        _ => return Err(unknown()),
    };
    let mut bytes = vec![0; area * stored.len()];
    input.read_exact(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes.chunks(stored.len()).map(|texel| swizzled(texel, stored, *shown)).collect())
}

/// Picks from a texel with the `stored` channels those that are `shown`, where `0` and `1` are constants.
fn swizzled(texel: &[u8], stored: &[u8], shown: [u8; 4]) -> [u8; 4] {
    shown.map(|channel| match stored.iter().position(|&name| name == channel) {
        Some(index) => texel[index],
        None if channel == b'0' => 0,
        None => u8::MAX,
    })
}

fn damaged() -> io::Error {
    io::Error::other("it is a KTX2 file that is cut short or damaged")
}
