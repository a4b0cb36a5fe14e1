//! Materials, their textures, and the media that they enclose.

pub(super) mod albedo;
mod fillings;
mod grids;
mod images;
#[cfg(test)]
mod inputs;
mod layout;
mod packing;
pub(super) mod records;
mod volumes;

pub(super) use grids::Grids;
pub(super) use images::Images;
#[cfg(test)]
pub(crate) use inputs::inputs_wgsl;
pub(super) use packing::Materials;
pub(super) use volumes::Volumes;
