//! Ctrl-C and SIGTERM.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Signals this close together are one request: `timeout` sends its signal to the program, then to its group.
const ECHO: Duration = Duration::from_millis(200);

/// Signals end the program at once, until there is work worth keeping.
#[derive(Clone)]
pub struct Interrupt {
    exit_at_once: Arc<AtomicBool>,
    /// The exit status that a deferred signal calls for, or 0.
    status: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn install() -> std::io::Result<Self> {
        let this = Self { exit_at_once: Arc::new(true.into()), status: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            let status = 128 + signal;
            flag::register_conditional_shutdown(signal, status, Arc::clone(&this.exit_at_once))?;
            flag::register_usize(signal, Arc::clone(&this.status), status as usize)?;
        }
        Ok(this)
    }

    /// From now on the first signal only shows in [`status`](Self::status). A second still ends the program.
    pub fn defer(&self) {
        self.exit_at_once.store(false, SeqCst);
        let this = self.clone();
        thread::spawn(move || {
            while this.status().is_none() {
                thread::sleep(ECHO / 4);
            }
            thread::sleep(ECHO);
            this.exit_at_once.store(true, SeqCst);
        });
    }

    /// The status to exit with, if a signal has come.
    pub fn status(&self) -> Option<ExitCode> {
        let status = self.status.load(SeqCst);
        (status != 0).then(|| ExitCode::from(status as u8))
    }
}
