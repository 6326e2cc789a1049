//! The one way in which a run is ended from outside.
//!
//! A signal only asks. `Session` notices between two slices of time, and the front end unwinds as from any
//! error. If that takes too long, or a library calls `exit`, every [`ExitGuard`] is still done.

use crate::error::{Error, ErrorKind};
use signal_hook::consts::TERM_SIGNALS;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

const ROUND: Duration = Duration::from_millis(50);
/// The time that a front end gets to end in good order.
const GRACE: Duration = Duration::from_millis(500);
/// A duty can be stuck too, on a terminal or a pipe that nobody reads.
const DUTY_PATIENCE: Duration = Duration::from_secs(2);

type Task = Mutex<Option<Box<dyn FnOnce() + Send>>>;

/// The signal that has come, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_SIGNAL_NORMAL: AtomicBool = AtomicBool::new(false);
/// Set where a signal is a hang-up: how much longer than usual the front end may take.
static HANG_UP_TIME: OnceLock<Duration> = OnceLock::new();
static TASKS: Mutex<Vec<Weak<Task>>> = Mutex::new(Vec::new());

/// A panic elsewhere is no reason to leave work undone.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Work that is done exactly once: when this is dropped, or before the process ends without dropping it.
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
        perform(&self.0);
    }
}

/// The lock is held throughout, so that a second caller waits for the work to be done.
fn perform(task: &Task) {
    let mut task = lock(task);
    if let Some(work) = task.take() {
        work();
    }
}

/// For a thread that is about to end or replace the process.
pub extern "C" fn run_exit_guards() {
    let tasks = std::mem::take(&mut *lock(&TASKS));
    let start = |task: Arc<Task>| std::thread::Builder::new().spawn(move || perform(&task)).ok();
    let workers: Vec<_> = tasks.iter().filter_map(Weak::upgrade).filter_map(start).collect();
    let started = Instant::now();
    while workers.iter().any(|worker| !worker.is_finished()) && started.elapsed() < DUTY_PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// For front ends that run until they are told to stop: there a signal is no failure.
pub fn treat_signals_as_success() -> Result<(), Error> {
    IS_SIGNAL_NORMAL.store(true, Ordering::Relaxed);
    watch()
}

/// For front ends with callers. A signal then stops no `Session`: they look for it with [`has_signal`], and
/// have `time` to let their programs save.
pub fn treat_signals_as_hang_up(time: Duration) -> Result<(), Error> {
    HANG_UP_TIME.get_or_init(|| time + GRACE);
    treat_signals_as_success()
}

pub fn has_signal() -> bool {
    signal().is_some()
}

fn are_signals_normal() -> bool {
    IS_SIGNAL_NORMAL.load(Ordering::Relaxed)
}

fn signal() -> Option<c_int> {
    Some(SIGNAL.load(Ordering::Relaxed) as c_int).filter(|&signal| signal != 0)
}

/// Fails once a signal has asked for the end.
pub fn check() -> Result<(), Error> {
    match signal().filter(|_| HANG_UP_TIME.get().is_none()) {
        Some(signal) => Err(Error::new("interrupted").with_kind(ErrorKind::Interrupted(signal as u8))),
        None => Ok(()),
    }
}

/// How a run went, given that a signal may have cut it short.
pub fn final_status(status: Result<u8, Error>) -> Result<u8, Error> {
    match check() {
        Ok(()) => status,
        Err(_) if are_signals_normal() => Ok(0),
        Err(interrupted) => Err(interrupted),
    }
}

/// Dies of the signal that cut the work short, if one did. Only then does a calling shell stop its loop.
pub fn reraise_signal() {
    if let Some(signal) = signal().filter(|_| !are_signals_normal()) {
        signal_hook::low_level::emulate_default_handler(signal).ok();
    }
}

/// Starts to listen for signals, once for the whole process. Until then a signal kills it at once.
pub fn watch() -> Result<(), Error> {
    static STARTED: OnceLock<Result<(), Error>> = OnceLock::new();
    STARTED.get_or_init(|| start_watching().map_err(|cause| Error::file("signals", &cause))).clone()
}

fn start_watching() -> std::io::Result<()> {
    #[cfg(unix)]
    unix::perform_duties_at_exit();
    #[cfg(unix)]
    let hang_up = Some(libc::SIGHUP).filter(|&signal| !unix::is_ignored(signal));
    #[cfg(windows)]
    let hang_up = None;
    for signal in TERM_SIGNALS.iter().copied().chain(hang_up) {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
    }
    std::thread::Builder::new().spawn(end_when_overdue).map(drop)
}

/// The main thread may be in a loop that never awaits, or waiting for standard input.
fn end_when_overdue() {
    while signal().is_none() {
        std::thread::sleep(ROUND);
    }
    std::thread::sleep(GRACE + HANG_UP_TIME.get().copied().unwrap_or_default());
    run_exit_guards();
    reraise_signal();
    signal_hook::low_level::exit(0);
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has neither atexit nor sigaction")]
mod unix {
    /// Xlib calls `exit` when it loses its server or its window.
    pub fn perform_duties_at_exit() {
        // SAFETY: the function takes no arguments, and lives as long as the process.
        unsafe { libc::atexit(super::run_exit_guards) };
    }

    /// As SIGHUP is under `nohup`.
    pub fn is_ignored(signal: libc::c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}
