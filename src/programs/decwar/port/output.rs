//! The way from the page to the player: straight, or through the cockpit.

use super::{Port, Wire};
use crate::programs::decwar::cockpit::{Cockpit, Scene};
use crate::programs::decwar::console::{BELL, burst_length};

impl Port {
    /// Returns whether this terminal can have one.
    pub fn open_cockpit(&mut self) -> bool {
        match (&mut self.cockpit, &self.wire) {
            (Some(cockpit), _) => cockpit.redraw(),
            (None, Wire::Line(_)) => self.cockpit = Some(Cockpit::for_caller(&self.pc)),
            (None, Wire::Console(_)) if self.pc.has_screen() => {
                self.cockpit = Some(Cockpit::on_screen(&self.pc))
            }
            (None, Wire::Console(_)) => return false,
        }
        true
    }

    /// Opens the cockpit if the terminal proves able to show it.
    pub fn offer_cockpit(&mut self) {
        match self.wire {
            Wire::Line(_) => self.cockpit = Some(Cockpit::for_caller_with_ansi(&self.pc)),
            Wire::Console(_) => drop(self.open_cockpit()),
        }
    }

    pub fn close_cockpit(&mut self) {
        let last_bytes = self.cockpit.take().map(Cockpit::close).unwrap_or_default();
        if let Wire::Line(line) = &self.wire {
            line.send(&last_bytes);
        }
    }

    pub fn set_scene(&mut self, scene: Scene) {
        if let Some(cockpit) = &mut self.cockpit {
            cockpit.set_scene(scene);
        }
    }

    /// Somebody who has typed ahead is not going to read.
    pub fn offer_pager(&mut self, start: usize) {
        let is_wanted = !self.has_input() && !self.is_muted;
        if let Some(cockpit) = self.cockpit.as_mut().filter(|_| is_wanted) {
            cockpit.offer_pager(&self.page.bytes, start);
        }
    }

    pub(super) fn refresh_cockpit(&mut self) {
        let Some(cockpit) = &mut self.cockpit else { return };
        let bytes = cockpit.refresh();
        if let Wire::Line(line) = &self.wire {
            line.send(&bytes);
        }
    }

    /// Throws away what has yet to be printed.
    pub(super) fn discard_page(&mut self) {
        self.page.bytes.clear();
        if let Some(cockpit) = &mut self.cockpit {
            cockpit.forget_page();
        }
    }

    fn is_held(&self) -> bool {
        match (&self.cockpit, &self.wire) {
            (_, Wire::Line(_)) => false,
            (Some(cockpit), _) => cockpit.is_held(),
            (None, Wire::Console(console)) => console.is_held(),
        }
    }

    /// Sends what has been printed. On the console that takes time, in which ^C and ^O can cut it short.
    pub async fn flush(&mut self) {
        self.send(true).await;
    }

    pub(super) async fn send(&mut self, heeds_signals: bool) {
        let pc = self.pc.clone();
        while !self.page.bytes.is_empty() {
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
                self.page.bytes.drain(..written);
            }
            // A line takes no time, so nothing can have been typed meanwhile.
            if !self.is_console() {
                return;
            }
            if heeds_signals { self.take_signals() } else { self.receive() }
        }
    }

    /// Writes the start of the page, and says how many bytes that was.
    async fn write_some(&mut self) -> usize {
        let bytes = &self.page.bytes;
        match (&mut self.wire, &mut self.cockpit) {
            (Wire::Line(line), None) => line.send(bytes),
            (Wire::Line(line), Some(cockpit)) => {
                cockpit.print(bytes);
                line.send(&cockpit.refresh());
            }
            (Wire::Console(console), None) => return console.write_some(bytes).await,
            (Wire::Console(console), Some(cockpit)) => {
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
