//! Runs the library's work without the GIL, so that other threads go on and Ctrl-C is heard.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{process, thread};

use pyo3::prelude::*;

use crate::errors::{RenderError, raised};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// After Ctrl-C, work that has not stopped within this time is left to finish unseen.
const GRACE: Duration = Duration::from_millis(500);
/// That of a main thread, for which the readers' limits on nesting are set.
const STACK_BYTES: usize = 8 << 20;

/// What long work and the thread that waits for it tell each other.
#[derive(Default)]
pub struct Status {
    is_stopped: AtomicBool,
    share_done: Mutex<Option<f64>>,
}

impl Status {
    /// Returns whether to go on.
    pub fn report(&self, share_done: f64) -> bool {
        *lock(&self.share_done) = Some(share_done);
        !self.is_stopped.load(Relaxed)
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For short work, on the caller's thread.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> raylume::Result<T> + Send) -> PyResult<T> {
    refuse_fork()?;
    py.detach(|| guarded(work))
}

/// For long work, on a thread of its own. Meanwhile this one runs signal handlers, and tells `progress` the share done.
pub fn interruptible<T: Send + 'static>(
    py: Python,
    progress: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Status) -> raylume::Result<T> + Send + 'static,
) -> PyResult<T> {
    refuse_fork()?;
    let (status, (sender, receiver)) = (Arc::<Status>::default(), mpsc::channel());
    let (shared, receiver) = (status.clone(), Mutex::new(receiver));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(guarded(|| work(&shared))).is_ok())?;
    let wait = |time: Duration| py.detach(|| lock(&receiver).recv_timeout(time));
    loop {
        let outcome = wait(POLL_INTERVAL);
        let share_done = lock(&status.share_done).take();
        let tell = || progress.zip(share_done).map_or(Ok(()), |(progress, share)| progress.call1((share,)).map(drop));
        let heard = py.check_signals().and_then(|()| tell());
        match (outcome, heard) {
            (Ok(result), heard) => return heard.and(result),
            (Err(RecvTimeoutError::Timeout), Ok(())) => {}
            (Err(_), heard) => {
                status.is_stopped.store(true, Relaxed);
                drop(wait(GRACE));
                return heard.and(Err(RenderError::new_err("the work ended without a result")));
            }
        }
    }
}

fn guarded<T>(work: impl FnOnce() -> raylume::Result<T>) -> PyResult<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        RenderError::new_err(format!("an internal error in Raylume: {}", cause.unwrap_or("unknown")))
    });
    outcome?.map_err(raised)
}

/// A forked child has neither the pool's threads nor the GPU, and would wait for them for ever.
fn refuse_fork() -> PyResult<()> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    if *OWNER.get_or_init(process::id) == process::id() {
        return Ok(());
    }
    Err(RenderError::new_err("this process was forked from one that had used Raylume; start workers with \"spawn\""))
}
