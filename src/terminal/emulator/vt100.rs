//! The VT100's escape sequences.

use super::tube::{Action, LAST_COLUMN, Margin, Rendition, Tube};
use crate::bios::Position;
use crate::cp437;

/// What 5F-7E show in the special graphics set, as nearly as CP437 can.
const GRAPHICS: &str = " ♦▒????°±??┘┐┌└┼─────├┤┴┬│≤≥π?£·";

#[derive(Default)]
pub struct Vt100 {
    /// The cursor keys send `ESC O` in place of `ESC [`.
    pub application_keys: bool,
    /// Origin mode: addresses count from the top of the scrolling region, and stay inside it.
    counts_from_region: bool,
    saved: (Position, Rendition),
    /// Whether G0 and G1 hold the graphics set, and whether G1 is shifted in.
    graphics: [bool; 2],
    pub shifted: bool,
}

impl Vt100 {
    pub fn glyph(&self, byte: u8) -> u8 {
        let special = GRAPHICS.chars().nth(usize::from(byte.wrapping_sub(0x5F)));
        special
            .filter(|_| self.graphics[usize::from(self.shifted)])
            .and_then(cp437::from_char)
            .unwrap_or(byte)
    }

    pub fn escape(&mut self, tube: &mut Tube, intermediate: Option<u8>, command: u8) {
        match (intermediate, command) {
            (Some(set @ (b'(' | b')')), _) => self.graphics[usize::from(set - b'(')] = command == b'0',
            (None, b'7') => self.saved = (tube.cursor(), tube.rendition),
            (None, b'8') => {
                tube.move_to(self.saved.0.row, self.saved.0.column);
                tube.rendition = self.saved.1;
            }
            (None, b'D') => tube.act(Action::LineFeed),
            (None, b'E') => {
                [Action::Return, Action::LineFeed].into_iter().for_each(|action| tube.act(action))
            }
            (None, b'M') => tube.act(Action::ReverseLineFeed),
            (None, b'c') => {
                (*self, tube.rendition, tube.region) =
                    (Self::default(), Rendition::default(), (0, tube.last_row));
                tube.margin = Margin::WrapsLate;
                tube.act(Action::Clear);
            }
            _ => {}
        }
    }

    fn address(&self, tube: &mut Tube, row: u8, column: u8) {
        let (top, bottom) = if self.counts_from_region { tube.region } else { (0, tube.last_row) };
        tube.move_to(top.saturating_add(row).min(bottom), column);
    }

    /// Returns the kind of work that it was, which decides how long it takes.
    pub fn control(
        &mut self,
        tube: &mut Tube,
        marker: Option<u8>,
        parameters: &[u16],
        command: u8,
    ) -> Action {
        let number = |index: usize| parameters.get(index).map_or(1, |&number| number.clamp(1, 255) as u8);
        let Position { row, column } = tube.cursor();
        // Up and down stop at a margin of the scrolling region, unless the cursor is already beyond it.
        let highest = if row >= tube.region.0 { tube.region.0 } else { 0 };
        let lowest = if row <= tube.region.1 { tube.region.1 } else { tube.last_row };
        match (marker, command) {
            (None, b'A') => tube.move_to(row.saturating_sub(number(0)).max(highest), column),
            (None, b'B') => tube.move_to(row.saturating_add(number(0)).min(lowest), column),
            (None, b'C') => tube.move_to(row, column.saturating_add(number(0))),
            (None, b'D') => tube.move_to(row, column.saturating_sub(number(0))),
            (None, b'H' | b'f') => {
                self.address(tube, number(0) - 1, number(1) - 1);
                return if parameters.len() > 1 { Action::Address } else { Action::Home };
            }
            (None, b'J' | b'K') => {
                let (top, bottom) = if command == b'J' { (0, tube.last_row) } else { (row, row) };
                let (start, here, end) = ((top, 0), (row, column), (bottom, LAST_COLUMN));
                let extent =
                    [(here, end), (start, here), (start, end)].get(usize::from(parameters[0])).copied();
                extent.into_iter().for_each(|(from, to)| tube.erase(from, to));
                return if command == b'J' { Action::EraseBelow } else { Action::EraseLine };
            }
            (None, b'm') => parameters.iter().for_each(|parameter| match parameter {
                0 => tube.rendition = Rendition::default(),
                1 => tube.rendition.bright = true,
                4 => tube.rendition.underlined = true,
                5 => tube.rendition.blinking = true,
                7 => tube.rendition.reverse = true,
                _ => {}
            }),
            (None, b'r') => {
                let bottom =
                    if parameters.get(1).is_some_and(|&last| last > 0) { number(1) - 1 } else { u8::MAX };
                let region = (number(0) - 1, bottom.min(tube.last_row));
                if region.0 < region.1 {
                    tube.region = region;
                    self.address(tube, 0, 0);
                }
            }
            (Some(b'?'), b'h' | b'l') => parameters.iter().for_each(|mode| match mode {
                1 => self.application_keys = command == b'h',
                6 => {
                    self.counts_from_region = command == b'h';
                    self.address(tube, 0, 0);
                }
                7 => tube.margin = if command == b'h' { Margin::WrapsLate } else { Margin::Stays },
                _ => {}
            }),
            _ => {}
        }
        Action::Nothing
    }
}
