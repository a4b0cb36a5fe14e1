//! A scene that is ready to trace, and which of its tables a change leaves as they were.

use std::f32::consts::PI;
use std::sync::{Arc, OnceLock};

use glam::{DVec2, UVec2, Vec3, Vec4};

use super::caustics::{Casters, PhotonMaps, PhotonPlan};
use super::contacts::{Survey, contact_zones, survey};
use super::features::Features;
use super::filter;
use super::geometry::Geometry;
use super::guide::Guide;
use super::lights::{self, Lights, SkyTables};
use super::materials::{Grids, Images, Materials, Volumes, albedo};
use super::records::{ContactZone, NONE};
use super::uniforms::Uniforms;
use crate::Result;
use crate::scene::{Filter, Scene, Shape, Sky};

/// Times the size of what stands on the floor.
const SHADOW_REACH: Vec3 = Vec3::new(0.05, 0.8, 0.05);

/// A scene, ready to trace. Clones share their tables.
#[derive(Clone)]
pub(crate) struct Packed {
    pub scene: Scene,
    pub geometry: Arc<Geometry>,
    pub images: Arc<Images>,
    pub grids: Arc<Grids>,
    pub materials: Arc<Materials>,
    /// Which objects touch. It is kept, since new materials need new zones but no new search.
    pub surveys: Arc<Vec<Survey>>,
    pub contact_zones: Arc<Vec<ContactZone>>,
    pub lights: Arc<Lights>,
    pub sky: Arc<SkyTables>,
    pub specular_albedo: &'static [Vec4],
    pub anisotropic_albedo: &'static [Vec4],
    pub glass_albedo: &'static [f32],
    pub filter_quantiles: &'static [f32],
    /// Worked out when they are first needed, and kept for as long as the lights are.
    pub casters: Arc<OnceLock<Arc<Casters>>>,
    /// These two are empty until the CPU tracer plans photons, and traces them.
    pub photon_plan: Arc<PhotonPlan>,
    pub photon_maps: Arc<PhotonMaps>,
    /// Empty until the CPU tracer learns it.
    pub guide: Arc<Guide>,
    pub features: Features,
    pub uniforms: Uniforms,
}

impl Packed {
    /// Packs `scene`, keeping from `previous` every table whose sources are unchanged.
    pub fn new(scene: &Scene, previous: Option<&Self>) -> Result<Self> {
        let same_objects = previous.filter(|old| {
            // An object's front side, and the record of its material, depend on what fills it.
            let has_same_bodies = || {
                let has_as_many = old.scene.materials.len() == scene.materials.len();
                Arc::ptr_eq(&old.scene.materials, &scene.materials)
                    || (has_as_many && old.geometry.bodies == scene.bodies())
            };
            Arc::ptr_eq(&old.scene.objects, &scene.objects) && has_same_bodies()
        });
        let same_images = previous.filter(|old| old.images.holds_all_of(&scene.materials));
        let same_materials = same_objects.filter(|old| Arc::ptr_eq(&old.scene.materials, &scene.materials));
        let same_sky = previous.filter(|old| SkyTables::are_shared(&old.scene.environment.sky, &scene.environment.sky));
        let same_lights = same_materials.and(same_sky).filter(|old| {
            let (before, now) = (&old.scene.environment, &scene.environment);
            let has_sun_turned = now.as_daylight().is_some() && before.rotation != now.rotation;
            Arc::ptr_eq(&old.scene.lights, &scene.lights) && before.strength == now.strength && !has_sun_turned
        });

        let pack_geometry = || Geometry::new(scene, previous.map(|old| &*old.geometry)).map(Arc::new);
        let pack_sky = || Arc::new(SkyTables::of(&scene.environment.sky));
        let (geometry, sky) = rayon::join(
            || same_objects.map_or_else(pack_geometry, |old| Ok(old.geometry.clone())),
            || same_sky.map_or_else(pack_sky, |old| old.sky.clone()),
        );
        let geometry = geometry?;
        let images = match same_images {
            Some(old) => old.images.clone(),
            None => Arc::new(Images::new(&scene.materials)?),
        };
        let grids = match same_objects.or_else(|| previous.filter(|old| old.grids.holds_all_of(scene))) {
            Some(old) => old.grids.clone(),
            None => Arc::new(Grids::new(scene)?),
        };
        let materials = match same_materials {
            Some(old) => old.materials.clone(),
            None => Arc::new(Materials::new(scene, &images, &grids, &geometry)?),
        };
        let surveys = same_objects.map_or_else(|| Arc::new(survey(scene, &geometry)), |old| old.surveys.clone());
        let contact_zones = match same_materials {
            Some(old) => old.contact_zones.clone(),
            None => Arc::new(contact_zones(scene, &geometry, &materials, &surveys)),
        };
        let lights = match same_lights {
            Some(old) => old.lights.clone(),
            None => Arc::new(Lights::new(scene, &geometry, &materials, sky_irradiance(scene, &sky))?),
        };
        let features = match same_lights.filter(|old| old.scene.settings == scene.settings) {
            Some(old) => Features { caustics: false, guiding: false, ..old.features },
            None => Features::of(scene, &geometry, &materials, &lights, &sky, !contact_zones.is_empty()),
        };
        Ok(Self {
            uniforms: uniforms(scene, &geometry, &materials, &lights, &sky),
            scene: scene.clone(),
            specular_albedo: if features.rough_specular { &albedo::SPECULAR } else { &[] },
            anisotropic_albedo: if features.anisotropy { &albedo::ANISOTROPIC } else { &[] },
            glass_albedo: if features.rough_glass { &albedo::GLASS } else { &[] },
            filter_quantiles: filter::quantiles(scene.settings.filter),
            casters: same_lights.map_or_else(Arc::default, |old| old.casters.clone()),
            photon_plan: Arc::default(),
            photon_maps: Arc::default(),
            guide: Arc::default(),
            geometry,
            images,
            grids,
            materials,
            surveys,
            contact_zones,
            lights,
            sky,
            features,
        })
    }

