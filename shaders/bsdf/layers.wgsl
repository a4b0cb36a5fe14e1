// From a material to the weights of its lobes, for one view.
//
// From the top, the layers are a clear coat, a sheen, a thin film, and then metal, glass and a dielectric side by side.
// They combine by albedo scaling: each passes on to those below it what it does not reflect itself. The sample BRDF in
// glTF's specification mixes by Fresnel alone, and so gains energy.
//
// Twin: src/cpu/bsdf/layers.rs
// Uses: bsdf/albedo, bsdf/flags, bsdf/microfacet, bsdf/thin_film, geometry/surface, math/basis, math/vector
// Uses: medium/stack, prelude/scene, prelude/types

// Anything smoother is a delta lobe: f32 cannot resolve so narrow a one.
const LEAST_ALPHA: f32 = 1e-3;
// Smoother lobes are sharp, and make caustics. Rougher ones spread light so widely that light samples find it.
const SHARP_ALPHA: f32 = 0.1;
// A clear coat has the index 1.5.
const COAT_F0: f32 = 0.04;

// Every weight already includes what the layers above let through.
struct Bsdf {
    // From the lobes' space to the world. Its third column is the shading normal.
    basis: mat3x3f,
    // Towards the viewer, in the lobes' space.
    outgoing: vec3f,
    // Of all microfacet lobes but the coat. They are delta lobes if it is zero.
    alpha: vec2f,
    // Whether their facets are Beckmann's, and not GGX.
    is_beckmann: bool,
    diffuse: vec3f,
    // How much of grazing light a plastic's skin keeps from the base. `diffuse` is the mean over all directions.
    falloff: f32,
    // The weight of a Lambertian lobe on the far side. Like refraction, it is divided by `eta_scale` when evaluated.
    translucent: vec3f,
    sheen: vec3f,
    sheen_roughness: f32,
    // The specular lobe's reflectance at both ends of Schlick's curve. Metal and dielectric share it.
    f0: vec3f,
    f90: vec3f,
    // The weight with which that curve is corrected to Fresnel's own, for the index `exact_eta + i exact_k`.
    exact: vec3f,
    exact_eta: vec3f,
    exact_k: vec3f,
    thin_film: ThinFilm,
    // The weight of rough metal under the film, and its index. The curve holds `film_mean`, which is what an average
    // facet reflects, and is corrected to each facet's own.
    film_metal: vec3f,
    film_eta: vec3f,
    film_k: vec3f,
    film_mean: vec3f,
    // The weight of the reflection off a volume's boundary, or zero if there is no volume.
    glass: f32,
    // The index beyond that boundary over the index before it.
    eta: f32,
    // What refraction divides the path's weight by: the boundary's own for radiance, and 1 for importance.
    eta_scale: f32,
    // The weight of what is refracted into the volume, or else of what a rough thin wall transmits.
    transmitted: vec3f,
    // What goes straight on, which is no scattering.
    through: vec3f,
    coat: f32,
    coat_alpha: f32,
    coat_normal: vec3f,
    // Of sampling the matte, the specular, the transmitting and the coat lobe.
    probabilities: vec4f,
}

fn alpha_of(roughness: f32) -> f32 {
    let alpha = roughness * roughness;
    return select(0.0, alpha, alpha >= LEAST_ALPHA);
}

// `view` in the space of `basis`, held just above the surface so that no lobe divides by zero.
fn local_view(basis: mat3x3f, view: vec3f) -> vec3f {
    let local = view * basis;
    return vec3f(local.xy, clamp(local.z, 1e-6, 1.0));
}

// Bends a shading normal just enough that its mirror ray clears the real surface, or it would come back black. Keller
// et al., "The Iray Light Transport Simulation and Rendering System" (2017), A.3.
fn ensure_valid_reflection(shading: vec3f, geometric: vec3f, view: vec3f) -> vec3f {
    let reflected = reflect(-view, shading);
    let shortfall = min(0.9 * dot(view, geometric), 0.01) - dot(reflected, geometric);
    if !(HAS_NORMALS || HAS_TANGENTS) || shortfall <= 0.0 {
        return shading;
    }
    return normalize(view + normalize(reflected + shortfall * geometric));
}

