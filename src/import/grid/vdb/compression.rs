//! Unpacks zlib streams and Blosc 1 chunks, whose size is known beforehand.

use flate2::{Decompress, FlushDecompress, Status};

const BLOSC_HEADER_BYTES: usize = 16;
const BYTE_SHUFFLE: u8 = 1;
const STORED: u8 = 2;
const BIT_SHUFFLE: u8 = 4;
const UNSPLIT: u8 = 16;
/// By the top three bits of the flags.
const CODECS: [&str; 5] = ["BloscLZ", "LZ4", "Snappy", "zlib", "Zstandard"];

pub(super) fn unzip(packed: &[u8], size: usize) -> Result<Vec<u8>, String> {
    // The spare byte lets the decoder go on to the checksum.
    let mut bytes = Vec::with_capacity(size + 1);
    match Decompress::new(true).decompress_vec(packed, &mut bytes, FlushDecompress::Finish) {
        Ok(Status::StreamEnd) if bytes.len() == size => Ok(bytes),
        _ => Err("the zipped values are damaged".to_owned()),
    }
}

pub(super) fn unblosc(chunk: &[u8], size: usize) -> Result<Vec<u8>, String> {
    let damaged = || "the Blosc chunk is damaged".to_owned();
    let (&[_, _, flags, width, ..], rest) = chunk.split_first_chunk::<BLOSC_HEADER_BYTES>().ok_or_else(damaged)?;
    if word_at(chunk, 4) != Some(size) {
        return Err(damaged());
    }
    if flags & STORED != 0 {
        return rest.get(..size).map(<[u8]>::to_vec).ok_or_else(damaged);
    }
    match *CODECS.get(usize::from(flags >> 5)).ok_or_else(damaged)? {
        _ if flags & BIT_SHUFFLE != 0 => Err("Blosc's bit shuffle is not supported".to_owned()),
        "LZ4" => unpack_blocks(chunk, flags, width.into(), size).ok_or_else(damaged),
        codec => Err(format!("Blosc with {codec} is not supported, only with LZ4")),
    }
}

/// `width` is that of the numbers whose bytes were shuffled.
fn unpack_blocks(chunk: &[u8], flags: u8, width: usize, size: usize) -> Option<Vec<u8>> {
    let block_size = word_at(chunk, 8).filter(|&bytes| bytes > 0 && width > 0)?;
    let mut bytes = vec![0; size];
    for (index, block) in bytes.chunks_mut(block_size).enumerate() {
        // Writers from before the flag went by the sizes alone.
        let is_split = flags & UNSPLIT == 0 && width <= 16 && block_size / width >= 128 && block.len() == block_size;
        let part_size = if is_split { block_size / width } else { block.len() };
        let mut rest = chunk.get(word_at(chunk, BLOSC_HEADER_BYTES + 4 * index)?..)?;
        for part in block.chunks_mut(part_size) {
            let packed;
            (packed, rest) = rest.get(4..)?.split_at_checked(word_at(rest, 0)?)?;
            if packed.len() == part.len() {
                part.copy_from_slice(packed);
            } else if lz4_flex::block::decompress_into(packed, part).ok()? != part.len() {
                return None;
            }
        }
        if flags & BYTE_SHUFFLE != 0 {
            unshuffle(block, width);
        }
    }
    Some(bytes)
}

/// A shuffled block has the first bytes of all its numbers, then the second, and so on. What is left over stays put.
fn unshuffle(block: &mut [u8], width: usize) {
    let (shuffled, count) = (block.to_vec(), block.len() / width);
    for (index, number) in block.chunks_exact_mut(width).enumerate() {
        number.iter_mut().enumerate().for_each(|(place, byte)| *byte = shuffled[place * count + index]);
    }
}

fn word_at(bytes: &[u8], start: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(start..)?.first_chunk()?) as usize)
}
