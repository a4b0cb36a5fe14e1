//! Parts and checkpoints: ordinary EXR files that also say which samples they hold. `docs/farms.md` has the format.

use std::io::{self, BufReader};
use std::path::Path;
use std::sync::Arc;

use exr::block::reader::Reader;
use exr::meta::BlockDescription;
use exr::prelude::{FlatSamples, ReadChannels, ReadLayers};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::comment::STAMP_KEY;
use super::layers::{COLOR_NAMES, COUNT_NAME, SURFACE_NAMES, feature_names};
use super::{DenoisingFeatures, FirstSurface, GroundTruth, Manifest, Overlay};
use crate::image_io::{Output, check_memory, open_input, openexr, write_atomically};
use crate::scene::{Legend, name_of};
use crate::{Error, Film, Result, ToneMap};

const VERSION: &str = "1";
const VERSION_KEY: &str = "raylumeVersion";
const RENDER_KEY: &str = "raylumeRender";
const PASSES_KEY: &str = "raylumePasses";
/// Deflate shrinks nothing further than this.
const MOST_COMPRESSION: u64 = 1100;

#[derive(Serialize, Deserialize)]
struct Attribute {
    #[serde(flatten)]
    manifest: Manifest,
    non_finite_samples: u64,
    exposure: f32,
    tonemap: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    legend: Option<Legend>,
    checksum: String,
}

fn checksum(film: &Film) -> String {
    let mut hash = Xxh3::new();
    hash.update(bytemuck::cast_slice(&film.pixels));
    hash.update(bytemuck::cast_slice(&film.counts));
    format!("{:016x}", hash.digest())
}

pub(crate) fn write(film: &Film, path: &Path) -> Result<()> {
    write_atomically(path, |output| write_exr(film, output))
}

/// A film without a manifest becomes a plain picture.
pub(super) fn write_exr(film: &Film, output: &mut dyn Output) -> io::Result<()> {
    let describe = |manifest: &Manifest| {
        serde_json::to_string(&Attribute {
            manifest: manifest.clone(),
            non_finite_samples: film.non_finite_samples,
            exposure: film.exposure,
            tonemap: name_of(ToneMap::NAMES, film.tonemap).to_owned(),
            legend: film.overlay.as_ref().map(|overlay| overlay.legend.clone()),
            checksum: checksum(film),
        })
    };
    let truth = film.ground_truth.as_deref();
    let passes = truth.map(serde_json::to_string).transpose()?;
    let description = film.manifest.as_ref().map(describe).transpose()?;
    let attributes = description.iter().flat_map(|text| [(VERSION_KEY, VERSION), (RENDER_KEY, text)]);
    let comment = film.stamp.comment();
    let attributes = attributes.chain(comment.as_deref().map(|text| (STAMP_KEY, text)));
    let attributes = Vec::from_iter(attributes.chain(passes.as_deref().map(|text| (PASSES_KEY, text))));
    let matrices = truth.map(|truth| truth.exr_matrices([film.width, film.height].map(f64::from).into()));
    openexr::write(output, [film.width, film.height], film.exr_channels(), &attributes, matrices)
}

/// Reads no more than the header.
pub(crate) fn read_manifest(path: &Path) -> Result<Manifest> {
    Ok(open(path)?.1.manifest)
}

