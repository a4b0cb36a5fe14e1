//! Chooses the point of a segment in a homogeneous medium at which to sample a light.
//!
//! Twin of `shaders/light/segment.wgsl`, which has the reasons and sources.

use glam::{FloatExt, Vec2, Vec3};

use crate::cpu::medium::contents::{Coefficients, decay};
use crate::cpu::medium::flight::{Segment, pick_channel};
use crate::cpu::prelude::*;
use crate::cpu::sampling::sampler::remap;

struct Fan {
    foot: f32,
    reach: f32,
    angles: Vec2,
    probability: f32,
}

#[derive(Default)]
pub(crate) struct SegmentSample {
    pub distance: f32,
    pub pdf: f32,
}

fn segment_importance(node: &LightNode, segment: &Segment) -> f32 {
    let offset = node.center - segment.origin;
    let nearest = offset.dot(segment.direction).min(segment.length).max(0.0) * segment.direction;
    node.intensity / (offset.distance_squared(nearest) + node.radius * node.radius + 1e-20).sqrt()
}

fn light_beside<'a>(scene: &'a Packed, segment: &Segment, random: f32) -> &'a LightNode {
    let (mut node, mut rest) = (scene.light_node(0), random);
    while node.link < LEAF {
        let (first, second) = (scene.light_node(node.link), scene.light_node(node.link + 1));
        let weights = Vec2::new(segment_importance(first, segment), segment_importance(second, segment));
        let share = weights.x / (weights.x + weights.y).max(f32::MIN_POSITIVE);
        (node, rest) =
            if rest < share { (first, remap(rest, 0.0, share)) } else { (second, remap(rest, share, 1.0 - share)) };
    }
    node
}

fn within_cone(angles: Vec2, lamp: &Lamp, nearest: Vec3, onward: Vec3) -> Vec2 {
    if lamp.cone_offset >= lamp.cone_scale {
        return angles;
    }
    let axis = Vec2::new(lamp.direction.dot(nearest), lamp.direction.dot(onward));
    let ratio = (lamp.cone_scale - lamp.cone_offset) / (lamp.cone_scale * axis.length()).max(f32::MIN_POSITIVE);
    if ratio >= 1.0 {
        return Vec2::ZERO;
    }
    let (middle, spread) = (axis.to_angle(), ((1.0 - ratio) * (1.0 + ratio)).sqrt().atan2(ratio));
    Vec2::new(angles.x.max(middle - spread), angles.y.min(middle + spread))
}

fn fan_of(scene: &Packed, segment: &Segment, random: f32) -> Fan {
    let (node, features) = (light_beside(scene, segment, random), &scene.features);
    let foot = (node.center - segment.origin).dot(segment.direction);
    let aside = segment.origin + foot * segment.direction - node.center;
    let reach = (aside.length_squared() + 0.25 * node.radius * node.radius + 1e-12).sqrt();
    let mut angles = ((Vec2::new(0.0, segment.length) - foot) / reach).map(f32::atan);
    let emitter = scene.emitter(node.link - LEAF);
    if emitter.object == NONE {
        angles = within_cone(angles, scene.lamp(emitter.source), aside / reach, segment.direction);
    }
    let share = if features.light_choice || features.sky_image || features.suns { FAN_SHARE } else { SOLE_FAN_SHARE };
    Fan { foot, reach, angles, probability: if angles.y - angles.x > NARROWEST_FAN { share } else { 0.0 } }
}

pub(crate) fn sample_segment(
    scene: &Packed,
    segment: &Segment,
    even: &Coefficients,
    throughput: Vec3,
    random: Vec3,
) -> SegmentSample {
    let rate =
        (even.absorption + even.scattering).max(Vec3::splat(THINNEST_SEGMENT / segment.length.clamp(1e-9, 1e18)));
    let stopped = 1.0 - decay(rate, segment.length);
    let weights = throughput * even.scattering * stopped / rate;
    if weights.element_sum() <= 0.0 {
        return SegmentSample::default();
    }
    let mut fan = Fan { foot: 0.0, reach: 1.0, angles: Vec2::ZERO, probability: 0.0 };
    if scene.features.light_tree {
        let seen = DEEPEST_FAN * Vec3::select(weights.cmpgt(Vec3::ZERO), rate.recip(), Vec3::ZERO).max_element();
        fan = fan_of(scene, &Segment { length: segment.length.min(seen), ..*segment }, random.z);
    }
    let is_by_fan = random.x < fan.probability;
    let distance = if is_by_fan {
        fan.foot + fan.reach * fan.angles.x.lerp(fan.angles.y, random.x / fan.probability).tan()
    } else {
        let rest = remap(random.x, fan.probability, 1.0 - fan.probability);
        -(1.0 - rest * pick_channel(stopped, weights, random.y)).ln() / pick_channel(rate, weights, random.y)
    };
    let distance = distance.min(segment.length).max(0.0);
    let by_rate = (weights / weights.element_sum()).dot(rate * decay(rate, distance) / stopped.max(Vec3::splat(1e-9)));
    let (mut pdf, slope) = ((1.0 - fan.probability) * by_rate, (distance - fan.foot) / fan.reach);
    if is_by_fan || (fan.probability > 0.0 && (fan.angles.x..=fan.angles.y).contains(&slope.atan())) {
        pdf += fan.probability / ((fan.angles.y - fan.angles.x) * fan.reach * (1.0 + slope * slope));
    }
    SegmentSample { distance, pdf }
}
