//! The scene on show: what was loaded, and what the user has changed since.

use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2};

use super::loader::Loaded;
use super::navigation::{Glide, Motion};
use crate::pack::Packed;
use crate::scene::MaterialKind;
use crate::{Camera, Material, Scene, cpu};

pub(super) struct Document {
    pub loaded: Loaded,
    /// With the user's changes, and the size of the picture in the window. It always has a camera.
    pub scene: Scene,
    pub selection: Option<Pick>,
    glide: Option<Glide>,
}

/// A point on an object.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub object: usize,
    pub point: DVec3,
}

impl Document {
    pub fn new(loaded: Loaded, size: [u32; 2]) -> Self {
        let mut document = Self { scene: loaded.packed.scene.clone(), loaded, selection: None, glide: None };
        document.resize(size);
        document.scene.camera = Some(document.scene.camera());
        document
    }

    /// The scene without the user's changes.
    pub fn original(&self) -> &Scene {
        &self.loaded.packed.scene
    }

    pub fn size(&self) -> [u32; 2] {
        [self.scene.settings.width, self.scene.settings.height]
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        [self.scene.settings.width, self.scene.settings.height] = size;
    }

    /// Takes a new version of the same file. Each of the user's changes stays, unless the file changed that value.
    pub fn reload(&mut self, loaded: Loaded) {
        fn keep<T: PartialEq + Clone>(new: &mut T, old: &T, live: &T) {
            if new == old {
                new.clone_from(live);
            }
        }
        let mut next = Self::new(loaded, self.size());
        let (old, live) = (self.original(), &self.scene);
        if next.original().camera == old.camera {
            next.scene.camera.clone_from(&live.camera);
        }
        let new = &mut next.scene;
        keep(&mut new.settings.samples, &old.settings.samples, &live.settings.samples);
        keep(&mut new.settings.max_bounces, &old.settings.max_bounces, &live.settings.max_bounces);
        keep(&mut new.settings.integrator, &old.settings.integrator, &live.settings.integrator);
        keep(&mut new.settings.exposure, &old.settings.exposure, &live.settings.exposure);
        keep(&mut new.settings.tonemap, &old.settings.tonemap, &live.settings.tonemap);
        keep(&mut new.environment.rotation, &old.environment.rotation, &live.environment.rotation);
        for (index, (old, live)) in old.materials.iter().zip(live.materials.iter()).enumerate() {
            if differ(old, live) {
                // Materials may have been added before it, and those of a model need not have names of their own.
                let is_same = |&at: &usize| new.materials.get(at) == Some(old);
                if let Some(at) = std::iter::once(index).chain(0..new.materials.len()).find(is_same) {
                    Arc::make_mut(&mut new.materials)[at] = live.clone();
                }
            }
        }
        let is_still_there = |pick: &Pick| {
            new.objects.len() == old.objects.len() && new.objects[pick.object].name == old.objects[pick.object].name
        };
        next.selection = self.selection.filter(is_still_there);
        *self = next;
    }

    /// A camera that has gone out of range is ignored, so the view stops at the last good one.
    pub fn set_camera(&mut self, camera: Camera) {
        let _ = self.scene.set_camera(camera);
    }

    /// A material with a value out of range is ignored.
    pub fn set_material(&mut self, index: usize, material: Material) {
        if differ(&self.scene.materials[index], &material) && material.check().is_ok() {
            Arc::make_mut(&mut self.scene.materials)[index] = material;
        }
    }

    pub fn has_changed_materials(&self) -> bool {
        self.scene.materials.iter().zip(self.original().materials.iter()).any(|(live, old)| differ(live, old))
    }

    /// The diagonal of its bounds. An empty or endless scene has only the camera's distance to go by.
    pub fn scene_size(&self) -> f64 {
        let diagonal = self.scene.bounds.map(|bounds| bounds.size().length()).filter(|&size| size > 0.0);
        diagonal.unwrap_or_else(|| self.original().camera().focus())
    }

    pub fn steer(&mut self, motion: Motion) {
        self.glide = None;
        self.set_camera(motion.apply(&self.scene.camera(), self.scene_size()));
    }

    fn glide_to(&mut self, camera: Camera) {
        self.glide = Some(Glide::new(self.scene.camera(), camera));
    }

    /// Returns whether the camera is still on its way.
    pub fn advance(&mut self, seconds: f64) -> bool {
        if let Some(mut glide) = self.glide.take() {
            self.set_camera(glide.advance(seconds));
            self.glide = (!glide.has_arrived()).then_some(glide);
        }
        self.glide.is_some()
    }

    pub fn frame_all(&mut self) {
        if let Some(bounds) = self.scene.bounds {
            self.glide_to(self.scene.camera().moved_to_frame(bounds, self.scene.settings.aspect()));
        }
    }

    pub fn reset_view(&mut self) {
        self.glide_to(Scene { camera: self.original().camera.clone(), ..self.scene.clone() }.camera());
    }

