//! What the window asks of the thread that traces.

use std::sync::Arc;

use super::preview::Preview;
use super::saving::{PictureRequest, ProbeRequest};
use crate::pack::Packed;
use crate::{Scene, Settings};

pub(super) enum Order {
    Trace(Box<Job>),
    /// The window has lost its picture, along with its device.
    ShowAgain,
    /// Holds back all but saving, until the next `Pause(false)`.
    Pause(bool),
    Save(PictureRequest),
    Probe(Box<ProbeRequest>),
}

/// A scene to trace.
#[derive(Clone)]
pub(super) struct Job {
    /// Comes back in each picture, to tell which scene it shows.
    pub number: u64,
    pub scene: Scene,
    pub preview: Preview,
    /// A packed scene with the same objects.
    pub base: Packed,
}

/// Whether samples of one scene are no use for the other.
pub(super) fn needs_restart(old: &Scene, new: &Scene) -> bool {
    let Settings { samples, exposure, tonemap, .. } = old.settings;
    Settings { samples, exposure, tonemap, ..new.settings.clone() } != old.settings
        || old.camera != new.camera
        || !old.environment.is_copy_of(&new.environment)
        || !Arc::ptr_eq(&old.materials, &new.materials)
        || !Arc::ptr_eq(&old.objects, &new.objects)
        || !Arc::ptr_eq(&old.lights, &new.lights)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Environment, SceneBuilder, ToneMap};

    #[test]
    fn only_what_changes_the_samples_restarts_the_render() {
        let scene = SceneBuilder::new().build().unwrap();
        let restarts = |change: fn(&mut Scene)| {
            let mut changed = scene.clone();
            change(&mut changed);
            needs_restart(&scene, &changed)
        };
        assert!(!restarts(|scene| scene.settings.exposure = 2.0));
        assert!(!restarts(|scene| scene.settings.tonemap = ToneMap::Agx));
        assert!(!restarts(|scene| scene.settings.samples = 9999));
        assert!(restarts(|scene| scene.settings.max_bounces = 1));
        assert!(restarts(|scene| scene.camera = Some(scene.camera())));
        assert!(restarts(|scene| scene.environment.rotation = 90.0));
        assert!(restarts(|scene| scene.environment = Environment::daylight(30.0, 0.0, 3.0)));
        assert!(restarts(|scene| Arc::make_mut(&mut scene.materials)[0].emission.x = 1.0));
    }
}
