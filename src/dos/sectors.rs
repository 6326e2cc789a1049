//! The sectors of diskettes: INT 13h, and DOS's INT 25h and 26h.

use super::Peripherals;
use crate::bios::{Bios, Registers, rom};
use crate::hardware::cpu::FarPointer;
use crate::hardware::{Bus, linear};
use crate::vfs::Drives;
use crate::vfs::diskette::{Geometry, SECTOR_SIZE};
use std::io::{self, ErrorKind};

// The functions of INT 13h.
const RESET: u8 = 0x00;
const LAST_STATUS: u8 = 0x01;
const READ: u8 = 0x02;
const WRITE: u8 = 0x03;
const VERIFY: u8 = 0x04;
const FORMAT_TRACK: u8 = 0x05;
const GET_PARAMETERS: u8 = 0x08;
const GET_TYPE: u8 = 0x15;
const GET_CHANGE_LINE: u8 = 0x16;
const SET_TYPE: u8 = 0x17;
const SET_MEDIA: u8 = 0x18;

// Its statuses.
const BAD_COMMAND: u8 = 0x01;
const WRITE_PROTECTED: u8 = 0x03;
const SECTOR_NOT_FOUND: u8 = 0x04;
const MEDIA_CHANGED: u8 = 0x06;
const WRONG_MEDIA: u8 = 0x0C;
const TIME_OUT: u8 = 0x80;

const HAS_CHANGE_LINE: u8 = 2;
/// What a newly formatted sector is filled with.
const FILLER: u8 = 0xF6;
/// In CX, this says that INT 25h or 26h has its arguments in a packet at DS:BX.
const PACKET: u16 = 0xFFFF;

fn status_of(error: &io::Error) -> u8 {
    match error.kind() {
        ErrorKind::UnexpectedEof => SECTOR_NOT_FOUND,
        ErrorKind::StorageFull | ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            WRITE_PROTECTED
        }
        _ => TIME_OUT,
    }
}

/// How many drives the BIOS reports: A:, or A: and B:.
pub fn drive_count(drives: &Drives) -> u8 {
    (0..2).rfind(|&drive| drives.diskettes(drive).is_some()).map_or(0, |last| last + 1)
}

struct Transfer {
    function: u8,
    drive: u8,
    first: usize,
    count: usize,
    buffer: u32,
}

impl Transfer {
    fn run(&self, bus: &mut Bus, peripherals: &mut Peripherals) -> Result<(), u8> {
        let Self { drive, first, count, buffer, .. } = *self;
        let read = peripherals.ask_for_bytes(|drives| {
            let done = drives.read_sectors(drive, first, count).and_then(|bytes| {
                match self.function {
                    WRITE => drives.write_sectors(drive, first, &bus.peek_bytes(buffer, bytes.len()))?,
                    FORMAT_TRACK => drives.write_sectors(drive, first, &vec![FILLER; bytes.len()])?,
                    _ => {}
                }
                Ok(bytes)
            });
            if done.as_ref().is_err_and(|error| error.kind() == ErrorKind::FileTooLarge) {
                drives.overfull_drive = Some(drive);
            }
            done.map_err(|error| status_of(&error))
        })?;
        if self.function == READ {
            bus.poke_bytes(buffer, &read);
        }
        Ok(())
    }
}

/// The controller goes on from the first side to the second, but not to the next cylinder.
fn transfer(
    bus: &mut Bus,
    peripherals: &mut Peripherals,
    geometry: Geometry,
    call: &mut Registers,
) -> Result<(), u8> {
    let ([cylinder, sector], [head, drive]) = (call.cx.to_be_bytes(), call.dx.to_be_bytes());
    let (function, is_format) = (call.ah(), call.ah() == FORMAT_TRACK);
    let (sector, wanted) = if is_format { (1, geometry.sectors) } else { (sector.into(), call.al().into()) };
    call.set_al(0);
    let first = geometry.locate(cylinder.into(), head.into(), sector).ok_or(SECTOR_NOT_FOUND)?;
    let per_cylinder = geometry.heads * geometry.sectors;
    let count = wanted.min(per_cylinder - first % per_cylinder);
    Transfer { function, drive, first, count, buffer: linear(call.es, call.bx) }.run(bus, peripherals)?;
    call.set_al(count as u8);
    if count < wanted { Err(SECTOR_NOT_FOUND) } else { Ok(()) }
}

