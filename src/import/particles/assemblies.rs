//! Biological assemblies: which one is drawn, and what is said of those that are not.

use super::structure::{Annotations, Assembly, Copies};

pub(super) const MOST_COPIES: usize = 1_000_000;
/// Each set of chains is drawn by itself.
const MOST_PARTS: usize = 256;
const MOST_MENTIONED: usize = 4;

pub(super) fn too_many_copies() -> String {
    format!("it has too many copies; the limit is {MOST_COPIES}")
}

pub(super) fn chosen(annotations: &Annotations, number: u32) -> Result<&[Copies], String> {
    let Some(assembly) = annotations.assemblies.iter().find(|assembly| assembly.number == number) else {
        let known = Vec::from_iter(annotations.assemblies.iter().take(64).map(|assembly| assembly.number.to_string()));
        let others = if known.is_empty() { "nor any other".to_owned() } else { format!("only {}", known.join(", ")) };
        return Err(format!("it has no assembly {number}, {others}"));
    };
    let flawed = |why: &str| format!("assembly {number} cannot be built: {why}");
    let parts = assembly.parts.as_ref().map_err(|why| flawed(why))?;
    match parts.iter().map(|copies| copies.transforms.len()).sum() {
        0 => Err(flawed("it has no transforms")),
        _ if parts.len() > MOST_PARTS => {
            Err(flawed(&format!("it has too many sets of chains; the limit is {MOST_PARTS}")))
        }
        1..=MOST_COPIES => Ok(parts),
        _ => Err(flawed(&too_many_copies())),
    }
}

/// For a file that is drawn as it is stored, if an assembly has more than that.
pub(super) fn mention(annotations: &Annotations) -> Option<String> {
    let described = |Assembly { number, parts }: &Assembly| {
        let copies = parts.iter().flatten().map(|copies| copies.transforms.len()).max()?;
        (copies > 1).then(|| format!("`--assembly {number}` has {copies} copies"))
    };
    let larger = Vec::from_iter(annotations.assemblies.iter().filter_map(described).take(MOST_MENTIONED));
    (!larger.is_empty()).then(|| format!("this is the stored unit of a biological assembly: {}", larger.join(", and ")))
}
