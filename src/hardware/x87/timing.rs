//! The 486's clocks for each instruction.

use super::instruction::Operation::*;
use super::instruction::{Format, Instruction};

impl Instruction {
    /// The clocks in Intel's tables for real mode, or the middle of their range.
    pub fn cycles(self) -> u16 {
        match (self.operation(), self.format()) {
            (Fld, Format::Single | Format::Double) => 3,
            (Fld | Fst, Format::Extended) => 6,
            (Fld, Format::Word | Format::Long) => 14,
            (Fld, Format::Short) => 10,
            (Fld, Format::Decimal) => 86,
            (Fld | Fxch | Fld1 | Fldz | Ftst | Fldcw, _) => 4,
            (Fst, Format::Single) => 7,
            (Fst, Format::Double) => 8,
            (Fst, Format::Word | Format::Short | Format::Long) => 31,
            (Fst, Format::Decimal) => 174,
            (Fst | Fstp1 | Fnop | Ffree | Fdecstp | Fincstp | Fabs | Fnstcw | Fnstsw | Ignored, _) => 3,
            (Fldl2t | Fldl2e | Fldpi | Fldlg2 | Fldln2 | Fxam, _) => 8,
            (Fadd | Fsub | Fsubr, Format::Word) => 27,
            (Fadd | Fsub | Fsubr, Format::Short) => 25,
            (Fadd | Fsub | Fsubr, _) => 14,
            (Fmul, Format::Single) => 11,
            (Fmul, Format::Double) => 14,
            (Fmul, Format::Word) => 25,
            (Fmul, Format::Short) => 23,
            (Fmul, _) => 16,
            (Fdiv | Fdivr, Format::Word) => 87,
            (Fdiv | Fdivr, Format::Short) => 85,
            (Fdiv | Fdivr, _) => 73,
            (Fcom, Format::Word) => 18,
            (Fcom, Format::Short) => 16,
            (Fcom | Fucom, _) => 4 + u16::from(self.pops() == 2),
            (Fchs, _) => 6,
            (Fsqrt, _) => 85,
            (Frndint, _) => 25,
            (Fscale, _) => 31,
            (Fxtract, _) => 18,
            (Fprem, _) => 104,
            (Fprem1, _) => 119,
            (Fsin | Fcos | Fptan, _) => 236,
            (Fsincos, _) => 286,
            (Fpatan, _) => 260,
            (F2xm1, _) => 209,
            (Fyl2x, _) => 262,
            (Fyl2xp1, _) => 248,
            (Fldenv, _) => 44,
            (Frstor, _) => 131,
            (Fninit, _) => 17,
            (Fnclex, _) => 7,
            (Fnstenv, _) => 67,
            (Fnsave, _) => 154,
        }
    }
}
