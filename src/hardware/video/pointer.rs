//! The mouse's pointer, which lies over the picture and never reaches video memory.

use super::{Cell, Video};
use serde::{Deserialize, Serialize};

/// What lies under the pointer is ANDed with `and`, then XORed with `xor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pointer {
    /// For a text mode. A mask has the attribute in its high byte and the character in its low one.
    Text { row: usize, column: usize, and: u16, xor: u16 },
    /// For a graphics mode. `x` and `y` are the dot of the masks' top left corner, which may lie outside
    /// the picture. A mask has a word for each line, with the leftmost dot in bit 15.
    Graphics { x: i32, y: i32, and: [u16; 16], xor: [u16; 16] },
}

impl Video {
    pub fn set_pointer(&mut self, pointer: Option<Pointer>) {
        self.revision += u64::from(self.pointer != pointer);
        self.pointer = pointer;
    }

    pub(super) fn lay_pointer_on_cells(&self, shown_row: usize, cells: &mut [Cell]) {
        if let Some(Pointer::Text { row, column, and, xor }) = self.pointer
            && row == shown_row
            && let Some(cell) = cells.get_mut(column)
        {
            let word = u16::from_le_bytes([cell.character, cell.attribute]);
            [cell.character, cell.attribute] = (word & and ^ xor).to_le_bytes();
        }
    }
}
