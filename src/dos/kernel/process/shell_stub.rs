//! The file that COMSPEC names. It is on no drive, but a program can find, read and run it.

use crate::bios::rom::code::far_jump;
use crate::dos::kernel::{Dos, rom};
use crate::vfs::DosPath;

/// Where COMSPEC points. Unless there is such a file, it is b800's own shell.
pub const SHELL_PATH: &str = "C:\\COMMAND.COM";
/// A shell keeps its PSP, and a stack for the resident programs that run while it waits.
pub const SHELL_PARAGRAPHS: u16 = 0x80;

/// The program in [`SHELL_PATH`]. It shrinks its memory block, and jumps to the stub that starts the shell.
pub fn shell_stub() -> Vec<u8> {
    let [size_low, size_high] = SHELL_PARAGRAPHS.to_le_bytes();
    let [top_low, top_high] = (SHELL_PARAGRAPHS * 16).to_le_bytes();
    // MOV SP, top; MOV BX, size; MOV AH, 4Ah; INT 21h
    let shrink = [0xBC, top_low, top_high, 0xBB, size_low, size_high, 0xB4, 0x4A, 0xCD, 0x21];
    [&shrink[..], &far_jump(rom::SHELL)].concat()
}

impl Dos<'_> {
    pub(in crate::dos::kernel) fn is_own_shell(&mut self, path: &DosPath) -> bool {
        path.text() == SHELL_PATH.as_bytes() && self.drives().entry(path).is_err()
    }
}
