// The noise-free integrator: direct light by Lambert and Blinn-Phong, and a tree of mirror and refracted rays, which
// is followed heaviest first. After Whitted, "An Improved Illumination Model for Shaded Display" (1980).
//
// Twin: src/cpu/integrator/whitted.rs
// Uses: bsdf/flags, bsdf/layers, bsdf/microfacet, bsdf/mixture, bsdf/thin_film, geometry/contact, geometry/ray
// Uses: geometry/spawn, geometry/surface, integrator/camera, integrator/cutout, kernel/workarounds, light/distant
// Uses: light/emission, light/emitters, light/sample, math/vector, medium/flight, medium/stack, prelude/scene
// Uses: prelude/tables, prelude/types, sampling/sampler, texture/mapping, texture/material

// For one sample. Shadow rays are not counted.
const MOST_RAYS: u32 = 64u;
// That wait their turn. When there are more, the lightest is dropped.
const MOST_BRANCHES: u32 = 12u;
// A lighter branch would change an 8-bit pixel by about a quarter of a step.
const LEAST_WEIGHT: f32 = 1e-3;
// So that a smooth surface still shows where the lights are.
const LEAST_HIGHLIGHT_ALPHA: f32 = 0.04;

struct Branch {
    ray: Ray,
    media: vec4u,
    // Zero in a free place of the list.
    weight: vec3f,
    bounces: u32,
    // As in `PathState`.
    is_see_through: bool,
}

struct Lighting {
    shaded: vec3f,
    // As if nothing cast a shadow.
    unshaded: vec3f,
}

alias Branches = array<Branch, MOST_BRANCHES>;

// Every light is a point or a direction here. They are numbered through: suns, lamps, and then emitting objects.
fn whitted_light(index: u32, point: vec3f) -> LightSample {
    if HAS_SUNS && index < uniforms.sun_count {
        let sun = load_sun(index);
        return LightSample(sun.direction, sun.irradiance, 1.0, vec3f(0.0), true, true, 0u);
    }
    if HAS_LAMPS && index < uniforms.sun_count + uniforms.lamp_count {
        return sample_lamp(load_lamp(index - uniforms.sun_count), point);
    }
    let emitter = load_point_emitter(index - uniforms.sun_count - uniforms.lamp_count);
    let facing = dot(emitter.flat_area, normalize_or_zero(point - emitter.position));
    let area = emitter.round_area + max(facing, -facing * emitter.back_share);
    return sample_lamp(Lamp(emitter.position, 0.0, emitter.radiance * area, 0.0, vec3f(0.0), 1.0), point);
}

fn whitted_light_object(index: u32) -> u32 {
    if index < uniforms.sun_count + uniforms.lamp_count {
        return NONE;
    }
    return load_point_emitter(index - uniforms.sun_count - uniforms.lamp_count).object;
}

// Roughness only sets the highlight, so rays meet every surface as a smooth one.
fn polished_bsdf(ray: Ray, hit: Hit, surface: Surface, material: Material, boundary: MediumInterface) -> Bsdf {
    var polished = material;
    polished.roughness = 0.0;
    polished.clearcoat_roughness = 0.0;
    polished.anisotropy = 0.0;
    let tangent = tangent_at(shading_point_of(hit, surface), load_object(hit.object), polished);
    return bsdf_at(surface, tangent, polished, -ray.direction, boundary, RADIANCE_TRANSPORT);
}

// The share of a light that arrives. An emitting object does not shade its own centre.
fn light_through(spawned: SpawnedRay, light: LightSample, light_object: u32) -> vec3f {
    var ray = shadow_ray(spawned, light);
    ray.any_hit = ray.any_hit && light_object == NONE && !HAS_CLEAR_SURFACES;
    var media = spawned.media;
    var share = vec3f(1.0);
    while any(share > vec3f(0.0)) {
        let contact = find_contact(ray, media);
        let hit = contact.hit;
        share *= ray_transmittance(media, ray, hit, 0u, Sampler());
        if hit.primitive_index == NONE || ray.any_hit {
            return share * f32(hit.primitive_index == NONE);
        }
        let object = load_object(hit.object);
        let surface = surface_at(ray, hit, object);
        let material = material_at(shading_point_of(hit, surface), object, load_material(object.material), EVERY_SLOT);
        let boundary = contact_interface(contact, media, material, surface.is_front, true);
        if hit.object != light_object {
            share *= transparency(material, polished_bsdf(ray, hit, surface, material, boundary));
        }
        ray = ray_through(ray, contact);
        media = boundary.beyond;
    }
    return share;
}

