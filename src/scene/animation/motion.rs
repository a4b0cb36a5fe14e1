//! The tracks of a scene, evaluated together.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3};

use super::track::{Length, Moves, Snapshot, Track};
use crate::Result;
use crate::math::Bounds;
use crate::scene::materials::MaterialId;
use crate::scene::shapes::Object;

/// Everything that moves in a scene.
#[derive(Clone, Debug, Default)]
pub(crate) struct Motion {
    /// In the order of their objects and lights.
    pub tracks: Vec<Track>,
    /// The bounds of each unposed object, if any moves.
    pub boxes: Vec<Option<Bounds>>,
    /// Whether the last object is an added floor.
    pub has_floor: bool,
    /// By the index of each unposed object that a program has changed, as it may again.
    pub edits: HashMap<usize, Edit>,
    pub sweep: OnceLock<Sweep>,
}

/// What is done to an object after it has been posed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edit {
    pub transform: DAffine3,
    pub material: Option<MaterialId>,
}

/// The room that the objects take up in the course of their motion.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    pub bounds: Option<Bounds>,
    pub outline: Arc<[DVec3]>,
}

impl Motion {
    pub fn new(tracks: Vec<Track>, boxes: Vec<Option<Bounds>>, has_floor: bool) -> Self {
        let motion = Self { tracks, has_floor, ..Self::default() };
        if motion.any(|moves| moves.objects) { Self { boxes, ..motion } } else { motion }
    }

    pub fn any(&self, test: fn(Moves) -> bool) -> bool {
        self.tracks.iter().any(|track| test(track.moves))
    }

    /// Has `change` switch off moves, and drops the tracks that are left with none.
    pub fn stop(&mut self, change: impl Fn(&mut Track)) {
        self.tracks.iter_mut().for_each(change);
        self.tracks.retain(|track| track.moves != Moves::default());
    }

    /// The snapshot of each track. A clip is posed once, so that its uses share their meshes.
    pub fn snapshots(&self, moment: impl Fn(Length) -> f64) -> Result<Vec<Snapshot>> {
        let mut posed = HashMap::new();
        let snapshot = |Track { clip, place, .. }: &Track| {
            let snapshot: &Snapshot = match posed.entry(Arc::as_ptr(clip)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert((clip.pose)(moment(clip.length))?),
            };
            Ok(place(snapshot.clone()))
        };
        self.tracks.iter().map(snapshot).collect()
    }

    pub fn objects(&self, unposed: &[Object], snapshots: &[Snapshot]) -> Vec<Object> {
        let moving = self.tracks.iter().zip(snapshots).filter(|(track, _)| track.moves.objects);
        let runs = Vec::from_iter(moving.map(|(track, snapshot)| (track, self.edited(unposed, track, snapshot))));
        spliced(unposed, runs.iter().map(|(track, objects)| (&track.objects, &objects[..])))
    }

    /// In a pose with more or fewer objects than the unposed model, they are known by their names.
    fn edited<'a>(&self, unposed: &[Object], track: &Track, snapshot: &'a Snapshot) -> Cow<'a, [Object]> {
        let mut objects = Cow::from(&snapshot.objects);
        for (&index, edit) in self.edits.iter().filter(|(index, _)| track.objects.contains(index)) {
            let name = &unposed[index].name;
            let offset = if objects.len() == track.objects.len() {
                Some(index - track.objects.start)
            } else {
                let earlier = unposed[track.objects.start..index].iter().filter(|other| other.name == *name).count();
                (0..objects.len()).filter(|&offset| objects[offset].name == *name).nth(earlier)
            };
            if let Some(object) = offset.map(|offset| &mut objects.to_mut()[offset]) {
                object.transform = edit.transform * object.transform;
                object.material = edit.material.unwrap_or(object.material);
            }
        }
        objects
    }
}

/// `all`, with each of the `runs` replaced. They come in order.
pub(crate) fn spliced<'a, T: Clone + 'a>(all: &[T], runs: impl Iterator<Item = (&'a Range<usize>, &'a [T])>) -> Vec<T> {
    let (mut result, mut next) = (Vec::with_capacity(all.len()), 0);
    for (run, replacement) in runs {
        result.extend_from_slice(&all[next..run.start]);
        result.extend_from_slice(replacement);
        next = run.end;
    }
    result.extend_from_slice(&all[next..]);
    result
}
