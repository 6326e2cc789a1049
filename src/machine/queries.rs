//! What a session or a front end may ask about a machine, so that neither has to reach the board.

use super::Machine;
use crate::bios::KeyCode;
use crate::board::Board;
use crate::dos::key_log::KeyLog;
use crate::dos::program::ProgramState;
use crate::hardware::cpu::FarPointer;
use crate::pc::{Canvas, Catalog, MenuCursor, Program, UserChoice};
use crate::vfs::Drives;
use std::cell::RefMut;

/// The address of the pointer to where the BIOS stores the next key.
const KEY_BUFFER_TAIL: u32 = 0x41C;

/// How binaries have used the keyboard so far.
pub(crate) struct KeyUse {
    pub log: KeyLog,
    /// Whether a binary has the machine, and whether it is asking for a key.
    pub is_running: bool,
    pub is_waiting: bool,
    /// Whether it has its own handler for the keyboard's interrupt.
    pub is_hooked: bool,
    pub is_buffer_empty: bool,
    /// It moves with each key that the BIOS stores.
    pub tail: u16,
}

impl Machine {
    /// The registers of the binary that runs, or else of the one that has ended last.
    pub(crate) fn program_state(&self) -> Option<ProgramState> {
        let system = self.pc.view();
        system.board.program_state().or(system.peripherals.log.ended)
    }

    /// For a debugger, which looks and changes nothing.
    pub(crate) fn with_board<T>(&self, read: impl FnOnce(&Board) -> T) -> T {
        read(&self.pc.view().board)
    }

    /// A debugger's change to registers or memory. The machine must be in the present.
    pub(crate) fn change_board(&mut self, change: impl FnOnce(&mut Board)) {
        self.note_outside_change();
        change(&mut self.pc.board());
        self.pc.board().note_external_change();
    }

    /// SS:SP with which the latest program has started.
    pub(crate) fn first_stack(&self) -> Option<FarPointer> {
        self.pc.view().peripherals.log.first_stack
    }

    /// The cycles of the processor, which stand still while it is halted.
    pub(crate) fn cycles(&self) -> u64 {
        self.pc.view().board.cpu.cycles
    }

    /// `None` until a binary has run.
    pub(crate) fn key_use(&self) -> Option<KeyUse> {
        let system = &mut *self.pc.system();
        let (board, log) = (&mut system.board, system.peripherals.log.keys);
        board.has_dos().then(|| KeyUse {
            log,
            is_running: board.running_binary().is_some(),
            is_waiting: log.is_waiting(&board.bus),
            is_hooked: board.is_keyboard_hooked(),
            is_buffer_empty: board.bios().peek_key().is_none(),
            tail: board.bus.peek_word(KEY_BUFFER_TAIL),
        })
    }

    /// The borrow must end before the machine runs again.
    pub(crate) fn drives(&self) -> RefMut<'_, Drives> {
        self.pc.drive()
    }

    pub(crate) fn catalog(&self) -> Catalog {
        self.pc.catalog()
    }

    /// Text that the program wants shown over the picture. Captures do not include it.
    pub(crate) fn program_notice(&self) -> Option<String> {
        self.pc.view().notice.clone()
    }

    /// What a list of programs waits with, until [`Self::accept_choice`].
    pub(crate) fn user_choice(&self) -> Option<UserChoice> {
        self.pc.view().user_choice.clone()
    }

    pub(crate) fn accept_choice(&mut self) {
        if self.pc.system().user_choice.take().is_some() {
            self.settle();
        }
    }

    /// For a machine that only serves as a screen.
    pub(crate) fn show_canvas(&self, canvas: &Canvas) {
        self.pc.copy_to_video_memory(canvas);
    }

    pub(crate) fn menu_cursor(&self) -> MenuCursor {
        self.pc.settings().menu.cursor.clone()
    }

    /// Whether `program`, which has just ended, left something on the screen for the user to read.
    pub(crate) fn has_output_of(&self, program: &Program) -> bool {
        program.has_left_output(&self.pc)
    }

    /// Whether DOS has booted, which it does when a binary first needs it.
    pub(crate) fn has_dos(&self) -> bool {
        self.pc.view().board.has_dos()
    }

    /// How many binaries Rust programs have started, not counting those started by other binaries.
    pub(crate) fn binaries_started(&self) -> u64 {
        self.pc.view().binaries_started
    }

    /// How often programs have polled the keyboard through the BIOS or DOS.
    pub(crate) fn key_checks(&self) -> u64 {
        self.pc.view().peripherals.key_checks
    }

    /// Whether a binary is running and has consumed every key. Many games never call the BIOS for one.
    pub(crate) fn has_binary_taken_keys(&self) -> bool {
        let mut board = self.pc.board();
        let is_buffer_empty = board.bios().peek_key().is_none();
        let is_typing = self.key_queue.backlog() > 0 || !board.bus.devices.keyboard.is_idle();
        !board.is_parked() && is_buffer_empty && !is_typing
    }

    /// Empties the BIOS's keyboard buffer.
    pub(crate) fn take_typeahead(&mut self) -> Vec<KeyCode> {
        std::iter::from_fn(|| self.pc.board().bios().read_key()).collect()
    }

    pub(crate) fn add_typeahead(&mut self, keys: Vec<KeyCode>) {
        for key in keys {
            self.pc.board().bios().store_key(key);
        }
        self.settle();
    }
}