// What all the specular lobes reflect together.
fn mirror_share(bsdf: Bsdf, cosine: f32) -> vec3f {
    var share = mix(bsdf.f0, bsdf.f90, schlick_weight(cosine)) + fresnel_correction(bsdf, cosine);
    if HAS_GLASS && bsdf.glass > 0.0 {
        share += bsdf.glass * glass_reflectance(bsdf.thin_film, cosine, bsdf.eta);
    }
    return share + bsdf.coat * mix(COAT_F0, 1.0, schlick_weight(cosine));
}

// The exponent is the one whose lobe is as wide as GGX's (Walter et al., 2007).
fn blinn_phong(bsdf: Bsdf, roughness: f32, incoming: vec3f) -> vec3f {
    let half = normalize_or_zero(bsdf.outgoing + incoming);
    let alpha = max(roughness * roughness, LEAST_HIGHLIGHT_ALPHA);
    let exponent = 2.0 / (alpha * alpha) - 2.0;
    let highlight = (exponent + 8.0) / (8.0 * PI) * pow(max(half.z, 1e-6), exponent);
    let glossy = mirror_share(bsdf, dot(incoming, half)) * highlight * max(incoming.z, 0.0);
    return evaluate_matte(bsdf, incoming).value + glossy;
}

// From every light, and from the environment's mean in place of indirect light. `beyond` are the volumes behind it.
fn direct_light(surface: Surface, object: u32, bsdf: Bsdf, roughness: f32, media: vec4u, beyond: vec4u) -> Lighting {
    let ambient = product(bsdf.diffuse + bsdf.translucent, uniforms.ambient);
    var lighting = Lighting(ambient, ambient);
    let light_count = uniforms.sun_count + uniforms.lamp_count + uniforms.point_emitter_count;
    for (var index = opaque_zero; index < light_count; index++) {
        let light = whitted_light(index, surface.point);
        let light_object = whitted_light_object(index);
        let lit = product(blinn_phong(bsdf, roughness, light.direction * bsdf.basis), light.radiance);
        if light_object != object && any(lit > vec3f(0.0)) {
            let transmitted = is_transmitted(bsdf, light.direction);
            let spawned = spawn_ray(surface, light.direction, transmitted, select(media, beyond, transmitted));
            lighting.shaded += lit * light_through(spawned, light, light_object);
            lighting.unshaded += lit;
        }
    }
    return lighting;
}

fn keep_branch(branches: ptr<function, Branches>, branch: Branch) {
    var lightest = 0u;
    for (var index = 1u; index < MOST_BRANCHES; index++) {
        if max_element((*branches)[index].weight) < max_element((*branches)[lightest].weight) {
            lightest = index;
        }
    }
    if max_element(branch.weight) > max(max_element((*branches)[lightest].weight), LEAST_WEIGHT) {
        (*branches)[lightest] = branch;
    }
}

fn take_heaviest(branches: ptr<function, Branches>) -> Branch {
    var heaviest = 0u;
    for (var index = 1u; index < MOST_BRANCHES; index++) {
        if max_element((*branches)[index].weight) > max_element((*branches)[heaviest].weight) {
            heaviest = index;
        }
    }
    let branch = (*branches)[heaviest];
    (*branches)[heaviest].weight = vec3f(0.0);
    return branch;
}

