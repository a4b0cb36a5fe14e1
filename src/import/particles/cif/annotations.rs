//! The folds, assemblies and links that an mmCIF file states.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::tables::{Tables, measurement};
use crate::import::cartoon::Fold;
use crate::import::input::text::{count, quoted};
use crate::import::particles::assemblies::{MOST_COPIES, too_many_copies};
use crate::import::particles::structure::{Annotations, Assembly, Copies, Name};

/// Well beyond any real atom's.
const MOST_PARTNERS: usize = 32;

/// An atom, by its chain, its residue's number and insertion code, and its name.
pub(super) type AtomKey = (Name, i32, Name, Name);

/// The author's, which the PDB format has too, or else the archive's.
fn named<'a>(tables: &Tables<'a>, prefix: &str, what: &str, row: usize) -> &'a [u8] {
    let mut given = ["auth", "label"].into_iter().map(|whose| tables.at(&format!("{prefix}_{whose}_{what}"), row));
    given.find(|value| !value.is_empty()).unwrap_or_default()
}

fn residue(tables: &Tables, prefix: &str, row: usize) -> Option<(Name, i32)> {
    Some((Name::new(named(tables, prefix, "asym_id", row)), measurement(named(tables, prefix, "seq_id", row))? as i32))
}

pub(super) fn annotations(tables: &Tables) -> Annotations {
    let kinds = tables.column("struct_conf_conf_type_id").iter().map(|kind| match kind.to_ascii_uppercase()[..] {
        [b'H', b'E', b'L', b'X', .., b'P'] => Fold::Helix,
        [b'S', b'T', b'R', b'N', ..] => Fold::Strand,
        _ => Fold::Loop,
    });
    let stretches = kinds.enumerate().map(|(row, fold)| ("struct_conf", row, fold));
    let strands =
        (0..tables.column("struct_sheet_range_id").len()).map(|row| ("struct_sheet_range", row, Fold::Strand));
    let folds = stretches.chain(strands).filter(|&(.., fold)| fold != Fold::Loop).filter_map(|(table, row, fold)| {
        let [first, last] = ["beg", "end"].map(|end| residue(tables, &format!("{table}_{end}"), row));
        first.zip(last).map(|((chain, first), (_, last))| (chain, first..=last, fold))
    });
    Annotations { folds: folds.collect(), assemblies: assemblies(tables) }.sorted()
}

/// Bonds between residues, within the stored copy.
pub(super) fn links(tables: &Tables) -> Vec<[AtomKey; 2]> {
    let link = |(row, kind): (usize, &&[u8])| {
        let [first, second] = [1, 2].map(|end| {
            let partner = &format!("struct_conn_ptnr{end}");
            let insertion = Name::new(tables.at(&format!("struct_conn_pdbx_ptnr{end}_pdb_ins_code"), row));
            let (chain, number) = residue(tables, partner, row)?;
            let is_stored = matches!(tables.at(&format!("{partner}_symmetry"), row), b"" | b"1_555");
            is_stored.then(|| (chain, number, insertion, Name::new(named(tables, partner, "atom_id", row))))
        });
        Some([first?, second?]).filter(|_| [b"cova", b"disu", b"meta"].iter().any(|start| kind.starts_with(*start)))
    };
    tables.column("struct_conn_conn_type_id").iter().enumerate().filter_map(link).collect()
}

/// Bonds within residues, by the names of the residue and of the two atoms.
pub(super) fn component_bonds(tables: &Tables) -> HashMap<(Name, Name), Vec<Name>> {
    let mut bonds: HashMap<_, Vec<_>> = HashMap::new();
    for row in 0..tables.column("chem_comp_bond_comp_id").len() {
        let [residue, from, to] = ["comp_id", "atom_id_1", "atom_id_2"]
            .map(|tag| Name::new(tables.at(&format!("chem_comp_bond_{tag}"), row)));
        let partners = bonds.entry((residue, from)).or_default();
        partners.extend((partners.len() < MOST_PARTNERS).then_some(to));
    }
    bonds
}

fn assemblies(tables: &Tables) -> Vec<Assembly> {
    let operator = |(row, &name): (usize, _)| {
        let vector = |tag: &dyn Fn(usize) -> String| {
            let [x, y, z] =
                [1, 2, 3].map(|at| measurement(tables.at(&format!("pdbx_struct_oper_list_{}", tag(at)), row)));
            Some(DVec3::new(x?, y?, z?))
        };
        let [x, y, z] = [1, 2, 3].map(|column| vector(&|at| format!("matrix[{at}][{column}]")));
        Some((name, DAffine3::from_cols(x?, y?, z?, vector(&|at| format!("vector[{at}]"))?)))
    };
    let operators = tables.column("pdbx_struct_oper_list_id").iter().enumerate().filter_map(operator).collect();
    let (mut assemblies, mut room) = (std::collections::BTreeMap::new(), MOST_COPIES);
    for (row, id) in tables.column("pdbx_struct_assembly_gen_assembly_id").iter().enumerate() {
        let Some(number) = count(id).and_then(|number| u32::try_from(number).ok()) else { continue };
        let units = tables.at("pdbx_struct_assembly_gen_asym_id_list", row).split(|&byte| byte == b',').map(Name::new);
        let mut units = Vec::from_iter(units.filter(|unit| *unit != Name::default()));
        units.sort();
        let transforms = transforms(tables.at("pdbx_struct_assembly_gen_oper_expression", row), &operators, room);
        // One that failed may have used up the room, and must not be able to do so again.
        room -= transforms.as_ref().map_or(room / 2, Vec::len);
        let parts: &mut Result<Vec<Copies>, String> = assemblies.entry(number).or_insert(Ok(Vec::new()));
        match (parts, transforms) {
            (Ok(parts), Ok(transforms)) => parts.push(Copies { units, transforms }),
            (parts, Err(why)) => *parts = Err(why),
            (Err(_), _) => {}
        }
    }
    assemblies.into_iter().map(|(number, parts)| Assembly { number, parts }).collect()
}

/// For an expression such as `1,2` or `(1-60)(61,62)`, whose last list applies first.
fn transforms(expression: &[u8], operators: &HashMap<&[u8], DAffine3>, room: usize) -> Result<Vec<DAffine3>, String> {
    let operator =
        |name: &[u8]| operators.get(name).copied().ok_or_else(|| format!("it has no operator {}", quoted(name)));
    let mut products = vec![DAffine3::IDENTITY];
    for list in expression.split(|byte| b"()".contains(byte)).filter(|list| !list.trim_ascii().is_empty()).take(8) {
        let mut factors = Vec::new();
        for item in list.split(|&byte| byte == b',').map(<[u8]>::trim_ascii) {
            let names: Box<dyn Iterator<Item = Vec<u8>>> =
                match Vec::from_iter(item.split(|&byte| byte == b'-').map(count))[..] {
                    [Some(first), Some(last)] => Box::new((first..=last).map(|number| number.to_string().into_bytes())),
                    _ => Box::new(std::iter::once(item.to_vec())),
                };
            for name in names {
                factors.push(operator(&name)?);
                if factors.len() * products.len() > room {
                    return Err(too_many_copies());
                }
            }
        }
        products = products.iter().flat_map(|&outer| factors.iter().map(move |&inner| outer * inner)).collect();
    }
    if products.len() > room { Err(too_many_copies()) } else { Ok(products) }
}
