//! Maps glTF's materials and their extensions onto [`Pbr`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;

use super::geometry::RequiredAttributes;
use super::json::material as json;
use super::json::material::TextureUse;
use super::messages::Outcome;
use super::storage::Storage;
use super::textures::Images;
use crate::scene::Texels;
use crate::{AlphaMode, Image, Material, Pbr, Slot};

/// A material that waits for its images.
pub struct MaterialDraft<'a> {
    pub textures: Vec<(Slot, &'a TextureUse)>,
    pub needs: RequiredAttributes,
    pub warnings: Vec<String>,
    pbr: Pbr,
    emission: Vec3,
    /// The factor of a specular-glossiness material, whose roughness texture has to be derived.
    glossiness: Option<f32>,
}

impl<'a> MaterialDraft<'a> {
    pub fn new(json: &'a json::Material) -> Outcome<Self> {
        let (textures, warnings, pbr) = (Vec::new(), Vec::new(), Pbr::default());
        let mut draft = Self {
            textures,
            needs: RequiredAttributes::default(),
            warnings,
            pbr,
            emission: Vec3::ZERO,
            glossiness: None,
        };
        draft.pbr.alpha_mode = match json.alpha_mode.as_deref() {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask,
            Some("BLEND") => AlphaMode::Blend,
            Some(other) => return Err(format!("{other:?} is not an alpha mode")),
        };
        draft.pbr.alpha_cutoff = json.alpha_cutoff.unwrap_or(0.5);
        draft.pbr.unlit = json.extensions.unlit.is_some();
        let core = &json.pbr_metallic_roughness;
        if draft.pbr.unlit {
            draft.base(core.base_color_factor, &core.base_color_texture);
        } else {
            match &json.extensions.specular_glossiness {
                Some(older) => draft.specular_glossiness(older),
                None => draft.metallic_roughness(core, &json.extensions),
            }
            draft.pbr.normal_scale = draft.normal_map(Slot::Normal, &json.normal_texture);
            draft.emission(json);
            draft.transmission(&json.extensions);
            draft.diffuse_transmission(&json.extensions.diffuse_transmission);
            draft.iridescence(&json.extensions.iridescence);
            draft.layers(&json.extensions);
        }
        draft.pbr.double_sided = json.double_sided;
        draft.pbr.hides_back = !json.double_sided && !draft.pbr.is_volume();
        draft.choose_uv_sets();
        Ok(draft)
    }

    fn base(&mut self, factor: Option<[f32; 4]>, texture: &'a Option<TextureUse>) {
        let [red, green, blue, alpha] = factor.unwrap_or([1.0; 4]);
        self.pbr.base_color = self.color("the base colour", [red, green, blue]);
        self.pbr.alpha = self.share("alpha", alpha);
        self.texture(Slot::BaseColor, texture);
    }

    fn metallic_roughness(&mut self, core: &'a json::MetallicRoughness, extensions: &'a json::Extensions) {
        self.base(core.base_color_factor, &core.base_color_texture);
        self.pbr.metallic = self.share("metallicFactor", core.metallic_factor.unwrap_or(1.0));
        self.pbr.roughness = self.share("roughnessFactor", core.roughness_factor.unwrap_or(1.0));
        self.texture(Slot::Roughness, &core.metallic_roughness_texture);
        self.texture(Slot::Metallic, &core.metallic_roughness_texture);
        let ior = extensions.ior.ior.unwrap_or(1.5);
        self.pbr.ior = if ior == 0.0 { 0.0 } else { self.within("ior", ior, 1.0..=1e4) };
        let specular = &extensions.specular;
        self.pbr.specular = self.share("specularFactor", specular.specular_factor.unwrap_or(1.0));
        self.pbr.specular_color =
            self.bright("specularColorFactor", specular.specular_color_factor.unwrap_or([1.0; 3]));
        self.texture(Slot::Specular, &specular.specular_texture);
        self.texture(Slot::SpecularColor, &specular.specular_color_texture);
    }

    /// A dielectric of infinite index reflects its specular colour head-on, which is just what the older model does.
    fn specular_glossiness(&mut self, older: &'a json::SpecularGlossiness) {
        self.base(older.diffuse_factor, &older.diffuse_texture);
        let glossiness = self.share("glossinessFactor", older.glossiness_factor.unwrap_or(1.0));
        (self.pbr.metallic, self.pbr.ior, self.pbr.roughness) = (0.0, 0.0, 1.0 - glossiness);
        self.pbr.specular_color = self.color("specularFactor", older.specular_factor.unwrap_or([1.0; 3]));
        self.texture(Slot::SpecularColor, &older.specular_glossiness_texture);
        self.glossiness = Some(glossiness);
    }

