//! Choosing the instance of an instruction's generic function.

/// The form in which `$width` is the operand size.
macro_rules! by_size {
    ($decoder:expr, $width:ident => $form:expr) => {
        if $decoder.has_32_bit_operands {
            type $width = $crate::hardware::cpu::width::Dword;
            $form
        } else {
            type $width = $crate::hardware::cpu::width::Word;
            $form
        }
    };
}

/// The form in which `$width` is a byte if bit 0 of the opcode is clear, and else the operand size.
macro_rules! by_width {
    ($decoder:expr, $opcode:expr, $width:ident => $form:expr) => {
        if $opcode & 1 == 0 {
            type $width = $crate::hardware::cpu::width::Byte;
            $form
        } else {
            by_size!($decoder, $width => $form)
        }
    };
}

/// The form of `$instruction` in which `$operand` is what the ModR/M byte names. The macros `$memory` and
/// `$register` make the two forms; by default the register form is taken to be infallible.
macro_rules! by_rm {
    ($decoder:expr, $operand:ident => $instruction:expr) => {
        by_rm!($decoder, form, infallible, $operand => $instruction)
    };
    ($decoder:expr, $memory:ident, $register:ident, $operand:ident => $instruction:expr) => {
        if $decoder.is_memory {
            type $operand = $crate::hardware::cpu::step::operands::Mem;
            $memory!($instruction)
        } else {
            type $operand = $crate::hardware::cpu::step::operands::RmReg;
            $register!($instruction)
        }
    };
}

/// [`by_rm`] for the commonest instructions, which have a third form for an address with no index.
macro_rules! by_address {
    ($decoder:expr, $operand:ident => $instruction:expr) => {
        if $decoder.is_memory && $decoder.out.operation.index == $crate::hardware::cpu::Register::Zero {
            type $operand = $crate::hardware::cpu::step::operands::Based;
            form!($instruction)
        } else {
            by_rm!($decoder, $operand => $instruction)
        }
    };
}

pub(super) use {by_address, by_rm, by_size, by_width};
