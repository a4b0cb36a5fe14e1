//! Checks the counts in a binary layer. The parser allocates by them unchecked, and a failed allocation ends a process.

use std::collections::HashSet;
use std::io::Cursor;

use anyhow::{Context, Error, Result, ensure};
use openusd::usdc::CrateFile;

use crate::image_io::{BYTES_PER_INPUT_BYTE, check_memory};

/// Of values within values.
const DEEPEST: usize = 32;
/// The parser takes a shorter array to be plain, whatever its flag says.
const SHORTEST_COMPRESSED: u64 = 4;
const IS_ARRAY: u64 = 1 << 63;
const IS_INLINED: u64 = 1 << 62;
const IS_COMPRESSED: u64 = 1 << 61;

/// The numbers of the types of value that hold counts.
mod kind {
    use std::ops::RangeInclusive;

    pub const INTEGERS: RangeInclusive<u8> = 3..=6;
    pub const FLOATS: [u8; 4] = [7, 8, 9, 56];
    pub const DICTIONARY: u8 = 31;
    pub const REFERENCE_LIST_OP: u8 = 35;
    pub const PATH_VECTOR: u8 = 40;
    pub const TOKEN_VECTOR: u8 = 41;
    pub const VARIANT_SELECTIONS: u8 = 45;
    pub const TIME_SAMPLES: u8 = 46;
    pub const DOUBLE_VECTOR: u8 = 48;
    pub const STRING_VECTOR: u8 = 50;
    pub const VALUE: u8 = 52;
    pub const UNREGISTERED: u8 = 53;
    pub const PAYLOAD_LIST_OP: u8 = 55;
    pub const RELOCATES: u8 = 58;

    /// The bytes of an element in an array.
    pub fn size(kind: u8) -> u64 {
        const SIZES: [u64; 31] =
            [1, 1, 1, 4, 4, 8, 8, 2, 4, 8, 4, 4, 4, 32, 72, 128, 32, 16, 8, 16, 8, 4, 8, 24, 12, 6, 12, 32, 16, 8, 16];
        SIZES.get(usize::from(kind)).copied().unwrap_or(if FLOATS.contains(&kind) { 8 } else { 4 })
    }
}

pub fn check(bytes: &[u8]) -> Result<()> {
    let mut layer = Layer { bytes, at: 9, minor_version: 0, checked: HashSet::new() };
    layer.minor_version = layer.number(1)?;
    ensure!(layer.minor_version >= 4, "its binary format is older than version 0.4");
    layer.sections()?;
    CrateFile::open(Cursor::new(bytes))?.fields.iter().try_for_each(|field| layer.value(field.value_rep.0, 0))
}

struct Layer<'a> {
    bytes: &'a [u8],
    at: u64,
    minor_version: u64,
    checked: HashSet<u64>,
}

