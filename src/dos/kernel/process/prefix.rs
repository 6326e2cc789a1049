//! Making a process's PSP.

use crate::dos::kernel::Dos;
use crate::dos::kernel::psp::*;
use crate::dos::kernel::streams::CLOSED;
use crate::hardware::cpu::FarPointer;

impl Dos<'_> {
    /// Creates a PSP at `segment` for a child of the current process, with its inherited handles.
    pub(in crate::dos::kernel) fn create_psp(&mut self, segment: u16, memory_top: u16) {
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
        self.copy_psp(segment, memory_top);
        self.set_word(at.plus(PARENT), self.psp());
        self.set_bytes(at.plus(HANDLES), &handles);
    }

    /// Copies the current PSP to `segment`, with the current vectors and its own handle table.
    fn copy_psp(&mut self, segment: u16, memory_top: u16) {
        let at = FarPointer::new(segment, 0);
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
    }
}
