//! One socket that never blocks, with its telnet state and its unsent output.

use super::call_log::LoggedCall;
use super::limiter::Permit;
use super::limits::Timer;
use super::telnet::{self, Telnet};
use super::urgent;
use crate::error::describe;
use crate::pc::line::{LineEvent, LineId};
use mio::net::TcpStream;
use std::io::{ErrorKind, Read, Write};
use std::time::{Duration, Instant};

/// At most this much is read from one socket before the others get their turn.
const READ_SIZE: usize = 4096;
/// A peer is dropped once this much output is queued beyond the system's buffer.
const MAX_UNSENT_BYTES: usize = 256 << 10;
/// How long the remaining output may take to be sent after a hang-up.
const LINGER: Duration = Duration::from_secs(5);

/// A peer that vanished without closing the connection is detected only by writing to it.
const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(60);

/// A recorded line is read no faster than a serial port at 115,200 baud, after a first burst.
const RECORDED_BYTES_PER_SECOND: u32 = 11_520;
const RECORDED_BURST: Duration = Duration::from_secs(5);
/// The overhead in a recording of each read, in bytes.
const READ_OVERHEAD: usize = 32;

/// The state that only incoming calls have.
pub struct IncomingCall {
    pub _permit: Permit,
    pub timer: Timer,
    pub log: LoggedCall,
}

pub struct Connection {
    pub incoming: Option<IncomingCall>,
    pub stream: TcpStream,
    telnet: Telnet,
    unsent: Vec<u8>,
    last_sent: Instant,
    /// Set by the poll, and cleared once a read finds nothing.
    pub may_read: bool,
    /// Reading is paused because the machine's buffer is full or the recording's rate limit is exceeded.
    pub is_paused: bool,
    /// When the data read so far would have finished arriving at the rate limit.
    drained_at: Instant,
    /// The value of [`Telnet::echoes_itself`] last reported to the machine.
    echoes_itself: bool,
    pub has_ended: bool,
    /// Why the connection failed, if it has.
    pub failure: Option<String>,
    /// When the machine hung up.
    pub hung_up: Option<Instant>,
}

impl Connection {
    pub fn dialled(stream: TcpStream) -> Self {
        stream.set_nodelay(true).ok();
        urgent::keep_in_line(&stream);
        Self {
            incoming: None,
            stream,
            telnet: Telnet::default(),
            unsent: Vec::new(),
            last_sent: Instant::now(),
            may_read: true,
            is_paused: false,
            drained_at: Instant::now(),
            echoes_itself: false,
            has_ended: false,
            failure: None,
            hung_up: None,
        }
    }

    pub fn answered(stream: TcpStream, incoming: IncomingCall) -> Self {
        let (telnet, unsent) = (Telnet::answering(), telnet::GREETING.into());
        Self { incoming: Some(incoming), telnet, unsent, ..Self::dialled(stream) }
    }

    /// Takes the caller's name, if a door has sent one.
    pub fn take_user(&mut self) -> Option<String> {
        let name = self.telnet.user.take()?;
        let name = crate::cp437::decode(&name);
        self.incoming.as_ref()?.log.write(format!("is {name}"));
        Some(name)
    }

    /// Hangs up on a caller who has exceeded the time or idle limit.
    pub fn check_limits(&mut self, now: Instant) {
        let timeout = self.incoming.as_ref().and_then(|incoming| incoming.timer.expired());
        if let Some(timeout) = timeout.filter(|_| self.hung_up.is_none()) {
            self.write(&timeout.hang_up_message(), now);
            self.failure = Some(timeout.reason().into());
        }
    }

    pub fn exceeds_rate_limit(&self) -> bool {
        self.drained_at > Instant::now() + RECORDED_BURST
    }

    /// Whether the peer echoes locally, if that has changed since the last call.
    pub fn take_echo_change(&mut self) -> Option<bool> {
        let now = self.telnet.echoes_itself();
        (std::mem::replace(&mut self.echoes_itself, now) != now).then_some(now)
    }

    /// Returns the data that has come, or the news that the peer has closed its side.
    pub fn read(&mut self, id: LineId) -> Option<LineEvent> {
        if !self.may_read || self.is_paused {
            return None;
        }
        self.telnet.is_synching |= urgent::is_pending(&self.stream);
        let mut buffer = [0; READ_SIZE];
        match self.stream.read(&mut buffer) {
            Ok(0) => {
                self.may_read = false;
                let is_first = !std::mem::replace(&mut self.has_ended, true);
                return is_first.then_some(LineEvent::Closed(id, String::new()));
            }
            Ok(count) => {
                let cost = Duration::from_secs((count + READ_OVERHEAD) as u64) / RECORDED_BYTES_PER_SECOND;
                self.drained_at = self.drained_at.max(Instant::now()) + cost;
                let data = self.telnet.decode(&buffer[..count], &mut self.unsent);
                if let Some(incoming) = self.incoming.as_mut().filter(|_| !data.is_empty()) {
                    incoming.timer.reset_idle();
                }
                return (!data.is_empty()).then_some(LineEvent::Received(id, data));
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => self.may_read = false,
            Err(error) => self.failure = Some(describe(&error)),
        }
        None
    }

    /// Queues `data`, and sends as much of the queue as the socket accepts.
    pub fn write(&mut self, data: &[u8], now: Instant) {
        telnet::encode(data, &mut self.unsent);
        if self.telnet.has_negotiated && now - self.last_sent >= KEEPALIVE_INTERVAL {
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
                Err(error) => self.failure = Some(describe(&error)),
            }
        }
        if self.unsent.len() > MAX_UNSENT_BYTES {
            self.failure = Some("the far end does not read".into());
        }
    }

    /// Whether the machine has hung up and the socket can be closed.
    ///
    /// Closing a socket with unread input would reset it and lose the final output.
    pub fn is_finished(&self) -> bool {
        let is_quiet = self.unsent.is_empty() && !self.may_read;
        self.hung_up.is_some_and(|since| is_quiet || since.elapsed() >= LINGER)
    }
}
