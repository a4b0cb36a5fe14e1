//! Chooses one of a stage's cameras, and aims it.

use anyhow::{Error, Result, bail};
use glam::DAffine3;

use super::prim::Prim;
use crate::math::Bounds;
use crate::{Camera, Object, SceneBuilder};

/// How many objects are measured to find the middle of a model.
const SAMPLED_OBJECTS: usize = 64;
/// A lens is measured in tenths of the stage's unit.
const LENS_UNIT: f64 = 0.1;

/// Gives `builder` the one that is `wanted` by its name, path or number, or else the first, and that picture's shape.
pub fn choose(cameras: &[(Prim, DAffine3)], wanted: Option<&str>, builder: &mut SceneBuilder) -> Result<()> {
    let names = &builder.origins.cameras;
    let number = match wanted {
        None => 0,
        Some(wanted) => {
            let named = cameras
                .iter()
                .zip(names)
                .position(|((prim, _), name)| name == wanted || prim.path().as_str() == wanted);
            match named.or(wanted.parse().ok().filter(|&number| number < names.len())) {
                Some(number) => number,
                None if names.is_empty() => bail!("there is no camera {wanted:?}; the model has none"),
                None => bail!("there is no camera {wanted:?}; the choices are {}", names.join(", ")),
            }
        }
    };
    let Some((prim, world)) = cameras.get(number) else { return Ok(()) };
    let (position, forward) = (world.translation, -world.matrix3.z_axis.normalize_or_zero());
    let sampled = builder.objects.iter().step_by(1 + builder.objects.len() / SAMPLED_OBJECTS);
    let bounds = sampled.filter_map(Object::bounds).reduce(Bounds::union);
    let depth =
        bounds.map_or(0.0, |bounds| (bounds.center() - position).dot(forward).max(bounds.size().length() / 10.0));
    let mut camera = Camera::new(position, position + forward * if depth > 0.0 { depth } else { 1.0 });
    camera.up = world.matrix3.y_axis.normalize_or_zero();

    let (width, height) = (prim.number("horizontalAperture", 20.955)?, prim.number("verticalAperture", 15.2908)?);
    let (focal_length, f_stop) = (prim.number("focalLength", 50.0)?, prim.number("fStop", 0.0)?);
    let focus = prim.number("focusDistance", 0.0)?;
    if prim.text("projection")? == "orthographic" {
        camera.orthographic_height = Some(height * LENS_UNIT);
    } else {
        camera.fov = 2.0 * (height / 2.0 / focal_length).atan().to_degrees();
        if f_stop > 0.0 && focus > 0.0 {
            (camera.aperture, camera.focus_distance) = (focal_length * LENS_UNIT / f_stop / 2.0, Some(focus));
        }
    }
    if prim.number("horizontalApertureOffset", 0.0)? != 0.0 || prim.number("verticalApertureOffset", 0.0)? != 0.0 {
        prim.warn("the offset of a camera's aperture is left out");
    }
    camera.check().map_err(|flaw| Error::msg(flaw.within(format_args!("{}", prim.path())).to_string()))?;
    builder.camera = Some(camera);
    if width > 0.0 {
        let longer = f64::from(builder.settings.width.max(builder.settings.height));
        let side = |share: f64| ((longer * share.min(1.0)).round() as u32).max(1);
        (builder.settings.width, builder.settings.height) = (side(width / height), side(height / width));
    }
    Ok(())
}
