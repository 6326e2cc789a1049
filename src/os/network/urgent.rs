//! TCP urgent data, which a telnet client sends to discard its earlier input.

use mio::net::TcpStream;

/// Sets `SO_OOBINLINE`. Without it the system removes the urgent byte, which is half of a telnet command.
#[cfg(unix)]
pub fn keep_in_line(stream: &impl std::os::fd::AsFd) {
    rustix::net::sockopt::set_socket_oobinline(stream, true).ok();
}

/// Whether an urgent byte has yet to be read.
#[cfg(unix)]
pub fn is_pending(stream: &TcpStream) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let mut entries = [PollFd::new(stream, PollFlags::PRI)];
    poll(&mut entries, Some(&Timespec::default())).is_ok() && entries[0].revents().contains(PollFlags::PRI)
}

#[cfg(not(unix))]
pub fn keep_in_line<T>(_: &T) {}

#[cfg(not(unix))]
pub fn is_pending(_: &TcpStream) -> bool {
    false
}
