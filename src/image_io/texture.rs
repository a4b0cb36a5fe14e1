//! Reads the images of textures, each at its own depth.

use std::io::{self, Cursor, Read};
use std::path::Path;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::files::open_regular;
use super::limits::{DecodeLimits, past_limit};
use super::{Expansion, Picture, jpeg, ktx2, openexr};
use crate::scene::Texels;
use crate::{Error, Image, Result};

/// What the largest image takes uncompressed, as floats, and room for headers.
const LARGEST_FILE: u64 = 16 * (Image::LONGEST_SIDE as u64).pow(2) + (1 << 24);

impl Image {
    /// Reads a PNG, JPEG, WebP, BMP, TGA, KTX2, HDR or EXR file of up to 16,384 texels a side.
    ///
    /// The format is told from the contents. Colour profiles and gamma tags are ignored.
    /// A file that is cut short is an error.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_within(path.as_ref(), &Expansion::default()).map_err(|error| Error::input(path.as_ref(), error))
    }

    /// The same for one of several images, which share a limit.
    pub(crate) fn load_within(path: &Path, expansion: &Expansion) -> io::Result<Self> {
        let (mut file, size) = open_regular(path)?;
        if size > LARGEST_FILE {
            return Err(past_limit(format!("it has {size} bytes, and an image may have {LARGEST_FILE}")));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Self::decode(&bytes, expansion)
    }

    /// The same for the bytes of such a file.
    pub(crate) fn decode(bytes: &[u8], expansion: &Expansion) -> io::Result<Self> {
        let limits = &DecodeLimits { size: bytes.len() as u64, checked_area, expansion };
        match image::guess_format(bytes) {
            Ok(ImageFormat::OpenExr) => linear(openexr::read(Cursor::new(bytes), limits)),
            Ok(ImageFormat::Hdr) => linear(Picture::read_hdr(bytes, limits)),
            Ok(ImageFormat::Jpeg) => jpeg::read(bytes, |width, height, size| limits.admit(width, height, size)),
            Ok(format) => decode_as(format, bytes, limits),
            Err(_) if bytes.starts_with(ktx2::SIGNATURE) => ktx2::read(bytes, limits),
            // TGA alone has no signature.
            Err(_) if matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) => decode_as(ImageFormat::Tga, bytes, limits),
            Err(_) => Err(io::Error::other("it is not a PNG, JPEG, WebP, BMP, TGA, KTX2, HDR or EXR image")),
        }
    }
}

fn checked_area(width: usize, height: usize) -> io::Result<usize> {
    let most = Image::LONGEST_SIDE as usize;
    if [width, height].iter().all(|side| (1..=most).contains(side)) {
        return Ok(width * height);
    }
    Err(io::Error::other(format!("it is {width} × {height}, and a texture's sides must be from 1 to {most}")))
}

fn linear(picture: io::Result<Picture>) -> io::Result<Image> {
    let Picture { width, height, colors, alphas, .. } = picture?;
    let mut texels = Vec::with_capacity(colors.len());
    for (color, alpha) in colors.into_iter().zip(alphas.into_iter().chain(std::iter::repeat(1.0))) {
        // EXR's colours are premultiplied.
        let texel = (if alpha > 0.0 { color / alpha } else { color }).extend(alpha);
        if !texel.is_finite() {
            return Err(io::Error::other("it has a texel that is not finite"));
        }
        texels.push(texel.max(glam::Vec4::ZERO).to_array());
    }
    Ok(Image::from_linear(width, height, texels))
}

fn decode_as(format: ImageFormat, bytes: &[u8], limits: &DecodeLimits) -> io::Result<Image> {
    // The default limits bound the decoder's own buffers, such as a compressed colour profile, and not the texels.
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder().map_err(io::Error::other)?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let texel_size = if color == ColorType::L8 { 1 } else { 4 * color.bytes_per_pixel() / color.channel_count() };
    limits.admit(width as usize, height as usize, texel_size)?;
    let texels = match DynamicImage::from_decoder(decoder).map_err(io::Error::other)? {
        DynamicImage::ImageLuma8(grey) => Texels::Grey8(grey.into_raw()),
        deep if deep.color().bytes_per_pixel() > deep.color().channel_count() => {
            Texels::Rgba16(in_fours(deep.into_rgba16().into_raw()))
        }
        shallow => Texels::Rgba8(in_fours(shallow.into_rgba8().into_raw())),
    };
    Ok(Image { width, height, texels })
}

fn in_fours<T: bytemuck::Pod>(values: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::try_cast_vec(values).unwrap_or_else(|(_, values)| values.as_chunks().0.to_vec())
}
