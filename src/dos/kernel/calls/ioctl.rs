//! Function 44h, IOCTL: information about handles and drives.

use crate::dos::kernel::layout::{FIXED_DISK, SECTOR_SIZE, SECTORS_PER_CLUSTER};
use crate::dos::kernel::names::Device;
use crate::dos::kernel::streams::Stream;
use crate::dos::kernel::{CallError, CallResult, Dos};
use crate::hardware::cpu::{Reg8::*, Register::*, Segment::Ds};
use crate::vfs::DRIVE_C;
use crate::vfs::error::DosError;

const GET_INFORMATION: u8 = 0x00;
const SET_INFORMATION: u8 = 0x01;
const READ_CONTROL: u8 = 0x02;
const WRITE_DRIVE_CONTROL: u8 = 0x05;
const INPUT_STATUS: u8 = 0x06;
const OUTPUT_STATUS: u8 = 0x07;
const IS_REMOVABLE: u8 = 0x08;
const IS_REMOTE_DRIVE: u8 = 0x09;
const IS_REMOTE_HANDLE: u8 = 0x0A;
const SET_RETRIES: u8 = 0x0B;
const FOR_CHARACTER_DEVICE: u8 = 0x0C;
const FOR_BLOCK_DEVICE: u8 = 0x0D;
const GET_DRIVE_MAP: u8 = 0x0E;
const SET_DRIVE_MAP: u8 = 0x0F;
const QUERY_HANDLE: u8 = 0x10;
const QUERY_DRIVE: u8 = 0x11;
// In CL for a block device.
const GET_PARAMETERS: u8 = 0x60;
const GET_MEDIA_ID: u8 = 0x66;

// In the information word of a device.
const DEVICE: u16 = 0x80C0;
const KEYBOARD_AND_SCREEN: u16 = 0x0013;
const NUL: u16 = 0x0004;
const CLOCK: u16 = 0x0008;
const RAW: u16 = 0x0020;
const TAKES_CONTROL: u16 = 0x4000;
const UNTIL_BUSY: u16 = 0x2000;
/// In the information word of a file, above the drive number.
const UNWRITTEN: u16 = 0x0040;

fn information(dos: &mut Dos) -> Result<u16, DosError> {
    let [is_input_terminal, is_output_terminal] =
        dos.peripherals.console.as_batch().map_or([false; 2], |batch| batch.is_terminal);
    let file = dos.file(dos.cpu[Bx])?;
    let unwritten = if file.is_written { 0 } else { UNWRITTEN };
    let kind = match file.stream {
        Stream::Device(Device::Console) => KEYBOARD_AND_SCREEN,
        Stream::StandardInput if is_input_terminal => KEYBOARD_AND_SCREEN,
        Stream::StandardOutput if is_output_terminal => KEYBOARD_AND_SCREEN,
        Stream::Device(Device::Nothing) => NUL,
        Stream::Device(Device::Clock) => CLOCK,
        Stream::Device(Device::Driver) => TAKES_CONTROL,
        Stream::Device(Device::Printer) => UNTIL_BUSY,
        Stream::Device(Device::Serial) => 0,
        Stream::File { drive, .. } => return Ok(unwritten | u16::from(drive)),
        _ => return Ok(unwritten | u16::from(DRIVE_C)),
    };
    Ok(DEVICE | kind | if file.is_raw { RAW } else { 0 })
}

