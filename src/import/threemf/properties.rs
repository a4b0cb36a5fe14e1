//! The groups of properties that triangles refer to, and how a corner looks by them.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use super::omissions::Omissions;
use super::package::PartName;
use super::xml::{Tag, Value};
use crate::Wrap;
use crate::import::mesh::colors;

/// Of the layers in a multi-property, and of the materials in a composite.
const MOST_CONSTITUENTS: usize = 64;

#[derive(Default)]
pub struct Properties {
    groups: HashMap<u32, Group>,
    pub textures: HashMap<u32, Texture2d>,
}

pub struct Texture2d {
    pub image: PartName,
    pub wrap: [Wrap; 2],
    pub nearest: bool,
}

enum Group {
    Bases(Vec<(String, Vec4)>),
    Colors(Vec<Vec4>),
    Coordinates { texture: u32, uvs: Vec<Vec2> },
    Composites { ingredients: Vec<Vec4>, colors: Vec<Vec4> },
    Layers { groups: Vec<u32>, multiplies: Vec<bool>, indices: Vec<Vec<u32>> },
}

/// How a corner looks.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    /// Linear. It multiplies any texture.
    pub color: Vec4,
    /// The name of the base material, if the look is that and nothing more.
    pub base: Option<&'a str>,
    pub decal: Option<Decal>,
}

