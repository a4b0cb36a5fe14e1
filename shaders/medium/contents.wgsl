// What a ray travels through: the sum of the participating media that it is in, such as smoke in fog.
//
// Twin: src/cpu/medium/contents.rs
// Uses: geometry/ray, math/vector, medium/stack, prelude/scene, prelude/tables, prelude/types

// In a dense, white medium a walk can take millions of steps, and to end it would lose its light. So after this many
// it goes on with longer ones, each of which stands for many. That keeps all energy and the diffusion limit.
const EXACT_STEPS: u32 = 256u;
const STEPS_PER_DOUBLING: u32 = 48u;
// Only an endless medium holds a path until its steps are this long. The next one has no end.
const LONGEST_STRIDE: f32 = 1e6;
// Keeps a coefficient times a length finite.
const LONGEST_FLIGHT: f32 = 1e20;

// Both are per unit of length, and their sum is the extinction.
struct Coefficients {
    absorption: vec3f,
    scattering: vec3f,
    // Henyey and Greenstein's g.
    anisotropy: f32,
}

struct Contents {
    // Of the homogeneous media, with what the glass around them absorbs.
    even: Coefficients,
    // The others, as a stack.
    grids: vec4u,
    // By how much steps are lengthened.
    stride: f32,
    // As in `Medium`.
    widest_cell: f32,
}

// A step that is `stride` times as long covers the ground of stride² steps, and so absorbs as much as they would.
fn empty_contents(steps: u32) -> Contents {
    let stride = exp2(f32(max(steps, EXACT_STEPS) - EXACT_STEPS) / f32(STEPS_PER_DOUBLING));
    return Contents(Coefficients(), vec4u(0u), stride, FAR);
}

fn strided(own: Coefficients, stride: f32) -> Coefficients {
    return Coefficients(own.absorption * stride, own.scattering * (f32(stride < LONGEST_STRIDE) / stride), own.anisotropy);
}

fn coefficients_of(medium: Medium, stride: f32) -> Coefficients {
    return strided(Coefficients(medium.absorption, medium.scattering, medium.anisotropy), stride);
}

// Adds `density` times `own`. The mixture has one phase function, with the mean cosine of them all.
fn mixed(sum: Coefficients, own: Coefficients, density: f32) -> Coefficients {
    let scattering = sum.scattering + own.scattering * density;
    let share = element_sum(own.scattering) * density / max(element_sum(scattering), LEAST_NORMAL);
    let anisotropy = sum.anisotropy + (own.anisotropy - sum.anisotropy) * share;
    return Coefficients(sum.absorption + own.absorption * density, scattering, anisotropy);
}

// Glass displaces the media that were entered before it. One medium that is entered twice counts once, so shapes that
// overlap make one cloud. `steps` are those of the walk so far.
fn contents_of(media: vec4u, steps: u32) -> Contents {
    var contents = empty_contents(steps);
    let priority = dominant_medium(media).priority;
    if HAS_ABSORPTION && is_in_glass(media) {
        contents.even.absorption = dominant_medium(media).absorption * contents.stride;
    }
    var counted = vec4u(0u);
    for (var rest = media; rest.x != 0u; rest = without_latest(rest)) {
        let number = rest.x & 0xffffu;
        let medium = load_medium(number);
        if medium.form != FILLING && medium.priority == priority {
            break;
        }
        if medium.form == FILLING && medium.host_priority >= priority && !holds_medium(counted, number) {
            counted = with_medium(counted, number);
            contents.widest_cell = min(contents.widest_cell, medium.widest_cell);
            if HAS_GRIDS && medium.grid != NONE {
                contents.grids = with_medium(contents.grids, number);
            } else {
                contents.even = mixed(contents.even, coefficients_of(medium, contents.stride), 1.0);
            }
        }
    }
    return contents;
}

// The share that is left after `length` at the rate `coefficient`, by the Beer-Lambert law.
fn decay(coefficient: vec3f, length: f32) -> vec3f {
    return exp(-min(coefficient * min(length, LONGEST_FLIGHT), vec3f(100.0)));
}
