//! glTF's material, with its extensions.

use glam::Vec3;

use super::inputs::{Channel, TextureInput, textured_table};
use super::texture::Texture;
use crate::scene::check::{Checked, require};
use crate::scene::parameters::Range::{Any, Between, Finite, IorOrZero, NotNegative, Positive, Radiance, Reflectance};
use crate::scene::parameters::{Choice, FRACTION, Parameters};

// Hashes hold the slots' numbers, so those never change, and a new slot takes the next one.
textured_table! {
    /// The parameters of [`Material::pbr`](crate::Material::pbr). Start from the default, which is glTF's, and set
    /// fields.
    #[non_exhaustive]
    pub struct Pbr {
        /// The colour of the metal, of the diffuse base, and of transmitted light.
        pub base_color: Vec3 = Vec3::ONE, Reflectance, with_alpha(), label("Base colour");
        /// Coverage, as `alpha_mode` uses it.
        pub alpha: f32 = 1.0, FRACTION => Alpha = 4, Alpha;
        /// How alpha is used.
        pub alpha_mode: AlphaMode = AlphaMode::Opaque, Any;
        /// The least alpha that a mask keeps.
        pub alpha_cutoff: f32 = 0.5, Finite;

        /// From 0, a dielectric, to 1, a metal.
        pub metallic: f32 = 1.0, FRACTION, label("Metallic") => Metallic = 6, Blue;
        /// From 0, a mirror, to 1.
        pub roughness: f32 = 1.0, FRACTION, label("Roughness") => Roughness = 5, Green;
        /// The dielectric's refractive index. Zero stands for an infinite one, as in glTF.
        pub ior: f32 = 1.5, IorOrZero(1.0, 10_000.0), label("Index");
        /// Scales the dielectric's reflection.
        pub specular: f32 = 1.0, FRACTION, label("Specular") => Specular = 8, Alpha;
        /// Tints the dielectric's head-on reflection.
        pub specular_color: Vec3 = Vec3::ONE, Radiance;
        /// The real part of a conductor's refractive index. With `k`, it makes the reflectance exact, and the colour a tint.
        pub eta: Vec3 = Vec3::ZERO, Radiance;
        /// The imaginary part of a conductor's refractive index.
        pub k: Vec3 = Vec3::ZERO, Radiance;
        /// Puts the diffuse base under a smooth skin, which light must enter and leave by Fresnel's exact equations.
        pub plastic: bool = false, Any;
        /// How much of the light that a plastic's skin sends back in is tinted anew, which deepens its colour.
        pub internal_scattering: f32 = 1.0, FRACTION;

        /// The share of the base that lets light through instead of diffusing it.
        pub transmission: f32 = 0.0, FRACTION, label("Transmission") => Transmission = 9, Red;
        /// Zero is a thin wall. Anything more makes the surface the boundary of a refracting volume.
        pub thickness: f32 = 0.0, NotNegative, label("Solid"), needs("transmission");
        /// What white light has become after `attenuation_distance` in the volume.
        pub attenuation_color: Vec3 = Vec3::ONE, Reflectance;
        /// The distance at which white light has become `attenuation_color`; infinite for a clear volume.
        pub attenuation_distance: f32 = f32::INFINITY, Positive;
        /// How far the volume spreads colours: 20 over its Abbe number.
        pub dispersion: f32 = 0.0, Between(0.0, 20.0), label("Dispersion"), needs("transmission");

        /// The share of the diffuse base that scatters light out of the other side, as a leaf or paper does.
        pub diffuse_transmission: f32 = 0.0, FRACTION, label("Translucency") => DiffuseTransmission = 16, Alpha;
        /// The colour of that light.
        pub diffuse_transmission_color: Vec3 = Vec3::ONE, Reflectance, label("Its colour"), needs("diffuse_transmission")
            => DiffuseTransmissionColor = 17, Rgb;

        /// The share of the diffuse base whose light spreads under the surface, as in wax, skin or marble.
        pub subsurface: f32 = 0.0, FRACTION, label("Subsurface") => Subsurface = 20, Red;
        /// How far red, green and blue light spread there, in the scene's units.
        pub subsurface_radius: Vec3 = Vec3::splat(0.05), Radiance, label("Its radius"), needs("subsurface");

        /// The strength of a thin film on the metal or the dielectric, whose colours change with the angle.
        pub iridescence: f32 = 0.0, FRACTION, label("Iridescence") => Iridescence = 18, Red;
        /// The film's refractive index.
        pub iridescence_ior: f32 = 1.3, Between(1.0, 10.0), label("Its index"), needs("iridescence");
        /// The film's thickness where its texture is 0, in nanometres.
        pub iridescence_thickness_minimum: f32 = 100.0, Between(0.0, 100_000.0);
        /// The film's thickness where its texture is 1, or if it has none, in nanometres.
        pub iridescence_thickness_maximum: f32 = 400.0, Between(0.0, 100_000.0), label("Its thickness"),
            needs("iridescence");

        /// The strength of a clear layer on top.
        pub clearcoat: f32 = 0.0, FRACTION, label("Clear coat") => Clearcoat = 10, Red;
        /// The clear layer's roughness.
        pub clearcoat_roughness: f32 = 0.0, FRACTION, label("Its roughness"), needs("clearcoat")
            => ClearcoatRoughness = 11, Green;

        /// The colour of a cloth's sheen; black for none.
        pub sheen_color: Vec3 = Vec3::ZERO, Reflectance, label("Sheen") => SheenColor = 3, Rgb;
        /// How far the sheen spreads from the rim.
        pub sheen_roughness: f32 = 0.0, FRACTION, label("Its roughness"), needs("sheen_color")
            => SheenRoughness = 13, Alpha;

        /// Stretches reflections along the tangent, from 0 to 1.
        pub anisotropy_strength: f32 = 0.0, FRACTION;
        /// Turns the stretch towards the bitangent, in degrees.
        pub anisotropy_rotation: f32 = 0.0, Finite;
        /// Scales the slopes of the normal texture.
        pub normal_scale: f32 = 1.0, Finite;
        /// Scales the slopes of the clear layer's normal texture.
        pub clearcoat_normal_scale: f32 = 1.0, Finite;
        /// The height that 1 in the bump texture stands for, in the scene's units.
        pub bump_scale: f32 = 1.0, Finite;

        /// Shows the base colour as it is, whatever the light.
        pub unlit: bool = false, Any;
        /// Emits from the back too.
        pub double_sided: bool = false, Any;
        /// The camera sees through the back, as glTF asks of a material that is not double-sided.
        pub(crate) hides_back: bool = false, Any, not_in_files();
    }
    with {
        /// Sorted by slot, one for each at most.
        textures: Vec<(Slot, Texture)> = Vec::new();
    }
    textures {
        /// Multiplies `base_color` by its colour, and `alpha` by its alpha.
        BaseColor = 0, "base_color_texture" => color: Rgb, alpha: Alpha;
        /// Multiplies the emission by its colour.
        Emission = 1, "emissive_texture" => emission: Radiance;
        /// Multiplies `specular_color` by its colour.
        SpecularColor = 2, "specular_color_texture" => f0: Radiance;
        /// A tangent-space normal, with green up.
        Normal = 7, "normal_texture" => normal: Normal;
        /// The clear layer's tangent-space normal, with green up.
        ClearcoatNormal = 12, "clearcoat_normal_texture" => coat_normal: Normal;
        /// The tangent-space direction of the stretch in red and green, and its strength in blue.
        Anisotropy = 14, "anisotropy_texture" => anisotropy_direction: Rotation, anisotropy: Blue;
        /// A height above the surface, in its red, whose slopes tilt the normal.
        Bump = 15, "bump_texture" => slope: Slope;
        /// The thin film's thickness in its green, from the minimum to the maximum.
        IridescenceThickness = 19, "iridescence_thickness_texture" => film_range: Green;
    }
}

