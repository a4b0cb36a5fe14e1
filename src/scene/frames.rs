//! Turns a scene that moves into its frames.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::animation::{Clip, Length, Snapshot, Sweep, Timing, Track, spliced};
use super::builder::label;
use super::camera::Camera;
use super::check::require;
use super::framing::WIDENED;
use super::model::{Scene, floor_under};
use super::shapes::{Object, boxes, outline, revolved, subject, thinned};
use crate::math::Bounds;
use crate::{Error, Result};

/// To frame a motion, its two ends are looked at, and then the middles of what is left, this many times over.
const MOST_HALVINGS: u32 = 5;
/// Halving stops once this many moving triangles and particles have been looked at.
const MOST_SAMPLED_PARTS: usize = 4_000_000;

impl Scene {
    /// How many frames it takes to reach the last pose and to finish a turntable's turn. A still has 1.
    pub fn frame_count(&self, timing: &Timing) -> u32 {
        let lengths = self.unposed().motion.tracks.iter().map(|track| track.clip.length.frames(timing.fps));
        lengths.chain(timing.turntable).fold(1, u32::max)
    }

    /// The scene at `frame`, which counts from 1 and shows the time (frame − 1) / fps. Past the end the last pose holds.
    ///
    /// Without a camera, all frames get one that shows the whole motion. What does not move is shared between frames,
    /// and [`Renderer::update`](crate::Renderer::update) keeps it. A frame of a frame starts again from the original
    /// scene, with the frame's settings.
    ///
    /// ```
    /// use raylume::{Device, Object, Renderer, SceneBuilder, Timing};
    ///
    /// let mut builder = SceneBuilder::new();
    /// builder.add(Object::cuboid([0.0; 3], [1.0; 3])).settings().resize(Some(16), None);
    /// let (scene, mut timing) = (builder.build()?, Timing::default());
    /// timing.turntable = Some(3);
    /// let mut renderer = Renderer::new(&scene.at_frame(1, &timing)?, &Device::cpu())?;
    /// for frame in 1..=scene.frame_count(&timing) {
    ///     renderer.update(&scene.at_frame(frame, &timing)?)?;
    ///     assert_eq!(renderer.render()?.width(), 16);
    /// }
    /// # Ok::<(), raylume::Error>(())
    /// ```
    pub fn at_frame(&self, frame: u32, timing: &Timing) -> Result<Scene> {
        timing.check().and(require(frame > 0, "frame", "counts from 1")).map_err(|flaw| flaw.within("animation"))?;
        let (settings, materials) = (self.settings.clone(), self.materials.clone());
        let unposed = Self { settings, materials, ..self.unposed().clone() };
        if unposed.motion.tracks.is_empty() && timing.turntable.is_none() {
            return Ok(unposed);
        }
        let mut scene = unposed.posed(|length| length.at_frame(frame, timing.fps)).map_err(|error| match error {
            Error::Input { path, message } => Error::input(path, format!("frame {frame}: {message}")),
            error => Error::Invalid(format!("frame {frame}: {error}")),
        })?;
        let turn = timing.turntable.map(|frames| -360.0 * f64::from((frame - 1) % frames) / f64::from(frames));
        let gives_way = unposed.camera_gives_way(turn.is_some());
        scene.notes.extend(gives_way.then(|| WIDENED.to_owned()));
        let placed = scene.camera.take().filter(|camera| Some(camera) != unposed.framing.as_ref() && !gives_way);
        if placed.is_none() || (unposed.is_camera_offered && scene.environment.is_studio()) {
            scene.environment.rotation += turn.unwrap_or(0.0);
        }
        let (camera, pivot) =
            placed.map_or_else(|| unposed.steady_camera(turn.is_some()), |camera| (camera.clone(), camera.look_at));
        let turn = turn.filter(|&degrees| degrees != 0.0).map(|degrees| about(pivot, degrees));
        scene.camera = Some(turn.into_iter().fold(camera, Camera::under));
        Ok(Self { source: Some(Arc::new(unposed)), is_camera_offered: false, ..scene })
    }

    /// Whether a model's own camera would spoil the frames. One that stands in a room is meant to look around it.
    fn camera_gives_way(&self, turns: bool) -> bool {
        let Some(camera) = self.camera.as_ref().filter(|_| self.is_camera_offered) else { return false };
        let points = self.sweep().outline;
        let mut sides = (0..360).step_by(15).map(|degrees| camera.clone().under(about(camera.look_at, degrees.into())));
        self.must_widen(&points)
            || (turns && !self.is_seen_from_within() && sides.any(|side| self.crops(&side, &points)))
    }

    /// The scene that this is a frame of, or else itself.
    pub(crate) fn unposed(&self) -> &Self {
        self.source.as_deref().unwrap_or(self)
    }

    /// Whether its objects are likely to differ from those of the next picture.
    pub(crate) fn has_moving_objects(&self) -> bool {
        !self.motion.edits.is_empty() || (self.source.is_some() && self.motion.any(|moves| moves.objects))
    }

    /// Makes the camera follow `clip`.
    pub(crate) fn move_camera(&mut self, clip: Clip) {
        let (moves, clip, place) = (clip.moves, Arc::new(clip), Arc::new(|snapshot| snapshot));
        Arc::make_mut(&mut self.motion).tracks.push(Track { clip, moves, objects: 0..0, lights: 0..0, place });
    }

    pub(super) fn stop_camera(&mut self) {
        if self.motion.any(|moves| moves.camera) {
            Arc::make_mut(&mut self.motion).stop(|track| track.moves.camera = false);
        }
    }

