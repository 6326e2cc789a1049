//! Keys from the console, with a terminal's arrow keys recognised by its definition.

use super::control::BITS_PER_BYTE;
use super::definition::Definition;
use crate::bios::TICKS_PER_DAY;
use crate::hardware::clock::TIMER_HZ;
use crate::pc::{Key, Pc};

pub const TICKS_PER_SECOND: f64 = TIMER_HZ as f64 / 65_536.0;

impl Pc {
    /// The BIOS ticks since [`Self::ticks`] gave `start`, even across midnight.
    pub(crate) fn ticks_since(&self, start: u32) -> u32 {
        (self.ticks() % TICKS_PER_DAY + TICKS_PER_DAY - start % TICKS_PER_DAY) % TICKS_PER_DAY
    }

    /// The speed of the line to the console, or 0 if there is none.
    pub(super) fn console_baud(&self) -> u32 {
        self.terminal().map_or(0, |_| self.baud())
    }
}

pub struct Keyboard {
    pc: Pc,
    arrows: Vec<(Vec<u8>, Key)>,
    /// Bytes that may be the start of an arrow key, and the tick at which the last of them came.
    pending: Vec<u8>,
    pending_since: u32,
    /// After this many ticks, a lone ESC is the Esc key.
    escape_timeout: u32,
}

impl Keyboard {
    pub fn new(pc: &Pc, definition: &Definition) -> Self {
        let ticks_per_byte =
            TICKS_PER_SECOND * f64::from(BITS_PER_BYTE) / f64::from(pc.console_baud().max(1));
        // The first tick may come at once, so it does not count.
        let escape_timeout = ticks_per_byte.ceil() as u32 + 1;
        Self {
            pc: pc.clone(),
            arrows: definition.arrows.clone(),
            pending: Vec::new(),
            pending_since: 0,
            escape_timeout,
        }
    }

    /// The next key, if one waits. Ctrl+C counts as Esc.
    pub fn poll(&mut self) -> Option<Key> {
        let key = if self.pc.has_screen() { self.pc.poll_key() } else { self.poll_terminal() };
        key.map(|key| if key == Key::Ctrl('C') { Key::Escape } else { key })
    }

    /// A definition's arrows can be any bytes, not only escape sequences. The first complete match wins.
    fn poll_terminal(&mut self) -> Option<Key> {
        loop {
            if let Some((bytes, key)) = self.arrows.iter().find(|(bytes, _)| self.pending.starts_with(bytes))
            {
                self.pending.drain(..bytes.len());
                return Some(*key);
            }
            if self.pending.is_empty()
                || self.arrows.iter().any(|(bytes, _)| bytes.starts_with(&self.pending))
            {
                if let Some(byte) = self.pc.poll_byte() {
                    self.pending.push(byte);
                    self.pending_since = self.pc.ticks();
                    continue;
                }
                if self.pending.is_empty() || self.pc.ticks_since(self.pending_since) < self.escape_timeout {
                    return None;
                }
            }
            return Some(Key::from_byte(self.pending.remove(0)));
        }
    }

    /// Waits up to `seconds`, by the BIOS's ticks, for a key that is `wanted`. Other keys are discarded.
    pub async fn wait_for(&mut self, seconds: f64, wanted: &dyn Fn(Key) -> bool) -> Option<Key> {
        let (pc, start) = (self.pc.clone(), self.pc.ticks());
        while f64::from(pc.ticks_since(start)) < seconds * TICKS_PER_SECOND {
            let next_tick = pc.board().bios().next_tick();
            let found =
                pc.wait(next_tick, || std::iter::from_fn(|| self.poll()).find(|&key| wanted(key))).await;
            if found.is_some() {
                return found;
            }
        }
        None
    }
}
