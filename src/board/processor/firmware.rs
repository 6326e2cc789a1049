//! The BIOS services that the ROM's stubs request.

use crate::bios::video_function::{
    SCROLL_DOWN, SCROLL_UP, SET_CURSOR, SET_MODE, TELETYPE, WRITE_CELLS, WRITE_CHARACTERS, WRITE_STRING,
};
use crate::bios::{self, CallStatus, KeyCode, KeyEffect, Registers, keymap, rom, vector};
use crate::board::Board;
use crate::dos::console::{CYCLES_PER_BYTE, Demand, Stream};
use crate::dos::frame::{self, FatalError, Served};
use crate::dos::kernel::trace;
use crate::dos::log::{Entry, Return};
use crate::dos::{Peripherals, sectors};
use crate::hardware::clock::Time;
use crate::hardware::cpu::{FarPointer, Reg8, flags};
use crate::hardware::interrupts::SERIAL_LINE;

/// About what an AT's BIOS spends on a call, and on a cell that it writes or moves.
const CALL_CYCLES: u64 = 120;
const CELL_CYCLES: u64 = 8;
/// What a sector takes in a RAM disk.
const SECTOR_CYCLES: u64 = 2_000;
/// A cell of a graphics mode has at least this many times the bytes.
const GRAPHICS_FACTOR: u64 = 8;

/// The functions of INT 16h that check for a key.
pub const PEEK_KEY: [u8; 2] = [0x01, 0x11];
const READ_KEY: [u8; 2] = [0x00, 0x10];
/// AX for INT 10h.
const SET_VESA_MODE: u16 = 0x4F02;
/// A function of INT 15h.
const ENTER_PROTECTED_MODE: u8 = 0x89;

fn cycles_of(number: u8, call: &Registers, is_graphics: bool, has_diskette: bool, is_486: bool) -> u64 {
    const SCREEN_CELLS: u64 = 2_000;
    let work = match (number, call.ah()) {
        (vector::VIDEO, SET_MODE) => 8 * SCREEN_CELLS * CELL_CYCLES,
        (vector::VIDEO, SCROLL_UP | SCROLL_DOWN) => SCREEN_CELLS * CELL_CYCLES / 2,
        (vector::VIDEO, WRITE_CELLS | WRITE_CHARACTERS) => u64::from(call.cx) * CELL_CYCLES,
        (vector::VIDEO, TELETYPE) => CYCLES_PER_BYTE / 2,
        (vector::VIDEO, WRITE_STRING) => u64::from(call.cx) * CYCLES_PER_BYTE / 2,
        (vector::VIDEO, _) if call.ax == SET_VESA_MODE && is_486 => 8 * SCREEN_CELLS * CELL_CYCLES,
        (vector::SYSTEM, bios::MOVE_EXTENDED) if is_486 => 4 * u64::from(call.cx),
        (vector::DISK, _) if has_diskette => u64::from(call.al()) * SECTOR_CYCLES,
        _ => 0,
    };
    CALL_CYCLES + if is_graphics { GRAPHICS_FACTOR * work } else { work }
}

