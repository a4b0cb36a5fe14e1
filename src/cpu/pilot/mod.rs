//! Short trial renders, from which photons and paths learn where to go. They run on the CPU whatever the device, with
//! their own fixed random numbers, so both tracers and all parts of a picture get the same plan. No shader has a twin.

mod arrivals;
mod guide;
mod lobes;
mod plan;
mod regions;
mod targets;
mod trial;
mod view;

pub(crate) use guide::plan_guide;
pub(crate) use plan::plan_photons;
