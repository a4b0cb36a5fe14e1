//! Mitsuba's volumes: a header and a dense array, little-endian, with x running fastest.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use glam::{DVec3, Vec3};
use half::f16;

use crate::image_io::check_memory;
use crate::import::input::sources::Sources;
use crate::{Error, Grid, Result};

const HEADER_BYTES: usize = 48;

/// What the array fills.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::import) enum Placement {
    /// The box in the file's header, or the unit cube if that box has no volume.
    OwnBox,
    /// From 0 to 1, as in Mitsuba without `use_grid_bbox`.
    UnitCube,
}

pub(in crate::import) fn read_vol(path: &Path, placement: Placement, sources: &Sources) -> Result<Grid> {
    let (file, length) = sources.open(path)?;
    read(BufReader::new(file), length, placement).map_err(|message| Error::input(path, message))
}

fn read(mut file: BufReader<File>, length: u64, placement: Placement) -> Result<Grid, String> {
    let mut header = [0; HEADER_BYTES];
    if file.read_exact(&mut header).is_err() || !header.starts_with(b"VOL") {
        return Err(format!(
            "it is not one of Mitsuba's volumes, whose header of {HEADER_BYTES} bytes begins with VOL"
        ));
    }
    if header[3] != 3 {
        return Err(format!("byte 3: the version is {}, and only 3 is read", header[3]));
    }
    let words = header.as_chunks::<4>().0;
    let [encoding, x, y, z, channels] = [1, 2, 3, 4, 5].map(|index| u32::from_le_bytes(words[index]));
    let (width, decode): (usize, fn(&[u8]) -> f32) = match encoding {
        1 => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
        2 => (2, |bytes| f16::from_le_bytes([bytes[0], bytes[1]]).to_f32()),
        3 => (1, |bytes| f32::from(bytes[0]) / 255.0),
        _ => return Err(format!("byte 4: the encoding is {encoding}, not 1 (float32), 2 (float16) or 3 (uint8)")),
    };
    if !matches!(channels, 1 | 3) {
        return Err(format!("byte 20: a density has 1 or 3 channels, and this has {channels}"));
    }
    let (area, stride) = (u64::from(x) * u64::from(y), width * channels as usize);
    let (wanted, present) =
        (u128::from(area) * u128::from(z) * stride as u128, length.saturating_sub(HEADER_BYTES as u64));
    if wanted != present.into() {
        return Err(format!("byte 8: {x} × {y} × {z} voxels take {wanted} bytes, and {present} follow the header"));
    }
    check_memory(area.saturating_mul(stride as u64 + 4))?;

    let corner = |first| Vec3::from([0, 1, 2].map(|axis: usize| f32::from_le_bytes(words[first + axis]))).as_dvec3();
    let (min, max) = (corner(6), corner(9));
    let has_box = placement == Placement::OwnBox && min.cmplt(max).all();
    let (min, max) = if has_box { (min, max) } else { (DVec3::ZERO, DVec3::ONE) };

    let mean = |voxel: &[u8]| voxel.chunks(width).map(decode).map(f64::from).sum::<f64>() / f64::from(channels);
    let (mut bytes, mut failure) = (Vec::new(), None);
    let slices = (0..z).map_while(|slice| {
        bytes.resize(area as usize * stride, 0);
        file.read_exact(&mut bytes).map_err(|error| failure = Some(format!("slice {slice}: {error}"))).ok()?;
        Some(bytes.chunks(stride).map(|voxel| mean(voxel) as f32).collect::<Vec<_>>())
    });
    Grid::from_slices([x, y, z], slices, min, max).map_err(|error| failure.unwrap_or_else(|| error.to_string()))
}
