//! The bytes after an opcode: ModR/M and SIB, displacements and immediates.

use super::Decoder;
use crate::hardware::cpu::registers::Register::{self, Bp, Bx, Di, Si, Sp, Zero};
use crate::hardware::cpu::registers::Segment;
use crate::hardware::cpu::step::UNLINKED;

impl Decoder<'_> {
    /// Bytes beyond the longest instruction read as 0.
    pub(super) fn byte(&mut self) -> u8 {
        self.out.length += 1;
        self.bytes.get(self.out.length - 1).copied().unwrap_or(0)
    }

    pub(super) fn word(&mut self) -> u32 {
        u16::from_le_bytes([self.byte(), self.byte()]).into()
    }

    fn signed_byte(&mut self) -> u32 {
        self.byte() as i8 as u32
    }

    fn word_or_dword(&mut self, is_32_bit: bool) -> u32 {
        self.word() | if is_32_bit { self.word() << 16 } else { 0 }
    }

    /// One of the operand size, or a byte whose sign is extended.
    pub(super) fn immediate(&mut self, is_full: bool) {
        self.out.operation.immediate =
            if is_full { self.word_or_dword(self.has_32_bit_operands) } else { self.signed_byte() };
    }

    /// An offset of the address size.
    pub(super) fn offset(&mut self) -> u32 {
        self.word_or_dword(self.has_32_bit_addresses)
    }

    /// Reads a jump's displacement, and stores its target in the immediate.
    pub(super) fn target(&mut self, is_full: bool) {
        self.immediate(is_full);
        let operation = &mut self.out.operation;
        let target = operation.ip.wrapping_add(self.out.length as u32).wrapping_add(operation.immediate);
        operation.immediate = if self.has_32_bit_operands { target } else { target & 0xFFFF };
        operation.displacement = UNLINKED;
        self.out.short_target = (!is_full).then_some(operation.immediate);
    }

    /// Reads the ModR/M byte and what belongs to it, and returns its reg field.
    pub(super) fn modrm(&mut self) -> u8 {
        let byte = self.byte();
        let (mode, field, other) = (byte >> 6, byte >> 3 & 7, byte & 7);
        self.out.operation.register = Register::numbered(field);
        if mode == 3 {
            self.out.operation.base = Register::numbered(other);
            return field;
        }
        let (base, index) = if self.has_32_bit_addresses {
            self.registers_32(mode, other)
        } else {
            registers_16(mode, other)
        };
        self.out.operation.displacement = match mode {
            0 if base != Zero => 0,
            1 => self.signed_byte(),
            _ => self.offset(),
        };
        let registers = usize::from(base != Zero) + usize::from(index != Zero);
        self.extra_cycles += self.timing.address[registers][usize::from(mode != 0)];
        self.is_memory = true;
        let operation = &mut self.out.operation;
        operation.base = base;
        operation.index = index;
        operation.segment = if matches!(base, Bp | Sp) { Segment::Ss } else { Segment::Ds };
        field
    }

    /// Lets an instruction on two registers share the form of its twin, which has the other direction.
    pub(super) fn swap_registers(&mut self) {
        let operation = &mut self.out.operation;
        std::mem::swap(&mut operation.register, &mut operation.base);
    }

    /// The base and the index of a 32-bit address. This reads the SIB byte, if there is one.
    fn registers_32(&mut self, mode: u8, other: u8) -> (Register, Register) {
        let (mut base, mut index) = (Register::numbered(other), Sp);
        if base == Sp {
            let sib = self.byte();
            self.out.operation.scale = 1 << (sib >> 6);
            base = Register::numbered(sib);
            index = Register::numbered(sib >> 3);
        }
        (if mode == 0 && base == Bp { Zero } else { base }, if index == Sp { Zero } else { index })
    }
}

fn registers_16(mode: u8, other: u8) -> (Register, Register) {
    let pairs = [(Bx, Si), (Bx, Di), (Bp, Si), (Bp, Di), (Si, Zero), (Di, Zero), (Bp, Zero), (Bx, Zero)];
    if (mode, other) == (0, 6) { (Zero, Zero) } else { pairs[usize::from(other)] }
}
