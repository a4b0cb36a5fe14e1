//! Surfaces that lie in one place. They are found here once, so that rays look for them only where there are some.

mod facet;
pub(super) mod records;
mod search;
mod zones;

pub(crate) use search::{Survey, survey};
pub(super) use zones::contact_zones;