// From behind, all three axes are reversed, so that a bump on the front is a dent in the back.
fn tangent_space(surface: Surface, tangent: vec4f) -> mat3x3f {
    let normal = surface.shading_normal;
    let side = select(-1.0, 1.0, surface.is_front);
    let right = normalize_or_zero(tangent.xyz - normal * dot(normal, tangent.xyz)) * side;
    return mat3x3f(right, cross(normal, right) * tangent.w * side, normal);
}

// The normal to shade with. `mapped` is a normal map's, in tangent space, and is ignored if it would face away.
fn mapped_normal(surface: Surface, tangent: vec4f, is_mapped: bool, mapped: vec3f, view: vec3f) -> vec3f {
    var normal = surface.shading_normal;
    if HAS_TANGENTS && is_mapped {
        let turned = normalize_or_zero(tangent_space(surface, tangent) * mapped);
        normal = select(normal, turned, dot(turned, surface.normal) > 1e-3);
    }
    return ensure_valid_reflection(normal, surface.normal, view);
}

// Tilts the shading normal against a bump map's slope, unless it would face away. Blinn, "Simulation of Wrinkled
// Surfaces" (1978).
fn with_bump(flat: Surface, material: Material) -> Surface {
    var surface = flat;
    if HAS_BUMPS && (material.flags & BUMP_MAPPED) != 0u {
        let along = material.slope - flat.shading_normal * dot(flat.shading_normal, material.slope);
        let tilted = normalize_or_zero(flat.shading_normal - along * select(-1.0, 1.0, flat.is_front));
        surface.shading_normal = select(flat.shading_normal, tilted, dot(tilted, flat.normal) > 1e-3);
    }
    return surface;
}

fn head_on_reflectance(eta: vec3f, k: vec3f) -> vec3f {
    return ((eta - 1.0) * (eta - 1.0) + k * k) / ((eta + 1.0) * (eta + 1.0) + k * k);
}

// What the specular lobe reflects beyond Schlick's curve, off a facet that is seen at this `cosine`.
fn fresnel_correction(bsdf: Bsdf, cosine: f32) -> vec3f {
    var filmed = vec3f(0.0);
    if HAS_IRIDESCENCE && any(bsdf.film_metal != vec3f(0.0)) {
        let own = film_reflectance(bsdf.thin_film, cosine, bsdf.film_eta, bsdf.film_k);
        filmed = bsdf.film_metal * (own - bsdf.film_mean);
    }
    if !HAS_EXACT_FRESNEL || all(bsdf.exact == vec3f(0.0)) {
        return filmed;
    }
    let schlick = mix(head_on_reflectance(bsdf.exact_eta, bsdf.exact_k), vec3f(1.0), schlick_weight(cosine));
    return filmed + bsdf.exact * (fresnel_conductor(saturate(cosine), bsdf.exact_eta, bsdf.exact_k) - schlick);
}

// Beckmann's facets lose little light, and that is not put back. So their albedo is taken to be whole.
fn albedo_of_facets(bsdf: Bsdf, ggx: vec2f) -> vec2f {
    return select(ggx, ggx / (ggx.x + ggx.y), HAS_BECKMANN && bsdf.is_beckmann);
}

// A specular lobe reflects `x × F0 + y × F90`.
fn schlick_albedo(cosine: f32, roughness: f32) -> vec2f {
    if HAS_ROUGH_SPECULAR && alpha_of(roughness) > 0.0 {
        return specular_albedo(cosine, roughness).xy;
    }
    let weight = schlick_weight(cosine);
    return vec2f(1.0 - weight, weight);
}

