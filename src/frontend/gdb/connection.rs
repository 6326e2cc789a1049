//! The socket, and the protocol's state. It serves one GDB, once.

use super::target::Stub;
use crate::Error;
use crate::os::network::with_default_host;
use crate::os::streams::notify;
use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as Protocol;
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason as Reason};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

/// gdbstub writes a byte at a time.
pub struct Sender(BufWriter<TcpStream>);

impl Connection for Sender {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.0.write_all(&[byte])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

enum State {
    Listening(TcpListener),
    Connected(TcpStream, Protocol<'static, Stub, Sender>),
    Closed { was_killed: bool },
}

pub struct Server {
    state: State,
    is_interrupted: bool,
}

/// `None` if nothing has come in that time.
fn read_within(stream: &mut TcpStream, patience: Duration, buffer: &mut [u8]) -> io::Result<Option<usize>> {
    stream.set_read_timeout(Some(patience).filter(|patience| !patience.is_zero()))?;
    stream.set_nonblocking(patience.is_zero())?;
    let read = stream.read(buffer);
    stream.set_nonblocking(false)?;
    match read {
        Err(cause)
            if matches!(
                cause.kind(),
                ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
            ) =>
        {
            Ok(None)
        }
        read => read.map(Some),
    }
}

impl Server {
    /// A port alone, also after a colon as GDB writes it, is on this host's loopback address.
    pub fn listen(address: &str) -> Result<Self, Error> {
        let listen = || {
            let listener =
                TcpListener::bind(with_default_host(address.strip_prefix(':').unwrap_or(address)))?;
            listener.set_nonblocking(true)?;
            notify(format!("waiting for GDB on {}", listener.local_addr()?));
            Ok(listener)
        };
        let listener =
            listen().map_err(|cause| Error::file(format!("--gdb {address}"), &cause).into_usage())?;
        Ok(Self { state: State::Listening(listener), is_interrupted: false })
    }

    pub fn is_connected(&self) -> bool {
        matches!(self.state, State::Connected(..))
    }

    pub fn has_closed(&self) -> bool {
        matches!(self.state, State::Closed { .. })
    }

    pub fn was_killed(&self) -> bool {
        matches!(self.state, State::Closed { was_killed: true })
    }

    /// Whether the user has pressed Ctrl+C in GDB since the last call. GDB has been told that the machine stops.
    pub fn take_interrupt(&mut self) -> bool {
        std::mem::take(&mut self.is_interrupted)
    }

    /// Takes the protocol to its next state. After an error, the connection is closed.
    fn change<E: std::fmt::Display>(
        &mut self,
        next: impl FnOnce(Protocol<'static, Stub, Sender>) -> Result<Protocol<'static, Stub, Sender>, E>,
    ) {
        self.state = match std::mem::replace(&mut self.state, State::Closed { was_killed: false }) {
            State::Connected(stream, protocol) => match next(protocol) {
                Ok(Protocol::Disconnected(end)) => {
                    State::Closed { was_killed: end.get_reason() == DisconnectReason::Kill }
                }
                Ok(protocol) => State::Connected(stream, protocol),
                Err(cause) => {
                    notify(format!("the connection to GDB has failed: {cause}"));
                    State::Closed { was_killed: false }
                }
            },
            other => other,
        };
    }

    /// If the program has ended before GDB has come, there is nothing to wait for.
    pub fn report(&mut self, stub: &mut Stub, reason: Reason<u32>) {
        if !self.is_connected() && matches!(reason, Reason::Exited(_) | Reason::Terminated(_)) {
            self.state = State::Closed { was_killed: false };
        }
        self.change(|protocol| match protocol {
            Protocol::Running(running) => running.report_stop(stub, reason),
            other => Ok(other),
        });
    }

    /// Waits at most `patience` for GDB to connect or to send something, and answers it.
    pub fn receive(&mut self, stub: &mut Stub, patience: Duration) {
        let mut buffer = [0; 4_096];
        match &mut self.state {
            State::Listening(listener) => match listener.accept() {
                Ok((stream, _)) => {
                    self.state = connect(stream, stub).unwrap_or(State::Closed { was_killed: false })
                }
                Err(_) => std::thread::sleep(patience),
            },
            State::Connected(stream, _) => match read_within(stream, patience, &mut buffer) {
                Ok(None) => {}
                Ok(Some(length @ 1..)) => {
                    for &byte in &buffer[..length] {
                        self.take_byte(stub, byte);
                    }
                }
                _ => self.state = State::Closed { was_killed: false },
            },
            State::Closed { .. } => {}
        }
    }

    fn take_byte(&mut self, stub: &mut Stub, byte: u8) {
        let mut is_interrupted = false;
        self.change(|protocol| {
            let next = match protocol {
                Protocol::Idle(idle) => idle.incoming_data(stub, byte)?,
                Protocol::Running(running) => running.incoming_data(stub, byte)?,
                other => other,
            };
            let Protocol::CtrlCInterrupt(interrupt) = next else { return Ok(next) };
            is_interrupted = true;
            interrupt.interrupt_handled(stub, Some(Reason::Signal(Signal::SIGINT)))
        });
        self.is_interrupted |= is_interrupted;
        // A request that an earlier Ctrl+C has cancelled is answered already.
        if let State::Connected(_, Protocol::Idle(_)) = self.state {
            stub.request = None;
        }
        // The acknowledgement of a request is not followed by an answer until the machine stops.
        if let State::Connected(_, Protocol::Running(running)) = &mut self.state {
            running.borrow_conn().flush().ok();
        }
    }
}

fn connect(stream: TcpStream, stub: &mut Stub) -> Option<State> {
    stream.set_nodelay(true).ok()?;
    let sender = Sender(BufWriter::new(stream.try_clone().ok()?));
    Some(State::Connected(stream, GdbStub::new(sender).run_state_machine(stub).ok()?))
}
