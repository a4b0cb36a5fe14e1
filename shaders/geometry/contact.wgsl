// Surfaces that touch, taken as one event.
//
// Where glass rests on a floor or a label lies on a wall, rounding decides which a ray finds first, and the next ray
// starts beyond both. So within an object's `ContactZone`, all hits within rounding of the first are gathered, and one
// of them shades: any surface before the boundary of a volume, a front before a back, and then by rank. Boundaries of
// volumes are crossed all at once, and those that cannot be seen come last.
//
// Twin: src/cpu/geometry/contact.rs
// Uses: geometry/ray, geometry/surface, geometry/trace, medium/stack, prelude/scene, prelude/tables, prelude/types

// The bits of a surface's precedence, above its object's rank.
const BOUNDS_NO_VOLUME: u32 = 0x80000000u;
const FACES_RAY: u32 = 0x40000000u;
const IS_SEEN: u32 = 0x20000000u;
const RANK_BITS: u32 = 0x1fffffffu;
// A ray that grazes still more is taken to be this steep, which keeps its search short.
const LEAST_CONTACT_COSINE: f32 = 0.002;

// What a ray meets first.
struct Contact {
    // The surface that shades, or a miss.
    hit: Hit,
    // Whether several volumes begin or end there. The ray would then go on within `beyond`.
    is_joint: bool,
    beyond: vec4u,
    // The product of the ratios of those that state their indices.
    ratio: f32,
    // For a ray that goes straight on: its `start`, `skip` and `under`.
    start: f32,
    skip: u32,
    under: u32,
}

// The hits that are gathered so far.
struct Gathering {
    count: u32,
    // The highest precedence, and whether there is another object under it.
    top: u32,
    is_layered: bool,
    // The volume of the highest rank is entered last, so that it fills the overlap.
    entered: vec4u,
    last_medium: u32,
    last_rank: u32,
    // Participating media are entered after the glass that holds them.
    filled: vec4u,
    left: vec4u,
}

fn is_in_contact_zone(ray: Ray, hit: Hit) -> bool {
    let zone = load_contact_zone(hit.object);
    let point = ray.origin + hit.distance * ray.direction;
    let slack = 4.0 * (zone.thickness + ROUNDING * hit.distance);
    return all(point >= zone.low - slack) && all(point <= zone.high + slack);
}

// Leaves out what the ray has passed in this place already, and that object's other faces.
fn gather_hit(gathering: ptr<function, Gathering>, contact: ptr<function, Contact>, under: u32, hit: Hit, is_front: bool) {
    let material = load_material(load_object(hit.object).material);
    let medium = material.medium;
    let is_glass = medium != 0u && load_medium(medium).form != SHEET;
    let is_unseen = HAS_MEDIA && (material.flags & UNSEEN) != 0u;
    let is_volume = is_glass || is_unseen;
    let rank = load_contact_zone(hit.object).rank;
    let kind = select(BOUNDS_NO_VOLUME | select(0u, FACES_RAY, is_front), 0u, is_volume) | select(IS_SEEN, 0u, is_unseen);
    let precedence = rank | kind;
    if under != 0u && (precedence >= under || rank == (under & RANK_BITS)) {
        return;
    }
    if (*gathering).count > 0u && rank != ((*gathering).top & RANK_BITS) {
        (*gathering).is_layered = true;
    }
    (*gathering).count++;
    if precedence >= (*gathering).top {
        (*gathering).top = precedence;
        (*contact).hit = hit;
    }
    if HAS_MEDIA && is_volume {
        let exchange = exchange_at(material.fillings, is_front);
        (*gathering).left = select(with_medium((*gathering).left, exchange.x), (*gathering).left, exchange.x == 0u);
        (*gathering).filled = select(with_medium((*gathering).filled, exchange.y), (*gathering).filled, exchange.y == 0u);
    }
    if HAS_BOUNDARIES && load_medium(medium).form == BOUNDARY {
        (*contact).ratio *= select(1.0 / load_medium(medium).ior, load_medium(medium).ior, is_front);
    } else if is_glass && !is_front {
        (*gathering).left = with_medium((*gathering).left, medium);
    } else if is_glass {
        let is_last = rank >= (*gathering).last_rank;
        let earlier = select(medium, (*gathering).last_medium, is_last);
        (*gathering).entered = select(with_medium((*gathering).entered, earlier), (*gathering).entered, earlier == 0u);
        (*gathering).last_medium = select((*gathering).last_medium, medium, is_last);
        (*gathering).last_rank = max((*gathering).last_rank, rank);
    }
}

