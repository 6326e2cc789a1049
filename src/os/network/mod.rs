//! Connects a machine's serial lines to TCP, for incoming and outgoing calls.

pub mod call_log;
mod connection;
pub mod limiter;
pub mod limits;
pub mod telnet;
mod urgent;

pub use urgent::keep_in_line as keep_urgent_data_in_line;

use crate::error::{Error, describe};
use crate::hardware::clock::Time;
use crate::machine::{Input, Machine};
use crate::pc::line::{FIRST_DIALLED, LineEvent, LineId};
use crate::session::Session;
use call_log::CallLog;
use connection::{Connection, IncomingCall};
use limiter::{CallLimiter, MAX_CALLERS};
use limits::Limits;
use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token, Waker};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// At most this many calls are accepted before existing connections get their turn.
const ACCEPTS_AT_ONCE: usize = 16;
const DIAL_TIMEOUT: Duration = Duration::from_secs(15);
/// Shorter than both the lag that the pacer can make up and the grace period after a signal.
const MAX_WAIT: Duration = Duration::from_millis(250);
/// How often a paused connection is checked.
const PAUSE_POLL_INTERVAL: Duration = Duration::from_millis(100);
const LISTENER: Token = Token(0);
const WAKER: Token = Token(usize::MAX);

type Dialled = (LineId, io::Result<std::net::TcpStream>);

pub struct Network {
    poll: Poll,
    events: Events,
    /// Whether [`Self::wait`] has already asked the system what is ready.
    has_polled: bool,
    waker: Arc<Waker>,
    listener: Option<TcpListener>,
    may_accept: bool,
    limiter: CallLimiter,
    /// The limits, and the machine's speed relative to real time.
    limits: (Limits, f64),
    log: CallLog,
    connections: BTreeMap<LineId, Connection>,
    last_caller: LineId,
    dialled: (mpsc::Sender<Dialled>, mpsc::Receiver<Dialled>),
}

/// Adds the loopback address to a bare port number.
pub fn with_default_host(address: &str) -> String {
    address.parse::<u16>().map_or_else(|_| address.into(), |port| format!("127.0.0.1:{port}"))
}

pub fn listen_on(address: &str, poll: &Poll) -> Result<TcpListener, Error> {
    let listen = || -> io::Result<TcpListener> {
        let mut found = with_default_host(address).to_socket_addrs()?;
        let mut listener = TcpListener::bind(found.next().ok_or(ErrorKind::AddrNotAvailable)?)?;
        poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
        Ok(listener)
    };
    listen().map_err(|cause| match cause.kind() {
        ErrorKind::InvalidInput => {
            Error::usage(format!("--listen takes an address such as 127.0.0.1:2323, not {address:?}"))
        }
        _ => Error::file(format!("cannot listen on {address}"), &cause),
    })
}

pub fn connect(address: &str) -> io::Result<std::net::TcpStream> {
    let mut outcome = Err(ErrorKind::AddrNotAvailable.into());
    for candidate in address.to_socket_addrs()? {
        outcome = outcome.or_else(|_| std::net::TcpStream::connect_timeout(&candidate, DIAL_TIMEOUT));
    }
    outcome.and_then(|stream| stream.set_nonblocking(true).map(|()| stream))
}

impl Network {
    /// Answers callers on `listen`, if given: `HOST:PORT`, or a port on loopback.
    pub fn new(listen: Option<&str>) -> Result<Self, Error> {
        let failure = |cause: io::Error| Error::file("the network", &cause);
        let poll = Poll::new().map_err(failure)?;
        let waker = Arc::new(Waker::new(poll.registry(), WAKER).map_err(failure)?);
        Ok(Self {
            listener: listen.map(|address| listen_on(address, &poll)).transpose()?,
            poll,
            events: Events::with_capacity(2 * MAX_CALLERS),
            has_polled: false,
            waker,
            may_accept: false,
            limiter: CallLimiter::default(),
            limits: (Limits::default(), 1.0),
            log: CallLog::default(),
            connections: BTreeMap::new(),
            last_caller: 0,
            dialled: mpsc::channel(),
        })
    }

    /// Sets the limits and the log for incoming calls. `speed` is the machine's speed relative to real time.
    pub fn set_limits(&mut self, limiter: CallLimiter, limits: Limits, speed: f64, log: CallLog) {
        self.limiter = limiter;
        self.limits = (limits, speed);
        self.log = log;
    }

    pub fn has_connections(&self) -> bool {
        !self.connections.is_empty()
    }

    /// Where callers are answered, with the real port if 0 was asked for.
    pub fn address(&self) -> Option<SocketAddr> {
        self.listener.as_ref()?.local_addr().ok()
    }

    /// Whether [`Self::exchange`] has work left that no new event will announce.
    pub fn has_backlog(&self) -> bool {
        self.may_accept
            || self.connections.values().any(|connection| connection.may_read && !connection.is_paused)
    }

    /// Sleeps for at most `limit`, or until a socket is ready or a signal arrives.
    fn wait(&mut self, limit: Duration) {
        let is_any_paused = self.connections.values().any(|connection| connection.is_paused);
        let limit = limit.min(if is_any_paused { PAUSE_POLL_INTERVAL } else { MAX_WAIT });
        let limit = if self.has_backlog() { Duration::ZERO } else { limit };
        self.has_polled = true;
        if self.poll.poll(&mut self.events, Some(limit)).is_err() {
            return;
        }
        for event in &self.events {
            self.may_accept |= event.token() == LISTENER;
            let connection = event.token().0.try_into().ok().and_then(|id| self.connections.get_mut(&id));
            if let Some(connection) = connection {
                connection.may_read |= event.is_readable() || event.is_read_closed();
                if event.is_error() {
                    connection.failure = Some("the connection was reset".into());
                }
            }
        }
    }

