//! INT 2Fh function 12h: DOS's own routines, which it offers to SHARE, NLSFUNC and the like.

use crate::bios::{CallStatus, Registers};
use crate::dos::frame;
use crate::dos::kernel::layout::{self, DRIVE_LETTERS};
use crate::dos::kernel::{Dos, file_table, names, psp, rom};
use crate::hardware::cpu::{FarPointer, Register::Sp, Segment::Ss, flags};
use crate::vfs::error::DosError;
use std::cmp::Ordering;

const IS_INSTALLED: u8 = 0x00;
const GET_VECTOR_ADDRESS: u8 = 0x02;
const DATA_SEGMENT: u8 = 0x03;
const NORMALISE_SEPARATOR: u8 = 0x04;
const PRINT_CHARACTER: u8 = 0x05;
const DATE_AND_TIME: u8 = 0x0D;
const NORMALISE_NAME: u8 = 0x11;
const LENGTH_AT_ES_DI: u8 = 0x12;
const UPPER_CASE: u8 = 0x13;
const COMPARE_POINTERS: u8 = 0x14;
const FILE_TABLE_ENTRY: u8 = 0x16;
const CURRENT_FOLDER_ENTRY: u8 = 0x17;
const DRIVE_OF_PATH: u8 = 0x1A;
const DAYS_IN_FEBRUARY: u8 = 0x1B;
const SUM_BYTES: u8 = 0x1C;
const COMPARE_NAMES: u8 = 0x1E;
const HANDLE_SLOT: u8 = 0x20;
const TRUE_NAME: u8 = 0x21;
const LENGTH_AT_DS_SI: u8 = 0x25;
const OPEN: u8 = 0x26;
const CLOSE: u8 = 0x27;
const SEEK: u8 = 0x28;
const READ: u8 = 0x29;
const IOCTL: u8 = 0x2B;
const DEVICE_CHAIN: u8 = 0x2C;
const EXTENDED_ERROR: u8 = 0x2D;
const SET_VERSION: u8 = 0x2F;
/// These manage disk buffers, or wait between tries, and so have nothing to do here.
const NO_WORK: [u8; 7] = [0x07, 0x09, 0x0E, 0x0F, 0x10, 0x15, 0x24];

/// The caller pushes an argument before the interrupt's frame.
const ARGUMENT_OFFSET: u16 = 6;

fn normalised(byte: u8) -> u8 {
    if byte == b'/' { b'\\' } else { names::upper_case(byte) }
}

fn point_es_di(registers: &mut Registers, at: FarPointer) {
    registers.es = at.segment;
    registers.di = at.offset;
}

