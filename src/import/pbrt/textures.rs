//! pbrt's colours, spectra and textures.

use std::rc::Rc;

use glam::{Affine2, Vec2, Vec3};

use super::reader::Reader;
use crate::image_io::extension;
use crate::import::foreign::node::{Node, Property, Value};
use crate::import::foreign::paint::Paint;
use crate::import::foreign::spectrum::{Spectrum, luminance};
use crate::scene::{Conductor, OpticalGlass};
use crate::{Result, Texture, Wrap};

/// Between pbrt's coordinates, whose v runs up, and ours.
const FLIP: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

impl Reader<'_> {
    /// The first of `names` that `node` has, as a colour.
    pub fn paint(&mut self, node: &Node, names: &[&str], default: f32) -> Result<Paint> {
        node.any_of(names).map_or(Ok(Paint::grey(default)), |property| self.paint_in(property, false))
    }

    /// The same as one number.
    pub fn amount(&mut self, node: &Node, names: &[&str], default: f32) -> Result<Paint> {
        node.any_of(names).map_or(Ok(Paint::grey(default)), |property| self.paint_in(property, true))
    }

    /// For what cannot vary over a surface here.
    pub fn even(&mut self, node: &Node, names: &[&str], default: f32) -> Result<Vec3> {
        let paint = self.paint(node, names, default)?;
        if paint.texture.is_some() {
            self.draft.warnings.add(
                &node.place,
                format_args!("the texture in `{}` of the {node} is approximated by its mean", names[0]),
            );
        }
        Ok(paint.mean())
    }

    /// A light's colour `name`, times its `scale`. A spectrum is brought to the luminance 1 first.
    pub fn radiance(&mut self, node: &Node, name: &str) -> Result<Vec3> {
        let spectrum = match node.get(name).map(|property| (&property.value, &property.place)) {
            Some((Value::Spectrum(spectrum), _)) => Some(spectrum.clone()),
            Some((Value::Texts(names), place)) if names.first().is_some_and(|name| !is_illuminant(name)) => {
                Some(Spectrum::load(&names[0], &self.draft.files, place)?)
            }
            _ => None,
        };
        let color = match spectrum.map(|spectrum| spectrum.as_light()) {
            Some(color) => color / luminance(color).max(f32::MIN_POSITIVE),
            None => self.even(node, &[name], 1.0)?,
        };
        Ok((color * self.even(node, &["scale"], 1.0)?).max(Vec3::ZERO))
    }

    fn paint_in(&mut self, property: &Property, is_number: bool) -> Result<Paint> {
        match &property.value {
            Value::Numbers(list) if list.len() == 1 => Ok(Paint::grey(list[0] as f32)),
            Value::Color(color) => Ok(Paint::constant(*color)),
            Value::Spectrum(spectrum) => Ok(Paint::constant(spectrum.as_reflectance())),
            Value::Texts(names) if names.len() == 1 => self.named_spectrum(&names[0], property).map(Paint::constant),
            Value::Reference(name) => {
                let found = [is_number, !is_number]
                    .into_iter()
                    .find_map(|kind| Some((self.textures.get(&(name.clone(), kind))?.clone(), kind)));
                let (node, is_number) =
                    found.ok_or_else(|| property.place.error(format_args!("no texture is called {name:?}")))?;
                self.texture(&node, is_number)
            }
            _ => Err(property.must_be("a number, a colour, a spectrum or a texture")),
        }
    }

    fn named_spectrum(&mut self, name: &str, property: &Property) -> Result<Vec3> {
        let (place, warnings) = (&property.place, &mut self.draft.warnings);
        let metal = name.strip_prefix("metal-").and_then(|rest| rest.rsplit_once('-'));
        if let Some((conductor, part)) = metal.and_then(|(metal, part)| Some((Conductor::named(metal)?, part))) {
            return Ok(if part == "k" { conductor.k } else { conductor.eta });
        }
        if let Some(glass) = named_glass(name) {
            return Ok(Vec3::splat(glass.ior));
        }
        if is_illuminant(name) {
            if !name.ends_with("D65") {
                warnings.add(place, format_args!("the illuminant {name:?} is approximated by white"));
            }
            return Ok(Vec3::ONE);
        }
        Ok(Spectrum::load(name, &self.draft.files, place)?.as_reflectance())
    }

    fn texture(&mut self, node: &Rc<Node>, is_number: bool) -> Result<Paint> {
        if let Some(known) = self.paints.get(&Rc::as_ptr(node)) {
            return Ok(known.clone());
        }
        let paint = self.within(node, |reader| reader.new_texture(node, is_number))?;
        self.paints.insert(Rc::as_ptr(node), paint.clone());
        Ok(paint)
    }

    fn new_texture(&mut self, node: &Node, is_number: bool) -> Result<Paint> {
        let mut part = |names: &[&str], default: f32| {
            if is_number { self.amount(node, names, default) } else { self.paint(node, names, default) }
        };
        let paint = match node.kind.as_str() {
            "constant" => part(&["value"], 1.0)?,
            "scale" => {
                let (first, second) = (part(&["tex", "tex1"], 1.0)?, part(&["scale", "tex2"], 1.0)?);
                if first.texture.is_some() && second.texture.is_some() {
                    self.draft.warnings.approximated(node, "its first image, times the mean of the second");
                }
                first.times(second)
            }
            "mix" => {
                let amount = self.even(node, &["amount"], 0.5)?.x;
                Paint::constant(self.even(node, &["tex1"], 0.0)?.lerp(self.even(node, &["tex2"], 1.0)?, amount))
            }
            "checkerboard" => {
                let colors = [self.even(node, &["tex1"], 1.0)?, self.even(node, &["tex2"], 0.0)?];
                Paint::checker(colors, Affine2::from_scale(Vec2::splat(0.5)) * self.mapping(node)?)
            }
            "imagemap" => {
                let (transform, scale) = (FLIP * self.mapping(node)?, Paint::grey(node.number("scale", 1.0)? as f32));
                let wrap =
                    [if node.text("wrap")?.is_none_or(|wrap| wrap == "repeat") { Wrap::Repeat } else { Wrap::Clamp };
                        2];
                let (nearest, mut paint) = (
                    node.text("filter")? == Some("point"),
                    self.image(node, "filename")?.ok_or_else(|| node.lacks("filename"))?,
                );
                paint.texture = paint.texture.map(|texture| Texture { transform, wrap, nearest, ..texture });
                let is_linear = node.text("encoding")?.map(|name| matches!(name, "linear" | "gamma 1"));
                let is_linear = is_linear.unwrap_or(!node.flag("gamma", !paint.is_linear)?);
                Paint { is_linear, prefers_alpha: is_number, ..paint }.times(scale)
            }
            _ => {
                self.draft.warnings.approximated(node, "grey");
                return Ok(Paint::grey(0.5));
            }
        };
        self.draft.warnings.unused(node, &["maxanisotropy", "trilinear", "aamode"]);
        Ok(paint)
    }

    /// The file that `node` names under `key`, if it does. One that cannot be read is grey.
    pub fn image(&mut self, node: &Node, key: &str) -> Result<Option<Paint>> {
        let (Some(name), draft) = (node.text(key)?, &mut self.draft) else { return Ok(None) };
        let image = draft.images.load(name, &node.place, &draft.files, &mut draft.warnings)?;
        let is_linear = matches!(extension(name.as_ref()).as_str(), "exr" | "hdr");
        Ok(Some(image.map_or(Paint::grey(0.5), |image| Paint { is_linear, ..Paint::of(Texture::new(image)) })))
    }

    /// From our coordinates to pbrt's s and t.
    fn mapping(&mut self, node: &Node) -> Result<Affine2> {
        if node.text("mapping")?.is_some_and(|mapping| mapping != "uv") || node.number("dimension", 2.0)? != 2.0 {
            self.draft.warnings.approximated(node, "one that follows the surface's own coordinates");
        }
        let scale = Vec2::new(node.number("uscale", 1.0)? as f32, node.number("vscale", 1.0)? as f32);
        let offset = Vec2::new(node.number("udelta", 0.0)? as f32, node.number("vdelta", 0.0)? as f32);
        Ok(Affine2::from_scale_angle_translation(scale, 0.0, offset) * FLIP)
    }
}

/// What pbrt calls F5, F10 and F11 are Schott's SF5, SF10 and SF11.
pub(super) fn named_glass(spectrum: &str) -> Option<OpticalGlass> {
    let name = spectrum.strip_prefix("glass-")?;
    OpticalGlass::named(name).or_else(|| OpticalGlass::named(&format!("S{name}")))
}

fn is_illuminant(name: &str) -> bool {
    name.starts_with("stdillum-") || name.starts_with("illum-")
}
