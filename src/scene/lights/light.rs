//! Lights that are not objects.

use glam::{DVec3, Vec3};

use crate::scene::check::{self, Checked, between, require};

/// A point, spot or sun light. Shapes give light through [`Material::emission`](crate::Material::emission).
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub(crate) kind: LightKind,
    /// Intensity per steradian, or a sun's irradiance.
    pub(crate) color: Vec3,
    pub(crate) blend: f64,
    pub(crate) range: Option<f64>,
}

/// Angles are in degrees, across the whole cone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LightKind {
    Point { position: DVec3 },
    Spot { position: DVec3, direction: DVec3, angle: f64 },
    Sun { direction: DVec3, angle: f64 },
}

impl Light {
    fn of(kind: LightKind, color: Vec3) -> Self {
        Self { kind, color, blend: 0.0, range: None }
    }

    /// Shines equally in all directions, with `intensity` per steradian.
    pub fn point(position: impl Into<DVec3>, intensity: impl Into<Vec3>) -> Self {
        Self::of(LightKind::Point { position: position.into() }, intensity.into())
    }

    /// A point light confined to a cone about `direction`, `angle` degrees across.
    pub fn spot(
        position: impl Into<DVec3>,
        direction: impl Into<DVec3>,
        angle: f64,
        intensity: impl Into<Vec3>,
    ) -> Self {
        Self::of(LightKind::Spot { position: position.into(), direction: direction.into(), angle }, intensity.into())
    }

    /// Distant light that travels along `direction`, from a disk `angle` degrees across (0 for sharp shadows).
    /// `irradiance` is what a surface facing it receives.
    pub fn sun(direction: impl Into<DVec3>, angle: f64, irradiance: impl Into<Vec3>) -> Self {
        Self::of(LightKind::Sun { direction: direction.into(), angle }, irradiance.into())
    }

    /// The share of a spot's half-angle over which it fades out.
    #[must_use]
    pub fn blend(self, blend: f64) -> Self {
        Self { blend, ..self }
    }

    /// The distance at which a point or spot light has faded to nothing.
    #[must_use]
    pub fn range(self, range: f64) -> Self {
        Self { range: Some(range), ..self }
    }

    /// A sun has none.
    pub(crate) fn position(&self) -> Option<DVec3> {
        match self.kind {
            LightKind::Point { position } | LightKind::Spot { position, .. } => Some(position),
            LightKind::Sun { .. } => None,
        }
    }

    pub(crate) fn check(&self) -> Checked {
        between("blend", self.blend, 0.0..=1.0)?;
        require(self.blend == 0.0 || matches!(self.kind, LightKind::Spot { .. }), "blend", "is for spot lights")?;
        self.range.map_or(Ok(()), |range| check::length("range", range))?;
        match self.kind {
            LightKind::Point { position } => check::point("position", position)?,
            LightKind::Spot { position, direction, angle } => {
                check::point("position", position)?;
                check::direction("direction", direction)?;
                require(angle > 0.0 && angle <= 360.0, "angle", "must be above 0 and at most 360 degrees")?;
            }
            LightKind::Sun { direction, angle } => {
                require(self.range.is_none(), "range", "is for point and spot lights")?;
                check::direction("direction", direction)?;
                between("angle", angle, 0.0..=180.0)?;
                return check::light("irradiance", self.color);
            }
        }
        check::light("intensity", self.color)
    }
}
