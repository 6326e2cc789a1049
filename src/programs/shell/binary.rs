//! Running a DOS binary, and clearing up after it.

use super::{Shell, ShellResult, Stop, fail};
use crate::dos::kernel::Termination;
use crate::dos::log::Failure;
use crate::hardware::video::{Adapter, ROWS};
use crate::vfs::split;

/// In the BIOS's data area.
const VIDEO_MODE: u32 = 0x449;
const SCREEN_COLUMNS: u32 = 0x44A;
const VIDEO_CONTROL: u32 = 0x487;
const MIN_COLUMNS: u8 = 40;
const TEXT_MODES: [u8; 5] = [0, 1, 2, 3, 7];
/// Added to a mode that is set without clearing the screen.
const KEEP_MEMORY: u8 = 0x80;
/// Scan lines 6 and 7, which the BIOS fits to the font.
const DEFAULT_CURSOR: u16 = 0x0607;

impl Shell {
    pub(super) async fn run_binary(&mut self, path: &str, tail: &str) -> ShellResult {
        self.open_handles().await?;
        self.return_keys_to_bios();
        let ending = self.pc.execute_to_ending(path, tail).await;
        self.has_run_binary = true;
        self.needs_screen_restore = true;
        self.note_files_written();
        let name = split(path).1.to_uppercase();
        match ending {
            Termination::Exit(status) => {
                self.note_exit(&name, status);
                self.set_error_level(status);
                Ok(())
            }
            Termination::Break => {
                self.restore_after_abort();
                Err(Stop::Break)
            }
            Termination::Fault(cause) => {
                let cause = format!("{name}: {cause}");
                self.note_failure(&cause, true);
                self.restore_after_abort();
                self.set_error_level(1);
                let fresh_line = self.pc.has_screen() && self.pc.board().bios().active_cursor().column > 0;
                if fresh_line {
                    self.pc.print("\n").await;
                }
                fail(cause)
            }
        }
    }

    /// A batch file goes on after a failure and may clear the screen, so the host is told at once.
    pub(super) fn note_failure(&self, cause: &str, is_fault: bool) {
        if !self.batches.is_empty() {
            let screen = self.pc.board().bus.devices.video.text();
            self.pc.system().peripherals.log.note_failure(Failure { cause: cause.into(), is_fault, screen });
        }
    }

    pub(super) fn note_exit(&self, name: &str, status: u8) {
        if status != 0 {
            self.note_failure(&format!("{name} ended with exit code {status}"), false);
        } else {
            self.pc.system().peripherals.log.has_recovered = true;
        }
    }

    pub(super) fn video_mode(&self) -> u8 {
        self.pc.board().bus.peek(VIDEO_MODE) & !KEEP_MEMORY
    }

    /// The width of the PC's own screen.
    pub(super) fn screen_columns(&self) -> usize {
        self.pc.board().bus.peek(SCREEN_COLUMNS).max(MIN_COLUMNS).into()
    }

    /// An aborted program has had no chance to restore the palette and the font.
    fn restore_after_abort(&mut self) {
        self.restore_screen();
        let mode = self.video_mode();
        let board = &mut *self.pc.board();
        let mut bios = board.bios();
        if bios.adapter() == Adapter::Vga && bios.page() == 0 && usize::from(bios.last_row()) == ROWS - 1 {
            let cursor = bios.active_cursor();
            bios.set_mode(mode | KEEP_MEMORY);
            bios.set_cursor(0, cursor);
            // The BIOS would report that bit as part of the mode, which programs compare with 3.
            let control = board.bus.peek(VIDEO_CONTROL);
            board.bus.poke(VIDEO_CONTROL, control & !KEEP_MEMORY);
        }
    }

    /// Called before a prompt, but not between batch lines, where one program may set a mode for the next.
    pub(super) fn restore_screen(&mut self) {
        if !std::mem::take(&mut self.needs_screen_restore) {
            return;
        }
        self.pc.board().bios().silence();
        if !TEXT_MODES.contains(&self.video_mode()) {
            self.pc.reset_screen();
        }
        let board = &mut *self.pc.board();
        let bios = &mut board.bios();
        // Programs also hide the cursor by swapping its scan lines, or by moving it below the screen.
        let [first_line, last_line] = bios.cursor_shape().to_be_bytes();
        if first_line > last_line || first_line > 0x0F {
            bios.set_cursor_shape(DEFAULT_CURSOR);
        }
        let mut cursor = bios.active_cursor();
        cursor.row = cursor.row.min(bios.last_row());
        bios.set_cursor(bios.page(), cursor);
    }
}
