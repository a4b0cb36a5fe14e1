//! The parts of the archive, by their names.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::DeflateDecoder;
use percent_encoding::percent_decode;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::xml::{Tag, Visitor, walk};
use crate::image_io::check_memory;
use crate::import::input::text;

const FREE_MIB: u64 = 256;
/// The XML of a mesh shrinks to between a fifth and a thirtieth.
const BYTES_PER_PACKED_BYTE: u64 = 200;
/// It also keeps the numbers of corners within 32 bits.
const LARGEST_GIB: u64 = 16;

pub struct Package<'a> {
    archive: ZipSliceArchive<&'a [u8]>,
    entries: HashMap<PartName, Entry>,
    /// How many more bytes may be unpacked.
    room: Cell<u64>,
}

struct Entry {
    /// As the archive spells it.
    name: String,
    method: CompressionMethod,
    place: ZipArchiveEntryWayfinder,
}

/// A path from the archive's root, in the one form that all its spellings share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PartName(String);

impl PartName {
    pub fn new(spelling: impl AsRef<[u8]>) -> Self {
        let decoded = percent_decode(spelling.as_ref().trim_ascii()).decode_utf8_lossy().to_lowercase();
        Self(decoded.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")).collect::<Vec<_>>().join("/"))
    }
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let damaged = |error| format!("a 3MF file is a ZIP archive, and this is none, or is cut short: {error}");
        let (archive, mut entries) = (ZipArchive::from_slice(bytes).map_err(damaged)?, HashMap::new());
        for record in archive.entries() {
            let record = record.map_err(damaged)?;
            let name = String::from_utf8_lossy(record.file_path().as_bytes()).into_owned();
            let (method, place) = (record.compression_method(), record.wayfinder());
            entries.insert(PartName::new(&name), Entry { name, method, place });
        }
        let room = ((FREE_MIB << 20) + BYTES_PER_PACKED_BYTE * bytes.len() as u64).min(LARGEST_GIB << 30);
        Ok(Self { archive, entries, room: room.into() })
    }

    pub fn has(&self, part: &PartName) -> bool {
        self.entries.contains_key(part)
    }

    /// For messages.
    pub fn spelling<'s>(&'s self, part: &'s PartName) -> &'s str {
        self.entries.get(part).map_or(&part.0, |entry| &entry.name)
    }

    /// The model part that holds the build.
    pub fn root(&self) -> Result<PartName, String> {
        let (list, mut start) = (PartName::new("_rels/.rels"), StartPart(None));
        if self.has(&list) {
            self.walk(&list, &mut start)?;
        }
        Ok(start.0.unwrap_or_else(|| PartName::new("3D/3dmodel.model")))
    }

    pub fn walk(&self, part: &PartName, visitor: &mut impl Visitor) -> Result<(), String> {
        let mut input = BufReader::with_capacity(1 << 16, self.unpack(part)?.0);
        let is_utf16 = matches!(input.fill_buf(), Ok([0xff, 0xfe, ..] | [0xfe, 0xff, ..]));
        let outcome = if is_utf16 { walk(&*text::decode(self.read(part)?), visitor) } else { walk(input, visitor) };
        outcome.map_err(|problem| format!("{}, {problem}", self.spelling(part)))
    }

    pub fn read(&self, part: &PartName) -> Result<Vec<u8>, String> {
        let ((mut input, size), name) = (self.unpack(part)?, self.spelling(part));
        check_memory(size).map_err(|problem| format!("{name}: {problem}"))?;
        let mut bytes = Vec::with_capacity(size as usize);
        input.read_to_end(&mut bytes).map_err(|error| format!("{name}: {error}"))?;
        Ok(bytes)
    }

    /// The contents, which stop at the size that the archive declares, and that size.
    fn unpack(&self, part: &PartName) -> Result<(impl io::Read, u64), String> {
        let missing = || format!("the archive has no part {}", text::quoted(part.0.as_bytes()));
        let Entry { name, method, place } = self.entries.get(part).ok_or_else(missing)?;
        let size = place.uncompressed_size_hint();
        self.room.set(self.room.get().checked_sub(size).ok_or_else(|| {
            format!(
                "{name} unpacks to {size} bytes, which takes the parts past the limit of {FREE_MIB} MiB plus \
                 {BYTES_PER_PACKED_BYTE} times the size of the file, or {LARGEST_GIB} GiB"
            )
        })?);
        let entry = self.archive.get_entry(*place).map_err(|error| format!("{name}: {error}"))?;
        let unpacked: Box<dyn Read> = match *method {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            other => return Err(format!("{name} is packed as {other}, and 3MF allows only Deflate")),
        };
        Ok((entry.verifying_reader(unpacked.take(size)), size))
    }
}

struct StartPart(Option<PartName>);

impl Visitor for StartPart {
    type Place = ();

    fn open(&mut self, (): (), tag: &Tag) -> Result<Option<()>, String> {
        if self.0.is_none() && tag.word("Type").is_some_and(|kind| kind.ends_with(b"/3dmodel")) {
            self.0 = tag.text("Target").map(|target| PartName::new(&*target));
        }
        Ok(Some(()))
    }
}
