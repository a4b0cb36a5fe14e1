//! The built-in denoiser.
//!
//! Twin of `shaders/denoise.wgsl`, which has the reasons and sources.

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::records::{DENOISE_LEVELS, FilterPixel};
use crate::film::Film;
use crate::film::passes::brightness;
use crate::shared::constants::{
    BRIGHTEST_SQUARED, FEWEST_SAMPLES, HALF_FADED_SAMPLES, LEAST_TINT, LEAST_VARIANCE, RARITY,
};

#[inline]
fn falloff(distance: f32) -> f32 {
    (1.0 - distance / 8.0).max(0.0).powi(8)
}

fn trust_in_variance(count: u32) -> f32 {
    (16.0 / count.max(1) as f32).powf(0.15).min(1.0)
}

#[inline]
fn demodulated(film: &Film, index: usize) -> FilterPixel {
    let (feature, mean) = (&film.features[index], film.pixels[index]);
    let tint = feature.albedo + feature.glow + LEAST_TINT;
    FilterPixel {
        light: (mean.truncate() / tint).min(Vec3::splat(BRIGHTEST_SQUARED)).extend(mean.w),
        tint,
        variance: feature.variance / brightness(tint.extend(0.0)).powi(2),
        normal: feature.normal,
        alpha_variance: mean.w * (1.0 - mean.w) / film.counts[index].max(1) as f32,
        ..FilterPixel::default()
    }
}

#[inline]
fn relative_variance(pixel: &FilterPixel) -> f32 {
    (pixel.variance / (brightness(pixel.light).powi(2) + LEAST_VARIANCE)).min(1.0)
}

fn prefilter(film: &Film, pixel: IVec2) -> FilterPixel {
    let mut own = demodulated(film, film.index_near(pixel));
    let (mut around, mut spread, mut offset) = (Vec3::ZERO, Vec2::ZERO, Vec2::ZERO);
    for tap in 0..9 {
        let other = demodulated(film, film.index_near(pixel + IVec2::new(tap % 3 - 1, tap / 3 - 1)));
        let difference = Vec2::new(brightness(other.light) - brightness(own.light), other.light.w - own.light.w);
        around += Vec3::new(other.variance, other.alpha_variance, relative_variance(&other)) / 9.0;
        offset += difference / 9.0;
        spread += difference * difference / 9.0;
        if tap % 2 == 1 || tap == 4 {
            own.patch_mean += brightness(other.light) / 5.0;
            own.patch_variance += other.variance * (1.0 + RARITY * relative_variance(&other)) / 25.0;
        }
    }
    let count = film.counts[film.index_near(pixel)];
    let raised = own.variance * (1.0 + RARITY * relative_variance(&own));
    let mut variances = Vec2::new(raised, around.y.lerp(own.alpha_variance, 0.75));
    if count < FEWEST_SAMPLES {
        variances = 4.0 * around.truncate().max(spread - offset * offset);
        own.patch_variance = variances.x;
    }
    let trust = trust_in_variance(count);
    let (variance, alpha_variance, patch_variance) = (variances.extend(own.patch_variance) * trust).into();
    FilterPixel { variance, alpha_variance, patch_variance, doubt: 0.7 * around.z.powi(3), ..own }
}

#[inline(always)]
fn noise_distance(own: &FilterPixel, light: Vec4, variances: Vec2, level: usize) -> f32 {
    let difference = light - own.light;
    let color = difference.truncate() * own.tint / brightness(own.tint.extend(0.0));
    let noise = Vec2::new(own.variance, own.alpha_variance) + 0.28 * variances + LEAST_VARIANCE;
    let distances = Vec2::new(color.length_squared() / 3.0, difference.w.powi(2)) / noise;
    distances.x / [11.3, 2.4, 0.44, 2.9][level] + distances.y / [9.0, 5.0, 2.7, 1.5][level]
}

#[inline(always)]
fn normal_distance(own: &FilterPixel, normal: Vec3, level: usize) -> f32 {
    [5.5, 25.0, 110.0, 500.0][level] * normal.distance_squared(own.normal)
}

#[inline(always)]
fn tap_distance(own: &FilterPixel, other: &FilterPixel, level: usize) -> f32 {
    let patches =
        (other.patch_mean - own.patch_mean).powi(2) / (own.patch_variance + other.patch_variance + LEAST_VARIANCE);
    noise_distance(own, other.light, Vec2::new(other.variance, other.alpha_variance), level)
        + if level == 0 { 0.36 } else { 0.28 } * patches
        + normal_distance(own, other.normal, level)
}

#[inline(always)]
fn tint_distance(own: &FilterPixel, other: &FilterPixel, level: usize) -> f32 {
    ((own.tint - other.tint) / (own.tint + other.tint)).length_squared() * if level == 0 { 0.7 } else { 2.6 }
}

#[inline(always)]
fn pair_distance(own: &FilterPixel, one: &FilterPixel, other: &FilterPixel, level: usize) -> f32 {
    let variances = Vec2::new(one.variance + other.variance, one.alpha_variance + other.alpha_variance) / 4.0;
    noise_distance(own, (one.light + other.light) / 2.0, variances, level) * if level == 0 { 4.1 } else { 0.05 }
        + normal_distance(own, (one.normal + other.normal) / 2.0, level)
}

