//! The debugger. Scripts, the prompt of `test --debug`, `b800 control` and GDB all drive this one.
//!
//! It counts and stops at the program's own instructions only. A call to the BIOS or DOS is one step.

mod address;
mod backward;
mod command;
mod coverage;
mod disassembly;
mod forward;
mod place;
mod points;
pub mod registers;
mod service;
mod stack;
mod symbols;
#[cfg(test)]
mod tests;
mod view;

pub use address::Address;
pub use command::DebugCommand;
pub use coverage::Coverage;
pub use forward::Goal;

use crate::dos::program::code_address;
use crate::hardware::cpu::FarPointer;
use crate::machine::Machine;
use coverage::Executed;
use points::Points;
use std::cell::RefCell;
use std::rc::Rc;
use symbols::Symbols;

/// Why the machine has stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Stepped,
    Breakpoint,
    /// A watchpoint has been written at this physical address.
    Written(usize),
    /// The program has ended or crashed.
    Ended,
}

#[derive(Default)]
pub struct Debugger {
    symbols: Symbols,
    pub points: Points,
    executed: Option<Rc<RefCell<Executed>>>,
    run: Option<forward::Run>,
    /// The cycle and the linear address of the last stop.
    stopped_at: Option<(u64, u32)>,
    /// The top of the program's stack, as it was loaded.
    first_stack: Option<FarPointer>,
}

impl Debugger {
    /// Finds out where the programs are now. Call this before anything that uses symbols.
    pub fn refresh(&mut self, machine: &Machine) {
        let ended = machine.program_state().and_then(|program| program.process);
        machine.with_board(|board| {
            self.symbols.bind(board, ended);
            self.points.resolve(board);
        });
        self.first_stack = machine.first_stack().or(self.first_stack);
    }

    fn note_stop(&mut self, machine: &Machine) {
        self.stopped_at = Some(machine.with_board(|board| (board.cpu.cycles, code_address(&board.cpu))));
    }

    pub fn has_symbols(&self) -> bool {
        !self.symbols.is_empty()
    }

    /// From now on, notes which instructions run.
    pub fn measure_coverage(&mut self, machine: &mut Machine) {
        machine.set_observer(Some(self.executed.get_or_insert_default().clone()));
    }

    pub fn coverage(&self) -> Option<Coverage> {
        Some(Coverage::of(&self.symbols, &self.executed.as_ref()?.borrow()))
    }
}
