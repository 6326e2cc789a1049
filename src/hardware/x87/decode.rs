//! The opcode map of D8h to DFh.

use super::instruction::Operation::*;
use super::instruction::{Format, Instruction, Operation};

/// The even opcodes, by the reg field. Number 3 is FCOMP.
const ARITHMETIC: [Operation; 8] = [Fadd, Fmul, Fcom, Fcom, Fsub, Fsubr, Fdiv, Fdivr];
/// D9 E8 to D9 EE.
const CONSTANTS: [Operation; 7] = [Fld1, Fldl2t, Fldl2e, Fldpi, Fldlg2, Fldln2, Fldz];
/// D9 F0 to D9 FF.
const FUNCTIONS: [[Operation; 8]; 2] = [
    [F2xm1, Fyl2x, Fptan, Fpatan, Fxtract, Fprem1, Fdecstp, Fincstp],
    [Fprem, Fyl2xp1, Fsqrt, Fsincos, Frndint, Fscale, Fsin, Fcos],
];

impl Instruction {
    /// Decodes an opcode from D8h to DFh and its ModR/M byte, unless they are invalid on a 486.
    pub fn decode(opcode: u8, modrm: u8, is_32_bit_operand_size: bool) -> Option<Self> {
        let (reg, rm) = (modrm >> 3 & 7, modrm & 7);
        let (operation, format, pops) = if modrm < 0xC0 {
            memory_form(opcode, reg, is_32_bit_operand_size)?
        } else {
            let (operation, pops) = register_form(opcode, reg, rm)?;
            (operation, Format::Register, pops)
        };
        let destination = if modrm >= 0xC0 && matches!(opcode, 0xDC | 0xDE) { rm } else { 0 };
        let bits = u16::from_le_bytes([modrm, opcode & 7]);
        Some(Self::new(operation, format, bits, pops, destination))
    }
}

/// The operation, the format and the number of pops.
fn memory_form(opcode: u8, reg: u8, is_32_bit: bool) -> Option<(Operation, Format, u8)> {
    let format = [Format::Single, Format::Short, Format::Double, Format::Word][usize::from(opcode >> 1 & 3)];
    let environment = if is_32_bit { Format::Environment32 } else { Format::Environment16 };
    let state = if is_32_bit { Format::State32 } else { Format::State16 };
    Some(match (opcode, reg) {
        (0xD8 | 0xDA | 0xDC | 0xDE, _) => (ARITHMETIC[usize::from(reg)], format, u8::from(reg == 3)),
        (_, 0) => (Fld, format, 0),
        (_, 2) => (Fst, format, 0),
        (_, 3) => (Fst, format, 1),
        (0xD9, 4) => (Fldenv, environment, 0),
        (0xD9, 5) => (Fldcw, Format::Word, 0),
        (0xD9, 6) => (Fnstenv, environment, 0),
        (0xD9, 7) => (Fnstcw, Format::Word, 0),
        (0xDB, 5) => (Fld, Format::Extended, 0),
        (0xDB, 7) => (Fst, Format::Extended, 1),
        (0xDD, 4) => (Frstor, state, 0),
        (0xDD, 6) => (Fnsave, state, 0),
        (0xDD, 7) => (Fnstsw, Format::Word, 0),
        (0xDF, 4) => (Fld, Format::Decimal, 0),
        (0xDF, 5) => (Fld, Format::Long, 0),
        (0xDF, 6) => (Fst, Format::Decimal, 1),
        (0xDF, 7) => (Fst, Format::Long, 1),
        _ => return None,
    })
}

/// The operation and the number of pops. This includes the undocumented aliases.
fn register_form(opcode: u8, reg: u8, rm: u8) -> Option<(Operation, u8)> {
    Some(match (opcode, reg, rm) {
        (0xD8 | 0xDC, _, _) => (ARITHMETIC[usize::from(reg)], u8::from(reg == 3)),
        (0xDE, 3, 1) => (Fcom, 2),
        (0xDE, 0..=2 | 4.., _) => (ARITHMETIC[usize::from(reg)], 1),
        (0xD9, 0, _) => (Fld, 0),
        (0xD9 | 0xDD | 0xDF, 1, _) => (Fxch, 0),
        (0xD9, 2, 0) => (Fnop, 0),
        (0xD9, 3, _) => (Fstp1, 1),
        (0xD9, 4, 0) => (Fchs, 0),
        (0xD9, 4, 1) => (Fabs, 0),
        (0xD9, 4, 4) => (Ftst, 0),
        (0xD9, 4, 5) => (Fxam, 0),
        (0xD9, 5, 0..=6) => (CONSTANTS[usize::from(rm)], 0),
        (0xD9, 6 | 7, _) => (FUNCTIONS[usize::from(reg & 1)][usize::from(rm)], 0),
        (0xDA, 5, 1) => (Fucom, 2),
        (0xDB, 4, 0 | 1 | 4) => (Ignored, 0),
        (0xDB, 4, 2) => (Fnclex, 0),
        (0xDB, 4, 3) => (Fninit, 0),
        (0xDD, 0, _) => (Ffree, 0),
        (0xDD, 2, _) => (Fst, 0),
        (0xDD, 3, _) | (0xDF, 2 | 3, _) => (Fst, 1),
        (0xDD, 4, _) => (Fucom, 0),
        (0xDD, 5, _) => (Fucom, 1),
        (0xDF, 0, _) => (Ffree, 1),
        (0xDF, 4, 0) => (Fnstsw, 0),
        _ => return None,
    })
}
