//! Mitsuba's sensors, with their films and samplers, and its integrators.

use glam::{DAffine3, DVec3};

use super::reader::Reader;
use crate::import::foreign::lens::Lens;
use crate::import::foreign::node::{Node, Value};
use crate::{Filter, Result};

/// What stands for no limit.
const MOST_BOUNCES: u32 = 1024;
/// Of the 36 × 24 mm film that a focal length refers to.
const FILM_DIAGONAL: f64 = 43.266_615;
const DEEPEST_INTEGRATOR: u32 = 8;

impl Reader<'_> {
    pub fn set_defaults(&mut self) {
        let settings = self.draft.builder.settings();
        (settings.width, settings.height, settings.samples) = (768, 576, 4);
        (settings.filter, settings.max_bounces) = (Filter::Gaussian, MOST_BOUNCES);
    }

    /// Whichever it is, we trace paths. Only its depth is taken, or that of the one within it.
    pub fn integrator(&mut self, node: &Node, depth: u32) -> Result<()> {
        if let Some(inner) = self.child(node, "integrator")?.filter(|_| depth < DEEPEST_INTEGRATOR) {
            self.integrator(&inner, depth + 1)?;
        }
        // Its depth counts the camera's ray too.
        if let Some(most) = node.optional_number("max_depth")?.or((node.kind == "direct").then_some(2.0)) {
            self.draft.builder.settings.max_bounces =
                if most < 0.0 { MOST_BOUNCES } else { ((most - 1.0) as u32).min(MOST_BOUNCES) };
        }
        if node.flag("hide_emitters", false)? {
            self.draft.warnings.add(&node.place, "`hide_emitters` is ignored; --transparent hides the environment");
        }
        Ok(())
    }

    pub fn sensor(&mut self, node: &Node) -> Result<()> {
        if self.draft.lens.is_some() {
            self.draft.warnings.add(&node.place, "only the first sensor is used");
            return Ok(());
        }
        self.film(node)?;
        self.draft.builder.ambient =
            self.child(node, "medium")?.map(|medium| self.medium(&medium)).transpose()?.flatten();
        let (is_parallel, aspect) =
            (matches!(node.kind.as_str(), "orthographic" | "telecentric"), self.draft.builder.settings.aspect());
        if !matches!(node.kind.as_str(), "perspective" | "thinlens" | "orthographic") {
            self.draft
                .warnings
                .approximated(node, if is_parallel { "an orthographic one" } else { "a perspective one" });
        }
        let is_lens = node.kind == "thinlens";
        self.draft.lens = Some(Lens {
            // Its +X is to the left.
            to_world: node.transform("to_world")? * DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)),
            half_height: if is_parallel { 1.0 / aspect } else { half_height(node, aspect)? },
            is_parallel,
            aperture: if is_lens { node.number("aperture_radius", 0.0)? } else { 0.0 },
            focus_distance: node.optional_number("focus_distance")?.filter(|_| is_lens),
            near_clip: node.number("near_clip", 0.0)?,
            place: node.place.clone(),
        });
        node.properties.iter().filter(|property| is_zero(&property.value)).for_each(|property| _ = property.used());
        self.draft.warnings.unused(node, &["far_clip", "shutter_open", "shutter_close"]);
        Ok(())
    }

    fn film(&mut self, sensor: &Node) -> Result<()> {
        if let Some(sampler) = self.child(sensor, "sampler")? {
            let settings = self.draft.builder.settings();
            (settings.samples, settings.seed) =
                (sampler.number("sample_count", 4.0)? as u32, sampler.number("seed", 0.0)? as u32);
            self.draft.check_settings(&sampler)?;
        }
        let Some(film) = self.child(sensor, "film")? else { return Ok(()) };
        let settings = self.draft.builder.settings();
        (settings.width, settings.height) = (film.number("width", 768.0)? as u32, film.number("height", 576.0)? as u32);
        settings.exposure = film.number("exposure", 0.0)? as f32;
        self.draft.check_settings(&film)?;
        if let Some(filter) = self.child(&film, "rfilter")? {
            let known = Filter::NAMES.iter().find(|(name, _)| *name == filter.kind).map(|&(_, known)| known);
            self.draft.builder.settings.filter = known.unwrap_or_default();
            match known {
                Some(_) => self.draft.warnings.unused(&filter, &[]),
                None => self.draft.warnings.approximated(&filter, "Blackman and Harris's"),
            }
        }
        let harmless = [
            "file_format",
            "pixel_format",
            "component_format",
            "sample_border",
            "compensate",
            "banner",
            "gamma",
            "tonemap_method",
            "attach_log",
            "high_quality_edges",
        ];
        self.draft.warnings.unused(&film, &harmless);
        Ok(())
    }
}

/// Exporters write out offsets of nothing.
fn is_zero(value: &Value) -> bool {
    matches!(value, Value::Numbers(list) if list[..] == [0.0])
}

fn half_height(sensor: &Node, aspect: f64) -> Result<f64> {
    let (axis, diagonal) = (sensor.text("fov_axis")?.unwrap_or("x").to_lowercase(), aspect.hypot(1.0));
    let Some(fov) = sensor.optional_number("fov")? else {
        let length = match sensor.get("focal_length").map(|property| &property.value) {
            Some(Value::Texts(words)) => {
                sensor.place.number(words.concat().trim().trim_end_matches("mm").as_bytes())?
            }
            _ => sensor.number("focal_length", 50.0)?,
        };
        return Ok(FILM_DIAGONAL / (2.0 * length) / diagonal);
    };
    if !(0.0..180.0).contains(&fov) {
        return Err(sensor.place.error(format_args!("`fov` must be above 0 and below 180 degrees, not {fov}")));
    }
    let heights = match axis.as_str() {
        "x" => aspect,
        "y" => 1.0,
        "diagonal" => diagonal,
        "smaller" => aspect.min(1.0),
        "larger" => aspect.max(1.0),
        _ => return Err(sensor.place.error("`fov_axis` must be x, y, diagonal, smaller or larger")),
    };
    Ok((fov.to_radians() / 2.0).tan() / heights)
}
