//! A caller's ANSI terminal of 80 by 24: canvases go out as the cells that changed, and its paging keys come in.
//!
//! Only ASCII is sent, since the terminal may take other bytes as CP437 or as UTF-8.

use super::screen::TEXT;
use crate::hardware::video::{COLUMNS, Cell};
use crate::pc::key_sequence::{ESCAPE, Sequence};
use crate::pc::{Canvas, Key};
use std::collections::VecDeque;

pub const ROWS: usize = 24;
pub const CLEAR: &[u8] = b"\x1b[0m\x1b[2J\x1b[H";
/// Asks where the cursor is, and rubs the question out on a terminal that has printed it.
pub const PROBE: &[u8] = b"\x1b[6n\r    \r";
const BLANK: Cell = Cell { character: b' ', attribute: TEXT };
const BRIGHT: u8 = 0x08;
/// ANSI counts its colours red, green, blue, and the PC blue, green, red.
const ANSI_COLOURS: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
/// So few unchanged cells are shorter to send again than to jump over.
const SHORTEST_JUMP: usize = 6;

/// What has come from the terminal.
pub enum Arrival {
    /// A key that sent several bytes, none of which the game has a use for.
    Key(Key),
    /// The answer to [`PROBE`].
    CursorReport,
    Byte(u8),
}

/// Returns `None` for a sequence that is left to the game, to which ESC and a letter is a repeat and a command.
fn recognise(sequence: Sequence) -> Option<Arrival> {
    use Key::*;
    match (sequence.introducer?, sequence.parameters, sequence.final_byte) {
        (b'[', _, b'R') => Some(Arrival::CursorReport),
        (_, [], _) | (b'[', [b'1' | b'4'..=b'6'], b'~') => {
            let is_paging =
                |key: &Key| matches!(key, Up | Down | Left | Right | Home | End | PageUp | PageDown);
            sequence.key(true).filter(is_paging).map(Arrival::Key)
        }
        _ => None,
    }
}

pub fn take_arrival(input: &mut VecDeque<u8>) -> Option<Arrival> {
    let byte = input.pop_front()?;
    if byte == ESCAPE
        && let Some(sequence) = Sequence::parse(input.make_contiguous())
        && let Some(arrival) = recognise(sequence)
    {
        let length = sequence.length();
        input.drain(..length);
        return Some(arrival);
    }
    Some(Arrival::Byte(byte))
}

/// What the terminal shows, as far as is known.
#[derive(Default)]
pub struct Painter {
    /// Empty until the screen has been cleared.
    shown: Vec<Cell>,
    attribute: u8,
    /// The cell that the cursor is on. Terminals differ on that after the last column.
    cursor: Option<usize>,
}

/// A space shows only its background.
fn look(cell: Cell) -> Cell {
    match cell.character {
        b' ' if cell.attribute >> 4 == 0 => BLANK,
        b' '..=b'~' => cell,
        _ => Cell { character: b'?', ..cell },
    }
}

impl Painter {
    pub fn paint(&mut self, canvas: &Canvas, out: &mut Vec<u8>) {
        let (cells, cursor) = canvas.contents();
        // Some terminals scroll when their last cell is written.
        let cells = &cells[..ROWS * COLUMNS - 1];
        if self.shown.is_empty() {
            out.extend(CLEAR);
            *self = Self { shown: vec![BLANK; cells.len()], attribute: TEXT, cursor: Some(0) };
        }
        for (index, &cell) in cells.iter().enumerate() {
            if look(cell) != self.shown[index] {
                self.go_to(index, out);
                self.put(index, look(cell), out);
            }
        }
        if let Some(place) = cursor {
            self.go_to(usize::from(place.row) * COLUMNS + usize::from(place.column), out);
        }
    }

    fn go_to(&mut self, index: usize, out: &mut Vec<u8>) {
        let is_near = |from: &usize| {
            (*from..from + SHORTEST_JUMP).contains(&index) && from / COLUMNS == index / COLUMNS
        };
        if let Some(from) = self.cursor.filter(is_near) {
            for between in from..index {
                self.put(between, self.shown[between], out);
            }
        } else {
            out.extend(format!("\x1b[{};{}H", index / COLUMNS + 1, index % COLUMNS + 1).bytes());
            self.cursor = Some(index);
        }
    }

    fn put(&mut self, index: usize, cell: Cell, out: &mut Vec<u8>) {
        let looks_the_same = cell == BLANK && self.attribute >> 4 == 0;
        if cell.attribute != self.attribute && !looks_the_same {
            self.attribute = cell.attribute;
            out.extend(rendition(cell.attribute).bytes());
        }
        out.push(cell.character);
        self.shown[index] = cell;
        self.cursor = Some(index + 1).filter(|next| next % COLUMNS != 0);
    }
}

/// Grey and black are left to the terminal's own text and background.
fn rendition(attribute: u8) -> String {
    let mut sequence = String::from("\x1b[0");
    if attribute & BRIGHT != 0 {
        sequence += ";1";
    }
    if attribute & !BRIGHT != TEXT {
        sequence += &format!(";3{}", ANSI_COLOURS[usize::from(attribute & 7)]);
    }
    if attribute >> 4 != 0 {
        sequence += &format!(";4{}", ANSI_COLOURS[usize::from(attribute >> 4 & 7)]);
    }
    sequence + "m"
}