/// How a surface's alpha is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// It is ignored.
    #[default]
    Opaque,
    /// The surface is there only where alpha reaches the cutoff.
    Mask,
    /// The surface stops that share of the rays.
    Blend,
}

/// In the scene file's style, and in glTF's.
impl Choice for AlphaMode {
    const CHOICES: &[(&str, Self)] = &[
        ("opaque", Self::Opaque),
        ("mask", Self::Mask),
        ("blend", Self::Blend),
        ("OPAQUE", Self::Opaque),
        ("MASK", Self::Mask),
        ("BLEND", Self::Blend),
    ];
}

impl Slot {
    pub(crate) fn key(self) -> &'static str {
        self.input().key
    }

    pub(crate) fn holds_color(self) -> bool {
        self.input().targets.iter().any(|(_, channel)| matches!(channel, Channel::Rgb | Channel::Radiance))
    }
}

impl Pbr {
    /// Multiplies the value in `slot` by `texture`, in place of any earlier one.
    pub fn set_texture(&mut self, slot: Slot, texture: Texture) {
        match self.textures.binary_search_by_key(&slot, |(slot, _)| *slot) {
            Ok(index) => self.textures[index].1 = texture,
            Err(index) => self.textures.insert(index, (slot, texture)),
        }
    }

    pub(crate) fn texture(&self, slot: Slot) -> Option<&Texture> {
        self.textures.iter().find(|(other, _)| *other == slot).map(|(_, texture)| texture)
    }

    pub(crate) fn is_volume(&self) -> bool {
        self.transmission > 0.0 && self.thickness > 0.0 && self.ior > 0.0 && !self.unlit
    }

    /// A base that lets light through has no surface for it to spread under.
    pub(crate) fn has_subsurface(&self) -> bool {
        self.subsurface > 0.0 && self.subsurface_radius != Vec3::ZERO && self.transmission == 0.0 && !self.unlit
    }

    /// Whether shading depends on the direction of a mesh's tangents.
    pub(crate) fn needs_tangents(&self) -> bool {
        self.anisotropy_strength > 0.0 || self.texture(Slot::Normal).or(self.texture(Slot::ClearcoatNormal)).is_some()
    }

    /// Checks all but the textures' images, which many materials may share.
    pub(crate) fn check(&self) -> Checked {
        self.check_ranges()?;
        let is_placed = |(slot, texture): &(Slot, Texture)| {
            require(texture.transform.is_finite(), slot.key(), "must have a finite transform")
        };
        self.textures.iter().try_for_each(is_placed)
    }
}
