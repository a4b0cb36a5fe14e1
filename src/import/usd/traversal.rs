//! Walks the composed stage, and reads each prototype once.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec4, Vec3, Vec4};
use openusd::sdf;

use super::assets::Assets;
use super::hierarchy::{Content, Node};
use super::materials::{Look, Materials};
use super::meshes::{Needs, Polygons};
use super::prim::{Prim, text, vector};
use super::variants::Variants;
use super::{lights, shapes, transforms};
use crate::{Mesh, Object};

const DEEPEST: usize = 256;
/// Those in a prototype count once.
const MOST_PRIMS: usize = 1_000_000;
/// References within references multiply prims, so beyond these each needs a byte of some layer.
const FREE_PRIMS: usize = 10_000;
/// The first that a prim has counts. The preview's is the one that holds a `UsdPreviewSurface`.
const BINDINGS: [&str; 3] = ["material:binding:preview", "material:binding", "material:binding:full"];
/// Types that only group others.
const GROUPS: [&str; 4] = ["", "Xform", "Scope", "SkelRoot"];
/// Types with nothing to draw in or under them.
const UNSEEN: [&str; 9] = [
    "Material",
    "Shader",
    "NodeGraph",
    "GeomSubset",
    "SkelAnimation",
    "BlendShape",
    "RenderSettings",
    "RenderProduct",
    "RenderVar",
];

/// What a prim takes from those above it.
#[derive(Clone, Default)]
struct Inherited<'a> {
    material: Option<Prim<'a>>,
    /// The binding overrules those below it.
    is_strong: bool,
    color: Option<Vec3>,
    opacity: Option<f32>,
    depth: usize,
}

/// A shared prim, with all that it inherits: a material, its strength, and a display colour.
type Use = (sdf::Path, Option<sdf::Path>, bool, Option<[u32; 4]>);

pub struct Traversal<'a> {
    pub materials: Materials<'a>,
    pub variants: Variants,
    /// Variants are noted in every instance, and not only in the first.
    pub opens_instances: bool,
    prototypes: HashMap<Use, Rc<Node<'a>>>,
    meshes: HashMap<(sdf::Path, Vec<Needs>), Vec<Arc<Mesh>>>,
    prims: usize,
    assets: Assets,
}

impl<'a> Inherited<'a> {
    fn under(&self, prim: &Prim<'a>) -> Result<Self> {
        let mut own = Self { depth: self.depth + 1, ..self.clone() };
        for name in BINDINGS.into_iter().filter(|_| !self.is_strong) {
            let binding = prim.usd.relationship(name);
            if let Some(target) = binding.forwarded_targets()?.into_iter().next() {
                let strength = prim.usd.attribute(name).get_metadata("bindMaterialAs")?;
                (own.material, own.is_strong) = (Some(prim.at(target)), text(strength) == "strongerThanDescendants");
                break;
            }
        }
        let constant = |name| anyhow::Ok(prim.value(name)?.map(|value| vector(Some(value), DVec4::ONE).as_vec4()));
        own.color = constant("primvars:displayColor")?.map(Vec4::truncate).or(self.color);
        own.opacity = constant("primvars:displayOpacity")?.map(|opacity| opacity.x).or(self.opacity);
        Ok(own)
    }

    fn display(&self) -> Option<Vec4> {
        let color = self.color.unwrap_or(Vec3::splat(0.5)).extend(self.opacity.unwrap_or(1.0));
        (self.color.is_some() || color.w < 1.0).then_some(color)
    }

    fn using(&self, path: sdf::Path) -> Result<Use> {
        let material = self.material.as_ref().map(Prim::shared_path).transpose()?;
        Ok((path, material, self.is_strong, self.display().map(|color| color.to_array().map(f32::to_bits))))
    }
}

impl<'a> Traversal<'a> {
    pub fn new(materials: Materials<'a>, assets: &Assets) -> Self {
        let (variants, prototypes, meshes) = Default::default();
        Self { materials, variants, opens_instances: false, prototypes, meshes, prims: 0, assets: assets.clone() }
    }

