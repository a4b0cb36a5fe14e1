// The stage for a path whose ray has hit a surface: it adds the surface's emission, samples a light, and samples the
// BSDF for the next ray. Together they estimate Kajiya's "The Rendering Equation" (1986), one bounce at a time.
//
// Twin: src/cpu/integrator/shade_surface.rs
// Uses: bsdf/flags, bsdf/layers, bsdf/mixture, caustics/map, caustics/share, film/aov, geometry/contact, geometry/ray
// Uses: geometry/spawn, geometry/surface, guiding/bounce, integrator/catcher, integrator/cutout, integrator/roulette
// Uses: integrator/state, light/emission, light/sample, light/selection, math/vector, medium/connection
// Uses: medium/dispersion, medium/stack, medium/subsurface, prelude/scene, prelude/tables, prelude/types, sampling/mis
// Uses: sampling/sampler, texture/mapping, texture/material

// Emission that the path has hit by itself. The light sample at the last bounce could have found it too, so it takes
// the BSDF sample's MIS weight; `sample_direct_light` takes the light sample's.
fn add_emission(
    path: ptr<function, PathState>, ray: Ray, hit: Hit, object: Object, surface: Surface, material: Material,
) {
    let emission = emission_of(material, surface.is_front);
    if all(emission == vec3f(0.0)) {
        return;
    }
    let last = (*path).last;
    let focused = (*path).caustic_share.focused;
    var radiance = emission * through_coat(ray, hit, object, material);
    let may_be_caustic = is_bright(radiance, false) && any(focused != vec3f(0.0));
    if !last.is_delta || may_be_caustic {
        var context = last_context(last, ray);
        // After a delta lobe there is no MIS, and the pdf only tells whether the emitter is sampled from anywhere.
        context.is_two_sided = context.is_two_sided || last.is_delta;
        let pdf = light_pdf(context, hit, object, surface);
        // No photon comes from an emitter that cannot be sampled.
        radiance = select(radiance, without_caustic(radiance, focused), pdf > 0.0);
        radiance *= mis_weight(last.pdf, last.is_delta, pdf);
    }
    add_light(path, product((*path).throughput, radiance));
}

// The light that photons have brought to the broad lobes of `bsdf`. Past its first such lobe a path gains little by
// it, and so looks only as often as it is bright.
fn add_caustic(path: ptr<function, PathState>, surface: Surface, bsdf: Bsdf) {
    let is_matte = any(bsdf.diffuse + bsdf.sheen + bsdf.translucent != vec3f(0.0));
    let is_broad = is_matte || max(bsdf.alpha.y, bsdf.coat_alpha) >= SHARP_ALPHA;
    let is_first = all((*path).caustic_share.received == vec3f(0.0));
    let brightness = element_sum((*path).throughput) * importance_scale(path) / 3.0;
    let probability = select(min(brightness, 1.0), 1.0, is_first);
    if is_broad && sample_for_primitive((*path).rng, ~(*path).bounces, 0u) < probability {
        let sample = reverseBits((*path).rng.reversed_index);
        let bounces_left = uniforms.max_bounces - (*path).bounces - 1u;
        let reflected = gather_photons(sample, surface.point, bsdf, bounces_left, !is_first);
        let before = (*path).radiance;
        add_light(path, product((*path).throughput, reflected) / probability);
        (*path).caustic += (*path).radiance - before;
    }
}

// Next-event estimation: picks a point on a light, and returns a shadow ray towards it that carries
//
//     throughput × BSDF × cosine × the light's radiance × MIS weight / the light's pdf.
//
// The pdf includes the probability of choosing that light among all.
fn sample_direct_light(
    path: ptr<function, PathState>, context: LightSampleContext, surface: Surface, bsdf: Bsdf, guide: LocalGuide,
    beyond: vec4u,
) -> ShadowState {
    let light = sample_light(context, sample_3d((*path).rng, LIGHT_DIMENSION, (*path).bounces));
    if light.pdf <= 0.0 {
        return ShadowState();
    }
    let evaluated = evaluate_bsdf(bsdf, light.direction);
    let weight = mis_weight(light.pdf, light.is_delta, guided_pdf(guide, bsdf, light.direction, evaluated.pdf));
    var value = evaluated.value;
    if is_bright(light.radiance, light.is_delta) {
        // Over a sharp lobe here, this light would complete a caustic, and photons carry those.
        value -= product((*path).caustic_share.received, evaluated.sharp);
    }
    let contribution = product((*path).throughput, value) * light.radiance * (weight / light.pdf);
    if all(contribution == vec3f(0.0)) {
        return ShadowState();
    }
    let transmitted = is_transmitted(bsdf, light.direction);
    // In a cut-out, what lies that way is the backdrop.
    let is_behind_glass = HAS_TRANSPARENT && (*path).is_see_through && transmitted && !is_translucent(bsdf);
    if is_behind_glass && light.is_distant && is_towards_backdrop(light.direction) {
        return ShadowState();
    }
    let spawned = spawn_ray(surface, light.direction, transmitted, select((*path).media, beyond, transmitted));
    return start_shadow(shadow_ray(spawned, light), spawned.media, contribution);
}

