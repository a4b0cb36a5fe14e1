//! Packs materials, their textures, and the media that they enclose.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat3, UVec2, Vec2, Vec3};

use super::fillings::Fillings;
use super::grids::Grids;
use super::images::Images;
use crate::pack::geometry::{Geometry, Space, Variant};
use crate::pack::records::{
    ALPHA_BLEND, ALPHA_MASK, BECKMANN, BOUNDARY, BUMP_MAPPED, CATCHES_SHADOWS, COAT_NORMAL_MAPPED, CONDUCTOR, CUT_OUT,
    DIFFUSE, DOUBLE_SIDED, DensityGrid, GLASS, HIDES_BACK, MAY_PASS, METAL, Material, Medium, NEAREST, NORMAL_MAPPED,
    ONE_SIDED, PANE, PBR, PLASTIC, REPEATS_PREVIOUS, SECOND_UVS, SHEET, SOLID, SRGB, SUBSURFACE, Texture, UNLIT,
    UNSEEN, WRAP_CLAMP, WRAP_MIRROR, WRAP_REPEAT, flag_if,
};
use crate::scene::{
    self, AlphaMode, Diffuse, Distribution, Form, Glass, MaterialKind, Metal, Pbr, Scene, Slot, Texels, Wrap,
};
use crate::{Error, Result};

/// A path remembers the media that it is in by 16-bit numbers.
const MOST_MEDIA: usize = 0xffff;
/// Opaque for any purpose, and still finite when multiplied by a distance.
const MOST_ABSORPTION: f32 = 1e12;
/// Of subsurface scattering. Its inverse stays finite in the longest flight.
const LEAST_RADIUS: f32 = 1e-9;
/// A perfect mirror for any purpose, and its fourth power is finite.
const MOST_INDEX: f32 = 1e4;

pub(crate) struct Materials {
    pub records: Vec<Material>,
    pub textures: Vec<Texture>,
    pub media: Vec<Medium>,
    pub grids: Vec<DensityGrid>,
    /// The medium that fills all space, or 0.
    pub ambient: u32,
}

impl Materials {
    pub fn new(scene: &Scene, images: &Images, grids: &Grids, geometry: &Geometry) -> Result<Self> {
        let (materials, records) = (&scene.materials, Vec::with_capacity(scene.materials.len()));
        let outside = Medium { ior: 1.0, priority: i32::MIN, ..Default::default() };
        let mut packed = Self { records, textures: Vec::new(), media: vec![outside], grids: Vec::new(), ambient: 0 };
        let mut medium_numbers = HashMap::new();
        let mut number_of = |medium: Medium| {
            *medium_numbers.entry(bytemuck::cast::<_, [u32; 16]>(medium)).or_insert_with(|| {
                packed.media.push(medium);
                packed.media.len() as u32 - 1
            })
        };
        for material in materials.iter() {
            let mut record = record(material, &geometry.space);
            if let Some(medium) = medium(material, Form::Solid, &geometry.space) {
                (record.flags, record.medium) = (record.flags | MAY_PASS, number_of(medium));
            }
            let textures = material.textures();
            (record.first_texture, record.texture_count) = (packed.textures.len() as u32, textures.len() as u32);
            let previous = std::iter::once(None).chain(textures.iter().map(Some));
            let has_alpha = record.flags & (ALPHA_MASK | ALPHA_BLEND) != 0;
            let records = textures.iter().zip(previous).map(|(used, before)| texture(used, before, has_alpha, images));
            packed.textures.extend(records);
            packed.records.push(record);
        }
        packed.records.resize(materials.len() + geometry.variants.len(), Material::default());
        let holders = geometry.variants.keys().filter_map(|variant| variant.holder);
        let mut fillings = Fillings::new(scene, grids, &geometry.space, holders);
        for (&Variant { material: own, form, holder }, &variant) in &geometry.variants {
            let medium = medium(&materials[own as usize], form, &geometry.space).map_or(0, &mut number_of);
            // No ray travels within a sheet, so it absorbs by the thickness that it states.
            let sheet = materials[own as usize].as_pbr().filter(|_| form == Form::Sheet);
            let kept =
                sheet.map_or(Vec3::ONE, |pbr| pbr.attenuation_color.powf(pbr.thickness / pbr.attenuation_distance));
            let mut record = packed.records[own as usize];
            if let Some(object) = holder.map(|index| &scene.objects[index as usize]) {
                let inside =
                    object.inside.as_ref().map_or(0, |medium| number_of(fillings.record(medium, Some(object))));
                let outside = object.outside.as_ref().map_or(0, |medium| number_of(fillings.record(medium, None)));
                record.fillings = inside | outside << 16;
                if object.is_unseen() {
                    (record.flags, record.alpha, record.emission) = (UNSEEN | ALPHA_BLEND | MAY_PASS, 0.0, Vec3::ZERO);
                }
            }
            packed.records[variant as usize] = Material { medium, color: record.color * kept, ..record };
        }
        packed.ambient = scene.ambient.as_ref().map_or(0, |medium| number_of(fillings.record(medium, None)));
        packed.grids = fillings.placed_grids;
        if packed.media.len() > MOST_MEDIA {
            return Err(Error::Invalid(format!(
                "the scene has more than {MOST_MEDIA} different media and kinds of glass"
            )));
        }
        Ok(packed)
    }
}

