//! The mouse. It reports absolute positions, as a tablet does, so the host's pointer need not
//! be captured. A captured mouse's motion goes straight to the driver.

use super::clock::Time;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// A touchpad's click takes no time. Each change of the buttons lasts longer than a tick, so that a
/// program which polls once a tick sees it.
pub const SHORTEST_CLICK: Time = Time::from_millis(60);
/// The time from a movement to the next report.
pub const REPORT_TIME: Time = Time::from_millis(5);
/// Beyond this many, a new report replaces the last.
const MAX_WAITING: usize = 32;

/// A point on the picture, in 65,536ths of its width and height. It means the same in every video mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MousePosition {
    pub x: u16,
    pub y: u16,
}

impl Default for MousePosition {
    fn default() -> Self {
        Self { x: 0x8000, y: 0x8000 }
    }
}

impl MousePosition {
    /// The middle of a cell, or of a pixel, in a grid of `columns` by `rows`. Cells count from 0.
    pub fn of_cell(column: usize, row: usize, (columns, rows): (usize, usize)) -> Self {
        let middle = |index: usize, count: usize| {
            let count = count.max(1);
            ((2 * index.min(count - 1) as u64 + 1) * 0x8000 / count as u64) as u16
        };
        Self { x: middle(column, columns), y: middle(row, rows) }
    }

    /// The column and row in such a grid.
    pub fn cell(self, (columns, rows): (usize, usize)) -> (usize, usize) {
        ((usize::from(self.x) * columns) >> 16, (usize::from(self.y) * rows) >> 16)
    }
}

/// In the order of their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    Left,
    Right,
    Middle,
}

impl Button {
    pub const ALL: [Self; 3] = [Self::Left, Self::Right, Self::Middle];

    pub const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// Where the mouse is, and which buttons are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub place: MousePosition,
    pub buttons: u8,
}

impl Report {
    pub fn holds(self, button: Button) -> bool {
        self.buttons & button.bit() != 0
    }

    pub fn with(self, button: Button, is_down: bool) -> Self {
        let buttons = if is_down { self.buttons | button.bit() } else { self.buttons & !button.bit() };
        Self { buttons, ..self }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mouse {
    /// The report that was delivered last.
    present: Report,
    waiting: VecDeque<Report>,
    not_before: Time,
    /// The button that has gone down last, and where, until a Rust program takes it.
    pub click: Option<(Button, MousePosition)>,
    /// Whether a Rust program waits for a click.
    pub is_awaited: bool,
}

impl Mouse {
    pub fn current(&self) -> Report {
        self.present
    }

    /// The mouse's state once all reports are delivered.
    pub fn latest(&self) -> Report {
        self.waiting.back().copied().unwrap_or(self.present)
    }

    /// A program sees the pointer arrive before it sees a button change there.
    pub fn send(&mut self, report: Report) {
        let latest = self.latest();
        if self.waiting.len() >= MAX_WAITING {
            self.waiting.pop_back();
        } else if report.buttons == latest.buttons {
            self.drop_last_movement();
        } else if report.place != latest.place {
            self.drop_last_movement();
            self.waiting.push_back(Report { place: report.place, ..latest });
        }
        self.waiting.push_back(report);
    }

    fn drop_last_movement(&mut self) {
        let earlier = self.waiting.iter().nth_back(1).unwrap_or(&self.present).buttons;
        self.waiting.pop_back_if(|last| last.buttons == earlier);
    }

    pub fn next_event(&self) -> Time {
        if self.waiting.is_empty() { Time::NEVER } else { self.not_before }
    }

    /// Makes the next report the current one if it is due, and returns the previous one.
    pub fn deliver(&mut self, now: Time) -> Option<Report> {
        if now < self.not_before {
            return None;
        }
        let report = self.waiting.pop_front()?;
        let before = std::mem::replace(&mut self.present, report);
        self.not_before = now + if report.buttons == before.buttons { REPORT_TIME } else { SHORTEST_CLICK };
        let pressed = Button::ALL.into_iter().find(|&button| report.holds(button) && !before.holds(button));
        if let Some(button) = pressed.filter(|_| self.is_awaited) {
            self.click = Some((button, report.place));
        }
        Some(before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_each_cell_lies_in_it() {
        for size in [(40, 25), (80, 43), (80, 50), (640, 480), (3_840, 2_160)] {
            for index in 0..size.0 {
                let cell = (index, index % size.1);
                assert_eq!(MousePosition::of_cell(cell.0, cell.1, size).cell(size), cell);
            }
        }
    }

    #[test]
    fn an_instant_click_is_lengthened_and_movements_merge() {
        let at = |x, buttons| Report { place: MousePosition { x, y: 0 }, buttons };
        let mut mouse = Mouse::default();
        for report in [at(1, 0), at(2, 0), at(3, 1), at(3, 0), at(4, 0), at(5, 0)] {
            mouse.send(report);
        }
        let mut seen = Vec::new();
        while mouse.next_event() != Time::NEVER {
            let now = mouse.next_event();
            mouse.deliver(now);
            seen.push((now, mouse.current()));
        }
        let press = REPORT_TIME;
        let release = press + SHORTEST_CLICK;
        let times = [Time::ZERO, press, release, release + SHORTEST_CLICK];
        let reports = [at(3, 0), at(3, 1), at(3, 0), at(5, 0)];
        assert_eq!(seen, Vec::from_iter(times.into_iter().zip(reports)));
    }
}
