//! The shape that each residue is given.

use glam::Vec3;

use super::curve::{Frame, frames};
use super::link::{Fold, Link, is_in_reach};
use super::sweep::{Profile, Section, Sweep};
use crate::Mesh;

const LOOP: Profile = Profile::circle(0.25);
const HELIX: Profile = Profile::new(1.25, 0.25, 0.24);
const STRAND: Profile = Profile::new(1.05, 0.25, 0.1);
const ARROW_HEAD: Profile = Profile::new(1.8, 0.25, 0.1);
const NUCLEIC_BACKBONE: Profile = Profile::new(1.1, 0.5, 0.48);
const RUNG: Profile = Profile::circle(0.36);

/// One mesh, with smooth normals and vertex colours, of the links that are shown. It may be empty.
pub(in crate::import) fn cartoon(links: &[Link]) -> Mesh {
    let (steps, per_corner) = match links.iter().filter(|link| link.is_shown).count() {
        ..=20_000 => (10, 3),
        20_001..=60_000 => (6, 2),
        60_001..=200_000 => (4, 2),
        _ => (2, 1),
    };
    let mut sweep = Sweep { mesh: Mesh::default(), color: Vec3::ONE, per_corner };
    let chains =
        links.chunk_by(|_, next| !next.starts_chain).flat_map(|chain| chain.split(|link| !is_in_reach(link.trace)));
    for chain in chains.filter(|chain| chain.iter().any(|link| link.is_shown)) {
        add_chain(&mut sweep, chain, steps);
    }
    sweep.mesh
}

fn add_chain(sweep: &mut Sweep, chain: &[Link], steps: usize) {
    let frames = frames(chain, steps);
    let mut open_end = None;
    for (index, link) in chain.iter().enumerate().filter(|(_, link)| link.is_shown) {
        let section = |step: usize| Section {
            frame: frames[index * steps + step],
            profile: profile(chain, index, step as f64 / steps as f64),
        };
        let sections: Vec<_> = (0..=steps).map(section).collect();
        let (first, last) = (sections[0], sections[steps]);
        sweep.color = if link.color.is_finite() { link.color } else { Vec3::ONE };
        match open_end.replace(last.profile) {
            None => sweep.cap(first, -1.0),
            Some(before) if before != first.profile => sweep.step(first.frame, before, first.profile),
            Some(_) => {}
        }
        sweep.tube(&sections);
        if !chain.get(index + 1).is_some_and(|next| next.is_shown) {
            sweep.cap(last, 1.0);
            open_end = None;
        }
        if let Some(base) = link.base.filter(|&base| link.fold == Fold::Nucleotide && is_in_reach(base)) {
            let root = Frame::new(link.trace, base - link.trace);
            let rung = [root, Frame { center: base, ..root }].map(|frame| Section { frame, profile: RUNG });
            sweep.cap(rung[0], -1.0);
            sweep.tube(&rung);
            sweep.cap(rung[1], 1.0);
        }
    }
}

/// The profile at `share` of the way through a link.
fn profile(chain: &[Link], index: usize, share: f64) -> Profile {
    let fold = chain[index].fold;
    let goes_on = |other: usize| chain.get(other).is_some_and(|other| other.fold == fold);
    let (is_first, is_last) = (!goes_on(index.wrapping_sub(1)), !goes_on(index + 1));
    match fold {
        Fold::Loop => LOOP,
        Fold::Helix => {
            let width = f64::min(if is_first { share } else { 1.0 }, if is_last { 1.0 - share } else { 1.0 });
            LOOP.lerp(HELIX, width * width * (3.0 - 2.0 * width))
        }
        Fold::Strand if is_last => ARROW_HEAD.lerp(LOOP, share),
        Fold::Strand => STRAND,
        Fold::Nucleotide => NUCLEIC_BACKBONE,
    }
}
