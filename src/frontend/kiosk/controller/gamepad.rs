//! Handles the visitor's gamepad.

use super::{Controller, Mode};
use crate::Error;
use crate::hardware::game_port::{Pad, PadButton};
use crate::machine::gamepad::usual_key;
use crate::machine::{Input, Keystroke};
use crate::session::Session;

#[derive(Default)]
pub struct PadState {
    last: Option<Pad>,
    /// The buttons that are down and have been given to the kiosk as keys, so that the machine must not get them.
    as_keys: Vec<(PadButton, Keystroke)>,
}

impl Controller {
    /// Select is the Home key. A button is also a key if the kiosk acts on it, or if a `keys` table names its key.
    pub fn pad(&mut self, session: &mut Session, pad: Option<Pad>) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.pad.last, pad);
        for (button, is_down) in pad.unwrap_or_default().changes_from(before.unwrap_or_default()) {
            let is_home = button == PadButton::Select;
            let stroke = Keystroke::Key(if is_home { self.settings.home } else { usual_key(button) });
            let is_for_program = matches!(self.mode, Mode::Playing(_))
                && !is_home
                && !self.is_counting_down(self.machines.now(session))
                && self.program_strokes(stroke) == [stroke];
            if is_down && is_for_program {
                self.note_input(session);
            } else if is_down {
                self.pad.as_keys.push((button, stroke));
                self.press(session, stroke)?;
            } else if let Some(index) = self.pad.as_keys.iter().position(|&(held, _)| held == button) {
                let (_, stroke) = self.pad.as_keys.remove(index);
                self.release(session, stroke)?;
            }
        }
        self.sync_pad(session)
    }

    /// Also plugs the pad into a new machine. The attract loop's programs must find none.
    pub fn sync_pad(&self, session: &mut Session) -> Result<(), Error> {
        let without_keys =
            |pad| self.pad.as_keys.iter().fold(pad, |pad: Pad, &(button, _)| pad.without(button));
        let pad = self.pad.last.filter(|_| matches!(self.mode, Mode::Playing(_))).map(without_keys);
        if matches!(self.mode, Mode::Attract { .. }) || session.machine.pad() == pad {
            return Ok(());
        }
        session.input(Input::Pad(pad))
    }
}