    /// Whether the settings ask for caustics, and there are both lights to sample and surfaces to focus them.
    pub fn may_have_caustics(&self) -> bool {
        let (settings, features) = (&self.scene.settings, &self.features);
        let is_asked = settings.caustics && !features.whitted && settings.max_bounces >= 2;
        let has_lights = features.light_tree || features.sky_image || features.suns;
        is_asked && has_lights && Casters::objects(&self.geometry, &self.materials).any(|is_caster| is_caster)
    }

    pub fn casters(&self) -> Arc<Casters> {
        // Not `get_or_init`, whose lock a thread of the pool could wait for while it holds it.
        let known = self.casters.get().cloned();
        let casters = known.unwrap_or_else(|| Arc::new(Casters::new(&self.scene, &self.geometry, &self.materials)));
        self.casters.get_or_init(|| casters).clone()
    }

    /// The most radiance that a bounced ray can find.
    pub fn brightest(&self) -> f32 {
        let suns = self.lights.suns.iter().filter(|sun| sun.versine > 0.0);
        let image = self.sky.texels.iter().map(|texel| texel.truncate()).reduce(Vec3::max).unwrap_or(Vec3::ONE);
        (self.materials.records.iter().map(|material| material.emission))
            .chain(suns.map(|sun| sun.irradiance / (2.0 * PI * sun.versine)))
            .fold(image * self.uniforms.sky_bottom.max(self.uniforms.sky_top), Vec3::max)
            .max_element()
    }

    /// The same view with this many pixels along its longer side, the first seed, and no photons or guide.
    pub fn thumbnail(&self, longest_side: u32) -> Self {
        let size = (self.uniforms.size * longest_side / self.uniforms.size.max_element()).max(UVec2::ONE);
        let pixel_size = self.uniforms.pixel_size * self.uniforms.size.y as f32 / size.y as f32;
        let uniforms = Uniforms { size, pixel_size, seed: 0, photon_count: 0, ..self.uniforms };
        Self { uniforms, features: Features { caustics: false, guiding: false, ..self.features }, ..self.clone() }
    }
}

fn sky_irradiance(scene: &Scene, sky: &SkyTables) -> f32 {
    PI * lights::brightness(sky.mean) * scene.environment.strength
}

fn uniforms(scene: &Scene, geometry: &Geometry, materials: &Materials, lights: &Lights, sky: &SkyTables) -> Uniforms {
    let (camera, settings, environment, space) = (scene.camera(), &scene.settings, &scene.environment, geometry.space);
    let axes = camera.axes().as_mat3();
    let (bottom, top, mean) = match environment.sky {
        Sky::Color(color) => (color, color, color),
        Sky::Gradient { bottom, top } => (bottom, top, bottom.midpoint(top)),
        Sky::Image(_) | Sky::Daylight(_) if sky.texels.is_empty() => Default::default(),
        Sky::Image(_) | Sky::Daylight(_) => (Vec3::ONE, Vec3::ONE, sky.mean),
    };
    let view_height = match camera.orthographic_height {
        Some(height) => height * space.scale,
        None => 2.0 * (camera.fov.to_radians() / 2.0).tan(),
    };
    let sky_irradiance = sky_irradiance(scene, sky);
    let distant_irradiance = sky_irradiance + lights.sun_irradiance();
    let [low, high] =
        scene.subject.map_or([Vec3::ZERO; 2], |bounds| [bounds.min, bounds.max].map(|at| space.point(at)));
    let floor = scene.floor_index().map(|index| &scene.objects[index].shape);
    // The floor is the last plane, and is left out for a camera below it.
    let is_below = matches!(floor, Some(Shape::Plane { point, .. }) if camera.position.y < point.y);
    Uniforms {
        position: space.point(camera.position),
        aperture: space.length(camera.aperture),
        right: axes.x_axis,
        focus_distance: space.length(camera.focus()),
        up: axes.y_axis,
        pixel_size: (view_height / f64::from(settings.height)) as f32,
        forward: -axes.z_axis,
        seed: settings.seed,
        media: Volumes::new(scene, geometry, materials).media_around(camera.position, None),
        sky_bottom: bottom * environment.strength,
        max_bounces: settings.max_bounces,
        sky_top: top * environment.strength,
        box_filter: u32::from(settings.filter == Filter::Box),
        ambient: mean * environment.strength,
        plane_count: geometry.plane_count - u32::from(is_below),
        size: UVec2::new(settings.width, settings.height),
        sky_size: sky.size,
        sky_turn: DVec2::from_angle(environment.rotation.to_radians()).as_vec2(),
        sky_share: if sky_irradiance > 0.0 { sky_irradiance / distant_irradiance } else { 0.0 },
        distant_irradiance,
        sun_count: lights.suns.len() as u32,
        lamp_count: lights.lamps.len() as u32,
        point_emitter_count: lights.point_emitters.len() as u32,
        orthographic: u32::from(camera.orthographic_height.is_some()),
        clamp: settings.clamp.unwrap_or(0.0),
        unit: (1.0 / space.scale) as f32,
        backdrop_texel: if environment.is_studio() { sky.size.element_product() } else { 0 },
        floor_object: scene.floor_index().map_or(NONE, |index| index as u32),
        footprint: Vec4::new(low.x, low.z, high.x, high.z),
        shadow_reach: SHADOW_REACH.dot(high - low).max(1e-20),
        backdrop_radiance: (2.0 * lights::brightness(mean) * environment.strength).min(1.0),
        ..Uniforms::default()
    }
}
