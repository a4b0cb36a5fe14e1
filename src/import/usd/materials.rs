//! `UsdPreviewSurface`, and the display colours of prims that have no material.

use std::collections::HashMap;

use anyhow::{Context, Result};
use glam::{DVec4, Vec3, Vec4};
use openusd::sdf;

use super::meshes::Needs;
use super::prim::{Prim, Source, text, vector};
use super::textures::{Role, Textures, channel};
use crate::{AlphaMode, Material, MaterialId, Pbr, SceneBuilder, Slot};

/// A rougher wall would blur what is behind it, which opacity does not.
const ROUGHEST_GLASS: f32 = 0.2;

#[derive(Clone, Default)]
pub struct Look {
    pub material: MaterialId,
    pub needs: Needs,
    /// The colour and the opacity of a prim that lacks the primvars for them.
    pub fallback: Vec4,
}

pub struct Materials<'a> {
    /// What the materials are added to.
    pub builder: SceneBuilder,
    pub textures: Textures<'a>,
    bound: HashMap<sdf::Path, Option<Look>>,
    plain: HashMap<([u32; 4], bool), MaterialId>,
    tinted: HashMap<(usize, [u32; 4]), MaterialId>,
}

/// A surface shader, while it is read.
struct Surface<'s, 'a> {
    shader: &'s Prim<'s>,
    textures: &'s mut Textures<'a>,
    pbr: Pbr,
    needs: Needs,
    fallback: Vec4,
}

impl<'a> Materials<'a> {
    pub fn new(textures: Textures<'a>) -> Self {
        let (bound, plain, tinted) = Default::default();
        Self { builder: SceneBuilder::new(), textures, bound, plain, tinted }
    }

    /// `None` if there is no material, or none that can be read.
    pub fn bound(&mut self, material: Option<&Prim>) -> Result<Option<Look>> {
        let Some(material) = material else { return Ok(None) };
        let key = material.shared_path()?;
        if !self.bound.contains_key(&key) {
            let look = self.read(material).with_context(|| format!("its material {}", material.path()))?;
            self.bound.insert(key.clone(), look);
        }
        Ok(self.bound[&key].clone())
    }

    pub fn display(&mut self, color: Option<Vec4>) -> MaterialId {
        color.map(|color| self.plain(color, false)).unwrap_or_default()
    }

    /// A matte colour with an alpha. It `is_sheer` if vertices have alphas of their own.
    pub fn plain(&mut self, color: Vec4, is_sheer: bool) -> MaterialId {
        let color = color.clamp(Vec4::ZERO, Vec4::ONE);
        *self.plain.entry((color.to_array().map(f32::to_bits), is_sheer)).or_insert_with(|| {
            let (base_color, alpha, alpha_mode) = (color.truncate(), color.w, AlphaMode::Blend);
            let sheer = Pbr { base_color, alpha, alpha_mode, metallic: 0.0, specular: 0.0, ..Pbr::default() };
            let material = if is_sheer || alpha < 1.0 { Material::pbr(sheer) } else { Material::diffuse(base_color) };
            self.builder.material(material.name("display colour"))
        })
    }

    /// A material that has been read, with its colour and its alpha multiplied.
    pub fn tinted(&mut self, id: MaterialId, tint: Vec4) -> MaterialId {
        let (material, tint) = (&self.builder.materials[id.index()], tint.clamp(Vec4::ZERO, Vec4::ONE));
        let Some(pbr) = material.as_pbr().filter(|_| tint != Vec4::ONE) else { return id };
        let pbr = Pbr { base_color: pbr.base_color * tint.truncate(), alpha: pbr.alpha * tint.w, ..pbr.clone() };
        let copy = Material::pbr(pbr).emission(material.emission).name(&material.name);
        *self
            .tinted
            .entry((id.index(), tint.to_array().map(f32::to_bits)))
            .or_insert_with(|| self.builder.material(copy))
    }

    fn read(&mut self, material: &Prim) -> Result<Option<Look>> {
        let shader = match material.source("outputs:surface")? {
            Source::Shader(shader, _) if shader.text("info:id")? == "UsdPreviewSurface" => shader,
            _ if material.usd.is_valid()? => {
                material.warn("materials without a UsdPreviewSurface, such as those in MaterialX or MDL, are left out");
                return Ok(None);
            }
            _ => {
                material.warn("a material that is bound is missing");
                return Ok(None);
            }
        };
        let (pbr, needs, fallback) = Default::default();
        let mut surface = Surface { shader: &shader, textures: &mut self.textures, pbr, needs, fallback };
        let read = surface.read()?;
        let material = self.builder.material(read.name(material.path().name().unwrap_or_default()));
        Ok(Some(Look { material, needs: surface.needs, fallback: surface.fallback }))
    }
}

