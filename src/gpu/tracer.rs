//! Submits batches of samples, and makes sure that the device really took them all.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::adapter::Download;
use super::pages::{Layout, Pages};
use super::tile::{Tile, dispatch};
use super::{Gpu, source};
use crate::film::{Film, Region};
use crate::pack::Packed;
use crate::pack::records::{BLOCK_SAMPLES, Batch};
use crate::{Error, Result};

/// Software drivers may cut a thread short, so they start with little work for each.
const SOFTWARE_THREAD_SAMPLES: u32 = 16;

pub(crate) struct GpuTracer {
    gpu: Gpu,
    source: String,
    pipeline: wgpu::ComputePipeline,
    resolver: wgpu::ComputePipeline,
    pages: Pages,
    tile: Tile,
    region: Region,
    first_sample: u32,
    /// The most samples that one thread takes in one dispatch.
    thread_samples: u32,
    in_flight: VecDeque<(Work, Download)>,
    spare_staging: Vec<wgpu::Buffer>,
    pub compile_time: Duration,
}

/// Some rows' next samples.
#[derive(Clone)]
struct Work {
    rows: Range<u32>,
    counts: Range<u32>,
}

impl GpuTracer {
    pub fn new(gpu: &Gpu, scene: &Packed) -> Result<Self> {
        let layout = Layout::new(gpu, &scene.tables())?;
        let source = edited(gpu, source::tracer(scene, &layout, gpu.is_software));
        let compile_all = || {
            let started = Instant::now();
            let resolver = gpu.pipeline(&source::resolver(), "resolve", &[])?;
            Ok::<_, Error>((compile(gpu, &source, "accumulate", &layout)?, resolver, started.elapsed()))
        };
        let (compiled, pages) = rayon::join(compile_all, || Pages::new(gpu, scene, layout.clone(), None));
        let (pipeline, resolver, compile_time) = compiled?;
        let mut tracer = Self {
            gpu: gpu.clone(),
            source,
            pipeline,
            resolver,
            pages: pages?,
            tile: Tile::new(gpu, 1)?,
            region: Region::default(),
            first_sample: 0,
            thread_samples: if gpu.is_software { SOFTWARE_THREAD_SAMPLES } else { BLOCK_SAMPLES },
            in_flight: VecDeque::new(),
            spare_staging: Vec::new(),
            compile_time,
        };
        // Some drivers compile only at the first dispatch, so make one that has no samples to take.
        let started = Instant::now();
        tracer.begin(Region { width: 1, height: 1, ..Region::default() }, 0)?;
        tracer.submit(0..1, 0..0)?;
        tracer.wait()?;
        tracer.compile_time += started.elapsed();
        Ok(tracer)
    }

    /// Takes a changed scene: uploads the tables that differ, and compiles again only if it needs another shader.
    pub fn update(&mut self, scene: &Packed) -> Result<()> {
        let layout = Layout::new(&self.gpu, &scene.tables())?;
        let source = edited(&self.gpu, source::tracer(scene, &layout, self.gpu.is_software));
        if source != self.source {
            let started = Instant::now();
            self.pipeline = compile(&self.gpu, &source, "accumulate", &layout)?;
            (self.source, self.compile_time) = (source, started.elapsed());
        }
        self.pages = Pages::new(&self.gpu, scene, layout, Some(&self.pages))?;
        Ok(())
    }

    pub fn most_tile_pixels(&self) -> usize {
        Tile::most_pixels(&self.gpu)
    }

