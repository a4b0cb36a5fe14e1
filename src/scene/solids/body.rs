//! Decides the form of each object of glass.

use glam::DVec3;
use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::panes::Slabs;
use super::sheets::sheets;
use super::winding::inside_out;
use crate::math::Bounds;
use crate::scene::materials::{Material, MaterialKind, Pbr, Slot};
use crate::scene::shapes::{Object, Shape, boxes};

/// Below this index, it is a liquid.
const LEAST_GLASS_INDEX: f32 = 1.4;
/// Up to this, the tracers take a surface for smooth.
const MOST_PANE_ROUGHNESS: f32 = 0.03;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// Its material is taken as it is.
    #[default]
    Solid,
    /// A thin wall, with nothing behind it.
    Sheet,
    /// A solid slab with parallel faces, which light leaves as it came.
    Pane,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Body {
    pub form: Form,
    /// Whether its front and back are to be exchanged, to make it a solid.
    pub is_inside_out: bool,
}

pub(in crate::scene) fn bodies(objects: &[Object], materials: &[Material]) -> Vec<Body> {
    let material = |number: usize| &materials[objects[number].material.index()];
    let mut bodies = vec![Body::default(); objects.len()];
    let index = |number: usize| material(number).volume_index();
    let glass = (0..objects.len()).filter_map(|number| Some((number, index(number)?)));
    let stated =
        |number: usize| if let MaterialKind::Glass(glass) = &material(number).kind { glass.thin } else { None };

    let outside = |number: usize| material(number).outside_ior;

    // A wall with the index of air would be nothing at all, so that is meant as a volume.
    let undecided: Vec<_> = glass
        .clone()
        .filter(|&(number, index)| stated(number).is_none() && index != 1.0 && outside(number).is_none())
        .collect();
    let thin = glass.clone().map(|(number, _)| number).filter(|&number| stated(number) == Some(true));
    for number in thin.chain(sheets(objects, &undecided, |index| index < LEAST_GLASS_INDEX)) {
        bodies[number].form = Form::Sheet;
    }

    let solids: Vec<_> = glass.filter(|&(number, _)| bodies[number].form == Form::Solid).collect();
    // Their insides matter too. With no index, they are cavities only in each other.
    let is_filled = |number: usize| {
        let Object { inside, outside, .. } = &objects[number];
        (inside.is_some() && outside.is_none()) || material(number).as_pbr().is_some_and(Pbr::has_subsurface)
    };
    let is_solid = |number: usize| index(number).is_some() && bodies[number].form == Form::Solid;
    let filled = (0..objects.len()).filter(|&number| is_filled(number) && !is_solid(number));
    let holders: Vec<_> = solids.iter().copied().chain(filled.map(|number| (number, 0.0))).collect();
    if holders.is_empty() {
        return bodies;
    }
    let boxes = boxes(objects, |number| (index(number).is_none() && !is_filled(number)).then_some(None));
    let bounds = |number: usize| match objects[number].shape {
        Shape::Plane { .. } => Bounds::ENDLESS,
        _ => boxes[number].unwrap_or(Bounds::at(DVec3::ZERO)),
    };
    // Where the index outside is stated, the winding is meant as it is.
    let mut is_inward = vec![false; objects.len()];
    for number in inside_out(objects, &holders, bounds) {
        (bodies[number].is_inside_out, is_inward[number]) = (outside(number).is_none(), outside(number).is_some());
    }

    // Light does bend between a pane and what it touches, such as the water in an aquarium.
    let mut slabs = Slabs::default();
    let (panes, others): (Vec<usize>, Vec<usize>) = (solids.iter().map(|&(number, _)| number)).partition(|&number| {
        let is_empty = objects[number].media().next().is_none();
        is_empty && !is_inward[number] && is_window_glass(material(number)) && slabs.is_slab(&objects[number])
    });
    let others = Neighbours::new(others.into_iter().map(|number| ((), bounds(number))));
    let is_alone = |&number: &usize| {
        let own = bounds(number);
        others.meeting(own.grown(DVec3::splat(own.size().max_element() * 1e-5))).next().is_none()
    };
    for number in panes.into_par_iter().filter(is_alone).collect::<Vec<_>>() {
        bodies[number].form = Form::Pane;
    }
    bodies
}

fn is_window_glass(material: &Material) -> bool {
    let is_smooth = match &material.kind {
        MaterialKind::Glass(glass) => glass.roughness <= MOST_PANE_ROUGHNESS,
        MaterialKind::Pbr(pbr) => pbr.roughness <= MOST_PANE_ROUGHNESS && pbr.texture(Slot::Normal).is_none(),
        _ => false,
    };
    is_smooth
        && material.outside_ior.is_none_or(|index| (index - 1.0).abs() < 1e-3)
        && material.volume_index().is_some_and(|index| index >= LEAST_GLASS_INDEX)
}
