//! The refractive indices and Abbe numbers of some clear materials.

use crate::scene::parameters::Choice;

/// Both are at the d line, 587.6 nm, and are zero for none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OpticalGlass {
    pub ior: f32,
    pub abbe: f32,
}

macro_rules! glasses {
    ($($($name:literal)|+ => $ior:literal $abbe:literal,)*) => {
        /// The numbered glasses are from Schott's catalogue, and the rest from refractiveindex.info (Polyanskiy, 2024).
        impl Choice for OpticalGlass {
            const CHOICES: &[(&str, Self)] = &[$($(($name, Self { ior: $ior, abbe: $abbe }),)+)*];
        }
    };
}

glasses! {
    "none" => 0.0 0.0,
    "water" => 1.333 55.7,
    "fused-silica" => 1.4585 67.8,
    "FK51A" => 1.486_56 84.47,
    "acrylic" => 1.4917 57.4,
    "crown" | "BK7" => 1.5168 64.17,
    "polycarbonate" => 1.5855 29.9,
    "flint" | "F2" => 1.620_04 36.37,
    "BAF10" => 1.670_03 47.11,
    "SF5" => 1.6727 32.25,
    "SF10" => 1.728_25 28.53,
    "sapphire" => 1.7682 72.2,
    "dense-flint" | "SF11" => 1.784_72 25.68,
    "LASF9" => 1.850_25 32.17,
    "diamond" => 2.4175 55.3,
}

impl OpticalGlass {
    /// In any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let found = Self::CHOICES[1..].iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, glass)| glass)
    }
}
