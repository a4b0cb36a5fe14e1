// The surface at a hit, and the rays that leave it. Twin of src/cpu/surface.rs.

const ROUNDING = 1.0 / 2097152.0;

struct Spot {
    point: vec3f,
    normal: vec3f,
    margin: f32,
}

struct Surface {
    point: vec3f,
    normal: vec3f,
    shading_normal: vec3f,
    lift: vec3f,
    margin: f32,
    is_front: bool,
    is_flat: bool,
    id: u32,
}

struct Departure {
    origin: vec3f,
    direction: vec3f,
    skip: u32,
    media: vec4u,
}

fn instance_margin(object: Object, point: vec3f) -> f32 {
    if !is_instanced(object) {
        return 0.0;
    }
    let transform = load_transform(object.transform);
    let center = vec3f(transform.to_world_x.w, transform.to_world_y.w, transform.to_world_z.w);
    return 2.0 * ROUNDING * max_element(abs(point) + abs(center));
}

fn flat_spot(placed: Primitive, object: Object, uv: vec2f) -> Spot {
    let point = placed.a + uv.x * placed.b + uv.y * placed.c;
    let normal = flat_normal(placed, object);
    let size = abs(point) + abs(placed.a) + abs(placed.b) + abs(placed.c);
    let margin = ROUNDING * (dot(abs(normal), size) + max_element(size) / 1024.0);
    return Spot(point, normal, margin + instance_margin(object, point));
}

fn round_spot(primitive: Primitive, object: Object, near: vec3f) -> Spot {
    var core = primitive.a;
    if HAS_CAPSULES && kind_of(primitive) == CAPSULE {
        core += primitive.c * saturate(dot(near - primitive.a, primitive.c) / length_squared(primitive.c));
    }
    let normal = normalize_or_zero(near - core);
    let point = core + normal * primitive.b.x;
    let margin = ROUNDING * (max_element(abs(primitive.a) + abs(primitive.c)) + primitive.b.x);
    if !is_instanced(object) {
        return Spot(point, normal, margin);
    }
    let transform = load_transform(object.transform);
    let placed = to_world(transform, vec4f(point, 1.0));
    let turned = normal_to_world(transform, normal);
    let stretch = dot(turned, to_world(transform, vec4f(normal, 0.0)));
    return Spot(placed, turned, margin * stretch + instance_margin(object, placed));
}

fn vertex_attributes(object: Object, id: u32, flag: u32) -> mat3x4f {
    let first = object.first_vertex + countOneBits(object.flags & ATTRIBUTES & (flag - 1u));
    let corners = load_corners(object.first_corners + id - object.first_id).xyz + first;
    return mat3x4f(load_vertex(corners.x), load_vertex(corners.y), load_vertex(corners.z));
}

fn smooth_shading(surface: ptr<function, Surface>, placed: Primitive, object: Object, normals: mat3x4f, weights: vec3f) {
    var a = normals[0].xyz;
    var b = normals[1].xyz;
    var c = normals[2].xyz;
    if HAS_TRANSFORMS && object.transform != NONE {
        let transform = load_transform(object.transform);
        a = normal_to_world(transform, a);
        b = normal_to_world(transform, b);
        c = normal_to_world(transform, c);
    }
    let blended = mat3x3f(a, b, c) * weights;
    let agreement = dot(blended, (*surface).normal);
    if abs(agreement) < 1e-4 {
        return;
    }
    let side = select(1.0, -1.0, agreement < 0.0);
    (*surface).shading_normal = normalize(blended) * side;
    let offset = weights.y * placed.b + weights.z * placed.c;
    let depths = -side * vec3f(dot(offset, a), dot(offset - placed.b, b), dot(offset - placed.c, c));
    (*surface).lift = mat3x3f(a, b, c) * (max(depths, vec3f(0.0)) * weights * side);
}

fn surface_at(ray: Ray, hit: Hit, object: Object) -> Surface {
    let primitive = load_primitive(hit.slot);
    let is_flat = !(HAS_SPHERES || HAS_CAPSULES) || kind_of(primitive) < SPHERE;
    var placed = primitive;
    var near = ray.origin + hit.distance * ray.direction;
    var spot: Spot;
    if is_flat {
        placed = flat_in_world(primitive, object);
        spot = flat_spot(placed, object, hit.uv);
        if hit.distance < max_element(abs(placed.b) + abs(placed.c)) {
            spot.point = near - spot.normal * dot(near - placed.a, spot.normal);
        }
    } else {
        if is_instanced(object) {
            near = to_object(load_transform(object.transform), vec4f(near, 1.0));
        }
        spot = round_spot(primitive, object, near);
    }
    let is_front = dot(spot.normal, ray.direction) < 0.0;
    let normal = select(-spot.normal, spot.normal, is_front);
    var surface = Surface(spot.point, normal, normal, vec3f(0.0), spot.margin, is_front, is_flat, hit.id);
    if HAS_NORMALS && (object.flags & WITH_NORMALS) != 0u {
        let weights = vec3f(1.0 - hit.uv.x - hit.uv.y, hit.uv);
        smooth_shading(&surface, placed, object, vertex_attributes(object, hit.id, WITH_NORMALS), weights);
    }
    return surface;
}

fn depart(surface: Surface, direction: vec3f, transmitted: bool, media: vec4u) -> Departure {
    let side = select(surface.normal, -surface.normal, transmitted);
    let is_clear = dot(direction, side) > 0.0;
    let lift = select(surface.lift, vec3f(0.0), is_clear || transmitted);
    let cannot_return = is_clear && (surface.is_flat || surface.is_front != transmitted);
    return Departure(surface.point + side * surface.margin + lift, direction, select(NONE, surface.id, cannot_return), media);
}

fn ray_from(departure: Departure) -> Ray {
    return Ray(departure.origin, departure.direction, 0.0, FAR, departure.skip, false);
}

fn ray_past(ray: Ray, hit: Hit) -> Ray {
    return Ray(ray.origin, ray.direction, hit.distance, ray.end, hit.id, false);
}
