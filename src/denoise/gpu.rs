//! Runs the built-in denoiser's shader.

use glam::{UVec2, Vec4};
use wgpu::BufferUsages;

use super::records::{DENOISE_LEVELS, FilterPixel, Filtering};
use crate::gpu::{Gpu, collect, dispatch, source};
use crate::{Film, Result};

pub(crate) struct GpuDenoiser {
    gpu: Gpu,
    /// Each step reads one and writes the other. They are kept for the next picture.
    steps: Option<[wgpu::Buffer; 2]>,
}

impl GpuDenoiser {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), steps: None }
    }

    pub fn most_pixels(gpu: &Gpu) -> usize {
        gpu.binding_bytes() as usize / size_of::<FilterPixel>()
    }

    pub fn denoise(&mut self, film: &Film) -> Result<Vec<Vec4>> {
        let (gpu, bytes) = (self.gpu.clone(), size_of_val(film.pixels.as_slice()) as u64);
        let (inputs, denoised) = gpu.guarded(|| {
            let inputs = [
                bytemuck::cast_slice(&film.pixels),
                bytemuck::cast_slice(&film.counts),
                bytemuck::cast_slice(&film.features),
            ];
            let denoised = gpu.buffer("denoised", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            (inputs.map(|input| gpu.filled("noisy", input, BufferUsages::STORAGE)), denoised)
        })?;
        let encoder = self.encode(UVec2::new(film.width, film.height), inputs.each_ref(), 1.0, &denoised)?;
        let download = gpu.guarded(|| gpu.download(encoder, &[(&denoised, bytes)], gpu.staging(bytes)))?;
        Ok(download.finish(&gpu, collect)?.0)
    }

    /// The commands that fill `denoised` from a picture's means, counts and features.
    pub(super) fn encode(
        &mut self,
        size: UVec2,
        [means, counts, features]: [&wgpu::Buffer; 3],
        strength: f32,
        denoised: &wgpu::Buffer,
    ) -> Result<wgpu::CommandEncoder> {
        let (gpu, bytes) = (&self.gpu, u64::from(size.element_product()) * size_of::<FilterPixel>() as u64);
        let pipeline = gpu.pipeline(&source::program("denoise"), "denoise", &[])?;
        let steps = match self.steps.take().filter(|steps| steps[0].size() >= bytes) {
            Some(steps) => steps,
            None => gpu.guarded(|| ["even", "odd"].map(|label| gpu.buffer(label, bytes, BufferUsages::STORAGE)))?,
        };
        let steps = self.steps.insert(steps);
        gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            for level in 0..DENOISE_LEVELS + 2 {
                let filtering = gpu.filled(
                    "filtering",
                    bytemuck::bytes_of(&Filtering { size, level, strength }),
                    BufferUsages::UNIFORM,
                );
                let (before, after) = (&steps[level as usize % 2], &steps[1 - level as usize % 2]);
                let buffers = [&filtering, means, counts, features, before, after, denoised];
                dispatch(
                    &mut encoder,
                    &pipeline,
                    &[&gpu.bind(&pipeline.get_bind_group_layout(0), buffers)],
                    size.x,
                    size.y,
                );
            }
            encoder
        })
    }
}
