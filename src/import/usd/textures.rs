//! `UsdUVTexture`. An image is shared as it is where a slot reads it in the same way, and is otherwise converted.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Error, Result};
use glam::{Affine2, DVec4, Vec2, Vec3, Vec4, Vec4Swizzles};
use openusd::sdf::Value;
use rayon::prelude::*;

use super::assets::Assets;
use super::prim::{Prim, Source, text, vector};
use crate::color::{linear_to_srgb, srgb_to_linear};
use crate::image_io::is_past_limit;
use crate::import::Sources;
use crate::scene::Texels;
use crate::{Image, Texture, Wrap};

/// Of transforms between a texture and its coordinates.
const LONGEST_CHAIN: usize = 16;

/// How a slot reads its image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Color,
    /// A colour whose alpha would be used, and must not be.
    OpaqueColor,
    /// A number in this channel.
    Number(usize),
    Normal,
}

/// From a texel to what a shader gets.
#[derive(Clone, Copy)]
struct Reading {
    is_srgb: bool,
    scale: Vec4,
    bias: Vec4,
    channel: Option<usize>,
}

/// An image, its role, and the parts of a reading.
type Conversion = (*const Image, Role, bool, Option<usize>, [[u32; 4]; 2]);

pub struct Textures<'a> {
    assets: &'a Assets,
    sources: &'a Sources,
    images: HashMap<String, Option<Arc<Image>>>,
    converted: HashMap<Conversion, Arc<Image>>,
}

/// A texture, what multiplies it, and the name of its coordinates.
pub struct Map {
    pub texture: Texture,
    pub factor: Vec3,
    pub uvs: String,
}

impl<'a> Textures<'a> {
    pub fn new(assets: &'a Assets, sources: &'a Sources) -> Self {
        Self { assets, sources, images: HashMap::new(), converted: HashMap::new() }
    }

    /// `None`, with a warning, if it cannot be read.
    pub fn image(&mut self, prim: &Prim, file: Option<Value>) -> Result<Option<Arc<Image>>> {
        let Some(Value::AssetPath(file)) = file else { return Ok(None) };
        let name = file.asset_path();
        let Some(identifier) = file.resolved_path().filter(|identifier| !identifier.is_empty()) else {
            if name.contains("<UDIM>") {
                prim.warn("textures in UDIM tiles are left out");
            } else if !name.is_empty() {
                prim.warn(format_args!("the texture {}", self.assets.why_missing(name)));
            }
            return Ok(None);
        };
        if !self.images.contains_key(identifier) {
            let bytes = self.assets.bytes(identifier).with_context(|| name.to_owned())?;
            let image = match Image::decode(&bytes, &self.sources.expansion) {
                Err(error) if is_past_limit(&error) => return Err(Error::new(error).context(name.to_owned())),
                image => image.inspect_err(|error| prim.warn(format_args!("the texture {name} is left out: {error}"))),
            };
            self.images.insert(identifier.to_owned(), image.ok().map(Arc::new));
        }
        Ok(self.images[identifier].clone())
    }

