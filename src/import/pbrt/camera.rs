//! pbrt's camera, film, sampler, filter and integrator.

use std::collections::HashMap;

use glam::DAffine3;

use super::reader::Reader;
use crate::import::foreign::lens::Lens;
use crate::import::foreign::node::Node;
use crate::{Filter, Result};

const MOST_BOUNCES: f64 = 1024.0;

impl Reader<'_> {
    /// Without a camera, the scene is framed.
    pub fn view(&mut self, options: &HashMap<String, Node>, camera: Option<(Node, DAffine3)>) -> Result<()> {
        let settings = self.draft.builder.settings();
        (settings.samples, settings.max_bounces, settings.filter) = (16, 5, Filter::Gaussian);
        for option in ["film", "sampler", "filter", "integrator"].iter().filter_map(|class| options.get(*class)) {
            self.option(option)?;
            self.draft.check_settings(option)?;
        }
        let Some((camera, from_world)) = camera else { return Ok(()) };
        // The films of version 4 gather light while the shutter is open. That of version 3 is called `image`.
        let seconds = camera.number("shutterclose", 1.0)? - camera.number("shutteropen", 0.0)?;
        if seconds > 0.0 && options.get("film").is_none_or(|film| film.kind != "image") {
            self.draft.builder.settings.exposure += seconds.log2() as f32;
            self.draft.check_settings(&camera)?;
        }
        self.camera(&camera, from_world)
    }

    fn option(&mut self, node: &Node) -> Result<()> {
        let (settings, warnings) = (&mut self.draft.builder.settings, &mut self.draft.warnings);
        match node.class.as_str() {
            "film" => {
                (settings.width, settings.height) =
                    (node.number("xresolution", 1280.0)? as u32, node.number("yresolution", 720.0)? as u32);
                settings.exposure = (node.number("iso", 100.0)? / 100.0 * node.number("scale", 1.0)?).log2() as f32;
                warnings.unused(
                    node,
                    &[
                        "filename",
                        "diagonal",
                        "savefp16",
                        "coordinatesystem",
                        "maxcomponentvalue",
                        "maxsampleluminance",
                    ],
                );
            }
            "sampler" => {
                let strata = node.number("xsamples", 4.0)? * node.number("ysamples", 4.0)?;
                (settings.samples, settings.seed) =
                    (node.number("pixelsamples", strata)? as u32, node.number("seed", 0.0)? as u32);
            }
            "filter" => {
                // With the radii that ours may stand for.
                let (filter, radii): (_, &[f64]) = match node.kind.as_str() {
                    "box" => (Filter::Box, &[0.5]),
                    "triangle" => (Filter::Tent, &[1.0]),
                    "gaussian" => (Filter::Gaussian, &[1.5, 2.0]),
                    _ => (Filter::BlackmanHarris, &[]),
                };
                let usual = if node.kind == "triangle" { 2.0 } else { radii.first().copied().unwrap_or(0.0) };
                if !radii.contains(&node.number("xradius", node.number("xwidth", usual)?)?)
                    || node.number("sigma", 0.5)? != 0.5
                {
                    warnings.approximated(node, "the nearest of ours, at its own width");
                }
                settings.filter = filter;
            }
            _ => settings.max_bounces = node.number("maxdepth", 5.0)?.min(MOST_BOUNCES) as u32,
        }
        Ok(())
    }

    fn camera(&mut self, node: &Node, from_world: DAffine3) -> Result<()> {
        let is_parallel = node.kind == "orthographic";
        if !is_parallel && node.kind != "perspective" {
            self.draft.warnings.approximated(node, "a perspective one");
        }
        // The window reaches 1 along the shorter side, and the field of view is that of the reach 1.
        let half_height = match *node.numbers("screenwindow")? {
            [left, right, bottom, top] => {
                if left != -right || bottom != -top {
                    self.draft.warnings.add(&node.place, "a `screenwindow` that is off the middle is centred");
                }
                (top - bottom) / 2.0
            }
            _ => (1.0 / node.number("frameaspectratio", self.draft.builder.settings.aspect())?).max(1.0),
        };
        let fov = node.number("fov", 90.0)?;
        if !(0.0..180.0).contains(&fov) {
            return Err(node.place.error(format_args!("`fov` must be above 0 and below 180 degrees, not {fov}")));
        }
        let aperture = node.number("lensradius", 0.0)?;
        self.draft.lens = Some(Lens {
            to_world: from_world.inverse(),
            half_height: if is_parallel { half_height } else { half_height * (fov.to_radians() / 2.0).tan() },
            is_parallel,
            aperture,
            focus_distance: Some(node.number("focaldistance", 1e6)?).filter(|_| aperture > 0.0),
            near_clip: 0.0,
            place: node.place.clone(),
        });
        self.draft.warnings.unused(node, &[]);
        Ok(())
    }
}
