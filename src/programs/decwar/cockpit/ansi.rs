//! Drawing on a caller's 80x24 ANSI terminal, and recognising its paging keys.
//!
//! Only ASCII is sent, since the terminal may take other bytes as CP437 or as UTF-8.

use super::screen::TEXT;
use crate::dos::ansi::SWAP_RED_AND_BLUE;
use crate::hardware::video::{COLUMNS, Cell};
use crate::pc::key_sequence::{ESCAPE, Sequence};
use crate::pc::{Canvas, Key};
use std::collections::VecDeque;

pub const ROWS: usize = 24;
pub const CLEAR: &[u8] = b"\x1b[0m\x1b[2J\x1b[H";
/// Requests a cursor position report, then erases the request in case the terminal printed it as text.
pub const PROBE: &[u8] = b"\x1b[6n\r    \r";
const BLANK: Cell = Cell { character: b' ', attribute: TEXT };
const BRIGHT: u8 = 0x08;
/// A run of fewer unchanged cells than this is shorter to send again than to skip with a cursor move.
const SHORTEST_JUMP: usize = 6;

/// One item of input from the terminal.
pub enum TerminalInput {
    /// An arrow or paging key. The game itself uses none of these.
    Key(Key),
    /// The answer to [`PROBE`].
    CursorReport,
    Byte(u8),
}

/// Returns `None` for a sequence that is passed to the game, where ESC and a letter repeats a command and starts the
/// next.
fn recognise(sequence: Sequence) -> Option<TerminalInput> {
    use Key::*;
    match (sequence.introducer?, sequence.parameters, sequence.final_byte) {
        (b'[', _, b'R') => Some(TerminalInput::CursorReport),
        (_, [], _) | (b'[', [b'1' | b'4'..=b'6'], b'~') => {
            let is_paging =
                |key: &Key| matches!(key, Up | Down | Left | Right | Home | End | PageUp | PageDown);
            sequence.key(true).filter(is_paging).map(TerminalInput::Key)
        }
        _ => None,
    }
}

pub fn next_input(input: &mut VecDeque<u8>) -> Option<TerminalInput> {
    let byte = input.pop_front()?;
    if byte == ESCAPE
        && let Some(sequence) = Sequence::parse(input.make_contiguous())
        && let Some(item) = recognise(sequence)
    {
        let length = sequence.length();
        input.drain(..length);
        return Some(item);
    }
    Some(TerminalInput::Byte(byte))
}

/// Sends only the cells that differ from what the terminal shows.
#[derive(Default)]
pub struct Painter {
    /// Empty until the screen has been cleared.
    shown: Vec<Cell>,
    attribute: u8,
    /// The cursor's cell. It is unknown after a write to the last column, where terminals differ.
    cursor: Option<usize>,
}

/// The cell as it is sent: ASCII only, and all spaces on black alike.
fn normalise(cell: Cell) -> Cell {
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
            if normalise(cell) != self.shown[index] {
                self.go_to(index, out);
                self.put(index, normalise(cell), out);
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
            out.extend(sgr(cell.attribute).bytes());
        }
        out.push(cell.character);
        self.shown[index] = cell;
        self.cursor = Some(index + 1).filter(|next| next % COLUMNS != 0);
    }
}

/// The SGR sequence for an attribute. Grey and black use the terminal's default colours.
fn sgr(attribute: u8) -> String {
    let mut sequence = String::from("\x1b[0");
    if attribute & BRIGHT != 0 {
        sequence += ";1";
    }
    if attribute & !BRIGHT != TEXT {
        sequence += &format!(";3{}", SWAP_RED_AND_BLUE[usize::from(attribute & 7)]);
    }
    if attribute >> 4 != 0 {
        sequence += &format!(";4{}", SWAP_RED_AND_BLUE[usize::from(attribute >> 4 & 7)]);
    }
    sequence + "m"
}
