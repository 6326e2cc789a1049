//! From the host's pointer in the window to the mouse on the picture.

use crate::frontend::live::Event;
use crate::frontend::live::mouse::{MouseState, MouseUse, wheel};
use crate::hardware::mouse::{Button, MousePosition};
use crate::hardware::video::Style;
use crate::render::Area;

#[derive(Clone, Copy)]
pub enum PointerChange {
    Moved,
    Button(Button, bool),
    Wheel { is_up: bool },
}

/// A pointer event of the host. While a button is down, the pixel may lie outside the window.
#[derive(Clone, Copy)]
pub struct PointerEvent {
    pub change: PointerChange,
    pub pixel: (i32, i32),
    pub has_shift: bool,
    pub has_ctrl: bool,
}

#[derive(Default)]
pub struct Mouse {
    pub usage: MouseUse,
    state: MouseState,
    /// Whether the mouse has been used since the last key.
    pub is_in_use: bool,
}

/// Trims the area to whole rows: with 28 or 43 rows, a few scan lines are left over below the last.
pub fn whole_rows(mut area: Area, style: &Style) -> Area {
    let spare_lines = style.height % style.cell_height.max(1);
    area.lines.end -= area.lines.len() * spare_lines / style.height.max(1);
    area
}

/// A pixel outside the picture maps to the nearest edge.
fn place_in(picture: &Area, (x, y): (i32, i32)) -> MousePosition {
    let within = |pixel: i32, start: usize| usize::try_from(pixel).unwrap_or(0).saturating_sub(start);
    let size = (picture.columns.len(), picture.lines.len());
    MousePosition::of_cell(within(x, picture.columns.start), within(y, picture.lines.start), size)
}

impl Mouse {
    /// `picture` is where in the window the picture lies. Of several movements in a row, the last is enough.
    pub fn events(&mut self, pointer_events: &[PointerEvent], picture: &Area) -> Vec<Event> {
        let mut events = Vec::new();
        let mut pointer_events = pointer_events.iter().peekable();
        while let Some(&PointerEvent { change, pixel, has_shift, has_ctrl }) = pointer_events.next() {
            let mut report = self.state.report;
            report.place = place_in(picture, pixel);
            let moves_again =
                matches!(pointer_events.peek(), Some(PointerEvent { change: PointerChange::Moved, .. }));
            match change {
                PointerChange::Moved if moves_again => continue,
                PointerChange::Moved => {}
                PointerChange::Button(button, is_down) => report = report.with(button, is_down),
                PointerChange::Wheel { .. } if self.usage == MouseUse::Nothing => continue,
                PointerChange::Wheel { is_up } => {
                    events.extend(wheel(is_up));
                    continue;
                }
            }
            self.state = MouseState { report, has_shift, has_ctrl };
            self.is_in_use = true;
            events.push(Event::Mouse(self.state));
        }
        events
    }

    /// In fullscreen, the host's pointer shows only while the mouse is in use.
    pub fn shows_host_pointer(&self, is_fullscreen: bool, is_locked: bool) -> bool {
        match self.usage {
            MouseUse::Graphics => self.state.has_shift && !is_locked,
            MouseUse::Nothing if is_locked => false,
            _ => self.is_in_use || !is_fullscreen,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_black_bars_are_not_part_of_the_picture() {
        let picture = Area { columns: 240..1_680, lines: 0..1_080 };
        let cell = |pixel| place_in(&picture, pixel).cell((80, 25));
        assert_eq!([cell((257, 42)), cell((258, 44))], [(0, 0), (1, 1)]);
        assert_eq!([cell((-5, -5)), cell((100, 540)), cell((1_900, 2_000))], [(0, 0), (0, 12), (79, 24)]);
    }
}