// One bounce: returns the shadow ray of a light sample, and leaves the BSDF's sample in `path`.
fn scatter(path: ptr<function, PathState>, surface: Surface, bsdf: Bsdf, boundary: MediumInterface) -> ShadowState {
    let lobes = non_delta_lobes(bsdf);
    let context = LightSampleContext(surface.point, bsdf.basis[2], (lobes & TRANSMISSION) != 0u);
    let guide = guide_at(bsdf, surface.point);
    var shadow = ShadowState();
    if (HAS_LIGHT_TREE || HAS_SKY_IMAGE || HAS_SUNS) && lobes != 0u {
        shadow = sample_direct_light(path, context, surface, bsdf, guide, boundary.beyond);
    }

    let random = sample_3d((*path).rng, BSDF_DIMENSION, (*path).bounces);
    let before = (*path).throughput;
    let sampled = sample_guided(guide, bsdf, random);
    let transmitted = (HAS_GLASS || HAS_THIN_WALLS || HAS_DIFFUSE_TRANSMISSION) && (sampled.lobe & TRANSMISSION) != 0u;
    (*path).media = select((*path).media, boundary.beyond, transmitted);
    (*path).ray = ray_from(spawn_ray(surface, sampled.direction, transmitted, (*path).media));
    (*path).throughput = product((*path).throughput, sampled.weight);
    (*path).eta_scale *= select(1.0, bsdf.eta_scale, transmitted);
    (*path).is_spread = (*path).is_spread || (sampled.lobe & DELTA) == 0u;
    let is_within_glass = HAS_GLASS && bsdf.glass > 0.0 && !surface.is_front;
    let is_refracted = transmitted && sampled.lobe != DIFFUSE_TRANSMISSION;
    (*path).is_see_through = HAS_TRANSPARENT && (*path).is_see_through && (is_refracted || is_within_glass);
    (*path).last = Scattering(context.normal, context.is_two_sided, sampled.pdf, (sampled.lobe & DELTA) != 0u);
    if has_photons() {
        (*path).caustic_share = share_after_bounce((*path).caustic_share, sampled.sharp_share);
    }
    if HAS_GUIDING && guide.is_active && random.z < near_probability(bsdf) {
        let reflected = product(before, bsdf.diffuse + bsdf.sheen) / near_probability(bsdf);
        guided_roulette(path, reflected, guide.cell.radiance);
    } else {
        russian_roulette(path);
    }
    (*path).bounces++;
    (*path).steps = 0u;
    (*path).is_active = any((*path).throughput != vec3f(0.0));
    return shadow;
}

// Ends the path on a shadow catcher, with one shadow ray whose fate is the sample's alpha.
fn catch_shadow(path: ptr<function, PathState>, object: u32, surface: Surface) -> ShadowState {
    let seen = seen_through((*path).throughput * (*path).eta_scale);
    (*path).is_active = false;
    (*path).radiance += seen.rgb;
    (*path).alpha = 1.0 - seen.a;
    let depth = seen.a * shadow_strength(object, surface.point);
    if depth <= 0.0 {
        return ShadowState();
    }
    let context = LightSampleContext(surface.point, surface.shading_normal, false);
    let light = resample_light(context, (*path).rng, (*path).bounces);
    let is_lit = light.pdf > 0.0;
    (*path).alpha += select(0.0, depth, is_lit);
    let ray = shadow_ray(spawn_ray(surface, light.direction, false, (*path).media), light);
    return ShadowState(is_lit, ray, (*path).media, vec3f(depth), true, Connection());
}

// Decides at random whether the path goes straight through, as the share `transparent` of the light does, or
// scatters off the share `covered` of the surface. Either way the throughput is divided by the choice's probability.
fn passes_through(path: ptr<function, PathState>, surface: Surface, material: Material, bsdf: Bsdf) -> bool {
    let transparent = transparency(material, bsdf);
    let covered = coverage(material);
    let probability = pass_probability(material, bsdf);
    let occasion = 2u * (*path).bounces + u32(surface.is_front);
    let passes = probability > 0.0 && sample_for_primitive((*path).rng, occasion, surface.id) < probability;
    (*path).throughput *= select(vec3f(covered), transparent, passes) / select(1.0 - probability, probability, passes);
    return passes;
}

