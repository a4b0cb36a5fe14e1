//! What surfaces do to light.

use glam::Vec3;

use super::glasses::OpticalGlass;
use super::kinds::{Diffuse, Glass, MaterialKind, Metal};
use super::metals::Conductor;
use super::pbr::{Pbr, Slot};
use super::texture::Texture;
use crate::scene::check::{Checked, require};
use crate::scene::parameters::Range::{Any, Between, Radiance};
use crate::scene::parameters::{Choice, Parameters, parameter_table};

/// A material of one scene, from [`SceneBuilder::material`](crate::SceneBuilder::material).
/// The default is diffuse with a reflectance of 0.8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub(crate) u32);

impl MaterialId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

parameter_table! {
    /// How a surface scatters and emits light. Colours are linear.
    pub struct Material {
        /// Radiance given off by the front side.
        pub(crate) emission: Vec3 = Vec3::ZERO, Radiance, label("Emission");
        /// Where volumes overlap, the highest fills the overlap.
        pub(crate) priority: i32 = 0, Any;
        /// In a transparent picture, only the shadows on it are seen.
        pub(crate) shadow_catcher: bool = false, Any;
        /// How the facets of a rough surface are tilted.
        pub(crate) distribution: Distribution = Distribution::Ggx, Any;
        /// Makes the back black, unless light goes through the material.
        pub(crate) one_sided: bool = false, Any;
        /// The refractive index in front. The surface then lies between just the two, whatever else is around it.
        pub(crate) outside_ior: Option<f32> = None, Between(0.1, 10.0);
    }
    with {
        name: String = "default".to_owned();
        kind: MaterialKind = MaterialKind::Diffuse(Diffuse::default());
    }
}

/// How the facets of a rough surface are tilted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distribution {
    /// Trowbridge and Reitz's, whose highlights have long tails.
    #[default]
    Ggx,
    /// Beckmann's Gaussian slopes. The light that bounces between these facets is not put back.
    Beckmann,
}

impl Choice for Distribution {
    const CHOICES: &[(&str, Self)] = &[("ggx", Self::Ggx), ("beckmann", Self::Beckmann)];
}

impl Material {
    pub(crate) const NAMED_INDICES: &[(&str, f32)] =
        &[("air", 1.0), ("water", 1.33), ("glass", 1.5), ("crystal", 2.0), ("diamond", 2.4)];

    pub(crate) fn of(kind: MaterialKind) -> Self {
        Self { name: String::new(), kind, ..Self::default() }
    }

    /// A matte (Lambert) surface.
    pub fn diffuse(color: impl Into<Vec3>) -> Self {
        Self::of(MaterialKind::Diffuse(Diffuse { color: color.into() }))
    }

    /// A conductor that reflects `color` head-on. Roughness runs from 0, a mirror, to 1.
    pub fn metal(color: impl Into<Vec3>, roughness: f32) -> Self {
        Self::of(MaterialKind::Metal(Metal { color: color.into(), roughness, ..Metal::default() }))
    }

    /// A metal with the complex refractive index `eta + ik`, which reflects as Fresnel's equations say.
    pub fn conductor(eta: impl Into<Vec3>, k: impl Into<Vec3>, roughness: f32) -> Self {
        Self::of(MaterialKind::Metal(Metal { color: Vec3::ONE, roughness, eta: eta.into(), k: k.into() }))
    }

    /// A measured [`conductor`](Self::conductor), such as `"gold"`, `"copper"` or `"Al"`, if the name is known.
    pub fn named_metal(name: &str, roughness: f32) -> Option<Self> {
        Conductor::named(name).map(|Conductor { eta, k }| Self::conductor(eta, k, roughness))
    }

    /// Glass with the refractive index `ior`. It fills a closed shape, and makes a thin wall of a single sheet.
    pub fn glass(ior: f32, roughness: f32) -> Self {
        Self::of(MaterialKind::Glass(Glass { ior, roughness, ..Glass::default() }))
    }

    /// [`glass`](Self::glass) with the real index and Abbe number of `"crown"`, `"flint"`, `"diamond"`, `"BK7"` and
    /// others, if the name is known.
    pub fn named_glass(name: &str, roughness: f32) -> Option<Self> {
        OpticalGlass::named(name).map(|OpticalGlass { ior, abbe }| Self::glass(ior, roughness).abbe(abbe))
    }

    /// glTF's material: metal or dielectric, with transmission, a clear coat, sheen and textures.
    pub fn pbr(parameters: Pbr) -> Self {
        Self::of(MaterialKind::Pbr(Box::new(parameters)))
    }