// The cosine at which an average facet is seen: the one whose weight in Schlick's curve is the lobe's mean.
fn facet_cosine(bsdf: Bsdf, albedo: vec2f) -> f32 {
    return select(bsdf.outgoing.z, 1.0 - pow(max(albedo.y / (albedo.x + albedo.y), 1e-20), 0.2), bsdf.alpha.x > 0.0);
}

// Roughens the lobes along `direction`, as KHR_materials_anisotropy defines.
fn apply_anisotropy(bsdf: ptr<function, Bsdf>, direction: vec3f, strength: f32) {
    let normal = (*bsdf).basis[2];
    let along = normalize_or_zero(direction - normal * dot(normal, direction));
    if any(along != vec3f(0.0)) {
        (*bsdf).basis = mat3x3f(along, cross(normal, along), normal);
        let alpha = max((*bsdf).alpha.y, LEAST_ALPHA);
        (*bsdf).alpha = vec2f(mix(alpha, 1.0, strength * strength), alpha);
    }
}

// Returns the share of light that gets under it.
fn add_coat(bsdf: ptr<function, Bsdf>, material: Material, normal: vec3f, view: vec3f) -> f32 {
    let albedo = schlick_albedo(clamp(dot(normal, view), 1e-6, 1.0), material.clearcoat_roughness);
    let share = material.clearcoat * (COAT_F0 * albedo.x + albedo.y);
    (*bsdf).coat = material.clearcoat;
    (*bsdf).coat_alpha = alpha_of(material.clearcoat_roughness);
    (*bsdf).coat_normal = normal;
    (*bsdf).probabilities.w = share;
    return 1.0 - share;
}

// Returns what is left of the share `arriving`. However faint the sheen, it is sampled now and then.
fn add_sheen(bsdf: ptr<function, Bsdf>, material: Material, arriving: f32) -> f32 {
    let albedo = specular_albedo((*bsdf).outgoing.z, material.sheen_roughness).z;
    let share = max_element(material.sheen_color) * min(albedo, 1.0);
    (*bsdf).sheen = material.sheen_color * arriving / max(albedo, 1.0);
    (*bsdf).sheen_roughness = material.sheen_roughness;
    (*bsdf).probabilities.x = arriving * max(share, 0.02);
    return arriving * (1.0 - share);
}

// The gain stands for the light that bounces between facets, tinted once more on its way.
fn add_metal(bsdf: ptr<function, Bsdf>, material: Material, albedo: vec2f, weight: f32) {
    let loss = 1.0 / (albedo.x + albedo.y) - 1.0;
    if HAS_EXACT_FRESNEL && (material.flags & CONDUCTOR) != 0u {
        let head_on = head_on_reflectance(material.eta, material.k);
        (*bsdf).exact = material.color * weight * (1.0 + material.color * head_on * loss);
        (*bsdf).exact_eta = material.eta;
        (*bsdf).exact_k = material.k;
        (*bsdf).f0 = head_on * (*bsdf).exact;
        (*bsdf).f90 = (*bsdf).exact;
        return;
    }
    let gain = weight * (1.0 + material.color * loss);
    (*bsdf).f0 = material.color * gain;
    (*bsdf).f90 = gain;
}

// Metal under a thin film.
fn add_filmed_metal(bsdf: ptr<function, Bsdf>, material: Material, albedo: vec2f, weight: f32) {
    let is_exact = (material.flags & CONDUCTOR) != 0u;
    let tint = select(vec3f(1.0), material.color, is_exact);
    (*bsdf).film_eta = select(index_of_reflectance(material.color), material.eta, is_exact);
    (*bsdf).film_k = material.k;
    (*bsdf).film_mean = film_reflectance((*bsdf).thin_film, facet_cosine(*bsdf, albedo), (*bsdf).film_eta, material.k);
    let gain = tint * weight * (1.0 + tint * (*bsdf).film_mean * (1.0 / (albedo.x + albedo.y) - 1.0));
    (*bsdf).f0 += (*bsdf).film_mean * gain;
    (*bsdf).f90 += (*bsdf).film_mean * gain;
    (*bsdf).film_metal = select(vec3f(0.0), gain, (*bsdf).alpha.x > 0.0);
}

