//! Many spheres as one shape.

use std::fmt::Debug;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use crate::math::Bounds;
use crate::scene::check::{self, Checked, require};

/// Spheres that share a material, each with its own radius and colour. Rods may join them.
///
/// ```
/// use raylume::{Object, Particles, SceneBuilder};
///
/// let pair = Particles::new(&[[0.0, 0.0, 0.0], [1.2, 0.0, 0.0]], &[0.5, 0.3]);
/// let mut builder = SceneBuilder::new();
/// builder.add(Object::particles(pair.with_colors(&[[1.0, 0.1, 0.1], [1.0, 1.0, 1.0]])));
/// assert_eq!(builder.build()?.sphere_count(), 2);
/// # Ok::<(), raylume::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Particles {
    pub(crate) centers: Vec<DVec3>,
    /// One for each centre, or one for all.
    pub(crate) radii: Vec<f32>,
    /// Empty, or one for each centre.
    pub(crate) colors: Vec<Vec3>,
    pub(crate) bonds: Vec<[u32; 2]>,
    pub(crate) bond_radius: f32,
    pub(crate) labels: Option<Arc<dyn Labels>>,
}

/// What spheres are called, such as the atoms of a molecule. No picture depends on it.
#[cfg_attr(not(feature = "viewer"), allow(dead_code))]
pub(crate) trait Labels: Debug + Send + Sync {
    fn of(&self, sphere: usize) -> Option<String>;
}

/// Particles are equal whatever their labels say.
impl PartialEq for dyn Labels {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A sphere, or half of a bond: every point within `radius` of the segment from `start` to `end`.
pub(crate) struct Capsule {
    pub start: DVec3,
    pub end: DVec3,
    pub radius: f64,
    pub color: Vec3,
}

impl Particles {
    /// Spheres about `centers`. `radii` has one entry for each, or one for all.
    pub fn new(centers: &[impl Into<DVec3> + Copy], radii: &[f32]) -> Self {
        let centers = centers.iter().map(|&center| center.into()).collect();
        Self { centers, radii: radii.to_vec(), ..Self::default() }
    }

    /// Gives each sphere a linear colour, which multiplies the material's.
    #[must_use]
    pub fn with_colors(self, colors: &[impl Into<Vec3> + Copy]) -> Self {
        Self { colors: colors.iter().map(|&color| color.into()).collect(), ..self }
    }

    /// Joins pairs of spheres by rods, each half of which has the colour of its sphere.
    #[must_use]
    pub fn with_bonds(self, pairs: &[[u32; 2]], radius: f32) -> Self {
        Self { bonds: pairs.to_vec(), bond_radius: radius, ..self }
    }

    pub(crate) fn capsule_count(&self) -> usize {
        self.centers.len() + 2 * self.bonds.len()
    }

    /// The spheres come first, then the halves of the bonds.
    pub(crate) fn capsule(&self, index: usize) -> Capsule {
        let (own, other, radius) = match index.checked_sub(self.centers.len()) {
            None => (index, index, self.radii[index.min(self.radii.len() - 1)]),
            Some(half) => {
                let pair = self.bonds[half / 2];
                (pair[half % 2] as usize, pair[1 - half % 2] as usize, self.bond_radius)
            }
        };
        let (start, color) = (self.centers[own], self.colors.get(own).copied().unwrap_or(Vec3::ONE));
        Capsule { start, end: start.midpoint(self.centers[other]), radius: radius.into(), color }
    }

    /// The capsule on whose surface `point` lies.
    #[cfg(feature = "viewer")]
    pub(crate) fn capsule_at(&self, point: DVec3) -> Option<usize> {
        let gap = |index: usize| {
            let Capsule { start, end, radius, .. } = self.capsule(index);
            let along = (end - start).normalize_or_zero();
            let nearest = start + along * (point - start).dot(along).max(0.0).min(start.distance(end));
            // A rod as thick as its sphere shares its surface, and gives way.
            (point.distance(nearest) - radius).abs() + if start == end { 0.0 } else { 0.01 * radius }
        };
        let gaps = (0..self.capsule_count()).into_par_iter().map(|index| (index, gap(index)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// The label of a sphere, or those of a bond's two ends.
    #[cfg(feature = "viewer")]
    pub(crate) fn labels_of(&self, capsule: usize) -> Vec<String> {
        let spheres = match capsule.checked_sub(self.centers.len()) {
            None => vec![capsule],
            Some(half) => self.bonds.get(half / 2).into_iter().flatten().map(|&end| end as usize).collect(),
        };
        spheres.into_iter().filter_map(|sphere| self.labels.as_ref()?.of(sphere)).collect()
    }

    pub(crate) fn capsules(&self) -> impl ParallelIterator<Item = Capsule> {
        (0..self.capsule_count()).into_par_iter().map(|index| self.capsule(index))
    }

    /// `reach` is how far a transformed unit sphere extends along each axis.
    pub(crate) fn bounds(&self, transform: &DAffine3, reach: DVec3) -> Option<Bounds> {
        // A bond lies between its ends, so the box around those holds it.
        let around = |capsule: Capsule| {
            Bounds::around([transform.transform_point3(capsule.start)]).map(|b| b.grown(reach * capsule.radius))
        };
        self.capsules().filter_map(around).reduce_with(Bounds::union)
    }

    pub(crate) fn check(&self) -> Checked {
        let (count, radii, colors) = (self.centers.len(), self.radii.len(), self.colors.len());
        require(radii == count || radii == 1, "radius", format_args!("has {radii} entries for {count} particles"))?;
        require(colors == count || colors == 0, "colors", format_args!("has {colors} entries for {count} particles"))?;
        self.centers.iter().try_for_each(|&center| check::point("centers", center))?;
        self.radii.iter().try_for_each(|&radius| check::length("radius", radius.into()))?;
        self.colors.iter().try_for_each(|&color| check::reflectance("colors", color))?;
        match self.bonds.as_flattened().iter().max() {
            Some(&last) => {
                require(
                    (last as usize) < count,
                    "bonds",
                    format_args!("refer to particle {last}, but there are {count}"),
                )?;
                check::length("bond_radius", self.bond_radius.into())
            }
            None => Ok(()),
        }
    }
}
