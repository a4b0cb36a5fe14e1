//! Submits batches of samples, and makes sure that the device really took them all.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::device_scene::{DeviceScene, Pipelines, Shader};
use super::download::Download;
use super::hardware_check::hardware_agrees;
use super::tile::{COUNT_BYTES, Tile};
use super::{Gpu, Traversal, source};
use crate::film::{Film, Region};
use crate::pack::Packed;
use crate::pack::records::{Accumulator, BLOCK_SAMPLES, Batch, Criterion, PHOTONS_CUT_SHORT, PassSums};
use crate::{Error, Result};

/// Software drivers may cut a thread short, so they start with little work for each.
const SOFTWARE_THREAD_SAMPLES: u32 = 16;

pub(crate) struct GpuTracer {
    gpu: Gpu,
    shader: Shader,
    pipelines: Pipelines,
    resolver: wgpu::ComputePipeline,
    device_scene: DeviceScene,
    tile: Tile,
    has_passes: bool,
    region: Region,
    first_sample: u32,
    /// The counts whose photon maps are on the device.
    photons_held: Range<u32>,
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
    /// If trying the ray-tracing hardware loses the device, that is an error, and `gpu` will not try it again.
    pub fn new(gpu: &mut Gpu, scene: &Packed) -> Result<Self> {
        let has_hardware = gpu.device.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY);
        if gpu.traversal == Traversal::Auto && has_hardware && !gpu.is_software {
            // wgpu's ray queries are experimental, so whatever goes wrong with them, our own traversal takes over.
            let checked = Self::with(gpu, scene, true)
                .and_then(|tracer| Ok(hardware_agrees(gpu, &tracer.shader, &tracer.device_scene)?.then_some(tracer)));
            match checked {
                Ok(Some(tracer)) => return Ok(tracer),
                Err(error) if gpu.is_lost() => {
                    gpu.traversal = Traversal::Software;
                    return Err(Error::Gpu(format!("ray-tracing hardware is left unused: {error}")));
                }
                _ => {}
            }
        }
        Self::with(gpu, scene, gpu.traversal == Traversal::Hardware)
    }

    fn with(gpu: &Gpu, scene: &Packed, is_hardware: bool) -> Result<Self> {
        let shader = Shader::new(gpu, scene, is_hardware)?;
        let compile_all = || {
            let started = Instant::now();
            let resolver = gpu.pipeline(&source::program("kernel/resolve"), "resolve", &[])?;
            Ok::<_, Error>((shader.compile_with_photons(gpu, "accumulate")?, resolver, started.elapsed()))
        };
        let (compiled, device_scene) = rayon::join(compile_all, || DeviceScene::new(gpu, scene, &shader, None));
        let (pipelines, resolver, compile_time) = compiled?;
        let mut tracer = Self {
            gpu: gpu.clone(),
            shader,
            pipelines,
            resolver,
            device_scene: device_scene?,
            tile: Tile::new(gpu, 1)?,
            has_passes: scene.features.passes,
            region: Region::default(),
            first_sample: 0,
            photons_held: 0..0,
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
        let shader = Shader::new(&self.gpu, scene, self.shader.is_hardware)?;
        if shader.source != self.shader.source {
            let started = Instant::now();
            self.pipelines = shader.compile_with_photons(&self.gpu, "accumulate")?;
            self.compile_time = started.elapsed();
        }
        self.device_scene = DeviceScene::new(&self.gpu, scene, &shader, Some(&self.device_scene))?;
        (self.shader, self.has_passes, self.photons_held) = (shader, scene.features.passes, 0..0);
        Ok(())
    }

    pub fn traversal(&self) -> Traversal {
        if self.shader.is_hardware { Traversal::Hardware } else { Traversal::Software }
    }

    pub fn most_tile_pixels(&self, has_passes: bool) -> usize {
        Tile::most_pixels(&self.gpu, has_passes)
    }

    /// How many it holds at once, and so the most samples that a batch with photons may take.
    pub fn photon_maps(&self) -> u32 {
        self.device_scene.photon_maps()
    }

    /// Starts on an empty tile.
    pub fn begin(&mut self, region: Region, first_sample: u32) -> Result<()> {
        if self.tile.capacity < region.area() || self.tile.has_passes != self.has_passes {
            self.tile = Tile::with_passes(&self.gpu, region.area(), self.has_passes)?;
        }
        (self.region, self.first_sample, self.photons_held) = (region, first_sample, 0..0);
        self.in_flight.clear();
        self.gpu.guarded(|| {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&self.tile.sums, 0, None);
            encoder.clear_buffer(&self.tile.pass_sums, 0, None);
            self.gpu.submit([encoder.finish()]);
        })
    }

    /// Fills the tile with sums from before.
    pub fn restore(&self, sums: &[Accumulator], passes: &[PassSums]) -> Result<()> {
        self.gpu.guarded(|| {
            self.gpu.queue.write_buffer(&self.tile.sums, 0, bytemuck::cast_slice(sums));
            self.gpu.queue.write_buffer(&self.tile.pass_sums, 0, bytemuck::cast_slice(passes));
        })
    }

    pub fn test_convergence(&self, criterion: &Criterion) -> Result<u32> {
        self.tile.test_convergence(&self.gpu, criterion)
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
            least_count: counts.start,
            count: counts.end,
            most_samples: self.thread_samples,
            ..Batch::default()
        };
        let download = gpu.guarded(|| {
            gpu.queue.write_buffer(&tile.batch, 0, bytemuck::bytes_of(&batch));
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&tile.counter, 0, None);
            if self.photons_held != counts {
                let samples = self.first_sample + counts.start..self.first_sample + counts.end;
                self.device_scene.trace_photons(gpu, &mut encoder, &self.pipelines, tile, samples);
            }
            for _ in 0..(counts.end - counts.start).div_ceil(self.thread_samples).max(1) {
                encoder.clear_buffer(&tile.counter, 0, Some(COUNT_BYTES));
                self.device_scene.dispatch(
                    &mut encoder,
                    &self.pipelines.main,
                    tile,
                    [region.width, rows.end - rows.start],
                );
            }
            let staging = self.spare_staging.pop().unwrap_or_else(|| gpu.staging(tile.counter.size()));
            gpu.download(encoder, &[(&tile.counter, tile.counter.size())], staging)
        })?;
        self.photons_held = counts.clone();
        self.in_flight.push_back((Work { rows, counts }, download));
        Ok(())
    }

    /// Waits for the oldest submission, and returns the paths that it took. If the driver left pixels unfinished,
    /// it is made again in smaller steps, which is safe because each pixel goes on from its own count.
    pub fn wait(&mut self) -> Result<u64> {
        while let Some((work, download)) = self.in_flight.pop_front() {
            let ([finished, paths], staging) = download.finish(&self.gpu, bytemuck::pod_read_unaligned::<[u32; 2]>)?;
            self.spare_staging.push(staging);
            let has_all_photons = paths & PHOTONS_CUT_SHORT == 0;
            if has_all_photons && finished == self.region.width * (work.rows.end - work.rows.start) {
                return Ok(paths.into());
            }
            if self.thread_samples == 1 || !has_all_photons {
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
        Ok(0)
    }

    pub fn read(&self) -> Result<Film> {
        self.tile.read(&self.gpu, &self.resolver, self.region)
    }

    #[cfg(feature = "viewer")]
    pub fn runs_on(&self, gpu: &Gpu) -> bool {
        self.gpu.device == gpu.device
    }

    /// Turns the sums into means, counts and features that stay on the device, and returns their size and buffers.
    /// The means go into `target`, if there is one.
    #[cfg(feature = "viewer")]
    pub fn resolve<'a>(&'a self, target: Option<&'a wgpu::Buffer>) -> Result<(UVec2, [&'a wgpu::Buffer; 3])> {
        let Self { gpu, tile, resolver, region, .. } = self;
        let means = target.unwrap_or(&tile.means);
        gpu.guarded(|| gpu.submit([tile.resolve(gpu, resolver, *region, means).finish()]))?;
        Ok((UVec2::new(region.width, region.height), [means, &tile.counts, &tile.features]))
    }
}
