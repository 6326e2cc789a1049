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

const MAX_CPM_PARAGRAPHS: u16 = 0x0FFF;
const CPM_JUMP_SEGMENT: u16 = 0x000C;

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
        self.copy_psp(self.psp(), segment, memory_top);
        self.set_word(at.plus(PARENT), self.psp());
        self.set_bytes(at.plus(HANDLES), &handles);
    }

    /// The copy has the same parent and handles, and holds no files open.
    pub(super) fn copy_psp(&mut self, original: u16, segment: u16, memory_top: u16) {
        let (original, at) = (FarPointer::new(original, 0), FarPointer::new(segment, 0));
        let handles: [u8; DEFAULT_HANDLES as usize] =
            self.bytes(self.far_pointer(original.plus(HANDLE_POINTER)));
        self.set_bytes(at, &self.bytes::<SIZE>(original));
        // INT 20h, and for a far call INT 21h and RETF.
        self.set_bytes(at, &[0xCD, 0x20]);
        self.set_bytes(at.plus(DOS_CALL), &[0xCD, 0x21, 0xCB]);
        self.set_word(at.plus(MEMORY_TOP), memory_top);
        // A far call whose offset doubles as the size of the segment, and which wraps to the jump at 0:00C0.
        let paragraphs = memory_top.wrapping_sub(segment).min(MAX_CPM_PARAGRAPHS).wrapping_sub(0x10);
        self.set_byte(at.plus(CPM_CALL), 0x9A);
        let jump = FarPointer::new(CPM_JUMP_SEGMENT.wrapping_sub(paragraphs), paragraphs << 4);
        self.set_far_pointer(at.plus(CPM_CALL + 1), jump);
        for (index, number) in (0..).zip(SAVED_VECTORS) {
            self.set_far_pointer(at.plus(VECTORS + 4 * index), self.bus.vector(number));
        }
        self.set_word(at.plus(HANDLE_COUNT), DEFAULT_HANDLES);
        self.set_far_pointer(at.plus(HANDLE_POINTER), at.plus(HANDLES));
        self.set_far_pointer(at.plus(PREVIOUS), FarPointer::new(0xFFFF, 0xFFFF));
        self.set_word(at.plus(VERSION), DOS_VERSION);
        self.set_bytes(at.plus(HANDLES), &handles);
    }
}
