//! Writes OpenEXR files of one part, and reads the colours of others.

use std::io::{self, BufRead, Seek};

use exr::block::chunk::CompressedBlock;
use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::BlockDescription;
use exr::meta::attribute::{Chromaticities, EnvironmentMap};
use exr::meta::header::Header;
use exr::prelude::{AttributeValue, ChannelDescription, Compression, LineOrder, SampleType, Text, Vec2};
use glam::{DMat4, DVec2, Vec3};

use super::limits::{DecodeLimits, FLOAT_TEXEL_SIZE, past_limit};
use super::primaries::to_rec_709;
use super::{Expansion, Output, Picture, check_memory};

/// A channel to be written as 32-bit floats.
pub(crate) struct Channel<'a> {
    name: &'static str,
    value_at: Box<dyn Fn(usize) -> f32 + 'a>,
}

impl<'a> Channel<'a> {
    /// `value_at` takes the index of a pixel, counted row by row.
    pub fn new(name: &'static str, value_at: impl Fn(usize) -> f32 + 'a) -> Self {
        Self { name, value_at: Box::new(value_at) }
    }
}

/// Compresses a few rows at a time, losslessly and in parallel, so that the picture is never copied whole.
pub(crate) fn write(
    output: &mut dyn Output,
    [width, height]: [u32; 2],
    mut channels: Vec<Channel>,
    attributes: &[(&str, &str)],
    world_to_camera_and_ndc: Option<[DMat4; 2]>,
) -> io::Result<()> {
    // The format stores channels in the order of their names.
    channels.sort_by_key(|channel| channel.name);
    let descriptions = channels.iter().map(|channel| ChannelDescription::named(channel.name, SampleType::F32));
    let mut header = Header::new(Text::default(), (width as usize, height as usize), descriptions.collect())
        .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing);
    header.own_attributes.layer_name = None;
    // The format multiplies rows by matrices and stores them by rows, and the two transposes cancel.
    if let Some(matrices) = world_to_camera_and_ndc {
        let own = &mut header.own_attributes;
        [own.world_to_camera, own.world_to_normalized_device] = matrices.map(|map| Some(map.as_mat4().to_cols_array()));
    }
    for &(name, value) in attributes {
        header.own_attributes.other.insert(utf8(name), AttributeValue::Text(utf8(value)));
    }
    let written = exr::block::write(output, vec![header].into(), true, |meta, chunks| {
        let blocks = meta.collect_ordered_blocks(|block| {
            UncompressedBlock::from_lines(&meta.headers[0].channels, block, |line| {
                let first = line.location.position.flat_index_for_size(Vec2(width as usize, height as usize));
                let value_at = &channels[line.location.channel].value_at;
                line.write_samples(|column| value_at(first + column)).expect("a line has room for its own samples");
            })
        });
        // Compressing takes a writer by value, which `on_progress` makes of a borrowed one.
        chunks.on_progress(drop).compress_all_blocks_parallel(&meta, blocks)
    });
    written.map_err(io::Error::other)
}

/// The string attribute of this name.
pub(crate) fn text<'a>(header: &'a Header, name: &str) -> Option<&'a [u8]> {
    match header.own_attributes.other.get(name.as_bytes())? {
        AttributeValue::Text(text) => Some(text.as_slice()),
        _ => None,
    }
}

/// `Text::from` would panic on anything outside Latin-1.
fn utf8(text: &str) -> Text {
    Text::from_slice_unchecked(text.as_bytes())
}

/// Reads the display window of the first part with colour, as Rec. 709. Pixels that the file leaves out are zero.
pub(super) fn read(mut input: impl BufRead + Seek, limits: &DecodeLimits) -> io::Result<Picture> {
    check_dwa_sizes(&mut input).map_err(io::Error::other)?;
    input.rewind()?;
    let chunks = exr::block::read(input, false).map_err(io::Error::other)?;
    let (part, header, targets) = (chunks.headers().iter().enumerate())
        .find_map(|(part, header)| Some((part, header.clone(), targets(header)?)))
        .ok_or_else(|| io::Error::other("it has neither channels named R, G and B, nor Y alone"))?;
    let window = header.shared_attributes.display_window;
    let conversion = header.shared_attributes.chromaticities.map(|Chromaticities { red, green, blue, white }| {
        to_rec_709([red, green, blue, white].map(|point| DVec2::new(point.x().into(), point.y().into())))
    });
    let conversion = conversion.transpose().map_err(io::Error::other)?.flatten();
    (limits.checked_area)(header.layer_size.x(), header.layer_size.y()).map_err(past_limit)?;
    check_blocks(&header, limits.size).map_err(io::Error::other)?;
    let area = limits.admit(window.size.x(), window.size.y(), FLOAT_TEXEL_SIZE)?;
    let mut picture = Picture {
        width: window.size.x() as u32,
        height: window.size.y() as u32,
        colors: bytemuck::zeroed_vec(area),
        alphas: vec![0.0; if targets.contains(&Target::Alpha) { area } else { 0 }],
        is_cube_map: header.own_attributes.environment_map == Some(EnvironmentMap::Cube),
    };

    let offset = header.own_attributes.layer_position - window.position;
    let mut copy = |line: LineRef| {
        let (start, channel) = (line.location.position, line.location.channel);
        let y = start.y().wrapping_add_signed(offset.y() as isize);
        if y >= window.size.y() || targets[channel] == Target::Nothing {
            return;
        }
        let columns = (start.x()..).map(|x| x.wrapping_add_signed(offset.x() as isize));
        let kind = header.channels.list[channel].sample_type;
        let samples = columns.zip(line.value.chunks_exact(kind.bytes_per_sample()));
        for (x, bytes) in samples.filter(|&(x, _)| x < window.size.x()) {
            let (index, value) = (y * window.size.x() + x, number(kind, bytes));
            match targets[channel] {
                Target::Color(axis) => picture.colors[index][axis] = value,
                Target::Grey => picture.colors[index] = Vec3::splat(value),
                Target::Alpha => picture.alphas[index] = value,
                Target::Nothing => {}
            }
        }
    };
    let is_wanted = |block: BlockIndex| block.layer == part && block.level == Vec2(0, 0);
    let blocks = chunks.filter_chunks(false, |_, _, block| is_wanted(block)).map_err(io::Error::other)?;
    let copied = blocks.decompress_parallel(false, |_, block| {
        if !is_wanted(block.index) {
            return Err(exr::error::Error::Invalid("table of offsets".into()));
        }
        block.lines(&header.channels).for_each(&mut copy);
        Ok(())
    });
    copied.map_err(io::Error::other)?;
    if let Some(matrix) = conversion {
        picture.colors.iter_mut().for_each(|color| *color = matrix * *color);
    }
    Ok(picture)
}