    fn emission(&mut self, json: &'a json::Material) {
        let strength = json.extensions.emissive_strength.emissive_strength.unwrap_or(1.0);
        self.emission = self.bright("the emission", json.emissive_factor.map(|factor| factor * strength));
        if self.emission != Vec3::ZERO {
            self.texture(Slot::Emission, &json.emissive_texture);
        }
    }

    fn transmission(&mut self, json::Extensions { transmission, volume, dispersion, .. }: &'a json::Extensions) {
        self.pbr.transmission = self.share("transmissionFactor", transmission.transmission_factor);
        if self.pbr.transmission > 0.0 {
            self.texture(Slot::Transmission, &transmission.transmission_texture);
            self.pbr.dispersion = self.within("dispersion", dispersion.dispersion, 0.0..=20.0);
        }
        self.pbr.thickness = self.within("thicknessFactor", volume.thickness_factor, 0.0..=f32::MAX);
        self.pbr.attenuation_color = self.color("attenuationColor", volume.attenuation_color.unwrap_or([1.0; 3]));
        match volume.attenuation_distance {
            Some(distance) if distance > 0.0 => self.pbr.attenuation_distance = distance,
            Some(distance) => self.warnings.push(format!("attenuationDistance is {distance}, and is ignored")),
            None => {}
        }
    }

    fn diffuse_transmission(&mut self, json: &'a json::DiffuseTransmission) {
        self.pbr.diffuse_transmission = self.share("diffuseTransmissionFactor", json.diffuse_transmission_factor);
        if self.pbr.diffuse_transmission > 0.0 {
            let color = json.diffuse_transmission_color_factor.unwrap_or([1.0; 3]);
            self.pbr.diffuse_transmission_color = self.color("diffuseTransmissionColorFactor", color);
            self.texture(Slot::DiffuseTransmission, &json.diffuse_transmission_texture);
            self.texture(Slot::DiffuseTransmissionColor, &json.diffuse_transmission_color_texture);
        }
    }

    fn iridescence(&mut self, json: &'a json::Iridescence) {
        self.pbr.iridescence = self.share("iridescenceFactor", json.iridescence_factor);
        if self.pbr.iridescence > 0.0 {
            self.pbr.iridescence_ior = self.within("iridescenceIor", json.iridescence_ior.unwrap_or(1.3), 1.0..=10.0);
            let least = json.iridescence_thickness_minimum.unwrap_or(100.0);
            let most = json.iridescence_thickness_maximum.unwrap_or(400.0);
            self.pbr.iridescence_thickness_minimum = self.within("iridescenceThicknessMinimum", least, 0.0..=1e5);
            self.pbr.iridescence_thickness_maximum = self.within("iridescenceThicknessMaximum", most, 0.0..=1e5);
            self.texture(Slot::Iridescence, &json.iridescence_texture);
            self.texture(Slot::IridescenceThickness, &json.iridescence_thickness_texture);
        }
    }

    fn layers(&mut self, json::Extensions { clearcoat: coat, sheen, anisotropy, .. }: &'a json::Extensions) {
        self.pbr.clearcoat = self.share("clearcoatFactor", coat.clearcoat_factor);
        if self.pbr.clearcoat > 0.0 {
            self.pbr.clearcoat_roughness = self.share("clearcoatRoughnessFactor", coat.clearcoat_roughness_factor);
            self.texture(Slot::Clearcoat, &coat.clearcoat_texture);
            self.texture(Slot::ClearcoatRoughness, &coat.clearcoat_roughness_texture);
            self.pbr.clearcoat_normal_scale = self.normal_map(Slot::ClearcoatNormal, &coat.clearcoat_normal_texture);
        }
        self.pbr.sheen_color = self.color("sheenColorFactor", sheen.sheen_color_factor);
        if self.pbr.sheen_color != Vec3::ZERO {
            self.pbr.sheen_roughness = self.share("sheenRoughnessFactor", sheen.sheen_roughness_factor);
            self.texture(Slot::SheenColor, &sheen.sheen_color_texture);
            self.texture(Slot::SheenRoughness, &sheen.sheen_roughness_texture);
        }
        self.pbr.anisotropy_strength = self.share("anisotropyStrength", anisotropy.anisotropy_strength);
        if self.pbr.anisotropy_strength > 0.0 {
            self.pbr.anisotropy_rotation = anisotropy.anisotropy_rotation.to_degrees();
            self.texture(Slot::Anisotropy, &anisotropy.anisotropy_texture);
        }
    }

