//! Finds adapters and opens them, and turns wgpu's failures into errors.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use wgpu::{DeviceType, ErrorFilter};

use super::{Traversal, cache};
use crate::panics::contained;
use crate::{Error, Result};

/// Pipelines kept for scenes to come, such as the next frame's.
const KEPT_PIPELINES: usize = 64;

/// An open device.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    #[cfg(feature = "viewer")]
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    /// Work goes through [`submit`](Self::submit).
    pub queue: wgpu::Queue,
    pub is_software: bool,
    pub traversal: Traversal,
    /// Where compiled shaders are kept between runs.
    pub cache_folder: Option<PathBuf>,
    /// Replacements in the shader's text, by which tests plant faults.
    #[cfg(feature = "internals")]
    pub shader_edits: Vec<(String, String)>,
    /// Features that are compiled in whether or not a scene uses them, by which tests share shaders.
    #[cfg(feature = "internals")]
    pub extra_features: Vec<&'static str>,
    /// Held for each submission, so that the window can hold them all off.
    submitting: Arc<Mutex<()>>,
    /// Why the device can no longer be used.
    failure: Arc<OnceLock<String>>,
    /// The device that was opened in its place. Clones find it here, and so go on sharing one.
    successor: Arc<Mutex<Option<Gpu>>>,
    /// The latest pipelines, by their entry point and source.
    pipelines: Arc<Mutex<VecDeque<(String, wgpu::ComputePipeline)>>>,
}

/// There is only one, since a window's surface works only with the adapters of its own instance.
pub(crate) fn instance() -> wgpu::Instance {
    static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| {
        let flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(
            wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() }.with_env(),
        )
    });
    INSTANCE.clone()
}

/// The adapters that can run compute shaders, best first.
pub(crate) fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters
        .retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    adapters
}

