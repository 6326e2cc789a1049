//! DOS's entry points, and the handling of calls that fail or must be retried.

use super::calls::{self, Function};
use super::console::{KeyAnswer, SendStatus};
use super::layout::{CON_HEADER, CRITICAL_ERROR_FLAG, IN_DOS};
use super::process::EndType;
use super::rom::{self, step, vector};
use super::{CallError, CallResult, Dos, Kernel, names, trace};
use crate::bios::{Bios, CallStatus, Registers, video_function};
use crate::dos::drivers::{self, mouse};
use crate::dos::frame::{self, FatalError, Served};
use crate::dos::log::{Entry, Return};
use crate::dos::{dpmi, sectors};
use crate::hardware::cpu::{FarPointer, Reg8::*, Register::*, flags};
use crate::vfs::error::DosError;

/// Roughly the cycles that MS-DOS takes to enter and leave a call.
const CALL_CYCLES: u64 = 200;
/// And to move some sectors of a RAM disk.
const SECTORS_CYCLES: u64 = 20_000;

/// The functions that need no stack of DOS's own, and the one that sets a vector, whose handler may not be ready.
const KEEP_INTERRUPTS_OFF: [u8; 6] = [0x25, 0x33, 0x50, 0x51, 0x62, 0x64];

/// The status of a program whose pipe is closed, as a Unix shell gives it.
const BROKEN_PIPE_STATUS: u8 = 141;

// The results of INT 24h. "Ignore" is treated as "fail", since there is no data to continue with.
const RETRY: u8 = 1;
const ABORT: u8 = 2;
/// An error in the data area, where the handler may retry or fail.
const CRITICAL_KIND: u8 = 0x1E;

