//! A material that is being put together from another renderer's.

use glam::{FloatExt, Vec3};

use super::node::Node;
use super::paint::{Images, Paint, Reading};
use super::place::Place;
use super::warnings::Warnings;
use crate::scene::{Conductor, Glass, MaterialKind, Metal};
use crate::{AlphaMode, Distribution, Material, Pbr, Result, Slot};

/// The share of a plastic's light that is lost each time it meets the skin from within, at roughnesses from 0 to 1.
/// These are fitted to the albedo of Mitsuba 3's white `roughplastic`, and vary little with the index.
const GGX_SKIN_LOSS: [f32; 9] = [0.0, 0.010, 0.026, 0.074, 0.163, 0.300, 0.486, 0.737, 1.081];
const BECKMANN_SKIN_LOSS: [f32; 9] = [0.0, 0.009, 0.011, 0.022, 0.050, 0.106, 0.194, 0.307, 0.448];

#[derive(Clone)]
pub(in crate::import) struct Look {
    pub pbr: Pbr,
    pub is_one_sided: bool,
    pub distribution: Distribution,
    /// Of a solid dielectric.
    pub outside_ior: Option<f32>,
    /// What a mix shows where this one's alpha leaves room. It becomes a second surface in the same place.
    pub under: Option<Box<Look>>,
    /// It has no surface, as when it only bounds a medium.
    pub is_absent: bool,
    pub has_vertex_colors: bool,
}

/// Sets the values of a [`Look`].
pub(in crate::import) struct Painter<'a> {
    pub images: &'a mut Images,
    pub warnings: &'a mut Warnings,
    pub place: &'a Place,
}

impl Look {
    pub fn matte(color: f32) -> Self {
        let pbr =
            Pbr { base_color: Vec3::splat(color), metallic: 0.0, roughness: 0.0, specular: 0.0, ..Pbr::default() };
        let distribution = Distribution::Ggx;
        Self {
            pbr,
            is_one_sided: false,
            distribution,
            outside_ior: None,
            under: None,
            is_absent: false,
            has_vertex_colors: false,
        }
    }

    pub fn absent() -> Self {
        Self { is_absent: true, ..Self::matte(0.0) }
    }

    pub fn conductor(Conductor { eta, k }: Conductor) -> Self {
        let mut look = Self::matte(1.0);
        (look.pbr.metallic, look.pbr.specular, look.pbr.eta, look.pbr.k) =
            (1.0, 1.0, eta.max(Vec3::ZERO), k.max(Vec3::ZERO));
        look
    }

    pub fn plastic(ior: f32) -> Self {
        let mut look = Self::matte(0.5);
        (look.pbr.plastic, look.pbr.specular, look.pbr.ior) = (true, 1.0, ior.max(1.0));
        look
    }

    /// With the index behind it over the one in front.
    pub fn dielectric(ratio: f32, is_thin: bool) -> Self {
        let mut look = Self::matte(1.0);
        (look.pbr.transmission, look.pbr.specular, look.pbr.ior) = (1.0, 1.0, ratio.max(1.0));
        if !is_thin {
            (look.pbr.thickness, look.outside_ior) = (1.0, Some(ratio.recip().max(1.0)));
        }
        look
    }

    /// Other renderers lose light under a rough skin, and colours were chosen to suit. Ours loses none, so the base must.
    pub fn dim_under_rough_skin(&mut self, color: &Paint, alpha: f32) {
        if !self.pbr.plastic {
            return;
        }
        let losses = if self.distribution == Distribution::Ggx { GGX_SKIN_LOSS } else { BECKMANN_SKIN_LOSS };
        let step = alpha.clamp(0.0, 1.0).sqrt() * 8.0;
        let below = (step as usize).min(7);
        let loss = losses[below].lerp(losses[below + 1], step - below as f32);
        // Light meets the skin about 1.1 ior² times. Where it is tinted each time, the series sums to this instead.
        let meetings = Vec3::splat(1.1 * self.pbr.ior * self.pbr.ior);
        self.pbr.base_color /=
            1.0 + loss * meetings.lerp(color.mean().clamp(Vec3::ZERO, Vec3::ONE), self.pbr.internal_scattering);
    }

    /// Changes it, and what is under it.
    pub fn each_layer(&mut self, mut change: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        change(self)?;
        self.under.as_deref_mut().map_or(Ok(()), change)
    }

    /// Of the simplest kind that will do, which is the fastest.
    pub fn material(&self) -> Material {
        let Pbr { base_color: color, roughness, metallic, transmission, specular, ior, eta, k, .. } = self.pbr;
        let plain =
            Pbr { base_color: color, roughness, metallic, transmission, specular, ior, eta, k, ..Pbr::default() };
        let Pbr { thickness, dispersion, .. } = self.pbr;
        let is_plain = self.pbr == Pbr { thickness, dispersion, ..plain };
        let material = match (metallic, transmission, specular) {
            (0.0, 0.0, 0.0) if is_plain => Material::diffuse(color),
            (1.0, 0.0, _) if is_plain => Material::of(MaterialKind::Metal(Metal { color, roughness, eta, k })),
            (0.0, 1.0, 1.0) if is_plain => {
                let (thin, abbe) = (Some(self.outside_ior.is_none()), (dispersion > 0.0).then(|| 20.0 / dispersion));
                Material::of(MaterialKind::Glass(Glass { ior, roughness, color, thin, abbe }))
            }
            _ => Material::pbr(self.pbr.clone()),
        };
        Material {
            one_sided: self.is_one_sided,
            distribution: self.distribution,
            outside_ior: self.outside_ior,
            ..material
        }
    }

