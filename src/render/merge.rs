//! Adds up the parts of a render.

use std::path::Path;

use rayon::prelude::*;

use crate::film::passes::variance_of_mean;
use crate::film::{DenoisingFeatures, Manifest, Provenance, part};
use crate::{Error, Film, Result};

/// Joins the EXR files of all parts of one render, in any order, into the film of the whole.
///
/// See [`RenderOptions::part`](crate::RenderOptions::part). Only two parts are in memory at a time.
///
/// # Errors
///
/// Bad input that names the file, if one is damaged, unfinished or of another render, or if samples are missing or
/// come twice.
pub fn merge(parts: &[impl AsRef<Path>]) -> Result<Film> {
    let listed = parts.iter().map(|path| Ok((path.as_ref(), part::read_manifest(path.as_ref())?)));
    let mut parts = listed.collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|(_, manifest)| (manifest.samples.start, manifest.samples.end));
    check_fit(&parts)?;

    let inputs = Provenance(parts.iter().filter_map(|(path, _)| std::path::absolute(path).ok()).collect());
    let mut whole: Option<Film> = None;
    for (path, Manifest { samples, settings, .. }) in parts {
        let film = part::read(path)?;
        if !settings.contains_key("noise_threshold") && film.counts.iter().any(|&count| count as usize != samples.len())
        {
            let problem = format!("it is unfinished, with {} of its {} samples", film.samples(), samples.len());
            return Err(Error::input(path, problem));
        }
        match &mut whole {
            Some(whole) => add(whole, &film),
            None => whole = Some(film),
        }
    }
    whole.map(|film| Film { inputs, ..film }).ok_or_else(|| Error::Invalid("there are no parts to merge".to_owned()))
}

/// `parts` are in the order of their samples.
fn check_fit(parts: &[(&Path, Manifest)]) -> Result<()> {
    let Some((first_path, first)) = parts.first() else { return Ok(()) };
    for (path, manifest) in parts {
        let totals = [manifest.total_samples, first.total_samples];
        let other_total =
            (totals[0] != totals[1]).then(|| format!("its `samples` is {}, not {}", totals[0], totals[1]));
        if let Some(difference) = manifest.difference(first).or(other_total) {
            return Err(Error::input(
                path,
                format!("it is of another render than {}: {difference}", first_path.display()),
            ));
        }
    }
    let gap = |start: u32, end: u32| format!("there is a gap: samples {start} to {} are missing", end - 1);
    let (mut previous, mut end) = (first_path, 0);
    for (path, Manifest { samples, .. }) in parts {
        if samples.start < end {
            return Err(Error::input(
                path,
                format!("it overlaps {}: both have sample {}", previous.display(), samples.start),
            ));
        }
        if samples.start > end {
            return Err(Error::input(path, gap(end, samples.start) + " before this part"));
        }
        (previous, end) = (path, samples.end);
    }
    if end < first.total_samples {
        return Err(Error::input(previous, gap(end, first.total_samples) + " after this part"));
    }
    Ok(())
}

fn add(whole: &mut Film, part: &Film) {
    let share_of = |own: u32, added: u32| added as f32 / own.saturating_add(added).max(1) as f32;
    whole.features.par_iter_mut().zip(&part.features).enumerate().for_each(|(index, (feature, added))| {
        let ([own_mean, added_mean], [own_count, added_count]) =
            ([whole.pixels[index], part.pixels[index]], [whole.counts[index], part.counts[index]]);
        let share = share_of(own_count, added_count);
        let mix = |own: f32, added: f32| own + (added - own) * share;
        let square = mix(feature.mean_square(own_mean, own_count), added.mean_square(added_mean, added_count));
        *feature = DenoisingFeatures {
            albedo: feature.albedo.lerp(added.albedo, share),
            normal: feature.normal.lerp(added.normal, share),
            glow: mix(feature.glow, added.glow),
            variance: variance_of_mean(own_mean.lerp(added_mean, share), square, own_count.saturating_add(added_count)),
            focusing: feature.focusing.max(added.focusing),
            ..if added.closeness > feature.closeness { *added } else { *feature }
        };
    });
    let own = whole.pixels.par_iter_mut().zip(&mut whole.counts);
    own.zip(part.pixels.par_iter().zip(&part.counts)).for_each(|((mean, count), (added, &added_count))| {
        *mean += (*added - *mean) * share_of(*count, added_count);
        *count = count.saturating_add(added_count);
    });
    whole.ground_truth = whole.ground_truth.take().or_else(|| part.ground_truth.clone());
    whole.non_finite_samples = whole.non_finite_samples.saturating_add(part.non_finite_samples);
}
