//! The interrupts that the processor raises itself.

pub const DIVIDE_ERROR: u8 = 0;
pub const SINGLE_STEP: u8 = 1;
pub const BREAKPOINT: u8 = 3;
pub const OVERFLOW: u8 = 4;
pub const OUT_OF_BOUNDS: u8 = 5;
pub const INVALID_OPCODE: u8 = 6;
pub const NO_COPROCESSOR: u8 = 7;
pub const DOUBLE_FAULT: u8 = 8;
pub const INVALID_TASK: u8 = 0x0A;
pub const NOT_PRESENT: u8 = 0x0B;
pub const STACK_FAULT: u8 = 0x0C;
/// In real mode: an access has passed the end of its segment.
pub const GENERAL_PROTECTION: u8 = 0x0D;
pub const X87_ERROR: u8 = 0x10;

pub fn has_error_code(vector: u8) -> bool {
    matches!(vector, DOUBLE_FAULT | INVALID_TASK..=GENERAL_PROTECTION)
}

/// Two of these in a row make a double fault.
pub fn is_contributory(vector: u8) -> bool {
    matches!(vector, DIVIDE_ERROR | INVALID_TASK..=GENERAL_PROTECTION)
}
