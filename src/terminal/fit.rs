//! Whether a definition can draw on the console that is attached.

use super::definition::{Definition, Driver};
use super::emulator::{Model, Terminal};
use super::encoder::Encoder;
use crate::bios::Position;
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::pc::Pc;

const ANSI_LEAD_IN: &[u8] = b"\x1b[";
/// Slow enough for any terminal, so a definition that only lacks its delays still fits.
const BYTE_TIME: Time = Time::from_millis(100);
const MARK: Cell = Cell { character: b'X', ..Cell::BLANK };

pub fn fits_console(pc: &Pc, definition: &Definition) -> bool {
    match pc.terminal().and_then(|name| Model::named(name).ok()) {
        Some(model) => definition.driver == Driver::Strings && draws_correctly(pc, definition, model),
        None if definition.driver != Driver::Strings => true,
        None => {
            let moves = if definition.address.is_empty() { &definition.up } else { &definition.address };
            moves.bytes().starts_with(ANSI_LEAD_IN)
        }
    }
}

/// Draws two marks on a scratch terminal of the console's type, and checks their positions.
fn draws_correctly(pc: &Pc, definition: &Definition, model: &'static Model) -> bool {
    let last_row = definition.rows.min(ROWS as u8 - 1) - 1;
    let positions = [Position { row: last_row, column: 60 }, Position { row: 5, column: 10 }];
    let mut encoder = Encoder::new(definition.clone(), 0);
    encoder.clear();
    for position in positions {
        encoder.move_to(position, &[Cell::BLANK; COLUMNS]);
        encoder.print(MARK);
    }
    let (mut terminal, mut now) = (Terminal::new(model, pc.adapter()), Time::ZERO);
    for byte in encoder.bytes {
        now += BYTE_TIME;
        terminal.receive(byte, now);
    }
    positions
        .iter()
        .all(|at| terminal.video().row(at.row.into())[usize::from(at.column)].character == MARK.character)
}
