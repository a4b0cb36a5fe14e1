//! Light from infinitely far away: the environment and suns.
//!
//! A plain colour or a gradient takes no light samples: bounced rays find it as well, at half the cost.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec2, Vec3, Vec4};

use super::lobes::Response;
use super::sampler::reuse;
use super::warp::{sample_cone, sample_linear};
use crate::pack::Packed;
use crate::pack::records::Sun;

#[derive(Clone, Copy, Default)]
pub(super) struct LightSample {
    pub direction: Vec3,
    /// Of a point, its irradiance.
    pub radiance: Vec3,
    /// Per steradian; of a point, its chance. Zero if there is no sample.
    pub pdf: f32,
    /// Where a shadow ray ends, unless the light is distant.
    pub end: Vec3,
    pub is_distant: bool,
    pub is_point: bool,
}

impl LightSample {
    pub fn distant(direction: Vec3, response: Response, is_point: bool) -> Self {
        Self { direction, radiance: response.value, pdf: response.pdf, end: Vec3::ZERO, is_distant: true, is_point }
    }
}

struct Interval {
    index: u32,
    random: f32,
}

/// The texels at the corners of a cell: top left, top right, bottom left, bottom right.
fn sky_corners(scene: &Packed, column: u32, row: u32) -> [Vec4; 4] {
    let size = scene.frame.sky_size;
    let right = if column + 1 == size.x { 0 } else { column + 1 };
    let (above, below) = (row.saturating_sub(1) * size.x, row.min(size.y - 1) * size.x);
    [above + column, above + right, below + column, below + right].map(|index| *scene.sky_texel(index))
}

fn sky_within(scene: &Packed, corners: [Vec4; 4], place: Vec2, sine: f32) -> Response {
    let texel = corners[0].lerp(corners[1], place.x).lerp(corners[2].lerp(corners[3], place.x), place.y);
    let pdf = scene.frame.sky_share * texel.w / (2.0 * PI * PI * sine.max(1e-6));
    Response { value: texel.truncate() * scene.frame.sky_top, pdf }
}

#[inline]
pub(super) fn evaluate_sky(scene: &Packed, direction: Vec3) -> Response {
    let frame = &scene.frame;
    if !scene.features.sky_image {
        let height = (0.5 + 0.5 * direction.y).clamp(0.0, 1.0);
        return Response { value: frame.sky_bottom + (frame.sky_top - frame.sky_bottom) * height, pdf: 0.0 };
    }
    let flat = frame.sky_turn.rotate(Vec2::new(direction.x, direction.z));
    let sine = flat.length();
    let uv = Vec2::new(0.5 + if sine > 0.0 { flat.to_angle() / TAU } else { 0.0 }, sine.atan2(direction.y) / PI);
    let place = uv.clamp(Vec2::ZERO, Vec2::ONE) * frame.sky_size.as_vec2() + 0.5;
    let cell = place.as_uvec2();
    let column = if cell.x == 0 { frame.sky_size.x } else { cell.x } - 1;
    sky_within(scene, sky_corners(scene, column, cell.y), place - cell.as_vec2(), sine)
}

/// Which of `count` intervals, bounded by the shares from `first` on, holds `random`.
fn find_interval(scene: &Packed, first: u32, count: u32, random: f32) -> Interval {
    let (mut low, mut high) = (0, count);
    while high - low > 1 {
        let middle = (low + high) / 2;
        (low, high) = if *scene.sky_share(first + middle) <= random { (middle, high) } else { (low, middle) };
    }
    let start = *scene.sky_share(first + low);
    Interval { index: low, random: reuse(random, start, scene.sky_share(first + high) - start) }
}

fn sample_sky(scene: &Packed, random: Vec2) -> LightSample {
    let (size, turn) = (scene.frame.sky_size, scene.frame.sky_turn);
    let row = find_interval(scene, 0, size.y + 1, random.y);
    let column = find_interval(scene, size.y + 2 + row.index * (size.x + 1), size.x, random.x);
    let corners = sky_corners(scene, column.index, row.index);
    let densities = corners.map(|corner| corner.w);
    let y = sample_linear(densities[0] + densities[1], densities[2] + densities[3], row.random);
    let x = sample_linear(densities[0].lerp(densities[2], y), densities[1].lerp(densities[3], y), column.random);

    let (top, bottom) = ((row.index as f32 - 0.5).max(0.0), (row.index as f32 + 0.5).min(size.y as f32));
    let polar = Vec2::from_angle(PI * top.lerp(bottom, y) / size.y as f32);
    let flat = Vec2::from_angle(TAU * ((column.index as f32 + 0.5 + x) / size.x as f32 - 0.5)) * polar.y;
    let direction = Vec3::new(turn.dot(flat), polar.x, turn.perp_dot(flat));
    LightSample::distant(direction.normalize(), sky_within(scene, corners, Vec2::new(x, y), polar.y), false)
}

fn sun_disk(sun: &Sun) -> Response {
    Response { value: sun.irradiance / (PI * sun.versine * (2.0 - sun.versine)), pdf: sun.share / (TAU * sun.versine) }
}

pub(super) fn evaluate_sun(sun: &Sun, direction: Vec3) -> Response {
    if direction.distance_squared(sun.direction) >= 2.0 * sun.versine { Response::default() } else { sun_disk(sun) }
}

fn sample_sun(sun: &Sun, random: Vec2) -> LightSample {
    if sun.versine == 0.0 {
        return LightSample::distant(sun.direction, Response { value: sun.irradiance, pdf: sun.share }, true);
    }
    LightSample::distant(sample_cone(sun.direction, sun.versine, random), sun_disk(sun), false)
}

pub(super) fn sample_distant(scene: &Packed, random: Vec3) -> LightSample {
    let frame = &scene.frame;
    if !scene.features.suns || random.z < frame.sky_share {
        return sample_sky(scene, random.truncate());
    }
    let (mut index, mut below) = (0, frame.sky_share + scene.sun(0).share);
    while random.z >= below && index + 1 < frame.sun_count {
        index += 1;
        below += scene.sun(index).share;
    }
    sample_sun(scene.sun(index), random.truncate())
}
