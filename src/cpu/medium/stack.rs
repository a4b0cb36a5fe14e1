//! The volumes that a ray is in, such as ice in water in a glass.
//!
//! Twin of `shaders/medium/stack.wgsl`, which has the reasons and sources.

use glam::Vec3;

use crate::cpu::prelude::*;

pub(crate) type Media = u128;

#[derive(Clone, Copy)]
pub(crate) struct MediumInterface {
    pub beyond: Media,
    pub eta: f32,
    pub eta_scale: f32,
    pub is_invisible: bool,
    pub is_thin: bool,
}

pub(crate) fn with_medium(media: Media, medium: u32) -> Media {
    media << 16 | Media::from(medium)
}

pub(crate) fn without_latest(media: Media) -> Media {
    media >> 16
}

pub(crate) fn without_medium(media: Media, medium: u32) -> Media {
    let (mut later, mut rest) = (0, media);
    while rest != 0 && rest as u32 & 0xffff != medium {
        (later, rest) = (with_medium(later, 0xffff), without_latest(rest));
    }
    media & later | without_latest(media) & !later
}

#[inline]
pub(crate) fn holds_medium(media: Media, medium: u32) -> bool {
    media != 0 && without_medium(media, medium) != media
}

pub(crate) fn exchange_at(fillings: u32, entering: bool) -> (u32, u32) {
    if entering { (fillings >> 16, fillings & 0xffff) } else { (fillings & 0xffff, fillings >> 16) }
}

#[inline(always)]
pub(crate) fn refilled(media: Media, fillings: u32, entering: bool) -> Media {
    if fillings == 0 {
        return media;
    }
    match exchange_at(fillings, entering) {
        (left, 0) => without_medium(media, left),
        (left, entered) => with_medium(without_medium(media, left), entered),
    }
}

pub(crate) fn dominant_medium(scene: &Packed, media: Media) -> &Medium {
    let (mut dominant, mut rest) = (scene.medium(media as u32 & 0xffff), without_latest(media));
    while rest != 0 {
        let medium = scene.medium(rest as u32 & 0xffff);
        if medium.priority > dominant.priority {
            dominant = medium;
        }
        rest = without_latest(rest);
    }
    dominant
}

#[inline]
pub(crate) fn is_in_glass(scene: &Packed, media: Media) -> bool {
    media != 0 && (!scene.features.media || dominant_medium(scene, media).form != FILLING)
}

pub(crate) fn interface_between(
    scene: &Packed,
    before: Media,
    beyond: Media,
    medium: u32,
    is_spread: bool,
) -> MediumInterface {
    let (near, far) = (dominant_medium(scene, before).ior, dominant_medium(scene, beyond).ior);
    let eta = far / near;
    let mut boundary = MediumInterface { beyond, eta, eta_scale: eta * eta, is_invisible: far == near, is_thin: false };
    if scene.medium(medium).form == PANE {
        (boundary.eta_scale, boundary.is_thin) = (1.0, is_spread && !is_in_glass(scene, before));
        boundary.is_invisible |= is_spread && is_in_glass(scene, before);
    }
    boundary
}

pub(crate) fn stated_interface(media: Media, eta: f32) -> MediumInterface {
    MediumInterface { beyond: media, eta, eta_scale: eta * eta, is_invisible: (eta - 1.0).abs() < 1e-6, is_thin: false }
}

#[inline(always)]
pub(crate) fn medium_interface(
    scene: &Packed,
    media: Media,
    medium: u32,
    entering: bool,
    is_spread: bool,
) -> MediumInterface {
    if medium == 0 {
        return MediumInterface { beyond: media, eta: 1.0, eta_scale: 1.0, is_invisible: false, is_thin: false };
    }
    if let &Medium { form: BOUNDARY, ior, .. } = scene.medium(medium) {
        return stated_interface(media, if entering { ior } else { 1.0 / ior });
    }
    let within = with_medium(media, medium);
    if scene.medium(medium).form == SHEET {
        let boundary = interface_between(scene, media, within, medium, is_spread);
        return MediumInterface { beyond: media, eta_scale: 1.0, is_thin: true, ..boundary };
    }
    let beyond = if entering { within } else { without_medium(media, medium) };
    if !entering && beyond == media {
        return MediumInterface { eta_scale: 1.0, ..interface_between(scene, within, beyond, medium, is_spread) };
    }
    interface_between(scene, media, beyond, medium, is_spread)
}

#[inline]
pub(crate) fn transmittance(scene: &Packed, media: Media, length: f32) -> Vec3 {
    if !scene.features.absorption || !is_in_glass(scene, media) {
        return Vec3::ONE;
    }
    (-(dominant_medium(scene, media).absorption * length.min(1e20)).min(Vec3::splat(100.0))).exp()
}