impl<'a> Layer<'a> {
    fn take(&mut self, size: u64) -> Result<&'a [u8]> {
        let taken = self.bytes.get(self.at as usize..).and_then(|rest| rest.get(..size as usize));
        let taken = taken.with_context(|| format!("it is damaged or cut short at byte {}", self.at))?;
        self.at += size;
        Ok(taken)
    }

    fn number(&mut self, size: u64) -> Result<u64> {
        Ok(self.take(size)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Skips a count and so many items.
    fn list(&mut self, item_size: u64) -> Result<&'a [u8]> {
        let count = self.number(8)?;
        self.take(count.saturating_mul(item_size))
    }

    /// Skips a block that is said to hold `count` things.
    fn compressed(&mut self, count: u64) -> Result<()> {
        let (at, size) = (self.at, self.list(1)?.len() as u64);
        ensure!(
            count <= size * BYTES_PER_INPUT_BYTE,
            "it is damaged at byte {at}: {size} bytes cannot hold {count} items"
        );
        if count > 1 << 22 { check_memory(16 * count).map_err(Error::msg) } else { Ok(()) }
    }

    fn sections(&mut self) -> Result<()> {
        self.at = 16;
        self.at = self.number(8)?;
        for section in self.list(32)?.as_chunks::<32>().0 {
            self.at = bytemuck::pod_read_unaligned::<u64>(&section[16..24]).to_le();
            let (counts, blocks) = match section.split(|&byte| byte == 0).next().unwrap_or_default() {
                b"STRINGS" => self.list(4).map(|_| (0, 0))?,
                b"TOKENS" => (2, 1),
                b"FIELDS" => (1, 2),
                b"FIELDSETS" => (1, 1),
                b"PATHS" => (2, 3),
                b"SPECS" => (1, 3),
                _ => (0, 0),
            };
            let count = (0..counts).try_fold(0, |most, _| self.number(8).map(|count| count.max(most)))?;
            (0..blocks).try_for_each(|_| self.compressed(count))?;
        }
        Ok(())
    }

    fn value(&mut self, representation: u64, depth: usize) -> Result<()> {
        ensure!(depth <= DEEPEST, "its values are nested past the limit of {DEEPEST}");
        let (kind, offset) = ((representation >> 48) as u8, representation & ((1 << 48) - 1));
        let is_array = representation & IS_ARRAY != 0;
        let is_within = if is_array { offset == 0 } else { representation & IS_INLINED != 0 && offset == 0 };
        if is_within || self.checked.contains(&representation) {
            return Ok(());
        }
        let back = std::mem::replace(&mut self.at, offset);
        match kind {
            kind::DICTIONARY => self.dictionary(depth)?,
            32..=39 | kind::PAYLOAD_LIST_OP => self.list_op(kind, depth)?,
            kind::PATH_VECTOR | kind::TOKEN_VECTOR | kind::STRING_VECTOR => self.list(4).map(drop)?,
            kind::VARIANT_SELECTIONS | kind::DOUBLE_VECTOR..kind::STRING_VECTOR | kind::RELOCATES => {
                self.list(8).map(drop)?
            }
            kind::VALUE | kind::UNREGISTERED => self.nested(depth)?,
            kind::TIME_SAMPLES => {
                self.nested(depth)?;
                self.jump()?;
                for sample in self.list(8)?.as_chunks().0 {
                    self.value(u64::from_le_bytes(*sample), depth + 1)?;
                }
            }
            _ if is_array => self.array(kind, representation & IS_COMPRESSED != 0)?,
            _ => {}
        }
        self.at = back;
        self.checked.insert(representation);
        Ok(())
    }

    /// Follows an offset that counts from its own place.
    fn jump(&mut self) -> Result<()> {
        let (from, offset) = (self.at, self.number(8)?);
        ensure!(offset >= 8, "it is damaged at byte {from}");
        self.at = from.saturating_add(offset);
        Ok(())
    }

    fn nested(&mut self, depth: usize) -> Result<()> {
        self.jump()?;
        let representation = self.number(8)?;
        self.value(representation, depth + 1)
    }

    fn dictionary(&mut self, depth: usize) -> Result<()> {
        (0..self.number(8)?).try_for_each(|_| self.take(4).and_then(|_| self.nested(depth)))
    }

    fn list_op(&mut self, kind: u8, depth: usize) -> Result<()> {
        // Six bits say which of its lists it has.
        for _ in 0..(self.number(1)? & 0b111_1110).count_ones() {
            match kind {
                kind::REFERENCE_LIST_OP => {
                    (0..self.number(8)?).try_for_each(|_| self.take(24).and_then(|_| self.dictionary(depth)))?
                }
                kind::PAYLOAD_LIST_OP => self.list(if self.minor_version < 8 { 8 } else { 24 }).map(drop)?,
                // Those of 64-bit integers.
                37 | 39 => self.list(8).map(drop)?,
                _ => self.list(4).map(drop)?,
            }
        }
        Ok(())
    }

    fn array(&mut self, kind: u8, is_compressed: bool) -> Result<()> {
        self.take(if self.minor_version < 5 { 4 } else { 0 })?;
        let count = self.number(if self.minor_version < 7 { 4 } else { 8 })?;
        let is_float = kind::FLOATS.contains(&kind);
        if !is_compressed || count < SHORTEST_COMPRESSED || !(is_float || kind::INTEGERS.contains(&kind)) {
            return self.take(count.saturating_mul(kind::size(kind))).map(drop);
        }
        // Floats may be numbers in a table.
        if is_float && self.take(1)? == b"t" {
            let entries = self.number(4)?;
            self.take(entries * kind::size(kind))?;
        }
        self.compressed(count)
    }
}
