//! The running sums of a rectangle of pixels, which stay on the device until they are read.

use rayon::prelude::*;
use wgpu::{BufferBindingType, BufferUsages};

use super::Gpu;
use crate::Result;
use crate::film::{Film, Region};
use crate::pack::records::{Accumulator, Batch};

pub(super) const WORKGROUP_SIDE: u32 = 8;
const MEAN_BYTES: u64 = 16;
const COUNT_BYTES: u64 = 4;

pub(super) struct Tile {
    pub capacity: usize,
    pub batch: wgpu::Buffer,
    pub sums: wgpu::Buffer,
    /// One number that a shader counts in.
    pub counter: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
    means: wgpu::Buffer,
    counts: wgpu::Buffer,
    staging: wgpu::Buffer,
}

impl Tile {
    /// The layout of bind group 1.
    pub fn bindings(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let writable = BufferBindingType::Storage { read_only: false };
        gpu.layout(&[BufferBindingType::Uniform, writable, writable])
    }

    pub fn most_pixels(gpu: &Gpu) -> usize {
        gpu.binding_bytes() as usize / size_of::<Accumulator>()
    }

    pub fn new(gpu: &Gpu, capacity: usize) -> Result<Self> {
        let storage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let pixels = capacity as u64;
        gpu.guarded(|| {
            let batch = gpu.buffer("batch", size_of::<Batch>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
            let sums = gpu.buffer("sums", pixels * size_of::<Accumulator>() as u64, storage);
            let counter = gpu.buffer("counter", COUNT_BYTES, storage);
            Self {
                capacity,
                bind_group: gpu.bind(&Self::bindings(gpu), [&batch, &sums, &counter]),
                means: gpu.buffer("means", pixels * MEAN_BYTES, storage),
                counts: gpu.buffer("counts", pixels * COUNT_BYTES, storage),
                staging: gpu.staging(pixels * (MEAN_BYTES + COUNT_BYTES) + COUNT_BYTES),
                batch,
                sums,
                counter,
            }
        })
    }

    /// The commands that turn the sums into `means`.
    pub fn resolve(
        &self,
        gpu: &Gpu,
        resolver: &wgpu::ComputePipeline,
        region: Region,
        means: &wgpu::Buffer,
    ) -> wgpu::CommandEncoder {
        let batch = Batch { width: region.width, end_row: region.height, ..Batch::default() };
        gpu.queue.write_buffer(&self.batch, 0, bytemuck::bytes_of(&batch));
        let buffers = [&self.batch, &self.sums, &self.counter, means, &self.counts];
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&self.counter, 0, None);
        let bind_group = gpu.bind(&resolver.get_bind_group_layout(0), buffers);
        dispatch(&mut encoder, resolver, &[&bind_group], region.width, region.height);
        encoder
    }

    pub fn read(&self, gpu: &Gpu, resolver: &wgpu::ComputePipeline, region: Region) -> Result<Film> {
        let pixels = region.area() as u64;
        let download = gpu.guarded(|| {
            let encoder = self.resolve(gpu, resolver, region, &self.means);
            let parts = [
                (&self.means, pixels * MEAN_BYTES),
                (&self.counts, pixels * COUNT_BYTES),
                (&self.counter, COUNT_BYTES),
            ];
            gpu.download(encoder, &parts, self.staging.clone())
        })?;
        let read = |bytes: &[u8]| {
            let (means, rest) = bytes.split_at((pixels * MEAN_BYTES) as usize);
            let (counts, non_finite) = rest.split_at((pixels * COUNT_BYTES) as usize);
            Film {
                width: region.width,
                height: region.height,
                pixels: means.par_chunks_exact(MEAN_BYTES as usize).map(bytemuck::pod_read_unaligned).collect(),
                counts: counts.par_chunks_exact(COUNT_BYTES as usize).map(bytemuck::pod_read_unaligned).collect(),
                non_finite_samples: bytemuck::pod_read_unaligned::<u32>(non_finite).into(),
                ..Film::new(0, 0)
            }
        };
        Ok(download.finish(gpu, read)?.0)
    }
}

/// Runs `pipeline` with a thread for each pixel of a rectangle.
pub(super) fn dispatch(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::ComputePipeline,
    bind_groups: &[&wgpu::BindGroup],
    width: u32,
    height: u32,
) {
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(pipeline);
    for (index, &bind_group) in (0..).zip(bind_groups) {
        pass.set_bind_group(index, bind_group, &[]);
    }
    pass.dispatch_workgroups(width.div_ceil(WORKGROUP_SIDE), height.div_ceil(WORKGROUP_SIDE), 1);
}
