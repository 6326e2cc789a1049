//! The far end of a link, by telnet or raw.

use super::link::Link;
use crate::os::network::telnet::{self, Telnet};
use crate::os::shutdown;
use std::time::{Duration, Instant};

/// With so much output waiting, the far end counts as stalled.
const LARGEST_BACKLOG: usize = 32 << 10;
/// A far end that asks this much more of the protocol without reading gets no answers.
const LARGEST_BACKLOG_OF_REPLIES: usize = 4 * LARGEST_BACKLOG;
/// How long the last words may wait for a far end that takes none of them.
const PATIENCE: Duration = Duration::from_secs(60);
/// Well within the stall that the pacer makes up for.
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

    /// A telnet client with whom nobody has negotiated yet.
    pub fn greeted(link: Link) -> Self {
        link.send([telnet::GREETING, telnet::BINARY_OFFER].concat());
        Self::by_telnet(link, Telnet::answering_in_binary())
    }

    pub fn by_telnet(link: Link, telnet: Telnet) -> Self {
        Self { telnet: Some(telnet), ..Self::raw(link) }
    }

    /// The next piece of data, if any has arrived.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        let piece = self.link.receive()?;
        // There may be more.
        std::thread::current().unpark();
        let Some(telnet) = &mut self.telnet else { return Some(piece) };
        let mut replies = Vec::new();
        let mut data = telnet.decode(&piece, &mut replies);
        if self.link.unsent() < LARGEST_BACKLOG_OF_REPLIES {
            self.link.send(replies);
        }
        if telnet.pads_return() {
            data.retain(|&byte| {
                !(std::mem::replace(&mut self.follows_return, byte == b'\r') && matches!(byte, 0 | b'\n'))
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

    /// Waits for the output to go, for as long as it moves.
    pub fn flush(&self) {
        let (mut unsent, mut last_moved) = (self.link.unsent(), Instant::now());
        let patience = || if shutdown::has_signal() { LONGEST_WAIT } else { PATIENCE };
        while unsent > 0 && last_moved.elapsed() < patience() {
            std::thread::park_timeout(LONGEST_WAIT);
            if std::mem::replace(&mut unsent, self.link.unsent()) != unsent {
                last_moved = Instant::now();
            }
        }
    }
}
