//! Materials, their parameters and their textures.

mod glasses;
mod inputs;
mod kinds;
mod material;
mod metals;
mod pbr;
mod texture;

pub(crate) use glasses::OpticalGlass;
#[cfg(test)]
pub(crate) use inputs::Channel;
pub(crate) use kinds::{Diffuse, Glass, MaterialKind, Metal};
pub use material::Distribution;
pub use material::{Material, MaterialId};
pub(crate) use metals::Conductor;
pub use pbr::{AlphaMode, Pbr, Slot};
pub(crate) use pbr::{with_texture_inputs, with_textured_parameters};
pub(crate) use texture::Texels;
pub use texture::{Image, Texture, Wrap};