    /// One iteration for a machine without a display. Sleeps until the machine or a line needs attention,
    /// then runs the machine up to the host's clock, but not beyond `limit`.
    pub fn run_round(&mut self, session: &mut Session, limit: Time) -> Result<(), Error> {
        self.exchange(session)?;
        self.wait(session.time_until(session.machine.next_event().min(limit)));
        session.catch_up(limit)?;
        self.exchange(session)
    }

    /// Accepts, dials, reads, writes and closes, as far as that is possible without waiting.
    pub fn exchange(&mut self, session: &mut Session) -> Result<(), Error> {
        if !self.has_polled {
            self.wait(Duration::ZERO);
        }
        self.has_polled = false;
        self.accept(session)?;
        self.dial(session)?;
        for (&id, connection) in &mut self.connections {
            let is_congested = session.machine.is_line_congested(id)
                || (session.is_recorded() && connection.exceeds_rate_limit());
            connection.is_paused = is_congested && connection.hung_up.is_none();
            let received = connection.read(id);
            if connection.hung_up.is_some() {
                continue;
            }
            let echo = connection.take_echo_change().map(|echoes_itself| LineEvent::Echo(id, !echoes_itself));
            let user = connection.take_user().map(|name| LineEvent::User(id, name));
            for event in [echo, user, received].into_iter().flatten() {
                session.input(Input::Line(event))?;
            }
        }
        self.write(&mut session.machine);
        self.close(session)
    }

    fn accept(&mut self, session: &mut Session) -> Result<(), Error> {
        for _ in 0..ACCEPTS_AT_ONCE {
            let Some(listener) = self.listener.as_ref().filter(|_| self.may_accept) else { break };
            match listener.accept() {
                Ok((stream, address)) => self.answer(stream, address, session)?,
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(_) => self.may_accept = false,
            }
        }
        Ok(())
    }

    fn answer(
        &mut self,
        mut stream: TcpStream,
        address: SocketAddr,
        session: &mut Session,
    ) -> Result<(), Error> {
        let Some(_permit) = self.limiter.answer(&mut stream, address, &self.log) else { return Ok(()) };
        self.last_caller = self.last_caller % (FIRST_DIALLED - 1) + 1;
        let (limits, speed) = self.limits;
        let log = self.log.begin(format!("line {} {address}", self.last_caller));
        let incoming = IncomingCall { _permit, timer: limits.start(speed), log };
        self.open(self.last_caller, Connection::answered(stream, incoming), session)
    }

    fn open(&mut self, id: LineId, mut connection: Connection, session: &mut Session) -> Result<(), Error> {
        let interest = Interest::READABLE | Interest::WRITABLE;
        let registered = self.poll.registry().register(&mut connection.stream, Token(id as usize), interest);
        connection.failure = registered.err().as_ref().map(describe);
        self.connections.insert(id, connection);
        session.input(Input::Line(LineEvent::Opened(id)))
    }

    /// Looking up a name can block, so each call is placed by a thread of its own.
    fn dial(&mut self, session: &mut Session) -> Result<(), Error> {
        for (id, address) in session.machine.take_dial_requests() {
            let (results, waker) = (self.dialled.0.clone(), self.waker.clone());
            std::thread::spawn(move || {
                results.send((id, connect(&address))).ok();
                waker.wake().ok();
            });
        }
        while let Ok((id, outcome)) = self.dialled.1.try_recv() {
            let is_wanted = session.machine.is_line_in_use(id);
            match outcome {
                _ if !is_wanted => {}
                Ok(stream) => self.open(id, Connection::dialled(TcpStream::from_std(stream)), session)?,
                Err(error) => session.input(Input::Line(LineEvent::Closed(id, describe(&error))))?,
            }
        }
        Ok(())
    }

    fn write(&mut self, machine: &mut Machine) {
        let now = Instant::now();
        for (&id, connection) in &mut self.connections {
            if !machine.is_line_in_use(id) {
                connection.hung_up.get_or_insert(now);
            }
            connection.write(&machine.take_line_output(id), now);
            connection.check_limits(now);
        }
        machine.remove_closed_lines();
    }

    fn close(&mut self, session: &mut Session) -> Result<(), Error> {
        let is_over = |_: &LineId, connection: &mut Connection| {
            connection.failure.is_some() || connection.is_finished()
        };
        for (id, mut connection) in self.connections.extract_if(.., is_over) {
            self.poll.registry().deregister(&mut connection.stream).ok();
            if let Some(incoming) = &connection.incoming {
                let usual = if connection.has_ended { "the caller hung up" } else { "the program hung up" };
                incoming.log.end(connection.failure.as_deref().unwrap_or(usual));
            }
            if let (Some(failure), None) = (connection.failure, connection.hung_up) {
                session.input(Input::Line(LineEvent::Closed(id, failure)))?;
            }
        }
        Ok(())
    }
}

/// The descriptor is readable when [`Network::exchange`] has new work.
#[cfg(unix)]
impl std::os::fd::AsRawFd for Network {
    fn as_raw_fd(&self) -> std::os::fd::RawFd {
        self.poll.as_raw_fd()
    }
}
