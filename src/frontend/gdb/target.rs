//! The machine as GDB sees it: an i386 whose addresses are linear.
//!
//! GDB knows no segments. So its `$pc` is the base of CS plus IP, which lets breakpoints and `x/i $pc` work in
//! either mode. The other registers are the program's own.

use crate::debug::{DebugCommand, Debugger, Goal};
use crate::dos::program::{code_address, descriptor_of, is_firmware};
use crate::hardware::cpu::descriptor::Rights;
use crate::hardware::cpu::{Cpu, Register, Segment, Segment::*};
use crate::machine::Machine;
use crate::os::native::Native;
use crate::os::streams::notify;
use crate::script::parse_debug_command;
use gdbstub::arch::{self, Arch};
use gdbstub::common::Signal;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::reverse_exec::{ReverseCont, ReverseContOps, ReverseStep, ReverseStepOps};
use gdbstub::target::ext::base::singlethread::{
    SingleThreadBase, SingleThreadResume, SingleThreadResumeOps, SingleThreadSingleStep,
    SingleThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint,
    SwBreakpointOps, WatchKind,
};
use gdbstub::target::ext::monitor_cmd::{ConsoleOutput, MonitorCmd, MonitorCmdOps, outputln};
use gdbstub::target::{Target, TargetError, TargetResult};
use std::convert::Infallible;

/// In GDB's order they follow the general registers, the program counter and the flags.
const SEGMENTS: [Segment; 6] = [Cs, Ss, Ds, Es, Fs, Gs];
const PC: usize = 8;
const FLAGS: usize = 9;
const MONITOR_HELP: &str =
    "monitor takes symbols FILE, registers, backtrace, disassemble [ADDRESS] and peek ADDRESS COUNT";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Registers([u32; 16]);

impl Registers {
    fn of(cpu: &Cpu) -> Self {
        let mut words = [0; 16];
        words[..PC].copy_from_slice(&Register::ALL.map(|register| cpu.dword(register)));
        words[PC] = code_address(cpu);
        words[FLAGS] = (cpu.flags | cpu.fixed_flags()).into();
        words[FLAGS + 1..].copy_from_slice(&SEGMENTS.map(|segment| cpu[segment].into()));
        Self(words)
    }
}

impl arch::Registers for Registers {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0[PC]
    }

    fn gdb_serialize(&self, mut write_byte: impl FnMut(Option<u8>)) {
        for byte in self.0.iter().flat_map(|word| word.to_le_bytes()) {
            write_byte(Some(byte));
        }
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        self.0 = bytes.as_chunks().0.first_chunk().ok_or(())?.map(u32::from_le_bytes);
        Ok(())
    }
}

pub enum I386 {}

impl Arch for I386 {
    type Usize = u32;
    type Registers = Registers;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(r#"<target version="1.0"><architecture>i8086</architecture><osabi>none</osabi></target>"#)
    }
}

/// What GDB has asked the machine to do.
#[derive(Clone, Copy)]
pub enum Request {
    Forward(Goal),
    StepBack,
    ContinueBack,
}

pub struct Stub {
    /// The session's machine, while GDB is being served.
    pub machine: Machine,
    pub debugger: Debugger,
    pub request: Option<Request>,
    pub may_change: bool,
}

impl Stub {
    /// GDB cannot show the reason for a refusal, so b800 prints it.
    fn prepare_change(&mut self) -> TargetResult<(), Self> {
        let ready = if self.may_change {
            self.machine.branch()
        } else {
            Err(crate::Error::new("a run that is being recorded cannot be changed"))
        };
        ready.map_err(|error| {
            notify(error);
            TargetError::NonFatal
        })
    }

    fn ask(&mut self, request: Request) -> Result<(), Infallible> {
        self.request = Some(request);
        Ok(())
    }
}

