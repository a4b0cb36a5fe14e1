//! pbrt's materials.

use std::rc::Rc;

use glam::Vec3;

use super::directives::MaterialChoice;
use super::reader::Reader;
use super::textures::named_glass;
use crate::import::foreign::look::Look;
use crate::import::foreign::node::{Node, Value};
use crate::import::foreign::paint::{Paint, Reading};
use crate::import::foreign::place::Place;
use crate::scene::Conductor;
use crate::{Result, Slot};

impl Reader<'_> {
    /// With its name.
    pub fn chosen(&mut self, choice: &MaterialChoice) -> Result<(Rc<Look>, String)> {
        Ok(match choice {
            MaterialChoice::Usual => (self.usual.clone(), "default".to_owned()),
            MaterialChoice::Own(node) => (self.look(node)?, node.kind.clone()),
            MaterialChoice::Named(name, place) => (self.named_look(name, place)?, name.clone()),
        })
    }

    fn named_look(&mut self, name: &str, place: &Place) -> Result<Rc<Look>> {
        let node =
            self.materials.get(name).ok_or_else(|| place.error(format_args!("no material is called {name:?}")))?;
        self.look(&node.clone())
    }

    fn look(&mut self, node: &Rc<Node>) -> Result<Rc<Look>> {
        if let Some((_, known)) = self.looks.get(&Rc::as_ptr(node)) {
            return Ok(known.clone());
        }
        let mut look = self.within(node, |reader| reader.smooth_look(node))?;
        if node.any_of(&["displacement", "bumpmap"]).is_some() {
            let height = self.amount(node, &["displacement", "bumpmap"], 0.0)?;
            self.draft.painter(node).bump(&mut look, &height)?;
        }
        if let Some(map) = self.image(node, "normalmap")?.and_then(|paint| paint.texture) {
            look.pbr.set_texture(Slot::Normal, map);
        }
        self.draft.warnings.unused(node, &["maxdepth", "nsamples", "remaproughness"]);
        let look = Rc::new(look);
        self.looks.insert(Rc::as_ptr(node), (node.clone(), look.clone()));
        Ok(look)
    }

    /// Before any bumps.
    fn smooth_look(&mut self, node: &Node) -> Result<Look> {
        let (mut look, color): (Look, Paint) = match node.kind.as_str() {
            "interface" | "none" | "" => return Ok(Look::absent()),
            "mix" => return self.mix(node),
            "diffuse" | "matte" => (Look::matte(0.5), self.paint(node, &["reflectance", "Kd"], 0.5)?),
            "coateddiffuse" => (Look::plastic(self.index(node)?), self.paint(node, &["reflectance"], 0.5)?),
            "conductor" | "metal" => self.conductor(node, "")?,
            "mirror" => (Look::conductor(Conductor { eta: Vec3::ZERO, k: Vec3::ONE }), self.paint(node, &["Kr"], 0.9)?),
            "dielectric" | "thindielectric" | "glass" => {
                node.get("Kr");
                let mut look = Look::dielectric(self.index(node)?, node.kind == "thindielectric");
                if let Some(Value::Texts(names)) = node.get("eta").map(|property| &property.value) {
                    look.pbr.dispersion = named_glass(&names.concat()).map_or(0.0, |glass| 20.0 / glass.abbe);
                }
                (look, self.paint(node, &["Kt"], 1.0)?)
            }
            "diffusetransmission" | "translucent" => return self.translucent(node),
            "subsurface" | "kdsubsurface" => self.subsurface(node)?,
            "coatedconductor" => {
                self.draft.warnings.approximated(node, "a metal under a clear coat");
                let (mut look, color) = self.conductor(node, "conductor.")?;
                let mut coat = Look::matte(0.0);
                self.roughness(node, &mut coat, "interface.", 0.0)?;
                self.roughness(node, &mut look, "conductor.", 0.0)?;
                (look.pbr.clearcoat, look.pbr.clearcoat_roughness) = (1.0, coat.pbr.roughness);
                return self.draft.painter(node).color(&mut look, &color).map(|()| look);
            }
            _ => self.stand_in(node)?,
        };
        self.draft.painter(node).color(&mut look, &color)?;
        match node.kind.as_str() {
            "coateddiffuse" | "conductor" | "dielectric" | "glass" | "subsurface" | "kdsubsurface" => {
                self.roughness(node, &mut look, "", 0.0)?
            }
            "metal" => self.roughness(node, &mut look, "", 0.01)?,
            "plastic" | "uber" | "substrate" => self.roughness(node, &mut look, "", 0.1)?,
            _ => {}
        }
        if node.kind == "coateddiffuse" {
            look.dim_under_rough_skin(&color, look.pbr.roughness.powi(2));
        }
        Ok(look)
    }

    fn stand_in(&mut self, node: &Node) -> Result<(Look, Paint)> {
        let (by, look, color) = match node.kind.as_str() {
            "plastic" | "uber" | "substrate" => {
                let (mut look, default) =
                    (Look::plastic(self.index(node)?), if node.kind == "substrate" { 0.5 } else { 0.25 });
                let specular = self.even(node, &["Ks"], default)?.clamp(Vec3::ZERO, Vec3::ONE);
                look.pbr.internal_scattering = 0.0;
                match node.kind.as_str() {
                    "substrate" => (look.pbr.plastic, look.pbr.specular_color) = (false, specular / 0.04),
                    _ => look.pbr.specular = specular.max_element(),
                }
                let opacity = self.paint(node, &["opacity"], 1.0)?;
                self.draft.painter(node).mask(&mut look, &opacity, Reading::Number)?;
                ("a diffuse base under a glossy layer", look, self.paint(node, &["Kd"], default)?)
            }
            "disney" => {
                let mut look = Look::matte(0.5);
                let (metallic, roughness) =
                    (self.amount(node, &["metallic"], 0.0)?, self.amount(node, &["roughness"], 0.5)?);
                look.pbr.metallic = self.draft.painter(node).fraction(&mut look, Slot::Metallic, &metallic)?;
                look.pbr.roughness = self.draft.painter(node).fraction(&mut look, Slot::Roughness, &roughness)?;
                (look.pbr.specular, look.pbr.ior) = (1.0, self.index(node)?.max(1.0));
                ("glTF's material", look, self.paint(node, &["color"], 0.5)?)
            }
            _ => ("a diffuse surface", Look::matte(0.5), self.paint(node, &["reflectance", "Kd", "color"], 0.5)?),
        };
        self.draft.warnings.approximated(node, by);
        Ok((look, color))
    }

    /// Our two lobes share the light, so each has the sum of both for its colour.
    fn translucent(&mut self, node: &Node) -> Result<Look> {
        let back = self.paint(node, &["reflectance", "Kd"], 0.25)?;
        let through = self.paint(node, &["transmittance", "Kd"], 0.25)?;
        let scale = if node.kind == "translucent" { 0.5 } else { node.number("scale", 1.0)? as f32 };
        let [back_most, through_most] = [&back, &through].map(|paint| paint.factor.max_element().max(1e-6));
        let (mut look, sum) = (Look::matte(0.0), back_most + through_most);
        let mut painter = self.draft.painter(node);
        painter.color(&mut look, &back.times(Paint::grey(scale * sum / back_most)))?;
        let color = painter.fill(&mut look, Slot::DiffuseTransmissionColor, &through, Reading::Color)?;
        look.pbr.diffuse_transmission_color = (color * scale * sum / through_most).clamp(Vec3::ZERO, Vec3::ONE);
        look.pbr.diffuse_transmission = through_most / sum;
        Ok(look)
    }

    /// Coefficients become a colour by van de Hulst's formula, which the tracers' walk inverts.
    fn subsurface(&mut self, node: &Node) -> Result<(Look, Paint)> {
        self.draft.warnings.approximated(node, "a random walk under a matte boundary");
        let (mut look, scale) = (Look::matte(0.5), node.number("scale", 1.0)? as f32);
        (look.pbr.subsurface, look.pbr.specular, look.pbr.ior) =
            (1.0, 1.0, self.even(node, &["eta"], 1.33)?.y.max(1.0));
        if node.any_of(&["sigma_a", "sigma_s"]).is_none() {
            look.pbr.subsurface_radius = self.even(node, &["mfp"], 1.0)? / scale;
            return Ok((look, self.paint(node, &["reflectance", "Kd"], 0.5)?));
        }
        let scattering = self.even(node, &["sigma_s"], 0.0)? * (1.0 - node.number("g", 0.0)? as f32);
        let extinction = (scattering + self.even(node, &["sigma_a"], 0.0)?).max(Vec3::splat(1e-20));
        let root = (1.0 - scattering / extinction).max(Vec3::ZERO).map(f32::sqrt);
        look.pbr.subsurface_radius = (extinction * scale).recip();
        Ok((look, Paint::constant((1.0 - root) * (1.0 - 0.139 * root) / (1.0 + 1.17 * root))))
    }

    fn index(&mut self, node: &Node) -> Result<f32> {
        Ok(self.even(node, &["eta", "index"], 1.5)?.y)
    }

    fn conductor(&mut self, node: &Node, prefix: &str) -> Result<(Look, Paint)> {
        if node.get("reflectance").is_some() {
            return Ok((Look::conductor(Conductor::default()), self.paint(node, &["reflectance"], 1.0)?));
        }
        let copper = Conductor::named("copper").unwrap_or_default();
        let mut part = |name: &str, default: Vec3| {
            let name = format!("{prefix}{name}");
            node.get(&name).map_or(Ok(default), |_| self.even(node, &[&name], 0.0))
        };
        Ok((Look::conductor(Conductor { eta: part("eta", copper.eta)?, k: part("k", copper.k)? }), Paint::grey(1.0)))
    }

    fn roughness(&mut self, node: &Node, look: &mut Look, prefix: &str, default: f32) -> Result<()> {
        let is_remapped = node.flag("remaproughness", true)?;
        let is_old = matches!(node.kind.as_str(), "metal" | "glass" | "plastic" | "uber" | "substrate");
        let mut along = |axis: &str| {
            let paint =
                self.amount(node, &[&format!("{prefix}{axis}roughness"), &format!("{prefix}roughness")], default)?;
            // Version 3's curve from roughness to alpha. It is squared here, since version 4's is the square root.
            let x = paint.factor.x.max(1e-3).ln();
            let alpha = 1.62142 + x * (0.819_955 + x * (0.1734 + x * (0.017_120_1 + x * 0.000_640_711)));
            let is_mapped = is_old && is_remapped && paint.factor.x > 0.0;
            Ok::<_, crate::Error>(if is_mapped { Paint { factor: Vec3::splat(alpha * alpha), ..paint } } else { paint })
        };
        let [u, v] = [along("u")?, along("v")?];
        self.draft.painter(node).roughness(
            look,
            [&u, &v],
            if is_remapped { Reading::FourthRoot } else { Reading::Root },
        )
    }

    fn mix(&mut self, node: &Node) -> Result<Look> {
        // In version 3, the amount is the first one's.
        let names = match (
            node.get("materials").map(|list| &list.value),
            node.text("namedmaterial2")?,
            node.text("namedmaterial1")?,
        ) {
            (Some(Value::Texts(names)), ..) if names.len() == 2 => [names[0].as_str(), &names[1]],
            (_, Some(second), Some(first)) => [second, first],
            _ => return Err(node.place.error("a mix needs the names of two `materials`")),
        };
        let (first, second) = (self.named_look(names[0], &node.place)?, self.named_look(names[1], &node.place)?);
        let amount = self.amount(node, &["amount"], 0.5)?;
        self.draft.painter(node).mix(node, [&first, &second], &amount)
    }
}
