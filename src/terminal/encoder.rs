//! Turns drawing operations into a definition's control strings, and tracks the terminal's cursor and standout.

use super::control::ControlString;
use super::definition::Definition;
use crate::bios::Position;
use crate::hardware::video::{COLUMNS, Cell};

/// The one attribute that a terminal shows differently.
pub const STANDOUT: u8 = 0x70;

pub struct Encoder {
    pub definition: Definition,
    /// What has yet to be sent.
    pub bytes: Vec<u8>,
    baud: u32,
    /// Unknown after the last column, where terminals differ.
    cursor: Option<Position>,
    is_standout: bool,
}

impl Encoder {
    pub fn new(definition: Definition, baud: u32) -> Self {
        // Another program may have left standout on, so the first clear turns it off.
        Self { is_standout: definition.has_standout(), definition, bytes: Vec::new(), baud, cursor: None }
    }

    pub fn send(&mut self, control: impl FnOnce(&Definition) -> &ControlString) {
        control(&self.definition).send(Position::default(), self.baud, &mut self.bytes);
    }

    fn set_standout(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.is_standout, wanted) != wanted {
            self.send(|definition| if wanted { &definition.standout_on } else { &definition.standout_off });
        }
    }

    pub fn clear(&mut self) {
        self.set_standout(false);
        self.send(|definition| &definition.clear);
        // Most terminals go home as they clear, but a definition does not promise it.
        self.cursor = None;
    }

    pub fn erase_line(&mut self) {
        self.set_standout(false);
        self.send(|definition| &definition.erase_line);
    }

    pub fn print(&mut self, cell: Cell) {
        self.set_standout(cell.attribute == STANDOUT);
        self.bytes.push(cell.character);
        let next = self.cursor.map(|at| Position { column: at.column + 1, ..at });
        self.cursor = next.filter(|at| usize::from(at.column) < COLUMNS);
    }

    /// `row` is what the terminal shows in that row. Printing a few of its cells again can be shorter than a cursor
    /// address.
    pub fn move_to(&mut self, to: Position, row: &[Cell]) {
        let start = self.bytes.len();
        let from = self.cursor.filter(|from| from.row == to.row && from.column <= to.column);
        if self.definition.address.is_empty() {
            self.step_to(to);
        } else {
            self.definition.address.send(to, self.baud, &mut self.bytes);
        }
        if let Some(between) = from.map(|from| &row[from.column.into()..to.column.into()])
            && between.len() < self.bytes.len() - start
            && between.iter().all(|cell| (cell.attribute == STANDOUT) == self.is_standout)
        {
            self.bytes.truncate(start);
            self.bytes.extend(between.iter().map(|cell| cell.character));
        }
        self.cursor = Some(to);
    }

    fn step_to(&mut self, to: Position) {
        let from = self.cursor.unwrap_or_else(|| {
            self.send(|definition| &definition.home);
            Position::default()
        });
        let Definition { up, down, left, right, .. } = &self.definition;
        let moves = [
            (up, to.row..from.row),
            (down, from.row..to.row),
            (left, to.column..from.column),
            (right, from.column..to.column),
        ];
        for (control, steps) in moves {
            for _ in steps {
                control.send(Position::default(), self.baud, &mut self.bytes);
            }
        }
    }
}
