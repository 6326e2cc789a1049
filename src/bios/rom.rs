//! The ROMs and the vector table.
//!
//! A vector leads to a stub, which requests the service of the same number and returns. The stubs lie
//! where IBM's handlers did, since some programs jump there.

use super::interrupt::vector;
use crate::hardware::Bus;
use crate::hardware::block::Block;
use crate::hardware::cpu::{FarPointer, Processor, SERVICE_OPCODE};
use crate::hardware::devices::X87_ACKNOWLEDGE;
use crate::hardware::interrupts::{COMMAND_PORT, END_OF_INTERRUPT, SECOND_COMMAND_PORT};
use crate::hardware::memory::PAGE_SIZE;
use crate::hardware::video::{Adapter, fonts};

const SEGMENT: u16 = 0xF000;

pub const fn at(offset: u16) -> FarPointer {
    FarPointer::new(SEGMENT, offset)
}

const fn in_video_rom(offset: u16) -> FarPointer {
    FarPointer::new(0xC000, offset)
}

/// A VGA carries fonts of 8, 14 and 16 lines in its own ROM.
pub(super) const fn font(height: u8) -> FarPointer {
    in_video_rom(match height {
        8 => 0x1000,
        14 => 0x2000,
        _ => 0x3000,
    })
}

pub(super) const UPPER_FONT: FarPointer = font(8).plus(128 * 8);
/// The table that INT 10h function 1B points to.
pub(super) const VIDEO_ABILITIES: FarPointer = in_video_rom(0x100);

/// VESA's function that moves the window, and the card's name and modes. Only a 486's card has them.
pub(super) const VESA_WINDOW: FarPointer = in_video_rom(0x120);
pub(super) const VESA_NAME: FarPointer = in_video_rom(0x130);
pub(super) const VESA_MODE_LIST: FarPointer = in_video_rom(0x150);
/// Each with its width and height.
pub(super) const VESA_MODES: [(u16, u16, u16); 3] = [(0x100, 640, 400), (0x101, 640, 480), (0x103, 800, 600)];

const START: FarPointer = at(0xC000);
const NAME: FarPointer = at(0xE000);
pub(super) const CONFIGURATION: FarPointer = at(0xE6F5);
/// The table that INT 1Eh points to. Boot sectors copy it.
pub const DISKETTE_PARAMETERS: FarPointer = at(0xEFC7);
/// The first 128 glyphs, for the graphics modes of a CGA.
pub(super) const LOWER_FONT: FarPointer = at(0xFA6E);
const DATE: FarPointer = at(0xFFF5);
pub(super) const MODEL_BYTE: FarPointer = at(0xFFFE);
pub(super) const MODEL_AT: u8 = 0xFC;
const MODEL_XT: u8 = 0xFE;

/// A handler that does nothing.
pub const RETURN: FarPointer = at(0xFF53);
const RESET: FarPointer = at(0xFFF0);
const TIMER: FarPointer = at(0xFEA5);
const KEYBOARD: FarPointer = at(0xE987);
pub const VIDEO: FarPointer = at(0xF065);
pub const KEYS: FarPointer = at(0xE82E);
/// Where INT 09h goes on after Ctrl+Break, and after Pause.
pub const AFTER_BREAK: FarPointer = at(0xE9C0);
pub const AFTER_PAUSE: FarPointer = at(0xE9E0);
/// The ROM in a saved state may lack the stubs from here to [`CLOCK`]: see [`has`].
pub const AFTER_PRINT_SCREEN: FarPointer = at(0xEA00);
pub const AFTER_SYSTEM_REQUEST: FarPointer = at(0xEA10);
/// Where INT 08h goes on if a program has hooked INT 1Ch.
pub const HOOKED_TICK: FarPointer = at(0xEA20);
/// The body of INT 05h.
pub const PRINT_SCREEN: FarPointer = at(0xEA40);
pub const CLOCK: FarPointer = at(0xEA80);
/// Only a 486's ROM has these two.
const X87_ERROR: FarPointer = at(0xEAA0);
const STACK_OVERRUN: FarPointer = at(0xEAC0);
const VIDEO_PARAMETERS: FarPointer = at(0xF0A4);
/// Ends a call once the alarm or the bell is over.
pub const SLEEP: FarPointer = at(0xE100);
/// The handler of the lines that have no device.
const UNUSED_IRQ: FarPointer = at(0xE110);
/// The loop in which the processor halts while a Rust program runs.
const IDLE: FarPointer = at(0xE120);
/// CS:IP while the processor is halted in that loop.
pub const PARKED: FarPointer = IDLE.plus(2);