fn record(material: &scene::Material, space: &Space) -> Material {
    let is_opaque = material.volume_index().is_none()
        && material.as_pbr().is_none_or(|pbr| pbr.transmission + pbr.diffuse_transmission == 0.0);
    let flags = flag_if(material.shadow_catcher, CATCHES_SHADOWS)
        | flag_if(material.one_sided && is_opaque, ONE_SIDED)
        | flag_if(material.distribution == Distribution::Beckmann, BECKMANN);
    let matte = Material::with_parameters_of(&Pbr { metallic: 0.0, roughness: 0.0, specular: 0.0, ..Pbr::default() });
    let plain = Material { emission: material.emission, flags, ..matte };
    match material.kind {
        MaterialKind::Diffuse(Diffuse { color }) => Material { kind: DIFFUSE, color, ..plain },
        MaterialKind::Metal(Metal { color, roughness, eta, k }) => {
            with_index(eta, k, Material { kind: METAL, color, roughness, metallic: 1.0, ..plain })
        }
        MaterialKind::Glass(Glass { roughness, color, .. }) => {
            Material { kind: GLASS, color, roughness, transmission: 1.0, ..plain }
        }
        MaterialKind::Pbr(ref pbr) => with_index(pbr.eta, pbr.k, pbr_record(pbr, plain, space)),
    }
}

fn with_index(eta: Vec3, k: Vec3, record: Material) -> Material {
    let [eta, k] = [eta, k].map(|part| part.min(Vec3::splat(MOST_INDEX)));
    Material { eta, k, flags: record.flags | flag_if(eta + k != Vec3::ZERO, CONDUCTOR), ..record }
}

