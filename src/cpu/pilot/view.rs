//! Where the camera's paths would gather photons, and how bright it is there.

use std::f32::consts::PI;

use glam::{UVec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::trial::{finite, start_trial_path};
use crate::cpu::geometry::contact::find_contact;
use crate::cpu::integrator::path::{advance_path, has_ended, next_media, next_ray};
use crate::cpu::light::sample::LightSampleContext;
use crate::cpu::light::selection::sample_light;
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::{sample_3d, start_sampler};

const PATHS: u32 = 1024;
/// Each photon of the trial is weighed against this many places that are seen, and half as many that light those.
const RECEIVERS: usize = 96;
/// A place stands for this share of the view's width around it.
const SPREAD: f32 = 0.1;
/// A direction with a higher density came from a sharp lobe.
const MOST_BROAD_PDF: f32 = 20.0;
const LIGHT_SAMPLES: u32 = 16;
const FAIR_NUMBER: usize = 24;

/// A path's bounce off a broad lobe.
#[derive(Clone, Copy)]
struct Receiver {
    point: Vec3A,
    radius: f32,
    /// The share of the picture's mean that it stands for, times its albedo.
    weight: f32,
}

pub(super) struct View {
    /// Those that are seen come first.
    receivers: Vec<Receiver>,
    seen: usize,
    /// The distance within which next to nothing is seen.
    pub nearest: f32,
    /// The picture's mean without its brightest samples, and so without caustics.
    pub brightness: f32,
}

impl View {
    /// `None` if the camera sees nothing that could show a caustic.
    pub fn of(scene: &Packed) -> Option<Self> {
        let paths: Vec<_> = (0..PATHS).into_par_iter().with_min_len(32).map(|index| follow(scene, index)).collect();
        let [seen, lighting] =
            [0, 1].map(|depth| Vec::from_iter(paths.iter().filter_map(|(found, _)| found.get(depth).copied())));
        let distances = seen.iter().map(|receiver| receiver.point.distance(scene.uniforms.position.into()));
        let nearest = *sorted(distances).get(seen.len() / 20)?;
        let samples = sorted(paths.iter().map(|&(_, brightness)| brightness));
        let brightness = samples[..samples.len() * 49 / 50].iter().sum::<f32>() / PATHS as f32;
        let receivers = thinned(&seen, RECEIVERS).chain(thinned(&lighting, RECEIVERS / 2)).collect();
        Some(Self { receivers, seen: seen.len().min(RECEIVERS), nearest: nearest.max(1e-6), brightness })
    }

    /// What a unit of power that lands at `point` adds to the picture's mean. Its long tails lead the way from afar.
    /// What is seen is taken `miss` times as wide.
    pub fn importance(&self, point: Vec3, miss: f32) -> f32 {
        let of = |(index, receiver): (usize, &Receiver)| {
            let squared = (receiver.radius * if index < self.seen { miss } else { 1.0 }).powi(2);
            let spread = squared + receiver.point.distance_squared(point.into());
            receiver.weight * squared / spread / spread
        };
        self.receivers.iter().enumerate().map(of).sum::<f32>() / (PI * PI)
    }

    /// How many times wider the places that are seen would have to be, for a fair number of `points` to lie in them.
    /// It is above 1 if photons cannot be aimed as finely as the camera looks, or if their caustics are out of view.
    pub fn miss(&self, points: impl Iterator<Item = Vec3>) -> f32 {
        let seen = &self.receivers[..self.seen];
        let off =
            |point: Vec3, receiver: &Receiver| receiver.point.distance_squared(point.into()) / receiver.radius.powi(2);
        let misses =
            sorted(points.map(|point| seen.iter().map(|receiver| off(point, receiver)).fold(f32::MAX, f32::min)));
        misses.get(FAIR_NUMBER.min(misses.len() / 4)).map_or(1.0, |squared| squared.sqrt().max(1.0))
    }

    /// About the solid angle that `area` at `point` fills, as seen from what the camera sees.
    pub fn nearness(&self, point: Vec3, area: f32) -> f32 {
        let of = |receiver: &Receiver| {
            area / (area + receiver.point.distance_squared(point.into()) + receiver.radius.powi(2))
        };
        self.receivers.iter().step_by(4).map(|receiver| receiver.weight * of(receiver)).sum()
    }

    /// The mean radiance around a typical place, over all directions, as if nothing cast a shadow.
    pub fn mean_radiance(&self, scene: &Packed) -> f32 {
        let at = |(number, receiver): (usize, &Receiver)| {
            let context = LightSampleContext { point: receiver.point.into(), normal: Vec3::Y, is_two_sided: true };
            let random =
                |index: u32| sample_3d(start_sampler(UVec2::new(number as u32, 0), index, 0), LIGHT_DIMENSION, 0);
            let lights = (0..LIGHT_SAMPLES).map(|index| sample_light(scene, &context, random(index)));
            let sum: f32 =
                lights.filter(|light| light.pdf > 0.0).map(|light| light.radiance.max_element() / light.pdf).sum();
            sum / (4.0 * PI * LIGHT_SAMPLES as f32)
        };
        let unsampled = if scene.features.sky_image { 0.0 } else { scene.uniforms.ambient.max_element() };
        sorted(self.receivers.iter().enumerate().map(at))[self.receivers.len() / 2] + unsampled
    }
}

/// A path's first two receivers, and its brightness.
fn follow(scene: &Packed, index: u32) -> (Vec<Receiver>, f32) {
    let lens = &scene.uniforms;
    let (mut path, mut shadow) = (start_trial_path(scene, index), None);
    let width = SPREAD * lens.pixel_size * (lens.size.x as f32 * lens.size.y as f32).sqrt();
    let (mut receivers, mut travelled, mut radius) = (Vec::new(), 0.0, 0.0_f32);
    while !has_ended(&path, &shadow) {
        let (ray, bounces) = (next_ray(&path, &shadow), path.bounces);
        let contact = find_contact(scene, &ray, next_media(&path, &shadow));
        shadow = advance_path(scene, &mut path, shadow, &ray, &contact);
        if path.bounces == bounces || receivers.len() == 2 {
            continue;
        }
        let distance = if path.steps > 0 { path.ray.origin.distance(ray.origin) } else { contact.hit.distance };
        travelled += distance;
        radius = match receivers.is_empty() {
            true => width * if lens.orthographic == 0 { travelled } else { 1.0 },
            false => radius.max(distance / 3.0),
        };
        let weight = path.throughput.max_element() / PATHS as f32;
        if !path.last.is_delta && path.last.pdf < MOST_BROAD_PDF && weight > 0.0 && weight.is_finite() {
            receivers.push(Receiver { point: path.ray.origin.into(), radius: radius.max(1e-6), weight });
        }
    }
    (receivers, finite(path.radiance.max_element()))
}

/// The first `count`, which are spread evenly over the picture, with the weight of all.
fn thinned(receivers: &[Receiver], count: usize) -> impl Iterator<Item = Receiver> {
    let gain = (receivers.len() as f32 / count as f32).max(1.0);
    receivers.iter().take(count).map(move |&receiver| Receiver { weight: receiver.weight * gain, ..receiver })
}

fn sorted(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f32::total_cmp);
    values
}
