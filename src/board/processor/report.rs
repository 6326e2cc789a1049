//! The failure report: what a binary was doing when a script or a run failed.

use crate::bios::{Registers, rom};
use crate::board::Board;
use crate::dos::Log;
use crate::dos::frame::{FatalError, Location};
use crate::dos::kernel::current_psp;
use crate::dos::log::{NameCaller, named};
use crate::hardware::cpu::{Cpu, Register::*, Segment::*, flags};

fn format_registers(cpu: &Cpu) -> String {
    if !cpu.is_protected() {
        return named(&Registers::of(cpu)).map(|(name, value)| format!("{name}={value:04X}")).join(" ");
    }
    let general = [("AX", Ax), ("BX", Bx), ("CX", Cx), ("DX", Dx), ("SI", Si), ("DI", Di), ("BP", Bp)];
    let general = general.map(|(name, register)| format!("E{name}={:08X}", cpu.dword(register)));
    let segments = [("DS", Ds), ("ES", Es), ("FS", Fs), ("GS", Gs)];
    let segments = segments.map(|(name, segment)| format!("{name}={:04X}", cpu[segment]));
    format!("{}\n   {}", general.join(" "), segments.join(" "))
}

fn format_stack(cpu: &Cpu) -> String {
    if cpu.is_protected() {
        format!("SS:ESP={:04X}:{:08X}", cpu[Ss], cpu.dword(Sp))
    } else {
        format!("SS:SP={}", cpu.pointer(Ss, Sp))
    }
}

impl Board {
    /// The last calls and where the processor is. `None` unless a binary has run.
    pub fn failure_report(&self, log: &Log, name_caller: NameCaller) -> Option<String> {
        let calls = log.recent_calls(name_caller);
        let mut lines = Vec::new();
        if !calls.is_empty() {
            lines.push("the last DOS calls:".into());
            lines.extend(calls);
        }
        if let Some(call) = log.latest_other_call(name_caller) {
            lines.extend(["the last call to the BIOS or a driver:".into(), call]);
        }
        if let Some((error, cpu)) = &log.fault {
            let cause = match error {
                FatalError::Instruction(..) => error.to_string(),
                FatalError::NoMoreInput | FatalError::Restart => format!("stopped: {error}"),
            };
            let stack = if cpu.is_protected() { format!(" {}", format_stack(cpu)) } else { String::new() };
            lines.push(format!("the processor {cause}\n   {}{stack}", format_registers(cpu)));
        } else if self.has_dos() && !self.is_parked() {
            lines.push(self.describe_position(log));
        } else if !lines.is_empty() {
            lines.push("the processor is idle: no DOS program is running".into());
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn describe_position(&self, log: &Log) -> String {
        let (at, psp) = (Location::of(&self.cpu), current_psp(&self.bus));
        let place = match log.latest() {
            Some(call) if self.is_waiting => {
                format!("waiting in INT {:02X}h, which returns to {}", call.number, call.caller)
            }
            _ if at.segment == rom::PARKED.segment => "in the BIOS or DOS".into(),
            _ => {
                let bytes: [u8; 8] = self.bus.peek_array(self.cpu.base(Cs).wrapping_add(at.offset));
                let code = bytes.map(|byte| format!("{byte:02X}")).join(" ");
                let halted = if self.cpu.is_halted { "halted " } else { "" };
                format!("{halted}before the bytes {code}")
            }
        };
        let interrupts = if self.cpu.flag(flags::INTERRUPT) { "" } else { ", interrupts off" };
        format!(
            "the processor is at {at}, {place}; the PSP is at {psp:04X}\n   {} {}{interrupts}",
            format_registers(&self.cpu),
            format_stack(&self.cpu)
        )
    }
}
