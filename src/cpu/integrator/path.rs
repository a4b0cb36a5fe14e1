//! The path tracer.
//!
//! Twin of `shaders/integrator/path.wgsl`, which has the reasons and sources.

use super::shade_background::shade_background;
use super::shade_medium::{is_in_medium, shade_medium};
use super::shade_shadow::shade_shadow;
use super::shade_surface::shade_surface;
use super::state::{PathState, ShadowState};
use crate::cpu::geometry::contact::Contact;
use crate::cpu::geometry::ray::Ray;
use crate::cpu::medium::stack::{Media, transmittance};
use crate::cpu::prelude::*;

#[inline]
pub(crate) fn has_shadow_ray(shadow: &Option<ShadowState>) -> bool {
    shadow.is_some()
}

#[inline]
pub(crate) fn has_ended(path: &PathState, shadow: &Option<ShadowState>) -> bool {
    !path.is_active && !has_shadow_ray(shadow)
}

#[inline]
pub(crate) fn next_ray(path: &PathState, shadow: &Option<ShadowState>) -> Ray {
    shadow.as_ref().map_or(path.ray, |shadow| shadow.ray)
}

#[inline]
pub(crate) fn next_media(path: &PathState, shadow: &Option<ShadowState>) -> Media {
    shadow.as_ref().map_or(path.media, |shadow| shadow.media)
}

#[inline(always)]
pub(crate) fn advance_path(
    scene: &Packed,
    path: &mut PathState,
    shadow: Option<ShadowState>,
    ray: &Ray,
    contact: &Contact,
) -> Option<ShadowState> {
    if let Some(shadow) = shadow {
        let onward = shade_shadow(scene, path, shadow, ray, contact);
        return if scene.features.media && onward.is_none() { path.waiting.take() } else { onward };
    }
    if is_in_medium(scene, path) {
        return path.advance_in_medium(scene, *ray, *contact);
    }
    if scene.features.absorption {
        path.throughput *= transmittance(scene, path.media, contact.hit.distance - ray.start);
    }
    if contact.hit.primitive_index == NONE {
        shade_background(scene, path, ray);
        return None;
    }
    shade_surface(scene, path, ray, contact)
}

impl PathState {
    /// The rest of the shader's `advance_path`, kept out of the way of scenes without media.
    #[inline(never)]
    fn advance_in_medium(&mut self, scene: &Packed, ray: Ray, contact: Contact) -> Option<ShadowState> {
        let (event, whole) = (shade_medium(scene, self, &ray, &contact.hit), Ray { end: FAR, ..ray });
        if event.arrives && contact.hit.primitive_index == NONE {
            shade_background(scene, self, &whole);
        } else if event.arrives {
            self.waiting = shade_surface(scene, self, &whole, &contact);
        }
        event.shadow.or_else(|| self.waiting.take())
    }
}
