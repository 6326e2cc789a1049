//! A thread that notices when a program blocks the main loop.

use crate::os::shutdown::lock;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// While a program is stuck the keyboard has to be polled, fast enough to catch a tap.
const STUCK_POLL_INTERVAL: Duration = Duration::from_millis(4);

type BusySince = Mutex<Option<Instant>>;

/// The default one watches nothing.
#[derive(Default)]
pub struct Watchdog {
    busy_since: Arc<BusySince>,
}

impl Watchdog {
    /// `on_stuck` is called repeatedly while the main loop is blocked, with how long it has been.
    pub fn start(on_stuck: impl FnMut(Duration) + Send + 'static) -> Self {
        let watchdog = Self::default();
        watchdog.set_busy(true);
        let busy_since = Arc::downgrade(&watchdog.busy_since);
        std::thread::spawn(move || watch(&busy_since, on_stuck));
        watchdog
    }

    /// Says whether the main loop is at work, or about to sleep.
    pub fn set_busy(&self, busy: bool) {
        *lock(&self.busy_since) = busy.then(Instant::now);
    }
}

/// Ends when the watchdog is dropped.
fn watch(busy_since: &Weak<BusySince>, mut on_stuck: impl FnMut(Duration)) {
    while let Some(since) = busy_since.upgrade().map(|since| *lock(&since)) {
        match since.map(|since| since.elapsed()).filter(|&busy| busy > POLL_INTERVAL) {
            Some(stuck) => {
                on_stuck(stuck);
                std::thread::sleep(STUCK_POLL_INTERVAL);
            }
            None => std::thread::sleep(POLL_INTERVAL),
        }
    }
}
