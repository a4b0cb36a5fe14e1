//! Participating media, such as fog, smoke and juice.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::grid::Grid;
use super::parameters::Range::{Any, Between, Radiance, Reflectance};
use super::parameters::parameter_table;
use crate::math::Bounds;

/// A grid that sticks out of its shape's box by less than this share of its own size counts as within it.
const SLACK: f64 = 0.01;

parameter_table! {
    /// What absorbs and scatters light inside a shape, or in the air. See [`Object::medium`](crate::Object::medium).
    ///
    /// ```
    /// use raylume::{Medium, Object, SceneBuilder};
    ///
    /// let mut builder = SceneBuilder::new();
    /// builder.add(Object::sphere([0.0; 3], 1.0).medium(Medium::new([4.0; 3], [0.9, 0.6, 0.3]).anisotropy(0.5)));
    /// builder.fog(Medium::new([0.05; 3], [1.0; 3]));
    /// builder.build()?;
    /// # Ok::<(), raylume::Error>(())
    /// ```
    pub struct Medium {
        /// The extinction per unit of length. Light flies 1 / density on average before it is absorbed or scattered.
        pub(crate) density: Vec3 = Vec3::ONE, Radiance;
        /// The share of that light which is scattered, from 0 to 1.
        pub(crate) color: Vec3 = Vec3::ONE, Reflectance;
        /// Henyey and Greenstein's g: above 0 light mostly goes on forwards, and below 0 it turns back.
        pub(crate) anisotropy: f32 = 0.0, Between(-0.99, 0.99);
        /// Whether the grid is stretched to the box around the shape. Left out, it is unless it lies within that box.
        pub(crate) fit: Option<bool> = None, Any;
    }
    with {
        grid: Option<Arc<Grid>> = None;
        /// From the grid's own space to the scene's, for a grid that follows no object.
        grid_to_world: Option<DAffine3> = None;
    }
}

impl Medium {
    /// A homogeneous medium with the extinction `density` per unit of length, of which the share `color` is scattered.
    pub fn new(density: impl Into<Vec3>, color: impl Into<Vec3>) -> Self {
        Self { density: density.into(), color: color.into(), ..Self::default() }
    }

    /// Sets Henyey and Greenstein's g, from −0.99 to 0.99. Above 0, light mostly goes on forwards.
    #[must_use]
    pub fn anisotropy(self, anisotropy: f32) -> Self {
        Self { anisotropy, ..self }
    }

    /// Multiplies the density by a grid, which moves with the object that it fills. Media that share one [`Arc`] share
    /// its memory.
    #[must_use]
    pub fn grid(self, grid: impl Into<Arc<Grid>>) -> Self {
        Self { grid: Some(grid.into()), ..self }
    }

    /// Stretches the grid to the box around the shape, or keeps it at its own coordinates. Without this choice it
    /// stays if it lies within that box, and is stretched otherwise.
    #[must_use]
    pub fn fit(self, fit: bool) -> Self {
        Self { fit: Some(fit), ..self }
    }

    /// From the own space of `grid` to that of a shape with these `bounds`.
    pub(crate) fn grid_in_shape(&self, grid: &Grid, bounds: Option<Bounds>) -> DAffine3 {
        let own = grid.bounds();
        let sticks_out = |bounds: &Bounds| !bounds.grown(own.size() * SLACK).contains(own);
        let is_solid = |bounds: &Bounds| bounds.size().cmpgt(DVec3::ZERO).all();
        match bounds.filter(|bounds| is_solid(bounds) && self.fit.unwrap_or_else(|| sticks_out(bounds))) {
            Some(bounds) => {
                let scale = DAffine3::from_scale(bounds.size() / own.size());
                DAffine3::from_translation(bounds.min) * scale * DAffine3::from_translation(-own.min)
            }
            None => DAffine3::IDENTITY,
        }
    }
}
