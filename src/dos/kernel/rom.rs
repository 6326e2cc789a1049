//! DOS's ROM code: stubs that trap into its services, and that call a program's handlers in between.

use crate::bios::rom::code::{
    CLC, IRET, POP_AX, PUSH_AX, RETF, STI, far_jump, int, jump_back, mov_ah, service,
};
use crate::bios::rom::{Image, at};
use crate::bios::vector as bios;
use crate::dos::{dpmi, drivers};
use crate::hardware::Bus;
use crate::hardware::cpu::FarPointer;

/// DOS's interrupts. Each has a service with the same number.
pub mod vector {
    pub const END_PROGRAM: u8 = 0x20;
    pub const FUNCTION: u8 = 0x21;
    /// The terminate address, which is jumped to when the program ends.
    pub const RETURN_ADDRESS: u8 = 0x22;
    pub const CONTROL_C: u8 = 0x23;
    pub const CRITICAL_ERROR: u8 = 0x24;
    pub const READ_SECTORS: u8 = 0x25;
    pub const WRITE_SECTORS: u8 = 0x26;
    pub const STAY_RESIDENT: u8 = 0x27;
    pub const IDLE: u8 = 0x28;
    pub const FAST_OUTPUT: u8 = 0x29;
    pub const RUN_COMMAND: u8 = 0x2E;
    pub const MULTIPLEX: u8 = 0x2F;
    /// Holds a far jump, for the call at offset 5 of a PSP.
    pub const CPM_JUMP: u8 = 0x30;
}

/// The services that do not correspond to an interrupt.
pub mod step {
    pub const RETRY: u8 = 0xE0;
    pub const SEND: u8 = 0xE1;
    pub const AFTER_CONTROL_C: u8 = 0xE2;
    pub const AFTER_CRITICAL_ERROR: u8 = 0xE3;
    pub const KEY_PEEKED: u8 = 0xE4;
    pub const KEY_READ: u8 = 0xE5;
    pub const BREAK_KEY: u8 = 0xE6;
    pub const DIVIDE_OVERFLOW: u8 = 0xE7;
    pub const UPPER_CASE: u8 = 0xE8;
    pub const CPM_CALL: u8 = 0xE9;
    pub const FINISHED: u8 = 0xEA;
    pub const SHELL: u8 = 0xEB;
}

pub fn has_service(number: u8) -> bool {
    (vector::END_PROGRAM..step::RETRY + 0x10).contains(&number)
}

const START: FarPointer = at(0x8000);

const fn stub(number: u16) -> FarPointer {
    START.plus(0x20 * number)
}

pub const FUNCTION: FarPointer = stub(0);
/// The IRET of INT 21h.
pub const RETURN: FarPointer = FUNCTION.plus(3);
pub const RETRY: FarPointer = stub(1);
/// Where a call resumes after waiting for the console.
pub const AFTER_WAIT: FarPointer = stub(2);
pub const CONTROL_C: FarPointer = stub(3);
pub const CRITICAL_ERROR: FarPointer = stub(4);
/// These call a program's own INT 16h handler.
pub const PEEK_KEY: FarPointer = stub(5);
pub const READ_KEY: FarPointer = stub(6);
/// These drain the console's queue, then jump to [`RETURN`], [`RETRY`] and [`CONTROL_C`].
pub const SEND_AND_RETURN: FarPointer = stub(7);
pub const SEND_AND_RETRY: FarPointer = stub(8);
pub const SEND_AND_BREAK: FarPointer = stub(9);
/// The distance from the trap in those stubs to the end of their loop.
pub const REST_OF_SENDING: u32 = 4;
pub const UPPER_CASE: FarPointer = stub(10);
const CPM_CALL: FarPointer = stub(11);
/// The terminate address of a binary that a Rust program has started.
pub const FINISHED: FarPointer = stub(12);
pub const SHELL: FarPointer = stub(13);
/// Executes INT 21h with the current registers.
pub const CALL_DOS: FarPointer = stub(14);
pub const FAST_OUTPUT: FarPointer = stub(15);
pub const DEFAULT_CRITICAL_ERROR: FarPointer = stub(16);
const READ_SECTORS: FarPointer = stub(17);
const WRITE_SECTORS: FarPointer = stub(18);
const BREAK_KEY: FarPointer = stub(19);
const DIVIDE_OVERFLOW: FarPointer = stub(20);
/// Calls INT 10h, and then takes BX and AX from the stack. The ROM in a saved state may lack it.
pub const TELETYPE: FarPointer = stub(40);
pub const RUN_COMMAND: FarPointer = stub(24);
const HANDLERS: [(u8, FarPointer); 7] = [
    (vector::FUNCTION, FUNCTION),
    (vector::FAST_OUTPUT, FAST_OUTPUT),
    (vector::END_PROGRAM, stub(21)),
    (vector::CONTROL_C, stub(22)),
    (vector::STAY_RESIDENT, stub(23)),
    (vector::RUN_COMMAND, RUN_COMMAND),
    (vector::MULTIPLEX, stub(25)),
];

