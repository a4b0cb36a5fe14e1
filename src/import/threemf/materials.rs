//! Makes the materials that triangles show, each once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::omissions::Omissions;
use super::package::{Package, PartName};
use super::properties::{Decal, Look, Properties};
use crate::color::{linear_to_srgb, srgb_to_linear};
use crate::image_io::{Expansion, check_memory, is_past_limit};
use crate::import::mesh::colors;
use crate::{AlphaMode, Image, Material, MaterialId, Pbr, SceneBuilder, Slot, Texture};

/// Each colour behind a texture takes a copy of the image.
const MOST_BACKINGS: usize = 64;

/// What sets a material apart. Colours are held as their bits.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Base { name: String, color: [u32; 4] },
    VertexColors { is_translucent: bool },
    Texture { document: usize, id: u32, backing: Option<[u32; 3]> },
}

pub struct Materials<'a> {
    pub contents: SceneBuilder,
    package: &'a Package<'a>,
    expansion: &'a Expansion,
    known: HashMap<Key, MaterialId>,
    /// `None` for one that could not be read.
    images: HashMap<PartName, Option<Arc<Image>>>,
    backings: usize,
}

impl<'a> Materials<'a> {
    pub fn new(package: &'a Package<'a>, expansion: &'a Expansion) -> Self {
        let (known, images) = Default::default();
        Self { contents: SceneBuilder::default(), package, expansion, known, images, backings: 0 }
    }

    /// The material of a triangle with these corners. `document` numbers the part that has the `properties`.
    pub fn of(
        &mut self,
        corners: &[Look; 3],
        (document, properties): (usize, &Properties),
        omissions: &mut Omissions,
    ) -> Result<MaterialId, String> {
        let Look { color, base, decal } = corners[0];
        let is_translucent = corners.iter().any(|corner| corner.color.w < 1.0);
        let key = match (base, decal) {
            (Some(name), _) => Key::Base { name: name.to_owned(), color: color.to_array().map(f32::to_bits) },
            (_, Some(Decal { texture, backing, .. })) => {
                Key::Texture { document, id: texture, backing: backing.map(|color| color.to_array().map(f32::to_bits)) }
            }
            _ => Key::VertexColors { is_translucent },
        };
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let material = match (base, decal) {
            (Some(name), _) => {
                let material = if color.w < 1.0 { translucent(color) } else { Material::diffuse(color.truncate()) };
                material.name(if name.is_empty() { "base material" } else { name })
            }
            (_, Some(Decal { backing: Some(_), .. })) if self.backings == MOST_BACKINGS => {
                omissions
                    .note(&format!("textures lie over more than {MOST_BACKINGS} colours, and the rest are left out"));
                let bare =
                    corners.map(|look| Look { decal: decal.map(|decal| Decal { backing: None, ..decal }), ..look });
                return self.of(&bare, (document, properties), omissions);
            }
            (_, Some(decal)) => self.textured(decal, properties, omissions)?,
            _ if is_translucent => translucent(Vec4::ONE).name("translucent vertex colours"),
            _ => colors::material(),
        };
        Ok(*self.known.entry(key).or_insert(self.contents.material(material)))
    }

    fn textured(
        &mut self,
        decal: Decal,
        properties: &Properties,
        omissions: &mut Omissions,
    ) -> Result<Material, String> {
        let id = decal.texture;
        let source = properties.textures.get(&id).ok_or_else(|| format!("there is no <texture2d> with the id {id}"))?;
        let mut pbr = matte();
        if let Some(mut image) = self.image(&source.image, omissions)? {
            if let Some(backing) = decal.backing {
                self.backings += 1;
                let bytes = 4 * u64::from(image.width) * u64::from(image.height);
                self.expansion.add(0, bytes).and_then(|()| check_memory(bytes))?;
                image = Arc::new(laid_over(&image, backing));
            }
            let texture = Texture { wrap: source.wrap, nearest: source.nearest, ..Texture::new(image) };
            pbr.set_texture(Slot::BaseColor, texture);
        }
        Ok(Material::pbr(pbr).name(format!("texture {id}")))
    }

    fn image(&mut self, part: &PartName, omissions: &mut Omissions) -> Result<Option<Arc<Image>>, String> {
        if let Some(known) = self.images.get(part) {
            return Ok(known.clone());
        }
        let name = self.package.spelling(part);
        let image = match self.package.has(part) {
            true => match Image::decode(&self.package.read(part)?, self.expansion) {
                Err(error) if is_past_limit(&error) => return Err(format!("{name}: {error}")),
                decoded => decoded.map_err(|error| error.to_string()),
            },
            false => Err("it is not in the archive".to_owned()),
        };
        let image = image.map_err(|why| omissions.note(&format!("the texture {name:.200} is left out: {why}")));
        Ok(self.images.entry(part.clone()).or_insert(image.ok().map(Arc::new)).clone())
    }
}

fn matte() -> Pbr {
    Pbr { metallic: 0.0, specular: 0.0, ..Pbr::default() }
}

fn translucent(color: Vec4) -> Material {
    Material::pbr(Pbr { base_color: color.truncate(), alpha: color.w, alpha_mode: AlphaMode::Blend, ..matte() })
}

/// Blends in linear light, as the materials extension asks.
fn laid_over(image: &Image, backing: Vec3) -> Image {
    let blend = |texel: Vec4| {
        let color = backing.lerp(texel.truncate().map(srgb_to_linear), texel.w).map(linear_to_srgb);
        color.extend(1.0).to_array().map(|value| (255.0 * value).round() as u8)
    };
    let texels = (0..image.height).flat_map(|y| (0..image.width).map(move |x| blend(image.texel(x, y))));
    Image::from_rgba8(image.width, image.height, texels.collect())
}
