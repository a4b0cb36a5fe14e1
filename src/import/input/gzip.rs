//! Files whose names have `.gz` added.

use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use super::sources::Sources;
use crate::image_io::{check_memory, extension};
use crate::{Error, Result};

/// Lists of atoms shrink about tenfold. A file may grow by this factor, beyond what any may have.
const MOST_GROWTH: u64 = 200;
const FREE_BYTES: u64 = 64 << 20;
const MOST_BYTES: u64 = 8 << 30;

pub(crate) fn without_gz(path: &Path) -> PathBuf {
    if extension(path) == "gz" { path.with_extension("") } else { path.to_owned() }
}

/// The whole file, decompressed if its name says so.
pub(in crate::import) fn read_inflated(path: &Path, sources: &Sources) -> Result<Vec<u8>> {
    if extension(path) != "gz" {
        return sources.read(path);
    }
    let (file, size) = sources.open(path)?;
    let most = size.saturating_mul(MOST_GROWTH).saturating_add(FREE_BYTES).min(MOST_BYTES);
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(BufReader::new(file)), Vec::new());
    loop {
        let step = (bytes.len() as u64 / 2).max(1 << 20).min(most + 1 - bytes.len() as u64);
        check_memory(step).map_err(|why| Error::input(path, why))?;
        bytes.reserve_exact(step as usize);
        let read = decoder.by_ref().take(step).read_to_end(&mut bytes);
        match read.map_err(|error| Error::input(path, format!("it cannot be read as gzip: {error}")))? {
            _ if bytes.len() as u64 > most => {
                return Err(Error::input(
                    path,
                    format!("it holds over {most} bytes, the limit for a file of its size"),
                ));
            }
            count if (count as u64) < step => return Ok(bytes),
            _ => {}
        }
    }
}
