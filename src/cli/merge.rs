//! `raylume merge`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use raylume::{Device, Error, Inputs, Pass};
use serde_json::json;

use super::console::{self, Report};
use super::denoise::DenoiseOption;
use super::outputs;

#[derive(clap::Args)]
pub struct Arguments {
    /// Every EXR file that `render --part` wrote for one picture, in any order
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// A .png, .jpg, .exr or .hdr file to write; may be repeated
    #[arg(short, long, required = true, value_name = "FILE")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    denoise: DenoiseOption,
    #[command(flatten)]
    report: Report,
}

pub fn run(Arguments { parts, output, denoise, report }: &Arguments) -> Result<ExitCode> {
    outputs::check_writable(output)?;
    outputs::check_spared(&Inputs::new(parts), output)?;
    denoise.check()?;
    let mut film = raylume::merge(parts)?;
    ensure!(
        !denoise.is_on() || film.pass(Pass::Samples).is_some(),
        Error::Invalid("these parts have no passes to denoise with; render them with --denoise or --passes".to_owned())
    );
    if film.names().is_some() && !denoise.is_on() && !output.iter().any(|path| outputs::is_exr(path)) {
        console::note("these parts have passes, which only an EXR holds; add -o NAME.exr for them");
    }
    denoise.finish(&mut film, &Device::cpu(), output)?;

    let outputs: Vec<String> = output.iter().map(|path| path.display().to_string()).collect();
    let json = json!({
        "parts": parts.len(),
        "width": film.width(),
        "height": film.height(),
        "samples": film.samples(),
        "non_finite_samples": film.non_finite_samples(),
        "mean": film.mean(),
        "denoiser": denoise.name(),
        "camera": film.calibration(),
        "names": film.names(),
        "outputs": outputs,
    });
    report.print(
        &json,
        format_args!("Wrote {}: {} samples from {} parts", outputs.join(", "), film.samples(), parts.len()),
    )?;
    Ok(ExitCode::SUCCESS)
}
