// The path tracer: which ray a path traces next, and which stage takes the result.
//
//     start_path ─▶ trace ─┬─ a miss ────────▶ shade_background, which ends the path
//                     ▲    ├─ a hit ─────────▶ shade_surface ─▶ the next ray, and perhaps a shadow ray
//                     │    └─ a shadow ray ──▶ shade_shadow                     │
//                     └─────────────────────────────────────────────────────────┘
//
// In a participating medium, shade_medium comes before the first two, and may scatter the path in their place.
// Whoever drives it makes the call to `find_contact`, which traces, so that one call can serve both kinds of ray.
//
// Twin: src/cpu/integrator/path.rs
// Uses: geometry/contact, geometry/ray, integrator/shade_background, integrator/shade_medium, integrator/shade_shadow
// Uses: integrator/shade_surface, integrator/state, medium/stack, prelude/scene, prelude/types

// In a scene that casts none, the compiler then leaves out all that deals with them.
fn has_shadow_ray(shadow: ShadowState) -> bool {
    return (HAS_LIGHT_TREE || HAS_SKY_IMAGE || HAS_SUNS || HAS_SHADOW_CATCHERS) && shadow.is_active;
}

// Whether the sample is complete: `path.radiance`, `path.alpha` and `path.aov` are its result.
fn has_ended(path: ptr<function, PathState>, shadow: ShadowState) -> bool {
    return !(*path).is_active && !has_shadow_ray(shadow);
}

// The shadow ray goes first, since the path's next hit may cast another.
fn next_ray(path: ptr<function, PathState>, shadow: ShadowState) -> Ray {
    if has_shadow_ray(shadow) {
        return shadow.ray;
    }
    return (*path).ray;
}

fn next_media(path: ptr<function, PathState>, shadow: ShadowState) -> vec4u {
    return select((*path).media, shadow.media, has_shadow_ray(shadow));
}

// Hands what `next_ray` hit to its stage, and returns the new shadow state. The stages are given the ray that was
// traced, and do not read it from the states, so that no second copy has to stay in registers during the trace.
fn advance_path(path: ptr<function, PathState>, shadow: ShadowState, ray: Ray, contact: Contact) -> ShadowState {
    if has_shadow_ray(shadow) {
        var onward = shade_shadow(path, shadow, ray, contact);
        if HAS_MEDIA && !onward.is_active {
            onward = (*path).waiting;
            (*path).waiting = ShadowState();
        }
        return onward;
    }
    var whole = ray;
    var event = MediumEvent(true, ShadowState());
    if (HAS_MEDIA || HAS_SUBSURFACE) && is_in_medium(path) {
        event = shade_medium(path, ray, contact.hit);
        // It may have been shortened, and must be endless again if it goes on through the surface.
        whole.end = FAR;
    } else {
        (*path).throughput *= transmittance((*path).media, contact.hit.distance - ray.start);
    }
    if !event.arrives {
        return event.shadow;
    }
    if contact.hit.primitive_index == NONE {
        shade_background(path, whole);
        return event.shadow;
    }
    let from_surface = shade_surface(path, whole, contact);
    if HAS_MEDIA && event.shadow.is_active {
        (*path).waiting = from_surface;
        return event.shadow;
    }
    return from_surface;
}