    pub fn map(&mut self, shader: &Prim, output: &str, role: Role) -> Result<Option<Map>> {
        let Some(image) = self.image(shader, shader.input("file")?)? else { return Ok(None) };
        let is_color = matches!(role, Role::Color | Role::OpaqueColor);
        let is_float = matches!(image.texels, Texels::Float(_));
        let is_srgb = match &*text(shader.input("sourceColorSpace")?) {
            "raw" => false,
            "sRGB" => !is_float,
            _ => is_color && !is_float,
        };
        let [scale, bias] = [("scale", DVec4::ONE), ("bias", DVec4::ZERO)]
            .map(|(name, default)| shader.input(name).map(|value| vector(value, default).as_vec4()));
        let channel = channel(output);
        let reading = Reading { is_srgb, scale: scale?, bias: bias?, channel };
        let (scale, bias) = (reading.pick(reading.scale), reading.pick(reading.bias));
        let is_as_stored = match role {
            Role::Color => bias == Vec3::ZERO && channel.is_none() && (is_srgb || is_float),
            Role::OpaqueColor => false,
            Role::Number(own) => bias == Vec3::ZERO && channel == Some(own) && (!is_srgb || own == 3) && scale.x <= 1.0,
            // Many files leave out the scale and the bias that a normal map needs.
            Role::Normal => {
                !is_srgb
                    && [(2.0, -1.0), (1.0, 0.0)].map(|(a, b)| (Vec3::splat(a), Vec3::splat(b))).contains(&(scale, bias))
            }
        };
        let (image, factor) = if is_as_stored { (image, scale) } else { self.convert(&image, reading, role)? };
        let mut texture = Texture::new(image);
        for (wrap, name) in texture.wrap.iter_mut().zip(["wrapS", "wrapT"]) {
            *wrap = match &*text(shader.input(name)?) {
                "clamp" => Wrap::Clamp,
                "mirror" => Wrap::Mirror,
                "black" => {
                    shader.warn("the wrap mode `black` is approximated by `clamp`");
                    Wrap::Clamp
                }
                _ => Wrap::Repeat,
            };
        }
        let (transform, uvs) = coordinates(shader)?;
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        texture.transform = flip * transform * flip;
        Ok(Some(Map { texture, factor, uvs }))
    }

    /// With what multiplies it.
    fn convert(&mut self, image: &Arc<Image>, reading: Reading, role: Role) -> Result<(Arc<Image>, Vec3)> {
        let is_color = matches!(role, Role::Color | Role::OpaqueColor);
        let factor = if is_color {
            reading.pick(reading.scale.max(Vec4::ZERO) + reading.bias).max(Vec3::ONE)
        } else {
            Vec3::ONE
        };
        let bits = [reading.scale, reading.bias].map(|vector| vector.to_array().map(f32::to_bits));
        let key = (Arc::as_ptr(image), role, reading.is_srgb, reading.channel, bits);
        if !self.converted.contains_key(&key) {
            let (width, height) = (image.width, image.height);
            self.sources.expansion.add(0, 4 * u64::from(width) * u64::from(height)).map_err(Error::msg)?;
            let texel = |index: u32| {
                let value = reading.of(image.texel(index % width, index / width));
                let stored = match role {
                    Role::Color | Role::OpaqueColor => (value / factor).max(Vec3::ZERO).map(linear_to_srgb).extend(1.0),
                    Role::Number(_) => Vec4::splat(value.x),
                    Role::Normal => (value / 2.0 + 0.5).extend(1.0),
                };
                stored.to_array().map(|part| (part * 255.0).round() as u8)
            };
            let texels = (0..width * height).into_par_iter().map(texel).collect();
            self.converted.insert(key, Image::from_rgba8(width, height, texels).into());
        }
        Ok((self.converted[&key].clone(), factor))
    }
}

impl Reading {
    fn pick(self, all: Vec4) -> Vec3 {
        self.channel.map_or(all.xyz(), |channel| Vec3::splat(all[channel]))
    }

    fn of(self, texel: Vec4) -> Vec3 {
        let linear = if self.is_srgb { texel.xyz().map(srgb_to_linear).extend(texel.w) } else { texel };
        self.pick(linear * self.scale + self.bias)
    }
}

/// The one that a texture's `output` gives, unless it gives a colour.
pub fn channel(output: &str) -> Option<usize> {
    ["r", "g", "b", "a"].iter().position(|name| *name == output)
}

/// The transform of a texture's coordinates, and their name.
fn coordinates(texture: &Prim) -> Result<(Affine2, String)> {
    let (mut transform, mut source) = (Affine2::IDENTITY, texture.source("inputs:st")?);
    for _ in 0..LONGEST_CHAIN {
        let Source::Shader(shader, _) = source else { break };
        if shader.text("info:id")? != "UsdTransform2d" {
            return Ok((transform, text(shader.input("varname")?)));
        }
        let input = |name, default| anyhow::Ok(vector(shader.input(name)?, DVec4::splat(default)).as_vec4().xy());
        let angle = input("rotation", 0.0)?.x.to_radians();
        transform *= Affine2::from_scale_angle_translation(input("scale", 1.0)?, angle, input("translation", 0.0)?);
        source = shader.source("inputs:in")?;
    }
    Ok((transform, String::new()))
}
