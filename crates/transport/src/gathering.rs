//! Lets WebSockets' messages gather for a moment, since waking for each costs more than reading it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

/// With fewer, so little would gather that the wait would only be a delay.
const CROWD: usize = 200;
const WAIT: Duration = Duration::from_millis(1);

static TUNNELS: AtomicUsize = AtomicUsize::new(0);

/// Counts as one of the process's tunnels until it is dropped.
pub(crate) struct Counted(());

impl Counted {
    pub fn new() -> Self {
        TUNNELS.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        TUNNELS.fetch_sub(1, Relaxed);
    }
}

/// For a runtime's thread that has run out of work, before it waits for more.
pub fn let_messages_gather() {
    if TUNNELS.load(Relaxed) >= CROWD {
        std::thread::sleep(WAIT);
    }
}
