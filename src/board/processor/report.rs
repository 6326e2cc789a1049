//! The failure report: what a binary was doing when a script or a run failed.

use crate::bios::{Registers, rom};
use crate::board::Board;
use crate::dos::Peripherals;
use crate::dos::frame::FatalError;
use crate::dos::log::named;
use crate::hardware::cpu::{Register::Sp, Segment::Ss, flags};

fn format_registers(registers: &Registers) -> String {
    named(registers).map(|(name, value)| format!("{name}={value:04X}")).join(" ")
}

impl Board {
    /// The last calls and where the processor is. `None` unless a binary has run.
    pub fn failure_report(&mut self, peripherals: &mut Peripherals) -> Option<String> {
        let calls = peripherals.log.recent_calls();
        let mut lines = Vec::new();
        if !calls.is_empty() {
            lines.push("the last DOS calls:".into());
            lines.extend(calls);
        }
        if let Some(call) = peripherals.log.latest_other_call() {
            lines.extend(["the last call to the BIOS or a driver:".into(), call]);
        }
        if let Some((error, registers)) = &peripherals.log.fault {
            let cause = match error {
                FatalError::Instruction(..) => error.to_string(),
                FatalError::NoMoreInput | FatalError::Restart => format!("stopped: {error}"),
            };
            lines.push(format!("the processor {cause}\n   {}", format_registers(registers)));
        } else if self.has_dos() && !self.is_parked() {
            lines.push(self.describe_position(peripherals));
        } else if !lines.is_empty() {
            lines.push("the processor is idle: no DOS program is running".into());
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn describe_position(&mut self, peripherals: &mut Peripherals) -> String {
        let (at, psp) = (self.cpu.position(), self.dos(peripherals).psp());
        let place = match peripherals.log.latest() {
            Some(call) if self.is_waiting => {
                format!("waiting in INT {:02X}h, which returns to {}", call.number, call.caller)
            }
            _ if at.segment == rom::PARKED.segment => "in the BIOS or DOS".into(),
            _ => {
                let code = self.code_at(at).map(|byte| format!("{byte:02X}")).join(" ");
                let halted = if self.cpu.is_halted { "halted " } else { "" };
                format!("{halted}before the bytes {code}")
            }
        };
        let interrupts = if self.cpu.flag(flags::INTERRUPT) { "" } else { ", interrupts off" };
        format!(
            "the processor is at {at}, {place}; the PSP is at {psp:04X}\n   {} SS:SP={}{interrupts}",
            format_registers(&Registers::of(&self.cpu)),
            self.cpu.pointer(Ss, Sp)
        )
    }
}
