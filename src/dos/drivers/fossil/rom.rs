//! The driver's code.

use super::{HIGHEST_FUNCTION, SIGNATURE};
use crate::bios::rom::code::{IRET, POP_ALL, PUSH_ALL, far_jump, int, mov_ah, service};
use crate::bios::rom::{Image, at};
use crate::bios::vector;
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;

pub const SERVICE: u8 = 0xD8;
/// Calls the routine of the timer chain that BX counts, if there is one.
pub const TICK_SERVICE: u8 = 0xD9;
/// Jumps to the previous INT 1Ch handler.
pub const AFTER_TICK_SERVICE: u8 = 0xDA;

pub const RETURN: FarPointer = at(0xB803);
pub const BIOS: FarPointer = at(0xB810);
pub const WAIT_FOR_KEY: FarPointer = at(0xB818);
pub const WRITE_ANSI: FarPointer = at(0xB820);
pub const REBOOT: FarPointer = at(0xB828);
pub const TICK: FarPointer = at(0xB830);
/// XOR BX, BX; PUSH BX
const FIRST_ROUTINE: &[u8] = &[0x31, 0xDB, 0x53];
const POP_BX: &[u8] = &[0x5B];
pub const NEXT_ROUTINE: FarPointer = TICK.plus((PUSH_ALL.len() + FIRST_ROUTINE.len()) as u16);
pub const NAME: FarPointer = at(0xB860);

const FAST_OUTPUT: u8 = 0x29;

/// Programs look for the signature at offset 6 of the handler.
pub fn entry_code() -> Vec<u8> {
    [&service(SERVICE), IRET, &[0; 2], &SIGNATURE.to_le_bytes(), &[HIGHEST_FUNCTION]].concat()
}

pub fn install(rom: &mut Image, bus: &Bus) {
    rom.place(BIOS, &[&far_jump(bus.vector(vector::SERIAL))]);
    rom.place(RETURN, &[IRET]);
    rom.place(WAIT_FOR_KEY, &[&mov_ah(0), &int(vector::KEYS), IRET]);
    rom.place(WRITE_ANSI, &[&int(FAST_OUTPUT), IRET]);
    rom.place(REBOOT, &[&int(vector::BOOT)]);
    let routines = [FIRST_ROUTINE, POP_BX, &service(TICK_SERVICE)].concat();
    rom.place(TICK, &[PUSH_ALL, &routines, POP_ALL, &service(AFTER_TICK_SERVICE)]);
    rom.place(NAME, &[b"b800 FOSSIL\0"]);
}
