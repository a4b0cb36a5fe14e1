//! What is known while the things of a pbrt scene are made.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::import::foreign::draft::Draft;
use crate::import::foreign::look::Look;
use crate::import::foreign::node::Node;
use crate::import::foreign::paint::Paint;
use crate::{Medium, Result};

/// Names can nest materials and textures, and can loop.
const DEEPEST: usize = 32;

pub(super) struct Reader<'a> {
    pub draft: Draft<'a>,
    pub materials: HashMap<String, Rc<Node>>,
    pub textures: HashMap<(String, bool), Rc<Node>>,
    /// What each node has become, by its address. Each keeps its node, so that the address stays its own.
    pub looks: HashMap<*const Node, (Rc<Node>, Rc<Look>)>,
    pub paints: HashMap<*const Node, Paint>,
    /// By name. Those that are left out are `None`.
    pub media: HashMap<String, Option<Arc<Medium>>>,
    pub usual: Rc<Look>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(
        draft: Draft<'a>,
        materials: HashMap<String, Rc<Node>>,
        textures: HashMap<(String, bool), Rc<Node>>,
    ) -> Self {
        let (looks, paints, media) = Default::default();
        Self { draft, materials, textures, looks, paints, media, usual: Rc::new(Look::matte(0.5)), depth: 0 }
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
