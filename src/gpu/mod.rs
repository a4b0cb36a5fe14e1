//! The GPU tracer: puts a packed scene on a device and runs the shaders in `shaders/` over it.

mod adapter;
mod pages;
mod source;
#[cfg(feature = "internals")]
pub(crate) mod testing;
mod tile;
mod tracer;

pub(crate) use adapter::{Gpu, adapters, instance};
pub(crate) use tracer::GpuTracer;
