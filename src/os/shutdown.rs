//! Signal handling and orderly shutdown.
//!
//! A signal only sets a flag. `Session` checks it between time slices, and the front end unwinds as for any
//! error. If that takes too long, or a library calls `exit`, every [`ExitGuard`] still runs.

use crate::error::{Error, ErrorKind};
use signal_hook::consts::TERM_SIGNALS;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a front end gets to shut down by itself.
const GRACE: Duration = Duration::from_millis(500);
/// How much longer it gets while it saves the user's work.
const SAVING_TIME: Duration = Duration::from_secs(10);
/// An exit guard can block too, on a terminal or a pipe that nobody reads.
const EXIT_GUARD_TIMEOUT: Duration = Duration::from_secs(2);

type Task = Mutex<Option<Box<dyn FnOnce() + Send>>>;

/// The signal received, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_SIGNAL_SUCCESS: AtomicBool = AtomicBool::new(false);
/// The extra grace period, set if signals are treated as a hang-up.
static HANG_UP_TIME: OnceLock<Duration> = OnceLock::new();
static IS_SAVING: AtomicBool = AtomicBool::new(false);
static TASKS: Mutex<Vec<Weak<Task>>> = Mutex::new(Vec::new());

/// Locks a mutex even if a panic has poisoned it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a closure exactly once: when dropped, or before the process exits without dropping it.
pub struct ExitGuard(Arc<Task>);

impl ExitGuard {
    pub fn new(work: impl FnOnce() + Send + 'static) -> Result<Self, Error> {
        watch()?;
        let task: Arc<Task> = Arc::new(Mutex::new(Some(Box::new(work))));
        let mut tasks = lock(&TASKS);
        tasks.retain(|task| task.strong_count() > 0);
        tasks.push(Arc::downgrade(&task));
        Ok(Self(task))
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        run_task(&self.0);
    }
}

/// The lock is held throughout, so that a second caller waits for the work to be done.
fn run_task(task: &Task) {
    let mut task = lock(task);
    if let Some(work) = task.take() {
        work();
    }
}

/// Runs all pending exit guards. Call this before ending or replacing the process.
pub extern "C" fn run_exit_guards() {
    let tasks = std::mem::take(&mut *lock(&TASKS));
    let start = |task: Arc<Task>| std::thread::Builder::new().spawn(move || run_task(&task)).ok();
    let workers: Vec<_> = tasks.iter().filter_map(Weak::upgrade).filter_map(start).collect();
    let started = Instant::now();
    while workers.iter().any(|worker| !worker.is_finished()) && started.elapsed() < EXIT_GUARD_TIMEOUT {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// For front ends that run until they are stopped, where a signal is not a failure.
pub fn treat_signals_as_success() -> Result<(), Error> {
    IS_SIGNAL_SUCCESS.store(true, Ordering::Relaxed);
    watch()
}

/// For front ends with callers. A signal then does not stop a `Session`. The front end polls [`has_signal`],
/// and has `time` to let its programs save.
pub fn treat_signals_as_hang_up(time: Duration) -> Result<(), Error> {
    HANG_UP_TIME.get_or_init(|| time + GRACE);
    treat_signals_as_success()
}

/// Runs `save`, and holds a forced exit back meanwhile.
pub fn while_saving(save: impl FnOnce()) {
    IS_SAVING.store(true, Ordering::Relaxed);
    save();
    IS_SAVING.store(false, Ordering::Relaxed);
}

pub fn has_signal() -> bool {
    signal().is_some()
}

fn is_signal_success() -> bool {
    IS_SIGNAL_SUCCESS.load(Ordering::Relaxed)
}

fn signal() -> Option<c_int> {
    Some(SIGNAL.load(Ordering::Relaxed) as c_int).filter(|&signal| signal != 0)
}

/// Fails once a termination signal has arrived.
pub fn check() -> Result<(), Error> {
    match signal().filter(|_| HANG_UP_TIME.get().is_none()) {
        Some(signal) => Err(Error::new("interrupted").with_kind(ErrorKind::Interrupted(signal as u8))),
        None => Ok(()),
    }
}

/// The run's result, allowing for a signal that may have interrupted it.
pub fn final_status(status: Result<u8, Error>) -> Result<u8, Error> {
    match check() {
        Ok(()) => status,
        Err(_) if is_signal_success() => Ok(0),
        Err(interrupted) => Err(interrupted),
    }
}

/// Kills the process with the signal that interrupted it, if any, so that a calling shell stops its loop.
pub fn reraise_signal() {
    if let Some(signal) = signal().filter(|_| !is_signal_success()) {
        signal_hook::low_level::emulate_default_handler(signal).ok();
    }
}

/// Installs the signal handlers, once per process. Until then a signal kills the process at once.
pub fn watch() -> Result<(), Error> {
    static STARTED: OnceLock<Result<(), Error>> = OnceLock::new();
    STARTED.get_or_init(|| start_watching().map_err(|cause| Error::file("signals", &cause))).clone()
}

fn start_watching() -> std::io::Result<()> {
    #[cfg(unix)]
    unix::run_exit_guards_at_exit();
    #[cfg(unix)]
    let hang_up = Some(libc::SIGHUP).filter(|&signal| !unix::is_ignored(signal));
    #[cfg(windows)]
    let hang_up = None;
    for signal in TERM_SIGNALS.iter().copied().chain(hang_up) {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    }
    std::thread::Builder::new().spawn(exit_after_grace_period).map(drop)
}

/// Forces the exit, since the main thread may be in a loop that never awaits, or blocked on standard input.
fn exit_after_grace_period() {
    while signal().is_none() {
        std::thread::sleep(POLL_INTERVAL);
    }
    std::thread::sleep(GRACE + HANG_UP_TIME.get().copied().unwrap_or_default());
    let deadline = Instant::now() + SAVING_TIME;
    while IS_SAVING.load(Ordering::Relaxed) && Instant::now() < deadline {
        std::thread::sleep(POLL_INTERVAL);
    }
    run_exit_guards();
    reraise_signal();
    signal_hook::low_level::exit(0);
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has neither atexit nor sigaction")]
mod unix {
    /// Xlib calls `exit` when it loses its server or its window.
    pub fn run_exit_guards_at_exit() {
        // SAFETY: the function takes no arguments, and lives as long as the process.
        unsafe { libc::atexit(super::run_exit_guards) };
    }

    /// For example, `nohup` ignores SIGHUP.
    pub fn is_ignored(signal: libc::c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}
