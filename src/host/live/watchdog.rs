//! Signals, and a thread that acts on them when a program is stuck and the main loop cannot.

use crate::Error;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

const ROUND: Duration = Duration::from_millis(100);
/// While a program is stuck the keyboard has to be polled, fast enough to catch a tap.
const STUCK_ROUND: Duration = Duration::from_millis(4);
/// The time that the main loop gets to end in good order.
const GRACE: Duration = Duration::from_millis(500);

/// What to do about a program that does not give the processor back.
pub trait Rescue: Send + 'static {
    /// Called over and over while it is stuck. Returns whether the process should end.
    fn while_stuck(&mut self, _so_far: Duration) -> bool {
        false
    }

    fn before_exit(&mut self) {}
}

impl Rescue for () {}

type BusySince = Mutex<Option<Instant>>;

pub struct Watchdog {
    signalled: Arc<AtomicBool>,
    busy_since: Arc<BusySince>,
}

impl Watchdog {
    pub fn start(rescue: impl Rescue) -> Result<Self, Error> {
        let watchdog = Self { signalled: Arc::default(), busy_since: Arc::default() };
        #[cfg(unix)]
        let hang_up = [signal_hook::consts::SIGHUP];
        #[cfg(not(unix))]
        let hang_up = [];
        for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&hang_up) {
            signal_hook::flag::register(signal, watchdog.signalled.clone())
                .map_err(|cause| Error::file("signals", &cause))?;
        }
        let (signalled, busy_since) = (watchdog.signalled.clone(), Arc::downgrade(&watchdog.busy_since));
        std::thread::spawn(move || watch(&signalled, &busy_since, rescue));
        Ok(watchdog)
    }

    pub fn is_signalled(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
    }

    /// Says whether the main loop is at work, or about to sleep.
    pub fn set_busy(&self, busy: bool) {
        if let Ok(mut since) = self.busy_since.lock() {
            *since = busy.then(Instant::now);
        }
    }
}

/// Ends when the watchdog is dropped.
fn watch(signalled: &AtomicBool, busy_since: &Weak<BusySince>, mut rescue: impl Rescue) {
    while let Some(since) = busy_since.upgrade().and_then(|since| since.lock().ok().map(|since| *since)) {
        let stuck = since.map(|since| since.elapsed()).filter(|&busy| busy > ROUND);
        if stuck.is_some_and(|stuck| {
            (stuck > GRACE && signalled.load(Ordering::Relaxed)) || rescue.while_stuck(stuck)
        }) {
            rescue.before_exit();
            std::process::exit(0);
        }
        std::thread::sleep(if stuck.is_some() { STUCK_ROUND } else { ROUND });
    }
}
