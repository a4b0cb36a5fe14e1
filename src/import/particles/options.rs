//! How a file of points or atoms is drawn.

use glam::{DVec3, Vec3};

use crate::import::mesh::colors::from_bytes;

/// How points and atoms are drawn. Start from the default and set fields.
///
/// ```
/// use raylume::{AtomStyle, LoadOptions};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("water.xyz");
/// # std::fs::write(&path, "3\nwater\nO 0 0 0\nH 0.76 0.59 0\nH -0.76 0.59 0\n").unwrap();
/// let mut options = LoadOptions::default();
/// options.particles.style = AtomStyle::BallAndStick;
/// assert_eq!(raylume::load_with(path, &options)?.sphere_count(), 3);
/// # Ok::<(), raylume::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ParticleOptions {
    /// The radius of every sphere. Without it, radii come from the file, the elements or the spacing of the points.
    pub radius: Option<f32>,
    /// How atoms are drawn.
    pub style: AtomStyle,
    /// The property whose values choose the colours: one that the file names, or `x`, `y` or `z`.
    pub color_by: Option<String>,
    /// The colours for `color_by`, from its least value to its greatest.
    pub colormap: ColorMap,
    /// The values at the two ends of the colour map. Without it, the least and the greatest of all frames.
    pub range: Option<[f64; 2]>,
    /// Whether pictures for display get a colour bar, or a key to the categories.
    pub color_bar: bool,
    /// Draws only the atoms that this expression chooses, such as `protein and chain A`.
    pub select: Option<String>,
    /// The number of the biological assembly to draw. Without it, the atoms are drawn as they are stored.
    pub assembly: Option<u32>,
    /// Whether the cell is outlined. Without it, that of a whole simulation or lattice is.
    pub cell: Option<bool>,
    /// The part to leave out, so that the inside shows.
    pub cut_away: Option<CutAway>,
}

impl ParticleOptions {
    pub(in crate::import) fn check(&self) -> Result<(), String> {
        match self.range {
            Some(_) if self.color_by.is_none() => Err("a range of colours needs a property to colour by".to_owned()),
            Some([least, most]) if !(least < most && (most - least).is_finite()) => {
                Err(format!("a range of colours goes from a lesser number to a greater, not from {least} to {most}"))
            }
            _ => Ok(()),
        }
    }
}

/// A part of the points, beyond their middle along the file's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CutAway {
    /// The eighth that is beyond it along all three.
    Corner,
    /// The half at greater x.
    X,
    /// The half at greater y.
    Y,
    /// The half at greater z.
    Z,
}

impl CutAway {
    /// Each part with its name in scene files and on the command line.
    pub const NAMES: &[(&str, Self)] = &[("corner", Self::Corner), ("x", Self::X), ("y", Self::Y), ("z", Self::Z)];

    pub(super) fn removes(self, from_middle: DVec3) -> bool {
        match self {
            Self::Corner => from_middle.min_element() > 0.0,
            Self::X => from_middle.x > 0.0,
            Self::Y => from_middle.y > 0.0,
            Self::Z => from_middle.z > 0.0,
        }
    }
}

/// How atoms are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AtomStyle {
    /// A cartoon for a protein or a nucleic acid, unless a radius is given, and space-filling for all else.
    #[default]
    Auto,
    /// At their van der Waals radii.
    SpaceFilling,
    /// Small, with rods for their bonds.
    BallAndStick,
    /// Ribbons for proteins and nucleic acids, balls and sticks for their ligands, and no water.
    Cartoon,
}

impl AtomStyle {
    /// Each style with its name in scene files and on the command line.
    pub const NAMES: &[(&str, Self)] = &[
        ("auto", Self::Auto),
        ("space-filling", Self::SpaceFilling),
        ("ball-and-stick", Self::BallAndStick),
        ("cartoon", Self::Cartoon),
    ];
}

/// The colours that stand for a range of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorMap {
    /// Categories for `chain`, `type`, `mol` and `resname`, and viridis for all else.
    #[default]
    Auto,
    /// From dark violet through green to yellow.
    Viridis,
    /// From blue through magenta to yellow.
    Plasma,
    /// From black through red to pale yellow.
    Inferno,
    /// From black through purple to cream.
    Magma,
    /// From blue through grey to yellow, made for readers who confuse red and green.
    Cividis,
    /// A rainbow from blue to red.
    Turbo,
    /// From blue through white to red.
    BlueRed,
    /// From black to white.
    Gray,
    /// A distinct colour for each whole number.
    Categories,
}

impl ColorMap {
    /// Each map with its name in scene files and on the command line.
    pub const NAMES: &[(&str, Self)] = &[
        ("auto", Self::Auto),
        ("viridis", Self::Viridis),
        ("plasma", Self::Plasma),
        ("inferno", Self::Inferno),
        ("magma", Self::Magma),
        ("cividis", Self::Cividis),
        ("turbo", Self::Turbo),
        ("blue-red", Self::BlueRed),
        ("gray", Self::Gray),
        ("categories", Self::Categories),
    ];

    /// The linear colour at `share` of the way, from 0 to 1.
    pub(in crate::import) fn at(self, share: f64) -> Vec3 {
        let (gradient, share) = match self {
            Self::Auto | Self::Viridis | Self::Categories => (colorous::VIRIDIS, share),
            Self::Plasma => (colorous::PLASMA, share),
            Self::Inferno => (colorous::INFERNO, share),
            Self::Magma => (colorous::MAGMA, share),
            Self::Cividis => (colorous::CIVIDIS, share),
            Self::Turbo => (colorous::TURBO, share),
            Self::BlueRed => (colorous::RED_BLUE, 1.0 - share),
            Self::Gray => (colorous::GREYS, 1.0 - share),
        };
        from_bytes(gradient.eval_continuous(share).into_array())
    }
}
