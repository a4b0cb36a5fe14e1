//! The GPU tracer: puts a packed scene on a device and runs the shaders in `shaders/` over it.

mod adapter;
mod buffers;
mod cache;
mod dead_branches;
mod device_scene;
mod download;
mod dx12;
mod hardware_check;
mod pages;
#[cfg(test)]
mod portability;
pub(crate) mod probe;
mod scheduled;
pub(crate) mod source;
mod structures;
#[cfg(feature = "internals")]
pub(crate) mod testing;
mod tile;
mod tracer;
mod traversal;

pub(crate) use adapter::{Gpu, adapters, instance};
pub(crate) use dx12::compiler_advice;
pub(crate) use scheduled::scheduled;
pub(crate) use tile::{collect, dispatch};
pub(crate) use tracer::GpuTracer;
pub use traversal::Traversal;
