//! Cartoons of proteins and nucleic acids: ribbons, arrows and tubes along the backbone. Lengths are in ångströms.

mod curve;
mod folds;
mod link;
mod neighbours;
mod ribbon;
mod sweep;

pub(in crate::import) use folds::assign_folds;
pub(in crate::import) use link::{Fold, Link};
pub(in crate::import) use ribbon::cartoon;

#[cfg(test)]
mod tests;
