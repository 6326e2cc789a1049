//! Opens the line to the caller: the standard streams, an address, or a socket inherited from the BBS.

use crate::Error;
use crate::frontend::bbs::call::link::Link;
use crate::frontend::bbs::call::peer::Peer;
use crate::os::network::telnet::Telnet;
use crate::os::network::{connect, with_default_host};
use crate::os::shutdown::ExitGuard;
use crossterm::terminal;
use std::fs::File;
use std::io::{self, IsTerminal};

pub enum LineSource {
    Standard,
    Address(String),
    Inherited(File),
}

impl LineSource {
    /// Opens the handle in DOOR32.SYS. A BBS that gives the door a terminal may still write a handle of its own there.
    pub fn inherited(handle: i32) -> Result<Self, Error> {
        const LAST_STANDARD_HANDLE: i32 = 2;
        match platform::socket(handle) {
            Some(socket) => Ok(Self::Inherited(socket)),
            None if handle <= LAST_STANDARD_HANDLE || io::stdin().is_terminal() => Ok(Self::Standard),
            None => Err(Error::usage(format!(
                "DOOR32.SYS:2: handle {handle} is no open socket; if the caller is on standard input and output, \
                 add --stdio"
            ))),
        }
    }

    /// Whether standard error may lead to the caller.
    pub fn may_be_standard(&self) -> bool {
        match self {
            Self::Standard => true,
            Self::Address(_) => false,
            Self::Inherited(socket) => platform::is_standard_error(socket),
        }
    }
}

pub struct Line {
    pub caller: Peer,
    pub shows_errors_to_caller: bool,
    _restorer: Option<ExitGuard>,
}

impl Line {
    pub fn open(source: LineSource, is_telnet: bool) -> Result<Self, Error> {
        let failure = |cause: io::Error| Error::file("the caller's line", &cause);
        let is_negotiated = matches!(source, LineSource::Inherited(_));
        let mut _restorer = None;
        let (link, shows_errors_to_caller) = match source {
            LineSource::Standard => {
                if io::stdin().is_terminal() {
                    _restorer = Some(ExitGuard::new(|| drop(terminal::disable_raw_mode()))?);
                    terminal::enable_raw_mode().map_err(failure)?;
                }
                platform::standard_link().map_err(failure)?
            }
            LineSource::Address(address) => {
                let socket = connect(&with_default_host(&address));
                let socket =
                    socket.map_err(|cause| Error::file(format!("cannot reach {address}"), &cause))?;
                (Link::over(socket).map_err(failure)?, false)
            }
            LineSource::Inherited(socket) => platform::socket_link(socket).map_err(failure)?,
        };
        let caller = match (is_telnet, is_negotiated) {
            (true, true) => Peer::by_telnet(link, Telnet::already_negotiated()),
            (true, false) => Peer::negotiating(link),
            (false, _) => Peer::raw(link),
        };
        Ok(Self { caller, shows_errors_to_caller, _restorer })
    }
}

#[cfg(unix)]
mod platform {
    use super::Link;
    use rustix::event::{PollFd, PollFlags, poll};
    use std::fs::File;
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::fd::{AsFd, FromRawFd};
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    /// A copy of the descriptor, if it is a socket.
    #[expect(unsafe_code, reason = "the standard library cannot take a descriptor by its number")]
    pub fn socket(handle: i32) -> Option<File> {
        // SAFETY: `fcntl` refuses a number that is not open, and otherwise makes a descriptor that nobody owns.
        let file = unsafe {
            let copy = libc::fcntl(handle, libc::F_DUPFD_CLOEXEC, 0);
            (copy >= 0).then(|| File::from_raw_fd(copy))?
        };
        file.metadata().ok()?.file_type().is_socket().then_some(file)
    }

    fn copy_of(stream: impl AsFd) -> io::Result<File> {
        Ok(stream.as_fd().try_clone_to_owned()?.into())
    }

    pub fn is_standard_error(file: &File) -> bool {
        let identity = |file: &File| file.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
        copy_of(io::stderr()).is_ok_and(|errors| identity(&errors) == identity(file))
    }

    /// Blocks until `act` succeeds. The BBS may have made the descriptor non-blocking, and shares that flag with us.
    fn when_ready(
        file: &File,
        readiness: PollFlags,
        mut act: impl FnMut(&File) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            match act(file) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    poll(&mut [PollFd::new(file, readiness)], None)?;
                }
                done => return done,
            }
        }
    }

    /// Also says whether standard error leads to the caller.
    fn link(input: File, output: File) -> io::Result<(Link, bool)> {
        let is_shared = is_standard_error(&output);
        let link = Link::new(
            move |buffer| when_ready(&input, PollFlags::IN, |mut file| file.read(buffer)),
            move |bytes| when_ready(&output, PollFlags::OUT, |mut file| file.write(bytes)),
        )?;
        Ok((link, is_shared))
    }

    pub fn standard_link() -> io::Result<(Link, bool)> {
        link(copy_of(io::stdin())?, copy_of(io::stdout())?)
    }

    pub fn socket_link(socket: File) -> io::Result<(Link, bool)> {
        link(socket.try_clone()?, socket)
    }
}

#[cfg(not(unix))]
mod platform {
    use super::Link;
    use std::fs::File;
    use std::io::{self, ErrorKind, IsTerminal, Read, Write};

    pub fn socket(_: i32) -> Option<File> {
        None
    }

    pub fn is_standard_error(_: &File) -> bool {
        false
    }

    pub fn standard_link() -> io::Result<(Link, bool)> {
        let write =
            |bytes: &[u8]| io::stdout().write(bytes).and_then(|count| io::stdout().flush().map(|()| count));
        Ok((Link::new(|buffer| io::stdin().read(buffer), write)?, io::stderr().is_terminal()))
    }

    pub fn socket_link(_: File) -> io::Result<(Link, bool)> {
        Err(ErrorKind::Unsupported.into())
    }
}
