//! The `raylume` program.

mod cli;

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os(), || Ok(vec![std::env::current_exe()?.into()]))
}