/// The number of the service behind [`SLEEP`].
pub const SLEEP_SERVICE: u8 = 0xF0;
/// Sets the carry if the alarm has gone off.
pub const CLOCK_SERVICE: u8 = 0xF8;
/// Gives the next byte of the screen, or sets the carry.
pub const PRINT_SCREEN_SERVICE: u8 = 0xF9;

/// The 6845's registers for 40 columns, 80 columns, graphics and the MDA.
const CRTC_TABLES: [[u8; 16]; 4] = [
    [0x38, 0x28, 0x2D, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07, 0x06, 0x07, 0, 0, 0, 0],
    [0x71, 0x50, 0x5A, 0x0A, 0x1F, 0x06, 0x19, 0x1C, 0x02, 0x07, 0x06, 0x07, 0, 0, 0, 0],
    [0x38, 0x28, 0x2D, 0x0A, 0x7F, 0x06, 0x64, 0x70, 0x02, 0x01, 0x06, 0x07, 0, 0, 0, 0],
    [0x61, 0x50, 0x52, 0x0F, 0x19, 0x06, 0x19, 0x19, 0x02, 0x0D, 0x0B, 0x0C, 0, 0, 0, 0],
];

/// Whether there is code at `stub`. A saved state keeps the ROM of the release that began it.
pub fn has(bus: &Bus, stub: FarPointer) -> bool {
    bus.peek(stub.linear()) != 0
}

const HANDLERS: [(u8, u16); 15] = [
    (vector::PRINT_SCREEN, 0xFF54),
    (vector::INVALID_OPCODE, 0xE130),
    (vector::NO_COPROCESSOR, 0xE138),
    (vector::SEGMENT_OVERRUN, 0xE140),
    (vector::VIDEO, VIDEO.offset),
    (vector::EQUIPMENT, 0xF84D),
    (vector::MEMORY_SIZE, 0xF841),
    (vector::DISK, 0xEC59),
    (vector::SERIAL, 0xE739),
    (vector::SYSTEM, 0xF859),
    (vector::KEYS, KEYS.offset),
    (vector::PRINTER, 0xEFD2),
    (vector::ROM_BASIC, 0xE148),
    (vector::BOOT, 0xE150),
    (vector::TIME, 0xFE6E),
];

/// The few instructions that stubs are made of.
pub mod code {
    use super::{FarPointer, SERVICE_OPCODE};

    pub const PUSH_AX: &[u8] = &[0x50];
    pub const POP_AX: &[u8] = &[0x58];
    /// AX, CX, DX, BX, BP, SI, DI, DS and ES.
    pub const PUSH_ALL: &[u8] = &[0x50, 0x51, 0x52, 0x53, 0x55, 0x56, 0x57, 0x1E, 0x06];
    pub const POP_ALL: &[u8] = &[0x07, 0x1F, 0x5F, 0x5E, 0x5D, 0x5B, 0x5A, 0x59, 0x58];
    pub const RETF: &[u8] = &[0xCB];
    pub const IRET: &[u8] = &[0xCF];
    pub const HLT: &[u8] = &[0xF4];
    pub const CLC: &[u8] = &[0xF8];
    pub const STC: &[u8] = &[0xF9];
    pub const STI: &[u8] = &[0xFB];

    pub const fn service(number: u8) -> [u8; 3] {
        [SERVICE_OPCODE[0], SERVICE_OPCODE[1], number]
    }

    pub const fn int(number: u8) -> [u8; 2] {
        [0xCD, number]
    }

    pub const fn mov_ah(byte: u8) -> [u8; 2] {
        [0xB4, byte]
    }

    pub fn far_jump(target: FarPointer) -> Vec<u8> {
        [&[0xEA][..], &target.offset.to_le_bytes(), &target.segment.to_le_bytes()].concat()
    }

    /// A short jump back to the start of a stub that has `length` bytes before it.
    pub const fn jump_back(length: u8) -> [u8; 2] {
        [0xEB, (length + 2).wrapping_neg()]
    }
}

/// 16 KB of ROM while it is being laid out.
pub struct Image {
    start: FarPointer,
    bytes: Block<PAGE_SIZE>,
}

impl Image {
    pub fn new(start: FarPointer) -> Self {
        Self { start, bytes: Block::default() }
    }

    pub fn place(&mut self, at: FarPointer, pieces: &[&[u8]]) {
        let mut offset = (at.linear() - self.start.linear()) as usize;
        for piece in pieces {
            self.bytes[offset..][..piece.len()].copy_from_slice(piece);
            offset += piece.len();
        }
    }

    /// The usual stub of an interrupt, with its vector.
    pub fn add_handler(&mut self, bus: &mut Bus, number: u8, at: FarPointer) {
        self.place(at, &[&code::service(number), code::IRET]);
        bus.set_vector(number, at);
    }

    pub fn map_into(self, bus: &mut Bus) {
        bus.memory.add_rom(self.start.linear(), self.bytes);
    }
}

