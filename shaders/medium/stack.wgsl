// The volumes that a ray is in, such as ice in water in a glass.
//
// `media` is a stack of up to eight numbers of 16 bits, with the one entered last in the lowest bits, and zero for
// none. Where volumes overlap, one of them dominates, and the others' boundaries there are not seen. After Schmidt and
// Budge, "Simple Nested Dielectrics in Ray Traced Images" (2002).
//
// Participating media are in the same stack, as fillings with the index 1 and the lowest priority.
//
// Twin: src/cpu/medium/stack.rs
// Uses: prelude/scene, prelude/tables, prelude/types

// What lies on the two sides of a surface.
struct MediumInterface {
    // The stack for a ray that goes through.
    beyond: vec4u,
    // The index beyond over the index before.
    eta: f32,
    // By how much radiance is denser beyond: eta², or 1 where the ray might not cross back in the same way.
    eta_scale: f32,
    // Whether the two are equal, so that light passes straight through.
    is_invisible: bool,
    // Whether it stands for both faces of a thin wall, so that light goes on unbent.
    is_thin: bool,
}

// Pushes.
fn with_medium(media: vec4u, medium: u32) -> vec4u {
    return (media << vec4u(16u)) | vec4u(medium, media.xyz >> vec3u(16u));
}

// Pops.
fn without_latest(media: vec4u) -> vec4u {
    return (media >> vec4u(16u)) | vec4u(media.yzw << vec3u(16u), 0u);
}

// Removes the latest entry of `medium`, if there is one.
fn without_medium(media: vec4u, medium: u32) -> vec4u {
    var later = vec4u(0u);
    for (var rest = media; rest.x != 0u && (rest.x & 0xffffu) != medium; rest = without_latest(rest)) {
        later = with_medium(later, 0xffffu);
    }
    return (media & later) | (without_latest(media) & ~later);
}

fn holds_medium(media: vec4u, medium: u32) -> bool {
    return any((media & vec4u(0xffffu)) == vec4u(medium)) || any((media >> vec4u(16u)) == vec4u(medium));
}

// The media that a ray leaves and enters at a surface with these `fillings`. Zero is none.
fn exchange_at(fillings: u32, entering: bool) -> vec2u {
    let sides = vec2u(fillings >> 16u, fillings & 0xffffu);
    return select(sides.yx, sides, entering);
}

fn refilled(media: vec4u, fillings: u32, entering: bool) -> vec4u {
    if !HAS_MEDIA || fillings == 0u {
        return media;
    }
    let exchange = exchange_at(fillings, entering);
    let left = without_medium(media, exchange.x);
    return select(with_medium(left, exchange.y), left, exchange.y == 0u);
}

// The one with the highest priority, and of those the one entered last.
fn dominant_medium(media: vec4u) -> Medium {
    var dominant = load_medium(media.x & 0xffffu);
    for (var rest = without_latest(media); rest.x != 0u; rest = without_latest(rest)) {
        let medium = load_medium(rest.x & 0xffffu);
        if medium.priority > dominant.priority {
            dominant = medium;
        }
    }
    return dominant;
}

fn is_in_glass(media: vec4u) -> bool {
    return media.x != 0u && (!HAS_MEDIA || dominant_medium(media).form != FILLING);
}

// From the volumes `before` to those `beyond`, at a surface of `medium`.
//
// A ray that `is_spread` has come off a rough surface or from a light, and makes no image. To it a pane's first face
// is a thin wall, and its second is not there. That is right but for a shift smaller than the pane's thickness, and
// lets shadow rays through windows. Sharp rays are refracted. One path can do both, so panes never scale radiance.
fn interface_between(before: vec4u, beyond: vec4u, medium: u32, is_spread: bool) -> MediumInterface {
    let near = dominant_medium(before).ior;
    let far = dominant_medium(beyond).ior;
    var boundary = MediumInterface(beyond, far / near, 1.0, far == near, false);
    if HAS_THIN_GLASS && load_medium(medium).form == PANE {
        boundary.is_thin = is_spread && !is_in_glass(before);
        boundary.is_invisible = boundary.is_invisible || (is_spread && is_in_glass(before));
    } else {
        boundary.eta_scale = boundary.eta * boundary.eta;
    }
    return boundary;
}

// At a boundary that states the ratio `eta` of its indices, and changes no volume.
fn stated_interface(media: vec4u, eta: f32) -> MediumInterface {
    return MediumInterface(media, eta, eta * eta, abs(eta - 1.0) < 1e-6, false);
}

// For one surface with `medium` behind it, or 0 if it bounds no volume.
fn medium_interface(media: vec4u, medium: u32, entering: bool, is_spread: bool) -> MediumInterface {
    if !HAS_GLASS || medium == 0u {
        return MediumInterface(media, 1.0, 1.0, false, false);
    }
    if HAS_BOUNDARIES && load_medium(medium).form == BOUNDARY {
        return stated_interface(media, select(1.0 / load_medium(medium).ior, load_medium(medium).ior, entering));
    }
    let is_sheet = HAS_THIN_GLASS && load_medium(medium).form == SHEET;
    let within = with_medium(media, medium);
    let left = without_medium(media, medium);
    // A ray can leave what it never entered: through the back of an open surface, or when the stack has overflowed.
    let is_stray = !entering && !is_sheet && all(left == media);
    let beyond = select(left, within, entering || is_sheet);
    var boundary = interface_between(select(media, within, is_stray), beyond, medium, is_spread);
    // Its radiance was not thinned on the way in, so to make it denser now would create light.
    boundary.eta_scale = select(boundary.eta_scale, 1.0, is_stray || is_sheet);
    if is_sheet {
        boundary.beyond = media;
        boundary.is_thin = true;
    }
    return boundary;
}

// The share of light that glass leaves after `length`, by the Beer-Lambert law. The bounds keep the exponent finite.
fn transmittance(media: vec4u, length: f32) -> vec3f {
    if !HAS_ABSORPTION || !is_in_glass(media) {
        return vec3f(1.0);
    }
    return exp(-min(dominant_medium(media).absorption * min(length, 1e20), vec3f(100.0)));
}
