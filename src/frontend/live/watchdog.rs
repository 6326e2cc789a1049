//! A thread that acts when a program is stuck and the main loop cannot.

use crate::os::shutdown::lock;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

const ROUND: Duration = Duration::from_millis(100);
/// While a program is stuck the keyboard has to be polled, fast enough to catch a tap.
const STUCK_ROUND: Duration = Duration::from_millis(4);

type BusySince = Mutex<Option<Instant>>;

/// The default one watches nothing.
#[derive(Default)]
pub struct Watchdog {
    busy_since: Arc<BusySince>,
}

impl Watchdog {
    /// `rescue` is called over and over while the main loop is stuck, with how long it has been.
    pub fn start(rescue: impl FnMut(Duration) + Send + 'static) -> Self {
        let watchdog = Self::default();
        watchdog.set_busy(true);
        let busy_since = Arc::downgrade(&watchdog.busy_since);
        std::thread::spawn(move || watch(&busy_since, rescue));
        watchdog
    }

    /// Says whether the main loop is at work, or about to sleep.
    pub fn set_busy(&self, busy: bool) {
        *lock(&self.busy_since) = busy.then(Instant::now);
    }
}

/// Ends when the watchdog is dropped.
fn watch(busy_since: &Weak<BusySince>, mut rescue: impl FnMut(Duration)) {
    while let Some(since) = busy_since.upgrade().map(|since| *lock(&since)) {
        match since.map(|since| since.elapsed()).filter(|&busy| busy > ROUND) {
            Some(stuck) => {
                rescue(stuck);
                std::thread::sleep(STUCK_ROUND);
            }
            None => std::thread::sleep(ROUND),
        }
    }
}