    /// A mesh carries two sets of coordinates, which may be any two of the file's.
    fn choose_uv_sets(&mut self) {
        let turning = [Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy];
        let leader = turning.iter().find_map(|wanted| self.textures.iter().find(|(slot, _)| slot == wanted));
        self.needs.tangents = leader.is_some() || self.pbr.needs_tangents();
        let sets = || self.textures.iter().map(|(_, texture)| texture.uv_set());
        let first = leader.map(|(_, texture)| texture.uv_set()).or(sets().min());
        self.needs.uv_sets = [first, sets().find(|&set| Some(set) != first)];
        self.textures.retain(|(slot, texture)| {
            let fits = self.needs.uv_sets.contains(&Some(texture.uv_set()));
            if !fits {
                self.warnings.push(format!("its {} is left out, being on a third set of coordinates", slot.key()));
            }
            fits
        });
    }

    pub fn finish(&mut self, storage: &Storage, images: &Images) -> Outcome<Material> {
        let mut pbr = self.pbr.clone();
        for &(slot, json) in &self.textures {
            let Some(mut texture) = images.texture(storage.root, json)? else {
                if json.image(storage.root)?.is_none() {
                    self.warnings
                        .push(format!("textures[{}] is left out, having no PNG, JPEG, WebP or KTX2 image", json.index));
                }
                continue;
            };
            texture.second_uvs = Some(json.uv_set()) != self.needs.uv_sets[0];
            if let Some(glossiness) = self.glossiness.filter(|_| slot == Slot::SpecularColor) {
                storage.budget.spend(texture.image.width as usize, texture.image.height as usize)?;
                let image = Arc::new(roughness_from(&texture.image, glossiness));
                pbr.set_texture(Slot::Roughness, crate::Texture { image, ..texture.clone() });
                pbr.roughness = 1.0;
            }
            pbr.set_texture(slot, texture);
        }
        let material = Material::pbr(pbr).emission(self.emission);
        material.check().map_err(|flaw| format!("`{}` {}", flaw.key, flaw.problem))?;
        Ok(material)
    }

    fn texture(&mut self, slot: Slot, texture: &'a Option<TextureUse>) {
        self.textures.extend(texture.as_ref().map(|texture| (slot, texture)));
    }

    /// Returns its scale.
    fn normal_map(&mut self, slot: Slot, texture: &'a Option<TextureUse>) -> f32 {
        self.texture(slot, texture);
        texture.as_ref().and_then(|texture| texture.scale).unwrap_or(1.0)
    }

    fn within(&mut self, key: &str, value: f32, range: RangeInclusive<f32>) -> f32 {
        let kept = value.clamp(*range.start(), *range.end());
        if kept != value {
            self.warnings.push(format!("{key} is out of range at {value}, and is taken as {kept}"));
        }
        kept
    }

    fn share(&mut self, key: &str, value: f32) -> f32 {
        self.within(key, value, 0.0..=1.0)
    }

    fn color(&mut self, key: &str, color: [f32; 3]) -> Vec3 {
        color.map(|value| self.share(key, value)).into()
    }

    fn bright(&mut self, key: &str, color: [f32; 3]) -> Vec3 {
        color.map(|value| self.within(key, value, 0.0..=f32::INFINITY)).into()
    }
}

/// One minus the glossiness, which is `factor` times the image's alpha.
fn roughness_from(image: &Image, factor: f32) -> Image {
    let Image { width, height, .. } = *image;
    let row = |y| (0..width).map(move |x| ((1.0 - factor * image.texel(x, y).w) * 255.0).round() as u8);
    Image { width, height, texels: Texels::Grey8((0..height).flat_map(row).collect()) }
}

#[test]
fn dispersion_is_read() {
    let text = r#"{"extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_dispersion": {"dispersion": 0.36}
    }}"#;
    let json = serde_json::from_str(text).unwrap();
    assert_eq!(MaterialDraft::new(&json).unwrap().pbr.dispersion, 0.36);
}
