//! The kinds of material, and the parameters of the simple ones.

use glam::Vec3;

use super::pbr::Pbr;
use crate::scene::parameters::Range::{Any, Between, Ior, Radiance, Reflectance};
use crate::scene::parameters::{FRACTION, Parameters, parameter_table};

parameter_table! {
    pub(crate) struct Diffuse {
        /// Linear reflectance, from 0 to 1.
        pub color: Vec3 = Vec3::splat(0.8), Reflectance, label("Colour");
    }
}

parameter_table! {
    pub(crate) struct Metal {
        /// Linear reflectance head-on, from 0 to 1.
        pub color: Vec3 = Vec3::splat(0.8), Reflectance, label("Colour");
        /// From 0, a mirror, to 1.
        pub roughness: f32 = 0.0, FRACTION, label("Roughness");
        /// The real part of a conductor's refractive index. With `k`, it makes the reflectance exact, and the colour a tint.
        pub eta: Vec3 = Vec3::ZERO, Radiance;
        /// The imaginary part of a conductor's refractive index.
        pub k: Vec3 = Vec3::ZERO, Radiance;
    }
}

parameter_table! {
    pub(crate) struct Glass {
        /// The refractive index.
        pub ior: f32 = 1.5, Ior(0.1, 10.0), label("Index");
        /// From 0, clear, to 1.
        pub roughness: f32 = 0.0, FRACTION, label("Roughness");
        /// Multiplies the light at each surface that it goes through, from 0 to 1.
        pub color: Vec3 = Vec3::ONE, Reflectance, label("Colour");
        /// Whether the surface is a thin wall with nothing behind it. Left out, a single sheet is, and a solid is not.
        pub thin: Option<bool> = None, Any, label("Thin");
        /// The Abbe number. The lower it is, the further colours are spread. Left out, they are not.
        pub abbe: Option<f32> = None, Between(1.0, 10_000.0);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MaterialKind {
    Diffuse(Diffuse),
    Metal(Metal),
    Glass(Glass),
    Pbr(Box<Pbr>),
}

impl MaterialKind {
    /// Each kind with its defaults.
    pub fn all() -> [Self; 4] {
        [
            Self::Diffuse(Diffuse::default()),
            Self::Metal(Metal::default()),
            Self::Glass(Glass::default()),
            Self::Pbr(Box::default()),
        ]
    }

    /// Its `type` in a scene file, and a description.
    pub fn name_and_description(&self) -> (&'static str, &'static str) {
        match self {
            Self::Diffuse(_) => ("diffuse", "Matte, by Lambert's law."),
            Self::Metal(_) => ("metal", "A mirror or a rough metal."),
            Self::Glass(_) => ("glass", "A solid that fills the space behind its front side, or a thin wall."),
            Self::Pbr(_) => ("pbr", "glTF's material, with its extensions."),
        }
    }

    pub fn table(&self) -> &dyn Parameters {
        match self {
            Self::Diffuse(diffuse) => diffuse,
            Self::Metal(metal) => metal,
            Self::Glass(glass) => glass,
            Self::Pbr(pbr) => &**pbr,
        }
    }

    pub fn table_mut(&mut self) -> &mut dyn Parameters {
        match self {
            Self::Diffuse(diffuse) => diffuse,
            Self::Metal(metal) => metal,
            Self::Glass(glass) => glass,
            Self::Pbr(pbr) => &mut **pbr,
        }
    }
}
