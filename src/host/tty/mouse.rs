//! From a terminal's mouse reports to the mouse on the picture.

use super::painter::Painter;
use crate::hardware::mouse::{Button, Report};
use crate::host::live::Event;
use crate::host::live::mouse::{Gesture, wheel};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

/// Reports of clicks, drags and all movement, in SGR's form. A terminal takes the last mode that it knows.
const REPORTS_ON: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h";
pub const REPORTS_OFF: &str = "\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l";

/// While reports are off, the terminal selects text by itself.
#[derive(Default)]
pub struct Mouse {
    pub is_wanted: bool,
    are_reports_on: bool,
    report: Report,
}

fn button_of(button: MouseButton) -> Button {
    match button {
        MouseButton::Left => Button::Left,
        MouseButton::Right => Button::Right,
        MouseButton::Middle => Button::Middle,
    }
}

impl Mouse {
    /// What the terminal has to be told. A button that is down has yet to report its release.
    pub fn switch(&mut self) -> &'static str {
        let are_needed = self.is_wanted || self.report.buttons != 0;
        match (std::mem::replace(&mut self.are_reports_on, are_needed), are_needed) {
            (false, true) => REPORTS_ON,
            (true, false) => REPORTS_OFF,
            _ => "",
        }
    }

    pub fn events(&mut self, event: MouseEvent, painter: &Painter) -> Vec<Event> {
        match event.kind {
            MouseEventKind::Down(button) => self.report = self.report.with(button_of(button), true),
            MouseEventKind::Up(button) => self.report = self.report.with(button_of(button), false),
            MouseEventKind::Drag(_) => {}
            // A release beyond the terminal's edge may have gone unreported.
            MouseEventKind::Moved => self.report.buttons = 0,
            MouseEventKind::ScrollUp => return wheel(true).into(),
            MouseEventKind::ScrollDown => return wheel(false).into(),
            MouseEventKind::ScrollLeft | MouseEventKind::ScrollRight => return Vec::new(),
        }
        self.report.place = painter.place(event.column.into(), event.row.into());
        vec![Event::Mouse(Gesture { report: self.report, ..Gesture::default() })]
    }
}
