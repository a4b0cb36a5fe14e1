//! What the names of an atom and its residue say about it, as force fields spell them.

use super::elements::Element;

/// Residues of water, by how their names begin.
const WATERS: [&[u8]; 13] =
    [b"SOL", b"WAT", b"HOH", b"H2O", b"DOD", b"TIP", b"TP4", b"TP5", b"T4", b"T5", b"OPC", b"SWM", b"ICE"];
/// As the whole name of an atom, these are elements, and not a lighter one with a letter for its place.
const PLAIN_SYMBOLS: [&[u8]; 9] = [b"AG", b"AL", b"AU", b"FE", b"MG", b"SE", b"SI", b"TI", b"ZN"];

/// The name of an atom, in the four columns that a PDB file gives it, and that of its residue.
#[derive(Clone, Copy)]
pub(super) struct AtomName<'a> {
    pub atom: &'a [u8],
    pub residue: &'a [u8],
}

pub(super) fn is_water(residue: &[u8]) -> bool {
    WATERS.iter().any(|water| residue.starts_with(water))
}

/// Without the number or the charge that follows.
fn stem(name: &[u8]) -> &[u8] {
    let name = name.trim_ascii();
    &name[..name.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1)]
}

impl AtomName<'_> {
    /// A point that carries a charge but is no atom: the fourth and fifth sites of water, or a lone pair.
    pub fn is_virtual_site(self) -> bool {
        match stem(self.atom) {
            b"MW" | b"EPW" | b"EP" | b"LP" | b"LPH" => true,
            b"M" | b"OM" | b"DOH" | b"LPA" | b"LPB" => is_water(self.residue),
            _ => false,
        }
    }

    /// Many programs leave the `symbol` out, and then the name must tell.
    pub fn element(self, symbol: &[u8], is_hetero: bool) -> Option<Element> {
        let (name, residue) = (stem(self.atom), stem(self.residue));
        // An ion is a residue of its own name.
        let is_ion = name.eq_ignore_ascii_case(residue) || residue.starts_with(b"ION");
        // Programs that fill in the symbol from the name make `SOD` sulphur too.
        is_ion.then(|| Element::from_ion_name(name)).flatten().or_else(|| Element::from_symbol(symbol)).or_else(|| {
            // A symbol of two letters starts in the name's first column, but so does any name of four letters.
            // In a chain, `CA` is a carbon wherever it starts.
            let two_letters = match self.atom {
                _ if is_ion => name.get(..2),
                _ if !is_hetero && PLAIN_SYMBOLS.iter().any(|symbol| name.eq_ignore_ascii_case(symbol)) => Some(name),
                [b'H' | b'h', .., last] if *last != b' ' => None,
                atom => atom.get(..2).filter(|_| is_hetero),
            };
            let first_letter = || name.iter().find(|byte| byte.is_ascii_alphabetic());
            two_letters.and_then(Element::from_symbol).or_else(|| Element::from_symbol(&[*first_letter()?]))
        })
    }
}
