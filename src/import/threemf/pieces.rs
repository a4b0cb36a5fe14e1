//! Cuts an object's mesh into one for each material and each of a slicer's volumes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec2;

use super::document::{Paint, Solid};
use super::materials::Materials;
use super::omissions::Omissions;
use super::properties::Properties;
use super::slicers::Role;
use crate::import::mesh::submesh::SubmeshCopier;
use crate::{MaterialId, Mesh};

pub struct Piece {
    /// Empty unless the object has several volumes.
    pub name: String,
    pub mesh: Arc<Mesh>,
    pub material: MaterialId,
}

#[derive(Default)]
struct Draft {
    material: MaterialId,
    /// Those triangles whose material says everything, and which can go on sharing vertices.
    uniform: Vec<usize>,
    mesh: Mesh,
}

pub fn cut(
    Solid { mesh, paint, paints, .. }: Solid,
    volumes: &[(RangeInclusive<u32>, Role)],
    source @ (_, properties): (usize, &Properties),
    materials: &mut Materials,
    omissions: &mut Omissions,
) -> Result<Vec<Piece>, String> {
    let mut drafts = BTreeMap::<_, Draft>::new();
    for (index, &triangle) in mesh.triangles.iter().enumerate() {
        let volume = volumes.partition_point(|(run, _)| *run.start() as usize <= index).checked_sub(1);
        let volume = volume.filter(|&volume| volumes[volume].0.contains(&(index as u32)));
        if volume.is_some_and(|volume| volumes[volume].1.is_aid) {
            continue;
        }
        let (material, corners) = match paints.get(index).copied().flatten().or(paint) {
            Some(Paint { group, indices }) if properties.has(group) => {
                let at_triangle = |problem| format!("triangle {index}: {problem}");
                let [a, b, c] = indices.map(|index| properties.look(group, index, omissions).map_err(at_triangle));
                let corners = [a?, b?, c?];
                let material = materials.of(&corners, source, omissions)?;
                (material, corners[0].base.is_none().then_some(corners))
            }
            Some(_) => {
                omissions.note("properties whose group is missing or of an unknown kind are left out");
                (MaterialId::default(), None)
            }
            None => (MaterialId::default(), None),
        };
        let draft = drafts.entry((volume, material.index())).or_insert_with(|| Draft { material, ..Draft::default() });
        let Some(corners) = corners else {
            draft.uniform.push(index);
            continue;
        };
        let first = draft.mesh.positions.len() as u32;
        draft.mesh.triangles.push([first, first + 1, first + 2]);
        draft.mesh.positions.extend(mesh.corners(triangle));
        draft.mesh.colors.extend(corners.map(|corner| corner.color));
        if corners[0].decal.is_some() {
            draft.mesh.uvs.extend(corners.map(|corner| corner.decal.map_or(Vec2::ZERO, |decal| decal.uv)));
        }
    }
    let is_divided = volumes.iter().filter(|(_, role)| !role.is_aid).count() > 1;
    let mut copier = SubmeshCopier::default();
    let finish = |((volume, _), mut draft): ((Option<usize>, usize), Draft)| {
        copier.copy(&mesh, draft.uniform.into_iter(), &mut draft.mesh);
        let name = volume.filter(|_| is_divided).map(|volume| volumes[volume].1.name.clone()).unwrap_or_default();
        Piece { name, mesh: Arc::new(draft.mesh), material: draft.material }
    };
    Ok(drafts.into_iter().map(finish).collect())
}
