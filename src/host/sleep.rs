//! Sleeping until there is input.

use std::time::Duration;

/// A Unix file descriptor.
pub type Descriptor = i32;

/// Where there is nothing to sleep on, input is looked for this often.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

/// Returns when one of `descriptors` can be read, a signal arrives, or `limit` has passed.
/// Says whether it was the first.
pub fn until_readable(descriptors: &[Descriptor], limit: Duration) -> bool {
    #[cfg(unix)]
    if !descriptors.is_empty() {
        let mut entries: Vec<_> =
            descriptors.iter().map(|&fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
        let millis = limit.as_micros().div_ceil(1_000) as libc::c_int;
        #[expect(unsafe_code, reason = "the standard library has no poll")]
        // SAFETY: the pointer and the count describe `entries`, which outlives the call.
        let ready = unsafe { libc::poll(entries.as_mut_ptr(), entries.len() as libc::nfds_t, millis) };
        return ready > 0;
    }
    std::thread::sleep(limit.min(POLL_INTERVAL));
    false
}
