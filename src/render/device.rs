//! Chooses what to render on.

use std::path::PathBuf;

use crate::gpu::{self, Gpu, Traversal};
use crate::{Error, Result};

/// What sort of thing a [`Device`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A real GPU.
    Gpu,
    /// A driver that runs the shaders on the CPU. It is slower than the CPU tracer.
    Software,
    /// The reference tracer.
    Cpu,
}

/// A description of a [`Device`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The adapter's name, or "CPU".
    pub name: String,
    /// What sort of device it is.
    pub kind: DeviceKind,
    /// The graphics API; for the CPU tracer, its number of threads.
    pub backend: String,
    /// The driver and its version, where known.
    pub driver: String,
    /// Whether it offers [`Traversal::Hardware`].
    pub has_ray_queries: bool,
}

impl DeviceInfo {
    fn of_adapter(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        Self {
            kind: if info.device_type == wgpu::DeviceType::Cpu { DeviceKind::Software } else { DeviceKind::Gpu },
            backend: format!("{:?}", info.backend),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            has_ray_queries: adapter.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY),
            name: info.name,
        }
    }

    fn of_cpu() -> Self {
        let backend = format!("{} threads", rayon::current_num_threads());
        Self { name: "CPU".to_owned(), kind: DeviceKind::Cpu, backend, driver: String::new(), has_ray_queries: false }
    }
}

/// An open GPU, or the CPU tracer. Clones share the GPU.
#[derive(Clone, Debug)]
pub struct Device {
    info: DeviceInfo,
    pub(crate) gpu: Option<Gpu>,
}

impl Device {
    /// The reference tracer, on every core.
    pub fn cpu() -> Self {
        Self { info: DeviceInfo::of_cpu(), gpu: None }
    }

    /// The best adapter: a software one if there is no other, and an error if there is none.
    pub fn gpu() -> Result<Self> {
        Self::select("gpu")
    }

    /// The best real GPU that opens, or else the CPU tracer.
    pub fn auto() -> Self {
        let adapters = gpu::adapters(&gpu::instance());
        let mut real = adapters.iter().filter(|adapter| DeviceInfo::of_adapter(adapter).kind == DeviceKind::Gpu);
        real.find_map(|adapter| Self::open(adapter, adapter.limits()).ok()).unwrap_or_else(Self::cpu)
    }

    /// The device that `choice` names: `auto`, `gpu`, `cpu`, an index into [`list`](Self::list), or part of a name.
    ///
    /// `scheduled` is the real GPU that a batch scheduler has granted in `CUDA_VISIBLE_DEVICES` or
    /// `ROCR_VISIBLE_DEVICES`, or the only one that can be seen.
    pub fn select(choice: &str) -> Result<Self> {
        match choice.to_lowercase().as_str() {
            "auto" => Ok(Self::auto()),
            "cpu" => Ok(Self::cpu()),
            choice => match find(&gpu::adapters(&gpu::instance()), choice)? {
                Some(adapter) => Self::open(adapter, adapter.limits()),
                None => Ok(Self::cpu()),
            },
        }
    }

    /// Every adapter, best first, and then the CPU tracer.
    pub fn list() -> Vec<DeviceInfo> {
        describe(&gpu::adapters(&gpu::instance()))
    }

    /// Its name and kind.
    pub fn info(&self) -> &DeviceInfo {
        &self.info
    }

    /// The same device with another way to find hits. Asking for hardware that it lacks is an error.
    pub fn with_traversal(mut self, traversal: Traversal) -> Result<Self> {
        let has_hardware = |gpu: &Gpu| gpu.device.features().contains(wgpu::Features::EXPERIMENTAL_RAY_QUERY);
        if traversal == Traversal::Hardware && !self.gpu.as_ref().is_some_and(has_hardware) {
            return Err(Error::NoDevice(format!(
                "{} has no ray queries, which hardware traversal needs",
                self.info.name
            )));
        }
        self.gpu.iter_mut().for_each(|gpu| gpu.traversal = traversal);
        Ok(self)
    }

    /// The same device, keeping its compiled shaders in `folder` for later runs, where the driver allows that.
    #[must_use]
    pub fn with_shader_cache(mut self, folder: impl Into<PathBuf>) -> Self {
        if let Some(gpu) = &mut self.gpu {
            gpu.cache_folder = Some(folder.into());
        }
        self
    }

    pub(crate) fn open(adapter: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        Ok(Self { info: DeviceInfo::of_adapter(adapter), gpu: Some(Gpu::open(adapter, limits)?) })
    }
}

fn describe(adapters: &[wgpu::Adapter]) -> Vec<DeviceInfo> {
    adapters.iter().map(DeviceInfo::of_adapter).chain([DeviceInfo::of_cpu()]).collect()
}

/// The adapter that the lower-case `choice` names, or `None` if it is the index of the CPU tracer.
pub(crate) fn find<'a>(adapters: &'a [wgpu::Adapter], choice: &str) -> Result<Option<&'a wgpu::Adapter>> {
    if choice == "gpu" {
        let advice = "no GPU adapter was found; install your GPU's Vulkan, Metal or DirectX 12 driver, \
                      or a software one such as Debian's mesa-vulkan-drivers";
        return adapters.first().map(Some).ok_or_else(|| Error::NoDevice(advice.to_owned()));
    }
    if choice == "scheduled" {
        return gpu::scheduled(adapters).map(Some);
    }
    let devices = describe(adapters);
    let by_index = choice.parse().ok().filter(|&index: &usize| index < devices.len());
    // A lone digit is an index, but "4090" is a name.
    let by_name = || devices.iter().position(|device| choice.len() > 2 && device.name.to_lowercase().contains(choice));
    by_index.or_else(by_name).map(|index| adapters.get(index)).ok_or_else(|| {
        let known: Vec<_> =
            devices.iter().enumerate().map(|(index, device)| format!("{index}: {}", device.name)).collect();
        Error::NoDevice(format!("no device matches \"{choice}\"; there are {}", known.join(", ")))
    })
}