impl Target for Stub {
    type Arch = I386;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, I386, Infallible> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_monitor_cmd(&mut self) -> Option<MonitorCmdOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadBase for Stub {
    fn read_registers(&mut self, registers: &mut Registers) -> TargetResult<(), Self> {
        let own = self.machine.program_state().map(|program| program.cpu);
        *registers = Registers::of(&own.unwrap_or_else(|| self.machine.with_board(|board| board.cpu)));
        Ok(())
    }

    fn write_registers(&mut self, Registers(words): &Registers) -> TargetResult<(), Self> {
        // Within a call, the processor's registers are not the program's.
        let cpu = self.machine.with_board(|board| {
            let mut cpu = Some(board.cpu).filter(|cpu| !is_firmware(&board.bus, code_address(cpu)))?;
            for (segment, &selector) in SEGMENTS.into_iter().zip(&words[FLAGS + 1..]) {
                if u32::from(cpu[segment]) != selector {
                    let selector = u16::try_from(selector).ok()?;
                    let descriptor = descriptor_of(&cpu, &board.bus, selector)
                        .filter(|found| found.rights.has(Rights::PRESENT))?;
                    cpu.set_descriptor(segment, selector, descriptor);
                }
            }
            for (register, &value) in Register::ALL.into_iter().zip(words) {
                cpu.set_dword(register, if cpu.is_486() { value } else { value & 0xFFFF });
            }
            if words[PC] != code_address(&board.cpu) {
                cpu.ip = Some(words[PC].wrapping_sub(cpu.base(Cs)))
                    .filter(|&ip| ip <= cpu.descriptor(Cs).limit)?;
            }
            cpu.load_flags(words[FLAGS] as u16);
            Some(cpu)
        });
        let cpu = cpu.ok_or(TargetError::NonFatal)?;
        self.prepare_change()?;
        self.machine.change_board(|board| board.cpu = cpu);
        Ok(())
    }

    fn read_addrs(&mut self, address: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        bytes.copy_from_slice(&self.machine.with_board(|board| board.bus.peek_bytes(address, bytes.len())));
        Ok(bytes.len())
    }

    fn write_addrs(&mut self, address: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        // GDB writes nothing to find out whether it may write.
        if !bytes.is_empty() {
            self.prepare_change()?;
            self.machine.change_board(|board| board.bus.poke_bytes(address, bytes));
        }
        Ok(())
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadResume for Stub {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.ask(Request::Forward(Goal::Point))
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }

    fn support_reverse_step(&mut self) -> Option<ReverseStepOps<'_, (), Self>> {
        Some(self)
    }

    fn support_reverse_cont(&mut self) -> Option<ReverseContOps<'_, (), Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Stub {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.ask(Request::Forward(Goal::Steps(1)))
    }
}

impl ReverseStep<()> for Stub {
    fn reverse_step(&mut self, (): ()) -> Result<(), Infallible> {
        self.ask(Request::StepBack)
    }
}

impl ReverseCont<()> for Stub {
    fn reverse_cont(&mut self) -> Result<(), Infallible> {
        self.ask(Request::ContinueBack)
    }
}

impl Breakpoints for Stub {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_breakpoint(&mut self) -> Option<HwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Stub {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        Ok(self.debugger.points.add_linear(address, 0).is_ok())
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        Ok(self.debugger.points.remove_linear(address, 0))
    }
}

impl HwBreakpoint for Stub {
    fn add_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.add_sw_breakpoint(address, kind)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.remove_sw_breakpoint(address, kind)
    }
}

impl HwWatchpoint for Stub {
    fn add_hw_watchpoint(&mut self, address: u32, length: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        Ok(kind == WatchKind::Write && length > 0 && self.debugger.points.add_linear(address, length).is_ok())
    }

    fn remove_hw_watchpoint(&mut self, address: u32, length: u32, _: WatchKind) -> TargetResult<bool, Self> {
        Ok(self.debugger.points.remove_linear(address, length))
    }
}

impl MonitorCmd for Stub {
    /// A command that moved the machine would leave GDB with the old registers.
    fn handle_monitor_cmd(&mut self, line: &[u8], mut output: ConsoleOutput<'_>) -> Result<(), Infallible> {
        let text = match parse_debug_command(&String::from_utf8_lossy(line)) {
            Ok(command) if command.is_query() || matches!(command, DebugCommand::Symbols(_)) => self
                .debugger
                .execute(&command, &mut self.machine, &Native, "".as_ref())
                .unwrap_or_else(|cause| cause),
            Ok(_) => MONITOR_HELP.into(),
            Err(cause) => format!("{cause}\n{MONITOR_HELP}"),
        };
        for line in text.lines() {
            outputln!(output, "{line}");
        }
        Ok(())
    }
}
