//! Contains the parser, which recurses deeply, and panics at an index that is out of range.

use std::thread;

use crate::panics::contained;

/// Only the pages in use take memory.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread of its own. A panic there is not printed, and becomes a message.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || contained(work));
        let outcome = worker.map_err(|error| error.to_string())?.join().unwrap_or_else(|_| Err(String::new()));
        outcome.map_err(|text| format!("it or one of its layers is damaged: {text}"))
    })
}