    /// Makes `point` the centre of the picture, of its orbits and of its sharpness.
    pub fn focus_on(&mut self, point: DVec3) {
        self.glide_to(Camera { look_at: point, focus_distance: None, ..self.scene.camera() });
    }

    /// What is seen at `pixel`.
    pub fn pick(&self, pixel: DVec2) -> Option<Pick> {
        let (pixel, size) = (pixel.cmpge(DVec2::ZERO).all().then(|| pixel.as_uvec2())?, UVec2::from(self.size()));
        // With the materials as they were loaded, nothing but the camera has to be packed.
        let mut scene = self.original().clone();
        scene.camera.clone_from(&self.scene.camera);
        [scene.settings.width, scene.settings.height] = self.size();
        let packed = Packed::new(&scene, Some(&self.loaded.packed)).ok().filter(|_| pixel.cmplt(size).all())?;
        cpu::pick(packed, pixel).map(|(object, point)| Pick { object, point })
    }
}

/// Leaves out the textures, which the window cannot change and which are too large to compare in every frame.
pub(super) fn differ(one: &Material, other: &Material) -> bool {
    let [one, other] = [one.clone(), other.clone()].map(|mut material| {
        if let MaterialKind::Pbr(pbr) = &mut material.kind {
            pbr.textures.clear();
        }
        material
    });
    one != other
}

#[cfg(test)]
pub(super) mod tests {
    use std::path::Path;

    use glam::dvec2;

    use super::*;
    use crate::import::Sources;

    const SCENE: &str = r#"
        render = { exposure = 1, max_bounces = 3 }
        camera = { position = [5000, 0, 9], look_at = [5000, 0, 0] }
        materials.red = { type = "diffuse", color = [1, 0, 0] }
        objects = [
          { shape = "sphere", center = [5002, 0, 0], radius = 0.5 },
          { shape = "sphere", center = [5000, 0, 0], radius = 1, material = "red" },
        ]"#;

    pub fn load(path: &Path) -> Loaded {
        Loaded::read(path, &Default::default(), &Sources::default(), None).unwrap()
    }

    fn loaded(text: &str) -> Loaded {
        let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
        std::fs::write(&file, text).unwrap();
        load(file.path())
    }

    fn edited() -> Document {
        let mut document = Document::new(loaded(SCENE), [401, 201]);
        document.steer(Motion::Zoom(2.0));
        (document.scene.settings.exposure, document.scene.settings.max_bounces) = (-2.0, 5);
        document.set_material(1, Material::metal([0.5; 3], 0.1).name("red"));
        document
    }

    #[test]
    fn a_reload_keeps_the_changes_that_the_file_does_not_override() {
        let mut document = edited();
        let text = SCENE.replace("max_bounces = 3", "max_bounces = 7");
        document.reload(loaded(&text.replace("materials.red", "materials.a.type = 'glass'\nmaterials.red")));
        assert_eq!(document.scene.camera, edited().scene.camera);
        assert_eq!((document.scene.settings.exposure, document.scene.settings.max_bounces), (-2.0, 7));
        assert_eq!(*document.scene.material_of(&document.scene.objects[1]), edited().scene.materials[1]);
        assert_eq!(document.size(), [401, 201]);
    }

    #[test]
    fn a_reload_follows_a_changed_camera_and_material() {
        let mut document = edited();
        document.reload(loaded(&SCENE.replace("0, 9]", "1, 9]").replace("[1, 0, 0]", "[0, 1, 0]")));
        assert_eq!(document.scene.camera().position, DVec3::new(5000.0, 1.0, 9.0));
        assert!(!document.has_changed_materials());
    }

    #[test]
    fn changes_never_rebuild_the_tree() {
        let document = edited();
        let packed = Packed::new(&document.scene, Some(&document.loaded.packed)).unwrap();
        assert!(document.has_changed_materials() && Arc::ptr_eq(&packed.geometry, &document.loaded.packed.geometry));
    }

    #[test]
    fn a_pick_gives_the_object_and_the_point_in_the_scene_s_coordinates() {
        let mut document = edited();
        let pick = document.pick(dvec2(200.5, 100.5)).unwrap();
        assert!(pick.object == 1 && pick.point.abs_diff_eq(DVec3::new(5000.0, 0.0, 1.0), 0.02), "{pick:?}");
        let aside = document.pick(dvec2(323.0, 100.0)).unwrap();
        assert_eq!(aside.object, 0);
        assert!(
            [dvec2(5.0, 5.0), dvec2(-1.0, 100.0), dvec2(900.0, 100.0)].iter().all(|&at| document.pick(at).is_none())
        );

        document.focus_on(aside.point);
        assert!(!document.advance(1.0));
        assert_eq!(document.pick(dvec2(200.5, 100.5)).unwrap().object, 0);
        assert_eq!(document.scene.camera().focus(), document.scene.camera().position.distance(aside.point));
    }
}
