//! How a surface scatters light.

pub(crate) mod albedo;
pub(crate) mod layers;
pub(crate) mod lobes;
pub(crate) mod mixture;
pub(crate) mod thin_film;