/// The film, without its manifest.
pub(crate) fn read(path: &Path) -> Result<Film> {
    let (chunks, Attribute { manifest, non_finite_samples, exposure, tonemap, legend, checksum: expected }) =
        open(path)?;
    let has_passes = manifest.settings.contains_key("passes");
    let truth = openexr::text(&chunks.headers()[0], PASSES_KEY).map(serde_json::from_slice::<GroundTruth>);
    let truth = truth.transpose().map_err(|error| damaged(path, error))?.filter(|_| has_passes);
    let passes_size = if has_passes { size_of::<(DenoisingFeatures, FirstSurface)>() } else { 0 };
    let pixel_size = size_of::<glam::Vec4>() + size_of::<u32>() + passes_size;
    let bytes = manifest.region.area() as u64 * (pixel_size + chunks.headers()[0].channels.bytes_per_pixel) as u64;
    check_memory(bytes).map_err(|message| Error::input(path, message))?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image =
        reader.first_valid_layer().all_attributes().from_chunks(chunks).map_err(|error| damaged(path, error))?;
    let numbers = |name: &str| {
        let channel = image.layer_data.channel_data.list.iter().find(|channel| channel.name.eq(name));
        match channel.map(|channel| &channel.sample_data) {
            Some(FlatSamples::F32(numbers)) => Ok(numbers.iter().copied()),
            _ => Err(damaged(path, format_args!("it lacks the 32-bit channel {name}"))),
        }
    };

    let tonemap = ToneMap::NAMES.iter().find(|(name, _)| *name == tonemap).map(|&(_, tonemap)| tonemap);
    let blank = Film::new(manifest.region.width, manifest.region.height);
    let mut film = Film { non_finite_samples, exposure, tonemap: tonemap.unwrap_or_default(), ..blank };
    film.is_transparent = manifest.settings.contains_key("transparent");
    film.background = manifest.settings.get("background").and_then(|color| color.parse().ok());
    let side = |key: &str| manifest.settings.get(key)?.parse().ok();
    let picture = side("width").zip(side("height"));
    film.overlay = picture.and_then(|picture| Overlay::new(legend.as_ref(), picture.into(), manifest.region));
    film.pixels.fill(glam::Vec4::W);
    for (axis, name) in COLOR_NAMES.into_iter().enumerate().filter(|&(_, name)| name != "A" || numbers(name).is_ok()) {
        film.pixels.iter_mut().zip(numbers(name)?).for_each(|(pixel, number)| pixel[axis] = number);
    }
    film.counts.iter_mut().zip(numbers(COUNT_NAME)?).for_each(|(count, number)| *count = number as u32);
    if has_passes {
        film.features = bytemuck::zeroed_vec(film.pixels.len());
        for (index, name) in feature_names(truth.is_some()) {
            film.features
                .iter_mut()
                .zip(numbers(name)?)
                .for_each(|(feature, number)| feature.set_number(index, number));
        }
    }
    if let Some(mut truth) = truth {
        truth.surfaces = bytemuck::zeroed_vec(film.pixels.len());
        for (index, name) in SURFACE_NAMES.into_iter().enumerate() {
            truth.surfaces.iter_mut().zip(numbers(name)?).for_each(|(first, number)| first.set_number(index, number));
        }
        film.ground_truth = Some(Arc::new(truth));
    }
    if checksum(&film) == expected { Ok(film) } else { Err(damaged(path, "its pixels are not those that were saved")) }
}

fn open(path: &Path) -> Result<(Reader<BufReader<std::fs::File>>, Attribute)> {
    let (file, size) = open_input(path)?;
    let chunks = exr::block::read(BufReader::new(file), false)
        .map_err(|error| Error::input(path, format!("it is not an EXR file, or is truncated: {error}")))?;
    let plain = || Error::input(path, "it is a plain picture, not a part or a checkpoint");
    let [header] = chunks.headers() else { return Err(plain()) };
    let text = |key: &str| openexr::text(header, key).ok_or_else(plain);
    let version = String::from_utf8_lossy(text(VERSION_KEY)?);
    if version != VERSION {
        return Err(Error::input(
            path,
            format!("it is of version {version}, and this Raylume reads version {VERSION}"),
        ));
    }
    let attribute: Attribute = serde_json::from_slice(text(RENDER_KEY)?).map_err(|error| damaged(path, error))?;
    let Manifest { region, samples, total_samples, .. } = &attribute.manifest;
    let bytes = (region.area() as u64).saturating_mul(header.channels.bytes_per_pixel as u64);
    if (header.layer_size.x(), header.layer_size.y()) != (region.width as usize, region.height as usize)
        || header.blocks != BlockDescription::ScanLines
        || !(1..=size.saturating_mul(MOST_COMPRESSION)).contains(&bytes)
        || !(samples.start..=*total_samples).contains(&samples.end)
    {
        return Err(damaged(path, "its header does not fit its size"));
    }
    Ok((chunks, attribute))
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(path, format!("it is truncated or damaged: {cause}"))
}
