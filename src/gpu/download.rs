//! Reads buffers back from the device.

use std::sync::mpsc;

use super::adapter::{Gpu, failed};
use crate::Result;

/// Bytes on their way from the device.
pub(crate) struct Download {
    staging: wgpu::Buffer,
    size: u64,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Download {
    /// Waits for the bytes and hands them to `read`. The staging buffer comes back, to be used again.
    pub fn finish<T>(self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> T) -> Result<(T, wgpu::Buffer)> {
        gpu.wait(self.submission)?;
        self.mapped.recv().map_err(failed)?.map_err(failed)?;
        let value = read(&self.staging.get_mapped_range(..self.size).map_err(failed)?);
        gpu.guarded(|| self.staging.unmap())?;
        Ok((value, self.staging))
    }
}

impl Gpu {
    /// Submits `encoder`'s work, followed by a copy of the `sources` (buffer and byte count) into `staging`.
    pub fn download(
        &self,
        mut encoder: wgpu::CommandEncoder,
        sources: &[(&wgpu::Buffer, u64)],
        staging: wgpu::Buffer,
    ) -> Download {
        let mut size = 0;
        for &(source, bytes) in sources {
            encoder.copy_buffer_to_buffer(source, 0, &staging, size, bytes);
            size += bytes;
        }
        let submission = self.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, ..size, move |result| drop(sender.send(result)));
        Download { staging, size, submission, mapped }
    }

    pub fn staging(&self, size: u64) -> wgpu::Buffer {
        self.buffer("staging", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }
}
