//! The running sums of a rectangle of pixels, which stay on the device until they are read.

use bytemuck::Pod;
use rayon::prelude::*;
use wgpu::{BufferBindingType, BufferUsages};

use super::{Gpu, source};
use crate::Result;
use crate::film::{DenoisingFeatures, Film, Region};
use crate::pack::records::{Accumulator, Batch, CELL_SIDE, Criterion, PassSums};

pub(super) const WORKGROUP_SIDE: u32 = 8;
const MEAN_BYTES: u64 = 16;
pub(super) const COUNT_BYTES: u64 = 4;
const FEATURE_BYTES: u64 = size_of::<DenoisingFeatures>() as u64;

pub(super) struct Tile {
    pub capacity: usize,
    pub has_passes: bool,
    pub batch: wgpu::Buffer,
    pub sums: wgpu::Buffer,
    /// Without passes, this and `features` hold one pixel, for there to be something to bind.
    pub pass_sums: wgpu::Buffer,
    /// Two numbers that a shader counts in.
    pub counter: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
    pub means: wgpu::Buffer,
    pub counts: wgpu::Buffer,
    pub features: wgpu::Buffer,
    staging: [wgpu::Buffer; 2],
}

impl Tile {
    /// The layout of bind group 0.
    pub fn bindings(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let writable = BufferBindingType::Storage { read_only: false };
        gpu.layout(&[BufferBindingType::Uniform, writable, writable, writable])
    }

    pub fn most_pixels(gpu: &Gpu, has_passes: bool) -> usize {
        gpu.binding_bytes() as usize / if has_passes { size_of::<PassSums>() } else { size_of::<Accumulator>() }
    }

    pub fn new(gpu: &Gpu, capacity: usize) -> Result<Self> {
        Self::with_passes(gpu, capacity, false)
    }

    pub fn with_passes(gpu: &Gpu, capacity: usize, has_passes: bool) -> Result<Self> {
        let storage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let pixels = capacity as u64;
        let pass_pixels = if has_passes { pixels } else { 1 };
        gpu.guarded(|| {
            let batch = gpu.buffer("batch", size_of::<Batch>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
            let sums = gpu.buffer("sums", pixels * size_of::<Accumulator>() as u64, storage);
            let pass_sums = gpu.buffer("pass sums", pass_pixels * size_of::<PassSums>() as u64, storage);
            let counter = gpu.buffer("counter", 2 * COUNT_BYTES, storage);
            Self {
                capacity,
                has_passes,
                bind_group: gpu.bind(&Self::bindings(gpu), [&batch, &sums, &counter, &pass_sums]),
                means: gpu.buffer("means", pixels * MEAN_BYTES, storage),
                counts: gpu.buffer("counts", pixels * COUNT_BYTES, storage),
                features: gpu.buffer("features", pass_pixels * FEATURE_BYTES, storage),
                staging: [pixels * (MEAN_BYTES + COUNT_BYTES) + COUNT_BYTES, pass_pixels * FEATURE_BYTES]
                    .map(|bytes| gpu.staging(bytes)),
                batch,
                sums,
                pass_sums,
                counter,
            }
        })
    }

    /// The commands that turn the sums into `means`, counts and features.
    pub fn resolve(
        &self,
        gpu: &Gpu,
        resolver: &wgpu::ComputePipeline,
        region: Region,
        means: &wgpu::Buffer,
    ) -> wgpu::CommandEncoder {
        let batch = Batch { width: region.width, end_row: region.height, ..Batch::default() };
        gpu.queue.write_buffer(&self.batch, 0, bytemuck::bytes_of(&batch));
        let buffers = [&self.batch, &self.sums, &self.counter, means, &self.counts, &self.pass_sums, &self.features];
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&self.counter, 0, None);
        let bind_group = gpu.bind(&resolver.get_bind_group_layout(0), buffers);
        dispatch(&mut encoder, resolver, &[&bind_group], region.width, region.height);
        encoder
    }

    pub fn read(&self, gpu: &Gpu, resolver: &wgpu::ComputePipeline, region: Region) -> Result<Film> {
        let pixels = region.area() as u64;
        let parts =
            [(&self.means, pixels * MEAN_BYTES), (&self.counts, pixels * COUNT_BYTES), (&self.counter, COUNT_BYTES)];
        let download = gpu.guarded(|| {
            gpu.download(self.resolve(gpu, resolver, region, &self.means), &parts, self.staging[0].clone())
        })?;
        let (mut film, _) = download.finish(gpu, |bytes| {
            let (means, rest) = bytes.split_at((pixels * MEAN_BYTES) as usize);
            let (counts, non_finite) = rest.split_at((pixels * COUNT_BYTES) as usize);
            Film {
                width: region.width,
                height: region.height,
                pixels: collect(means),
                counts: collect(counts),
                non_finite_samples: bytemuck::pod_read_unaligned::<u32>(non_finite).into(),
                ..Film::new(0, 0)
            }
        })?;
        if self.has_passes {
            let download = gpu.guarded(|| {
                let encoder = gpu.device.create_command_encoder(&Default::default());
                gpu.download(encoder, &[(&self.features, pixels * FEATURE_BYTES)], self.staging[1].clone())
            })?;
            film.features = download.finish(gpu, collect)?.0;
        }
        Ok(film)
    }

    /// Stops the cells that meet `criterion`, and returns how many are still open.
    pub fn test_convergence(&self, gpu: &Gpu, criterion: &Criterion) -> Result<u32> {
        let pipeline = gpu.pipeline(&source::program("film/adaptive"), "test_convergence", &[])?;
        let encoder = gpu.guarded(|| {
            let uniform = gpu.filled("criterion", bytemuck::bytes_of(criterion), BufferUsages::UNIFORM);
            let buffers = [&self.batch, &self.sums, &self.counter, &self.pass_sums, &uniform];
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&self.counter, 0, None);
            let [across, down] = criterion.size.to_array().map(|side| side.div_ceil(CELL_SIDE));
            dispatch(&mut encoder, &pipeline, &[&gpu.bind(&pipeline.get_bind_group_layout(0), buffers)], across, down);
            encoder
        })?;
        self.first_counter(gpu, encoder)
    }

    /// What the first counter holds after the work of `encoder`.
    pub fn first_counter(&self, gpu: &Gpu, encoder: wgpu::CommandEncoder) -> Result<u32> {
        let download =
            gpu.guarded(|| gpu.download(encoder, &[(&self.counter, COUNT_BYTES)], gpu.staging(COUNT_BYTES)))?;
        Ok(download.finish(gpu, bytemuck::pod_read_unaligned)?.0)
    }
}

pub(crate) fn collect<T: Pod + Send>(bytes: &[u8]) -> Vec<T> {
    bytes.par_chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// Runs `pipeline` with a thread for each pixel of a rectangle.
pub(crate) fn dispatch(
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
