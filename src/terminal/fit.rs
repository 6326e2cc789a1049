//! Whether a definition can draw on the console that is attached.

use super::definition::{Definition, Driver};
use super::emulator::{Model, Terminal};
use super::pen::Pen;
use crate::bios::Position;
use crate::hardware::clock::Time;
use crate::hardware::video::{COLUMNS, Cell, ROWS};
use crate::pc::Pc;

const ANSI_LEAD_IN: &[u8] = b"\x1b[";
/// Slow enough for any terminal: a definition that only lacks its delays still fits.
const BYTE_TIME: Time = Time::from_millis(100);
const MARK: Cell = Cell { character: b'X', ..Cell::BLANK };

pub fn fits_console(pc: &Pc, definition: &Definition) -> bool {
    match pc.terminal().and_then(|name| Model::named(name).ok()) {
        Some(model) => definition.driver == Driver::Strings && marks_land(pc, definition, model),
        None if definition.driver != Driver::Strings => true,
        None => {
            let moves = if definition.address.is_empty() { &definition.up } else { &definition.address };
            let mut bytes = Vec::new();
            moves.send(Position::default(), 0, &mut bytes);
            bytes.starts_with(ANSI_LEAD_IN)
        }
    }
}

/// Draws two marks on a spare terminal of the console's type, and looks whether they are where they should be.
fn marks_land(pc: &Pc, definition: &Definition, model: &'static Model) -> bool {
    let last_row = definition.rows.min(ROWS as u8 - 1) - 1;
    let places = [Position { row: last_row, column: 60 }, Position { row: 5, column: 10 }];
    let mut pen = Pen::new(definition.clone(), 0);
    pen.clear();
    for place in places {
        pen.move_to(place, &[Cell::BLANK; COLUMNS]);
        pen.print(MARK);
    }
    let (mut terminal, mut now) = (Terminal::new(model, pc.adapter()), Time::ZERO);
    for byte in pen.bytes {
        now += BYTE_TIME;
        terminal.receive(byte, now);
    }
    places
        .iter()
        .all(|at| terminal.video().row(at.row.into())[usize::from(at.column)].character == MARK.character)
}
