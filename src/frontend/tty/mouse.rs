//! From a terminal's mouse reports to the mouse on the picture.

use super::fitting::Fitting;
use crate::frontend::live::Event;
use crate::frontend::live::mouse::{MouseState, wheel};
use crate::hardware::mouse::{Button, Report};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

/// While reports are off, the terminal selects text by itself.
#[derive(Default)]
pub struct Mouse {
    pub is_wanted: bool,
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
    /// A button that is down has yet to report its release.
    pub fn needs_reports(&self) -> bool {
        self.is_wanted || self.report.buttons != 0
    }

    pub fn events(&mut self, event: MouseEvent, fitting: &Fitting) -> Vec<Event> {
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
        self.report.place = fitting.place(event.column.into(), event.row.into());
        vec![Event::Mouse(MouseState { report: self.report, ..MouseState::default() })]
    }
}
