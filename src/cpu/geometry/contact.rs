//! Surfaces that touch, taken as one event.
//!
//! Twin of `shaders/geometry/contact.wgsl`, which has the reasons and sources.

use super::ray::{Hit, Ray, ray_past};
use super::surface::surface_at;
use super::trace::trace;
use crate::cpu::medium::stack::{
    Media, MediumInterface, exchange_at, interface_between, medium_interface, refilled, stated_interface, with_medium,
    without_latest, without_medium,
};
use crate::cpu::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub hit: Hit,
    pub is_joint: bool,
    pub beyond: Media,
    pub ratio: f32,
    pub start: f32,
    pub skip: u32,
    pub under: u32,
}

#[derive(Default)]
struct Gathering {
    count: u32,
    top: u32,
    is_layered: bool,
    entered: Media,
    last_medium: u32,
    last_rank: u32,
    filled: Media,
    left: Media,
}

#[inline]
fn is_in_contact_zone(scene: &Packed, ray: &Ray, hit: &Hit) -> bool {
    let zone = scene.contact_zone(hit.object);
    let point = ray.origin + hit.distance * ray.direction;
    let slack = 4.0 * (zone.thickness + ROUNDING * hit.distance);
    point.cmpge(zone.low - slack).all() && point.cmple(zone.high + slack).all()
}

fn gather_hit(scene: &Packed, gathering: &mut Gathering, contact: &mut Contact, under: u32, hit: &Hit, is_front: bool) {
    let &Material { medium, fillings, flags, .. } = scene.material(scene.object(hit.object).material);
    let (is_glass, is_unseen) = (medium != 0 && scene.medium(medium).form != SHEET, flags & UNSEEN != 0);
    let is_volume = is_glass || is_unseen;
    let rank = scene.contact_zone(hit.object).rank;
    let precedence =
        rank | flag_if(!is_volume, BOUNDS_NO_VOLUME | flag_if(is_front, FACES_RAY)) | flag_if(!is_unseen, IS_SEEN);
    if under != 0 && (precedence >= under || rank == under & RANK_BITS) {
        return;
    }
    gathering.is_layered |= gathering.count > 0 && rank != gathering.top & RANK_BITS;
    gathering.count += 1;
    if precedence >= gathering.top {
        (gathering.top, contact.hit) = (precedence, *hit);
    }
    if is_volume && fillings != 0 {
        let (left, entered) = exchange_at(fillings, is_front);
        gathering.left = if left == 0 { gathering.left } else { with_medium(gathering.left, left) };
        gathering.filled = if entered == 0 { gathering.filled } else { with_medium(gathering.filled, entered) };
    }
    if let &Medium { form: BOUNDARY, ior, .. } = scene.medium(medium) {
        contact.ratio *= if is_front { ior } else { 1.0 / ior };
    } else if is_glass && !is_front {
        gathering.left = with_medium(gathering.left, medium);
    } else if is_glass {
        let is_last = rank >= gathering.last_rank;
        let earlier = if is_last { std::mem::replace(&mut gathering.last_medium, medium) } else { medium };
        if earlier != 0 {
            gathering.entered = with_medium(gathering.entered, earlier);
        }
        gathering.last_rank = gathering.last_rank.max(rank);
    }
}

fn media_beyond(gathering: &Gathering) -> Media {
    let Gathering { entered, last_medium, mut filled, mut left, .. } = *gathering;
    let mut media = if last_medium == 0 { entered } else { with_medium(entered, last_medium) };
    while filled != 0 {
        (media, filled) = (with_medium(media, filled as u32 & 0xffff), without_latest(filled));
    }
    while left != 0 {
        (media, left) = (without_medium(media, left as u32 & 0xffff), without_latest(left));
    }
    media
}

#[inline(always)]
pub(crate) fn find_contact(scene: &Packed, ray: &Ray, media: Media) -> Contact {
    let hit = trace(scene, ray);
    let mut contact =
        Contact { hit, is_joint: false, beyond: media, ratio: 1.0, start: hit.distance, skip: hit.id, under: 0 };
    if scene.features.contacts && hit.primitive_index != NONE && !ray.any_hit && is_in_contact_zone(scene, ray, &hit) {
        contact.gather(scene, ray, media);
    }
    contact
}

impl Contact {
    /// The later turns of the shader's loop, kept out of the way of scenes in which nothing touches.
    #[inline(never)]
    fn gather(&mut self, scene: &Packed, ray: &Ray, media: Media) {
        let mut gathering = Gathering { entered: media, ..Gathering::default() };
        let (mut hit, mut search, first) = (self.hit, *ray, self.hit.distance);
        let mut is_first = true;
        while hit.primitive_index != NONE {
            let surface = surface_at(scene, ray, &hit, scene.object(hit.object));
            if std::mem::take(&mut is_first) {
                let cosine = (-surface.normal.dot(ray.direction)).max(LEAST_CONTACT_COSINE);
                search.end = ray.end.min(first + 2.0 * (surface.error_bound + ROUNDING * first) / cosine);
            }
            gather_hit(scene, &mut gathering, self, ray.under, &hit, surface.is_front);
            (search, self.start, self.skip) = (ray_past(&search, &hit), hit.distance, hit.id);
            hit = trace(scene, &search);
        }
        if gathering.top < BOUNDS_NO_VOLUME {
            (self.is_joint, self.beyond) = (gathering.count > 1, media_beyond(&gathering));
        } else if gathering.is_layered {
            (self.start, self.skip, self.under) = (first.next_down(), NONE, gathering.top);
        }
    }
}

#[inline]
pub(crate) fn ray_through(ray: &Ray, contact: &Contact) -> Ray {
    Ray { start: contact.start, skip: contact.skip, any_hit: false, under: contact.under, ..*ray }
}

#[inline(always)]
pub(crate) fn contact_interface(
    scene: &Packed,
    contact: &Contact,
    media: Media,
    &Material { medium, fillings, .. }: &Material,
    is_front: bool,
    is_spread: bool,
) -> MediumInterface {
    if contact.is_joint {
        if scene.medium(medium).form == BOUNDARY {
            return stated_interface(if scene.features.media { contact.beyond } else { media }, contact.ratio);
        }
        return interface_between(scene, media, contact.beyond, medium, is_spread);
    }
    let boundary = medium_interface(scene, media, medium, is_front, is_spread);
    MediumInterface { beyond: refilled(boundary.beyond, fillings, is_front), ..boundary }
}
