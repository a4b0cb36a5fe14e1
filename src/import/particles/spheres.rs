//! Makes particles of some or all of a cloud's points, with their bonds and their names.

use std::sync::Arc;

use glam::Vec3;

use super::bonds::bonds;
use super::cloud::Cloud;
use super::elements::Element;
use super::structure::{Name, Residue};
use crate::Particles;
use crate::scene::Labels;

/// What the window says of an atom that is clicked. Each list is empty, or has an entry for every atom.
#[derive(Debug)]
struct Names {
    elements: Vec<Element>,
    ids: Vec<u32>,
    types: Vec<u32>,
    /// With an index into `residues`.
    sites: Vec<(Name, u32)>,
    residues: Vec<Residue>,
}

impl Labels for Names {
    fn of(&self, sphere: usize) -> Option<String> {
        if let Some(&(atom, residue)) = self.sites.get(sphere) {
            let Residue { name, number, insertion, chain, .. } = self.residues[residue as usize];
            let chain = if chain == Name::default() { String::new() } else { format!(", chain {chain}") };
            return Some(format!("{atom}, {name} {number}{insertion}{chain}"));
        }
        let what = self.elements.get(sphere).map_or("Atom", |element| element.symbol());
        let kind = self.types.get(sphere).map(|kind| format!(", type {kind}")).unwrap_or_default();
        Some(format!("{what} {}{kind}", self.ids.get(sphere).map_or(sphere + 1, |&id| id as usize)))
    }
}

fn picked<T: Copy>(all: &[T], atoms: &[u32]) -> Vec<T> {
    if all.is_empty() { Vec::new() } else { atoms.iter().map(|&atom| all[atom as usize]).collect() }
}

/// The cloud's `atoms`, which are in order. `radii` has one for all, or like `colors` one for each of the cloud's.
pub(super) fn some(
    cloud: &Cloud,
    atoms: &[u32],
    radii: &[f32],
    colors: &[Vec3],
    bond_radius: Option<f32>,
) -> Result<Particles, String> {
    let radii = if radii.len() == 1 { radii.to_vec() } else { picked(radii, atoms) };
    let ids =
        if cloud.ids.is_empty() { atoms.iter().map(|atom| atom + 1).collect() } else { picked(&cloud.ids, atoms) };
    let (mut sites, mut residues, mut last) = (Vec::new(), Vec::new(), None);
    for site in picked(&cloud.residues.sites, atoms) {
        if last.replace(site.residue) != Some(site.residue) {
            residues.push(cloud.residues.list[site.residue as usize]);
        }
        sites.push((site.name, residues.len() as u32 - 1));
    }
    let names =
        Names { elements: picked(&cloud.elements, atoms), ids, types: picked(&cloud.types, atoms), sites, residues };
    let mut particles = Particles {
        centers: picked(&cloud.centers, atoms),
        radii,
        colors: picked(colors, atoms),
        ..Particles::default()
    };
    if let Some(radius) = bond_radius {
        (particles.bonds, particles.bond_radius) = (bonds(cloud, atoms)?, radius);
    }
    Ok(labelled(particles, names))
}

/// The same for all of them and no bonds, which copies nothing.
pub(super) fn all(cloud: Cloud, radii: Vec<f32>, colors: Vec<Vec3>) -> Particles {
    let Cloud { centers, elements, ids, types, residues, .. } = cloud;
    let sites = residues.sites.into_iter().map(|site| (site.name, site.residue)).collect();
    labelled(
        Particles { centers, radii, colors, ..Particles::default() },
        Names { elements, ids, types, sites, residues: residues.list },
    )
}

fn labelled(particles: Particles, names: Names) -> Particles {
    let are_atoms = !names.elements.is_empty() || !names.types.is_empty();
    Particles { labels: are_atoms.then(|| Arc::new(names) as Arc<dyn Labels>), ..particles }
}
