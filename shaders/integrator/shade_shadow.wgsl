// The stage for a shadow ray that has been traced.
//
// Twin: src/cpu/integrator/shade_shadow.rs
// Uses: bsdf/flags, bsdf/layers, bsdf/microfacet, bsdf/mixture, geometry/contact, geometry/ray, geometry/surface
// Uses: integrator/state, math/vector, medium/connection, medium/contents, medium/flight, medium/stack, prelude/scene
// Uses: prelude/tables, prelude/types, texture/mapping, texture/material

// A shadow ray goes through a surface with the share that passes unbent.
// Glass that refracts stops it, but a sheet or a pane does not.
fn pass_shadow(
    before: ShadowState, ray: Ray, contact: Contact, object: Object, plain: Material, steps: u32,
) -> ShadowState {
    let hit = contact.hit;
    let surface = surface_at(ray, hit, object);
    let at = shading_point_of(hit, surface);
    let material = material_at(at, object, plain, EVERY_SLOT);
    let boundary = contact_interface(contact, before.media, material, surface.is_front, true);
    let tangent = tangent_at(at, object, material);
    let bsdf = bsdf_at(surface, tangent, material, -ray.direction, boundary, RADIANCE_TRANSPORT);
    var passed = transparency(material, bsdf);
    // Alpha can hold no caustic, so on a shadow catcher the light that glass would bend goes straight on.
    if HAS_SHADOW_CATCHERS && HAS_GLASS && before.is_for_alpha && bsdf.glass > 0.0 {
        passed += coverage(material) * bsdf.transmitted * (1.0 - fresnel_dielectric(bsdf.outgoing.z, bsdf.eta));
    }
    var connection = before.connection;
    if HAS_MEDIA && HAS_CAUSTICS && connection.crosses_glass && bsdf.glass > 0.0 && bsdf.alpha.y < SHARP_ALPHA {
        passed += coverage(material) * share_through_glass(bsdf);
        if connection.is_within {
            let even = contents_of(before.media, steps).even;
            // Glass that states its indices is not in the stack.
            let index = max(dominant_medium(before.media).ior, 1.0 / boundary.eta);
            passed *= refraction_correction(connection, even, ray.direction, hit.distance - ray.start, bsdf.basis[2], index);
            connection.is_within = false;
        }
    }
    let contribution = before.contribution * passed;
    let is_active = any(contribution > vec3f(0.0));
    let onward = ray_through(ray, contact);
    return ShadowState(is_active, onward, boundary.beyond, contribution, before.is_for_alpha, connection);
}

// Credits the path if `ray` has arrived. Returns the shadow ray that goes on, if it may yet.
fn shade_shadow(path: ptr<function, PathState>, before: ShadowState, ray: Ray, contact: Contact) -> ShadowState {
    let hit = contact.hit;
    let is_clear = hit.primitive_index == NONE;
    let object = load_object(select(hit.object, 0u, is_clear));
    let material = load_material(object.material);
    if !is_clear && !may_pass(material) {
        return ShadowState();
    }
    var shadow = before;
    shadow.contribution *= ray_transmittance(shadow.media, ray, hit, (*path).steps, (*path).rng);
    if is_clear {
        if HAS_SHADOW_CATCHERS && shadow.is_for_alpha {
            (*path).alpha = max((*path).alpha - element_sum(shadow.contribution) / 3.0, 0.0);
        } else {
            add_light(path, shadow.contribution);
        }
        return ShadowState();
    }
    if !ray.any_hit {
        return pass_shadow(shadow, ray, contact, object, material, (*path).steps);
    }
    // The hit may not be the nearest. Outside all volumes, only a clear surface can let light by, and then the ray is
    // traced again for its hits in order. Nothing absorbs out there, so it is not dimmed twice.
    shadow.is_active = HAS_CLEAR_SURFACES || (HAS_SHADOW_CATCHERS && shadow.is_for_alpha);
    shadow.ray = ray;
    shadow.ray.any_hit = false;
    return shadow;
}