#[inline]
fn is_inside(film: &Film, pixel: IVec2) -> bool {
    (pixel.x as u32) < film.width && (pixel.y as u32) < film.height
}

fn atrous_step(film: &Film, before: &[FilterPixel], pixel: IVec2, level: usize) -> FilterPixel {
    let own = &before[film.index_near(pixel)];
    let least = own.variance + LEAST_VARIANCE;
    let (mut change, mut variances, mut total) = (Vec4::ZERO, Vec2::new(own.variance, own.alpha_variance), 1.0);
    for tap in 0..12 {
        let steps = IVec2::new(tap % 5 - 2, tap / 5 - 2);
        let offset = steps << level as u32;
        let (one, other) = (&before[film.index_near(pixel + offset)], &before[film.index_near(pixel - offset)]);
        let inside = Vec2::new(is_inside(film, pixel + offset).into(), is_inside(film, pixel - offset).into());
        let alone = Vec2::new(tap_distance(own, one, level), tap_distance(own, other, level));
        let tints = Vec2::new(tint_distance(own, one, level), tint_distance(own, other, level));
        let together = pair_distance(own, one, other, level) + 0.26 * alone.element_sum() + tints.max_element();
        let distances = if inside == Vec2::ONE { (alone + tints).min(Vec2::splat(together)) } else { alone + tints };
        let steadiness =
            least / (least + 4e-4 * (Vec2::new(one.variance, other.variance) - own.variance).max(Vec2::ZERO));
        let shape = falloff(if level == 0 { 0.38 } else { 0.19 } * steps.length_squared() as f32);
        let weights = shape * inside * steadiness * distances.map(falloff);
        change += weights.x * (one.light - own.light) + weights.y * (other.light - own.light);
        variances += weights.x * weights.x * Vec2::new(one.variance, one.alpha_variance)
            + weights.y * weights.y * Vec2::new(other.variance, other.alpha_variance);
        total += weights.element_sum();
    }
    let (light, variances) = (own.light + change / total, variances / (total * total));
    let variance = variances.x + own.doubt * brightness(light).powi(2);
    FilterPixel { light, variance, alpha_variance: variances.y, ..*own }
}

#[inline]
fn remodulated(film: &Film, before: &[FilterPixel], pixel: IVec2) -> Vec4 {
    let lit = &before[film.index_near(pixel)];
    lit.light * lit.tint.extend(1.0)
}

fn finish(film: &Film, before: &[FilterPixel], pixel: IVec2, strength: f32) -> Vec4 {
    let index = film.index_near(pixel);
    let (own, raw, count) = (remodulated(film, before, pixel), film.pixels[index], film.counts[index]);
    let taps: [IVec2; 9] = std::array::from_fn(|tap| IVec2::new(tap as i32 % 3 - 1, tap as i32 / 3 - 1));
    let variance: f32 = taps.iter().map(|&tap| film.features[film.index_near(pixel + tap)].variance).sum();
    let noise = trust_in_variance(count) * variance + LEAST_VARIANCE;
    let near: [Vec4; 25] = std::array::from_fn(|tap| {
        remodulated(film, before, pixel + IVec2::new(tap as i32 % 5 - 2, tap as i32 / 5 - 2))
    });
    let color_at = |offset: IVec2| near[(12 + offset.x + 5 * offset.y) as usize].truncate();
    let (mut change, mut total) = (Vec3::ZERO, 1.0);
    for (direction, &offset) in taps[..4].iter().enumerate() {
        let variation: f32 =
            taps.iter().map(|&tap| color_at(tap + offset).distance_squared(color_at(tap - offset))).sum();
        let (one, other) = (color_at(offset), color_at(-offset));
        let difference = (one + other) / 2.0 - own.truncate();
        let steps = 1.5 * one.distance_squared(other) + 5.0 * difference.length_squared();
        let contrast = steps / (brightness(own).powi(2) + LEAST_VARIANCE);
        let leap = difference.length_squared() / (film.features[index].variance + LEAST_VARIANCE);
        let closeness = 1.0 / (1.0 + 0.3 * variation / noise + contrast + 0.018 * leap);
        let weight = if direction % 2 == 1 { 4.8 } else { 2.0 } * closeness * closeness;
        change += weight * difference;
        total += weight;
    }
    let age = count as f32 / HALF_FADED_SAMPLES;
    let strength = strength / (1.0 + age * age);
    (raw + (own + (change / total).extend(0.0) - raw) * strength).max(Vec4::ZERO)
}

pub(crate) fn denoise(film: &Film, strength: f32) -> Vec<Vec4> {
    let pixels = || (0..film.pixels.len()).into_par_iter().map(|index| film.position_of(index));
    let mut lit: Vec<FilterPixel> = pixels().map(|pixel| prefilter(film, pixel)).collect();
    for level in 0..DENOISE_LEVELS as usize {
        lit = pixels().map(|pixel| atrous_step(film, &lit, pixel, level)).collect();
    }
    pixels().map(|pixel| finish(film, &lit, pixel, strength)).collect()
}
