//! Sleeping until there is input.

use std::time::Duration;

/// A file descriptor.
#[cfg(unix)]
pub type Descriptor = i32;
/// A handle, or [`MESSAGES`].
#[cfg(windows)]
pub type Descriptor = usize;
/// Stands for the messages of this thread's windows.
#[cfg(windows)]
pub const MESSAGES: Descriptor = 0;

/// With no descriptor to wait on, input is polled this often.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

/// Waits until one of `descriptors` is readable, a signal arrives, or `limit` has passed. Returns whether a
/// descriptor is readable.
pub fn until_readable(descriptors: &[Descriptor], limit: Duration) -> bool {
    if descriptors.is_empty() {
        std::thread::sleep(limit.min(POLL_INTERVAL));
        return false;
    }
    wait(descriptors, limit.as_micros().div_ceil(1_000) as u32)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no poll")]
fn wait(descriptors: &[Descriptor], millis: u32) -> bool {
    let mut entries: Vec<_> =
        descriptors.iter().map(|&fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
    // SAFETY: the pointer and the count describe `entries`, which outlives the call.
    unsafe { libc::poll(entries.as_mut_ptr(), entries.len() as libc::nfds_t, millis as libc::c_int) > 0 }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot wait for a message or a console")]
fn wait(descriptors: &[Descriptor], millis: u32) -> bool {
    use windows_sys::Win32::Foundation::HANDLE;
    use windows_sys::Win32::Media::timeBeginPeriod;
    use windows_sys::Win32::UI::WindowsAndMessaging::{
        MWMO_INPUTAVAILABLE, MsgWaitForMultipleObjectsEx, QS_ALLINPUT,
    };

    // A wait would otherwise last a multiple of 15.6 ms, which is longer than a frame.
    static HAS_FINE_CLOCK: std::sync::Once = std::sync::Once::new();
    // SAFETY: it takes an integer, and its effect ends with the process.
    HAS_FINE_CLOCK.call_once(|| _ = unsafe { timeBeginPeriod(1) });
    let handles =
        Vec::from_iter(descriptors.iter().filter(|&&one| one != MESSAGES).map(|&one| one as HANDLE));
    let (count, messages) =
        (handles.len() as u32, if descriptors.contains(&MESSAGES) { QS_ALLINPUT } else { 0 });
    // SAFETY: the pointer and the count describe `handles`, which outlives the call.
    unsafe {
        MsgWaitForMultipleObjectsEx(count, handles.as_ptr(), millis, messages, MWMO_INPUTAVAILABLE) <= count
    }
}
