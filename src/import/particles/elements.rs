//! The chemical elements: their symbols, colours and sizes.
//!
//! Colours are Jmol's. Covalent radii are from Cordero et al., Dalton Trans. 2008, 2832. Van der Waals radii are the
//! customary ones of Bondi, J. Phys. Chem. 68 (1964), 441, and Mantina et al., J. Phys. Chem. A 113 (2009), 5806,
//! and otherwise from Alvarez, Dalton Trans. 42 (2013), 8617. All are as the Atomic Simulation Environment lists
//! them. A radius that none of them gives is 200 pm.

use glam::Vec3;

use crate::import::input::text::number;
use crate::import::mesh::colors::from_bytes;

/// An atomic number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Element(u8);

impl Element {
    pub const UNKNOWN: Self = Self(0);

    /// In any letter case. Deuterium counts as hydrogen.
    pub fn from_symbol(symbol: &[u8]) -> Option<Self> {
        let symbol = if symbol.eq_ignore_ascii_case(b"D") { b"H" } else { symbol };
        TABLE.iter().position(|row| row.0.as_bytes().eq_ignore_ascii_case(symbol)).map(|number| Self(number as u8))
    }

    /// From one of CHARMM's names of three letters.
    pub fn from_ion_name(name: &[u8]) -> Option<Self> {
        let (_, symbol) = IONS.iter().find(|(ion, _)| ion.as_bytes().eq_ignore_ascii_case(name))?;
        Self::from_symbol(symbol.as_bytes())
    }

    /// From an atomic number, a symbol, or a label such as `C12`, `OW` or `SOD`.
    pub fn from_label(label: &[u8]) -> Option<Self> {
        let letters = &label[..label.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let is_atomic = |&number: &f64| number.fract() == 0.0 && (1.0..TABLE.len() as f64).contains(&number);
        match *letters {
            [] => number(label).filter(is_atomic).map(|number| Self(number as u8)),
            [first, b'A'..=b'Z'] => Self::from_symbol(letters).or_else(|| Self::from_symbol(&[first])),
            _ => Self::from_symbol(letters).or_else(|| Self::from_ion_name(letters)),
        }
    }

    /// Whether a label that is free text, such as `CA` or `CARBON`, could be meant for it.
    pub fn may_be(self, label: &[u8]) -> bool {
        let initial = TABLE[usize::from(self.0)].0.as_bytes()[0];
        Self::from_label(label) == Some(self) || label.first().is_some_and(|first| first.eq_ignore_ascii_case(&initial))
    }

    pub fn symbol(self) -> &'static str {
        TABLE[usize::from(self.0)].0
    }

    /// Linear.
    pub fn color(self) -> Vec3 {
        let [_, bytes @ ..] = TABLE[usize::from(self.0)].1.to_be_bytes();
        from_bytes(bytes)
    }

    /// In ångströms.
    pub fn van_der_waals_radius(self) -> f32 {
        f32::from(TABLE[usize::from(self.0)].2) / 100.0
    }

    /// In ångströms.
    pub fn covalent_radius(self) -> f64 {
        f64::from(TABLE[usize::from(self.0)].3) / 100.0
    }
}

const IONS: [(&str, &str); 9] = [
    ("LIT", "Li"),
    ("SOD", "Na"),
    ("POT", "K"),
    ("RUB", "Rb"),
    ("CES", "Cs"),
    ("CAL", "Ca"),
    ("BAR", "Ba"),
    ("CAD", "Cd"),
    ("CLA", "Cl"),
];