    fn is_opaque(&self) -> bool {
        self.pbr.alpha_mode == AlphaMode::Opaque
            && self.pbr.transmission == 0.0
            && self.under.is_none()
            && !self.is_absent
    }
}

impl Painter<'_> {
    /// Gives the look the texture for `slot`, and returns the factor that goes with it.
    pub fn fill(&mut self, look: &mut Look, slot: Slot, paint: &Paint, reading: Reading) -> Result<Vec3> {
        let (factor, texture) = self.images.read(paint, reading, self.place)?;
        texture.into_iter().for_each(|texture| look.pbr.set_texture(slot, texture));
        Ok(factor)
    }

    pub fn fraction(&mut self, look: &mut Look, slot: Slot, paint: &Paint) -> Result<f32> {
        Ok(self.fill(look, slot, paint, Reading::Number)?.x.clamp(0.0, 1.0))
    }

    pub fn color(&mut self, look: &mut Look, paint: &Paint) -> Result<()> {
        let color = self.fill(look, Slot::BaseColor, paint, Reading::Color)?;
        if color.max_element() > 1.01 {
            self.warnings.add(self.place, "a reflectance above 1 is held to 1");
        }
        (look.pbr.base_color, look.has_vertex_colors) = (color.clamp(Vec3::ZERO, Vec3::ONE), paint.has_vertex_colors);
        Ok(())
    }

    /// Along u and v. The `reading` of each is the square root of its alpha.
    pub fn roughness(&mut self, look: &mut Look, along: [&Paint; 2], reading: Reading) -> Result<()> {
        let mut alpha = |paint: &Paint| {
            Ok::<_, crate::Error>(
                self.images.read(&Paint::constant(paint.mean()), reading, self.place)?.0.x.powi(2).min(1.0),
            )
        };
        let (u, v) = (alpha(along[0])?, alpha(along[1])?);
        look.pbr.roughness = self.fill(look, Slot::Roughness, along[usize::from(v < u)], reading)?.x.clamp(0.0, 1.0);
        if u != v && look.outside_ior.is_some() {
            self.warnings.add(self.place, "anisotropic glass is approximated by its mean roughness");
            look.pbr.roughness = (u * v).sqrt().sqrt();
        } else if u != v {
            look.pbr.anisotropy_strength = ((u - v).abs() / (1.0 - u.min(v))).sqrt();
            look.pbr.anisotropy_rotation = if u > v { 0.0 } else { 90.0 };
        }
        Ok(())
    }

    pub fn bump(&mut self, look: &mut Look, height: &Paint) -> Result<()> {
        look.each_layer(|layer| {
            let scale = self.fill(layer, Slot::Bump, height, Reading::Number)?.x;
            layer.pbr.bump_scale = if height.texture.is_some() { scale } else { 1.0 };
            Ok(())
        })
    }

    /// Leaves only the share `reading` of `paint` of the surface there.
    pub fn mask(&mut self, look: &mut Look, paint: &Paint, reading: Reading) -> Result<()> {
        if let Some(under) = look.under.take() {
            self.warnings.add(self.place, "a mix of materials within a mask is approximated by one of them");
            *look = *under;
        }
        let alpha = self.fill(look, Slot::Alpha, paint, reading)?.x.clamp(0.0, 1.0);
        if alpha < 1.0 || paint.texture.is_some() {
            (look.pbr.alpha, look.pbr.alpha_mode) = (look.pbr.alpha * alpha, AlphaMode::Blend);
        }
        Ok(())
    }

    /// The share `weight` is the second's.
    pub fn mix(&mut self, node: &Node, [first, second]: [&Look; 2], weight: &Paint) -> Result<Look> {
        let heavier = if weight.mean_number() < 0.5 { first } else { second };
        if weight.texture.is_none() && !(0.001..0.999).contains(&weight.mean_number()) {
            return Ok(heavier.clone());
        }
        let can_lie_under =
            |look: &Look| look.is_opaque() || look.is_absent || (look.outside_ior.is_some() && look.under.is_none());
        for (top, under, reading) in [(second, first, Reading::Number), (first, second, Reading::Complement)] {
            if (top.is_opaque() && can_lie_under(under)) || under.is_absent {
                let mut top = top.clone();
                self.mask(&mut top, weight, reading)?;
                return Ok(Look { under: (!under.is_absent).then(|| Box::new(under.clone())), ..top });
            }
        }
        self.warnings.approximated(node, "the heavier of its materials, since they are mixed or let light through");
        Ok(heavier.clone())
    }
}
