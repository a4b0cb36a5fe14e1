//! Turns a cloud into objects: chooses its points and their style, and places the copies of an assembly.

use std::path::Path;

use glam::{DAffine3, DVec3, Vec3};

use super::cloud::{Cloud, checked_radius};
use super::coloring::Palette;
use super::figure::{Figure, SHORTEST_CARTOON, longest_run};
use super::roles::Member;
use super::spacing::spacing;
use super::structure::{Copies, Role};
use super::{assemblies, cell, spheres};
use crate::import::input::gzip::without_gz;
use crate::import::mesh::colors;
use crate::import::{AtomStyle, Model, ParticleOptions};
use crate::math::Bounds;
use crate::scene::{Legend, Shape};
use crate::{Error, Material, MaterialId, Object, Pbr};

/// Just enough to close the holes of a square grid, which takes √½.
const RADIUS_PER_SPACING: f64 = 0.75;
/// The share of its van der Waals radius that an atom keeps beside sticks.
const BALL_SHARE: f32 = 0.25;
/// The radius of the sticks, as a share of the smallest ball's.
const STICK_SHARE: f32 = 0.45;
const ATOM_ROUGHNESS: f32 = 0.35;
const CELL_COLOR: Vec3 = Vec3::splat(0.03);

/// How a file is drawn. What is guessed from its first frame then holds, so that all frames look alike.
#[derive(Clone)]
pub(super) struct Drawing {
    pub options: ParticleOptions,
    name: String,
    pub palette: Palette,
    /// The selection has no atoms in the first frame, but has some in another.
    pub fills_later: bool,
    radius: Option<f32>,
    bond_radius: Option<f32>,
    is_figure: Option<bool>,
    is_cartoon: Option<bool>,
    /// Of a cut-away.
    middle: Option<DVec3>,
    material: MaterialId,
    cell_material: Option<MaterialId>,
    /// Only the first frame needs these.
    is_first: bool,
    legend: Option<Legend>,
    view: Option<[f64; 2]>,
}

pub(in crate::import) fn draw(cloud: Cloud, path: &Path, options: &ParticleOptions) -> crate::Result<Model> {
    Drawing::new(path, options).first_frame(cloud).map_err(|message| Error::input(path, message))
}

impl Drawing {
    pub fn new(path: &Path, options: &ParticleOptions) -> Self {
        let mut palette = Palette::default();
        palette.range = options.range;
        Self {
            options: options.clone(),
            name: without_gz(path).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            palette,
            fills_later: false,
            radius: None,
            bond_radius: None,
            is_figure: None,
            is_cartoon: None,
            middle: None,
            material: MaterialId::default(),
            cell_material: None,
            is_first: true,
            legend: None,
            view: None,
        }
    }

    pub fn first_frame(&mut self, cloud: Cloud) -> Result<Model, String> {
        self.options.check()?;
        if cloud.centers.is_empty() {
            return Err("it has no points".to_owned());
        }
        let mut model = Model::default();
        let contents = &mut model.contents;
        contents.warnings = cloud.all_warnings();
        contents.notes.extend(assemblies::mention(&cloud.annotations).filter(|_| self.options.assembly.is_none()));
        if !cloud.elements.is_empty() || !cloud.types.is_empty() {
            let glossy = Pbr { metallic: 0.0, roughness: ATOM_ROUGHNESS, ..Pbr::default() };
            self.material = contents.material(Material::pbr(glossy).name("atoms"));
        } else if !cloud.values.is_empty() || !cloud.colors.is_empty() {
            self.material = contents.material(colors::material());
        }
        if self.shows_cell(&cloud)? {
            self.cell_material = Some(contents.material(Material::diffuse(CELL_COLOR).name("cell")));
        }
        let choices = cloud.choices();
        contents.objects = self.objects(cloud)?;
        if contents.objects.iter().all(|object| matches!(object.shape, Shape::Capsule { .. })) {
            if !self.fills_later {
                return Err(format!("nothing is left to draw{choices}"));
            }
            contents.notes.push("nothing is selected in the first frame".to_owned());
        }
        if self.options.color_bar && self.legend.is_none() {
            return Err("a colour bar needs a property to colour by".to_owned());
        }
        (contents.origins.legend, contents.view, self.is_first) = (self.legend.take(), self.view, false);
        Ok(model)
    }