pub(super) fn install(bus: &mut Bus, processor: Processor) {
    let mut rom = Image::new(START);
    for (number, offset) in HANDLERS {
        rom.place(at(offset), &[&code::service(number), code::IRET]);
    }
    place_device_handlers(&mut rom);
    place_print_screen(&mut rom);
    if processor == Processor::I486 {
        place_486_handlers(&mut rom);
    }
    rom.place(VIDEO_PARAMETERS, &[CRTC_TABLES.as_flattened()]);
    rom.place(RETURN, &[code::IRET]);
    rom.place(RESET, &[&code::service(vector::BOOT)]);
    rom.place(SLEEP, &[&code::service(SLEEP_SERVICE), code::IRET]);
    // INT 28h is DOS's idle call, on which resident programs pop up.
    rom.place(IDLE, &[code::STI, code::HLT, &code::int(0x28), &code::jump_back(4)]);
    // The timing of the drive, sectors of 512 bytes, 18 on a track, their gaps and the byte that fills them.
    rom.place(DISKETTE_PARAMETERS, &[&[0xDF, 0x02, 0x25, 2, 18, 0x1B, 0xFF, 0x6C, 0xF6, 0x0F, 0x08]]);
    place_identity(&mut rom, processor);
    rom.place(LOWER_FONT, &[&fonts::CGA_8X8[..128 * 8]]);
    rom.map_into(bus);
    if bus.devices.video.adapter() == Adapter::Vga {
        install_video_rom(bus, processor == Processor::I486);
    }
    install_vectors(bus);
}

/// The user vectors stay 0, which tells programs that they are free.
pub fn install_vectors(bus: &mut Bus) {
    for number in (0x00..0x60).chain(0x68..0x78) {
        bus.set_vector(number, if (0x0A..0x10).contains(&number) { UNUSED_IRQ } else { RETURN });
    }
    for (number, offset) in HANDLERS {
        bus.set_vector(number, at(offset));
    }
    bus.set_vector(vector::DISKETTE_PARAMETERS, DISKETTE_PARAMETERS);
    bus.set_vector(vector::TIMER, TIMER);
    bus.set_vector(vector::KEYBOARD, KEYBOARD);
    if has(bus, CLOCK) {
        bus.set_vector(vector::CLOCK, CLOCK);
        bus.set_vector(vector::VIDEO_PARAMETERS, VIDEO_PARAMETERS);
    }
    if has(bus, X87_ERROR) {
        bus.set_vector(vector::X87_ERROR, X87_ERROR);
        bus.set_vector(vector::STACK_OVERRUN, STACK_OVERRUN);
    }
    let is_vga = bus.devices.video.adapter() == Adapter::Vga;
    for (number, glyphs) in [(vector::GRAPHICS_FONT, font(8)), (vector::UPPER_GRAPHICS_FONT, UPPER_FONT)] {
        bus.set_vector(number, if is_vga { glyphs } else { FarPointer::default() });
    }
}

fn place_device_handlers(rom: &mut Image) {
    use code::{HLT, IRET, POP_AX, PUSH_AX, STC, STI, int, mov_ah, service};
    // MOV AL, 20h; OUT 20h, AL
    let end_interrupt: &[u8] = &[0xB0, END_OF_INTERRUPT, 0xE6, COMMAND_PORT as u8];
    let read_scancode: &[u8] = &[0xE4, 0x60];
    let skip_service_unless_carry: &[u8] = &[0x73, 3];
    // PUSH DS; MOV AX, 40h; MOV DS, AX
    let address_data_area: &[u8] = &[0x1E, 0xB8, 0x40, 0x00, 0x8E, 0xD8];
    // TEST BYTE [18h], 8; JNZ to the HLT before; POP DS
    let while_paused: &[u8] = &[0xF6, 0x06, 0x18, 0x00, 0x08, 0x75, 0xF8, 0x1F];

    rom.place(UNUSED_IRQ, &[PUSH_AX, end_interrupt, POP_AX, IRET]);
    let tick = [&service(vector::TIMER)[..], &int(vector::USER_TICK)].concat();
    rom.place(TIMER, &[&tick, PUSH_AX, end_interrupt, POP_AX, IRET]);
    let offer = [&mov_ah(0x4F), STC, &int(vector::SYSTEM), skip_service_unless_carry].concat();
    let take_key = [read_scancode, &offer, &service(vector::KEYBOARD)].concat();
    rom.place(KEYBOARD, &[PUSH_AX, &take_key, end_interrupt, POP_AX, IRET]);
    rom.place(AFTER_BREAK, &[end_interrupt, &int(vector::BREAK), POP_AX, IRET]);
    rom.place(AFTER_PAUSE, &[end_interrupt, address_data_area, STI, HLT, while_paused, POP_AX, IRET]);
    rom.place(AFTER_PRINT_SCREEN, &[end_interrupt, &int(vector::PRINT_SCREEN), POP_AX, IRET]);
    let tell_system = [&mov_ah(0x85)[..], &int(vector::SYSTEM)].concat();
    rom.place(AFTER_SYSTEM_REQUEST, &[PUSH_AX, end_interrupt, POP_AX, &tell_system, POP_AX, IRET]);
    // IBM saves AX, DS and DX, and handlers of INT 1Ch rely on it. PUSH DX, and later POP DX; POP DS.
    let (save, restore) = ([PUSH_AX, address_data_area, &[0x52]].concat(), &[0x5A, 0x1F]);
    rom.place(HOOKED_TICK, &[&save, &int(vector::USER_TICK), end_interrupt, restore, POP_AX, IRET]);
    // JNC over the INT, and then OUT A0h, AL between the two halves of the usual end.
    let alarm = [&[0x73, 2][..], &int(vector::USER_ALARM)].concat();
    let end_both = [&end_interrupt[..2], &[0xE6, SECOND_COMMAND_PORT as u8], &end_interrupt[2..]].concat();
    rom.place(CLOCK, &[PUSH_AX, &service(CLOCK_SERVICE), &alarm, &end_both, POP_AX, IRET]);
}

