//! Fills the photon maps for some samples, as `shaders/kernel/photons.wgsl` does.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cpu::caustics::map::{is_coarse_photon, photon_cell, ticket_of};
use crate::cpu::integrator::photon::trace_photon;
use crate::cpu::prelude::*;
use crate::pack::{PhotonMap, PhotonMaps};

fn trace_photons(scene: &Packed, sample: u32) -> PhotonMap {
    let (grid, count) = (scene.photon_grid(sample), scene.uniforms.photon_count);
    let traced = |index: u32| {
        trace_photon(scene, sample, index).map_or((Photon::default(), NONE), |landing| {
            let cell = photon_cell(scene, &grid, landing.point, is_coarse_photon(index), landing.widest_cell);
            (Photon { key: cell.key, ..landing.photon }, cell.bucket)
        })
    };
    let (photons, homes): (Vec<_>, Vec<_>) = (0..count).into_par_iter().with_min_len(256).map(traced).unzip();
    let mut buckets = vec![[0; 1 + BUCKET_PHOTONS as usize]; count as usize];
    for (index, home) in (0..).zip(homes).filter(|&(_, home)| home != NONE) {
        let ([count, tickets @ ..], mut ticket) = (&mut buckets[home as usize], ticket_of(&grid, index));
        *count += 1;
        for kept in tickets {
            (*kept, ticket) = (ticket.max(*kept), ticket.min(*kept));
        }
    }
    PhotonMap { grid, photons, buckets }
}

/// The scene, with the maps that these `samples` need.
pub(crate) fn with_photon_maps(scene: &Packed, samples: Range<u32>) -> Packed {
    let traced = if scene.uniforms.photon_count == 0 { 0..0 } else { samples.clone() };
    let maps = traced.into_par_iter().map(|sample| trace_photons(scene, sample)).collect();
    Packed { photon_maps: Arc::new(PhotonMaps { first_sample: samples.start, maps }), ..scene.clone() }
}