// Both faces of a thin wall of glass. With all the bounces between them, they reflect 2R / (1 + R), where R is what
// one does: Stokes, "On the Intensity of the Light Reflected from or Transmitted through a Pile of Plates" (1862).
fn add_sheet(bsdf: ptr<function, Bsdf>, material: Material, eta: f32, weight: f32) {
    let single = glass_reflectance((*bsdf).thin_film, (*bsdf).outgoing.z, eta);
    let reflected = 2.0 * single / (1.0 + single);
    let albedo = albedo_of_facets(*bsdf, schlick_albedo((*bsdf).outgoing.z, material.roughness));
    let gain = weight / (albedo.x + albedo.y);
    (*bsdf).f0 += reflected * gain;
    (*bsdf).f90 += reflected * gain;
    if (*bsdf).alpha.x > 0.0 {
        (*bsdf).transmitted = material.color * (1.0 - reflected) * gain;
        (*bsdf).probabilities.z = weight * max_element(1.0 - reflected);
    } else {
        (*bsdf).through = material.color * (1.0 - reflected) * weight;
    }
    (*bsdf).probabilities.y = weight - (*bsdf).probabilities.z;
}

// The boundary of a volume.
fn add_glass(bsdf: ptr<function, Bsdf>, material: Material, boundary: MediumInterface, weight: f32) {
    if boundary.is_invisible {
        // A volume of air, such as a bubble, has nothing to show but its film.
        var reflected = vec3f(0.0);
        if has_film((*bsdf).thin_film) && material.ior == 1.0 {
            reflected = glass_reflectance((*bsdf).thin_film, (*bsdf).outgoing.z, 1.0);
            (*bsdf).f0 += reflected * weight;
            (*bsdf).f90 += reflected * weight;
        }
        (*bsdf).through = material.color * (1.0 - reflected) * weight;
        return;
    }
    if HAS_THIN_GLASS && boundary.is_thin {
        add_sheet(bsdf, material, boundary.eta, weight);
        return;
    }
    (*bsdf).glass = weight;
    if HAS_ROUGH_GLASS && (*bsdf).alpha.y > 0.0 && !(*bsdf).is_beckmann {
        (*bsdf).glass /= glass_albedo((*bsdf).outgoing.z, material.roughness, boundary.eta);
    }
    (*bsdf).eta = boundary.eta;
    (*bsdf).transmitted = material.color * (*bsdf).glass;
    (*bsdf).probabilities.z = weight;
}

// Gives a dielectric the skin of a plastic, whose `layer` is its F0 and F90. Returns the colour of its base, deepened by
// the light that the skin sends back in, again and again: Weidlich and Wilkie, "Arbitrarily Layered Micro-Facet
// Surfaces" (2007). What enters is fitted by Schlick's curve, whose mean weight is 1/21.
fn add_skin(bsdf: ptr<function, Bsdf>, material: Material, layer: vec2f, weight: f32) -> vec3f {
    let head_on = dot(layer, schlick_albedo(1.0, material.roughness));
    let slanted = dot(layer, schlick_albedo(0.3, material.roughness));
    (*bsdf).falloff = saturate((slanted - head_on) / max(schlick_weight(0.3) * (1.0 - head_on), 1e-6));
    if (material.flags & CONDUCTOR) == 0u {
        (*bsdf).exact = vec3f(material.specular * weight);
        (*bsdf).exact_eta = vec3f(material.ior);
    }
    let escaping = (1.0 - head_on) * (1.0 - (*bsdf).falloff / 21.0) / (material.ior * material.ior);
    let deepened = material.color * escaping / max(1.0 - material.color * (1.0 - escaping), vec3f(1e-6));
    return mix(material.color, deepened, material.internal_scattering);
}

