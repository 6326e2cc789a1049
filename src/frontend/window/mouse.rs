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

/// The hidden pointer is put back in the middle before it reaches an edge.
#[derive(Default)]
struct Capture {
    /// Where it has been sent, until the event of that jump arrives, and how many others have come first.
    warp: Option<((i32, i32), u32)>,
}

/// The event of a jump is given up after this many others, since a host may merge it with a movement.
const MOST_EVENTS_BEFORE_WARP: u32 = 8;

#[derive(Default)]
pub struct Mouse {
    pub usage: MouseUse,
    state: MouseState,
    /// Whether the mouse has been used since the last key.
    pub is_in_use: bool,
    last_pixel: (i32, i32),
    capture: Option<Capture>,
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

impl Capture {
    fn motion(&mut self, mut from: (i32, i32), to: (i32, i32)) -> Option<[i16; 2]> {
        let apart = |one: (i32, i32)| one.0.abs_diff(to.0) + one.1.abs_diff(to.1);
        match &mut self.warp {
            Some((target, _)) if apart(*target) < apart(from) => {
                from = *target;
                self.warp = None;
            }
            Some((_, MOST_EVENTS_BEFORE_WARP..)) => self.warp = None,
            Some((_, events)) => *events += 1,
            None => {}
        }
        (from != to).then(|| [to.0 - from.0, to.1 - from.1].map(|distance| distance as i16))
    }
}

impl Mouse {
    pub fn is_captured(&self) -> bool {
        self.capture.is_some()
    }

    pub fn set_captured(&mut self, is_captured: bool) {
        self.capture = is_captured.then(Capture::default);
    }

    /// Where a captured pointer must be put, if it has strayed.
    pub fn take_warp(&mut self, (width, height): (usize, usize)) -> Option<(i32, i32)> {
        let (capture, middle) = (self.capture.as_mut()?, (width as i32 / 2, height as i32 / 2));
        let (x, y) = self.last_pixel;
        if capture.warp.is_some()
            || ((x - middle.0).abs() <= middle.0 / 3 && (y - middle.1).abs() <= middle.1 / 3)
        {
            return None;
        }
        capture.warp = Some((middle, 0));
        Some(middle)
    }

    /// `picture` is where in the window the picture lies. Of several movements in a row, the last is enough.
    pub fn events(&mut self, pointer_events: &[PointerEvent], picture: &Area) -> Vec<Event> {
        let mut events = Vec::new();
        let mut pointer_events = pointer_events.iter().peekable();
        while let Some(&PointerEvent { change, pixel, has_shift, has_ctrl }) = pointer_events.next() {
            let mut report = self.state.report;
            let from = std::mem::replace(&mut self.last_pixel, pixel);
            if let Some(capture) = &mut self.capture {
                events.extend(capture.motion(from, pixel).map(Event::MouseBy));
                if matches!(change, PointerChange::Moved) {
                    continue;
                }
            } else {
                report.place = place_in(picture, pixel);
            }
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
            _ if self.is_captured() => false,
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
    fn a_captured_mouse_reports_its_motion_but_not_its_return_to_the_middle() {
        let (mut mouse, picture) = (Mouse::default(), Area::whole((960, 720)));
        let moved = |mouse: &mut Mouse, pixel| {
            mouse.events(
                &[PointerEvent { change: PointerChange::Moved, pixel, has_shift: false, has_ctrl: false }],
                &picture,
            )
        };
        moved(&mut mouse, (600, 360));
        mouse.set_captured(true);
        assert_eq!(mouse.take_warp((960, 720)), None);
        assert_eq!(moved(&mut mouse, (700, 350)), [Event::MouseBy([100, -10])]);
        assert_eq!(mouse.take_warp((960, 720)), Some((480, 360)));
        assert_eq!(moved(&mut mouse, (705, 350)), [Event::MouseBy([5, 0])]);
        assert_eq!(moved(&mut mouse, (480, 360)), []);
        assert_eq!(moved(&mut mouse, (477, 362)), [Event::MouseBy([-3, 2])]);
    }

    #[test]
    fn the_black_bars_are_not_part_of_the_picture() {
        let picture = Area { columns: 240..1_680, lines: 0..1_080 };
        let cell = |pixel| place_in(&picture, pixel).cell((80, 25));
        assert_eq!([cell((257, 42)), cell((258, 44))], [(0, 0), (1, 1)]);
        assert_eq!([cell((-5, -5)), cell((100, 540)), cell((1_900, 2_000))], [(0, 0), (0, 12), (79, 24)]);
    }
}
