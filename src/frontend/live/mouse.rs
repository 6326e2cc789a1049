//! The host's mouse: whether it goes to the program, or selects text.

pub use crate::machine::pointer::{MouseUse, input_for};

use super::Live;
use super::selection::Selection;
use crate::hardware::keyboard::Scancode;
use crate::hardware::mouse::{Button, Report};
use crate::machine::{Input, Keystroke, Machine};

const UP: Scancode = Scancode::grey(0x48);
const DOWN: Scancode = Scancode::grey(0x50);

/// The host's mouse after a movement, or after a button has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MouseState {
    pub report: Report,
    pub has_shift: bool,
    pub has_ctrl: bool,
}

/// The emulated mouse has no wheel, so each notch taps an arrow key.
pub fn wheel(is_up: bool) -> [super::Event; 2] {
    let stroke = Keystroke::Key(if is_up { UP } else { DOWN });
    [super::Event::Press(stroke), super::Event::Release(stroke)]
}

impl Live {
    pub fn is_selecting(&self) -> bool {
        self.selection.is_some()
    }

    /// The left button selects text if Shift is held or no program uses the mouse. Otherwise this returns the input for
    /// the program, which gets it only if `accepts_input`.
    pub fn select_or_pass(
        &mut self,
        state: MouseState,
        machine: &Machine,
        accepts_input: bool,
    ) -> Vec<Input> {
        let report = state.report;
        let is_down = report.holds(Button::Left);
        let was_down = std::mem::replace(&mut self.is_button_down, is_down);
        let may_select = state.has_shift || !accepts_input || !machine.wants_mouse();
        if is_down && !was_down && may_select && !self.ui.shares_terminal() {
            self.selection = Some(Selection::begin(machine, report.place));
        }
        let Some(selection) = &mut self.selection else {
            return Vec::from_iter(input_for(machine, report, accepts_input));
        };
        selection.extend(report.place, state.has_ctrl);
        match self.selection.take_if(|_| !is_down) {
            Some(selection) if selection.has_moved => self.copy(selection.text()),
            // A Shift+click with no drag goes to the program, since editors use it.
            Some(_) if accepts_input && machine.wants_mouse() => {
                return vec![Input::Mouse(report.with(Button::Left, true)), Input::Mouse(report)];
            }
            _ => {}
        }
        Vec::new()
    }

    /// Blank text is not copied, so that it does not replace what the clipboard holds.
    fn copy(&mut self, text: String) {
        if text.trim().is_empty() {
            return;
        }
        let notice = match (text.lines().count(), text.chars().count()) {
            (1, 1) => "Copied 1 character".into(),
            (1, characters) => format!("Copied {characters} characters"),
            (lines, _) => format!("Copied {lines} lines"),
        };
        let copied = self
            .clipboard_owner
            .take()
            .map_or_else(arboard::Clipboard::new, Ok)
            .and_then(|owner| self.clipboard_owner.insert(owner).set_text(text));
        self.flash(&copied.map_or_else(|error| format!("Not copied: {error}"), |()| notice));
    }
}
