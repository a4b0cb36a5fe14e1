//! Makes a model from a document and a pose. Meshes that the pose leaves alone, and all images, stay shared.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3};
use rayon::prelude::*;

use super::budget::Budget;
use super::deform::{carried, cofactors, spend_on_copy};
use super::document::{Document, Placement};
use super::hierarchy::local_transform;
use super::json::{Root, Whole};
use super::{Model, Outcome, at, lights};
use crate::{Mesh, Object};

/// With every use of a mesh counted. Measuring and packing a scene take time in step with it.
const MOST_TRIANGLES: u64 = 4_000_000_000;

/// All that can move, for each node.
pub struct Pose {
    /// Into the node's parent.
    pub transforms: Vec<DAffine3>,
    /// Of its mesh's morph targets. Without them the mesh's own apply.
    pub weights: Vec<Option<Vec<f64>>>,
}

impl Pose {
    pub fn at_rest(root: &Root) -> Self {
        let (transforms, weights) = root.nodes.iter().map(|node| (local_transform(node), node.weights.clone())).unzip();
        Self { transforms, weights }
    }
}

/// A document in one pose.
struct Posed<'a> {
    document: &'a Document,
    pose: &'a Pose,
    world: Vec<DAffine3>,
    /// For each skin, what carries a vertex from its bound place into the world.
    joints: BTreeMap<Whole, Vec<DAffine3>>,
    budget: Budget,
}

impl Document {
    pub fn model(&self, pose: &Pose) -> Outcome<Model> {
        let world = self.hierarchy.world(&pose.transforms);
        let carry = |joints: &[(usize, DAffine3)]| joints.iter().map(|&(node, unbind)| world[node] * unbind).collect();
        let joints = self.skins.iter().map(|(&skin, joints)| (skin, carry(joints))).collect();
        let posed = Posed { document: self, pose, world, joints, budget: self.budget.fork() };
        posed.spend_on_objects()?;

        let mut contents = self.base.clone();
        let placed: Vec<_> = self.placements.par_iter().map(|placement| posed.objects(placement)).collect();
        for (Placement { node, .. }, placed) in self.placements.iter().zip(placed) {
            let (objects, has_vanished) = placed.map_err(at("nodes", node))?;
            contents.objects.extend(objects);
            if has_vanished {
                contents.warnings.push(format!("nodes[{node}]: a mesh that is scaled to nothing is left out"));
            }
        }
        if contents.objects.is_empty() {
            contents.warnings.push("its scene has no triangles".to_owned());
        }
        for (node, json) in self.root.nodes.iter().enumerate().filter(|&(node, _)| self.hierarchy.shown[node]) {
            if let Some(index) = json.extensions.punctual.as_ref().map(|punctual| punctual.light) {
                let light = index.of("lights", &self.root.extensions.punctual.lights).map_err(at("nodes", node))?;
                contents.light(lights::place(light, &posed.world[node]).map_err(at("lights", index))?);
            }
        }
        contents.auto_exposure = !contents.lights.is_empty();
        if let Some(viewpoint) = &self.viewpoint {
            contents.camera = Some(viewpoint.camera(&posed.world[viewpoint.node], &contents.objects)?);
        }
        Ok(Model { contents, is_flat: true, has_made_normals: false })
    }
}

impl Posed<'_> {
    /// Refuses too many before any is made.
    fn spend_on_objects(&self) -> Outcome<()> {
        let Document { placements, parts, geometries, .. } = self.document;
        let mut triangles = 0_u64;
        for placement in placements {
            let (parts, copies) = (&parts[&placement.mesh], placement.instances.as_ref().map_or(1, Vec::len));
            // An object is gathered, then listed, then packed.
            let size = 3 * size_of::<Object>() + self.name(placement).len();
            let spent = self.budget.spend(parts.len().max(1).saturating_mul(copies.max(1)), size);
            spent.map_err(at("nodes", placement.node))?;
            let each: u64 = parts.iter().map(|part| geometries[part.geometry].mesh.triangles.len() as u64).sum();
            triangles = triangles.saturating_add(each.saturating_mul(copies as u64));
        }
        if triangles > MOST_TRIANGLES {
            return Err(format!(
                "it has {triangles} triangles with its instances expanded; the limit is {MOST_TRIANGLES}"
            ));
        }
        Ok(())
    }

    fn name(&self, placement: &Placement) -> String {
        let root = &self.document.root;
        let names = [&root.nodes[placement.node].name, &root.meshes[placement.mesh.0].name];
        let name = names.into_iter().flatten().find(|name| !name.is_empty());
        name.cloned().unwrap_or_else(|| format!("node {}", placement.node))
    }

    /// A node's objects, and whether any was scaled to nothing.
    fn objects(&self, placement: &Placement) -> Outcome<(Vec<Object>, bool)> {
        let Document { root, parts, geometries, .. } = self.document;
        let (node, parts, name) = (placement.node, &parts[&placement.mesh], self.name(placement));
        let weights = self.pose.weights[node].as_ref().unwrap_or(&root.meshes[placement.mesh.0].weights);
        let (mut objects, mut has_vanished) = (Vec::new(), false);
        for (number, part) in parts.iter().enumerate() {
            let geometry = &geometries[part.geometry];
            if geometry.mesh.triangles.is_empty() {
                continue;
            }
            let skin = root.nodes[node].skin.filter(|_| !geometry.influences.is_empty());
            let joints = skin.map(|skin| self.joints[&skin].as_slice());
            self.budget.spend(geometry.targets.len(), size_of::<f64>())?;
            let morphs = weights.iter().take(geometry.targets.len()).filter(|&&weight| weight != 0.0).count();
            let mesh = if morphs > 0 || joints.is_some() || geometry.awaits_tangents {
                spend_on_copy(&self.budget, &geometry.mesh, morphs + geometry.influences.len())?;
                Arc::new(geometry.deformed(weights, joints)?)
            } else {
                Arc::clone(&geometry.mesh)
            };
            // Joints alone place a skinned mesh.
            let world = if joints.is_some() { DAffine3::IDENTITY } else { self.world[node] };
            let name = if parts.len() > 1 { format!("{name}/{number}") } else { name.clone() };
            for (copy, instance) in placement.instances.as_deref().unwrap_or(&[DAffine3::IDENTITY]).iter().enumerate() {
                let name = if placement.instances.is_some() { format!("{name}#{copy}") } else { name.clone() };
                match self.object(&mesh, world * *instance)? {
                    Some(object) => objects.push(object.material(part.material).name(name)),
                    None => has_vanished = true,
                }
            }
        }
        Ok((objects, has_vanished))
    }

    fn object(&self, mesh: &Arc<Mesh>, transform: DAffine3) -> Outcome<Option<Object>> {
        let matrix = transform.matrix3;
        if !transform.is_finite() {
            return Err("its transform is not finite".to_owned());
        }
        let volume = matrix.x_axis.length() * matrix.y_axis.length() * matrix.z_axis.length();
        if matrix.determinant().abs() > 1e-12 * volume {
            return Ok(Some(Object::mesh(Arc::clone(mesh)).transform(transform)));
        }
        if cofactors(matrix) == DMat3::ZERO {
            return Ok(None);
        }
        // Pressed flat, it still has a surface, but its transform has no inverse.
        spend_on_copy(&self.budget, mesh, 1)?;
        let flat = Mesh { normals: Vec::new(), ..Mesh::clone(mesh) };
        Ok(Some(Object::mesh(carried(flat, |_| Ok(transform))?)))
    }
}
