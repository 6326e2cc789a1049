//! One socket that never blocks, with its telnet state and its unsent output.

use super::call_log::LoggedCall;
use super::limiter::Permit;
use super::limits::Timer;
use super::telnet::{self, Telnet};
use super::urgent;
use mio::net::TcpStream;
use std::io::{ErrorKind, Read, Write};
use std::time::{Duration, Instant};

/// So much is read from one socket before the others get their turn.
const READ_SIZE: usize = 4096;
/// A far end that leaves this much unread, beyond what the system holds, is dropped.
const LARGEST_BACKLOG: usize = 256 << 10;
/// How long the last words on a line may take to be accepted.
const LINGER: Duration = Duration::from_secs(5);

/// A far end that has vanished without a word is found out only by writing to it.
const PROBE_INTERVAL: Duration = Duration::from_secs(60);

/// A recorded line is read no faster than a serial port at 115,200 baud, after a first burst.
const RECORDED_BYTES_PER_SECOND: u32 = 11_520;
const RECORDED_BURST: Duration = Duration::from_secs(5);
/// What a recording spends on each arrival, beside its bytes.
const ARRIVAL_COST: usize = 32;

pub enum Arrival {
    Data(Vec<u8>),
    /// The far end sends no more.
    End,
}

/// What is kept of a caller who has rung in.
pub struct Admission {
    pub _permit: Permit,
    pub timer: Timer,
    pub log: LoggedCall,
}

pub struct Connection {
    pub admission: Option<Admission>,
    pub stream: TcpStream,
    telnet: Telnet,
    unsent: Vec<u8>,
    last_sent: Instant,
    /// Set by the poll, and cleared once a read finds nothing.
    pub may_read: bool,
    /// The machine or the recording has no room just now, so the far end has to wait.
    pub is_held: bool,
    /// When all that has been read would have arrived at the recorded rate.
    paid_until: Instant,
    /// What the machine has been told of [`Telnet::echoes_itself`].
    echoes_itself: bool,
    pub has_ended: bool,
    /// Why the connection is of no more use, once it is.
    pub failure: Option<String>,
    /// When the machine hung up.
    pub hung_up: Option<Instant>,
}

/// An error's text without the system's number.
pub fn reason(error: &std::io::Error) -> String {
    crate::error::describe(error)
}

impl Connection {
    pub fn dialled(stream: TcpStream) -> Self {
        stream.set_nodelay(true).ok();
        urgent::keep_in_line(&stream);
        let (telnet, unsent) = (Telnet::default(), Vec::new());
        Self {
            admission: None,
            stream,
            telnet,
            unsent,
            last_sent: Instant::now(),
            may_read: true,
            is_held: false,
            paid_until: Instant::now(),
            echoes_itself: false,
            has_ended: false,
            failure: None,
            hung_up: None,
        }
    }

    pub fn answered(stream: TcpStream, admission: Admission) -> Self {
        let (telnet, unsent) = (Telnet::answering(), telnet::GREETING.into());
        Self { admission: Some(admission), telnet, unsent, ..Self::dialled(stream) }
    }

    /// The name that a door has given its caller, once.
    pub fn take_user(&mut self) -> Option<String> {
        let name = self.telnet.user.take()?;
        let name = crate::cp437::decode(&name);
        self.admission.as_ref()?.log.write(format!("is {name}"));
        Some(name)
    }

    /// Gives up on a caller who has passed a limit.
    pub fn check_limits(&mut self, now: Instant) {
        let timeout = self.admission.as_ref().and_then(|admission| admission.timer.expired());
        if let Some(timeout) = timeout.filter(|_| self.hung_up.is_none()) {
            self.write(&timeout.hang_up_message(), now);
            self.failure = Some(timeout.reason().into());
        }
    }

    pub fn is_flooding(&self) -> bool {
        self.paid_until > Instant::now() + RECORDED_BURST
    }

    /// Whether the far end now echoes for itself, if that has changed since the last call.
    pub fn take_echo_change(&mut self) -> Option<bool> {
        let now = self.telnet.echoes_itself();
        (std::mem::replace(&mut self.echoes_itself, now) != now).then_some(now)
    }

    pub fn read(&mut self) -> Option<Arrival> {
        if !self.may_read || self.is_held {
            return None;
        }
        self.telnet.is_synching |= urgent::is_pending(&self.stream);
        let mut buffer = [0; READ_SIZE];
        match self.stream.read(&mut buffer) {
            Ok(0) => {
                self.may_read = false;
                let is_news = !std::mem::replace(&mut self.has_ended, true);
                return is_news.then_some(Arrival::End);
            }
            Ok(count) => {
                let cost = Duration::from_secs((count + ARRIVAL_COST) as u64) / RECORDED_BYTES_PER_SECOND;
                self.paid_until = self.paid_until.max(Instant::now()) + cost;
                let data = self.telnet.decode(&buffer[..count], &mut self.unsent);
                if let Some(admission) = self.admission.as_mut().filter(|_| !data.is_empty()) {
                    admission.timer.reset_idle();
                }
                return (!data.is_empty()).then_some(Arrival::Data(data));
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => self.may_read = false,
            Err(error) => self.failure = Some(reason(&error)),
        }
        None
    }

    /// Sends `data` after all that still waits, as far as the socket takes it.
    pub fn write(&mut self, data: &[u8], now: Instant) {
        telnet::encode(data, &mut self.unsent);
        if self.telnet.is_spoken && now - self.last_sent >= PROBE_INTERVAL {
            self.unsent.extend(telnet::PROBE);
        }
        if !self.unsent.is_empty() {
            self.last_sent = now;
        }
        while !self.unsent.is_empty() && self.failure.is_none() {
            match self.stream.write(&self.unsent) {
                Ok(0) => break,
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => self.failure = Some(reason(&error)),
            }
        }
        if self.unsent.len() > LARGEST_BACKLOG {
            self.failure = Some("the far end does not read".into());
        }
    }

    /// Whether the machine has hung up and nothing more can be done for the far end.
    ///
    /// Closing a socket with unread input would reset it, and lose the last words.
    pub fn is_finished(&self) -> bool {
        let is_quiet = self.unsent.is_empty() && !self.may_read;
        self.hung_up.is_some_and(|since| is_quiet || since.elapsed() >= LINGER)
    }
}
