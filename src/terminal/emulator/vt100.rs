//! The VT100's escape sequences.

use super::screen::{Command, LAST_COLUMN, Margin, Rendition, TerminalScreen};
use crate::bios::Position;
use crate::cp437;

/// What 5F-7E show in the special graphics set, as nearly as CP437 can.
const GRAPHICS: &str = " ♦▒????°±??┘┐┌└┼─────├┤┴┬│≤≥π?£·";

#[derive(Default)]
pub struct Vt100 {
    /// The cursor keys send `ESC O` in place of `ESC [`.
    pub application_keys: bool,
    /// Origin mode: addresses count from the top of the scrolling region, and stay inside it.
    is_origin_mode: bool,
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

    pub fn escape(&mut self, screen: &mut TerminalScreen, intermediate: Option<u8>, command: u8) {
        match (intermediate, command) {
            (Some(set @ (b'(' | b')')), _) => self.graphics[usize::from(set - b'(')] = command == b'0',
            (None, b'7') => self.saved = (screen.cursor(), screen.rendition),
            (None, b'8') => {
                screen.move_to(self.saved.0.row, self.saved.0.column);
                screen.rendition = self.saved.1;
            }
            (None, b'D') => screen.execute(Command::LineFeed),
            (None, b'E') => screen.new_line(),
            (None, b'M') => screen.execute(Command::ReverseLineFeed),
            (None, b'c') => {
                *self = Self::default();
                screen.rendition = Rendition::default();
                screen.region = (0, screen.last_row);
                screen.margin = Margin::WrapsLate;
                screen.execute(Command::Clear);
            }
            _ => {}
        }
    }

    fn address(&self, screen: &mut TerminalScreen, row: u8, column: u8) {
        let (top, bottom) = if self.is_origin_mode { screen.region } else { (0, screen.last_row) };
        screen.move_to(top.saturating_add(row).min(bottom), column);
    }

    /// Runs a control sequence. Returns the kind of command, which decides how long the terminal is busy.
    pub fn control(
        &mut self,
        screen: &mut TerminalScreen,
        marker: Option<u8>,
        parameters: &[u16],
        command: u8,
    ) -> Command {
        let number = |index: usize| parameters.get(index).map_or(1, |&number| number.clamp(1, 255) as u8);
        let Position { row, column } = screen.cursor();
        // Up and down stop at a margin of the scrolling region, unless the cursor is already beyond it.
        let highest = if row >= screen.region.0 { screen.region.0 } else { 0 };
        let lowest = if row <= screen.region.1 { screen.region.1 } else { screen.last_row };
        match (marker, command) {
            (None, b'A') => screen.move_to(row.saturating_sub(number(0)).max(highest), column),
            (None, b'B') => screen.move_to(row.saturating_add(number(0)).min(lowest), column),
            (None, b'C') => screen.move_to(row, column.saturating_add(number(0))),
            (None, b'D') => screen.move_to(row, column.saturating_sub(number(0))),
            (None, b'H' | b'f') => {
                self.address(screen, number(0) - 1, number(1) - 1);
                return if parameters.len() > 1 { Command::Address } else { Command::Home };
            }
            (None, b'J' | b'K') => {
                let (top, bottom) = if command == b'J' { (0, screen.last_row) } else { (row, row) };
                let (start, here, end) = ((top, 0), (row, column), (bottom, LAST_COLUMN));
                match parameters[0] {
                    0 => screen.erase(here, end),
                    1 => screen.erase(start, here),
                    2 => screen.erase(start, end),
                    _ => {}
                }
                return if command == b'J' { Command::EraseBelow } else { Command::EraseLine };
            }
            (None, b'm') => {
                for parameter in parameters {
                    match parameter {
                        0 => screen.rendition = Rendition::default(),
                        1 => screen.rendition.bright = true,
                        4 => screen.rendition.underlined = true,
                        5 => screen.rendition.blinking = true,
                        7 => screen.rendition.reverse = true,
                        _ => {}
                    }
                }
            }
            (None, b'r') => {
                let bottom =
                    if parameters.get(1).is_some_and(|&last| last > 0) { number(1) - 1 } else { u8::MAX };
                let region = (number(0) - 1, bottom.min(screen.last_row));
                if region.0 < region.1 {
                    screen.region = region;
                    self.address(screen, 0, 0);
                }
            }
            (Some(b'?'), b'h' | b'l') => {
                for mode in parameters {
                    match mode {
                        1 => self.application_keys = command == b'h',
                        6 => {
                            self.is_origin_mode = command == b'h';
                            self.address(screen, 0, 0);
                        }
                        7 => screen.margin = if command == b'h' { Margin::WrapsLate } else { Margin::Stays },
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Command::Nothing
    }
}
