//! Chooses what to render on.

use std::path::PathBuf;

use crate::gpu::{self, Gpu, Traversal};
use crate::{Error, Result};

/// How often one step is tried again on a GPU that it lost.
const MOST_RETRIES: usize = 2;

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
    /// What an automatic choice goes on to if this GPU cannot be used: these, best first, and then perhaps the CPU.
    spare_adapters: Vec<wgpu::Adapter>,
    may_use_cpu: bool,
    warnings: Vec<String>,
}

impl Device {
    /// The reference tracer, on every core.
    pub fn cpu() -> Self {
        Self {
            info: DeviceInfo::of_cpu(),
            gpu: None,
            spare_adapters: Vec::new(),
            may_use_cpu: false,
            warnings: Vec::new(),
        }
    }

    /// The best adapter: a software one if there is no other, and an error if there is none.
    pub fn gpu() -> Result<Self> {
        Self::select("gpu")
    }

    /// The best real GPU that opens, or else the CPU tracer.
    ///
    /// If that GPU then cannot compile or hold a scene, a [`Renderer`](crate::Renderer) goes on to the next, and last
    /// to the CPU. The [`warnings`](Self::warnings) of its device say why.
    pub fn auto() -> Self {
        let mut spare_adapters = gpu::adapters(&gpu::instance());
        spare_adapters.retain(|adapter| DeviceInfo::of_adapter(adapter).kind == DeviceKind::Gpu);
        let mut device = Self { spare_adapters, may_use_cpu: true, ..Self::cpu() };
        device.take_next();
        device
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

    /// The setbacks that it has got over, oldest first: GPUs that were passed over or had to be reopened, and why.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same device, which will never give way to the CPU. It is an error unless it is a real GPU.
    pub fn require_gpu(self) -> Result<Self> {
        match self.info.kind {
            DeviceKind::Gpu => Ok(Self { may_use_cpu: false, ..self }),
            _ => Err(Error::NoDevice(format!("{} is not a real GPU", self.info.name))),
        }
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

    /// The same with the folder that the `raylume` command uses: `RAYLUME_CACHE`, or else `raylume` in the user's cache
    /// folder. An empty `RAYLUME_CACHE` keeps none.
    #[must_use]
    pub fn with_usual_shader_cache(self) -> Self {
        let folder = match std::env::var_os("RAYLUME_CACHE") {
            Some(folder) => (!folder.is_empty()).then(|| folder.into()),
            None => dirs::cache_dir().map(|folder| folder.join("raylume")),
        };
        folder.into_iter().fold(self, Self::with_shader_cache)
    }

    pub(crate) fn open(adapter: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        let (info, warnings) = (DeviceInfo::of_adapter(adapter), Vec::from_iter(gpu::compiler_advice(adapter)));
        Ok(Self { info, gpu: Some(Gpu::open(adapter, limits)?), warnings, ..Self::cpu() })
    }

    pub(crate) fn without_fallback(&self) -> Self {
        Self { spare_adapters: Vec::new(), may_use_cpu: false, ..self.clone() }
    }

    /// Opens the adapter anew if its device no longer works.
    pub(crate) fn revive(&mut self) -> Result<()> {
        self.gpu = self.gpu.as_ref().map(Gpu::revived).transpose()?;
        Ok(())
    }

    /// Does `work` on the GPU, and again on a reopened one if that is lost meanwhile. `None` for the CPU tracer.
    pub(crate) fn persist<T>(&mut self, mut work: impl FnMut(&mut Gpu) -> Result<T>) -> Result<Option<T>> {
        let Some(gpu) = &mut self.gpu else { return Ok(None) };
        if gpu.is_lost() {
            *gpu = gpu.revived()?;
        }
        let mut setbacks = Vec::new();
        let value = loop {
            match work(gpu) {
                Err(error) if gpu.is_lost() && setbacks.len() < MOST_RETRIES => {
                    *gpu = gpu.revived()?;
                    setbacks.push(format!("{error}; {} was opened again", self.info.name));
                }
                outcome => break outcome?,
            }
        };
        self.warnings.extend(setbacks);
        Ok(Some(value))
    }

    /// Becomes the next choice, after this GPU failed with `error`. Without one, the error stands.
    pub(crate) fn fall_back(&mut self, error: Error) -> Result<()> {
        let (name, warnings) = (self.info.name.clone(), self.warnings.len());
        if !matches!(error, Error::Gpu(_)) || !self.take_next() {
            return Err(error);
        }
        self.warnings.insert(warnings, format!("{name} cannot be used: {error}; going on with {}", self.info.name));
        Ok(())
    }

    /// Becomes the first of the spares that opens, with the same choice of traversal and cache, if one does.
    fn take_next(&mut self) -> bool {
        let (traversal, cache) = self.gpu.as_ref().map(|gpu| (gpu.traversal, gpu.cache_folder.clone())).unzip();
        let (traversal, cache) = (traversal.unwrap_or_default(), cache.flatten());
        let next = loop {
            if self.spare_adapters.is_empty() {
                break self.may_use_cpu.then(Self::cpu).and_then(|cpu| cpu.with_traversal(traversal).ok());
            }
            let adapter = self.spare_adapters.remove(0);
            match Self::open(&adapter, adapter.limits()).and_then(|device| device.with_traversal(traversal)) {
                Ok(device) => break Some(cache.into_iter().fold(device, Self::with_shader_cache)),
                Err(error) => self.warnings.push(error.to_string()),
            }
        };
        let Some(Self { info, gpu, warnings, .. }) = next else { return false };
        (self.info, self.gpu) = (info, gpu);
        self.warnings.extend(warnings);
        true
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
