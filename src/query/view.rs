//! An observer's field of view, and even bundles of rays through it.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::frustum::Frustum;
use crate::math::ViewCone;
use crate::scene::LARGEST_COORDINATE;
use crate::{Camera, Error, Result, Scene};

/// The turn between neighbours on a sunflower spiral: π (3 − √5).
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// Who looks, for [`Sight::survey`](crate::Sight::survey). The default is the scene's camera; set fields to change it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Observer {
    /// Where it stands.
    pub from: Option<DVec3>,
    /// The point that it looks at.
    pub toward: Option<DVec3>,
    /// The degrees across a round cone, up to 360. Without it, the view is the camera's rectangular picture.
    pub fov: Option<f64>,
    /// How far it sees. Without it there is no limit.
    pub range: Option<f64>,
}

impl From<ViewCone> for Observer {
    fn from(cone: ViewCone) -> Self {
        let toward = cone.apex + cone.axis() * cone.apex.length().max(1.0);
        Self { from: Some(cone.apex), toward: Some(toward), fov: Some(cone.angle), range: Some(cone.range) }
    }
}

/// An [`Observer`] in the scene's axes, with nothing left open.
pub(super) struct View {
    pub camera: Camera,
    pub range: f64,
    /// Holds every ray of the view.
    pub whole: Bundle,
    /// The view's own solid angle, or its area if its rays are parallel.
    pub measure: f64,
    outline: Outline,
}

enum Outline {
    Round(ViewCone),
    Picture(Frustum),
}

/// The rays within `spread` of one. That is an angle, or a distance if they are parallel.
#[derive(Clone, Copy)]
pub(super) struct Bundle {
    origin: DVec3,
    axis: DVec3,
    spread: f64,
    is_parallel: bool,
}

impl View {
    pub fn new(scene: &Scene, observer: &Observer) -> Result<Self> {
        let mut camera = scene.camera();
        camera.position = observer.from.map_or(camera.position, |point| scene.file_to_world() * point);
        camera.look_at = observer.toward.map_or(camera.look_at, |point| scene.file_to_world() * point);
        let range = observer.range.unwrap_or(f64::INFINITY);
        let is_place = |point: DVec3| point.abs().cmple(DVec3::splat(LARGEST_COORDINATE)).all();
        require(is_place(camera.position), &format!("`from` must lie within ±{LARGEST_COORDINATE:e}"))?;
        require(is_place(camera.look_at), &format!("`toward` must lie within ±{LARGEST_COORDINATE:e}"))?;
        let (origin, axis) = (camera.position, (camera.look_at - camera.position).normalize_or_zero());
        require(axis != DVec3::ZERO, "`toward` must differ from `from`")?;
        require(range > 0.0, "`range` must be above 0")?;
        require(observer.fov.is_none_or(|fov| fov > 0.0 && fov <= 360.0), "`fov` must be above 0 and at most 360")?;

        let frustum = Frustum::new(&camera, scene.settings.aspect());
        let bundle = |spread, is_parallel| Bundle { origin, axis, spread, is_parallel };
        let half = frustum.half_size;
        let (whole, measure, outline) = match (observer.fov, camera.orthographic_height) {
            (Some(fov), _) => {
                let whole = bundle(fov.to_radians() / 2.0, false);
                (whole, whole.measure(), Outline::Round(ViewCone::new(origin, axis, fov)))
            }
            (None, Some(_)) => (bundle(half.length(), true), 4.0 * half.x * half.y, Outline::Picture(frustum)),
            (None, None) => {
                let solid_angle = 4.0 * (half.x.atan().sin() * half.y.atan().sin()).asin();
                (bundle(half.length().atan(), false), solid_angle, Outline::Picture(frustum))
            }
        };
        Ok(Self { camera, range, whole, measure, outline })
    }

    /// Whether a point lies in the view, at any distance.
    pub fn takes_in(&self, point: DVec3) -> bool {
        match &self.outline {
            Outline::Round(cone) => cone.contains(point),
            Outline::Picture(frustum) => frustum.touches(point, 0.0),
        }
    }

    /// The narrower of the view's bundle and the one around a ball, and the distances between which its rays may be
    /// in the ball. `None` if the ball is out of view or out of range.
    pub fn aim_at(&self, center: DVec3, radius: f64) -> Option<(Bundle, [f64; 2])> {
        let (whole, offset) = (self.whole, center - self.whole.origin);
        let distance = if whole.is_parallel { offset.dot(whole.axis) } else { offset.length() };
        let around = match whole.is_parallel {
            true => Bundle { origin: center - whole.axis * distance, spread: radius, ..whole },
            false if distance <= radius => whole,
            false => Bundle { axis: offset / distance, spread: (radius / distance).asin(), ..whole },
        };
        let may_show = match &self.outline {
            Outline::Round(_) => around.axis.angle_between(whole.axis) <= around.spread + whole.spread,
            Outline::Picture(frustum) => frustum.touches(center, radius),
        };
        let span = [(distance - radius).max(0.0), (distance + radius).min(self.range)];
        (may_show && span[0] < span[1]).then_some((if around.spread < whole.spread { around } else { whole }, span))
    }
}

impl Bundle {
    /// Its solid angle, or its area if it is parallel.
    pub fn measure(&self) -> f64 {
        if self.is_parallel { PI * self.spread.powi(2) } else { 2.0 * TAU * (self.spread / 2.0).sin().powi(2) }
    }

    /// The origins and directions of `count` rays, on a spiral that gives each an equal share.
    pub fn rays(self, count: u32) -> impl Iterator<Item = (DVec3, DVec3)> {
        let ((u, v), half_chord) = (self.axis.any_orthonormal_pair(), (self.spread / 2.0).sin());
        (0..count).map(move |index| {
            let outwards = ((f64::from(index) + 0.5) / f64::from(count)).sqrt();
            let turn = DVec2::from_angle(f64::from(index) * GOLDEN_ANGLE);
            let aside = u * turn.x + v * turn.y;
            if self.is_parallel {
                return (self.origin + aside * self.spread * outwards, self.axis);
            }
            let (sine, cosine) = (2.0 * (half_chord * outwards).asin()).sin_cos();
            (self.origin, self.axis * cosine + aside * sine)
        })
    }
}

fn require(holds: bool, message: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(format!("the observer's {message}"))) }
}