impl Board {
    pub(super) fn serve_firmware(&mut self, number: u8, peripherals: &mut Peripherals) -> Served {
        match number {
            vector::TIMER => {
                self.bios().interrupt(number, &mut Registers::default());
                if self.bus.vector(vector::USER_TICK) != rom::RETURN {
                    self.continue_at(rom::HOOKED_TICK);
                }
                Served::Query
            }
            rom::CLOCK_SERVICE => {
                let has_alarm = self.bios().serve_clock();
                self.cpu.set_flag(flags::CARRY, has_alarm);
                self.cpu.cycles += CALL_CYCLES;
                Served::Done
            }
            vector::PRINT_SCREEN if !self.is_out_of_bounds() => {
                if rom::has(&self.bus, rom::PRINT_SCREEN) && self.bios().begin_print_screen() {
                    self.cpu.jump(rom::PRINT_SCREEN);
                }
                Served::Done
            }
            rom::PRINT_SCREEN_SERVICE => {
                let mut registers = Registers::of(&self.cpu);
                let has_byte = self.bios().continue_print_screen(&mut registers);
                registers.store(&mut self.cpu);
                self.cpu.set_flag(flags::CARRY, !has_byte);
                self.cpu.cycles += CALL_CYCLES;
                Served::Done
            }
            vector::KEYBOARD => self.serve_scancode(),
            rom::SLEEP_SERVICE if self.is_bios_busy() => {
                frame::ask_again(&mut self.cpu);
                Served::Wait
            }
            rom::SLEEP_SERVICE => Served::Done,
            vector::BOOT if self.has_dos() && self.dos(peripherals).boot_again() => Served::Done,
            vector::STACK_OVERRUN if self.bus.devices.interrupts.is_in_service(SERIAL_LINE) => Served::Done,
            ..vector::VIDEO | vector::ROM_BASIC | vector::BOOT => self.unhandled(number),
            vector::SYSTEM if self.cpu.get(Reg8::Ah) == ENTER_PROTECTED_MODE => {
                self.switch_to_protected_mode()
            }
            _ => self.serve_call(number, peripherals),
        }
    }

    /// Without that stub in the ROM, the present one goes on.
    fn continue_at(&mut self, stub: FarPointer) {
        if rom::has(&self.bus, stub) {
            self.cpu.jump(stub);
        }
    }

    /// IBM's BIOS does not return from a bell or a wait until it has ended.
    fn is_bios_busy(&self) -> bool {
        self.bus.devices.alarm > self.now() || self.bus.devices.beep_ends != Time::NEVER
    }

    fn serve_scancode(&mut self) -> Served {
        let byte = self.cpu.get(Reg8::Al);
        match self.bios().take_scancode(byte) {
            Some(KeyEffect::Break) => self.cpu.jump(rom::AFTER_BREAK),
            Some(KeyEffect::Pause) => self.cpu.jump(rom::AFTER_PAUSE),
            Some(KeyEffect::PrintScreen) => self.continue_at(rom::AFTER_PRINT_SCREEN),
            Some(KeyEffect::SystemRequest { down }) => {
                self.cpu.set(Reg8::Al, u8::from(!down));
                self.continue_at(rom::AFTER_SYSTEM_REQUEST);
            }
            None => {}
        }
        self.cpu.cycles += CALL_CYCLES;
        Served::Done
    }

