//! Where the camera stands when it is left to the scene, or when a model's own would spoil the picture.

use glam::{DVec2, DVec3};

use super::camera::Camera;
use super::check::{Checked, between};
use super::model::Scene;
use crate::Result;
use crate::math::Bounds;

/// A model that reaches further towards the picture's edge is as good as cropped.
const MOST_FILLED_SHARE: f64 = 0.92;
const STRAYS: &str = "a few faces or points lie far from the rest, and are left outside the frame";
pub(super) const WIDENED: &str =
    "the model's camera does not show all of it, so it was moved; `--camera 0` keeps it where it is";

impl Scene {
    /// The scene's camera, or one that frames the scene if it was given none.
    ///
    /// A model's own camera that was not asked for is moved to show all of the model, if it shows nothing or would
    /// crop a cut-out on a floor.
    pub fn camera(&self) -> Camera {
        match &self.camera {
            Some(camera) if !self.must_widen(&self.outline) => camera.clone(),
            _ => {
                let view = self.chosen_view().unwrap_or_else(|| Camera::default_view(self.subject));
                Camera { focus_distance: view.focus_distance, ..self.framed_by(view) }
            }
        }
    }

    /// What was chosen for the user, and how to have it otherwise: the light of a model, or a view of it.
    pub fn notes(&self) -> Vec<String> {
        let is_framed = self.camera.is_none() || self.framing.is_some();
        let strays = (is_framed && self.subject != self.bounds).then_some(STRAYS);
        let framing = strays.into_iter().chain(self.must_widen(&self.outline).then_some(WIDENED));
        self.notes.iter().cloned().chain(framing.map(str::to_owned)).collect()
    }

    /// Has the automatic camera frame the scene from a direction, in degrees. An angle that is left out stays as it is.
    ///
    /// Azimuth 0 is +Z and 90 is +X, and elevation 90 looks straight down. A studio turns with the camera.
    pub fn frame_from(&mut self, azimuth: Option<f64>, elevation: Option<f64>) -> Result<()> {
        let view = self.framing.clone().unwrap_or_else(|| Camera::default_view(self.subject));
        self.frame_through(view, azimuth, elevation).map_err(|flaw| flaw.within("camera"))?;
        self.stop_camera();
        Ok(())
    }

    /// The same with the lens of `view`, which stands for the angles that are left out.
    pub(crate) fn frame_through(&mut self, mut view: Camera, azimuth: Option<f64>, elevation: Option<f64>) -> Checked {
        if azimuth.or(elevation).is_some() {
            let [old_azimuth, old_elevation] = view.angles();
            let (azimuth, elevation) = (azimuth.unwrap_or(old_azimuth), elevation.unwrap_or(old_elevation));
            between("azimuth", azimuth, -3600.0..=3600.0).and(between("elevation", elevation, -90.0..=90.0))?;
            view = view.seen_from(azimuth, elevation);
            if self.environment.is_studio() {
                self.environment.rotation += azimuth - old_azimuth;
            }
        }
        (self.camera, self.framing, self.is_camera_offered) = (None, Some(view), false);
        Ok(())
    }

    /// The direction and the lens from which the scene is framed, unless they are the usual ones.
    pub(super) fn chosen_view(&self) -> Option<Camera> {
        self.camera.clone().filter(|_| self.is_camera_offered).or_else(|| self.framing.clone())
    }

    /// The view direction and lens of `camera`, from where the scene just fits the picture.
    pub(crate) fn framed_by(&self, camera: Camera) -> Camera {
        match self.subject {
            Some(bounds) if self.outline.is_empty() => camera.moved_to_frame(bounds, self.settings.aspect()),
            Some(bounds) => camera.moved_to_fit(&self.outline, bounds.center(), self.settings.aspect()),
            None => camera,
        }
    }

    /// Whether a model's own camera must be moved for a picture of these `points`.
    pub(super) fn must_widen(&self, points: &[DVec3]) -> bool {
        let Some(camera) = self.camera.as_ref().filter(|_| self.is_camera_offered && !points.is_empty()) else {
            return false;
        };
        let misses = self.sides_passed(camera, points, 1.0).fold(u32::MAX, |common, sides| common & sides) != 0;
        misses || (self.settings.is_cut_out() && self.motion.has_floor && self.crops(camera, points))
    }

    pub(super) fn crops(&self, camera: &Camera, points: &[DVec3]) -> bool {
        self.sides_passed(camera, points, MOST_FILLED_SHARE).any(|sides| sides != 0)
    }

    /// Whether it has a camera that stands among its objects, as in a room.
    pub(crate) fn is_seen_from_within(&self) -> bool {
        let place = self.camera.as_ref().map(|camera| Bounds::at(camera.position));
        self.subject.zip(place).is_some_and(|(subject, place)| subject.contains(place))
    }

    /// For each point, a bit for each side of the middle `share` of the view that it lies beyond.
    fn sides_passed(&self, camera: &Camera, points: &[DVec3], share: f64) -> impl Iterator<Item = u32> {
        let (to_view, shape) = (camera.axes().transpose(), DVec2::new(self.settings.aspect(), 1.0) * share / 2.0);
        points.iter().map(move |&point| {
            let seen = to_view * (point - camera.position);
            let (across, half_size) = (seen.truncate(), shape * camera.view_height(-seen.z));
            let (beyond, short) = (across.cmpgt(half_size).bitmask(), across.cmplt(-half_size).bitmask());
            beyond | short << 2 | u32::from(seen.z > 0.0) << 4
        })
    }
}