// Adds the mirrored and the refracted branch.
fn split(branches: ptr<function, Branches>, branch: Branch, surface: Surface, bsdf: Bsdf, boundary: MediumInterface) {
    let normal = bsdf.basis[2];
    let reflected = spawn_ray(surface, normalize(reflect(branch.ray.direction, normal)), false, branch.media);
    let mirrored = product(branch.weight, mirror_share(bsdf, bsdf.outgoing.z));
    let stays_clear = HAS_GLASS && branch.is_see_through && bsdf.glass > 0.0 && !surface.is_front;
    keep_branch(branches, Branch(ray_from(reflected), branch.media, mirrored, branch.bounces + 1u, stays_clear));
    if HAS_GLASS && bsdf.glass > 0.0 {
        let direction = normalize_or_zero(refract(branch.ray.direction, normal, 1.0 / bsdf.eta));
        let entering = 1.0 - glass_reflectance(bsdf.thin_film, bsdf.outgoing.z, bsdf.eta);
        let share = bsdf.transmitted * entering / bsdf.eta_scale;
        let weight = branch.weight * share * length_squared(direction);
        let refracted = spawn_ray(surface, direction, true, boundary.beyond);
        let child = Branch(ray_from(refracted), boundary.beyond, weight, branch.bounces + 1u, branch.is_see_through);
        keep_branch(branches, child);
    }
}

// What the branch's first hit adds to the pixel's colour and alpha, apart from what its own branches will.
fn follow_branch(branches: ptr<function, Branches>, followed: Branch) -> vec4f {
    let contact = find_contact(followed.ray, followed.media);
    let hit = contact.hit;
    var branch = followed;
    branch.weight *= ray_transmittance(branch.media, branch.ray, hit, 0u, Sampler());
    let is_direct_view = branch.bounces == 0u;
    let seen = seen_through(branch.weight);
    if hit.primitive_index == NONE {
        let sky = vec4f(product(branch.weight, evaluate_sky(branch.ray.direction, is_direct_view).value), 0.0);
        let is_clear = branch.is_see_through && (is_direct_view || is_towards_backdrop(branch.ray.direction));
        return select(sky, vec4f(seen.rgb, -seen.a), HAS_TRANSPARENT && is_clear);
    }
    let object = load_object(hit.object);
    let surface = surface_at(branch.ray, hit, object);
    let material = material_at(shading_point_of(hit, surface), object, load_material(object.material), EVERY_SLOT);
    let boundary = contact_interface(contact, branch.media, material, surface.is_front, false);
    let bsdf = polished_bsdf(branch.ray, hit, surface, material, boundary);
    let is_unseen = is_direct_view && is_hidden(material, surface.is_front);
    let passing = branch.weight * select(transparency(material, bsdf), vec3f(1.0), is_unseen);
    let onward = ray_through(branch.ray, contact);
    keep_branch(branches, Branch(onward, boundary.beyond, passing, branch.bounces, branch.is_see_through));
    if is_unseen {
        return vec4f(0.0);
    }
    let uncoated = product(branch.weight, emission_of(material, surface.is_front));
    let emitted = uncoated * through_coat(branch.ray, hit, object, material);
    let catches = HAS_SHADOW_CATCHERS && branch.is_see_through && (material.flags & CATCHES_SHADOWS) != 0u;
    if branch.bounces == uniforms.max_bounces && !catches {
        return vec4f(emitted, 0.0);
    }
    let lighting = direct_light(surface, hit.object, bsdf, material.roughness, branch.media, boundary.beyond);
    if catches {
        let whole = element_sum(lighting.unshaded);
        let blocked = select(0.0, 1.0 - element_sum(lighting.shaded) / whole, whole > 0.0);
        return vec4f(seen.rgb, seen.a * (blocked * shadow_strength(hit.object, surface.point) - 1.0));
    }
    branch.weight *= coverage(material);
    if HAS_GLOSS && material.kind != DIFFUSE {
        split(branches, branch, surface, bsdf, boundary);
    }
    return vec4f(emitted + product(branch.weight, lighting.shaded), 0.0);
}

fn first_branch(pixel: vec2u, index: u32) -> Branch {
    let spawned = camera_ray(pixel, start_sampler(pixel, index, uniforms.seed));
    return Branch(ray_from(spawned), spawned.media, vec3f(1.0), 0u, HAS_TRANSPARENT);
}

fn whitted_radiance(pixel: vec2u, index: u32) -> vec4f {
    var branches = Branches();
    var branch = first_branch(pixel, index);
    var color = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var rays = 0u; rays < MOST_RAYS && max_element(branch.weight) > 0.0; rays++) {
        color += follow_branch(&branches, branch);
        branch = take_heaviest(&branches);
    }
    return color;
}
