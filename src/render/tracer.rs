//! Either twin, behind one set of steps: begin a tile, submit batches, wait for them, read the tile.

use std::time::Duration;

use super::Device;
use super::schedule::Batch;
use crate::Result;
use crate::cpu::{self, CpuTile};
use crate::film::{Film, Region};
use crate::gpu::{GpuTracer, Traversal};
use crate::pack::Packed;

pub(crate) struct Tracer {
    pub scene: Packed,
    twin: Twin,
}

enum Twin {
    Cpu(CpuTile),
    Gpu(Box<GpuTracer>),
}

impl Tracer {
    pub fn new(scene: Packed, device: &Device) -> Result<Self> {
        let twin = match &device.gpu {
            Some(gpu) => Twin::Gpu(Box::new(GpuTracer::new(gpu, &scene)?)),
            None => Twin::Cpu(CpuTile::default()),
        };
        Ok(Self { scene, twin })
    }

    pub fn update(&mut self, scene: Packed) -> Result<()> {
        if let Twin::Gpu(gpu) = &mut self.twin {
            gpu.update(&scene)?;
        }
        self.scene = scene;
        Ok(())
    }

    pub fn compile_time(&self) -> Duration {
        match &self.twin {
            Twin::Cpu(_) => Duration::ZERO,
            Twin::Gpu(gpu) => gpu.compile_time,
        }
    }

    pub fn traversal(&self) -> Traversal {
        match &self.twin {
            Twin::Cpu(_) => Traversal::Software,
            Twin::Gpu(gpu) => gpu.traversal(),
        }
    }

    pub fn most_tile_pixels(&self) -> usize {
        match &self.twin {
            Twin::Cpu(_) => cpu::MOST_TILE_PIXELS,
            Twin::Gpu(gpu) => gpu.most_tile_pixels(),
        }
    }

    /// How many batches to keep submitted: a GPU should have its next one at hand.
    pub fn queue_length(&self) -> usize {
        match self.twin {
            Twin::Cpu(_) => 1,
            Twin::Gpu(_) => 2,
        }
    }

    pub fn begin(&mut self, region: Region, first_sample: u32) -> Result<()> {
        match &mut self.twin {
            Twin::Cpu(tile) => *tile = CpuTile::new(region, first_sample),
            Twin::Gpu(gpu) => gpu.begin(region, first_sample)?,
        }
        Ok(())
    }

    pub fn submit(&mut self, batch: &Batch) -> Result<()> {
        match &mut self.twin {
            Twin::Cpu(tile) => tile.advance(&self.scene, batch.rows.clone(), batch.counts.end),
            Twin::Gpu(gpu) => gpu.submit(batch.rows.clone(), batch.counts.clone())?,
        }
        Ok(())
    }

    /// Waits for the oldest batch.
    pub fn wait(&mut self) -> Result<()> {
        match &mut self.twin {
            Twin::Cpu(_) => Ok(()),
            Twin::Gpu(gpu) => gpu.wait(),
        }
    }

    /// Puts each pixel's mean into `means`, a buffer of `screen`. On the tracer's own GPU they never leave it.
    #[cfg(feature = "viewer")]
    pub fn write_means(&self, screen: &crate::gpu::Gpu, means: &wgpu::Buffer) -> Result<()> {
        match &self.twin {
            Twin::Gpu(gpu) if gpu.runs_on(screen) => gpu.resolve_into(means),
            _ => {
                let film = self.read()?;
                screen.guarded(|| {
                    screen.queue.write_buffer(means, 0, bytemuck::cast_slice(&film.pixels));
                    // A hidden window submits nothing, and the uploads would pile up.
                    screen.submit([]);
                })
            }
        }
    }

    pub fn read(&self) -> Result<Film> {
        match &self.twin {
            Twin::Cpu(tile) => Ok(tile.read()),
            Twin::Gpu(gpu) => gpu.read(),
        }
    }
}
