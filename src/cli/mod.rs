//! The command line: one file for each command, and the parts that they share.

mod compare;
mod console;
mod devices;
mod info;
mod interrupt;
mod options;
mod render;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use interrupt::Interrupt;

const FAILURE: u8 = 1;
const BAD_INPUT: u8 = 2;
const DISAGREEMENT: u8 = 3;

const EXIT_STATUSES: &str = "Exit status: 0 done; 1 failure while running; 2 bad usage or bad input; \
    3 `compare` disagrees; 128 + the signal's number when interrupted.";

#[derive(Parser)]
#[command(version, about, after_help = EXIT_STATUSES)]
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
    /// Say what a file holds
    Info(info::Arguments),
    /// List the adapters and the CPU
    Devices(devices::Arguments),
}

/// Marks an error as the user's mistake, whatever its cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct BadUsage(raylume::Error);

pub fn run() -> ExitCode {
    dispatch(Arguments::parse().command).unwrap_or_else(|error| {
        console::tell(format_args!("error: {error:#}"));
        let bad_input = error.is::<BadUsage>() || error.downcast_ref().is_some_and(raylume::Error::is_bad_input);
        ExitCode::from(if bad_input { BAD_INPUT } else { FAILURE })
    })
}

fn dispatch(command: Command) -> anyhow::Result<ExitCode> {
    let interrupt = Interrupt::install()?;
    match command {
        Command::Render(arguments) => render::run(&arguments, &interrupt),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::run(arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Info(arguments) => info::run(&arguments),
        Command::Devices(arguments) => devices::run(&arguments),
    }
}