// Adds the reflection of the film on a dielectric that would reflect `f0`, and returns the share that gets under it.
// All facets reflect what an average one does, so that this share is known exactly.
fn add_dielectric_film(bsdf: ptr<function, Bsdf>, material: Material, f0: vec3f, albedo: vec2f, weight: f32) -> vec3f {
    let layer = (*bsdf).thin_film;
    let reflected = film_reflectance(layer, facet_cosine(*bsdf, albedo), index_of_reflectance(f0), vec3f(0.0));
    (*bsdf).f0 += reflected * weight * layer.strength;
    (*bsdf).f90 += reflected * weight * layer.strength;
    // Unless a metal's, this is the correction for a plastic's bare skin.
    (*bsdf).exact *= select(1.0 - layer.strength, 1.0, (material.flags & CONDUCTOR) != 0u);
    return saturate(1.0 - reflected * (albedo.x + albedo.y));
}

// A specular layer over a diffuse base, which may be translucent, over a thin wall, or over some of each.
fn add_dielectric(bsdf: ptr<function, Bsdf>, material: Material, albedo: vec2f, weight: f32) {
    let f0 = min(material.f0, vec3f(1.0)) * material.specular;
    var color = material.color;
    var reflected = max_element(f0) * albedo.x + material.specular * albedo.y;
    if HAS_PLASTIC && (material.flags & PLASTIC) != 0u && weight > 0.0 {
        color = add_skin(bsdf, material, vec2f(max_element(f0), material.specular), weight);
        let is_exact = (material.flags & CONDUCTOR) == 0u;
        reflected += select(0.0, fresnel_correction(*bsdf, (*bsdf).outgoing.z).x * (*bsdf).falloff / weight, is_exact);
    }
    var entering = vec3f(max(1.0 - reflected, 0.0));
    var bare = weight;
    if has_film((*bsdf).thin_film) && weight > 0.0 {
        entering = mix(entering, add_dielectric_film(bsdf, material, f0, albedo, weight), (*bsdf).thin_film.strength);
        bare *= 1.0 - (*bsdf).thin_film.strength;
    }
    // A film's opposite colours go through a thin wall. The extension keeps them from a matte base, where they would
    // cancel the reflected ones.
    let matte = select(entering.x, min(entering.x, min(entering.y, entering.z)), HAS_IRIDESCENCE);
    let below = color * weight * entering;
    let thin = select(0.0, material.transmission, HAS_THIN_WALLS && material.medium == 0u);
    (*bsdf).f0 += f0 * bare;
    (*bsdf).f90 += material.specular * bare;
    (*bsdf).diffuse = color * weight * matte * (1.0 - thin);
    if HAS_DIFFUSE_TRANSMISSION {
        let share = weight * matte * (1.0 - thin) * material.diffuse_transmission;
        (*bsdf).translucent = material.diffuse_transmission_color * share;
        (*bsdf).diffuse *= 1.0 - material.diffuse_transmission;
    }
    (*bsdf).probabilities.x += max_element((*bsdf).diffuse) + max_element((*bsdf).translucent);
    if thin > 0.0 && (*bsdf).alpha.x > 0.0 {
        (*bsdf).transmitted = below * thin / (albedo.x + albedo.y);
        (*bsdf).probabilities.z = max_element(below) * thin;
    } else if thin > 0.0 {
        (*bsdf).through = below * thin;
    }
}

