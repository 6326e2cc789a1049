//! What the debugger prints.

use super::address::program_cpu;
use super::disassembly::{Instruction, is_32_bit};
use super::place::Place;
use super::{Debugger, Stop, registers};
use crate::dos::frame::Location;
use crate::dos::program::descriptor_of;
use crate::machine::Machine;

fn indented(text: &str) -> String {
    String::from_iter(text.lines().map(|line| format!("\n   {line}")))
}

impl Debugger {
    /// The symbol and the source line of an address, each after a space, as far as they are known.
    fn name(&self, linear: u32) -> String {
        let label = self.symbols.label_at(linear).map(|label| format!(" {label}"));
        let line = self.symbols.line_at(linear).map(|line| format!(" ({line})"));
        label.unwrap_or_default() + &line.unwrap_or_default()
    }

    /// [`Self::name`] for the call that returns to this address.
    pub fn name_caller(&self, machine: &Machine, after: Location) -> String {
        let cpu = program_cpu(machine).ok();
        let selected =
            cpu.and_then(|cpu| machine.with_board(|board| descriptor_of(&cpu, &board.bus, after.segment)));
        let base = selected.map_or(u32::from(after.segment) << 4, |descriptor| descriptor.base);
        // An INT instruction has two bytes.
        let name = self.name(base.wrapping_add(after.offset).wrapping_sub(2));
        if name.is_empty() { name } else { format!(", from{name}") }
    }

    fn instruction(&self, machine: &Machine, place: Place) -> (Instruction, String) {
        let is_wide = program_cpu(machine).is_ok_and(|cpu| is_32_bit(&cpu));
        let instruction = machine
            .with_board(|board| Instruction::at(&board.bus, place.linear, place.location.offset, is_wide));
        let target = instruction
            .branch_target()
            .map(|target| place.plus(target.wrapping_sub(place.location.offset) as i32));
        let label = target.and_then(|target| self.symbols.label_at(target.linear));
        let text = instruction.text() + &label.map(|label| format!(" <{label}>")).unwrap_or_default();
        (instruction, text)
    }

    /// One line with the address, its name and its instruction.
    fn describe_place(&self, machine: &Machine, place: Place) -> String {
        format!("{}{}: {}", place.location, self.name(place.linear), self.instruction(machine, place).1)
    }

    /// The program's next instruction.
    pub fn position(&self, machine: &Machine) -> Result<String, String> {
        Ok(self.describe_place(machine, Place::of(&program_cpu(machine)?)))
    }

    pub(super) fn disassemble(&self, machine: &Machine, mut place: Place, count: usize) -> String {
        let mut lines = Vec::new();
        for _ in 0..count {
            let (instruction, text) = self.instruction(machine, place);
            let bytes = String::from_iter(instruction.bytes.iter().map(|byte| format!("{byte:02X}")));
            let line = format!("{}  {bytes:14} {text:32}{}", place.location, self.name(place.linear));
            lines.push(line.trim_end().to_owned());
            place = place.plus(instruction.bytes.len() as i32);
        }
        lines.join("\n")
    }

    /// The next instruction, and then a line for each call that has not returned.
    pub(super) fn backtrace(&self, machine: &Machine) -> Result<String, String> {
        let cpu = program_cpu(machine)?;
        let callers = machine.with_board(|board| self.callers(&board.bus, &cpu));
        let places = [Place::of(&cpu)].into_iter().chain(callers).enumerate();
        Ok(Vec::from_iter(
            places.map(|(depth, place)| format!("#{depth} {}", self.describe_place(machine, place))),
        )
        .join("\n"))
    }

    /// The call stack and the registers, as indented lines that each follow a line break.
    pub fn describe(&self, machine: &Machine) -> Option<String> {
        Some(
            indented(&self.backtrace(machine).ok()?)
                + &indented(&registers::format(&program_cpu(machine).ok()?)),
        )
    }

    /// `is_ahead` is true after going backward, when a write is still to come.
    pub fn describe_stop(&self, machine: &Machine, stop: Stop, is_ahead: bool) -> String {
        let position = self.position(machine).unwrap_or_default();
        match (stop, machine.outcome()) {
            (Stop::Stepped, _) => position,
            (Stop::Breakpoint, _) => format!("breakpoint at {position}"),
            (Stop::Written(address), _) => {
                let (address, byte) =
                    (address as u32, machine.with_board(|board| board.bus.peek(address as u32)));
                let name = self.symbols.label_at(address).unwrap_or_else(|| format!("address {address:05X}"));
                if is_ahead {
                    format!("{name} holds {byte:02X}, and is about to be written at {position}")
                } else {
                    format!("{name} has been written, and holds {byte:02X}; next is {position}")
                }
            }
            (Stop::Ended, Some(Ok(status))) => format!("the program has ended with status {status}"),
            (Stop::Ended, _) if position.is_empty() => "no program is running".into(),
            (Stop::Ended, _) => format!("the program has failed at {position}"),
        }
    }
}
