//! Every shader is valid WGSL, and can be translated for Vulkan, Metal and DirectX 12.

use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};
use rayon::prelude::*;

use super::dead_branches::without_dead_branches;
use super::pages::Layout;
use super::source;
use crate::SceneBuilder;
use crate::pack::{Features, Packed};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The tracer with the features that `has` picks by name. Each table spans two pages.
fn tracer(has: impl Fn(&str) -> bool, is_software: bool, is_hardware: bool) -> String {
    let mut scene = Packed::new(&SceneBuilder::new().build().unwrap(), None).unwrap();
    // This one changes which files and bindings there are.
    scene.features = Features { caustics: has("caustics"), ..Features::default() };
    let layout = Layout {
        page_words: 1,
        starts: (0..=scene.tables().len() as u64).map(|table| 2 * table).collect(),
        photon_bytes: 0,
    };
    let source = source::tracer(&scene, &layout, is_software, is_hardware);
    feature_names().filter(|&name| name != "caustics" && has(name)).fold(source, |source, name| {
        let [off, on] = [false, true].map(|value| format!("const HAS_{} = {value};", name.to_uppercase()));
        assert!(source.contains(&off), "the shader has no `{off}`");
        source.replace(&off, &on)
    })
}

fn feature_names() -> impl Iterator<Item = &'static str> {
    Features::default().named().into_iter().map(|(name, ..)| name)
}

fn variants() -> Vec<(&'static str, String)> {
    let but_whitted = |name: &str| name != "whitted";
    let others = [
        ("no feature", tracer(|_| false, false, false)),
        ("all features of the path tracer", tracer(but_whitted, false, false)),
        ("all features", tracer(|_| true, false, false)),
        ("for a software adapter", tracer(but_whitted, true, false)),
        ("probe", tracer(but_whitted, false, false) + source::file("kernel/probe")),
        ("hardware", tracer(but_whitted, false, true) + source::file("kernel/probe")),
        ("resolve", source::program("kernel/resolve")),
        ("adaptive", source::program("film/adaptive")),
        ("denoise", source::program("denoise")),
        ("display", source::program("display")),
    ];
    feature_names().map(|name| (name, tracer(|other| other == name, false, false))).chain(others).collect()
}

/// With no capability beyond WebGPU's, but for ray queries.
fn validated(source: &str, has_ray_queries: bool) -> Outcome<(Module, ModuleInfo)> {
    // naga counts `unpack2x16float`, which is plain WGSL, as a capability.
    let mut capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    capabilities.set(Capabilities::RAY_QUERY, has_ray_queries);
    let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    let info = info.map_err(|error| error.emit_to_string(source))?;
    Ok((module, info))
}

/// The whole source, and then what a driver is given of it.
fn check(source: &str) -> Outcome {
    let has_ray_queries = source.contains("enable wgpu_ray_query");
    validated(source, has_ray_queries)?;
    let (module, info) = validated(&without_dead_branches(source), has_ray_queries)?;
    let constants = module.overrides.iter().filter_map(|(_, value)| Some((value.name.clone()?, 1.0))).collect();
    assert!(!module.entry_points.is_empty());
    for entry in &module.entry_points {
        let chosen = (entry.stage, entry.name.as_str());
        let (module, info) = pipeline_constants::process_overrides(&module, &info, Some(chosen), &constants)?;
        translate(&module, &info, chosen, has_ray_queries)?;
    }
    Ok(())
}

/// To the oldest language versions that wgpu would choose.
fn translate(module: &Module, info: &ModuleInfo, (stage, name): (ShaderStage, &str), has_ray_queries: bool) -> Outcome {
    let (spirv, metal, shader_model) = if has_ray_queries {
        ((1, 4), (2, 4), hlsl::ShaderModel::V6_5)
    } else {
        ((1, 0), (2, 0), hlsl::ShaderModel::V5_1)
    };
    let pipeline = spv::PipelineOptions { shader_stage: stage, entry_point: name.to_owned() };
    spv::write_vec(module, info, &spv::Options { lang_version: spirv, ..Default::default() }, Some(&pipeline))?;

    let entry_point = Some((stage, name.to_owned()));
    let pipeline = msl::PipelineOptions { entry_point: entry_point.clone(), ..Default::default() };
    let (_, written) =
        msl::write_string(module, info, &msl::Options { lang_version: metal, ..Default::default() }, &pipeline)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;

    let (options, pipeline) =
        (hlsl::Options { shader_model, ..Default::default() }, hlsl::PipelineOptions { entry_point });
    let written = hlsl::Writer::new(String::new(), &options, &pipeline).write(module, info, None)?;
    Ok(written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?)
}

#[test]
fn every_variant_passes_every_back_end() {
    let failure = |(name, source): (&str, String)| check(&source).err().map(|error| format!("{name}: {error}"));
    let failures: Vec<_> = variants().into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_variants_hold_every_shader_file() {
    let variants = variants();
    for (name, text) in source::FILES.iter().filter(|(name, _)| *name != source::SCENE) {
        assert!(variants.iter().any(|(_, source)| source.contains(text)), "{name} is not checked");
    }
}
