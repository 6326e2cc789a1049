//! Choosing among the copies of an instruction's function. In an opcode, bit 0 usually selects words.

/// The form in which `$width` is the width that the opcode selects.
macro_rules! sized {
    ($opcode:expr, $width:ident => $form:expr) => {
        if $opcode & 1 == 0 {
            type $width = $crate::hardware::cpu::width::Byte;
            $form
        } else {
            type $width = $crate::hardware::cpu::width::Word;
            $form
        }
    };
}

/// The form in which `$operand` is what the ModR/M byte has named: a register or memory.
macro_rules! placed {
    ($decoder:expr, $operand:ident => $form:expr) => {
        if $decoder.is_memory {
            type $operand = $crate::hardware::cpu::step::operands::Mem;
            $form
        } else {
            type $operand = $crate::hardware::cpu::step::operands::RmReg;
            $form
        }
    };
}

pub(super) use {placed, sized};
