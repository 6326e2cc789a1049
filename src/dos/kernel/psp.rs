//! The program segment prefix: the 256 bytes before a program.

use super::Dos;
use super::rom::vector;
use crate::hardware::cpu::FarPointer;

pub const MEMORY_TOP: u16 = 0x02;
pub const CPM_CALL: u16 = 0x05;
pub const VECTORS: u16 = 0x0A;
pub const PARENT: u16 = 0x16;
pub const HANDLES: u16 = 0x18;
pub const ENVIRONMENT: u16 = 0x2C;
pub const STACK: u16 = 0x2E;
pub const HANDLE_COUNT: u16 = 0x32;
pub const HANDLE_POINTER: u16 = 0x34;
pub const PREVIOUS: u16 = 0x38;
pub const VERSION: u16 = 0x40;
pub const DOS_CALL: u16 = 0x50;
pub const FCBS: u16 = 0x5C;
pub const TAIL: u16 = 0x80;
pub const SIZE: usize = 0x100;

pub const DEFAULT_HANDLES: u16 = 20;
/// Marks an unused slot in a process's handle table.
pub const CLOSED: u8 = 0xFF;
pub const SAVED_VECTORS: [u8; 3] = [vector::RETURN_ADDRESS, vector::CONTROL_C, vector::CRITICAL_ERROR];
/// 5.00, with the major number in the low byte.
pub const DOS_VERSION: u16 = 0x0005;

impl Dos<'_> {
    /// Creates a PSP at `segment` for a child of the current process, with its inherited handles.
    pub(super) fn create_psp(&mut self, segment: u16, memory_top: u16) {
        let at = FarPointer::new(segment, 0);
        let mut handles = [CLOSED; DEFAULT_HANDLES as usize];
        for (handle, inherited) in (0..).zip(&mut handles) {
            if let Ok(entry) = self.entry_of(handle)
                && self.entry(entry).is_some_and(|file| !file.is_private)
            {
                *inherited = entry;
                self.retain(entry);
            }
        }
        // It begins as a copy of the current PSP.
        self.set_bytes(at, &self.bytes::<SIZE>(FarPointer::new(self.psp(), 0)));
        // INT 20h, and for a far call INT 21h and RETF.
        self.set_bytes(at, &[0xCD, 0x20]);
        self.set_bytes(at.plus(DOS_CALL), &[0xCD, 0x21, 0xCB]);
        self.set_word(at.plus(MEMORY_TOP), memory_top);
        // A far call whose offset doubles as the size of the segment, and which wraps to the jump at 0:00C0.
        self.set_bytes(at.plus(CPM_CALL), &[0x9A, 0xF0, 0xFE, 0x1D, 0xF0]);
        for (index, number) in (0..).zip(SAVED_VECTORS) {
            self.set_far_pointer(at.plus(VECTORS + 4 * index), self.bus.vector(number));
        }
        self.set_word(at.plus(HANDLE_COUNT), DEFAULT_HANDLES);
        self.set_far_pointer(at.plus(HANDLE_POINTER), at.plus(HANDLES));
        self.set_far_pointer(at.plus(PREVIOUS), FarPointer::new(0xFFFF, 0xFFFF));
        self.set_word(at.plus(VERSION), DOS_VERSION);
        self.set_word(at.plus(PARENT), self.psp());
        self.set_bytes(at.plus(HANDLES), &handles);
    }
}
