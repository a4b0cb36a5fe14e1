// Samples one lamp or one emitting primitive. `emitter_pdf` gives the same density for a point that a ray has hit,
// which MIS needs; no ray can hit a lamp. Densities are per steradian, as seen from `point`. Unlit materials are not
// among the emitters, so `emission` is all the radiance here.
//
// Twin: src/cpu/light/emitters.rs
// Uses: geometry/instance, geometry/ray, geometry/shapes, geometry/surface, light/emission, light/sample, math/basis
// Uses: math/vector, prelude/scene, prelude/tables, prelude/types, sampling/warp, texture/mapping, texture/material

// Below this many steradians, sampling by area is as good, and sampling by solid angle loses its precision.
const LEAST_SOLID_ANGLE: f32 = 0.02;

// A near triangle or quad, as the triangles abc and adc on the unit sphere.
struct SphericalQuad {
    a: vec3f,
    b: vec3f,
    c: vec3f,
    d: vec3f,
    // Their solid angles. Both are zero if the shape is to be sampled by area instead.
    angles: vec2f,
}

// A point that was chosen on a primitive, its coordinates there if that is flat, and its density.
struct ShapeSample {
    on_shape: SurfacePoint,
    uv: vec2f,
    pdf: f32,
}

// A point or spot light, with the cone and the range of KHR_lights_punctual.
fn sample_lamp(lamp: Lamp, point: vec3f) -> LightSample {
    let offset = lamp.position - point;
    let squared = length_squared(offset);
    let direction = normalize_or_zero(offset);
    // 1 - cosine, from the chord: in a narrow beam the cosine itself has too few digits left.
    let versine = 0.5 * length_squared(direction + lamp.direction);
    let cone = saturate(lamp.cone_offset - versine * lamp.cone_scale);
    let ranged = squared * lamp.inverse_range * lamp.inverse_range;
    let falloff = cone * cone * saturate(1.0 - ranged * ranged) / max(squared, LEAST_NORMAL);
    return LightSample(direction, lamp.intensity * falloff, 1.0, lamp.position, false, true, 0u);
}

// From a density per area to one per steradian: times distance², over the cosine at the light. Zero unless `point` is
// in front.
fn area_pdf(point: vec3f, on_shape: SurfacePoint, density: f32) -> f32 {
    let offset = point - on_shape.point;
    let height = dot(offset, on_shape.normal);
    let squared = length_squared(offset);
    return select(0.0, density * squared * (sqrt(squared) / height), height > on_shape.error_bound);
}

// One over the area.
fn flat_density(placed: Primitive) -> f32 {
    let kind = kind_of(placed);
    let span = cross(placed.b, placed.c);
    return select(select(1.0, 1.0 / PI, kind == DISK), 2.0, kind == TRIANGLE) / dot(span, normalize_or_zero(span));
}

// A shape that is farther than about twice its size is sampled by area.
fn spherical_quad(point: vec3f, placed: Primitive) -> SphericalQuad {
    let kind = kind_of(placed);
    let corner = placed.a - point;
    let size = length_squared(placed.b) + length_squared(placed.c);
    if kind == DISK || length_squared(corner + (placed.b + placed.c) / 2.0) > 2.0 * size {
        return SphericalQuad();
    }
    let d = normalize_or_zero(corner + placed.c);
    let c = select(d, normalize_or_zero(corner + placed.b + placed.c), kind == QUAD);
    var quad = SphericalQuad(normalize_or_zero(corner), normalize_or_zero(corner + placed.b), c, d, vec2f(0.0));
    let angles = vec2f(solid_angle(quad.a, quad.b, c), select(0.0, solid_angle(quad.a, d, c), kind == QUAD));
    quad.angles = select(vec2f(0.0), angles, angles.x + angles.y > LEAST_SOLID_ANGLE);
    return quad;
}

fn flat_pdf(point: vec3f, placed: Primitive, quad: SphericalQuad, on_shape: SurfacePoint) -> f32 {
    let by_area = area_pdf(point, on_shape, flat_density(placed));
    let angle = quad.angles.x + quad.angles.y;
    return select(by_area, 1.0 / angle, angle > 0.0 && by_area > 0.0);
}

// A near triangle or quad is sampled by solid angle, where sampling by area is noisy. Far ones and disks go by area.
fn sample_flat(point: vec3f, placed: Primitive, object: Object, double_sided: bool, random: vec2f) -> ShapeSample {
    let quad = spherical_quad(point, placed);
    let part = random.x * (quad.angles.x + quad.angles.y);
    var uv = random;
    if quad.angles.x > 0.0 {
        let in_first = part <= quad.angles.x;
        let apex = select(quad.d, quad.b, in_first);
        let angle = select(part - quad.angles.x, part, in_first);
        let direction = sample_solid_angle(quad.a, apex, quad.c, angle, random.y);
        uv = saturate(intersect_flat(LocalRay(point, direction, vec3f(0.0), vec3f(0.0)), placed, PLANE).uv);
    } else if kind_of(placed) == TRIANGLE {
        uv = sample_triangle(random);
    } else if kind_of(placed) == DISK {
        uv = sample_disk(random);
    }
    var on_shape = flat_point(placed, object, uv);
    if double_sided && dot(point - on_shape.point, on_shape.normal) < 0.0 {
        on_shape.normal = -on_shape.normal;
    }
    return ShapeSample(on_shape, uv, flat_pdf(point, placed, quad, on_shape));
}

