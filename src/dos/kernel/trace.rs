//! Logging DOS calls, and reporting unsupported ones.

use super::calls::Function;
use super::{CallError, CallResult, Dos, rom};
use crate::bios::Registers;
use crate::dos::log::{Entry, Return};
use crate::dos::{Peripherals, frame};
use crate::hardware::cpu::{Segment::Cs, flags};

impl Dos<'_> {
    fn registers_with_flags(&self) -> Registers {
        let returned = frame::flags(self.cpu, self.bus);
        Registers { zero: returned & flags::ZERO != 0, ..Registers::of(self.cpu) }
    }

    /// The call that is about to be served.
    pub(super) fn describe_call(&self, function: &Function) -> Entry {
        let entry =
            Entry::new(frame::caller(self.cpu, self.bus), rom::vector::FUNCTION, self.registers_with_flags());
        Entry { name: function.name, file_name: function.file_name(self), ..entry }
    }

    pub(super) fn log_call(&mut self, entry: Entry, result: &CallResult) {
        // After a program starts or ends, the registers belong to a different program.
        let has_returned =
            self.cpu[Cs] == rom::RETURN.segment && entry.caller == frame::caller(self.cpu, self.bus).into();
        let after = if has_returned { self.registers_with_flags() } else { entry.given };
        let outcome = match result {
            Err(CallError::Wait | CallError::RunStub(_)) => Return::NotYet,
            Err(CallError::Error(error) | CallError::Critical(error, ..)) => Return::Failed(after, *error),
            Err(CallError::Break) => Return::Interrupted(after),
            _ => Return::Done(after),
        };
        self.peripherals.log.note_call(self.bus.now(), entry, outcome);
    }
}

pub fn note_unsupported(peripherals: &mut Peripherals, number: u8, ax: u16) {
    /// In these DOS functions, AL selects a subfunction.
    const WITH_SUBFUNCTIONS: [u8; 4] = [0x44, 0x5D, 0x5E, 0x5F];
    let [function, _] = ax.to_be_bytes();
    let call = match number {
        0x25 | 0x26 => String::new(),
        0x2F => format!(" function {ax:04X}h"),
        0x21 if WITH_SUBFUNCTIONS.contains(&function) => format!(" function {ax:04X}h"),
        _ => format!(" function {function:02X}h"),
    };
    peripherals.log.notify(format!("the program called INT {number:02X}h{call}, which is not supported"));
}
