//! Sends buffered output to the player, directly or through the cockpit.

use super::{Connection, Tty};
use crate::programs::decwar::cockpit::{Cockpit, Scene, Target};
use crate::programs::decwar::console::{BELL, burst_length};

impl Tty {
    /// Returns false if this terminal cannot show a cockpit.
    pub fn open_cockpit(&mut self) -> bool {
        match (&mut self.cockpit, &self.connection) {
            (Some(cockpit), _) => cockpit.redraw(),
            (None, Connection::Line(_)) => self.cockpit = Some(Cockpit::new(&self.pc, Target::Caller)),
            (None, Connection::Console(_)) if self.pc.has_screen() => {
                self.cockpit = Some(Cockpit::new(&self.pc, Target::Screen))
            }
            (None, Connection::Console(_)) => return false,
        }
        true
    }

    /// Opens the cockpit if the terminal proves able to show it.
    pub fn offer_cockpit(&mut self) {
        match self.connection {
            Connection::Line(_) => self.cockpit = Some(Cockpit::new(&self.pc, Target::Probing)),
            Connection::Console(_) => drop(self.open_cockpit()),
        }
    }

    pub fn close_cockpit(&mut self) {
        let last_bytes = self.cockpit.take().map(Cockpit::close).unwrap_or_default();
        if let Connection::Line(line) = &self.connection {
            line.send(&last_bytes);
        }
    }

    pub fn set_scene(&mut self, scene: Scene) {
        if let Some(cockpit) = &mut self.cockpit {
            cockpit.set_scene(scene);
        }
    }

    /// The pager does not open for a player who has typed ahead.
    pub fn offer_pager(&mut self, start: usize) {
        let is_wanted = !self.has_input() && !self.is_muted;
        if let Some(cockpit) = self.cockpit.as_mut().filter(|_| is_wanted) {
            cockpit.offer_pager(&self.output.bytes, start);
        }
    }

    pub(super) fn refresh_cockpit(&mut self) {
        let Some(cockpit) = &mut self.cockpit else { return };
        let bytes = cockpit.refresh();
        if let Connection::Line(line) = &self.connection {
            line.send(&bytes);
        }
    }

    /// Throws away what has yet to be printed.
    pub(super) fn discard_page(&mut self) {
        self.output.bytes.clear();
        if let Some(cockpit) = &mut self.cockpit {
            cockpit.forget_page();
        }
    }

    fn is_held(&self) -> bool {
        match (&self.cockpit, &self.connection) {
            (_, Connection::Line(_)) => false,
            (Some(cockpit), _) => cockpit.is_held(),
            (None, Connection::Console(console)) => console.is_held(),
        }
    }

    /// Sends what has been printed. On the console that takes time, in which ^C and ^O can cut it short.
    pub async fn flush(&mut self) {
        self.send(true).await;
    }

    pub(super) async fn send(&mut self, handles_signals: bool) {
        let pc = self.pc.clone();
        while !self.output.bytes.is_empty() {
            if self.is_held() {
                pc.until(|| {
                    self.receive();
                    (!self.is_held()).then_some(())
                })
                .await;
                continue;
            }
            if self.is_muted {
                self.discard_page();
            } else {
                let written = self.write_some().await;
                self.output.bytes.drain(..written);
            }
            // Sending on a line takes no time, so no input can have arrived.
            if !self.is_console() {
                return;
            }
            if handles_signals { self.take_signals() } else { self.receive() }
        }
    }

    /// Writes the start of the buffered output, and returns how many bytes that was.
    async fn write_some(&mut self) -> usize {
        let bytes = &self.output.bytes;
        match (&mut self.connection, &mut self.cockpit) {
            (Connection::Line(line), None) => line.send(bytes),
            (Connection::Line(line), Some(cockpit)) => {
                cockpit.print(bytes);
                line.send(&cockpit.refresh());
            }
            (Connection::Console(console), None) => return console.write_some(bytes).await,
            (Connection::Console(console), Some(cockpit)) => {
                let length = burst_length(bytes);
                cockpit.print(&bytes[..length]);
                cockpit.refresh();
                if bytes[0] == BELL {
                    console.write_some(bytes).await;
                } else {
                    self.pc.charge_for_output(length).await;
                }
                return length;
            }
        }
        bytes.len()
    }
}
