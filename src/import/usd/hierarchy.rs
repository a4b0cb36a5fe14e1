//! The stage as a graph in which instances share nodes, so that its size is known before it is expanded.

use std::rc::Rc;

use glam::DAffine3;

use super::prim::Prim;
use crate::Object;

pub enum Content<'a> {
    Surface(Object),
    Light(Prim<'a>),
    Camera(Prim<'a>),
}

#[derive(Default)]
pub struct Node<'a> {
    pub name: String,
    pub transform: DAffine3,
    /// Its transform is not within its parent's.
    pub resets: bool,
    pub contents: Vec<Content<'a>>,
    /// Each with a transform that goes between the two.
    pub children: Vec<(DAffine3, Rc<Node<'a>>)>,
    /// The contents of all that it expands to, and their triangles.
    pub size: [u64; 2],
}

impl<'a> Node<'a> {
    pub fn add(&mut self, content: Content<'a>) {
        let triangles = match &content {
            Content::Surface(object) => object.shape.part_count(),
            _ => 0,
        };
        self.grow([1, triangles as u64]);
        self.contents.push(content);
    }

    pub fn adopt(&mut self, between: DAffine3, child: Rc<Self>) {
        if child.size[0] > 0 {
            self.grow(child.size);
            self.children.push((between, child));
        }
    }

    fn grow(&mut self, more: [u64; 2]) {
        self.size = [0, 1].map(|index| self.size[index].saturating_add(more[index]));
    }

    /// Hands each content to `visit`, with its path and its transform.
    pub fn expand<E>(
        &self,
        (path, parent): (&str, DAffine3),
        visit: &mut impl FnMut(&str, DAffine3, &Content<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let world = if self.resets { self.transform } else { parent * self.transform };
        let path = format!("{path}{}{}", if path.is_empty() || self.name.is_empty() { "" } else { "/" }, self.name);
        self.contents.iter().try_for_each(|content| visit(&path, world, content))?;
        self.children.iter().try_for_each(|(between, child)| child.expand((&path, world * *between), visit))
    }
}
