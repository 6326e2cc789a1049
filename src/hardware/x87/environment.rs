//! The environment and the whole state in memory, for FLDENV, FNSTENV, FRSTOR and FNSAVE.
//!
//! The environment is seven words or doublewords: the control, status and tag words, two for the
//! instruction pointer and two for the operand pointer. In the state, ST(0) to ST(7) follow it.

use super::instruction::{ENVIRONMENT_FIELDS, Instruction, REGISTER_BYTES};
use super::number::{Extended, first};
use super::status::{Status, TOP_SHIFT};
use super::{Origin, X87};
use serde::{Deserialize, Serialize};

/// The reserved upper half of a doubleword is stored as ones.
const RESERVED: u32 = 0xFFFF_0000;
const OPCODE: u32 = 0x7FF;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct LastPointer {
    selector: u16,
    offset: u32,
}

impl LastPointer {
    /// Real mode stores a linear address, whose bits from 16 up begin at bit 12 of the second field.
    fn fields(self, opcode: u32, is_protected_mode: bool) -> [u32; 2] {
        let selector = u32::from(self.selector);
        if is_protected_mode {
            return [self.offset, opcode << 16 | selector];
        }
        let linear = self.offset.wrapping_add(selector << 4);
        [RESERVED | linear, linear >> 16 << 12 | opcode]
    }

    fn from_fields([low, high]: [u32; 2], is_protected_mode: bool) -> Self {
        if is_protected_mode {
            return Self { selector: high as u16, offset: low };
        }
        Self { selector: 0, offset: high >> 12 << 16 | low & 0xFFFF }
    }
}

/// What an exception handler can learn of the last instruction that was not a control instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pointers {
    code: LastPointer,
    data: LastPointer,
    opcode: u16,
}

impl Pointers {
    #[inline(always)]
    pub fn record(&mut self, instruction: Instruction, has_operand: bool, origin: &Origin) {
        self.opcode = instruction.opcode();
        self.code = LastPointer { selector: origin.code_selector, offset: origin.code_offset };
        if has_operand {
            self.data = LastPointer { selector: origin.data_selector, offset: origin.data_offset };
        }
    }
}

/// The bytes in a field and in the environment, given the operand. It may include the registers.
fn layout(operand: &[u8]) -> (usize, usize) {
    let length = operand.len() % usize::from(8 * REGISTER_BYTES);
    (length / usize::from(ENVIRONMENT_FIELDS), length)
}

impl X87 {
    /// Stores the environment, and the registers if the operand has room for them.
    #[inline(never)]
    pub(super) fn save(&self, operand: &mut [u8], is_protected_mode: bool) {
        let Pointers { code, data, opcode } = self.pointers;
        let [control, status, tags] =
            [self.control, self.status_word().into(), self.stack.tag_word()].map(|word| RESERVED | word);
        let [code_low, code_high] = code.fields(u32::from(opcode) & OPCODE, is_protected_mode);
        let [data_low, data_high] = data.fields(0, is_protected_mode);
        let data_high = if is_protected_mode { RESERVED | data_high } else { data_high };
        let (width, length) = layout(operand);
        let (environment, registers) = operand.split_at_mut(length);
        for (index, field) in
            [control, status, tags, code_low, code_high, data_low, data_high].iter().enumerate()
        {
            environment[index * width..][..width].copy_from_slice(&field.to_le_bytes()[..width]);
        }
        for (index, bytes) in registers.chunks_exact_mut(REGISTER_BYTES.into()).enumerate() {
            self.stack.contents(index as u32).write(bytes);
        }
    }

    /// Loads the environment, and the registers if the operand includes them.
    #[inline(never)]
    pub(super) fn restore(&mut self, operand: &[u8], is_protected_mode: bool) {
        let (width, length) = layout(operand);
        let field = |index: usize| {
            let bytes = &operand[index * width..];
            if width == 2 {
                u16::from_le_bytes(first(bytes)).into()
            } else {
                u32::from_le_bytes(first(bytes))
            }
        };
        self.set_control_word(field(0) as u16);
        self.status = Status::from_bits(field(1));
        self.stack.set_top(field(1) >> TOP_SHIFT);
        self.pointers = Pointers {
            code: LastPointer::from_fields([field(3), field(4)], is_protected_mode),
            data: LastPointer::from_fields([field(5), field(6)], is_protected_mode),
            opcode: (if is_protected_mode { field(4) >> 16 } else { field(4) } & OPCODE) as u16,
        };
        for (index, bytes) in operand[length..].chunks_exact(REGISTER_BYTES.into()).enumerate() {
            self.stack.set(index as u32, Extended::read(bytes).into());
        }
        self.stack.set_tag_word(field(2));
    }
}