/// By atomic number: the symbol, the sRGB colour, and the van der Waals and covalent radii in picometres.
const TABLE: &[(&str, u32, u16, u16)] = &[
    ("?", 0xff1493, 170, 76),
    ("H", 0xffffff, 120, 31),
    ("He", 0xd9ffff, 140, 28),
    ("Li", 0xcc80ff, 182, 128),
    ("Be", 0xc2ff00, 153, 96),
    ("B", 0xffb5b5, 192, 84),
    ("C", 0x909090, 170, 76),
    ("N", 0x3050f8, 155, 71),
    ("O", 0xff0d0d, 152, 66),
    ("F", 0x90e050, 147, 57),
    ("Ne", 0xb3e3f5, 154, 58),
    ("Na", 0xab5cf2, 227, 166),
    ("Mg", 0x8aff00, 173, 141),
    ("Al", 0xbfa6a6, 184, 121),
    ("Si", 0xf0c8a0, 210, 111),
    ("P", 0xff8000, 180, 107),
    ("S", 0xffff30, 180, 105),
    ("Cl", 0x1ff01f, 175, 102),
    ("Ar", 0x80d1e3, 188, 106),
    ("K", 0x8f40d4, 275, 203),
    ("Ca", 0x3dff00, 231, 176),
    ("Sc", 0xe6e6e6, 258, 170),
    ("Ti", 0xbfc2c7, 246, 160),
    ("V", 0xa6a6ab, 242, 153),
    ("Cr", 0x8a99c7, 245, 139),
    ("Mn", 0x9c7ac7, 245, 139),
    ("Fe", 0xe06633, 244, 132),
    ("Co", 0xf090a0, 240, 126),
    ("Ni", 0x50d050, 163, 124),
    ("Cu", 0xc88033, 140, 132),
    ("Zn", 0x7d80b0, 139, 122),
    ("Ga", 0xc28f8f, 187, 122),
    ("Ge", 0x668f8f, 211, 120),
    ("As", 0xbd80e3, 185, 119),
    ("Se", 0xffa100, 190, 120),
    ("Br", 0xa62929, 185, 120),
    ("Kr", 0x5cb8d1, 202, 116),
    ("Rb", 0x702eb0, 303, 220),
    ("Sr", 0x00ff00, 249, 195),
    ("Y", 0x94ffff, 275, 190),
    ("Zr", 0x94e0e0, 252, 175),
    ("Nb", 0x73c2c9, 256, 164),
    ("Mo", 0x54b5b5, 245, 154),
    ("Tc", 0x3b9e9e, 244, 147),
    ("Ru", 0x248f8f, 246, 146),
    ("Rh", 0x0a7d8c, 244, 142),
    ("Pd", 0x006985, 163, 139),
    ("Ag", 0xc0c0c0, 172, 145),
    ("Cd", 0xffd98f, 158, 144),
    ("In", 0xa67573, 193, 142),
    ("Sn", 0x668080, 217, 139),
    ("Sb", 0x9e63b5, 206, 139),
    ("Te", 0xd47a00, 206, 138),
    ("I", 0x940094, 198, 139),
    ("Xe", 0x429eb0, 216, 140),
    ("Cs", 0x57178f, 343, 244),
    ("Ba", 0x00c900, 268, 215),
    ("La", 0x70d4ff, 298, 207),
    ("Ce", 0xffffc7, 288, 204),
    ("Pr", 0xd9ffc7, 292, 203),
    ("Nd", 0xc7ffc7, 295, 201),
    ("Pm", 0xa3ffc7, 200, 199),
    ("Sm", 0x8fffc7, 290, 198),
    ("Eu", 0x61ffc7, 287, 198),
    ("Gd", 0x45ffc7, 283, 196),
    ("Tb", 0x30ffc7, 279, 194),
    ("Dy", 0x1fffc7, 287, 192),
    ("Ho", 0x00ff9c, 281, 192),
    ("Er", 0x00e675, 283, 189),
    ("Tm", 0x00d452, 279, 190),
    ("Yb", 0x00bf38, 280, 187),
    ("Lu", 0x00ab24, 274, 187),
    ("Hf", 0x4dc2ff, 263, 175),
    ("Ta", 0x4da6ff, 253, 170),
    ("W", 0x2194d6, 257, 162),
    ("Re", 0x267dab, 249, 151),
    ("Os", 0x266696, 248, 144),
    ("Ir", 0x175487, 241, 141),
    ("Pt", 0xd0d0e0, 175, 136),
    ("Au", 0xffd123, 166, 136),
    ("Hg", 0xb8b8d0, 155, 132),
    ("Tl", 0xa6544d, 196, 145),
    ("Pb", 0x575961, 202, 146),
    ("Bi", 0x9e4fb5, 207, 148),
    ("Po", 0xab5c00, 197, 140),
    ("At", 0x754f45, 202, 150),
    ("Rn", 0x428296, 220, 150),
    ("Fr", 0x420066, 348, 260),
    ("Ra", 0x007d00, 283, 221),
    ("Ac", 0x70abfa, 280, 215),
    ("Th", 0x00baff, 293, 206),
    ("Pa", 0x00a1ff, 288, 200),
    ("U", 0x008fff, 186, 196),
    ("Np", 0x0080ff, 282, 190),
    ("Pu", 0x006bff, 281, 187),
    ("Am", 0x545cf2, 283, 180),
    ("Cm", 0x785ce3, 305, 169),
    ("Bk", 0x8a4fe3, 340, 200),
    ("Cf", 0xa136d4, 305, 200),
    ("Es", 0xb31fd4, 270, 200),
    ("Fm", 0xb31fba, 200, 200),
    ("Md", 0xb30da6, 200, 200),
    ("No", 0xbd0d87, 200, 200),
    ("Lr", 0xc70066, 200, 200),
];