    pub fn stage(&mut self, root: &Prim<'a>) -> Result<Rc<Node<'a>>> {
        self.children(root, &Inherited::default())
    }

    fn children(&mut self, prim: &Prim<'a>, inherited: &Inherited<'a>) -> Result<Rc<Node<'a>>> {
        let mut group = Node::default();
        for child in prim.children()? {
            group.adopt(DAffine3::IDENTITY, self.node(&child, inherited)?);
        }
        Ok(group.into())
    }

    fn node(&mut self, prim: &Prim<'a>, above: &Inherited<'a>) -> Result<Rc<Node<'a>>> {
        let place = || prim.path().to_string();
        self.prims += 1;
        let most = (FREE_PRIMS + self.assets.layer_bytes()).min(MOST_PRIMS);
        ensure!(self.prims <= most, "the stage is past the limit of {most} prims; instanceable prims count only once");
        ensure!(
            above.depth < DEEPEST,
            "its prims or prototypes contain themselves, or are nested past the limit of {DEEPEST}"
        );
        let Some((mut node, inherited)) = self.own(prim, above).with_context(place)? else { return Ok(Rc::default()) };
        if prim.kind()? == "PointInstancer" {
            let mut prototypes = Vec::new();
            for path in prim.usd.relationship("prototypes").forwarded_targets()? {
                let prototype = prim.at(path.clone());
                if !prototype.usd.is_valid()? {
                    prim.warn(format_args!("its prototype {path} is missing"));
                }
                prototypes.push(self.shared(inherited.using(path)?, |this| this.node(&prototype, &inherited))?);
            }
            for (prototype, transform) in transforms::copies(prim, prototypes.len()).with_context(place)? {
                node.adopt(transform, prototypes[prototype].clone());
            }
        } else if let Some(path) = prim.usd.prototype()?.filter(|_| !self.opens_instances) {
            node.adopt(
                DAffine3::IDENTITY,
                self.shared(inherited.using(path)?, |this| this.children(prim, &inherited))?,
            );
        } else {
            node.adopt(DAffine3::IDENTITY, self.children(prim, &inherited)?);
        }
        Ok(node.into())
    }

    fn shared(&mut self, key: Use, read: impl FnOnce(&mut Self) -> Result<Rc<Node<'a>>>) -> Result<Rc<Node<'a>>> {
        let node = self.prototypes.get(&key).cloned().map_or_else(|| read(self), Ok)?;
        Ok(self.prototypes.entry(key).or_insert(node).clone())
    }

    /// The prim without its children, unless they are all unseen.
    fn own(&mut self, prim: &Prim<'a>, above: &Inherited<'a>) -> Result<Option<(Node<'a>, Inherited<'a>)>> {
        self.variants.note(prim)?;
        let kind = prim.kind()?;
        let is_hidden = prim.text("visibility")? == "invisible" || matches!(&*prim.text("purpose")?, "proxy" | "guide");
        if UNSEEN.contains(&&*kind) || (is_hidden && kind != "Camera") {
            return Ok(None);
        }
        for name in prim.usd.property_names()? {
            if name.starts_with("material:binding:collection") {
                prim.warn("materials that are bound through collections are left out");
            } else if matches!(name.as_str(), "primvars:skel:jointIndices" | "skel:blendShapes") {
                prim.warn("skinning and blend shapes are left out, so meshes are as they were modelled");
            }
        }
        let (inherited, (transform, resets)) = (above.under(prim)?, transforms::local(prim)?);
        let name = prim.path().name().unwrap_or_default().to_owned();
        let mut node = Node { name, transform, resets, ..Node::default() };
        match &*kind {
            "Mesh" => self.mesh(prim, &inherited)?.into_iter().for_each(|object| node.add(Content::Surface(object))),
            "Camera" => node.add(Content::Camera(prim.clone())),
            "PointInstancer" | "Skeleton" => {}
            kind if lights::KINDS.contains(&kind) => node.add(Content::Light(prim.clone())),
            kind if GROUPS.contains(&kind) || kind.starts_with("Physics") => {}
            kind => match shapes::object(prim, kind)? {
                Some(object) => {
                    let material = match self.bound(prim, &inherited)? {
                        Some(look) => look.material,
                        None => self.materials.display(inherited.display()),
                    };
                    node.add(Content::Surface(object.material(material)));
                }
                None => prim.warn(format_args!("prims of the type {kind} are not supported, and are left out")),
            },
        }
        Ok(Some((node, inherited)))
    }

    /// One object for each subset that has a material, and one for the other faces.
    fn mesh(&mut self, prim: &Prim<'a>, inherited: &Inherited<'a>) -> Result<Vec<Object>> {
        let (mut subsets, mut looks) = (Vec::new(), vec![self.look(prim, inherited)?]);
        for child in prim.children()? {
            let is_of_faces = child.kind()? == "GeomSubset" && matches!(&*child.text("elementType")?, "" | "face");
            if is_of_faces && (Inherited::default().under(&child)?).material.is_some() {
                looks.push(self.look(prim, &inherited.under(&child)?)?);
                subsets.push(child);
            }
        }
        let key = (prim.shared_path()?, looks.iter().map(|look| look.needs.clone()).collect::<Vec<_>>());
        if !self.meshes.contains_key(&key) {
            self.meshes.insert(key.clone(), Polygons::read(prim, &subsets)?.meshes(&key.1)?);
        }
        let parts = self.meshes[&key].iter().zip(looks).filter(|(mesh, _)| !mesh.triangles.is_empty());
        Ok(parts.map(|(mesh, look)| Object::mesh(mesh.clone()).material(look.material)).collect())
    }

    /// A colour or an opacity that the material reads from a primvar goes into a copy of it, unless vertices hold it.
    fn bound(&mut self, prim: &Prim<'a>, inherited: &Inherited<'a>) -> Result<Option<Look>> {
        let Some(look) = self.materials.bound(inherited.material.as_ref())? else { return Ok(None) };
        let factor = |name: &Option<String>, fallback: Vec3| {
            let Some(name) = name else { return anyhow::Ok(Vec3::ONE) };
            let above = match name.as_str() {
                "displayColor" => inherited.color,
                "displayOpacity" => inherited.opacity.map(Vec3::splat),
                _ => None,
            };
            Ok(match prim.value(&format!("primvars:{name}"))? {
                Some(_) if prim.kind()? == "Mesh" => Vec3::ONE,
                None => above.unwrap_or_else(|| {
                    prim.warn(format_args!("its material reads the primvar `{name}`, which it does not have"));
                    fallback
                }),
                own => vector(own, DVec4::ONE).as_vec4().truncate(),
            })
        };
        let color = factor(&look.needs.color, look.fallback.truncate())?;
        let opacity = factor(&look.needs.opacity, Vec3::splat(look.fallback.w))?.x;
        Ok(Some(Look { material: self.materials.tinted(look.material, color.extend(opacity)), ..look }))
    }

    fn look(&mut self, mesh: &Prim<'a>, inherited: &Inherited<'a>) -> Result<Look> {
        if let Some(look) = self.bound(mesh, inherited)? {
            return Ok(look);
        }
        let (colors, opacities) = (mesh.vectors("primvars:displayColor")?, mesh.numbers("primvars:displayOpacity")?);
        if colors.len() <= 1 && opacities.len() <= 1 {
            return Ok(Look { material: self.materials.display(inherited.display()), ..Look::default() });
        }
        // What the mesh has itself goes into its vertices.
        let color = inherited.display().filter(|_| colors.is_empty()).unwrap_or(Vec4::ONE);
        let is_sheer = opacities.iter().any(|&opacity| opacity < 1.0);
        let opacity = inherited.opacity.filter(|_| opacities.is_empty()).unwrap_or(1.0);
        let [color_name, opacity_name] = ["displayColor", "displayOpacity"].map(|name| Some(name.to_owned()));
        let needs = Needs { color: color_name, opacity: opacity_name, ..Needs::default() };
        Ok(Look { material: self.materials.plain(color.with_w(opacity), is_sheer), needs, ..Look::default() })
    }
}
