//! OpenEXR files of one part.

use std::io::{self, BufRead, Seek};

use exr::block::UncompressedBlock;
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::header::Header;
use exr::prelude::{
    AttributeValue, ChannelDescription, Compression, LineOrder, ReadChannels, ReadLayers, SampleType, Text, Vec2,
};
use glam::Vec3;

use super::{AreaCheck, Output, Picture};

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
) -> io::Result<()> {
    // The format stores channels in the order of their names.
    channels.sort_by_key(|channel| channel.name);
    let descriptions = channels.iter().map(|channel| ChannelDescription::named(channel.name, SampleType::F32));
    let mut header = Header::new(Text::default(), (width as usize, height as usize), descriptions.collect())
        .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing);
    header.own_attributes.layer_name = None;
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

/// `Text::from` would panic on anything outside Latin-1.
fn utf8(text: &str) -> Text {
    Text::from_slice_unchecked(text.as_bytes())
}

/// Reads the display window of the first layer with colour. Pixels that the file leaves out are zero.
pub(super) fn read(input: impl BufRead + Seek, checked_area: AreaCheck) -> io::Result<Picture> {
    let chunks = exr::block::read(input, false).map_err(io::Error::other)?;
    let has = |header: &Header, name: &str| header.channels.find_index_of_channel(&utf8(name)).is_some();
    let header = (chunks.headers().iter())
        .find(|header| !header.deep && ["R", "G", "B"].iter().all(|name| has(header, name)))
        .ok_or_else(|| io::Error::other("it has no channels named R, G and B"))?;
    let window = header.shared_attributes.display_window;
    checked_area(header.layer_size.x(), header.layer_size.y())?;
    let area = checked_area(window.size.x(), window.size.y())?;
    let alpha_count = if has(header, "A") { area } else { 0 };
    let offset = header.own_attributes.layer_position - window.position;

    let blank = move |_, _: &_| Picture {
        width: window.size.x() as u32,
        height: window.size.y() as u32,
        colors: bytemuck::zeroed_vec(area),
        alphas: vec![0.0; alpha_count],
    };
    let set = move |picture: &mut Picture, at: Vec2<usize>, (red, green, blue, alpha): (f32, f32, f32, f32)| {
        let (x, y) = (at.x().wrapping_add_signed(offset.x() as isize), at.y().wrapping_add_signed(offset.y() as isize));
        if x < window.size.x() && y < window.size.y() {
            let index = y * window.size.x() + x;
            picture.colors[index] = Vec3::new(red, green, blue);
            if let Some(slot) = picture.alphas.get_mut(index) {
                *slot = alpha;
            }
        }
    };
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().rgba_channels(blank, set);
    let image = reader.first_valid_layer().all_attributes().from_chunks(chunks).map_err(io::Error::other)?;
    Ok(image.layer_data.channel_data.pixels)
}