pub fn install(bus: &mut Bus, has_dpmi: bool) {
    let mut rom = Image::new(START);
    for (number, at) in HANDLERS {
        rom.add_handler(bus, number, at);
    }
    let retry = far_jump(RETRY);
    rom.place(RETRY, &[&service(step::RETRY), IRET]);
    rom.place(AFTER_WAIT, &[&int(vector::IDLE), &retry]);
    rom.place(CONTROL_C, &[CLC, &int(vector::CONTROL_C), &service(step::AFTER_CONTROL_C)]);
    rom.place(CRITICAL_ERROR, &[&int(vector::CRITICAL_ERROR), &service(step::AFTER_CRITICAL_ERROR)]);
    for (at, function, step) in [(PEEK_KEY, 0x11, step::KEY_PEEKED), (READ_KEY, 0x10, step::KEY_READ)] {
        rom.place(at, &[STI, PUSH_AX, &mov_ah(function), &int(bios::KEYS), &service(step), POP_AX, &retry]);
    }
    let send =
        [STI, PUSH_AX, &service(step::SEND), &int(vector::FAST_OUTPUT), &jump_back(5), POP_AX].concat();
    for (at, next) in [(SEND_AND_RETURN, RETURN), (SEND_AND_RETRY, RETRY), (SEND_AND_BREAK, CONTROL_C)] {
        rom.place(at, &[&send, &far_jump(next)]);
    }
    // POP BX
    rom.place(TELETYPE, &[&int(bios::VIDEO), &[0x5B], POP_AX, IRET]);
    rom.place(UPPER_CASE, &[&service(step::UPPER_CASE), RETF]);
    for (at, step) in [(CPM_CALL, step::CPM_CALL), (FINISHED, step::FINISHED), (SHELL, step::SHELL)] {
        rom.place(at, &[&service(step)]);
    }
    rom.place(CALL_DOS, &[&int(vector::FUNCTION), &jump_back(2)]);
    // MOV AL, 3: the call fails.
    rom.place(DEFAULT_CRITICAL_ERROR, &[&[0xB0, 3], IRET]);
    bus.set_vector(vector::CRITICAL_ERROR, DEFAULT_CRITICAL_ERROR);
    // These two leave the flags on the stack.
    for (number, at) in [(vector::READ_SECTORS, READ_SECTORS), (vector::WRITE_SECTORS, WRITE_SECTORS)] {
        rom.place(at, &[STI, &service(number), RETF]);
        bus.set_vector(number, at);
    }
    rom.place(BREAK_KEY, &[&service(step::BREAK_KEY), IRET]);
    bus.set_vector(bios::BREAK, BREAK_KEY);
    rom.place(DIVIDE_OVERFLOW, &[&service(step::DIVIDE_OVERFLOW), IRET]);
    bus.set_vector(bios::DIVIDE_ERROR, DIVIDE_OVERFLOW);
    bus.poke_bytes(4 * u32::from(vector::CPM_JUMP), &far_jump(CPM_CALL));
    drivers::install(&mut rom, bus);
    if has_dpmi {
        dpmi::install(&mut rom);
    }
    rom.map_into(bus);
}
