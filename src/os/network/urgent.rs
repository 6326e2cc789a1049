//! TCP's urgent data, with which a telnet client says that what it sent before no longer counts.

pub use platform::{is_pending, keep_in_line};

#[cfg(unix)]
mod platform {
    use mio::net::TcpStream;
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    /// Otherwise the system takes the urgent byte out of the stream, and half of a command with it.
    pub fn keep_in_line(stream: &impl std::os::fd::AsFd) {
        rustix::net::sockopt::set_socket_oobinline(stream, true).ok();
    }

    /// Whether an urgent byte has yet to be read.
    pub fn is_pending(stream: &TcpStream) -> bool {
        let mut entries = [PollFd::new(stream, PollFlags::PRI)];
        poll(&mut entries, Some(&Timespec::default())).is_ok()
            && entries[0].revents().contains(PollFlags::PRI)
    }
}

#[cfg(not(unix))]
mod platform {
    use mio::net::TcpStream;

    pub fn keep_in_line<T>(_: &T) {}

    pub fn is_pending(_: &TcpStream) -> bool {
        false
    }
}