// Whether a ray that has left `surface` did so on the far side.
fn has_crossed(ray: Ray, surface: Surface) -> bool {
    return dot(ray.origin - surface.point, surface.normal) < 0.0;
}

// Gives `bsdf` the index for the path's wavelength, and returns whether that matters. What is refracted then takes the
// wavelength's colour, unless the path has it already.
fn disperse(
    path: ptr<function, PathState>, bsdf: ptr<function, Bsdf>, boundary: MediumInterface, medium: u32, is_front: bool,
) -> bool {
    let change = index_change((*path).media, boundary, medium, is_front, (*path).wavelength);
    if !HAS_DISPERSION || change == 1.0 || (*bsdf).glass == 0.0 {
        return false;
    }
    (*bsdf).eta *= change;
    (*bsdf).transmitted *= select(color_of_wavelength((*path).wavelength), vec3f(1.0), (*path).is_dispersed);
    return true;
}

// At a surface with subsurface scattering, met from under one. Returns whether the path comes out here. The way in and
// the way out are one bounce together.
fn ends_walk(path: ptr<function, PathState>, surface: Surface) -> bool {
    (*path).walk.depth = select((*path).walk.depth - 1u, (*path).walk.depth + 1u, surface.is_front);
    (*path).bounces -= u32(!is_walking(path));
    return !is_walking(path);
}

// Gives `path` its next ray or ends it, and returns the shadow ray that the surface casts, if any.
fn shade_surface(path: ptr<function, PathState>, ray: Ray, contact: Contact) -> ShadowState {
    let hit = contact.hit;
    let object = load_object(hit.object);
    var material = load_material(object.material);
    let surface = surface_at(ray, hit, object);
    let is_direct_view = (*path).bounces == 0u;
    if is_direct_view && is_hidden(material, surface.is_front) {
        (*path).ray = ray_through(ray, contact);
        return ShadowState();
    }
    if HAS_SHADOW_CATCHERS && (*path).is_see_through && (material.flags & CATCHES_SHADOWS) != 0u {
        if HAS_PASSES {
            (*path).aov = record_aov_geometry((*path).aov, hit, surface.point, surface.shading_normal);
        }
        return catch_shadow(path, hit.object, surface);
    }

    let at = shading_point_of(hit, surface);
    material = material_at(at, object, material, EVERY_SLOT);
    if has_subsurface(material) {
        if !is_walking(path) {
            material = entrance_material(material, surface.is_front);
        } else if ends_walk(path, surface) {
            material = exit_material(material);
        } else {
            (*path).ray = ray_through(ray, contact);
            return ShadowState();
        }
    }
    if HAS_EMISSION {
        add_emission(path, ray, hit, object, surface, material);
    }
    let boundary = contact_interface(contact, (*path).media, material, surface.is_front, (*path).is_spread);
    let tangent = tangent_at(at, object, material);
    var bsdf = bsdf_at(surface, tangent, material, -ray.direction, boundary, RADIANCE_TRANSPORT);
    if may_pass(material) && passes_through(path, surface, material, bsdf) {
        (*path).ray = ray_through(ray, contact);
        (*path).media = boundary.beyond;
        return ShadowState();
    }
    if HAS_PASSES {
        let aov = record_aov_geometry((*path).aov, hit, surface.point, bsdf.basis[2]);
        let weight = (*path).throughput * (*path).eta_scale;
        (*path).aov = record_aov_material(aov, weight, material, bsdf, emission_of(material, surface.is_front));
    }
    if (*path).bounces == uniforms.max_bounces {
        (*path).is_active = false;
        return ShadowState();
    }
    if has_photons() {
        add_caustic(path, surface, bsdf);
    }
    let disperses = disperse(path, &bsdf, boundary, material.medium, surface.is_front);
    var shadow = scatter(path, surface, bsdf, boundary);
    (*path).is_dispersed = (*path).is_dispersed || (disperses && has_crossed((*path).ray, surface));
    if has_subsurface(material) {
        // Light from behind must come by the walk, which has no light samples to share it with.
        shadow.is_active = shadow.is_active && !has_crossed(shadow.ray, surface);
        if has_crossed((*path).ray, surface) {
            (*path).walk = start_walk(material, surface);
            (*path).last.is_delta = true;
        }
    }
    return shadow;
}
