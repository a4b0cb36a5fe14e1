// Chooses the point of a segment in a homogeneous medium at which to sample a light. Near a lamp, its 1 / r² matters
// far more than the transmittance, so some points are spread evenly by the angle at which the lamp sees them, and
// within its cone: Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media" (2012).
//
// Twin: src/cpu/light/segment.rs
// Uses: math/vector, medium/contents, medium/flight, prelude/scene, prelude/tables, prelude/types, sampling/sampler

// Of the points, those that go by angle: where all light is one lamp's, and where other lights need the rest.
const SOLE_FAN_SHARE: f32 = 0.875;
const FAN_SHARE: f32 = 0.5;
// In radians. A narrower fan cannot be sampled precisely.
const NARROWEST_FAN: f32 = 0.002;
// A fan reaches to this optical depth, beyond which little is seen.
const DEEPEST_FAN: f32 = 5.0;
// Thinner segments are sampled as if they had this optical depth, which is nearly even, and keeps precision.
const THINNEST_SEGMENT: f32 = 0.05;

// The directions in which a light sees a segment.
struct Fan {
    // The distance along the segment's line to the point nearest the light, and from there to the light.
    foot: f32,
    reach: f32,
    // The first and the last, from the direction of that point.
    angles: vec2f,
    // Of using it at all.
    probability: f32,
}

struct SegmentSample {
    distance: f32,
    // Per unit of length. It is zero if nothing scatters.
    pdf: f32,
}

// About the irradiance from a node, summed along the segment.
fn segment_importance(node: LightNode, segment: Segment) -> f32 {
    let offset = node.center - segment.origin;
    let nearest = clamp(dot(offset, segment.direction), 0.0, segment.length) * segment.direction;
    return node.intensity * inverseSqrt(length_squared(offset - nearest) + node.radius * node.radius + 1e-20);
}

// A leaf of the light tree. It only shapes the choice of a point, from which any light may then be sampled.
fn light_beside(segment: Segment, random: f32) -> LightNode {
    var node = load_light_node(0u);
    var rest = random;
    while HAS_LIGHT_CHOICE && node.link < LEAF {
        let first = load_light_node(node.link);
        let second = load_light_node(node.link + 1u);
        let weights = vec2f(segment_importance(first, segment), segment_importance(second, segment));
        let share = weights.x / max(weights.x + weights.y, LEAST_NORMAL);
        if rest < share {
            node = first;
            rest = remap(rest, 0.0, share);
        } else {
            node = second;
            rest = remap(rest, share, 1.0 - share);
        }
    }
    return node;
}

// Those of the `angles` that lie in a spot's cone. The angle 0 is along `nearest`, and a right angle along `onward`.
fn within_cone(angles: vec2f, lamp: Lamp, nearest: vec3f, onward: vec3f) -> vec2f {
    if lamp.cone_offset >= lamp.cone_scale {
        return angles;
    }
    let axis = vec2f(dot(lamp.direction, nearest), dot(lamp.direction, onward));
    let ratio = (lamp.cone_scale - lamp.cone_offset) / max(lamp.cone_scale * length(axis), LEAST_NORMAL);
    if ratio >= 1.0 {
        return vec2f(0.0);
    }
    let middle = atan2(axis.y, axis.x);
    // This is acos(ratio), whose own error may be a large share of a narrow fan.
    let spread = atan2(sqrt((1.0 - ratio) * (1.0 + ratio)), ratio);
    return vec2f(max(angles.x, middle - spread), min(angles.y, middle + spread));
}

fn fan_of(segment: Segment, random: f32) -> Fan {
    let node = light_beside(segment, random);
    let foot = dot(node.center - segment.origin, segment.direction);
    let aside = segment.origin + foot * segment.direction - node.center;
    let reach = sqrt(length_squared(aside) + 0.25 * node.radius * node.radius + 1e-12);
    var angles = atan((vec2f(0.0, segment.length) - foot) / reach);
    let emitter = load_emitter(node.link - LEAF);
    if HAS_LAMPS && emitter.object == NONE {
        angles = within_cone(angles, load_lamp(emitter.source), aside / reach, segment.direction);
    }
    let share = select(SOLE_FAN_SHARE, FAN_SHARE, HAS_LIGHT_CHOICE || HAS_SKY_IMAGE || HAS_SUNS);
    return Fan(foot, reach, angles, select(0.0, share, angles.y - angles.x > NARROWEST_FAN));
}

// By the fan, or else in proportion to what one channel would scatter back of even light. The pdf is that of both.
fn sample_segment(segment: Segment, even: Coefficients, throughput: vec3f, random: vec3f) -> SegmentSample {
    let rate = max(even.absorption + even.scattering, vec3f(THINNEST_SEGMENT / clamp(segment.length, 1e-9, 1e18)));
    let stopped = 1.0 - decay(rate, segment.length);
    let weights = throughput * even.scattering * stopped / rate;
    if element_sum(weights) <= 0.0 {
        return SegmentSample();
    }
    var fan = Fan(0.0, 1.0, vec2f(0.0), 0.0);
    if HAS_LIGHT_TREE {
        let seen = min(segment.length, DEEPEST_FAN * max_element(select(vec3f(0.0), 1.0 / rate, weights > vec3f(0.0))));
        fan = fan_of(Segment(segment.origin, segment.direction, seen, segment.magnitude), random.z);
    }
    let is_by_fan = random.x < fan.probability;
    var distance = 0.0;
    if is_by_fan {
        distance = fan.foot + fan.reach * tan(mix(fan.angles.x, fan.angles.y, random.x / fan.probability));
    } else {
        let rest = remap(random.x, fan.probability, 1.0 - fan.probability);
        distance = -log(1.0 - rest * pick_channel(stopped, weights, random.y)) / pick_channel(rate, weights, random.y);
    }
    distance = clamp(distance, 0.0, segment.length);
    let by_rate = dot(weights / element_sum(weights), rate * decay(rate, distance) / max(stopped, vec3f(1e-9)));
    var pdf = (1.0 - fan.probability) * by_rate;
    let slope = (distance - fan.foot) / fan.reach;
    if is_by_fan || (fan.probability > 0.0 && atan(slope) >= fan.angles.x && atan(slope) <= fan.angles.y) {
        pdf += fan.probability / ((fan.angles.y - fan.angles.x) * fan.reach * (1.0 + slope * slope));
    }
    return SegmentSample(distance, pdf);
}
