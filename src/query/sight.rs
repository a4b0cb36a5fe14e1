//! Ray casts and lines of sight.

use glam::DVec3;

use super::coordinates::{RayHit, hit_of};
use crate::cpu::cast::Segment;
use crate::pack::Packed;
use crate::{Result, Scene};

/// A line of sight leaves out this share of the coordinates' size at each end, which may lie on a surface.
const END_MARGIN: f32 = 1e-5;

/// A scene made ready for questions about what can be seen from where.
///
/// It is geometry alone: every surface blocks the view, glass and cut-outs too. Places and directions are in the
/// file's own units and axes, as [`Scene::bounds`] is.
///
/// ```
/// use raylume::{Object, SceneBuilder, Sight, math::ViewCone};
///
/// let mut builder = SceneBuilder::new();
/// builder.add(Object::sphere([0.0; 3], 1.0).name("ball"));
/// let sight = Sight::new(&builder.build()?)?;
/// assert_eq!(sight.cast([0.0, 0.0, 5.0], [0.0, 0.0, -1.0]).map(|hit| hit.distance), Some(4.0));
/// assert!(!sight.is_clear([0.0, 0.0, 5.0], [0.0, 0.0, -5.0]));
/// let survey = sight.survey(&ViewCone::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0], 60.0).into())?;
/// assert_eq!((survey.objects[0].name.as_str(), survey.objects[0].visible), ("ball", 1.0));
/// # Ok::<(), raylume::Error>(())
/// ```
#[derive(Clone)]
pub struct Sight(pub(super) Packed);

impl Sight {
    /// Builds the scene's trees.
    pub fn new(scene: &Scene) -> Result<Self> {
        Packed::new(scene, None).map(Self)
    }

    /// Changes to `scene`, keeping the trees that it shares with the last one.
    pub fn update(&mut self, scene: &Scene) -> Result<()> {
        self.0 = Packed::new(scene, Some(&self.0))?;
        Ok(())
    }

    /// The first surface along a ray. A ray without a direction, or that is not finite, meets none.
    pub fn cast(&self, origin: impl Into<DVec3>, direction: impl Into<DVec3>) -> Option<RayHit> {
        let turn = self.0.scene.file_to_world();
        let ray = self.ray(turn * origin.into(), (turn * direction.into()).try_normalize()?, 0.0, f64::INFINITY)?;
        hit_of(&self.0, &ray.first_surface(&self.0))
    }

    /// Whether no surface lies between two points. Either may itself lie on one.
    pub fn is_clear(&self, from: impl Into<DVec3>, to: impl Into<DVec3>) -> bool {
        let [from, to] = [from.into(), to.into()].map(|point| self.0.scene.file_to_world() * point);
        let ray = (to - from).try_normalize().and_then(|direction| self.ray(from, direction, 0.0, from.distance(to)));
        ray.is_none_or(|ray| {
            let margin = END_MARGIN * (ray.origin.abs().max_element() + ray.end);
            Segment { start: margin, end: ray.end - margin, ..ray }.hits(&self.0).next().is_none()
        })
    }

    /// From the scene's coordinates into the tracers', if it fits them.
    pub(super) fn ray(&self, origin: DVec3, direction: DVec3, start: f64, end: f64) -> Option<Segment> {
        let space = self.0.geometry.space;
        let (origin, start, end) = (space.point(origin), space.length(start), space.length(end));
        origin.is_finite().then_some(Segment { origin, direction: direction.as_vec3(), start, end })
    }
}

impl std::fmt::Debug for Sight {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sight").finish_non_exhaustive()
    }
}