    /// Unasked, it is shown for a whole simulation of no polymer.
    fn shows_cell(&self, cloud: &Cloud) -> Result<bool, String> {
        let is_whole = || {
            cloud.is_periodic && self.options.select.is_none() && longest_run(&cloud.members(), None) < SHORTEST_CARTOON
        };
        match (self.options.cell, cloud.cell) {
            (Some(true), None) => Err("it gives no cell to outline".to_owned()),
            (choice, cell) => Ok(cell.is_some() && choice.unwrap_or_else(is_whole)),
        }
    }

    /// The cloud's members, and for each point whether it is drawn, unless all are.
    pub fn choose(&mut self, cloud: &Cloud) -> Result<(Vec<Member>, Option<Vec<bool>>), String> {
        let ParticleOptions { style, radius, cut_away, assembly, .. } = self.options;
        let may_be_figure = style == AtomStyle::Cartoon || (style == AtomStyle::Auto && radius.is_none());
        let members = if may_be_figure || cloud.selection.is_some() { cloud.members() } else { Vec::new() };
        let shortest = if style == AtomStyle::Cartoon { 1 } else { SHORTEST_CARTOON };
        let is_figure = *self.is_figure.get_or_insert_with(|| may_be_figure && longest_run(&members, None) >= shortest);
        if style == AtomStyle::Cartoon && !is_figure {
            return Err("a cartoon is for proteins and nucleic acids, and it has none".to_owned());
        }
        let mut shown = cloud.selection.as_ref().map(|selection| selection.evaluate(cloud, &members)).transpose()?;
        let everything = || vec![true; cloud.centers.len()];
        if is_figure {
            let (shown, keeps_water) =
                (shown.get_or_insert_with(everything), cloud.selection.as_ref().is_some_and(|own| own.names_water));
            for water in members.iter().filter(|member| member.role == Role::Water && !keeps_water) {
                shown[water.atoms.clone()].fill(false);
            }
            self.is_cartoon.get_or_insert_with(|| longest_run(&members, Some(shown)) >= shortest);
        }
        if let Some(cut) = cut_away.filter(|_| assembly.is_none()) {
            let middle = *self.middle.get_or_insert_with(|| middle_of(cloud.centers.iter().copied()));
            let atoms = shown.get_or_insert_with(everything).iter_mut().zip(&cloud.centers);
            atoms.for_each(|(is_shown, center)| *is_shown &= !cut.removes(center - middle));
        }
        Ok((members, shown))
    }

    pub fn objects(&mut self, mut cloud: Cloud) -> Result<Vec<Object>, String> {
        let edges = self
            .cell_material
            .zip(cloud.cell)
            .map(|(material, own)| cell::outline(own).map(move |edge| edge.material(material)));
        if cloud.centers.is_empty() {
            return Ok(edges.into_iter().flatten().collect());
        }
        let (members, shown) = self.choose(&cloud)?;
        let colors = self.palette.colors(&mut cloud, shown.as_deref(), &self.options)?;
        if self.is_first && self.options.color_bar && (self.is_figure != Some(true) || self.options.color_by.is_some())
        {
            self.legend = self.palette.legend(&cloud, shown.as_deref(), &self.options);
        }
        let objects = if self.is_figure == Some(true) {
            self.figure(&cloud, &members, shown.unwrap_or_default(), colors)?
        } else {
            self.spheres(cloud, shown, colors)?
        };
        Ok(objects
            .into_iter()
            .map(|object| object.material(self.material))
            .chain(edges.into_iter().flatten())
            .collect())
    }

    fn figure(
        &mut self,
        cloud: &Cloud,
        members: &[Member],
        shown: Vec<bool>,
        colors: Vec<Vec3>,
    ) -> Result<Vec<Object>, String> {
        let figure = Figure::new(cloud, members, colors, self.options.color_by.is_some());
        let is_cartoon = self.is_cartoon == Some(true);
        if self.is_first && self.options.assembly.is_none() && self.options.cut_away.is_none() {
            self.view = figure.best_view(&shown, is_cartoon);
        }
        self.assembled(cloud, &shown, |shown| figure.objects(shown, is_cartoon))
    }