fn pbr_record(pbr: &Pbr, plain: Material, space: &Space) -> Material {
    let flags = plain.flags
        | flag_if(pbr.alpha_mode == AlphaMode::Mask, ALPHA_MASK | MAY_PASS)
        | flag_if(pbr.alpha_mode == AlphaMode::Blend, ALPHA_BLEND | MAY_PASS)
        | flag_if(pbr.hides_back && !pbr.is_volume(), HIDES_BACK)
        | flag_if(pbr.double_sided || pbr.unlit, DOUBLE_SIDED);
    let (color, alpha_cutoff) = (pbr.base_color, pbr.alpha_cutoff);
    if pbr.unlit {
        return Material { kind: UNLIT, color, flags, alpha: pbr.alpha, alpha_cutoff, emission: Vec3::ZERO, ..plain };
    }
    Material {
        kind: PBR,
        color,
        emission: plain.emission,
        alpha_cutoff,
        flags: flags
            | flag_if(pbr.transmission > 0.0, MAY_PASS)
            | flag_if(pbr.plastic, PLASTIC)
            | flag_if(pbr.has_subsurface(), SUBSURFACE)
            | flag_if(pbr.texture(Slot::Bump).is_some(), BUMP_MAPPED)
            | flag_if(pbr.texture(Slot::Normal).is_some(), NORMAL_MAPPED)
            | flag_if(pbr.texture(Slot::ClearcoatNormal).is_some(), COAT_NORMAL_MAPPED),
        f0: pbr.specular_color * ((pbr.ior - 1.0) / (pbr.ior + 1.0)).powi(2),
        normal: Vec2::splat(pbr.normal_scale).extend(1.0),
        coat_normal: Vec2::splat(pbr.clearcoat_normal_scale).extend(1.0),
        anisotropy_direction: Vec2::from_angle(pbr.anisotropy_rotation.to_radians()),
        anisotropy: pbr.anisotropy_strength,
        ior: if pbr.ior == 0.0 { MOST_INDEX } else { pbr.ior },
        internal_scattering: pbr.internal_scattering,
        slope: Vec3::splat(space.length(pbr.bump_scale.into())),
        subsurface_radius: pbr.subsurface_radius.map(|radius| space.length(radius.into()).max(LEAST_RADIUS)),
        film_thickness: pbr.iridescence_thickness_minimum,
        film_range: pbr.iridescence_thickness_maximum - pbr.iridescence_thickness_minimum,
        film_ior: pbr.iridescence_ior,
        ..Material::with_parameters_of(pbr)
    }
}

fn medium(material: &scene::Material, form: Form, space: &Space) -> Option<Medium> {
    let absorption = material.as_pbr().map_or(Vec3::ZERO, |pbr| {
        let distance = space.length(pbr.attenuation_distance.into()).max(f32::MIN_POSITIVE);
        pbr.attenuation_color.map(|kept| (kept.max(1e-30).ln().abs() / distance).min(MOST_ABSORPTION))
    });
    let form = match form {
        Form::Solid if material.outside_ior.is_some() => BOUNDARY,
        Form::Solid => SOLID,
        Form::Sheet => SHEET,
        Form::Pane => PANE,
    };
    let ior = material.volume_index()?;
    Some(Medium {
        dispersion: ((ior - 1.0) / ior * material.dispersion() / 20.0).max(0.0),
        ior: ior / material.outside_ior.unwrap_or(1.0),
        priority: material.priority,
        form,
        absorption,
        ..Default::default()
    })
}

fn texture(
    (slot, texture): &(Slot, scene::Texture),
    previous: Option<&(Slot, scene::Texture)>,
    has_alpha: bool,
    images: &Images,
) -> Texture {
    let image = &texture.image;
    // The slots that hold colours decode their values differently.
    let repeats_previous = previous.is_some_and(|(other_slot, other)| {
        let placing = |texture: &scene::Texture| (texture.transform, texture.wrap, texture.nearest, texture.second_uvs);
        ![slot, other_slot].iter().any(|slot| slot.holds_color() || **slot == Slot::Bump)
            && Arc::ptr_eq(&other.image, image)
            && placing(other) == placing(texture)
    });
    let wrap = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => WRAP_REPEAT,
        Wrap::Clamp => WRAP_CLAMP,
        Wrap::Mirror => WRAP_MIRROR,
    });
    let (matrix, (first_texel, texel_bytes)) = (Mat3::from(texture.transform), images.place_of(image));
    Texture {
        across: matrix.row(0),
        slot: *slot as u32,
        down: matrix.row(1),
        flags: flag_if(texture.nearest, NEAREST)
            | flag_if(texture.second_uvs, SECOND_UVS)
            | flag_if(slot.holds_color() && !matches!(image.texels, Texels::Float(_)), SRGB)
            | flag_if(has_alpha && *slot == Slot::BaseColor, CUT_OUT)
            | flag_if(repeats_previous, REPEATS_PREVIOUS),
        size: UVec2::new(image.width, image.height),
        wrap: wrap.into(),
        first_texel,
        texel_bytes,
        unused: UVec2::ZERO,
    }
}
