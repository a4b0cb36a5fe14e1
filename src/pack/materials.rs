//! Packs materials, and the media that they enclose.

use std::collections::HashMap;

use glam::Vec3;

use super::records::{DIFFUSE, GLASS, METAL, Material, Medium};
use crate::scene::{self, MaterialKind};
use crate::{Error, Result};

/// A path remembers the media that it is in by 16-bit numbers.
const MOST_MEDIA: usize = 0xffff;

pub(crate) struct Materials {
    pub records: Vec<Material>,
    pub media: Vec<Medium>,
}

impl Materials {
    pub fn new(materials: &[scene::Material]) -> Result<Self> {
        let mut media = vec![Medium { ior: 1.0, priority: i32::MIN, ..Default::default() }];
        let mut numbers = HashMap::new();
        let mut number_of = |medium: Medium| {
            *numbers.entry(bytemuck::bytes_of(&medium).to_vec()).or_insert_with(|| {
                media.push(medium);
                media.len() as u32 - 1
            })
        };
        let mut records = Vec::with_capacity(materials.len());
        for material in materials {
            let (kind, color, roughness) = match material.kind {
                MaterialKind::Diffuse { color } => (DIFFUSE, color, 1.0),
                MaterialKind::Metal { color, roughness } => (METAL, color, roughness),
                MaterialKind::Glass { roughness, .. } => (GLASS, Vec3::ONE, roughness),
            };
            let medium =
                material.volume_index().map(|ior| Medium { ior, priority: material.priority, ..Default::default() });
            let medium = medium.map_or(0, &mut number_of);
            records.push(Material {
                color,
                kind,
                emission: material.emission,
                roughness,
                medium,
                ..Default::default()
            });
        }
        if media.len() > MOST_MEDIA {
            return Err(Error::Invalid(format!("the scene has more than {MOST_MEDIA} different kinds of glass")));
        }
        Ok(Self { records, media })
    }
}