    fn serve_call(&mut self, number: u8, peripherals: &mut Peripherals) -> Served {
        let returned = frame::flags(&self.cpu, &self.bus);
        let (zero, carry) = (returned & flags::ZERO != 0, returned & flags::CARRY != 0);
        let call = Registers { zero, carry, ..Registers::of(&self.cpu) };
        if number == vector::KEYS {
            peripherals.key_checks += 1;
            if !self.type_standard_input(call.ah(), peripherals) {
                return Served::Fatal(FatalError::NoMoreInput);
            }
            let (reads, log) = (READ_KEY.contains(&call.ah()), &mut peripherals.log.keys);
            match self.bios().peek_key() {
                Some(_) if reads => log.note_read(&self.bus),
                None if reads || PEEK_KEY.contains(&call.ah()) => log.note_no_key(&mut self.bus, reads),
                _ => {}
            }
        }
        let entry = Entry::new(frame::caller(&self.cpu, &self.bus), number, call);
        let (mut result, beep_ends, alarm) = (call, self.bus.devices.beep_ends, self.bus.devices.alarm);
        let is_served = number == vector::DISK && sectors::bios_call(&mut self.bus, peripherals, &mut result);
        // The XMS driver owns all extended memory, and hides it from the BIOS's callers.
        let has_xms =
            || self.cpu.is_486() && self.kernel.as_ref().is_some_and(|dos| !dos.has_booted_diskette());
        let is_hidden = number == vector::SYSTEM && has_xms() && bios::report_extended_size(&mut result, 0);
        match if is_served || is_hidden {
            CallStatus::Done
        } else {
            self.bios().interrupt(number, &mut result)
        } {
            CallStatus::Done => {}
            CallStatus::Unknown => trace::note_unsupported(peripherals, number, call.ax),
            CallStatus::Wait => {
                peripherals.log.note_call(self.now(), entry, Return::NotYet);
                frame::ask_again(&mut self.cpu);
                return Served::Wait;
            }
        }
        result.store(&mut self.cpu);
        for (flag, before, after) in [(flags::ZERO, zero, result.zero), (flags::CARRY, carry, result.carry)] {
            if before != after {
                frame::set_flag(&self.cpu, &mut self.bus, flag, after);
            }
        }
        if returned & flags::INTERRUPT == 0 && bios::enables_interrupts(number, call.ah()) {
            // A request that has been waiting is taken before the stub's IRET.
            self.cpu.set_flag(flags::INTERRUPT, true);
            // To return the zero flag, IBM's check for a key drops the caller's flags.
            if number == vector::KEYS && PEEK_KEY.contains(&call.ah()) {
                frame::set_flag(&self.cpu, &mut self.bus, flags::INTERRUPT, true);
            }
        }
        peripherals.log.note_call(self.now(), entry, Return::Done(result));
        if number == vector::VIDEO {
            self.copy_to_standard_error(&call, peripherals);
            self.notify_mouse_of_video_call(
                call.ah() == SET_MODE || (call.ax == SET_VESA_MODE && self.cpu.is_486()),
            );
        }
        let is_graphics = number == vector::VIDEO && self.bios().is_graphics_mode();
        self.cpu.cycles += cycles_of(number, &call, is_graphics, is_served, self.cpu.is_486());
        if (number, call.ah()) == (vector::SYSTEM, bios::SYSTEM_WAIT)
            || self.bus.devices.beep_ends != beep_ends
            || (number == vector::VIDEO && self.bus.devices.alarm != alarm)
        {
            self.cpu.jump(rom::SLEEP);
        }
        Served::done(bios::is_query(number, call.ah()))
    }

    /// A batch job has no visible screen, so text written through INT 10h also goes to standard error.
    fn copy_to_standard_error(&mut self, call: &Registers, peripherals: &mut Peripherals) {
        let Some(batch) = peripherals.console.as_batch() else { return };
        let cursor = self.bios().cursor(0);
        let text = match call.ah() {
            SET_CURSOR => return batch.transcript.note_move(),
            WRITE_CELLS | WRITE_CHARACTERS => batch.transcript.cells(cursor, call.al(), call.cx),
            TELETYPE => batch.transcript.teletype(cursor, vec![call.al()]),
            WRITE_STRING => {
                let (start, stride) =
                    (FarPointer::new(call.es, call.bp), if call.al() & 2 == 0 { 1 } else { 2 });
                let bytes = self.bus.peek_bytes(start.linear(), usize::from(call.cx) * stride);
                batch.transcript.teletype(cursor, bytes.into_iter().step_by(stride).collect())
            }
            _ => return,
        };
        if !text.is_empty() {
            batch.print_bytes(Stream::Errors, &text);
            self.bus.devices.note_side_effect();
        }
    }

    /// A batch job's keys come from standard input. A program that only checks for a key while it works
    /// must not consume that input. Returns false if the program waits for a key and the input has ended.
    fn type_standard_input(&mut self, function: u8, peripherals: &mut Peripherals) -> bool {
        let Some(batch) = peripherals.console.as_batch() else { return true };
        let ticks = self.bios().ticks();
        let demand = match function & !0x10 {
            _ if self.bios().peek_key().is_some() => return true,
            0 => Demand::Waiting,
            1 if self.kernel.as_mut().is_some_and(|kernel| kernel.has_long_polled(ticks)) => Demand::IfReady,
            _ => return true,
        };
        let Some(character) = batch.input.keystroke(demand) else {
            return demand != Demand::Waiting || !batch.input.has_ended;
        };
        let scan = keymap::key_for(character).map_or(0, |(key, _)| key.code);
        self.bios().store_key(KeyCode { scan, character });
        self.bus.devices.note_side_effect();
        true
    }
}
