//! `raylume job`

mod arguments;
mod gres;
mod plan;
mod slurm;

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use raylume::Error;
use serde_json::json;

use super::console::{self};
use super::outputs::stem_of;
use super::replay::Replay;
pub use arguments::Arguments;
use arguments::Scheduler;
use plan::{Plan, USUAL_MOST_TASKS, quoted};

pub fn run(arguments: &Arguments, replay: &Replay, program: &[OsString]) -> Result<ExitCode> {
    let folder = arguments
        .folder
        .clone()
        .unwrap_or_else(|| OsString::from_iter([stem_of(&arguments.scene.input), "-job".into()]).into());
    check_unused(&folder)?;
    let plan = Plan::new(arguments, replay, program)?;
    let scripts = match arguments.scheduler {
        Scheduler::Slurm => slurm::scripts(&plan, &std::path::absolute(&folder)?, &arguments.sbatch)?,
    };
    write_scripts(&folder, &scripts).with_context(|| format!("cannot write the job in {}", folder.display()))?;
    if plan.tasks > USUAL_MOST_TASKS {
        console::warn(format_args!("Slurm takes at most {USUAL_MOST_TASKS} tasks unless its MaxArraySize is raised"));
    }

    let submit = Path::new(".").join(&folder).join(slurm::SUBMIT);
    let outputs: Vec<String> = plan.outputs.iter().map(|path| path.display().to_string()).collect();
    let json = json!({
        "folder": folder.display().to_string(),
        "submit": submit.display().to_string(),
        "tasks": plan.tasks,
        "merge": plan.merge.is_some(),
        "gpu": plan.needs_gpu,
        "outputs": outputs,
    });
    let tasks = if plan.tasks == 1 { "1 task".to_owned() } else { format!("{} tasks", plan.tasks) };
    let merge = if plan.merge.is_some() { " and a merge" } else { "" };
    let (outputs, submit) = (outputs.join(", "), quoted(&[submit])?);
    arguments
        .report
        .print(&json, format_args!("Wrote a job of {tasks}{merge} for {outputs}. To start it: {submit}"))?;
    Ok(ExitCode::SUCCESS)
}

/// Only a job that has never run is replaced. What another has finished may be of another render.
fn check_unused(folder: &Path) -> Result<()> {
    let refusal = |problem: String| Error::Invalid(format!("{}: {problem}", folder.display()));
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => {
            entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(|error| refusal(error.to_string()))?
        }
    };
    // A submission that Slurm refused leaves its record of the inputs, and an empty folder for logs.
    let holds_no_work = |entry: &fs::DirEntry| {
        slurm::SCRIPTS.iter().chain(&[slurm::INPUTS]).any(|&name| entry.file_name() == name)
            || fs::read_dir(entry.path()).is_ok_and(|mut files| files.next().is_none())
    };
    let is_job = fs::read_to_string(folder.join(slurm::SUBMIT)).is_ok_and(|script| script.contains(slurm::SIGNATURE));
    let advice = "remove it or give another --folder";
    ensure!(is_job || entries.is_empty(), refusal(format!("this folder holds other files; {advice}")));
    ensure!(
        entries.iter().all(holds_no_work),
        refusal(format!("this job has been started. Its {} carries it on; for a new one, {advice}", slurm::SUBMIT))
    );
    Ok(())
}

fn write_scripts(folder: &Path, scripts: &[Option<String>; 3]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if folder.join(slurm::INPUTS).exists() {
        fs::remove_file(folder.join(slurm::INPUTS))?;
    }
    for (name, script) in slurm::SCRIPTS.iter().zip(scripts) {
        let path = folder.join(name);
        let Some(script) = script else {
            if path.exists() {
                fs::remove_file(path)?;
            }
            continue;
        };
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(script.as_bytes())?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        file.commit()?;
    }
    Ok(())
}
