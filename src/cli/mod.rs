//! The command line: one file for each command, and the parts that they share.

mod compare;
mod console;
mod denoise;
mod devices;
mod exit_status;
mod frames;
mod info;
mod interrupt;
mod job;
mod long_render;
mod merge;
mod movies;
mod options;
mod outputs;
mod probe;
mod render;
mod render_task;
mod replay;
mod setup;
mod totals;
#[cfg(feature = "viewer")]
mod view;
mod visible;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::{env, io};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use exit_status::{BAD_INPUT, EXIT_STATUSES, FAILURE};
use interrupt::Interrupt;
use replay::Replay;

#[derive(Parser)]
#[command(name = "raylume", bin_name = "raylume", version, about, after_help = EXIT_STATUSES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Render a picture to PNG, JPEG, EXR or HDR
    Render(render::Arguments),
    /// Open the real-time window
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Render on the GPU and on the CPU, and say whether they agree
    Compare(compare::Arguments),
    /// Follow one path bounce by bounce, on the GPU and on the CPU
    Probe(probe::Arguments),
    /// List what an observer can see
    Visible(visible::Arguments),
    /// Join the parts of one render
    Merge(merge::Arguments),
    /// Write a job that renders on a cluster
    Job(job::Arguments),
    /// Say what a file holds
    Info(info::Arguments),
    /// List the adapters and the CPU
    Devices(devices::Arguments),
    /// Write a scene file to start from
    New(setup::NewArguments),
    /// Print the JSON Schema of scene files, for editors
    Schema(console::Report),
    /// Print a script that completes commands and flags in a shell
    Completions(setup::CompletionArguments),
}

/// Mesa looks for a Wayland display even to compute, and where there is no runtime folder, libwayland prints an error.
/// Given the whole path of something that is no display, it finds none in silence.
fn hush_wayland() {
    let has_runtime_folder = env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| Path::new(&folder).is_absolute());
    if cfg!(target_os = "linux") && !has_runtime_folder {
        // SAFETY: the program has only just begun, and no other thread reads the environment.
        unsafe { env::set_var("WAYLAND_DISPLAY", "/dev/null") };
    }
}

/// `words` begin with the program's name. `program` gives the words that start it again, for a job's scripts.
pub fn run(words: impl IntoIterator<Item = OsString>, program: impl FnOnce() -> io::Result<Vec<OsString>>) -> ExitCode {
    let matches = Arguments::command().get_matches_from(words);
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    dispatch(arguments.command, &matches, program).unwrap_or_else(|error| {
        console::tell(format_args!("error: {error:#}"));
        let bad_input = error.downcast_ref().is_some_and(raylume::Error::is_bad_input);
        ExitCode::from(if bad_input { BAD_INPUT } else { FAILURE })
    })
}

fn dispatch(
    command: Command,
    matches: &ArgMatches,
    program: impl FnOnce() -> io::Result<Vec<OsString>>,
) -> anyhow::Result<ExitCode> {
    if matches.subcommand_name() != Some("view") {
        hush_wayland();
    }
    let interrupt = Interrupt::install()?;
    match command {
        Command::Render(arguments) => render::run(&arguments, &interrupt),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::run(arguments),
        Command::Compare(arguments) => compare::run(&arguments, &Replay::of(Arguments::command(), matches)),
        Command::Probe(arguments) => probe::run(&arguments),
        Command::Visible(arguments) => visible::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::Job(arguments) => job::run(&arguments, &Replay::of(Arguments::command(), matches), &program()?),
        Command::Info(arguments) => info::run(&arguments),
        Command::Devices(arguments) => devices::run(&arguments),
        Command::New(arguments) => setup::new(&arguments),
        Command::Schema(report) => setup::schema(&report),
        Command::Completions(arguments) => setup::completions(&arguments, Arguments::command()),
    }
}