impl Look<'_> {
    /// With no layer under it. No printed surface is wholly clear, so an alpha of 0 is one that was never set.
    fn alone(self) -> Self {
        if self.color.w == 0.0 { self.opaque() } else { self }
    }

    fn opaque(self) -> Self {
        Self { color: self.color.with_w(1.0), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Decal {
    pub texture: u32,
    pub uv: Vec2,
    /// What shows where the texture is transparent. Without it the texture's alpha is ignored.
    pub backing: Option<Vec3>,
}

struct Srgb(Vec4);

impl Value for Srgb {
    const EXPECTED: &str = "a colour such as #FF8000 or #FF8000FF";

    fn parse(word: &[u8]) -> Option<Self> {
        let digits = str::from_utf8(word.strip_prefix(b"#")?).ok()?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        let [red, green, blue, alpha] = match digits.len() {
            6 => number << 8 | 0xff,
            8 => number,
            _ => return None,
        }
        .to_be_bytes();
        Some(Self(colors::from_bytes([red, green, blue]).extend(f32::from(alpha) / 255.0)))
    }
}

impl Properties {
    /// Takes a resource. Returns its id if it is a group, whose members follow.
    pub fn begin(&mut self, tag: &Tag) -> Result<Option<u32>, String> {
        let group = match tag.name {
            b"basematerials" => Group::Bases(Vec::new()),
            b"colorgroup" => Group::Colors(Vec::new()),
            b"texture2dgroup" => Group::Coordinates { texture: tag.required("texid")?, uvs: Vec::new() },
            b"compositematerials" => {
                let bases = tag.required("matid")?;
                let color = |index| self.layer(bases, index).map(|look| look.alone().color);
                let ingredients = constituents(tag, "matindices")?.into_iter().map(color).collect::<Result<_, _>>()?;
                Group::Composites { ingredients, colors: Vec::new() }
            }
            b"multiproperties" => {
                let groups = constituents(tag, "pids")?;
                let multiplies = tag.words("blendmethods").map(|method| method == b"multiply").collect();
                Group::Layers { groups, multiplies, indices: Vec::new() }
            }
            b"texture2d" => {
                let wrap = ["tilestyleu", "tilestylev"].map(|key| match tag.word(key) {
                    Some(b"mirror") => Wrap::Mirror,
                    Some(b"clamp" | b"none") => Wrap::Clamp,
                    _ => Wrap::Repeat,
                });
                let image = PartName::new(&*tag.text("path").unwrap_or_default());
                let nearest = tag.word("filter") == Some(b"nearest");
                self.textures.insert(tag.required("id")?, Texture2d { image, wrap, nearest });
                return Ok(None);
            }
            _ => return Ok(None),
        };
        let id = tag.required("id")?;
        match self.groups.insert(id, group) {
            Some(_) => Err(format!("two groups of properties have the id {id}")),
            None => Ok(Some(id)),
        }
    }

    pub fn add_member(&mut self, group: u32, tag: &Tag) -> Result<(), String> {
        match (self.groups.get_mut(&group), tag.name) {
            (Some(Group::Bases(bases)), b"base") => {
                let color = tag.optional("displaycolor")?.map_or(Vec4::new(0.5, 0.5, 0.5, 1.0), |Srgb(color)| color);
                bases.push((tag.label("name"), color));
            }
            (Some(Group::Colors(colors)), b"color") => colors.push(tag.required::<Srgb>("color")?.0),
            (Some(Group::Coordinates { uvs, .. }), b"tex2coord") => {
                uvs.push(Vec2::new(tag.required::<f64>("u")? as f32, 1.0 - tag.required::<f64>("v")? as f32));
            }
            (Some(Group::Composites { ingredients, colors }), b"composite") => {
                let shares = tag.list::<f64>("values")?.into_iter().map(|share| share.clamp(0.0, 1.0) as f32);
                let add = |(sum, total), (share, &color)| (sum + share * color, total + share);
                let (mut sum, mut total): (Vec4, f32) = shares.zip(&*ingredients).fold((Vec4::ZERO, 0.0), add);
                if total == 0.0 {
                    (sum, total) = std::iter::repeat(1.0).zip(&*ingredients).fold((sum, total), add);
                }
                colors.push((sum / total).min(Vec4::ONE));
            }
            (Some(Group::Layers { indices, .. }), b"multi") => indices.push(tag.list("pindices")?),
            _ => {}
        }
        Ok(())
    }

    pub fn has(&self, group: u32) -> bool {
        self.groups.contains_key(&group)
    }

    pub fn look(&self, group: u32, index: u32, omissions: &mut Omissions) -> Result<Look<'_>, String> {
        let (groups, multiplies, indices) = match self.groups.get(&group) {
            Some(Group::Layers { groups, multiplies, indices }) => (groups, multiplies, indices),
            // The alpha of a colour only blends it with the layers under it.
            Some(Group::Colors(_)) => return self.layer(group, index).map(Look::opaque),
            _ => return self.layer(group, index).map(Look::alone),
        };
        let indices = member(indices, group, index)?;
        let layer = |level: usize| self.layer(groups[level], indices.get(level).copied().unwrap_or(0));
        let mut look = layer(0)?.opaque();
        for level in 1..groups.len() {
            let (upper, multiplies) = (layer(level)?, multiplies.get(level - 1) == Some(&true));
            let (below, above, alpha) = (look.color.truncate(), upper.color.truncate(), upper.color.w);
            if look.decal.is_some() && (upper.decal.is_some() || (!multiplies && alpha > 0.0 && alpha < 1.0)) {
                omissions.note("where layers are blended over a texture, only the topmost texture is shown");
            }
            let (color, decal) = match (upper.decal, look.decal) {
                // A material is what the other layers are painted on, and takes no part in a product.
                (decal, _) if multiplies && look.base.is_some() => (above, decal),
                (decal, lower) if multiplies => (below * above, decal.or(lower)),
                (Some(decal), _) => (Vec3::ONE, Some(Decal { backing: Some(below), ..decal })),
                (None, Some(decal)) if alpha < 1.0 => (below, Some(decal)),
                (None, _) => (below.lerp(above, alpha), None),
            };
            look = Look { color: color.extend(1.0), base: None, decal };
        }
        Ok(look)
    }

    fn layer(&self, group: u32, index: u32) -> Result<Look<'_>, String> {
        let plain = |color| Look { color, base: None, decal: None };
        match self.groups.get(&group) {
            Some(Group::Bases(bases)) => {
                member(bases, group, index).map(|(name, color)| Look { base: Some(name), ..plain(*color) })
            }
            Some(Group::Colors(colors) | Group::Composites { colors, .. }) => {
                member(colors, group, index).copied().map(plain)
            }
            Some(Group::Coordinates { texture, uvs }) => {
                let decal = Decal { texture: *texture, uv: *member(uvs, group, index)?, backing: None };
                Ok(Look { decal: Some(decal), ..plain(Vec4::ONE) })
            }
            Some(Group::Layers { .. }) | None => Err(format!("{group} is no group of materials, colours or texels")),
        }
    }
}

fn constituents(tag: &Tag, key: &str) -> Result<Vec<u32>, String> {
    let list = tag.list(key)?;
    match list.len() {
        1..=MOST_CONSTITUENTS => Ok(list),
        count => Err(format!("`{key}` has {count} numbers, and must have from 1 to {MOST_CONSTITUENTS}")),
    }
}

fn member<T>(members: &[T], group: u32, index: u32) -> Result<&T, String> {
    let count = members.len();
    let beyond = || format!("it refers to property {index} of group {group}, which has {count}, numbered from 0");
    members.get(index as usize).ok_or_else(beyond)
}
