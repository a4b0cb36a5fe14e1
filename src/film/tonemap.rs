//! Fits radiance into the range of a display.

/// A curve from radiance to display values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToneMap {
    /// Khronos PBR Neutral, which keeps base colours true.
    #[default]
    Neutral,
    /// AgX, which fades bright colours to white like film.
    Agx,
    /// A fit of the ACES output transform, with strong contrast.
    Aces,
    /// Cuts off at 1.
    Clamp,
}

impl ToneMap {
    /// Each tone map with its name in scene files and on the command line.
    pub const NAMES: &[(&str, Self)] =
        &[("neutral", Self::Neutral), ("agx", Self::Agx), ("aces", Self::Aces), ("clamp", Self::Clamp)];
}
