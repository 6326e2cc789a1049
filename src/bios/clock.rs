//! What the AT's BIOS does with the real-time clock: INT 15h's event wait, INT 1Ah's alarm, and INT 70h behind both.

use super::data_area::{WAIT_FLAG_POINTER, WAIT_MICROS, WAIT_STATE};
use super::{Bios, Registers};
use crate::hardware::cmos::{
    ALARM, ALARM_HOUR, ALARM_MINUTE, ALARM_SECOND, DATA_PORT, INDEX_PORT, PERIODIC, STATUS_B, STATUS_C,
};
use crate::hardware::cpu::FarPointer;
use crate::hardware::interrupts::{CLOCK_LINE, SECOND_MASK_PORT};

/// A period at 1,024 Hz.
const MICROS_PER_PERIOD: u32 = 976;
/// In WAIT_STATE.
const WAIT_ACTIVE: u8 = 0x01;
/// In the caller's byte.
const POSTED: u8 = 0x80;

impl Bios<'_> {
    fn write_cmos(&mut self, index: u8, byte: u8) {
        self.bus.write_port(INDEX_PORT, index);
        self.bus.write_port(DATA_PORT, byte);
    }

    fn enable_clock_interrupt(&mut self, kind: u8) {
        let settings = self.bus.read_indexed(INDEX_PORT, STATUS_B);
        if !self.bus.devices.cmos.may_interrupt() {
            // A flag from long ago would interrupt at once.
            self.bus.read_indexed(INDEX_PORT, STATUS_C);
        }
        self.write_cmos(STATUS_B, settings | kind);
        let mask = self.bus.read_port(SECOND_MASK_PORT);
        self.bus.write_port(SECOND_MASK_PORT, mask & !(1 << CLOCK_LINE));
    }

    fn disable_clock_interrupt(&mut self, kind: u8) {
        let settings = self.bus.read_indexed(INDEX_PORT, STATUS_B);
        self.write_cmos(STATUS_B, settings & !kind);
    }

    pub(super) fn is_event_wait_active(&self) -> bool {
        self.byte(WAIT_STATE) & WAIT_ACTIVE != 0
    }

    /// After CX:DX microseconds, the top bit of the byte at ES:BX is set.
    pub(super) fn start_event_wait(&mut self, call: &Registers) {
        self.set_word(WAIT_FLAG_POINTER, call.bx);
        self.set_word(WAIT_FLAG_POINTER + 2, call.es);
        self.set_word(WAIT_MICROS, call.dx);
        self.set_word(WAIT_MICROS + 2, call.cx);
        self.set_byte(WAIT_STATE, WAIT_ACTIVE);
        self.enable_clock_interrupt(PERIODIC);
    }

    pub fn cancel_event_wait(&mut self) {
        self.set_byte(WAIT_STATE, 0);
        self.disable_clock_interrupt(PERIODIC);
    }

    /// The time is in CH, CL and DH. Returns false if an alarm is set already.
    pub(super) fn set_alarm(&mut self, call: &Registers) -> bool {
        if self.bus.read_indexed(INDEX_PORT, STATUS_B) & ALARM != 0 {
            return false;
        }
        let ([hour, minute], [second, _]) = (call.cx.to_be_bytes(), call.dx.to_be_bytes());
        for (index, byte) in [(ALARM_HOUR, hour), (ALARM_MINUTE, minute), (ALARM_SECOND, second)] {
            self.write_cmos(index, byte);
        }
        self.enable_clock_interrupt(ALARM);
        true
    }

    pub(super) fn cancel_alarm(&mut self) {
        self.disable_clock_interrupt(ALARM);
    }

    /// INT 70h. Returns whether the alarm has gone off.
    pub fn serve_clock(&mut self) -> bool {
        let causes =
            self.bus.read_indexed(INDEX_PORT, STATUS_B) & self.bus.read_indexed(INDEX_PORT, STATUS_C);
        if causes & PERIODIC != 0 && self.is_event_wait_active() {
            let micros = u32::from(self.word(WAIT_MICROS + 2)) << 16 | u32::from(self.word(WAIT_MICROS));
            let (left, is_over) = micros.overflowing_sub(MICROS_PER_PERIOD);
            self.set_word(WAIT_MICROS, left as u16);
            self.set_word(WAIT_MICROS + 2, (left >> 16) as u16);
            if is_over {
                self.cancel_event_wait();
                let flag = FarPointer::new(self.word(WAIT_FLAG_POINTER + 2), self.word(WAIT_FLAG_POINTER));
                self.bus.poke(flag.linear(), self.bus.peek(flag.linear()) | POSTED);
            }
        }
        causes & ALARM != 0
    }
}