    fn spheres(
        &mut self,
        mut cloud: Cloud,
        shown: Option<Vec<bool>>,
        colors: Vec<Vec3>,
    ) -> Result<Vec<Object>, String> {
        let (radii, has_sticks) = (self.radii(&mut cloud)?, self.options.style == AtomStyle::BallAndStick);
        if has_sticks && cloud.elements.is_empty() {
            return Err("ball-and-stick is for atoms, and it names no elements".to_owned());
        }
        if shown.is_none() && !has_sticks && self.options.assembly.is_none() {
            return Ok(vec![Object::particles(spheres::all(cloud, radii, colors)).name(&self.name)]);
        }
        let thinnest = || STICK_SHARE * radii.iter().copied().fold(f32::MAX, f32::min);
        let bond_radius = has_sticks.then(|| *self.bond_radius.get_or_insert_with(thinnest));
        self.assembled(&cloud, &shown.unwrap_or_else(|| vec![true; cloud.centers.len()]), |shown| {
            let atoms = Vec::from_iter((0..shown.len() as u32).filter(|&atom| shown[atom as usize]));
            let particles = (!atoms.is_empty()).then(|| spheres::some(&cloud, &atoms, &radii, &colors, bond_radius));
            Ok(Vec::from_iter(particles.transpose()?.map(|particles| Object::particles(particles).name(&self.name))))
        })
    }

    /// What `draw` makes of the atoms that are `shown`. In an assembly, each set of chains is drawn once and shared by
    /// its copies, and a cut-away takes whole copies.
    fn assembled(
        &self,
        cloud: &Cloud,
        shown: &[bool],
        draw: impl Fn(&[bool]) -> Result<Vec<Object>, String>,
    ) -> Result<Vec<Object>, String> {
        let Some(number) = self.options.assembly else { return draw(shown) };
        let mut copies: Vec<(DVec3, Vec<Object>)> = Vec::new();
        for Copies { units, transforms } in assemblies::chosen(&cloud.annotations, number)? {
            let is_in = |atom: usize| units.is_empty() || units.binary_search(&cloud.residues.of(atom).unit).is_ok();
            let shown = Vec::from_iter((0..shown.len()).map(|atom| shown[atom] && is_in(atom)));
            let own = middle_of(
                cloud.centers.iter().zip(&shown).filter(|(_, is_shown)| **is_shown).map(|(&center, _)| center),
            );
            let objects = draw(&shown)?;
            let placed = |&transform: &DAffine3| {
                (
                    transform.transform_point3(own),
                    objects.iter().map(|object| object.clone().transform(transform)).collect(),
                )
            };
            copies.extend(transforms.iter().filter(|_| !objects.is_empty()).map(placed));
        }
        let middle = middle_of(copies.iter().map(|&(center, _)| center));
        copies.retain(|(center, _)| self.options.cut_away.is_none_or(|cut| !cut.removes(center - middle)));
        Ok(copies.into_iter().flat_map(|(_, objects)| objects).collect())
    }

    fn radii(&mut self, cloud: &mut Cloud) -> Result<Vec<f32>, String> {
        Ok(if let Some(radius) = self.options.radius {
            vec![checked_radius(radius)?]
        } else if !cloud.radii.is_empty() {
            std::mem::take(&mut cloud.radii)
        } else if cloud.elements.is_empty() {
            let share = cloud.radius_per_spacing.unwrap_or(RADIUS_PER_SPACING);
            vec![
                *self
                    .radius
                    .get_or_insert_with(|| spacing(&cloud.centers).map_or(1.0, |spacing| (share * spacing) as f32)),
            ]
        } else {
            let share = if self.options.style == AtomStyle::BallAndStick { BALL_SHARE } else { 1.0 };
            cloud.elements.iter().map(|element| share * element.van_der_waals_radius()).collect()
        })
    }
}

fn middle_of(points: impl Iterator<Item = DVec3>) -> DVec3 {
    Bounds::around(points).map_or(DVec3::ZERO, |bounds| bounds.center())
}
