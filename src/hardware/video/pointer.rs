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

    pub(super) fn draw_pointer_on_cells(&self, shown_row: usize, cells: &mut [Cell]) {
        if let Some(Pointer::Text { row, column, and, xor }) = self.pointer
            && row == shown_row
            && let Some(cell) = cells.get_mut(column)
        {
            let word = u16::from_le_bytes([cell.character, cell.attribute]);
            [cell.character, cell.attribute] = (word & and ^ xor).to_le_bytes();
        }
    }

    #[inline(always)]
    pub(super) fn has_pointer_on(&self, line: usize) -> bool {
        matches!(self.pointer, Some(Pointer::Graphics { y, .. }) if (0..16).contains(&(line as i64 - i64::from(y))))
    }

    /// `white` is the dot that a set bit of the XOR mask stands for.
    #[inline]
    pub(super) fn draw_pointer_on_dots(&self, line: usize, dots: &mut [u8], white: u8) {
        let Some(Pointer::Graphics { x, y, and, xor }) = &self.pointer else { return };
        let Ok(row @ ..16) = usize::try_from(line as i64 - i64::from(*y)) else { return };
        for column in 0..16 {
            let Some(dot) = usize::try_from(i64::from(*x) + column).ok().and_then(|x| dots.get_mut(x)) else {
                continue;
            };
            let is_set = |mask: u16| mask << column & 0x8000 != 0;
            let kept = if is_set(and[row]) { *dot } else { 0 };
            *dot = if is_set(xor[row]) { kept ^ white } else { kept };
        }
    }
}
