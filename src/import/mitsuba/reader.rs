//! What is known while a Mitsuba scene is read, and how its nodes find each other.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use crate::import::foreign::draft::Draft;
use crate::import::foreign::look::Look;
use crate::import::foreign::node::{Node, Property, Value};
use crate::import::foreign::paint::Paint;
use crate::{Medium, Object, Result};

/// References can nest what the file does not, and can loop.
const DEEPEST: usize = 32;

pub(super) struct Reader<'a> {
    pub draft: Draft<'a>,
    named: HashMap<String, Rc<Node>>,
    pub is_old: bool,
    /// What each node has become, by its address. The document keeps them all.
    pub looks: HashMap<*const Node, Rc<Look>>,
    pub paints: HashMap<*const Node, Paint>,
    pub groups: HashMap<*const Node, Rc<[Object]>>,
    pub media: HashMap<*const Node, Option<Arc<Medium>>>,
    /// The last file of serialized meshes, whose others usually follow.
    pub archive: Option<(PathBuf, Vec<u8>)>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(draft: Draft<'a>, named: HashMap<String, Rc<Node>>, is_old: bool) -> Self {
        let (looks, paints, groups, media) = Default::default();
        Self { draft, named, is_old, looks, paints, groups, media, archive: None, depth: 0 }
    }

    /// The node that a property holds or refers to, if it does either.
    pub fn node_in(&self, property: &Property) -> Result<Option<Rc<Node>>> {
        match &property.value {
            Value::Node(node) => Ok(Some(node.clone())),
            Value::Reference(id) => {
                let node =
                    self.named.get(id).ok_or_else(|| property.place.error(format_args!("nothing has the id {id:?}")));
                node.cloned().map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Those of one `class`, or all, whatever their properties are called.
    pub fn children(&self, node: &Node, class: Option<&str>) -> Result<Vec<Rc<Node>>> {
        let mut children = Vec::new();
        for property in &node.properties {
            if let Some(child) = self.node_in(property)?.filter(|child| class.is_none_or(|class| child.class == class))
            {
                property.used();
                children.push(child);
            }
        }
        Ok(children)
    }

    pub fn child(&self, node: &Node, class: &str) -> Result<Option<Rc<Node>>> {
        Ok(self.children(node, Some(class))?.into_iter().next())
    }

    /// Reads `node`, which another has led to.
    pub fn within<T>(&mut self, node: &Node, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST {
            return Err(node
                .place
                .error(format_args!("the {node} refers to itself, or is nested past the limit of {DEEPEST}")));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }
}