pub fn control(dos: &mut Dos) -> CallResult {
    match dos.cpu.get(Al) {
        GET_INFORMATION => {
            dos.cpu[Dx] = information(dos)?;
            dos.cpu[Ax] = dos.cpu[Dx];
        }
        SET_INFORMATION if information(dos)? & DEVICE != DEVICE => {
            return Err(DosError::InvalidFunction.into());
        }
        SET_INFORMATION if dos.cpu.get(Dh) != 0 => return Err(DosError::InvalidData.into()),
        SET_INFORMATION => {
            dos.file(dos.cpu[Bx])?.is_raw = dos.cpu[Dx] & RAW != 0;
            dos.note_progress();
        }
        INPUT_STATUS => {
            let is_ready = dos.has_input(dos.cpu[Bx])?;
            dos.cpu.set(Al, if is_ready { 0xFF } else { 0 });
        }
        OUTPUT_STATUS => {
            dos.file(dos.cpu[Bx])?;
            dos.cpu.set(Al, 0xFF);
        }
        IS_REMOTE_HANDLE => dos.cpu[Dx] = information(dos)? & 0x00FF,
        SET_RETRIES => dos.set_share_retries(dos.cpu[Dx], dos.cpu[Cx])?,
        function @ (IS_REMOVABLE | IS_REMOTE_DRIVE | FOR_BLOCK_DEVICE | GET_DRIVE_MAP | SET_DRIVE_MAP) => {
            let drive = dos.numbered_drive(dos.cpu.get(Bl))?;
            return control_drive(dos, function, drive);
        }
        READ_CONTROL..=WRITE_DRIVE_CONTROL | FOR_CHARACTER_DEVICE | QUERY_HANDLE | QUERY_DRIVE | 0x12.. => {
            return Err(DosError::InvalidFunction.into());
        }
    }
    Ok(())
}

fn control_drive(dos: &mut Dos, function: u8, drive: u8) -> CallResult {
    /// The driver supports the removable-media call and 32-bit sector numbers.
    const DRIVER_ATTRIBUTES: u16 = 0x0802;
    match (function, dos.cpu.get(Cl)) {
        (IS_REMOVABLE, _) => {
            dos.cpu[Ax] = dos.peripherals.ask_drives(|drives| drives.diskettes(drive)).is_none().into()
        }
        (IS_REMOTE_DRIVE, _) => dos.cpu[Dx] = DRIVER_ATTRIBUTES,
        (FOR_BLOCK_DEVICE, GET_PARAMETERS) => describe_drive(dos, drive),
        (FOR_BLOCK_DEVICE, GET_MEDIA_ID) => describe_volume(dos, drive),
        (FOR_BLOCK_DEVICE, _) => return Err(CallError::Unsupported),
        // Each drive has only the one letter.
        _ => dos.cpu.set(Al, 0),
    }
    Ok(())
}

fn describe_drive(dos: &mut Dos, drive: u8) {
    let at = dos.cpu.pointer(Ds, Dx);
    let sectors = dos.clusters(drive).map_or(0, |(_, all)| u32::from(all) * u32::from(SECTORS_PER_CLUSTER));
    // A fixed disk that cannot be removed, of 512 cylinders.
    dos.set_bytes(at.plus(1), &[5, 1, 0, 0, 2, 0]);
    dos.set_word(at.plus(7), SECTOR_SIZE);
    // As in the drive parameter block, then 128 sectors a FAT, 64 a track, 16 heads and no hidden sectors.
    let parameters = [SECTORS_PER_CLUSTER, 1, 0, 2, 0, 2, 0, 0, FIXED_DISK, 128, 0, 64, 0, 16, 0, 0, 0, 0, 0];
    dos.set_bytes(at.plus(9), &parameters);
    dos.set_bytes(at.plus(28), &sectors.to_le_bytes());
}

pub fn volume_serial(drive: u8) -> u32 {
    0xB800_0000 | u32::from(drive)
}

fn describe_volume(dos: &mut Dos, drive: u8) {
    let serial_number = volume_serial(drive);
    let label = dos.label(drive).map_or(*b"NO NAME    ", |label| label.name.0);
    let record = [&[0, 0][..], &serial_number.to_le_bytes(), &label, b"FAT16   "].concat();
    dos.set_bytes(dos.cpu.pointer(Ds, Dx), &record);
}

pub fn serial_number(dos: &mut Dos) -> CallResult {
    let drive = dos.numbered_drive(dos.cpu.get(Bl))?;
    if dos.cpu.get(Al) != 0 {
        return Err(DosError::AccessDenied.into());
    }
    describe_volume(dos, drive);
    Ok(())
}
