//! Lays the tables end to end over as few storage buffers, or pages, as the device's limits allow.

use std::ops::RangeInclusive;

use wgpu::{BufferBindingType, BufferUsages};

use super::Gpu;
use crate::mirror::{Table, WORD};
use crate::pack::Packed;
use crate::pack::records::Frame;
use crate::{Error, Result};

/// The sums of the picture and of the passes, and the counters, take the other storage bindings.
const RESERVED_BINDINGS: u32 = 3;
const MOST_PAGES: u32 = 24;
/// Uploads go in pieces, so that no second copy of a large scene waits in host memory.
const UPLOAD_BYTES: usize = 32 << 20;

/// Where each table lies, in words.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layout {
    pub page_words: u64,
    /// One more than there are tables: the last is the end.
    pub starts: Vec<u64>,
}

impl Layout {
    pub fn new(gpu: &Gpu, tables: &[Table]) -> Result<Self> {
        let mut starts = vec![0];
        for (index, table) in tables.iter().enumerate() {
            starts.push(starts[index] + table.bytes.len().div_ceil(WORD) as u64);
        }
        let layout = Self { page_words: gpu.binding_bytes() / WORD as u64, starts };
        let bindings = gpu.device.limits().max_storage_buffers_per_shader_stage;
        let most_pages = bindings.saturating_sub(RESERVED_BINDINGS).min(MOST_PAGES);
        if layout.page_count() > u64::from(most_pages) {
            let mebibytes = |words: u64| (words * WORD as u64) as f64 / f64::from(1 << 20);
            return Err(Error::Gpu(format!(
                "the scene takes {:.1} MiB, but this adapter's limit is {most_pages} storage buffers of {:.1} MiB; \
                 the CPU tracer has no such limit",
                mebibytes(layout.words()),
                mebibytes(layout.page_words),
            )));
        }
        Ok(layout)
    }

    fn words(&self) -> u64 {
        self.starts.last().copied().unwrap_or(0)
    }

    pub fn page_count(&self) -> u64 {
        self.words().div_ceil(self.page_words)
    }

    /// The pages that hold some of a table. An empty table is never read, so any page will do.
    pub fn pages_of(&self, table: usize) -> RangeInclusive<u64> {
        let (start, end) = (self.starts[table], self.starts[table + 1]);
        if start == end { 0..=0 } else { start / self.page_words..=(end - 1) / self.page_words }
    }

    /// The layout of bind group 0: the frame, the tables' starts, and the pages.
    pub fn bindings(&self, gpu: &Gpu) -> wgpu::BindGroupLayout {
        let mut types = vec![BufferBindingType::Uniform; 2];
        types.resize(2 + self.page_count() as usize, BufferBindingType::Storage { read_only: true });
        gpu.layout(&types)
    }
}

/// A packed scene on the device.
pub(super) struct Pages {
    /// Kept so that a table's address says whether it has changed.
    scene: Packed,
    layout: Layout,
    frame: wgpu::Buffer,
    pages: Vec<wgpu::Buffer>,
    pub bind_group: wgpu::BindGroup,
}

impl Pages {
    /// Uploads `scene`. If it is laid out like `previous`, its buffers are kept and only changed tables are written.
    pub fn new(gpu: &Gpu, scene: &Packed, layout: Layout, previous: Option<&Self>) -> Result<Self> {
        let previous = previous.filter(|previous| previous.layout == layout);
        let pages = match previous {
            Some(old) => Self {
                scene: scene.clone(),
                layout,
                frame: old.frame.clone(),
                pages: old.pages.clone(),
                bind_group: old.bind_group.clone(),
            },
            None => gpu.guarded(|| Self::allocate(gpu, scene, layout))?,
        };
        let old_tables = previous.map(|previous| previous.scene.tables()).unwrap_or_default();
        for (index, table) in scene.tables().iter().enumerate() {
            if old_tables.get(index).is_none_or(|old| !std::ptr::eq(old.bytes, table.bytes)) {
                pages.write(gpu, pages.layout.starts[index] * WORD as u64, table.bytes)?;
            }
        }
        gpu.guarded(|| gpu.queue.write_buffer(&pages.frame, 0, bytemuck::bytes_of(&scene.frame)))?;
        Ok(pages)
    }

    fn allocate(gpu: &Gpu, scene: &Packed, layout: Layout) -> Self {
        let uniform = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let frame = gpu.buffer("frame", size_of::<Frame>() as u64, uniform);
        let words: Vec<u32> = layout.starts.iter().map(|&start| start as u32).collect();
        let starts = gpu.buffer("table starts", (words.len().div_ceil(4) * WORD) as u64, uniform);
        gpu.queue.write_buffer(&starts, 0, bytemuck::cast_slice(&words));
        let page = |index: u64| {
            let words = (layout.words() - index * layout.page_words).min(layout.page_words);
            gpu.buffer("scene", words * WORD as u64, BufferUsages::STORAGE | BufferUsages::COPY_DST)
        };
        let pages: Vec<_> = (0..layout.page_count()).map(page).collect();
        let bind_group = gpu.bind(&layout.bindings(gpu), [&frame, &starts].into_iter().chain(&pages));
        Self { scene: scene.clone(), layout, frame, pages, bind_group }
    }

    fn write(&self, gpu: &Gpu, mut address: u64, mut bytes: &[u8]) -> Result<()> {
        let page_bytes = self.layout.page_words * WORD as u64;
        while !bytes.is_empty() {
            let (page, offset) = (&self.pages[(address / page_bytes) as usize], address % page_bytes);
            let (piece, rest) = bytes.split_at(bytes.len().min(UPLOAD_BYTES).min((page_bytes - offset) as usize));
            gpu.guarded(|| gpu.queue.write_buffer(page, offset, piece))?;
            if piece.len() == UPLOAD_BYTES {
                gpu.drain()?;
            }
            (address, bytes) = (address + piece.len() as u64, rest);
        }
        Ok(())
    }
}
