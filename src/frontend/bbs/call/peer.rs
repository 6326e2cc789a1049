//! The other end of a link, with or without telnet.

use super::link::Link;
use crate::os::network::telnet::{self, Telnet};
use crate::os::shutdown;
use std::time::{Duration, Instant};

/// With more than this many bytes unsent, the peer counts as stalled.
const LARGEST_BACKLOG: usize = 32 << 10;
/// With this many bytes unsent, replies to telnet negotiation are dropped.
const LARGEST_BACKLOG_OF_REPLIES: usize = 4 * LARGEST_BACKLOG;
/// How long [`Peer::flush`] waits for a peer that reads nothing.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(60);
/// The longest sleep. It is well below the lag that the session makes up for.
pub const LONGEST_WAIT: Duration = Duration::from_millis(250);

pub struct Peer {
    pub link: Link,
    telnet: Option<Telnet>,
    follows_return: bool,
}

impl Peer {
    pub fn raw(link: Link) -> Self {
        Self { link, telnet: None, follows_return: false }
    }

    /// Starts the telnet negotiation with a new client.
    pub fn negotiating(link: Link) -> Self {
        link.send([telnet::GREETING, telnet::BINARY_OFFER].concat());
        Self::by_telnet(link, Telnet::answering_in_binary())
    }

    pub fn by_telnet(link: Link, telnet: Telnet) -> Self {
        Self { telnet: Some(telnet), ..Self::raw(link) }
    }

    /// The next piece of data, if any has arrived.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        let chunk = self.link.receive()?;
        // More may be waiting, so the next sleep must end at once.
        std::thread::current().unpark();
        let Some(telnet) = &mut self.telnet else { return Some(chunk) };
        let mut replies = Vec::new();
        let mut data = telnet.decode(&chunk, &mut replies);
        if self.link.unsent() < LARGEST_BACKLOG_OF_REPLIES {
            self.link.send(replies);
        }
        if telnet.pads_return() {
            // Drops the NUL or LF that follows a CR.
            data.retain(|&byte| {
                let is_padding = self.follows_return && matches!(byte, 0 | b'\n');
                self.follows_return = byte == b'\r';
                !is_padding
            });
        }
        (!data.is_empty()).then_some(data)
    }

    pub fn send(&self, data: Vec<u8>) {
        if self.telnet.is_none() {
            return self.link.send(data);
        }
        let mut wire = Vec::new();
        telnet::encode(&data, &mut wire);
        self.link.send(wire);
    }

    pub fn is_stalled(&self) -> bool {
        self.link.unsent() > LARGEST_BACKLOG
    }

    /// Waits until the output is sent, or stops making progress.
    pub fn flush(&self) {
        let (mut unsent, mut last_moved) = (self.link.unsent(), Instant::now());
        let timeout = || if shutdown::has_signal() { LONGEST_WAIT } else { FLUSH_TIMEOUT };
        while unsent > 0 && last_moved.elapsed() < timeout() {
            std::thread::park_timeout(LONGEST_WAIT);
            if std::mem::replace(&mut unsent, self.link.unsent()) != unsent {
                last_moved = Instant::now();
            }
        }
    }
}
