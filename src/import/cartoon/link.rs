//! What a cartoon needs to know of a residue.

use glam::{DVec3, Vec3};

/// Further out, an f64 is too coarse for a ribbon.
const FARTHEST: f64 = 1e12;

/// A residue's secondary structure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::import) enum Fold {
    #[default]
    Loop,
    Helix,
    Strand,
    Nucleotide,
}

/// One residue of a polymer.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::import) struct Link {
    /// CA, or a nucleotide's C4′ or P.
    pub trace: DVec3,
    /// The backbone of an amino acid. A file may have CA alone.
    pub nitrogen: Option<DVec3>,
    pub carbon: Option<DVec3>,
    pub oxygen: Option<DVec3>,
    /// The far end of a nucleotide's base: N1 of a purine, N3 of a pyrimidine.
    pub base: Option<DVec3>,
    pub fold: Fold,
    /// Linear.
    pub color: Vec3,
    /// A link that is not shown still shapes the curve.
    pub is_shown: bool,
    /// It is the first of a chain, or the first after a gap.
    pub starts_chain: bool,
}

impl Link {
    /// The direction from C to O.
    pub(super) fn carbonyl(&self) -> Option<DVec3> {
        (self.oxygen? - self.carbon?).try_normalize()
    }
}

pub(super) fn is_in_reach(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(FARTHEST)).all()
}