fn media_beyond(gathering: Gathering) -> vec4u {
    var media = select(with_medium(gathering.entered, gathering.last_medium), gathering.entered, gathering.last_medium == 0u);
    for (var filled = gathering.filled; HAS_MEDIA && filled.x != 0u; filled = without_latest(filled)) {
        media = with_medium(media, filled.x & 0xffffu);
    }
    for (var left = gathering.left; left.x != 0u; left = without_latest(left)) {
        media = without_medium(media, left.x & 0xffffu);
    }
    return media;
}

// Traces a ray that is within `media`. This is the integrators' one call to `trace`.
fn find_contact(ray: Ray, media: vec4u) -> Contact {
    var contact = Contact();
    var gathering = Gathering(0u, 0u, false, media, 0u, 0u, vec4u(0u), vec4u(0u));
    var search = ray;
    var first = 0.0;
    loop {
        let hit = trace(search);
        let is_first = !HAS_CONTACTS || first == 0.0;
        if is_first {
            contact = Contact(hit, false, media, 1.0, hit.distance, hit.id, 0u);
        }
        if !HAS_CONTACTS || hit.primitive_index == NONE || (is_first && (ray.any_hit || !is_in_contact_zone(ray, hit))) {
            break;
        }
        let surface = surface_at(ray, hit, load_object(hit.object));
        if is_first {
            first = hit.distance;
            let cosine = max(-dot(surface.normal, ray.direction), LEAST_CONTACT_COSINE);
            search.end = min(ray.end, first + 2.0 * (surface.error_bound + ROUNDING * first) / cosine);
        }
        gather_hit(&gathering, &contact, ray.under, hit, surface.is_front);
        search = ray_past(search, hit);
        contact.start = hit.distance;
        contact.skip = hit.id;
    }
    if HAS_CONTACTS && gathering.top < BOUNDS_NO_VOLUME {
        contact.is_joint = gathering.count > 1u;
        contact.beyond = media_beyond(gathering);
    } else if HAS_CONTACTS && gathering.is_layered {
        // One float before the first hit, so that the same ones are found again.
        contact.start = bitcast<f32>(bitcast<u32>(first) - 1u);
        contact.skip = NONE;
        contact.under = gathering.top;
    }
    return contact;
}

// The same ray, going on through the surface that shades: to the next in that place, or else past them all.
fn ray_through(ray: Ray, contact: Contact) -> Ray {
    return Ray(ray.origin, ray.direction, contact.start, ray.end, contact.skip, false, contact.under);
}

// What lies on the two sides of a contact whose shading surface has this `material`.
fn contact_interface(
    contact: Contact, media: vec4u, material: Material, is_front: bool, is_spread: bool,
) -> MediumInterface {
    let medium = material.medium;
    if HAS_CONTACTS && (HAS_GLASS || HAS_MEDIA) && contact.is_joint {
        if HAS_BOUNDARIES && load_medium(medium).form == BOUNDARY {
            return stated_interface(select(media, contact.beyond, HAS_MEDIA), contact.ratio);
        }
        return interface_between(media, contact.beyond, medium, is_spread);
    }
    var boundary = medium_interface(media, medium, is_front, is_spread);
    boundary.beyond = refilled(boundary.beyond, material.fillings, is_front);
    return boundary;
}