impl Gpu {
    pub fn open(adapter: &wgpu::Adapter, limits: wgpu::Limits) -> Result<Self> {
        let info = adapter.get_info();
        // SAFETY: wgpu warns that its experimental features may have bugs, and offers ray queries in no other way.
        // They are used only after a check on the scene at hand, or when the user asks for them by name.
        #[expect(unsafe_code)]
        let experimental_features = unsafe { wgpu::ExperimentalFeatures::enabled() };
        let request = |wanted: wgpu::Features| {
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: adapter.features() & wanted,
                required_limits: limits.clone(),
                experimental_features,
                ..Default::default()
            }))
        };
        let (device, queue) = request(wgpu::Features::PIPELINE_CACHE | wgpu::Features::EXPERIMENTAL_RAY_QUERY)
            .or_else(|_| request(wgpu::Features::empty()))
            .map_err(|error| Error::Gpu(format!("cannot open {}: {error}", info.name)))?;

        let failure = Arc::new(OnceLock::new());
        let recorder = || {
            let failure = Arc::clone(&failure);
            move |message: String| drop(failure.set(message))
        };
        let (record_loss, record_error) = (recorder(), recorder());
        device.set_device_lost_callback(move |_, message| record_loss(format!("the device was lost: {message}")));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| record_error(error.to_string())));
        Ok(Self {
            #[cfg(feature = "viewer")]
            adapter: adapter.clone(),
            device,
            queue,
            is_software: info.device_type == DeviceType::Cpu,
            traversal: Traversal::default(),
            cache_folder: None,
            #[cfg(feature = "internals")]
            shader_edits: Vec::new(),
            #[cfg(feature = "internals")]
            extra_features: Vec::new(),
            submitting: Arc::default(),
            failure,
            successor: Arc::default(),
            pipelines: Arc::default(),
        })
    }

    /// Whether the device has failed for good. wgpu also gives up one whose driver could not compile a shader.
    pub fn is_lost(&self) -> bool {
        self.failure.get().is_some()
    }

    /// Itself if it still works, or else the same adapter opened anew.
    pub fn revived(&self) -> Result<Self> {
        if self.drain().is_ok() {
            return Ok(self.clone());
        }
        let mut successor = self.successor.lock().unwrap_or_else(PoisonError::into_inner);
        let working = successor.as_ref().map_or_else(|| self.reopened(), Self::revived)?;
        Ok(Self {
            is_software: self.is_software,
            traversal: self.traversal,
            cache_folder: self.cache_folder.clone(),
            #[cfg(feature = "internals")]
            shader_edits: self.shader_edits.clone(),
            #[cfg(feature = "internals")]
            extra_features: self.extra_features.clone(),
            ..successor.insert(working).clone()
        })
    }

    fn reopened(&self) -> Result<Self> {
        let info = self.device.adapter_info();
        let adapter = adapters(&instance()).into_iter().find(|adapter| adapter.get_info() == info);
        Self::open(&adapter.ok_or_else(|| Error::Gpu(format!("{} is gone", info.name)))?, self.device.limits())
    }

    /// Runs `work`, and fails if wgpu objected to any of it. Every call that reaches the driver goes through here.
    pub fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let filters = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let value = contained(work).map_err(|message| self.failure.get_or_init(|| message));
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match (self.failure.get(), errors.first()) {
            (Some(failure), _) => Err(failed(failure)),
            (None, Some(error)) => Err(failed(error)),
            (None, None) => value.map_err(failed),
        }
    }

    /// The pipeline for one of our own shaders. Without `layouts`, they are derived from it.
    pub fn pipeline(
        &self,
        source: &str,
        entry: &str,
        layouts: &[&wgpu::BindGroupLayout],
    ) -> Result<wgpu::ComputePipeline> {
        let key = format!("{entry} {source}");
        let kept = || self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pipeline)) = kept().iter().find(|(other, _)| *other == key) {
            return Ok(pipeline.clone());
        }
        let cached = self.cache_folder.as_ref().and_then(|folder| cache::Entry::open(folder, &self.device, &key));
        let compiled = self.compile(source, entry, layouts, cached.as_ref().map(|entry| &entry.cache));
        let pipeline = compiled.map_err(|error| Error::Gpu(format!("cannot compile the shader: {error}")))?;
        drop(cached.map(cache::Entry::save));
        let mut kept = kept();
        kept.push_front((key, pipeline.clone()));
        kept.truncate(KEPT_PIPELINES);
        Ok(pipeline)
    }

    fn compile(
        &self,
        source: &str,
        entry: &str,
        layouts: &[&wgpu::BindGroupLayout],
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<wgpu::ComputePipeline> {
        self.guarded(|| {
            let descriptor =
                wgpu::ShaderModuleDescriptor { label: Some(entry), source: wgpu::ShaderSource::Wgsl(source.into()) };
            let checks =
                wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: every loop in our shaders ends: each counts, or walks down a finite tree or along a ray.
            // Bounds checks stay on. docs/performance.md has the gain from leaving out the loop counters.
            #[expect(unsafe_code)]
            let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
            let groups: Vec<_> = layouts.iter().copied().map(Some).collect();
            let descriptor =
                wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
            let layout = (!layouts.is_empty()).then(|| self.device.create_pipeline_layout(&descriptor));
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: layout.as_ref(),
                module: &module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache,
            })
        })
    }

    pub fn submit(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> wgpu::SubmissionIndex {
        self.without_submissions(|| self.queue.submit(commands))
    }

    /// Keeps other threads from submitting during `work`, which configuring a surface demands.
    pub fn without_submissions<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.submitting.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Waits for everything that has been written or submitted.
    pub fn drain(&self) -> Result<()> {
        self.wait(self.guarded(|| self.submit([]))?)
    }

    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        self.guarded(|| self.device.poll(wait))?.map(drop).map_err(failed)
    }
}

pub(super) fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Gpu(format!("the GPU failed: {cause}"))
}
