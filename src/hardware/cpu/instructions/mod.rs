//! What each instruction does, in the groups of Intel's manual.

pub mod arithmetic;
pub mod control;
pub mod decimal;
pub mod logic;
pub mod multiply;
pub mod processor;
pub mod shift;
pub mod string;
pub mod transfer;

/// The interrupts that the processor raises itself.
pub mod exception {
    pub const DIVIDE_ERROR: u8 = 0;
    pub const SINGLE_STEP: u8 = 1;
    pub const BREAKPOINT: u8 = 3;
    pub const OVERFLOW: u8 = 4;
    pub const OUT_OF_BOUNDS: u8 = 5;
    pub const INVALID_OPCODE: u8 = 6;
    pub const NO_COPROCESSOR: u8 = 7;
}