impl Dos<'_> {
    pub fn serve(&mut self, number: u8) -> Served {
        match number {
            vector::FUNCTION => {
                self.kernel.must_fail = false;
                return self.call_function(false);
            }
            step::RETRY => return self.call_function(true),
            step::SEND => return self.continue_sending(),
            step::AFTER_CONTROL_C => self.after_control_c(),
            step::AFTER_CRITICAL_ERROR => return self.after_critical_error(),
            step::KEY_PEEKED => {
                let key = (!self.cpu.flag(flags::ZERO)).then_some(self.cpu[Ax]);
                self.kernel.key_answer = Some(KeyAnswer::Peeked(key));
            }
            step::KEY_READ => self.kernel.key_answer = Some(KeyAnswer::Read(self.cpu[Ax])),
            step::BREAK_KEY => self.kernel.is_break_pending = true,
            step::DIVIDE_OVERFLOW => {
                let at = frame::caller(self.cpu, self.bus);
                return Served::Fatal(FatalError::Instruction(at.into(), "divide overflow".into()));
            }
            step::UPPER_CASE if self.cpu.get(Al).is_ascii() => {}
            step::UPPER_CASE => self.cpu.set(Al, names::upper_case(self.cpu.get(Al))),
            step::CPM_CALL => self.enter_as_cpm(),
            step::FINISHED => self.finish_launch(),
            step::SHELL => self.ask_for_shell(),
            vector::END_PROGRAM => self.end_process(EndType::Normal, 0),
            vector::CONTROL_C => self.end_process(EndType::ControlC, 0),
            vector::STAY_RESIDENT => self.stay_resident(self.cpu[Dx].div_ceil(16), 0),
            vector::FAST_OUTPUT => return self.fast_output(),
            vector::READ_SECTORS | vector::WRITE_SECTORS => self.transfer_sectors(number),
            vector::RUN_COMMAND => self.ask_for_command(),
            mouse::EVENT_SERVICE => self.kernel.drivers.mouse.enter_handler(self.cpu, self.bus),
            dpmi::SERVICE => return self.dpmi_host().serve(),
            _ => return self.call_driver(number),
        }
        Served::done(matches!(number, step::KEY_PEEKED | step::UPPER_CASE | step::CPM_CALL))
    }

    /// Offers the DPMI host a device's interrupt that has come in real mode. `None` leaves it to the processor.
    pub fn offer_interrupt(&mut self, vector: u8) -> Option<Served> {
        if self.cpu.is_protected() || self.kernel.dpmi.client_count() == 0 {
            return None;
        }
        self.dpmi_host().pass_up_device_interrupt(vector)
    }

    /// Only a diskette has sectors.
    fn transfer_sectors(&mut self, number: u8) {
        let call = Registers::of(self.cpu);
        let result = sectors::dos_call(self.bus, self.peripherals, &call, number == vector::WRITE_SECTORS);
        if self.peripherals.ask_drives(|drives| drives.diskettes(call.al())).is_none() {
            trace::note_unsupported(self.peripherals, number, 0);
        } else {
            self.spend(SECTORS_CYCLES);
        }
        self.cpu[Ax] = result.err().unwrap_or(0);
        self.cpu.set_flag(flags::CARRY, result.is_err());
    }

    fn call_driver(&mut self, number: u8) -> Served {
        let call = Registers::of(self.cpu);
        let mut result = call;
        let (answer, is_query) = match number {
            vector::MULTIPLEX => (self.multiplex(&mut result), true),
            mouse::VECTOR => {
                let psp = self.psp();
                let has_changed = self.kernel.drivers.mouse.call(&mut result, psp, self.bus);
                (CallStatus::Done, !has_changed)
            }
            _ => {
                let Kernel { drivers, pool, .. } = self.kernel;
                let reply = drivers.serve(number, &mut result, self.cpu, self.bus, pool);
                self.spend(reply.cycles);
                (reply.status, reply.is_query)
            }
        };
        let number = drivers::interrupt_of(number);
        match answer {
            CallStatus::Done => {}
            CallStatus::Unknown => trace::note_unsupported(self.peripherals, number, call.ax),
            CallStatus::Wait => {
                frame::ask_again(self.cpu);
                return Served::Wait;
            }
        }
        result.store(self.cpu);
        self.spend(CALL_CYCLES);
        let entry = Entry::new(frame::caller(self.cpu, self.bus), number, call);
        self.peripherals.log.note_call(self.bus.now(), entry, Return::Done(result));
        Served::done(is_query)
    }

    fn fast_output(&mut self) -> Served {
        self.note_progress();
        if (self.is_video_hooked() && self.call_teletype()) || self.show(self.cpu.get(Al)) {
            return Served::Done;
        }
        frame::ask_again(self.cpu);
        Served::Wait
    }

    /// Goes on to INT 10h with the byte in AL, unless only ANSI.SYS can deal with it.
    fn call_teletype(&mut self) -> bool {
        let (byte, mut bios) = (self.cpu.get(Al), Bios { bus: self.bus });
        let Some(colour) = self.driver.ansi.prepare_teletype(&mut bios.screen(), byte) else { return false };
        let page = bios.page();
        for register in [Ax, Bx] {
            frame::push(self.cpu, self.bus, self.cpu[register]);
        }
        self.cpu.set(Ah, video_function::TELETYPE);
        self.cpu[Bx] = u16::from_be_bytes([page, colour]);
        self.cpu.jump(rom::TELETYPE);
        true
    }

    /// The CP/M entry: a near call to PSP:5, then a far call from there, with the function in CL.
    fn enter_as_cpm(&mut self) {
        let [_, segment, offset] = [(); 3].map(|()| frame::pop(self.cpu, self.bus));
        frame::push_interrupt(self.cpu, self.bus, FarPointer::new(segment, offset));
        self.cpu.set(Ah, self.cpu.get(Cl));
        self.cpu.jump(rom::FUNCTION);
    }

    fn call_function(&mut self, is_retry: bool) -> Served {
        let function = calls::function(self.cpu.get(Ah));
        let enables_interrupts = !KEEP_INTERRUPTS_OFF.contains(&self.cpu.get(Ah));
        let entry = self.describe_call(function);
        self.kernel.is_retry = is_retry;
        self.spend(CALL_CYCLES);
        if is_retry {
            self.set_byte(IN_DOS, 0);
        }
        if !function.is_query {
            self.note_progress();
            self.note_stack();
        }
        let result = self.run_function(function);
        self.log_call(entry, &result);
        let is_returning = result.is_ok() && self.cpu.position() == rom::RETURN;
        if is_returning && enables_interrupts && frame::flags(self.cpu, self.bus) & flags::INTERRUPT == 0 {
            // MS-DOS runs a call with interrupts on, so one that has been waiting is taken before the IRET.
            self.cpu.set_flag(flags::INTERRUPT, true);
        }
        match self.finish_call(result) {
            Served::Done => Served::done(function.is_query),
            served => served,
        }
    }

    fn run_function(&mut self, function: &Function) -> CallResult {
        if self.kernel.checks_break && function.may_break {
            self.check_break()?;
        }
        if function.reports_by_carry {
            frame::set_flag(self.cpu, self.bus, flags::CARRY, false);
        }
        let is_default_handler = self.bus.vector(vector::CRITICAL_ERROR) == rom::DEFAULT_CRITICAL_ERROR;
        let ax = self.cpu[Ax];
        let result = self.with_share_retries(ax, |dos| function.run(dos));
        let was_failed_by_handler = self.kernel.must_fail && matches!(result, Err(CallError::Critical(..)));
        let result = match result {
            Err(CallError::Critical(error, ..)) if is_default_handler || self.kernel.must_fail => {
                Err(error.into())
            }
            Err(CallError::Unsupported) => {
                trace::note_unsupported(self.peripherals, vector::FUNCTION, ax);
                Err(DosError::InvalidFunction.into())
            }
            result => result,
        };
        if let Err(CallError::Error(error)) = result {
            self.kernel.last_error =
                Some(if was_failed_by_handler { DosError::FailOnCritical } else { error });
            if function.reports_by_carry {
                self.cpu[Ax] = calls::reported_code(error, function);
                frame::set_flag(self.cpu, self.bus, flags::CARRY, true);
            } else {
                self.cpu.set(Al, function.failure);
            }
        }
        result
    }

    fn finish_call(&mut self, result: CallResult) -> Served {
        match result {
            Ok(()) | Err(CallError::Error(_) | CallError::Unsupported) => self.send_before_returning(),
            Err(CallError::Wait | CallError::RunStub(_)) if !self.kernel.unsent.is_empty() => {
                self.cpu.jump(rom::SEND_AND_RETRY);
            }
            Err(CallError::Wait) => {
                self.set_byte(IN_DOS, 1);
                self.cpu.jump(rom::AFTER_WAIT);
                return Served::Wait;
            }
            Err(CallError::RunStub(stub)) => self.cpu.jump(stub),
            Err(CallError::Break) => {
                self.write_console(b"^C\r\n");
                self.kernel.stack_at_break = self.cpu[Sp];
                self.cpu.jump(rom::SEND_AND_BREAK);
            }
            Err(CallError::Critical(error, drive, is_write)) => {
                self.raise_critical_error(error, drive, is_write)
            }
            Err(CallError::BrokenPipe) => self.end_process(EndType::Normal, BROKEN_PIPE_STATUS),
            Err(CallError::NoMoreInput) => return Served::Fatal(FatalError::NoMoreInput),
        }
        Served::Done
    }

    /// Short output is sent at once. For more, a stub allows interrupts between the bursts.
    fn send_before_returning(&mut self) {
        if !self.kernel.unsent.is_empty()
            && (self.is_output_hooked() || self.send_burst() != SendStatus::Done)
        {
            self.cpu.jump(rom::SEND_AND_RETURN);
        }
    }

    fn continue_sending(&mut self) -> Served {
        let sending = self.send_burst();
        self.set_byte(IN_DOS, u8::from(sending != SendStatus::Done));
        match sending {
            SendStatus::Done => self.cpu.ip = self.cpu.ip.wrapping_add(rom::REST_OF_SENDING),
            SendStatus::Hooked(byte) => self.cpu.set(Al, byte),
            SendStatus::More | SendStatus::Wait => frame::ask_again(self.cpu),
        }
        if sending == SendStatus::Wait { Served::Wait } else { Served::Done }
    }

    /// After an IRET from the handler the call is restarted. After a RETF with carry set, the program ends.
    fn after_control_c(&mut self) {
        if self.cpu[Sp] != self.kernel.stack_at_break {
            frame::pop(self.cpu, self.bus);
            if self.cpu.flag(flags::CARRY) {
                return self.end_process(EndType::ControlC, 0);
            }
        }
        self.cpu.jump(rom::FUNCTION);
    }

    /// The handler finds the caller's registers on the stack, so that it can return there by itself.
    fn raise_critical_error(&mut self, error: DosError, drive: u8, is_write: bool) {
        self.kernel.last_error = Some(error);
        self.push_registers();
        self.set_byte(CRITICAL_ERROR_FLAG, 1);
        self.cpu[Ax] = u16::from_be_bytes([CRITICAL_KIND | u8::from(is_write), drive]);
        self.cpu[Di] =
            u16::from((error as u8).min(DosError::GeneralFailure as u8) - DosError::WriteProtected as u8);
        self.cpu[Bp] = CON_HEADER.segment;
        self.cpu[Si] = CON_HEADER.offset;
        self.cpu.jump(rom::CRITICAL_ERROR);
    }

    fn after_critical_error(&mut self) -> Served {
        let answer = self.cpu.get(Al);
        self.pop_registers();
        self.set_byte(CRITICAL_ERROR_FLAG, 0);
        self.kernel.must_fail = answer != RETRY;
        match answer {
            ABORT => self.end_process(EndType::CriticalError, 0),
            _ => self.cpu.jump(rom::RETRY),
        }
        Served::Done
    }
}