/// Where a channel's values go.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Color(usize),
    Grey,
    Alpha,
    Nothing,
}

/// One for each channel, if the part is a picture.
fn targets(header: &Header) -> Option<Vec<Target>> {
    let has = |name: &str| header.channels.list.iter().any(|channel| channel.name.eq(name));
    let has_color = ["R", "G", "B"].into_iter().all(has);
    // With `RY` and `BY`, `Y` is the luminance of a coloured picture.
    let is_grey = !has_color && has("Y") && !has("RY") && !has("BY");
    let target = |channel: &ChannelDescription| match channel.name.as_slice() {
        b"R" if has_color => Target::Color(0),
        b"G" if has_color => Target::Color(1),
        b"B" if has_color => Target::Color(2),
        b"Y" if is_grey => Target::Grey,
        b"A" => Target::Alpha,
        _ => Target::Nothing,
    };
    (!header.deep && (has_color || is_grey)).then(|| header.channels.list.iter().map(target).collect())
}

/// Channels that are of no use are decompressed too, a block on each thread.
fn check_blocks(header: &Header, file_size: u64) -> Result<(), String> {
    let bytes = |size: Vec2<usize>| (size.area() as u64).saturating_mul(header.channels.bytes_per_pixel as u64);
    let (whole, block) = (bytes(header.layer_size), bytes(header.max_block_pixel_size()));
    Expansion::default().add(file_size, whole)?;
    check_memory(2 * whole.min(block.saturating_mul(rayon::current_num_threads() as u64 + 2)))
}

fn number(kind: SampleType, bytes: &[u8]) -> f32 {
    match kind {
        SampleType::F16 => bytemuck::pod_read_unaligned::<half::f16>(bytes).to_f32(),
        SampleType::F32 => bytemuck::pod_read_unaligned(bytes),
        SampleType::U32 => bytemuck::pod_read_unaligned::<u32>(bytes) as f32,
    }
}

/// A DWA block begins with a version and nine sizes, for which the decoder takes memory on trust.
fn check_dwa_sizes(input: impl BufRead + Seek) -> exr::error::UnitResult {
    let chunks = exr::block::read(input, false)?;
    let headers = chunks.headers().to_vec();
    let is_dwa = |header: &Header| matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_));
    if !headers.iter().any(is_dwa) {
        return Ok(());
    }
    for chunk in chunks.filter_chunks(false, |_, _, block| block.level == Vec2(0, 0))? {
        let chunk = chunk?;
        let Some(header) = headers.get(chunk.layer_index).filter(|header| is_dwa(header)) else { continue };
        let bytes = match &chunk.compressed_block {
            CompressedBlock::ScanLine(block) => &block.compressed_pixels_le,
            CompressedBlock::Tile(block) => &block.compressed_pixels_le,
            _ => continue,
        };
        let place = header.get_block_data_indices(&chunk.compressed_block)?;
        let size = header.get_absolute_block_pixel_coordinates(place)?.size;
        let bytes_of = |area: usize| area.saturating_mul(header.channels.bytes_per_pixel);
        // Blocks are padded to squares of 8, and one that did not shrink is stored as it is.
        let most = bytes_of((size.x() + 8).saturating_mul(size.y() + 8)).saturating_mul(4).saturating_add(1 << 16);
        let mut sizes = bytes.as_chunks().0.iter().skip(1).take(9).map(|&word| u64::from_le_bytes(word));
        if bytes.len() != bytes_of(size.area()) && sizes.any(|size| size > most as u64) {
            return Err(exr::error::Error::Invalid("sizes of a DWA block".into()));
        }
    }
    Ok(())
}
