//! Makes a scene of a model that no scene file places.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::LoadOptions;
use super::hiding::{check_patterns, is_hidden};
use super::model::{Model, NO_GLTF_MATERIAL, Z_UP, add};
use super::style::Style;
use crate::scene::{Moves, Shape, Snapshot};
use crate::staging::studio;
use crate::{Color, Error, Material, MaterialId, Object, Result, Scene};

/// For a model without materials. It differs from the studio, the floor and a white page in both hue and brightness.
const SLATE_BLUE: Vec3 = Vec3::new(0.13, 0.24, 0.45);

/// A model with the user's choices made, but for its light.
pub(crate) struct BareModel {
    model: Model,
    path: PathBuf,
    options: LoadOptions,
}

impl BareModel {
    pub(super) fn new(mut model: Model, path: &Path, options: &LoadOptions) -> Result<Self> {
        check_patterns(&options.hide, model.part_names()).map_err(|message| Error::input(path, message))?;
        if !options.hide.is_empty() {
            let patterns = options.hide.clone();
            model = model.without(move |name| is_hidden(&patterns, name));
        }
        let bare = Self { model: model.styled(Style::default()), path: path.to_owned(), options: options.clone() };
        if options.color.is_some() && !bare.model.contents.objects.iter().any(|object| bare.is_plain(object)) {
            let advice = "change them with `materials` in a scene file";
            return Err(Error::input(
                path,
                format!("--color is for a model without materials, and this has some; {advice}"),
            ));
        }
        Ok(bare)
    }

    fn is_plain(&self, object: &Object) -> bool {
        let has_colors = matches!(&object.shape, Shape::Mesh(mesh) if !mesh.colors.is_empty());
        !has_colors && self.plain_materials().any(|index| index == object.material.index())
    }

    /// The indices of those that stand in for a material.
    fn plain_materials(&self) -> impl Iterator<Item = usize> {
        let last = self.model.contents.materials.iter().rposition(|material| material.name == NO_GLTF_MATERIAL);
        std::iter::once(MaterialId::default().index()).chain(last)
    }

    /// A reader asks for automatic exposure when the model's lamps are meshes.
    pub fn has_lights(&self) -> bool {
        self.model.contents.auto_exposure || !self.model.contents.lights.is_empty()
    }

    /// The model by its own lights, or in the studio without them.
    pub fn scene(&self, has_own_light: bool) -> Result<Scene> {
        let Model { contents: mut builder, clip, glow_beside_lights, is_z_up, .. } = self.model.clone();
        let z_up = self.options.z_up || (is_z_up && !self.options.y_up);
        let stand = move |snapshot: Snapshot| if z_up { snapshot.under(Z_UP) } else { snapshot };
        if has_own_light {
            builder.materials.iter_mut().for_each(|material| material.scale_glow(glow_beside_lights.unwrap_or(1.0)));
        } else {
            builder.lights.clear();
            builder.environment(studio());
        }
        // A transparent picture has no backdrop to stand out from.
        let has_backdrop = !has_own_light && self.options.environment.is_none() && !self.options.transparent;
        let is_tinted =
            has_backdrop && !builder.objects.is_empty() && builder.objects.iter().all(|object| self.is_plain(object));
        builder.origins.untinted = (is_tinted && self.options.color.is_none()).then(|| builder.materials.clone());
        if let Some(color) = self.options.color.map(Color::linear).or(is_tinted.then_some(SLATE_BLUE)) {
            builder.origins.recolored = self.plain_materials().collect();
            for index in self.plain_materials() {
                builder.materials[index] = Material::diffuse(color).name(builder.materials[index].name.clone());
            }
        }
        for medium in builder.objects.iter_mut().filter_map(|object| object.inside.as_mut()) {
            self.options.color.into_iter().for_each(|color| Arc::make_mut(medium).color = color.linear());
        }
        (builder.has_floor, builder.auto_exposure) = (self.options.floor, has_own_light);
        builder.origins.offers_lights = self.has_lights();

        let (objects, lights) = (std::mem::take(&mut builder.objects), std::mem::take(&mut builder.lights));
        let snapshot = Snapshot { objects, lights, camera: builder.camera.take() };
        let camera_moves = clip.as_ref().is_some_and(|clip| clip.moves.camera);
        let clip = clip.map(|clip| (Moves { lights: clip.moves.lights && has_own_light, ..clip.moves }, clip));
        add(&mut builder, snapshot, clip, stand);
        // Built without its camera, the scene has the outline that any other view of it needs.
        let camera = builder.camera.take();
        let is_camera_offered = camera.is_some() && self.options.camera.is_none() && !camera_moves;
        let (view, refuse) = (builder.view.filter(|_| !z_up), |error| Error::input(&self.path, error));
        let mut scene = builder.build().map_err(refuse)?;
        if let Some([azimuth, elevation]) = view {
            scene.frame_from(Some(azimuth), Some(elevation)).map_err(refuse)?;
        }
        Ok(Scene { camera, is_camera_offered, is_turned_upright: z_up, ..scene })
    }
}
