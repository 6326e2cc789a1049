//! From a terminal's mouse reports to the mouse on the picture.

use super::viewport::Viewport;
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
    /// Reports stay on while a button is down, so that its release arrives.
    pub fn needs_reports(&self) -> bool {
        self.is_wanted || self.report.buttons != 0
    }

    pub fn events(&mut self, event: MouseEvent, viewport: &Viewport) -> Vec<Event> {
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
        self.report.place = viewport.place(event.column.into(), event.row.into());
        vec![Event::Mouse(MouseState { report: self.report, ..MouseState::default() })]
    }
}
