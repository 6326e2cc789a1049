//! The fields of the program segment prefix: the 256 bytes before a program.

use super::rom::vector;

pub const MEMORY_TOP: u16 = 0x02;
pub const CPM_CALL: u16 = 0x05;
pub const VECTORS: u16 = 0x0A;
pub const PARENT: u16 = 0x16;
pub const HANDLES: u16 = 0x18;
pub const ENVIRONMENT: u16 = 0x2C;
pub const STACK: u16 = 0x2E;
pub const HANDLE_COUNT: u16 = 0x32;
pub const HANDLE_POINTER: u16 = 0x34;
pub const PREVIOUS: u16 = 0x38;
pub const VERSION: u16 = 0x40;
pub const DOS_CALL: u16 = 0x50;
pub const FCBS: u16 = 0x5C;
pub const TAIL: u16 = 0x80;
pub const SIZE: usize = 0x100;

pub const DEFAULT_HANDLES: u16 = 20;
pub const SAVED_VECTORS: [u8; 3] = [vector::RETURN_ADDRESS, vector::CONTROL_C, vector::CRITICAL_ERROR];
/// 5.00, with the major number in the low byte.
pub const DOS_VERSION: u16 = 0x0005;