impl Dos<'_> {
    fn return_flag(&mut self, flag: u16, is_set: bool) {
        frame::set_flag(self.cpu, self.bus, flag, is_set);
    }

    fn text_at(&self, at: FarPointer) -> Vec<u8> {
        self.bytes_before(0, at, u16::MAX - 1)
    }

    fn normalised_text(&self, at: FarPointer) -> Vec<u8> {
        self.path_text(at).into_iter().map(normalised).collect()
    }

    pub(super) fn internal_call(&mut self, registers: &mut Registers) -> CallStatus {
        let source = FarPointer::new(registers.ds, registers.si);
        let target = FarPointer::new(registers.es, registers.di);
        let argument = self.byte(self.cpu.pointer(Ss, Sp).plus(ARGUMENT_OFFSET));
        match registers.al() {
            IS_INSTALLED => registers.set_al(0xFF),
            GET_VECTOR_ADDRESS => *registers = Registers { es: 0, bx: 4 * u16::from(argument), ..*registers },
            DATA_SEGMENT => registers.ds = layout::LIST_OF_LISTS.segment,
            NORMALISE_SEPARATOR => {
                registers.set_al(if argument == b'/' { b'\\' } else { argument });
                self.return_flag(flags::ZERO, registers.al() == b'\\');
            }
            PRINT_CHARACTER => {
                self.write_console(&[argument]);
                self.cpu.jump(rom::SEND_AND_RETURN);
            }
            DATE_AND_TIME => {
                let stamp = self.stamp();
                *registers = Registers { ax: stamp.date, dx: stamp.time, ..*registers };
            }
            NORMALISE_NAME => self.set_text(target, &self.normalised_text(source)),
            LENGTH_AT_ES_DI => registers.cx = self.text_at(target).len() as u16 + 1,
            LENGTH_AT_DS_SI => registers.cx = self.text_at(source).len() as u16 + 1,
            UPPER_CASE => registers.set_al(names::upper_case(argument)),
            COMPARE_POINTERS => self.return_flag(flags::ZERO, source == target),
            COMPARE_NAMES => {
                let order = self.normalised_text(source).cmp(&self.normalised_text(target));
                self.return_flag(flags::ZERO, order == Ordering::Equal);
            }
            DRIVE_OF_PATH => self.drive_of_path(registers),
            DAYS_IN_FEBRUARY => registers.set_al(if registers.cx.is_multiple_of(4) { 29 } else { 28 }),
            SUM_BYTES => {
                for _ in 0..std::mem::take(&mut registers.cx) {
                    let byte = self.byte(FarPointer::new(registers.ds, registers.si));
                    registers.dx = registers.dx.wrapping_add(byte.into());
                    registers.si = registers.si.wrapping_add(1);
                }
            }
            FILE_TABLE_ENTRY | CURRENT_FOLDER_ENTRY | HANDLE_SLOT => {
                let is_found = self.find_table_entry(registers, argument);
                self.return_flag(flags::CARRY, !is_found);
            }
            TRUE_NAME => self.continue_as_function(registers, 0x6000),
            OPEN => self.continue_as_function(registers, 0x3D00 | registers.cx & 0xFF),
            CLOSE => self.continue_as_function(registers, 0x3E00),
            SEEK => self.continue_as_function(registers, 0x4200 | registers.bp & 0xFF),
            READ => self.continue_as_function(registers, 0x3F00),
            IOCTL => self.continue_as_function(registers, 0x4400 | registers.bp & 0xFF),
            DEVICE_CHAIN => {
                let first = self.far_pointer(layout::NUL_HEADER);
                *registers = Registers { ax: first.offset, bx: first.segment, ..*registers };
            }
            EXTENDED_ERROR => registers.ax = self.kernel.last_error.map_or(0, |error| error as u16),
            SET_VERSION => self.set_word(FarPointer::new(self.psp(), psp::VERSION), registers.dx),
            function if NO_WORK.contains(&function) => self.return_flag(flags::CARRY, false),
            _ => return CallStatus::Unknown,
        }
        CallStatus::Done
    }

    fn continue_as_function(&mut self, registers: &mut Registers, ax: u16) {
        registers.ax = ax;
        self.cpu.jump(rom::FUNCTION);
    }

    /// AL is 0 for no drive, 1 for A:, and FF for a sign that is no letter.
    fn drive_of_path(&self, registers: &mut Registers) {
        let [letter @ 1..=u8::MAX, b':'] = self.bytes(FarPointer::new(registers.ds, registers.si)) else {
            return registers.set_al(0);
        };
        registers.si = registers.si.wrapping_add(2);
        registers.set_al(if letter.is_ascii_alphabetic() { letter & 0x1F } else { 0xFF });
    }

    fn find_table_entry(&mut self, registers: &mut Registers, drive: u8) -> bool {
        let found = match registers.al() {
            FILE_TABLE_ENTRY => file_table::address_of(registers.bx),
            HANDLE_SLOT => self.handle_slot(registers.bx).ok(),
            _ => (drive < DRIVE_LETTERS).then(|| layout::current_folder_entry(drive)),
        };
        match (registers.al(), found) {
            (CURRENT_FOLDER_ENTRY, Some(at)) => {
                *registers = Registers { ds: at.segment, si: at.offset, ..*registers }
            }
            (_, Some(at)) => point_es_di(registers, at),
            (HANDLE_SLOT, None) => registers.set_al(DosError::InvalidHandle as u8),
            (_, None) => {}
        }
        found.is_some()
    }
}
