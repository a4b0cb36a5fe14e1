//! Follows the build's items through their components, and places every mesh that they reach.

use std::collections::HashMap;
use std::rc::Rc;

use glam::DAffine3;

use super::document::{Document, Reference};
use super::materials::Materials;
use super::omissions::Omissions;
use super::package::{Package, PartName};
use super::pieces::{self, Piece};
use super::slicers::{self, Notes};
use crate::image_io::{Expansion, check_memory};
use crate::{Object, SceneBuilder};

const DEEPEST: usize = 64;
const MOST_USES: u64 = 10_000_000;

/// An object, made once however often it is used.
#[derive(Default)]
struct Node {
    id: u32,
    name: String,
    pieces: Vec<Piece>,
    children: Vec<Child>,
    /// How many nodes and pieces it expands to.
    uses: u64,
    /// How many levels of components lie below it.
    height: usize,
}

struct Child {
    node: Rc<Node>,
    name: String,
    transform: DAffine3,
}

struct Assembler<'a> {
    package: &'a Package<'a>,
    /// The root comes first.
    documents: Vec<(PartName, Document)>,
    numbers: HashMap<PartName, usize>,
    notes: HashMap<u32, Notes>,
    /// By document and id. It is `None` while its components are being made.
    nodes: HashMap<(usize, u32), Option<Rc<Node>>>,
    materials: Materials<'a>,
    omissions: Omissions,
}

pub fn assemble(package: &Package, expansion: &Expansion) -> Result<SceneBuilder, String> {
    let mut omissions = Omissions::default();
    let (notes, materials) = (slicers::read(package, &mut omissions)?, Materials::new(package, expansion));
    let (documents, numbers, nodes) = Default::default();
    let mut assembler = Assembler { package, documents, numbers, notes, nodes, materials, omissions };
    let root = assembler.document(&package.root()?)?;
    let build = std::mem::take(&mut assembler.documents[root].1.build);
    let items = build.iter().map(|item| assembler.child(root, item, 0)).collect::<Result<Vec<_>, _>>()?;

    let uses = items.iter().fold(0, |sum: u64, item| sum.saturating_add(item.node.uses));
    if uses > MOST_USES {
        return Err(format!("its objects and components, with every use counted, are past the limit of {MOST_USES}"));
    }
    check_memory(uses * size_of::<Object>() as u64)?;
    let Assembler { materials: Materials { mut contents, .. }, mut omissions, .. } = assembler;
    for Child { node, name, transform } in &items {
        let name = if name.is_empty() { format!("object {}", node.id) } else { name.clone() };
        node.place(*transform, [&name, ""], &mut contents, &mut omissions);
    }
    contents.warnings = omissions.into_warnings();
    if contents.objects.is_empty() {
        let why = if build.is_empty() { "its build has no items" } else { "its build has no triangles to be printed" };
        return Err([vec![why.to_owned()], contents.warnings].concat().join("; "));
    }
    Ok(contents)
}

impl Assembler<'_> {
    fn document(&mut self, part: &PartName) -> Result<usize, String> {
        if !self.numbers.contains_key(part) {
            self.numbers.insert(part.clone(), self.documents.len());
            self.documents.push((part.clone(), Document::read(self.package, part, &mut self.omissions)?));
        }
        Ok(self.numbers[part])
    }

    fn child(&mut self, from: usize, reference: &Reference, depth: usize) -> Result<Child, String> {
        let document = reference.part.as_ref().map_or(Ok(from), |part| self.document(part))?;
        let key = (document, reference.object);
        let too_deep = || format!("components are nested too deeply; the limit is {DEEPEST}");
        let node = match self.nodes.get(&key) {
            Some(Some(node)) => Rc::clone(node),
            Some(None) => return Err(self.about(key, "it is a component of itself")),
            None if depth > DEEPEST => return Err(too_deep()),
            None => {
                self.nodes.insert(key, None);
                let node = Rc::new(self.node(key, depth)?);
                self.nodes.insert(key, Some(Rc::clone(&node)));
                node
            }
        };
        if depth + node.height > DEEPEST {
            return Err(too_deep());
        }
        Ok(Child { name: node.name.clone(), node, transform: reference.transform })
    }

    fn node(&mut self, key @ (document, id): (usize, u32), depth: usize) -> Result<Node, String> {
        let solid = self.documents[document].1.objects.remove(&id);
        let mut solid = solid.ok_or_else(|| self.about(key, "it is used, but there is none with this id"))?;
        if solid.is_aid {
            return Ok(Node { uses: 1, ..Node::default() });
        }
        let notes = if document == 0 { self.notes.remove(&id).unwrap_or_default() } else { Notes::default() };
        let roles: HashMap<_, _> = notes.parts.iter().map(|(id, role)| (*id, role)).collect();
        let mut children = Vec::new();
        for (index, component) in std::mem::take(&mut solid.components).iter().enumerate() {
            // Two parts may share an object, and then only their order tells them apart.
            let in_order = notes.parts.get(index).filter(|(id, _)| *id == component.object).map(|(_, role)| role);
            let role = in_order.or(roles.get(&component.object).copied()).cloned().unwrap_or_default();
            if !role.is_aid {
                let child = self.child(document, component, depth + 1)?;
                children.push(if role.name.is_empty() { child } else { Child { name: role.name, ..child } });
            }
        }
        let mut name = if notes.name.is_empty() { std::mem::take(&mut solid.name) } else { notes.name };
        let source = (document, &self.documents[document].1.properties);
        let pieces = pieces::cut(solid, &notes.volumes, source, &mut self.materials, &mut self.omissions);
        let pieces = pieces.map_err(|problem| self.about(key, &problem))?;
        // An object that only wraps another is one part, with one name.
        if let ([only], []) = (&mut children[..], &pieces[..]) {
            let inner = std::mem::take(&mut only.name);
            name = if name.is_empty() { inner } else { name };
        }
        let uses = children.iter().fold(pieces.len().max(1) as u64, |sum, child| sum.saturating_add(child.node.uses));
        let height = children.iter().map(|child| child.node.height + 1).max().unwrap_or(0);
        Ok(Node { id, name, pieces, children, uses, height })
    }

    fn about(&self, (document, id): (usize, u32), problem: &str) -> String {
        format!("{}, object {id}: {problem}", self.package.spelling(&self.documents[document].0))
    }
}

impl Node {
    /// The names are the item's and the innermost component's.
    fn place(&self, transform: DAffine3, names: [&str; 2], contents: &mut SceneBuilder, omissions: &mut Omissions) {
        if transform.matrix3.determinant() == 0.0 {
            return omissions.note("objects whose transform flattens them are left out");
        }
        for Piece { name, mesh, material } in &self.pieces {
            let steps: Vec<_> = names.into_iter().chain([name.as_str()]).filter(|step| !step.is_empty()).collect();
            contents.add(Object::mesh(mesh.clone()).name(steps.join("/")).material(*material).transform(transform));
        }
        for child in &self.children {
            let inner = if child.name.is_empty() { names[1] } else { &child.name };
            child.node.place(transform * child.transform, [names[0], inner], contents, omissions);
        }
    }
}