    /// Starts on an empty tile.
    pub fn begin(&mut self, region: Region, first_sample: u32) -> Result<()> {
        if self.tile.capacity < region.area() {
            self.tile = Tile::new(&self.gpu, region.area())?;
        }
        (self.region, self.first_sample) = (region, first_sample);
        self.in_flight.clear();
        self.gpu.guarded(|| {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&self.tile.sums, 0, None);
            self.gpu.submit([encoder.finish()]);
        })
    }

    /// Starts taking the pixels in `rows` from `counts.start` samples to `counts.end`, within one block.
    pub fn submit(&mut self, rows: Range<u32>, counts: Range<u32>) -> Result<()> {
        let (gpu, tile, region) = (&self.gpu, &self.tile, self.region);
        let batch = Batch {
            corner: UVec2::new(region.left, region.top),
            width: region.width,
            first_sample: self.first_sample,
            first_row: rows.start,
            end_row: rows.end,
            count: counts.end,
            most_samples: self.thread_samples,
            ..Batch::default()
        };
        let download = gpu.guarded(|| {
            gpu.queue.write_buffer(&tile.batch, 0, bytemuck::bytes_of(&batch));
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            for _ in 0..(counts.end - counts.start).div_ceil(self.thread_samples).max(1) {
                encoder.clear_buffer(&tile.counter, 0, None);
                let bind_groups = [&self.pages.bind_group, &tile.bind_group];
                dispatch(&mut encoder, &self.pipeline, &bind_groups, region.width, rows.end - rows.start);
            }
            let staging = self.spare_staging.pop().unwrap_or_else(|| gpu.staging(tile.counter.size()));
            gpu.download(encoder, &[(&tile.counter, tile.counter.size())], staging)
        })?;
        self.in_flight.push_back((Work { rows, counts }, download));
        Ok(())
    }

    /// Waits for the oldest submission. If the driver left pixels unfinished, it is made again in smaller steps,
    /// which is safe because each pixel goes on from its own count.
    pub fn wait(&mut self) -> Result<()> {
        while let Some((work, download)) = self.in_flight.pop_front() {
            let (finished, staging) = download.finish(&self.gpu, bytemuck::pod_read_unaligned::<u32>)?;
            self.spare_staging.push(staging);
            if finished == self.region.width * (work.rows.end - work.rows.start) {
                break;
            }
            if self.thread_samples == 1 {
                return Err(Error::Gpu(
                    "the driver stopped the shader before it finished even one sample; \
                     update the driver, lower max_bounces, or use the CPU tracer"
                        .to_owned(),
                ));
            }
            self.thread_samples = (self.thread_samples / 4).max(1);
            let later: Vec<Work> = self.in_flight.drain(..).map(|(work, _)| work).collect();
            for work in [work].into_iter().chain(later) {
                self.submit(work.rows, work.counts)?;
            }
        }
        Ok(())
    }

    pub fn read(&self) -> Result<Film> {
        self.tile.read(&self.gpu, &self.resolver, self.region)
    }

    #[cfg(feature = "viewer")]
    pub fn runs_on(&self, gpu: &Gpu) -> bool {
        self.gpu.device == gpu.device
    }

    /// Puts each pixel's mean into `means`, a storage buffer of the same device.
    #[cfg(feature = "viewer")]
    pub fn resolve_into(&self, means: &wgpu::Buffer) -> Result<()> {
        let gpu = &self.gpu;
        gpu.guarded(|| _ = gpu.submit([self.tile.resolve(gpu, &self.resolver, self.region, means).finish()]))
    }
}

pub(super) fn compile(gpu: &Gpu, source: &str, entry: &str, layout: &Layout) -> Result<wgpu::ComputePipeline> {
    let (scene, tile) = gpu.guarded(|| (layout.bindings(gpu), Tile::bindings(gpu)))?;
    gpu.pipeline(source, entry, &[&scene, &tile])
}

#[cfg(feature = "internals")]
fn edited(gpu: &Gpu, source: String) -> String {
    gpu.shader_edits.iter().fold(source, |source, (old, new)| {
        assert!(source.contains(old), "the shader has no `{old}`");
        source.replace(old, new)
    })
}

#[cfg(not(feature = "internals"))]
fn edited(_: &Gpu, source: String) -> String {
    source
}