/// The last cylinder and sector, as CX has them.
fn limits(geometry: Geometry) -> u16 {
    u16::from_be_bytes([(geometry.cylinders - 1) as u8, geometry.sectors as u8])
}

fn describe_drive(geometry: Geometry, drive_count: u8, call: &mut Registers) {
    // The types are 360 KB, 1.2 MB, 720 KB, 1.44 MB and 2.88 MB.
    call.bx = match (geometry.cylinders, geometry.sectors) {
        (..=42, _) => 1,
        (_, ..=10) => 3,
        (_, ..=15) => 2,
        (_, ..=21) => 4,
        _ => 6,
    };
    call.ax = 0;
    call.cx = limits(geometry);
    call.dx = u16::from_be_bytes([(geometry.heads - 1) as u8, drive_count]);
    point_to_parameters(call);
}

fn point_to_parameters(call: &mut Registers) {
    FarPointer { segment: call.es, offset: call.di } = rom::DISKETTE_PARAMETERS;
}

/// Serves INT 13h. Returns false, and does nothing, unless DL names a drive with a diskette.
pub fn bios_call(bus: &mut Bus, peripherals: &mut Peripherals, call: &mut Registers) -> bool {
    let (function, drive) = (call.ah(), call.dx as u8);
    let Some(geometry) =
        (drive < 2).then(|| peripherals.ask_drives(|drives| drives.diskette_geometry(drive))).flatten()
    else {
        return false;
    };
    let result = match function {
        RESET | GET_TYPE | SET_TYPE => Ok(()),
        LAST_STATUS => return false,
        READ | WRITE | VERIFY | FORMAT_TRACK => transfer(bus, peripherals, geometry, call),
        GET_PARAMETERS => {
            describe_drive(geometry, peripherals.ask_drives(|drives| drive_count(drives)), call);
            Ok(())
        }
        GET_CHANGE_LINE if peripherals.ask_drives(|drives| drives.take_diskette_change(drive)) => {
            Err(MEDIA_CHANGED)
        }
        GET_CHANGE_LINE => Ok(()),
        SET_MEDIA if call.cx != limits(geometry) => Err(WRONG_MEDIA),
        SET_MEDIA => {
            point_to_parameters(call);
            Ok(())
        }
        _ => Err(BAD_COMMAND),
    };
    bus.devices.note_side_effect();
    let status = result.err().unwrap_or(0);
    Bios { bus }.set_disk_status(status);
    call.set_ah(if function == GET_TYPE { HAS_CHANGE_LINE } else { status });
    call.carry = status != 0;
    true
}

/// Serves INT 25h or 26h. An error is for AX: the BIOS's status, and then the code that INT 24h would get.
pub fn dos_call(
    bus: &mut Bus,
    peripherals: &mut Peripherals,
    call: &Registers,
    is_write: bool,
) -> Result<(), u16> {
    let at = linear(call.ds, call.bx);
    let (first, count, buffer) = match call.cx {
        PACKET => (bus.peek_long(at) as usize, bus.peek_word(at + 4), bus.peek_pointer(at + 6).linear()),
        count => (call.dx.into(), count, at),
    };
    // No transfer is longer than a segment.
    let count = usize::from(count).min(0x1_0000 / SECTOR_SIZE);
    let function = if is_write { WRITE } else { READ };
    Transfer { function, drive: call.al(), first, count, buffer }.run(bus, peripherals).map_err(|status| {
        let code = match status {
            WRITE_PROTECTED => 0x00,
            SECTOR_NOT_FOUND => 0x08,
            _ => 0x02,
        };
        u16::from_be_bytes([status, code])
    })
}
