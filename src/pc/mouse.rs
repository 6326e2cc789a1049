//! The mouse for a Rust program, which marks hotspots on its canvas and gets events for them.

pub use super::hotspot::ClickTarget;

use super::hotspot::Hotspot;
use super::{Canvas, Key, Pc};
use crate::hardware::clock::Time;
use crate::hardware::mouse::{Button, MousePosition};
use crate::hardware::video::{COLUMNS, ROWS};
use std::cell::Cell;
use std::ops::Range;

/// An input from the keyboard or the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UiEvent {
    Key(Key),
    /// The pointer has come onto an item.
    Point(usize),
    Click(usize),
}

/// The key that a hint such as `Esc Back` begins with.
fn key_of_hint(hint: &str) -> Option<Key> {
    let (name, _) = hint.split_once(' ')?;
    match (name, name.as_bytes()) {
        ("Enter" | "Return", _) => Some(Key::Enter),
        ("Esc", _) => Some(Key::Escape),
        ("Space", _) => Some(Key::Char(' ')),
        ("Tab", _) => Some(Key::Tab),
        (_, &[letter @ b'A'..=b'Z']) => Some(Key::Char(letter.to_ascii_lowercase().into())),
        _ => name.strip_prefix('F')?.parse().ok().map(Key::Function),
    }
}

impl Canvas {
    /// A later hotspot covers an earlier one.
    pub(crate) fn add_hotspot(&mut self, row: usize, columns: Range<usize>, target: ClickTarget) {
        self.hotspots.push(Hotspot { row, columns, target });
    }

    /// Writes hints such as `F1 Help  Esc Back`, two or more spaces apart. A click on one presses its key.
    pub(crate) fn hints(&mut self, row: usize, mut column: usize, hints: &str, attribute: u8) {
        for hint in hints.split_inclusive("  ") {
            let start = column + usize::from(hint.starts_with(' '));
            column = self.text(row, column, hint, attribute);
            if let Some(key) = key_of_hint(hint.trim()) {
                self.add_hotspot(row, start..start + hint.trim().chars().count(), ClickTarget::Key(key, 1));
            }
        }
    }

    pub(crate) fn target_at(&self, place: MousePosition) -> Option<ClickTarget> {
        let (column, row) = place.cell((COLUMNS, ROWS));
        let hotspot =
            self.hotspots.iter().rfind(|hotspot| hotspot.row == row && hotspot.columns.contains(&column))?;
        Some(hotspot.target)
    }
}

/// The keyboard and the mouse together. The program has the mouse until this is dropped.
pub struct Controls {
    pc: Pc,
    /// The pointer's position at the last poll, and the item last reported under it since the last key.
    pointer: Cell<(MousePosition, Option<usize>)>,
    /// The key presses that remain from a click.
    presses: Cell<(Key, usize)>,
}

impl Pc {
    pub(crate) fn controls(&self) -> Controls {
        let has_screen = self.has_screen();
        let mouse = &mut self.board().bus.devices.mouse;
        mouse.is_awaited = has_screen;
        let pointer = Cell::new((mouse.current().place, None));
        Controls { pc: self.clone(), pointer, presses: Cell::new((Key::Enter, 0)) }
    }
}

impl Drop for Controls {
    fn drop(&mut self) {
        let mouse = &mut self.pc.board().bus.devices.mouse;
        mouse.is_awaited = false;
        mouse.click = None;
    }
}

impl Controls {
    /// Waits for an input, with the hotspots of `canvas`. The right button is Esc.
    pub async fn action(&self, canvas: &Canvas) -> UiEvent {
        self.pc.until(|| self.poll(canvas)).await
    }

    pub async fn action_before(&self, canvas: &Canvas, deadline: Time) -> Option<UiEvent> {
        self.pc.wait(deadline, || self.poll(canvas)).await
    }

    fn poll(&self, canvas: &Canvas) -> Option<UiEvent> {
        let (click, place) = {
            let mouse = &mut self.pc.board().bus.devices.mouse;
            (mouse.click.take(), mouse.current().place)
        };
        match click.map(|(button, place)| (button, canvas.target_at(place))) {
            Some((Button::Left, Some(ClickTarget::Item(index)))) => return Some(UiEvent::Click(index)),
            Some((Button::Left, Some(ClickTarget::Key(key, times)))) => self.presses.set((key, times)),
            Some((Button::Right, _)) => self.presses.set((Key::Escape, 1)),
            _ => {}
        }
        if let Some(key) = self.next_press().or_else(|| self.pc.poll_key()) {
            self.pointer.set((place, None));
            return Some(UiEvent::Key(key));
        }
        self.follow_pointer(canvas, place)
    }

    fn next_press(&self) -> Option<Key> {
        let (key, times) = self.presses.get();
        self.presses.set((key, times.checked_sub(1)?));
        Some(key)
    }

    /// Reports an item only when the pointer moves, so that a resting pointer does not undo a selection made by keys.
    fn follow_pointer(&self, canvas: &Canvas, place: MousePosition) -> Option<UiEvent> {
        let (old_place, old_item) = self.pointer.get();
        if place == old_place {
            return None;
        }
        let item =
            if let Some(ClickTarget::Item(index)) = canvas.target_at(place) { Some(index) } else { None };
        self.pointer.set((place, item));
        item.filter(|_| item != old_item).map(UiEvent::Point)
    }
}