// All of a pbr material below its coat.
fn add_layers(bsdf: ptr<function, Bsdf>, material: Material, boundary: MediumInterface, under_coat: f32) {
    var arriving = under_coat;
    if HAS_SHEEN && any(material.sheen_color != vec3f(0.0)) {
        arriving = add_sheen(bsdf, material, arriving);
    }
    var albedo = schlick_albedo((*bsdf).outgoing.z, material.roughness);
    if HAS_ANISOTROPY && (*bsdf).alpha.x != (*bsdf).alpha.y {
        albedo = anisotropic_albedo((*bsdf).outgoing, (*bsdf).alpha, material.anisotropy).xy;
    }
    albedo = albedo_of_facets(*bsdf, albedo);
    (*bsdf).thin_film = film_of(material);
    let metal = arriving * material.metallic;
    add_metal(bsdf, material, albedo, metal * (1.0 - (*bsdf).thin_film.strength));
    let dielectric = arriving * (1.0 - material.metallic);
    let solid = select(0.0, material.transmission, HAS_GLASS && material.medium != 0u);
    if solid > 0.0 {
        add_glass(bsdf, material, boundary, dielectric * solid);
    }
    add_dielectric(bsdf, material, albedo, dielectric * (1.0 - solid));
    if has_film((*bsdf).thin_film) && metal > 0.0 {
        add_filmed_metal(bsdf, material, albedo, metal * (*bsdf).thin_film.strength);
    }
    (*bsdf).probabilities.y = max_element((*bsdf).f0 * albedo.x + (*bsdf).f90 * albedo.y);
    // Square roots favour the weak lobes, whose reflections of lamps are bright all the same.
    let probabilities = sqrt((*bsdf).probabilities);
    (*bsdf).probabilities = probabilities / max(dot(probabilities, vec4f(1.0)), LEAST_NORMAL);
}

// `material` has its textures applied, and `view` is the unit direction back along the ray.
fn bsdf_at(
    flat: Surface, tangent: vec4f, material: Material, view: vec3f, boundary: MediumInterface, mode: u32,
) -> Bsdf {
    let surface = with_bump(flat, material);
    var bsdf = Bsdf();
    bsdf.eta_scale = select(1.0, boundary.eta_scale, mode == RADIANCE_TRANSPORT);
    let is_black_back = HAS_ONE_SIDED && !surface.is_front && (material.flags & ONE_SIDED) != 0u;
    let is_black = is_black_back || (HAS_UNLIT && material.kind == UNLIT);
    if !HAS_GLOSS || material.kind == DIFFUSE || is_black {
        bsdf.basis = basis_around(surface.shading_normal);
        bsdf.diffuse = select(material.color, vec3f(0.0), is_black);
        bsdf.probabilities.x = 1.0;
        return bsdf;
    }
    let has_normal_map = (material.flags & NORMAL_MAPPED) != 0u;
    bsdf.basis = basis_around(mapped_normal(surface, tangent, has_normal_map, material.normal, view));
    bsdf.alpha = vec2f(alpha_of(material.roughness));
    bsdf.is_beckmann = HAS_BECKMANN && (material.flags & BECKMANN) != 0u;
    if HAS_ANISOTROPY && material.anisotropy > 0.0 && material.medium == 0u {
        let direction = tangent_space(surface, tangent) * vec3f(material.anisotropy_direction, 0.0);
        apply_anisotropy(&bsdf, direction, material.anisotropy);
    }
    bsdf.outgoing = local_view(bsdf.basis, view);
    if HAS_PBR && material.kind == PBR {
        var under_coat = 1.0;
        if HAS_CLEARCOAT && material.clearcoat > 0.0 {
            let is_mapped = (material.flags & COAT_NORMAL_MAPPED) != 0u;
            let normal = mapped_normal(flat, tangent, is_mapped, material.coat_normal, view);
            under_coat = add_coat(&bsdf, material, normal, view);
        }
        add_layers(&bsdf, material, boundary, under_coat);
    } else if HAS_SPECULAR && material.kind == METAL {
        add_metal(&bsdf, material, albedo_of_facets(bsdf, schlick_albedo(bsdf.outgoing.z, material.roughness)), 1.0);
        bsdf.probabilities.y = 1.0;
    } else if HAS_GLASS {
        add_glass(&bsdf, material, boundary, 1.0);
    }
    return bsdf;
}
