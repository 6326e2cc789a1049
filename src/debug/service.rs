//! Finds the instruction that has called the BIOS or DOS. The program's interrupt handlers may run during the call,
//! so it need not be the program's last one.

use super::disassembly::{Call, Instruction};
use super::points::Points;
use crate::board::Board;
use crate::dos::program::{ProgramState, code_address, is_firmware};
use crate::hardware::cpu::{FarPointer, Register::Sp, Segment::Ss};

const LONGEST_FAR_CALL: u32 = 7;

/// A call of the BIOS or DOS that has not returned.
#[derive(Clone, Copy)]
pub struct Service {
    stack: FarPointer,
    /// The program as it will be after the return.
    caller: ProgramState,
}

impl Service {
    pub fn of(board: &Board) -> Option<Self> {
        let caller = board.program_state().filter(|_| is_firmware(&board.bus, code_address(&board.cpu)))?;
        Some(Self { stack: board.cpu.pointer(Ss, Sp), caller })
    }

    /// Breakpoints where the call may start, if the next instruction is deeper in the service's stack, and so
    /// belongs to a handler.
    pub fn calls_if_interrupted(&self, board: &Board) -> Option<Points> {
        let stack = board.cpu.pointer(Ss, Sp);
        if stack.segment != self.stack.segment || self.stack.offset.wrapping_sub(stack.offset) as i16 <= 0 {
            return None;
        }
        let (after, ip) = (code_address(&self.caller.cpu), self.caller.cpu.ip);
        let mut points = Points::default();
        for length in 2..=LONGEST_FAR_CALL.min(ip) {
            let start = after.wrapping_sub(length);
            let instruction = Instruction::at(&board.bus, start, ip - length, false);
            if instruction.is_call_of(Call::Far, length as usize) {
                points.add_linear(start, 0).ok()?;
            }
        }
        points.resolve(board);
        Some(points).filter(|points| !points.is_empty())
    }

    /// Whether the stack is as it was before the INT, or before a far call that follows PUSHF.
    pub fn has_callers_stack(&self, board: &Board) -> bool {
        let (stack, callers) = (board.cpu.pointer(Ss, Sp), self.caller.cpu.pointer(Ss, Sp));
        stack == callers || stack.plus(2) == callers
    }
}