impl Surface<'_, '_> {
    fn read(&mut self) -> Result<Material> {
        self.pbr.alpha = self.fraction("opacity", 1.0, Some((Slot::Alpha, 3)))?;
        self.pbr.alpha_cutoff = self.fraction("opacityThreshold", 0.0, None)?;
        if self.pbr.alpha < 1.0 || self.pbr.texture(Slot::Alpha).is_some() || self.needs.opacity.is_some() {
            self.pbr.alpha_mode = if self.pbr.alpha_cutoff > 0.0 { AlphaMode::Mask } else { AlphaMode::Blend };
        }
        let role = if self.pbr.alpha_mode == AlphaMode::Opaque { Role::Color } else { Role::OpaqueColor };
        self.pbr.base_color = self.input("diffuseColor", 0.18, Some((Slot::BaseColor, role)))?.min(Vec3::ONE);
        self.pbr.roughness = self.fraction("roughness", 0.5, Some((Slot::Roughness, 1)))?;
        self.pbr.ior = self.input("ior", 1.5, None)?.x.clamp(1.0, 10.0);
        if self.fraction("useSpecularWorkflow", 0.0, None)? > 0.0 {
            // Its colour is the reflectance head on, where ours multiplies the 4% of this index.
            (self.pbr.metallic, self.pbr.ior) = (0.0, 1.5);
            self.pbr.specular_color =
                self.input("specularColor", 0.0, Some((Slot::SpecularColor, Role::Color)))? / 0.04;
        } else {
            self.pbr.metallic = self.fraction("metallic", 0.0, Some((Slot::Metallic, 2)))?;
        }
        self.pbr.clearcoat = self.fraction("clearcoat", 0.0, Some((Slot::Clearcoat, 0)))?;
        self.pbr.clearcoat_roughness =
            self.fraction("clearcoatRoughness", 0.01, Some((Slot::ClearcoatRoughness, 1)))?;
        self.input("normal", 0.0, Some((Slot::Normal, Role::Normal)))?;
        let emission = self.input("emissiveColor", 0.0, Some((Slot::Emission, Role::Color)))?;
        if matches!(self.shader.source("inputs:displacement")?, Source::Shader(..)) {
            self.shader.warn("displacement is left out");
        }
        if text(self.shader.input("opacityMode")?) != "presence" {
            self.keep_reflection();
        }
        self.needs.tangents = self.pbr.needs_tangents();
        Ok(Material::pbr(self.pbr.clone()).emission(emission))
    }

    /// Opacity fades the diffuse base alone, so that clear glass still reflects. That is a thin wall, whose one colour
    /// here gives the sum of what is scattered and what passes.
    fn keep_reflection(&mut self) {
        let (pbr, is_painted) = (&mut self.pbr, self.needs.color.is_some() || self.needs.opacity.is_some());
        let is_varied = [Slot::BaseColor, Slot::Alpha, Slot::Roughness].iter().any(|&slot| pbr.texture(slot).is_some());
        let is_glass = pbr.alpha_mode == AlphaMode::Blend && pbr.metallic == 0.0 && pbr.roughness <= ROUGHEST_GLASS;
        if is_glass && !is_varied && !is_painted {
            pbr.base_color = Vec3::ONE.lerp(pbr.base_color, pbr.alpha).min(Vec3::ONE);
            pbr.transmission = ((1.0 - pbr.alpha) / (pbr.base_color.element_sum() / 3.0)).min(1.0);
            (pbr.alpha, pbr.alpha_mode) = (1.0, AlphaMode::Opaque);
        }
    }

    fn fraction(&mut self, name: &str, default: f64, slot: Option<(Slot, usize)>) -> Result<f32> {
        Ok(self.input(name, default, slot.map(|(slot, channel)| (slot, Role::Number(channel))))?.x.min(1.0))
    }

    /// The input's value, or what multiplies the texture or the primvar that it has been given.
    fn input(&mut self, name: &str, default: f64, slot: Option<(Slot, Role)>) -> Result<Vec3> {
        let constant = |value| vector(value, DVec4::splat(default)).as_vec4().truncate().max(Vec3::ZERO);
        let property = format!("inputs:{name}");
        let (feeder, output) = match self.shader.source(&property)? {
            Source::Value(value) => return Ok(constant(value)),
            Source::Shader(feeder, output) => (feeder, output),
        };
        let fallback = match (self.shader.value(&property)?, feeder.input("fallback")?, channel(&output)) {
            (None, texel @ Some(_), Some(channel)) => Vec3::splat(vector(texel, DVec4::W)[channel].max(0.0) as f32),
            (own, given, _) => constant(own.or(given)),
        };
        match (&*feeder.text("info:id")?, slot) {
            ("UsdUVTexture", Some((slot, role))) => {
                if let Some(mut map) = self.textures.map(&feeder, &output, role)? {
                    if !self.needs.uvs.contains(&map.uvs) {
                        self.needs.uvs.push(map.uvs.clone());
                    }
                    if self.needs.uvs.len() > 2 {
                        feeder.warn("a material's third set of texture coordinates is replaced by its first");
                    }
                    map.texture.second_uvs = self.needs.uvs.get(1) == Some(&map.uvs);
                    self.pbr.set_texture(slot, map.texture);
                    return Ok(map.factor.max(Vec3::ZERO));
                }
            }
            (id, Some((slot @ (Slot::BaseColor | Slot::Alpha), _))) if id.starts_with("UsdPrimvarReader") => {
                let name = Some(text(feeder.input("varname")?));
                match slot {
                    Slot::Alpha => (self.needs.opacity, self.fallback.w) = (name, fallback.x),
                    _ => (self.needs.color, self.fallback) = (name, fallback.extend(self.fallback.w)),
                }
                return Ok(Vec3::ONE);
            }
            (id, _) => feeder.warn(format_args!("a shader {id} that feeds `{name}` is left out")),
        }
        Ok(fallback)
    }
}
