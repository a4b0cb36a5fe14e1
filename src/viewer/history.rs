//! The changes that a user makes to a scene, and the way back and forth through them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::scene::{Daylight, MaterialKind};
use crate::{Integrator, Material, Scene, Settings, ToneMap};

const MOST_STEPS: usize = 1000;

/// All that undoing restores. The camera is no part of it.
#[derive(Clone)]
pub(super) struct Edits {
    pub materials: Arc<Vec<Material>>,
    /// The indices of objects.
    pub hidden: BTreeSet<usize>,
    look: (Integrator, u32, f32, ToneMap, f64),
    pub daylight: Option<Daylight>,
}

impl Edits {
    pub fn of(scene: &Scene, hidden: &BTreeSet<usize>) -> Self {
        let Settings { integrator, max_bounces, exposure, tonemap, .. } = scene.settings;
        let look = (integrator, max_bounces, exposure, tonemap, scene.environment.rotation);
        let daylight = scene.environment.as_daylight().copied();
        Self { materials: scene.materials.clone(), hidden: hidden.clone(), look, daylight }
    }

    /// All but the hidden objects and the daylight, which are the caller's to restore.
    pub fn restore(&self, scene: &mut Scene) {
        let Scene { settings, environment, .. } = scene;
        (settings.integrator, settings.max_bounces, settings.exposure, settings.tonemap, environment.rotation) =
            self.look;
        scene.materials = self.materials.clone();
    }

    pub fn has_contents_of(&self, other: &Self) -> bool {
        let is_alike = || !self.materials.iter().zip(other.materials.iter()).any(|(own, other)| differ(own, other));
        self.hidden == other.hidden && (Arc::ptr_eq(&self.materials, &other.materials) || is_alike())
    }
}

impl PartialEq for Edits {
    fn eq(&self, other: &Self) -> bool {
        (self.look, self.daylight) == (other.look, other.daylight) && self.has_contents_of(other)
    }
}

/// Leaves out the textures, which the window cannot change and which are too large to compare in every frame.
pub(super) fn differ(one: &Material, other: &Material) -> bool {
    let [one, other] = [one.clone(), other.clone()].map(|mut material| {
        if let MaterialKind::Pbr(pbr) = &mut material.kind {
            pbr.textures.clear();
        }
        material
    });
    one != other
}

pub(super) struct History {
    steps: Vec<Edits>,
    /// The index of the step on show.
    now: usize,
}

impl History {
    pub fn new(first: Edits) -> Self {
        Self { steps: vec![first], now: 0 }
    }

    /// Makes `edits` a step if they are new, and then there is nothing to redo.
    pub fn record(&mut self, edits: Edits) {
        if edits != self.steps[self.now] {
            self.steps.truncate(self.now + 1);
            self.steps.drain(..self.steps.len().saturating_sub(MOST_STEPS));
            self.now = self.steps.len();
            self.steps.push(edits);
        }
    }

    pub fn can_go(&self, by: isize) -> bool {
        self.now.checked_add_signed(by).is_some_and(|step| step < self.steps.len())
    }

    /// Goes forwards or back by that many steps, if there are as many.
    pub fn go(&mut self, by: isize) -> &Edits {
        if self.can_go(by) {
            self.now = self.now.saturating_add_signed(by);
        }
        &self.steps[self.now]
    }
}
