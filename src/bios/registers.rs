//! The arguments and results of a call by interrupt.

use crate::hardware::cpu::{Cpu, Register::*, Segment::*};

/// The registers that BIOS calls use. Start from `Registers::default()` and set what the call needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registers {
    /// AH, the function, and AL.
    pub ax: u16,
    /// BH and BL.
    pub bx: u16,
    /// CH and CL.
    pub cx: u16,
    /// DH and DL.
    pub dx: u16,
    /// The segment of a table or string.
    pub es: u16,
    /// The offset of a string or font.
    pub bp: u16,
    /// The zero flag: INT 16h sets it when no key waits.
    pub zero: bool,
    /// The carry flag: INT 13h, 15h and 1Ah set it when they fail.
    pub carry: bool,
    pub(crate) si: u16,
    pub(crate) di: u16,
    pub(crate) ds: u16,
}

/// The outcome of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallStatus {
    Done,
    /// The call is blocked on the keyboard or the serial port, and must be repeated later.
    Wait,
    /// There is no such function. The registers hold an error code, if the interface defines one.
    Unknown,
}

pub(super) fn pair(high: u8, low: u8) -> u16 {
    u16::from_be_bytes([high, low])
}

impl Registers {
    /// The processor's, without the flags.
    pub(crate) fn of(cpu: &Cpu) -> Self {
        let [ax, bx, cx, dx, bp, si, di] = [Ax, Bx, Cx, Dx, Bp, Si, Di].map(|register| cpu[register]);
        Self { ax, bx, cx, dx, bp, si, di, es: cpu[Es], ds: cpu[Ds], zero: false, carry: false }
    }

    pub(crate) fn store(&self, cpu: &mut Cpu) {
        let Self { ax, bx, cx, dx, bp, si, di, .. } = *self;
        for (register, word) in [(Ax, ax), (Bx, bx), (Cx, cx), (Dx, dx), (Bp, bp), (Si, si), (Di, di)] {
            cpu[register] = word;
        }
        cpu.set_segment(Es, self.es);
        cpu.set_segment(Ds, self.ds);
    }

    pub(crate) fn ah(&self) -> u8 {
        (self.ax >> 8) as u8
    }

    pub(crate) fn al(&self) -> u8 {
        self.ax as u8
    }

    pub(crate) fn set_ah(&mut self, byte: u8) {
        self.ax = pair(byte, self.al());
    }

    pub(crate) fn set_al(&mut self, byte: u8) {
        self.ax = pair(self.ah(), byte);
    }
}
