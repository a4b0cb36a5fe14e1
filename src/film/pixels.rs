//! The film: each pixel's mean, and what is known of the render that made it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::{DenoisingFeatures, GroundTruth, Manifest, Overlay, Pass, Region, Stamp};
use crate::color::{Color, ToneMap};
use crate::{Calibration, Names, Settings};

/// A rendered picture: each pixel's mean linear radiance, and how many samples it is the mean of.
#[derive(Clone, Debug, PartialEq)]
pub struct Film {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Premultiplied RGBA, row by row from the top left.
    pub(crate) pixels: Vec<Vec4>,
    pub(crate) counts: Vec<u32>,
    /// Empty without passes.
    pub(crate) features: Vec<DenoisingFeatures>,
    pub(crate) ground_truth: Option<Arc<GroundTruth>>,
    /// The pixels before denoising, or nothing.
    pub(crate) raw: Vec<Vec4>,
    /// Present if the film is a piece of a render, to be merged or carried on.
    pub(crate) manifest: Option<Manifest>,
    pub(crate) non_finite_samples: u64,
    /// How the film is shown in formats that hold display values.
    pub(crate) exposure: f32,
    pub(crate) tonemap: ToneMap,
    /// Whether it has an alpha channel even if every pixel is opaque.
    pub(crate) is_transparent: bool,
    pub(crate) background: Option<Color>,
    pub(crate) overlay: Option<Overlay>,
    pub(crate) stamp: Stamp,
    pub(crate) inputs: Provenance,
}

/// The files that a film was made from. Two films with the same pixels are equal wherever they came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance(pub Arc<[PathBuf]>);

impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Film {
    /// A black film with no samples.
    pub(crate) fn new(width: u32, height: u32) -> Self {
        let area = width as usize * height as usize;
        Self {
            width,
            height,
            pixels: bytemuck::zeroed_vec(area),
            counts: vec![0; area],
            features: Vec::new(),
            ground_truth: None,
            raw: Vec::new(),
            manifest: None,
            non_finite_samples: 0,
            exposure: 0.0,
            tonemap: ToneMap::default(),
            is_transparent: false,
            background: None,
            overlay: None,
            stamp: Stamp::default(),
            inputs: Provenance::default(),
        }
    }

    /// The same pixels, to be shown as `settings` say.
    pub(crate) fn shown_as(self, settings: &Settings) -> Self {
        let Settings { exposure, tonemap, transparent: is_transparent, background, .. } = *settings;
        Self { exposure, tonemap, is_transparent, background, ..self }
    }

    /// Pixels across.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Linear Rec. 709 radiance and alpha, row by row from the top left.
    pub fn pixels(&self) -> &[Vec4] {
        &self.pixels
    }

    /// The fewest samples that any pixel has.
    pub fn samples(&self) -> u32 {
        self.counts.iter().copied().min().unwrap_or(0)
    }

    /// The samples of all pixels together.
    pub fn paths(&self) -> u64 {
        self.counts.iter().map(|&count| u64::from(count)).sum()
    }

    /// The stops by which PNG and JPEG pictures are brightened, with those of automatic exposure.
    pub fn exposure(&self) -> f32 {
        self.exposure
    }

    /// How many samples came out infinite or NaN, and were counted as black.
    pub fn non_finite_samples(&self) -> u64 {
        self.non_finite_samples
    }

    /// How its render ended, and what else its file will record.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Has its file record `id`, by which [`Stamp::read`] will know it again.
    pub fn set_id(&mut self, id: u64) {
        self.stamp.id = Some(id);
    }

    /// The mean radiance over all pixels and the three colour channels.
    pub fn mean(&self) -> f64 {
        let total: f64 = self.pixels.iter().map(|pixel| pixel.truncate().as_dvec3().element_sum()).sum();
        total / (3 * self.pixels.len()) as f64
    }

    /// The pass, row by row from the top left, if the render gathered them. A single number fills all three places.
    ///
    /// ```
    /// use raylume::{Device, Object, Pass, SceneBuilder};
    ///
    /// let mut builder = SceneBuilder::new();
    /// builder.add(Object::sphere([0.0; 3], 1.0)).settings().resize(Some(9), Some(9));
    /// builder.settings().passes = true;
    /// let ids = raylume::render(&builder.build()?, &Device::cpu())?.pass(Pass::Id).unwrap();
    /// assert_eq!((ids[0].x, ids[4 * 9 + 4].x), (0.0, 1.0));
    /// # Ok::<(), raylume::Error>(())
    /// ```
    pub fn pass(&self, pass: Pass) -> Option<Vec<Vec3>> {
        let (truth, features) = (self.ground_truth.as_deref(), &self.features);
        let value = |index: usize| match (pass, truth) {
            (Pass::Albedo, _) => Some(features[index].albedo),
            (Pass::Normal, _) => Some(features[index].normal),
            (Pass::Variance, _) => Some(Vec3::splat(features[index].variance)),
            (Pass::Samples, _) => Some(Vec3::splat(self.counts[index] as f32)),
            (Pass::Depth, Some(truth)) => Some(Vec3::splat(truth.surfaces[index].depth)),
            (Pass::Id, Some(truth)) => Some(Vec3::splat(truth.surfaces[index].object as f32)),
            (Pass::Material, Some(truth)) => Some(Vec3::splat(truth.surfaces[index].material as f32)),
            (Pass::SurfaceNormal, Some(truth)) => Some(truth.surfaces[index].normal),
            (Pass::Position, Some(truth)) => Some(truth.position(index, self.width)),
            (Pass::Depth, None) => Some(Vec3::splat(features[index].depth)),
            (Pass::Id, None) => Some(Vec3::splat(features[index].object as f32)),
            (Pass::Material | Pass::SurfaceNormal | Pass::Position, None) => None,
        };
        features.first().and_then(|_| value(0))?;
        Some((0..features.len()).map(|index| value(index).unwrap_or_default()).collect())
    }

    /// The camera that its ground-truth passes were seen through, if it has them.
    pub fn calibration(&self) -> Option<Calibration> {
        self.ground_truth.as_ref().map(|truth| truth.camera)
    }

    /// The names behind the numbers in [`Pass::Id`] and [`Pass::Material`], if it has those passes.
    pub fn names(&self) -> Option<&Names> {
        self.ground_truth.as_ref().map(|truth| &truth.names)
    }

    /// Copies in the pixels of `tile`, which are those in `region`.
    pub(crate) fn paste(&mut self, tile: &Self, region: Region) {
        if self.features.is_empty() && !tile.features.is_empty() {
            self.features = bytemuck::zeroed_vec(self.pixels.len());
        }
        paste(&mut self.pixels, self.width, &tile.pixels, region);
        paste(&mut self.counts, self.width, &tile.counts, region);
        paste(&mut self.features, self.width, &tile.features, region);
    }

    /// A film of the pixels in `region`, and of nothing else.
    pub(crate) fn crop(&self, region: Region) -> Self {
        Self {
            width: region.width,
            height: region.height,
            pixels: crop(&self.pixels, self.width, region),
            counts: crop(&self.counts, self.width, region),
            features: crop(&self.features, self.width, region),
            ..Self::new(0, 0)
        }
    }
}

pub(crate) fn paste<T: Copy>(whole: &mut [T], stride: u32, tile: &[T], region: Region) {
    for (row, values) in region.rows(stride).zip(tile.chunks(region.width as usize)) {
        whole[row].copy_from_slice(values);
    }
}

pub(crate) fn crop<T: Copy>(whole: &[T], stride: u32, region: Region) -> Vec<T> {
    region.rows(stride).filter_map(|row| whole.get(row)).collect::<Vec<_>>().concat()
}