// Of the cone that the sphere fills. Zero from within it or on it.
fn sphere_versine(point: vec3f, sphere: Primitive) -> f32 {
    let sine_squared = sphere.b.x * sphere.b.x / length_squared(sphere.a - point);
    return select(0.0, sine_squared / (1.0 + sqrt(max(1.0 - sine_squared, 0.0))), sine_squared < 0.99999);
}

fn sphere_pdf(versine: f32) -> f32 {
    return select(0.0, 1.0 / (TAU * versine), versine > 0.0);
}

// Even over that cone.
fn sample_sphere(point: vec3f, sphere: Primitive, object: Object, random: vec2f) -> ShapeSample {
    let versine = sphere_versine(point, sphere);
    let offset = sphere.a - point;
    let direction = sample_cone(normalize_or_zero(offset), versine, random);
    let aside = direction * dot(offset, direction) - offset;
    let depth = sqrt(max(sphere.b.x * sphere.b.x - length_squared(aside), 0.0));
    let on_shape = round_point(sphere, object, sphere.a + aside - direction * depth);
    return ShapeSample(on_shape, vec2f(0.0), sphere_pdf(versine));
}

// Even over the capsule's own surface, which a stretch then thins out where the world's normal is `normal`.
fn capsule_density(capsule: Primitive, object: Object, normal: vec3f) -> f32 {
    let density = 1.0 / (TAU * capsule.b.x * (2.0 * capsule.b.x + length(capsule.c)));
    if !is_instanced(object) {
        return density;
    }
    let transform = load_transform(object.transform);
    let rows = mat3x3f(transform.to_world_x.xyz, transform.to_world_y.xyz, transform.to_world_z.xyz);
    return density * length(rows * normal) / abs(determinant(rows));
}

// By area. Equal heights have equal areas, on the caps as on the side. A stretched sphere is a capsule of no length.
fn sample_capsule(point: vec3f, capsule: Primitive, object: Object, random: vec2f) -> ShapeSample {
    let radius = capsule.b.x;
    let span = length(capsule.c);
    let height = random.y * (span + 2.0 * radius) - radius;
    let into_cap = height - clamp(height, 0.0, span);
    let around = from_angle(TAU * random.x - PI) * sqrt(max(radius * radius - into_cap * into_cap, 0.0));
    let axis = select(vec3f(0.0, 0.0, 1.0), capsule.c / span, span > 0.0);
    let on_shape = round_point(capsule, object, capsule.a + basis_around(axis) * vec3f(around, height));
    let pdf = area_pdf(point, on_shape, capsule_density(capsule, object, on_shape.normal));
    return ShapeSample(on_shape, vec2f(0.0), pdf);
}

// A sample of one leaf of the light tree. Its pdf does not yet include the choice of that leaf.
fn sample_emitter(emitter: Emitter, point: vec3f, random: vec2f) -> LightSample {
    if HAS_LAMPS && emitter.object == NONE {
        return sample_lamp(load_lamp(emitter.source), point);
    }
    let primitive = load_primitive(emitter.source);
    let object = load_object(emitter.object);
    var material = load_material(object.material);
    var sampled = ShapeSample();
    if HAS_FLAT_EMITTERS && kind_of(primitive) < SPHERE {
        let double_sided = HAS_PBR && (material.flags & DOUBLE_SIDED) != 0u;
        sampled = sample_flat(point, flat_in_world(primitive, object), object, double_sided, random);
    } else if HAS_SPHERE_EMITTERS && kind_of(primitive) == SPHERE && !is_instanced(object) {
        sampled = sample_sphere(point, primitive, object, random);
    } else if HAS_CAPSULE_EMITTERS {
        sampled = sample_capsule(point, primitive, object, random);
    } else {
        return LightSample();
    }
    let on_shape = sampled.on_shape;
    let offset = on_shape.point - point;
    let direction = normalize_or_zero(offset);
    let hit = Hit(length(offset), sampled.uv, emitter.source, emitter.id, emitter.object);
    if HAS_PBR {
        // A coat's texture may repeat the texel of any slot before it.
        let wanted = select(EMISSION_SLOTS, EVERY_SLOT, HAS_COATED_EMISSION && material.clearcoat > 0.0);
        material = material_at(ShadingPoint(hit, on_shape.point, on_shape.normal), object, material, wanted);
    }
    // The shadow ray ends just off the emitter, or the emitter would block it: by its error bound, by whatever touches
    // it, and by the rounding over the ray's length.
    let clearance = on_shape.error_bound + contact_thickness(emitter.object) + 2.0 * ROUNDING * hit.distance;
    let end = on_shape.point + on_shape.normal * clearance;
    let ray = Ray(point, direction, 0.0, FAR, NONE, false, 0u);
    let share = coverage(material) * through_coat(ray, hit, object, material);
    return LightSample(direction, material.emission * share, sampled.pdf, end, false, false, 0u);
}

// The density with which `sample_emitter` chooses `on_shape`.
fn emitter_pdf(primitive: Primitive, object: Object, point: vec3f, on_shape: SurfacePoint) -> f32 {
    if HAS_FLAT_EMITTERS && kind_of(primitive) < SPHERE {
        let placed = flat_in_world(primitive, object);
        return flat_pdf(point, placed, spherical_quad(point, placed), on_shape);
    }
    if HAS_SPHERE_EMITTERS && kind_of(primitive) == SPHERE && !is_instanced(object) {
        return sphere_pdf(sphere_versine(point, primitive));
    }
    if HAS_CAPSULE_EMITTERS {
        return area_pdf(point, on_shape, capsule_density(primitive, object, on_shape.normal));
    }
    return 0.0;
}
