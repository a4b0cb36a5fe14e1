//! Packs an environment image with the tables to importance-sample it.
//!
//! Directions are drawn cell by cell. A cell has texel centres for corners, so that within it the density is
//! bilinear like the radiance. The first and last of the `height + 1` rows of cells are half as tall.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3, Vec4};
use rayon::prelude::*;

use crate::scene::{Sky, SkyImage};

/// Bounced rays find the dim, even part of a sky well enough, so this share of the mean is left to them:
/// Karlík et al., "MIS Compensation" (2019).
const LEFT_TO_BOUNCES: f64 = 0.5;

#[derive(Default)]
pub(crate) struct SkyTables {
    pub size: UVec2,
    /// Radiance, and the density over the unit square of the image. Any backdrop follows.
    pub texels: Vec<Vec4>,
    /// The running share of the rows, then of the cells in each row. Each list runs from 0 to 1.
    pub shares: Vec<f32>,
    /// Over all directions.
    pub mean: Vec3,
}

impl SkyTables {
    /// A colour or a gradient has none.
    pub fn of(sky: &Sky) -> Self {
        match sky {
            Sky::Image(image) => Self::new(image),
            Sky::Daylight(daylight) => Self::new(&SkyImage::of(daylight)),
            Sky::Color(_) | Sky::Gradient { .. } => Self::default(),
        }
    }

    /// Whether the tables of one sky serve the other.
    pub fn are_shared(one: &Sky, other: &Sky) -> bool {
        match (one, other) {
            (Sky::Image(one), Sky::Image(other)) => Arc::ptr_eq(one, other),
            (Sky::Daylight(one), Sky::Daylight(other)) => one == other,
            _ => [one, other].iter().all(|sky| matches!(sky, Sky::Color(_) | Sky::Gradient { .. })),
        }
    }

    pub fn new(image: &SkyImage) -> Self {
        let (width, height) = (image.width as usize, image.height as usize);
        let sines: Vec<f64> = (0..height).map(|row| ((row as f64 + 0.5) / height as f64 * PI).sin()).collect();
        let row_sums = image.texels.chunks(width).map(|row| row.iter().copied().map(Vec3::as_dvec3).sum::<DVec3>());
        let total: DVec3 = row_sums.zip(&sines).map(|(sum, sine)| sum * *sine).sum();
        let mean = total / (sines.iter().sum::<f64>() * width as f64);
        if mean == DVec3::ZERO {
            return Self::default();
        }

        let weight = |column: usize, row: usize| {
            let brightness = image.texels[row * width + column % width].as_dvec3().element_sum() / mean.element_sum();
            (brightness - LEFT_TO_BOUNCES).max(0.0) * sines[row]
        };
        let mut shares = vec![0.0; height + 2 + (height + 1) * (width + 1)];
        let (row_shares, cell_shares) = shares.split_at_mut(height + 2);
        let row_weights: Vec<f64> = (cell_shares.par_chunks_mut(width + 1).enumerate())
            .map(|(row, shares)| {
                let (above, below) = (row.saturating_sub(1), row.min(height - 1));
                let edge = |column: usize| weight(column, above) + weight(column, below);
                let cells: Vec<f64> = (0..width).map(|column| (edge(column) + edge(column + 1)) / 4.0).collect();
                running_shares(&cells, shares) * if above == below { 0.5 } else { 1.0 }
            })
            .collect();
        let to_density = (width * height) as f64 / running_shares(&row_weights, row_shares);

        let with_density =
            |(index, texel): (usize, &Vec3)| texel.extend((weight(index, index / width) * to_density) as f32);
        let mut texels: Vec<_> = image.texels.par_iter().enumerate().map(with_density).collect();
        texels.extend(image.backdrop.iter().map(|texel| texel.extend(0.0)));
        Self { size: UVec2::new(image.width, image.height), texels, shares, mean: mean.as_vec3() }
    }
}

/// Fills `shares[1..]` with the running share of `weights`, and returns their sum.
fn running_shares(weights: &[f64], shares: &mut [f32]) -> f64 {
    let total: f64 = weights.iter().sum();
    let mut sum = 0.0;
    for (weight, share) in weights.iter().zip(&mut shares[1..]) {
        sum += weight;
        *share = if total > 0.0 { (sum / total) as f32 } else { 1.0 };
    }
    total
}
