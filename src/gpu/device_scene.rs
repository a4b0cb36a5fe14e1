//! A scene on the device, and the shader that is specialised to it.

use std::ops::Range;
use std::sync::Arc;

use super::dead_branches::without_dead_branches;
use super::pages::{Layout, Pages};
use super::structures::Structures;
use super::tile::{Tile, WORKGROUP_SIDE, dispatch};
use super::{Gpu, source};
use crate::Result;
use crate::pack::Packed;

/// The source of a scene's shader, and the bindings that it expects.
pub(super) struct Shader {
    pub source: String,
    layout: Layout,
    pub is_hardware: bool,
    has_caustics: bool,
}

impl Shader {
    pub fn new(gpu: &Gpu, scene: &Packed, is_hardware: bool) -> Result<Self> {
        #[cfg(feature = "internals")]
        let scene = &widened(gpu, scene.clone());
        let layout = Layout::new(gpu, scene)?;
        let whole = source::tracer(scene, &layout, gpu.is_software, is_hardware);
        let source = edited(gpu, without_dead_branches(&whole));
        Ok(Self { source, layout, is_hardware, has_caustics: scene.features.caustics })
    }

    /// The entry point `entry`, and the one that traces photons if the scene has that.
    pub fn compile_with_photons(&self, gpu: &Gpu, entry: &str) -> Result<Pipelines> {
        let photons = || self.has_caustics.then(|| self.compile(gpu, "trace_photons")).transpose();
        let (main, photons) = rayon::join(|| self.compile(gpu, entry), photons);
        Ok(Pipelines { main: main?, photons: photons? })
    }

    pub fn compile(&self, gpu: &Gpu, entry: &str) -> Result<wgpu::ComputePipeline> {
        let groups = gpu.guarded(|| {
            let hardware = self.is_hardware.then(|| Structures::bindings(gpu));
            [Tile::bindings(gpu), self.layout.bindings(gpu)].into_iter().chain(hardware).collect::<Vec<_>>()
        })?;
        gpu.pipeline(&self.source, entry, &groups.iter().collect::<Vec<_>>())
    }
}

pub(super) struct Pipelines {
    pub main: wgpu::ComputePipeline,
    photons: Option<wgpu::ComputePipeline>,
}

/// All that a [`Shader`] reads.
pub(super) struct DeviceScene {
    pages: Pages,
    structures: Option<Arc<Structures>>,
}

impl DeviceScene {
    /// Uploads `scene`, keeping from `previous` what has not changed.
    pub fn new(gpu: &Gpu, scene: &Packed, shader: &Shader, previous: Option<&Self>) -> Result<Self> {
        let pages = Pages::new(gpu, scene, shader.layout.clone(), previous.map(|previous| &previous.pages))?;
        let structures = match previous.and_then(|previous| previous.structures.clone()) {
            _ if !shader.is_hardware => None,
            Some(old) if Arc::ptr_eq(&old.geometry, &scene.geometry) => Some(old),
            _ => Some(Arc::new(Structures::new(gpu, scene)?)),
        };
        Ok(Self { pages, structures })
    }

    pub fn photon_maps(&self) -> u32 {
        self.pages.photon_maps()
    }

    /// Fills the photon maps of these `samples`, which are those of the tile's batch.
    pub fn trace_photons(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &Pipelines,
        tile: &Tile,
        samples: Range<u32>,
    ) {
        let count = self.pages.clear_photon_maps(gpu, encoder, samples.clone());
        if let Some(pipeline) = pipelines.photons.as_ref().filter(|_| count > 0 && !samples.is_empty()) {
            self.dispatch(
                encoder,
                pipeline,
                tile,
                [count.div_ceil(WORKGROUP_SIDE), samples.len() as u32 * WORKGROUP_SIDE],
            );
        }
    }

    /// Runs `pipeline` with a thread for each pixel of a rectangle.
    pub fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        tile: &Tile,
        size: [u32; 2],
    ) {
        let hardware = self.structures.as_ref().map(|structures| &structures.bind_group);
        let groups: Vec<_> = [&tile.bind_group, &self.pages.bind_group].into_iter().chain(hardware).collect();
        dispatch(encoder, pipeline, &groups, size[0], size[1]);
    }
}

#[cfg(feature = "internals")]
impl Gpu {
    /// Stages each scene over the one before. Returns the bytes that it uploads, and whether it needs a new shader.
    pub(crate) fn stage_in_turn(&self, scenes: &[Packed]) -> Result<Vec<(usize, bool)>> {
        let mut last: Option<(Shader, DeviceScene)> = None;
        let stage = |scene| {
            let shader = Shader::new(self, scene, false)?;
            let device_scene =
                DeviceScene::new(self, scene, &shader, last.as_ref().map(|(_, device_scene)| device_scene))?;
            let cost = (device_scene.pages.uploaded, last.as_ref().is_none_or(|(old, _)| old.source != shader.source));
            last = Some((shader, device_scene));
            Ok(cost)
        };
        scenes.iter().map(stage).collect()
    }
}

#[cfg(feature = "internals")]
fn widened(gpu: &Gpu, mut scene: Packed) -> Packed {
    gpu.extra_features.iter().for_each(|name| scene.features.switch_on(name));
    scene
}

#[cfg(feature = "internals")]
fn edited(gpu: &Gpu, source: String) -> String {
    gpu.shader_edits.iter().fold(source, |source, (old, new)| {
        assert!(source.contains(old) || source::file("geometry/hardware").contains(old), "the shader has no `{old}`");
        source.replace(old, new)
    })
}

#[cfg(not(feature = "internals"))]
fn edited(_: &Gpu, source: String) -> String {
    source
}
