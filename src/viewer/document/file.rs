//! Writes a document's changes to its file, and keeps them when that is read again.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::Document;
use crate::pack::Packed;
use crate::viewer::history::{Edits, differ};
use crate::viewer::loaded::{Loaded, stamps};
use crate::viewer::shot::{self, Shot};
use crate::{Object, Result, Scene};

impl Document {
    /// Takes another version or frame of the same file. Each of the user's changes stays, unless the file changed that value.
    pub fn reload(&mut self, loaded: Loaded) {
        fn keep<T: PartialEq + Clone>(new: &mut T, old: &T, live: &T) {
            if new == old {
                new.clone_from(live);
            }
        }
        let is_same_frame = loaded.frame == self.loaded.frame;
        if self.own_save.take().is_some_and(|saved| saved == loaded.stamps && is_same_frame)
            && loaded.packed.scene.materials.len() == self.scene.materials.len()
            && let Ok(packed) = self.with_same_contents(&loaded.packed.scene)
        {
            self.loaded = Loaded { packed, ..loaded };
            return;
        }
        let mut next = Self::new(loaded, self.size());
        let (old, live) = (self.original(), &self.scene);
        // A framed scene gets a camera with its first frame, which is no reason to move the view.
        let is_same_view = next.original().camera == old.camera && next.original().framing == old.framing;
        if (is_same_view && next.loaded.options.camera == self.loaded.options.camera)
            || (old.camera.is_none() && !is_same_frame)
        {
            next.scene.camera.clone_from(&live.camera);
        }
        let new = &mut next.scene;
        keep(&mut new.settings.samples, &old.settings.samples, &live.settings.samples);
        keep(&mut new.settings.max_bounces, &old.settings.max_bounces, &live.settings.max_bounces);
        keep(&mut new.settings.integrator, &old.settings.integrator, &live.settings.integrator);
        keep(&mut new.settings.exposure, &old.settings.exposure, &live.settings.exposure);
        keep(&mut new.settings.tonemap, &old.settings.tonemap, &live.settings.tonemap);
        keep(&mut new.environment.rotation, &old.environment.rotation, &live.environment.rotation);
        let mut daylight = new.environment.as_daylight().copied();
        match (&mut daylight, old.environment.as_daylight(), live.environment.as_daylight()) {
            (Some(new), Some(old), Some(live)) => {
                keep(&mut new.elevation, &old.elevation, &live.elevation);
                keep(&mut new.azimuth, &old.azimuth, &live.azimuth);
                keep(&mut new.turbidity, &old.turbidity, &live.turbidity);
            }
            (None, None, chosen) if next.loaded.options.environment == self.loaded.options.environment => {
                daylight = chosen.copied();
            }
            _ => {}
        }
        let is_same_file = Arc::ptr_eq(&old.materials, &new.materials);
        for (index, (old, live)) in old.materials.iter().zip(live.materials.iter()).enumerate() {
            if differ(&self.saved.materials[index], live) {
                // Materials may have been added before it, and those of a model need not have names of their own.
                let is_same = |&at: &usize| new.materials.get(at) == Some(old);
                if let Some(at) = std::iter::once(index).chain(0..new.materials.len()).find(is_same) {
                    Arc::make_mut(&mut new.materials)[at] = live.clone();
                }
            }
        }
        let is_still_there = |&object: &usize| {
            new.objects.len() == old.objects.len() && new.objects[object].name == old.objects[object].name
        };
        next.selection = self.selection.filter(|pick| is_still_there(&pick.object));
        // One that has moved in the list is found by its name.
        let find = |&object: &usize| {
            let is_namesake = |other: &Object| !other.name.is_empty() && other.name == old.objects[object].name;
            Some(object).filter(is_still_there).or_else(|| new.objects.iter().position(is_namesake))
        };
        let hidden = self.hidden.difference(&self.saved.hidden).filter_map(find).collect();
        let keeps_history = is_same_file && new.objects.len() == old.objects.len();
        next.show_all_but(hidden);
        next.set_daylight(daylight);
        if keeps_history {
            std::mem::swap(&mut next.history, &mut self.history);
        }
        next.saved_options = self.saved_options.clone();
        *self = next;
    }

    /// Returns the scene file, which from now on is the one on show.
    pub fn save_shot(&mut self) -> Result<PathBuf> {
        let mut expected = stamps(self.loaded.stamps.keys().cloned());
        let is_up_to_date = expected == self.loaded.stamps;
        let shot = Shot {
            loaded: &self.loaded,
            shown: &self.scene,
            saved_materials: &self.saved.materials,
            hidden: self.hidden.difference(&self.saved.hidden).copied().collect(),
            has_new_environment: self.loaded.options.environment != self.saved_options.environment,
        };
        let (path, options) = shot::save(&shot)?;
        expected.extend(stamps([path.clone()]));
        // Changed materials and hidden objects are read back, since the file numbers them anew.
        let is_as_read = self.edits().has_contents_of(&Edits::of(self.original(), &BTreeSet::new()));
        // So is daylight that has replaced a sky, which undoing could not bring back.
        let [had_daylight, has_daylight] =
            [self.original(), &self.scene].map(|scene| scene.environment.as_daylight().is_some());
        self.own_save = (is_up_to_date && is_as_read && had_daylight == has_daylight).then_some(expected);
        (self.saved, self.saved_options) = (self.edits(), options.clone());
        (self.loaded.path, self.loaded.options) = (path.clone(), options);
        Ok(path)
    }

    /// The shot of `saved` around the objects that are already being traced, so that saving it costs no samples.
    fn with_same_contents(&self, saved: &Scene) -> Result<Packed> {
        let mut scene =
            Scene { settings: saved.settings.clone(), camera: saved.camera.clone(), ..self.original().clone() };
        if saved.environment.as_daylight().is_some() {
            scene.environment = saved.environment.clone();
        }
        (scene.environment.rotation, scene.is_camera_offered) = (saved.environment.rotation, false);
        scene.framing.clone_from(&saved.framing);
        Packed::new(&scene, Some(&self.loaded.packed))
    }
}
