//! Refuses what would not fit in memory, before a failed allocation can end the process.

use std::sync::atomic::{AtomicU64, Ordering};

/// About the most that deflate achieves.
pub(crate) const BYTES_PER_INPUT_BYTE: u64 = 1024;
const FREE_GIB: u64 = 2;

/// Asks the system for `bytes` and hands them back untouched, which takes no time.
pub(crate) fn check_memory(bytes: u64) -> Result<(), String> {
    let mut room = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|bytes| room.try_reserve_exact(bytes).is_ok());
    // The compiler may otherwise leave out an allocation that nothing uses.
    std::hint::black_box(&room);
    let refusal = || format!("it needs {} MiB of memory, past the limit that the system sets", bytes.div_ceil(1 << 20));
    is_granted.then_some(()).ok_or_else(refusal)
}

/// How far the images of one scene have expanded beyond what their files' sizes justify.
///
/// No image makes up for another, so the order in which they are read does not matter.
#[derive(Debug, Default)]
pub(crate) struct Expansion(AtomicU64);

impl Expansion {
    /// To be called before a file of `size` is decoded to `bytes`.
    pub fn add(&self, size: u64, bytes: u64) -> Result<(), String> {
        let most = FREE_GIB << 30;
        let excess = bytes.saturating_sub(size.saturating_mul(BYTES_PER_INPUT_BYTE)).min(most + 1);
        if excess > 0 && self.0.fetch_add(excess, Ordering::Relaxed) + excess > most {
            return Err(format!(
                "its {size} bytes would expand to {} MiB, which takes the images past the limit of {FREE_GIB} GiB \
                 plus {BYTES_PER_INPUT_BYTE} times the size of each file",
                bytes >> 20
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_exceeds_a_files_own_share_adds_up() {
        let expansion = Expansion::default();
        expansion.add(1 << 30, 1 << 39).unwrap();
        (0..2).for_each(|_| expansion.add(1, (1 << 30) + 1024).unwrap());
        assert!(expansion.add(1, 1025).unwrap_err().contains("limit of 2 GiB"));
    }
}
