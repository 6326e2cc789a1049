//! INT 05h: the text of the screen goes to the first printer, a byte at a time through INT 17h.

use super::data_area::PRINT_SCREEN_STATUS;
use super::{Bios, Position, Registers, TextScreen, vector};

const DONE: u8 = 0x00;
const BUSY: u8 = 0x01;
const FAILED: u8 = 0xFF;
/// In the printer's status: out of paper, an I/O error, and a time-out.
const PRINTER_ERRORS: u8 = 0x29;

impl Bios<'_> {
    /// Returns false if the screen is being printed already.
    pub fn begin_print_screen(&mut self) -> bool {
        let is_free = self.byte(PRINT_SCREEN_STATUS) != BUSY;
        self.set_byte(PRINT_SCREEN_STATUS, BUSY);
        is_free
    }

    pub fn end_print_screen(&mut self) {
        self.set_byte(PRINT_SCREEN_STATUS, DONE);
    }

    /// Prepares the next call of INT 17h, or returns false at the end. SI counts the bytes, and AH has the
    /// printer's status after the last one.
    pub fn continue_print_screen(&mut self, registers: &mut Registers) -> bool {
        if registers.si > 0 && registers.ah() & PRINTER_ERRORS != 0 {
            self.set_byte(PRINT_SCREEN_STATUS, FAILED);
            return false;
        }
        let Some((byte, next)) = self.printed_byte(registers.si).zip(registers.si.checked_add(1)) else {
            self.end_print_screen();
            return false;
        };
        *registers = Registers { ax: byte.into(), dx: 0, si: next, ..*registers };
        true
    }

    /// A line feed and a return come before the first row and after each.
    fn printed_byte(&mut self, index: u16) -> Option<u8> {
        let length = u16::from(self.columns()) + 2;
        let (row, place) = (index / length, index % length);
        let rows = u16::from(self.last_row()) + 1;
        match place {
            0 if row <= rows => Some(b'\n'),
            1 => Some(b'\r'),
            _ if row >= rows => None,
            _ => {
                let character =
                    self.screen().cell(Position { row: row as u8, column: (place - 2) as u8 }).character;
                Some(if character == 0 { b' ' } else { character })
            }
        }
    }

    /// All of it at once, for when no x86 code is running.
    pub(super) fn print_screen(&mut self) {
        let mut registers = Registers::default();
        while self.continue_print_screen(&mut registers) {
            self.interrupt(vector::PRINTER, &mut registers);
        }
    }
}