    fn posed(&self, moment: impl Fn(Length) -> f64) -> Result<Self> {
        let (motion, mut scene) = (&self.motion, self.clone());
        let snapshots = motion.snapshots(moment)?;
        let tracks = || motion.tracks.iter().zip(&snapshots);
        if motion.any(|moves| moves.objects) {
            let mut objects = motion.objects(&self.objects, &snapshots);
            self.check_moved(&objects)?;
            let unmoved = |index| self.is_unmoved(index, &objects[index]).then(|| motion.boxes[index]);
            scene.bounds = boxes(&objects, unmoved).into_iter().flatten().reduce(Bounds::union);
            scene.subject = scene.bounds;
            if let Some(floor) = objects.last_mut().filter(|_| motion.has_floor) {
                scene.subject = self.sweep().bounds;
                floor.shape = floor_under(scene.subject).shape;
            }
            (scene.objects, scene.outline) = (Arc::new(objects), Arc::default());
        }
        if motion.any(|moves| moves.lights) {
            let moving = tracks().filter(|(track, _)| track.moves.lights);
            let lights = spliced(&self.lights, moving.map(|(track, snapshot)| (&track.lights, &snapshot.lights[..])));
            lights.iter().try_for_each(|light| light.check()).map_err(|flaw| flaw.within("a light"))?;
            scene.lights = Arc::new(lights);
        }
        if let Some((_, Snapshot { camera: Some(camera), .. })) = tracks().find(|(track, _)| track.moves.camera) {
            camera.check().map_err(|flaw| flaw.within("camera"))?;
            (scene.camera, scene.framing) = (Some(camera.clone()), None);
        }
        Ok(scene)
    }

    fn check_moved(&self, objects: &[Object]) -> Result<()> {
        let mut checked: HashSet<_> = self.objects.iter().filter_map(|object| object.shape.shared_address()).collect();
        objects.iter().enumerate().try_for_each(|(index, object)| {
            let is_new = object.shape.shared_address().is_some_and(|address| checked.insert(address));
            let checked = object.check().and_then(|()| if is_new { object.shape.check_shared() } else { Ok(()) });
            checked.map_err(|flaw| flaw.within(label("object", index + 1, &object.name)))
        })
    }

    /// Whether the object at `index` of a pose is a mesh or particles that are just where they were.
    fn is_unmoved(&self, index: usize, object: &Object) -> bool {
        let place = |object: &Object| Some((object.shape.shared_address()?, object.transform));
        self.objects.get(index).and_then(place).is_some_and(|unposed| Some(unposed) == place(object))
    }

    /// A camera that shows the whole motion, from every side if it `turns`, and a point on the axis of that turn.
    fn steady_camera(&self, turns: bool) -> (Camera, DVec3) {
        let Sweep { bounds: Some(bounds), outline } = self.sweep() else { return (self.camera(), DVec3::ZERO) };
        let view = self.chosen_view().unwrap_or_else(|| Camera::default_view(Some(bounds)));
        let points = if turns { revolved(&outline, bounds).into() } else { outline };
        let fitted = view.moved_to_fit(&points, bounds.center(), self.settings.aspect());
        (Camera { focus_distance: view.focus_distance, ..fitted }, bounds.center())
    }

    fn sweep(&self) -> Sweep {
        if !self.motion.any(|moves| moves.objects) {
            return Sweep { bounds: self.subject, outline: self.outline.clone() };
        }
        // Found outside the lock: a pool thread that waited there could take up a job that asks for it again.
        let sweep = self.motion.sweep.get().cloned().unwrap_or_else(|| self.find_sweep());
        self.motion.sweep.get_or_init(|| sweep).clone()
    }

    /// A moment that cannot be posed is passed over: its own frame will say why.
    fn find_sweep(&self) -> Sweep {
        let middles =
            |halvings: u32| (1..1 << halvings).step_by(2).map(move |at| f64::from(at) / f64::from(1 << halvings));
        let rounds = std::iter::once(vec![0.0, 1.0]).chain((1..=MOST_HALVINGS).map(|round| middles(round).collect()));
        let (mut points, mut parts) = (Vec::new(), 0);
        let mut is_outlined = vec![false; self.objects.len()];
        for fractions in rounds {
            for snapshots in
                fractions.into_iter().flat_map(|fraction| self.motion.snapshots(|length| length.at_fraction(fraction)))
            {
                let objects = self.motion.objects(&self.objects, &snapshots);
                if self.check_moved(&objects).is_err() {
                    continue;
                }
                let mut moved = Vec::new();
                for (index, object) in objects.into_iter().enumerate() {
                    if !self.is_unmoved(index, &object) {
                        parts += object.shape.part_count();
                    } else if std::mem::replace(&mut is_outlined[index], true) {
                        continue;
                    }
                    moved.push(object);
                }
                let boxes = boxes(&moved, |_| None);
                let whole = boxes.iter().flatten().copied().reduce(Bounds::union);
                let has_strays = self.subject != self.bounds;
                let whole = whole.map(|whole| if has_strays { subject(&moved, &boxes, whole) } else { whole });
                points.extend(whole.into_iter().flat_map(|whole| outline(&moved, &boxes, whole)));
            }
            if parts > MOST_SAMPLED_PARTS {
                break;
            }
        }
        let bounds = Bounds::around(points.iter().copied());
        Sweep { bounds, outline: bounds.map_or_else(Vec::new, |whole| thinned(&points, whole)).into() }
    }
}

/// A turn about the vertical through `pivot`.
fn about(pivot: DVec3, degrees: f64) -> DAffine3 {
    let turn = DAffine3::from_rotation_y(degrees.to_radians());
    DAffine3::from_translation(pivot) * turn * DAffine3::from_translation(-pivot)
}