    /// Sets the colour of any kind of material. That of glass multiplies the light at each surface.
    #[must_use]
    pub fn color(mut self, new: impl Into<Vec3>) -> Self {
        *match &mut self.kind {
            MaterialKind::Diffuse(Diffuse { color })
            | MaterialKind::Metal(Metal { color, .. })
            | MaterialKind::Glass(Glass { color, .. }) => color,
            MaterialKind::Pbr(pbr) => &mut pbr.base_color,
        } = new.into();
        self
    }

    /// Makes [`glass`](Self::glass) a thin wall, or a solid behind its front side, whatever its shape.
    #[must_use]
    pub fn thin(mut self, is_thin: bool) -> Self {
        if let MaterialKind::Glass(glass) = &mut self.kind {
            glass.thin = Some(is_thin);
        }
        self
    }

    /// Makes [`glass`](Self::glass) spread colours. The lower its Abbe number, the further it does.
    #[must_use]
    pub fn abbe(mut self, number: f32) -> Self {
        if let MaterialKind::Glass(glass) = &mut self.kind {
            glass.abbe = Some(number);
        }
        self
    }

    /// Chooses how the facets of a rough surface are tilted.
    #[must_use]
    pub fn distribution(self, distribution: Distribution) -> Self {
        Self { distribution, ..self }
    }

    /// Makes the back black, unless light goes through the material.
    #[must_use]
    pub fn one_sided(self) -> Self {
        Self { one_sided: true, ..self }
    }

    /// Makes a surface of glass the boundary between its own index and this one, whatever else is around it.
    #[must_use]
    pub fn outside_ior(self, ior: f32) -> Self {
        Self { outside_ior: Some(ior), ..self }
    }

    /// In a transparent picture the camera sees only the shadows that fall on this surface.
    #[must_use]
    pub fn shadow_catcher(self) -> Self {
        Self { shadow_catcher: true, ..self }
    }

    /// Gives off `radiance` from the front side.
    #[must_use]
    pub fn emission(self, radiance: impl Into<Vec3>) -> Self {
        Self { emission: radiance.into(), ..self }
    }

    /// Where glass volumes overlap, the one with the higher priority fills the overlap.
    #[must_use]
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Names the material in reports and errors.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Whether that is its name.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name
    }

    /// The refractive index of the volume behind the surface, if it bounds one.
    pub(crate) fn volume_index(&self) -> Option<f32> {
        match self.kind {
            MaterialKind::Glass(Glass { ior, .. }) => Some(ior),
            MaterialKind::Pbr(ref pbr) if pbr.is_volume() => Some(pbr.ior),
            _ => None,
        }
    }

    /// Of that volume, as glTF has it: 20 over the Abbe number.
    pub(crate) fn dispersion(&self) -> f32 {
        match self.kind {
            MaterialKind::Glass(Glass { abbe: Some(abbe), .. }) => 20.0 / abbe,
            MaterialKind::Pbr(ref pbr) => pbr.dispersion,
            _ => 0.0,
        }
    }

    /// The `pbr` material that looks most like it.
    pub(crate) fn into_pbr(self) -> Self {
        let dielectric = Pbr { metallic: 0.0, dispersion: self.dispersion(), ..Pbr::default() };
        let pbr = match self.kind {
            MaterialKind::Pbr(_) => return self,
            MaterialKind::Diffuse(Diffuse { color }) => Pbr { base_color: color, ..dielectric },
            MaterialKind::Metal(Metal { color, roughness, eta, k }) => {
                Pbr { base_color: color, roughness, eta, k, ..Pbr::default() }
            }
            MaterialKind::Glass(Glass { ior, roughness, color, thin, .. }) => {
                let thickness = f32::from(thin != Some(true));
                Pbr { base_color: color, ior: ior.max(1.0), roughness, transmission: 1.0, thickness, ..dielectric }
            }
        };
        Self { kind: MaterialKind::Pbr(Box::new(pbr)), ..self }
    }

    pub(crate) fn as_pbr(&self) -> Option<&Pbr> {
        match &self.kind {
            MaterialKind::Pbr(pbr) => Some(pbr),
            _ => None,
        }
    }

    /// Multiplies the light that it gives: its emission, or its colour if it is unlit. `factor` is at most 1.
    pub(crate) fn scale_glow(&mut self, factor: f32) {
        self.emission *= factor;
        if let MaterialKind::Pbr(pbr) = &mut self.kind
            && pbr.unlit
        {
            pbr.base_color *= factor;
        }
    }

    pub(crate) fn textures(&self) -> &[(Slot, Texture)] {
        self.as_pbr().map_or(&[], |pbr| &pbr.textures)
    }

    pub(crate) fn check(&self) -> Checked {
        self.check_ranges()?;
        require(self.priority == 0 || self.volume_index().is_some(), "priority", "is for glass")?;
        require(self.outside_ior.is_none() || self.volume_index().is_some(), "outside_ior", "is for glass")?;
        self.as_pbr().map_or_else(|| self.kind.table().check_ranges(), Pbr::check)
    }
}
