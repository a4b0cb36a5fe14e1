//! How a file of points or atoms becomes spheres.

/// How points and atoms are drawn. Start from the default and set fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ParticleOptions {}

/// How atoms are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AtomStyle {
    /// At their van der Waals radii.
    #[default]
    SpaceFilling,
    /// Small, with rods for their bonds.
    BallAndStick,
}

/// The colours that stand for a range of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorMap {
    /// From dark violet through green to yellow.
    #[default]
    Viridis,
}
