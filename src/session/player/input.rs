//! Decides whether a key or the mouse goes to the menu, to a hotkey or to the program.

use super::hotkeys::{Hotkey, REWIND_KEY};
use super::{Player, Session};
use crate::Error;
use crate::hardware::keyboard::Scancode;
use crate::hardware::mouse::{Button, Report};
use crate::machine::key_names::pasted_bytes;
use crate::machine::{Input, Keystroke};
use crate::session::settings::MouseMode;

#[derive(Default)]
pub struct MouseState {
    /// The host's mouse.
    last: Report,
    pub is_captured: bool,
    /// Whether b800 has used the current click, so that the program must not get it.
    is_click_consumed: bool,
}

impl Player {
    /// Whether input reaches the program now.
    pub fn accepts_input(&self, session: &Session) -> bool {
        !(self.is_watching || self.has_ended || self.menu.is_some() || session.is_rewinding())
    }

    pub fn press(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        self.held.set(stroke, true);
        match Hotkey::of(stroke, &self.held).filter(|&key| key != Hotkey::CarryOver || self.offer.is_some()) {
            Some(hotkey) => self.use_hotkey(session, hotkey),
            None if self.menu.is_some() => self.press_in_menu(session, stroke),
            None => self.press_for_program(session, stroke),
        }
    }

    /// Presses a key that is neither a hotkey nor for the menu.
    pub fn press_for_program(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        let is_modifier = matches!(stroke, Keystroke::Key(key) if Scancode::MODIFIERS.contains(&key));
        if self.accepts_input(session) {
            if !is_modifier {
                self.note_input();
            }
            self.passed_keys.retain(|&passed| passed != stroke);
            self.passed_keys.push(stroke);
            session.input(Input::Press(stroke))?;
        } else if self.has_ended && !is_modifier && !session.is_rewinding() {
            self.go_back(session);
        }
        Ok(())
    }

    pub fn release(&mut self, session: &mut Session, stroke: Keystroke) -> Result<(), Error> {
        self.held.set(stroke, false);
        self.stop_repeating();
        if stroke == Keystroke::Key(REWIND_KEY) {
            session.release_rewind();
        }
        let Some(index) = self.passed_keys.iter().position(|&passed| passed == stroke) else { return Ok(()) };
        session.input(Input::Release(self.passed_keys.remove(index)))
    }

    pub fn paste(&mut self, session: &mut Session, text: &str) -> Result<(), Error> {
        match pasted_bytes(text) {
            Ok(bytes) if self.accepts_input(session) => {
                self.note_input();
                session.input(Input::Text(bytes))?;
            }
            Ok(_) => {}
            Err(cause) => self.notice(cause),
        }
        Ok(())
    }

    pub(super) fn note_input(&mut self) {
        self.progress.has_had_input = true;
        self.hide_hint();
    }

    /// The program must not find a key or a button down when it goes on.
    pub(super) fn release_all(&mut self, session: &mut Session) -> Result<(), Error> {
        while let Some(stroke) = self.passed_keys.pop() {
            session.input(Input::Release(stroke))?;
        }
        let mouse = session.machine.mouse();
        if mouse.buttons != 0 && !self.is_watching {
            session.input(Input::Mouse(Report { buttons: 0, ..mouse }))?;
        }
        self.sync_pad(session)
    }

    /// Returns false if the report is left for the front end, to select text with or to pass to the program.
    pub fn take_mouse(&mut self, session: &mut Session, report: Report) -> Result<bool, Error> {
        let before = std::mem::replace(&mut self.mouse.last, report);
        let click = Button::ALL.into_iter().find(|&button| report.holds(button) && !before.holds(button));
        let was_consumed = self.mouse.is_click_consumed;
        self.mouse.is_click_consumed &= report.buttons != 0;
        let is_used = self.accepts_input(session) && session.machine.wants_mouse();
        if self.menu.is_some() {
            self.mouse.is_click_consumed = report.buttons != 0;
            self.point_in_menu(session, report.place, click, report.place != before.place)?;
        } else if was_consumed {
        } else if click.is_some_and(|button| self.opens_menu(session, button, is_used)) {
            self.mouse.is_click_consumed = true;
            self.open_menu(session)?;
        } else if click.is_some() && self.has_ended && self.has_way_back() && !session.is_rewinding() {
            self.mouse.is_click_consumed = true;
            self.go_back(session);
        } else if self.mouse.is_captured {
            self.progress.has_had_input = true;
            let own = session.machine.mouse();
            if is_used && own.buttons != report.buttons {
                session.input(Input::Mouse(Report { buttons: report.buttons, ..own }))?;
            }
        } else if click.is_some() && is_used && self.should_capture(session) {
            self.mouse.is_click_consumed = true;
            self.capture_mouse(session)?;
        } else {
            self.progress.has_had_input |= click.is_some() && is_used;
            if report.place != before.place && report.buttons == 0 {
                self.note_pointer(session, report.place, is_used);
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn opens_menu(&self, session: &Session, button: Button, is_used: bool) -> bool {
        match button {
            _ if session.is_rewinding() => false,
            Button::Middle => self.mouse.is_captured,
            Button::Right => !is_used,
            Button::Left => !self.mouse.is_captured && self.is_on_hint(session, self.mouse.last.place),
        }
    }

    /// A captured mouse has moved by this many of the host's pixels.
    pub fn move_mouse(&mut self, session: &mut Session, distance: [i16; 2]) -> Result<(), Error> {
        if self.captures_mouse() && self.accepts_input(session) {
            session.input(Input::MouseBy(distance))?;
        }
        Ok(())
    }

    /// Whether the front end should hide the host's pointer, hold it, and report its motion.
    pub fn captures_mouse(&self) -> bool {
        self.mouse.is_captured && self.menu.is_none()
    }

    /// The front end has lost the mouse or the focus.
    pub fn free_mouse(&mut self) {
        self.mouse.is_captured = false;
    }

    fn can_capture(&self, session: &Session) -> bool {
        self.abilities.has_window
            && session.machine.wants_mouse()
            && session.machine.running_binary().is_some()
    }

    fn should_capture(&self, session: &Session) -> bool {
        self.can_capture(session)
            && match self.settings.mouse {
                MouseMode::Automatic => session.machine.steers_by_motion(),
                MouseMode::Captured => true,
                MouseMode::Free => false,
            }
    }

    fn capture_mouse(&mut self, session: &mut Session) -> Result<(), Error> {
        self.mouse.is_captured = true;
        self.notice("The mouse is captured. Ctrl+F12 or the middle button frees it.");
        session.input(Input::MouseBy([0, 0]))
    }

    pub(super) fn toggle_capture(&mut self, session: &mut Session) -> Result<(), Error> {
        if self.mouse.is_captured {
            self.free_mouse();
            self.change_settings(|settings| settings.mouse = MouseMode::Free);
            self.notice("The mouse is free");
        } else if self.can_capture(session) {
            self.change_settings(|settings| settings.mouse = MouseMode::Captured);
            self.capture_mouse(session)?;
        } else if self.abilities.has_window {
            self.notice("No DOS program is using the mouse");
        }
        Ok(())
    }

    pub(super) fn update_capture(&mut self, session: &mut Session) -> Result<(), Error> {
        if self.mouse.is_captured && (!self.can_capture(session) || self.settings.mouse == MouseMode::Free) {
            self.free_mouse();
            self.release_all(session)?;
        }
        Ok(())
    }
}
