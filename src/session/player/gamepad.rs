//! Passes the gamepad to the menu, or to the program with the title's own keys.

use super::{Player, Session};
use crate::Error;
use crate::hardware::game_port::{Pad, PadButton};
use crate::machine::gamepad::usual_key;
use crate::machine::{Input, Keystroke};
use crate::pc::Key;

#[derive(Default)]
pub struct PadState {
    /// The host's gamepad, if it has one.
    pub last: Option<Pad>,
    /// The buttons that b800 has used and that are still down. The program must not get them.
    consumed: Vec<PadButton>,
    /// The keys that buttons hold down.
    keys: Vec<Keystroke>,
}

fn menu_key(button: PadButton) -> Option<Key> {
    Some(match button {
        PadButton::A | PadButton::Start => Key::Enter,
        PadButton::B => Key::Escape,
        PadButton::X => Key::Char(' '),
        PadButton::L => Key::PageUp,
        PadButton::R => Key::PageDown,
        PadButton::Up => Key::Up,
        PadButton::Down => Key::Down,
        PadButton::Left => Key::Left,
        PadButton::Right => Key::Right,
        PadButton::Y | PadButton::Select => return None,
    })
}

impl Player {
    /// The host's gamepad has changed. `None` means that there is none.
    pub fn set_pad(&mut self, session: &mut Session, pad: Option<Pad>) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.pad.last, pad);
        for (button, is_down) in pad.unwrap_or_default().changes_from(before.unwrap_or_default()) {
            if !is_down {
                self.pad.consumed.retain(|&consumed| consumed != button);
                self.stop_repeating();
            } else if button != PadButton::Select && self.accepts_input(session) {
                self.note_input();
            } else {
                self.pad.consumed.push(button);
                self.use_button(session, button)?;
            }
        }
        self.sync_pad(session)
    }

    fn use_button(&mut self, session: &mut Session, button: PadButton) -> Result<(), Error> {
        match menu_key(button) {
            _ if session.is_rewinding() => {}
            _ if button == PadButton::Select => self.toggle_menu(session)?,
            Some(key) if self.menu.is_some() => self.hold_in_menu(session, key)?,
            _ if self.has_ended && self.menu.is_none() => self.go_back(session),
            _ => {}
        }
        Ok(())
    }

    /// Gives the machine the pad and the keys that it should have now.
    pub(super) fn sync_pad(&mut self, session: &mut Session) -> Result<(), Error> {
        if self.is_watching || session.is_rewinding() {
            return Ok(());
        }
        let mut pad = self.pad.last.filter(|_| self.accepts_input(session)).unwrap_or_default();
        let mut keys = Vec::new();
        for button in PadButton::ALL {
            let key =
                self.settings.key_of(button).or((!self.settings.has_joystick).then(|| usual_key(button)));
            if self.pad.consumed.contains(&button) {
                pad = pad.without(button);
            } else if let Some(key) = key {
                keys.extend(pad.presses(button).then_some(Keystroke::Key(key)));
                pad = pad.without(button);
            }
        }
        let before = std::mem::replace(&mut self.pad.keys, keys.clone());
        for &stroke in before.iter().filter(|stroke| !keys.contains(stroke)) {
            session.input(Input::Release(stroke))?;
        }
        for &stroke in keys.iter().filter(|stroke| !before.contains(stroke)) {
            session.input(Input::Press(stroke))?;
        }
        let pad = self.pad.last.and(Some(pad)).filter(|_| self.settings.has_joystick);
        if session.machine.pad() != pad {
            session.input(Input::Pad(pad))?;
        }
        Ok(())
    }
}
