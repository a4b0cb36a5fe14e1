//! `raylume new`, `schema` and `completions`: what an installed copy needs in place of a checkout.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap_complete::Shell;
use raylume::{Error, scene_schema};
use serde_json::json;

use super::console::{self, Report};
use super::replay::shell_line;

const STARTER: &str = include_str!("starter.toml");
const SCHEMA_FILE: &str = "raylume.schema.json";

#[derive(clap::Args)]
pub struct NewArguments {
    /// The scene file to write, which must not exist
    #[arg(default_value = "scene.toml")]
    file: PathBuf,
    #[command(flatten)]
    report: Report,
}

pub fn new(NewArguments { file, report }: &NewArguments) -> Result<ExitCode> {
    let refusal = |problem: &str| Error::Invalid(format!("cannot write {}: {problem}", file.display()));
    let is_toml = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    ensure!(is_toml, refusal("a scene file's name ends in .toml"));
    create(file, &format!("#:schema ./{SCHEMA_FILE}\n{STARTER}")).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => refusal("it exists; give another name"),
        ErrorKind::NotFound => refusal("its folder does not exist"),
        _ => refusal(&error.to_string()),
    })?;

    let (schema, text) = (file.with_file_name(SCHEMA_FILE), scene_schema());
    if let Err(error) = create(&schema, &text)
        && !fs::read(&schema).is_ok_and(|old| old == text.as_bytes())
    {
        console::warn(format_args!("cannot write {}: {error}; `raylume schema` prints it", schema.display()));
    }
    let name = file.display().to_string();
    let argument = shell_line(&[file.into()]).unwrap_or_else(|| name.clone());
    let json = json!({ "scene": name, "schema": schema.display().to_string() });
    report.print(&json, format_args!("Wrote {name}. To see it: raylume render {argument}"))?;
    Ok(ExitCode::SUCCESS)
}

/// Never replaces a file, and leaves no half of one.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = fs::remove_file(path))
}

pub fn schema(report: &Report) -> Result<ExitCode> {
    let text = scene_schema();
    report.print(&serde_json::from_str(&text)?, text.trim_end()).map(|()| ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct CompletionArguments {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
    #[command(flatten)]
    report: Report,
}

pub fn completions(
    CompletionArguments { shell, report }: &CompletionArguments,
    mut program: clap::Command,
) -> Result<ExitCode> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut program, "raylume", &mut script);
    let script = String::from_utf8(script)?;
    report.print(&json!({ "script": script }), script.trim_end()).map(|()| ExitCode::SUCCESS)
}