fn place_486_handlers(rom: &mut Image) {
    use code::{IRET, POP_AX, PUSH_AX, far_jump, int, service};
    // MOV AL, 20h; OUT F0h, AL; OUT A0h, AL; OUT 20h, AL
    let mut acknowledge = vec![0xB0, END_OF_INTERRUPT];
    for port in [X87_ACKNOWLEDGE, SECOND_COMMAND_PORT, COMMAND_PORT] {
        acknowledge.extend([0xE6, port as u8]);
    }
    rom.place(X87_ERROR, &[PUSH_AX, &acknowledge, POP_AX, &int(vector::NMI), IRET]);
    rom.place(STACK_OVERRUN, &[&service(vector::STACK_OVERRUN), &far_jump(UNUSED_IRQ)]);
}

fn place_print_screen(rom: &mut Image) {
    use code::{IRET, POP_ALL, PUSH_ALL, STI, int, jump_back, service};
    // XOR SI, SI
    let from_first_byte: &[u8] = &[0x31, 0xF6];
    let leave_if_carry: &[u8] = &[0x72, 4];
    let print =
        [&service(PRINT_SCREEN_SERVICE), leave_if_carry, &int(vector::PRINTER), &jump_back(7)].concat();
    rom.place(PRINT_SCREEN, &[STI, PUSH_ALL, from_first_byte, &print, POP_ALL, IRET]);
}

fn place_identity(rom: &mut Image, processor: Processor) {
    // The features are the keyboard intercept, and on the AT a second 8259 and a real-time clock.
    let (model, features) = if processor == Processor::I8086 { (MODEL_XT, 0x10) } else { (MODEL_AT, 0x70) };
    rom.place(NAME, &[b"b800 BIOS, IBM compatible"]);
    rom.place(CONFIGURATION, &[&[8, 0, model, 1, 0, features]]);
    rom.place(DATE, &[b"01/01/92"]);
    rom.place(MODEL_BYTE, &[&[model]]);
}

fn install_video_rom(bus: &mut Bus, has_vesa: bool) {
    let mut rom = Image::new(in_video_rom(0));
    // The signature of an option ROM, its length in blocks of 512 bytes, and its entry.
    rom.place(in_video_rom(0), &[&[0x55, 0xAA, (PAGE_SIZE / 512) as u8], code::RETF]);
    // Programs look for these three letters here.
    rom.place(in_video_rom(0x1E), &[b"IBM VGA compatible"]);
    // A bit for each mode; 200, 350 and 400 lines; eight fonts, two at once; the options but for saving the state.
    rom.place(VIDEO_ABILITIES, &[&[0xFF, 0xE0, 0x0F, 0, 0, 0, 0], &[0x07], &[8, 2], &[0xFF, 0x0C]]);
    if has_vesa {
        // MOV AX, 4F05h
        rom.place(VESA_WINDOW, &[&[0xB8, 0x05, 0x4F], &code::int(vector::VIDEO), code::RETF]);
        rom.place(VESA_NAME, &[b"b800 Super VGA"]);
        rom.place(VESA_MODE_LIST, &[VESA_MODES.map(|mode| mode.0.to_le_bytes()).as_flattened(), &[0xFF; 2]]);
    }
    for glyphs in fonts::GRAPHICS_FONTS {
        rom.place(font(fonts::height(glyphs) as u8), &[glyphs]);
    }
    rom.map_into(bus);
}
